//! A cassette and a frozen result that release 0.1.0 wrote, with a credential that it did not know for one.

use crate::project::{Project, Run};
use crate::traffic::http::{CASSETTE, callers};

const SCRIPT: &str = r#"ask POST "/model?api_key=$T" '{}' 'authorization=Bearer made-up-1234' >/dev/null
ask POST /chat "{\"note\":\"$OTHER_TOKEN\"}" >/dev/null; echo "$OTHER_TOKEN""#;

fn project(candidate: &str) -> Project {
    let project = callers(SCRIPT, candidate).case("env: { T: '${NPM_TOKEN}' }");
    let project = project.config("services: { api: { env: API, upstream: 'https://api.example.com/v1' } }");
    project.file(CASSETTE, include_str!("version_1/cassette.yaml"))
}

fn run(project: &Project) -> Run {
    let variables = [("NPM_TOKEN", "made-up-npm-1"), ("OTHER_TOKEN", "made-up-other-2")];
    project.finish(project.command(&["run", "--no-book"]).envs(variables))
}

#[test]
fn the_cassette_replays_and_credential_headers_count() {
    run(&project(&format!("{SCRIPT}\n:"))).matches();
    run(&project(&SCRIPT.replace("authorization", "x-other")))
        .exits(1)
        .mentions("/cases/0/differences/*/path", "credentials");
}

#[test]
fn the_frozen_result_is_compared_on_what_it_holds() {
    let frozen = |candidate: &str| {
        let project = project(candidate).script("legacy", "exit 127");
        project.file("parity-frozen/t/only.yaml", include_str!("version_1/frozen.yaml"))
    };
    run(&frozen(SCRIPT)).matches();
    run(&frozen(&SCRIPT.replace("ask POST /chat", ":")))
        .exits(1)
        .mentions("/cases/0/differences/*/legacy", "/v1/chat");
}

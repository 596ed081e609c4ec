//! Tells when a frozen result no longer answers its case. This is a stored format.

use std::collections::BTreeSet;

use parity_config::scenario::{self, Case};
use parity_diff::Identity;
use parity_report::Which;

use crate::driver::CaseRun;
use crate::secrets::without_credentials;

/// These differ from one machine to the next, and say where things are, not what to do.
const OF_THE_MACHINE: [&str; 4] = ["PATH", "HOME", "SANDBOX_ROOT", "PROJECT_ROOT"];

/// That of the case as it is written, and of what its words lead to: the project's files, parity's variables and the cassette.
pub(super) fn fingerprint(case_run: &CaseRun<'_>) -> String {
    let environment = &case_run.session.context.environment;
    let whole = |name: &str| Some(environment.get(name)?.as_encoded_bytes().to_vec());
    // A credential has another value on each machine.
    let portable = |name: &str| {
        let text = environment.get(name)?.to_str();
        text.map(|value| without_credentials(name, value).into_bytes()).or_else(|| whole(name))
    };
    let names = variable_names(case_run);
    let of = |value: &dyn Fn(&str) -> Option<Vec<u8>>| {
        with_variables(case_run, names.iter().map(|name| Identity::of(value(name))))
    };
    // A result of version 1 was frozen with the credentials' values in its fingerprint.
    let has_credentials = names.iter().any(|name| portable(name) != whole(name));
    let stored = has_credentials
        .then(|| case_run.session.context.project.frozen.read(&case_run.case.id).ok())
        .flatten();
    stored
        .map(|stored| stored.fingerprint)
        .filter(|stored| *stored == of(&whole))
        .unwrap_or_else(|| of(&portable))
}

/// The inherited variables that legacy's `env` refers to.
fn variable_names<'a>(case_run: &CaseRun<'a>) -> BTreeSet<&'a str> {
    let secrets = &case_run.session.context.project.secrets;
    let values = case_run.case.runs.iter().flat_map(|run| run.sides[Which::Legacy].env.values());
    values
        .flat_map(|value| parity_config::variables_in(value))
        .filter(|name| !OF_THE_MACHINE.contains(name) && !secrets.iter().any(|secret| secret == name))
        .collect()
}

fn with_variables(case_run: &CaseRun<'_>, variables: impl Iterator<Item = Identity>) -> String {
    let (context, case) = (case_run.session.context, case_run.case);
    let project = context.project;
    // What only legacy is given may be legacy's own code, which is going to be deleted.
    let [legacy, candidate] = Which::BOTH.map(|which| paths_given(case, which));
    let inputs = legacy
        .intersection(&candidate)
        .map(|path| project.root.join(path))
        .filter(|path| !project.frozen.store.folder.starts_with(path));
    let all = inputs.filter_map(|path| scenario::identify(&path).ok()).chain(variables);
    // Alternatives are the candidate's, and change nothing for legacy.
    let replies = case_run.services.cassette.iter().map(|cassette| {
        let responses = cassette.exchanges.iter().map(|exchange| {
            let headers =
                exchange.response.headers.iter().map(|(name, values)| Identity::of(values).and(name));
            Identity::of(headers).and(&exchange.response.body)
        });
        Identity::of(responses).and(parity_replay::for_fingerprint(cassette))
    });
    let headers = project
        .services
        .iter()
        .flat_map(|service| service.headers.iter().map(|name| Identity::of([&service.name, name])));
    let conversations = project.services.iter().filter(|service| service.is_conversation);
    let conversations = conversations.map(|service| Identity::of([&service.name]).and("conversation"));
    let all = all.chain(replies).chain(headers).chain(conversations);
    format!("{:.32}", all.fold(case.fingerprint(), Identity::and).to_hex())
}

/// A search path leads to programs, and not to input.
fn paths_given(case: &Case, which: Which) -> BTreeSet<&str> {
    let sides = case.runs.iter().map(|run| &run.sides[which]);
    let words = sides.flat_map(|side| {
        side.argv
            .iter()
            .chain(side.env.iter().filter(|(name, _)| !name.ends_with("PATH")).map(|(_, value)| value))
    });
    words.filter_map(|word| Some(word.split_once("${PROJECT_ROOT}/")?.1)).collect()
}

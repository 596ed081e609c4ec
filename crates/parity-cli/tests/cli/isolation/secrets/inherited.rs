//! Credentials that are inherited, and that the config does not declare.

use std::fs;

use crate::project::{PARITY_LAYER, Project, Run, SIDES};
use crate::traffic::http::{CASSETTE, Upstream};

/// All made up. Each password has `Zq9` in its middle.
const VARIABLES: [(&str, &str); 4] = [
    ("AWS_SECRET_ACCESS_KEY", "made/up+Zq9~~~???>>>aws-0123456789-0123456789-0123456789-0123456789"),
    ("NPM_TOKEN", "made-up-Zq9-npm"),
    ("DATABASE_URL", "postgres://app:made%40up&Zq9'db@db.example.com:5432/shop"),
    ("JDBC_URL", "jdbc:mysql://db.example.com/shop?user=app&password=made-up-Zq9-jdbc"),
];
/// Prints each in every form.
const PRINT: &str = r#"for value in "$AWS_SECRET_ACCESS_KEY" "$NPM_TOKEN" "$DATABASE_URL" "$JDBC_URL"; do
  echo "$value"; echo "$value" | sed 's/%40/@/'
  for before in '' a ab; do
    printf %s "$before$value" | base64 -w0; echo
    echo "$before$value" | base64 | sed 's/^/  /'
    printf %s "$before$value" | base64 -w0 | tr '+/' '-_' | tr -d =; echo
    printf %s "$before$value" | base64 -w20 | perl -pe 's/\n/\\n/; s|/|\\/|g'; echo
  done
  echo "$value" | perl -pe 's/up/\e[1;31m$&\e[0m/'
  echo "$value" | perl -pe 's/up/\\u001b[31m$&\\u001b[0m/'
  for escape in '%%%02x' '\u%04x' '\x%02X' '&#%d;' '\%c'; do
    echo "$value" | E=$escape perl -pe 's/[^\w\n]/sprintf $ENV{E}, ord $&/ge'
  done
done"#;

fn run(project: &Project, arguments: &[&str]) -> Run {
    project.finish(project.command(arguments).envs(VARIABLES))
}

/// Looks at the terminal, and at every file that the project has.
#[track_caller]
fn assert_nowhere(project: &Project, run: &Run) {
    let entries = walkdir::WalkDir::new(project.root()).into_iter().flatten();
    let files = entries.filter_map(|entry| String::from_utf8(fs::read(entry.path()).ok()?).ok());
    // `made` and `Zq9` in Base64, at each offset.
    let fragments = ["Zq9", "bWFkZ", "1hZGU", "tYWRl", "WnE5", "pxOS", "pxOX", "acTk", "acTl"];
    for content in files.chain([run.stdout.clone(), run.stderr.clone()]) {
        let leak = content.lines().find(|line| fragments.iter().any(|fragment| line.contains(fragment)));
        assert_eq!(leak.map(|line| format!("{line:.3000}")), None);
    }
}

#[test]
fn they_are_in_no_report_page_log_or_waiver_in_any_form() {
    let step = "  - { name: unit, steps: [run: ./candidate] }\n";
    let project =
        Project::pair("echo hi", PRINT).file("parity.yaml", format!("{SIDES}layers:\n{step}{PARITY_LAYER}"));
    let shown = run(&project, &["run"]).exits(1).says("<secret:NPM_TOKEN>").says("<secret:NPM_TOKEN:base64>");
    let shown = shown.says("postgres://app:<secret:DATABASE_URL.password>@db.example.com:5432/shop");
    assert_nowhere(&project, &shown);
    assert_nowhere(&project, &run(&project, &["accept", "--reason", "It prints them"]).exits(0));
    run(&project, &["run", "--no-book"]).cases_are(&["waived"]);
}

#[test]
fn they_are_in_no_cassette_or_frozen_result() {
    let upstream = Upstream::saying(|asked| String::from_utf8_lossy(&asked.body).into_owned());
    let script = format!("all() {{ {PRINT}\n}}; all | tee out; ask POST /echo @out >/dev/null");
    let project = upstream.pair(&script, &format!("{script}; :"));
    assert_nowhere(&project, &run(&project, &["record", "--no-book"]).matches());
    assert_nowhere(&project, &run(&project, &["freeze"]).exits(0));
    for file in [CASSETTE, "parity-frozen/t/only.yaml"] {
        assert!(project.read(file).contains("<secret:AWS_SECRET_ACCESS_KEY:base64url"), "{file}");
    }
    run(&project, &["run", "--no-book"]).matches();
}

#[test]
fn they_are_in_no_shadow_log_or_kept_sample() {
    let project = Project::pair("echo hi", PRINT).config("shadow: { keep_env: [DATABASE_URL] }");
    let record = project.sample(project.shadow(&[VARIABLES[1].1]).envs(VARIABLES));
    assert_eq!(record["outcome"], "diverged");
    let captured = run(&project, &["capture", record["id"].as_str().unwrap(), "--name", "kept"]).exits(0);
    assert!(project.read("scenarios/shadow-kept.yaml").contains("<secret:NPM_TOKEN>"));
    assert_nowhere(&project, &captured);
}

#[test]
fn short_and_common_values_and_other_variables_are_left_alone() {
    let variables = [
        ("USE_TOKEN", "true"),
        ("POSTGRES_PASSWORD", "postgres"),
        ("SORT_KEY", "created_at"),
        ("MAX_TOKEN", "20000000"),
        ("TOKEN_URL", "https://id.example.com/v2"),
        ("GOOGLE_APPLICATION_CREDENTIALS", "/dev/null"),
        ("CACHE_URL", "redis://shop_test:shop_test@localhost:6379/0"),
        ("AUTHOR", "someone-1234"),
    ];
    let all = variables.map(|(_, value)| value).join(" ");
    let project = Project::pair(&format!("echo {all}"), &format!("printf '%s\\n' '{all}'"));
    project.finish(project.command(&["run", "--no-book"]).envs(variables)).matches();
    let project = project.script("candidate", "echo other");
    let run = project.finish(project.command(&["run", "--no-book"]).envs(variables));
    run.differs(&[&format!("stdout $ changed: {all}\n | other\n")]);
}

#[test]
fn scrubbing_turns_no_difference_into_a_match() {
    let changed = |change: &str| format!("echo $NPM_TOKEN | perl -pe '{change}'");
    for (legacy, candidate) in [
        ("echo $NPM_TOKEN".to_owned(), "echo $AWS_SECRET_ACCESS_KEY".to_owned()),
        ("echo $NPM_TOKEN | base64".to_owned(), "printf %s $NPM_TOKEN | base64".to_owned()),
        ("echo a$NPM_TOKEN | base64".to_owned(), "echo b$NPM_TOKEN | base64".to_owned()),
        ("echo $NPM_TOKEN | base64 -w9".to_owned(), "echo $NPM_TOKEN | base64 -w10".to_owned()),
        (changed("s/-/%2d/"), changed("s/-/%2D/")),
        (changed("s/-u/%2du/"), changed("s/-n/%2dn/")),
        (changed(r"s/up/\e[1m$&/"), changed(r"s/npm/\e[1m$&/")),
    ] {
        run(&Project::pair(&legacy, &candidate), &["run", "--no-book"]).exits(1).cases_are(&["diverged"]);
    }
    let imitating = Project::pair("echo $NPM_TOKEN >f; echo hi", "echo '<secret:NPM_TOKEN>' >f; echo hi");
    run(&imitating, &["run", "--no-book"]).errs("only stands for a secret");
    let coloured =
        Project::pair("echo $NPM_TOKEN", &changed(r"s/up/\e[1m$&\e[0m/")).case("rules: [use: ansi]");
    run(&coloured, &["run", "--no-book"]).matches();
}

#[test]
fn a_frozen_result_holds_whichever_credentials_a_machine_has() {
    let script = r#"echo $T $DATABASE_URL $STUB_TOKEN; echo $T | base64"#;
    let project = Project::pair(script, &format!("{script}; :"));
    let project = project.case("env: { T: '${NPM_TOKEN}', STUB_TOKEN: not-a-real-token }");
    let here = [("A_TOKEN", VARIABLES[1].1), ("STUB_TOKEN", "not-a-real-token")];
    project.finish(project.command(&["freeze"]).envs(VARIABLES).envs(here)).exits(0);
    let project = project.script("legacy", "exit 127");
    let (token, address) = ("another-dummy-value", "postgres://app:another-one@db.example.com:5432/shop");
    for more in [&[][..], &[("B_TOKEN", token)], &[("GITHUB_TOKEN", token)]] {
        let elsewhere = [("NPM_TOKEN", token), ("DATABASE_URL", address)];
        project
            .finish(project.command(&["run", "--no-book"]).envs(elsewhere).envs(more.iter().copied()))
            .matches();
    }
}

#[test]
fn a_stray_escape_in_a_steps_output_takes_no_byte_of_a_secret() {
    let step =
        r#"  - { name: a, steps: [run: 'printf "\033%s\n\033[%s\n" "$MY_TOKEN" "$MY_TOKEN"; exit 1'] }"#;
    let project = Project::layers(step);
    let run =
        project.finish(project.command(&["run", "--no-book"]).env("MY_TOKEN", "dummyvalue9f8e7d6c")).exits(1);
    let all = run.stdout.clone() + &run.report.to_string();
    assert!(all.contains("<secret:MY_TOKEN>") && !all.contains("value9f8e"), "{all}");
}

//! Each kind of variation finds the bug that needs it.

use serde_json::json;

use crate::project::Project;

#[track_caller]
fn finds([legacy, candidate]: [&str; 2], case: &str, name: &str) {
    let run = Project::pair(legacy, candidate).exploring(60, "").case(case).finds();
    assert!(run.names().iter().any(|it| it.ends_with(&format!("-with-{name}"))), "{:?}", run.names());
}

#[test]
fn of_a_whole_text() {
    let case = "vary: [stdin]\nstdin: \"ab cd\\nef\\n\"";
    finds(["cat", "tr -d '\\r'"], case, "crlf");
    finds(["cat", "awk 1"], case, "no-last-newline");
    finds(["cat", "tr -d '\\377'"], case, "invalid-utf-8");
    finds(["cat", "LC_ALL=C sed '1s/^\\xEF\\xBB\\xBF//'"], case, "a-byte-order-mark");
    finds(["cat; echo end", "grep '' && echo end"], case, "empty-input");
}

#[test]
fn of_numbers_in_arguments() {
    let case = "vary: [argv]\nargv: ['7']";
    finds(["echo \"$1\"", "echo \"$1\" | sed 's/^-\\([1-9]\\)/\\1/'"], case, "a-negative-number");
    finds(["echo \"$1\"", "echo \"$1\" | sed 's/^2147483648$/-&/'"], case, "a-large-number");
}

#[test]
fn of_json_and_csv_stay_valid() {
    let strict = "perl -MJSON::PP -0777 -ne 'print JSON::PP->new->canonical->encode(decode_json $_), qq(\\n)' 2>/dev/null";
    let project = Project::pair(&format!("{strict} | cat"), &format!("{strict} | sed s/null/0/"))
        .exploring(80, "")
        .case("vary: [stdin]\nstdin: '{\"a\": [1, 2], \"b\": {\"c\": \"d\"}}'");
    let run = project.finds();
    assert!(run.found_input()["stdin"].as_str().unwrap().len() < 20, "{}", run.found_input());
    finds(
        ["cat", "sed 's/\"\"/\"/'"],
        "vary: [files]\nfiles: { a.csv: \"k,v\\na,b\\n\" }\npipeline: $PROGRAM <a.csv",
        "other-content",
    );
}

#[test]
fn a_name_changes_in_the_arguments_and_the_content_together() {
    let program = |filter: &str| format!("case $(cat) in \"$1=\"*) echo \"$1\" | {filter};; esac 2>&-");
    let project = Project::pair(&program("cat"), &program("tr -d '<'")).exploring(40, "");
    let run = project.case("vary: [argv, stdin]\nargv: [key]\nstdin: \"key=1\\n\"").finds();
    assert!(run.found_input()["argv"][0].as_str().unwrap().contains('<'), "{}", run.found_input());
}

#[test]
fn records_get_equal_values() {
    let project = Project::pair("sort -s -k2,2n", "sort -k2,2n").exploring(30, "");
    project.case("vary: [stdin]\nstdin: \"z 1\\ny 2\\n\"").finds();
}

#[test]
fn of_flags_come_from_legacys_help() {
    let program = |loud: &str| {
        format!(
            "case \"$*\" in --help) printf 'Usage: x COMMAND\\n\\nCommands:\\n  add   adds\\n  drop  drops\\n';;\n\
             'add --help') printf 'Usage: x add\\n  --mode {{soft,loud}}  how\\n  --broken  never works\\n';;\n\
             'add --mode loud') echo {loud};; 'add --mode soft'|add) echo a;; drop) echo {loud}{loud};; *) exit 2;; esac"
        )
    };
    let run = Project::pair(&program("A"), &program("B"))
        .exploring(100, "")
        .case("vary: [argv]\nargv: [add]")
        .finds();
    let mut found: Vec<_> =
        run.finds().iter().map(|find| find["case"]["input"]["argv"].to_string()).collect();
    found.sort();
    assert_eq!(found, [r#"["add","--mode","loud"]"#, r#"["drop"]"#]);
    assert_eq!(run.search()["never_accepted"], json!(["add --broken"]));
}

#[test]
fn of_the_file_system() {
    let case = "vary: [files, argv]\nargv: [in.txt]\nfiles: { in.txt: \"a\\n\" }";
    let guarded = |test: &str| format!("[ {test} ] && echo odd; echo same");
    finds(["echo same", &guarded("\"$1\" = in.txt -a ! -e in.txt -a ! -L in.txt")], case, "a-missing-file");
    finds(["echo same", &guarded("-d in.txt")], case, "a-folder");
    finds(["echo same", &guarded("-L in.txt")], case, "a-link");
    finds(["echo same", &guarded("-f in.txt -a ! -w in.txt")], case, "a-read-only-file");
    finds(["cat \"$1\" 2>&-", "case $1 in *' '*) exit 1;; esac; cat \"$1\" 2>&-"], case, "a-space-in-a-name");
    finds(["echo a >out", "echo a >>out"], case, "an-output-that-exists");
}

#[test]
fn of_conditions() {
    let case = "vary: [conditions]\nstdin: \"one line\\n\"";
    finds(
        ["date -u -d @0 +%H", "date -d @0 +%H"],
        &format!("{case}\nenv: {{ TZ: UTC }}"),
        "another-time-zone",
    );
    finds(["echo a", "[ \"$LC_ALL\" = C ] || echo a"], case, "another-locale");
    finds(["echo a >out", "echo a >out; chmod 644 out"], case, "another-umask");
    finds(["echo a", "[ -t 1 ] || echo a"], case, "a-terminal");
    finds(["cat", "dd bs=100 count=1 2>/dev/null"], case, "slow-stdin");
    finds(["echo a 2>/dev/null", "echo a 2>/dev/null; true"], case, "a-closed-stdout");
}

#[test]
fn of_variables() {
    finds(["echo \"$LEVEL\"", "echo \"${LEVEL:-1}\""], "vary: [env]\nenv: { LEVEL: 3 }", "level");
}

#[test]
fn vary_keeps_the_rest_as_it_is() {
    let project = Project::pair("cat; echo a", "cat; echo \"$@\"").exploring(100, "");
    let project = project.case("vary: [stdin, files]\nargv: [a]\nstdin: \"b\\n\"");
    project.finds_nothing();
    project.case("vary: false\nargv: [a]").run().exits(3).step_has_reason("`vary: false`");
}

#[test]
fn a_generator_makes_the_inputs() {
    let project =
        Project::pair("cat", "sed '/^key 3$/d'").script("make", "echo first; echo \"key $((SEED % 5))\"");
    let project = project.exploring(40, "").case("vary: { generate: ./make }");
    assert_eq!(project.finds().found_input()["stdin"], "f\nkey 3\n");
    let project = project.script("legacy", "cat ./in.txt").script("candidate", "sed '/^key 3$/d' ./in.txt");
    let project = project.case("vary: { generate: ./make }\nargv: [--from=./in.txt]\nfiles: { in.txt: a }");
    assert_eq!(project.finds().search()["tries"], 5);
    project
        .script("candidate", "cat ./in.txt")
        .script("make", "echo broken >&2; exit 1")
        .run()
        .exits(3)
        .step_has_reason("broken");
}

#[test]
fn a_table_of_answers_is_caught_at_once() {
    let table = "case \"$(cat)\" in 'b\na') printf 'a\\nb\\n';; '2\n10') printf '10\\n2\\n';; esac";
    let project = Project::pair("sort", table).exploring(20, "");
    let run = project
        .cases("cases: [{ name: words, stdin: \"b\\na\\n\" }, { name: numbers, stdin: \"2\\n10\\n\" }]")
        .finds();
    assert!(run.finds().iter().any(|find| find["found_at"].as_u64() <= Some(3)));
}

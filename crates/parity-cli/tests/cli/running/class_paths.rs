//! Lists of paths in a side's command and in its `env`, such as Java's class path.

use crate::project::{PARITY_LAYER, Project};

/// Prints the files on its class path, given as an option or a variable, as Java would load them.
const LOADER: &str = r#"set -f; list=${2:-${1#*=}}; IFS=:
for entry in ${list:-$CLASSPATH}; do set +f; case $entry in */\*) cat ${entry}.jar;; *.jar) cat $entry;; /*) cat $entry/*;; esac; done"#;

fn project(legacy: &str, candidate: &str) -> Project {
    let sides = format!("legacy: {{ {legacy} }}\ncandidate: {{ {candidate} }}");
    Project::empty()
        .script("java", LOADER)
        .file("parity.yaml", format!("{sides}\nlayers:\n{PARITY_LAYER}"))
        .file("old/Main.class", "main ")
        .file("new/Main.class", "main")
        .file("new/Other.class", " ")
        .file("lib/app.jar", "app ")
        .file("lib/shared.jar", "shared")
        .file("lib/notes.txt", "notes")
        .case("")
}

fn files(run: &crate::project::Run, side: &str) -> Vec<String> {
    run.report["sides"][side]["files"].as_object().unwrap().keys().cloned().collect()
}

#[test]
fn every_entry_is_resolved_and_is_part_of_the_side() {
    for side in [
        "command: './java -cp ./DIR:./lib/app.jar:./lib/shared.jar'",
        "command: './java -classpath ./DIR:./lib/*'",
        "command: './java --class-path=./DIR:${PROJECT_ROOT}/lib/*'",
        "command: './java --module-path ${PROJECT_ROOT}/DIR:./lib/*'",
        "command: './java -p absent:./DIR:./lib/*'",
        "command: './java -Djava.class.path=./DIR:./lib/*'",
        "command: ./java, env: { CLASSPATH: './DIR:./lib/*' }",
    ] {
        let project = project(&side.replace("DIR", "old"), &side.replace("DIR", "new"));
        let run = project.case("expect: { stdout: { line: main app shared } }").run().matches();
        assert_eq!(files(&run, "legacy"), ["lib/app.jar", "lib/shared.jar"], "{side}");
        assert_eq!(run.report["sides"]["legacy"]["evidence"], "production", "{side}");
    }
}

#[test]
fn other_words_and_variables_still_lead_into_the_sandbox() {
    let side = "command: [./NAME, --out=./out, 'file:./app.db', -p, 'host:./x'], env: { DB_PATH: ./app.db }";
    let project = project(&side.replace("NAME", "legacy"), &side.replace("NAME", "candidate"));
    let project = project.script("legacy", "echo $* $DB_PATH").script("candidate", "echo $* $DB_PATH");
    project
        .case("expect: { stdout: { line: '--out=./out file:./app.db -p host:./x ./app.db' } }")
        .run()
        .matches();
}

#[test]
fn an_entry_without_its_dot_gets_a_warning() {
    let project = project("command: './java -cp ./old:lib/*'", "command: './java -cp ./new:lib/app.jar'");
    project.run().warns("`./lib/*`").warns("`./lib/app.jar`");
}

#[test]
fn each_of_legacys_entries_is_closed_to_the_candidate() {
    for legacy in [
        "command: './java -cp ./old:./lib/app.jar'",
        "command: './java -cp ./old:./lib/*'",
        "command: ./java, env: { CLASSPATH: './old:./lib/app.jar' }",
    ] {
        let project =
            project(legacy, "command: ./candidate").script("candidate", "cat $PROJECT_ROOT/lib/app.jar");
        project.run().errs("the candidate tried to use legacy's file `lib/app.jar`");
    }
    // A wildcard is a search, which shares nothing that legacy names.
    project("command: './java -cp ./old:./lib/app.jar'", "command: './java -cp ./new:./lib/*'")
        .run()
        .errs("the candidate tried to use legacy's file `lib/app.jar`");
}

#[test]
fn one_class_path_in_two_spellings_or_copies_is_one_program() {
    for candidate in ["${PROJECT_ROOT}/old:./lib/app.jar:./lib/shared.jar", "./copy:./lib/*"] {
        let project =
            project("command: './java -cp ./old:./lib/*'", &format!("command: './java -cp {candidate}'"));
        project.file("copy/Main.class", "main ").run().exits(3).has_problem("run", "same program");
    }
}

#[test]
fn another_commit_gets_its_own_entries() {
    let side = "command: './java -cp ./old:./lib/*'";
    let (project, cache) = (project(&format!("{side}, ref: HEAD"), side), Project::empty());
    project.commit();
    let run = |project: &Project| {
        project.finish(project.command(&["run", "--no-book"]).env("PARITY_CACHE_DIR", cache.root()))
    };
    run(&project).matches().reports("/sides/candidate/evidence", "synthetic");
    run(&project.file("lib/app.jar", "new "))
        .differs(&["stdout $ changed: main app shared | main new shared"]);
}

#[test]
fn frozen_results_notice_a_change_to_any_jar() {
    for side in
        ["command: './java -cp ./DIR:./lib/*'", "command: ./java, env: { CLASSPATH: './DIR:./lib/*' }"]
    {
        let project = project(&side.replace("DIR", "old"), &side.replace("DIR", "new"));
        project.finish(&mut project.command(&["freeze"])).exits(0);
        assert_ne!(project.run().matches().case()["legacy_changed"], true);
        assert_eq!(project.file("lib/shared.jar", "other").run().case()["legacy_changed"], true, "{side}");
    }
}

#[test]
fn a_change_to_a_later_entry_is_a_change_to_legacy() {
    let project = project("command: './java -cp ./old:./lib/*'", "command: './java -cp ./new'");
    project.commit();
    project
        .file("lib/app.jar", "")
        .run_with(&["--since", "HEAD"])
        .mentions("/weakening/changes/*/message", "legacy's own `lib`");
}

#[test]
#[ignore = "needs a JDK"]
fn java_itself_finds_them() {
    let main = |call: &str| {
        format!(
            "public class Main {{ public static void main(String[] a) {{ System.out.println({call}); }} }}"
        )
    };
    let build = "javac -d jar Lib.java && jar cf lib/real.jar -C jar . && rm lib/app.jar lib/shared.jar old/*.class new/*.class \
                 && javac -cp lib/real.jar old/Main.java && javac -cp lib/real.jar new/Main.java";
    let project = project(
        &format!("command: 'java -cp ./old:./lib/real.jar Main', build: '{build}'"),
        "command: 'java --class-path=./new:./lib/real.jar Main'",
    )
    .file("Lib.java", "public class Lib { public static String name() { return \"lib\"; } }")
    .file("old/Main.java", main("Lib.name()"))
    .file("new/Main.java", main("Lib.name().trim()"))
    .case("expect: { stdout: { line: 'lib' } }");
    project.run().matches();
    let sides = "legacy: { command: 'java -cp ./old:./lib/* Main' }\ncandidate: { command: java Main, env: { CLASSPATH: './new:./lib/*' } }";
    project.file("parity.yaml", format!("{sides}\nlayers:\n{PARITY_LAYER}")).run().matches();
}

//! `as: { command: … }`.

use crate::project::Project;

fn read_by(format: &str, legacy: &str, candidate: &str) -> Project {
    Project::pair(
        &format!("echo '{legacy}' | base64 >a.b64"),
        &format!("echo '{candidate}' | base64 -w 4 >a.b64"),
    )
    .case(&format!("compare: [{{ target: 'fs:*.b64', as: {format} }}]"))
}

#[test]
fn what_it_prints_is_compared_in_its_own_format() {
    let format = "{ command: base64 -d, as: json }";
    read_by(format, r#"{"a":1,"b":2}"#, r#"{"b":2,"a":1}"#).run().matches();
    read_by(format, r#"{"a":1}"#, r#"{"a":2}"#).run().differs(&["fs:a.b64 $.a changed: 1 | 2"]);
    read_by("{ command: './decode ${FILE} -d' }", "one", "two")
        .script("decode", r#"base64 "$2" "$1""#)
        .run()
        .differs(&["fs:a.b64 $ changed: one\n | two\n"]);
    let project = Project::empty().file("a", "2\n1\n").file("b", "1\n2\n");
    project.diff_as("{ command: sort }", "a", "b").exits(0);
}

#[test]
fn its_failure_or_its_silence_is_an_error() {
    for (script, cause) in [
        ("echo same; echo broken >&2; exit 4", "ended with 4\nbroken"),
        ("base64 -d | grep -q one && echo same", "the candidate's output"),
        ("true", "printed nothing"),
    ] {
        read_by("{ command: ./decode }", "one", "two").script("decode", script).run().errs(cause);
    }
    read_by("{ command: no-such-program }", "one", "one").run().errs("not on PATH");
}

#[test]
fn it_can_change_neither_the_file_nor_the_project() {
    let project = read_by("{ command: ./decode }", "one", "one")
        .script("decode", r#"base64 -d; rm "$1"; echo x >"$PROJECT_ROOT/written"; true"#);
    project.run().matches();
    assert!(!project.path("written").exists());
}

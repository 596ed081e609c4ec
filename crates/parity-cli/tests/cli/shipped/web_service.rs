//! The example of a Flask application against its FastAPI port.

use crate::project::Run;
use crate::shipped::example::copy_of;

const PORT: &str = "candidate/main.py";

/// The text that is replaced, its replacement, the case that shows it, and the place that is named first.
const FAULTS: [[&str; 4]; 8] = [
    [", httponly=True", "", "logs-in", "responses $[0].cookies.session.httponly"],
    [
        r#""UPDATE orders SET cancelled_at = ? WHERE id = ?", now(),"#,
        r#""DELETE FROM orders WHERE id = ?","#,
        "cancels-an-order",
        "db:shop $.orders[0]._change",
    ],
    [r#""placed", order["id"]"#, r#""placed", new.book"#, "orders-a-book", "db:shop $.audit[0].order_id"],
    ["/orders/{order['id']}", "/orders/{new.book}", "orders-a-book", "responses $[1].headers.location"],
    ["else 400", "else error.code", "refuses-bad-orders", "responses $[1].status"],
    [
        "change.note, order[\"id\"])\n    db.commit()",
        "change.note, order[\"id\"])",
        "changes-a-note",
        "db:shop $.orders[0]",
    ],
    [r#"order["owner"] != user"#, "False", "keeps-orders-private", "responses $[2].status"],
    [
        r#"["cents"], new.note"#,
        r#"["cents"], new.note or None"#,
        "orders-without-a-note",
        "db:shop $.orders[0].note",
    ],
];

#[test]
#[ignore = "needs python3, PyPI and PostgreSQL"]
fn the_port_passes_on_both_engines_and_each_planted_fault_is_named_first() {
    let mut project = copy_of("web-service");
    passes(project.run_readme("web-service"));

    // Both sides are built by now.
    let config = project.read("parity.yaml").replace("  build: |\n", "  build: |\n    exit\n");
    let port = project.read(PORT);
    project = project.file("parity.yaml", &config);
    for [old, new, case, place] in FAULTS {
        assert_eq!(port.matches(old).count(), 1, "{old}");
        project = project.file(PORT, port.replace(old, new));
        let run = project.run_with(&["--jobs", "1"]).exits(1);
        let first = &run.report["groups"][0]["example"];
        let [target, path] = ["target", "path"].map(|key| first["difference"][key].as_str().unwrap());
        assert_eq!(format!("{target} {path}"), place, "{}", run.stdout);
        let cases = run.report["cases"].as_array().unwrap();
        assert!(cases.iter().any(|it| it["name"] == case && it["status"] == "diverged"), "{}", run.stdout);
        if old == ", httponly=True" {
            run.appears_in("book/src/servers.md", "parity run");
        }
    }

    project = project.file(PORT, port);
    let case = "cases: [{ name: text, http: [{ post: /login, json: { user: ann, password: ann-pw } }, \
        { post: /orders, json: { book: 7, quantity: '2' } }] }]";
    project = project.file("unseen.yaml", case);
    project.run_with(&["unseen.yaml"]).exits(1).differs_in("responses $[1].status").differs_in("db:shop");

    let readme = project.read("README.md");
    let entry =
        |text: &str| text.lines().map(str::trim).find(|line| line.starts_with("shop:")).unwrap().to_owned();
    passes(project.file("parity.yaml", config.replace(&entry(&config), &entry(&readme))).run());
}

#[track_caller]
fn passes(run: Run) {
    run.exits(0).cases_are(&["matched"; 7]);
}

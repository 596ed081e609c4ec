//! Real test runners prove rows, named as their users name them.

use crate::inventory::names::table;
use crate::inventory::proofs_are;
use crate::project::{Project, Run};

const FAILED_AND_SKIPPED: &[&str] = &["failed", "not-run"];

/// `last` are the proofs of the last of `names`. The others are verified.
fn proves(project: Project, command: &str, report: &str, names: &[&str], last: &[&str]) -> Run {
    let layer = format!("layers: [{{ name: unit, steps: [{{ run: '{command}', reports: {report} }}] }}]");
    let project = project.file("parity.yaml", format!("{layer}\ninventory: features.csv"));
    let project = project.file("features.csv", table(names.iter().copied()));
    let run = project.finish(project.command(&["run", "--no-book"]).env_remove("CARGO_TARGET_DIR")).exits(1);
    proofs_are(run, &[&vec!["verified"; names.len() - last.len()], last].concat())
}

#[test]
#[ignore = "needs pytest and pytest-json-ctrf"]
fn pytest_proves_rows() {
    let tests = "import pytest
class TestCart:
    @pytest.mark.parametrize('item', ['a::b', 'é'])
    def test_adds(self, item): pass
def test_sums():
    assert 1 == 2
@pytest.mark.skip
def test_later(): pass
";
    let names =
        ["tests/test_cart.py::TestCart::test_adds", "test_adds[é]", "tests/test_cart.py::*", "test_later"];
    for command in ["pytest --junitxml=unit.out", "pytest --ctrf unit.out"] {
        let project = Project::empty().file("tests/test_cart.py", tests);
        proves(project, command, "unit.out", &names, FAILED_AND_SKIPPED).says("(tests/test_cart.py:6)");
    }
}

const RUST_NAMES: [&str; 5] =
    ["cart::adds", "my_shop::cart::adds", "tests/basic.rs::opens", "cart::sums", "later"];

fn rust_crate() -> Project {
    let tests = "#[cfg(test)] mod cart {
#[test] fn adds() {}
#[test] fn sums() { panic!(); }
#[test] #[ignore] fn later() {}
}";
    Project::empty()
        .file("Cargo.toml", "[package]\nname = 'my-shop'\nedition = '2021'\n[workspace]")
        .file("src/lib.rs", tests)
        .file("tests/basic.rs", "#[test] fn opens() {}")
}

#[test]
fn cargo_test_proves_rows() {
    let command = "cargo test --offline --no-fail-fast 2>&1 | tee unit.txt";
    proves(rust_crate(), command, "unit.txt", &RUST_NAMES, FAILED_AND_SKIPPED).reports(
        "/layers/0/steps/0/tests/*/failed_at",
        serde_json::json!({ "file": "src/lib.rs", "line": 3 }),
    );
}

#[test]
#[ignore = "needs cargo-nextest"]
fn nextest_proves_rows() {
    let config = "[profile.default.junit]\npath = 'unit.xml'";
    let project = rust_crate().file(".config/nextest.toml", config);
    // nextest leaves ignored tests out of its report.
    let (command, names) = ("cargo nextest run --offline --no-fail-fast", &RUST_NAMES[..4]);
    proves(project, command, "target/nextest/default/unit.xml", names, &["failed"]).says("(src/lib.rs:3)");
}

#[test]
#[ignore = "needs node"]
fn node_proves_rows_through_tap() {
    let tests = "const { describe, it } = require('node:test');
describe('Cart', () => describe('add', () => {
  it('adds an item', () => {});
  it('rejects #1', () => { throw new Error('no'); });
  it.skip('merges', () => {});
}));";
    let names = ["Cart > add > adds an item", "adds an item", "add > rejects #1", "merges"];
    let project = Project::empty().file("cart.test.js", tests);
    proves(project, "node --test --test-reporter=tap >unit.tap", "unit.tap", &names, FAILED_AND_SKIPPED)
        .says("(cart.test.js:4)");
}

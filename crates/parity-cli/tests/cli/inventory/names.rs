//! The ways in which a row names its tests, and the names that must prove nothing.

use crate::inventory::{HEADER, proofs_are};
use crate::project::{Project, column};

/// One row that claims `parity-verified` for each `test_id`.
pub(crate) fn table<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let row =
        |(name, n): (&str, usize)| format!("F-{n},,,,\"{}\",,,parity-verified\n", name.replace('"', "\"\""));
    format!("{HEADER}\n{}", names.into_iter().zip(1..).map(row).collect::<String>())
}

pub(crate) fn reading(report: impl AsRef<[u8]>) -> Project {
    Project::layers("  - { name: unit, steps: [reports: report] }\ninventory: features.csv")
        .file("report", report)
}

/// Asserts the proof that each name gets from a report.
#[track_caller]
pub(crate) fn proves(report: impl AsRef<[u8]>, expected: &[(&str, &str)]) {
    let run = reading(report).file("features.csv", table(expected.iter().map(|(name, _)| *name))).run();
    let proofs = column(&run.report["inventory"]["rows"], "proof");
    assert_eq!(expected.iter().map(|(name, _)| *name).zip(proofs).collect::<Vec<_>>(), expected);
}

fn case(class: &str, name: &str, inside: &str) -> String {
    format!("<testcase classname='{class}' name='{name}'>{inside}</testcase>")
}

#[test]
fn each_runners_spelling_finds_its_test() {
    let spellings = [
        (
            "tests.test_cart.TestCart.TestInner",
            "test_deep",
            "tests/test_cart.py::TestCart::TestInner::test_deep",
        ),
        ("tests.test_cart", "test_p[a::b/c]", "./tests/test_cart.py::test_p[a::b/c]"),
        ("tests.test_cart", r"test_q[\xe9]", "test_q[é]"),
        ("tests.test_lib.TestAcme", "test_passes", "tests.test_lib.TestAcme.test_passes"),
        ("Bag add keeps it", "Bag add keeps it", "Bag › add › keeps it"),
        ("Outer › Inner", "holds", "Outer > Inner > holds"),
        ("test/a.test.mjs", "Box &gt; lid &gt; shuts", "test/a.test.mjs > Box > lid > shuts"),
        ("test/a.test.mjs", "Box &gt; lid &gt; opens wide", "opens wide"),
        ("Till add", "sums up", "Till add sums up"),
        ("my-crate", "cart::tests::adds", "my_crate::cart::tests::adds"),
        ("my-crate", "cart::tests::empties", "empties"),
        ("my-crate", "cart::scales::case_1_small", "cart::scales"),
        ("my-crate::basic", "test_cwd", "tests/basic.rs::test_cwd"),
        ("example.com/shop/pkg", "TestSub/two_words#01", "pkg.TestSub/two words"),
        ("shop.Outer$Inner", "rounds(String)[1]", "Inner#rounds"),
        ("shop.SumTest", "totals(int[])[1]", "SumTest#totals"),
        ("Ns.SampleTest", "testB with data set \"bool\"", r"Ns\SampleTest::testB"),
        ("Mini::ExampleOne", "test_should", "ExampleOne#test_should"),
        ("Elixir.Calc.AdderTest", "test sums two", "sums two"),
        ("Single/ValueTest", "HasValue/0", "Single/ValueTest.HasValue"),
        ("Ns.Fixture(\"A\",42)", "Data(1,\"A\")", "Ns.Fixture.Data"),
        ("", "tools/smoke_test", "//tools:smoke_test"),
        ("Mod.Class", "test_swift", "Mod.Class/test_swift"),
    ];
    let cases: String = spellings.iter().map(|(class, name, _)| case(class, name, "")).collect();
    proves(format!("<testsuite>{cases}</testsuite>"), &spellings.map(|(.., typed)| (typed, "verified")));
}

#[test]
fn a_name_never_fits_part_of_a_longer_one() {
    let cases = [
        case("tests.test_cart.TestCart", "test_adds_two", ""),
        case("shopping cart", "parses application/json", ""),
        case("maths", "knows 1 &gt; 0", ""),
        case("maths", "adds (slowly)", ""),
        case("web", "routes/404", ""),
    ];
    let names = [
        "test_adds",
        "adds_two",
        "TEST_ADDS_TWO",
        "Cart::test_adds_two",
        "Other#test_adds_two",
        "tests/test_cart.py::test_adds_two",
        "TestCart",
        "json",
        "routes",
        "cart > parses application/json",
        "0",
        "adds",
        ";",
        "test_removes*",
    ];
    proves(format!("<testsuite>{}</testsuite>", cases.concat()), &names.map(|name| (name, "unknown-test")));
}

#[test]
fn all_that_a_cell_names_must_pass() {
    let cases = [
        case("t.one", "test_a", ""),
        case("t.one", "test_b[1,2]", ""),
        case("t.one.Inner", "test_bad", "<failure/>"),
        case("t.two", "test_twice", "<error/>"),
        case("t.two", "test_twice", ""),
        case("t.two", "test_bad", ""),
        case("t.two", "adds, then stops", ""),
        case("t.two", "test_later", "<skipped/>"),
    ];
    let expected = [
        ("test_a; test_b", "verified"),
        ("test_a, test_b[1,2]", "verified"),
        ("test_a\nadds, then stops", "verified"),
        ("test_a | test_absent", "unknown-test"),
        ("test_a; test_later", "not-run"),
        ("test_twice", "failed"),
        ("test_bad", "failed"),
        ("two::test_bad", "verified"),
        ("test_a*", "verified"),
        ("test_b*", "failed"),
        ("t/one.py::*", "failed"),
        ("t/two.py::test_b*", "verified"),
        ("*::test_a", "verified"),
    ];
    proves(format!("<testsuite>{}</testsuite>", cases.concat()), &expected);
}

#[test]
fn the_end_of_a_title_that_jest_joined_proves_nothing() {
    let cases = ["Cart never adds one", "Cart never drops two"].map(|title| case(title, title, "")).concat();
    let project = reading(format!("<testsuite name='Cart'>{cases}</testsuite>"));
    let run =
        project.file("features.csv", table(["never adds one", "Cart > never drops two", "adds one"])).run();
    proofs_are(run, &["verified", "verified", "unknown-test"])
        .has_problem("feature F-3", "did you mean `Cart never adds one`?");
}

#[test]
fn a_slip_is_corrected_in_the_spelling_that_was_used() {
    let project = reading(format!("<testsuite>{}</testsuite>", case("tests.test_cart", "test_adds", "")));
    let run = project.file("features.csv", table(["tests/test_cart.py::test_addz"])).run();
    run.exits(1).has_problem("feature F-1", "did you mean `tests/test_cart.py::test_adds`?");
}

#[test]
fn a_case_names_the_rows_that_it_proves() {
    let project = Project::pair("echo $1", "echo")
        .config("inventory: features.csv")
        .file("features.csv", table(["", "same"]));
    let project = project
        .cases("cases:\n  - { name: same, proves: F-1 }\n  - { name: other, argv: [x], proves: [F-2] }");
    proofs_are(
        project.run().exits(1).has_problem("feature F-2", "`t/other` failed"),
        &["verified", "failed"],
    );
    let project = project.cases("cases:\n  - { name: same, proves: F-11 }");
    project.run().exits(2).has_error_at("t.yaml:2", "did you mean `F-1`?");
}

#[test]
fn a_go_test_whose_subtests_were_all_skipped_proves_nothing() {
    let cases = [
        case("pkg", "TestIdle", ""),
        case("pkg", "TestIdle/a", "<skipped/>"),
        case("pkg", "TestSome", ""),
        case("pkg", "TestSome/a", "<skipped/>"),
        case("pkg", "TestSome/b", ""),
    ];
    let expected = [("TestIdle", "not-run"), ("pkg.TestIdle", "not-run"), ("TestSome", "verified")];
    proves(format!("<testsuite>{}</testsuite>", cases.concat()), &expected);
}

#[test]
fn a_result_that_is_only_a_word_is_read() {
    let cases = "<testcase name='a' result='Failed'/><testcase name='b' status='pending'/><testcase name='c' status='run'/>";
    proves(
        format!("<testsuite>{cases}</testsuite>"),
        &[("a", "failed"), ("b", "not-run"), ("c", "verified")],
    );
    let tap = "1..2\nok 1 - a # skipping: no database\nok 2 - finds #skiplist\n";
    proves(tap, &[("a", "not-run"), ("finds #skiplist", "verified")]);
}

#[test]
fn a_cell_that_names_nobody_approves_no_drop() {
    let rows = ["-", "N/A", "TBD", "Not approved", "@core-team"]
        .map(|name| format!("F{name},,,,,,,legacy-only,{name}\n"));
    let project =
        reading("1..1\nok 1 - a\n").file("features.csv", format!("{HEADER},approved_by\n{}", rows.concat()));
    proofs_are(project.run().exits(1), &["no-test", "no-test", "no-test", "no-test", "dropped"]);
}

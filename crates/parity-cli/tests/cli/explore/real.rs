//! Programs that were not written for these tests.

use super::FOUND;
use crate::project::Project;
use crate::shipped::example::copy_of;

#[test]
#[ignore = "needs Python"]
fn the_example_passes_its_cases_and_fails_a_search() {
    let project = copy_of("explore");
    project.run().exits(0).appears_in("README.md", "parity run");
    let search = project.run_readme("explore").exits(1);
    search.appears_in("README.md", "parity explore").appears_in("book/src/exploring.md", "parity explore");
    let run = project.run_with(&[FOUND]).exits(1);
    assert!(run.report["cases"].as_array().unwrap().iter().all(|case| case["status"] == "diverged"));
}

mod debian_12 {
    use super::*;

    /// The command line and stdin of each find, with both sides' stdout.
    fn finds([legacy, candidate]: [&str; 2], tries: usize, cases: &str) -> Vec<[String; 3]> {
        let config = format!(
            "legacy: {{ command: {legacy} }}\ncandidate: {{ command: {candidate} }}\nlayers:\n\
             - {{ name: parity, scenarios: scenarios/ }}\n- {{ name: explore, explore: {{ tries: {tries}, seed: 1 }} }}"
        );
        let run = Project::empty()
            .file("parity.yaml", config)
            .cases(cases)
            .run()
            .exits(1)
            .layers_are(&["passed", "failed"]);
        let each = run.finds().iter().map(|find| {
            let case = &find["case"];
            let [legacy, candidate] = ["legacy", "candidate"]
                .map(|side| case[side]["stdout"].as_str().unwrap_or_default().to_owned());
            [format!("{} {}", case["input"]["argv"], case["input"]["stdin"]), legacy, candidate]
        });
        each.collect()
    }

    const UUTILS: [&str; 2] = ["env", "coreutils"];

    #[test]
    #[ignore = "needs Debian 12's rust-coreutils"]
    fn printf_puts_the_sign_after_the_zeros() {
        let finds = finds(UUTILS, 100, r"cases: [{ name: pads, argv: [printf, '%05d\n', 42] }]");
        assert!(
            finds.iter().any(|[_, legacy, candidate]| legacy.starts_with("-0") && candidate.contains("0-")),
            "{finds:#?}"
        );
    }

    #[test]
    #[ignore = "needs Debian 12's rust-coreutils"]
    fn tr_drops_what_is_not_utf_8() {
        let finds = finds(UUTILS, 100, r#"cases: [{ name: deletes, argv: [tr, -d, x], stdin: "axb\n" }]"#);
        assert!(
            finds.iter().any(|[input, _, candidate]| input.contains(r"\\xff") && candidate.is_empty()),
            "{finds:#?}"
        );
    }

    #[test]
    #[ignore = "needs Debian 12's rust-coreutils"]
    fn date_ignores_its_reference() {
        let finds = finds(UUTILS, 100, "cases: [{ name: year, argv: [date, -u, +%Y] }]");
        let is_it = |[input, legacy, candidate]: &[String; 3]| {
            (input.contains("\"-r") || input.contains("--reference"))
                && legacy.contains("2020")
                && !candidate.contains("2020")
        };
        assert!(finds.iter().any(is_it), "{finds:#?}");
    }

    #[test]
    #[ignore = "needs Debian 12's gawk and mawk"]
    fn mawk_caps_an_integer() {
        let finds = finds(
            ["gawk", "mawk"],
            100,
            r#"cases: [{ name: whole, argv: ['{ printf "%d\n", $1 }'], stdin: "42\n" }]"#,
        );
        assert!(finds.iter().any(|[_, _, candidate]| candidate.contains("2147483647")), "{finds:#?}");
    }
}

//! The example of a Python library against its Rust port.

use crate::config::init::parity;
use crate::shipped::example::copy_of;

#[test]
#[ignore = "needs python3, PyPI and crates.io"]
fn two_real_libraries_differ_on_the_two_calls_that_the_readme_names() {
    let project = copy_of("library");
    let run = project.run_readme("library").exits(0);
    run.reports("/layers/0/cases/matched", 63).reports("/layers/0/cases/waived", 2);
    parity(&project, &["explore", "--seed", "1", "--tries", "300"]).exits(1);
    project.run_with(&[".parity/found.yaml"]).exits(1).reports("/layers/0/cases/matched", 0);
    std::fs::remove_file(project.path("parity-waivers.yaml")).unwrap();
    let run = project.run().exits(1).appears_in("book/src/libraries.md", "parity run");
    run.reports("/layers/0/cases/diverged", 2).differs_in("stdout $.error");
}

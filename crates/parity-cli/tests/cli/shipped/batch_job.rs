//! The example of a shell script against its port to Python.

use crate::shipped::example::copy_of;

#[test]
#[ignore = "needs python3 and sqlite3"]
fn the_port_passes_and_a_planted_fault_is_named_in_each_file() {
    let project = copy_of("batch-job");
    project.run_readme("batch-job").exits(0).cases_are(&["matched"; 4]);
    let faulty = project.read("candidate/post.py").replace("cents + excluded.cents", "excluded.cents");
    (project.file("candidate/post.py", faulty).run().exits(1))
        .differs_in("fs:ledger.db $.balances[0].cents")
        .differs_in("fs:balances.csv.gz $[1].cents")
        .differs_in("fs:bank.dat $[0].balance");
}

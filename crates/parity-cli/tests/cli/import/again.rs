//! Importing again adds what is new, and keeps what people have done to the file.

use super::{FILE, project, shell};

const SUITE: &str = "cd $T; echo 1 >f; legacy cat f; echo 2 >f; legacy cat f; legacy echo hi";

#[test]
fn the_file_does_not_depend_on_the_order_of_the_calls() {
    let [forward, backward] = [project("\"$@\""), project("\"$@\"")];
    forward.import_all(SUITE);
    backward.import_all("cd $T; legacy echo hi; echo 2 >f; legacy cat f; echo 1 >f; legacy cat f");
    assert_eq!(forward.read(FILE), backward.read(FILE));
    assert_eq!(forward.imported_names(), ["cat-f", "cat-f-2", "echo-hi"]);
}

#[test]
fn edits_names_and_waivers_stay() {
    let project = project("\"$@\"").script("candidate", "\"$@\" | sed s/hi/ho/");
    project.import(SUITE).exits(0);
    project.run().exits(1);
    project.finish(&mut project.command(&["accept", "--reason", "It is meant"])).exits(0);
    let edited = project
        .read(FILE)
        .replace("name: cat-f-2", "name: reads-two")
        .replace("\"1\\n\"", "\"one\\n\" # mine");
    let edited = format!("defaults: {{ timeout: 9 }}\n{edited}property: Mine\n").replace('\n', "\r\n");
    let project = project.file(FILE, &edited);
    project.import(SUITE).exits(0).says("nothing new");
    assert_eq!(project.read(FILE), edited);

    project.import(&format!("cd $T; echo 0 >f; legacy cat f; {SUITE}")).exits(0).says("1 new case");
    assert_eq!(project.imported_names(), ["cat-f", "reads-two", "echo-hi", "cat-f-2"]);
    assert!(project.read(FILE).starts_with(edited.strip_suffix("property: Mine\r\n").unwrap()));
    project.run().exits(0).cases_are(&["matched", "matched", "waived", "matched"]);
}

#[test]
fn a_case_that_a_person_typed_is_not_added_again() {
    let project = shell().file(FILE, "cases:\n- name: mine\n  argv: [echo a]\n");
    project.import_all("legacy 'echo a'; legacy 'echo b'");
    assert_eq!(project.imported_names(), ["mine", "echo-b"]);
}

#[test]
fn a_case_that_needs_its_files_times_is_recognised_although_they_are_new() {
    let project = shell();
    let suite = "cd $T; : >f; legacy 'stat -c %y f'";
    project.import_one(suite);
    project.import(suite).exits(0).says("nothing new");
}

#[test]
fn a_file_that_no_layer_reads_is_pointed_out() {
    let project = shell().case("");
    project
        .finish(&mut project.import_command(&["--to", "more.yaml"], "legacy 'echo a'"))
        .exits(0)
        .says("add more.yaml to");
}

#[test]
fn a_process_id_in_a_files_name_does_not_make_a_call_new() {
    let project = project("wc \"$@\"");
    let suite = "cd $T; echo a >in-$$.txt; legacy in-$$.txt; true";
    // The first few ids of a new container are too short to tell from a test's own numbers.
    (0..100).for_each(|_| std::thread::spawn(|| ()).join().unwrap());
    assert_eq!(project.import_one(suite)["argv"][0], "in-pid.txt");
    project.import(suite).exits(0).says("nothing new");
}

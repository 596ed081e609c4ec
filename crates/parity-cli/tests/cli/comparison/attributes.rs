//! What a file has besides its content: its mode, its time and its other names.

use std::collections::BTreeSet;
use std::process::Command;

use crate::project::{PARITY_LAYER, Project, column};

const LAID: &str = "files: { a: text }";

#[test]
fn a_key_that_others_can_read_is_a_difference() {
    let project = Project::pair("umask 077; echo k >key; mkdir keys", "echo k >key; mkdir keys");
    project
        .run()
        .differs(&["fs:key $ changed: mode 600 | mode 644", "fs:keys $ changed: mode 700 | mode 755"])
        .hints("`use: file-modes`");
    let run = project.case("rules: [use: file-modes]").run().matches();
    assert_eq!(run.report["rules"][0]["hidden"], 2);
}

#[test]
fn setuid_setgid_and_sticky_count() {
    let make = "touch u g; mkdir t";
    Project::pair(&format!("{make}; chmod u+s u; chmod g+s g; chmod +t t"), make).run().differs(&[
        "fs:g $ changed: mode 2644 | mode 644",
        "fs:t $ changed: mode 1755 | mode 755",
        "fs:u $ changed: mode 4644 | mode 644",
    ]);
}

#[test]
fn the_rule_for_modes_does_not_hide_that_a_file_cannot_be_run() {
    let project = Project::pair("echo x >tool; chmod 755 tool", "echo x >tool");
    let only = ["fs:tool $ changed: an executable file | a file"];
    project.run().differs(&only);
    project.case("rules: [use: file-modes]").run().differs(&only);
}

#[test]
fn a_mode_counts_on_a_file_whose_content_stays() {
    for case in [LAID, "files: { a: text }\nteardown: chmod 777 a", "files: { a: text }\ncompare: [effects]"]
    {
        let project = Project::pair("chmod 400 a; echo done", "echo done").case(case);
        project.run().differs(&["fs:a $ changed: mode 400 | mode 644"]);
    }
    Project::pair("chmod 700 home; echo", "echo").run().differs(&["fs:home $ changed: mode 700 | mode 755"]);
}

#[test]
fn the_folder_of_a_named_file_and_merged_files_keep_their_modes() {
    let write = "echo '{\"a\": 1}' >out/$$.json";
    let project = Project::pair(&format!("umask 077; mkdir out; {write}"), &format!("mkdir out; {write}"));
    project.case("compare: [files, { target: 'fs:out/*.json', as: json, merge: true }]").run().differs(&[
        "fs:out $ changed: mode 700 | mode 755",
        "fs:out/*.json $ changed: files of mode 600 | files of mode 644",
    ]);
}

#[test]
fn a_folder_with_a_random_name_keeps_its_mode() {
    let make = |mode| format!("mkdir -m {mode} d$$; echo x >d$$/f");
    let case = "compare: [files, { target: 'fs:*/f', rules: [{ match: 'd[0-9]+', replace: d, at: names }] }]";
    Project::twins(&make(700)).case(case).run().matches();
    let project = Project::pair(&make(700), &make(777)).case(case);
    project.run().differs(&["files $ changed: folders of mode 700 | folders of mode 777"]);
}

#[test]
fn sides_and_setup_have_one_umask_on_every_machine() {
    let project = Project::twins("umask; stat -c %a . home made in in/laid");
    let project = project.case(
        "setup: touch made\nfiles: { in/laid: x }\nexpect: { stdout: { contains: \"0022\\n755\\n755\\n644\\n755\\n644\\n\" } }",
    );
    let mut parity = Command::new("sh");
    parity.args(["-c", "umask 077; exec \"$0\" run --no-book", env!("CARGO_BIN_EXE_parity")]);
    project.finish(parity.current_dir(project.root())).matches();
}

/// `value` is a Python expression.
fn set_attribute(path: &str, name: &str, value: &str) -> String {
    format!("python3 -c 'import os, struct; os.setxattr(\"{path}\", \"{name}\", {value})'; echo done")
}

#[test]
fn extended_attributes_count() {
    let origin = |path, value| set_attribute(path, "user.origin", &format!("b\"{value}\""));
    let project = Project::pair(&origin("a", "x"), &origin("a", "y")).case(LAID);
    project
        .run()
        .differs(&[r#"fs:a $ changed: "user.origin" = "x" | "user.origin" = "y""#])
        .hints("`use: extended-attributes`");
    let project = project.case(&format!("{LAID}\nrules: [use: file-modes]"));
    project.run().exits(1);
    project.case(&format!("{LAID}\nrules: [use: extended-attributes]")).run().matches();
    Project::twins(&origin("a", "x")).case(LAID).run().matches();
    Project::pair("echo done", &origin("home", "x"))
        .run()
        .differs(&[r#"fs:home $ changed: no extended attributes | "user.origin" = "x""#]);

    let merged = |value| format!("mkdir out; echo 1 >out/$$; {}", origin("out/'$$'", value));
    let case = "compare: [{ target: 'fs:out/*', as: json, merge: true }]";
    Project::pair(&merged("x"), &merged("y")).case(case).run().exits(1);
    Project::twins(&merged("x")).case(case).run().matches();
}

#[test]
fn a_frozen_result_holds_extended_attributes() {
    let place = set_attribute("a", "user.place", "os.getcwdb()");
    let project = Project::twins(&place).case(LAID);
    project.finish(&mut project.command(&["freeze"])).exits(0);
    let project = project
        .file("parity.yaml", format!("candidate: {{ command: ./candidate }}\nlayers:\n{PARITY_LAYER}"));
    project.run().matches().reports("/cases/0/frozen_from", "legacy");
    project
        .script("candidate", "echo done")
        .run()
        .differs(&[r#"fs:a $ changed: "user.place" = "<SANDBOX_ROOT>" | no extended attributes"#]);
}

#[test]
fn an_access_control_list_counts_as_a_permission() {
    // The owner, one more user, the group, the mask and the others, as the kernel takes them.
    let let_read = |user| {
        let entries = format!("1, 6, -1, 2, 4, {user}, 4, 4, -1, 16, 4, -1, 32, 4, -1");
        set_attribute(
            "a",
            "system.posix_acl_access",
            &format!("struct.pack(\"<I\" + 5 * \"HHi\", 2, {entries})"),
        )
    };
    let project = Project::pair(&let_read(1001), &let_read(1002)).case(LAID);
    project.run().exits(1).hints("`use: file-modes`");
    project.case(&format!("{LAID}\nrules: [use: file-modes]")).run().matches();
}

#[test]
fn a_copy_is_no_hard_link() {
    let project = Project::pair("ln a b", "cp -p a b").case(LAID);
    project
        .run()
        .differs(&[
            "fs:a $ changed: a hard link to b | a file of its own",
            "fs:b $ changed: a hard link to a | a file of its own",
        ])
        .hints("`use: hard-links`");
    project.case(&format!("{LAID}\nrules: [use: hard-links]")).run().matches();
    Project::twins("ln a b").case(LAID).run().matches();
    Project::pair("echo x >tmp/new; ln tmp/new b", "echo x >b").run().matches();
}

#[test]
fn a_time_that_only_one_side_kept_is_a_difference() {
    let project = Project::pair("cp -p a b", "cp a b").case(LAID);
    project
        .run()
        .differs(&["fs:b $ changed: modified at 2020-01-01T00:00:00Z | modified now"])
        .hints("`use: file-times`");
    project.case(&format!("{LAID}\nrules: [use: file-times]")).run().matches();
    Project::pair("touch a; echo", "echo")
        .case(LAID)
        .run()
        .differs(&["fs:a $ changed: modified now | not modified"]);
}

#[test]
fn the_time_of_a_file_that_setup_made_is_not_now() {
    let with_setup = |legacy, candidate| Project::pair(legacy, candidate).case("setup: echo x >r; echo x >s");
    let project = with_setup("cp -p s b", "cp s b");
    let kept = ["fs:b $ changed: modified when `setup` ran | modified now"];
    project.run().differs(&kept);
    project.finish(&mut project.command(&["freeze"])).exits(0);
    project.run().differs(&kept);
    with_setup("touch s; echo", "echo").run().differs(&["fs:s $ changed: modified now | not modified"]);
    // tar keeps only whole seconds.
    let project = with_setup("mkdir d; tar c s | tar x -C d", "mkdir d; cp -p s d");
    project.run().matches();
    project.finish(&mut project.command(&["freeze"])).exits(0);
    project.run().matches();
    let many = "setup: echo x >s\neach: { argv: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12] }";
    Project::pair("echo y >s", "sleep 0.02; echo y >s").case(many).run().exits(0);
}

#[test]
fn times_match_when_they_mean_the_same() {
    let later = |script: &str| Project::pair(&format!("{script}; sleep 1.1"), script);
    later("echo x >b").run().matches();
    later("touch -d '1 hour ago' b; touch -d '2 years' c; touch -d 2001-02-03T04:05:06 d").run().matches();
    later("cp -p a b").case("setup: touch -d @$((1000000000 + RANDOM * 7)) a").run().matches();
    Project::pair("touch d/x; rm d/x; echo", "echo").case("files: { d/a: x }").run().matches();
    Project::pair("touch -d '1 hour ago' b", "touch -d '2 hours ago' b").run().exits(1);
    Project::pair("touch -d @1000000000 b", "touch -d @1000000001 b").run().exits(1);
}

#[test]
fn a_waiver_for_a_time_holds_from_run_to_run() {
    let project = Project::pair("touch -d '1 hour ago' b; sleep 1.1", "touch b");
    project.run().exits(1);
    project.finish(&mut project.command(&["accept", "--case", "t/only", "--reason", "Meant"])).exits(0);
    assert_eq!(column(&project.run().report["cases"], "status")[0], "waived");
}

#[test]
fn a_frozen_result_keeps_them_all() {
    let script = "umask 077; echo k >key; ln a b; cp -p old kept; touch -d '1 hour ago' recent; chmod 640 c";
    let project = Project::twins(script)
        .case("files: { a: x, c: x }\nsetup: touch -d @$((1000000000 + RANDOM)) old; mkdir -m 500 shut");
    project.finish(&mut project.command(&["freeze"])).exits(0);
    std::fs::remove_file(project.path("legacy")).unwrap();
    project.run().matches();
    let run = project.script("candidate", "echo k >key; cp -p a b; cp old kept; touch recent").run().exits(1);
    let mut targets = column(&run.case()["differences"], "target");
    targets.dedup();
    assert_eq!(targets, ["fs:a", "fs:b", "fs:c", "fs:kept", "fs:key", "fs:recent"]);
}

#[test]
fn saved_folders_are_compared_by_mode_and_not_by_time() {
    let project = Project::empty().file("old/key", "k").file("new/key", "k");
    let shell = |script| {
        assert!(
            Command::new("sh").args(["-c", script]).current_dir(project.root()).status().unwrap().success()
        )
    };
    let diff = || project.json(&["diff", "old", "new"]);
    shell("touch -d 2001-01-01 old/key");
    diff().exits(0);
    shell("chmod 600 old/key; chmod 666 new/key");
    diff().exits(1).reports("/differences/0/candidate", "mode 666").mentions("/hint", "`use: file-modes`");
}

#[test]
fn noise_proposes_the_rule_for_what_varies() {
    // Legacy does one thing on its odd runs and another on its even ones.
    let odd = "echo >>\"$PROJECT_ROOT/count\"; test $(($(wc -l <\"$PROJECT_ROOT/count\") % 2)) = 1";
    for (name, either, or) in [
        ("file-modes", "chmod 600 a", "true"),
        ("file-times", "touch -d @1000000000 a", "true"),
        ("hard-links", "ln a b", "cp -p a b"),
        ("line-ends", r"printf 'x\r\n'", "echo x"),
    ] {
        let project = Project::pair(
            &format!("echo done; if {odd}; then {either}; else {or}; fi"),
            &format!("echo done; {or}"),
        );
        let project = project.open_to_sides().case(LAID);
        let run = project.finish(&mut project.command(&["noise"])).exits(0);
        let proposed = run.stdout.lines().filter_map(|line| line.trim().strip_prefix("- use: "));
        assert_eq!(BTreeSet::from_iter(proposed), [name].into(), "{}", run.stdout);
        let config = project.read("parity.yaml") + &run.stdout[run.stdout.find("adjust:").unwrap()..];
        let project = project.file("parity.yaml", config);
        (0..2).for_each(|_| _ = project.run().matches());
    }
}

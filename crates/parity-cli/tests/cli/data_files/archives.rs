//! Tar archives, made with the system's tar. `libraries` has the zip archives.

use super::is_damaged;
use crate::project::Project;

const TREE: &str =
    r"mkdir -p t/d; printf 'id,total\n1,5\n' >t/d/a.csv; echo b >t/b; ln -s b t/link; tar cf old -C t .";

fn changed_by(script: &str) -> Project {
    Project::empty().after(&format!("umask 022; {TREE}; cd t; {script}; [ -e ../new ] || tar cf ../new ."))
}

#[test]
fn order_compression_times_and_listed_folders_do_not_count() {
    changed_by("touch -d 2001-01-01 b; tar czf ../new --format=pax link d/a.csv b")
        .diff_as("archive", "old", "new")
        .exits(0);
    changed_by("tar cf ../new --numeric-owner .").diff_as("archive", "old", "new").exits(0);
}

#[test]
fn each_change_to_the_tree_is_named_by_its_member() {
    for (script, expected) in [
        ("echo c >b", &["old/b $"][..]),
        ("chmod 600 b", &["old/b $"]),
        ("chmod 700 d", &["old/d $"]),
        ("ln -sf d link", &["old/link $"]),
        ("mkdir empty", &["old/empty $"]),
        ("mv b c", &["old/b $", "old/c $"]),
        ("tar cf ../new .; tar rf ../new b", &["old/(repeat 2)/b $"]),
        ("tar cf ../new d link; tar rf ../new --owner 4321 b", &["old/b $"]),
        (r#"tar cf ../new d link; tar rf ../new --owner "www:$(id -u)" b"#, &["old/b $"]),
        ("ln b twin", &["old/b $", "old/twin $"]),
    ] {
        changed_by(script).diff_as("archive", "old", "new").differs_at(expected);
    }
}

#[test]
fn members_have_formats_of_their_own_at_any_depth() {
    let project = changed_by(r"printf 'total,id\r\n5,1\r\n' >d/a.csv");
    project.diff_as("archive", "old", "new").exits(1);
    project.diff_as("{ archive: { '*.csv': csv } }", "old", "new").exits(0);
    changed_by(r"printf 'total,id\n6,1\n' >d/a.csv")
        .after("cp old in.tar; tar cf old2 in.tar; cp new in.tar; tar cf new2 in.tar")
        .diff_as("{ archive: { in.tar: { archive: { '*.csv': csv } } } }", "old2", "new2")
        .differs_at(&["old2/in.tar/d/a.csv $[0].total"]);
}

#[test]
fn an_identifier_in_a_member_must_be_the_one_that_was_printed() {
    let job = |printed, stored| {
        format!(r#"echo '{{"id":"{printed}"}}'; echo '[{{"id":"{stored}"}}]' >a.json; tar cf a.tar a.json"#)
    };
    let case = "rules: [rename: $..id]\n\
        compare: [{ target: stdout, as: json }, { target: 'fs:a.tar', as: { archive: { '*.json': json } } }]";
    Project::pair(&job("a", "a"), &job("b", "b")).case(case).run().matches();
    Project::pair(&job("a", "a"), &job("b", "c")).case(case).run().exits(1).cases_are(&["diverged"]);
}

#[test]
fn a_damaged_or_oversized_archive_never_matches() {
    let project = changed_by("true").after(
        "head -c 512 old >cut; cat old old >doubled; echo text >text; truncate -s 300M hole; tar cSf large hole",
    );
    for (damaged, cause) in [
        ("cut", "a damaged tar"),
        ("doubled", "other bytes follow"),
        ("text", "neither a zip nor a tar"),
        ("large", "256 MiB"),
    ] {
        is_damaged(&project, "archive", ["old", damaged], cause);
    }
}

#[test]
fn a_real_difference_in_an_archive_on_stdout_is_not_taken_for_noise() {
    let job = |word| format!("echo $$ >&2; echo {word} >a; tar c a");
    Project::pair(&job("one"), &job("two"))
        .case("as: archive")
        .run()
        .exits(1)
        .cases_are(&["diverged"])
        .differs_in("stdout/a");
}

//! Names that are not UTF-8 are shown apart.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use crate::project::{Project, column};

fn sides() -> Project {
    Project::pair(r"echo a >$(printf 'caf\351')", r"echo a >$(printf 'caf\350')")
}

#[test]
fn files_are_shown_by_their_bytes_in_every_view() {
    let project = sides();
    let run = project.finish(&mut project.command(&["run"]));
    run.differs(&["fs:caf⟨E8⟩ $ extra: - | a\n", "fs:caf⟨E9⟩ $ missing: a\n | -"]).says("fs:caf⟨E9⟩");
    for view in [".parity/summary.md", ".parity/junit.xml"] {
        let text = project.read(view);
        assert!(text.contains("caf⟨E8⟩") && !text.contains('\u{fffd}'), "{text}");
    }
    sides().case("expect: { absent: caf* }\nobserve: fs:caf*").run().exits(1).says("caf⟨E8⟩");
}

/// Version 0.1.0 gave these digests, and people's waivers hold them.
#[test]
fn their_differences_keep_their_digests() {
    assert_eq!(
        column(&sides().run().case()["differences"], "digest"),
        ["840831f5f223b0daa6772eb590906f1a", "e94be07971c05ee17efc3854ae15e898"]
    );
}

#[test]
fn each_such_file_of_a_corpus_is_a_case() {
    let project = Project::pair("cat $1", "cat <$1").case("each: { file: corpus/* }").file("corpus/a", "a");
    for name in [b"corpus/caf\xE8", b"corpus/caf\xE9"] {
        std::fs::write(project.root().join(OsStr::from_bytes(name)), "b").unwrap();
    }
    let report = project.run().exits(0).report;
    assert_eq!(
        column(&report["cases"], "id"),
        ["t/only[corpus/a]", "t/only[corpus/caf⟨E8⟩]", "t/only[corpus/caf⟨E9⟩]"]
    );
}

//! Notices a test suite, whose calls to legacy could become cases.

use super::folder::ProjectFolder;
use super::quote;

/// The command that runs the suite in this folder, from the project root.
pub(super) fn command(folder: &ProjectFolder) -> Option<String> {
    let first = |ending: &str, fits: fn(&str) -> bool| {
        folder.files(ending).into_iter().find(|file| fits(file.rsplit('/').next().unwrap_or(file)))
    };
    let holder = |file: String| quote::word(file.rsplit_once('/').map_or(".", |(holder, _)| holder));
    let in_folder = |command: String| match folder.path("").trim_end_matches('/') {
        "" => command,
        top => format!("sh -c {}", quote::word(&format!("cd {} && {command}", quote::word(top)))),
    };
    let has_target = |target: &&str| {
        let makefiles =
            ["Makefile", "GNUmakefile", "makefile"].into_iter().filter_map(|name| folder.read(name));
        makefiles.into_iter().any(|text| text.lines().any(|line| line.starts_with(&format!("{target}:"))))
    };
    let is_pytest = |name: &str| name.starts_with("test_") || name.ends_with("_test.py");
    let has_npm_test =
        folder.mentions("package.json", "\"test\"") && !folder.mentions("package.json", "no test specified");
    let command = (["check", "test"].into_iter().find(has_target).map(|target| format!("make {target}")))
        .or_else(|| first(".bats", |_| true).map(|file| format!("bats {}", holder(file))))
        .or_else(|| first(".py", is_pytest).map(|_| "pytest".to_owned()))
        .or_else(|| first(".t", |_| true).map(|file| format!("prove {}", holder(file))))
        .or_else(|| has_npm_test.then(|| "npm test".to_owned()))
        .or_else(|| first("_test.go", |_| true).map(|_| "go test -count=1 ./...".to_owned()));
    command.map(in_folder)
}

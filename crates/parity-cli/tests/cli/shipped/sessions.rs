//! Runs the commands that a page gives, and checks the output that it shows.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::project::{Project, Run, repository};
use crate::shipped::manual::fenced_blocks;

pub(crate) const BUILT: &str = env!("CARGO_BIN_EXE_parity");
/// In a page, this line stands for any number of lines of output.
const GAP: &str = "…\n";

fn blocks_in(page: &str) -> Vec<(String, String)> {
    fenced_blocks(&fs::read_to_string(repository().join(page)).unwrap())
}

/// Each command of a `console` block, with the output under it.
fn exchanges(block: &str) -> Vec<(&str, String)> {
    let mut exchanges = Vec::new();
    for line in block.split_inclusive('\n') {
        match line.strip_prefix("$ ") {
            Some(command) => exchanges.push((command.trim_end(), String::new())),
            None => exchanges.last_mut().expect("a session begins with a command").1 += line,
        }
    }
    exchanges
}

/// Each line gets a line end before it too, so that only whole lines are found. Unix times are made equal.
fn comparable(text: &str) -> String {
    let is_time = |word: &&str| word.find('.') == Some(10) && word.parse::<f64>().is_ok();
    let line = |line: &str| line.split(' ').find(is_time).map_or(line.into(), |it| line.replace(it, "TIME"));
    text.lines().map(|it| format!("\n{}\n", line(it.trim_end()))).collect()
}

fn fits(shown: &str, printed: &str) -> bool {
    let printed = comparable(printed);
    let parts: Vec<_> = shown.split(GAP).map(comparable).collect();
    let [first, middle @ .., last] = &parts[..] else { return parts[0] == printed };
    let rest = printed.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    rest.and_then(|rest| middle.iter().try_fold(rest, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}

/// A user's shell, in which `parity` is this binary.
fn shell(binary: &Path, folder: &Path, script: &str) -> Command {
    let path = format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut bash = Command::new("bash");
    bash.args(["-c", script]).current_dir(folder).env("PATH", path).stdin(Stdio::null());
    for name in ["GITHUB_ACTIONS", "GITHUB_EVENT_NAME", "CLICOLOR_FORCE", "CARGO_TARGET_DIR"] {
        bash.env_remove(name);
    }
    bash
}

/// Does what the tutorial says. A YAML block that begins with a comment is the file which that names.
pub(crate) fn follow_the_tutorial(binary: &Path) -> Project {
    let (mut project, mut status, mut commands) = (Project::empty(), 0, 0);
    for (language, block) in blocks_in("book/src/tutorial.md") {
        if let ("yaml", Some(rest)) = (&*language, block.strip_prefix("# ")) {
            project = project.file(rest.lines().next().unwrap(), &block);
        } else if language == "console" {
            for (command, shown) in exchanges(&block) {
                // The last command's status is passed on, for `echo $?`.
                let script = format!("exec 2>&1; (exit {status}); {command}");
                let run = project.finish(&mut shell(binary, project.root(), &script));
                assert!(fits(&shown, &run.stdout), "`{command}` printed\n{}\nand not\n{shown}", run.stdout);
                (status, commands) = (run.code.unwrap(), commands + 1);
            }
        }
    }
    assert!(commands > 15, "only {commands} commands");
    project
}

impl Project {
    /// Runs the one command in an example's README on this copy of it. The built binary stands in for cargo.
    pub(crate) fn run_readme(&self, example: &str) -> Run {
        let blocks = blocks_in(&format!("scenarios/{example}/README.md"));
        let (_, command) = blocks.iter().find(|(language, _)| language == "sh").unwrap();
        assert_eq!(command.lines().count(), 1, "{command}");
        let checkout = Project::empty();
        fs::create_dir(checkout.path("scenarios")).unwrap();
        symlink(self.root(), checkout.path("scenarios").join(example)).unwrap();
        let cargo =
            r#"cargo() { case "$1 $2" in "run --") parity "${@:3}" ;; "build ") ;; *) false ;; esac; }"#;
        self.finish(&mut shell(Path::new(BUILT), checkout.root(), &format!("{cargo}\n{command}")))
    }
}

impl Run {
    /// Asserts that the page shows this run's output under a command that begins so.
    #[track_caller]
    pub(crate) fn appears_in(self, page: &str, command: &str) -> Self {
        let blocks = blocks_in(page);
        let sessions = blocks.iter().filter(|(language, _)| language == "console");
        let mut shown = sessions.flat_map(|(_, block)| exchanges(block));
        let found = shown.any(|(typed, output)| typed.starts_with(command) && fits(&output, &self.stdout));
        assert!(found, "{page} does not show\n{}", self.stdout);
        self
    }
}

#[test]
fn only_a_gap_stands_for_other_lines() {
    let printed = "a\nbb\nc 1798740035.25\n";
    for shown in [printed, "a\n…\n", "…\nbb\n…\n", "a\n…\nbb\nc 1000000000.5\n"] {
        assert!(fits(shown, printed), "{shown}");
    }
    for shown in ["", "a\nbb\n", "…\nb\n…\n", "…\nbb\n", "bb\n…\n", "…\nbb\n…\na\n…\n", "…\nc 1.5\n"]
    {
        assert!(!fits(shown, printed), "{shown}");
    }
}

#[test]
#[ignore = "needs jq and gojq"]
fn the_tutorial_prints_what_it_shows() {
    let project = follow_the_tutorial(Path::new(BUILT));
    assert!(project.read(".github/workflows/parity.yml").contains("parity run"));
}

//! `--help` and shell completions.

use std::process::Command;

use crate::project::{Project, Run};

fn parity(arguments: &[&str]) -> Run {
    let project = Project::empty();
    project.finish(&mut project.command(arguments))
}

/// The lines under a heading of the help, up to the next blank one.
fn section<'a>(help: &'a str, heading: &'a str) -> impl Iterator<Item = &'a str> {
    help.lines().skip_while(move |line| *line != heading).skip(1).take_while(|line| !line.is_empty())
}

/// The help of this command and of all below it, each with its words.
fn helps(words: Vec<String>) -> Vec<(Vec<String>, String)> {
    let help =
        parity(&words.iter().map(String::as_str).chain(["--help"]).collect::<Vec<_>>()).exits(0).stdout;
    // `parity` itself has a heading for each task, and a command has the one heading `Commands:`.
    let headings = help.lines().take_while(|line| *line != "Options:");
    let headings = headings.filter(|line| line.ends_with(':') && *line != "Arguments:");
    let names = headings.flat_map(|heading| section(&help, heading)).filter(|line| !line.starts_with("   "));
    let names = names.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help");
    let below: Vec<_> =
        names.flat_map(|name| helps([words.clone(), vec![name.to_owned()]].concat())).collect();
    [vec![(words, help)], below].concat()
}

#[test]
fn every_command_has_examples_that_use_only_its_own_flags() {
    let helps = helps(Vec::new());
    assert!(helps.len() > 15);
    for (words, help) in &helps {
        let call = format!("parity {}", words.join(" "));
        let examples: Vec<_> = section(help, "Examples:").filter_map(|line| line.split_once(&call)).collect();
        assert!(!examples.is_empty(), "{call} has no example");
        if let Some((reference, _)) = help.split_once("Examples:").filter(|_| !help.contains("<COMMAND>\n")) {
            let own =
                examples.iter().flat_map(|(_, rest)| rest.split_whitespace().take_while(|it| *it != "--"));
            for flag in own.filter(|word| word.starts_with("--")) {
                assert!(reference.contains(flag), "{call} has no {flag}");
            }
        }
    }
}

#[test]
fn the_commands_are_listed_by_task() {
    Project::empty().prints(&["--help"], "help");
}

#[test]
fn bash_completes_commands_and_flags() {
    let script = parity(&["completions", "bash"]).exits(0).stdout;
    let project = Project::empty().file("parity.bash", script);
    let complete = |line: &str| {
        let ask = format!(
            "source parity.bash; COMP_WORDS=({line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _parity parity \"${{COMP_WORDS[-1]}}\" \"${{COMP_WORDS[-2]}}\"; echo \"${{COMPREPLY[*]}}\""
        );
        let output = Command::new("bash").args(["-c", &ask]).current_dir(project.root()).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    assert_eq!(complete("parity fre"), "freeze\n");
    assert_eq!(complete("parity run --keep-"), "--keep-going\n");
}

#[test]
fn other_shells_get_their_own_scripts() {
    parity(&["completions", "zsh"]).exits(0).says("#compdef parity");
    parity(&["completions", "fish"]).exits(0).says("complete -c parity");
    parity(&["completions", "csh"]).exits(2).says("bash");
}

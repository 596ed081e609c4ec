//! A case's command line and input, as every view shows them beside a difference.

use parity_report::{CaseInput, count, shell_word};
use serde::Serialize;

use crate::visible;

/// In a brief view: how many characters a line has, and how many parts there are.
const BRIEF_WIDTH: usize = 100;
const BRIEF_PARTS: usize = 3;

/// Nothing in it is invisible, and no text has a line break. It is for reading, and not for running.
#[derive(Debug, Serialize)]
pub struct InputView {
    /// The variables, the program and its arguments.
    pub command: String,
    pub parts: Vec<InputPart>,
}

#[derive(Debug, Serialize)]
pub struct InputPart {
    /// Such as `stdin` or `file notes.txt`.
    pub label: String,
    pub lines: Vec<String>,
}

impl InputView {
    /// At most five lines, to stand beside a difference.
    pub fn brief(input: &CaseInput) -> Self {
        let one_line = |text: &str| cut(visible::line(text.strip_suffix('\n').unwrap_or(text)));
        let mut parts = parts(input, |text| vec![one_line(text)]);
        if parts.len() > BRIEF_PARTS + 1 {
            let more = count(parts.split_off(BRIEF_PARTS).len(), "more part");
            parts.push(InputPart { label: format!("and {more} of the input"), lines: Vec::new() });
        }
        Self { command: cut(command(input)), parts }
    }

    /// All that the report holds.
    pub fn whole(input: &CaseInput) -> Self {
        let lines = |text: &str| text.split_terminator('\n').map(visible::line).collect();
        Self { command: command(input), parts: parts(input, lines) }
    }

    /// The command after `$`, and then each part after its label.
    pub fn to_text(&self) -> String {
        let mut text = format!("$ {}\n", self.command);
        for InputPart { label, lines } in &self.parts {
            match &lines[..] {
                [] => text += &format!("{label}\n"),
                [line] => text += &format!("{label}: {line}\n"),
                lines => text += &format!("{label}:\n| {}\n", lines.join("\n| ")),
            }
        }
        text
    }
}

fn command(input: &CaseInput) -> String {
    let variables = input.env.iter().map(|(name, value)| format!("{}={}", visible::line(name), word(value)));
    // A long path to the program would push its arguments out of sight.
    let program = input.program.iter().enumerate().map(|(index, it)| match it.rsplit_once('/') {
        Some((_, name)) if index == 0 && it.starts_with('/') => word(name),
        _ => word(it),
    });
    variables.chain(program).chain(input.argv.iter().map(|it| word(it))).collect::<Vec<_>>().join(" ")
}

/// What most often explains a difference comes first.
fn parts(input: &CaseInput, lines: impl Fn(&str) -> Vec<String>) -> Vec<InputPart> {
    let words = |words: &Vec<String>| words.iter().map(|it| word(it)).collect::<Vec<_>>().join(" ");
    let name = |path: &'_ str| path.strip_prefix("./").filter(|it| !it.is_empty()).unwrap_or(path).to_owned();
    let copies = input.files.iter().filter(|path| !input.contents.contains_key(*path)).map(|it| name(it));
    let copies: Vec<_> = copies.filter(|name| !input.argv.contains(name)).collect();
    let mut texts = vec![("stdin".to_owned(), input.stdin.clone())];
    texts.extend(input.contents.iter().map(|(path, text)| (format!("file {}", name(path)), text.clone())));
    let others = [
        ("requests", input.http.join("\n")),
        ("pipeline", input.pipeline.clone()),
        ("candidate's arguments", input.candidate_argv.iter().map(words).collect()),
        ("then with", input.later_runs.iter().map(|argv| words(argv) + "\n").collect()),
        ("during", input.during.join("\n")),
        ("files", words(&copies)),
        ("setup", input.setup.clone()),
        ("in the folder", input.cwd.clone()),
    ];
    texts.extend(others.map(|(label, text)| (label.to_owned(), text)));
    let given = texts.into_iter().filter(|(_, text)| !text.is_empty());
    given.map(|(label, text)| InputPart { label: visible::line(&label), lines: lines(&text) }).collect()
}

fn word(text: &str) -> String {
    shell_word(text.as_bytes())
}

fn cut(mut line: String) -> String {
    if let Some((end, _)) = line.char_indices().nth(BRIEF_WIDTH) {
        line.replace_range(end.., "…");
    }
    line
}

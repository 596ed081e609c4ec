//! A case that was made out of something real, and its lines as a person would type them.

use crate::scenario::InputContent;
use crate::scenario::http::{self, HttpStep};
use crate::values::Env;
use crate::yaml::Node;

/// A map that would make a longer line gets a line for each entry.
const MAX_LINE: usize = 100;

#[derive(Debug, Clone, Default)]
pub struct NewCase {
    pub argv: Vec<String>,
    pub env: Env,
    /// The variables that only legacy gets.
    pub legacy_env: Env,
    /// Empty for the sandbox root.
    pub cwd: String,
    pub files: Vec<(String, NewFile)>,
    pub setup: Vec<String>,
    pub stdin: Option<Content>,
    pub pipeline: Option<String>,
    /// Their bodies are text.
    pub http: Vec<HttpStep>,
    pub timeout_seconds: Option<u64>,
    pub expected_code: Option<i32>,
    pub expects_denial: bool,
}

#[derive(Debug, Clone)]
pub enum Content {
    Text(String),
    /// Its path from the project root.
    Fixture(String),
}

#[derive(Debug, Clone)]
pub enum NewFile {
    File { content: Content, executable: bool },
    Link(String),
    Folder,
}

impl NewCase {
    /// Its keys but for `name`, without an indent. `env_alias` stands for its variables.
    pub fn lines(&self, env_alias: Option<&str>) -> Vec<String> {
        let argv = format!("argv: {}", Node::of_list(self.argv.iter().map(Node::scalar)).to_yaml());
        let mut lines = Vec::from_iter(self.http.is_empty().then_some(argv));
        match env_alias {
            Some(alias) => lines.push(format!("env: *{alias}")),
            None => lines.extend(env_lines("env:", &self.env)),
        }
        if !self.legacy_env.is_empty() {
            lines.push(format!("legacy: {{ env: {} }}", env_node(&self.legacy_env).to_yaml()));
        }
        lines.extend((!self.cwd.is_empty()).then(|| format!("cwd: {}", scalar(&self.cwd))));
        lines.extend((!self.files.is_empty()).then(|| "files:".to_owned()));
        lines.extend(indented(self.files.iter().flat_map(|(name, file)| file_lines(name, file))));
        match &self.setup[..] {
            [] => {}
            [only] => lines.push(format!("setup: {}", script(only))),
            several => lines.extend(text_lines("setup:", &(several.join("\n") + "\n"))),
        }
        lines.extend(self.stdin.iter().flat_map(|content| content_lines("stdin:", content)));
        lines.extend(self.pipeline.iter().map(|pipeline| format!("pipeline: {}", script(pipeline))));
        lines.extend((!self.http.is_empty()).then(|| "http:".to_owned()));
        lines.extend(indented(request_lines(&self.http)));
        lines.extend(self.timeout_seconds.map(|seconds| format!("timeout: {seconds}")));
        let code = self.expected_code.map(|code| ("exit_code", Node::scalar(code)));
        let expect = Vec::from_iter(
            code.into_iter().chain(self.expects_denial.then(|| ("denied", Node::scalar(true)))),
        );
        lines.extend((!expect.is_empty()).then(|| format!("expect: {}", Node::of_map(expect).to_yaml())));
        lines
    }

    pub(super) fn fixtures(&self) -> impl Iterator<Item = &str> {
        let of_files = self.files.iter().filter_map(|(_, file)| match file {
            NewFile::File { content, .. } => Some(content),
            _ => None,
        });
        of_files.chain(&self.stdin).filter_map(|content| match content {
            Content::Fixture(path) => Some(path.as_str()),
            Content::Text(_) => None,
        })
    }
}

pub(super) fn env_lines(key: &str, env: &Env) -> Vec<String> {
    let in_one = format!("{key} {}", env_node(env).to_yaml());
    if env.is_empty() || in_one.len() <= MAX_LINE {
        return Vec::from_iter((!env.is_empty()).then_some(in_one));
    }
    let each = env.iter().map(|(name, value)| format!("{}: {}", scalar(name), scalar(value)));
    [key.to_owned()].into_iter().chain(indented(each)).collect()
}

pub(super) fn indented(lines: impl IntoIterator<Item = String>) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| if line.is_empty() { line } else { format!("  {line}") })
}

pub(super) fn scalar(text: &str) -> String {
    Node::scalar(text).to_yaml()
}

fn env_node(env: &Env) -> Node {
    Node::of_map(env.iter().map(|(name, value)| (name, Node::scalar(value))))
}

/// Each key of a request has a line.
fn request_lines(steps: &[HttpStep]) -> Vec<String> {
    let text = |content: &InputContent| match content {
        InputContent::Text(text) => ("text", Node::of_text(text.clone())),
        _ => ("text", Node::null()),
    };
    let requests = http::to_node(steps, &text);
    let keys = requests
        .one_or_many()
        .iter()
        .flat_map(|request| request.as_map().unwrap_or_default().iter().enumerate());
    let line = |(index, (key, value)): (usize, &(Node, Node))| {
        format!("{} {}: {}", if index == 0 { '-' } else { ' ' }, key.to_yaml(), value.to_yaml())
    };
    keys.map(line).collect()
}

fn file_lines(name: &str, file: &NewFile) -> Vec<String> {
    let key = format!("{}:", scalar(name));
    match file {
        NewFile::Folder => vec![format!("{}:", scalar(&format!("{name}/")))],
        NewFile::Link(target) => vec![format!("{key} {{ link: {} }}", scalar(target))],
        NewFile::File { content, executable: false } => content_lines(&key, content),
        NewFile::File { content: Content::Fixture(path), executable: true } => {
            vec![format!("{key} {{ file: {}, executable: true }}", scalar(path))]
        }
        NewFile::File { content: Content::Text(text), executable: true } => {
            let keys = ["executable: true".to_owned()].into_iter().chain(text_lines("text:", text));
            [key].into_iter().chain(indented(keys)).collect()
        }
    }
}

fn content_lines(key: &str, content: &Content) -> Vec<String> {
    match content {
        Content::Text(text) => text_lines(key, text),
        Content::Fixture(path) => vec![format!("{key} {{ file: {} }}", scalar(path))],
    }
}

/// Several lines become a block, unless they hold something that cannot be seen or that an editor would trim.
fn text_lines(key: &str, text: &str) -> Vec<String> {
    let is_visible = |line: &str| {
        !line.ends_with(' ') && line.chars().all(|it| matches!(it, ' '..='~') || it.is_alphanumeric())
    };
    match text.strip_suffix('\n') {
        Some(body)
            if body.contains('\n')
                && !body.starts_with([' ', '\n'])
                && !body.ends_with('\n')
                && body.split('\n').all(is_visible) =>
        {
            [format!("{key} |")].into_iter().chain(indented(body.split('\n').map(str::to_owned))).collect()
        }
        _ => vec![format!("{key} {}", Node::of_text(text.to_owned()).to_yaml())],
    }
}

/// A line of bash needs no quotes around it, unless YAML would read a part of it.
fn script(line: &str) -> String {
    let is_plain = line.starts_with(|it: char| it.is_ascii_alphabetic() || it == '$')
        && line.chars().all(|it| matches!(it, ' '..='~'))
        && !line.ends_with([' ', ':'])
        && ![": ", " #"].iter().any(|mark| line.contains(mark));
    if is_plain { line.to_owned() } else { scalar(line) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_reads_back_the_same() {
        let pieces = ["", "a", " ", "\n", "\r", "\t", "#", ": ", "- ", "é", "\u{2028}", "---", "'", "$"];
        for number in 0..pieces.len().pow(4) {
            let piece = |place: u32| pieces[number / pieces.len().pow(place) % pieces.len()];
            let text = format!("{}{}\n{}{}\n", piece(0), piece(1), piece(2), piece(3));
            let line = format!("x{}{}", piece(0), piece(1));
            let written = format!("{}\nline: {}\n", text_lines("text:", &text).join("\n"), script(&line));
            let read = crate::yaml::parse_one(&written).unwrap().unwrap();
            let value = |key| read.get(key).and_then(Node::as_text);
            assert_eq!([value("text"), value("line")], [Some(&*text), Some(&*line)], "{written}");
        }
    }
}

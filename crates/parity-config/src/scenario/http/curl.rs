//! Writes a request as a `curl` command, for a server that was started by hand.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use parity_report::shell_word;

use super::{Body, Part, Request, SERVER_PLACEHOLDER};
use crate::scenario::InputContent;

pub const BY_HAND_PORT: u16 = 8080;
const CREDENTIAL_HEADERS: [&str; 5] =
    ["authorization", "proxy-authorization", "cookie", "x-api-key", "x-auth-token"];

impl Request {
    /// Each client keeps its cookies in a file of its own. The inherited variables that the case's `env` names, such
    /// as secrets, are left for the shell to expand.
    pub fn curl<'a>(&self, env: impl Iterator<Item = &'a String>) -> String {
        let names = env.flat_map(|value| crate::variables_in(value));
        let is_name = |name: &&str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let inherited = Vec::from_iter(names.filter(is_name).map(|name| format!("${{{name}}}")));
        let word = |text: &str| expanding(text, &inherited);
        let jar =
            if self.client.is_empty() { "cookies".to_owned() } else { format!("cookies-{}", self.client) };
        let mut words = Vec::from(["curl", "-gi", "-b", &jar, "-c", &jar].map(word));
        let mut add = |option: &str, value: String| words.extend([option.to_owned(), value]);
        for (name, value) in &self.headers {
            let is_credential = CREDENTIAL_HEADERS.contains(&name.as_str()) && !value.contains(['$', '<']);
            let header = match value.split_once(' ') {
                _ if value.is_empty() => format!("{name};"),
                Some((scheme @ ("Basic" | "Bearer"), _)) if is_credential => {
                    format!("{name}: {scheme} <credential>")
                }
                _ if is_credential => format!("{name}: <credential>"),
                _ => format!("{name}: {value}"),
            };
            add("-H", word(&header));
        }
        let has_type = self.has_header("content-type");
        match &self.body {
            Body::None => {}
            Body::Json(json) => {
                if !has_type {
                    add("-H", word("content-type: application/json"));
                }
                add("--data-raw", word(json));
            }
            Body::Form(fields) => fields
                .iter()
                .for_each(|(name, value)| add("--data-urlencode", word(&format!("{name}={value}")))),
            Body::Multipart(parts) => parts.iter().map(part).for_each(|(option, value)| add(option, value)),
            Body::Raw(content) => {
                // curl would call it a form.
                if !has_type {
                    add("-H", word("content-type:"));
                }
                match content {
                    InputContent::Text(text) => add("--data-raw", word(text)),
                    other => add("--data-binary", format!("@{}", file(other))),
                }
            }
        }
        match (self.method, &self.body) {
            ("GET", Body::None) => {}
            ("HEAD", _) => words.push("--head".to_owned()),
            (method, _) => add("-X", method.to_owned()),
        }
        let path = self.path.strip_prefix(SERVER_PLACEHOLDER).unwrap_or(&self.path).to_owned();
        words.extend(path.contains("/.").then(|| "--path-as-is".to_owned()));
        let target = Self { path, query: self.query.clone(), ..Self::default() }.target();
        // A variable that has no value yet stays legible.
        let variables = self.variables().into_iter();
        let target = variables
            .fold(target, |it, name| it.replace(&format!("%24%7B{name}%7D"), &format!("${{{name}}}")));
        words.push(word(&format!("http://127.0.0.1:{BY_HAND_PORT}{target}")));
        words.join(" ")
    }
}

fn word(text: &str) -> String {
    shell_word(text.as_bytes())
}

/// One word, in which only these variables are expanded.
fn expanding(text: &str, variables: &[String]) -> String {
    let first = variables.iter().filter_map(|variable| Some((text.find(variable)?, variable))).min();
    let Some((at, variable)) = first else { return word(text) };
    let around = |text: &str| if text.is_empty() { String::new() } else { expanding(text, variables) };
    format!("{}\"{variable}\"{}", around(&text[..at]), around(&text[at + variable.len()..]))
}

fn part(part: &Part) -> (&'static str, String) {
    let about = [("filename", &part.filename), ("type", &part.content_type)];
    let about: String =
        about.iter().filter_map(|(key, value)| Some(format!(";{key}={}", value.as_ref()?))).collect();
    match &part.content {
        InputContent::Text(text) if about.is_empty() => {
            ("--form-string", word(&format!("{}={text}", part.name)))
        }
        content => {
            let name = word(&format!("{}={}", part.name, if part.filename.is_some() { '@' } else { '<' }));
            ("-F", format!("{name}{}{}", file(content), word(&about)))
        }
    }
}

/// A word that names a file with this content.
fn file(content: &InputContent) -> String {
    match content {
        InputContent::Text(text) => format!("<(printf %s {})", word(text)),
        InputContent::Bytes(bytes) => format!("<(echo {} | base64 -d)", STANDARD.encode(bytes)),
        InputContent::File(file) => shell_word(file.path.as_os_str().as_encoded_bytes()),
    }
}

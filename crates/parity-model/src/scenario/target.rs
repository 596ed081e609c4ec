//! What a case compares.

use std::fmt;
use std::path::{Path, PathBuf};

use parity_diff::Format;

use crate::yaml::{Fields, Node};
use crate::{Diagnostic, paths, suggest};

const FORMATS: [(&str, Format); 4] =
    [("text", Format::Text), ("bytes", Format::Bytes), ("json", Format::Json), ("auto", Format::Auto)];

#[derive(Debug, Clone)]
pub struct Target {
    pub source: Source,
    pub format: Format,
    /// Whether a path may be absent on both sides.
    pub optional: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Source {
    ExitCode,
    Stdout,
    Stderr,
    /// A file, link or tree, relative to the sandbox root. `prefix` is `fs` or `jsonfs`.
    Path {
        prefix: &'static str,
        path: PathBuf,
    },
    /// Every file that either side created, changed or removed outside `tmp/`.
    ChangedFiles,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ExitCode => f.write_str("exit_code"),
            Self::Stdout => f.write_str("stdout"),
            Self::Stderr => f.write_str("stderr"),
            Self::Path { prefix, path } if path.as_os_str().is_empty() => write!(f, "{prefix}:."),
            Self::Path { prefix, path } => write!(f, "{prefix}:{}", path.display()),
            Self::ChangedFiles => f.write_str("changed files"),
        }
    }
}

/// A target before the case's own `as` and `optional` fill its gaps.
#[derive(Debug, Clone)]
pub(super) struct WrittenTarget {
    source: Source,
    format: Option<Format>,
    optional: Option<bool>,
}

pub(super) fn resolve(
    written: Option<Vec<WrittenTarget>>,
    optional: Option<bool>,
    stdout: Option<Format>,
) -> Vec<Target> {
    let everything = [Source::ExitCode, Source::Stdout, Source::Stderr, Source::ChangedFiles];
    written
        .unwrap_or_else(|| {
            everything.map(|source| WrittenTarget { source, format: None, optional: None }).into()
        })
        .into_iter()
        .map(|target| Target {
            format: target.format.unwrap_or(match target.source {
                Source::Stdout => stdout.unwrap_or(Format::Text),
                Source::Path { prefix: "jsonfs", .. } => Format::Json,
                Source::Path { .. } | Source::ChangedFiles => Format::ExactText,
                Source::ExitCode | Source::Stderr => Format::Text,
            }),
            optional: target.optional.or(optional).unwrap_or(false),
            source: target.source,
        })
        .collect()
}

pub(super) fn read_list(node: &Node, _what: &str) -> Result<Vec<WrittenTarget>, Diagnostic> {
    if node.is_null() { Ok(Vec::new()) } else { node.one_or_many().iter().map(read).collect() }
}

fn read(node: &Node) -> Result<WrittenTarget, Diagnostic> {
    let Some(entries) = node.as_map() else {
        return Ok(WrittenTarget { source: source(node, "a target")?, format: None, optional: None });
    };
    if let [(key, path)] = entries
        && let (Some(prefix @ ("fs" | "jsonfs")), Some(path)) = (key.as_text(), path.as_text())
    {
        return Err(key
            .error("a space after the colon makes this a map")
            .help(format!("write `\"{prefix}:{path}\"`")));
    }
    let fields = Fields::of(node, "a target", &["target", "as", "optional"])?;
    Ok(WrittenTarget {
        source: fields.required("target", source)?,
        format: fields.optional("as", format)?,
        optional: fields.optional("optional", Node::flag)?,
    })
}

pub(super) fn format(node: &Node, what: &str) -> Result<Format, Diagnostic> {
    node.choice(what, &FORMATS)
}

fn source(node: &Node, what: &str) -> Result<Source, Diagnostic> {
    let text = node.word(what)?;
    let path = |prefix, path: &str| match path.trim() {
        "" => Err(node
            .error(format!("`{text}` names no path"))
            .help(format!("write `{prefix}:.` for the whole sandbox"))),
        path => Ok(Source::Path { prefix, path: sandbox_path(node, path)? }),
    };
    match text.split_once(':') {
        None if text == "exit_code" => Ok(Source::ExitCode),
        None if text == "stdout" => Ok(Source::Stdout),
        None if text == "stderr" => Ok(Source::Stderr),
        Some(("fs", rest)) => path("fs", rest),
        Some(("jsonfs", rest)) => path("jsonfs", rest),
        _ => Err(node
            .error(format!("unknown target `{text}`"))
            .help(suggest(&text, &["exit_code", "stdout", "stderr", "fs:PATH", "jsonfs:PATH"]))),
    }
}

/// A path inside the sandbox, which may begin with `${SANDBOX_ROOT}`.
pub(super) fn sandbox_path(node: &Node, text: &str) -> Result<PathBuf, Diagnostic> {
    let relative = match text.strip_prefix("${SANDBOX_ROOT}") {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => Some(rest.trim_start_matches('/')),
        Some(_) => None,
        None => Some(text).filter(|text| !text.starts_with("${PROJECT_ROOT}")),
    };
    relative.and_then(|relative| paths::confine(Path::new(relative))).ok_or_else(|| {
        node.error(format!("`{text}` leads outside the sandbox"))
            .help("write a path under the sandbox root, and copy in what the case needs with `setup`")
    })
}

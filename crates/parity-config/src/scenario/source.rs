//! The things that a side produces, which a case can compare, check or show.

use std::fmt;
use std::path::{Path, PathBuf};

use globset::GlobMatcher;
use parity_diff::Format;
use parity_files::{Diagnostic, paths, suggest};

use crate::keys::{Form, form};
use crate::yaml::Node;

/// All but the paths. One that a side produces under a name needs a constant, a place here, and its collector.
const NAMED: [Source; 14] = [
    Source::ExitCode,
    Source::STDOUT,
    Source::STDERR,
    Source::OtherFiles,
    Source::WALL_TIME,
    Source::PEAK_MEMORY,
    Source::LEFTOVERS,
    Source::DURING,
    Source::EFFECTS,
    Source::Part(REQUESTS, String::new()),
    Source::USAGE,
    Source::TOOL_CALLS,
    Source::Part(DATABASE, String::new()),
    Source::RESPONSES,
];

#[derive(Debug, Clone, PartialEq)]
pub enum Source {
    ExitCode,
    /// `prefix` is `fs` or `jsonfs`.
    Path {
        prefix: &'static str,
        files: Files,
    },
    /// Every file that either side created, changed or removed outside `tmp/`, and that nothing else names.
    OtherFiles,
    Artifact(ArtifactKind),
    /// One of several of a kind, as in `requests:NAME`. With no name, it stands for them all.
    Part(ArtifactKind, String),
}

/// All that the loader and the comparison know of a named artifact.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ArtifactKind {
    pub name: &'static str,
    /// How it is read when the target has no `as`.
    pub format: Format,
    pub holder: Holder,
    pub author: Author,
    /// Whether it can be known of a program that runs unconfined, for a real caller.
    is_seen_in_production: bool,
}

/// What has one artifact of a kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    Run,
    Case,
    /// A case compares these whatever its `compare` lists.
    Services,
}

/// Who wrote an artifact, which decides how rules apply to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Program,
    /// A list that parity makes. Its order follows the spelling of identifiers, so they are not renamed in it.
    Listing,
    /// Numbers that parity adds up, to which the case's rules do not apply.
    Count,
    /// The same, but it varies from run to run.
    Measurement,
}

const fn kind(name: &'static str, format: Format, holder: Holder, author: Author) -> ArtifactKind {
    ArtifactKind { name, format, holder, author, is_seen_in_production: true }
}

const fn only_in_tests(kind: ArtifactKind) -> ArtifactKind {
    ArtifactKind { is_seen_in_production: false, ..kind }
}

const REQUESTS: ArtifactKind = kind("requests", Format::Jsonl, Holder::Services, Author::Program);
const DATABASE: ArtifactKind = only_in_tests(kind("db", Format::Rows, Holder::Case, Author::Program));

impl Source {
    pub const STDOUT: Self = Self::Artifact(kind("stdout", Format::Stream, Holder::Run, Author::Program));
    pub const STDERR: Self = Self::Artifact(kind("stderr", Format::Stream, Holder::Run, Author::Program));
    /// In seconds.
    pub const WALL_TIME: Self =
        Self::Artifact(kind("wall_time", Format::Json, Holder::Run, Author::Measurement));
    /// In bytes.
    pub const PEAK_MEMORY: Self =
        Self::Artifact(kind("peak_memory", Format::Json, Holder::Run, Author::Measurement));
    /// The command lines of the processes that outlived the program.
    pub const LEFTOVERS: Self =
        Self::Artifact(only_in_tests(kind("leftovers", Format::Text, Holder::Run, Author::Listing)));
    /// Which cues came, and what their commands printed.
    pub const DURING: Self =
        Self::Artifact(only_in_tests(kind("during", Format::Text, Holder::Run, Author::Program)));
    /// The files changed, requests made and processes left.
    pub const EFFECTS: Self =
        Self::Artifact(only_in_tests(kind("effects", Format::Json, Holder::Case, Author::Listing)));
    /// A server's, one on each line.
    pub const RESPONSES: Self =
        Self::Artifact(only_in_tests(kind("responses", Format::Responses, Holder::Run, Author::Program)));
    /// The tokens that models counted.
    pub const USAGE: Self = Self::Artifact(kind("usage", Format::Json, Holder::Services, Author::Count));
    /// The calls that models asked for.
    pub const TOOL_CALLS: Self =
        Self::Artifact(kind("tool_calls", Format::Jsonl, Holder::Services, Author::Program));

    /// What was sent to the service of this name, or, with no name, to any.
    pub fn requests(service: &str) -> Self {
        Self::Part(REQUESTS, service.to_owned())
    }

    /// The reverse of [`Self::requests`].
    pub fn service(&self) -> Option<&str> {
        if let Self::Part(REQUESTS, service) = self { Some(service) } else { None }
    }

    /// What changed in the database of this name.
    pub fn database(name: &str) -> Self {
        Self::Part(DATABASE, name.to_owned())
    }

    /// The reverse of [`Self::database`].
    pub fn database_name(&self) -> Option<&str> {
        if let Self::Part(DATABASE, name) = self { Some(name) } else { None }
    }
}

/// A path or a glob under the sandbox root. It names what it matches, and all that lies under that.
#[derive(Debug, Clone)]
pub struct Files {
    pub path: PathBuf,
    glob: Option<GlobMatcher>,
}

impl Files {
    pub(super) fn read(node: &Node, text: &str) -> Result<Self, Diagnostic> {
        sandbox_path(node, text).map(Self::at)
    }

    /// `path` is inside the sandbox.
    pub fn at(path: PathBuf) -> Self {
        let written = path.to_string_lossy();
        let glob = paths::is_glob(&written).then(|| paths::glob(&written).ok()).flatten();
        Self { path, glob }
    }

    pub fn is_glob(&self) -> bool {
        self.glob.is_some()
    }

    /// A glob also names the path that is spelled just like it.
    pub fn names(&self, entry: &Path) -> bool {
        entry.starts_with(&self.path)
            || self.glob.as_ref().is_some_and(|glob| {
                entry.ancestors().any(|path| path != Path::new("") && glob.is_match(path))
            })
    }
}

impl PartialEq for Files {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

impl Source {
    pub(crate) fn form() -> Form {
        let path = form::text_like("^(fs|jsonfs|requests|db):", "fs:out.txt", "a target");
        form::named("source", form::either([form::words(NAMED), path]))
    }

    pub(crate) fn read(node: &Node, what: &str) -> Result<Self, Diagnostic> {
        if let Some([(key, path)]) = node.as_map()
            && let (Some(prefix @ ("fs" | "jsonfs")), Some(path)) = (key.as_text(), path.as_text())
        {
            return Err(key
                .error("a space after the colon makes this a map")
                .help(format!("write `\"{prefix}:{path}\"`")));
        }
        let text = node.word(what)?;
        let path = |prefix, path: &str| match path.trim() {
            "" => Err(node
                .error(format!("`{text}` names no path"))
                .help(format!("write `{prefix}:.` for the whole sandbox"))),
            path => Ok(Self::Path { prefix, files: Files::read(node, path)? }),
        };
        match text.split_once(':') {
            Some(("fs", rest)) => path("fs", rest),
            Some(("jsonfs", rest)) => path("jsonfs", rest),
            parts => {
                let named = NAMED.into_iter().find_map(|source| match (source, parts) {
                    (Self::Part(kind, _), Some((name, part))) => {
                        (kind.name == name).then(|| Self::Part(kind, part.trim().to_owned()))
                    }
                    (source, _) => (source.to_string() == text).then_some(source),
                });
                named.ok_or_else(|| {
                    let names = NAMED.map(|source| source.to_string());
                    let known: Vec<_> =
                        names.iter().map(String::as_str).chain(["fs:PATH", "jsonfs:PATH"]).collect();
                    node.error(format!("unknown target `{text}`")).help(suggest(&text, &known))
                })
            }
        }
    }

    pub fn files(&self) -> Option<&Files> {
        if let Self::Path { files, .. } = self { Some(files) } else { None }
    }

    pub fn kind(&self) -> Option<&ArtifactKind> {
        if let Self::Artifact(kind) | Self::Part(kind, _) = self { Some(kind) } else { None }
    }

    /// How it is read when the target has no `as`.
    pub(super) fn usual_format(&self) -> Format {
        match self {
            Self::ExitCode => Format::Text,
            Self::Path { prefix: "jsonfs", .. } => Format::Json,
            Self::Path { .. } | Self::OtherFiles => Format::ExactText,
            Self::Artifact(kind) | Self::Part(kind, _) => kind.format,
        }
    }

    /// What a format that is written for it comes to.
    pub(super) fn read_as(&self, format: Format) -> Format {
        match format {
            _ if *self == Self::RESPONSES => format.for_responses(),
            Format::Json if self.database_name().is_some() => Format::Rows,
            _ => format,
        }
    }

    /// Whether each run of a case has its own.
    pub fn is_of_a_run(&self) -> bool {
        *self == Self::ExitCode || self.kind().is_some_and(|kind| kind.holder == Holder::Run)
    }

    pub fn is_of_services(&self) -> bool {
        self.kind().is_some_and(|kind| kind.holder == Holder::Services)
    }

    /// Whether a case compares it whatever its `compare` lists.
    pub fn is_implied(&self) -> bool {
        self.is_of_services() || self.database_name().is_some()
    }

    /// A part with no name includes each part of its kind.
    pub fn includes(&self, other: &Self) -> bool {
        self == other
            || matches!((self, other), (Self::Part(one, any), Self::Part(kind, _)) if one == kind && any.is_empty())
    }

    pub(super) fn is_seen_in_production(&self) -> bool {
        self.kind().is_none_or(|kind| kind.is_seen_in_production)
    }

    pub fn author(&self) -> Author {
        match self {
            Self::ExitCode => Author::Count,
            _ => self.kind().map_or(Author::Program, |kind| kind.author),
        }
    }

    pub fn is_measurement(&self) -> bool {
        self.author() == Author::Measurement
    }

    /// Whether the rules of its case apply to it.
    pub fn takes_rules(&self) -> bool {
        matches!(self.author(), Author::Program | Author::Listing)
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ExitCode => f.write_str("exit_code"),
            Self::Path { prefix, files } if files.path.as_os_str().is_empty() => write!(f, "{prefix}:."),
            Self::Path { prefix, files } => write!(f, "{prefix}:{}", files.path.display()),
            Self::OtherFiles => f.write_str("files"),
            Self::Part(kind, name) if !name.is_empty() => write!(f, "{}:{name}", kind.name),
            Self::Artifact(kind) | Self::Part(kind, _) => f.write_str(kind.name),
        }
    }
}

/// A path inside the sandbox, which may begin with `${SANDBOX_ROOT}`.
pub(crate) fn sandbox_path(node: &Node, text: &str) -> Result<PathBuf, Diagnostic> {
    let relative = match text.strip_prefix("${SANDBOX_ROOT}") {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => Some(rest.trim_start_matches('/')),
        Some(_) => None,
        None => Some(text).filter(|text| !text.starts_with("${PROJECT_ROOT}")),
    };
    relative.and_then(|relative| paths::confine(Path::new(relative))).ok_or_else(|| {
        node.error(format!("`{text}` leads outside the sandbox"))
            .help("write a path under the sandbox root, and bring in what the case needs with `fixtures`")
    })
}

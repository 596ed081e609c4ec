//! The table of formats. A new one is a module that reads it, a variant, a name and a description.

use std::fmt;
use std::mem::discriminant;
use std::path::Path;

use bumpalo::Bump;

use super::markup::{html, xml};
use super::settings::{Conversion, MemberFormat};
use super::table::{CsvSettings, FixedLayout, sqlite};
use super::{Unreadable, archive, image, json, lines, markdown, responses, rows, toml, xlsx, yaml};
use crate::node::Node;

/// How the bytes of an artifact are read. Settings come from the project's files, and last as long as the process.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// Text in which CRLF counts as LF.
    Text,
    /// Text, line ends included.
    ExactText,
    /// Text whose line ends count, all together, as one difference.
    Stream,
    Bytes,
    Lines,
    Json,
    Jsonl,
    Csv(&'static CsvSettings),
    Fixed(&'static FixedLayout),
    Parquet,
    Sqlite,
    Yaml,
    Markdown,
    Toml,
    Xml,
    Html,
    Xlsx,
    Image,
    /// Zip or tar.
    Archive(&'static [MemberFormat]),
    Command(&'static Conversion),
    /// Lines of JSON that pair by their places, and in which `42` is not `42.0`.
    Responses,
    /// The same, with each body of that content type read as a tree.
    XmlResponses,
    HtmlResponses,
    /// JSON with a list of rows for each table. Inside a column's list or object, `42` is not `42.0`.
    Rows,
    /// JSON when both sides parse, else text.
    Auto,
}

impl Format {
    /// With nothing said of how it is written.
    pub const CSV: Self = Self::Csv(&CsvSettings::NONE);

    /// The formats that people can ask for by a name alone.
    pub const NAMES: &[(&'static str, Self)] = &[
        ("text", Self::Text),
        ("bytes", Self::Bytes),
        ("lines", Self::Lines),
        ("json", Self::Json),
        ("jsonl", Self::Jsonl),
        ("csv", Self::CSV),
        ("parquet", Self::Parquet),
        ("sqlite", Self::Sqlite),
        ("yaml", Self::Yaml),
        ("markdown", Self::Markdown),
        ("toml", Self::Toml),
        ("xml", Self::Xml),
        ("html", Self::Html),
        ("xlsx", Self::Xlsx),
        ("image", Self::Image),
        ("archive", Self::Archive(&[])),
        ("auto", Self::Auto),
    ];

    fn description(self) -> Description {
        match self {
            Self::Text | Self::ExactText | Self::Stream | Self::Bytes => TEXT,
            Self::Lines => untyped(&[], Layout::Records, lines::read),
            Self::Json => typed(&["json"], Layout::Document, json::read),
            Self::Jsonl => typed(&["jsonl", "ndjson"], Layout::Records, lines::read_json),
            Self::Csv(_) => Description { endings: &["csv", "tsv"], layout: Layout::Records, ..TEXT },
            Self::Fixed(_) => {
                Description { is_typed: false, ..converted(&[], Layout::Records, lines::read_json) }
            }
            Self::Parquet => converted(&["parquet"], Layout::Records, lines::read_json),
            Self::Sqlite => converted(&["sqlite", "sqlite3", "db"], Layout::Document, sqlite::read),
            Self::Yaml => typed(&["yaml", "yml"], Layout::Document, yaml::read),
            Self::Markdown => untyped(&["md", "markdown"], Layout::Document, markdown::read),
            Self::Responses => typed(&[], Layout::Document, responses::read),
            Self::XmlResponses => read_first(typed(&[], Layout::Document, responses::read_with_xml)),
            Self::HtmlResponses => read_first(typed(&[], Layout::Document, responses::read_with_html)),
            Self::Rows => typed(&[], Layout::Document, rows::read),
            Self::Toml => typed(&["toml"], Layout::Document, toml::read),
            Self::Xml => read_first(untyped(&["xml", "svg"], Layout::Document, xml::read)),
            Self::Html => read_first(untyped(&["html", "htm"], Layout::Document, html::read)),
            Self::Xlsx => read_first(typed(&["xlsx", "xlsm"], Layout::Document, xlsx::read)),
            Self::Image => read_first(typed(&["png", "jpg", "jpeg"], Layout::Document, image::read)),
            Self::Archive(_) => read_first(typed(&["zip", "tar", "tgz"], Layout::Document, archive::read)),
            Self::Command(conversion) => Description { read: None, ..conversion.format.description() },
            Self::Auto => Description { read: Some(json::read), ..TEXT },
        }
    }

    /// Without its settings.
    pub fn name(self) -> &'static str {
        let named = Self::NAMES.iter().find(|(_, format)| discriminant(format) == discriminant(&self));
        match self {
            Self::Command(_) => "command",
            Self::Fixed(_) => "fixed",
            Self::Rows => "json",
            Self::XmlResponses => "xml",
            Self::HtmlResponses => "html",
            _ => named.map_or("text", |(name, _)| name),
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(known, _)| *known == name).map(|(_, format)| *format)
    }

    /// What it means for a server's responses, of which it is the bodies that have a format.
    #[must_use]
    pub fn for_responses(self) -> Self {
        match self {
            Self::Xml => Self::XmlResponses,
            Self::Html => Self::HtmlResponses,
            // A body of these kinds is read by its content type anyway.
            Self::Xlsx | Self::Image | Self::Archive([]) => Self::Responses,
            other => other,
        }
    }

    pub(crate) fn is_responses(self) -> bool {
        matches!(self, Self::Responses | Self::XmlResponses | Self::HtmlResponses)
    }

    pub(crate) fn has_members(self) -> bool {
        matches!(self, Self::Archive(_)) || matches!(self, Self::Command(it) if it.format.has_members())
    }

    /// Whether it may hold XML or HTML.
    pub(crate) fn is_markup(self) -> bool {
        matches!(self, Self::Xml | Self::Html | Self::XmlResponses | Self::HtmlResponses)
    }

    /// Whether the data of several files in it can be joined into one list.
    pub fn can_merge(self) -> bool {
        match self {
            Self::Archive(_) | Self::Image => false,
            Self::Command(conversion) => conversion.format.can_merge(),
            _ => self.is_structured(),
        }
    }

    /// The structured format that a file's name suggests.
    pub fn of_file(name: &Path) -> Option<Self> {
        let ending = name.extension()?.to_str()?.to_ascii_lowercase();
        if matches!(&*ending, "gz" | "zst") {
            return Self::of_file(Path::new(name.file_stem()?));
        }
        Self::NAMES.iter().map(|(_, it)| *it).find(|it| it.description().endings.contains(&&*ending))
    }

    /// Whether it always reads as nodes rather than as one text.
    pub fn is_structured(self) -> bool {
        self.description().layout != Layout::Text
    }

    /// Whether gzip and zstd are unpacked before it is read.
    pub fn unpacks(self) -> bool {
        self.is_structured() || matches!(self, Self::Auto | Self::Command(_))
    }

    /// Whether placeholders and `match` rules act on its strings once it is read, since its bytes would not survive them.
    pub fn is_read_first(self) -> bool {
        self.description().is_read_first
    }

    /// Whether it is read through [`table::open`](super::table::open), and so may have any size.
    pub fn is_table(self) -> bool {
        matches!(self, Self::Jsonl | Self::Csv(_) | Self::Fixed(_) | Self::Parquet | Self::Sqlite)
    }

    pub(crate) fn is_records(self) -> bool {
        self.description().layout == Layout::Records
    }

    pub(crate) fn is_untyped(self) -> bool {
        !self.description().is_typed
    }

    pub(super) fn reader(self) -> Option<Read> {
        self.description().read
    }
}

/// With its settings, as YAML. The shadow's logs store a digest of this.
impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Archive(members @ [_, ..]) => {
                let each =
                    members.iter().map(|it| format!("{}: {}", quoted(it.names.glob().glob()), it.format));
                write!(f, "{{ archive: {{ {} }} }}", Vec::from_iter(each).join(", "))
            }
            Self::Command(Conversion { command, format }) => {
                let words = Vec::from_iter(command.iter().map(|word| quoted(word))).join(", ");
                let format = if *format == Self::Stream { String::new() } else { format!(", as: {format}") };
                write!(f, "{{ command: [{words}]{format} }}")
            }
            Self::Csv(settings) if *self != Self::CSV => write!(f, "{{ csv: {settings} }}"),
            Self::Fixed(layout) => write!(f, "{{ fixed: {layout} }}"),
            _ => f.write_str(self.name()),
        }
    }
}

fn quoted(text: &str) -> String {
    let mut quoted = String::new();
    crate::node::write_quoted(text.as_bytes(), '"', &mut quoted);
    quoted
}

struct Description {
    /// Of the files that usually hold it.
    endings: &'static [&'static str],
    layout: Layout,
    /// Whether it has numbers of its own.
    is_typed: bool,
    is_read_first: bool,
    read: Option<Read>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    Text,
    Document,
    /// A list with nothing around it, so that an empty file is an empty list.
    Records,
}

/// It is given the text without a byte order mark.
type Read = for<'a> fn(&'a [u8], &'a Bump) -> Result<Node<'a>, Unreadable>;

const TEXT: Description =
    Description { endings: &[], layout: Layout::Text, is_typed: false, is_read_first: false, read: None };

fn untyped(endings: &'static [&'static str], layout: Layout, read: Read) -> Description {
    Description { endings, layout, read: Some(read), ..TEXT }
}

fn read_first(description: Description) -> Description {
    Description { is_read_first: true, ..description }
}

/// A table that is read from the lines of JSON that it is turned into.
fn converted(endings: &'static [&'static str], layout: Layout, read: Read) -> Description {
    read_first(typed(endings, layout, read))
}

fn typed(endings: &'static [&'static str], layout: Layout, read: Read) -> Description {
    Description { is_typed: true, ..untyped(endings, layout, read) }
}

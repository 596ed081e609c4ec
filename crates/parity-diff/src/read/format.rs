//! The table of formats. A new one is a module that reads it, and a line here.

use std::path::Path;

use bumpalo::Bump;

use super::{Unreadable, csv, json, lines, markdown, responses, yaml};
use crate::node::Node;

struct Description {
    /// Of the files that usually hold it.
    endings: &'static [&'static str],
    layout: Layout,
    /// Whether it has numbers of its own.
    is_typed: bool,
    read: Option<Read>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    Text,
    Document,
    /// A list with nothing around it, so that an empty file is an empty list.
    Records,
}

/// It is given the text without a byte order mark, and the delimiter of a table.
type Read = for<'a> fn(&'a [u8], u8, &'a Bump) -> Result<Node<'a>, Unreadable>;

const TEXT: Description = Description { endings: &[], layout: Layout::Text, is_typed: false, read: None };

const fn untyped(endings: &'static [&'static str], layout: Layout, read: Read) -> Description {
    Description { endings, layout, is_typed: false, read: Some(read) }
}

const fn typed(endings: &'static [&'static str], layout: Layout, read: Read) -> Description {
    Description { is_typed: true, ..untyped(endings, layout, read) }
}

/// Each line has the variant, the name by which people can ask for it if they can, and its description.
macro_rules! formats {
    ($($(#[$doc:meta])* $variant:ident $($name:literal)?: $description:expr,)*) => {
        /// How the bytes of an artifact are read.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Format {
            $($(#[$doc])* $variant,)*
        }

        impl Format {
            /// The formats that people can ask for.
            pub const NAMES: [(&'static str, Self); [$($($name,)?)*].len()] = [$($(($name, Self::$variant),)?)*];
        }

        /// In the order of the variants.
        const DESCRIPTIONS: &[Description] = &[$($description,)*];
    };
}

formats! {
    /// Text in which CRLF counts as LF.
    Text "text": TEXT,
    /// Text, line ends included.
    ExactText: TEXT,
    /// Text whose line ends count, all together, as one difference.
    Stream: TEXT,
    Bytes "bytes": TEXT,
    Lines "lines": untyped(&[], Layout::Records, lines::read),
    Json "json": typed(&["json"], Layout::Document, json::read),
    Jsonl "jsonl": typed(&["jsonl", "ndjson"], Layout::Records, lines::read_json),
    Csv "csv": untyped(&["csv", "tsv"], Layout::Records, csv::parse),
    Yaml "yaml": typed(&["yaml", "yml"], Layout::Document, yaml::read),
    Markdown "markdown": untyped(&["md", "markdown"], Layout::Document, markdown::read),
    /// Lines of JSON that pair by their places, and in which `42` is not `42.0`.
    Responses: typed(&[], Layout::Document, responses::read),
    /// JSON when both sides parse, else text.
    Auto "auto": Description { read: Some(json::read), ..TEXT },
}

impl Format {
    pub fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(_, format)| *format == self).map_or("text", |(name, _)| name)
    }

    /// The structured format that a file's name suggests.
    pub fn of_file(name: &Path) -> Option<Self> {
        let ending = name.extension()?.to_str()?.to_ascii_lowercase();
        Self::NAMES.into_iter().map(|(_, it)| it).find(|it| it.description().endings.contains(&&*ending))
    }

    /// Whether it always reads as nodes rather than as one text.
    pub fn is_structured(self) -> bool {
        self.description().layout != Layout::Text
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

    fn description(self) -> &'static Description {
        &DESCRIPTIONS[self as usize]
    }
}

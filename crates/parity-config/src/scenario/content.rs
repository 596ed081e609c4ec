//! The bytes that a case gives its program: on standard input, and as files in the sandbox.

use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use parity_diff::Identity;
use parity_files::Diagnostic;

use super::inputs::{Fixture, Inputs};
use super::source::sandbox_path;
use crate::keys::{Form, YamlKey, form, key};
use crate::yaml::{Fields, Node};

pub(super) const FORMS: &[YamlKey] = &[
    key("text", form::text, "The content, as text.").one_of(),
    key("hex", form::text, "The content, as two hexadecimal digits for each byte.").one_of(),
    key("base64", form::text, "The content, in Base64.").one_of(),
    key(
        "file",
        form::text,
        "A file in the project that holds the content, or `${FILE}` for the current file of `each`.",
    )
    .one_of(),
];
const LINK: YamlKey = key("link", form::text, "Under `files`, makes a symbolic link to this path.").one_of();
const FILE_KEYS: &[YamlKey] =
    &[key("executable", form::flag, "Under `files`, whether the file is executable."), LINK];

#[derive(Debug, Clone)]
pub enum InputContent {
    Text(String),
    Bytes(Vec<u8>),
    File(Fixture),
}

/// Something that lies in the sandbox before `setup` runs.
#[derive(Debug, Clone)]
pub struct Placed {
    /// Relative to the sandbox root, and inside it.
    pub path: PathBuf,
    pub item: PlacedItem,
}

#[derive(Debug, Clone)]
pub enum PlacedItem {
    File {
        content: InputContent,
        executable: bool,
    },
    Link(String),
    Folder,
    /// With its executable bits, and its links as links.
    Copy(Fixture),
}

impl Default for InputContent {
    fn default() -> Self {
        Self::Text(String::new())
    }
}

/// Text where it can be.
impl From<Vec<u8>> for InputContent {
    fn from(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes).map_or_else(|error| Self::Bytes(error.into_bytes()), Self::Text)
    }
}

impl InputContent {
    pub(super) fn form() -> Form {
        form::named("content", form::either([form::text(), form::map(FORMS)]))
    }

    /// Text, or a map with one of `FORMS`.
    pub(super) fn read(node: &Node, what: &str, inputs: &Inputs) -> Result<Self, Diagnostic> {
        match node.as_map() {
            None => Ok(Self::Text(node.text(what)?.to_owned())),
            Some(_) => Self::read_form(node, &Fields::of(node, what, FORMS)?, inputs),
        }
    }

    pub(super) fn read_form(node: &Node, fields: &Fields<'_>, inputs: &Inputs) -> Result<Self, Diagnostic> {
        let given: Vec<_> =
            FORMS.iter().filter_map(|form| Some((form.name, fields.raw(form.name)?))).collect();
        let [(form, value)] = given[..] else {
            return Err(node
                .error("this must give its content in exactly one form")
                .help("use one of `text`, `hex`, `base64` and `file`"));
        };
        let what = format!("`{form}`");
        let digits = || Ok::<String, Diagnostic>(value.text(&what)?.split_whitespace().collect());
        let invalid = |help: &str| value.error(format!("this is not valid {form}")).help(help);
        match form {
            "text" => Ok(Self::Text(value.text(&what)?.to_owned())),
            "hex" => hex::decode(digits()?)
                .map(Self::Bytes)
                .map_err(|_| invalid("write two digits for each byte, such as `61 FF 62`")),
            "base64" => STANDARD_PAD_INDIFFERENT
                .decode(digits()?)
                .map(Self::Bytes)
                .map_err(|_| invalid("write what `base64` prints")),
            _ => match inputs.read(value, &what)? {
                Fixture { is_folder: true, .. } => Err(value
                    .error("this is a folder")
                    .help("name a file, or list the folder under `fixtures`")),
                file => Ok(Self::File(file)),
            },
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Text(text) if text.is_empty())
    }

    pub(super) fn identity(&self) -> Identity {
        match self {
            Self::Text(text) => Identity::of([text]),
            Self::Bytes(bytes) => Identity::of([bytes]),
            Self::File(file) => file.identity,
        }
    }
}

impl Placed {
    pub(super) fn files_form() -> Form {
        let file = form::map(&[FORMS, FILE_KEYS].concat());
        form::named("files", form::map_of(form::either([form::text(), file])))
    }

    pub(super) fn fixtures_form() -> Form {
        form::either([form::texts(), form::map_of(form::text())])
    }

    /// A map from paths to their content. A path that ends in `/` is a folder.
    pub(super) fn read_files(node: &Node, what: &str, inputs: &Inputs) -> Result<Vec<Self>, Diagnostic> {
        let place = |(name, value): &(Node, Node)| {
            let written = name.filled("a path")?;
            let item = match value.get("link") {
                _ if written.ends_with('/') && value.is_null() => PlacedItem::Folder,
                _ if written.ends_with('/') => {
                    return Err(value
                        .error(format!("`{written}` is a folder, and has no content"))
                        .help("give each file in it a line of its own"));
                }
                Some(_) => {
                    PlacedItem::Link(Fields::of(value, "a link", &[LINK])?.required("link", Node::filled)?)
                }
                None if value.as_map().is_none() => PlacedItem::File {
                    content: InputContent::read(value, "a file's content", inputs)?,
                    executable: false,
                },
                None => {
                    let fields = Fields::of(value, "a file", &[FORMS, FILE_KEYS].concat())?;
                    let executable = fields.optional("executable", Node::flag)?.unwrap_or(false);
                    PlacedItem::File { content: InputContent::read_form(value, &fields, inputs)?, executable }
                }
            };
            Self::at(name, &written, item)
        };
        node.map(what)?.iter().map(place).collect()
    }

    /// Paths in the project, or a map from paths in the sandbox to them.
    pub(super) fn read_fixtures(node: &Node, what: &str, inputs: &Inputs) -> Result<Vec<Self>, Diagnostic> {
        if let Some(entries) = node.as_map() {
            let place = |(name, source): &(Node, Node)| {
                Self::at(name, &name.filled("a path")?, PlacedItem::Copy(inputs.read(source, "a fixture")?))
            };
            return entries.iter().map(place).collect();
        }
        let place = |source: &Node| {
            let fixture = inputs.read(source, "a fixture")?;
            let written = PathBuf::from(source.word(what)?);
            let path = if fixture.is_folder {
                PathBuf::new()
            } else {
                written.file_name().unwrap_or_default().into()
            };
            Ok(Self { path, item: PlacedItem::Copy(fixture) })
        };
        node.one_or_many().iter().map(place).collect()
    }

    fn at(name: &Node, written: &str, item: PlacedItem) -> Result<Self, Diagnostic> {
        let path = sandbox_path(name, written)?;
        if path.as_os_str().is_empty()
            && !matches!(item, PlacedItem::Folder | PlacedItem::Copy(Fixture { is_folder: true, .. }))
        {
            return Err(name.error("this is the sandbox itself").help("give the file a name"));
        }
        Ok(Self { path, item })
    }

    pub(super) fn identity(&self) -> Identity {
        let item = match &self.item {
            PlacedItem::File { content, executable } => content.identity().and([u8::from(*executable)]),
            PlacedItem::Link(target) => Identity::of([target]).and("link"),
            PlacedItem::Folder => Identity::default(),
            PlacedItem::Copy(fixture) => fixture.identity,
        };
        item.and(self.path.as_os_str().as_encoded_bytes())
    }
}

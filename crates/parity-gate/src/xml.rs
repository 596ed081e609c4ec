//! What the XML formats share. Entities that a document declares are never expanded.

use std::borrow::Cow;

use parity_files::files::Encoding;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape};

const MAX_DEPTH: usize = 256;

/// The encoding that the document declares, or else UTF-8.
pub(crate) fn encoding(text: &str) -> Result<Encoding, String> {
    let Ok(Event::Decl(declaration)) = Reader::from_str(text.trim_start()).read_event() else {
        return Ok(Encoding::default());
    };
    let Some(Ok(name)) = declaration.encoding() else { return Ok(Encoding::default()) };
    Encoding::declared(&name)
        .ok_or_else(|| format!("declares the unknown encoding `{name}`; write it as UTF-8"))
}

/// The name of the first element, if the document gets that far.
pub(crate) fn root_name(text: &str) -> Option<String> {
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event().ok()? {
            Event::Start(start) | Event::Empty(start) => return Some(name_of(&start)),
            Event::Eof => return None,
            _ => {}
        }
    }
}

pub(crate) enum Piece<'a> {
    Start(&'a BytesStart<'a>),
    Text(&'a str),
    End,
}

/// Hands each piece to `take`, and fails unless the document is whole.
pub(crate) fn read(text: &str, mut take: impl FnMut(Piece<'_>) -> Result<(), String>) -> Result<(), String> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let (mut depth, mut has_root) = (0_usize, false);
    let line = |offset: u64| text.bytes().take(offset as usize).filter(|byte| *byte == b'\n').count() + 1;
    loop {
        let outcome = match reader.read_event() {
            Ok(Event::Eof) => break,
            Ok(Event::Start(_)) if depth == MAX_DEPTH => {
                Err(format!("is nested deeper than the limit of {MAX_DEPTH}"))
            }
            Ok(Event::Start(start)) => {
                (depth, has_root) = (depth + 1, true);
                take(Piece::Start(&start))
            }
            Ok(Event::End(_)) => {
                depth = depth.saturating_sub(1);
                take(Piece::End)
            }
            Ok(Event::Text(text)) => take(Piece::Text(&text)),
            Ok(Event::CData(text)) => take(Piece::Text(&text)),
            Ok(Event::GeneralRef(name)) => take(Piece::Text(&unescape(&format!("&{};", &*name)))),
            Ok(_) => Ok(()),
            Err(error) => Err(format!("is cut short or is not XML ({error})")),
        };
        outcome.map_err(|cause| format!("{cause}, at line {}", line(reader.buffer_position())))?;
    }
    // The reader comes to the end of a truncated file without complaint.
    if depth > 0 || !has_root {
        return Err(format!("is cut short at line {}", line(text.len() as u64)));
    }
    Ok(())
}

pub(crate) fn each_attribute(start: &BytesStart<'_>, mut take: impl FnMut(&str, &str)) -> Result<(), String> {
    for attribute in start.attributes() {
        let attribute = attribute.map_err(|error| format!("is not XML ({error})"))?;
        take(attribute.key.as_ref(), unescape(&attribute.value).trim());
    }
    Ok(())
}

fn unescape(text: &str) -> Cow<'_, str> {
    escape::unescape(text).unwrap_or(Cow::Borrowed(text))
}

fn name_of(start: &BytesStart<'_>) -> String {
    start.local_name().as_ref().to_owned()
}

/// A whole document, for the formats whose parts refer to each other.
#[derive(Default)]
pub(crate) struct Element {
    pub(crate) name: String,
    attributes: Vec<(String, String)>,
    text: String,
    pub(crate) children: Vec<Element>,
}

impl Element {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let (mut open, mut root) = (Vec::<Self>::new(), None);
        read(text, |piece| {
            match piece {
                Piece::Start(_) if root.is_some() => {
                    return Err("holds a second document; write each to a file of its own".to_owned());
                }
                Piece::Start(start) => {
                    let mut attributes = Vec::new();
                    each_attribute(start, |key, value| attributes.push((key.to_owned(), value.to_owned())))?;
                    open.push(Self { name: name_of(start), attributes, ..Self::default() });
                }
                Piece::Text(text) => open.last_mut().into_iter().for_each(|it| it.text.push_str(text)),
                Piece::End => match (open.pop(), open.last_mut()) {
                    (ended, Some(parent)) => parent.children.extend(ended),
                    (ended, None) => root = ended,
                },
            }
            Ok(())
        })?;
        Ok(root.unwrap_or_default())
    }

    /// An attribute, empty where absent.
    pub(crate) fn get(&self, key: &str) -> &str {
        self.attributes.iter().find(|(name, _)| name == key).map_or("", |(_, value)| value)
    }

    /// The sum of the attributes that are numbers.
    pub(crate) fn sum(&self, keys: &[&str]) -> usize {
        keys.iter().filter_map(|key| self.get(key).parse().ok()).fold(0, usize::saturating_add)
    }

    pub(crate) fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// What is in the children of that name.
    pub(crate) fn within(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name).flat_map(|child| &child.children)
    }

    /// Its text, and then that of its descendants, with a line break after each.
    pub(crate) fn all_text(&self) -> String {
        let own = Some(self.text.trim()).filter(|text| !text.is_empty()).map(|text| format!("{text}\n"));
        own.into_iter().chain(self.children.iter().map(Self::all_text)).collect()
    }
}

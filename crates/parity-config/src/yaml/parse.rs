//! Builds the tree from the parser's events, resolving aliases and merge keys within limits.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use granit_parser::{Event, Marker, Parser, ScalarStyle, StrInput, Tag};
use parity_files::{Diagnostic, Position};

use super::{Node, NodeValue};

const MAX_DEPTH: usize = 64;
/// The size that a file may have once its aliases are written out.
const MAX_EXPANDED_BYTES: usize = 256 << 20;
/// What a node counts for besides its text.
const NODE_BYTES: usize = 32;

/// The one document of a file; `None` when the file holds nothing.
pub(crate) fn parse_one(text: &str) -> Result<Option<Node>, Diagnostic> {
    let mut documents = parse_documents(text)?.into_iter();
    match (documents.next(), documents.next()) {
        (_, Some(second)) => {
            Err(second.error("a second YAML document begins here").help("keep one document in each file"))
        }
        (first, None) => Ok(first),
    }
}

/// The documents that are not empty.
pub(crate) fn parse_documents(text: &str) -> Result<Vec<Node>, Diagnostic> {
    let mut builder = Builder { parser: Parser::new_from_str(text), anchors: HashMap::new(), expanded: 0 };
    let mut documents = Vec::new();
    while let Some(document) = builder.node(0).map_err(|error| with_pasting_help(error, text))? {
        if !document.is_null() {
            documents.push(document);
        }
    }
    Ok(documents)
}

/// Text that is pasted from a web page brings along what is hard to see, and may fail only lines later.
fn with_pasting_help(error: Diagnostic, text: &str) -> Diagnostic {
    const NO_BREAK_SPACE: char = '\u{a0}';
    let help = |(line, number): (&str, usize)| {
        let start = line.trim_start_matches([' ', '-']);
        if line.starts_with("```") {
            Some(format!("remove the Markdown fence on line {number}"))
        } else {
            (start.starts_with(NO_BREAK_SPACE) || start.contains(&format!(":{NO_BREAK_SPACE}")))
                .then(|| format!("replace the no-break space (U+00A0) on line {number} with an ordinary one"))
        }
    };
    let last = error.position.map_or(0, |position| position.line);
    Diagnostic { help: text.lines().zip(1..=last).find_map(help).or(error.help), ..error }
}

struct Builder<'a> {
    parser: Parser<'a, StrInput<'a>>,
    /// Each anchored node, and its expanded size.
    anchors: HashMap<usize, (Node, usize)>,
    expanded: usize,
}

impl Builder<'_> {
    /// The next node; `None` at the end of a list, a map or the file.
    fn node(&mut self, depth: usize) -> Result<Option<Node>, Diagnostic> {
        while let Some(next) = self.parser.next_event() {
            let (event, span) = next.map_err(|error| {
                Diagnostic::new(format!("this is not valid YAML: {}", error.info()))
                    .at(position(error.marker()))
                    .help("check the indentation (spaces, not tabs), and put single quotes around text that holds `: `, `#`, `[` or a backslash, or begins with `@`")
            })?;
            let position = position(&span.start);
            let refuse = |message: &str, help: &str| Diagnostic::new(message).at(position).help(help);
            if depth > MAX_DEPTH {
                return Err(refuse("this is nested deeper than the limit of 64", "flatten it"));
            }
            let size_before = self.expanded;
            let (content, anchor, tag) = match event {
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } | Event::StreamEnd { .. } => break,
                Event::Alias { anchor_id, .. } => {
                    let (node, size) = self.anchors.get(&anchor_id).ok_or_else(|| {
                        refuse(
                            "this alias is inside the value that it refers to",
                            "move it outside its anchor",
                        )
                    })?;
                    self.expanded += size;
                    if self.expanded > MAX_EXPANDED_BYTES {
                        return Err(refuse(
                            "the aliases expand past the limit of 256 MiB",
                            "use fewer aliases",
                        ));
                    }
                    return Ok(Some(node.clone()));
                }
                Event::Scalar { value, style, anchor_id, tag, .. } => {
                    self.expanded += value.len();
                    let is_absent = matches!(style, ScalarStyle::Plain { implicit: true, .. });
                    let text = if is_absent { String::new() } else { value.into_owned() };
                    let quoted = !matches!(style, ScalarStyle::Plain { .. }) || tag.is_some();
                    (NodeValue::Scalar { text, quoted }, anchor_id, tag)
                }
                Event::SequenceStart { anchor_id, tag, .. } => {
                    (NodeValue::List(self.list(depth)?), anchor_id, tag)
                }
                Event::MappingStart { anchor_id, tag, .. } => {
                    (NodeValue::Map(self.map(depth)?), anchor_id, tag)
                }
                _ => continue,
            };
            self.expanded += NODE_BYTES;
            let foreign_tag = tag.as_deref().filter(|tag| !is_harmless(tag)).map(Tag::original);
            let node = Node { position, content: Rc::new(foreign_tag.map_or(content, NodeValue::Tagged)) };
            if anchor != 0 {
                self.anchors.insert(anchor, (node.clone(), self.expanded - size_before));
            }
            return Ok(Some(node));
        }
        Ok(None)
    }

    fn list(&mut self, depth: usize) -> Result<Vec<Node>, Diagnostic> {
        std::iter::from_fn(|| self.node(depth + 1).transpose()).collect()
    }

    fn map(&mut self, depth: usize) -> Result<Vec<(Node, Node)>, Diagnostic> {
        let mut entries = Vec::new();
        let mut merged = Vec::new();
        let mut keys = HashSet::new();
        while let Some(key) = self.node(depth + 1)? {
            let Some(value) = self.node(depth + 1)? else { break };
            if matches!(&*key.content, NodeValue::Scalar { text, quoted: false } if text == "<<") {
                for source in value.one_or_many() {
                    merged.extend_from_slice(source.map("what `<<` merges")?);
                }
                continue;
            }
            if let Some(name) = key.as_text().filter(|name| !keys.insert((*name).to_owned())) {
                return Err(key.error(format!("the key `{name}` is given twice")).help("keep one of them"));
            }
            entries.push((key, value));
        }
        // A map's own keys win over merged ones, and an earlier merge over a later.
        merged.retain(|(key, _)| key.as_text().is_none_or(|name| keys.insert(name.to_owned())));
        entries.extend(merged);
        Ok(entries)
    }
}

/// Whether ignoring the tag leaves the value's meaning as it is.
fn is_harmless(tag: &Tag) -> bool {
    tag.core_suffix().is_some_and(|suffix| matches!(suffix, "str" | "int" | "float" | "bool" | "seq" | "map"))
}

fn position(marker: &Marker) -> Position {
    Position { line: marker.line().max(1), column: marker.col() + 1 }
}

//! Markdown as a flat list of blocks, so that the choice of markers and the wrapping of lines do
//! not count, and a rule can select the headings.

use std::collections::HashSet;

use bumpalo::Bump;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::Unreadable;
use crate::node::{Member, Node};

const MAX_DEPTH: usize = 64;

pub(super) fn read<'a>(text: &'a [u8], arena: &'a Bump) -> Result<Node<'a>, Unreadable> {
    parse(super::utf8(text)?, arena)
}

fn parse<'a>(text: &str, arena: &'a Bump) -> Result<Node<'a>, Unreadable> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut reader = Reader {
        arena,
        blocks: Vec::new(),
        open: Vec::new(),
        kind: None,
        fields: Vec::new(),
        text: String::new(),
        cells: Vec::new(),
        closers: Vec::new(),
    };
    let mut events = Parser::new_ext(text, options).into_offset_iter();
    let mut linked = HashSet::new();
    for (event, range) in events.by_ref() {
        match &event {
            Event::Start(Tag::Link { id, .. } | Tag::Image { id, .. }) => {
                _ = linked.insert(id.to_lowercase())
            }
            Event::End(TagEnd::TableRow) => reader.keep_surplus_cells(&text[range.clone()]),
            _ => {}
        }
        reader.take(event);
        if reader.open.len() > MAX_DEPTH {
            return Err(Unreadable::at(text.as_bytes(), range.start, "nesting deeper than the limit of 64"));
        }
    }
    // The parser drops a definition that no link uses, and a line such as `[CVE-1]: high` is one.
    let mut unused: Vec<_> = events
        .reference_definitions()
        .iter()
        .filter(|(label, _)| !linked.contains(&label.to_lowercase()))
        .map(|(_, it)| it.span.clone())
        .collect();
    unused.sort_by_key(|span| span.start);
    for span in unused {
        reader.begin("definition");
        reader.text.push_str(&text[span]);
    }
    reader.finish();
    Ok(Node::array(reader.blocks, arena))
}

struct Reader<'a> {
    arena: &'a Bump,
    blocks: Vec<Node<'a>>,
    /// The lists, quotes and footnotes that the next block stands in.
    open: Vec<String>,
    /// The type of the block that is being read, its other fields, and its text so far.
    kind: Option<&'static str>,
    fields: Vec<Member<'a>>,
    text: String,
    cells: Vec<Node<'a>>,
    /// What ends each inline style that is open.
    closers: Vec<String>,
}

impl Reader<'_> {
    fn take(&mut self, event: Event<'_>) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(
                TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image,
            ) => {
                self.text.extend(self.closers.pop());
            }
            Event::End(TagEnd::TableCell) => {
                self.cells.push(Node::text(std::mem::take(&mut self.text), self.arena))
            }
            Event::End(end) => {
                self.finish();
                if matches!(end, TagEnd::List(_) | TagEnd::BlockQuote(_) | TagEnd::FootnoteDefinition) {
                    self.open.pop();
                }
            }
            Event::Text(text) | Event::Html(text)
                if matches!(self.kind, Some("code" | "html" | "metadata")) =>
            {
                self.text.push_str(&text)
            }
            // Escaped, so that a literal `*a*` is not the same as emphasis.
            Event::Text(text) => {
                for character in text.chars() {
                    self.text
                        .extend("\\*`[~<".contains(character).then_some('\\').into_iter().chain([character]));
                }
            }
            Event::Code(code) => self.text.extend(["`", &code.replace('`', "\\`"), "`"]),
            Event::Html(text)
            | Event::InlineHtml(text)
            | Event::InlineMath(text)
            | Event::DisplayMath(text) => self.text.push_str(&text),
            Event::FootnoteReference(name) => self.text.extend(["[^", &name, "]"]),
            Event::TaskListMarker(done) => self.text.push_str(if done { "[x] " } else { "[ ] " }),
            Event::SoftBreak => self.text.push(' '),
            Event::HardBreak => self.text.push('\n'),
            Event::Rule => {
                self.begin("rule");
                self.finish();
            }
        }
    }

    fn start(&mut self, tag: Tag<'_>) {
        let address = |url: &str, title: &str| {
            if title.is_empty() { format!("]({url})") } else { format!("]({url} {title:?})") }
        };
        match tag {
            // An item's first paragraph is the item, whether the list is tight or loose.
            Tag::Paragraph if self.kind == Some("item") && self.text.is_empty() => {}
            Tag::Paragraph => self.begin("paragraph"),
            Tag::Item => self.begin("item"),
            Tag::MetadataBlock(_) => self.begin("metadata"),
            Tag::HtmlBlock => self.begin("html"),
            Tag::TableHead => self.begin("header"),
            Tag::TableRow => self.begin("row"),
            Tag::Heading { level, .. } => {
                self.begin("heading");
                self.fields.push((b"level", Node::number(level as u8, self.arena)));
            }
            Tag::CodeBlock(kind) => {
                self.begin("code");
                if let CodeBlockKind::Fenced(language) = kind
                    && !language.is_empty()
                {
                    self.fields.push((b"language", Node::text(&*language, self.arena)));
                }
            }
            Tag::Table(alignments) => {
                self.begin("table");
                let names = alignments
                    .iter()
                    .map(|alignment| Node::text(format!("{alignment:?}").to_lowercase(), self.arena));
                self.fields.push((b"align", Node::array(names.collect(), self.arena)));
            }
            Tag::List(None) => self.enter("list".to_owned()),
            Tag::List(Some(first)) => self.enter(format!("list from {first}")),
            Tag::BlockQuote(_) => self.enter("quote".to_owned()),
            Tag::FootnoteDefinition(name) => self.enter(format!("footnote {name}")),
            Tag::Emphasis => self.style("*", "*".to_owned()),
            Tag::Strong => self.style("**", "**".to_owned()),
            Tag::Strikethrough => self.style("~~", "~~".to_owned()),
            Tag::Link { dest_url, title, .. } => self.style("[", address(&dest_url, &title)),
            Tag::Image { dest_url, title, .. } => self.style("![", address(&dest_url, &title)),
            _ => {}
        }
    }

    /// The parser drops the cells that a row has beyond its table's columns.
    fn keep_surplus_cells(&mut self, row: &str) {
        let row = row.trim().replace("\\|", "\0");
        let cells = row.strip_prefix('|').unwrap_or(&row).split('|');
        let surplus = cells.skip(self.cells.len()).map(str::trim).filter(|cell| !cell.is_empty());
        self.cells.extend(surplus.map(|cell| Node::text(cell.replace('\0', "|"), self.arena)));
    }

    fn style(&mut self, opener: &str, closer: String) {
        // A `!` before a link must not make it an image.
        if opener == "[" && self.text.ends_with('!') {
            self.text.push('\\');
        }
        self.text.push_str(opener);
        self.closers.push(closer);
    }

    fn enter(&mut self, container: String) {
        self.finish();
        self.open.push(container);
    }

    fn begin(&mut self, kind: &'static str) {
        self.finish();
        self.kind = Some(kind);
    }

    fn finish(&mut self) {
        // In a tight list, text that follows a nested block comes with no paragraph around it.
        let Some(kind) = self.kind.take().or((!self.text.is_empty()).then_some("paragraph")) else { return };
        let mut fields = std::mem::take(&mut self.fields);
        fields.push((b"type", Node::text(kind, self.arena)));
        match kind {
            "header" | "row" => {
                fields.push((b"cells", Node::array(std::mem::take(&mut self.cells), self.arena)))
            }
            "table" | "rule" => {}
            _ => fields.push((b"text", Node::text(std::mem::take(&mut self.text), self.arena))),
        }
        if !self.open.is_empty() {
            fields.push((b"within", Node::text(self.open.join(", "), self.arena)));
        }
        self.blocks.push(Node::object(fields, self.arena));
    }
}

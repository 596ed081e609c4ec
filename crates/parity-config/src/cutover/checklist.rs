//! A manual checklist: the task list items of a Markdown file.

use std::ops::Range;

use parity_files::Diagnostic;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

#[derive(Debug, Clone, Default)]
pub struct ChecklistItem {
    /// Of its first paragraph, without markup.
    pub text: String,
    pub is_ticked: bool,
    pub line: usize,
}

impl ChecklistItem {
    /// The ids in a `(proves F-1, F-2)` within its text.
    pub fn proves(&self) -> Vec<&str> {
        let notes = self.text.split('(').skip(1).filter_map(|rest| {
            let (word, ids) = rest.split(')').next()?.split_once([' ', ':'])?;
            word.eq_ignore_ascii_case("proves").then_some(ids)
        });
        notes.flat_map(|ids| ids.split([',', ';'])).map(str::trim).filter(|id| !id.is_empty()).collect()
    }
}

/// A box with any mark but `x` is not ticked, so that `[-]` and `[n/a]` cannot take an item off the list.
pub fn parse(markdown: &str) -> Result<Vec<ChecklistItem>, Diagnostic> {
    let (mut items, mut open): (Vec<ChecklistItem>, Option<ChecklistItem>) = (Vec::new(), None);
    let (mut line, mut counted, mut examples) = (1, 0, Vec::new());
    // Word processors and web pages put these where a space was meant.
    let markdown = &markdown.replace('\u{a0}', " ");
    for (event, range) in Parser::new_ext(markdown, Options::ENABLE_TASKLISTS).into_offset_iter() {
        if matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))))
            || (event == Event::Start(Tag::HtmlBlock)
                && markdown[range.clone()].trim_start().starts_with("<!--"))
        {
            examples.push(range.clone());
        }
        let mut add = |text: &str| open.iter_mut().for_each(|item| item.text.push_str(text));
        match event {
            Event::TaskListMarker(is_ticked) => add(if is_ticked { "[x] " } else { "[ ] " }),
            Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) => add(&text),
            Event::SoftBreak | Event::HardBreak => add(" "),
            Event::Start(Tag::Item) => {
                items.extend(open.take().and_then(without_box));
                line += markdown[counted..range.start].matches('\n').count();
                counted = range.start;
                open = Some(ChecklistItem { line, ..ChecklistItem::default() });
            }
            Event::Start(Tag::CodeBlock(_) | Tag::List(_)) | Event::End(TagEnd::Item | TagEnd::Paragraph) => {
                items.extend(open.take().and_then(without_box));
            }
            _ => {}
        }
    }
    if let Some(line) = stray_box(markdown, &items, &examples) {
        return Err(Diagnostic::new(
            "this checkbox is not in a task list item, so nobody would have to tick it",
        )
        .on_line(line)
        .help("write `- [ ] What to check`, with a blank line before the list"));
    }
    if items.is_empty() {
        return Err(Diagnostic::new("this checklist has no item, so it would prove nothing")
            .on_line(1)
            .help("write each as `- [ ] What to check`"));
    }
    Ok(items)
}

/// `None` for a list item that is no task.
fn without_box(item: ChecklistItem) -> Option<ChecklistItem> {
    let (mark, text) = item.text.strip_prefix('[')?.split_once(']')?;
    Some(ChecklistItem {
        is_ticked: mark.trim().eq_ignore_ascii_case("x"),
        text: text.split_whitespace().collect::<Vec<_>>().join(" "),
        line: item.line,
    })
}

/// The first line that begins with an empty box, or has a table's cell that does, and is neither item nor example.
fn stray_box(markdown: &str, items: &[ChecklistItem], examples: &[Range<usize>]) -> Option<usize> {
    let begins_with_box = |cell: &str| {
        let rest = cell.trim_start_matches(|it: char| !it.is_alphabetic() && !"[☐`".contains(it));
        rest.starts_with("[ ]") || rest.starts_with('☐')
    };
    let mut end = 0;
    let mut lines = markdown.split_inclusive('\n').zip(1..);
    let stray = lines.find(|(text, line)| {
        end += text.len();
        text.split('|').any(begins_with_box)
            && items.binary_search_by_key(line, |item| item.line).is_err()
            && !examples.iter().any(|example| example.contains(&(end - 2)))
    });
    stray.map(|(_, line)| line)
}

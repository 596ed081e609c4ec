//! XML, and HTML as far as its tags are closed.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{Format, Layout, trimmed};
use crate::values::pattern;

static TAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?s-u)<!--.*?-->|<!\[CDATA\[.*?\]\]>|<(?:[^>"']|"[^"]*"|'[^']*')*>"#));
static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?-u)\s+[\w:.-]+\s*=\s*("[^"]*"|'[^']*')"#));

pub(super) fn read(bytes: &[u8]) -> Option<Layout> {
    if !bytes.trim_ascii().starts_with(b"<") || !bytes.trim_ascii().ends_with(b">") {
        return None;
    }
    let mut layout = Layout { format: Format::Xml, ..Layout::default() };
    // Each element that has not ended yet: where it begins, and its children so far.
    let mut open: Vec<(usize, Vec<Range<usize>>)> = vec![(0, Vec::new())];
    let mut text_start = 0;
    for tag in TAG.find_iter(bytes) {
        let text = trimmed(bytes, text_start..tag.start());
        if !text.is_empty() {
            layout.add_value(text, false, 0);
        }
        text_start = tag.end();
        let start = match tag.as_bytes() {
            [_, b'!' | b'?', ..] => continue,
            [_, b'/', ..] => {
                let (start, children) = open.pop()?;
                layout.add_list(children, b"");
                start
            }
            written => {
                let shifted = |span: Range<usize>| tag.start() + span.start..tag.start() + span.end;
                let mut attributes = Vec::new();
                for groups in ATTRIBUTE.captures_iter(written) {
                    let value = groups.get(1)?;
                    layout.add_value(
                        shifted(value.start() + 1..value.end() - 1),
                        false,
                        1 + attributes.len(),
                    );
                    attributes.push(shifted(groups.get(0)?.range()));
                }
                layout.add_list(attributes, b"");
                if !written.ends_with(b"/>") {
                    open.push((tag.start(), Vec::new()));
                    continue;
                }
                tag.start()
            }
        };
        open.last_mut()?.1.push(start..tag.end());
    }
    Some(layout)
}

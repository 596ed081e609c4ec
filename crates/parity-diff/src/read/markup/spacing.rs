//! Leaves of HTML's white space what a browser shows of it.

use std::sync::LazyLock;

use regex::Regex;

use super::{Child, Element};

/// A line ends before and after each of these.
const BLOCKS: &str = "address article aside blockquote body br caption center col colgroup dd details dialog div dl dt \
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li main menu nav ol \
    optgroup option p pre section summary table tbody td tfoot th thead title tr ul";
/// A line goes on through these as if they were not there.
const UNSEEN: &str = "#comment #doctype base link meta script style template";
/// Each stands in a line as a letter does, and has lines of its own.
const BOXES: &str = "audio button canvas iframe object select svg textarea video";
const VERBATIM: &str = "#comment listing plaintext pre script style textarea xmp";

static KEEPS_SPACES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)white-?space[\w-]*\s*[:-]\s*(pre|break-spaces)").expect("a valid pattern")
});

#[derive(Default)]
struct Line<'e> {
    /// Whether a space here would part two things.
    has_content: bool,
    /// The text whose last space goes if nothing follows it.
    ends_in_space: Option<&'e mut String>,
    /// Whether a style sheet in the page may keep the spaces of any text.
    keeps_texts: bool,
    /// Under such a sheet, the blank texts that go if nothing follows them.
    blanks: Vec<&'e mut String>,
}

pub(super) fn collapse(root: &mut Element) {
    let mut line = Line { keeps_texts: has_sheet_that_keeps(root), ..Line::default() };
    line.take_children(root);
    line.end();
    drop_empty_texts(root);
}

fn drop_empty_texts(element: &mut Element) {
    element.children.retain_mut(|child| match child {
        Child::Text(text) => !text.is_empty(),
        Child::Element(inner) => {
            drop_empty_texts(inner);
            true
        }
    });
}

fn has_sheet_that_keeps(element: &Element) -> bool {
    element.children.iter().any(|child| match child {
        Child::Text(sheet) => element.name == "style" && sheet.split('}').any(keeps_elsewhere),
        Child::Element(inner) => has_sheet_that_keeps(inner),
    })
}

/// Whether a rule of a style sheet may keep spaces outside the elements that always do.
fn keeps_elsewhere(rule: &str) -> bool {
    let is_inside_one = |selector: &str| {
        let mut elements =
            selector.split_whitespace().filter_map(|step| step.split(['.', ':', '[', '#']).next());
        !selector.contains(['+', '~', '/']) && elements.any(|name| VERBATIM.split(' ').any(|it| it == name))
    };
    KEEPS_SPACES.is_match(rule) && !rule.rsplit('{').nth(1).unwrap_or_default().split(',').all(is_inside_one)
}

impl<'e> Line<'e> {
    fn take_children(&mut self, element: &'e mut Element) {
        for child in &mut element.children {
            match child {
                Child::Text(text) => self.take_text(text),
                Child::Element(inner) => self.take_element(inner),
            }
        }
    }

    fn take_element(&mut self, element: &'e mut Element) {
        let is_among = |names: &str| names.split(' ').any(|name| name == element.name);
        let style =
            |name: &str| element.attributes.iter().find(|(own, _)| own == name).map_or("", |it| &it.1);
        let is_verbatim =
            is_among(VERBATIM) || [style("style"), style("class")].iter().any(|it| KEEPS_SPACES.is_match(it));
        let is_block = is_among(BLOCKS) && !style("style").contains("inline");
        let is_unseen = is_among(UNSEEN);
        // An empty element may be a picture or an icon.
        if !(is_block || is_unseen || is_verbatim || is_among(BOXES) || element.children.is_empty()) {
            return self.take_children(element);
        }
        if is_block {
            self.end();
        } else if !is_unseen {
            self.go_on();
        }
        if !is_verbatim {
            let mut inner = Line { keeps_texts: self.keeps_texts, ..Line::default() };
            inner.take_children(element);
            inner.end();
        }
    }

    fn take_text(&mut self, text: &'e mut String) {
        let is_space = |it: char| it.is_ascii_whitespace();
        let words = Vec::from_iter(text.split_ascii_whitespace()).join(" ");
        if self.keeps_texts {
            return if words.is_empty() { self.blanks.push(text) } else { self.go_on() };
        }
        let before = self.has_content && self.ends_in_space.is_none() && text.starts_with(is_space);
        let after = !words.is_empty() && text.ends_with(is_space);
        *text = [if before { " " } else { "" }, &words, if after { " " } else { "" }].concat();
        if !text.is_empty() {
            self.has_content = true;
            self.ends_in_space = text.ends_with(' ').then_some(text);
        }
    }

    /// Something is shown here, so the spaces before it stay.
    fn go_on(&mut self) {
        (self.has_content, self.ends_in_space) = (true, None);
        self.blanks.clear();
    }

    fn end(&mut self) {
        self.blanks.drain(..).for_each(String::clear);
        self.has_content = false;
        self.ends_in_space.take().into_iter().for_each(|text| _ = text.pop());
    }
}

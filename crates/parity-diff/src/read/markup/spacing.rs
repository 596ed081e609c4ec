//! Leaves of HTML's white space what a browser shows of it.

use std::collections::HashSet;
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

static DISPLAYS_INLINE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)display\s*:\s*(inline|contents)").expect("a valid pattern"));
/// A selector's brackets and pseudo-classes, which only narrow it.
static CONDITIONS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)/\*.*?\*/|\[[^\]]*\]|::?[\w-]+(\([^)]*\))?").expect("a valid pattern"));

/// What the page's own style sheets may do to its white space.
#[derive(Default)]
struct Sheets {
    /// Whether they may keep the spaces of any text.
    keep_texts: bool,
    /// A tag, a class or an id of each element that they may put into a line. An empty one stands for all.
    inline: HashSet<String>,
}

struct Line<'e> {
    sheets: &'e Sheets,
    /// Whether a space here would part two things.
    has_content: bool,
    /// The text whose last space goes if nothing follows it.
    ends_in_space: Option<&'e mut String>,
    /// Under a sheet that keeps texts, the blank texts that go if nothing follows them.
    blanks: Vec<&'e mut String>,
}

pub(super) fn collapse(root: &mut Element) {
    let mut sheets = Sheets::default();
    sheets.read(root);
    let mut line = Line::new(&sheets);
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

impl Sheets {
    fn read(&mut self, element: &Element) {
        for child in &element.children {
            match child {
                Child::Text(sheet) if element.name == "style" => {
                    sheet.split('}').for_each(|rule| self.read_rule(rule));
                }
                Child::Text(_) => {}
                Child::Element(inner) => self.read(inner),
            }
        }
    }

    fn read_rule(&mut self, rule: &str) {
        self.keep_texts |= keeps_elsewhere(rule);
        if DISPLAYS_INLINE.is_match(rule) {
            let selectors = CONDITIONS.replace_all(selectors(rule), ":").to_ascii_lowercase();
            let last_names = selectors.split(',').map(|selector| {
                let last = selector.trim_end().rsplit(|it: char| it.is_whitespace() || ">+~.#*".contains(it));
                last.take(1).collect::<String>().replace(['\\', ':'], "")
            });
            self.inline.extend(last_names);
        }
    }

    fn may_inline(&self, element: &Element) -> bool {
        let names = [attribute(element, "class"), attribute(element, "id"), &element.name];
        let mut names = names.into_iter().flat_map(str::split_ascii_whitespace).chain([""]);
        !self.inline.is_empty() && names.any(|name| self.inline.contains(&name.to_ascii_lowercase()))
    }
}

fn selectors(rule: &str) -> &str {
    rule.rsplit('{').nth(1).unwrap_or_default()
}

fn attribute<'e>(element: &'e Element, name: &str) -> &'e str {
    element.attributes.iter().find(|(own, _)| own == name).map_or("", |it| &it.1)
}

/// Whether a rule of a style sheet may keep spaces outside the elements that always do.
fn keeps_elsewhere(rule: &str) -> bool {
    let is_inside_one = |selector: &str| {
        let mut elements =
            selector.split_whitespace().filter_map(|step| step.split(['.', ':', '[', '#']).next());
        !selector.contains(['+', '~', '/']) && elements.any(|name| VERBATIM.split(' ').any(|it| it == name))
    };
    KEEPS_SPACES.is_match(rule) && !selectors(rule).split(',').all(is_inside_one)
}

impl<'e> Line<'e> {
    fn new(sheets: &'e Sheets) -> Self {
        Self { sheets, has_content: false, ends_in_space: None, blanks: Vec::new() }
    }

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
        // A class of a linked sheet often says what it does, as `d-inline` does.
        let styles = ["style", "class"].map(|name| attribute(element, name));
        let is_verbatim = is_among(VERBATIM) || styles.iter().any(|it| KEEPS_SPACES.is_match(it));
        let is_inline = styles.iter().any(|it| it.contains("inline")) || self.sheets.may_inline(element);
        let is_block = is_among(BLOCKS) && !is_inline;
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
            let mut inner = Line::new(self.sheets);
            inner.take_children(element);
            inner.end();
        }
    }

    fn take_text(&mut self, text: &'e mut String) {
        let is_space = |it: char| it.is_ascii_whitespace();
        let words = Vec::from_iter(text.split_ascii_whitespace()).join(" ");
        if self.sheets.keep_texts {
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

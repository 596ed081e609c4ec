//! The value of a cell, with its type.

use std::collections::HashMap;
use std::sync::LazyLock;

use bumpalo::Bump;
use jiff::SignedDuration;
use jiff::civil::{DateTime, date};
use regex::{Captures, Regex};

use super::package::{Package, Xml, children, descendants, is_set, text_of};
use super::protection::unlocking_styles;
use crate::input::MAX_LOADED_BYTES;
use crate::node::{Node, Value};
use crate::read::Unreadable;

const MILLISECONDS_A_DAY: f64 = 86_400_000.0;
/// The days before these are miscounted by Excel, and a smaller number is nearly always a time.
const FIRST_DATE: f64 = 61.0;
const LAST_DATE: f64 = 2_958_465.0;
const DAYS_TO_1904: f64 = 1462.0;

static ESCAPE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("_x([0-9A-Fa-f]{4})_").expect("a valid pattern"));
/// In the format of a number: a text, a colour, a condition or a currency.
static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i)"[^"]*"|[\\_*].|\[[^hms\]][^\]]*\]|\[ma[^\]]*\]"#).expect("a valid pattern")
});

/// What all the cells of a workbook share.
pub(super) struct Cells<'a> {
    pub(super) arena: &'a Bump,
    strings: Vec<&'a [u8]>,
    /// For each style, whether it shows a number as a date or a time.
    shows_dates: Vec<bool>,
    /// For each style, whether its cells can be edited on a protected sheet.
    pub(super) unlocks: Vec<bool>,
    counts_from_1904: bool,
    /// Whether the writer leaves it to the reader to work out the formulas.
    pub(super) is_uncalculated: bool,
    /// A short file can name a long string very often.
    bytes: u64,
}

impl<'a> Cells<'a> {
    pub(super) fn new(
        package: &Package,
        main: &str,
        workbook: Xml<'_, '_>,
        arena: &'a Bump,
    ) -> Result<Self, Unreadable> {
        let mut cells = Self {
            arena,
            strings: Vec::new(),
            shows_dates: Vec::new(),
            unlocks: Vec::new(),
            counts_from_1904: children(workbook, "workbookPr").any(|it| is_set(it, "date1904")),
            is_uncalculated: children(workbook, "calcPr").any(|it| is_set(it, "fullCalcOnLoad")),
            bytes: 0,
        };
        for part in package.related(main, "sharedStrings")? {
            let string = |item: Xml<'_, '_>| arena.alloc_str(&string(item)).as_bytes();
            cells.strings = package.with_xml(&part, |root| Ok(children(root, "si").map(string).collect()))?;
        }
        for part in package.related(main, "styles")? {
            (cells.shows_dates, cells.unlocks) =
                package.with_xml(&part, |root| Ok((date_styles(root), unlocking_styles(root))))?;
        }
        Ok(cells)
    }

    pub(super) fn spend(&mut self, bytes: usize) -> Result<(), Unreadable> {
        self.bytes += bytes as u64;
        if self.bytes > MAX_LOADED_BYTES {
            return Err(Unreadable::new(format!(
                "cells that hold more than the limit of {} MiB",
                MAX_LOADED_BYTES >> 20
            )));
        }
        Ok(())
    }

    /// The inner `None` is an empty cell, and the outer one a value that is not of its type, or a style that does not exist.
    pub(super) fn value(&self, cell: Xml<'_, '_>) -> Option<Option<Node<'a>>> {
        let style = cell.attribute("s").map_or(Some(0), |style| style.parse().ok());
        let style = style.filter(|style| *style < self.shows_dates.len().max(1))?;
        if let Some(inline) = children(cell, "is").next() {
            return Some(Some(Node::text(string(inline), self.arena)));
        }
        let Some(text) = children(cell, "v").next().map(text_of) else { return Some(None) };
        Some(Some(match cell.attribute("t").unwrap_or("n") {
            "str" | "inlineStr" => Node::text(unescape(&text), self.arena),
            _ if text.is_empty() => return Some(None),
            "s" => Node::new(Value::String(self.strings.get(text.trim().parse::<usize>().ok()?)?)),
            "b" => Node::new(Value::Bool(["0", "false", "1", "true"].iter().position(|it| *it == text)? > 1)),
            "e" => Node::unquoted(text, self.arena),
            "d" => {
                let moment = text.trim_end_matches('Z').parse::<DateTime>();
                Node::unquoted(moment.map_or(text, |moment| moment.to_string()), self.arena)
            }
            "n" => {
                // The cell holds a double, which writers print with more or fewer digits.
                let number = text.trim().parse::<f64>().ok().filter(|number| number.is_finite())?;
                match self.shows_dates.get(style) {
                    Some(true) if let Some(moment) = self.moment(number) => {
                        Node::unquoted(moment, self.arena)
                    }
                    _ => Node::number(number, self.arena),
                }
            }
            _ => return None,
        }))
    }

    /// To the millisecond, which is all that Excel keeps.
    fn moment(&self, days: f64) -> Option<String> {
        let milliseconds = |days: f64| (days * MILLISECONDS_A_DAY).round() as i64;
        if (0.0..FIRST_DATE).contains(&days) {
            let (seconds, rest) = (milliseconds(days) / 1000, milliseconds(days) % 1000);
            let fraction = if rest > 0 { format!(".{rest:03}") } else { String::new() };
            return Some(format!(
                "{:02}:{:02}:{:02}{fraction}",
                seconds / 3600,
                seconds / 60 % 60,
                seconds % 60
            ));
        }
        let days = Some(days).filter(|days| (0.0..=LAST_DATE).contains(days))?;
        let since = milliseconds(days + if self.counts_from_1904 { DAYS_TO_1904 } else { 0.0 });
        Some(
            date(1899, 12, 30)
                .at(0, 0, 0, 0)
                .checked_add(SignedDuration::from_millis(since))
                .ok()?
                .to_string(),
        )
    }
}

/// Its runs of text together, without the guides to their pronunciation.
pub(super) fn string(item: Xml<'_, '_>) -> String {
    let runs = descendants(item, "t").filter(|run| !run.parent().is_some_and(|it| it.has_tag_name("rPh")));
    runs.map(|run| unescape(&text_of(run))).collect()
}

fn unescape(text: &str) -> String {
    let character = |escape: &Captures<'_>| {
        u32::from_str_radix(&escape[1], 16)
            .ok()
            .and_then(char::from_u32)
            .map_or(escape[0].to_owned(), String::from)
    };
    ESCAPE.replace_all(text, character).into_owned()
}

fn date_styles(styles: Xml<'_, '_>) -> Vec<bool> {
    let own = children(styles, "numFmts").flat_map(|all| children(all, "numFmt"));
    let own: HashMap<_, _> =
        own.filter_map(|it| it.attribute("numFmtId").zip(it.attribute("formatCode"))).collect();
    let is_date = |id: &str| match own.get(id) {
        Some(code) => LITERAL.replace_all(code, "").contains(|it| "dmyhsDMYHS".contains(it)),
        None => matches!(id.parse(), Ok(14..=22 | 27..=36 | 45..=47 | 50..=58_u32)),
    };
    let styles = children(styles, "cellXfs").flat_map(|all| children(all, "xf"));
    styles.map(|style| style.attribute("numFmtId").is_some_and(is_date)).collect()
}

//! The shapes of the terminal's lines. Status lines are aligned: status, duration, name.

use anstyle::{AnsiColor, Style};
use parity_render::{visible, words};

pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const GREEN: Style = AnsiColor::Green.on_default();
pub(super) const RED: Style = AnsiColor::Red.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
pub(super) const INDENT: &str = "           ";
/// How many failed tests, lines of stderr, problems or warnings are listed.
const MAX_ITEMS: usize = 20;

pub(super) fn heading(title: &str) -> String {
    format!("\n{BOLD}{title:>10}{BOLD:#}\n")
}

pub(super) fn verdict_line(verdict: &str, about: &str) -> String {
    conclusion(verdict, &verdict.to_uppercase(), about)
}

/// A last line that begins with `word`, in the colour of a verdict.
pub(super) fn conclusion(verdict: &str, word: &str, about: &str) -> String {
    let style = style_of(verdict).bold();
    format!("{style}{word:>10}{style:#} {}\n", visible::line(about))
}

pub(super) fn status_line(status: &str, milliseconds: u64, name: &str) -> String {
    labelled(status, &format!("[{:>7}] {name}", words::duration(milliseconds)))
}

pub(super) fn labelled(label: &str, text: &str) -> String {
    let style = style_of(label);
    format!("{style}{:>10}{style:#} {}\n", visible::line(label), visible::line(text))
}

pub(super) fn cause_line(id: &str, title: &str) -> String {
    let style = RED.bold();
    format!("{style}{:>10}{style:#} {BOLD}{}{BOLD:#}\n", visible::line(id), visible::line(title))
}

pub(super) fn detail(text: &str) -> String {
    visible::block(text).lines().map(|line| format!("{INDENT}{line}\n")).collect()
}

pub(super) fn aside(text: &str) -> String {
    format!("{DIM}{}{DIM:#}", detail(text))
}

pub(super) fn listed(items: impl Iterator<Item = String>) -> String {
    listed_up_to(MAX_ITEMS, items)
}

pub(super) fn listed_up_to(limit: usize, mut items: impl Iterator<Item = String>) -> String {
    let shown: String = items.by_ref().take(limit).collect();
    match items.count() {
        0 => shown,
        more => format!("{shown}{INDENT}and {more} more\n"),
    }
}

fn style_of(label: &str) -> Style {
    match label {
        "pass" | "passed" | "matched" | "covered" | "frozen" | "recorded" | "fixed" | "explained" => GREEN,
        "fail" | "failed" | "diverged" | "new" | "changed" => RED.bold(),
        "unproven" | "error" | "flaky" | "unsupported" | "warning" | "deleted" => YELLOW.bold(),
        "blind spot" | "dead rule" | "vacuous" | "varies" | "slow" => YELLOW.bold(),
        _ => DIM,
    }
}

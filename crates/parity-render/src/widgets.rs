//! The small pieces of HTML that every chapter uses.

use crate::inline::html;
use crate::words;

/// Good, bad, unsure or neither. Each has a mark as well as a colour, so that it reads without colour.
pub(crate) fn tone(status: &str) -> (&'static str, char) {
    match status {
        "pass" | "passed" | "matched" | "covered" | "verified" | "fixed" | "closed" => ("good", '✓'),
        "fail" | "failed" | "diverged" | "unknown-test" | "no-test" | "new" | "changed" | "expired"
        | "stale" | "urgent" | "breached" => ("bad", '✗'),
        "unproven" | "error" | "flaky" | "unsupported" | "deleted" | "review" | "open" => ("unsure", '!'),
        _ => ("plain", '–'),
    }
}

pub(crate) fn badge(status: &str) -> String {
    let (tone, mark) = tone(status);
    format!("<span class=\"badge {tone}\">{mark} {}</span>", html(status))
}

pub(crate) fn linked(text: &str, link: Option<&str>) -> String {
    link.map_or_else(|| html(text), |link| format!("<a href=\"{}\">{}</a>", html(link), html(text)))
}

pub(crate) fn bar(rate: f64) -> String {
    let width = words::percent(rate.clamp(0.0, 1.0));
    format!("<span class=\"bar\" aria-hidden=\"true\"><span style=\"width: {width}\"></span></span>")
}

//! Badges for a README.

use parity_report::Verdict;

use super::Push;
use crate::book::Files;
use crate::words;

const GREEN: &str = "#1a7f37";
const AMBER: &str = "#9a6700";
const RED: &str = "#cf222e";
const GREY: &str = "#6e7781";

pub(super) fn all(push: &Push) -> Files {
    let colour = match push.verdict {
        Verdict::Pass => GREEN,
        Verdict::Fail => RED,
        Verdict::Unproven => AMBER,
    };
    // One that is absent would break the README that shows it.
    let of_rate = |label, rate: Option<f64>| match rate.map(|rate| rate.clamp(0.0, 1.0)) {
        Some(rate) => svg(label, &words::percent(rate), if rate == 1.0 { GREEN } else { AMBER }),
        None => svg(label, "none", GREY),
    };
    let badges = [
        ("verdict.svg", svg("parity gate", push.verdict.as_str(), colour)),
        ("parity.svg", of_rate("parity rate", push.parity_rate)),
        ("coverage.svg", of_rate("inventory", push.inventory_coverage)),
    ];
    badges.into_iter().map(|(name, svg)| (name.to_owned(), svg.into_bytes())).collect()
}

/// Both texts are our own.
fn svg(label: &str, value: &str, colour: &str) -> String {
    let [left, right] = [label.len() * 6 + 12, value.len() * 7 + 16];
    let (width, label_at, value_at) = (left + right, left / 2, left + right / 2);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="20" role="img" aria-label="{label}: {value}">
<clipPath id="round"><rect width="{width}" height="20" rx="3"/></clipPath>
<g clip-path="url(#round)"><rect width="{left}" height="20" fill="#444d56"/><rect x="{left}" width="{right}" height="20" fill="{colour}"/></g>
<g fill="#fff" text-anchor="middle" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11"><text x="{label_at}" y="14">{label}</text><text x="{value_at}" y="14">{value}</text></g>
</svg>
"##
    )
}

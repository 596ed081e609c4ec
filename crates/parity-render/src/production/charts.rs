//! The monitor's charts.

use parity_report::monitor::{Day, Summary};
use parity_report::{amount, percent};

use crate::chart::{Point, Trend};
use crate::inline::html;
use crate::widgets::bar;

const MAX_FIELDS: usize = 4;
const MAX_BARS: usize = 10;

pub(super) fn charts(summary: &Summary) -> Vec<String> {
    let mut charts = vec![
        rolling(summary, "Rolling parity", |day| day.rolling.rate),
        rolling(summary, "Its lower bound", |day| day.rolling.bound),
    ];
    for drift in summary.drift.iter().take(MAX_FIELDS) {
        let points = summary
            .days
            .iter()
            .zip(&drift.by_day)
            .map(|(day, samples)| point(day, *samples as f64, *samples == 0));
        // An even top keeps the middle line on a whole number.
        let top = drift.by_day.iter().max().map_or(2, |most| most.next_multiple_of(2).max(2));
        let title = format!("Samples that differ in {}", drift.field);
        let spell = &|samples: f64| format!("{samples:.0}");
        charts.push(
            Trend { title: &title, points: points.collect(), range: [0.0, top as f64], spell }.to_html(),
        );
    }
    for (metric, title) in [("ms", "time"), ("memory", "memory"), ("tokens", "tokens"), ("cost", "cost")] {
        let own = summary.distributions.iter().filter(|it| it.metric == metric);
        let rows = own.map(|it| {
            (format!("{} {}", it.label, it.side.key()), it.spread.p50, amount(metric, it.spread.p50))
        });
        charts.push(bars(&format!("Median {title}"), rows.take(MAX_BARS).collect()));
    }
    charts.retain(|chart| !chart.is_empty());
    charts
}

fn rolling(summary: &Summary, title: &str, value: fn(&Day) -> Option<f64>) -> String {
    let points =
        summary.days.iter().filter_map(|day| Some(point(day, value(day)?, day.matched == day.samples)));
    let points: Vec<_> = points.collect();
    Trend { title, range: Trend::range_of_rates(&points), points, spell: &percent }.to_html()
}

fn point(day: &Day, value: f64, is_clean: bool) -> Point {
    let about = format!("{} of {} matched on {}", day.matched, day.samples, day.day);
    Point { value, day: day.day.clone(), about, status: if is_clean { "matched" } else { "diverged" } }
}

/// Each row has a name, a value, and that value in words.
fn bars(title: &str, rows: Vec<(String, f64, String)>) -> String {
    let most = rows.iter().map(|(_, value, _)| *value).fold(0.0, f64::max);
    if most <= 0.0 {
        return String::new();
    }
    let lines = rows.iter().map(|(name, value, spelled)| {
        format!(
            "<p class=\"plain\"><span>{}</span>{}<span>{spelled}</span></p>",
            html(name),
            bar(value / most)
        )
    });
    format!(
        "<figure class=\"chart bars\"><figcaption>{title}</figcaption>{}</figure>",
        lines.collect::<String>()
    )
}

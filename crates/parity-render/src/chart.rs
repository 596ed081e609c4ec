//! Charts as inline SVG, which need no script and take the page's colours.

use std::fmt::Write;

use crate::inline::html;
use crate::widgets;

const WIDTH: f64 = 420.0;
const HEIGHT: f64 = 170.0;
/// The edges of the plot, inside the room for the labels.
const LEFT: f64 = 50.0;
const RIGHT: f64 = WIDTH - 14.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = HEIGHT - 28.0;
/// With more points than this, only the line and the last point are drawn.
const MAX_MARKED: usize = 60;

/// One figure over time.
pub(crate) struct Trend<'a> {
    pub(crate) title: &'a str,
    /// The oldest first, at equal distances.
    pub(crate) points: Vec<Point>,
    /// The values at the bottom and at the top.
    pub(crate) range: [f64; 2],
    pub(crate) spell: &'a dyn Fn(f64) -> String,
}

pub(crate) struct Point {
    pub(crate) value: f64,
    /// Shown under the first point and the last.
    pub(crate) day: String,
    /// Shown when it is pointed at.
    pub(crate) about: String,
    /// Gives it its mark and its colour.
    pub(crate) status: &'static str,
}

impl Trend<'_> {
    /// For rates: from the fifth below the lowest up to the whole.
    pub(crate) fn range_of_rates(points: &[Point]) -> [f64; 2] {
        let lowest = points.iter().map(|point| point.value).fold(1.0, f64::min);
        [((lowest * 5.0).floor() / 5.0).clamp(0.0, 0.8), 1.0]
    }

    /// Empty without a point.
    pub(crate) fn to_html(&self) -> String {
        let (Some(first), Some(last)) = (self.points.first(), self.points.last()) else {
            return String::new();
        };
        let [title, from, to] = [self.title, &(self.spell)(first.value), &(self.spell)(last.value)].map(html);
        let mut svg = format!(
            "<figure class=\"chart\"><figcaption>{title}</figcaption><svg viewBox=\"0 0 {WIDTH} {HEIGHT}\" \
             role=\"img\" aria-label=\"{title}: from {from} to {to}\">"
        );
        let [low, high] = self.range;
        for value in [low, f64::midpoint(low, high), high] {
            let (y, label) = (self.y(value), html(&(self.spell)(value)));
            let _ = write!(svg, "<path class=\"grid\" d=\"M{LEFT} {y:.1}H{RIGHT}\"></path>");
            let _ = write!(
                svg,
                "<text x=\"{}\" y=\"{:.1}\" text-anchor=\"end\">{label}</text>",
                LEFT - 8.0,
                y + 4.0
            );
        }
        for (x, anchor, point) in [(LEFT, "start", first), (RIGHT, "end", last)] {
            let (y, day) = (HEIGHT - 6.0, html(&point.day));
            let _ = write!(svg, "<text x=\"{x}\" y=\"{y}\" text-anchor=\"{anchor}\">{day}</text>");
        }
        let places: Vec<_> =
            self.points.iter().enumerate().map(|(at, point)| [self.x(at), self.y(point.value)]).collect();
        let line: Vec<_> = places.iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
        let _ = write!(svg, "<polyline class=\"line\" points=\"{}\"></polyline>", line.join(" "));
        let unmarked = if places.len() > MAX_MARKED { places.len() - 1 } else { 0 };
        for (point, place) in self.points.iter().zip(places).skip(unmarked) {
            svg.push_str(&self.mark(point, place));
        }
        svg + "</svg></figure>"
    }

    /// A dot where all was well, and a cross where it was not.
    fn mark(&self, point: &Point, [x, y]: [f64; 2]) -> String {
        let (tone, _) = widgets::tone(point.status);
        let shape = if matches!(tone, "bad" | "unsure") {
            "m-3 -3l6 6m0 -6l-6 6"
        } else {
            "m-2 0a2 2 0 1 0 4 0a2 2 0 1 0 -4 0"
        };
        let about = html(&format!("{}: {}", (self.spell)(point.value), point.about));
        format!("<path class=\"mark {tone}\" d=\"M{x:.1} {y:.1}{shape}\"><title>{about}</title></path>")
    }

    fn x(&self, at: usize) -> f64 {
        let share = if self.points.len() == 1 { 1.0 } else { at as f64 / (self.points.len() - 1) as f64 };
        LEFT + (RIGHT - LEFT) * share
    }

    fn y(&self, value: f64) -> f64 {
        let [low, high] = self.range;
        let share = if high > low { ((value - low) / (high - low)).clamp(0.0, 1.0) } else { 0.0 };
        BOTTOM - (BOTTOM - TOP) * share
    }
}

//! The runs that came before a report, as charts and as a table.

use minijinja::value::Serde;
use minijinja::{Error, context};

use crate::book::pages::Chapter;
use crate::book::source::Repository;
use crate::chart::{Point, Trend};
use crate::entry::Push;
use crate::templates::Parts;
use crate::words;

/// `None` for a first push.
pub(crate) fn chapter(
    parts: &Parts,
    pushes: &[&Push],
    repository: Repository<'_>,
) -> Result<Option<Chapter>, Error> {
    if pushes.len() < 2 {
        return Ok(None);
    }
    let mut chapter = Chapter::new("History", "history").counting(pushes.len());
    chapter.block(&charts(pushes));
    chapter.table(&["Commit", "Verdict", "Parity", "Coverage", "Day"]);
    for push in pushes.iter().rev() {
        let values = context! {
            push => Serde(push),
            commit_link => repository.link("commit", &push.commit),
            run_link => push.run_id.and_then(|id| repository.link("actions/runs", id)),
        };
        chapter.row(&parts.render("push_row", values)?);
    }
    Ok(Some(chapter))
}

pub(crate) fn charts(pushes: &[&Push]) -> String {
    let chart = |title, rate: fn(&Push) -> Option<f64>| {
        let point = |push: &&Push| {
            let (day, status) = (words::day(&push.published_at), push.verdict.as_str());
            let about = format!("{status} at {}, {day}", words::short_commit(&push.commit));
            Some(Point { value: rate(push)?, day, about, status })
        };
        let points: Vec<_> = pushes.iter().filter_map(point).collect();
        Trend { title, range: Trend::range_of_rates(&points), points, spell: &words::percent }.to_html()
    };
    let parity = chart("Parity rate, run by run", |push| push.parity_rate);
    let coverage = chart("Inventory coverage, run by run", |push| push.inventory_coverage);
    let code = chart("Coverage of legacy's code, run by run", |push| push.code_coverage);
    format!("<div class=\"charts\">{parity}{coverage}{code}</div>")
}

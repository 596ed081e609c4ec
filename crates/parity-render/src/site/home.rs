//! The home page: how far the migration has come, and what is under way.

use std::cmp::Reverse;

use minijinja::value::Serde;
use minijinja::{Error, context};

use super::{Listed, Site, badge};
use crate::book::history;
use crate::book::pages::{Chapter, Page};
use crate::templates::Parts;
use crate::words;

pub(super) struct Section<'a> {
    pub(super) title: &'static str,
    pub(super) listed: Vec<&'a Listed>,
}

/// The sections that have a report, with the newest first in each.
pub(super) fn sections(listed: &[Listed]) -> Vec<Section<'_>> {
    let title_of = |it: &Listed| match (&it.entry.branch, it.entry.pull_request) {
        (_, Some(_)) => "Open pull requests",
        (Some(_), _) => "Branches",
        _ => "Reports",
    };
    let section = |title| {
        let mut listed: Vec<_> = listed.iter().filter(|it| title_of(it) == title).collect();
        listed.sort_by_key(|Listed { entry, is_headline, folder }| {
            (!is_headline, Reverse(entry.pull_request), Reverse(&entry.latest.published_at), folder)
        });
        Section { title, listed }
    };
    let sections = ["Branches", "Open pull requests", "Reports"].map(section);
    sections.into_iter().filter(|section| !section.listed.is_empty()).collect()
}

pub(super) fn pages(site: &Site<'_>, sections: &[Section<'_>]) -> Result<Vec<Page>, Error> {
    let (parts, mut chapter) = (Parts::new()?, Chapter::new("Home", "index"));
    let mut headlines: Vec<_> =
        sections.iter().flat_map(|it| &it.listed).filter(|it| it.is_headline).collect();
    headlines.sort_by_key(|it| it.entry.label());
    if headlines.is_empty() {
        chapter.block(&parts.render("no_headline", context! {})?);
    }
    for Listed { folder, entry, .. } in &headlines {
        let (before, latest) = (entry.earlier.last(), &entry.latest);
        let values = context! {
            label => entry.label(),
            folder,
            latest => Serde(latest),
            parity_change => words::movement(before.and_then(|it| it.parity_rate), latest.parity_rate),
            coverage_change => words::movement(before.and_then(|it| it.inventory_coverage), latest.inventory_coverage),
            code => latest.code_coverage,
            code_change => words::movement(before.and_then(|it| it.code_coverage), latest.code_coverage),
        };
        chapter.block(&parts.render("headline", values)?);
        chapter.block(&history::charts(&entry.pushes().collect::<Vec<_>>()));
    }
    for section in sections.iter().rev() {
        let others = section.listed.iter().filter(|it| !it.is_headline);
        for (index, Listed { folder, entry, .. }) in others.enumerate() {
            if index == 0 {
                chapter.block(&format!("<h2>{}</h2>", section.title));
                chapter.sortable_table(&["Report", "Verdict", "Parity", "Coverage", "Day"]);
            }
            let values = context! { label => entry.label(), folder, latest => Serde(&entry.latest), changes => &entry.changes };
            chapter.row(&parts.render("listed_row", values)?);
        }
    }
    for (index, Listed { folder, entry, .. }) in headlines.iter().enumerate() {
        let files: Vec<_> = badge::all(&entry.latest).into_iter().map(|(name, _)| name).collect();
        let values = context! { is_first => index == 0, folder, files, url => site.url.unwrap_or("SITE/") };
        chapter.block(&parts.render("badges", values)?);
    }
    Ok(chapter.into_pages("<h1 class=\"unseen\">Home</h1>"))
}

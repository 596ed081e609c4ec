//! A site of many reports: one book, built a report at a time.
//!
//! mdBook's time grows with the square of its pages. So a report's pages are built on their own, and
//! they load the sidebar and the styles from the root, which is built from the reports' entries alone.

mod badge;
mod home;

pub use crate::entry::{Entry, Push};
use parity_report::Report;

use crate::Error;
use crate::book::mdbook::{self, Item};
use crate::book::pages::Page;
use crate::book::search::Index;
use crate::book::{self, Files, Rendered, Setting};

pub struct Site<'a> {
    pub title: &'a str,
    /// Its address, ending in `/`, where that is known.
    pub url: Option<&'a str>,
    /// The repository's page.
    pub repository: Option<&'a str>,
}

#[derive(Debug, Clone)]
pub struct Listed {
    /// From the site's root.
    pub folder: String,
    pub entry: Entry,
    /// Whether it says how far the migration has come, as the default branch's report does.
    pub is_headline: bool,
}

impl Site<'_> {
    /// The files of one report's folder, by their paths from the site's root. Its entry learns their size.
    pub fn report_files(
        &self,
        report: &Report,
        Listed { folder, entry, .. }: &mut Listed,
    ) -> Result<Files, Error> {
        let setting = Setting {
            subject: Some(entry.label()),
            home: Some("../".repeat(folder.split('/').count()) + "index.html"),
            repository: self.repository,
            pull_request: entry.pull_request,
            pushes: entry.pushes().collect(),
        };
        let Rendered { pages, search } = book::render(report, &setting)?;
        let placed = pages.into_iter().map(|page| Page { name: format!("{folder}/{}", page.name), ..page });
        let items = [stub("Home".to_owned(), "index".to_owned())].into_iter().chain(placed.map(Item::Page));
        let mut files = mdbook::build(self.title, items.collect())?;
        files.retain(|(path, _)| path.starts_with(&format!("{folder}/")));
        let own = [search].into_iter().chain(badge::all(&entry.latest));
        files.extend(own.map(|(name, content)| (format!("{folder}/{name}"), content)));
        entry.bytes = files.iter().map(|(_, content)| content.len() as u64).sum();
        Ok(files)
    }

    /// The files at the root: the home page, the sidebar, and what all pages share.
    pub fn root_files(&self, listed: &[Listed]) -> Result<Files, Error> {
        let sections = home::sections(listed);
        let mut items: Vec<_> = home::pages(self, &sections)?.into_iter().map(Item::Page).collect();
        let mut search = Index::default();
        for section in &sections {
            items.push(Item::Heading(section.title));
            for Listed { folder, entry, .. } in &section.listed {
                let (_, mark) = crate::widgets::tone(entry.latest.verdict.as_str());
                items.push(stub(format!("{mark} {}", entry.label()), format!("{folder}/index")));
                search.add(&entry.label(), &format!("{folder}/index.html"), &entry.latest.counts);
            }
        }
        let mut files = mdbook::build(self.title, items)?;
        files.retain(|(path, _)| !path.ends_with("/index.html"));
        let searchable =
            sections.iter().flat_map(|section| &section.listed).filter(|it| it.entry.shares_the_site());
        let reports: Vec<_> = searchable.map(|it| (it.folder.as_str(), it.is_headline)).collect();
        files.push(search.into_file("", &reports));
        Ok(files)
    }
}

/// Gives a page its line in the sidebar. What mdBook builds for it is thrown away.
fn stub(title: String, name: String) -> Item {
    Item::Page(Page { title, name, text: String::new() })
}

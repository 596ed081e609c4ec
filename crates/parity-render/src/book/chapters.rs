//! Which chapters a report has, and the links between them.

use std::collections::HashMap;

use minijinja::value::{Serde, Value};
use minijinja::{Error, context};
use parity_report::{Difference, Report, SourceLine, Subject};

use super::pages::{Chapter, Page};
use super::search::Index;
use super::source::Repository;
use crate::book::history;
use crate::diff_view::DiffView;
use crate::entry::Push;
use crate::templates::Parts;

/// What the pages say about where their report stands in a site.
#[derive(Default)]
pub(crate) struct Setting<'a> {
    /// Such as a pull request's number and title.
    pub(crate) subject: Option<String>,
    /// The link to the home page.
    pub(crate) home: Option<String>,
    /// In place of the one that the report names.
    pub(crate) repository: Option<&'a str>,
    pub(crate) pull_request: Option<u64>,
    /// The oldest first, and this report's last.
    pub(crate) pushes: Vec<&'a Push>,
}

pub(crate) struct Rendered {
    pub(crate) pages: Vec<Page>,
    pub(crate) search: (String, Vec<u8>),
}

pub(super) struct Book<'a> {
    pub(super) report: &'a Report,
    pub(super) repository: Repository<'a>,
    pub(super) search: Index,
    parts: Parts,
    /// The fullest account of each layer, case and row.
    links: HashMap<(Subject, &'a str), String>,
}

pub(crate) fn render(report: &Report, setting: &Setting<'_>) -> Result<Rendered, Error> {
    let repository = Repository::at(setting.repository.or(report.repository.as_deref()));
    let mut book =
        Book { report, repository, search: Index::default(), parts: Parts::new()?, links: HashMap::new() };
    // A chapter is made after those that it links to.
    let layers = book.layers()?;
    let [differences, unproven, gaps, review] = book.details()?;
    let cases = book.cases()?;
    let inventory = report.inventory.as_ref().map(|table| book.inventory(table)).transpose()?;
    let corrections = report.corrections.as_ref().map(|table| book.corrections(table)).transpose()?;
    let earlier = history::chapter(&book.parts, &setting.pushes, repository)?;
    let chapters = [
        Some(book.overview()?),
        book.weakening()?,
        book.since_base()?,
        book.causes()?,
        book.exploration()?,
        differences,
        unproven,
        layers,
        inventory,
        book.code_coverage()?,
        corrections,
        book.overlooked()?,
        book.audit()?,
        gaps,
        review,
        cases,
        earlier,
    ];
    let chapters: Vec<_> = chapters.into_iter().flatten().collect();
    let tabs: Value = chapters
        .iter()
        .map(|it| context! { title => it.title, name => it.name, count => it.count })
        .collect();
    let pull_request = setting.pull_request.and_then(|number| repository.link("pull", number));
    let mut pages = Vec::new();
    for chapter in chapters {
        let top = context! {
            tabs => tabs.clone(),
            current => chapter.name,
            title => chapter.title,
            subject => setting.subject.clone(),
            home => setting.home.clone(),
            pull_request => pull_request.clone(),
        };
        pages.extend(chapter.into_pages(&book.part("top", top)?));
    }
    Ok(Rendered { pages, search: book.search.into_file(setting.subject.as_deref().unwrap_or_default(), &[]) })
}

impl<'a> Book<'a> {
    pub(super) fn link(&self, about: Subject, name: &'a str) -> Option<String> {
        self.links.get(&(about, name)).cloned()
    }

    /// Makes `link` the place of a thing for other chapters and for the search, unless it has one.
    pub(super) fn place(&mut self, (about, name): (Subject, &'a str), link: String, text: &str) {
        if !self.links.contains_key(&(about, name)) {
            self.search.add(name, &link, text);
            self.links.insert((about, name), link);
        }
    }

    pub(super) fn part(&self, name: &str, values: Value) -> Result<String, Error> {
        self.parts.render(name, values)
    }

    pub(super) fn source(&self, source: &SourceLine) -> Value {
        self.repository.line(self.report, source)
    }

    pub(super) fn difference(&self, difference: &Difference, rows: usize) -> Result<String, Error> {
        self.part("difference", context! { view => Serde(DiffView::new(difference, rows)) })
    }

    /// `None` for a chapter with nothing in it.
    pub(super) fn chapter(title: &'static str, name: &'static str, count: usize) -> Option<Chapter> {
        (count > 0).then(|| Chapter::new(title, name).counting(count))
    }
}

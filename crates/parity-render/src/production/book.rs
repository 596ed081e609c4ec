//! Documents as the chapters of a book.

use std::path::Path;

use super::{Body, Document, Item};
use crate::Error;
use crate::book::pages::Chapter;
use crate::book::search::Index;
use crate::book::{folder, mdbook};
use crate::inline::{self, html};
use crate::widgets::{badge, tone};

/// Puts the book in place of `place` once it is whole. The first document is its first page.
pub fn write_book(documents: &[Document], place: &Path) -> Result<(), Error> {
    let (mut items, mut search) = (Vec::new(), Index::default());
    for document in documents {
        let tab = |other: &Document| {
            let current = if other.name == document.name { " aria-current=\"page\"" } else { "" };
            format!("<a href=\"{}.html\"{current}>{}</a>", other.name, other.title)
        };
        let tabs: String = documents.iter().map(tab).collect();
        let top = format!("<nav class=\"tabs\">{tabs}</nav>\n<h1 class=\"unseen\">{}</h1>", document.title);
        items.extend(chapter(document, &mut search).into_pages(&top).into_iter().map(mdbook::Item::Page));
    }
    let mut files = mdbook::build("Parity in production", items)?;
    files.push(search.into_file("", &[]));
    folder::replace(place, &files)
}

fn chapter(document: &Document, search: &mut Index) -> Chapter {
    let mut chapter = Chapter::new(document.title, document.name);
    let (verdict, headline) = (document.tone.as_str(), prose(&document.headline));
    let word = format!("{} {}", tone(verdict).1, document.word);
    chapter.block(&format!(
        "<div class=\"verdict {verdict}\"><p class=\"word\">{word}</p><p>{headline}</p></div>"
    ));
    let mut charts = Some(&document.charts).filter(|charts| !charts.is_empty());
    for section in document.sections() {
        if let Some(charts) = charts.take_if(|_| matches!(section.body, Body::Table(..))) {
            chapter.block(&format!("<div class=\"charts\">{}</div>", charts.concat()));
        }
        chapter.block(&format!("<h2>{}</h2>", section.title));
        match &section.body {
            Body::Items(items) => {
                let link = chapter.block(&format!(
                    "<ul class=\"problems\">{}</ul>",
                    items.iter().map(item).collect::<String>()
                ));
                items.iter().for_each(|item| search.add(&item.text, &link, &item.details.join(" ")));
            }
            Body::Table(columns, rows) => {
                if rows.len() > 8 {
                    chapter.sortable_table(columns)
                } else {
                    chapter.table(columns)
                }
                for row in rows {
                    let link = chapter.row(&cells(columns, row));
                    search.add(&row[0], &link, section.title);
                }
            }
        }
    }
    chapter
}

fn prose(text: &str) -> String {
    inline::to_html(&inline::prose(text))
}

fn item(item: &Item) -> String {
    let details: String = item.details.iter().map(|line| format!("<li>{}</li>", prose(line))).collect();
    let details = if details.is_empty() { details } else { format!("<ul>{details}</ul>") };
    format!("<li>{} {}{details}</li>", badge(item.status), prose(&item.text))
}

fn cells(columns: &[&str], row: &[String]) -> String {
    let rest = columns.iter().zip(row).skip(1).map(|(column, cell)| {
        let class =
            if cell.starts_with(|first: char| first.is_ascii_digit()) { " class=\"number\"" } else { "" };
        format!("<td data-label=\"{column}\"{class}>{}</td>", html(cell))
    });
    format!("<tr><td>{}</td>{}</tr>", html(&row[0]), rest.collect::<String>())
}

//! What the search finds. Each report has its own list, so publishing one leaves the others alone.

use serde_json::json;

/// How much of an item's text is searched.
const MAX_TEXT_BYTES: usize = 240;

/// A title, a link and a text for each item.
#[derive(Default)]
pub(crate) struct Index(Vec<[String; 3]>);

impl Index {
    pub(crate) fn add(&mut self, title: &str, link: &str, text: &str) {
        let short = |text: &str| crate::visible::line(&text[..text.floor_char_boundary(MAX_TEXT_BYTES)]);
        self.0.push([short(title), link.to_owned(), short(text)]);
    }

    /// A script, since a page that is opened from disk may not fetch data.
    ///
    /// `reports` are the folders that have a list of their own, each with whether the home page searches it at once.
    pub(crate) fn into_file(self, title: &str, reports: &[(&str, bool)]) -> (String, Vec<u8>) {
        let list = json!({ "title": title, "items": self.0, "reports": reports });
        ("search.js".to_owned(), format!("paritySearch({list});\n").into_bytes())
    }
}

//! Spreads a chapter's parts over as many pages as their size needs.

/// A page is closed once it has this much text, so that a browser can always open it.
const PAGE_BYTES: usize = 400 << 10;

pub(super) struct Page {
    pub(super) title: String,
    /// The file's name without its ending.
    pub(super) name: String,
    pub(super) text: String,
    /// Whether it goes on with the chapter of the page before it.
    pub(super) is_continuation: bool,
}

pub(super) struct Chapter {
    pages: Vec<Page>,
    /// What begins and ends the table that is open, which a page break repeats.
    table: Option<(String, &'static str)>,
}

impl Chapter {
    /// `title` is our own text, and is not escaped.
    pub(super) fn new(title: &str, name: &str) -> Self {
        let first = Page {
            title: title.to_owned(),
            name: name.to_owned(),
            text: format!("# {title}\n\n"),
            is_continuation: false,
        };
        Self { pages: vec![first], table: None }
    }

    /// Adds a block, and returns the address of the page that it landed on.
    pub(super) fn block(&mut self, block: &str) -> String {
        self.close_table();
        let page = self.page_with_room();
        page.text.extend([block.trim_end(), "\n\n"]);
        format!("{}.html", page.name)
    }

    /// Begins a table whose rows are to follow. `columns` are our own text.
    pub(super) fn table(&mut self, columns: &[&str]) {
        self.close_table();
        let head = format!(
            "<div class=\"table-wrapper\"><table>\n<thead><tr><th>{}</th></tr></thead><tbody>\n",
            columns.join("</th><th>")
        );
        self.page_with_room().text.push_str(&head);
        self.table = Some((head, "</tbody></table></div>\n\n"));
    }

    /// Adds a row, and returns the address of the page that it landed on.
    pub(super) fn row(&mut self, row: &str) -> String {
        let page = self.page_with_room();
        page.text.extend([row.trim_end(), "\n"]);
        format!("{}.html", page.name)
    }

    pub(super) fn into_pages(mut self) -> Vec<Page> {
        self.close_table();
        self.pages
    }

    fn close_table(&mut self) {
        if let (Some((_, end)), Some(page)) = (self.table.take(), self.pages.last_mut()) {
            page.text.push_str(end);
        }
    }

    fn page_with_room(&mut self) -> &mut Page {
        let count = self.pages.len();
        if self.pages[count - 1].text.len() >= PAGE_BYTES {
            let (head, end) = self.table.clone().unwrap_or_default();
            self.pages[count - 1].text.push_str(end);
            let title = format!("{}, page {}", self.pages[0].title, count + 1);
            let name = format!("{}-{}", self.pages[0].name, count + 1);
            self.pages.push(Page {
                text: format!("# {title}\n\n{head}"),
                title,
                name,
                is_continuation: true,
            });
        }
        let last = self.pages.len() - 1;
        &mut self.pages[last]
    }
}

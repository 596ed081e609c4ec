//! Spreads a chapter's parts over as many pages as their size needs.

/// A page is closed once it has this much text, so that a browser can always open it.
const PAGE_BYTES: usize = 400 << 10;
const TABLE_END: &str = "</tbody></table></div>\n\n";

pub(crate) struct Page {
    pub(crate) title: String,
    /// The file's path without its ending.
    pub(crate) name: String,
    pub(crate) text: String,
}

pub(crate) struct Chapter {
    pub(crate) title: &'static str,
    pub(crate) name: &'static str,
    /// How many things it lists, for its tab.
    pub(crate) count: Option<usize>,
    texts: Vec<String>,
    /// What begins the table that is open, which a page break repeats.
    table: Option<String>,
}

impl Chapter {
    pub(crate) fn new(title: &'static str, name: &'static str) -> Self {
        Self { title, name, count: None, texts: vec![String::new()], table: None }
    }

    pub(crate) fn counting(self, count: usize) -> Self {
        Self { count: Some(count), ..self }
    }

    /// Adds a block, and returns the address of the page that it landed on.
    pub(crate) fn block(&mut self, block: &str) -> String {
        self.close_table();
        self.add(block, "\n\n")
    }

    /// Begins a table whose rows are to follow. `columns` are our own text.
    pub(crate) fn table(&mut self, columns: &[&str]) {
        self.open_table("stacked", columns);
    }

    /// A table that the reader can filter and sort.
    pub(crate) fn sortable_table(&mut self, columns: &[&str]) {
        self.open_table("stacked sortable", columns);
    }

    /// Adds a row, and returns the address of the page that it landed on.
    pub(crate) fn row(&mut self, row: &str) -> String {
        self.add(row, "\n")
    }

    /// Each page begins with `top`, and with links to the chapter's other pages.
    pub(crate) fn into_pages(mut self, top: &str) -> Vec<Page> {
        self.close_table();
        let count = self.texts.len();
        let texts = std::mem::take(&mut self.texts).into_iter().zip(1..);
        let page = |(text, number): (String, usize)| {
            let link = |other| match other {
                _ if other == number => format!(" <b>{other}</b>"),
                _ => format!(" <a href=\"{}.html\">{other}</a>", self.page_name(other)),
            };
            let pager = (count > 1).then(|| {
                format!("<p class=\"pager\">Page{}</p>\n\n", (1..=count).map(link).collect::<String>())
            });
            let title =
                if number == 1 { self.title.to_owned() } else { format!("{}, page {number}", self.title) };
            let text = format!("{}\n\n{}{text}", top.trim_end(), pager.unwrap_or_default());
            Page { title, name: self.page_name(number), text }
        };
        texts.map(page).collect()
    }

    fn page_name(&self, number: usize) -> String {
        if number == 1 { self.name.to_owned() } else { format!("{}-{number}", self.name) }
    }

    fn open_table(&mut self, class: &str, columns: &[&str]) {
        let head = format!(
            "<div class=\"table-wrapper\"><table class=\"{class}\">\n<thead><tr><th>{}</th></tr></thead><tbody>\n",
            columns.join("</th><th>")
        );
        self.close_table();
        self.add(&head, "\n");
        self.table = Some(head);
    }

    fn close_table(&mut self) {
        if let (Some(_), Some(text)) = (self.table.take(), self.texts.last_mut()) {
            text.push_str(TABLE_END);
        }
    }

    fn add(&mut self, part: &str, end: &str) -> String {
        if self.texts.last().is_some_and(|text| text.len() >= PAGE_BYTES) {
            let head = self.table.clone();
            self.close_table();
            self.texts.push(head.clone().unwrap_or_default());
            self.table = head;
        }
        self.texts.last_mut().into_iter().for_each(|text| text.extend([part.trim_end(), end]));
        format!("{}.html", self.page_name(self.texts.len()))
    }
}

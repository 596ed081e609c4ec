//! Tables and typed rows, as every engine gives them.

use std::io::Write;

use crate::Result;

/// The tables that stand for a database's schema and for its sequences.
pub(crate) const SCHEMA: &str = "_schema";
pub(crate) const SEQUENCES: &str = "_sequences";
/// The field that says what became of a row.
pub(crate) const CHANGE: &str = "_change";
/// The keys of the objects that stand for values which JSON has no type for.
const TAGS: [&str; 5] = ["_json", "_bytes", "_hex", "_text_hex", "_real"];
/// No JSON text holds this byte.
const CELL_END: u8 = 0x1f;

pub trait Reader {
    fn tables(&self) -> &[Table];

    /// Gives each row of the table with this index, in any order.
    fn rows(&mut self, table: usize, take: &mut dyn FnMut(&Row) -> Result<()>) -> Result<()>;
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    pub name: String,
    pub columns: Vec<String>,
    /// The columns of its primary key.
    pub key: Vec<String>,
    /// Whether the engine knows, without reading them, that its rows are the seed's.
    pub is_as_seeded: bool,
}

impl Table {
    /// One of the database's own.
    pub(crate) fn new(name: &str, columns: &[String], key: &[String]) -> Self {
        let all = |names: &[String]| names.iter().map(|name| unreserved(name)).collect();
        Self { name: unreserved(name), columns: all(columns), key: all(key), is_as_seeded: false }
    }

    /// One that is made up. The first of its columns is its key.
    pub(crate) fn listing(name: &str, columns: &[&str]) -> Self {
        let columns: Vec<_> = columns.iter().map(|name| (*name).to_owned()).collect();
        Self { name: name.to_owned(), key: columns[..1].to_vec(), columns, is_as_seeded: false }
    }

    pub(crate) fn schema() -> Self {
        Self::listing(SCHEMA, &["name", "definition"])
    }
}

/// A name that could be taken for one of parity's gets another underscore.
fn unreserved(name: &str) -> String {
    let is_reserved = name.starts_with('_')
        && [SCHEMA, SEQUENCES, CHANGE].iter().any(|own| name.trim_start_matches('_') == &own[1..]);
    if is_reserved { format!("_{name}") } else { name.to_owned() }
}

/// The values of one row, each as JSON. Values that differ in type differ as JSON too.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Row(pub(crate) Vec<u8>);

impl Row {
    pub fn cells(&self) -> impl Iterator<Item = &[u8]> {
        self.0.split_inclusive(|byte| *byte == CELL_END).map(|cell| &cell[..cell.len() - 1])
    }

    pub(crate) fn of_texts(texts: &[&str]) -> Self {
        let mut row = Self::default();
        texts.iter().for_each(|text| row.push_text(text.as_bytes()));
        row
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    /// A value that is JSON already.
    pub(crate) fn push_raw(&mut self, json: impl AsRef<[u8]>) {
        self.0.extend_from_slice(json.as_ref());
        self.0.push(CELL_END);
    }

    pub(crate) fn push_null(&mut self) {
        self.push_raw("null");
    }

    pub(crate) fn push_integer(&mut self, number: i64) {
        let _ = write!(self.0, "{number}");
        self.0.push(CELL_END);
    }

    pub(crate) fn push_text(&mut self, bytes: &[u8]) {
        match str::from_utf8(bytes) {
            Ok(text) => {
                let _ = serde_json::to_writer(&mut self.0, text);
                self.0.push(CELL_END);
            }
            Err(_) => self.push_tagged("_text_hex", &quoted(&hex::encode(bytes))),
        }
    }

    /// They stay text where they can, so that people can read them and secrets are found in them.
    pub(crate) fn push_bytes(&mut self, bytes: &[u8]) {
        match str::from_utf8(bytes) {
            Ok(text) => self.push_tagged("_bytes", &quoted(text)),
            Err(_) => self.push_tagged("_hex", &quoted(&hex::encode(bytes))),
        }
    }

    /// `among_integers` says that its column may also hold integers, from which a whole one must differ.
    pub(crate) fn push_real(&mut self, number: f64, among_integers: bool) {
        let text = format!("{number:?}");
        if !number.is_finite() {
            self.push_tagged("_real", &quoted(&text));
        } else if among_integers && number.fract() == 0.0 {
            self.push_tagged("_real", &text);
        } else {
            self.push_raw(text);
        }
    }

    /// The valid text of a JSON column. JSON's `null` must differ from SQL's, and its strings from plain text.
    pub(crate) fn push_json(&mut self, json: &str) {
        let json = json.trim_ascii();
        let first_key = json.strip_prefix('{').and_then(|rest| rest.split('"').nth(1));
        if json.starts_with(['{', '[']) && !first_key.is_some_and(|key| TAGS.contains(&key)) {
            self.push_raw(json);
        } else {
            self.push_tagged("_json", json);
        }
    }

    fn push_tagged(&mut self, tag: &str, json: &str) {
        self.push_raw(format!("{{\"{tag}\":{json}}}"));
    }
}

pub(crate) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

//! The places that a row's `source_ref` names.

/// One part of a `source_ref`, such as `a.py:12`, `a.py#L3`, `a.py::f` or `a.py (f)`.
pub struct SourcePlace<'a> {
    pub text: &'a str,
    /// `None` for an address, and for a bare number, which is one more line of the file before it.
    pub file: Option<&'a str>,
    pub line: Option<usize>,
}

pub fn source_places(source_ref: &str) -> impl Iterator<Item = SourcePlace<'_>> {
    source_ref.split([';', ',', '\n']).map(str::trim).filter(|text| !text.is_empty()).map(|text| {
        let (file, rest) = text.split_once([':', '#']).unwrap_or((text, ""));
        let file = file.split(" (").next().unwrap_or_default().trim();
        let file = file.trim_matches(['\'', '`']).trim_start_matches("./").trim_end_matches('/');
        let is_file = !text.contains("://") && !file.chars().all(|it| it.is_ascii_digit() || it == '-');
        let line = rest.trim_start_matches('L').split(|it: char| !it.is_ascii_digit()).next();
        SourcePlace { text, file: is_file.then_some(file), line: line.and_then(|line| line.parse().ok()) }
    })
}

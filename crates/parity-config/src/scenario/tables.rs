//! The settings of the formats `csv` and `fixed`.

use parity_diff::{CsvSettings, FieldType, FixedField, FixedLayout, Format};
use parity_files::Diagnostic;
use parity_files::files::Encoding;

use crate::keys::{Form, YamlKey, form, key};
use crate::yaml::{Fields, Node};

pub(super) const CSV: &[YamlKey] = &[key(
    "csv",
    || form::map(CSV_KEYS),
    "Reads [CSV](tables.md#csv), with settings that say how it is written.",
)
.required()];
const CSV_KEYS: &[YamlKey] = &[
    key(
        "delimiter",
        form::text,
        "The character between two cells, or `tab`. By default it comes from a first line such as `sep=;`, \
         or else it is the comma, semicolon, tab or pipe that fits best.",
    ),
    key(
        "header",
        form::flag,
        "Whether the first row names the columns, which is the default. With `false`, the columns are \
         `$[*]['#1']`, `$[*]['#2']` and so on.",
    ),
    key(
        "skip",
        form::whole,
        "How many lines come before the table. By default, up to 20 lines are taken for a title if each \
         fills at most half of the columns, or is shorter and followed by a blank line.",
    ),
    key(
        "decimal",
        || form::choice(&DECIMAL_MARKS),
        "The decimal mark, `\",\"` or `\".\"`, for `tolerance`, `sum`, `like` and filters. By default, each \
         column's first 1,000 rows decide it.",
    ),
    key(
        "encoding",
        form::text,
        "The text's encoding, such as `windows-1252` or `utf-16le`. A byte order mark overrides it. With \
         neither, cells are compared byte by byte.",
    ),
];
const DECIMAL_MARKS: [(&str, u8); 2] = [(".", b'.'), (",", b',')];
const MAX_SKIPPED: usize = 1000;

pub(super) const FIXED: &[YamlKey] = &[key(
    "fixed",
    || form::either([fields_form(), form::map(LAYOUT_KEYS)]),
    "Reads [fixed-width records](tables.md#fixed-width-records), by a list of fields or a map that has `fields`.",
)
.required()];
const LAYOUT_KEYS: &[YamlKey] = &[
    key(
        "fields",
        fields_form,
        "The fields of each record, in order. If you need no other key, `fixed` can be this list itself.",
    )
    .required(),
    key(
        "encoding",
        || form::choice(&IS_EBCDIC),
        "The encoding of text and zoned numbers: `ascii`, the default, or `ebcdic`, which is shown as code \
         page 037.",
    ),
    key(
        "lines",
        form::flag,
        "Whether a line end follows each record. By default one does, unless the file is EBCDIC or has a \
         packed field.",
    ),
];
const FIELD_KEYS: &[YamlKey] = &[
    key("name", form::text, "The name that paths and keys use for the field.").required(),
    key("width", form::whole, "The width of the field, in bytes.").required(),
    key(
        "type",
        || form::choice(&FieldType::NAMES),
        "How the field is read. `text`, the default, drops the spaces at its end. `zoned` is digits, with \
         any sign in the last digit or before or after the digits. `packed` is COBOL's `COMP-3`.",
    ),
    key("scale", form::whole, "How many of a number's digits come after its decimal point."),
];
const IS_EBCDIC: [(&str, bool); 2] = [("ascii", false), ("ebcdic", true)];
const MAX_WIDTH: usize = 1 << 20;
const MAX_SCALE: usize = 100;

fn fields_form() -> Form {
    form::named("fields", form::filled_list(form::map(FIELD_KEYS)))
}

pub(super) fn csv(outer: &Fields<'_>) -> Result<Format, Diagnostic> {
    outer.required("csv", |node, what| {
        let fields = Fields::of(node, what, CSV_KEYS)?;
        let settings = CsvSettings {
            delimiter: fields.read("delimiter", delimiter)?,
            header: fields.read("header", Node::flag)?,
            skip: fields.read("skip", |node, what| within(node, what, 0, MAX_SKIPPED))?,
            decimal: fields.read("decimal", |node, what| node.choice(what, &DECIMAL_MARKS))?,
            encoding: fields.read("encoding", crate::values::encoding)?.map(|Encoding(it)| it),
        };
        Ok(Format::Csv(Box::leak(settings.into())))
    })
}

fn delimiter(node: &Node, what: &str) -> Result<u8, Diagnostic> {
    match node.text(what)?.as_bytes() {
        b"tab" | br"\t" => Ok(b'\t'),
        [mark] if !b"\"\r\n".contains(mark) => Ok(*mark),
        _ => Err(node
            .error(format!("{what} must be one ASCII character, and no quote or line end"))
            .help("write it in quotes, such as `\";\"`, or write `tab`")),
    }
}

pub(super) fn fixed(outer: &Fields<'_>) -> Result<Format, Diagnostic> {
    outer.required("fixed", |node, what| {
        let (fields, is_ebcdic, has_lines) = if node.as_list().is_some() {
            (read_fields(node, what)?, None, None)
        } else {
            let layout = Fields::of(node, what, LAYOUT_KEYS)?;
            let is_ebcdic = layout.read("encoding", |node, what| node.choice(what, &IS_EBCDIC))?;
            (layout.required("fields", read_fields)?, is_ebcdic, layout.read("lines", Node::flag)?)
        };
        let is_ebcdic = is_ebcdic.unwrap_or(false);
        let is_text = !is_ebcdic && fields.iter().all(|field| field.kind != FieldType::Packed);
        Ok(Format::Fixed(Box::leak(
            FixedLayout { fields, is_ebcdic, has_lines: has_lines.unwrap_or(is_text) }.into(),
        )))
    })
}

fn read_fields(node: &Node, what: &str) -> Result<Vec<FixedField>, Diagnostic> {
    let mut all: Vec<FixedField> = Vec::new();
    for node in node.filled_list(what)? {
        let fields = Fields::of(node, "a field", FIELD_KEYS)?;
        let field = FixedField {
            name: fields.required("name", Node::filled)?,
            width: fields.required("width", |node, what| within(node, what, 1, MAX_WIDTH))?,
            kind: fields
                .read("type", |node, what| node.choice(what, &FieldType::NAMES))?
                .unwrap_or(FieldType::Text),
            scale: fields.read("scale", |node, what| within(node, what, 0, MAX_SCALE))?.unwrap_or(0),
        };
        if field.kind == FieldType::Text && field.scale > 0 {
            return Err(node.error("text has no `scale`").help("add `type: zoned` or `type: packed`"));
        }
        if all.iter().any(|earlier| earlier.name == field.name) {
            return Err(node
                .error(format!("the field `{}` is there twice", field.name))
                .help("give each field its own name"));
        }
        all.push(field);
    }
    Ok(all)
}

fn within(node: &Node, what: &str, least: usize, most: usize) -> Result<usize, Diagnostic> {
    let number = node.text(what)?.trim().parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| {
        node.error(format!("{what} must be a whole number from {least} to {most}")).help("correct it")
    })
}

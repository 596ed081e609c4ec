//! One sheet: its rows as records, and what else it says of its cells.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::cell::{Cells, string};
use super::formula::{self, Place};
use super::package::{Package, Xml, attribute, children, descendants, is_set, text_of};
use super::{filled, protection};
use crate::node::{Member, Node, Value};
use crate::read::Unreadable;
use crate::read::archive::sha256;

/// What a row takes in memory, even an empty one.
const ROW_BYTES: usize = 32;

/// The records, and the layout.
pub(super) fn read<'a>(
    package: &Package,
    part: &str,
    cells: &mut Cells<'a>,
) -> Result<(Node<'a>, Vec<Member<'a>>), Unreadable> {
    let arena = cells.arena;
    let mut comments = Vec::new();
    for part in package.related(part, "comments")? {
        let comment = |it: Xml<'_, '_>| {
            (it.attribute("ref").unwrap_or_default().to_owned(), Node::text(string(it), arena))
        };
        comments.extend(
            package.with_xml(&part, |root| Ok(Vec::from_iter(descendants(root, "comment").map(comment))))?,
        );
    }
    let addresses = package.relationships(part)?;
    let pictures =
        pictures(package, part)?.into_iter().map(|(cell, digest)| (cell, Node::text(digest, arena)));
    package.with_xml(part, |sheet| {
        if !sheet.tag_name().namespace().is_some_and(|it| it.ends_with("/main")) {
            return Err(Unreadable::new("a sheet that is not in the format's namespace").in_file(Some(part)));
        }
        let mut grid = grid(sheet, cells).map_err(|fault| fault.in_file(Some(part)))?;
        let header = take_header(&mut grid);
        let columns = header.iter().map(|(at, name)| (formula::letters(*at), Node::new(Value::String(name))));
        let at_cells = |list: &'static str, describe: &dyn Fn(Xml<'_, '_>) -> String| {
            let each = children(sheet, list).flat_map(|list| list.children()).filter_map(|it| {
                Some((
                    it.attribute("ref").or(it.attribute("sqref"))?.to_owned(),
                    Node::text(describe(it), arena),
                ))
            });
            each.collect()
        };
        let link = |link: Xml<'_, '_>| {
            let address = attribute(link, "id").and_then(|id| addresses.get(id)).map_or("", |it| &it.target);
            [address].into_iter().chain(link.attribute("location")).collect::<Vec<_>>().join("#")
        };
        let validation = |rule: Xml<'_, '_>| {
            let terms = [("type", "none"), ("operator", "between")]
                .map(|(key, usual)| rule.attribute(key).unwrap_or(usual));
            let limits = rule.children().filter(Xml::is_element).map(text_of).filter(|it| !it.is_empty());
            let force = if is_set(rule, "showErrorMessage") { "" } else { ", not enforced" };
            format!("{} {}{force}", terms.join(" "), Vec::from_iter(limits).join(" "))
        };
        let layout = [
            ("columns", columns.collect()),
            ("comments", comments),
            ("hidden", hidden(sheet).into_iter().map(|name| (name, Node::new(Value::Bool(true)))).collect()),
            ("links", at_cells("hyperlinks", &link)),
            ("merged", at_cells("mergeCells", &|_| "merged".to_owned())),
            ("pictures", pictures.collect()),
            ("validations", at_cells("dataValidations", &validation)),
        ];
        let mut layout = Vec::from_iter(layout.into_iter().filter_map(|(key, all)| filled(key, all, arena)));
        let protection = protection::of_sheet(sheet, &cells.unlocks);
        layout.extend(protection.map(|how| (&b"protected"[..], Node::text(how, arena))));
        Ok((records(grid, &header, cells)?, layout))
    })
}

/// The cell at which each begins, and its digest.
fn pictures(package: &Package, sheet: &str) -> Result<Vec<(String, String)>, Unreadable> {
    let mut all = Vec::new();
    for drawing in package.related(sheet, "drawing")? {
        let parts = package.relationships(&drawing)?;
        let picture = |blip: Xml<'_, '_>| {
            let from = blip.ancestors().find_map(|anchor| children(anchor, "from").next())?;
            let [column, row] =
                ["col", "row"].map(|key| text_of(children(from, key).next()?).parse::<u32>().ok());
            let bytes = package.part(&parts.get(attribute(blip, "embed")?)?.target)?;
            Some((
                format!("{}{}", formula::letters(i64::from(column?) + 1), i64::from(row?) + 1),
                sha256(bytes),
            ))
        };
        all.extend(
            package.with_xml(&drawing, |root| {
                Ok(Vec::from_iter(descendants(root, "blip").filter_map(picture)))
            })?,
        );
    }
    all.sort();
    Ok(all)
}

fn rows<'d, 't>(sheet: Xml<'d, 't>) -> impl Iterator<Item = Xml<'d, 't>> {
    children(sheet, "sheetData").flat_map(|data| children(data, "row"))
}

/// The cells that are not empty. A row or a cell that does not say where it stands follows the one before.
fn grid<'a>(sheet: Xml<'_, '_>, cells: &mut Cells<'a>) -> Result<BTreeMap<Place, Node<'a>>, Unreadable> {
    let (mut grid, mut shared, mut at) = (BTreeMap::new(), HashMap::new(), (0, 0));
    for row in rows(sheet) {
        // Excel calls a workbook damaged if its rows or its cells are out of order.
        let misplaced = || Unreadable::new("a row or a cell is out of order, or has an invalid address");
        let number = row.attribute("r").map_or(Some(at.0 + 1), |number| number.parse().ok());
        at = (number.filter(|it| *it > at.0 && formula::is_in_sheet((*it, 1))).ok_or_else(misplaced)?, 0);
        for cell in children(row, "c") {
            let place = cell.attribute("r").map_or(Some((at.0, at.1 + 1)), formula::place);
            at = place
                .filter(|it| it.0 == at.0 && *it > at && formula::is_in_sheet(*it))
                .ok_or_else(misplaced)?;
            let damaged =
                |how| Unreadable::new(format!("{how} in the cell {}{}", formula::letters(at.1), at.0));
            let mut value = cells.value(cell).ok_or_else(|| {
                damaged("a value that does not fit its declared type, or an unknown style,")
            })?;
            cells.spend(value.as_ref().and_then(Node::scalar_text).map_or(0, <[u8]>::len))?;
            if let Some(written) = children(cell, "f").next() {
                let text = formula_of(written, at, &mut shared)
                    .ok_or_else(|| damaged("a reference to a missing shared formula"))?;
                cells.spend(text.len())?;
                // Writers that cannot calculate put a zero or nothing.
                let is_placeholder = |it: &Node<'_>| {
                    cells.is_uncalculated
                        && matches!(it.value(), Value::Number("0") | Value::String(b"" | b"00:00:00"))
                };
                let result = value.filter(|it| !is_placeholder(it)).map(|it| (&b"value"[..], it));
                let members = [(&b"formula"[..], Node::text(text, cells.arena))].into_iter().chain(result);
                value = Some(Node::object(members.collect(), cells.arena));
            }
            grid.extend(value.map(|value| (at, value)));
        }
    }
    Ok(grid)
}

fn formula_of(
    written: Xml<'_, '_>,
    at: Place,
    shared: &mut HashMap<String, (String, Place)>,
) -> Option<String> {
    let text = formula::plain(&text_of(written));
    Some(match written.attribute("t") {
        None | Some("normal") => format!("={text}"),
        Some("shared") => {
            let id = written.attribute("si")?.to_owned();
            if !text.is_empty() {
                shared.insert(id.clone(), (text, at));
            }
            let (text, first) = shared.get(&id)?;
            format!("={}", formula::moved(text, (at.0 - first.0, at.1 - first.1)))
        }
        // An array's, or a data table's with the cells that it varies.
        Some(_) => {
            let terms = ["ref", "r1", "r2"].into_iter().filter_map(|key| written.attribute(key));
            format!("{{={text}}} in {}", Vec::from_iter(terms).join(" "))
        }
    })
}

/// The first row names the columns if it holds only texts, all different, and is no mere title.
fn take_header<'a>(grid: &mut BTreeMap<Place, Node<'a>>) -> BTreeMap<i64, &'a [u8]> {
    let name = |cell: &Node<'a>| match cell.value() {
        Value::String(text @ [_, ..]) if !cell.is_ambiguous.get() && !text.starts_with(b"#") => Some(text),
        _ => None,
    };
    let header: Option<BTreeMap<_, _>> =
        grid.range(..(2, 0)).map(|(at, cell)| Some((at.1, name(cell)?))).collect();
    let header = header.filter(|header| {
        let is_title = header.len() == 1 && grid.keys().any(|at| !header.contains_key(&at.1));
        !is_title && HashSet::<&&[u8]>::from_iter(header.values()).len() == header.len()
    });
    header.iter().flatten().for_each(|(column, _)| _ = grid.remove(&(1, *column)));
    header.unwrap_or_default()
}

/// A column that the header does not name has its letters, after a `#` if there is a header.
fn records<'a>(
    grid: BTreeMap<Place, Node<'a>>,
    header: &BTreeMap<i64, &'a [u8]>,
    cells: &mut Cells<'a>,
) -> Result<Node<'a>, Unreadable> {
    let (first, mark) = if header.is_empty() { (1, "") } else { (2, "#") };
    let count = grid.last_key_value().map_or(0, |(at, _)| (at.0 - first + 1) as usize);
    cells.spend(count * ROW_BYTES)?;
    let (mut names, mut rows) = (header.clone(), vec![Vec::new(); count]);
    for ((row, column), value) in grid {
        let letters = || cells.arena.alloc_str(&format!("{mark}{}", formula::letters(column))).as_bytes();
        let name = *names.entry(column).or_insert_with(letters);
        cells.spend(name.len())?;
        rows[(row - first) as usize].push((name, value));
    }
    Ok(Node::array(rows.into_iter().map(|row| Node::object(row, cells.arena)).collect(), cells.arena))
}

fn hidden(sheet: Xml<'_, '_>) -> HashSet<String> {
    let columns = children(sheet, "cols").flat_map(|all| all.children()).filter(|it| is_set(*it, "hidden"));
    let columns = columns.filter_map(|it| {
        let [first, last] = ["min", "max"].map(|key| it.attribute(key)?.parse::<u16>().ok());
        Some((first?..=last?).map(|column| formula::letters(column.into())))
    });
    let rows = rows(sheet)
        .filter(|row| is_set(*row, "hidden"))
        .filter_map(|row| Some(row.attribute("r")?.to_owned()));
    columns.flatten().take(u16::MAX.into()).chain(rows).collect()
}

//! What a workbook or a sheet keeps its users from changing.

use std::collections::BTreeSet;

use super::formula;
use super::package::{Xml, children, descendants, is_set};

/// Each is forbidden on a protected sheet, unless its attribute is false.
const ACTIONS: &str = "formatCells formatColumns formatRows insertColumns insertRows insertHyperlinks deleteColumns \
    deleteRows sort autoFilter pivotTables";

pub(super) fn of_workbook(workbook: Xml<'_, '_>) -> Option<String> {
    let protection = children(workbook, "workbookProtection").find(|it| is_set(*it, "lockStructure"))?;
    Some(password(protection).to_owned())
}

/// `unlocks` says of each style whether its cells can still be edited.
pub(super) fn of_sheet(sheet: Xml<'_, '_>, unlocks: &[bool]) -> Option<String> {
    let protection = children(sheet, "sheetProtection").find(|it| is_set(*it, "sheet"))?;
    let allowed = ACTIONS.split(' ').filter(|action| is_unset(protection, action)).map(str::to_owned);
    let is_unlocked = |node: &Xml<'_, '_>, key| {
        node.attribute(key).and_then(|style| unlocks.get(style.parse::<usize>().ok()?)) == Some(&true)
    };
    let mut columns = BTreeSet::<i64>::new();
    for column in descendants(sheet, "col").filter(|it| is_unlocked(it, "style")) {
        let [first, last] =
            ["min", "max"].map(|key| column.attribute(key).and_then(|it| it.parse::<u16>().ok()));
        // They come in order, so none is counted twice.
        let first = first.map(|first| i64::from(first).max(columns.last().map_or(0, |last| last + 1)));
        columns.extend(first.zip(last).into_iter().flat_map(|(first, last)| first..=i64::from(last)));
    }
    let rows = descendants(sheet, "row").filter(|row| is_unlocked(row, "s"));
    let rows: BTreeSet<i64> = rows.filter_map(|row| row.attribute("r")?.parse().ok()).collect();
    // Libraries differ in which empty cells they write, so only those count that differ from their row and column.
    let cells = descendants(sheet, "c").filter_map(|cell| {
        let (address, is_open) = (cell.attribute("r")?, is_unlocked(&cell, "s"));
        let (row, column) = formula::place(address)?;
        let state = if is_open { "" } else { "not " };
        (is_open != (rows.contains(&row) || columns.contains(&column))).then(|| format!("{state}{address}"))
    });
    let ranges =
        descendants(sheet, "protectedRange").filter_map(|it| Some(it.attribute("sqref")?.to_owned()));
    let lines = columns.iter().map(|column| formula::letters(*column)).chain(rows.iter().map(i64::to_string));
    let open = Vec::from_iter(allowed.chain(lines).chain(cells).chain(ranges));
    Some(format!(
        "{}{}{}",
        password(protection),
        if open.is_empty() { "" } else { ", except for " },
        open.join(", ")
    ))
}

pub(super) fn unlocking_styles(styles: Xml<'_, '_>) -> Vec<bool> {
    let all = children(styles, "cellXfs").flat_map(|all| children(all, "xf"));
    all.map(|style| children(style, "protection").any(|it| is_unset(it, "locked"))).collect()
}

/// Libraries hash one password in different ways, so only its presence can be compared.
fn password(protection: Xml<'_, '_>) -> &'static str {
    let keys = ["password", "hashValue", "workbookPassword", "workbookHashValue"];
    if keys.iter().any(|key| protection.has_attribute(*key)) {
        "with a password"
    } else {
        "without a password"
    }
}

fn is_unset(node: Xml<'_, '_>, name: &str) -> bool {
    matches!(node.attribute(name), Some("0" | "false"))
}

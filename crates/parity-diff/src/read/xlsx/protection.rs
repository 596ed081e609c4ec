//! What a workbook or a sheet keeps its users from changing.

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
    let columns =
        descendants(sheet, "col").filter(|column| is_unlocked(column, "style")).filter_map(|column| {
            let [first, last] =
                ["min", "max"].map(|key| column.attribute(key)?.parse().ok().map(formula::letters));
            Some(format!("{}:{}", first?, last?))
        });
    let cells = descendants(sheet, "c").filter(|cell| is_unlocked(cell, "s"));
    let open = Vec::from_iter(
        allowed.chain(columns).chain(cells.filter_map(|it| Some(it.attribute("r")?.to_owned()))),
    );
    Some(format!(
        "{}{}{}",
        password(protection),
        if open.is_empty() { "" } else { ", except for " },
        open.join(" ")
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

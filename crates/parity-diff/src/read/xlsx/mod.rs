//! Reads a workbook: each sheet as a list of records, and what else it holds under keys that no sheet can have.

mod cell;
mod formula;
mod package;
mod protection;
mod sheet;

use std::collections::BTreeMap;

use bumpalo::Bump;

use self::cell::Cells;
use self::package::{Package, Xml, attribute, children, descendants, text_of};
use super::Unreadable;
use super::archive::sha256;
use crate::node::{Member, Node};

/// Parts that say how it looks, or that are read with the sheets.
const READ_ELSEWHERE: [&str; 10] = [
    "calcchain",
    "chartsheets",
    "comment",
    "metadata",
    "persons",
    "printersettings",
    "sharedstrings",
    "styles",
    "theme",
    "worksheets",
];

pub(super) fn read<'a>(bytes: &'a [u8], arena: &'a Bump) -> Result<Node<'a>, Unreadable> {
    let package = Package::open(bytes)?;
    let main = package
        .related("", "officeDocument")?
        .pop()
        .ok_or(Unreadable::new("a zip archive with no workbook"))?;
    package.with_xml(&main, |workbook| {
        if !workbook.has_tag_name("workbook") {
            return Err(Unreadable::new("it is an Office document, but not a workbook"));
        }
        let (mut cells, parts) =
            (Cells::new(&package, &main, workbook, arena)?, package.relationships(&main)?);
        let (mut members, mut layouts) = (Vec::new(), Vec::new());
        for listed in descendants(workbook, "sheet") {
            let name = listed.attribute("name").unwrap_or_default();
            let part = attribute(listed, "id").and_then(|id| parts.get(id));
            let part = part.ok_or_else(|| {
                Unreadable::new(format!("the sheet `{name}` is listed, but its content is missing"))
            })?;
            let (records, mut layout) = sheet::read(&package, &part.target, &mut cells)?;
            layout.push((b"name", Node::text(name, arena)));
            let state = listed.attribute("state").filter(|state| *state != "visible");
            layout.extend(state.map(|state| (&b"state"[..], Node::text(state, arena))));
            members.push((arena.alloc_str(name).as_bytes(), records));
            layouts.push(Node::object(layout, arena));
        }
        members.push((b":sheets", Node::array(layouts, arena)));
        members.extend(
            protection::of_workbook(workbook).map(|how| (&b":protected"[..], Node::text(how, arena))),
        );
        members.extend(filled(":names", names(workbook, arena), arena));
        members.extend(filled(":parts", other_parts(&package, &main, arena)?, arena));
        Ok(Node::object(members, arena))
    })
}

/// The member, unless it would be empty.
fn filled<'a>(key: &'static str, texts: Vec<(String, Node<'a>)>, arena: &'a Bump) -> Option<Member<'a>> {
    let members: Vec<_> =
        texts.into_iter().map(|(key, node)| (arena.alloc_str(&key).as_bytes(), node)).collect();
    (!members.is_empty()).then(|| (key.as_bytes(), Node::object(members, arena)))
}

/// Formulas refer to these. Excel's own say what is printed and filtered.
fn names<'a>(workbook: Xml<'_, '_>, arena: &'a Bump) -> Vec<(String, Node<'a>)> {
    let defined = descendants(workbook, "definedName").filter_map(|defined| {
        let name = defined.attribute("name").filter(|name| !name.starts_with("_xlnm."))?;
        let scope = defined.attribute("localSheetId").map(|sheet| format!(" in sheet {sheet}"));
        Some((
            format!("{name}{}", scope.unwrap_or_default()),
            Node::text(formula::plain(&text_of(defined)), arena),
        ))
    });
    defined.collect()
}

/// Charts, pictures, macros and all else that is not known to be style, by the folder that holds them.
fn other_parts<'a>(
    package: &Package,
    main: &str,
    arena: &'a Bump,
) -> Result<Vec<(String, Node<'a>)>, Unreadable> {
    let mut by_kind: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (name, bytes) in package.parts() {
        let Some(kind) = name.strip_prefix("xl/").and_then(|rest| rest.split(['/', '.']).next()) else {
            continue;
        };
        let is_style = ["/style", "/colors"].iter().any(|it| name.starts_with(&format!("xl/charts{it}")));
        let is_plumbing = name == main || name.ends_with(".rels") || name.ends_with(".vml");
        if is_style || is_plumbing || READ_ELSEWHERE.iter().any(|it| kind.starts_with(it)) {
            continue;
        }
        let summary = match kind {
            "charts" | "drawings" | "tables" => package.with_xml(name, |root| Ok(summary(root)))?,
            "externallinks" => {
                let addresses = package.relationships(name)?.into_values().map(|it| it.target);
                Vec::from_iter(addresses.chain([sha256(bytes)])).join(" ")
            }
            _ => sha256(bytes),
        };
        by_kind.entry(kind).or_default().extend(Some(summary).filter(|it| !it.is_empty()));
    }
    let lists = by_kind.into_iter().filter(|(_, all)| !all.is_empty()).map(|(kind, mut all)| {
        all.sort();
        (kind.to_owned(), Node::array(all.iter().map(|it| Node::text(it, arena)).collect(), arena))
    });
    Ok(lists.collect())
}

/// A chart's kind, the cells that it draws and its words; a drawing's words; a table's name and cells.
fn summary(root: Xml<'_, '_>) -> String {
    let words = root.descendants().filter_map(|node| match node.tag_name().name() {
        "f" => Some(formula::plain(&text_of(node))),
        "t" => Some(text_of(node)),
        "barDir" | "grouping" => node.attribute("val").map(str::to_owned),
        "tx" => children(node, "v").next().map(text_of),
        "table" => Some(format!("{} {}", node.attribute("displayName")?, node.attribute("ref")?)),
        name => name.ends_with("Chart").then(|| name.to_owned()),
    });
    Vec::from_iter(words).join(" ")
}

//! The parts of a workbook's zip archive, and how they refer to each other.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::read::Unreadable;
use crate::read::archive::{Content, Members, is_zip};
use crate::read::markup::xml;

pub(super) type Xml<'d, 't> = roxmltree::Node<'d, 't>;

/// By name, in lower case, since its case does not count.
pub(super) struct Package(BTreeMap<String, Rc<[u8]>>);

pub(super) struct Relationship {
    /// The last word of its type.
    kind: String,
    /// A part's name, or an address.
    pub(super) target: String,
}

impl Package {
    pub(super) fn open(bytes: &[u8]) -> Result<Self, Unreadable> {
        if bytes.starts_with(b"\xD0\xCF\x11\xE0") {
            return Err(Unreadable::new("an old `.xls` file, or a workbook with a password"));
        } else if !is_zip(bytes) {
            return Err(Unreadable::new("it is not a zip archive, as every `.xlsx` file must be"));
        }
        let (members, mut parts) = (Members::read(bytes)?, BTreeMap::new());
        for (name, member) in &members.by_name {
            if let Content::File(bytes) = &member.content
                && (parts.insert(String::from_utf8_lossy(name).to_lowercase(), bytes.clone()).is_some()
                    || members.has_repeats())
            {
                return Err(Unreadable::new("two files inside the workbook have the same name"));
            }
        }
        if !parts.contains_key("[content_types].xml") {
            return Err(Unreadable::new("the file `[Content_Types].xml` is missing from the workbook"));
        }
        Ok(Self(parts))
    }

    pub(super) fn part(&self, name: &str) -> Option<&[u8]> {
        self.0.get(name).map(|bytes| &bytes[..])
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().map(|(name, bytes)| (name.as_str(), &bytes[..]))
    }

    /// Gives `read` the part's outermost element.
    pub(super) fn with_xml<T>(
        &self,
        name: &str,
        read: impl FnOnce(Xml<'_, '_>) -> Result<T, Unreadable>,
    ) -> Result<T, Unreadable> {
        let bytes = self
            .part(name)
            .ok_or_else(|| Unreadable::new(format!("the file `{name}` is missing from the workbook")))?;
        let text = xml::decode(bytes).map_err(|fault| fault.in_file(Some(name)))?;
        read(xml::parse(&text).map_err(|fault| fault.in_file(Some(name)))?.root_element())
    }

    /// By their ids. The package's own name is empty.
    pub(super) fn relationships(&self, part: &str) -> Result<BTreeMap<String, Relationship>, Unreadable> {
        let (folder, file) = part.rsplit_once('/').unwrap_or(("", part));
        let name = resolve(folder, &format!("_rels/{file}.rels"));
        if !self.0.contains_key(&name) {
            return Ok(BTreeMap::new());
        }
        let read = |node: Xml<'_, '_>| {
            let (kind, target) =
                (node.attribute("Type")?.rsplit('/').next()?.to_owned(), node.attribute("Target")?);
            let is_address = node.attribute("TargetMode") == Some("External");
            let target = if is_address { target.to_owned() } else { resolve(folder, target) };
            Some((node.attribute("Id")?.to_owned(), Relationship { kind, target }))
        };
        self.with_xml(&name, |root| Ok(root.children().filter_map(read).collect()))
    }

    /// The names of the parts of one kind that a part refers to.
    pub(super) fn related(&self, part: &str, kind: &str) -> Result<Vec<String>, Unreadable> {
        Ok(self.relationships(part)?.into_values().filter(|it| it.kind == kind).map(|it| it.target).collect())
    }
}

fn resolve(folder: &str, target: &str) -> String {
    let mut path = Vec::new();
    for step in folder.split('/').filter(|_| !target.starts_with('/')).chain(target.split('/')) {
        match step {
            "" | "." => {}
            ".." => _ = path.pop(),
            _ => path.push(step),
        }
    }
    path.join("/").to_lowercase()
}

/// Names are matched without their namespaces, of which the format has two sets.
pub(super) fn children<'d, 't>(node: Xml<'d, 't>, name: &'static str) -> impl Iterator<Item = Xml<'d, 't>> {
    node.children().filter(move |child| child.tag_name().name() == name)
}

pub(super) fn descendants<'d, 't>(
    node: Xml<'d, 't>,
    name: &'static str,
) -> impl Iterator<Item = Xml<'d, 't>> {
    node.descendants().filter(move |child| child.tag_name().name() == name)
}

pub(super) fn attribute<'d>(node: Xml<'d, '_>, name: &str) -> Option<&'d str> {
    node.attributes().find(|it| it.name() == name).map(|it| it.value())
}

pub(super) fn is_set(node: Xml<'_, '_>, name: &str) -> bool {
    matches!(node.attribute(name), Some("1" | "true"))
}

pub(super) fn text_of(node: Xml<'_, '_>) -> String {
    node.descendants().filter(Xml::is_text).filter_map(|it| it.text()).collect()
}

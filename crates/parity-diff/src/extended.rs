//! The extended attributes of a file, as far as its program decides them.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use crate::Replacements;

/// The others, such as SELinux labels, follow from the machine's policy or its file system.
const COMPARED: [&str; 3] = ["user.", "security.capability", ACCESS_LISTS];
const ACCESS_LISTS: &str = "system.posix_acl_";
/// The access control list that a folder hands down to what is made in it.
pub const INHERITED_ACCESS_LIST: &str = "system.posix_acl_default";

/// Values by their names.
pub type ExtendedAttributes = BTreeMap<Vec<u8>, Vec<u8>>;

/// Follows no link. A file system without extended attributes gives none.
pub fn read_extended_attributes(path: &Path) -> io::Result<ExtendedAttributes> {
    let names = match xattr::list(path) {
        Err(error) if error.kind() == io::ErrorKind::Unsupported => return Ok(BTreeMap::new()),
        names => names?,
    };
    names
        .filter(|name| COMPARED.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes())))
        .map(|name| Ok((name.as_encoded_bytes().to_vec(), xattr::get(path, &name)?.unwrap_or_default())))
        .collect()
}

pub fn is_access_list(name: &[u8]) -> bool {
    name.starts_with(ACCESS_LISTS.as_bytes())
}

/// Either the access control lists or the other attributes, one to a line. Unequal ones never read alike.
pub(crate) fn describe(all: &ExtendedAttributes, access_lists: bool, roots: &Replacements) -> Option<String> {
    let lines: Vec<_> = (all.iter().filter(|(name, _)| is_access_list(name) == access_lists))
        .map(|(name, value)| {
            let value =
                if access_lists { hex::encode(value).into_bytes() } else { roots.apply(value).into() };
            format!("\"{}\" = \"{}\"", name.escape_ascii(), value.escape_ascii())
        })
        .collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

//! The waivers file. Each waiver lets one exact difference in one case through.

mod edit;

use std::collections::HashMap;
use std::path::PathBuf;

pub use edit::NewWaiver;
use parity_files::{Diagnostic, files};
use parity_report::{DIGEST_DIGITS, SourceLine, WaiverClass, WaiverReport, WaiverStatus};

use crate::keys::{Form, YamlKey, form, key};
use crate::ownership;
use crate::yaml::{self, Fields, Node};

const VERSION: &str = "1";
const FILE_KEYS: &[YamlKey] = &[
    key("version", form::version, "The version of this format.").required(),
    key("waivers", || form::list(form::map(KEYS)), "Each lets one exact difference through."),
];
const KEYS: &[YamlKey] = &[
    key("case", form::text, "The id of the case.").required(),
    key("target", form::text, "What differs. It is for the reviewer, and never matched."),
    key("path", form::text, "Where it differs. It is for the reviewer, and never matched."),
    key("legacy", form::anything, "Legacy's value. It is for the reviewer, and never matched."),
    key("candidate", form::anything, "The candidate's value. It is for the reviewer, and never matched."),
    key("digest", form::text, "Of the one difference that it covers. `parity accept` writes it.").required(),
    key("reason", form::text, "Why the difference is accepted.").required(),
    key("class", || form::words(["intended", "legacy-bug", "to-do"]), "`to-do` holds back the cutover.")
        .required(),
    ownership::OWNER,
    ownership::EXPIRES,
];

#[derive(Debug, Default)]
pub struct Waivers {
    pub path: PathBuf,
    /// The path as reports show it.
    pub name: String,
    /// `None` when there is no file.
    pub(crate) text: Option<String>,
    /// None of them has been checked yet.
    all: Vec<WaiverReport>,
    by_case: HashMap<String, Vec<usize>>,
}

impl Waivers {
    pub(crate) fn load(path: PathBuf, name: String) -> Result<Self, Vec<Diagnostic>> {
        let text = path
            .symlink_metadata()
            .is_ok()
            .then(|| files::read_text(&path))
            .transpose()
            .map_err(|error| vec![error])?;
        let all = text.as_deref().map(|text| parse(text, &name)).transpose()?.unwrap_or_default();
        let mut by_case: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, waiver) in all.iter().enumerate() {
            by_case.entry(waiver.case.clone()).or_default().push(index);
        }
        Ok(Self { path, name, text, all, by_case })
    }

    pub fn all(&self) -> &[WaiverReport] {
        &self.all
    }

    pub fn of_case(&self, id: &str) -> impl Iterator<Item = &WaiverReport> {
        self.by_case.get(id).into_iter().flatten().map(|index| &self.all[*index])
    }
}

pub(crate) fn form() -> Form {
    form::or_null(Form::Top(FILE_KEYS.to_vec()))
}

fn parse(text: &str, file: &str) -> Result<Vec<WaiverReport>, Vec<Diagnostic>> {
    let Some(root) = yaml::parse_one(text).map_err(|error| vec![error])? else { return Ok(Vec::new()) };
    let items = items(&root).map_err(|error| vec![error])?;
    let (mut waivers, mut errors, mut lines) = (Vec::new(), Vec::new(), HashMap::new());
    for item in items {
        match waiver(item, file) {
            Ok(waiver) => {
                match lines.insert((waiver.case.clone(), waiver.digest.clone()), waiver.source.line) {
                    Some(first) => errors.push(
                        item.error(format!("this difference already has a waiver, on line {first}"))
                            .help("keep one of them"),
                    ),
                    None => waivers.push(waiver),
                }
            }
            Err(error) => errors.push(error),
        }
    }
    if errors.is_empty() { Ok(waivers) } else { Err(errors) }
}

fn items(root: &Node) -> Result<&[Node], Diagnostic> {
    if let Some(version) = root.get("version").filter(|version| version.as_text() != Some(VERSION)) {
        return Err(version
            .error("this parity reads only version 1 of the waivers file")
            .help("install a later parity"));
    }
    let fields = Fields::of_file(root, "the waivers file", FILE_KEYS)?;
    fields.required("version", Node::filled)?;
    Ok(fields.optional("waivers", Node::list)?.unwrap_or_default())
}

fn waiver(node: &Node, file: &str) -> Result<WaiverReport, Diagnostic> {
    let fields = Fields::of(node, "a waiver", KEYS)?;
    let class = |node: &Node, what: &str| {
        let unknown = || {
            node.error(format!("{what} cannot be `{}`", node.to_flow()))
                .help("use `intended`, `legacy-bug` or `to-do`")
        };
        WaiverClass::named(node.text(what)?).ok_or_else(unknown)
    };
    let expires =
        |node: &Node, what: &str| ownership::date(node.text(what)?).map_err(|error| error.at(node.position));
    Ok(WaiverReport {
        case: fields.required("case", Node::filled)?,
        target: fields.optional("target", Node::word)?.unwrap_or_default(),
        path: fields.optional("path", Node::word)?.unwrap_or_else(|| "$".to_owned()),
        digest: fields.required("digest", digest)?,
        reason: fields.required("reason", Node::filled)?.trim().to_owned(),
        class: fields.required("class", class)?,
        owner: fields.optional("owner", Node::filled)?,
        expires: fields.optional("expires", expires)?,
        status: WaiverStatus::Unchecked,
        source: SourceLine { file: file.to_owned(), line: node.position.line },
    })
}

fn digest(node: &Node, what: &str) -> Result<String, Diagnostic> {
    let digest = node.text(what)?.to_ascii_lowercase();
    if digest.len() != DIGEST_DIGITS || !digest.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return Err(node
            .error("this is not the digest of a difference, and no waiver covers more than one")
            .help("have `parity accept` write it"));
    }
    Ok(digest)
}

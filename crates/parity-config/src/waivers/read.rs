//! Declares the keys of the waivers file, and reads its entries.

use std::collections::HashMap;

use parity_files::Diagnostic;
use parity_report::{DIGEST_DIGITS, WaiverClass};

use super::entry::{CaseDigests, Decision, Entry, INPUT_DIGITS, INPUT_PREFIX, Layout};
use crate::keys::{Form, YamlKey, form, key};
use crate::ownership;
use crate::yaml::{self, Fields, Node};

pub(super) const VERSION: &str = "2";
const FILE_KEYS: &[YamlKey] = &[
    key("version", version_form, "The version of the file's format, which is `2` or `1`.").required(),
    key(
        "waivers",
        waivers_form,
        "The waivers. Each is one decision, and accepts only the differences that it lists.",
    ),
];
const KEYS: &[YamlKey] = &[
    key("title", form::text, "What the differences have in common. It is only for the reviewer."),
    key(
        "cause",
        form::text,
        "The id of the [cause](../ratchet.md#see-the-causes) that the differences had when they were \
         accepted. A new difference of that cause still fails.",
    ),
    REASON,
    CLASS,
    ownership::OWNER,
    ownership::EXPIRES,
    key(
        "examples",
        || form::list(form::map(EXAMPLE_KEYS)),
        "Examples of the differences. They are only for the reviewer.",
    ),
    key(
        "differences",
        || form::map_of(form::text()),
        "For each case, the digest of its input and then [the digest](waivers.md#the-digest) of each \
         difference, separated by spaces or line breaks. There are no patterns.",
    )
    .required(),
];
const EXAMPLE_KEYS: &[YamlKey] =
    &[key("in", form::text, "The example's case, and the place in its output."), LEGACY, CANDIDATE];
/// Of an entry for one difference, which is the only kind in version 1.
const SINGLE_KEYS: &[YamlKey] = &[
    key("case", form::text, "In version 1, the id of the case.").required(),
    key("target", form::text, "In version 1, the target that differs. It is only for the reviewer."),
    key("path", form::text, "In version 1, the place that differs. It is only for the reviewer."),
    LEGACY,
    CANDIDATE,
    key("digest", form::text, "In version 1, the digest of the one difference that the entry accepts.")
        .required(),
    REASON,
    CLASS,
    ownership::OWNER,
    ownership::EXPIRES,
];
const LEGACY: YamlKey = key(
    "legacy",
    form::anything,
    "Legacy's value, in an example or in version 1. It is only for the reviewer.",
);
const CANDIDATE: YamlKey = key(
    "candidate",
    form::anything,
    "The candidate's value, in an example or in version 1. It is only for the reviewer.",
);
const REASON: YamlKey = key("reason", form::text, "Why the differences are accepted.").required();
const CLASS: YamlKey = key(
    "class",
    || form::words(["intended", "legacy-bug", "to-do"]),
    "The kind of waiver: `intended`, `legacy-bug` or `to-do`. A `to-do` waiver holds back the cutover.",
)
.required();

pub(crate) fn form() -> Form {
    form::or_null(Form::Top(FILE_KEYS.to_vec()))
}

fn version_form() -> Form {
    Form::Scalar(serde_json::json!({ "enum": [2, "2", 1, "1"] }))
}

fn waivers_form() -> Form {
    form::list(form::either([form::map(KEYS), form::map(SINGLE_KEYS)]))
}

pub(super) fn parse(text: &str) -> Result<Vec<Entry>, Vec<Diagnostic>> {
    let Some(root) = yaml::parse_one(text).map_err(|error| vec![error])? else { return Ok(Vec::new()) };
    let (mut entries, mut nodes, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for item in items(&root).map_err(|error| vec![error])? {
        match entry(item) {
            Ok(entry) => {
                entries.push(entry);
                nodes.push(item);
            }
            Err(error) => errors.push(error),
        }
    }
    errors.extend(repeated(&entries, &nodes));
    if errors.is_empty() { Ok(entries) } else { Err(errors) }
}

fn items(root: &Node) -> Result<&[Node], Diagnostic> {
    if let Some(version) = root.get("version").filter(|it| !matches!(it.as_text(), Some("1" | VERSION))) {
        return Err(version
            .error("this parity reads only versions 1 and 2 of the waivers file")
            .help("install a later parity"));
    }
    let fields = Fields::of_file(root, "the waivers file", FILE_KEYS)?;
    fields.required("version", Node::filled)?;
    Ok(fields.optional("waivers", Node::list)?.unwrap_or_default())
}

/// Two decisions on one difference would leave it open which class and which date hold.
fn repeated(entries: &[Entry], nodes: &[&Node]) -> Vec<Diagnostic> {
    let (mut lines, mut errors) = (HashMap::<&str, HashMap<&str, usize>>::new(), Vec::new());
    for (entry, node) in entries.iter().zip(nodes) {
        for CaseDigests { case, digests, .. } in &entry.cases {
            let lines = lines.entry(case).or_default();
            lines.reserve(digests.len());
            let repeat = digests.iter().find_map(|digest| Some((digest, lines.insert(digest, entry.line)?)));
            errors.extend(repeat.map(|(digest, first)| {
                let own = node.get("differences").and_then(|list| list.get(case)).unwrap_or(node);
                own.error(format!("the difference `{digest}` already has a waiver, on line {first}"))
                    .help("keep one of them")
            }));
        }
    }
    errors
}

fn entry(node: &Node) -> Result<Entry, Diagnostic> {
    let is_single = node.get("differences").is_none() && node.get("case").or(node.get("digest")).is_some();
    let fields = Fields::of(node, "a waiver", if is_single { SINGLE_KEYS } else { KEYS })?;
    let (title, decision) = (fields.optional("title", Node::filled)?, decision(&fields)?);
    let (cases, layout) = if is_single { single(&fields)? } else { list(node, &fields)? };
    Ok(Entry { line: node.position.line, title, decision, cases, layout })
}

fn decision(fields: &Fields<'_>) -> Result<Decision, Diagnostic> {
    let class = |node: &Node, what: &str| {
        let unknown = || {
            node.error(format!("{what} cannot be `{}`", node.to_flow()))
                .help("use `intended`, `legacy-bug` or `to-do`")
        };
        WaiverClass::named(node.text(what)?).ok_or_else(unknown)
    };
    let ownership = ownership::read(fields)?;
    Ok(Decision {
        cause: fields.optional("cause", Node::filled)?,
        reason: fields.required("reason", Node::filled)?.trim().to_owned(),
        class: fields.required("class", class)?,
        owner: ownership.owner,
        expires: ownership.expires,
    })
}

fn single(fields: &Fields<'_>) -> Result<(Vec<CaseDigests>, Layout), Diagnostic> {
    let case = fields.required("case", Node::filled)?;
    let target = fields.optional("target", Node::word)?.unwrap_or_default();
    let path = fields.optional("path", Node::word)?.unwrap_or_else(|| "$".to_owned());
    let digests = vec![fields.required("digest", |node, what| digest(node, node.text(what)?))?];
    Ok((vec![CaseDigests { case, input: None, digests }], Layout::Single { target, path }))
}

fn list(node: &Node, fields: &Fields<'_>) -> Result<(Vec<CaseDigests>, Layout), Diagnostic> {
    let line_of = |name: &str| {
        node.as_map()?.iter().find(|(key, _)| key.as_text() == Some(name)).map(|(key, _)| key.position.line)
    };
    let place = |example| Fields::of(example, "an example", EXAMPLE_KEYS)?.optional("in", Node::word);
    let places = fields.optional("examples", Node::list)?.unwrap_or_default().iter().map(place);
    let places = places.filter_map(Result::transpose).collect::<Result<_, _>>()?;
    let written = fields.required("differences", |list, what| match list.as_map() {
        Some([]) => Err(no_difference(list)),
        None if list.is_null() => Err(no_difference(list)),
        _ => list.map(what),
    })?;
    let layout = Layout::List {
        list: line_of("differences").unwrap_or(node.position.line),
        cases: written.iter().map(|(case, _)| case.position.line).collect(),
        examples: line_of("examples").map(|line| (line, places)),
    };
    Ok((written.iter().map(|(case, digests)| case_digests(case, digests)).collect::<Result<_, _>>()?, layout))
}

fn no_difference(list: &Node) -> Diagnostic {
    list.error("this waiver lists no difference").help("remove the whole waiver")
}

/// All of a case's digests are one scalar, which is many times cheaper to parse than a list of them.
fn case_digests(case: &Node, node: &Node) -> Result<CaseDigests, Diagnostic> {
    let mut read = CaseDigests { case: case.filled("the id of a case")?, ..CaseDigests::default() };
    let text = node.text("a case's digests").map_err(|error| error.help("write them with spaces between"))?;
    for word in text.split_whitespace() {
        match word.strip_prefix(INPUT_PREFIX) {
            None => read.digests.push(digest(node, word)?),
            Some(input) if is_hexadecimal(input, INPUT_DIGITS) && read.input.is_none() => {
                read.input = Some(input.to_ascii_lowercase());
            }
            Some(_) => {
                let message = format!("`{word:.80}` is not the one digest of this case's input");
                return Err(node.error(message).help("remove it, or have `parity accept` write it"));
            }
        }
    }
    if read.digests.is_empty() {
        return Err(case.error("this case has no digest of a difference").help("remove it from the waiver"));
    }
    Ok(read)
}

fn digest(node: &Node, text: &str) -> Result<String, Diagnostic> {
    if !is_hexadecimal(text, DIGEST_DIGITS) {
        let message =
            format!("`{text:.80}` is not the digest of a difference, and no digest covers more than one");
        return Err(node.error(message).help("have `parity accept` write it"));
    }
    Ok(text.to_ascii_lowercase())
}

fn is_hexadecimal(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

//! Scenario files. One file is one tier of cases.

mod adjust;
mod calls;
mod case;
mod case_keys;
mod content;
mod cross;
mod cue;
mod data_file;
mod declare;
mod discover;
mod each;
mod ending;
mod expect;
mod fault;
mod format;
pub mod http;
mod inputs;
mod invocation;
mod options;
mod reader;
mod reply;
mod rows;
mod run;
mod settings;
mod source;
mod tables;
mod target;
mod vary;

use std::path::Path;

pub(crate) use adjust::ADJUST;
pub use calls::Call;
pub use case::Case;
pub use content::{InputContent, Placed, PlacedItem};
pub use cue::{Action, Cue, Terminal};
pub(crate) use discover::{ScenarioFile, discover};
pub use ending::{Ending, signal_number};
pub use expect::{Check, Expect, Expectations};
pub use fault::LaidFault;
pub use format::parse_format;
pub(crate) use inputs::Inputs;
pub use inputs::{Fixture, identify};
pub use invocation::Invocation;
pub use options::CaseOptions;
use parity_files::{Diagnostic, nearest};
pub(crate) use reader::CaseReader;
pub use reply::{Fault, Payload, Reply, Script, Scripts, ToolCall};
pub use run::Run;
pub(crate) use settings::{CaseSettings, DEFAULTS};
pub(crate) use source::sandbox_path;
pub use source::{ArtifactKind, Author, Files, Holder, Source};
pub use target::Target;
pub use vary::{InputPart, Vary};

use crate::conditions::Conditions;
use crate::keys::{Form, YamlKey, form, key};
use crate::yaml::{self, Fields, Node};
use crate::{conditions, rules};

const FILE_KEYS: &[YamlKey] = &[
    key(
        "cases",
        || form::filled_list(CaseSettings::case_form()),
        "The [cases](scenarios.md#cases). Each is one input that both sides get.",
    )
    .required(),
    DEFAULTS,
    rules::SETS,
    key("property", form::text, "One sentence that says what this file's cases prove."),
    key("description", form::anything, "A note for people who read the file."),
    conditions::NEEDS,
    conditions::SKIP,
    ADJUST,
];

/// How many of those tell a scenario file from one of another kind.
const TELLING_FILE_KEYS: usize = 5;
/// What people write when they mean `cases`.
const CASES_SPELLINGS: [&str; 4] = ["test_cases", "tests", "checks", "scenarios"];
/// Keys by which a case is recognised when it stands in the wrong place.
const TELLTALE_KEYS: [&str; 6] =
    ["argv", "compare", "stdin", "setup", "known_gap", "stdout_normalize_patterns"];

#[derive(Debug, Clone)]
pub struct Tier {
    /// The file's stem.
    pub name: String,
    /// Relative to the project root.
    pub file: String,
    pub property: Option<String>,
    pub cases: Vec<Case>,
}

pub(crate) fn file_form() -> Form {
    Form::Top(FILE_KEYS.to_vec())
}

/// Reads one file, with an error for each case that is wrong. `None` is a file of another kind.
pub(crate) fn parse(
    text: &str,
    file: &str,
    defaults: &CaseSettings,
    reader: &CaseReader<'_>,
) -> Result<Option<Tier>, Vec<Diagnostic>> {
    let documents = yaml::parse_documents(text).map_err(|error| vec![error])?;
    if !documents.is_empty() && !documents.iter().any(resembles_scenarios) {
        return Ok(None);
    }
    let mut reader = CaseReader { scope: reader.scope.within(file), ..reader.clone() };
    let (mut tier, defaults, nodes) =
        head(&documents, file, defaults, &mut reader).map_err(|error| vec![error])?;
    let mut errors = Vec::new();
    for node in nodes {
        let adjusted = defaults.read_case(node, &tier.name, &reader).and_then(|mut cases| {
            let each = cases.iter_mut().try_for_each(|case| {
                let mut targets = std::mem::take(&mut case.targets);
                reader.adjustments.apply(|| case.names(), &mut targets).map(|()| case.targets = targets)
            });
            each.map(|()| cases).map_err(|error| error.at(node.position))
        });
        match adjusted {
            Ok(cases) => tier.cases.extend(cases),
            Err(error) => errors.push(error),
        }
    }
    if errors.is_empty() { Ok(Some(tier)) } else { Err(errors) }
}

/// All of a file but its cases, which are returned unread.
fn head<'a>(
    documents: &'a [Node],
    file: &str,
    defaults: &CaseSettings,
    reader: &mut CaseReader<'_>,
) -> Result<(Tier, CaseSettings, &'a [Node]), Diagnostic> {
    let add_a_case = "write `cases:` and under it at least one case, such as `- name: prints-help`";
    let root = match documents {
        [] => return Err(Diagnostic::new("this scenario file is empty").on_line(1).help(add_a_case)),
        [root] if root.as_map().is_none() => {
            return Err(root.error("this file has no `cases` key").help(add_a_case));
        }
        [root] => root,
        [_, second, ..] => {
            return Err(second
                .error("a second YAML document begins here")
                .help("put all the cases under one `cases`"));
        }
    };
    let fields = Fields::of_file(root, "a scenario file", FILE_KEYS)?;
    let cases = fields.required("cases", |node, what| match node.as_list() {
        _ if node.is_null() => Err(node.error("`cases` is empty").help(add_a_case)),
        Some([]) => Err(node.error("`cases` is empty").help(add_a_case)),
        _ => node.list(what),
    })?;
    reader.scope.define_sets(&fields)?;
    reader.adjustments.read(&fields, &reader.scope)?;
    let defaults =
        defaults.clone().with_conditions(Conditions::read(&fields)?).with_defaults(&fields, reader)?;
    let tier = Tier {
        name: Path::new(file).file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        file: file.to_owned(),
        property: fields.optional("property", Node::filled)?,
        cases: Vec::new(),
    };
    Ok((tier, defaults, cases))
}

/// Passing over a broken scenario file would drop its cases, so anything like one counts as one.
fn resembles_scenarios(root: &Node) -> bool {
    let is_cases = |key: &Node, value: &Node| {
        let is_named = |item: &Node| {
            item.as_map().is_some_and(|fields| fields.iter().any(|(key, _)| key.as_text() == Some("name")))
        };
        let lists_named_things = value.as_list().is_some_and(|items| items.iter().any(is_named));
        key.as_text().is_some_and(|key| {
            key == "property"
                || nearest(key, ["cases"]).is_some()
                || (lists_named_things && CASES_SPELLINGS.contains(&key))
        })
    };
    let is_case = |node: &Node| {
        let is_telltale = |key: &Node| key.as_text().is_some_and(|key| TELLTALE_KEYS.contains(&key));
        node.as_map().is_some_and(|entries| entries.iter().any(|(key, _)| is_telltale(key)))
    };
    let holds_cases = |node: &Node| node.one_or_many().iter().any(is_case);
    let entries = root.as_map().unwrap_or_default();
    let is_ours = |key: &Node| {
        key.as_text().is_some_and(|key| FILE_KEYS[..TELLING_FILE_KEYS].iter().any(|ours| ours.name == key))
    };
    root.as_text().is_some_and(|text| text.trim_start().starts_with("cas"))
        || holds_cases(root)
        || root.as_list().is_some_and(<[Node]>::is_empty)
        || (root.as_map().is_some() && entries.iter().all(|(key, _)| is_ours(key)))
        || entries.iter().any(|(key, value)| is_cases(key, value) || holds_cases(value))
}

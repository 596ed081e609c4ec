//! The keys of a case that are resolved together, into its runs, its files and its targets.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use parity_diff::Format;
use parity_files::Diagnostic;
use parity_report::{Ownership, Which};

use super::content::Placed;
use super::data_file::DataFile;
use super::declare::Override::{Add, Replace, ReplaceAlways, ReplaceOrClear};
use super::declare::case_keys;
use super::each::{self, Variant};
use super::format;
use super::reader::CaseReader;
use super::run::RunSettings;
use super::source::{Source, sandbox_path};
use super::target::{self, WrittenTarget};
use crate::conditions::{self, Need, Skip};
use crate::keys::{Form, YamlKey, form, key};
use crate::rules::{self, Rules};
use crate::yaml::{Fields, Node};
use crate::{ownership, values};

case_keys! {
    pub(super) struct CaseKeys {
        timeout: Option<Duration> {
            key: key("timeout", form::duration,
                "For the program, and again for each script; by default 30 seconds.").checked(),
            overrides: Replace,
            read: |node, what, _| values::duration(node, what).map(Some),
        }
        setup: String {
            key: key("setup", form::texts, "A bash script that runs once for each side, in the sandbox root.")
                .checked(),
            overrides: Replace,
            read: |node, what, _| values::script(node, what),
        }
        teardown: String {
            key: key("teardown", form::texts, "A bash script that runs after each side's turn.").checked(),
            overrides: Replace,
            read: |node, what, _| values::script(node, what),
        }
        cwd: PathBuf {
            key: key("cwd", form::text, "Where the program starts, under the sandbox root.").checked(),
            overrides: Replace,
            read: |node, what, _| sandbox_path(node, &node.word(what)?),
        }
        files: Vec<Placed> {
            key: key("files", Placed::files_form, "What lies in the sandbox before `setup`, by path.")
                .checked(),
            overrides: Add(Vec::extend),
            read: |node, what, reader| Placed::read_files(node, what, reader.inputs),
        }
        fixtures: Vec<Placed> {
            key: key("fixtures", Placed::fixtures_form, "The project's files that go into the sandbox.")
                .checked(),
            overrides: Replace,
            read: |node, what, reader| Placed::read_fixtures(node, what, reader.inputs),
        }
        /// They override the case's own keys, so they are read again once those are known.
        runs: Vec<Node> {
            key: key("runs", RunSettings::list_form, "Several starts of the program in one sandbox.")
                .checked(),
            overrides: ReplaceAlways,
            read: RunSettings::check_list,
        }
        cross: bool {
            key: key("cross", form::flag,
                "Whether each side's later `runs` are also tried on what the other's first run left.").checked(),
            overrides: Replace,
            read: |node, what, _| node.flag(what),
        }
        each: Vec<Variant> {
            key: key("each", each::form, "Makes a case of every combination of these choices.").checked(),
            overrides: ReplaceOrClear,
            read: |node, what, reader| each::read(node, what, reader.inputs),
        }
        calls: Option<Rc<DataFile>> {
            key: key("calls", form::text,
                "A JSONL file. Each side starts once and answers each line, which is then a case.").checked(),
            overrides: ReplaceOrClear,
            read: |node, what, reader| Ok(Some(DataFile::open(node, what, reader.inputs)?.into())),
        }
        call_key: Vec<String> {
            key: key("key", form::texts, "The field, or fields, by which each of the `calls` is named.")
                .checked(),
            overrides: ReplaceOrClear,
            read: |node, what, _| node.one_or_more(what)?.iter().map(|field| field.filled(what)).collect(),
        }
        stdout_patterns: Rules {
            key: key("stdout_normalize_patterns", rules::patterns_form, "`match` rules for stdout alone.")
                .checked(),
            overrides: Replace,
            read: |node, what, reader| reader.scope.patterns(node, what),
        }
        compare: Option<Vec<WrittenTarget>> {
            key: key("compare", target::list_form,
                "By default the exit code, both streams and every file that changed.").checked(),
            overrides: ReplaceAlways,
            read: |node, _, reader| target::read_list(node, &reader.scope).map(Some),
        }
        known_gap: Option<(String, Ownership)> {
            key: key("known_gap", known_gap_form, "Why the two sides are expected to differ.").checked(),
            overrides: ReplaceOrClear,
            read: |node, what, _| known_gap(node, what),
        }
        optional: Option<bool> {
            key: key("optional", form::flag, "Whether the named paths may be absent on both sides.")
                .checked(),
            overrides: Replace,
            read: |node, what, _| node.flag(what).map(Some),
        }
        stdout_format: Option<Format> {
            key: key("as", format::form, "How stdout is read.").checked(),
            overrides: Replace,
            read: |node, what, _| format::read(node, what).map(Some),
        }
        rules: Rules {
            key: key("rules", rules::form, "Rules for each stream and file.").checked(),
            overrides: Add(Vec::extend),
            read: |node, what, reader| reader.scope.shared_rules(node, what),
        }
        observe: Vec<Source> {
            key: key("observe", || form::one_or_list(Source::form()),
                "What is shown side by side, and never compared.").checked(),
            overrides: Replace,
            read: |node, what, _| node.one_or_many().iter().map(|item| observed(item, what)).collect(),
        }
        only: Option<Which> {
            key: key("only", form::which, "Runs on this side alone, against its `expect`.").checked(),
            overrides: ReplaceOrClear,
            read: |node, what, _| values::which(node, what).map(Some),
        }
        unsupported: [Option<String>; 2] {
            key: key("unsupported", || form::map(UNSUPPORTED_KEYS),
                "A side cannot run it, which keeps the run unproven.").harmless(),
            overrides: ReplaceOrClear,
            read: |node, what, _| unsupported(node, what),
        }
        needs: Vec<Need> {
            key: conditions::NEEDS,
            overrides: Add(Vec::extend),
            read: |node, _, _| conditions::read_needs(node),
        }
        skips: Vec<Skip> {
            key: conditions::SKIP,
            overrides: Add(Vec::extend),
            read: |node, _, _| conditions::read_skips(node),
        }
    }
}

const KNOWN_GAP_KEYS: &[YamlKey] = &[
    key("reason", form::text, "Why the two sides differ.").required(),
    ownership::OWNER,
    ownership::EXPIRES,
];
const UNSUPPORTED_KEYS: &[YamlKey] = &[
    key("legacy", form::text, "Why legacy cannot run it."),
    key("candidate", form::text, "Why the candidate cannot run it."),
];

fn known_gap_form() -> Form {
    form::either([form::text(), form::map(KNOWN_GAP_KEYS)])
}

fn known_gap(node: &Node, what: &str) -> Result<Option<(String, Ownership)>, Diagnostic> {
    if node.as_map().is_some() {
        let fields = Fields::of(node, what, KNOWN_GAP_KEYS)?;
        return Ok(Some((
            fields.required("reason", Node::filled)?.trim().to_owned(),
            ownership::read(&fields)?,
        )));
    }
    match node.flag(what) {
        Ok(false) => Ok(None),
        Ok(true) => {
            Err(node.error("`known_gap` needs a reason").help("say in a sentence why the two sides differ"))
        }
        Err(_) => Ok(Some((node.filled(what)?.trim().to_owned(), Ownership::default()))),
    }
}

fn unsupported(node: &Node, what: &str) -> Result<[Option<String>; 2], Diagnostic> {
    if node.as_map().is_none_or(<[_]>::is_empty) {
        return Err(node
            .error("`unsupported` needs a side and a reason")
            .help("write `unsupported: { candidate: REASON }`"));
    }
    let fields = Fields::of(node, what, UNSUPPORTED_KEYS)?;
    let [legacy, candidate] = Which::BOTH.map(|which| fields.read(which.key(), Node::filled));
    Ok([legacy?, candidate?])
}

fn observed(node: &Node, what: &str) -> Result<Source, Diagnostic> {
    match Source::read(node, what)? {
        source @ (Source::ExitCode | Source::OtherFiles) => Err(node
            .error(format!("`{source}` cannot be observed"))
            .help("name a stream, a measurement or `fs:PATH`")),
        source => Ok(source),
    }
}

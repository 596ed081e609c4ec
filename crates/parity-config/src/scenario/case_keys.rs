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
                "How long the program may take, and each script too, as seconds or as a number with `ms`, \
                 `s`, `m` or `h`. The default is 30 seconds.").checked(),
            overrides: Replace,
            read: |node, what, _| values::duration(node, what).map(Some),
        }
        setup: String {
            key: key("setup", form::texts, "A bash script, as a string or a list of lines. It runs before each side, in the sandbox \
                 root, with no input. Only its last command's exit code counts, unless it begins with `set \
                 -e`.")
                .checked(),
            overrides: Replace,
            read: |node, what, _| values::script(node, what),
        }
        teardown: String {
            key: key("teardown", form::texts, "A bash script that [runs after each side](running.md#shared-resources).").checked(),
            overrides: Replace,
            read: |node, what, _| values::script(node, what),
        }
        cwd: PathBuf {
            key: key("cwd", form::text, "The folder in which the program starts, under the sandbox root. If `setup` does not create \
                 it, parity does.").checked(),
            overrides: Replace,
            read: |node, what, _| sandbox_path(node, &node.word(what)?),
        }
        files: Vec<Placed> {
            key: key("files", Placed::files_form, "[Files to create](running.md#files-and-input) in the sandbox before `setup`, by path.")
                .checked(),
            overrides: Add(Vec::extend),
            read: |node, what, reader| Placed::read_files(node, what, reader.inputs),
        }
        fixtures: Vec<Placed> {
            key: key("fixtures", Placed::fixtures_form, "The project's files or folders to [copy into the sandbox](running.md#files-and-input).")
                .checked(),
            overrides: Replace,
            read: |node, what, reader| Placed::read_fixtures(node, what, reader.inputs),
        }
        /// They override the case's own keys, so they are read again once those are known.
        runs: Vec<Node> {
            key: key("runs", RunSettings::list_form, "Starts the program [several times in one sandbox](running.md#several-runs-in-one-sandbox).")
                .checked(),
            overrides: ReplaceAlways,
            read: RunSettings::check_list,
        }
        cross: bool {
            key: key("cross", form::flag,
                "Whether each side's later `runs` are also tested on [the files that the other side's first \
                 run left](running.md#the-other-sides-files).").checked(),
            overrides: Replace,
            read: |node, what, _| node.flag(what),
        }
        each: Vec<Variant> {
            key: key("each", each::form, "Makes [a case of every combination](running.md#one-case-many-times) of these choices.").checked(),
            overrides: ReplaceOrClear,
            read: |node, what, reader| each::read(node, what, reader.inputs),
        }
        calls: Option<Rc<DataFile>> {
            key: key("calls", form::text,
                "A JSONL file of [calls](calls.md). Each side starts once and answers every line, and each \
                 line is a case.").checked(),
            overrides: ReplaceOrClear,
            read: |node, what, reader| Ok(Some(DataFile::open(node, what, reader.inputs)?.into())),
        }
        call_key: Vec<String> {
            key: key("key", form::texts, "The field, or the list of fields, that names each of the `calls`.")
                .checked(),
            overrides: ReplaceOrClear,
            read: |node, what, _| node.one_or_more(what)?.iter().map(|field| field.filled(what)).collect(),
        }
        stdout_patterns: Rules {
            key: key("stdout_normalize_patterns", rules::patterns_form, "[`match` rules](rules.md#rewriting-text) for stdout alone. They apply before the other \
                 rules.")
                .checked(),
            overrides: Replace,
            read: |node, what, reader| reader.scope.patterns(node, what),
        }
        compare: Option<Vec<WrittenTarget>> {
            key: key("compare", target::list_form,
                "The [targets](scenarios.md#targets). The default is the exit code, stdout, stderr and \
                 every file that changed.").checked(),
            overrides: ReplaceAlways,
            read: |node, _, reader| target::read_list(node, &reader.scope).map(Some),
        }
        known_gap: Option<(String, Ownership)> {
            key: key("known_gap", known_gap_form, "Why the two sides are expected to differ. It excuses every difference in the case, whereas \
                 a [waiver](waivers.md) excuses only those that it lists. It is text, or a map.").checked(),
            overrides: ReplaceOrClear,
            read: |node, what, _| known_gap(node, what),
        }
        optional: Option<bool> {
            key: key("optional", form::flag, "Whether the paths that the targets name may be absent on both sides.")
                .checked(),
            overrides: Replace,
            read: |node, what, _| node.flag(what).map(Some),
        }
        stdout_format: Option<Format> {
            key: key("as", format::form, "The [format](rules.md#formats) in which stdout is read.").checked(),
            overrides: Replace,
            read: |node, what, _| format::read(node, what).map(Some),
        }
        rules: Rules {
            key: key("rules", rules::form, "[Rules](rules.md) for each of the case's streams and files.").checked(),
            overrides: Add(Vec::extend),
            read: |node, what, reader| reader.scope.shared_rules(node, what),
        }
        observe: Vec<Source> {
            key: key("observe", || form::one_or_list(Source::form()),
                "Streams, paths or measurements that are not compared. The report shows them side by side, \
                 with their size and SHA-256.").checked(),
            overrides: Replace,
            read: |node, what, _| node.one_or_many().iter().map(|item| observed(item, what)).collect(),
        }
        only: Option<Which> {
            key: key("only", form::which, "Runs the case [on this side alone](running.md#one-side-or-neither), and judges it by its \
                 `expect`.").checked(),
            overrides: ReplaceOrClear,
            read: |node, what, _| values::which(node, what).map(Some),
        }
        unsupported: [Option<String>; 2] {
            key: key("unsupported", || form::map(UNSUPPORTED_KEYS),
                "Says that a side [cannot run the case](running.md#one-side-or-neither), which keeps the \
                 run unproven.").harmless(),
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

//! Drafts a case that gives legacy what one call was given.

mod files;
mod layout;
mod paths;
mod selection;
mod variables;

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use parity_config::imported::{Content, NewCase, NewFile, StagedFixtures};
use parity_config::scenario::Ending;
use parity_diff::{Identity, Replacements};
use parity_report::shell_word;

use self::files::Writer;
use self::layout::Layout;
use self::selection::Selection;
use self::variables::{INHERITED_PATH, Variables};
use crate::call::{Call, Item, SANDBOX_UMASK, STREAMS, Stream, paths_in};
use crate::places::Root;
use crate::reason::{LeftOut, Reason};
use crate::settings::Settings;
use crate::survey::Survey;

/// Where stdin lies when it must be a file.
const STDIN_FILE: &str = "tmp/stdin";
/// A call that took longer gets a `timeout`.
const QUICK_SECONDS: u64 = 5;

/// Something true of the call that would clutter most cases. A case has it only if legacy acts otherwise without it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    JoinedStreams,
    Times,
    /// The files in the source folder that may as well be legacy's code.
    DoubtfulFiles,
    RemovedVariables,
    /// Those that seem to be meant for the suite itself.
    IncidentalVariables,
    StdinAsFile,
    /// Those of the files that were not read.
    Sizes,
    /// It printed the words of a refusal.
    Denial,
}

pub(crate) type Details = BTreeSet<Detail>;

pub(crate) struct Drafter<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) survey: &'a Survey,
    pub(crate) staged: &'a StagedFixtures,
}

pub(crate) struct Draft<'a> {
    pub(crate) case: NewCase,
    /// The same in each run of the suite.
    pub(crate) origin: Identity,
    /// The details that would change it.
    pub(crate) on_offer: Details,
    pub(crate) joins_streams: bool,
    /// What the call left at each path in the sandbox that it may have changed.
    pub(crate) outputs: Vec<(PathBuf, Option<&'a Item>)>,
    /// For the secrets, and for the paths that are other ones in a sandbox.
    pub(crate) replacements: Replacements,
}

impl Drafter<'_> {
    pub(crate) fn draft<'c>(&self, call: &'c Call, details: &Details) -> Result<Draft<'c>, LeftOut> {
        let has = |detail| details.contains(&detail);
        let places = &self.settings.places.clone().around(&call.cwd, call.variable("TMPDIR"));
        if let Some(path) = call.arguments.iter().flat_map(paths_in).find(|path| places.is_foreign(path)) {
            return Err(Reason::ForeignFile.because(format!("an argument names `{}`", path.display())));
        }
        let mut variables = Variables::of(call, self.settings, places);
        let incidental = variables.incidental(call, &self.survey.known_variables);
        if !has(Detail::IncidentalVariables) {
            variables.set.retain(|name, _| !incidental.contains(name));
        }
        let stdin = match call.streams[0] {
            Stream::File { was_read: false } if !has(Detail::StdinAsFile) => Vec::new(),
            Stream::Copied | Stream::File { .. } => fs::read(call.folder.join(STREAMS[0]))?,
            _ => Vec::new(),
        };
        let values = Vec::from_iter(variables.set.values().map(Vec::as_slice));
        let selection = Selection::of(call, places, (&values, &stdin), has(Detail::DoubtfulFiles));
        let is_in_source = |path| matches!(places.root(path), Some(Root::Source(_)));
        for (path, file) in selection.others().filter(|(path, file)| file.is_read && !is_in_source(path)) {
            // The replay would find it, and no later run would.
            if file.before.as_ref().is_some_and(|it| it.is_new) && !file.may_change && path.exists() {
                return Err(Reason::ForeignFile
                    .because(format!("it read `{}`, which nothing in the call names", path.display())));
            }
        }
        let layout = Layout::of(call, places, &selection);
        let writer = Writer { call, layout: &layout, scrubber: &self.survey.scrubber, staged: self.staged };
        let mut laid = writer.lay(&selection, self.settings.umask, has(Detail::Sizes))?;
        let mut case = NewCase {
            cwd: writer.name(&call.cwd).unwrap_or_default(),
            legacy_env: variables.for_legacy.clone(),
            files: std::mem::take(&mut laid.files),
            setup: std::mem::take(&mut laid.setup),
            expects_denial: has(Detail::Denial),
            expected_code: if let Ending::Exited(code @ (126 | 127)) = call.ending() {
                Some(code)
            } else {
                None
            },
            ..NewCase::default()
        };

        // Bash says what a case's keys cannot.
        let (mut before, mut after) = (Vec::new(), Vec::new());
        if ![SANDBOX_UMASK, self.settings.umask].contains(&call.umask)
            && laid.outputs.iter().any(|it| it.1.is_some())
        {
            before.push(format!("umask {:03o};", call.umask));
        }
        before.extend(variables.remover().filter(|_| has(Detail::RemovedVariables)));
        for (name, value) in &variables.set {
            let Ok(written) = writer.text(value) else { continue };
            let is_literal = name == "PATH" && value.windows(7).any(|it| it == INHERITED_PATH.as_bytes())
                || !value.windows(2).any(|it| it == b"${");
            match String::from_utf8(written) {
                Ok(text) if is_literal => _ = case.env.insert(name.clone(), text),
                other => before.push(format!(
                    "{name}={}",
                    shell_word(&other.map_or_else(|it| it.into_bytes(), String::into_bytes))
                )),
            }
        }
        let arguments = call
            .arguments
            .iter()
            .map(|it| writer.text(it.as_encoded_bytes()))
            .collect::<Result<Vec<_>, _>>()?;
        match arguments.iter().cloned().map(String::from_utf8).collect() {
            Ok(argv) => case.argv = argv,
            Err(_) => after.extend(arguments.iter().map(|it| shell_word(it))),
        }
        match writer.content(&stdin)? {
            (content, has_root) if has_root || has(Detail::StdinAsFile) => {
                case.files.push((STDIN_FILE.to_owned(), NewFile::File { content, executable: false }));
                after.push(format!("<\"$SANDBOX_ROOT/{STDIN_FILE}\""));
            }
            (Content::Text(text), _) if text.is_empty() => {}
            (content, _) => case.stdin = Some(content),
        }
        after.extend(
            call.streams
                .iter()
                .filter_map(|it| if let Stream::Redirected(text) = it { Some(text.clone()) } else { None }),
        );
        after.extend(has(Detail::JoinedStreams).then(|| "2>&1".to_owned()));
        if !before.is_empty() || !after.is_empty() {
            case.pipeline = Some([before, vec!["$PROGRAM".to_owned()], after].concat().join(" "));
        }

        // The times and the duration are other ones in each run.
        let mut origin = Identity::of(case.lines(None));
        if has(Detail::Times) {
            origin = origin.and(call.ending().to_string());
            case.setup.append(&mut laid.times);
        }
        let seconds = call.duration.as_secs();
        case.timeout_seconds = (seconds >= QUICK_SECONDS).then(|| (seconds * 6).next_multiple_of(60));
        let offers = [
            (Detail::JoinedStreams, call.streams[2] == Stream::Joined),
            (Detail::Times, !laid.times.is_empty()),
            (Detail::DoubtfulFiles, selection.others().any(|(path, _)| is_in_source(path))),
            (Detail::RemovedVariables, variables.remover().is_some()),
            (Detail::StdinAsFile, matches!(call.streams[0], Stream::File { .. })),
            (Detail::IncidentalVariables, !incidental.is_empty()),
            (Detail::Sizes, laid.has_unread),
        ];
        let mut replacements = self.survey.scrubber.replacements().clone();
        layout.hide(&mut replacements);
        Ok(Draft {
            case,
            origin,
            on_offer: offers.into_iter().filter_map(|(detail, applies)| applies.then_some(detail)).collect(),
            joins_streams: has(Detail::JoinedStreams),
            outputs: laid.outputs,
            replacements,
        })
    }
}

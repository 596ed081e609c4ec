//! Tells whether two finds are likely to show one bug: by their causes, and by what their inputs need.

use parity_gate::groups::{Cause, CauseKind};

use crate::edit::Knowledge;
use crate::features::{self, Features};
use crate::input::Input;
use crate::options::CommandLine;

/// For one command: of one cause with different features, and of different causes with the same ones.
const MAX_OF_A_CAUSE: usize = 12;
const MAX_WITH_THE_SAME_FEATURES: usize = 2;
/// For one program. A message tells more of its bug than the sort of a difference in the output does.
const MAX_OF_A_MESSAGE: usize = 3;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Signature {
    pub(super) cause: String,
    pub(super) kind: CauseKind,
    /// Whether one decision about the cause holds for every input.
    is_of_form: bool,
    /// The program that a launcher such as `busybox` starts.
    program: String,
    command: String,
    pub(super) features: Features,
    /// Those of its flags that the cases use too.
    usual_flags: Features,
}

impl Signature {
    pub(super) fn of(input: &Input, seed: &Input, knowledge: &Knowledge, cause: &Cause) -> Self {
        let line = CommandLine::read(&knowledge.command, &input.argv);
        let mut features = features::of(input, seed, knowledge);
        features.retain(|feature| !feature.starts_with(features::COMMAND));
        let flags = line.options.iter().filter_map(|used| Some(used.flag?.name().to_owned()));
        Self {
            cause: cause.id.clone(),
            kind: cause.kind,
            is_of_form: cause.is_of_form(),
            program: line.prefix.split(' ').take(knowledge.command.is_launcher.into()).collect(),
            usual_flags: flags.filter(|flag| !features.contains(flag)).collect(),
            command: line.prefix,
            features,
        }
    }

    /// Its features and its flags.
    pub(super) fn all(&self) -> impl Iterator<Item = &String> {
        self.features.iter().chain(&self.usual_flags)
    }

    pub(super) fn has(&self, feature: &str) -> bool {
        self.features.contains(feature) || self.usual_flags.contains(feature)
    }

    pub(super) fn retain(&mut self, keeps: impl Fn(&String) -> bool) {
        self.features.retain(&keeps);
        self.usual_flags.retain(&keeps);
    }

    /// Whether the finds so far say enough about its bug.
    pub(super) fn is_among(&self, known: &[&Self]) -> bool {
        let count = |test: &dyn Fn(&Self) -> bool| known.iter().filter(|it| test(it)).count();
        let is_of_cause = |known: &Self| known.cause == self.cause;
        let goes_by_message = matches!(self.kind, CauseKind::Rejection | CauseKind::Acceptance);
        let do_both_fail = matches!(self.kind, CauseKind::ExitCode | CauseKind::Rewording);
        // Outputs differ in many ways for one bug.
        let is_output = |it: &Self| matches!(it.kind, CauseKind::Output | CauseKind::Form);
        let is_related = |known: &Self| {
            self.has_features_of(known) || (self.is_plain_like(known) && is_output(self) && is_output(known))
        };
        (self.is_of_form && count(&is_of_cause) > 0)
            || count(&|it| is_of_cause(it) && (self.has_features_of(it) || self.is_plain_like(it))) > 0
            || count(&|it| is_of_cause(it) && it.command == self.command) >= MAX_OF_A_CAUSE
            || count(&is_related) >= MAX_WITH_THE_SAME_FEATURES
            || (do_both_fail && count(&|it| it.kind == CauseKind::Rejection && self.has_features_of(it)) > 0)
            || (goes_by_message
                && self.needs_only_data()
                && count(&|it| is_of_cause(it) && it.program == self.program) >= MAX_OF_A_MESSAGE)
    }

    /// The simplest of those that may show one bug comes first.
    pub(super) fn complexity(&self) -> (usize, usize) {
        (self.features.len(), self.usual_flags.len())
    }

    /// A flag or a directive may mean another thing to another subcommand.
    fn needs_only_data(&self) -> bool {
        self.features.iter().all(|feature| feature.starts_with(char::is_alphabetic))
    }

    /// A crash or a hang is never left out for something milder.
    fn has_features_of(&self, known: &Self) -> bool {
        !known.features.is_empty()
            && known.features.is_subset(&self.features)
            && (known.command == self.command || (known.program == self.program && known.needs_only_data()))
            && (self.kind > CauseKind::Hang || known.kind <= CauseKind::Hang)
    }

    /// Whether neither needs anything special, and the flags do not tell them apart.
    fn is_plain_like(&self, known: &Self) -> bool {
        self.command == known.command
            && self.features.is_empty()
            && known.features.is_empty()
            && known.usual_flags.is_subset(&self.usual_flags)
            && known.usual_flags.is_empty() == self.usual_flags.is_empty()
    }
}

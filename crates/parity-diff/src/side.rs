//! Makes one side ready to compare: rewrites its text, reads it, reshapes it and marks it.

use std::borrow::Cow;

use bumpalo::Bump;

use crate::hidden::{Trace, Usage};
use crate::input::check_size;
use crate::nature::Nature;
use crate::node::{Node, Value};
use crate::path::Document;
use crate::read::table::csv::{self, Dialect};
use crate::read::table::{self, Property};
use crate::read::{self, Unreadable};
use crate::rule::{self, Rule};
use crate::{CompareOptions, Diff, Difference, Error, Format, Identity, Input};

/// Why one side could not be made ready.
pub(crate) enum Fault {
    /// An error on legacy's side, and a difference on the candidate's.
    Unreadable(Unreadable),
    Error(Error),
}

impl From<Unreadable> for Fault {
    fn from(unreadable: Unreadable) -> Self {
        Self::Unreadable(unreadable)
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// One side: a single artifact, or the named files whose records make one list.
pub(crate) enum Side<'a> {
    Single(Input<'a>),
    Merged(Vec<(String, Input<'a>)>),
}

/// One side's text after the replacements and the rules that rewrite it.
pub(crate) struct Texts<'t> {
    /// With each file's name when they are merged.
    pub(crate) files: Vec<(Option<&'t str>, Cow<'t, [u8]>)>,
    is_merged: bool,
    /// Why a file could not be unpacked.
    damage: Option<Unreadable>,
    /// Those of its tables, and the dialect of each file that is CSV.
    pub(crate) properties: Vec<Property>,
    pub(crate) dialects: Vec<Dialect>,
    pub(crate) was_empty: bool,
    pub(crate) was_blank: bool,
    pub(crate) traces: Vec<Trace>,
    pub(crate) usage: Vec<Usage>,
}

/// One side as nodes, with every rule applied.
pub(crate) struct Prepared<'a> {
    pub(crate) root: &'a Node<'a>,
    /// The lines that `extract` does not read, and that count all the same.
    pub(crate) rest: Vec<&'a [u8]>,
    pub(crate) traces: Vec<Trace>,
    pub(crate) usage: Vec<Usage>,
}

impl<'t> Texts<'t> {
    pub(crate) fn load(side: &'t Side<'_>, options: &CompareOptions<'_>) -> Result<Self, Error> {
        Self::load_like(side, None, options)
    }

    /// CSV is read as far as possible in the dialect that `legacy` has.
    pub(crate) fn load_like(
        side: &'t Side<'_>,
        legacy: Option<&Dialect>,
        options: &CompareOptions<'_>,
    ) -> Result<Self, Error> {
        let (inputs, is_merged) = match side {
            Side::Single(input) => (vec![(None, *input)], false),
            Side::Merged(files) => {
                (files.iter().map(|(name, input)| (Some(name.as_str()), *input)).collect(), true)
            }
        };
        check_size(inputs.iter().map(|(_, input)| input.size()).sum::<Result<_, _>>()?)?;
        let usage = vec![Usage::default(); options.rules.len()];
        let mut texts = Self {
            files: Vec::new(),
            is_merged,
            damage: None,
            properties: Vec::new(),
            dialects: Vec::new(),
            was_empty: true,
            was_blank: true,
            traces: Vec::new(),
            usage,
        };
        let mut loaded = 0;
        for (name, input) in inputs {
            let text = match table::load(input, options.format, &mut texts.properties)? {
                Ok(text) => text,
                Err(damage) => {
                    texts.damage.get_or_insert(damage.in_file(name));
                    input.load()?
                }
            };
            loaded += text.len() as u64;
            check_size(loaded)?;
            texts.was_empty &= text.is_empty();
            texts.was_blank &= read::is_blank(&text);
            let is_extracted = options.rules.iter().any(|rule| matches!(rule, Rule::Extract { .. }));
            let is_read_first = options.format.is_read_first() && !is_extracted;
            let text = if is_read_first { text } else { texts.normalise(text, options)? };
            if let (Format::Csv(settings), false) = (options.format, is_extracted) {
                match Dialect::of(&text, settings, legacy, &rule::NO_REPLACEMENTS) {
                    Ok(dialect) => texts.dialects.push(dialect),
                    Err(damage) => _ = texts.damage.get_or_insert(damage.in_file(name)),
                }
            }
            texts.files.push((name, text));
        }
        Ok(texts)
    }

    fn normalise(
        &mut self,
        mut text: Cow<'t, [u8]>,
        options: &CompareOptions<'_>,
    ) -> Result<Cow<'t, [u8]>, Error> {
        if let Cow::Owned(replaced) = options.replacements.apply(&text) {
            text = Cow::Owned(replaced);
        }
        if !matches!(options.format, Format::ExactText | Format::Bytes) {
            text = rule::replace_all(&text, b"\r\n", b"\n").map_or(text, Cow::Owned);
        }
        rewrite(text, options, &mut self.traces, &mut self.usage)
    }

    pub(crate) fn first(&self) -> &[u8] {
        self.files.first().map_or(&[], |(_, text)| text)
    }

    pub(crate) fn prepare<'a>(
        &'a self,
        format: Format,
        options: &CompareOptions<'_>,
        arena: &'a Bump,
    ) -> Result<Prepared<'a>, Fault> {
        self.damage.clone().map_or(Ok(()), Err)?;
        let (mut traces, mut usage) = (Vec::new(), vec![Usage::default(); options.rules.len()]);
        let extraction = options.rules.iter().zip(0..).find_map(|(rule, index)| match rule {
            Rule::Extract { pattern, ignores_rest, .. } => Some(((index, pattern), *ignores_rest)),
            _ => None,
        });
        let (mut parsed, mut rest) = (Vec::new(), Vec::new());
        for (index, (name, text)) in self.files.iter().enumerate() {
            parsed.push(match extraction {
                Some((extraction, ignores_rest)) => {
                    let rest = (!ignores_rest).then_some(&mut rest);
                    let extracted = crate::apply::extract(text, extraction, arena, &mut traces, rest)?;
                    usage[usize::from(extraction.0)].matched += extracted.found;
                    extracted.root
                }
                None => match self.dialects.get(index) {
                    Some(dialect) => csv::read(text, dialect, arena),
                    None => read::parse(text, format, arena),
                }
                .map_err(|cause| cause.in_file(*name))?,
            });
        }
        if format.is_read_first() && extraction.is_none() {
            let mut change =
                |text| rewrite(options.replacements.apply(text), options, &mut traces, &mut usage);
            parsed.iter().try_for_each(|root| crate::apply::change_strings(root, arena, &mut change))?;
        }
        let mut document =
            Document { root: arena.alloc(join(parsed, self.is_merged, arena)), untyped: format.is_untyped() };
        for (rule, index) in options.rules.iter().zip(0..) {
            if let Some(reshaped) = crate::apply::reshape(document, (index, rule), arena, &mut traces)? {
                usage[usize::from(index)].matched += reshaped.found;
                document.root = arena.alloc(reshaped.root);
            }
        }
        crate::apply::apply(document, options, arena, &mut usage)?;
        if format.is_markup() {
            read::markup::ignore_in_order(document.root);
        }
        Ok(Prepared { root: options.identifiers.in_document(document, options, arena), rest, traces, usage })
    }
}

/// Applies each `match` rule that is for the whole text.
fn rewrite<'t>(
    mut text: Cow<'t, [u8]>,
    options: &CompareOptions<'_>,
    traces: &mut Vec<Trace>,
    usage: &mut [Usage],
) -> Result<Cow<'t, [u8]>, Error> {
    for (rule, index) in options.rules.iter().zip(0..) {
        if let Rule::Rewrite(rewriting) = rule {
            let before = traces.len();
            text = rule::rewrite(text, (index, rewriting), options, traces)?;
            usage[usize::from(index)].matched += traces.len() - before;
        }
    }
    Ok(text)
}

/// Merged files make one list: a file that is a list gives its items, and any other gives itself.
pub(crate) fn join<'a>(mut documents: Vec<Node<'a>>, is_merged: bool, arena: &'a Bump) -> Node<'a> {
    if let Some(single) = documents.pop_if(|_| !is_merged) {
        return single;
    }
    let records = documents.into_iter().flat_map(|document| match document.value() {
        Value::Array(items) => items.to_vec(),
        _ => vec![document],
    });
    Node::array(records.collect(), arena)
}

/// `None`, after adding that difference, when only the candidate's side is unreadable.
pub(crate) fn both_readable<T>(
    sides: [Result<T, Fault>; 2],
    format: Format,
    outcome: &mut Diff,
    identify: impl FnOnce(&T) -> Result<Identity, Error>,
) -> Result<Option<[T; 2]>, Error> {
    match sides {
        [Ok(legacy), Ok(candidate)] => Ok(Some([legacy, candidate])),
        [Err(Fault::Unreadable(cause)), _] => {
            Err(Error::Unreadable { format: format.name(), cause: cause.to_string() })
        }
        [Err(Fault::Error(error)), _] | [_, Err(Fault::Error(error))] => Err(error),
        [Ok(legacy), Err(Fault::Unreadable(cause))] => {
            let valid = format!("valid {}", format.name());
            let note = format!("the candidate's output cannot be read as {}: {cause}", format.name());
            let difference =
                Difference::new("$", Some(valid.as_bytes()), Some(&cause.excerpt)).with_note(note);
            outcome
                .add(Difference { identity: identify(&legacy)?, ..difference.of_nature(Nature::Unreadable) });
            Ok(None)
        }
    }
}

//! Compares two artifacts in the way that their format, size and rules call for.

use std::io::Read;

use bumpalo::Bump;

use crate::canonical::Canon;
use crate::compare::documents;
use crate::difference::shared_prefix;
use crate::identity::Identifier;
use crate::input::MAX_LOADED_BYTES;
use crate::node::{Mode, Node, Value};
use crate::side::{Prepared, Side, Texts, both_readable};
use crate::{
    CompareOptions, Diff, Difference, Error, Format, Identity, Input, Remainder, Rule, hidden, line_ends,
    properties, read, table, text,
};

const BLOCK_BYTES: u64 = 1 << 20;

pub(crate) fn compare(inputs: [Input<'_>; 2], options: &CompareOptions<'_>) -> Result<Diff, Error> {
    if line_ends::are_apart(options) {
        line_ends::compare(inputs, options, |format| {
            compare_whole(inputs, &CompareOptions { format, ..*options })
        })
    } else {
        compare_whole(inputs, options)
    }
}

fn compare_whole(inputs: [Input<'_>; 2], options: &CompareOptions<'_>) -> Result<Diff, Error> {
    if options.format.is_table() {
        let load = |options: &CompareOptions<'_>| compare_loaded(inputs.map(Side::Single), options);
        return table::compare(inputs, options, load, |input| identity(input, options));
    }
    let is_packed = options.format.unpacks() && inputs[0].packing()?.or(inputs[1].packing()?).is_some();
    if is_packed {
        return compare_loaded(inputs.map(Side::Single), options);
    }
    let sizes = [inputs[0].size()?, inputs[1].size()?];
    if !options.format.is_structured() && sizes.iter().any(|size| *size > MAX_LOADED_BYTES) {
        return compare_unloaded(inputs, sizes, options);
    }
    // Large texts that are the very same need never be in memory.
    if !options.format.is_structured()
        && options.rules.is_empty()
        && sizes[0] == sizes[1]
        && sizes[0] > BLOCK_BYTES
        && first_unequal_byte(inputs)?.is_none()
    {
        let mut outcome = Diff::new(options);
        outcome.remainder = Remainder::Compared;
        return Ok(outcome);
    }
    compare_loaded(inputs.map(Side::Single), options)
}

/// Of a whole artifact. A large table is not loaded for it, if the rules allow that.
pub(crate) fn identity(input: Input<'_>, options: &CompareOptions<'_>) -> Result<Identity, Error> {
    let is_large = (BLOCK_BYTES..=MAX_LOADED_BYTES).contains(&input.size()?);
    is_large
        .then(|| table::identity(input, options))
        .flatten()
        .map_or_else(|| Identity::of_artifact(input, options), Ok)
}

pub(crate) fn compare_loaded(sides: [Side<'_>; 2], options: &CompareOptions<'_>) -> Result<Diff, Error> {
    let legacy = Texts::load(&sides[0], options)?;
    let candidate = Texts::load_like(&sides[1], legacy.dialects.first(), options)?;
    let texts = [legacy, candidate];
    let arena = Bump::new();
    let mut outcome = Diff::new(options);
    texts.iter().for_each(|side| outcome.add_usage(&side.usage));
    hidden::tally(&texts[0].traces, &texts[1].traces, &mut outcome.usage);
    let is_json = |side: &Texts<'_>| {
        side.files.iter().all(|(_, text)| read::parse(text, Format::Json, &Bump::new()).is_ok())
    };
    let format = match options.format {
        _ if options.rules.iter().any(|rule| matches!(rule, Rule::Extract { .. })) => Format::Text,
        Format::Auto if texts.iter().all(is_json) => Format::Json,
        Format::Auto => Format::Text,
        format => format,
    };
    let prepared = texts.each_ref().map(|side| side.prepare(format, options, &arena));
    let identify = |legacy: &Prepared<'_>| {
        let legacy = Identifier::new(Canon { rules: options.rules, labels: &[] }).of(legacy.root);
        Ok(Identity::of(texts[1].files.iter().map(|(_, text)| text)).and(legacy))
    };
    let Some([legacy, candidate]) = both_readable(prepared, format, &mut outcome, identify)? else {
        return Ok(outcome);
    };
    let found_nothing = check_findings([&legacy, &candidate], options)?;
    [&legacy, &candidate].iter().for_each(|side| outcome.add_usage(&side.usage));
    hidden::tally(&legacy.traces, &candidate.traces, &mut outcome.usage);
    let roots = [legacy.root, candidate.root];
    outcome.add_remainder([0, 1].map(|side| {
        if found_nothing { Remainder::Erased } else { remainder(roots[side], &texts[side], format) }
    }));
    properties::compare(
        texts.each_ref().map(|side| (&side.properties[..], &side.dialects[..])),
        options,
        &mut outcome,
    );
    compare_roots(roots, &texts, &CompareOptions { format, ..*options }, &mut outcome)?;
    crate::apply::compare_rest([&legacy.rest, &candidate.rest], &mut outcome);
    Ok(outcome)
}

/// A rule that should find records and finds none on either side has compared nothing. Returns
/// whether an optional one did that.
fn check_findings(sides: [&Prepared<'_>; 2], options: &CompareOptions<'_>) -> Result<bool, Error> {
    let idle = options
        .rules
        .iter()
        .enumerate()
        .filter(|(index, _)| sides.iter().all(|side| side.usage[*index].matched == 0));
    for (_, rule) in idle {
        let (name, optional) = match rule {
            Rule::Extract { optional, .. } => ("extract", optional),
            Rule::Select { optional, .. } => ("select", optional),
            Rule::Sum { optional, .. } => ("sum", optional),
            _ => continue,
        };
        return if *optional { Ok(true) } else { Err(Error::NothingFound(name)) };
    }
    Ok(false)
}

fn remainder(root: &Node<'_>, texts: &Texts<'_>, format: Format) -> Remainder {
    let is_blank = texts.files.iter().all(|(_, text)| read::is_blank(text));
    let has_no_record = match root.value() {
        Value::Array([]) => format.is_records() || format == Format::Markdown,
        Value::Object([]) => format == Format::Sqlite,
        _ => false,
    };
    match root.has_content() {
        _ if is_blank && !texts.was_blank => Remainder::Erased,
        _ if has_no_record || texts.files.is_empty() => Remainder::Absent,
        _ if texts.was_empty => Remainder::Empty,
        true => Remainder::Compared,
        false => Remainder::Erased,
    }
}

/// Text that no rule has replaced is explained by its lines, even when a rule judges it as a whole.
fn compare_roots<'a>(
    roots: [&'a Node<'a>; 2],
    texts: &[Texts<'_>; 2],
    options: &CompareOptions<'_>,
    outcome: &mut Diff,
) -> Result<(), Error> {
    let bytes = texts.iter().flat_map(|side| &side.files).map(|(_, text)| text.len()).sum();
    let is_text = !options.format.is_structured()
        && roots.iter().all(|root| root.is_kept() && root.replaced.get().is_none());
    let (Value::String(legacy), Value::String(candidate), true) =
        (roots[0].value(), roots[1].value(), is_text)
    else {
        return documents(roots, bytes, options, outcome);
    };
    let mut as_a_whole = Diff::new(options);
    if roots.iter().any(|root| root.mode.get() != Mode::Exact) {
        documents(roots, bytes, options, &mut as_a_whole)?;
        if as_a_whole.total() == 0 {
            outcome.add_usage(&as_a_whole.usage);
            return Ok(());
        }
    }
    if options.format == Format::Bytes {
        text::compare_bytes(legacy, candidate, outcome)
    } else {
        text::compare(legacy, candidate, outcome)
    }
    as_a_whole
        .listed()
        .filter_map(|difference| difference.note.as_deref())
        .for_each(|note| outcome.annotate(note));
    Ok(())
}

/// Text too large to load is compared as bytes, with no rule, which can only find more.
fn compare_unloaded(
    inputs: [Input<'_>; 2],
    sizes: [u64; 2],
    options: &CompareOptions<'_>,
) -> Result<Diff, Error> {
    let mut outcome = Diff::new(options);
    outcome.remainder = Remainder::Compared;
    if let Some(offset) = first_unequal_byte(inputs)? {
        let [legacy, candidate] = sizes.map(|size| format!("{size} bytes").into_bytes());
        let note = format!("too large for rules or for showing; the bytes first differ at offset {offset}");
        let [old, new] = inputs.map(|input| Identity::of_content(input.open()?));
        let difference = Difference::new("$", Some(&legacy), Some(&candidate)).with_note(note);
        outcome.add(Difference { identity: Identity::of([old?.0, new?.0]), ..difference });
    }
    Ok(outcome)
}

fn first_unequal_byte(inputs: [Input<'_>; 2]) -> Result<Option<u64>, Error> {
    let mut readers = [inputs[0].open()?, inputs[1].open()?];
    let (mut blocks, mut offset) = ([Vec::new(), Vec::new()], 0);
    loop {
        for (reader, block) in readers.iter_mut().zip(&mut blocks) {
            block.clear();
            reader.take(BLOCK_BYTES).read_to_end(block)?;
        }
        if blocks[0] != blocks[1] {
            return Ok(Some(offset + shared_prefix(&blocks[0], &blocks[1]) as u64));
        }
        if blocks[0].is_empty() {
            return Ok(None);
        }
        offset += BLOCK_BYTES;
    }
}

//! Finds the format or the rule under which two artifacts would be equal. It only ever advises.

use crate::nature::Nature;
use crate::read::archive::is_zip;
use crate::read::image::is_image;
use crate::rule::{Action, Aspect, Rule, ready_made};
use crate::{CompareOptions, Diff, Format, Input, JsonPath, Packing, Remainder};

/// Each idea costs a whole comparison, so larger artifacts get no hint.
const MAX_BYTES: u64 = 256 << 10;
/// From the reading that relaxes least.
const FORMATS: [Format; 7] =
    [Format::Text, Format::Json, Format::Jsonl, Format::Toml, Format::CSV, Format::Yaml, Format::Markdown];
/// A file of a known kind is read in that one format only, and so may be larger.
const MAX_KNOWN_BYTES: u64 = 16 << 20;

/// For two artifacts that differ.
pub(crate) fn add(inputs: [Input<'_>; 2], options: &CompareOptions<'_>, outcome: &mut Diff) {
    let is_text = !options.format.is_structured();
    let known = (options.wants_hint && is_text).then(|| Format::of_content(inputs[0])).flatten();
    let of_content = known.and_then(|format| by_content(inputs, format, options, outcome));
    let advice = (options.wants_hint && fits(inputs, MAX_BYTES)).then(|| find(inputs, options)).flatten();
    let hint = advice.or(of_content).map(|advice| format!("the two would be equal with {advice}"));
    outcome.hint = hint.or(outcome.hint.take());
}

fn fits(inputs: [Input<'_>; 2], limit: u64) -> bool {
    inputs.iter().all(|input| input.size().is_ok_and(|size| size <= limit))
}

fn compare(
    inputs: [Input<'_>; 2],
    format: Format,
    more: &[&Rule],
    options: &CompareOptions<'_>,
) -> Option<Diff> {
    let rules = [options.rules, more].concat();
    let options = CompareOptions { format, rules: &rules, max_listed: 1, wants_hint: false, ..*options };
    crate::compare(inputs[0], inputs[1], &options).ok()
}

fn is_equal(outcome: &Diff) -> bool {
    outcome.blocking() == 0 && outcome.remainder == Remainder::Compared
}

/// Has the first difference say how the two compare in their own format, and gives that format if they are equal.
fn by_content(
    inputs: [Input<'_>; 2],
    format: Format,
    options: &CompareOptions<'_>,
    outcome: &mut Diff,
) -> Option<String> {
    let written = format!("`as: {format}`");
    if !fits(inputs, MAX_KNOWN_BYTES) {
        outcome.remark(format!("{written} would compare their content"));
        return None;
    }
    let read = compare(inputs, format, &[], options)?;
    outcome.remark(match read.first_blocking() {
        None if is_equal(&read) => format!("their content is equal {written}"),
        None => return None,
        Some(first) if first.nature == Some(Nature::Unreadable) && first.member.is_none() => {
            format!("only legacy's can be read {written}")
        }
        Some(first) => {
            let places = [first.member.as_deref(), Some(&*first.path).filter(|path| *path != "$")];
            let places = places.into_iter().flatten().map(|place| format!(" at `{place}`"));
            format!("{written} shows that their content differs too{}", places.collect::<String>())
        }
    });
    is_equal(&read).then_some(written)
}

fn find(inputs: [Input<'_>; 2], options: &CompareOptions<'_>) -> Option<String> {
    let attempt = |format: Format, more: &[&Rule]| compare(inputs, format, more, options).filter(is_equal);
    if options.format == Format::Responses {
        let mut bodies = [Format::XmlResponses, Format::HtmlResponses].into_iter();
        if let Some(format) = bodies.find(|format| attempt(*format, &[]).is_some()) {
            return Some(format!("`as: {format}`"));
        }
    }
    // Rules for text and for order mean nothing there, and a packed file may hold far more than its size.
    if inputs.iter().any(|input| input.start(512).is_ok_and(|start| is_packed(&start))) {
        return None;
    }
    let is_text = !options.format.is_structured();
    let by_format = |formats: &[Format]| {
        let mut fitting = formats
            .iter()
            .filter(|format| is_text && **format != options.format && resembles(inputs[0], **format));
        fitting
            .find(|format| attempt(**format, &[]).is_some())
            .map(|format| format!("`as: {}`", format.name()))
    };
    let by_order = || {
        let unordered = Rule::At(vec![JsonPath::parse("$").ok()?], Action::Unordered { key: Vec::new() });
        if !is_text {
            return attempt(options.format, &[&unordered]).map(|_| "the rule `unordered: $`".to_owned());
        }
        let format = [Format::Lines, Format::Json, Format::Jsonl]
            .into_iter()
            .find(|format| attempt(*format, &[&unordered]).is_some())?;
        Some(format!("`as: {}` and the rule `unordered: $`", format.name()))
    };
    let by_line_ends = || {
        attempt(options.format, &[&Rule::Hide(Aspect::LineEnds)])
            .map(|_| "the rule `use: line-ends`".to_owned())
    };
    let (strict, lenient) = FORMATS.split_at(3);
    by_line_ends()
        .or_else(|| by_format(strict))
        .or_else(|| by_text_rules(|more| attempt(options.format, more)))
        .or_else(by_order)
        .or_else(|| by_format(lenient))
}

fn is_packed(start: &[u8]) -> bool {
    Packing::of(start).is_some() || is_zip(start) || is_image(start)
}

/// The fewest ready-made rules that are enough.
fn by_text_rules(attempt: impl Fn(&[&Rule]) -> Option<Diff>) -> Option<String> {
    let mut needed: Vec<_> = ready_made::names()
        .filter_map(|name| Some((name, Rule::Rewrite(ready_made::find(name)?.0.clone()))))
        .chain([(Aspect::LineEnds.name(), Rule::Hide(Aspect::LineEnds))])
        .collect();
    let suffice =
        |rules: &[(&str, Rule)]| attempt(&rules.iter().map(|(_, rule)| rule).collect::<Vec<_>>()).is_some();
    suffice(&needed).then_some(())?;
    for at in (0..needed.len()).rev() {
        let left_out = needed.remove(at);
        if !suffice(&needed) {
            needed.insert(at, left_out);
        }
    }
    let uses: Vec<_> = needed.iter().map(|(name, _)| format!("`use: {name}`")).collect();
    Some(format!("the rule{} {}", if uses.len() == 1 { "" } else { "s" }, uses.join(" and ")))
}

/// Nearly any text can be read as CSV, YAML or Markdown, so those are offered only where they are likely.
fn resembles(input: Input<'_>, format: Format) -> bool {
    let text = input.load().unwrap_or_default();
    let has = |mark: &str| memchr::memmem::find(&text, mark.as_bytes()).is_some();
    match format {
        Format::Toml => has("="),
        Format::Csv(_) => has(",") || has(";") || has("\t"),
        Format::Yaml => has(": ") || has(":\n"),
        Format::Markdown => has("# ") || has("\n==") || has("\n- ") || has("\n* "),
        _ => true,
    }
}

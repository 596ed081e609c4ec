//! Finds the format or the rule under which two artifacts would be equal. It only ever advises.

use crate::rule::{Action, Aspect, Rule, ready_made};
use crate::{CompareOptions, Diff, Format, Input, JsonPath, Remainder, artifact};

/// Each idea costs a whole comparison, so larger artifacts get no hint.
const MAX_BYTES: u64 = 256 << 10;
/// From the reading that relaxes least.
const FORMATS: [Format; 6] =
    [Format::Text, Format::Json, Format::Jsonl, Format::Csv, Format::Yaml, Format::Markdown];

pub(crate) fn find(inputs: [Input<'_>; 2], options: &CompareOptions<'_>) -> Option<String> {
    let is_small = |input: &Input<'_>| input.size().is_ok_and(|size| size <= MAX_BYTES);
    (options.wants_hint && inputs.iter().all(is_small)).then_some(())?;
    let attempt = |format: Format, more: &[&Rule]| {
        let rules = [options.rules, more].concat();
        let options = CompareOptions { format, rules: &rules, max_listed: 1, ..*options };
        let outcome = artifact::compare(inputs, &options).ok()?;
        (outcome.blocking() == 0 && outcome.remainder == Remainder::Compared).then_some(outcome)
    };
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
    let advice = by_line_ends()
        .or_else(|| by_format(strict))
        .or_else(|| by_text_rules(|more| attempt(options.format, more)))
        .or_else(by_order)
        .or_else(|| by_format(lenient))?;
    Some(format!("the two would be equal with {advice}"))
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
        Format::Csv => has(",") || has(";") || has("\t"),
        Format::Yaml => has(": ") || has(":\n"),
        Format::Markdown => has("# ") || has("\n==") || has("\n- ") || has("\n* "),
        _ => true,
    }
}

//! LCOV's tracefile, in which each file's records stand between `SF:` and `end_of_record`.

use std::collections::{HashMap, HashSet};

use super::tally::{FileTally, Tally};

/// One file's records.
#[derive(Default)]
struct Section<'a> {
    file: &'a str,
    lines: Vec<(usize, bool)>,
    /// Each has a key, which is its name or from LCOV 2.2 on its index, and its lines.
    functions: Vec<(&'a str, (usize, Option<usize>))>,
    names: HashMap<&'a str, &'a str>,
    called: HashSet<&'a str>,
}

pub(super) fn read(
    text: &str,
    locate: &dyn Fn(&str) -> Option<String>,
    tally: &mut Tally,
) -> Result<(), String> {
    let (mut open, mut has_file) = (None::<Section<'_>>, false);
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        let (tag, value) = line.split_once(':').unwrap_or((line, ""));
        let is_valid = match (tag, &mut open) {
            ("SF", Some(_)) => false,
            ("SF", None) => {
                (open, has_file) = (Some(Section { file: value, ..Section::default() }), true);
                true
            }
            ("end_of_record", Some(section)) => {
                locate(section.file).into_iter().for_each(|name| section.add_to(tally.file(name)));
                open = None;
                true
            }
            (_, Some(section)) => section.take(tag, value).is_some(),
            // Tools print news of their own around the records.
            (_, None) => tag != "DA",
        };
        if !is_valid {
            return Err(format!("is not LCOV at line {number}, which is `{line:.80}`"));
        }
    }
    match open {
        Some(section) => Err(format!("is cut short in the records of `{:.200}`", section.file)),
        None if has_file => Ok(()),
        None if text.trim().is_empty() => Err("is empty".to_owned()),
        None => Err(format!(
            "is neither LCOV nor Cobertura, but begins `{:.80}`",
            text.trim().lines().next().unwrap_or_default()
        )),
    }
}

impl<'a> Section<'a> {
    /// `None` for a record that is malformed.
    fn take(&mut self, tag: &str, value: &'a str) -> Option<()> {
        if !["DA", "FN", "FNDA", "FNL", "FNA"].contains(&tag) {
            return Some(());
        }
        let (first, rest) = value.split_once(',')?;
        let (second, third) =
            rest.split_once(',').map_or((rest, None), |(second, third)| (second, Some(third)));
        match tag {
            "DA" => self.lines.push((first.parse().ok()?, is_hit(second)?)),
            "FN" => {
                // The last line is optional, and a name may hold commas.
                let (last, name) =
                    second.parse().ok().zip(third).map_or((None, rest), |(last, name)| (Some(last), name));
                self.functions.push((name, (first.parse().ok()?, last)));
            }
            "FNDA" => self.called.extend(is_hit(first)?.then_some(rest)),
            "FNL" => {
                self.functions.push((first, (second.parse().ok()?, third.map(str::parse).transpose().ok()?)))
            }
            _ => {
                self.names.entry(first).or_insert(third?);
                self.called.extend(is_hit(second)?.then_some(first));
            }
        }
        Some(())
    }

    fn add_to(&self, file: &mut FileTally) {
        self.lines.iter().for_each(|(line, is_reached)| file.line(*line, *is_reached));
        for (key, span) in &self.functions {
            file.function(self.names.get(key).unwrap_or(key), *span, self.called.contains(key));
        }
    }
}

/// A counter that overflowed is negative, and some tools write large ones with an exponent.
pub(super) fn is_hit(count: &str) -> Option<bool> {
    count.trim().parse::<f64>().ok().filter(|count| count.is_finite()).map(|count| count != 0.0)
}

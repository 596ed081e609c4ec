//! Chooses the format in which a target is best read, and reads its runs side by side.

use std::io::{self, Read};
use std::path::Path;

use parity_config::scenario::Source;
use parity_diff::{CompareOptions, Data, Format, Input};

use super::{Series, align};
use crate::Output;

/// No rule is sought for a larger output.
const MAX_STUDIED_BYTES: u64 = 4 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reading {
    AsWritten,
    /// Only the names of the files.
    Names,
    Json,
    Jsonl,
    Csv,
    Yaml,
    Lines,
    /// The format of this name, which the content of the files says that they are in.
    Content(&'static str),
}

/// The first run of something, and what stands for it in each later run.
pub(super) struct Runs {
    pub(super) first: Data,
    pub(super) later: Vec<Data>,
    /// Whether these are lines of text, and so have no paths.
    pub(super) is_text: bool,
}

impl Reading {
    /// Text that varies is read as the structure that it has, or as lines if their order moves.
    pub(super) fn best_for(series: &Series) -> Self {
        let target = &series.comparator.target;
        let is_text = matches!(target.format, Format::Text | Format::ExactText | Format::Stream);
        let is_reshaped = target.rules.iter().any(|written| written.rule.reshapes());
        if !is_text
            || is_reshaped
            || target.source == Source::OtherFiles
            || !series.is_open_to_rules()
            || !series.varies()
        {
            return Self::AsWritten;
        }
        let mut formats = series.outputs().flat_map(Output::inputs).map(Format::of_content);
        if let Some(format) = formats.next().flatten().filter(|first| formats.all(|it| it == Some(*first))) {
            return Self::Content(format.name());
        }
        match [Self::Json, Self::Jsonl, Self::Csv, Self::Yaml]
            .into_iter()
            .find(|reading| reading.fits(series))
        {
            Some(reading) => reading,
            None if series.has_moved() => Self::Lines,
            None => Self::AsWritten,
        }
    }

    /// `None` keeps the target's own.
    pub(super) fn format(self) -> Option<Format> {
        match self {
            Self::AsWritten | Self::Names => None,
            Self::Json => Some(Format::Json),
            Self::Jsonl => Some(Format::Jsonl),
            Self::Csv => Some(Format::CSV),
            Self::Yaml => Some(Format::Yaml),
            Self::Lines => Some(Format::Lines),
            Self::Content(name) => Format::named(name),
        }
    }

    /// Nearly any text can be read as CSV or YAML, so those need a file's name to say so.
    fn fits(self, series: &Series) -> bool {
        let (Some(format), rules) = (self.format(), series.comparator.rules()) else { return false };
        let files = series.outputs().flat_map(Output::listing).filter(|(_, entry)| entry.file().is_some());
        let named: Vec<_> = files.map(|(name, _)| Format::of_file(name)).collect();
        let is_named = !named.is_empty() && named.iter().all(|it| *it == Some(format));
        let is_structure = |data: &Data| matches!(data, Data::List(..) | Data::Map(_));
        let is_fit = |input: Input<'_>| {
            let data = is_small(input)
                .then(|| Data::read(&[input], false, &series.comparator.options(format, &rules)));
            data.flatten().is_some_and(|data| match self {
                Self::Jsonl => items(&data).iter().all(is_structure),
                _ => is_structure(&data),
            })
        };
        let is_allowed = match self {
            Self::Json => !named.contains(&Some(Format::Jsonl)),
            Self::Jsonl => true,
            _ => is_named,
        };
        let mut inputs = series.outputs().flat_map(Output::inputs).peekable();
        is_allowed && inputs.peek().is_some() && inputs.all(is_fit)
    }

    /// What cannot be read is left out, and so stays unexplained.
    pub(super) fn read(self, series: &Series) -> Vec<Runs> {
        let (comparator, rules) = (&series.comparator, series.comparator.rules());
        let options = comparator.options(self.format().unwrap_or(comparator.target.format), &rules);
        let read = |inputs: &[Input<'_>], options: &CompareOptions<'_>| {
            let is_readable =
                |input: &Input<'_>| is_small(*input) && (options.format.unpacks() || !is_binary(*input));
            // A digest of the pixels is no value that a rule could be about.
            let is_readable = inputs.iter().all(is_readable) && options.format != Format::Image;
            let data = is_readable.then(|| Data::read(inputs, comparator.target.merges, options))??;
            Some(match data {
                Data::Text(text) if !options.format.is_structured() => {
                    (lines(text.split_terminator('\n').map(str::to_owned)), true)
                }
                data => (data, options.format == Format::Lines),
            })
        };
        let name = |path: &Path| comparator.replacements.show(path.as_os_str().as_encoded_bytes());
        let read_all = |name: String, input: Input<'_>| {
            let mut all = Vec::new();
            parity_diff::each_document(input, &options, &mut |member, input, options| {
                let name = name.clone() + &comparator.replacements.show(member);
                all.extend(read(&[input], options).map(|data| (name, data)));
            });
            all
        };
        let documents = |output: &Output| match output {
            _ if self == Self::Names => {
                vec![(String::new(), (lines(output.listing().iter().map(|(path, _)| name(path))), true))]
            }
            Output::Files(files) if !comparator.target.merges => {
                let each = files
                    .iter()
                    .filter_map(|(path, entry)| Some(read_all(name(path), Input::File(entry.file()?))));
                each.flatten().collect()
            }
            Output::Files(_) => {
                Vec::from_iter(read(&output.inputs(), &options).map(|data| (String::new(), data)))
            }
            _ => output.inputs().into_iter().flat_map(|input| read_all(String::new(), input)).collect(),
        };
        series.lineups.iter().flat_map(|lineup| side_by_side(lineup.iter().map(documents))).collect()
    }
}

/// Each is a file's name, its content, and whether that is text.
type Document = (String, (Data, bool));

/// Files pair by their names, and by their content where the names are random.
fn side_by_side(mut runs: impl Iterator<Item = Vec<Document>>) -> Vec<Runs> {
    let labelled = |documents: &[Document]| -> Vec<Data> {
        let label = |(name, (data, _)): &Document| {
            let is_named_by_chance =
                super::tokens::split(name).iter().any(|it| super::tokens::looks_random(it));
            let content = if is_named_by_chance && documents.len() > 1 { data.clone() } else { Data::Null };
            Data::Map(vec![("content".to_owned(), content), ("name".to_owned(), Data::Text(name.clone()))])
        };
        documents.iter().map(label).collect()
    };
    let first = runs.next().unwrap_or_default();
    let labels = labelled(&first);
    let mut all: Vec<_> =
        first.into_iter().map(|(_, (first, is_text))| Runs { first, later: Vec::new(), is_text }).collect();
    for later in runs {
        for (runs, partner) in all.iter_mut().zip(align::partners(&labels, &labelled(&later))) {
            runs.later.extend(partner.map(|index| later[index].1.0.clone()));
        }
    }
    all
}

fn lines(lines: impl Iterator<Item = String>) -> Data {
    Data::List(lines.map(Data::Text).collect(), false)
}

pub(super) fn items(data: &Data) -> &[Data] {
    if let Data::List(items, _) = data { items } else { &[] }
}

/// What varies in packed or encrypted bytes is no word of a text, and a pattern for it would fit only these runs.
fn is_binary(input: Input<'_>) -> bool {
    let is_control = |byte: &u8| matches!(byte, 1..=6 | 14..=26 | 28..=31);
    let bytes = input.load().unwrap_or_default();
    bytes.contains(&0) || (bytes.iter().any(is_control) && str::from_utf8(&bytes).is_err())
}

fn is_small(input: Input<'_>) -> bool {
    let unpacked =
        input.open_unpacked().and_then(|it| io::copy(&mut it.take(MAX_STUDIED_BYTES + 1), &mut io::sink()));
    unpacked.is_ok_and(|size| size <= MAX_STUDIED_BYTES)
}

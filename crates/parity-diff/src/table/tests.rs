//! The stream must find what loading does. In these tests its blocks, buckets and batches are tiny, and it spills at once.

use std::fmt::Write;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::rule::{Action, Like, Tolerance};
use crate::side::Side;
use crate::{
    CompareOptions, Content, Decimal, Diff, Field, Format, Input, JsonPath, Part, Replacements, Rule,
    artifact,
};

const NOTES: [&str; 6] = ["", "a", "b, c", "say \"d\"", "two\r\nlines", "/root/e"];

#[derive(Debug, Clone)]
struct Record {
    id: usize,
    note: usize,
    amount: u8,
    time: u8,
    /// How many cells it has in CSV, under a header of four.
    width: usize,
}

fn written(records: &[Record], format: Format) -> String {
    let mut text = if format == Format::CSV { "id,note,amount,time\r\n" } else { "" }.to_owned();
    for Record { id, note, amount, time, width } in records {
        let note = NOTES[*note];
        let cells = [
            id.to_string(),
            format!("\"{}\"", note.replace('"', "\"\"")),
            format!("{amount}.5"),
            time.to_string(),
            "x".into(),
        ];
        let _ = match format {
            Format::Jsonl => {
                writeln!(text, r#"{{"id":{id},"note":{note:?},"amount":{amount}.5,"time":{time}}}"#)
            }
            _ => write!(text, "{}\r\n", cells[..*width].join(",")),
        };
    }
    text
}

fn rules([is_unordered, has_key, ignores, is_loose, filters]: [bool; 5]) -> Vec<Rule> {
    let at = |path, action| Rule::At(vec![JsonPath::parse(path).unwrap()], action);
    let key = Vec::from_iter(Field::parse("id").ok().filter(|_| has_key));
    let all = [
        is_unordered.then(|| at("$", Action::Unordered { key })),
        Some(at("$[*].time", if ignores { Action::Ignore } else { Action::Mask(Like::Number) })),
        is_loose
            .then(|| at("$..amount", Action::Tolerance(Tolerance::new(Decimal::parse("1"), None).unwrap()))),
        filters.then(|| at("$[?@.note=='a']", Action::Ignore)),
    ];
    all.into_iter().flatten().collect()
}

/// A table, and another made from it by `changes` edits. With `ids`, there are only so many different keys.
fn tables(rows: usize, changes: usize, ids: usize) -> impl Strategy<Value = [Vec<Record>; 2]> {
    let record = (0..NOTES.len(), 0..4u8, 0..3u8, prop::sample::select(&[3, 4, 4, 4, 4, 4, 4, 5][..]));
    (vec(record, 1..rows), vec((0..8u8, any::<[usize; 2]>()), 0..changes)).prop_map(
        move |(records, changes)| {
            let numbered = records.into_iter().zip(0..);
            let legacy: Vec<_> = numbered
                .map(|((note, amount, time, width), at)| Record { id: at % ids, note, amount, time, width })
                .collect();
            let mut candidate = legacy.clone();
            for (change, places) in changes {
                let [here, there] = places.map(|place| place % candidate.len());
                match change {
                    0 => candidate.swap(here, there),
                    1 | 2 => candidate[here].amount ^= change,
                    3 => candidate[here].note = there % NOTES.len(),
                    4 if candidate.len() > 1 => drop(candidate.remove(here)),
                    5 => candidate.insert(here, Record { id: ids + there, ..legacy[0].clone() }),
                    _ => candidate[here].time += 1,
                }
            }
            [legacy, candidate]
        },
    )
}

/// Gives `check` the outcome of the stream, and that of loading, with whether the order was free.
fn both_ways(
    cases: u32,
    tables: impl Strategy<Value = [Vec<Record>; 2]>,
    max_listed: usize,
    check: impl Fn([Diff; 2], [bool; 5], Format),
) {
    let config = Config { cases, failure_persistence: None, max_shrink_iters: 20, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let mut replacements = Replacements::default();
    replacements.add(b"/root", "<sandbox>");
    let result = runner.run(
        &(tables, any::<([bool; 5], bool, bool)>()),
        |(tables, (relaxed, is_csv, reviews_extras))| {
            let (format, rules) = (if is_csv { Format::CSV } else { Format::Jsonl }, rules(relaxed));
            let (texts, rules) = (tables.map(|records| written(&records, format)), Vec::from_iter(&rules));
            let options = CompareOptions {
                max_listed,
                reviews_extras,
                replacements: &replacements,
                ..CompareOptions::new(format, &rules)
            };
            let inputs = texts.each_ref().map(|text| Input::Bytes(text.as_bytes()));
            let streamed =
                super::compare(inputs, &options, |_| panic!("it was loaded"), |_| panic!("it is unreadable"));
            let outcomes =
                [streamed.unwrap(), artifact::compare_loaded(inputs.map(Side::Single), &options).unwrap()];
            assert_eq!(outcomes[0].blocking() == 0, outcomes[1].blocking() == 0);
            assert_eq!(outcomes[0].remainder, outcomes[1].remainder);
            check(outcomes, relaxed, format);
            Ok(())
        },
    );
    result.unwrap_or_else(|error| panic!("{error}"));
}

#[test]
fn within_one_batch_the_differences_and_their_identities_are_those_of_loading() {
    both_ways(
        600,
        prop_oneof![tables(30, 6, 3), tables(30, 6, 1000)],
        3,
        |[streamed, loaded], [.., is_loose, _], format| {
            assert_eq!(Vec::from_iter(streamed.listed()), Vec::from_iter(loaded.listed()));
            assert_eq!(streamed.tables, loaded.tables);
            let [own, other] =
                [&streamed, &loaded].map(|it| it.trace.clone().map(|it| (it.records, it.context)));
            assert_eq!(own, other);
            assert!(is_loose || streamed.usage == loaded.usage);
            assert!(streamed.unlisted == loaded.unlisted || (format == Format::Jsonl && !is_loose));
        },
    );
}

#[test]
fn across_batches_a_table_with_a_key_has_the_differences_of_loading() {
    both_ways(100, tables(400, 300, 1000), 1000, |[streamed, loaded], [is_unordered, has_key, ..], _| {
        if is_unordered && has_key {
            // Rows that share a key are in one batch, and so may be listed early.
            let [streamed, loaded] = [streamed, loaded].map(|mut outcome| {
                let mut blocking = Vec::from_iter(outcome.listed().filter(|it| !it.for_review).cloned());
                blocking.sort_by_key(|it| (it.path.clone(), it.identity));
                let mut table = outcome.tables.pop().unwrap_or_default();
                table.columns.sort_by_key(|it| it.name.clone());
                let columns = Vec::from_iter(
                    table.columns.into_iter().map(|it| (it.name, it.rows, it.largest_difference)),
                );
                (blocking, [table.missing, table.extra, table.changed], columns)
            });
            assert_eq!(streamed, loaded);
        }
    });
}

#[test]
fn across_batches_the_verdict_is_that_of_loading() {
    both_ways(300, prop_oneof![tables(300, 3, 3), tables(300, 3, 1000)], 1000, |_, _, _| {});
}

#[test]
fn a_lost_row_is_one_difference_however_many_batches_follow() {
    let legacy: Vec<_> = (0..500).map(|id| Record { id, note: 2, amount: 0, time: 0, width: 4 }).collect();
    let mut candidate = [&legacy[..70], &legacy[71..]].concat();
    candidate[400].amount = 2;
    let texts = [legacy, candidate].map(|records| written(&records, Format::CSV));
    let (inputs, options) =
        (texts.each_ref().map(|text| Input::Bytes(text.as_bytes())), CompareOptions::new(Format::CSV, &[]));
    let streamed = artifact::compare(inputs, &options).unwrap();
    assert_eq!(Vec::from_iter(streamed.listed().map(|it| &it.path)), ["$[70]", "$[401].amount"]);
    assert!(
        streamed.listed().eq(artifact::compare_loaded(inputs.map(Side::Single), &options).unwrap().listed())
    );
}

/// Events that name their own agent and another, and may quote one in their text.
fn events(events: &[[usize; 4]], side: &str) -> String {
    let line = |[step, own, other, quoted]: &[usize; 4]| {
        let text = if *quoted < 40 { format!("to {side}-agent-{quoted:02}.") } else { String::new() };
        format!(
            r#"{{"step":{step},"own":"{side}-agent-{own:02}","other":"{side}-agent-{other:02}","text":"{text}"}}"#
        )
    };
    Vec::from_iter(events.iter().map(line)).join("\n")
}

#[test]
fn under_rename_the_verdict_is_that_of_loading() {
    let at =
        |paths: &[&str], action| Rule::At(paths.iter().flat_map(|it| JsonPath::parse(it)).collect(), action);
    let rules =
        [at(&["$"], Action::Unordered { key: Vec::new() }), at(&["$..own", "$..other"], Action::Rename)];
    let (rules, mut runner) = (Vec::from_iter(&rules), TestRunner::deterministic());
    let (mut streamed, mut equal) = (0, 0);
    for _ in 0..300 {
        let changes = vec((any::<usize>(), 0..4usize, 0..60usize), 0..3);
        let both = (vec([0..200usize, 0..40usize, 0..40usize, 0..3000usize], 20..30), changes);
        let (legacy, changes) = both.new_tree(&mut runner).unwrap().current();
        let mut candidate = Vec::from_iter(legacy.iter().rev().copied());
        changes.into_iter().for_each(|(at, field, value)| candidate[at % legacy.len()][field] = value);
        let texts = [events(&legacy, "old"), events(&candidate, "new")];
        let lists = texts.each_ref().map(|text| format!("[{}]", text.replace('\n', ",")));
        let [lines, whole] = [(&texts, Format::Jsonl), (&lists, Format::Json)].map(|(texts, format)| {
            let sides = texts.each_ref().map(|text| Content::Single(Input::Bytes(text.as_bytes())));
            let options = CompareOptions { wants_hint: false, ..CompareOptions::new(format, &rules) };
            Part { sides, options, names: vec![None; 2], format_of: &|_| None }.compare_alone().unwrap()
        });
        assert_eq!(lines.blocking() == 0, whole.blocking() == 0, "{texts:?}");
        let (inputs, options) = (
            texts.each_ref().map(|text| Input::Bytes(text.as_bytes())),
            CompareOptions::new(Format::Jsonl, &rules),
        );
        let alone =
            super::compare(inputs, &options, |_| Err(crate::Error::Budget), |_| panic!("it is unreadable"));
        streamed += usize::from(alone.is_ok() && super::quote_no_ids(inputs, &[], &options));
        equal += usize::from(whole.blocking() == 0);
    }
    assert!(streamed > 100 && (60..240).contains(&equal), "{streamed} {equal}");
}

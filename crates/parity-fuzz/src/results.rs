//! What other programs write for parity, and what parity itself has stored.

use std::time::{Duration, SystemTime};

use parity_config::cassette::{Cassette, Exchange, Request, Response};
use parity_config::frozen::Frozen;
use parity_conversation::reply::{self, Shape};
use parity_conversation::{Dialect, History, Json};
use parity_files::store::Store;
use parity_production::monitor::Tally;
use parity_render::production;
use parity_report::Report;

use crate::Folder;

const DIALECTS: [Dialect; 3] = [Dialect::Chat, Dialect::Responses, Dialect::Messages];
const CASE: &str = "t/only";
/// A day after the seeds' records.
const NOW: Duration = Duration::from_secs(1_798_280_000);

pub(crate) fn test_report(input: &[u8]) {
    let _ = parity_gate::test_report::parse(input);
}

/// No line is both reached and unreached, and no function ends before it begins.
pub(crate) fn coverage(input: &[u8]) {
    let Ok(files) = parity_gate::coverage::parse(input, &|name| Some(name.to_owned())) else { return };
    for file in &files {
        assert!(file.unreached.iter().all(|line| file.reached.binary_search(line).is_err()));
        assert!(file.functions.iter().all(|function| function.first_line <= function.last_line));
        parity_render::code_coverage::gaps(file, 10);
    }
    let coverage = parity_report::CodeCoverage { files, ..Default::default() };
    assert!(coverage.rate().is_none_or(|rate| (0.0..=1.0).contains(&rate)));
    parity_gate::draft::from_coverage(&coverage, &[]);
}

pub(crate) fn help(input: &[u8]) {
    let _ = parity_gate::draft::from_help(&mut |_| Ok(String::from_utf8_lossy(input).into_owned()));
}

pub(crate) fn model_reply(input: &[u8]) {
    for (from, to) in DIALECTS.into_iter().flat_map(|from| DIALECTS.map(|to| (from, to))) {
        let streamed = Shape::of(to, &Json::parse(r#"{"stream":true}"#).unwrap_or_default());
        let _ = reply::translate(from, input, &streamed, 1);
    }
    for path in ["/chat/completions", "/responses", "/messages"] {
        let json = parity_diff::json::compact(input).unwrap_or_default();
        if let Some(request) = History::default().read(path, &json) {
            assert!(parity_diff::json::compact(request.form.as_bytes()).is_some());
        }
    }
    let response = Response { status: 200, body: input.to_vec(), ..Response::default() };
    let request = Request { method: "POST".to_owned(), path: "/".to_owned(), ..Request::default() };
    let exchanges = vec![Exchange { service: "llm".to_owned(), request, response }];
    stores_whole(&Cassette { exchanges, ..Cassette::default() });
}

pub(crate) fn cassette(input: &[u8]) {
    if let Ok(Some(cassette)) = Cassette::read(&store(&Folder::new(), input), CASE) {
        stores_whole(&cassette);
    }
}

fn stores_whole(cassette: &Cassette) {
    parity_replay::is_a_model(cassette, "llm");
    parity_replay::for_comparing_recordings(cassette);
    let folder = Folder::new();
    let store = store(&folder, b"");
    if cassette.write(&store, CASE).is_ok() {
        assert_eq!(Cassette::read(&store, CASE).as_ref(), Ok(&Some(cassette.clone())));
    }
}

pub(crate) fn frozen(input: &[u8]) {
    let (folder, mut frozen) = (Folder::new(), Frozen::default());
    frozen.store = store(&folder, input);
    let _ = frozen.read(CASE);
}

fn store(folder: &Folder, content: &[u8]) -> Store {
    folder.write(&format!("{CASE}.yaml"), content);
    Store { folder: folder.root(), name: String::new() }
}

pub(crate) fn shadow_log(input: &[u8]) {
    let mut tally = Tally::new(Default::default(), SystemTime::UNIX_EPOCH + NOW, None);
    let folder = Folder::new();
    let log = folder.write("shadow.jsonl", input);
    let _ =
        parity_production::samples::log::read(&log, &mut |number, line| _ = tally.add("log", number, line));
    let summary = tally.summary();
    production::prometheus(&summary);
    production::monitor(&summary).to_text();
}

/// A fork's report is rendered by a job that has a write token.
pub(crate) fn report(input: &[u8]) {
    const MAX_BYTES: usize = 4000;
    let Ok(report) = Report::parse(input) else { return };
    assert!(parity_render::summary(&report, None, MAX_BYTES).len() <= MAX_BYTES);
    parity_render::write_junit(&report, &mut Vec::new()).expect("memory takes any XML");
}

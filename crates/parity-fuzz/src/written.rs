//! The files that people write.

use parity_config::imported::{ImportFile, StagedFixtures};
use parity_config::inventory::{self, NewRow, Sheet};
use parity_config::project::{self, Request};
use parity_config::waivers::{CaseDigests, Decision, Edit, Example, NewWaiver, Waivers};
use parity_config::weakening::WeakeningPolicy;
use parity_report::WaiverReport;

use crate::Folder;

const CONFIG: &[u8] = b"
legacy: { command: old }
candidate: { command: new }
services: { llm: { env: API } }
layers: [{ name: parity, scenarios: cases.yaml }]";

/// A case may name files to be read, and none outside the folder is the fuzzer's to list.
fn without_paths(input: &[u8]) -> Vec<u8> {
    let text = parity_files::files::decode_leniently(input);
    if text.contains("file") || text.contains("fixture") {
        text.replace('/', "_").into()
    } else {
        input.into()
    }
}

pub(crate) fn config(input: &[u8]) {
    WeakeningPolicy::of_config(input);
    let _ = project::load_config(Some(&Folder::new().write("parity.yaml", &without_paths(input))));
}

pub(crate) fn scenario(input: &[u8]) {
    let folder = Folder::new();
    folder.write("cases.yaml", &without_paths(input));
    let request = Request { config: Some(folder.write("parity.yaml", CONFIG)), ..Request::default() };
    if let Ok(project) = project::load(&request) {
        project.cases().for_each(|case| _ = case.fingerprint());
        assert!(project.cases().next().is_some(), "a file without cases was taken");
    }
}

pub(crate) fn waivers(input: &[u8]) {
    let folder = Folder::new();
    let config = folder.write("parity.yaml", CONFIG);
    folder.write("parity-waivers.yaml", input);
    let Ok(before) = project::load_waivers(Some(&config)) else { return };
    // The input is also the text that must stay text, and the first waiver is one to join.
    let text = String::from_utf8_lossy(input).replace('\0', "") + ".";
    let case = CaseDigests { case: format!("new/{text}"), input: None, digests: vec!["0f".repeat(16)] };
    let decision = before.all().first().cloned().map_or_else(
        || Decision { reason: text.trim().to_owned(), ..Decision::default() },
        |WaiverReport { cause, reason, class, owner, expires, .. }| Decision {
            cause,
            reason,
            class,
            owner,
            expires,
        },
    );
    let edit = Edit {
        removed: before.all().iter().take(1).map(|first| (&*first.case, &*first.digest)).collect(),
        added: &[NewWaiver { title: Some(text.clone()), decision, cases: vec![case] }],
        cases: Default::default(),
        examples: &|_| vec![Example { place: text.clone(), legacy: Some(text.clone()), candidate: None }],
    };
    let Ok(Some(edited)) = before.edited(&edit) else { return };
    before.save(&edited).expect("room for a file");
    let after = project::load_waivers(Some(&config)).expect("an edited file is read");
    let count = |waivers: &Waivers| waivers.all().iter().map(WaiverReport::differences).sum::<usize>();
    assert_eq!(count(&after), count(&before) - edit.removed.len() + 1, "an edit lost or made a waiver");
    let empty = Waivers::default().edited(&edit);
    assert!(empty.is_ok(), "a new waiver does not read back as it was given");
}

pub(crate) fn inventory(input: &[u8]) {
    inventory::salvage(&parity_files::files::decode_leniently(input), inventory::TableKind::Corrections);
    let folder = Folder::new();
    let path = folder.write("features.csv", input);
    let Ok(sheet) = Sheet::open(&path, Default::default()) else { return };
    let ids = |sheet: &Sheet| sheet.features.iter().map(|row| row.id.clone()).collect::<Vec<_>>();
    sheet.features.iter().for_each(|row| _ = row.source_files().count());
    let (mut expected, text) = (ids(&sheet), "a, \"b\"; c".to_owned());
    let id = format!("new-{}", "x".repeat(expected.iter().map(String::len).max().unwrap_or_default()));
    let row =
        NewRow { id: id.clone(), subsystem: text.clone(), description: text, source_ref: String::new() };
    if sheet.append(&[row], "1").is_ok() {
        expected.push(id);
        let after = Sheet::open(&path, Default::default()).expect("a sheet is read after a row is added");
        assert_eq!(ids(&after), expected, "adding a row changed the others");
    }
}

pub(crate) fn openapi(input: &[u8]) {
    let text = parity_files::files::decode_leniently(input);
    let Ok(description) = parity_config::openapi::parse(&text, "api.yaml", None) else { return };
    for operation in &description.operations {
        let example = &operation.example;
        assert!(example.path.starts_with('/'), "a request has no path");
        assert!(example.variables().is_empty(), "a description's text was taken for a variable");
        parity_config::openapi::find(&description.operations, example.method, &example.target());
    }
}

pub(crate) fn har(input: &[u8]) {
    let Ok(conversion) = parity_har::convert(&String::from_utf8_lossy(input), None, &[]) else { return };
    let folder = Folder::new();
    let request = Request { config: Some(folder.write("parity.yaml", CONFIG)), ..Request::default() };
    let file = ImportFile::open(&request, &folder.root().join("cases.yaml")).expect("a new file");
    for (_, case) in &conversion.cases {
        let read =
            file.read(&request, case, &StagedFixtures::none(&folder.root())).expect("a flow is a case");
        assert_eq!(read.runs[0].http.len(), case.http.len(), "a request was lost");
    }
}

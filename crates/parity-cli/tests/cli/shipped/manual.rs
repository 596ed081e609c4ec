//! The manual's examples load, and its links lead somewhere.

use std::fs;
use std::path::PathBuf;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use crate::inventory::HEADER;
use crate::project::{Project, repository};

fn pages() -> Vec<(PathBuf, String)> {
    let book = walkdir::WalkDir::new(repository().join("book/src"))
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let examples = fs::read_dir(repository().join("scenarios")).unwrap();
    let paths = book
        .filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .chain(["README.md", "CHANGELOG.md"].map(|name| repository().join(name)))
        .chain(examples.map(|entry| entry.unwrap().path().join("README.md")));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// The language and the text of each.
pub(crate) fn fenced_blocks(page: &str) -> Vec<(String, String)> {
    let events: Vec<_> = Parser::new(page).collect();
    let blocks = events.windows(2).filter_map(|pair| match pair {
        [Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))), Event::Text(text)] => {
            Some((language.to_string(), text.to_string()))
        }
        _ => None,
    });
    blocks.collect()
}

pub(crate) fn blocks(language: &str) -> Vec<String> {
    let all = pages().into_iter().flat_map(|(_, page)| fenced_blocks(&page));
    let blocks: Vec<_> = all.filter(|(fence, _)| fence == language).map(|(_, text)| text).collect();
    assert!(!blocks.is_empty());
    blocks
}

#[test]
fn the_config_scenario_and_inventory_examples_load() {
    let has_key = |yaml: &str, key: &str| yaml.lines().any(|line| line.starts_with(key));
    let yaml = blocks("yaml").into_iter().filter_map(|yaml| match yaml {
        _ if has_key(&yaml, "layers:") => Some(("parity.yaml", yaml)),
        _ if has_key(&yaml, "cases:") => Some(("scenarios/t.yaml", yaml)),
        _ if has_key(&yaml, "adjust:") => Some(("scenarios/t.yaml", yaml + "cases: [name: only]")),
        _ if has_key(&yaml, "waivers:") => Some(("parity-waivers.yaml", yaml)),
        _ => None,
    });
    for (file, example) in yaml.chain(blocks("csv").into_iter().map(|csv| ("features.csv", csv))) {
        let project = Project::twins("")
            .config("inventory: features.csv\nservices: { llm: { env: API } }")
            .file("features.csv", format!("{HEADER}\nF,,,,,,,both"))
            .file("fixtures/library/book", "")
            .file("payments/monday.csv", "")
            .file("payments/tuesday.csv", "")
            .file("corpus/a.txt", "")
            .file("corpus/a.json", "")
            .file("data/sorts.jsonl", r#"{"argv": ["-n"]}"#)
            .file("calls.jsonl", r#"{"version": "1", "wanted": ">0"}"#)
            .file("parity-frozen/.keep", "");
        let config = project.read("parity.yaml").replace("{ command:", "{ serve: ./server, command:");
        let project = project.file("parity.yaml", config);
        let project = if example.contains("serve:") { project.case("http: [get: /]") } else { project };
        let project = project.file(file, example);
        project.finish(&mut project.command(&["check"])).exits(0);
    }
}

#[test]
fn the_repositorys_own_config_loads() {
    let project = Project::empty();
    project.finish(project.command(&["check"]).current_dir(repository())).exits(0);
}

#[test]
fn every_relative_link_names_a_file_and_a_heading() {
    for (path, page) in pages() {
        for event in Parser::new_ext(&page, Options::ENABLE_TABLES) {
            let Event::Start(Tag::Link { dest_url, .. }) = event else { continue };
            if dest_url.contains("://") {
                continue;
            }
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            if anchor.is_empty() && target.exists() {
                continue;
            }
            let text =
                fs::read_to_string(&target).unwrap_or_else(|_| panic!("{dest_url} in {}", path.display()));
            let slug = |line: &str| {
                let title = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
                title.replace(|character: char| !character.is_alphanumeric() && !"-_".contains(character), "")
            };
            let mut headings = text.lines().filter(|line| line.starts_with('#')).map(slug);
            assert!(headings.any(|heading| heading == anchor), "{dest_url} in {}", path.display());
        }
    }
}

//! The terminal, JUnit, the summary and the book agree, and what a program prints stays text in each.

use std::process::Command;

use quick_xml::events::Event;

use crate::project::Project;

const HOSTILE: &str = "<script>alert(1)</script>\n\n{{#include /etc/passwd}}\n```\n# heading {onclick=x}\n\
                       [a](javascript:alert(1)) @someone #12 | ]]><testcase name=\"forged\"/>\x1b[31m\x07\r\n::error::forged\n##[error]forged\n";

fn hostile() -> Project {
    let fields = "name: '<img src=x onerror=y> | @someone'\n    known_gap: null\n    description: '<b>bold</b> *kept* [a](javascript:x)'";
    Project::pair("", "cat \"$PROJECT_ROOT/text\"; touch '`<i>@someone`'")
        .file("text", HOSTILE)
        .cases(&format!("cases:\n  - {fields}\n"))
}

/// The name of each element, which also shows that the text is well formed.
fn elements(xml: &str) -> Vec<String> {
    assert!(!xml.contains(|character: char| character.is_control() && !matches!(character, '\n' | '\t')));
    let mut reader = quick_xml::Reader::from_str(xml);
    let events =
        std::iter::from_fn(|| Some(reader.read_event().unwrap()).filter(|event| *event != Event::Eof));
    let starts = events
        .filter_map(|event| if let Event::Start(tag) | Event::Empty(tag) = event { Some(tag) } else { None });
    starts.map(|tag| tag.name().as_ref().to_owned()).collect()
}

#[test]
fn hostile_output_adds_nothing_to_the_junit_report() {
    let project = hostile();
    project.run().exits(1);
    let suite = ["testsuite", "testcase", "failure"];
    assert_eq!(elements(&project.read(".parity/junit.xml")), [&["testsuites"][..], &suite, &suite].concat());
}

#[test]
fn hostile_output_is_text_in_the_book() {
    let project = hostile();
    project.finish(project.command(&["run"]).env("MDBOOK_BUILD__USE_DEFAULT_PREPROCESSORS", "true")).exits(1);
    let page = project.read(".parity/book/differences.html");
    for text in
        ["&lt;script&gt;alert(1)&lt;/script&gt;", "{{#include /etc/passwd}}", "␛[31m␇", "<em>kept</em>"]
    {
        assert!(page.contains(text), "{text}");
    }
    for page in
        ["index", "differences", "cases"].map(|name| project.read(&format!(".parity/book/{name}.html")))
    {
        for markup in ["<script>alert", "<img src", "href=\"javascript", "<b>bold", "<i>", "root:x:"] {
            assert!(!page.contains(markup), "{markup}");
        }
    }
}

#[test]
fn hostile_output_is_text_in_the_summary() {
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
    let project = hostile();
    project.run().exits(1);
    let summary = project.read(".parity/summary.md");
    let (mut prose, mut fenced, mut in_fence) = (String::new(), String::new(), false);
    for event in Parser::new_ext(&summary, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_fence = true,
            Event::End(TagEnd::CodeBlock) => in_fence = false,
            Event::Text(text) => if in_fence { &mut fenced } else { &mut prose }.push_str(&text),
            Event::Html(html) | Event::InlineHtml(html) => {
                assert!(
                    ["<code>", "</code>", "<details><summary>1 case diverged</summary>", "</details>"]
                        .contains(&html.trim()),
                    "{html}"
                )
            }
            Event::Start(Tag::Link { .. } | Tag::Image { .. }) => panic!("a link in {summary}"),
            _ => {}
        }
    }
    assert!(fenced.contains("<script>") && fenced.contains("##[error]forged"));
    assert!(prose.contains("<img src=x") && !prose.contains("@someone"), "{prose}");
}

#[test]
fn hostile_output_cannot_drive_the_terminal_or_the_runner() {
    let project = hostile();
    let on_github = |words: &[&str]| project.finish(project.command(words).env("GITHUB_ACTIONS", "true"));
    let verbose = on_github(&["run", "--no-book", "--verbose"]).exits(1).says("␛[31m␇");
    let shown = on_github(&["show", verbose.case()["id"].as_str().unwrap()]).exits(0).says("␛[31m␇");
    for run in [verbose, shown, on_github(&["run", "--no-book"]).exits(1)] {
        assert!(!run.stdout.contains(['\x1b', '\x07', '\r']));
        let token = run.stdout.lines().next().unwrap().strip_prefix("::stop-commands::").unwrap();
        assert_eq!(run.stdout.lines().last().unwrap(), format!("::{token}::"));
        assert_eq!(run.stdout.matches(token).count(), 2);
    }
}

#[test]
fn junit_is_green_only_when_the_verdict_is_pass() {
    let is_green = |project: Project, code| {
        project.run().exits(code);
        !elements(&project.read(".parity/junit.xml")).iter().any(|name| name == "failure" || name == "error")
    };
    assert!(is_green(Project::twins("echo done"), 0));
    assert!(!is_green(Project::twins("exit 1"), 3));
    assert!(!is_green(Project::pair("echo a", "").case("known_gap: all"), 3));
}

#[test]
fn a_terminal_gets_a_progress_line_and_colour() {
    let project = Project::pair("sleep 0.3; echo $1", "echo")
        .cases("cases: [{ name: quiet }, { name: loud, argv: [x] }]");
    let line = format!("stty cols 100 rows 30; '{}' run --no-book", env!("CARGO_BIN_EXE_parity"));
    let mut command = Command::new("script");
    command.args(["-qec", &line, "/dev/null"]).current_dir(project.root()).env("TERM", "xterm");
    let run = project
        .finish(command.env_remove("CI").env_remove("NO_COLOR"))
        .exits(1)
        .says("0/2 cases")
        .says("\x1b[31m")
        .says("t/loud");
    assert!(!run.stdout.contains("t/quiet"));
}

#[test]
fn a_long_chapter_is_split_and_every_link_leads_somewhere() {
    let cases: String = (0..60).map(|n| format!("  - name: c{n}\n")).collect();
    let project =
        Project::pair("seq 400", "seq 400 | sed '/[05]$/s/$/!/'").cases(&format!("cases:\n{cases}"));
    project.finish(&mut project.command(&["run"])).exits(1);
    let index = project.read(".parity/book/cases.html");
    let links: Vec<_> =
        index.split("href=\"").filter_map(|rest| rest.split('"').next()?.split_once(".html#")).collect();
    assert!(links.len() == 60 && links.iter().any(|(page, _)| *page == "differences-2"));
    for (page, anchor) in links {
        let page = project.read(&format!(".parity/book/{page}.html"));
        assert!(page.contains(&format!("id=\"{anchor}\"")) && page.len() < 1 << 20, "{anchor}");
    }
}

#[test]
fn a_run_without_a_book_removes_the_old_one() {
    let project = Project::twins("echo done");
    project.finish(&mut project.command(&["run"])).exits(0).says(".parity/book/index.html");
    project.run().exits(0);
    assert!(!project.path(".parity/book").exists());
}

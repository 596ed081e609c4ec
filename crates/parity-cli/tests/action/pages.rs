//! The Pages branch, which other publishers and the project's own site share.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::job::{BROKEN, FAITHFUL, Job, output_of, repository_root};
use crate::stand_in::{SITE, git};
use crate::step::{Step, assert_has};

/// Creates `gh-pages` with those files and symbolic links.
pub(crate) fn seed(job: &Job, files: &[(&str, &str)], links: &[(&str, &Path)]) {
    let folder = tempfile::tempdir().unwrap();
    let place = |name: &str| {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    };
    files.iter().for_each(|(name, content)| fs::write(place(name), content).unwrap());
    links.iter().for_each(|(name, target)| symlink(target, place(name)).unwrap());
    let remote = job.github.remote.to_str().unwrap();
    for args in [
        &["init"][..],
        &["add", "--all"],
        &["commit", "-m", "Seed"],
        &["push", remote, "HEAD:refs/heads/gh-pages"],
    ] {
        git(folder.path(), args);
    }
}

pub(crate) fn entry(number: u64, commit: &str, run_id: u64) -> String {
    let entry = json!({
        "format": 2, "name": "gate", "pull_request": number, "title": "Earlier", "commit": commit, "run_id": run_id,
        "verdict": "a-later-verdict", "published_at": "2999-01-02T03:04:05Z", "a_later_field": true,
    });
    entry.to_string()
}

fn in_private(job: &Job) -> Step<'_> {
    let mut step = job.action();
    step.payload["repository"]["private"] = json!(true);
    step
}

#[test]
fn only_its_own_folder_and_the_index_change() {
    let job = Job::new(&[FAITHFUL]);
    let later_format = entry(3, "abc", 1);
    let kept = [
        ("CNAME", "example.com"),
        ("index.html", "The manual"),
        (".nojekyll", "kept"),
        ("parity/pr/3/entry.json", &later_format),
        ("parity/pr/4/entry.json", "damaged"),
        ("parity/pr/70/index.html", "Another report"),
    ];
    seed(&job, &[&kept[..], &[("parity/pr/7/old.html", "")]].concat(), &[]);
    job.action().run().exits(0).is_quiet();

    kept.iter().for_each(|(path, content)| assert_eq!(job.github.page(path), *content));
    assert!(!job.github.pages().contains(&"parity/pr/7/old.html".to_owned()));
    assert_eq!(job.github.page_json("parity/pr/7/entry.json")["format"], 1);
    let index = job.github.page("parity/index.html");
    assert!(index.find("#7 Port").unwrap() < index.find("#3 Earlier").unwrap());
    assert_has(&index, "! unproven");
}

#[test]
fn a_jekyll_site_on_the_branch_keeps_being_built() {
    let job = Job::new(&[FAITHFUL]);
    seed(&job, &[("index.md", "# The manual")], &[]);
    job.action().run().exits(0).is_quiet();
    // Jekyll leaves out what has such a name.
    let is_hidden = |path: &&String| path.split('/').any(|part| part.starts_with(['.', '_']));
    assert_eq!(job.github.pages().iter().find(is_hidden), None);
}

#[test]
fn a_title_is_text_in_the_index() {
    let job = Job::new(&[BROKEN]);
    let mut step = job.action();
    step.payload["pull_request"]["title"] = json!("<script>{{ 6 * 7 }}");
    step.run().exits(1);
    assert_has(&job.github.page("parity/index.html"), "#7 &lt;script&gt;{{ 6 * 7 }}");
    assert_has(&job.github.page("parity/index.html"), ">50%<");
}

#[test]
fn links_on_the_branch_are_never_followed() {
    let job = Job::new(&[FAITHFUL]);
    let outside = tempfile::tempdir().unwrap();
    let other_entry = outside.path().join("entry.json");
    fs::write(&other_entry, entry(5, "abc", 1)).unwrap();
    let links = [
        ("docs", outside.path()),
        ("parity/pr/7", outside.path()),
        ("parity/index.html", &other_entry),
        ("parity/pr/5/entry.json", &other_entry),
    ];
    seed(&job, &[], &links);

    job.action().with("pages-dir", "docs/parity").run().exits(0).says("warning", &["`docs`", "a link"]);
    job.action().run().exits(0).is_quiet();
    assert_eq!(job.github.page_json("parity/pr/7/report.json")["verdict"], "pass");
    assert!(!job.github.page("parity/index.html").contains("#5 "));
    assert_eq!(job.github.page("docs"), outside.path().to_str().unwrap());
    assert_eq!(fs::read_dir(outside.path()).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(other_entry).unwrap(), entry(5, "abc", 1));
}

#[test]
fn publishers_that_race_all_land() {
    let first = Job::new(&[FAITHFUL]);
    let jobs: Vec<_> = (11..19).map(|number| first.beside(number, &[FAITHFUL])).collect();
    // No push goes through until all have built theirs on the same tip.
    let all_ready = std::sync::Barrier::new(jobs.len());
    first.github.intercept(("POST", "git-receive-pack"), jobs.len(), move |answer| {
        all_ready.wait();
        answer()
    });
    let running: Vec<_> = jobs.iter().map(|job| job.action().spawn()).collect();
    running.into_iter().for_each(|step| step.wait().exits(0).is_quiet());

    for job in &jobs {
        assert_eq!(job.github.page_json(&format!("parity/pr/{}/entry.json", job.number))["commit"], job.head);
        assert_has(&job.github.page("parity/index.html"), &format!("\"pr/{}/index.html\"", job.number));
        assert_has(&job.github.page("parity/toc.js"), &format!("#{} Port", job.number));
    }
    assert_eq!(git(&first.github.remote, &["rev-list", "--count", "gh-pages"]), "8\n");
}

#[test]
fn a_later_pushs_report_that_won_the_race_stays() {
    let job = Job::new(&[FAITHFUL]);
    let later = entry(7, "abc", u64::MAX);
    seed(&job, &[("parity/pr/7/entry.json", &later)], &[]);
    assert_eq!(job.action().run().exits(0).outputs["report-url"], "");
    assert_eq!(job.github.page("parity/pr/7/entry.json"), later);
}

#[test]
fn a_protected_branch_is_a_warning_and_nothing_links_to_it() {
    let job = Job::new(&[BROKEN]);
    let hook = job.github.remote.join("hooks/pre-receive");
    fs::write(&hook, "#!/bin/sh\necho 'Protected branch update failed'\nexit 1\n").unwrap();
    fs::set_permissions(hook, fs::Permissions::from_mode(0o755)).unwrap();
    let ended = job.action().run().exits(1);
    ended.says("warning", &["Pages", "Protected branch"]);
    assert_eq!(job.github.gate(&job.head), ["failure", "failure"]);
    assert!(!job.github.only_comment().contains(SITE));
}

#[test]
fn inherited_git_settings_neither_redirect_nor_trace_the_push() {
    let job = Job::new(&[FAITHFUL]);
    let redirect = format!("[url \"{0}/elsewhere/\"]\ninsteadOf = {0}/\n", job.github.url);
    fs::write(job.temp.join("_github_home/.gitconfig"), redirect).unwrap();
    let trace = job.temp.join("trace");
    job.action().env("GIT_TRACE_CURL", trace.to_str().unwrap()).run().exits(0).is_quiet();
    assert_eq!(job.github.page_json("parity/pr/7/report.json")["verdict"], "pass");
    assert!(!trace.exists());
}

#[test]
fn a_private_repository_needs_a_private_site_or_consent() {
    let job = Job::new(&[FAITHFUL]);
    in_private(&job).run().exits(0).says("warning", &["anyone can read", "pages-public: true"]);
    let site = job.github.state().site.take();
    in_private(&job).run().exits(0).says("warning", &["Pages is off", "pages-public: true"]);
    assert_eq!(job.github.branches(), ["main"]);
    assert_eq!(job.github.gate(&job.head), ["success", "success"]);

    job.github.state().site = site;
    let url = format!("{SITE}parity/pr/7/");
    assert_eq!(in_private(&job).with("pages-public", "true").run().exits(0).outputs["report-url"], url);
    job.github.state().site.as_mut().unwrap()["public"] = json!(false);
    assert_eq!(in_private(&job).run().exits(0).outputs["report-url"], url);
}

#[test]
fn a_repeated_run_asks_whether_the_repository_is_still_public() {
    let job = Job::new(&[FAITHFUL]);
    job.github.state().private = true;
    job.action().env("GITHUB_RUN_ATTEMPT", "2").run().exits(0).says("warning", &["anyone can read"]);
    assert_eq!(job.github.branches(), ["main"]);
}

#[test]
fn another_releases_pages_keep_their_styles_and_scripts_and_share_the_sidebar() {
    let job = Job::new(&[FAITHFUL]);
    let theirs = ["parity/report.css", "parity/book.js", "parity/find-0123abcd.js", "parity/css/chrome.css"];
    seed(&job, &theirs.map(|path| (path, "theirs")), &[]);
    job.action().run().exits(0).is_quiet();
    theirs.iter().for_each(|path| assert_eq!(job.github.page(path), "theirs"));

    let page = job.github.page("parity/pr/7/index.html");
    let shared: Vec<_> = page
        .split('"')
        .filter_map(|value| value.strip_prefix("../../").filter(|path| !path.is_empty()))
        .collect();
    assert!(
        shared.contains(&"toc.js") && shared.iter().any(|path| path.starts_with("report-")),
        "{shared:?}"
    );
    let pages = job.github.pages();
    shared.iter().for_each(|path| assert!(pages.contains(&format!("parity/{path}")), "{path}"));
}

#[test]
fn a_site_that_does_not_serve_the_branch_gets_advice() {
    let by_workflow = json!({ "html_url": SITE, "build_type": "workflow", "source": { "branch": "gh-pages", "path": "/" } });
    let elsewhere = json!({ "html_url": SITE, "source": { "branch": "main", "path": "/docs" } });
    for (site, advice) in [
        (None, "Pages is off"),
        (Some(by_workflow), "deploys from an artifact"),
        (Some(elsewhere), "serves something else"),
    ] {
        let job = Job::new(&[FAITHFUL]);
        job.github.state().site = site;
        let ended = job.action().run().exits(0);
        ended.says("notice", &[advice, "Deploy from a branch", "upload-pages-artifact"]);
        assert_eq!(ended.outputs["site"], ".parity/site");
        assert_eq!(job.read(".parity/site/pr/7/index.html"), job.github.page("parity/pr/7/index.html"));
        assert_eq!(ended.outputs["report-url"], "");
        assert_eq!(job.github.page_json("parity/pr/7/report.json")["verdict"], "pass");
    }
}

#[test]
fn this_repositorys_manual_and_the_reports_share_the_branch() {
    let job = Job::new(&[FAITHFUL]);
    let deploy = |page: &str| {
        let manual = tempfile::tempdir().unwrap();
        fs::write(manual.path().join(page), "The manual").unwrap();
        let mut script = Command::new(repository_root().join(".github/deploy-manual"));
        output_of(script.arg(manual.path()).current_dir(&job.workspace));
    };
    deploy("old.html");
    job.action().run().exits(0);
    assert_eq!(job.github.page("old.html"), "The manual");
    let mut expected = job.github.pages();
    expected.retain(|path| path.starts_with("parity/"));
    expected.insert(0, "new.html".to_owned());
    deploy("new.html");
    assert_eq!(job.github.pages(), expected);
}

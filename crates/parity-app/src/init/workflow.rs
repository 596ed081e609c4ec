//! The workflow that runs the gate on GitHub's runner, where the project's toolchains are, and the one for reviews.

use std::path::{Path, PathBuf};

use super::CONFIG;
use super::package::Package;
use super::quote::{scalar, word};
use crate::repository;

const CHECKOUT: &str = "actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2";

pub(super) struct Workflow {
    /// The project's folder in its repository, with a `/` after it, or nothing.
    prefix: String,
    branch: String,
}

impl Workflow {
    pub(super) fn here() -> Self {
        let ask = |arguments: &[&str]| parity_git::text(Path::new("."), arguments);
        let remote = ask(&["symbolic-ref", "--short", "refs/remotes/origin/HEAD"]);
        let local =
            || ["main", "master"].into_iter().find(|name| ask(&["rev-parse", "--verify", name]).is_some());
        let current = ask(&["symbolic-ref", "--short", "HEAD"]);
        let remote = remote.as_deref().map(|name| name.trim_start_matches("origin/"));
        let branch = remote.or_else(local).or(current.as_deref());
        Self {
            prefix: ask(&["rev-parse", "--show-prefix"]).unwrap_or_default(),
            branch: branch.unwrap_or("main").to_owned(),
        }
    }

    /// GitHub looks only at the top of the repository, and two projects in one must not share a file.
    pub(super) fn files(&self, packages: &[&Package], needs_history: bool) -> [(PathBuf, String); 2] {
        let top = "../".repeat(self.prefix.matches('/').count());
        let path = |kind| format!("{top}.github/workflows/{kind}{}.yml", self.job()).into();
        [(path(""), self.text(packages, needs_history)), (path("review-"), self.review_text())]
    }

    fn gate(&self) -> String {
        self.prefix.trim_end_matches('/').to_lowercase().replace(|it: char| !it.is_ascii_alphanumeric(), "-")
    }

    fn job(&self) -> String {
        if self.prefix.is_empty() { "parity".to_owned() } else { format!("parity-{}", self.gate()) }
    }

    fn review_text(&self) -> String {
        let name = (!self.prefix.is_empty()).then(|| format!("          name: {}\n", scalar(&self.gate())));
        format!(
            "\
# Runs the gate again when a review allows a change that weakens it, or takes that back.
name: Parity review
on:
  pull_request_review:
    types: [submitted, dismissed]
permissions: {{}}
jobs:
  review-{job}:
    runs-on: ubuntu-latest
    permissions:
      actions: write # the gate's run
      pull-requests: read # the reviews, and the gate's comment
    steps:
      - uses: {action}
        with:
          mode: review
{name}",
            action = repository::action(),
            job = self.job(),
            name = name.unwrap_or_default(),
        )
    }

    fn text(&self, packages: &[&Package], needs_history: bool) -> String {
        // Where both sides name a version of one toolchain, the candidate's counts.
        let mut setups: Vec<_> =
            packages.iter().rev().filter_map(|package| package.recipe.setup.as_ref()).collect();
        setups.dedup_by_key(|setup| setup.action);
        let setups = setups.iter().map(|setup| {
            let input = |(name, value): &(&str, String)| {
                let folder = if name.ends_with("-file") { self.prefix.as_str() } else { "" };
                format!("          {name}: {}\n", scalar(&format!("{folder}{value}")))
            };
            format!("      - uses: {}\n        with:\n", setup.action)
                + &setup.inputs.iter().map(input).collect::<String>()
        });
        let (mut run, mut inputs) = ("parity run".to_owned(), String::new());
        if !self.prefix.is_empty() {
            let config = format!("{}{CONFIG}", self.prefix);
            run += &format!(" --config {}", word(&config));
            inputs =
                format!("          config: {}\n          name: {}\n", scalar(&config), scalar(&self.gate()));
        }
        format!(
            "\
name: Parity
on:
  pull_request:
    # A label may allow a change that weakens the gate, and an edit may change the base.
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  merge_group:
  push:
    branches:
      - {branch}
  schedule:
    - cron: 17 2 * * * # the nightly layers, such as the search
permissions: {{}}
jobs:
  {job}:
    runs-on: ubuntu-latest
    permissions:
      checks: write # the check run
      contents: write # the report, on the gh-pages branch
      pages: write # the site's address, and a build after the push
      pull-requests: write # the comment
      statuses: write # the commit status
    steps:
      - uses: {CHECKOUT}
        with:
          persist-credentials: false
          fetch-depth: {depth}
{setups}      - uses: {action}
        with:
          mode: install
{inputs}      - run: {run}
      - uses: {action}
        id: parity
        if: ${{{{ !cancelled() }}}} # a failure must be posted too
        with:
          mode: publish
{inputs}",
            branch = scalar(&self.branch),
            action = repository::action(),
            job = self.job(),
            depth = if needs_history {
                "0 # a side may be an earlier commit"
            } else {
                "2 # the pull request's base"
            },
            setups = setups.collect::<String>(),
            run = scalar(&run),
        )
    }
}

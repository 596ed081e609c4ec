//! Reads and checks the inputs that `action.yml` declares.

use std::path::{Component, Path, PathBuf};

use parity_files::{Diagnostic, files};
use parity_github::{BranchPath, Token, runner};
use parity_render::site::Entry;

use crate::outputs::{DEFAULT_FOLDER, REPORT};

const DEFAULT_RETENTION_DAYS: u32 = 90;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ActionMode {
    Run,
    Install,
    Publish,
    Cutover,
    Review,
}

impl ActionMode {
    pub(super) fn read() -> Result<Self, Diagnostic> {
        match given("mode").as_deref() {
            None | Some("run") => Ok(Self::Run),
            Some("install") => Ok(Self::Install),
            Some("publish") => Ok(Self::Publish),
            Some("cutover") => Ok(Self::Cutover),
            Some("review") => Ok(Self::Review),
            Some(other) => {
                Err(invalid("mode", other, "use `run`, `install`, `publish`, `review` or `cutover`"))
            }
        }
    }
}

/// The inputs without which not even a failure can be posted.
pub(super) struct GateIdentity {
    pub(super) name: BranchPath,
    pub(super) token: Option<Token>,
}

impl GateIdentity {
    pub(super) fn read() -> Result<Self, Diagnostic> {
        let unusable = || {
            Diagnostic::new("the input `github-token` holds a space or another character that no token has")
                .help("leave it out to use the workflow's token")
        };
        let token = given("github-token").map(|text| Token::new(&text).ok_or_else(unusable));
        Ok(Self { name: read_name()?, token: token.transpose()? })
    }
}

fn read_name() -> Result<BranchPath, Diagnostic> {
    let text = given("name").unwrap_or_else(|| Entry::USUAL_NAME.to_owned());
    // GitHub ignores the case of a status's name, so `Gate` could pass in the place of `gate`.
    let plain = text.len() <= 64 && !text.contains(|c: char| c == '/' || c.is_uppercase());
    let name = if plain { BranchPath::new(&text) } else { None };
    name.ok_or_else(|| {
        invalid("name", &text, "use at most 64 lower-case letters and digits, joined by `-`, `_` or `.`")
    })
}

pub(super) struct ActionSettings {
    pub(super) source: ReportSource,
    pub(super) pages: Option<PagesSettings>,
}

/// Where the report comes from. Paths are relative to the workspace.
pub(super) enum ReportSource {
    Run { config: PathBuf },
    Saved { report: PathBuf },
}

pub(super) struct PagesSettings {
    pub(super) branch: BranchPath,
    pub(super) dir: BranchPath,
    /// Whether a private repository's reports may go to a site that anyone can read.
    pub(super) public: bool,
    /// Where `dir` is served, ending in `/`, in place of what GitHub says.
    pub(super) url: Option<String>,
    pub(super) retention_days: u32,
    /// Where the whole site is left when Pages does not serve the branch.
    pub(super) copy: PathBuf,
}

impl ActionSettings {
    pub(super) fn read(workspace: &Path) -> Result<Self, Diagnostic> {
        let config = config(workspace)?;
        if let Some(name) = ["evidence", "artifact"].into_iter().find(|name| given(name).is_some()) {
            return Err(Diagnostic::new(format!("the input `{name}` is only for `mode: cutover`"))
                .help("set that mode, or leave it out"));
        }
        let out = config.with_file_name(DEFAULT_FOLDER);
        let source = match (ActionMode::read()?, path_in(workspace, "report")?) {
            (ActionMode::Publish, report) => {
                ReportSource::Saved { report: report.unwrap_or_else(|| out.join(REPORT)) }
            }
            (_, None) => ReportSource::Run { config },
            (_, Some(_)) => {
                return Err(Diagnostic::new("the input `report` is only for `mode: publish`")
                    .help("set that mode, or leave `report` out"));
            }
        };
        Ok(Self { source, pages: PagesSettings::read(out.join("site"))? })
    }
}

impl PagesSettings {
    fn read(copy: PathBuf) -> Result<Option<Self>, Diagnostic> {
        let path = |name: &str, text: &str| {
            BranchPath::new(text.strip_suffix('/').unwrap_or(text))
                .ok_or_else(|| invalid(name, text, BranchPath::RULE))
        };
        let branch = match runner::input("pages-branch").as_deref() {
            Some("") => return Ok(None),
            text => path("pages-branch", text.unwrap_or("gh-pages"))?,
        };
        let dir = path("pages-dir", given("pages-dir").as_deref().unwrap_or("parity"))?;
        let public = match given("pages-public").as_deref() {
            Some("true" | "True" | "TRUE") => true,
            None | Some("false" | "False" | "FALSE") => false,
            Some(other) => return Err(invalid("pages-public", other, "use `true` or `false`")),
        };
        let url = given("pages-url").map(|text| {
            let is_web = ["https://", "http://"].iter().any(|scheme| text.starts_with(scheme));
            let is_plain = text.chars().all(|it| it.is_ascii_graphic() && !"<>\"?#".contains(it));
            let fix = "write one such as `https://example.com/parity/`";
            (is_web && is_plain)
                .then(|| format!("{}/", text.trim_end_matches('/')))
                .ok_or_else(|| invalid("pages-url", &text, fix))
        });
        let retention_days = given("pages-retention-days").map_or(Ok(DEFAULT_RETENTION_DAYS), |text| {
            text.parse().map_err(|_| {
                invalid("pages-retention-days", &text, "use a number of days, or `0` for no limit")
            })
        })?;
        Ok(Some(Self { branch, dir, public, url: url.transpose()?, retention_days, copy }))
    }
}

pub(super) fn config(workspace: &Path) -> Result<PathBuf, Diagnostic> {
    Ok(path_in(workspace, "config")?.unwrap_or_else(|| "parity.yaml".into()))
}

/// Makes the workspace the working folder, so that relative paths mean the same to later steps.
pub(super) fn enter_workspace() -> Result<PathBuf, Diagnostic> {
    let workspace = runner::variable("GITHUB_WORKSPACE").unwrap_or_else(|| ".".to_owned());
    let entered =
        std::path::absolute(&workspace).and_then(|path| std::env::set_current_dir(&path).map(|()| path));
    entered.map_err(|error| {
        Diagnostic::new(format!("cannot enter GITHUB_WORKSPACE ({workspace}): {}", files::describe(&error)))
    })
}

/// A path input, relative to the workspace: no other folder has a path that later steps can use.
pub(super) fn path_in(workspace: &Path, name: &str) -> Result<Option<PathBuf>, Diagnostic> {
    let Some(text) = given(name) else { return Ok(None) };
    let path = Path::new(&text).strip_prefix(workspace).unwrap_or(Path::new(&text));
    let relative: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    let inside = relative.components().all(|part| matches!(part, Component::Normal(_)));
    if !inside || relative.as_os_str().is_empty() || text.contains(char::is_control) {
        return Err(invalid(name, &text, "name a file inside the workspace, without `..`"));
    }
    Ok(Some(relative))
}

fn given(name: &str) -> Option<String> {
    runner::input(name).filter(|value| !value.is_empty())
}

fn invalid(name: &str, value: &str, fix: &str) -> Diagnostic {
    Diagnostic::new(format!("the input `{name}` cannot be `{}`", value.escape_debug())).help(fix)
}

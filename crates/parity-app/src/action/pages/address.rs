//! Who can read the site, where it is served, and what to do when it is not.

use std::path::Path;

use parity_github::{Api, Context, Error, Site};

use crate::action::inputs::PagesSettings;
use crate::action::log::JobLog;

pub(super) enum Hosting {
    /// Pages serves the branch.
    Branch,
    /// Something else must deploy the site, for this reason.
    Elsewhere(&'static str),
}

pub(super) struct Address {
    /// That of `pages-dir`, ending in `/`.
    pub(super) url: Option<String>,
    pub(super) hosting: Hosting,
}

impl Address {
    /// Fails if a private repository's reports could be read by anyone, unless that is wanted.
    pub(super) fn find(
        api: &Api,
        context: &Context,
        settings: &PagesSettings,
        is_private: bool,
    ) -> Result<Self, Error> {
        let site = api.site();
        if is_private && !settings.public {
            check_audience(&site)?;
        }
        let (branch, dir) = (settings.branch.as_str(), &settings.dir);
        let (url, hosting) = match site {
            Ok(site) => match site.url_of(branch, dir) {
                Some(url) => (Some(url), Hosting::Branch),
                None if site.is_deployed_by_a_workflow() => {
                    (None, Hosting::Elsewhere("Pages deploys from an artifact"))
                }
                None => (None, Hosting::Elsewhere("Pages serves something else")),
            },
            Err(Error::NotFound) => (None, Hosting::Elsewhere("Pages is off")),
            Err(_) => (
                Site::usual(&context.server_url, &context.repository, branch).url_of(branch, dir),
                Hosting::Branch,
            ),
        };
        Ok(Self { url: settings.url.clone().or(url), hosting })
    }
}

/// A report quotes the programs' output, and a private repository's site is public by default.
fn check_audience(site: &Result<Site, Error>) -> Result<(), Error> {
    let doubt = match site {
        Ok(site) if !site.public => return Ok(()),
        Ok(_) => "anyone can read its Pages site".to_owned(),
        Err(Error::Denied | Error::NotFound) => {
            "its Pages site may become public (Pages is off, or the job lacks `pages: read`)".to_owned()
        }
        Err(error) => format!("its Pages site may be public ({error})"),
    };
    Err(Error::Invalid(format!(
        "this repository is private and {doubt}; set `pages-public: true` to publish anyway, or \
         `pages-branch: \"\"` to turn publishing off"
    )))
}

pub(super) fn advise(reason: &str, settings: &PagesSettings, copy: &Path, log: JobLog<'_>) {
    let PagesSettings { branch, dir, .. } = settings;
    log.notice(&format!(
        "The site is in `{dir}` on the branch `{branch}`, but {reason}. To serve it, choose Settings, Pages, \
         \"Deploy from a branch\", `{branch}` and `/ (root)`. Or give `{}`, which is the output `site`, to \
         `actions/upload-pages-artifact`, and set `pages-url` to its address.",
        copy.display()
    ));
}

pub(super) fn request_build(api: &Api, commit: &str, log: JobLog<'_>) {
    match api.build_site(commit) {
        Ok(()) => {}
        Err(Error::Denied) => {
            log.info("if the site does not change, give the job `pages: write` to request a build")
        }
        Err(error) => log.notice(&format!(
            "cannot request a Pages build: {error}. GitHub allows about ten an hour, and the report will \
             appear with the next build"
        )),
    }
}

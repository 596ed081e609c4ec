//! The repository's Pages settings and builds.

use http::Method;

use super::Api;
use crate::{BranchPath, Error};

#[derive(Debug, Clone)]
pub struct Site {
    /// True unless GitHub says that only the repository's readers can see it.
    pub public: bool,
    url: Option<String>,
    /// The branch and its folder; `None` when a workflow deploys the site.
    source: Option<(String, String)>,
}

impl Site {
    /// The settings of most sites on github.com, for a token that may not read the real ones.
    pub fn usual(server_url: &str, repository: &str, branch: &str) -> Self {
        let names = if server_url == "https://github.com" { repository.split_once('/') } else { None };
        let url = names.map(|(owner, name)| {
            let host = format!("{}.github.io", owner.to_lowercase());
            if name.eq_ignore_ascii_case(&host) {
                format!("https://{host}")
            } else {
                format!("https://{host}/{name}")
            }
        });
        Self { public: true, url, source: Some((branch.to_owned(), String::new())) }
    }

    pub fn is_deployed_by_a_workflow(&self) -> bool {
        self.source.is_none()
    }

    /// Where `folder` of `branch` is served, if it is.
    pub fn url_of(&self, branch: &str, folder: &BranchPath) -> Option<String> {
        let (_, root) = self.source.as_ref().filter(|(source, _)| source == branch)?;
        let folder = format!("/{folder}/");
        let served = if root.is_empty() { &folder } else { folder.strip_prefix(&format!("/{root}"))? };
        served.starts_with('/').then_some(format!("{}{served}", self.url.as_ref()?.trim_end_matches('/')))
    }
}

impl Api {
    /// Fails with [`Error::NotFound`] when Pages is off.
    pub fn site(&self) -> Result<Site, Error> {
        let settings = self.get("pages")?.body;
        let source = &settings["source"];
        let branch = if settings["build_type"] != "workflow" { source["branch"].as_str() } else { None };
        let folder = source["path"].as_str().unwrap_or_default().trim_matches('/');
        let url = settings["html_url"].as_str().and_then(|url| reqwest::Url::parse(url).ok());
        Ok(Site {
            public: settings["public"] != false,
            url: url.map(String::from),
            source: branch.map(|branch| (branch.to_owned(), folder.to_owned())),
        })
    }

    /// Asks for a build unless `commit` has one that did not fail: a push with the workflow's token may not start it.
    ///
    /// It asks once, since the limit on builds lasts for longer than a job should wait.
    pub fn build_site(&self, commit: &str) -> Result<(), Error> {
        match self.get("pages/builds/latest") {
            Ok(latest) if latest.body["commit"] == commit && latest.body["status"] != "errored" => Ok(()),
            Ok(_) | Err(Error::NotFound) => {
                self.send_once(&Method::POST, &self.route("pages/builds"), None).map(drop)
            }
            Err(error) => Err(error),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn usual_url(server_url: &str, repository: &str) -> Option<String> {
        Site::usual(server_url, repository, "gh-pages")
            .url_of("gh-pages", &BranchPath::new("parity/pr/7").unwrap())
    }

    #[test]
    fn an_address_is_guessed_only_on_github_com() {
        let github = "https://github.com";
        assert_eq!(usual_url(github, "Org/App").unwrap(), "https://org.github.io/App/parity/pr/7/");
        assert_eq!(usual_url(github, "Org/Org.github.io").unwrap(), "https://org.github.io/parity/pr/7/");
        assert_eq!(usual_url("https://git.example.com", "org/app"), None);
    }
}

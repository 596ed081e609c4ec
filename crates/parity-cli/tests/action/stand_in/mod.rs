//! A stand-in for GitHub on loopback: its API, and a git remote with one repository.

mod api;
mod http;
mod remote;

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

pub(crate) use http::{Request, Response};
pub(crate) use remote::git;
use serde_json::{Value, json};

pub(crate) const TOKEN: &str = "ghs_standInTokenOfTheTests0123456789";
pub(crate) const REPOSITORY: &str = "org/app";
pub(crate) const BOT: &str = "github-actions[bot]";
/// Every pull request comes from this owner's fork, from the branch `work/<number>`.
pub(crate) const CONTRIBUTOR: &str = "contributor";
pub(crate) const SITE: &str = "https://pages.example.com/app/";

/// Sees a request first. It may answer it, with or without getting the true answer from its argument.
type Interceptor = Arc<dyn Fn(&dyn Fn() -> Response) -> Response + Send + Sync>;

pub(crate) struct State {
    remote: PathBuf,
    /// As a workflow names them, such as `checks: write`.
    pub(crate) permissions: Vec<&'static str>,
    /// Whom the token belongs to.
    pub(crate) login: String,
    /// Whether the API stands under `/api`, as on Enterprise Server.
    pub(crate) enterprise: bool,
    pub(crate) private: bool,
    /// The Pages settings; `None` when Pages is off.
    pub(crate) site: Option<Value>,
    pub(crate) checks: Vec<Value>,
    pub(crate) statuses: Vec<Value>,
    pub(crate) comments: Vec<Value>,
    /// The commits from which the site was built.
    pub(crate) builds: Vec<String>,
    /// The numbers of the pull requests that are closed.
    pub(crate) closed: Vec<u64>,
    /// Those of every pull request.
    pub(crate) labels: Vec<&'static str>,
    /// What has happened to every pull request, oldest first: a label's name, `forced`, or a commit that was pushed,
    /// which `on another branch` may follow.
    pub(crate) timeline: Vec<String>,
    /// The reviewer, the state and the commit of each, oldest first. Only a `maintainer…` may write.
    pub(crate) reviews: Vec<(&'static str, &'static str, String)>,
    /// The ids of the workflow runs that were started again.
    pub(crate) repeated: Vec<String>,
    pub(crate) requests: Vec<Request>,
    /// The method, a part of the path, and how many more requests to intercept.
    interceptors: Vec<(&'static str, &'static str, usize, Interceptor)>,
}

impl State {
    pub(crate) fn add_comment(&mut self, issue: &str, author: Option<&str>, body: &str) -> &Value {
        let user = author.map(|login| json!({ "login": login }));
        let id = self.comments.last().map_or(3_000_000_000, |last| last["id"].as_u64().unwrap() + 1);
        self.comments.push(json!({ "id": id, "issue": issue, "user": user, "body": body }));
        self.comments.last().unwrap()
    }

    fn allows(&self, scope: &str, write: bool) -> bool {
        let has = |level: &str| self.permissions.contains(&format!("{scope}: {level}").as_str());
        has("write") || !write && has("read")
    }

    fn take_interceptor(&mut self, request: &Request) -> Option<Interceptor> {
        let (.., left, interceptor) = self.interceptors.iter_mut().find(|(method, path, left, _)| {
            *left > 0 && request.method.starts_with(method) && request.path.contains(path)
        })?;
        *left -= 1;
        Some(Arc::clone(interceptor))
    }
}

pub(crate) struct GitHub {
    pub(crate) url: String,
    /// The bare repository.
    pub(crate) remote: PathBuf,
    state: Arc<Mutex<State>>,
}

impl GitHub {
    pub(crate) fn start(root: &Path) -> Self {
        let remote = root.join(format!("{REPOSITORY}.git"));
        std::fs::create_dir_all(&remote).unwrap();
        git(&remote, &["init", "--bare"]);
        git(&remote, &["config", "receive.denyNonFastForwards", "true"]);
        git(&remote, &["config", "uploadpack.allowFilter", "true"]);
        let source = json!({ "branch": "gh-pages", "path": "/" });
        let state = Arc::new(Mutex::new(State {
            remote: remote.clone(),
            permissions: vec![
                "checks: write",
                "contents: write",
                "pages: write",
                "pull-requests: write",
                "statuses: write",
            ],
            login: BOT.to_owned(),
            enterprise: false,
            private: false,
            site: Some(json!({ "html_url": SITE, "public": true, "build_type": "legacy", "source": source })),
            checks: Vec::new(),
            statuses: Vec::new(),
            comments: Vec::new(),
            builds: Vec::new(),
            closed: Vec::new(),
            labels: Vec::new(),
            timeline: Vec::new(),
            reviews: Vec::new(),
            repeated: Vec::new(),
            requests: Vec::new(),
            interceptors: Vec::new(),
        }));
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (shared, root) = (Arc::clone(&state), root.to_owned());
        http::serve(listener, move |request| {
            shared.lock().unwrap().requests.push(request.clone());
            let interceptor = shared.lock().unwrap().take_interceptor(&request);
            let answer = || answer(&shared, &root, &request);
            interceptor.map_or_else(answer, |intercept| intercept(&answer))
        });
        Self { url, remote, state }
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub(crate) fn api_url(&self) -> String {
        format!("{}{}", self.url, if self.state().enterprise { "/api/v3" } else { "" })
    }

    /// Hands the next `times` requests with that method (or any, if empty) and part of a path to `interceptor`.
    pub(crate) fn intercept(
        &self,
        (method, path): (&'static str, &'static str),
        times: usize,
        interceptor: impl Fn(&dyn Fn() -> Response) -> Response + Send + Sync + 'static,
    ) {
        self.state().interceptors.push((method, path, times, Arc::new(interceptor)));
    }

    /// What a branch rule sees of `name` on a commit: the newest check's conclusion and status's state.
    pub(crate) fn named_gate(&self, name: &str, sha: &str) -> [String; 2] {
        let (check, status) = (self.check(name, sha), self.status(name, sha));
        let conclusion = if check["status"] == "completed" { &check["conclusion"] } else { &check["status"] };
        [conclusion, &status["state"]].map(|value| value.as_str().unwrap_or("absent").to_owned())
    }

    pub(crate) fn gate(&self, sha: &str) -> [String; 2] {
        self.named_gate("gate", sha)
    }

    pub(crate) fn check(&self, name: &str, sha: &str) -> Value {
        let wanted = |check: &&Value| check["name"] == format!("Parity {name}") && check["head_sha"] == sha;
        self.state().checks.iter().rfind(wanted).cloned().unwrap_or_default()
    }

    pub(crate) fn status(&self, name: &str, sha: &str) -> Value {
        let wanted = |status: &&Value| status["context"] == format!("parity/{name}") && status["sha"] == sha;
        self.state().statuses.iter().rfind(wanted).cloned().unwrap_or_default()
    }

    /// The requests to the API, and not to git.
    pub(crate) fn api_requests(&self) -> Vec<Request> {
        self.state().requests.iter().filter(|request| !request.path.contains(".git/")).cloned().collect()
    }

    pub(crate) fn comments(&self) -> Vec<String> {
        self.state().comments.iter().map(|comment| comment["body"].as_str().unwrap().to_owned()).collect()
    }

    pub(crate) fn only_comment(&self) -> String {
        let [comment] = self.comments().try_into().expect("exactly one comment");
        comment
    }

    pub(crate) fn branches(&self) -> Vec<String> {
        git(&self.remote, &["branch", "--format=%(refname:short)"]).lines().map(str::to_owned).collect()
    }

    /// The paths on `gh-pages`.
    pub(crate) fn pages(&self) -> Vec<String> {
        git(&self.remote, &["ls-tree", "-r", "--name-only", "gh-pages"]).lines().map(str::to_owned).collect()
    }

    pub(crate) fn page(&self, path: &str) -> String {
        git(&self.remote, &["show", &format!("gh-pages:{path}")])
    }

    pub(crate) fn page_json(&self, path: &str) -> Value {
        serde_json::from_str(&self.page(path)).unwrap()
    }
}

fn answer(state: &Mutex<State>, root: &Path, request: &Request) -> Response {
    if request.path.contains(".git/") {
        let may_push = state.lock().unwrap().allows("contents", true);
        return remote::answer(root, request, may_push);
    }
    api::answer(&mut state.lock().unwrap(), request).unwrap_or_else(|refusal| refusal)
}

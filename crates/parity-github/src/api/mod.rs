//! Sends requests to GitHub's API, with timeouts and bounded retries.
//!
//! Requests go through octocrab's raw interface: its typed calls edit a comment with POST, fail a
//! whole list over one deleted author, and lose the status of an error.

mod comment;
mod gate;
mod site;

use std::cell::OnceCell;
use std::time::{Duration, Instant};

use http::{HeaderMap, Method, StatusCode};
use octocrab::Octocrab;
use serde_json::Value;
use tokio::runtime::Runtime;
use tokio::time::{sleep, timeout};

pub use comment::MAX_COMMENT_BYTES;
pub use gate::{CheckId, CheckResult, Conclusion, MAX_CHECK_SUMMARY_BYTES, State};
pub use site::Site;

use crate::{Cancelled, Context, Error, Token};

const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);
/// Short enough for the one in flight, the check and the status to fit in the runner's ten seconds.
const TIMEOUT_ONCE_CANCELLED: Duration = Duration::from_secs(2);
/// The limit of all requests together, once cancelled.
const GRACE: Duration = Duration::from_secs(7);
const RETRY_WAITS: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(2)];
const LONGEST_RETRY_WAIT: Duration = Duration::from_secs(60);

/// The API of one repository.
pub struct Api {
    // Declared before the runtime, on which its worker runs, so that it is dropped first.
    octocrab: Octocrab,
    runtime: Runtime,
    token: Token,
    /// Empty on github.com, and `/api/v3` on Enterprise Server.
    root: String,
    repository: String,
    cancelled: Cancelled,
    cancelled_at: OnceCell<Instant>,
}

struct Reply {
    status: StatusCode,
    headers: HeaderMap,
    body: Value,
}

impl Api {
    pub fn new(context: &Context, token: &Token, cancelled: Cancelled) -> Result<Self, Error> {
        let unusable = |error: &dyn std::error::Error| {
            Error::Invalid(format!("cannot make a client for {}: {}", context.api_url, root_cause(error)))
        };
        let url = reqwest::Url::parse(&context.api_url).map_err(|error| unusable(&error))?;
        // This only fails when a provider is installed already.
        #[expect(deprecated, reason = "the other provider adds minutes to every build of the action")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let octocrab = {
            let _inside = runtime.enter();
            // A connection would go stale while the layers run, and a redirect could lead anywhere.
            let client = reqwest::Client::builder()
                .pool_max_idle_per_host(0)
                .redirect(reqwest::redirect::Policy::none())
                .build()
                .map_err(|error| unusable(&error))?;
            Octocrab::builder()
                .personal_token(token.expose())
                .add_header(http::header::ACCEPT, "application/vnd.github+json".to_owned())
                .base_uri(url.origin().ascii_serialization())
                .and_then(|builder| builder.build_with_reqwest(client))
                .map_err(|error| unusable(&error))?
        };
        Ok(Self {
            octocrab,
            runtime,
            token: token.clone(),
            root: url.path().trim_end_matches('/').to_owned(),
            repository: context.repository.clone(),
            cancelled,
            cancelled_at: OnceCell::new(),
        })
    }

    /// The commit that a pull request proposes now.
    pub fn pull_request_head(&self, number: u64) -> Result<String, Error> {
        let pull = self.get(&format!("pulls/{number}"))?.body;
        pull["head"]["sha"].as_str().map(str::to_owned).ok_or_else(|| lacks("head.sha"))
    }

    fn route(&self, path: &str) -> String {
        format!("{}/repos/{}/{path}", self.root, self.repository)
    }

    fn get(&self, path: &str) -> Result<Reply, Error> {
        self.send_with_retries(&Method::GET, &self.route(path), None)
    }

    /// For requests that do no harm when they arrive twice.
    fn send_with_retries(&self, method: &Method, route: &str, body: Option<&Value>) -> Result<Reply, Error> {
        for usual_wait in RETRY_WAITS {
            let answer = self.exchange(method, route, body);
            let wait = answer.as_ref().ok().and_then(Reply::retry_after).unwrap_or(usual_wait);
            match answer.and_then(|reply| self.accept(reply)) {
                Err(Error::Unavailable(_)) if wait <= LONGEST_RETRY_WAIT && self.pause(wait) => {}
                result => return result,
            }
        }
        self.send_once(method, route, body)
    }

    fn send_once(&self, method: &Method, route: &str, body: Option<&Value>) -> Result<Reply, Error> {
        self.accept(self.exchange(method, route, body)?)
    }

    fn exchange(&self, method: &Method, route: &str, body: Option<&Value>) -> Result<Reply, Error> {
        let exchange = async {
            let request =
                self.octocrab.build_request(http::Request::builder().method(method).uri(route), body)?;
            let response = self.octocrab.execute(request).await?;
            let (status, headers) = (response.status(), response.headers().clone());
            let text = self.octocrab.body_to_string(response).await?;
            Ok::<_, octocrab::Error>(Reply {
                status,
                headers,
                body: serde_json::from_str(&text).unwrap_or_default(),
            })
        };
        let out_of_time = async {
            if timeout(REQUEST_TIMEOUT, self.cancellation()).await.is_ok() {
                let spent = self.cancelled_at.get_or_init(Instant::now).elapsed();
                sleep(TIMEOUT_ONCE_CANCELLED.min(GRACE.saturating_sub(spent))).await;
            }
        };
        self.runtime.block_on(async {
            tokio::select! {
                result = exchange => result.map_err(|error| {
                    Error::Unavailable(format!("cannot reach GitHub: {}", self.token.redact(&root_cause(&error))))
                }),
                () = out_of_time => Err(Error::Unavailable("GitHub did not answer in time".to_owned())),
            }
        })
    }

    fn accept(&self, reply: Reply) -> Result<Reply, Error> {
        if reply.status.is_success() {
            return Ok(reply);
        }
        let reason = reply.body["message"].as_str().or(reply.status.canonical_reason()).unwrap_or_default();
        let said = self.token.redact(&format!("GitHub answered {} ({reason})", reply.status.as_u16()));
        // Only its message tells a secondary rate limit from a denial.
        let rate_limited = reason.to_lowercase().contains("rate limit");
        Err(match reply.status.as_u16() {
            401 => Error::Invalid(format!("{said}; check the `github-token` input")),
            403 if !rate_limited => Error::Denied,
            404 => Error::NotFound,
            403 | 429 | 500.. => Error::Unavailable(said),
            _ => Error::Invalid(said),
        })
    }

    /// Waits, and returns false as soon as the job is cancelled.
    fn pause(&self, wait: Duration) -> bool {
        self.runtime.block_on(async { timeout(wait, self.cancellation()).await.is_err() })
    }

    async fn cancellation(&self) {
        while !(self.cancelled)() {
            sleep(Duration::from_millis(50)).await;
        }
    }
}

impl Reply {
    fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    fn retry_after(&self) -> Option<Duration> {
        let asked =
            self.header("retry-after").and_then(|seconds| seconds.parse().ok()).map(Duration::from_secs);
        // GitHub asks for a minute's pause after a rate limit that names no time.
        asked.or(matches!(self.status.as_u16(), 403 | 429).then_some(LONGEST_RETRY_WAIT))
    }
}

fn lacks(field: &str) -> Error {
    Error::Invalid(format!("GitHub's answer has no `{field}`"))
}

/// octocrab's own messages are a single word or a backtrace.
fn root_cause(mut error: &dyn std::error::Error) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string().lines().next().unwrap_or_default().to_owned()
}

//! Sends requests to GitHub's API, with timeouts and bounded retries.
//!
//! Requests go through octocrab's raw interface: its typed calls edit a comment with POST, fail a
//! whole list over one deleted author, and lose the status of an error.

mod comment;
mod gate;
mod pulls;
mod retry;
mod reviews;
mod site;

use std::cell::{Cell, OnceCell};
use std::time::{Duration, Instant};

pub use comment::MAX_COMMENT_BYTES;
pub use gate::{CheckId, CheckResult, Conclusion, MAX_CHECK_SUMMARY_BYTES, Since, State, StatusId};
use http::{HeaderMap, Method, StatusCode};
use octocrab::Octocrab;
use serde_json::Value;
pub use site::Site;
use tokio::runtime::Runtime;
use tokio::time::{sleep, timeout};

use crate::{Cancelled, Context, Error, Token};

const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);
/// Short enough for the one in flight, the check and the status to fit in the runner's ten seconds.
const TIMEOUT_ONCE_CANCELLED: Duration = Duration::from_secs(2);
/// The limit of all requests together, once cancelled.
const GRACE: Duration = Duration::from_secs(7);
const MAX_PAGES: u32 = 100;

/// The API of one repository.
pub struct Api {
    // Declared before the runtime, on which its worker runs, so that it is dropped first.
    octocrab: Octocrab,
    runtime: Runtime,
    token: Token,
    /// Empty on github.com, and `/api/v3` on Enterprise Server.
    root: String,
    repository: String,
    /// Whom the token belongs to, once that has been asked.
    login: OnceCell<Option<String>>,
    cancelled: Cancelled,
    cancelled_at: OnceCell<Instant>,
    /// How much longer it may wait between attempts.
    patience: Cell<Duration>,
    /// The pause that the last answer asked for.
    asked_wait: Cell<Option<Duration>>,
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
            login: OnceCell::new(),
            cancelled,
            cancelled_at: OnceCell::new(),
            patience: Cell::new(retry::PATIENCE),
            asked_wait: Cell::new(None),
        })
    }

    fn route(&self, path: &str) -> String {
        format!("{}/repos/{}/{path}", self.root, self.repository).trim_end_matches('/').to_owned()
    }

    fn get(&self, path: &str) -> Result<Reply, Error> {
        self.send_with_retries(&Method::GET, &self.route(path), None)
    }

    /// The items on all the pages of a list. `path` has a `?` already.
    fn list(&self, path: &str) -> Result<Vec<Value>, Error> {
        let (mut items, separator) = (Vec::new(), if path.ends_with('?') { "" } else { "&" });
        for page in 1..=MAX_PAGES {
            let reply = self.get(&format!("{path}{separator}per_page=100&page={page}"))?;
            items.extend(reply.body.as_array().ok_or_else(|| lacks("list"))?.iter().cloned());
            if !reply.header("link").is_some_and(|links| links.contains("rel=\"next\"")) {
                return Ok(items);
            }
        }
        Err(Error::Invalid(format!("a list has more than {MAX_PAGES} pages")))
    }

    /// For requests that do no harm when they arrive twice.
    fn send_with_retries(&self, method: &Method, route: &str, body: Option<&Value>) -> Result<Reply, Error> {
        self.retrying(|_| self.send_once(method, route, body))
    }

    fn send_once(&self, method: &Method, route: &str, body: Option<&Value>) -> Result<Reply, Error> {
        let reply = self.exchange(method, route, body);
        self.asked_wait.set(reply.as_ref().ok().and_then(Reply::asked_wait));
        self.accept(reply?)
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
        Err(match reply.status.as_u16() {
            401 => Error::Invalid(format!("{said}; check the `github-token` input")),
            403 if !reply.is_rate_limit() => Error::Denied,
            404 => Error::NotFound,
            403 | 429 | 500.. => Error::Unavailable(said),
            _ => Error::Invalid(said),
        })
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
}

/// As a value in a query, or a part of a path.
fn encoded(text: &str) -> String {
    const ESCAPED: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'_');
    percent_encoding::utf8_percent_encode(text, ESCAPED).to_string()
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

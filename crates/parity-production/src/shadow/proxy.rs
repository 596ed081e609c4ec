//! Records the serving side's requests on their way to the real services.

use std::path::Path;
use std::time::{Duration, Instant};

use parity_config::Service;
use parity_config::cassette::Cassette;
use parity_config::frozen::FrozenTraffic;
use parity_config::project::Project;
use parity_diff::Replacements;
use parity_replay::{Answers, Endpoint, Hub, Placeholders, Plan, Serving};
use parity_report::Which;
use parity_runner::driver::{bypass_proxies, placeholder, traffic_of};
use parity_runner::environment::{Changes, Environment, Roots};

use super::Dropped;
use crate::samples::kept;

/// How long the caller waits for the end of a reply that the program no longer wanted.
const PATIENCE: Duration = Duration::from_millis(200);

pub(super) struct Proxy {
    servings: Vec<(String, Serving)>,
    hub: Hub,
    /// The variables that lead the program here.
    pub(super) env: Changes,
    /// Each endpoint's address, and its placeholder.
    pub(super) addresses: Vec<(String, String)>,
}

fn unusable(cause: String) -> Dropped {
    Dropped("services", cause)
}

impl Proxy {
    /// `own` has the variables that the serving side gets besides the caller's.
    pub(super) fn open(
        (project, serving_side): (&Project, Which),
        (environment, own): (&Environment, &Changes),
        mut hide: Replacements,
    ) -> Result<Self, Dropped> {
        let mut proxy =
            Self { servings: Vec::new(), hub: Hub::new(1)?, env: own.clone(), addresses: Vec::new() };
        let endpoints = project.services.iter().map(|_| Endpoint::bind()).collect::<Result<Vec<_>, _>>()?;
        for (service, endpoint) in project.services.iter().zip(&endpoints) {
            hide.add(endpoint.address().to_string().as_bytes(), placeholder(service));
            proxy.addresses.push((endpoint.address().to_string(), placeholder(service)));
        }
        for (service, endpoint) in project.services.iter().zip(&endpoints) {
            let address = format!("http://{}", endpoint.address());
            let origin = origin(service, (project, serving_side), (environment, own)).map_err(unusable)?;
            let upstream = proxy.hub.upstream(&origin, address.clone()).map_err(unusable)?;
            let serving = proxy.hub.serve(Plan {
                service: service.name.clone(),
                answers: Answers::Forwarded { upstream, recording: None },
                headers: service.headers.clone(),
                conversations_at: service.conversations_at(),
                placeholders: Placeholders {
                    hide: hide.clone(),
                    restore: Replacements::default(),
                    ..Placeholders::default()
                },
            });
            serving.accept_on(endpoint.listen()?)?;
            proxy.servings.push((service.name.clone(), serving));
            let url = address + &service.base_path;
            proxy.env.extend(service.variables.iter().map(|name| (name.clone(), Some(url.clone().into()))));
        }
        bypass_proxies(&mut proxy.env, environment);
        Ok(proxy)
    }

    /// Leaves the cassette in the sample's folder.
    pub(super) fn close(self, folder: &Path) -> Result<FrozenTraffic, Dropped> {
        let deadline = Instant::now() + PATIENCE;
        let is_late = || Instant::now() > deadline;
        let traffic =
            traffic_of(self.servings.into_iter().map(|(name, serving)| (name, serving.finish(&is_late))));
        let refusals = traffic.misses.iter().map(|(service, miss)| (service, &miss.what));
        let failures = traffic.failures.iter().map(|(service, failure)| (service, failure));
        if let Some((service, cause)) = failures.chain(refusals).next() {
            return Err(unusable(format!("`{service}` was not recorded: {cause}")));
        }
        let frozen = traffic.frozen();
        let exchanges = traffic.forwarded.into_iter().map(|(exchange, _)| exchange).collect();
        let cassette = Cassette { exchanges, ..Cassette::default() };
        cassette.write(&kept::cassettes(folder), kept::CASE_ID).map_err(|cause| Dropped("storage", cause))?;
        Ok(frozen)
    }
}

/// The address that the program would have used wins, so that a sample never redirects production.
fn origin(
    service: &Service,
    (project, serving_side): (&Project, Which),
    (environment, own): (&Environment, &Changes),
) -> Result<String, String> {
    let value = |name: &String| own.get(name).and_then(Option::as_deref).or(environment.get(name));
    let mut variables = &service.variables[..];
    // In a conversation, each variable may lead to another provider. The first is legacy's.
    if let ([first, others @ ..], true) = (variables, service.is_conversation) {
        let other = others.iter().find(|other| value(other).is_none() || value(other) != value(first));
        if let (Some(other), Which::Candidate) = (other, serving_side) {
            return Err(format!(
                "`{first}` and `{other}` do not name one address, and the candidate may use either"
            ));
        }
        variables = &variables[..1];
    }
    let mut given =
        variables.iter().filter_map(|name| Some((name, value(name).filter(|it| !it.is_empty())?)));
    if let Some((name, address)) = given.next() {
        let address = address.to_string_lossy();
        let origin = address.trim_end_matches('/').strip_suffix(&service.base_path).map(str::to_owned);
        return origin.ok_or_else(|| {
            format!("`{name}` does not end in `{}`, as the `upstream` does", service.base_path)
        });
    }
    let written = service.origin.as_deref().unwrap_or_default();
    match environment.first_unset(written) {
        Some(name) => Err(format!("`{name}` is not set")),
        None => {
            let roots = Roots { sandbox: None, project: &project.root };
            Ok(environment.expand_value(written, roots).to_string_lossy().into_owned())
        }
    }
}

//! The endpoints that stand in for a case's services.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parity_config::Service;
use parity_config::cassette::Cassette;
use parity_config::scenario::http::SERVER_PLACEHOLDER;
use parity_config::scenario::{Case, Script, Source};
use parity_diff::{Replacements, Rule};
use parity_evaluate::capture::{Miss, Traffic};
use parity_evaluate::{PROJECT_PLACEHOLDER, SANDBOX_PLACEHOLDER};
use parity_replay::{Answers, Asker, Endpoint, Matching, Placeholders, Plan, Recording, Serving, Transcript};
use parity_report::Which;

use super::{Abort, CaseRun};
use crate::environment::{Changes, Environment, Roots};
use crate::side::Session;

/// How long an upstream has to finish a reply once the program has ended.
const UPSTREAM_PATIENCE: Duration = Duration::from_secs(120);
const PROXY_VARIABLES: [&str; 4] = ["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"];

pub struct Services<'a> {
    each: Vec<ServiceEndpoint<'a>>,
    /// `None` when the case has no cassette, or needs none.
    pub(crate) cassette: Option<Cassette>,
    /// The side whose requests go to the real upstreams.
    pub(super) records: Option<Which>,
}

struct ServiceEndpoint<'a> {
    service: &'a Service,
    endpoint: Arc<Endpoint>,
    script: Option<&'a Script>,
    recording: Arc<Recording>,
}

/// One for each service.
pub(super) type Endpoints = Result<Vec<Arc<Endpoint>>, String>;

/// One side's use of each service that can be reached, with its port.
pub(super) type Servings<'a> = Vec<(&'a Service, u16, Serving)>;

impl<'a> Services<'a> {
    /// Each endpoint's address is added to the `replacements`. `lasting` holds endpoints from case to case.
    pub(super) fn open(
        session: &'a Session<'a>,
        case: &'a Case,
        (records, lasting): (Option<Which>, Option<&OnceLock<Endpoints>>),
        replacements: &mut Replacements,
    ) -> Result<Self, String> {
        let (context, project) = (session.context, session.context.project);
        let is_recorded =
            project.services.iter().any(|service| !case.options.scripts.contains_key(&service.name));
        let cassette = match (is_recorded && !case.id.is_empty())
            .then(|| Cassette::read(&project.cassettes, &case.id))
        {
            // Recording over it would lose the edits and the alternatives that it may hold.
            Some(Err(fault)) => {
                let file = project.cassettes.name_of(&case.id);
                return Err(format!(
                    "the cassette `{file}` {fault}; fix or restore it, or delete it and run `{}`",
                    context.command("record", &[], &case.id)
                ));
            }
            read => read.and_then(Result::ok).flatten(),
        };
        let scrubbed = cassette.as_ref().map(|it| context.scrubber.requests(it)).unwrap_or_default();
        let mut each = Vec::new();
        let bind = |service: &Service| {
            let unbound = |error| format!("no endpoint could be made for `{}`: {error}", service.name);
            Endpoint::bind().map(Arc::new).map_err(unbound)
        };
        let bind_all = || project.services.iter().map(bind).collect();
        let endpoints = lasting.map_or_else(bind_all, |lasting| lasting.get_or_init(bind_all).clone())?;
        for (service, endpoint) in project.services.iter().zip(endpoints) {
            replacements.add(endpoint.address().to_string().as_bytes(), placeholder(service));
            let recording = Arc::new(Recording::new(
                &scrubbed,
                &service.name,
                matching(&project.services, case, &service.name),
            ));
            each.push(ServiceEndpoint {
                service,
                endpoint,
                script: case.options.scripts.get(&service.name),
                recording,
            });
        }
        Ok(Self { each, cassette, records })
    }

    pub(crate) fn ports(&self) -> impl Iterator<Item = u16> {
        self.each.iter().map(|served| served.endpoint.address().port())
    }
}

/// The terms on which two requests to the service of this name are the same.
pub(crate) fn matching(services: &[Service], case: &Case, name: &str) -> Matching {
    let conversations_at = services.iter().find(|it| it.name == name).and_then(|it| it.conversations_at());
    Matching { rules: matching_rules(case, name), conversations_at }
}

fn matching_rules(case: &Case, service: &str) -> Vec<Rule> {
    let source = Source::requests(service);
    let target = case.targets.iter().find(|target| target.source == source);
    target.iter().flat_map(|target| &target.rules).map(|written| written.rule.clone()).collect()
}

/// Keeps a program's requests to the endpoints away from any proxy that its variables name.
pub fn bypass_proxies(env: &mut Changes, environment: &Environment) {
    let value = |env: &Changes, name: &str| {
        env.get(name).cloned().unwrap_or_else(|| environment.get(name).map(Into::into))
    };
    if PROXY_VARIABLES.iter().any(|name| value(env, name).is_some()) {
        let mut direct = value(env, "no_proxy").or_else(|| value(env, "NO_PROXY")).unwrap_or_default();
        direct.push(if direct.is_empty() { "127.0.0.1" } else { ",127.0.0.1" });
        env.extend(["no_proxy", "NO_PROXY"].map(|name| (name.to_owned(), Some(direct.clone()))));
    }
}

/// The collector of what one side asked of the services, from each one's name and transcript.
pub fn traffic_of(transcripts: impl Iterator<Item = (String, Transcript)>) -> Traffic {
    let (mut traffic, mut requests, mut tool_calls) = (Traffic::default(), BTreeMap::new(), String::new());
    for (service, transcript) in transcripts {
        for call in transcript.turns.iter().flat_map(|reply| &reply.calls) {
            tool_calls += &(call.document() + "\n");
            let of_version_1 = call.document_of_version_1().map(|call| call + "\n");
            traffic.function_calls.get_or_insert_default().extend(of_version_1);
        }
        for reply in transcript.turns.iter().filter(|reply| reply.is_whole) {
            let usage = traffic.usage.get_or_insert_default();
            usage.input_tokens = usage.input_tokens.saturating_add(reply.input_tokens);
            usage.cached_tokens = usage.cached_tokens.saturating_add(reply.cached_tokens);
            usage.output_tokens = usage.output_tokens.saturating_add(reply.output_tokens);
        }
        traffic.routes.extend(transcript.routes.iter().map(|route| format!("{service} {route}")));
        let miss = |parity_replay::Miss { what, document, nearest, recorded, reason }| {
            (service.clone(), Miss { what, document, nearest, recorded, reason })
        };
        traffic.misses.extend(transcript.misses.into_iter().map(miss));
        traffic.alternatives.extend(transcript.alternatives.into_iter().map(miss));
        traffic.faults.extend(transcript.faults);
        traffic.forwarded.extend(transcript.forwarded);
        traffic.failures.extend(transcript.failure.map(|failure| (service.clone(), failure)));
        if transcript.sent != transcript.requests {
            *traffic.sent.entry(&Source::requests(&service)) = transcript.sent.into();
        }
        requests.extend((!transcript.requests.is_empty()).then_some((service, transcript.requests)));
    }
    traffic.routes.sort();
    traffic.routes.dedup();
    let requests = requests.into_iter().map(|(service, lines)| (Source::requests(&service), lines.into()));
    Traffic { artifacts: requests.chain([(Source::TOOL_CALLS, tool_calls.into())]).collect(), ..traffic }
}

pub fn placeholder(service: &Service) -> String {
    format!("<SERVICE:{}>", service.name)
}

impl<'a> CaseRun<'a> {
    pub(crate) fn is_recording(&self) -> bool {
        self.services.records.is_some()
    }

    /// Names each endpoint in its service's variables, whatever the case's own `env` says.
    pub(super) fn name_endpoints(&self, which: Which, env: &mut Changes) {
        self.name_databases(which, env);
        for ServiceEndpoint { service, endpoint, .. } in &self.services.each {
            let url = format!("http://{}{}", endpoint.address(), service.base_path);
            env.extend(service.variables.iter().map(|name| (name.clone(), Some(url.clone().into()))));
        }
        if !self.services.each.is_empty() {
            bypass_proxies(env, &self.session.context.environment);
        }
    }

    /// Starts to answer one side, from the beginning of each recording and each script.
    pub(super) fn serve(&self, which: Which) -> Result<Servings<'a>, Abort> {
        let (mut servings, placeholders) = (Vec::new(), self.placeholders(which));
        for served in
            self.services.each.iter().filter(|served| !matches!(served.script, Some(Script::Unreachable)))
        {
            let ServiceEndpoint { service, endpoint, .. } = served;
            let answers = self.answers(which, served)?;
            let plan = Plan {
                service: service.name.clone(),
                answers,
                headers: service.headers.clone(),
                conversations_at: service.conversations_at(),
                placeholders: placeholders.clone(),
            };
            let mut serving = self.session.hub()?.serve(plan);
            serving.keeps_connections = !self.is_kept(which);
            if !self.has_own_network(which) {
                serving.accept_on(endpoint.listen()?)?;
            }
            servings.push((*service, endpoint.address().port(), serving));
        }
        Ok(servings)
    }

    fn answers(
        &self,
        which: Which,
        ServiceEndpoint { service, endpoint, script, recording }: &ServiceEndpoint<'_>,
    ) -> Result<Answers, String> {
        let context = self.session.context;
        let records = self.services.records == Some(which) && !self.case.id.is_empty();
        let replayed = |asker| {
            let faults = if records { Vec::new() } else { self.case.options.faults.clone() };
            Ok(Answers::Recorded { recording: recording.clone(), asker, faults })
        };
        let reuses_replies =
            which == Which::Candidate && self.case.only.is_none() && !context.options.asks_upstream;
        match (script, &service.origin) {
            (Some(Script::Queue(replies)), _) => Ok(Answers::Scripted {
                replies: replies.clone(),
                rules: matching_rules(self.case, &service.name),
            }),
            (_, Some(_)) if records && reuses_replies => replayed(Asker::NewAlternatives),
            (_, Some(origin)) if records => {
                let unusable =
                    |cause: String| format!("the upstream of `{}` cannot be used: {cause}", service.name);
                if let Some(name) = context.environment.first_unset(origin) {
                    return Err(unusable(format!("`{name}` is not set")));
                }
                let origin = context
                    .environment
                    .expand_value(origin, Roots { sandbox: None, project: &context.project.root });
                let upstream = self
                    .session
                    .hub()?
                    .upstream(&origin.to_string_lossy(), format!("http://{}", endpoint.address()))
                    .map_err(unusable)?;
                Ok(Answers::Forwarded {
                    upstream: upstream.rewriting_all_links(),
                    recording: (which == Which::Candidate).then(|| recording.clone()),
                })
            }
            _ => replayed([Asker::Legacy, Asker::Candidate][which]),
        }
    }

    fn placeholders(&self, which: Which) -> Placeholders {
        let mut restore = Replacements::default();
        restore.add(SANDBOX_PLACEHOLDER.as_bytes(), self.root_of(which).to_string_lossy());
        self.servers[which]
            .iter()
            .for_each(|it| restore.add(SERVER_PLACEHOLDER.as_bytes(), it.address.url()));
        restore.add(PROJECT_PLACEHOLDER.as_bytes(), self.session.sides[which].root.to_string_lossy());
        for ServiceEndpoint { service, endpoint, .. } in &self.services.each {
            restore.add(placeholder(service).as_bytes(), endpoint.address().to_string());
        }
        Placeholders { hide: self.replacements.clone(), restore, ..Placeholders::default() }
    }

    pub(super) fn stop_serving(&self, servings: Servings<'_>) -> Traffic {
        let deadline = Instant::now() + UPSTREAM_PATIENCE;
        let is_abandoned = || self.session.context.cancel.is_set() || Instant::now() > deadline;
        traffic_of(
            servings
                .into_iter()
                .map(|(service, _, serving)| (service.name.clone(), serving.finish(&is_abandoned))),
        )
    }
}

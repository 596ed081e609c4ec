//! The driver for a case with `http`: it sends the requests to the side's server, and keeps the responses.

mod late_writes;
mod ports;
mod process;
mod reuse;
mod visit;

use std::collections::HashMap;
use std::path::Path;
use std::time::Instant;

use parity_config::scenario::http::{HttpStep, Request, Value};
use parity_config::scenario::{Ending, InputContent, PlacedItem, Run, Source};
use parity_diff::Replacements;
use parity_evaluate::capture::{Capture, Defect, MAX_STREAM_BYTES, Origin, RunResult, Tokens, Traffic};
use parity_files::files;
use parity_http::{Clients, Credentials, Failure};
use parity_report::Which;
use walkdir::WalkDir;

pub(super) use self::process::Server;
pub(super) use self::reuse::{Place, Servers};
use self::visit::{Halt, Visit};
use super::program::ProgramDriver;
use super::{Abort, CaseRun, Driver, Role, Worker};

impl CaseRun<'_> {
    pub(super) fn run_server(
        &self,
        which: Which,
        worker: &mut Worker<'_>,
        role: Role,
    ) -> Result<Capture, Abort> {
        self.check_running_servers()?;
        let place = self.servers[which].as_ref().ok_or_else(|| format!("{which} has no server"))?;
        let driver = ServerDriver {
            case_run: self,
            program: ProgramDriver::start(self, which)?,
            // With no other side to differ from, a missing response or value would pass unseen.
            is_strict: role == Role::Baseline || self.case.only.is_some(),
            clients: Clients::new(place.address.clone())?,
            saved: HashMap::new(),
            credentials: Credentials::default(),
        };
        self.with_kept(which, worker, |worker| self.drive(driver, worker, role))
    }

    fn has_url(&self, which: Which) -> bool {
        self.session.context.project.starts(self.case, which)
            && self.session.sides[which].side.server.as_ref().is_some_and(|server| server.url.is_some())
    }

    /// Whether the case may change a server that parity cannot reset.
    pub(crate) fn writes_to_url(&self, which: Which) -> bool {
        self.has_url(which) && self.case.runs.iter().flat_map(Run::requests).any(|request| !request.is_safe())
    }

    /// Neither side gets a request of a case that one of them may not be sent.
    fn check_running_servers(&self) -> Result<(), String> {
        let Some(which) = Which::BOTH.into_iter().find(|which| self.has_url(*which)) else { return Ok(()) };
        for step in self.case.runs.iter().flat_map(|run| &run.http) {
            match step.request() {
                None => return Err(format!("{which} is a `url`, which parity cannot `restart`")),
                Some(request) if !request.is_safe() && !self.case.options.allow.writes => {
                    return Err(format!(
                        "`{}` could change the server at {which}'s `url`, so nothing was sent; write \
                         `allow: {{writes: true}}` if that is intended",
                        request.name()
                    ));
                }
                Some(_) => {}
            }
        }
        Ok(())
    }

    /// Whether the text stands in the case's requests, its `setup`, its files or its databases' seeds.
    fn gives(&self, text: &str) -> bool {
        let (case, finder) = (self.case, memchr::memmem::Finder::new(text));
        let is_in = |bytes: &[u8]| finder.find(bytes).is_some();
        let is_in_file = |path: &Path| files::read_limited(path, MAX_STREAM_BYTES).is_ok_and(|it| is_in(&it));
        let mut written =
            case.runs.iter().flat_map(Run::requests).flat_map(Request::texts).chain(case.setup.as_deref());
        written.any(|written| is_in(written.as_bytes()))
            || case.files.iter().any(|placed| match &placed.item {
                PlacedItem::File { content: InputContent::Text(text), .. } => is_in(text.as_bytes()),
                PlacedItem::File { content: InputContent::File(file), .. } | PlacedItem::Copy(file) => {
                    WalkDir::new(&file.path).into_iter().flatten().any(|entry| is_in_file(entry.path()))
                }
                _ => false,
            })
            || case.databases.iter().flat_map(|database| &database.seed).any(|seed| is_in_file(&seed.path))
    }

    /// With the side's port in the place of `${PORT}`, in a case with a server.
    pub(super) fn with_port(&self, which: Which, text: &str) -> String {
        match &self.servers[which] {
            Some(place) => text.replace("${PORT}", &place.address.port.to_string()),
            None => text.to_owned(),
        }
    }
}

/// Its cookies and its saved values last for all the runs of the case.
struct ServerDriver<'t, 'a> {
    case_run: &'t CaseRun<'a>,
    /// It answers the services, and makes the runs that have no requests.
    program: ProgramDriver<'t, 'a>,
    is_strict: bool,
    clients: Clients,
    saved: HashMap<String, Value>,
    credentials: Credentials,
}

impl Driver for ServerDriver<'_, '_> {
    const ORIGIN: Origin = Origin::Live;

    fn side(&self) -> Which {
        self.program.side()
    }

    fn invoke(&mut self, index: usize, worker: &mut Worker<'_>) -> Result<RunResult, Abort> {
        let (case_run, run) = (self.case_run, &self.case_run.case.runs[index]);
        if !run.is_http() {
            return self.program.invoke(index, worker);
        }
        self.program.set_up(index, worker)?;
        let (started, mut records) = (Instant::now(), String::new());
        let servings = std::mem::take(&mut self.program.servings);
        let mut visit = Visit::new(case_run, (self.side(), run), &servings, worker);
        let halt = self.send_all(run, &mut visit, &mut records).err();
        let duration = started.elapsed();
        let ended = visit.end(halt);
        self.program.servings = servings;
        let (mut result, forbidden) = ended?;
        self.program.forbidden = self.program.forbidden.take().or(forbidden);
        *result.artifacts.entry(&Source::RESPONSES) = records.into();
        Ok(RunResult { duration, ..result })
    }

    fn stop(&mut self) -> Traffic {
        self.program.stop()
    }

    fn defect(&self, traffic: &Traffic, role: Role, of_a_run: Option<Defect>) -> Option<Defect> {
        self.program.defect(traffic, role, of_a_run)
    }

    fn credentials(&self) -> (Replacements, Tokens) {
        let expected = self.case_run.case.runs.iter().flat_map(Run::requests).map(|request| &request.expect);
        let sought = expected.flat_map(|it| {
            it.contains.iter().chain(&it.lacks).chain(it.headers.iter().map(|(_, value)| value))
        });
        self.credentials.replacements(&Vec::from_iter(sought), &|value| self.case_run.gives(value))
    }
}

impl ServerDriver<'_, '_> {
    fn send_all(
        &mut self,
        run: &Run,
        visit: &mut Visit<'_, '_, '_>,
        records: &mut String,
    ) -> Result<(), Halt> {
        visit.begin(&mut self.clients)?;
        for step in &run.http {
            match step {
                HttpStep::Request(request) => records.extend([&self.send(run, request, visit)?, "\n"]),
                HttpStep::Restart => visit.restart(&mut self.clients)?,
            }
            if records.len() as u64 > MAX_STREAM_BYTES {
                return Err(Halt::fault(format!(
                    "answered with more than the limit of {} MiB",
                    MAX_STREAM_BYTES >> 20
                )));
            }
        }
        Ok(())
    }

    /// Gives the response's record. Where there is no response, that is a string which says why.
    fn send(&mut self, run: &Run, written: &Request, visit: &mut Visit<'_, '_, '_>) -> Result<String, Halt> {
        let (name, timeout) = (written.name(), self.case_run.case.timeout);
        let mut unsaved = None;
        let request = written.filled(&mut |name| {
            let value = self.value_of(run, name);
            unsaved = unsaved.take().or_else(|| value.is_none().then(|| name.to_owned()));
            value
        });
        self.credentials.begin_request();
        request.headers.iter().for_each(|(name, value)| self.credentials.note(name, value));
        let outcome = match unsaved {
            Some(name) => Err(Failure::NotSent(format!("`{name}` was not saved"))),
            None => self.clients.send(&request, timeout, visit),
        };
        written.save.iter().for_each(|save| _ = self.saved.remove(&save.name));
        let (record, fault) = match outcome {
            Ok(response) => {
                if response.status == 500 {
                    visit.await_log();
                }
                return self.keep(written, &response);
            }
            Err(Failure::NotSent(cause)) => {
                (format!("not sent, since {cause}"), format!("could not be sent `{name}`, since {cause}"))
            }
            Err(Failure::TimedOut { is_streaming }) => {
                let advice = if is_streaming {
                    "; for a stream that never ends, give the request `events: N`"
                } else {
                    ""
                };
                let fault =
                    format!("did not finish answering `{name}` within the timeout of {timeout:?}{advice}");
                return Err(Halt::Fault(Some(Ending::TimedOut), fault));
            }
            Err(Failure::Abandoned) => return Err(Halt::Death(format!("at `{name}`"))),
            Err(_) if visit.dies_soon() => return Err(Halt::Death(format!("at `{name}`"))),
            Err(Failure::Unreachable(error)) => {
                return Err(Halt::fault(format!("could not be reached for `{name}`: {error}")));
            }
            // Whether it is reset or closed is a matter of chance, and would change a waiver's digest.
            Err(Failure::Broken(cause)) => {
                ("no whole response".to_owned(), format!("gave no whole response to `{name}`: {cause}"))
            }
        };
        if self.is_strict { Err(Halt::fault(fault)) } else { Ok(serde_json::Value::from(record).to_string()) }
    }

    /// Saves what the request asks for. The record lists what was not found.
    fn keep(&mut self, request: &Request, response: &parity_http::Response) -> Result<String, Halt> {
        let (mut record, mut unsaved) = (response.record(&mut self.credentials), Vec::new());
        let whole = if request.save.is_empty() { String::new() } else { response.whole_record() };
        for save in &request.save {
            match save.find(whole.as_bytes()) {
                Some(value) => {
                    self.credentials.note(&save.name, &value.text);
                    self.saved.insert(save.name.clone(), value);
                }
                None if self.is_strict => {
                    return Err(Halt::fault(format!(
                        "answered `{}` with {}, and with nothing to save as `{}` at `{}`",
                        request.name(),
                        response.status,
                        save.name,
                        save.path.as_str()
                    )));
                }
                None => unsaved.push(save.name.as_str()),
            }
        }
        if !unsaved.is_empty() {
            record.insert_str(
                record.len() - 1,
                &format!(",\"not_saved\":{}", serde_json::Value::from(unsaved)),
            );
        }
        Ok(record)
    }

    fn value_of(&self, run: &Run, name: &str) -> Option<Value> {
        let (case_run, which) = (self.case_run, self.side());
        let of_case = || {
            let written = run.sides[which]
                .env
                .get(name)
                .map(String::as_str)
                .or((name == "PORT").then_some("${PORT}"))?;
            let environment = &case_run.session.context.environment;
            let value = environment.expand_value(&case_run.with_port(which, written), case_run.roots(which));
            Some(Value::of_text(&value.to_string_lossy()))
        };
        self.saved.get(name).cloned().or_else(of_case)
    }
}

//! Serves a real call with one side, and has the other repeat a sample of such calls afterwards.
//!
//! The caller's own process only relays and copies. All the rest is done by a *worker*: a detached
//! copy of this binary, which takes over the sample's slot once the serving side has ended.

mod arguments;
mod call;
mod effects;
mod facts;
mod keep;
mod places;
mod program;
mod proxy;
mod sample;
mod served;
mod serving;
mod slot;
mod streams;
mod watch;
mod worker;

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::process::ExitStatus;
use std::time::SystemTime;

use parity_config::project::ServingConfig;
use parity_files::files;
use parity_relay::{Ended, Relay};
pub use parity_relay::{die_of, shell_code, start_failure_code};
use parity_report::Which;
use parity_runner::BuildArtifact;
use parity_runner::environment::Environment;
use parity_runner::secrets::Scrubber;

use self::sample::Sample;
use crate::samples::{Measured, Record, SampleOutcome, log};

const WORKER_ARGUMENT: &str = "__shadow";

/// How long a name or a label in a record may be, and how long its `detail`.
const MAX_NAME_CHARS: usize = 200;
const MAX_DETAIL_CHARS: usize = 500;

pub struct Call {
    pub serving_config: ServingConfig,
    pub arguments: Vec<OsString>,
    pub allows_side_effects: bool,
}

pub struct Served {
    pub status: ExitStatus,
    /// Why the caller's file did not take all the output, and the caller's stderr.
    pub lost_output: Option<(io::Error, File)>,
}

/// Why a sample was not compared: one word, and a sentence.
struct Dropped(&'static str, String);

impl From<io::Error> for Dropped {
    fn from(error: io::Error) -> Self {
        Self("storage", format!("it could not be copied: {}", files::describe(&error)))
    }
}

impl From<parity_files::Diagnostic> for Dropped {
    fn from(error: parity_files::Diagnostic) -> Self {
        Self("config", error.to_string())
    }
}

impl Dropped {
    fn mark(self, record: &mut Record, scrubber: &Scrubber) {
        (record.outcome, record.reason) = (SampleOutcome::Dropped, Some(self.0.to_owned()));
        record.detail = Some(format!("{:.MAX_DETAIL_CHARS$}", scrubber.text(self.1.as_bytes())));
    }
}

/// Fails only when the serving side cannot be started. The process must have no other thread.
pub fn serve(call: &Call) -> io::Result<Served> {
    let relay = Relay::begin();
    let ServingConfig { project, serving, fault, .. } = &call.serving_config;
    let environment = Environment::of_this_process();
    let scrubber = Scrubber::new(project, &environment);
    let mut record = first_record(call, &environment, &scrubber);
    let mut command = serving::command(call, &environment);
    let sample = match fault {
        Some(fault) => {
            Some(Err(Dropped("config", parity_files::Diagnostic { file: None, ..fault.clone() }.to_string())))
        }
        None => (fastrand::f64() < serving.sample_rate)
            .then(|| Sample::begin(call, (&environment, &scrubber), &record, &mut command)),
    };
    let ended = relay.start(command).map(|running| {
        // SAFETY: the program has its own copies by now, and the sample reads only pipes and files that it opened itself.
        #[expect(unsafe_code, reason = "inherited descriptors have no owner in Rust")]
        unsafe {
            parity_relay::release_inherited_files()
        };
        running.wait()
    });
    *record.side_mut(serving.serve) = Some(measured(&ended));
    let mut lost_output = None;
    let handed_over = sample.map(|sample| sample?.finish(ended.as_ref().ok(), &record, &mut lost_output));
    if !matches!(handed_over, Some(Ok(()))) {
        handed_over
            .and_then(Result::err)
            .into_iter()
            .for_each(|dropped| dropped.mark(&mut record, &scrubber));
        // The caller must not hear of a log that cannot be written.
        let _ = log::append(&project.root.join(&serving.log), &record);
    }
    ended.map(|ended| Served { status: ended.status, lost_output })
}

fn first_record(call: &Call, environment: &Environment, scrubber: &Scrubber) -> Record {
    let ServingConfig { project, serving, .. } = &call.serving_config;
    let mut record = Record::new(new_id(), SystemTime::now(), serving.serve);
    let host = std::fs::read_to_string("/proc/sys/kernel/hostname").unwrap_or_default();
    record.host = host.trim().to_owned();
    let label = serving::label(&serving.label, &call.arguments, environment);
    record.label = format!("{:.MAX_NAME_CHARS$}", scrubber.text(label.as_bytes()));
    if serving.serve == Which::Candidate {
        let artifact = BuildArtifact::of(project, Which::Candidate).ok();
        record.artifact =
            artifact.and_then(|it| program::remembered_sha256(&it, &serving.folder(&project.root)));
        record.synthetic = program::is_synthetic(project);
    }
    record
}

/// `fastrand` seeds itself from the time alone, which hosts may share.
fn new_id() -> String {
    use std::hash::BuildHasher;
    format!("{:016x}", std::hash::RandomState::new().hash_one(std::process::id()))
}

fn measured(ended: &io::Result<Ended>) -> Measured {
    use std::os::unix::process::ExitStatusExt;
    match ended {
        Ok(ended) => Measured {
            ended: parity_runner::process::ending(ended.status.into_raw()).to_string(),
            ms: fractional_ms(ended.duration),
            memory: Some(ended.peak_memory),
            ..Measured::default()
        },
        Err(error) => Measured { ended: start_failure_code(error).to_string(), ..Measured::default() },
    }
}

fn fractional_ms(duration: std::time::Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}

pub(crate) fn serve_if_helper() -> Option<io::Result<()>> {
    let mut arguments = std::env::args_os().skip(1);
    match arguments.next()?.to_str()? {
        WORKER_ARGUMENT => Some(worker::work(arguments)),
        _ => parity_relay::taps::serve_if_helper(),
    }
}

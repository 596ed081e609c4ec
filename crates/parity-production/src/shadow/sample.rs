//! The part of a sample that the caller waits for: copying what goes into the serving side, and what comes out.

use std::fs::{self, File};
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::UNIX_EPOCH;

use parity_config::frozen::FrozenTraffic;
use parity_config::project::{self, Project};
use parity_config::scenario::Source;
use parity_config::shadow::Shadow;
use parity_evaluate::capture::MAX_STREAM_BYTES;
use parity_relay::Ended;
use parity_runner::environment::{Changes, Environment};
use parity_runner::sandbox::RealFile;
use parity_runner::secrets::Scrubber;
use serde::{Deserialize, Serialize};

use super::arguments::{self, lead_inside};
use super::places::Places;
use super::proxy::Proxy;
use super::slot::{self, Slot};
use super::streams::{Caller, Streams};
use super::watch::{Kind, Listing, Watch};
use super::{Call, Dropped, WORKER_ARGUMENT};
use crate::samples::{Record, kept};

/// In a slot's folder: the job, and the files that the serving side wrote.
pub(super) const JOB: &str = "job.json";
pub(super) const WRITTEN: &str = "written";

/// What the worker needs besides the files in the slot's folder.
#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    pub(super) record: Record,
    pub(super) config: PathBuf,
    pub(super) log: PathBuf,
    pub(super) samples: PathBuf,
    pub(super) places: Places,
    /// As they were given, and as they lead to the copies in the sandbox.
    pub(super) arguments: [Vec<String>; 2],
    pub(super) joins_streams: bool,
    pub(super) allows_side_effects: bool,
    /// The input files as they were, and the files and folders that the serving side wrote.
    pub(super) inputs: Vec<RealFile>,
    pub(super) written: Vec<RealFile>,
    /// Those of the latter that kept a mode which the shadowing side never saw.
    pub(super) overwritten: Vec<PathBuf>,
    /// The inputs that the serving side removed, by their paths in the sandbox.
    pub(super) removed: Vec<PathBuf>,
    /// The other files that it removed, which the shadowing side never had.
    pub(super) removed_outputs: Vec<PathBuf>,
    pub(super) traffic: FrozenTraffic,
    /// Each address of the recording proxy, and its placeholder.
    pub(super) addresses: Vec<(String, String)>,
}

pub(super) struct Sample {
    job: Job,
    watch: Watch,
    inputs: Listing,
    before: Listing,
    proxy: Option<Proxy>,
    streams: Streams,
    slot: Slot,
    /// The second before the one in which the call began, since files are stamped by a clock that lags.
    began: i64,
}

/// A project with its config's `shadow`.
pub(super) fn load(config: &Path) -> Result<(Project, Shadow), Dropped> {
    let mut project = project::load_config(Some(config))?;
    let shadow = project.production.shadow.take().filter(|shadow| !shadow.case.targets.is_empty());
    Ok((project, shadow.ok_or_else(|| Dropped("config", "`compare` leaves nothing to compare".to_owned()))?))
}

impl Sample {
    /// Leaves the command as it was if it fails.
    pub(super) fn begin(
        call: &Call,
        (environment, scrubber): (&Environment, &Scrubber),
        record: &Record,
        command: &mut Command,
    ) -> Result<Self, Dropped> {
        let (serving, (project, shadow)) = (&call.serving_config.serving, load(&call.serving_config.config)?);
        let caller = Caller::open()?;
        let joins_streams = caller.is_joined() && !shadow.splits_streams;
        if joins_streams && !treats_streams_alike(&shadow) {
            let why = "stdout and stderr go to one place, but have different formats or rules; see \
                 `split_streams`";
            return Err(Dropped("streams", why.to_owned()));
        }
        let (places, log) = (Places::here(environment)?, project.root.join(&serving.log));
        let arguments = arguments::repeatable(&call.arguments, &places)?;
        let samples = serving.folder(&project.root);
        let slot = Slot::take(&samples, shadow.max_running, &log)?;
        slot::note(&slot.folder, record)?;

        let own_files: Vec<_> =
            [log.clone(), samples.clone()].into_iter().chain(caller.output_files()).collect();
        let watch = |patterns: &[String]| Watch::new(patterns, &arguments, &places, &own_files);
        let (inputs, watch) = (watch(&shadow.inputs).list()?, watch(&shadow.watched()));
        let files = slot.folder.join(kept::FILES);
        let room = copy(inputs.iter(), &places, &files, (shadow.max_input, "the input files are"))?;
        watch
            .holders()
            .iter()
            .try_for_each(|folder| fs::create_dir_all(files.join(places.inside(folder))))?;
        let before = watch.list()?;

        let mut hide = scrubber.replacements().clone();
        places.hide(&mut hide, &project.root, None);
        if project.root.parent().is_some() {
            hide.add(project.root.as_os_str().as_encoded_bytes(), parity_evaluate::PROJECT_PLACEHOLDER);
        }
        let own: Changes = command
            .get_envs()
            .map(|(name, value)| (name.to_string_lossy().into(), value.map(Into::into)))
            .collect();
        let proxy = shadow
            .records
            .then(|| Proxy::open((&project, record.serving), (environment, &own), hide))
            .transpose()?;
        let streams = caller.tap(command, &slot.folder, joins_streams, room)?;
        command.envs(
            proxy
                .iter()
                .flat_map(|proxy| &proxy.env)
                .filter_map(|(name, value)| Some((name, value.as_ref()?))),
        );

        let input_files = inputs.iter().filter(|(_, kind)| matches!(kind, Kind::File { .. }));
        let job = Job {
            inputs: input_files.filter_map(|(real, _)| RealFile::of(real, places.inside(real))).collect(),
            written: Vec::new(),
            overwritten: Vec::new(),
            record: record.clone(),
            config: call.serving_config.config.clone(),
            arguments: [
                arguments.clone(),
                arguments.iter().map(|it| lead_inside(it, &places, &watch)).collect(),
            ],
            log,
            samples,
            places,
            joins_streams,
            allows_side_effects: call.allows_side_effects || shadow.allows_side_effects,
            removed: Vec::new(),
            removed_outputs: Vec::new(),
            traffic: FrozenTraffic::default(),
            addresses: proxy.as_ref().map(|proxy| proxy.addresses.clone()).unwrap_or_default(),
        };
        let began = seconds_now() - 1;
        Ok(Self { job, watch, inputs, before, proxy, streams, slot, began })
    }

    /// Hands the sample to a worker, which logs it. `ended` is `None` when the program did not start.
    pub(super) fn finish(
        self,
        ended: Option<&Ended>,
        record: &Record,
        lost_output: &mut Option<(io::Error, File)>,
    ) -> Result<(), Dropped> {
        let Self { mut job, watch, inputs, before, proxy, streams, slot, began } = self;
        let was_killed = ended.is_some_and(|ended| ended.was_signalled && ended.status.signal().is_some());
        streams.finish(was_killed, lost_output)?;
        match ended {
            None => return Err(Dropped("not-started", format!("{} could not be started", record.serving))),
            Some(ended) if ended.was_signalled => {
                return Err(Dropped("interrupted", "the call was sent a signal".to_owned()));
            }
            Some(_) => {}
        }
        job.traffic = proxy.map(|proxy| proxy.close(&slot.folder)).transpose()?.unwrap_or_default();
        let (after, now) = (watch.list()?, seconds_now());
        let changed = after.iter().filter(|(path, kind)| before.get(*path) != Some(kind));
        copy(
            changed.clone(),
            &job.places,
            &slot.folder.join(WRITTEN),
            (MAX_STREAM_BYTES, "the output files are"),
        )?;
        for (real, _) in changed.clone() {
            let Some(mut file) = RealFile::of(real, job.places.inside(real)) else { continue };
            file.modified.take_if(|seconds| (began..=now).contains(seconds));
            let kept_its_mode =
                matches!(before.get(real), Some(Kind::File { mode, .. }) if mode & 0o7777 == file.mode);
            job.overwritten.extend((kept_its_mode && !inputs.contains_key(real)).then(|| file.name.clone()));
            job.written.push(file);
        }
        // The other side finds the folders that this one wrote in.
        let holders =
            changed.filter_map(|(path, _)| path.ancestors().skip(1).find(|it| before.contains_key(*it)));
        for folder in holders {
            fs::create_dir_all(slot.folder.join(kept::FILES).join(job.places.inside(folder)))?;
        }
        let removed = inputs.keys().filter(|path| !after.contains_key(*path));
        job.removed = removed.map(|path| job.places.inside(path)).collect();
        let is_gone = |path| !after.contains_key(path) && !inputs.contains_key(path);
        let removed = before.iter().filter(|(path, kind)| **kind != Kind::Folder && is_gone(*path));
        job.removed_outputs = removed.map(|(path, _)| job.places.inside(path)).collect();
        job.record = record.clone();
        slot::note(&slot.folder, record)?;
        fs::write(slot.folder.join(JOB), serde_json::to_vec(&job).map_err(io::Error::from)?)?;

        let mut worker = parity_relay::helper(WORKER_ARGUMENT);
        worker.arg(&slot.folder).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(slot.hand_over(|lock| parity_relay::spawn_detached(worker.stdin(lock)))?)
    }
}

fn seconds_now() -> i64 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_secs().cast_signed()
}

/// Returns how much of the limit is left.
fn copy<'a>(
    entries: impl Iterator<Item = (&'a PathBuf, &'a Kind)> + Clone,
    places: &Places,
    folder: &Path,
    (limit, subject): (u64, &str),
) -> Result<u64, Dropped> {
    let room = entries.clone().try_fold(limit, |room, (_, kind)| room.checked_sub(kind.size()));
    let room =
        room.ok_or_else(|| Dropped("too-large", format!("{subject} over the limit of {limit} bytes")))?;
    fs::create_dir(folder)?;
    entries.into_iter().try_for_each(|(real, kind)| kind.copy(real, &folder.join(places.inside(real))))?;
    Ok(room)
}

/// Whether the two streams, joined, can be compared as stdout is.
fn treats_streams_alike(shadow: &Shadow) -> bool {
    let terms = |source: Source| {
        let targets = shadow.case.targets.iter().filter(|target| target.source == source);
        let each = targets.map(|it| (it.format, it.rules.iter().map(|rule| rule.id).collect::<Vec<_>>()));
        each.collect::<Vec<_>>()
    };
    terms(Source::STDOUT) == terms(Source::STDERR)
}

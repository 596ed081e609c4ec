//! Makes the plainest case of each recorded call that gives what the suite saw.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, mpsc};
use std::{fs, io, thread};

use parity_config::imported::{ImportFile, ImportedCase, NewCase, StagedFixtures};
use parity_config::project::Request;
use parity_diff::Identity;
use parity_report::shell_word;
use parity_runner::driver::Worker;
use parity_runner::side::Session;
use parity_runner::{Cancel, Event, process};

use crate::call::{Call, STREAMS};
use crate::draft::{Detail, Details, Draft, Drafter};
use crate::names::{self, Test};
use crate::reason::{LeftOut, Reason};
use crate::replay::{Mismatch, replay};
use crate::suite::Suite;
use crate::survey::Survey;

/// Comparing deeply nested data recurses.
const STACK_BYTES: usize = 8 << 20;
const MAX_EXAMPLE_CHARS: usize = 200;

/// The file that the cases are for. Its `defaults` and the config's hold in the replay.
pub struct Destination<'a> {
    pub request: &'a Request,
    pub file: &'a ImportFile,
    pub staged: &'a StagedFixtures,
}

#[derive(Default)]
pub struct Conversion {
    pub calls: usize,
    /// One for each set of equal calls, in an order that does not depend on the order of the calls.
    pub cases: Vec<ImportedCase>,
    pub omissions: Vec<Omission>,
}

/// The calls that were left out for one reason.
pub struct Omission {
    pub reason: Reason,
    pub calls: usize,
    /// The command line of the first, and what the matter was with it.
    pub example: [String; 2],
}

#[derive(Clone)]
struct Kept {
    case: NewCase,
    origin: Identity,
    input: Identity,
}

type Verdict = Result<Kept, LeftOut>;

struct Converter<'a> {
    session: &'a Session<'a>,
    suite: &'a Suite,
    to: &'a Destination<'a>,
    drafter: Drafter<'a>,
    /// By all that a call was given and gave, so that equal calls are replayed once.
    verdicts: Mutex<HashMap<Identity, Arc<OnceLock<Verdict>>>>,
}

pub fn convert(
    (session, jobs, cancel): (&Session<'_>, usize, &Cancel),
    suite: &Suite,
    to: &Destination<'_>,
    observe: &mut dyn FnMut(Event<'_>),
) -> io::Result<Conversion> {
    let (_orphanage, folders) = (process::adopt_orphans()?, suite.calls()?);
    let survey = Survey::of(session.context, &suite.settings.places, &folders);
    let drafter = Drafter { settings: &suite.settings, survey: &survey, staged: to.staged };
    let converter = Converter { session, suite, to, drafter, verdicts: Mutex::default() };
    let (next, (sender, results)) = (AtomicUsize::new(0), mpsc::channel());
    let mut judged = BTreeMap::new();
    thread::scope(|scope| {
        let (next, converter, folders) = (&next, &converter, &folders);
        let work = move || {
            let mut worker = Worker::new(session);
            while let Some(folder) =
                folders.get(next.fetch_add(1, Ordering::Relaxed)).filter(|_| !cancel.is_set())
            {
                let call = Call::read(folder);
                let verdict = worker
                    .as_mut()
                    .map_err(|it| Reason::Unfit.because(it))
                    .and_then(|it| converter.judge(&call, it));
                let _ =
                    sender.send((folder, (converter.test_of(&call), converter.command_line(&call), verdict)));
            }
        };
        for work in std::iter::repeat_n(work, jobs) {
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
        }
        for (folder, result) in results {
            judged.insert(folder, result);
            observe(Event::CaseProgress { done: judged.len(), total: folders.len() });
        }
        io::Result::Ok(())
    })?;
    observe(Event::LayerFinished);

    let (mut kept, mut omissions) = (BTreeMap::<_, (Option<Test>, Kept)>::new(), BTreeMap::new());
    for (test, command, verdict) in judged.into_values() {
        match verdict {
            Ok(case) => {
                let (first, _) = kept.entry(case.origin).or_insert((None, case));
                *first = first.take().into_iter().chain(test).min();
            }
            Err(LeftOut { reason, detail }) => {
                let example = [command, survey.scrubber.text(detail.as_bytes())];
                omissions.entry(reason).or_insert(Omission { reason, calls: 0, example }).calls += 1;
            }
        }
    }
    let kept = Vec::from_iter(kept.into_values());
    let names =
        names::names(&Vec::from_iter(kept.iter().map(|(test, it)| (test.as_ref(), &it.case.argv[..]))));
    let mut named = Vec::from_iter(kept.into_iter().zip(names));
    named.sort_by_cached_key(|((test, kept), name)| (test.clone(), name.clone(), kept.case.lines(None)));
    let cases = named.into_iter().map(|((_, Kept { case, origin, input }), name)| ImportedCase {
        name,
        origin,
        case,
        input,
    });
    Ok(Conversion {
        calls: folders.len(),
        cases: cases.collect(),
        omissions: omissions.into_values().collect(),
    })
}

impl Converter<'_> {
    fn judge(&self, call: &Call, worker: &mut Worker<'_>) -> Verdict {
        call.flaw.clone().map_or(Ok(()), Err)?;
        match call.ending() {
            ending if ending.is_death_by("PIPE") => return Err(Reason::ReaderLeft.into()),
            ending if ending.is_crash() => {
                return Err(Reason::Crashed.because(format!("it ended with {ending}")));
            }
            _ => {}
        }
        let plain = self.drafter.draft(call, &Details::new())?;
        let key = digest_of_result(call, &plain);
        let verdict =
            self.verdicts.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        verdict.get_or_init(|| self.plainest(call, &plain, worker)).clone()
    }

    fn plainest(&self, call: &Call, plain: &Draft<'_>, worker: &mut Worker<'_>) -> Verdict {
        let mut attempt = |details: &Details| -> Result<Kept, Mismatch> {
            let draft = self.drafter.draft(call, details)?;
            let case = self
                .to
                .file
                .read(self.to.request, &draft.case, self.to.staged)
                .map_err(|it| Reason::Unfit.because(it))?;
            let input = case.input_identity();
            // A case that is there has been tried before, and a person may have mended it since.
            if !(details.is_empty() && plain.on_offer.is_empty() && self.to.file.has(draft.origin)) {
                replay((self.session, worker), self.suite, (call, &draft), case)?;
            }
            Ok(Kept { case: draft.case, origin: draft.origin, input })
        };
        let mut failure = match attempt(&Details::new()) {
            Ok(kept) => return Ok(kept),
            Err(mismatch) => mismatch,
        };
        let mut all = plain.on_offer.clone();
        all.extend(failure.reads_as_denial.then_some(Detail::Denial));
        if let Some(kept) = all.iter().find_map(|detail| attempt(&[*detail].into()).ok()) {
            return Ok(kept);
        }
        match (all.len() > 1).then(|| attempt(&all)) {
            Some(Ok(mut kept)) => {
                for detail in all.clone() {
                    all.remove(&detail);
                    match attempt(&all) {
                        Ok(plainer) => kept = plainer,
                        Err(_) => _ = all.insert(detail),
                    }
                }
                return Ok(kept);
            }
            // The fullest case shows what no detail explains.
            Some(Err(mismatch)) if mismatch.left_out.reason == Reason::Differs => failure = mismatch,
            _ => {}
        }
        Err(failure.left_out)
    }

    fn test_of(&self, call: &Call) -> Option<Test> {
        let places = &self.suite.settings.places;
        let mut hidden = self.drafter.survey.scrubber.replacements().clone();
        let folders = places.roots().map(|root| root.path()).chain(places.home.as_deref());
        folders.for_each(|folder| hidden.add(folder.as_os_str().as_encoded_bytes(), ""));
        Test::of(call, |text| hidden.show(text))
    }

    fn command_line(&self, call: &Call) -> String {
        let scrubbed = call
            .arguments
            .iter()
            .map(|it| shell_word(&self.drafter.survey.scrubber.replacements().apply(it.as_encoded_bytes())));
        let line = Vec::from_iter([self.suite.name.clone()].into_iter().chain(scrubbed)).join(" ");
        format!("{line:.MAX_EXAMPLE_CHARS$}")
    }
}

/// Calls that look alike may differ in a detail, and then their results do.
fn digest_of_result(call: &Call, draft: &Draft<'_>) -> Identity {
    let of_file = |path: &Path| Identity::of([draft.replacements.apply(&fs::read(path).unwrap_or_default())]);
    let streams = STREAMS[1..].iter().map(|name| of_file(&call.folder.join(name)));
    let outputs = draft.outputs.iter().map(|(name, item)| {
        let content = item.and_then(|item| call.copy_of(item)).map(|copy| of_file(&copy)).unwrap_or_default();
        content.and(format!("{name:?} {:?}", item.map(|item| item.mode)))
    });
    Identity::of(streams.chain(outputs)).and(draft.origin).and(format!(
        "{} {:?}",
        call.ending(),
        draft.on_offer
    ))
}

//! The two sides as they are run: where each lives, what it is, and how it is confined.

mod checkout;
mod confinement;
mod copies;
mod hide;
mod identity;
mod legacy_files;
mod seeds;
mod twins;
mod words;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

pub(crate) use checkout::Checkout;
pub(crate) use identity::report;
pub(crate) use legacy_files::LegacyFiles;
use parity_config::{Database, Side};
use parity_confine::Abilities;
use parity_replay::Hub;
use parity_report::{SideReport, Which};
pub use words::command_words;
pub(crate) use words::{is_wildcard, resolve, with_jars};

use self::checkout::Lease;
use self::hide::Hidden;
pub(crate) use self::seeds::Seeds;
use crate::Context;
use crate::environment::{Environment, JVM_OPTIONS, Roots};
use crate::sandbox::Scratch;

/// All that the cases of a run have in common.
pub struct Session<'a> {
    pub context: &'a Context<'a>,
    pub(crate) sides: [Prepared<'a>; 2],
    /// The processes under which steps have left servers for the sides.
    pub(crate) hosts: Vec<i32>,
    /// No file that the run makes is older.
    pub(crate) began: SystemTime,
    abilities: OnceLock<Abilities>,
    hub: OnceLock<Result<Hub, String>>,
    portable_helper: OnceLock<Result<(PathBuf, Vec<OsString>), String>>,
    are_twins: OnceLock<bool>,
    copies_of_legacy: OnceLock<Vec<PathBuf>>,
    orphaned_results: OnceLock<Vec<(String, String)>>,
    seeds: OnceLock<Result<Seeds, String>>,
    scratch: OnceLock<Result<Scratch, String>>,
}

impl<'a> Session<'a> {
    pub fn new(context: &'a Context<'a>, sides: &'a [Side; 2]) -> Self {
        let sides = Which::BOTH.map(|which| Prepared {
            which,
            side: &sides[which],
            root: context.project.root.clone(),
            is_at_head: true,
            lease: None,
            image: None,
            hidden: Hidden::new(&sides[which].hide),
            report: SideReport {
                command: sides[which].command.clone(),
                image: sides[which].image.clone(),
                ..SideReport::default()
            },
            is_ready: false,
            origin: OnceLock::new(),
            closed_path: OnceLock::new(),
        });
        Self {
            context,
            sides,
            hosts: Vec::new(),
            began: parity_confine::file_time(),
            abilities: OnceLock::new(),
            hub: OnceLock::new(),
            portable_helper: OnceLock::new(),
            are_twins: OnceLock::new(),
            copies_of_legacy: OnceLock::new(),
            orphaned_results: OnceLock::new(),
            seeds: OnceLock::new(),
            scratch: OnceLock::new(),
        }
    }

    /// A session for other definitions of the sides, in which legacy is as ready as in this one, but runs from `root`.
    pub(crate) fn with_legacy_at<'b>(
        &self,
        context: &'b Context<'b>,
        sides: &'b [Side; 2],
        root: PathBuf,
    ) -> Session<'b> {
        let mut session =
            Session { hosts: self.hosts.clone(), began: self.began, ..Session::new(context, sides) };
        let legacy = &mut session.sides[Which::Legacy];
        (legacy.root, legacy.image) = (root, self.sides[Which::Legacy].image.clone());
        session
    }

    /// What the side's relative paths resolve against.
    pub fn root_of(&self, which: Which) -> &Path {
        &self.sides[which].root
    }

    /// None at all when side effects are allowed.
    pub fn abilities(&self) -> Abilities {
        *self.abilities.get_or_init(|| {
            if self.context.options.allows_side_effects { Abilities::default() } else { Abilities::probe() }
        })
    }

    /// The fingerprint and the id of each of legacy's frozen results whose case has gone, or has been renamed.
    pub(crate) fn orphaned_results(&self) -> &[(String, String)] {
        let project = self.context.project;
        self.orphaned_results
            .get_or_init(|| project.frozen.orphans(project.all_cases().map(|case| case.id.as_str())))
    }

    pub(crate) fn hub(&self) -> Result<&Hub, String> {
        let start = || {
            Hub::new(self.context.options.jobs)
                .map_err(|error| format!("the services cannot be served: {error}"))
        };
        self.hub.get_or_init(start).as_ref().map_err(String::clone)
    }

    /// Every case has the same `databases`.
    pub(crate) fn seeds(&self, databases: &[Database]) -> Result<&Seeds, String> {
        let load = || Seeds::load(self.context, databases, self.scratch()?.folder());
        self.seeds.get_or_init(load).as_ref().map_err(String::clone)
    }

    /// A folder to mount in a container, and the words that listen for parity in there.
    pub(crate) fn portable_helper(&self) -> Result<(&Path, &[OsString]), String> {
        let make = || {
            let folder = self.scratch()?.fresh_path("helper-");
            let words = crate::process::make_portable(&folder)
                .map_err(|error| format!("parity cannot copy itself for a container: {error}"))?;
            Ok((folder, words))
        };
        self.portable_helper
            .get_or_init(make)
            .as_ref()
            .map(|(folder, words)| (&**folder, &**words))
            .map_err(String::clone)
    }

    pub fn scratch(&self) -> Result<&Scratch, String> {
        let make = || {
            let docker = self
                .sides
                .iter()
                .any(|side| side.image.is_some())
                .then(|| self.context.docker())
                .transpose()?;
            Scratch::new(self.context, |place| docker.is_none_or(|docker| docker.on_host(place).is_some()))
        };
        self.scratch.get_or_init(make).as_ref().map_err(|cause| format!("no sandbox could be made: {cause}"))
    }
}

pub(crate) struct Prepared<'a> {
    pub(crate) which: Which,
    pub(crate) side: &'a Side,
    /// What its command's relative words resolve against: the project root, or that of its checkout.
    pub(crate) root: PathBuf,
    /// Whether `root` holds the same tracked files as the project.
    is_at_head: bool,
    lease: Option<Lease>,
    pub(crate) image: Option<Image>,
    pub(crate) hidden: Hidden,
    report: SideReport,
    /// Whether it was made ready to run.
    is_ready: bool,
    origin: OnceLock<Option<String>>,
    closed_path: OnceLock<Option<PathBuf>>,
}

#[derive(Clone)]
pub(crate) struct Image {
    /// The name could come to mean another image during the run.
    pub(crate) id: String,
    pub(crate) environment: Environment,
}

impl Prepared<'_> {
    pub(crate) fn move_to(&mut self, checkout: &Checkout) {
        (self.root, self.is_at_head) = (checkout.root.clone(), checkout.is_at_head);
        self.lease = Some(checkout.lease());
        self.report.commit = Some(checkout.commit.clone());
    }

    /// Pulls it now if need be, since `docker run` would print that among the program's output.
    pub(crate) fn fetch_image(&mut self, context: &Context<'_>, name: &str) -> Result<(), String> {
        let image = crate::docker::image(context, name)?;
        let id = image["Id"].as_str().unwrap_or(name).to_owned();
        let own = ["PATH", JVM_OPTIONS].map(|name| {
            let variables = image["Config"]["Env"].as_array().into_iter().flatten();
            (name, variables.filter_map(|it| it.as_str()?.strip_prefix(name)?.strip_prefix('=')).next_back())
        });
        self.report.sha256 = Some(id.trim_start_matches("sha256:").to_owned());
        self.image = Some(Image { id, environment: context.environment.in_image(&own) });
        Ok(())
    }

    pub(crate) fn roots<'r>(&'r self, sandbox: Option<&'r Path>) -> Roots<'r> {
        Roots { sandbox, project: &self.root }
    }
}

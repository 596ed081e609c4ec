//! Says what is enforced on a side, and what root must keep to run it.

use std::collections::BTreeSet;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};

use parity_config::{Allow, command};
use parity_confine::{Abilities, Protocol, procfs};
use parity_files::files::describe;
use parity_files::paths;
use parity_report::{Confinement, Which};
use walkdir::WalkDir;

use super::Session;
use crate::environment::Roots;

impl Session<'_> {
    /// What is enforced on a side in a case with these permissions.
    pub(crate) fn confinement(&self, which: Which, allow: &Allow) -> Confinement {
        if self.context.options.allows_side_effects {
            return Confinement { lifted: true, ..Confinement::default() };
        }
        let allowed = allow.phrases().collect::<BTreeSet<_>>().into_iter().collect();
        let drops_all = !self.needs_file_access(which, allow);
        if self.sides[which].side.image.is_some() {
            // A container reaches a port only by sharing this machine's whole network.
            let is_cut_off = !allow.network && allow.ports.is_empty();
            // A socket in the mounted repository can be reached, read-only though that is.
            let (tcp, udp, unix_sockets) = (is_cut_off, is_cut_off, false);
            return Confinement {
                by: vec!["container".to_owned()],
                files: true,
                metadata: true,
                tcp,
                udp,
                unix_sockets,
                processes: Some(true),
                ipc: Some(true),
                capabilities: Some(drops_all),
                lifted: false,
                allowed,
            };
        }
        let abilities = self.abilities();
        let by = [("landlock", abilities.landlock > 0), ("seccomp", abilities.supervisor)];
        let [tcp, udp, unix_sockets] = [Protocol::Tcp, Protocol::Udp, Protocol::Unix]
            .map(|protocol| abilities.guards(protocol) && !allow.network);
        Confinement {
            by: by.into_iter().filter(|(_, is_used)| *is_used).map(|(name, _)| name.to_owned()).collect(),
            files: abilities.guards_files(),
            metadata: abilities.guards_metadata(),
            tcp,
            udp,
            unix_sockets,
            processes: Some(abilities.guards_processes()),
            ipc: Some(abilities.guards_processes()),
            capabilities: Some(drops_all && abilities != Abilities::default()),
            lifted: false,
            allowed,
        }
    }

    /// Why an arbitrary input could do harm on this side, in a case that allows nothing. `None` when it is fully confined.
    pub fn why_not_confined(&self, which: Which) -> Option<String> {
        let confinement = self.confinement(which, &Allow::default());
        if confinement.lifted {
            return Some(format!("`--allow-side-effects` leaves {which} unconfined; run without it"));
        }
        if self.sides[which].side.image.is_none() {
            let kinds = confinement.kinds().filter(|(kind, guarded)| !guarded && *kind != "capabilities");
            let open: Vec<_> = kinds.map(|(kind, _)| kind).collect();
            if !open.is_empty() {
                return Some(format!(
                    "this platform cannot confine {} for {which}; that needs Linux 5.19 with Landlock and seccomp, and no other parity around this one",
                    open.join(", ")
                ));
            }
            if !procfs::lists_children() {
                return Some(format!(
                    "the memory and the processes of {which} cannot be limited; that needs a kernel with CONFIG_PROC_CHILDREN"
                ));
            }
        } else if let Some(socket) = self.mounted_socket(which) {
            return Some(format!(
                "{which}'s container could reach the socket `{}`; move it out of the repository",
                socket.display()
            ));
        }
        self.closed_path(which).map(|path| {
            format!(
                "{which} would keep some of root's capabilities, since only its owner may use `{}`; run parity as that user, or let others read it",
                path.display()
            )
        })
    }

    /// Whether root, without its capabilities, could not run the side or write what the case allows.
    pub(crate) fn needs_file_access(&self, which: Which, allow: &Allow) -> bool {
        let is_foreign = |path: PathBuf| path.metadata().is_ok_and(|it| it.uid() != 0);
        let mut allowed = allow.paths.iter().flat_map(|written| self.allowed_path(written, None));
        self.closed_path(which).is_some() || (is_root() && allowed.any(is_foreign))
    }

    /// What an entry of `allow.paths` names.
    pub(crate) fn allowed_path(&self, written: &str, sandbox: Option<&Path>) -> Result<PathBuf, String> {
        let (environment, project) = (&self.context.environment, &self.context.project.root);
        let home = written.strip_prefix("~/").map(|rest| format!("${{HOME}}/{rest}"));
        let written = home.as_deref().unwrap_or(written);
        // Otherwise `${DATA}/` would come to mean the whole machine.
        if let Some(name) = environment.first_unset(written) {
            return Err(format!("`allow` names `{written}`, but `{name}` is not set"));
        }
        project.join(environment.expand_value(written, Roots { sandbox, project })).canonicalize().map_err(
            |error| {
                format!(
                    "`allow` names `{written}`: {}; create it in `setup` or `before`, or name its folder",
                    describe(&error)
                )
            },
        )
    }

    /// When running as root, a file or a folder that the side needs, and that another user has closed to all others.
    fn closed_path(&self, which: Which) -> Option<&Path> {
        let prepared = &self.sides[which];
        let find = || {
            let named =
                command::paths_in_project(&prepared.side.command).map(|path| prepared.root.join(path));
            let needed = [self.context.project.root.clone(), prepared.root.clone()]
                .into_iter()
                .chain(named)
                .chain(prepared.find(self.context, &prepared.side.command))
                .chain(self.scratch().map(|scratch| scratch.folder().to_owned()));
            needed.flat_map(|path| path.canonicalize()).find_map(|path| {
                let above = path.ancestors().skip(1).map(|folder| (folder, SEARCH));
                let closed =
                    above.chain([(&*path, READ | SEARCH)]).find(|(path, bits)| is_closed(path, *bits));
                closed.map(|(path, _)| path.to_owned())
            })
        };
        let is_confined = || prepared.side.image.is_some() || self.abilities() != Abilities::default();
        prepared.closed_path.get_or_init(|| (is_root() && is_confined()).then(find).flatten()).as_deref()
    }

    fn mounted_socket(&self, which: Which) -> Option<PathBuf> {
        let roots = BTreeSet::from(
            [&self.context.project.root, &self.sides[which].root].map(|it| paths::repository(it)),
        );
        let mut entries = roots.into_iter().flat_map(WalkDir::new).flatten();
        entries.find(|entry| entry.file_type().is_socket()).map(walkdir::DirEntry::into_path)
    }
}

const READ: u32 = 4;
const SEARCH: u32 = 1;

/// Whether its owner has one of these permissions, and root without its capabilities has not.
fn is_closed(path: &Path, bits: u32) -> bool {
    path.metadata().is_ok_and(|it| {
        let roots = if it.gid() == rustix::process::getegid().as_raw() { it.mode() >> 3 } else { it.mode() };
        it.uid() != 0 && (it.mode() >> 6) & bits & !roots != 0
    })
}

fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

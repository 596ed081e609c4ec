//! Gives Java the sandbox's home and temporary folder. It ignores `HOME` and `TMPDIR`.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use parity_diff::Replacements;

use crate::environment::{Changes, JVM_OPTIONS};

/// The JVM prints this, and the variable's value, on stderr.
const NOTICE: &[u8] = b"Picked up JAVA_TOOL_OPTIONS: ";

pub(super) struct JvmOptions(OsString);

impl JvmOptions {
    pub(super) fn new(home: &Path, tmp: &Path) -> Self {
        let mut options = OsString::from("-Duser.home=\"");
        options.extend([home.as_os_str(), "\" -Djava.io.tmpdir=\"".as_ref(), tmp.as_os_str(), "\"".as_ref()]);
        Self(options)
    }

    /// For the folders that `env` names.
    pub(super) fn of(env: &Changes) -> Self {
        let folder = |name| Path::new(env.get(name).and_then(Option::as_deref).unwrap_or_default());
        Self::new(folder("HOME"), folder("TMPDIR"))
    }

    /// The user's own options come later, and so win. An empty value in `env` asks for none at all.
    pub(super) fn add_to(&self, env: &mut Changes, inherited: Option<&OsStr>) {
        if env.get(JVM_OPTIONS).is_some_and(|written| written.as_ref().is_some_and(|it| it.is_empty())) {
            env.insert(JVM_OPTIONS.to_owned(), None);
            return;
        }
        let own = env.get(JVM_OPTIONS).map_or(inherited, Option::as_deref).filter(|own| !own.is_empty());
        let mut options = self.0.clone();
        options.extend(own.into_iter().flat_map(|own| [" ".as_ref(), own]));
        env.insert(JVM_OPTIONS.to_owned(), Some(options));
    }

    /// Makes the JVM's notice what it would have been without these options.
    pub(super) fn hide_in(&self, replacements: &mut Replacements) {
        let notice = [NOTICE, self.0.as_encoded_bytes()].concat();
        for (end, rest) in [(&b"\n"[..], &b""[..]), (b"\r\n", b""), (b" ", NOTICE)] {
            replacements.add(&[&notice, end].concat(), String::from_utf8_lossy(rest));
        }
    }
}

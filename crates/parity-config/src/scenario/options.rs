//! The keys of a case that are used just as they are read. A new one is declared here, and used as
//! `case.options.NAME`. Until it is marked `checked` or `harmless`, any change to it counts as weakening the
//! gate, and outdates the case's frozen result.

use parity_files::Diagnostic;

use super::declare::Override::{Add, Replace, ReplaceOrClear};
use super::declare::case_keys;
use super::fault::LaidFault;
use super::reader::CaseReader;
use super::reply::{self, Scripts};
use super::vary::Vary;
use crate::Allow;
use crate::keys::{YamlKey, form, key};
use crate::yaml::Node;

case_keys! {
    pub struct CaseOptions {
        locks: Vec<String> {
            key: key("lock", form::texts, "A name, or a list of names. Two cases that share [a lock](running.md#shared-resources) \
                 never run at the same time.").harmless(),
            overrides: Replace,
            read: |node, what, _| node.one_or_many().iter().map(|name| name.filled(what)).collect(),
        }
        allow: Allow {
            key: key("allow", Allow::form, "[Side effects](side-effects.md#allowing-more) that the case may have.").checked(),
            overrides: Add(Allow::add),
            read: |node, what, _| Allow::read(node, what),
        }
        /// The services that are answered by hand, and not from the cassette.
        scripts: Scripts {
            key: key("replies", reply::form, "[Scripted replies](services.md#scripted-replies) for the services, in place of a cassette.").checked(),
            overrides: ReplaceOrClear,
            read: |node, what, reader| reply::read(node, what, &reader.services, reader.inputs),
        }
        faults: Vec<LaidFault> {
            key: key("faults", LaidFault::list_form, "[Errors, delays and broken connections](services.md#faults) to put before some of the \
                 cassette's replies."),
            overrides: Replace,
            read: |node, what, reader| LaidFault::read_all(node, what, reader.inputs),
        }
        vary: Vary {
            key: key("vary", Vary::form, "[What a search may change](explore.md#vary). The default is everything.").checked(),
            overrides: Replace,
            read: |node, what, _| Vary::read(node, what),
        }
    }
}

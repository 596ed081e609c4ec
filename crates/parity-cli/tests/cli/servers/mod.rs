//! HTTP servers as sides.

mod commands;
mod har;
mod lifecycle;
mod openapi;
mod real;
mod requests;
mod responses;
mod reuse;

use crate::project::{PARITY_LAYER, Project};

const SERVER: &str = include_str!("server.pl");

/// Two servers, each with this Perl as its answer to every request.
pub(crate) fn servers(legacy: &str, candidate: &str) -> Project {
    let server = |name: &str, answer: &str| format!("{SERVER}sub answer {{ {answer} }}\n# {name}\n");
    Project::empty()
        .file("legacy.pl", server("legacy", legacy))
        .file("candidate.pl", server("candidate", candidate))
        .serving("", "")
        .case("http: [get: /]")
}

fn twins(answer: &str) -> Project {
    servers(answer, answer)
}

impl Project {
    /// With more keys for both sides, and more at the top of the config.
    fn serving(self, of_sides: &str, more: &str) -> Self {
        let side = |name| format!("{name}: {{ serve: perl ./{name}.pl, {of_sides} }}\n");
        self.file(
            "parity.yaml",
            format!("{}{}layers:\n{PARITY_LAYER}{more}\n", side("legacy"), side("candidate")),
        )
    }
}

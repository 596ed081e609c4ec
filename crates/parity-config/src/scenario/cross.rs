//! `cross`: the cases in which one program goes on with what the other's first run left.

use parity_files::Diagnostic;
use parity_report::Which;

use super::{Case, Vary};

/// The case, and then its upgrade and its rollback. In those, the candidate's side starts legacy for some of the
/// runs, and is held to what legacy does alone.
pub(super) fn expand(case: Case) -> Result<Vec<Case>, Diagnostic> {
    if case.runs.len() < 2 {
        return Ok(vec![case]);
    } else if case.only.is_some() || case.has_http() {
        return Err(Diagnostic::new("`cross` cannot be combined with `only` or `http`")
            .help("write `cross: false` on this case"));
    }
    let crossed = [("upgrade", true), ("rollback", false)].map(|(label, legacy_is_first)| {
        // A gap that is known of the case may show in only one of the two.
        let mut crossed = Case { known_gap: None, known_gap_upkeep: Default::default(), ..case.clone() };
        crossed.add_label(label);
        crossed.options.vary = Vary::Parts(Vec::new());
        let runs = crossed.runs.iter_mut().enumerate();
        for (_, run) in runs.filter(|(index, _)| (*index == 0) == legacy_is_first) {
            run.is_always_legacy = true;
            run.sides[Which::Candidate] = run.sides[Which::Legacy].clone();
            run.expect[Which::Candidate] = run.expect[Which::Legacy].clone();
        }
        crossed
    });
    Ok([case].into_iter().chain(crossed).collect())
}

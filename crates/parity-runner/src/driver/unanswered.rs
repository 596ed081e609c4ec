//! Says why a side's requests to the services leave nothing to go by.

use parity_evaluate::capture::{Defect, Traffic};
use parity_report::Which;

use super::CaseRun;

impl CaseRun<'_> {
    /// A fault that never struck would leave the case passing without having tried what it is for.
    pub(super) fn unlaid_fault(&self, which: Which, traffic: &Traffic, is_baseline: bool) -> Option<String> {
        let must_meet_all = (is_baseline || self.case.only.is_some()) && self.services.records.is_none();
        let mut faults = self.case.options.faults.iter().enumerate().filter(|_| must_meet_all);
        let (_, fault) = faults.find(|(at, _)| !traffic.faults.contains(at))?;
        let file = self.session.context.project.cassettes.name_of(&self.case.id);
        Some(format!(
            "{which} never met a fault before reply {}; `before` must be the `number` of an exchange in `{file}` that it gets to",
            fault.before
        ))
    }

    /// Two sides that both give up before their first call, as for want of a key, would agree.
    pub(super) fn unused_cassette(
        &self,
        which: Which,
        traffic: &Traffic,
        is_baseline: bool,
    ) -> Option<String> {
        let (context, case) = (self.session.context, self.case);
        let exchanges = &self.services.cassette.as_ref()?.exchanges;
        let names = context.project.services.iter().map(|service| &service.name);
        let names = names.filter(|name| !case.options.scripts.contains_key(*name));
        let recorded: Vec<_> = names.filter(|name| exchanges.iter().any(|it| it.service == **name)).collect();
        let is_unused = !recorded.is_empty()
            && !traffic.requests().any(|(asked, _)| recorded.iter().any(|name| *name == asked));
        let must_use_it = (is_baseline || case.only.is_some()) && self.services.records != Some(which);
        (is_unused && must_use_it).then(|| {
            format!(
                "{which} made none of the requests in the cassette `{}`; if it lacks a key, set that to a dummy value, or else run `{}`",
                context.project.cassettes.name_of(&case.id),
                context.command("record", &[], &case.id)
            )
        })
    }

    /// Why the side's requests leave nothing to go by, if they do. For the baseline, any miss does.
    pub(super) fn traffic_defect(
        &self,
        which: Which,
        traffic: &Traffic,
        is_baseline: bool,
    ) -> Option<Defect> {
        let (context, project) = (self.session.context, self.session.context.project);
        if let Some((service, failure)) = traffic.failures.first() {
            return Some(Defect::Service(format!("`{service}` failed {which}: {failure}")));
        }
        let (file, mend) =
            (project.cassettes.name_of(&self.case.id), || context.command("record", &[], &self.case.id));
        traffic.misses.iter().find_map(|(service, miss)| {
            let (what, is_scripted) = (&miss.what, self.case.options.scripts.contains_key(service));
            let has_upstream = project.services.iter().any(|known| known.name == *service && known.origin.is_some());
            match &miss.nearest {
                _ if miss.document.is_empty() => Some(format!("{which} sent `{service}` {what}")),
                _ if is_scripted && miss.reason.is_some() => miss.reason.clone().filter(|_| is_baseline).map(|reason| format!("{which} sent {what} to `{service}`, but {reason}")),
                _ if is_scripted => is_baseline.then(|| format!("the replies for `{service}` ran out when {which} sent {what}; list one for each request")),
                _ if self.case.call.is_some() => Some(format!("{which} sent {what} to `{service}`; give the case `replies`, since `calls` are not recorded")),
                _ if self.services.cassette.is_none() && !has_upstream => Some(format!("{which} sent {what} to `{service}`; give the case `replies`, or the service an `upstream` to record")),
                _ if self.services.cassette.is_none() => Some(format!("{which} sent {what} to `{service}`, but there is no cassette `{file}`; run `{}`", mend())),
                _ if !is_baseline => None,
                _ if self.services.records == Some(Which::Candidate) => Some(match &miss.reason {
                    Some(reason) => reason.clone(),
                    None => format!("the candidate's {what} stands for none of legacy's requests to `{service}`, so it needs a reply of its own; add `--upstream` to ask for one"),
                }),
                nearest => {
                    let first = nearest.as_ref().and_then(|(number, outcome)| Some((number, outcome.listed().next()?)));
                    let detail = first.map(|(number, first)| format!("\nit differs from exchange {number} at {}", first.path)).unwrap_or_default();
                    Some(format!("the cassette `{file}` is stale, since it has no reply to {which}'s {what}; run `{}`{detail}", mend()))
                }
            }
        }).map(Defect::Unanswered)
    }
}

//! Keeps a mismatch's inputs, scrubbed, so that it can become a scenario.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::{fs, io};

use parity_config::shadow::Shadow;
use parity_diff::{Entry, Tree};
use parity_report::Difference;
use parity_runner::Context;

use super::sample::Job;
use super::slot;
use crate::samples::Record;
use crate::samples::kept::{self, KeptSample};

/// False when the config keeps none.
pub(super) fn keep(
    context: &Context<'_>,
    shadow: &Shadow,
    (job, folder): (&Job, &Path),
    record: &Record,
    differences: Vec<Difference>,
) -> io::Result<bool> {
    if shadow.keep == 0 {
        return Ok(false);
    }
    let (scrubber, draft) = (&context.scrubber, folder.join("kept"));
    slot::create_private(&draft)?;
    let scrubbed = |from: &Path, to: &Path| {
        fs::write(to, scrubber.replacements().apply(&fs::read(from)?))?;
        fs::set_permissions(to, from.metadata()?.permissions())
    };
    scrubbed(&folder.join(kept::STDIN), &draft.join(kept::STDIN))?;
    let (tree, mut folders) = (Tree::read(&folder.join(kept::FILES))?, Vec::new());
    for (name, entry) in tree.under(Path::new("")) {
        let shown = scrubber.text(name.as_os_str().as_encoded_bytes());
        let copy = draft.join(kept::FILES).join(&shown);
        if !entry.is_folder() {
            copy.parent().map_or(Ok(()), fs::create_dir_all)?;
        }
        match entry {
            Entry::File { location, .. } => scrubbed(location, &copy)?,
            Entry::Link(target) => symlink(scrubber.text(target.as_os_str().as_encoded_bytes()), copy)?,
            _ => folders.extend((tree.under(name).count() == 1).then_some(shown)),
        }
    }
    let cassette = Path::new(kept::CASE_ID).parent().unwrap_or(Path::new(""));
    if shadow.records {
        fs::rename(folder.join(cassette), draft.join(cassette))?;
    }
    let variable = |name: &String| {
        Some((name.clone(), scrubber.text(context.environment.get(name)?.as_encoded_bytes())))
    };
    let manifest = KeptSample {
        format: 1,
        record: record.clone(),
        argv: job.arguments[1].iter().map(|argument| scrubber.text(argument.as_bytes())).collect(),
        env: shadow
            .keep_env
            .iter()
            .filter_map(variable)
            .chain(job.places.variables(&context.environment))
            .collect(),
        joins_streams: job.joins_streams,
        folders,
        differences: scrubber.scrub_owned(differences)?,
    };
    fs::write(draft.join(kept::MANIFEST), serde_json::to_vec_pretty(&manifest)?)?;
    let mismatches = kept::mismatches(&job.samples);
    fs::create_dir_all(&mismatches)?;
    fs::rename(draft, mismatches.join(&record.id))?;
    remove_oldest(&mismatches, shadow.keep)?;
    Ok(true)
}

fn remove_oldest(mismatches: &Path, most: usize) -> io::Result<()> {
    let dated = fs::read_dir(mismatches)?
        .flatten()
        .filter_map(|it| Some((it.metadata().ok()?.modified().ok()?, it.path())));
    let mut dated: Vec<_> = dated.collect();
    dated.sort();
    // Another worker may be removing the same one.
    dated.iter().rev().skip(most).for_each(|(_, folder)| _ = fs::remove_dir_all(folder));
    Ok(())
}

//! Finds what the base commit says of weakening, also where the change has moved its config.

use std::path::{Path, PathBuf};

use parity_config::weakening::WeakeningPolicy;

use super::{BaseCheckout, workflows};

/// `None` when the change brings a new gate. One that takes the place of the base's comes with the reason why the
/// two cannot be compared.
pub(crate) fn policy(root: &Path, commit: &str, config: &str) -> Option<(WeakeningPolicy, Option<String>)> {
    let name = format!("{commit}:./{config}");
    if parity_git::bytes(root, &["rev-parse", "--verify", "--quiet", &name]).is_some() {
        // A partial clone may be unable to fetch the file, and that must not switch the check off.
        let text = parity_git::bytes(root, &["cat-file", "blob", &name]);
        return Some((text.and_then(|text| WeakeningPolicy::of_config(&text)).unwrap_or_default(), None));
    }
    let (policy, obstacle) = match BaseCheckout::of(root, commit) {
        Ok(base) => replaced(&base, config)?,
        Err(reason) => (WeakeningPolicy::default(), reason),
    };
    Some((policy, Some(obstacle)))
}

/// A config of the base's that blocks, and that the change has removed or may have stopped running.
fn replaced(base: &BaseCheckout, config: &str) -> Option<(WeakeningPolicy, String)> {
    let is_yaml = |name: &&PathBuf| {
        name.extension().is_some_and(|ending| ["yaml", "yml", "json"].iter().any(|it| ending == *it))
    };
    let read =
        |name| Some((name, WeakeningPolicy::of_config(&base.read(name)).filter(|policy| policy.blocks)?));
    let mut configs: Vec<(&Path, _)> =
        base.tracked.iter().filter(is_yaml).map(PathBuf::as_path).filter_map(read).collect();
    // The author of a change may be able to label it, so a config that takes no label is the stricter.
    configs.sort_by_key(|(_, policy)| policy.label.is_some());
    if let Some((name, policy)) = configs.iter().find(|(name, _)| !base.work_tree.join(name).exists()) {
        return Some((
            policy.clone(),
            format!("the base's config `{}` was moved or removed", name.display()),
        ));
    }
    let (name, policy) = configs.into_iter().next()?;
    let workflow = workflows::changed(base, None).into_iter().next()?;
    let name = name.display();
    Some((
        policy,
        format!("`{config}` is new, and `{workflow}` changed, so it may take the place of `{name}`"),
    ))
}

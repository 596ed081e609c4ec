//! The text of a first `parity.yaml`.

use parity_report::Which;

use super::folder::ProjectFolder;
use super::quote::scalar;
use super::recipe::StarterStep;
use super::roles::Pair;
use super::side::DetectedSide;
use super::starter::StarterFiles;

pub(super) fn text(pair: &Pair, starter: &StarterFiles) -> String {
    let mut text = "version: 1\n".to_owned();
    for which in Which::BOTH {
        let keys = side(&pair.sides[which], pair.artifacts[which].as_deref());
        text += &format!("\n{}:\n{}", which.key(), indent(&keys, 2));
    }
    text += "\n# They run in this order, and one that does not pass stops the rest.\nlayers:\n";
    // Legacy's own tests say nothing about the candidate, so they must not be able to prove a feature.
    if let Some(package) = &pair.sides[Which::Candidate].package {
        let (folder, recipe) = (&package.folder, &package.recipe);
        text += &layer("static", "The candidate is well-formed", &recipe.checks, folder);
        text += &layer("unit", "The candidate passes its own tests", recipe.tests.as_slice(), folder);
    }
    text += "  - name: parity\n    property: The candidate behaves like legacy\n";
    text += &format!("    scenarios: {}/\n\n", starter.folder);
    text += "  - name: explore\n    property: No variation of the cases tells the two apart\n";
    text += "    explore: { for: 10m }\n    skip: { unless_event: nightly }\n";
    text + &format!("\ninventory: {}\n", starter.inventory)
}

fn side(DetectedSide { program, package, commit }: &DetectedSide, artifact: Option<&str>) -> String {
    let mut text = format!("command: {}\n", scalar(&program.command));
    if let Some(artifact) = artifact {
        text += &format!("artifact: {}\n", scalar(artifact));
    }
    if let Some(commit) = commit {
        text += &format!("ref: {}\n", scalar(commit));
    }
    if !program.env.is_empty() {
        text += "env:\n";
        text.extend(program.env.iter().map(|(name, value)| format!("  {name}: {}\n", scalar(value))));
    }
    if program.build.is_empty() {
        return text;
    }
    match package.as_ref().map(|package| cwd(&package.folder)) {
        Some(cwd) if cwd.is_empty() => text + &script("build", &program.build),
        Some(cwd) => text + "build:\n" + &indent(&(cwd + &script("run", &program.build)), 2),
        None => text,
    }
}

fn layer(name: &str, property: &str, steps: &[StarterStep], folder: &ProjectFolder) -> String {
    if steps.is_empty() {
        return String::new();
    }
    let step = |step: &StarterStep| {
        let report =
            step.report.as_ref().map(|path| format!("reports: {}\n", scalar(path))).unwrap_or_default();
        format!("      - name: {}\n", step.name)
            + &indent(&(cwd(folder) + &script("run", &step.lines) + &report), 8)
    };
    format!(
        "  - name: {name}\n    property: {property}\n    steps:\n{}\n",
        steps.iter().map(step).collect::<String>()
    )
}

fn cwd(folder: &ProjectFolder) -> String {
    Some(folder.path(""))
        .filter(|path| !path.is_empty())
        .map(|path| format!("cwd: {}\n", scalar(&path)))
        .unwrap_or_default()
}

fn script(key: &str, lines: &[String]) -> String {
    match lines {
        [line] => format!("{key}: {}\n", scalar(line)),
        _ => format!("{key}: |\n{}", indent(&lines.join("\n"), 2)),
    }
}

fn indent(text: &str, width: usize) -> String {
    text.lines().map(|line| format!("{:width$}{line}\n", "")).collect()
}

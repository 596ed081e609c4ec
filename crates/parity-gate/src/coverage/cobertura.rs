//! Cobertura's XML, in which each `class` has a file, its lines, and its methods with theirs.

use super::lcov::is_hit;
use super::tally::Tally;
use crate::xml::Element;

pub(super) fn read(
    text: &str,
    locate: &dyn Fn(&str) -> Option<String>,
    tally: &mut Tally,
) -> Result<(), String> {
    let root = Element::parse(text)?;
    if root.name != "coverage" || root.child("packages").is_none() {
        return Err(format!("is XML of another kind than Cobertura's, with the root `{:.80}`", root.name));
    }
    let folders: Vec<_> = root.within("sources").map(Element::all_text).collect();
    for class in root.within("packages").flat_map(|package| package.within("classes")) {
        let name = class.get("filename");
        let mut places =
            folders.iter().map(|folder| format!("{}/{name}", folder.trim())).chain([name.to_owned()]);
        let Some(file) = places.find_map(|place| locate(&place)) else { continue };
        let file = tally.file(file);
        lines(class)?.into_iter().for_each(|(line, is_reached)| file.line(line, is_reached));
        for method in class.within("methods") {
            let lines = lines(method)?;
            lines.iter().for_each(|(line, is_reached)| file.line(*line, *is_reached));
            let numbers = || lines.iter().map(|(line, _)| *line);
            let Some(first) = numbers().min() else { continue };
            // Some tools give a method only its first line.
            let last = numbers().max().filter(|last| *last > first);
            file.function(method.get("name"), (first, last), lines.iter().any(|(_, is_reached)| *is_reached));
        }
    }
    Ok(())
}

fn lines(parent: &Element) -> Result<Vec<(usize, bool)>, String> {
    let read = |line: &Element| line.get("number").parse().ok().zip(is_hit(line.get("hits")));
    let all: Option<_> = parent.within("lines").map(read).collect();
    all.ok_or_else(|| format!("has a line without a `number` or `hits` in `{:.200}`", parent.get("name")))
}

//! Writes cases that parity has made out of a project's own into a scenario file.

mod inputs;
pub(crate) mod splice;
mod terms;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use parity_files::{Diagnostic, files, store};
use parity_report::SourceLine;

use crate::cassette::Cassette;
use crate::project::Project;
use crate::scenario::Case;
use crate::yaml::{self, Node};

const EMPTY: &str = "# Inputs on which `parity explore` found the two sides to differ.\n";

/// A scenario file that takes more cases.
pub struct CaseFile {
    path: PathBuf,
    text: String,
    /// The ids of each added case, and of the case whose cassette it needs.
    cassettes: Vec<(String, String)>,
}

/// What became of a case that was added.
pub struct AddedCase {
    pub id: String,
    pub name: String,
    pub source: SourceLine,
    /// A scenario file that holds it alone.
    pub scenario: String,
}

impl CaseFile {
    /// It will replace what is there.
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), text: EMPTY.to_owned(), cassettes: Vec::new() }
    }

    /// It keeps what is there, and is refused if cases cannot be added to that.
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        if path.symlink_metadata().is_err() {
            return Ok(Self::new(path));
        }
        let text = files::read_text(path)?;
        splice::check(&text).map_err(|error| error.in_file(path))?;
        Ok(Self { text, ..Self::new(path) })
    }

    /// `case` has the input and the name. It is compared as `seed` is. One that is there already is not added again.
    pub fn add(
        &mut self,
        project: &Project,
        (seed, case): (&Case, &Case),
        scrub: &dyn Fn(&str) -> String,
    ) -> Result<AddedCase, Diagnostic> {
        let tier = self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let terms = terms::Terms::of(project, seed)?.loosened(seed, case);
        let keys = [inputs::keys(project, case), terms.keys.clone()].concat();
        let present = cases_in(&self.text)?;
        let twin = present.iter().find(|node| is_same(node, &keys)).and_then(name_of);
        let taken: HashSet<_> = (present.iter().filter_map(name_of).map(|name| format!("{tier}/{name}")))
            .chain(project.all_cases().map(|case| case.id.clone()))
            .collect();
        let numbered = (2..).map(|number| format!("{}-{number}", case.name));
        let mut names = [case.name.clone()].into_iter().chain(numbered);
        let name =
            twin.map(str::to_owned).or_else(|| names.find(|it| !taken.contains(&format!("{tier}/{it}"))));
        let name = name.unwrap_or_default();
        let id = format!("{tier}/{name}");

        let heading = [("name", Some(&name)), ("description", case.description.as_ref())];
        let heading = heading.into_iter().filter_map(|(key, text)| Some((key, Node::scalar(text?))));
        let lines: Vec<_> =
            lines(&heading.chain(keys).collect::<Vec<_>>()).iter().map(|line| scrub(line)).collect();
        let adjustments = terms.adjustments(&parity_report::case_names(&id, &name, None), &name);
        if twin.is_none() {
            self.text = splice::add(&self.text, &adjustments, &lines)?;
            self.cassettes.push((id.clone(), seed.id.clone()));
        }
        let line =
            cases_in(&self.text)?.iter().find(|it| name_of(it) == Some(&name)).map(|it| it.position.line);
        let file = parity_files::paths::relative(
            &project.root,
            &std::path::absolute(&self.path).unwrap_or_default(),
        );
        let source = SourceLine { file, line: line.unwrap_or(1) };
        Ok(AddedCase { id, name, source, scenario: splice::add("", &adjustments, &lines)? })
    }

    /// Each added case gets a copy of its seed's cassette.
    pub fn save(&self, project: &Project) -> Result<(), Diagnostic> {
        let unwritable =
            |cause: String| Diagnostic::new(format!("`{}` cannot be written: {cause}", self.path.display()));
        for (id, seed) in &self.cassettes {
            let cassette = Cassette::read(&project.cassettes, seed).map_err(unwritable)?;
            cassette.iter().try_for_each(|it| it.write(&project.cassettes, id)).map_err(unwritable)?;
        }
        let text = files::with_line_ends_of(&self.path, &self.text);
        let read = |draft: &Path| cases_in(&files::read_text(draft)?);
        (self.path.parent().map_or(Ok(()), fs::create_dir_all))
            .and_then(|()| store::replace(&self.path, |file| file.write_all(text.as_bytes()), read))
            .map_err(|error| unwritable(files::describe(&error)))
    }
}

fn cases_in(text: &str) -> Result<Vec<Node>, Diagnostic> {
    let root = yaml::parse_one(text)?;
    Ok(root.iter().filter_map(|root| root.get("cases")?.as_list()).flatten().cloned().collect())
}

fn name_of(case: &Node) -> Option<&str> {
    case.get("name")?.as_text()
}

fn is_same(case: &Node, keys: &[(&str, Node)]) -> bool {
    let own =
        case.as_map().unwrap_or_default().iter().filter_map(|(key, value)| Some((key.as_text()?, value)));
    let own = own.filter(|(key, _)| !["name", "description"].contains(key));
    own.map(|(key, value)| (key, value.to_flow())).eq(keys.iter().map(|(key, value)| (*key, value.to_flow())))
}

/// One item of a list, with a line for each key and for each file.
fn lines(keys: &[(&str, Node)]) -> Vec<String> {
    let of_key = |(key, value): &(&str, Node)| match value.as_map() {
        Some(files @ [_, ..]) if *key == "files" => {
            let each = files.iter().map(|(name, file)| format!("  {}: {}", name.to_yaml(), file.to_yaml()));
            ["files:".to_owned()].into_iter().chain(each).collect()
        }
        _ => vec![format!("{key}: {}", value.to_yaml())],
    };
    let marks = ["- "].into_iter().chain(std::iter::repeat("  "));
    marks.zip(keys.iter().flat_map(of_key)).map(|(mark, line)| format!("{mark}{line}")).collect()
}

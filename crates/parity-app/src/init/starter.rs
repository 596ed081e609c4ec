//! The first scenario and the first inventory, which fit in with what the project already has.

use std::path::{Path, PathBuf};

use parity_files::files;
use parity_report::Which;

use super::exists;
use super::folder::ProjectFolder;
use super::roles::Pair;

const SCENARIO: &str = r#"property: The command line is the same
cases:
  # Each side gets a fresh folder. Exit codes, both streams and every file that changes are compared.
  - name: prints-help
    argv: [--help]

  - name: without-arguments
    argv: []

  # - name: converts-a-file
  #   files: { in.csv: "a,b\n1,2\n" }
  #   argv: [convert, in.csv, out.json]
  #   stdin: "y\n"
"#;
const HEADER: &str = "feature_id,subsystem,description,source_ref,test_id,owner,phase,status\n";

pub(super) struct StarterFiles {
    pub(super) folder: &'static str,
    pub(super) inventory: &'static str,
    /// The scenario files that are there already, from `folder`.
    tiers: Vec<String>,
}

impl StarterFiles {
    /// The usual names are taken unless something else has them.
    pub(super) fn here() -> Self {
        let yaml = |folder: &str| {
            [".yaml", ".yml"].map(|ending| ProjectFolder::at(folder.into()).files(ending)).concat()
        };
        let tiers = |folder: &str| -> Vec<_> {
            yaml(folder)
                .into_iter()
                .filter(|file| ProjectFolder::at(folder.into()).mentions(file, "cases:"))
                .collect()
        };
        let is_foreign = Path::new("scenarios").is_file()
            || (tiers("scenarios").is_empty() && !yaml("scenarios").is_empty());
        let folder = if is_foreign { "parity-scenarios" } else { "scenarios" };
        let usual = Path::new("features.csv");
        let is_ours = files::read_text(usual).is_ok_and(|text| text.to_lowercase().contains("test_id"));
        let inventory = if is_ours || !exists(usual) { "features.csv" } else { "parity-features.csv" };
        Self { folder, inventory, tiers: tiers(folder) }
    }

    pub(super) fn scenario(&self) -> Option<(PathBuf, &'static str)> {
        self.tiers.is_empty().then(|| (Path::new(self.folder).join("tier1.yaml"), SCENARIO))
    }

    pub(super) fn inventory_text(&self, pair: &Pair) -> String {
        let tier = |file: &String| {
            let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
            (format!("What {}/{file} tries", self.folder), format!("{stem}/*"))
        };
        let rows: Vec<_> = match self.tiers.is_empty() {
            true => [
                ("Prints its usage", "tier1/prints-help"),
                ("Starts without arguments", "tier1/without-arguments"),
            ]
            .map(|(description, test)| (description.to_owned(), test.to_owned()))
            .into(),
            false => self.tiers.iter().map(tier).collect(),
        };
        let source = cell(&pair.sides[Which::Legacy].program.source);
        let line = |((description, test), number): (&(String, String), usize)| {
            format!("F-{number},cli,{},{source},{},,1,both\n", cell(description), cell(test))
        };
        HEADER.to_owned() + &rows.iter().zip(1..).map(line).collect::<String>()
    }
}

fn cell(text: &str) -> String {
    if text.contains([',', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text.to_owned() }
}

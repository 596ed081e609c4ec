//! Maven and Gradle projects, in Java or Kotlin. The build copies the classes and all their libraries into one folder.

use parity_files::Diagnostic;

use super::main_program;
use crate::init::folder::ProjectFolder;
use crate::init::quote::word;
use crate::init::recipe::{DetectedProgram, Recipe, Setup, StarterStep};

const SETUP: &str = "actions/setup-java@be666c2fcd27ec809703dec50e508c2fdc7f6654 # v5.2.0";
const MAVEN_FILES: [&str; 1] = ["pom.xml"];
const GRADLE_FILES: [&str; 4] =
    ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];
/// The oldest on which today's Maven plugins and Gradle run. It compiles for earlier versions.
const OLDEST_JDK: u32 = 17;
/// What stands before the version of Java in a build file.
const BEFORE_VERSION: [&str; 8] = [
    "<maven.compiler.release>",
    "<maven.compiler.source>",
    "<java.version>",
    "<release>",
    "JavaLanguageVersion.of(",
    "JavaVersion.VERSION_",
    "jvmToolchain(",
    "sourceCompatibility",
];
/// Gives any Gradle project a task that fills the program's folder, with no change to its own files.
const GRADLE_TASK: &str = r#"allprojects { tasks.register("parityProgram", Sync) { from project.sourceSets.main.runtimeClasspath; into project.layout.buildDirectory.dir("parity"); duplicatesStrategy = "exclude" } }"#;

#[derive(Clone, Copy, PartialEq, Eq)]
enum BuildTool {
    Maven,
    Gradle,
}

struct Main {
    class: String,
    /// From the project's folder, as is the module. That of a project with no modules is empty.
    file: String,
    module: String,
}

pub(super) fn recognise(folder: &ProjectFolder) -> Result<Option<Recipe>, Diagnostic> {
    let tools = [(BuildTool::Maven, &MAVEN_FILES[..]), (BuildTool::Gradle, &GRADLE_FILES)];
    let Some((tool, names)) = tools.into_iter().find(|(_, names)| names.iter().any(|it| folder.has(it)))
    else {
        return Ok(None);
    };
    let build_files = names.iter().flat_map(|name| folder.sources(name));
    let settings: String = build_files.filter_map(|file| folder.read(&file)).collect();
    let sources = [".java", ".kt"].map(|ending| folder.files(ending)).concat();
    let mut mains: Vec<_> = sources
        .iter()
        .filter(|file| !file.contains("src/test/"))
        .filter_map(|file| Main::of(folder, file, names))
        .collect();
    if mains.iter().any(|main| main.is_declared_in(&settings)) {
        mains.retain(|main| main.is_declared_in(&settings));
    } else {
        // A package may be called `tools` or `examples`, so only a module's folder is judged by its name.
        mains.retain(|main| main.file.contains("src/main/") && !ProjectFolder::is_auxiliary(&main.module));
    }
    let named = mains.into_iter().map(|it| (it.class.rsplit('.').next().unwrap_or_default().to_owned(), it));
    let mut notes = Vec::new();
    let main = main_program(named.collect(), (folder, Some("Main")), &mut notes).map(|(_, main)| main);

    let start = tool.command(folder);
    let (compile, test, reports) = match tool {
        BuildTool::Maven => ("test-compile", "test", "target/surefire-reports"),
        // Tests that are up to date would write no report.
        BuildTool::Gradle => ("testClasses", "cleanTest test", "build/test-results/test"),
    };
    // Legacy may be a module of the same build, and its tests must not prove the candidate's features.
    let only = if folder.legacy.is_some() { main.as_ref().map(|main| main.module.as_str()) } else { None };
    let within = only.map_or("**", |module| module);
    let tests = StarterStep {
        report: Some(folder.path(&format!("./{within}/{reports}/TEST-*.xml"))),
        ..StarterStep::new("tests", [format!("{start} {}", tool.goals(test, only))])
    };
    Ok(Some(Recipe {
        checks: vec![StarterStep::new("compile", [format!("{start} {}", tool.goals(compile, only))])],
        tests: sources.iter().any(|file| file.contains("src/test/")).then_some(tests),
        program: main.map(|main| tool.program(folder, &main)),
        setup: Some(Setup {
            action: SETUP,
            inputs: vec![
                ("distribution", "temurin".to_owned()),
                ("java-version", jdk(folder, &settings).to_string()),
            ],
        }),
        notes,
    }))
}

impl Main {
    fn of(folder: &ProjectFolder, file: &str, build_files: &[&str]) -> Option<Self> {
        let has_build_file =
            |path: &&str| build_files.iter().any(|name| folder.has(&format!("{path}/{name}")));
        let mut folders = file.rmatch_indices('/').map(|(end, _)| &file[..end]);
        // A module of Gradle's need not have a build file of its own.
        let usual = file.split_once("src/main/").map(|(module, _)| module);
        let module = usual.or_else(|| folders.find(has_build_file)).unwrap_or_default();
        let text = folder.read(file)?;
        let (name, ending) = file.rsplit('/').next()?.rsplit_once('.')?;
        let name = match ending {
            "java" if text.contains("void main(") => name.to_owned(),
            "kt" if text.contains("\nfun main(") || text.starts_with("fun main(") => format!("{name}Kt"),
            _ => return None,
        };
        let package =
            text.lines().find_map(|line| line.trim().strip_prefix("package ")?.split([';', ' ']).next());
        Some(Self {
            class: package.map_or_else(|| name.clone(), |package| format!("{package}.{name}")),
            file: file.to_owned(),
            module: module.trim_end_matches('/').to_owned(),
        })
    }

    fn is_declared_in(&self, settings: &str) -> bool {
        settings.split(['<', '>', '"', '\'']).any(|value| value.trim() == self.class)
    }
}

impl BuildTool {
    /// The project's wrapper names the version that it builds with. A module has it in a folder above.
    fn command(self, folder: &ProjectFolder) -> String {
        let (wrapper, installed, options) = match self {
            Self::Maven => ("mvnw", "mvn", "--batch-mode --quiet"),
            Self::Gradle => ("gradlew", "gradle", "--console=plain --quiet"),
        };
        let mut places = (0..=folder.top.components().count()).map(|up| "../".repeat(up) + wrapper);
        // One that was committed on Windows has no executable bit.
        let found = places.find(|path| folder.has(path)).map(|path| format!("bash {path}"));
        format!("{} {options}", found.as_deref().unwrap_or(installed))
    }

    /// For one module and what it needs, or else for all.
    fn goals(self, goals: &str, module: Option<&str>) -> String {
        let Some(module) = module else { return goals.to_owned() };
        match self {
            Self::Maven if module.is_empty() => format!("--non-recursive {goals}"),
            Self::Maven => format!("--projects {} --also-make {goals}", word(module)),
            // The folder finds its project, whatever that is called.
            Self::Gradle => format!("--project-dir {} {goals}", word(&format!("./{module}"))),
        }
    }

    fn program(self, folder: &ProjectFolder, Main { class, file, module }: &Main) -> DetectedProgram {
        let inside =
            |name: &str| if module.is_empty() { name.to_owned() } else { format!("{module}/{name}") };
        let start = self.command(folder);
        let (whole, build) = match self {
            Self::Maven => {
                // Without `clean`, a resource that was deleted would stay in the program.
                let goals = "clean package dependency:copy-dependencies -Dmaven.test.skip=true \
                             -DincludeScope=runtime -DoutputDirectory=target/parity";
                let (classes, whole) = (word(&inside("target/classes/.")), inside("target/parity"));
                let copy = format!("cp -R {classes} {}", word(&whole));
                (whole, vec![format!("{start} {}", self.goals(goals, Some(module))), copy])
            }
            Self::Gradle => {
                let script = folder.reach(".parity/program.gradle");
                let goals = format!("--init-script \"$PWD/{script}\" parityProgram");
                let build = vec![
                    format!("mkdir -p {}", folder.reach(".parity")),
                    format!("echo '{GRADLE_TASK}' >{script}"),
                    format!("{start} {}", self.goals(&goals, Some(module))),
                ];
                (inside("build/parity"), build)
            }
        };
        let whole = folder.path(&whole);
        DetectedProgram {
            command: format!("java -cp {} {}", word(&format!("./{whole}:./{whole}/*")), word(class)),
            env: Vec::new(),
            build,
            source: folder.path(file),
            folders: vec![whole],
        }
    }
}

/// The runner's own is the newest, on which an older Gradle does not start.
fn jdk(folder: &ProjectFolder, settings: &str) -> u32 {
    let number = |text: &str| {
        let text = text.trim_start_matches([' ', '=', '\'', '"']);
        text.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
    };
    let declared = BEFORE_VERSION.iter().flat_map(|before| settings.split(before).skip(1)).filter_map(number);
    let pinned = folder.read(".java-version").and_then(|text| number(&text));
    declared.chain(pinned).fold(OLDEST_JDK, u32::max)
}

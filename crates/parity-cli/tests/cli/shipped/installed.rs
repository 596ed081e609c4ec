//! `parity`, installed away from this checkout, needs nothing of it.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::project::{Project, repository};
use crate::shipped::sessions::follow_the_tutorial;

const CLONE: &str = "clone";
/// A package loses the workspace's profiles. With these, the dependencies are the ones that are built already.
const PROFILES: &str = "[profile.dev]
debug = 'line-tables-only'
incremental = false
package.'*'.debug = false
package.memchr.opt-level = 3
package.sha2.opt-level = 3
package.parity-diff.opt-level = 0
";

fn succeed(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(OsStr::to_str).unwrap()
}

/// A copy of the compiled dependencies: building in the real folder would replace the binary under other tests.
fn seed(target: &Path) {
    let built = Path::new(env!("CARGO_BIN_EXE_parity")).parent().unwrap();
    for part in ["deps", "build", ".fingerprint"] {
        let copy = target.join("debug").join(part);
        fs::create_dir_all(&copy).unwrap();
        let is_test = |path: &Path| part == "deps" && path.extension().is_none();
        let wanted =
            entries(&built.join(part)).into_iter().filter(|it| !name(it).contains("parity") && !is_test(it));
        succeed(Command::new("cp").arg("-a").args(wanted).arg(copy));
    }
}

/// The tracked files, as they are now, in a repository of their own.
fn snapshot(source: &Path) {
    fs::create_dir_all(source).unwrap();
    let copy = "git ls-files -z | xargs -0 cp --parents -t \"$0\" && cd \"$0\" && git init -q && git add . &&
                git -c user.name=Test -c user.email=test@example.com commit -qm All";
    let mut shell = Command::new("bash");
    succeed(
        shell.args(["-c", copy]).arg(source).env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(repository()),
    );
}

fn cargo(work: &Project, folder: &str, arguments: &[&str]) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(arguments).arg("--config").arg(work.path("profiles.toml"));
    cargo.env("CARGO_TARGET_DIR", work.path("target")).current_dir(work.path(folder));
    cargo
}

/// The unpacked libraries stand in for the registry's.
fn install_from_packages(work: &Project) {
    succeed(&mut cargo(work, CLONE, &["package", "--workspace", "--locked", "--no-verify"]));
    fs::remove_dir_all(work.path(CLONE)).unwrap();
    fs::create_dir_all(work.path("crates/.cargo")).unwrap();
    let ending = concat!("-", env!("CARGO_PKG_VERSION"), ".crate");
    let mut patches = "[patch.crates-io]\n".to_owned();
    for file in entries(&work.path("target/package")) {
        let Some(package) = name(&file).strip_suffix(ending) else { continue };
        let folder = work.path("crates").join(package);
        fs::create_dir(&folder).unwrap();
        succeed(Command::new("tar").args(["--strip-components=1", "-xzf"]).arg(&file).current_dir(folder));
        if package != "parity-cli" {
            patches += &format!("{package}.path = '{package}'\n");
        }
    }
    fs::write(work.path("crates/.cargo/config.toml"), patches).unwrap();
    succeed(&mut cargo(work, "crates/parity-cli", &["update", "--workspace"]));
    let install = ["install", "--debug", "--locked", "--root", "../../packaged", "--path", "."];
    succeed(&mut cargo(work, "crates/parity-cli", &install));
    fs::remove_dir_all(work.path("crates")).unwrap();
}

#[test]
#[ignore = "compiles parity, and needs crates.io, jq and gojq"]
fn from_its_packages() {
    let work = Project::empty().file("profiles.toml", PROFILES);
    seed(&work.path("target"));
    snapshot(&work.path(CLONE));
    install_from_packages(&work);
    fs::remove_dir_all(work.path("target")).unwrap();
    let project = follow_the_tutorial(&work.path("packaged/bin/parity"));
    assert!(project.read(".parity/book/index.html").contains("12 cases"));
}

//! The release's scripts, against a local remote.

use std::process::Command;

use crate::project::{Project, Run, repository};

fn script(project: &Project, name: &str, arguments: &[&str], tag: &str) -> Run {
    let mut command = Command::new(repository().join(".github/release").join(name));
    command.args(arguments).env("GITHUB_REF_NAME", tag).env("GIT_CONFIG_GLOBAL", "/dev/null");
    project.finish(command.current_dir(project.root()))
}

struct Releases {
    clone: Project,
    remote: Project,
}

impl Releases {
    fn new() -> Self {
        let action = std::fs::read(repository().join("action.yml")).unwrap();
        let (clone, remote) = (Project::empty().file("action.yml", action), Project::empty());
        let clone = clone.file(".github/workflows/ci.yml", "on: push\n");
        remote.git(&["init", "--bare"]);
        clone.commit();
        clone.git(&["remote", "add", "origin", remote.root().to_str().unwrap()]);
        Self { clone, remote }
    }

    fn tag(&self, tag: &str) -> &Self {
        self.clone.git(&["commit", "--allow-empty", "-m", tag]);
        self.clone.git(&["tag", "--annotate", "-m", tag, tag]);
        self.clone.git(&["push", "origin", tag]);
        self
    }

    fn publish(&self, tag: &str, image: &str) -> Run {
        script(&self.clone, "move-action", &[tag, image], tag)
    }

    fn commit(&self, name: &str) -> String {
        self.remote.git(&["rev-parse", &format!("{name}^{{commit}}")])
    }
}

fn image(digit: char) -> String {
    format!("registry.example.com/org/parity@sha256:{}", digit.to_string().repeat(64))
}

#[test]
fn v1_moves_to_the_release_with_its_image_and_without_its_workflows() {
    let releases = Releases::new();
    for (tag, image) in [("v0.9.0", image('a')), ("v0.10.0", image('b')), ("v1.0.0", image('c'))] {
        releases.tag(tag).publish(tag, &image).exits(0);
        assert_eq!(releases.commit("v1^"), releases.commit(tag));
        assert_eq!(releases.commit("v1"), releases.commit(&format!("action-{tag}")));
        assert_eq!(
            releases.remote.git(&["diff", "--numstat", tag, "v1"]),
            "0\t1\t.github/workflows/ci.yml\n1\t1\taction.yml\n"
        );
        assert!(
            releases.remote.git(&["show", "v1:action.yml"]).contains(&format!("  image: docker://{image}\n"))
        );
    }
    assert_eq!(releases.clone.git(&["status", "--porcelain"]), "");
}

#[test]
fn v1_goes_neither_back_nor_on_to_another_major_version() {
    let releases = Releases::new();
    releases.tag("v2.0.0").publish("v2.0.0", &image('a')).exits(0);
    releases.tag("v1.10.0").publish("v1.10.0", &image('b')).exits(0);
    releases.tag("v1.9.1").publish("v1.9.1", &image('c')).exits(0).says("v1 stays at v1.10.0");
    assert_eq!(
        ["v1^", "v2^", "action-v1.9.1^"].map(|it| releases.commit(it)),
        ["v1.10.0", "v2.0.0", "v1.9.1"].map(|it| releases.commit(it))
    );
}

#[test]
fn a_release_can_be_tried_again_but_not_replaced() {
    let releases = Releases::new();
    releases.tag("v1.0.0").publish("v1.0.0", &image('a')).exits(0);
    let first = releases.commit("v1");
    releases.publish("v1.0.0", &image('a')).exits(0);
    releases.publish("v1.0.0", &image('b')).exits(1);
    assert_eq!(releases.commit("v1"), first);
}

#[test]
fn nothing_moves_without_a_digest_a_releases_tag_and_a_line_to_change() {
    let releases = Releases::new();
    releases
        .tag("v1.0.0")
        .publish("v1.0.0", "registry.example.com/parity:latest")
        .exits(1)
        .says("by its digest");
    releases.tag("v1.1.0-rc1").publish("v1.1.0-rc1", &image('a')).exits(1).says("not a release's tag");
    std::fs::write(releases.clone.path("action.yml"), "runs: { using: composite }\n").unwrap();
    releases.clone.git(&["add", "."]);
    releases.tag("v1.2.0").publish("v1.2.0", &image('a')).exits(1).says("has no line");
    assert_eq!(releases.remote.git(&["tag", "--list", "v1", "action-*"]), "");
}

#[test]
fn only_a_binary_that_works_and_has_the_tags_version_is_packed() {
    let (binary, version) = (env!("CARGO_BIN_EXE_parity"), env!("CARGO_PKG_VERSION"));
    let project = Project::empty().script("passes-all", &format!("echo parity {version}"));
    let pack = |binary, tag: &str| script(&project, "archive", &[binary, "target", "dist"], tag);
    pack(binary, "v99.0.0").exits(1).says("set the version in Cargo.toml");
    pack("passes-all", &format!("v{version}")).exits(1).says("write a book");
    assert!(!project.path("dist/parity-target.tar.gz").exists());

    pack(binary, &format!("v{version}")).exits(0);
    let listed =
        project.finish(Command::new("tar").arg("-tzf").arg(project.path("dist/parity-target.tar.gz")));
    listed.exits(0).says("parity-target/parity\n").says("completions/parity.zsh").says("LICENSE-MIT");
}

#[test]
fn a_release_stops_until_the_manifest_and_the_manual_name_its_repository() {
    let manifest = "[workspace.package]\nrepository = \"https://github.com/one/gate.rs\"\n";
    let project =
        Project::empty().file("Cargo.toml", manifest).file("a page.md", "uses: one/gate.rs@v1, one/gates");
    project.commit();
    let repository = |arguments: &[&str]| script(&project, "repository", arguments, "v1.0.0");
    repository(&["check", "One/Gate.rs"]).exits(0);
    repository(&["check", "two/gate"]).exits(1).says("set two/gate");
    repository(&["set", "two|gate"]).exits(2);
    repository(&["set", "two/gate"]).exits(0);
    repository(&["check", "two/gate"]).exits(0);
    assert_eq!(project.read("a page.md"), "uses: two/gate@v1, one/gates");
}

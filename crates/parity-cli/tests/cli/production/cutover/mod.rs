//! `parity cutover` and `parity receipt`.

mod checklists;
mod figures;
mod identity;
mod production;
mod receipts;
mod reports;
mod samples;
mod settings;
mod ssh_keygen;
mod walk;

use std::fs;

use serde_json::Value;
use ssh_key::private::Ed25519Keypair;
use ssh_key::{LineEnding, PrivateKey};

use crate::project::{PARITY_LAYER, Project, Run};

const GATES: &str =
    "layers baseline waivers corrections inventory shadow mutation soak smoke signoff canary live";
const RELEASED: &str =
    "legacy: { command: ./legacy }\ncandidate: { artifact: candidate, command: ./candidate }\n";
const EVIDENCE: &str = "parity-evidence";
const PEOPLE: [&str; 4] = ["dev", "qa", "lead", "stranger"];

/// A committed project in which only these gates, each with its settings, are switched on.
fn with_gates(gates: &[&str]) -> Project {
    releasing(Project::pair("echo hi", "echo  hi"), gates, "")
}

/// `more` goes at the config's end, where it may add keys to `cutover`.
fn releasing(project: Project, gates: &[&str], more: &str) -> Project {
    releasing_layers(project, PARITY_LAYER, gates, more)
}

fn releasing_layers(project: Project, layers: &str, gates: &[&str], more: &str) -> Project {
    let is_on = |name: &&str| gates.iter().any(|gate| gate.split(':').next() == Some(name));
    let off =
        GATES.split(' ').filter(|name| !is_on(name)).map(|name| format!("{name}: {{ off: Not tested }}"));
    let on = gates.iter().filter(|gate| gate.contains(':')).map(ToString::to_string);
    let gates: String = off.chain(on).map(|gate| format!("    {gate}\n")).collect();
    let config = format!("{RELEASED}layers:\n{layers}cutover:\n  gates:\n{gates}{more}\n");
    let project = with_reviewers(
        project.file("parity.yaml", config).file(".gitignore", "/parity-evidence\n/shadow.jsonl\n"),
    );
    project.commit();
    fs::create_dir_all(project.path(EVIDENCE)).unwrap();
    project
}

/// Gives each of `PEOPLE` a key, out of git's sight, and allows all but the last.
fn with_reviewers(mut project: Project) -> Project {
    let mut allowed = String::new();
    for (name, seed) in PEOPLE.into_iter().zip(1..) {
        let key = PrivateKey::from(Ed25519Keypair::from_seed(&[seed; 32]));
        project = project.file(&format!("keys/{name}"), key.to_openssh(LineEnding::LF).unwrap().as_bytes());
        if name != "stranger" {
            allowed += &format!("{name}@example.com {}\n", key.public_key().to_openssh().unwrap());
        }
    }
    project.file("keys/.gitignore", "*\n").file("allowed_signers", allowed)
}

struct Decided(Value);

impl Project {
    fn parity(&self, arguments: &[&str]) -> Run {
        self.finish(self.command(arguments).env_remove("PARITY_PLATFORM").env_remove("PARITY_EVENT"))
    }

    /// A full run, whose report is evidence for this platform.
    fn run_on(&self, platform: &str) -> Run {
        self.parity(&["run", "--no-book", "--platform", platform, "--out", &format!("{EVIDENCE}/{platform}")])
    }

    fn receipt(&self, gate: &str, more: &[&str]) -> Run {
        self.parity(&[&["receipt", "--producer", "dev@example.com", "--gate", gate], more].concat())
    }

    #[track_caller]
    fn sign(&self, stem: &str, person: &str) {
        let receipt = format!("{EVIDENCE}/{stem}.receipt.json");
        self.parity(&["receipt", "sign", &receipt, "--key", &format!("keys/{person}")]).exits(0);
    }

    fn edit(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "no {old:?} in {text}");
        fs::write(self.path(file), text.replacen(old, new, 1)).unwrap();
    }

    /// Asserts the answer and its exit code.
    #[track_caller]
    fn decides(&self, answer: &str) -> Decided {
        self.decides_with(&[], answer)
    }

    #[track_caller]
    fn decides_with(&self, arguments: &[&str], answer: &str) -> Decided {
        let code = [("go", 0), ("rollback", 1), ("hold", 3)].into_iter().find(|(word, _)| *word == answer);
        let run = self.parity(&[&["cutover", "--json"], arguments].concat()).exits(code.unwrap().1);
        let decision: Value = serde_json::from_str(&run.stdout).unwrap();
        assert_eq!(decision["decision"], answer);
        Decided(decision)
    }

    /// Asserts HOLD, with this text among the blockers of this gate.
    #[track_caller]
    fn holds(&self, gate: &str, text: &str) -> Decided {
        self.decides("hold").blocks(gate, text)
    }
}

impl Decided {
    fn gate(&self, name: &str) -> &Value {
        self.0["gates"].as_array().unwrap().iter().find(|gate| gate["name"] == name).expect(name)
    }

    #[track_caller]
    fn blocks(self, gate: &str, text: &str) -> Self {
        let gate = self.gate(gate);
        assert!(gate["blockers"].to_string().contains(text), "no {text:?} in {gate:#}");
        self
    }

    #[track_caller]
    fn finds(self, gate: &str, text: &str) -> Self {
        let gate = self.gate(gate);
        assert!(gate["findings"].to_string().contains(text), "no {text:?} in {gate:#}");
        self
    }

    fn open_gates(&self) -> Vec<&str> {
        let open = self.0["gates"].as_array().unwrap().iter().filter(|gate| gate["status"] == "open");
        open.map(|gate| gate["name"].as_str().unwrap()).collect()
    }
}

//! `parity receipt sign`.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use parity_files::Diagnostic;
use parity_files::files::{self, describe, write_atomically};
use parity_production::cutover::Filed;
use parity_production::receipt::MAX_BYTES;
use parity_production::sign::NAMESPACE;

use super::say;
use crate::cutover::evidence::read_receipt;
use crate::exit::Exit;
use crate::failure::Failure;
use crate::lock;

#[derive(Debug, clap::Args)]
pub(super) struct SignArgs {
    receipt: PathBuf,
    /// Your private key, or the public half of one that an agent or a token holds.
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
}

pub(super) fn sign(arguments: &SignArgs) -> Result<Exit, Failure> {
    let filed = read_receipt(&arguments.receipt)?;
    let receipt = &filed.receipt;
    if let Some((name, _)) = receipt.files().find(|(name, digest)| filed.digests.get(*name) != Some(digest)) {
        let error = Diagnostic::new(format!("it rests on `{name}`, which is missing or has changed"));
        return Err(error.in_file(&arguments.receipt).help("ask its producer for that file").into());
    }
    let signature =
        match parity_production::sign::sign(&files::read_limited(&arguments.key, MAX_BYTES)?, &filed.bytes) {
            Some(signature) => signature.into_bytes(),
            None => ask_ssh_keygen(&arguments.key, &arguments.receipt)?,
        };
    let key = parity_production::sign::key_of(&signature, &filed.bytes)
        .map_err(|refusal| Diagnostic::new(format!("the new signature {refusal}")).help("try again"))?;
    // Two reviewers must not both take the first free name.
    let _lock = lock::folder_of(&arguments.receipt)?;
    let path = place_for(&filed, &key);
    write_atomically(&path, |file| file.write_all(&signature)).map_err(|error| {
        Diagnostic::new(format!("cannot write the signature: {}", describe(&error)))
            .in_file(&path)
            .help("check the folder's permissions")
    })?;
    let gate =
        receipt.platform.iter().fold(receipt.gate.clone(), |gate, platform| format!("{gate} on {platform}"));
    let changes = if receipt.dirty { ", with local changes" } else { "" };
    for (label, text) in [
        ("gate", format!("{gate}: {}", receipt.status)),
        ("commit", format!("{}{changes}", receipt.commit)),
        ("artifact", receipt.artifact_sha256.clone()),
        ("producer", format!("{} at {}", receipt.producer, receipt.time)),
    ] {
        say("", label, &text);
    }
    say("pass", "SIGNED", &format!("{} with {key}", path.display()));
    Ok(Exit::Pass)
}

/// It asks for the passphrase or the touch, and talks to the agent.
fn ask_ssh_keygen(key: &Path, receipt: &Path) -> Result<Vec<u8>, Diagnostic> {
    let run = || {
        let mut command = Command::new("ssh-keygen");
        command.args(["-q", "-Y", "sign", "-n", NAMESPACE, "-f"]).arg(key);
        command.stdin(std::fs::File::open(receipt)?).stderr(Stdio::inherit()).output()
    };
    let refuse = |message: String| Diagnostic::new(message).in_file(key);
    match run() {
        Ok(output) if output.status.success() => Ok(output.stdout),
        Ok(_) => Err(refuse("`ssh-keygen` could not sign with this key".to_owned())
            .help("name a private SSH key, or add it to your agent")),
        Err(error) => Err(refuse(format!("only `ssh-keygen` can use this key: {}", describe(&error)))
            .help("install OpenSSH's client, or name a private key with no passphrase")),
    }
}

/// A second reviewer's signature goes beside the first, and one reviewer's replaces their own.
fn place_for(filed: &Filed, key: &str) -> PathBuf {
    let is_replaced =
        |signature: &[u8]| parity_production::sign::key_of(signature, &filed.bytes).is_ok_and(|it| it == key);
    let own =
        filed.signatures.iter().find(|(_, signature)| is_replaced(signature)).map(|(file, _)| file.into());
    let numbered = (2..).map(|number| format!("{}.{number}.sig", filed.file));
    let mut free = [format!("{}.sig", filed.file)].into_iter().chain(numbered).map(PathBuf::from);
    own.or_else(|| free.find(|path| !path.exists())).unwrap_or_default()
}

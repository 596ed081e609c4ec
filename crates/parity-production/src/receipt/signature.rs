//! A reviewer's signature on a receipt.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use parity_files::Diagnostic;
use parity_files::files::{self, describe, write_atomically};

use super::MAX_BYTES;
use super::stored::StoredReceipt;
use crate::sign::{self, NAMESPACE};

pub struct Signature {
    bytes: Vec<u8>,
    /// The fingerprint of the key that made it.
    pub key: String,
}

impl Signature {
    /// Signs the receipt in `file`, unless what it rests on has changed.
    pub fn make(filed: &StoredReceipt, file: &Path, key_file: &Path) -> Result<Self, Diagnostic> {
        if let Some((name, _)) =
            filed.receipt.files().find(|(name, digest)| filed.digests.get(*name) != Some(digest))
        {
            let error = Diagnostic::new(format!("it depends on `{name}`, which is missing or has changed"));
            return Err(error.in_file(file).help("ask its producer for that file"));
        }
        let bytes = match sign::sign(&files::read_limited(key_file, MAX_BYTES)?, &filed.bytes) {
            Some(signature) => signature.into_bytes(),
            None => ask_ssh_keygen(key_file, file)?,
        };
        let key = sign::key_of(&bytes, &filed.bytes)
            .map_err(|refusal| Diagnostic::new(format!("the new signature {refusal}")).help("try again"))?;
        Ok(Self { bytes, key })
    }

    /// Returns the file that it wrote. The caller holds the folder's lock.
    pub fn write_beside(&self, filed: &StoredReceipt) -> Result<PathBuf, Diagnostic> {
        let path = place_for(filed, &self.key);
        write_atomically(&path, |file| file.write_all(&self.bytes)).map_err(|error| {
            Diagnostic::new(format!("cannot write the signature: {}", describe(&error)))
                .in_file(&path)
                .help("check the folder's permissions")
        })?;
        Ok(path)
    }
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
fn place_for(filed: &StoredReceipt, key: &str) -> PathBuf {
    let is_replaced = |signature: &[u8]| sign::key_of(signature, &filed.bytes).is_ok_and(|it| it == key);
    let own =
        filed.signatures.iter().find(|(_, signature)| is_replaced(signature)).map(|(file, _)| file.into());
    let numbered = (2..).map(|number| format!("{}.{number}.sig", filed.file));
    let mut free = [format!("{}.sig", filed.file)].into_iter().chain(numbered).map(PathBuf::from);
    own.or_else(|| free.find(|path| !path.exists())).unwrap_or_default()
}

//! Makes and checks SSH signatures as `ssh-keygen -Y` does. It works on bytes, and reads no file.

mod allowed;
mod pattern;

use std::time::SystemTime;

pub use allowed::{AllowedSigners, BadLine};
use ssh_key::public::KeyData;
use ssh_key::{HashAlg, LineEnding, PrivateKey, PublicKey, SshSig};

/// Keeps a signature that was made for something else, such as a commit, from counting.
pub const NAMESPACE: &str = "parity";

/// Why a signature does not count. The messages complete "the signature …".
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("is not a whole SSH signature")]
    Unreadable,
    #[error("was made for the namespace `{0}`, and not for `{NAMESPACE}`")]
    Namespace(String),
    #[error("does not match: one of the two files has changed since it was made")]
    Altered,
    #[error("is by the key {0}, which is not an allowed signer's")]
    Unknown(String),
    #[error("is by the key {0}, which is not allowed to sign for `{NAMESPACE}` at this time")]
    Restricted(String),
}

/// An allowed signer whose signature holds.
#[derive(Debug, Clone)]
pub struct Signer {
    /// The principals under which the key may sign.
    pub name: String,
    /// The principals of every line that has the key, even one that no longer applies.
    aliases: Vec<String>,
}

impl Signer {
    /// Whether the key may be this person's. In doubt it is, so `ann` is `ann@example.com`.
    pub fn may_be(&self, person: &str) -> bool {
        let person = person.to_lowercase();
        let address = person.rsplit('<').next().unwrap_or_default().trim_end_matches('>').trim();
        // GitHub's private addresses have a number before the account's name.
        let is_private = address.ends_with("@users.noreply.github.com");
        let account = if is_private {
            address.rsplit('+').next().and_then(|rest| rest.split('@').next())
        } else {
            None
        };
        if account.is_some_and(|account| self.may_be(account)) {
            return true;
        }
        self.aliases.iter().any(|principals| {
            let principals = principals.to_lowercase();
            let is_short_form = |name: &str| {
                let user = |address: &'_ str| address.split_once('@').map(|(user, _)| user.to_owned());
                user(name).as_deref() == Some(address) || user(address).as_deref() == Some(name)
            };
            pattern::list_fits(&principals, address) || principals.split(',').any(is_short_form)
        })
    }

    pub fn may_be_the_same_as(&self, other: &Self) -> bool {
        other.aliases.iter().flat_map(|principals| principals.split(',')).any(|name| self.may_be(name))
    }
}

/// `None` for a key that only `ssh-keygen` can use: one with a passphrase, in an agent or on a token.
pub fn sign(key: &[u8], message: &[u8]) -> Option<String> {
    let key = PrivateKey::from_openssh(key).ok().filter(|key| !key.is_encrypted())?;
    key.sign(NAMESPACE, HashAlg::Sha512, message).ok()?.to_pem(LineEnding::LF).ok()
}

/// The fingerprint of the key that made `signature`, if that fits `message`.
pub fn key_of(signature: &[u8], message: &[u8]) -> Result<String, Refusal> {
    checked(signature, message).map(|key| fingerprint(&key))
}

impl AllowedSigners {
    pub fn verify(&self, signature: &[u8], message: &[u8], now: SystemTime) -> Result<Signer, Refusal> {
        self.signer_of(&checked(signature, message)?, now)
    }
}

/// The key or the certificate that the signature carries.
fn checked(signature: &[u8], message: &[u8]) -> Result<KeyData, Refusal> {
    let signature = SshSig::from_pem(signature.trim_ascii()).map_err(|_| Refusal::Unreadable)?;
    if signature.version() != SshSig::VERSION {
        return Err(Refusal::Unreadable);
    }
    if signature.namespace() != NAMESPACE {
        return Err(Refusal::Namespace(signature.namespace().to_owned()));
    }
    // The library does not look inside a certificate.
    let key = bare(signature.public_key());
    SshSig::new(key.clone(), NAMESPACE, signature.hash_alg(), signature.signature().clone())
        .and_then(|plain| PublicKey::from(key.clone()).verify(NAMESPACE, message, &plain))
        .map_err(|_| Refusal::Altered)?;
    Ok(signature.public_key().clone())
}

fn bare(key: &KeyData) -> &KeyData {
    key.certificate().map_or(key, |certificate| certificate.public_key())
}

fn fingerprint(key: &KeyData) -> String {
    bare(key).fingerprint(HashAlg::Sha256).to_string()
}

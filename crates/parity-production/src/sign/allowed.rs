//! The `allowed_signers` file of `ssh-keygen -Y verify`.

use std::time::SystemTime;

use ssh_key::certificate::CertType;
use ssh_key::public::KeyData;
use ssh_key::{HashAlg, PublicKey};

use crate::sign::pattern::list_fits;
use crate::sign::{NAMESPACE, Refusal, Signer, bare, fingerprint};

#[derive(Debug)]
pub struct AllowedSigners(Vec<Entry>);

#[derive(Debug)]
pub struct BadLine {
    /// Counted from 1.
    pub number: usize,
    pub cause: String,
}

#[derive(Debug)]
struct Entry {
    principals: String,
    key: KeyData,
    is_authority: bool,
    namespaces: Option<String>,
    valid_after: Option<SystemTime>,
    valid_before: Option<SystemTime>,
}

impl AllowedSigners {
    pub fn parse(text: &str) -> Result<Self, BadLine> {
        let lines = text.lines().map(str::trim).zip(1..);
        let entries = lines
            .filter(|(line, _)| !line.is_empty() && !line.starts_with('#'))
            .map(|(line, number)| Entry::parse(line).map_err(|cause| BadLine { number, cause }));
        entries.collect::<Result<_, _>>().map(Self)
    }

    pub(crate) fn signer_of(&self, key: &KeyData, now: SystemTime) -> Result<Signer, Refusal> {
        let named: Vec<_> = self.0.iter().filter_map(|entry| Some((entry, entry.names(key, now)?))).collect();
        let (_, name) = named.iter().find(|(entry, _)| entry.applies(now)).ok_or_else(|| {
            if named.is_empty() {
                Refusal::Unknown(fingerprint(key))
            } else {
                Refusal::Restricted(fingerprint(key))
            }
        })?;
        let of_the_key = self.0.iter().filter(|entry| entry.key == *bare(key)).map(|entry| &entry.principals);
        let certified = key.certificate().into_iter().flat_map(|certificate| certificate.valid_principals());
        Ok(Signer { name: name.clone(), aliases: of_the_key.chain(certified).cloned().collect() })
    }
}

impl Entry {
    fn parse(line: &str) -> Result<Self, String> {
        let words = split_outside_quotes(line, char::is_whitespace);
        let key_at = |at: usize| PublicKey::from_openssh(&words.get(at..at + 2)?.join(" ")).ok();
        let (key, options) = match (key_at(0), key_at(1), key_at(2)) {
            (Some(_), ..) => return Err("this line has a key, but no name before it".to_owned()),
            (_, Some(key), _) => (key, ""),
            (_, _, Some(key)) => (key, words[1]),
            _ => return Err("this line has no whole public key".to_owned()),
        };
        let mut entry = Self {
            principals: words[0].trim_matches('"').to_owned(),
            key: key.key_data().clone(),
            is_authority: false,
            namespaces: None,
            valid_after: None,
            valid_before: None,
        };
        for option in split_outside_quotes(options, |mark| mark == ',') {
            let (name, value) = option.split_once('=').unwrap_or((option, ""));
            let value = value.trim_matches('"');
            let time = || time(value).ok_or_else(|| format!("`{value}` is not a time such as `20270131`"));
            match name.to_ascii_lowercase().as_str() {
                "cert-authority" => entry.is_authority = true,
                "namespaces" => entry.namespaces = Some(value.to_owned()),
                "valid-after" => entry.valid_after = Some(time()?),
                "valid-before" => entry.valid_before = Some(time()?),
                _ => return Err(format!("`{name}` is not an option of this file")),
            }
        }
        Ok(entry)
    }

    /// The principals that this line gives to a key, or to a certificate.
    fn names(&self, key: &KeyData, now: SystemTime) -> Option<String> {
        if !self.is_authority {
            return (self.key == *key).then(|| self.principals.clone());
        }
        let certificate = key.certificate().filter(|it| it.cert_type() == CertType::User)?;
        let seconds = now.duration_since(SystemTime::UNIX_EPOCH).ok()?.as_secs();
        certificate.validate_at(seconds, [&self.key.fingerprint(HashAlg::Sha256)]).ok()?;
        certificate.valid_principals().iter().find(|name| list_fits(&self.principals, name)).cloned()
    }

    fn applies(&self, now: SystemTime) -> bool {
        self.namespaces.as_ref().is_none_or(|namespaces| list_fits(namespaces, NAMESPACE))
            && self.valid_after.is_none_or(|first| now >= first)
            && self.valid_before.is_none_or(|last| now <= last)
    }
}

fn split_outside_quotes(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let mut is_quoted = false;
    let pieces = text.split(|mark| {
        is_quoted ^= mark == '"';
        !is_quoted && is_separator(mark)
    });
    pieces.filter(|piece| !piece.is_empty()).collect()
}

/// `YYYYMMDD[HHMM[SS]][Z]`. It is always taken as UTC, so that every machine decides alike.
fn time(text: &str) -> Option<SystemTime> {
    let digits = text.trim_end_matches(['Z', 'z']);
    if !matches!(digits.len(), 8 | 12 | 14) || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let whole = format!("{digits:0<14}");
    let [month, day, hour, minute, second] = [4, 6, 8, 10, 12].map(|at| &whole[at..at + 2]);
    humantime::parse_rfc3339(&format!("{}-{month}-{day}T{hour}:{minute}:{second}Z", &whole[..4])).ok()
}

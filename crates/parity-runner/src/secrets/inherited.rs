//! Finds the credentials among the inherited variables, by their names and inside addresses.

use std::path::Path;

use percent_encoding::percent_decode_str;

/// A shorter value occurs in ordinary output.
const MIN_BYTES: usize = 8;
/// From this length on, a value is unlikely to be a word or a count.
const LONG_BYTES: usize = 16;
/// A name that ends so holds a credential. Its separators do not count.
const ENDINGS: [&str; 16] = [
    "secret",
    "token",
    "password",
    "passwd",
    "passphrase",
    "credential",
    "credentials",
    "authorization",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "signingkey",
    "encryptionkey",
    "accountkey",
    "masterkey",
];
/// A name with one of these words, or with an ending elsewhere in it, may hold one.
const WORDS: [&str; 10] = ["key", "keys", "secrets", "pass", "pwd", "pw", "pat", "auth", "cookie", "jwt"];
/// A name that ends in one of these words only describes a credential.
const DESCRIPTIONS: [&str; 22] = [
    "file",
    "path",
    "dir",
    "sock",
    "url",
    "uri",
    "endpoint",
    "host",
    "domain",
    "name",
    "user",
    "username",
    "type",
    "method",
    "mode",
    "provider",
    "prefix",
    "algorithm",
    "ttl",
    "expiry",
    "expiration",
    "timeout",
];
/// Values that settings and throwaway servers have, and that ordinary output has too.
const COMMON: &str = "12345678 123456789 administrator anonymous candidate changeit changeme clickhouse database \
    development disabled elasticsearch example1 external internal keycloak localhost minioadmin optional password \
    password1 password123 placeholder postgres postgresql production rabbitmq redacted required sqlserver testpass \
    testpassword undefined username wordpress";

/// Each credential with the label that it goes by, in the order of the labels.
pub(super) fn of_this_process() -> Vec<(String, String)> {
    let each = std::env::vars_os()
        .map(|(name, value)| credentials(&name.to_string_lossy(), &value.to_string_lossy()));
    let mut all: Vec<_> = each.flatten().collect();
    all.sort();
    all
}

/// The value with the label of each credential in that credential's place.
pub(crate) fn without_credentials(name: &str, value: &str) -> String {
    let each = credentials(name, value).into_iter();
    each.fold(value.to_owned(), |value, (label, credential)| value.replace(&credential, &label))
}

pub(super) fn credentials(name: &str, value: &str) -> Vec<(String, String)> {
    let value = value.trim();
    let whole = is_credential(name, value).then(|| (name.to_owned(), value.to_owned()));
    let passwords = passwords(value).into_iter().filter(|password| *password != value).zip(1..);
    let passwords = passwords.flat_map(|(password, number)| {
        let label = if number == 1 { format!("{name}.password") } else { format!("{name}.password{number}") };
        let decoded = percent_decode_str(password).decode_utf8_lossy();
        let decoded = (decoded != password && is_rare(&decoded))
            .then(|| (format!("{label}.decoded"), decoded.into_owned()));
        [(label, password.to_owned())].into_iter().chain(decoded)
    });
    whole.into_iter().chain(passwords).collect()
}

fn is_credential(name: &str, value: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    let words: Vec<_> =
        lower.split(|it: char| !it.is_ascii_alphabetic()).filter(|it| !it.is_empty()).collect();
    let has_ending = |text: &str| ENDINGS.iter().any(|ending| text.ends_with(ending));
    let is_possible = || {
        name != "PWD"
            && words.iter().any(|word| WORDS.contains(word) || has_ending(word))
            && words.last().is_some_and(|last| !DESCRIPTIONS.contains(last))
    };
    let names_a_file = || value.starts_with(['/', '.']) && Path::new(value).exists();
    // The import of a recording makes these variables, and only for credentials.
    if name.starts_with("IMPORTED_") && value.bytes().all(|byte| byte.is_ascii_digit()) {
        return value.len() >= MIN_BYTES;
    }
    is_rare(value)
        && value != name
        && (name.starts_with("IMPORTED_")
            || has_ending(&words.concat())
            || (looks_random(value) && is_possible()))
        && !names_a_file()
}

/// Those before the host in each address, and those that a parameter names, as in `?password=` or `;Pwd=`.
fn passwords(value: &str) -> Vec<&str> {
    let before_hosts = value.split("://").skip(1).filter_map(|rest| {
        let address = rest.split_whitespace().next()?;
        let authority = address.split(['/', '?', '#']).next()?;
        // People leave a `/` in a password unescaped. What follows a colon is otherwise a port.
        let has_no_port = authority.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_err());
        let (user, _) =
            authority.rsplit_once('@').or_else(|| address.split_once('@').filter(|_| has_no_port))?;
        let (user, password) = user.split_once(':').unwrap_or((user, ""));
        // A token may stand in the user's place. A password that is the user's name is a word.
        let token = (user.len() >= LONG_BYTES && looks_random(user)).then_some(user);
        match password {
            "" | "x-oauth-basic" => token,
            _ => (password != user && is_rare(password)).then_some(password),
        }
    });
    let parameters = value.split(['?', '&', ';', ' ', '\n']).filter_map(|pair| pair.split_once('='));
    let named = parameters.filter(|(name, value)| !name.contains('/') && is_credential(name, value));
    before_hosts.chain(named.map(|(_, value)| value)).collect()
}

fn is_rare(value: &str) -> bool {
    let is_a_count = value.len() < LONG_BYTES && value.bytes().all(|byte| byte.is_ascii_digit());
    let is_one_letter = value.bytes().all(|byte| Some(byte) == value.bytes().next());
    value.len() >= MIN_BYTES
        && !is_a_count
        && !is_one_letter
        && !COMMON.split(' ').any(|common| common.eq_ignore_ascii_case(value))
}

/// Unlike the `created_at` of a `SORT_KEY`.
fn looks_random(value: &str) -> bool {
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    has(u8::is_ascii_digit) || (value.len() >= LONG_BYTES && !value.contains(['_', '.', ' ']))
}

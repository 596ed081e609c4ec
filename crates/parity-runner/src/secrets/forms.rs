//! The encodings of a secret. Each has a suffix for its placeholder, so that scrubbing never erases a difference.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::Value;

/// A shorter line of a secret, such as a lone brace, occurs everywhere and gives nothing away.
const MIN_LINE_BYTES: usize = 8;
/// The Base64 of a shorter value occurs by chance in any other.
const MIN_BASE64_BYTES: usize = 6;
const IN_A_URL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const IN_A_PATH: &AsciiSet = &IN_A_URL.remove(b'/');

type Form = (Vec<u8>, String);

/// The value, and each of its lines.
pub(super) fn plain(value: &[u8]) -> Vec<Form> {
    let lines = value.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii).zip(1..);
    let lines = lines.filter(|(line, _)| line.len() >= MIN_LINE_BYTES && *line != value);
    let lines = lines.map(|(line, number)| (line.to_vec(), format!(":line{number}")));
    [(value.to_vec(), String::new())].into_iter().chain(lines).collect()
}

/// The usual escapings, which have names.
pub(super) fn escaped(value: &[u8]) -> Vec<Form> {
    let json = Value::from(String::from_utf8_lossy(value)).to_string();
    let json = &json[1..json.len() - 1];
    let forms = [
        (json.into(), ":json"),
        (json.replace('/', "\\/").into_bytes(), ":slashed"),
        (percent_encode(value, IN_A_URL).to_string().into_bytes(), ":url"),
        (percent_encode(value, IN_A_PATH).to_string().into_bytes(), ":path"),
    ];
    forms.into_iter().filter(|(text, _)| text != value).map(|(text, form)| (text, form.to_owned())).collect()
}

/// In hexadecimal, as parity shows a database's bytes, and in both alphabets of Base64: the value alone, as a line,
/// and at each offset inside a longer text.
pub(super) fn encoded(value: &[u8]) -> Vec<Form> {
    let mut forms = vec![(hex::encode(value).into_bytes(), ":hex".to_owned())];
    for (engine, name) in [(STANDARD, "base64"), (URL_SAFE, "base64url")] {
        forms.push((engine.encode(value).into_bytes(), format!(":{name}")));
        forms.push((engine.encode([value, b"\n"].concat()).into_bytes(), format!(":{name}-line")));
        for offset in 0..3 {
            let encoded = engine.encode([&[0; 2][..offset], value].concat());
            // A character at either end also holds bits of the neighbouring byte.
            let own = (offset * 8).div_ceil(6)..(offset + value.len()) * 8 / 6;
            forms.extend(encoded.get(own).map(|own| (own.into(), format!(":{name}-{offset}"))));
        }
    }
    forms.retain(|_| value.len() >= MIN_BASE64_BYTES);
    forms
}

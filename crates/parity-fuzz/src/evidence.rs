//! What a cutover rests on.

use std::time::SystemTime;

use parity_config::cutover::checklist;
use parity_files::files::decode_leniently;
use parity_production::receipt::Receipt;
use parity_production::sign::AllowedSigners;
use parity_report::Figure;

/// The end of the key that signed `message`.
const KEY: &str = "ObRc1Rxvs5A+gMe4cPoUuI75cclccFuxosB469YL";
const SIGNATURE: &[u8] = include_bytes!("message.sig");

pub(crate) fn checklist(input: &[u8]) {
    let Ok(items) = checklist::parse(&decode_leniently(input)) else { return };
    assert!(!items.is_empty(), "a checklist without items was taken");
    items.iter().for_each(|item| _ = item.proves());
}

pub(crate) fn figure(input: &[u8]) {
    let figure = Figure::parse("name", &decode_leniently(input));
    assert!(figure.is_none_or(|figure| figure.value.is_finite()), "a figure is no number");
}

pub(crate) fn receipt(input: &[u8]) {
    let _ = Receipt::parse(input).map(|receipt| receipt.files().count());
}

pub(crate) fn allowed_signers(input: &[u8]) {
    let text = decode_leniently(input);
    let Ok(signers) = AllowedSigners::parse(&text) else { return };
    if let Ok(signer) = signers.verify(SIGNATURE, b"message", SystemTime::now()) {
        assert!(text.contains(KEY), "a key that is not listed may sign");
        signer.may_be("qa@example.com");
    }
}

//! Turns a recording in HAR into cases for servers. It sends nothing, and writes no file.
//!
//! What a request took from an earlier response becomes a `save`. Any other credential becomes a variable.

mod clients;
mod flow;
mod json;
mod names;
mod recording;
mod request;
mod secrets;
mod selection;
mod sources;
mod writes;

use parity_config::imported::NewCase;
use parity_files::Diagnostic;

use crate::flow::{Flow, Variables};
use crate::secrets::Secrets;
pub use crate::selection::{Omission, Reason};

/// A recording holds every image and script, and so is far larger than what people write.
pub const MAX_BYTES: u64 = 256 << 20;

pub struct Conversion {
    /// How many the recording has.
    pub requests: usize,
    /// The one whose requests were kept.
    pub host: String,
    /// One for each flow, with its name.
    pub cases: Vec<(String, NewCase)>,
    pub omissions: Vec<Omission>,
    pub variables: Vec<Variable>,
}

/// It stands for a credential, and must be set for a run.
pub struct Variable {
    pub name: String,
    /// The field that first had it, and the request.
    pub first_use: [String; 2],
}

/// `host` is by default the one with the most requests. `declared` has the names and values of the project's secrets.
pub fn convert(
    text: &str,
    host: Option<&str>,
    declared: &[(String, String)],
) -> Result<Conversion, Diagnostic> {
    let exchanges = recording::read(text)?;
    let host = selection::host(&exchanges, host)?;
    let secrets = Secrets::of(&exchanges, declared)?;
    let (kept, omissions) = selection::select(&exchanges, &host, &secrets);
    let mut variables = Variables::default();
    let starts = Flow::of(&kept, &secrets, &mut variables).starts();
    let ends = starts.iter().copied().skip(1).chain([kept.len()]);
    let flows = starts.iter().zip(ends).map(|(start, end)| &kept[*start..end]);
    let cases = flows.map(|flow| Flow::of(flow, &secrets, &mut variables).into_case()).collect();
    Ok(Conversion { requests: exchanges.len(), host, cases, omissions, variables: variables.listed })
}

//! `parity import FILE.har`.

use std::path::PathBuf;

use parity_config::imported::{ImportFile, ImportedCase, NewCase, StagedFixtures};
use parity_config::project::{self, Request};
use parity_diff::Identity;
use parity_files::{Diagnostic, files};
pub use parity_har::Conversion;

use crate::failure::Failure;
use crate::frontend::Frontend;
use crate::imported::{self, WrittenCases};

pub struct HarRequest {
    pub recording: PathBuf,
    pub host: Option<String>,
    pub config: Option<PathBuf>,
    pub to: Option<PathBuf>,
}

pub fn import(request: &HarRequest, frontend: &dyn Frontend) -> Result<(Conversion, WrittenCases), Failure> {
    let to_load = Request { config: request.config.clone(), ..Request::default() };
    let project = project::load_config(request.config.as_deref())?;
    let path = imported::file(request.to.as_deref(), &to_load);
    let file = ImportFile::open(&to_load, &path)?;
    let declared = project.secrets.iter().filter_map(|name| Some((name.clone(), std::env::var(name).ok()?)));
    let declared = Vec::from_iter(declared);
    if !request.recording.exists() {
        let error = Diagnostic::new("there is no such recording").in_file(&request.recording);
        return Err(error
            .help("name a HAR file; to import a test suite, write its command after `--`")
            .into());
    }
    // With a position, the error would show a line of the recording.
    let conversion = files::decode(&files::read_limited(&request.recording, parity_har::MAX_BYTES)?)
        .map_err(|_| {
            Diagnostic::new("this is not a HAR file: it is not UTF-8").help("unpack it, or export it again")
        })
        .and_then(|text| parity_har::convert(&text, request.host.as_deref(), &declared))
        .map_err(|error| error.in_file(&request.recording))?;
    let staged = StagedFixtures::none(&project.root);
    let imported = |(name, case): &(String, NewCase)| {
        let read = file.read(&to_load, case, &staged).map_err(|cause| {
            Diagnostic::new(format!("the flow `{name}` cannot become a case in this file: {cause}"))
                .in_file(&path)
                .help("remove from `defaults` the fields that a case with `http` cannot have")
        })?;
        let (origin, input) = (Identity::of(case.lines(None)), read.input_identity());
        Ok::<_, Diagnostic>(ImportedCase { name: name.clone(), origin, case: case.clone(), input })
    };
    let cases = conversion.cases.iter().map(imported).collect::<Result<Vec<_>, _>>()?;
    let written = imported::write((&to_load, &project.root), &path, (&cases, &staged), frontend)?;
    Ok((conversion, written))
}

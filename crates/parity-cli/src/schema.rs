//! `parity schema`.

use parity_config::schema;

use crate::completions::print;
use crate::exit::Exit;
use crate::failure::Failure;

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity schema config >.parity-schemas/config.json
  parity schema scenarios >.parity-schemas/scenarios.json";

#[derive(Debug, clap::Args)]
pub(crate) struct SchemaArgs {
    /// The kind of file that the schema describes.
    kind: Kind,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// parity.yaml
    Config,
    /// A scenario file
    Scenarios,
    /// The file of `parity diff --rules`
    Rules,
    /// The waivers file
    Waivers,
}

pub(crate) fn schema(arguments: &SchemaArgs) -> Result<Exit, Failure> {
    let text = match arguments.kind {
        Kind::Config => schema::config(),
        Kind::Scenarios => schema::scenarios(),
        Kind::Rules => schema::rules(),
        Kind::Waivers => schema::waivers(),
    };
    print(text.as_bytes())
}

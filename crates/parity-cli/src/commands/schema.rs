//! `parity schema`.

use parity_app::CommandStatus;
use parity_app::Failure;
use parity_config::schema;

use crate::terminal::print_file;

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity schema config >.parity-schemas/config.json
  parity schema scenarios >.parity-schemas/scenarios.json";

#[derive(Debug, clap::Args)]
pub(crate) struct SchemaArgs {
    /// The kind of file that the schema describes.
    kind: SchemaKind,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum SchemaKind {
    /// parity.yaml
    Config,
    /// A scenario file
    Scenarios,
    /// The file of `parity diff --rules`
    Rules,
    /// The waivers file
    Waivers,
}

pub(crate) fn schema(arguments: &SchemaArgs) -> Result<CommandStatus, Failure> {
    let text = match arguments.kind {
        SchemaKind::Config => schema::config(),
        SchemaKind::Scenarios => schema::scenarios(),
        SchemaKind::Rules => schema::rules(),
        SchemaKind::Waivers => schema::waivers(),
    };
    print_file(text.as_bytes())
}

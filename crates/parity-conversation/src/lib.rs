//! One form for a conversation with a model, whichever API carries it.
//!
//! A request is read into that form, and a reply is written in the API that asks. Nothing here compares or serves.

mod dialect;
mod history;
mod json;
pub mod reply;
mod request;

pub use dialect::Dialect;
pub use history::History;
pub use json::Json;
pub use request::{Request, field_order, is_form};

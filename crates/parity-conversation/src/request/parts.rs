//! The content of a turn, as a list of texts and images.

use super::{carry, keep};
use crate::Dialect;
use crate::json::{Json, object};

/// Takes the content at `key`, which is a text or a list of parts.
pub(super) fn read(dialect: Dialect, holder: &mut Json, key: &str, role: &str) -> Vec<Json> {
    match holder.take_text(key) {
        Some(text) => vec![object! { "text": text }],
        None => holder.take_list(key).into_iter().flatten().map(|it| part(dialect, it, role)).collect(),
    }
}

pub(super) fn part(dialect: Dialect, mut part: Json, role: &str) -> Json {
    let of_text = match dialect {
        Dialect::Responses if role == "assistant" => "output_text",
        Dialect::Responses => "input_text",
        Dialect::Chat | Dialect::Messages => "text",
    };
    let known = if part["text"].is_text() && part.take_type(of_text) {
        object! { "text": part.take("text") }
    } else if dialect != Dialect::Messages && part["refusal"].is_text() && part.take_type("refusal") {
        object! { "refusal": part.take("refusal") }
    } else {
        // Chat Completions takes an image only from the user.
        let may_be_image = dialect != Dialect::Chat || role == "user";
        may_be_image.then(|| image(dialect, &mut part)).flatten().unwrap_or(object! {})
    };
    keep(dialect, part, known)
}

fn image(dialect: Dialect, part: &mut Json) -> Option<Json> {
    let source = &part["source"];
    let (kind, url, detail) = match dialect {
        Dialect::Chat if part["image_url"]["url"].is_text() => {
            ("image_url", "image_url.url", "image_url.detail")
        }
        Dialect::Responses if part["image_url"].is_text() => ("input_image", "image_url", "detail"),
        Dialect::Messages if part["type"] == "image" => {
            let (url, fields) = match source["type"].as_str()? {
                "url" => {
                    (source["url"].as_str().filter(|it| !it.starts_with("data:"))?.to_owned(), &["url"][..])
                }
                "base64" => (
                    format!("data:{};base64,{}", source["media_type"].as_str()?, source["data"].as_str()?),
                    &["media_type", "data"][..],
                ),
                _ => return None,
            };
            fields.iter().chain(&["type"]).for_each(|field| _ = part.take(&format!("source.{field}")));
            part.take("type");
            return Some(object! { "image": url });
        }
        _ => return None,
    };
    part.take_type(kind).then(|| {
        let mut image = object! { "image": part.take(url) };
        carry(part, detail, &mut image, "detail");
        image
    })
}

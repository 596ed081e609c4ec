//! Turns a request into what goes on the wire. It adds only what HTTP needs, and the client's cookies.

use http_body_util::Full;
use hyper::body::Bytes;
use parity_config::scenario::InputContent;
use parity_config::scenario::http::{Body, Part, Request, encode_fields};
use parity_diff::Identity;
use parity_files::files;
use parity_replay::MAX_BODY_BYTES;

use crate::address::Address;

pub(crate) type Message = hyper::Request<Full<Bytes>>;

pub(crate) fn of(
    request: &Request,
    target: &str,
    address: &Address,
    cookies: Option<String>,
) -> Result<Message, String> {
    let (content_type, body) = match &request.body {
        Body::None => (None, Vec::new()),
        Body::Json(json) => (Some("application/json".to_owned()), json.clone().into()),
        Body::Form(fields) => {
            (Some("application/x-www-form-urlencoded".to_owned()), encode_fields(fields).into())
        }
        Body::Multipart(parts) => multipart(parts)?,
        Body::Raw(content) => (None, bytes(content)?),
    };
    let has_length = !body.is_empty() || ["POST", "PUT", "PATCH"].contains(&request.method);
    let usual = [
        ("host", Some(address.authority.clone())),
        ("accept", Some("*/*".to_owned())),
        ("content-type", content_type),
        ("content-length", has_length.then(|| body.len().to_string())),
        ("cookie", cookies),
        // A server may close an idle connection just as the next request goes out, which would call for a retry.
        ("connection", Some("close".to_owned())),
    ];
    let usual = usual.iter().filter(|(name, _)| !request.has_header(name));
    let headers = (usual.filter_map(|(name, value)| Some((*name, value.as_ref()?))))
        .chain(request.headers.iter().map(|(name, value)| (name.as_str(), value)));
    let start = hyper::Request::builder().method(request.method).uri(target);
    headers
        .fold(start, |message, (name, value)| message.header(name, value.as_bytes()))
        .body(body.into())
        .map_err(|error| format!("HTTP cannot carry it ({error})"))
}

fn bytes(content: &InputContent) -> Result<Vec<u8>, String> {
    match content {
        InputContent::Text(text) => Ok(text.clone().into()),
        InputContent::Bytes(bytes) => Ok(bytes.clone()),
        InputContent::File(file) => {
            files::read_limited(&file.path, MAX_BODY_BYTES as u64).map_err(|it| it.to_string())
        }
    }
}

/// The boundary is a digest of the parts, so both sides get the same one, and no part holds it.
fn multipart(parts: &[Part]) -> Result<(Option<String>, Vec<u8>), String> {
    let contents = parts.iter().map(|part| bytes(&part.content)).collect::<Result<Vec<_>, _>>()?;
    let boundary = format!("{:.32}", Identity::of(&contents).to_hex());
    let escaped = |text: &str| text.replace('"', "%22").replace('\r', "%0D").replace('\n', "%0A");
    let mut body = Vec::new();
    for (part, content) in parts.iter().zip(contents) {
        let mut head =
            format!("--{boundary}\r\nContent-Disposition: form-data; name=\"{}\"", escaped(&part.name));
        head.extend(part.filename.iter().map(|name| format!("; filename=\"{}\"", escaped(name))));
        let content_type =
            part.content_type.as_deref().or(part.filename.as_ref().map(|_| "application/octet-stream"));
        head.extend(content_type.map(|kind| format!("\r\nContent-Type: {kind}")));
        body.extend([head.as_bytes(), b"\r\n\r\n", &content, b"\r\n"].concat());
    }
    body.extend(format!("--{boundary}--\r\n").bytes());
    Ok((Some(format!("multipart/form-data; boundary={boundary}")), body))
}

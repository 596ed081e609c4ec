//! The keys that make a side an HTTP server.

use parity_files::Diagnostic;

use crate::keys::{YamlKey, form, key};
use crate::values;
use crate::yaml::{Fields, Node};

pub(super) const KEYS: &[YamlKey] = &[
    key(
        "serve",
        form::texts,
        "The command that starts the side as [an HTTP server](servers.md#a-side-that-is-a-server), in the \
         foreground and on the port `${PORT}`. A side may have both this and `command`.",
    )
    .one_of(),
    key(
        "url",
        form::text,
        "The address of [a server that is already running](servers.md#url), in place of `serve`. It may \
         have a path, and `${NAME}` variables.",
    )
    .one_of(),
    key(
        "ready",
        form::text,
        "A path that answers with a 2xx status once the server is ready. By default, the server is ready \
         when its port answers.",
    ),
    key(
        "reuse",
        form::flag,
        "With `true`, [the server keeps running](servers.md#reuse) from one case to the next.",
    ),
    key(
        "openapi",
        form::text,
        "The file that [describes the server's API](servers.md#openapi), in OpenAPI 3 or Swagger 2.",
    )
    .checked(),
];

#[derive(Debug, Clone, Default)]
pub struct Server {
    /// Empty for one that runs already.
    pub command: Vec<String>,
    /// As written, with `${…}` in it.
    pub url: Option<String>,
    pub ready: Option<String>,
    pub is_reused: bool,
    /// Relative to the project root.
    pub openapi: Option<String>,
}

impl Server {
    pub(super) fn read(fields: &Fields<'_>) -> Result<Option<Self>, Diagnostic> {
        let (serve, url) = (fields.raw("serve"), fields.raw("url"));
        if let Some(url) = serve.and(url) {
            return Err(url.error("a side cannot have both `serve` and `url`").help("remove one of them"));
        }
        if let Some(reuse) = fields.raw("reuse").filter(|_| serve.is_none()) {
            return Err(reuse
                .error("`reuse` is for a server that parity starts")
                .help("add `serve`, or remove it"));
        }
        if serve.or(url).is_none() {
            let stray = ["ready", "openapi"].into_iter().find_map(|key| Some((key, fields.raw(key)?)));
            return stray.map_or(Ok(None), |(key, node)| {
                Err(node
                    .error(format!("`{key}` is for a server"))
                    .help("write `serve` in place of `command`"))
            });
        }
        Ok(Some(Self {
            command: fields.read("serve", values::command)?.unwrap_or_default(),
            url: fields.read("url", address)?,
            ready: fields.read("ready", path)?,
            is_reused: fields.read("reuse", Node::flag)?.unwrap_or(false),
            openapi: fields.read("openapi", Node::filled)?,
        }))
    }
}

fn address(node: &Node, what: &str) -> Result<String, Diagnostic> {
    let url = node.filled(what)?;
    if !["http://", "https://", "${"].iter().any(|start| url.starts_with(start))
        || url.contains(['@', '?', '#'])
    {
        return Err(node
            .error(format!("{what} must be an HTTP address, without credentials or a query"))
            .help("write one such as `http://127.0.0.1:8000`, and give the requests their `headers`"));
    }
    Ok(url)
}

fn path(node: &Node, what: &str) -> Result<String, Diagnostic> {
    let path = node.filled(what)?;
    if !path.starts_with('/') {
        return Err(node.error(format!("{what} must be a path")).help("write one such as `/health`"));
    }
    Ok(path)
}

//! An HTTP service that the programs call, and that parity stands in for.

use parity_files::Diagnostic;

use crate::keys::{Form, YamlKey, form, key};
use crate::rules::{RuleScope, Rules};
use crate::yaml::{Fields, Node};
use crate::{rules, values};

const KEYS: &[YamlKey] = &[
    key(
        "upstream",
        address_form,
        "The address to which `parity record` sends requests, over HTTP or HTTPS. It may begin with a \
         `${NAME}`. Without one, the service can only have scripted replies.",
    ),
    key(
        "env",
        form::texts,
        "The variables in which the programs and the case's scripts get the endpoint's address.",
    )
    .required(),
    key(
        "headers",
        form::texts,
        "The request headers whose values are compared. They are not used to find a recorded reply.",
    ),
    key(
        "rules",
        rules::form,
        "[Rules](rules.md) for matching the service's requests with recorded ones, and for comparing them.",
    )
    .checked(),
    key(
        "conversation",
        form::flag,
        "Whether requests to a model are [compared as conversations](conversations.md), whichever API \
         carries them.",
    ),
    key("ordered", form::flag, "Whether the order of the service's requests counts. The default is `false`.")
        .checked(),
    key(
        "note",
        form::text,
        "Text to put in each cassette that is recorded from the service, such as where the replies come \
         from.",
    )
    .harmless(),
];

#[derive(Debug, Clone)]
pub struct Service {
    pub name: String,
    /// The scheme and the host as they were written, with any `${…}`. `None` for one that is only scripted.
    pub origin: Option<String>,
    /// The path at the end of `upstream`, which the endpoint's address has too.
    pub base_path: String,
    /// The variables that name the endpoint.
    pub variables: Vec<String>,
    /// The request headers that are compared, in lower case.
    pub headers: Vec<String>,
    /// For matching its requests, and for comparing them.
    pub rules: Rules,
    pub is_ordered: bool,
    /// Whether requests to a model are read into one form, and answered in the API that asks.
    pub is_conversation: bool,
    /// Goes into each cassette that is recorded from it.
    pub note: Option<String>,
}

impl Service {
    /// The path of the upstream's address, if the requests to it are read as conversations.
    pub fn conversations_at(&self) -> Option<String> {
        self.is_conversation.then(|| self.base_path.clone())
    }

    pub(crate) fn form() -> Form {
        form::map_of(form::map(KEYS))
    }

    pub(crate) fn read_all(node: &Node, what: &str, scope: &RuleScope<'_>) -> Result<Vec<Self>, Diagnostic> {
        let mut services: Vec<Self> = Vec::new();
        for (name, node) in node.map(what)? {
            let service = Self::read(name, node, scope)?;
            if let Some(taken) = service
                .variables
                .iter()
                .find(|name| services.iter().any(|other| other.variables.contains(name)))
            {
                return Err(node
                    .error(format!("another service already uses the variable `{taken}`"))
                    .help("give each its own variable"));
            }
            services.push(service);
        }
        Ok(services)
    }

    fn read(key: &Node, node: &Node, scope: &RuleScope<'_>) -> Result<Self, Diagnostic> {
        let name = values::part_name(key, "service")?;
        let fields = Fields::of(node, "a service", KEYS)?;
        let (origin, base_path) = fields.read("upstream", upstream)?.unzip();
        Ok(Self {
            name,
            origin,
            base_path: base_path.unwrap_or_default(),
            variables: fields.required("env", |node, what| {
                node.one_or_more(what)?.iter().map(values::variable_name).collect()
            })?,
            headers: fields
                .optional("headers", |node, _| node.one_or_many().iter().map(values::header_name).collect())?
                .unwrap_or_default(),
            rules: fields.optional("rules", |node, what| scope.shared_rules(node, what))?.unwrap_or_default(),
            is_ordered: fields.optional("ordered", Node::flag)?.unwrap_or(false),
            is_conversation: fields.optional("conversation", Node::flag)?.unwrap_or(false),
            note: fields.optional("note", Node::filled)?,
        })
    }
}

fn address_form() -> Form {
    form::text_like(r"^ *(https?://|\$\{)", "https://api.example.com/v1", "an address")
}

fn upstream(node: &Node, what: &str) -> Result<(String, String), Diagnostic> {
    let text = node.filled(what)?.trim().trim_end_matches('/').to_owned();
    let start = ["http://", "https://", "${"].into_iter().find(|start| text.starts_with(start)).map(str::len);
    let (Some(start), false) = (start, text.contains(['?', '#', '@', ' '])) else {
        return Err(node
            .error("this is not the address of a service")
            .help("write one such as `https://api.example.com/v1`, with no query and no credentials"));
    };
    let (origin, path) = text.split_at(text[start..].find('/').map_or(text.len(), |at| start + at));
    if path.contains("${") {
        return Err(node
            .error("the path is recorded, so it cannot hold a variable")
            .help("let one variable hold all that varies, as in `${UPSTREAM}/v1`"));
    }
    Ok((origin.to_owned(), path.to_owned()))
}

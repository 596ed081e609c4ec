//! The template engine, set up so that every value is escaped for the page that it lands in.

use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Serde, Value};
use minijinja::{Environment, Error, UndefinedBehavior};
use parity_model::report::{CaseTally, Coverage, RuleReport};

use crate::inline::{self, Inline};
use crate::words;

const TEMPLATES: [(&str, &str); 4] = [
    ("macros", include_str!("../templates/macros.html.jinja")),
    ("summary", include_str!("../templates/summary.md.jinja")),
    ("overview", include_str!("../templates/overview.md.jinja")),
    ("parts", include_str!("../templates/parts.html.jinja")),
];

#[derive(Clone, Copy)]
pub(crate) enum Markup {
    Html,
    Markdown,
}

impl Markup {
    fn write(self, inlines: &[Inline]) -> Value {
        Value::from_safe_string(match self {
            Self::Html => inline::to_html(inlines),
            Self::Markdown => inline::to_markdown(inlines),
        })
    }
}

pub(crate) fn environment(markup: Markup) -> Result<Environment<'static>, Error> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
    environment.set_formatter(move |output, _, value| {
        let text = value.to_string();
        let written = match markup {
            _ if value.is_safe() => text,
            Markup::Html => inline::html(&text),
            Markup::Markdown => inline::markdown(&text),
        };
        Ok(output.write_str(&written)?)
    });
    environment.add_filter("prose", move |text: &str| markup.write(&inline::prose(text)));
    environment.add_filter("authored", move |text: &str| markup.write(&inline::authored(text)));
    environment.add_filter("code", move |text: &str| markup.write(&[Inline::Code(text.to_owned())]));
    environment.add_filter("fenced", |text: &str, language: &str| {
        Value::from_safe_string(inline::fenced(text, language))
    });
    environment.add_filter("duration", words::duration);
    environment.add_filter("percent", words::percent);
    environment.add_filter("counted", |number: usize, noun: &str| words::count(number, noun));
    environment.add_filter("coverage", |Serde(coverage): Serde<Coverage>| words::coverage(&coverage));
    environment.add_filter("effect", |Serde(rule): Serde<RuleReport>| words::effect(&rule));
    environment.add_filter("cases", |Serde(tally): Serde<CaseTally>| words::cases(&tally));
    for (name, source) in TEMPLATES {
        environment.add_template(name, source)?;
    }
    Ok(environment)
}

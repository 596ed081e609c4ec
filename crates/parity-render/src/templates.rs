//! The template engine, set up so that every value is escaped for the page that it lands in.

use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Serde, Value};
use minijinja::{Environment, Error, UndefinedBehavior};
use parity_report::{CaseTally, Coverage, RuleReport};

use crate::inline::{self, Inline};
use crate::{widgets, words};

/// Each holds several parts of the book. None may have a blank line, which would end the HTML.
const PARTS: [&str; 10] = [
    include_str!("../templates/book/overview.html.jinja"),
    include_str!("../templates/book/layers.html.jinja"),
    include_str!("../templates/book/cases.html.jinja"),
    include_str!("../templates/book/ratchet.html.jinja"),
    include_str!("../templates/book/overlooked.html.jinja"),
    include_str!("../templates/book/audit.html.jinja"),
    include_str!("../templates/book/exploration.html.jinja"),
    include_str!("../templates/book/inventory.html.jinja"),
    include_str!("../templates/book/code-coverage.html.jinja"),
    include_str!("../templates/book/site.html.jinja"),
];
/// Begins the line that names a part.
const PART_MARK: &str = "{# part ";

#[derive(Clone, Copy)]
enum Markup {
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

/// The parts of the book's pages, by name.
pub(crate) struct Parts(Environment<'static>);

impl Parts {
    pub(crate) fn new() -> Result<Self, Error> {
        let mut environment = environment(Markup::Html)?;
        let safe = Value::from_safe_string;
        environment.add_function("badge", move |status: &str| safe(widgets::badge(status)));
        environment.add_function("tone", |status: &str| widgets::tone(status).0);
        environment.add_function("bar", move |rate: f64| safe(widgets::bar(rate)));
        environment
            .add_function("linked", move |text: &str, link: Option<&str>| safe(widgets::linked(text, link)));
        let parts = PARTS.iter().flat_map(|file| file.split(PART_MARK));
        for (name, source) in parts.filter_map(|part| part.split_once(" #}\n")) {
            environment.add_template(name, source)?;
        }
        Ok(Self(environment))
    }

    pub(crate) fn render(&self, name: &str, values: Value) -> Result<String, Error> {
        self.0.get_template(name)?.render(values)
    }
}

pub(crate) fn markdown(template: &str, values: Value) -> Result<String, Error> {
    let mut environment = environment(Markup::Markdown)?;
    environment.add_template("more", include_str!("../templates/more.md.jinja"))?;
    environment.render_str(template, values)
}

fn environment(markup: Markup) -> Result<Environment<'static>, Error> {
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
    environment.add_filter("day", words::day);
    environment.add_filter("short", words::short_commit);
    environment.add_filter("percent", words::percent);
    environment.add_filter("counted", |number: usize, noun: &str| words::count(number, noun));
    environment.add_filter("coverage", |Serde(coverage): Serde<Coverage>| words::coverage(&coverage));
    environment.add_filter("effect", |Serde(rule): Serde<RuleReport>| words::effect(&rule));
    environment.add_filter("cases", |Serde(tally): Serde<CaseTally>| words::cases(&tally));
    Ok(environment)
}

//! Legacy's `coverage`, which says how its code is measured, and a layer's, which asks for that.

mod shipped;

use parity_files::{Diagnostic, paths};

use self::shipped::SHIPPED;
use crate::keys::{Form, YamlKey, form, key};
use crate::values::{self, Env};
use crate::yaml::{self, Fields, Node};

const RECIPE_KEYS: &[YamlKey] = &[
    key(
        "use",
        names_form,
        "A shipped recipe to start from. `env` adds to its variables, and the other keys override its own.",
    )
    .one_of(),
    key(
        "files",
        form::texts,
        "The files, folders or globs of legacy's source [that count](coverage.md#which-files-count). `!` \
         makes an exception.",
    ),
    key(
        "env",
        form::env,
        "Variables for legacy, which override the case's. In a value, `${NAME}` is the value that legacy \
         would otherwise get.",
    ),
    key("command", form::texts, "The command to run instead of legacy's."),
    key(
        "instrument",
        form::texts,
        "A script that runs just before legacy's `build`, in the same shell and in a copy of the \
         repository. Legacy then runs from that copy.",
    ),
    key(
        "data",
        form::text,
        "A glob for the names of the data files. A run that writes no such file, or only empty ones, has \
         left no data. The default is any name.",
    ),
    key(
        "report",
        form::texts,
        "A script that prints LCOV or Cobertura. It runs once, as a step does. It has legacy's `image` and \
         `env`, or those of legacy's `build` if there is an `instrument`.",
    )
    .one_of(),
    key(
        "needs",
        form::text,
        "What the recipe needs, in words. parity shows this text when nothing could be measured.",
    ),
];
const LAYER_KEYS: &[YamlKey] =
    &[key("min", form::share, "The run fails if the cases reach a smaller share of legacy's lines.")];

/// How a language's own tool measures legacy.
#[derive(Debug, Clone, Default)]
pub struct CoverageRecipe {
    /// Paths or globs from the project root. When there are none, legacy's `artifact` and command say.
    pub files: Vec<String>,
    pub env: Env,
    pub command: Option<Vec<String>>,
    pub instrument: Option<String>,
    pub data: Option<String>,
    pub report: String,
    pub needs: Option<String>,
    /// The names and the texts of the files that its scripts find in `RECIPE_DIR`.
    pub helpers: &'static [(&'static str, &'static str)],
}

/// A layer's `coverage`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct CoverageSettings {
    pub min: Option<f64>,
}

fn names_form() -> Form {
    form::words(CoverageRecipe::names())
}

impl CoverageRecipe {
    pub fn names() -> impl Iterator<Item = &'static str> {
        SHIPPED.iter().map(|(name, _)| *name)
    }

    pub(crate) fn form() -> Form {
        form::either([names_form(), form::map(RECIPE_KEYS)])
    }

    pub(crate) fn named(name: &str) -> Result<Self, Diagnostic> {
        Self::shipped(&Node::of_text(name.to_owned()), "the recipe")
    }

    fn shipped(node: &Node, what: &str) -> Result<Self, Diagnostic> {
        let (text, helpers) = node.choice(what, SHIPPED)?;
        let root = yaml::parse_one(text)?.ok_or_else(|| node.error("this recipe is empty"))?;
        Ok(Self { helpers, ..Self::read(&root, what)? })
    }

    pub(crate) fn read(node: &Node, what: &str) -> Result<Self, Diagnostic> {
        if node.as_map().is_none() {
            return Self::shipped(node, what);
        }
        let fields = Fields::of(node, what, RECIPE_KEYS)?;
        let mut used = fields.read("use", Self::shipped)?.unwrap_or_default();
        used.env.extend(fields.optional("env", values::env)?.unwrap_or_default());
        let recipe = Self {
            files: fields.read("files", files)?.unwrap_or_default(),
            command: fields.read("command", values::command)?,
            instrument: fields.read("instrument", values::filled_script)?.or(used.instrument),
            data: fields.read("data", glob)?.or(used.data),
            report: fields.read("report", values::filled_script)?.unwrap_or(used.report),
            needs: fields.read("needs", Node::filled)?.or(used.needs),
            ..used
        };
        if recipe.report.is_empty() {
            return Err(node.error("this recipe has no `report`").help(
                "add a script that prints LCOV or Cobertura, or a shipped recipe such as `use: python`",
            ));
        }
        Ok(recipe)
    }
}

fn glob(node: &Node, what: &str) -> Result<String, Diagnostic> {
    let text = node.filled(what)?;
    paths::glob(&text).map_err(|error| error.at(node.position))?;
    Ok(text)
}

fn files(node: &Node, what: &str) -> Result<Vec<String>, Diagnostic> {
    node.one_or_more(what)?.iter().map(|item| glob(item, what)).collect()
}

impl CoverageSettings {
    pub(crate) fn form() -> Form {
        form::either([form::flag(), form::map(LAYER_KEYS)])
    }

    pub(crate) fn read(node: &Node, what: &str) -> Result<Option<Self>, Diagnostic> {
        if node.as_map().is_some() {
            return Ok(Some(Self { min: Fields::of(node, what, LAYER_KEYS)?.read("min", values::share)? }));
        }
        let is_on = node.flag(what).map_err(|error| {
            error.help("write `true`, or a minimum such as `{ min: 80% }`; the recipe belongs under `legacy`")
        })?;
        Ok(is_on.then(Self::default))
    }
}

//! Why a command gave no result, shown with the source line and the fix.

use std::fmt;
use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use parity_files::{Diagnostic, files};
use parity_render::visible;

use crate::exit::Exit;
use crate::terminal::Fenced;

const MAX_SHOWN: usize = 50;

#[derive(Debug)]
pub(crate) struct Failure {
    pub(crate) exit: Exit,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self { exit: Exit::BadInput, diagnostics }
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic].into()
    }
}

/// One line for each diagnostic.
impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostics.iter().take(MAX_SHOWN).try_for_each(|diagnostic| writeln!(f, "{diagnostic}"))
    }
}

impl Failure {
    pub(crate) fn print(&self) {
        let mut stderr = Fenced::new(anstream::stderr());
        for diagnostic in self.diagnostics.iter().take(MAX_SHOWN) {
            let _ = writeln!(stderr, "{}\n", annotate(diagnostic));
        }
        if self.diagnostics.len() > MAX_SHOWN {
            let _ = writeln!(stderr, "and {} more errors", self.diagnostics.len() - MAX_SHOWN);
        }
    }
}

fn annotate(diagnostic: &Diagnostic) -> String {
    let path = diagnostic.file.as_ref().map(|file| visible::line(&file.to_string_lossy()));
    let source = diagnostic.file.as_ref().zip(diagnostic.position).and_then(|(file, position)| {
        let text = files::read_text(file).ok()?;
        let line = text.lines().nth(position.line - 1)?;
        let (before, rest) =
            line.split_at(line.char_indices().nth(position.column - 1).map_or(line.len(), |(at, _)| at));
        let (before, rest) = (visible::block(before), visible::block(rest));
        let word = rest.find([' ', ',', ':', ']', '}']).filter(|end| *end > 0).unwrap_or(rest.len());
        Some((before.len()..before.len() + word, before + &rest, position.line))
    });
    let mut group = Group::with_title(Level::ERROR.primary_title(visible::line(&diagnostic.message)));
    match (path, source, diagnostic.position) {
        (Some(path), Some((span, line, number)), _) => {
            let snippet = Snippet::source(line).line_start(number).path(path);
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(span)));
        }
        (Some(path), None, Some(position)) => {
            group = group.element(Origin::path(path).line(position.line).char_column(position.column))
        }
        (Some(path), None, None) => group = group.element(Origin::path(path)),
        (None, ..) => {}
    }
    let help = diagnostic.help.iter().map(|help| Level::HELP.message(visible::line(help)));
    Renderer::styled().render(&[group.elements(help)])
}

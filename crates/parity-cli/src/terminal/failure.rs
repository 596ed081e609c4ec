//! Shows a failure with the source line and the fix.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use parity_app::Failure;
use parity_files::{Diagnostic, files};
use parity_render::visible;

use super::fence::Fenced;

pub(crate) fn print_failure(failure: &Failure) {
    let mut stderr = Fenced::new(anstream::stderr());
    for diagnostic in failure.diagnostics.iter().take(Failure::MAX_SHOWN) {
        let _ = writeln!(stderr, "{}\n", annotate(diagnostic));
    }
    if failure.diagnostics.len() > Failure::MAX_SHOWN {
        let _ = writeln!(stderr, "and {} more errors", failure.diagnostics.len() - Failure::MAX_SHOWN);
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

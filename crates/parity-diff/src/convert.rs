//! Turns an artifact into the documents that it holds: what a command prints for it, or its members.

use std::fmt;
use std::sync::Arc;

use crate::read::{Conversion, MemberFormat};
use crate::{CompareOptions, Error, Format, Input, archive};

/// Runs the command of a format, which this crate cannot.
pub trait Converter: fmt::Debug + Send + Sync {
    /// What it prints for a file with this content. An error completes "the command …".
    fn convert(&self, command: &[String], content: &[u8]) -> Result<Arc<[u8]>, String>;
}

impl Conversion {
    /// `side` is 0 for legacy's output, and 1 for the candidate's.
    pub(crate) fn apply(
        &self,
        input: Input<'_>,
        side: usize,
        options: &CompareOptions<'_>,
    ) -> Result<Arc<[u8]>, Error> {
        let failed = |cause| Error::Command {
            command: self.command.join(" "),
            whose: ["legacy's", "the candidate's"][side],
            cause,
        };
        let content = input.load_unpacked()?.map_err(|damage| {
            failed(format!("was not run, because the file could not be unpacked: {damage}"))
        })?;
        let converter = options.converter.ok_or_else(|| failed("cannot be run here".to_owned()))?;
        let unpacked =
            input.packing()?.map(|it| format!("\nit was given the file with its {} unpacked", it.name()));
        match converter.convert(&self.command, &content) {
            // Two files of which it says nothing would be equal.
            Ok(printed) if printed.trim_ascii().is_empty() && !content.is_empty() => {
                Err(failed("printed nothing; it must print the content on stdout".to_owned()))
            }
            outcome => outcome.map_err(|cause| failed(cause + &unpacked.unwrap_or_default())),
        }
    }

    /// Gives `read` each side's files as the command prints them.
    pub(crate) fn with_all<T, const SIDES: usize>(
        &self,
        sides: [&[(String, Input<'_>)]; SIDES],
        options: &CompareOptions<'_>,
        read: impl FnOnce([Vec<(String, Input<'_>)>; SIDES]) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let each = sides.iter().enumerate().map(|(side, files)| {
            files.iter().map(|(_, input)| self.apply(*input, side, options)).collect::<Result<Vec<_>, _>>()
        });
        let printed = each.collect::<Result<Vec<_>, _>>()?;
        read(std::array::from_fn(|side| {
            let named = sides[side].iter().zip(&printed[side]);
            named.map(|((name, _), printed)| (name.clone(), Input::Bytes(printed))).collect()
        }))
    }
}

/// Calls `visit` with each document, its name within the artifact, and the terms on which it is read. Most artifacts
/// are one document with no name. So is one that cannot be opened, which the comparison reports.
pub fn each_document(
    input: Input<'_>,
    options: &CompareOptions<'_>,
    visit: &mut dyn FnMut(&[u8], Input<'_>, &CompareOptions<'_>),
) {
    match options.format {
        Format::Command(conversion) if let Ok(printed) = conversion.apply(input, 0, options) => {
            each_document(
                Input::Bytes(&printed),
                &CompareOptions { format: conversion.format, ..*options },
                visit,
            );
        }
        Format::Archive(formats) if let Ok(members) = archive::open(input, formats, &mut 0) => {
            for (name, bytes) in members.files() {
                let format = MemberFormat::of(formats, archive::path(name)).unwrap_or(Format::ExactText);
                each_document(
                    Input::Bytes(bytes),
                    &CompareOptions { format, ..*options },
                    &mut |inner, input, options| {
                        visit(&[b"/", name, inner].concat(), input, options);
                    },
                );
            }
        }
        _ => visit(&[], input, options),
    }
}

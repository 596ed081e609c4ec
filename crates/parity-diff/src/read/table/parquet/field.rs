//! The tree of a schema's fields, which puts a row together from its columns.

use std::ops::Range;

use ::parquet::basic::{ConvertedType, LogicalType, Repetition};
use ::parquet::schema::types::Type;

use super::super::{Failure, damaged, write};
use super::column::Column;
use super::value::Kind;

const MAX_DEPTH: usize = 64;

pub(super) struct Field {
    repetition: Repetition,
    /// The levels that a value has when this field is there, and when it repeats this field.
    defined_at: i16,
    repeated_at: i16,
    /// The columns under it.
    columns: Range<usize>,
    content: Content,
}

enum Content {
    Value(Kind),
    /// Each member with its name, and that name as a key of JSON.
    Record(Vec<(String, Vec<u8>, Field)>),
    /// A group that only holds a list, a map or an element. Writers name these differently.
    Wrapper(&'static str, Box<Field>),
}

/// What a group's holder makes of it.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Plain,
    Element,
    Entry,
}

impl Field {
    pub(super) fn root(schema: &Type) -> Result<Self, Failure> {
        Self::of(schema, Role::Plain, (0, 0, 0), 0)
    }

    /// `above` has its holder's two levels, and the number of its first column.
    fn of(described: &Type, role: Role, above: (i16, i16, usize), depth: usize) -> Result<Self, Failure> {
        let info = described.get_basic_info();
        let repetition =
            if depth > 0 && info.has_repetition() { info.repetition() } else { Repetition::REQUIRED };
        let defined_at = above.0 + i16::from(repetition != Repetition::REQUIRED);
        let repeated_at = above.1 + i16::from(repetition == Repetition::REPEATED);
        let mut columns = above.2..above.2 + usize::from(described.is_primitive());
        if described.is_primitive() {
            return Ok(Self {
                repetition,
                defined_at,
                repeated_at,
                columns,
                content: Content::Value(Kind::of(described)),
            });
        }
        if depth > MAX_DEPTH || (depth > 0 && described.get_fields().is_empty()) {
            return Err(damaged(format!("a group is empty, or nested deeper than the limit of {MAX_DEPTH}")));
        }
        let mut child = |child: &Type, role| {
            let field = Self::of(child, role, (defined_at, repeated_at, columns.end), depth + 1)?;
            columns.end = field.columns.end;
            Ok::<_, Failure>(field)
        };
        let is_list = info.converted_type() == ConvertedType::LIST
            || info.logical_type_ref() == Some(&LogicalType::List);
        let is_map = matches!(info.converted_type(), ConvertedType::MAP | ConvertedType::MAP_KEY_VALUE)
            || info.logical_type_ref() == Some(&LogicalType::Map);
        // Early writers made a list of records with no group around each element, and named it so.
        let is_element =
            role == Role::Element && described.name() != "array" && !described.name().ends_with("_tuple");
        let content = match described.get_fields() {
            [only] if is_element => Content::Wrapper("", child(only, Role::Plain)?.into()),
            [only] if is_list && depth > 0 => Content::Wrapper("", child(only, Role::Element)?.into()),
            [only] if is_map && role != Role::Entry && depth > 0 => {
                Content::Wrapper("map ", child(only, Role::Entry)?.into())
            }
            all => {
                let mut usual = ["key", "value"].into_iter().filter(|_| role == Role::Entry);
                let members = all.iter().map(|it| {
                    let name = usual.next().unwrap_or(it.name());
                    Ok((name.to_owned(), write::key(name), child(it, Role::Plain)?))
                });
                Content::Record(members.collect::<Result<_, Failure>>()?)
            }
        };
        Ok(Self { repetition, defined_at, repeated_at, columns, content })
    }

    /// The name and the type of each member. Whether one may be null is no part of its type.
    pub(super) fn types(&self) -> impl Iterator<Item = (&str, String)> {
        let members = if let Content::Record(members) = &self.content { &members[..] } else { &[] };
        members.iter().map(|(name, _, field)| (name.as_str(), field.type_name()))
    }

    fn type_name(&self) -> String {
        let name = match &self.content {
            Content::Value(kind) => kind.to_string(),
            Content::Wrapper(word, inner) => format!("{word}{}", inner.type_name()),
            Content::Record(_) => {
                let mut members: Vec<_> =
                    self.types().map(|(name, kind)| format!("{name}: {kind}")).collect();
                members.sort();
                format!("{{{}}}", members.join(", "))
            }
        };
        if self.repetition == Repetition::REPEATED { format!("[{name}]") } else { name }
    }

    /// Writes its next value as JSON.
    pub(super) fn write(&self, all: &mut [Column], out: &mut Vec<u8>) -> Result<(), Failure> {
        let (first, repeats) = (self.columns.start, self.repetition == Repetition::REPEATED);
        if self.repetition != Repetition::REQUIRED
            && all[first].levels()?.is_none_or(|it| it.definition < self.defined_at)
        {
            out.extend_from_slice(if repeats { b"[]" } else { b"null" });
            return all[self.columns.clone()].iter_mut().try_for_each(|column| column.take(false).map(drop));
        }
        out.extend(repeats.then_some(b'['));
        self.write_content(all, out)?;
        while repeats && all[first].levels()?.is_some_and(|it| it.repetition == self.repeated_at) {
            out.push(b',');
            self.write_content(all, out)?;
        }
        out.extend(repeats.then_some(b']'));
        Ok(())
    }

    fn write_content(&self, all: &mut [Column], out: &mut Vec<u8>) -> Result<(), Failure> {
        match &self.content {
            Content::Value(_) => out.extend_from_slice(all[self.columns.start].take(true)?),
            Content::Wrapper(_, inner) => inner.write(all, out)?,
            Content::Record(members) => {
                out.push(b'{');
                for (index, (_, key, field)) in members.iter().enumerate() {
                    out.extend((index > 0).then_some(b','));
                    out.extend_from_slice(key);
                    field.write(all, out)?;
                }
                out.push(b'}');
            }
        }
        Ok(())
    }
}

//! The units of durations. Parquet stores those as plain integers, and Arrow keeps the unit in its own schema.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

pub(super) const SCHEMA_KEY: &str = "ARROW:schema";
/// The numbers that Arrow's `Message.fbs` and `Schema.fbs` give to their fields, and to the type.
const HEADER: usize = 2;
const FIELDS: usize = 1;
const NAME: usize = 0;
const TYPE_KIND: usize = 2;
const TYPE: usize = 3;
const UNIT: usize = 0;
const DURATION: u8 = 18;
const UNITS: [&str; 4] = ["seconds", "milliseconds", "microseconds", "nanoseconds"];
/// A mark and a length come before the message.
const PREFIX_BYTES: usize = 8;

/// The name and the unit of each column that is a duration.
pub(super) fn units(encoded: &str) -> Option<Vec<(Vec<u8>, &'static str)>> {
    let bytes = STANDARD.decode(encoded).ok()?;
    let buffer = FlatBuffer(bytes.get(PREFIX_BYTES..)?);
    let list = buffer.child(buffer.child(buffer.follow(0)?, HEADER)?, FIELDS)?;
    let unit_of = |index: usize| {
        let field = buffer.follow(list + 4 + 4 * index)?;
        buffer.byte(field, TYPE_KIND).filter(|kind| *kind == DURATION)?;
        // The default is left out.
        let unit = UNITS.get(usize::from(buffer.byte(buffer.child(field, TYPE)?, UNIT).unwrap_or(1)))?;
        let name = buffer.child(field, NAME)?;
        Some((buffer.0.get(name + 4..name + 4 + buffer.word(name)? as usize)?.to_vec(), *unit))
    };
    Some((0..bytes.len().min(buffer.word(list)? as usize)).filter_map(unit_of).collect())
}

/// Its tables are known by their offsets.
struct FlatBuffer<'b>(&'b [u8]);

impl FlatBuffer<'_> {
    fn word(&self, at: usize) -> Option<u32> {
        Some(u32::from_le_bytes(*self.0.get(at..)?.first_chunk()?))
    }

    fn follow(&self, at: usize) -> Option<usize> {
        Some(at + self.word(at)? as usize)
    }

    fn field(&self, table: usize, number: usize) -> Option<usize> {
        let offsets = self.0.get(table.checked_add_signed(-(self.word(table)?.cast_signed() as isize))?..)?;
        let short = |at: usize| Some(usize::from(u16::from_le_bytes(*offsets.get(at..)?.first_chunk()?)));
        let slot = Some(4 + 2 * number).filter(|slot| Some(*slot) < short(0))?;
        short(slot).filter(|offset| *offset > 0).map(|offset| table + offset)
    }

    fn child(&self, table: usize, number: usize) -> Option<usize> {
        self.follow(self.field(table, number)?)
    }

    fn byte(&self, table: usize, number: usize) -> Option<u8> {
        self.0.get(self.field(table, number)?).copied()
    }
}

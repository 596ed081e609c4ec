//! Parquet's logical types, and their values as JSON with every digit kept.

use std::fmt;
use std::io::Write;

use ::parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type as Physical};
use ::parquet::schema::types::Type;
use bigdecimal::num_bigint::{BigInt, Sign};

use super::super::write;

const JULIAN_DAY_OF_1970: i128 = 2_440_588;
const SECONDS_IN_A_DAY: i128 = 86_400;
/// More than any writer uses.
const MAX_SCALE: i32 = 1000;

#[derive(Clone, Copy)]
pub(super) enum Stored<'v> {
    Bool(bool),
    Int32(i32),
    Int64(i64),
    Int96(&'v [u32]),
    Float(f32),
    Double(f64),
    Bytes(&'v [u8]),
}

/// The same for the old and the new way to declare one type.
pub(super) enum Kind {
    Integer {
        bits: i8,
        is_signed: bool,
    },
    Decimal {
        precision: i32,
        scale: usize,
    },
    Date,
    /// Each with the number of digits after the seconds. Writers mark a time of day as UTC or not at will.
    Time(u32),
    Timestamp {
        digits: u32,
        is_utc: bool,
    },
    Uuid,
    /// Its values are written as they are stored.
    Other(String),
}

impl Kind {
    pub(super) fn of(described: &Type) -> Self {
        let (info, physical) = (described.get_basic_info(), described.get_physical_type());
        let digits = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => 3,
            TimeUnit::MICROS => 6,
            TimeUnit::NANOS => 9,
        };
        let integer = |bits, is_signed| Self::Integer { bits, is_signed };
        let other = |name: &dyn fmt::Debug| Self::Other(format!("{name:?}").to_lowercase());
        match (info.logical_type_ref(), info.converted_type()) {
            (Some(LogicalType::Integer(it)), _) => integer(it.bit_width, it.is_signed),
            (Some(LogicalType::Time(it)), _) => Self::Time(digits(&it.unit)),
            (Some(LogicalType::Timestamp(it)), _) => {
                Self::Timestamp { digits: digits(&it.unit), is_utc: it.is_adjusted_to_u_t_c }
            }
            (Some(LogicalType::Uuid), _) => Self::Uuid,
            (Some(LogicalType::Date), _) | (None, ConvertedType::DATE) => Self::Date,
            (Some(LogicalType::Decimal(_)), _) | (None, ConvertedType::DECIMAL)
                if (0..=MAX_SCALE).contains(&described.get_scale()) =>
            {
                Self::Decimal { precision: described.get_precision(), scale: described.get_scale() as usize }
            }
            (Some(logical), _) => other(logical),
            (None, ConvertedType::UTF8) => other(&LogicalType::String),
            (None, ConvertedType::TIME_MILLIS) => Self::Time(3),
            (None, ConvertedType::TIME_MICROS) => Self::Time(6),
            (None, ConvertedType::TIMESTAMP_MILLIS) => Self::Timestamp { digits: 3, is_utc: true },
            (None, ConvertedType::TIMESTAMP_MICROS) => Self::Timestamp { digits: 6, is_utc: true },
            (None, ConvertedType::INT_8) => integer(8, true),
            (None, ConvertedType::INT_16) => integer(16, true),
            (None, ConvertedType::UINT_8) => integer(8, false),
            (None, ConvertedType::UINT_16) => integer(16, false),
            (None, ConvertedType::UINT_32) => integer(32, false),
            (None, ConvertedType::UINT_64) => integer(64, false),
            (None, ConvertedType::NONE | ConvertedType::INT_32 | ConvertedType::INT_64) => match physical {
                Physical::INT32 => integer(32, true),
                Physical::INT64 => integer(64, true),
                Physical::INT96 => Self::Timestamp { digits: 9, is_utc: false },
                Physical::BYTE_ARRAY | Physical::FIXED_LEN_BYTE_ARRAY => Self::Other("binary".to_owned()),
                _ => other(&physical),
            },
            (None, converted) => other(&converted),
        }
    }

    pub(super) fn write(&self, stored: Stored<'_>, out: &mut Vec<u8>) {
        let is_unsigned = matches!(self, Self::Integer { is_signed: false, .. });
        let number: i128 = match stored {
            Stored::Bool(value) => return out.extend_from_slice(if value { b"true" } else { b"false" }),
            Stored::Float(value) => return float(value.into(), &value, out),
            Stored::Double(value) => return float(value, &value, out),
            Stored::Bytes(bytes) => return self.write_bytes(bytes, out),
            Stored::Int32(value) if is_unsigned => value.cast_unsigned().into(),
            Stored::Int64(value) if is_unsigned => value.cast_unsigned().into(),
            Stored::Int32(value) => value.into(),
            Stored::Int64(value) => value.into(),
            Stored::Int96(parts) => {
                let [low, high, day]: [i128; 3] =
                    [parts[0].into(), parts[1].cast_signed().into(), parts[2].cast_signed().into()];
                (day - JULIAN_DAY_OF_1970) * SECONDS_IN_A_DAY * 1_000_000_000 + (high << 32) + low
            }
        };
        let _ = match *self {
            Self::Decimal { scale, .. } => {
                return write::decimal(number < 0, number.abs().to_string().as_bytes(), scale, out);
            }
            Self::Date => write!(out, "\"{}\"", date(number)),
            Self::Time(digits) => write!(out, "\"{}\"", time(number, digits)),
            Self::Timestamp { digits, is_utc } => {
                let day = SECONDS_IN_A_DAY * 10i128.pow(digits);
                let (date, time) = (date(number.div_euclid(day)), time(number.rem_euclid(day), digits));
                write!(out, "\"{date}T{time}{}\"", if is_utc { "Z" } else { "" })
            }
            _ => write!(out, "{number}"),
        };
    }

    fn write_bytes(&self, bytes: &[u8], out: &mut Vec<u8>) {
        match *self {
            Self::Decimal { scale, .. } => {
                let number = BigInt::from_signed_bytes_be(bytes);
                write::decimal(
                    number.sign() == Sign::Minus,
                    number.magnitude().to_string().as_bytes(),
                    scale,
                    out,
                );
            }
            Self::Uuid if bytes.len() == 16 => {
                let parts = [0..4, 4..6, 6..8, 8..10, 10..16].map(|part| hex::encode(&bytes[part]));
                write::string(parts.join("-").as_bytes(), out);
            }
            _ => write::string(bytes, out),
        }
    }
}

/// It is part of a difference's identity.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer { bits, is_signed } => write!(f, "{}int{bits}", if *is_signed { "" } else { "u" }),
            Self::Decimal { precision, scale } => write!(f, "decimal({precision}, {scale})"),
            Self::Date => f.write_str("date"),
            Self::Time(digits) => write!(f, "time({digits})"),
            Self::Timestamp { digits, is_utc } => {
                write!(f, "timestamp({digits}){}", if *is_utc { " in UTC" } else { "" })
            }
            Self::Uuid => f.write_str("uuid"),
            Self::Other(name) => f.write_str(name),
        }
    }
}

/// `shortest` has the fewest digits that give this value back in its own width.
fn float(value: f64, shortest: &dyn fmt::Debug, out: &mut Vec<u8>) {
    let _ = match value {
        f64::INFINITY => write!(out, "Infinity"),
        f64::NEG_INFINITY => write!(out, "-Infinity"),
        _ => write!(out, "{shortest:?}"),
    };
}

/// Libraries of dates stop at the year 9999, and writers use the extremes for "never".
fn date(days_since_1970: i128) -> String {
    // Years are counted from 1 March, in eras of 400.
    let days = days_since_1970 + 719_468;
    let (era, day_of_era) = (days.div_euclid(146_097), days.rem_euclid(146_097) as i64);
    let year = (day_of_era - day_of_era / 1460 + day_of_era / 36_524 - day_of_era / 146_096) / 365;
    let day_of_year = day_of_era - (365 * year + year / 4 - year / 100);
    let month = (5 * day_of_year + 2) / 153;
    let day = day_of_year - (153 * month + 2) / 5 + 1;
    format!("{:04}-{:02}-{day:02}", era * 400 + i128::from(year + month / 10), (month + 2) % 12 + 1)
}

fn time(units: i128, digits: u32) -> String {
    let (sign, second) = (if units < 0 { "-" } else { "" }, 10i128.pow(digits));
    let (seconds, fraction, digits) = (units.abs() / second, units.abs() % second, digits as usize);
    format!("{sign}{:02}:{:02}:{:02}.{fraction:0digits$}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

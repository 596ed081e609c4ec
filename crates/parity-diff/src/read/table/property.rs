//! What a table's file says besides its rows, such as its delimiter or the type of a column.

/// The two sides must agree on each.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Property {
    pub(crate) subject: Subject,
    /// The column that it is about, if any. A rule that ignores the column ignores this too.
    pub(crate) column: Option<Vec<u8>>,
    pub(crate) value: Vec<u8>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subject {
    Encoding,
    Title,
    Delimiter,
    DecimalMark,
    LineEnds,
    /// It differs even from itself.
    WrongLength,
    Type,
    PlusSign,
    MinusSign,
}

impl Property {
    pub(crate) fn new(subject: Subject, value: impl Into<Vec<u8>>) -> Self {
        Self { subject, column: None, value: value.into() }
    }

    pub(crate) fn of_column(self, column: impl Into<Vec<u8>>) -> Self {
        Self { column: Some(column.into()), ..self }
    }
}

impl Subject {
    /// It is part of a difference's identity, so it may never change.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Encoding => "the encoding",
            Self::Title => "the lines above the header",
            Self::Delimiter => "the delimiter",
            Self::DecimalMark => "the decimal mark",
            Self::LineEnds => "the line ends",
            Self::WrongLength => "records whose length is not the layout's",
            Self::Type => "the column's type",
            Self::PlusSign => "how a positive number's sign is written",
            Self::MinusSign => "how a negative number's sign is written",
        }
    }

    /// Whether a side shows it only if it happens to have such a value, so that its absence says nothing.
    pub(crate) fn is_incidental(self) -> bool {
        !matches!(self, Self::Title | Self::WrongLength | Self::Type)
    }
}

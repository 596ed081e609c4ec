//! The table of natures. A new one is a line here, and the test that finds it.

macro_rules! natures {
    ($($variant:ident $name:literal $phrase:literal,)*) => {
        /// What sort of change a difference is. The later in this list, the more it changes what is said,
        /// and a difference that is of several natures has the last of them.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Nature {
            $(#[doc = $phrase] $variant,)*
        }

        impl Nature {
            /// As a report spells it.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// What a person would say of it.
            pub fn phrase(self) -> &'static str {
                match self {
                    $(Self::$variant => $phrase,)*
                }
            }
        }
    };
}

natures! {
    LineEnds "line-ends" "line ends differ between CRLF and LF",
    LastNewline "last-newline" "only one side ends its last line",
    TrailingSpace "trailing-space" "white space differs at the ends of lines",
    BlankLines "blank-lines" "blank lines differ",
    Spacing "spacing" "the spacing within lines differs",
    Indentation "indentation" "indentation differs",
    LineBreaks "line-breaks" "lines are broken in other places",
    KeyOrder "key-order" "the keys of objects come in another order",
    Escapes "escapes" "the same strings are escaped differently",
    NumberSpelling "number-spelling" "the same numbers are spelled differently",
    FileTime "file-time" "files have other modification times",
    FileMode "file-mode" "files have other permissions",
    FileOwner "file-owner" "files have other owners",
    HardLinks "hard-links" "other files are hard links to each other",
    AccessList "access-list" "files have other access control lists",
    ExtendedAttributes "extended-attributes" "files have other extended attributes",
    Message "message" "messages are worded differently",
    LineOrder "line-order" "the same lines come in another order",
    ItemOrder "item-order" "the items of a list come in another order",
    Commas "commas" "commas differ",
    Quotes "quotes" "quotation marks differ",
    Brackets "brackets" "brackets differ",
    Backslashes "backslashes" "backslashes differ",
    Punctuation "punctuation" "punctuation differs",
    SpaceInValue "space-in-value" "white space differs inside a word or a string",
    NumberInString "number-in-string" "numbers inside strings are spelled differently",
    LeadingZeros "leading-zeros" "numbers have other leading zeros",
    LetterCase "letter-case" "letters differ in case",
    WordOrder "word-order" "the values within a line come in another order",
    Precision "precision" "fractions differ in their last digits",
    LargeNumber "large-number" "very large numbers differ in their last digits",
    Sign "sign" "numbers have the other sign",
    Number "number" "numbers have other values",
    CharacterOrder "character-order" "the same characters come in another order",
    NonAscii "non-ascii" "characters outside ASCII differ",
    TextAdded "text-added" "the candidate adds text to a line or a string",
    TextLost "text-lost" "the candidate drops text from a line or a string",
    ExtraField "extra-field" "the candidate adds a field",
    MissingField "missing-field" "the candidate leaves out a field",
    ExtraItem "extra-item" "the candidate adds an item to a list",
    MissingItem "missing-item" "the candidate leaves out an item of a list",
    ExtraLines "extra-lines" "the candidate adds lines",
    MissingLines "missing-lines" "the candidate leaves out lines",
    Boolean "boolean" "true and false are swapped",
    Null "null" "one side has null where the other has a value",
    Type "type" "a value has another type",
    Text "text" "the text differs",
    ErrorForValue "error-for-value" "the candidate gives an error message where legacy gives a value",
    ValueForError "value-for-error" "the candidate gives a value where legacy gives an error message",
    Binary "binary" "binary content differs",
    Unreadable "unreadable" "the candidate's output is not in legacy's format",
    OnlyCandidateWrites "only-candidate-writes" "only the candidate writes anything",
    OnlyLegacyWrites "only-legacy-writes" "the candidate writes nothing",
    FileKind "file-kind" "a path is another kind of file, or links elsewhere",
    ExtraFile "extra-file" "only the candidate has a file",
    MissingFile "missing-file" "only legacy has a file",
}

impl Nature {
    /// Whether both sides say the same, and only write it differently.
    pub fn is_of_form(self) -> bool {
        self <= Self::NumberSpelling
    }

    pub(super) fn is_white_space(self) -> bool {
        self <= Self::LineBreaks
    }
}

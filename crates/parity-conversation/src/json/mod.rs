//! JSON that keeps its numbers as they were written and its keys in order, since a tool's arguments must arrive unchanged.

mod text;

use std::ops::Index;

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Json {
    #[default]
    Null,
    Bool(bool),
    Number(String),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

/// An object from `"key": value` pairs.
macro_rules! object {
    ($($key:literal: $value:expr),* $(,)?) => {
        $crate::json::Json::Object(vec![$(($key.to_owned(), $crate::json::Json::from($value))),*])
    };
}
pub(crate) use object;

/// An empty list.
pub(crate) const NONE: Json = Json::List(Vec::new());
static NULL: Json = Json::Null;

impl Json {
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub(crate) fn as_u64(&self) -> Option<u64> {
        if let Self::Number(number) = self { number.parse().ok() } else { None }
    }

    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn members(&self) -> &[(String, Self)] {
        if let Self::Object(members) = self { members } else { &[] }
    }

    pub(crate) fn is_object(&self) -> bool {
        matches!(self, Self::Object(_))
    }

    pub(crate) fn is_text(&self) -> bool {
        matches!(self, Self::Text(_))
    }

    pub(crate) fn is_list(&self) -> bool {
        matches!(self, Self::List(_))
    }

    /// Whether it says nothing, as null, `""` and `{"a": []}` do.
    pub(crate) fn is_blank(&self) -> bool {
        match self {
            Self::Null => true,
            Self::Bool(_) | Self::Number(_) => false,
            Self::Text(text) => text.is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Object(members) => members.iter().all(|(_, value)| value.is_blank()),
        }
    }

    /// The member with this key, which is added as null if it is absent. What is no object becomes one.
    pub(crate) fn entry(&mut self, key: &str) -> &mut Self {
        if !self.is_object() {
            *self = Self::Object(Vec::new());
        }
        let Self::Object(members) = self else { return self };
        let at = members.iter().position(|(name, _)| name == key).unwrap_or_else(|| {
            members.push((key.to_owned(), Self::Null));
            members.len() - 1
        });
        &mut members[at].1
    }

    pub(crate) fn set(&mut self, key: &str, value: impl Into<Self>) {
        *self.entry(key) = value.into();
    }

    #[must_use]
    pub(crate) fn with(mut self, key: &str, value: impl Into<Self>) -> Self {
        self.set(key, value);
        self
    }

    /// What is no list becomes one.
    pub(crate) fn push(&mut self, item: Self) {
        match self {
            Self::List(items) => items.push(item),
            _ => *self = Self::List(vec![item]),
        }
    }

    /// Removes the value at a path such as `a.b` if it `fits`, and with it each object that this leaves empty.
    pub(crate) fn take_if(&mut self, path: &str, fits: impl Fn(&Self) -> bool) -> Option<Self> {
        let Self::Object(members) = self else { return None };
        let (key, rest) = path.split_once('.').map_or((path, None), |(key, rest)| (key, Some(rest)));
        let at = members.iter().position(|(name, _)| name == key)?;
        let Some(rest) = rest else { return fits(&members[at].1).then(|| members.remove(at).1) };
        let taken = members[at].1.take_if(rest, fits)?;
        if members[at].1.members().is_empty() {
            members.remove(at);
        }
        Some(taken)
    }

    pub(crate) fn take(&mut self, path: &str) -> Option<Self> {
        self.take_if(path, |_| true)
    }

    pub(crate) fn take_text(&mut self, path: &str) -> Option<String> {
        if let Self::Text(text) = self.take_if(path, Self::is_text)? { Some(text) } else { None }
    }

    pub(crate) fn take_list(&mut self, path: &str) -> Option<Vec<Self>> {
        if let Self::List(items) = self.take_if(path, Self::is_list)? { Some(items) } else { None }
    }

    /// Removes its `type` if that is `kind`, and says whether it was.
    pub(crate) fn take_type(&mut self, kind: &str) -> bool {
        self.take_if("type", |found| *found == kind).is_some()
    }
}

/// What is absent reads as null.
impl Index<&str> for Json {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        self.members().iter().find(|(name, _)| name == key).map_or(&NULL, |(_, value)| value)
    }
}

impl Index<usize> for Json {
    type Output = Self;

    fn index(&self, at: usize) -> &Self {
        self.items().get(at).unwrap_or(&NULL)
    }
}

impl PartialEq<&str> for Json {
    fn eq(&self, text: &&str) -> bool {
        self.as_str() == Some(text)
    }
}

macro_rules! conversions {
    ($($type:ty => $convert:expr,)*) => {$(
        impl From<$type> for Json {
            fn from(value: $type) -> Self {
                $convert(value)
            }
        }
    )*};
}

conversions! {
    bool => Json::Bool,
    u64 => |number: u64| Json::Number(number.to_string()),
    String => Json::Text,
    &str => |text: &str| Json::Text(text.to_owned()),
    Vec<Json> => Json::List,
    &Json => Json::clone,
}

impl<T: Into<Json>> From<Option<T>> for Json {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

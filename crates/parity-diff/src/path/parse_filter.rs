//! Reads the condition of a filter, and checks its types as the RFC requires.

use super::filter::{Comparison, Condition, Operand, Query, TextTest};
use super::parse::{Cursor, Parsed};
use super::{Segment, Selector, advice};

const MAX_DEPTH: usize = 32;
/// Longer signs first, since the shorter ones begin them.
const COMPARISONS: [(&str, Comparison); 6] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::Unequal),
    ("<=", Comparison::AtMost),
    (">=", Comparison::AtLeast),
    ("<", Comparison::Less),
    (">", Comparison::Greater),
];

impl Cursor<'_> {
    pub(super) fn condition(&mut self) -> Parsed<Condition> {
        self.nested(|cursor| {
            let all = |cursor: &mut Self| cursor.joined("&&", Self::basic).map(Condition::All);
            cursor.joined("||", all).map(Condition::Any)
        })
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            return Err(self.fault(format!("this is nested deeper than the limit of {MAX_DEPTH}")));
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    fn joined(
        &mut self,
        sign: &str,
        read: impl Fn(&mut Self) -> Parsed<Condition>,
    ) -> Parsed<Vec<Condition>> {
        let mut parts = vec![read(self)?];
        while self.eat_token(sign) {
            parts.push(read(self)?);
        }
        Ok(parts)
    }

    fn basic(&mut self) -> Parsed<Condition> {
        let negated = self.eat_token("!");
        let condition = if self.eat_token("(") {
            let inner = self.condition()?;
            self.close()?;
            inner
        } else if let Some(name) = ["match(", "search("].into_iter().find(|name| self.eat(name)) {
            self.text_test(name == "match(")?
        } else {
            self.test_or_comparison(negated)?
        };
        Ok(if negated { Condition::Not(Box::new(condition)) } else { condition })
    }

    fn text_test(&mut self, whole: bool) -> Parsed<Condition> {
        let text = self.single()?;
        if !self.eat_token(",") {
            return Err(self.fault("expected `,` and a pattern"));
        }
        self.blanks();
        let start = self.at;
        let test = TextTest::new(text, self.single()?, whole).map_err(|cause| self.fault_at(start, cause))?;
        self.close()?;
        Ok(Condition::Text(Box::new(test)))
    }

    fn test_or_comparison(&mut self, negated: bool) -> Parsed<Condition> {
        let start = self.at;
        let left = self.operand()?;
        match (COMPARISONS.into_iter().find(|(sign, _)| self.eat_token(sign)), left) {
            (Some(_), _) if negated => {
                Err(self.fault_at(start, "a comparison after `!` stands in parentheses: `!(@.a == 1)`"))
            }
            (Some((_, comparison)), left) => {
                Ok(Condition::Compare(self.singular(left, start)?, comparison, self.single()?))
            }
            (None, Operand::Query(query)) => Ok(Condition::Exists(query)),
            (None, _) => Err(self.unexpected("a value is no test by itself; compare it, as with `== 1`")),
        }
    }

    /// An operand that gives at most one value.
    fn single(&mut self) -> Parsed<Operand> {
        self.blanks();
        let start = self.at;
        let operand = self.operand()?;
        self.singular(operand, start)
    }

    fn singular(&self, operand: Operand, start: usize) -> Parsed<Operand> {
        let selects_one = |segment: &Segment| {
            !segment.descends && matches!(segment.selectors[..], [Selector::Name(_) | Selector::Index(_)])
        };
        match &operand {
            Operand::Query(query) if !query.segments.iter().all(selects_one) => {
                let cause = "this may select several values, and only one can be compared; to test whether \
                             any fits, write a filter in it, as in `@.tags[?@ == 'a']`";
                Err(self.fault_at(start, cause))
            }
            _ => Ok(operand),
        }
    }

    fn operand(&mut self) -> Parsed<Operand> {
        let start = self.at;
        if self.rest().starts_with(['@', '$']) {
            return self.query().map(Operand::Query);
        }
        if let Some(text) = self.string()? {
            return Ok(Operand::String(text));
        }
        let word = self.take(|character| character.is_ascii_alphanumeric() || "_+-.".contains(character));
        match word {
            "null" => Ok(Operand::Null),
            "true" | "false" => Ok(Operand::Bool(word == "true")),
            "length" | "count" | "value" if self.eat("(") => self.nested(|cursor| {
                let function = match word {
                    "length" => Operand::Length(Box::new(cursor.single()?)),
                    "count" => Operand::Count(cursor.query()?),
                    _ => Operand::Value(cursor.query()?),
                };
                cursor.close().map(|()| function)
            }),
            "length" | "count" | "value" | "match" | "search" if self.rest().starts_with(char::is_whitespace) => {
                Err(self.fault(format!("no blank may follow a function's name; write `{word}(`")))
            }
            "match" | "search" => Err(self.fault_at(start, format!("`{word}(…)` is a test, and gives no value"))),
            _ if word.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)) => {
                let number = || Ok(Operand::Number(word.to_owned()));
                advice::for_number(word).map_or_else(number, |cause| Err(self.fault_at(start, cause)))
            }
            _ if !word.is_empty() && self.rest().starts_with('(') => Err(self.fault_at(
                start,
                format!("there is no function `{word}`; there are `length`, `count`, `value`, `match` and `search`"),
            )),
            _ => {
                self.at = start;
                Err(self.unexpected("expected `@.field`, a number, or text in quotes"))
            }
        }
    }

    fn query(&mut self) -> Parsed<Query> {
        let from_root = self.eat_token("$");
        if !from_root {
            self.expect("@", "expected a path that begins with `@` or `$`")?;
        }
        self.saw_root |= from_root;
        Ok(Query { from_root, segments: self.segments()? })
    }

    fn close(&mut self) -> Parsed<()> {
        if self.eat_token(")") { Ok(()) } else { Err(self.unexpected("expected `)`")) }
    }
}

//! Splits SQL into tokens and statements, without parsing it.

use std::ops::Range;

/// The keywords that are values, and so differ from the same words in quotes.
const VALUES: [&str; 6] = ["null", "true", "false", "current_time", "current_date", "current_timestamp"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Sqlite,
    Postgres,
}

pub(crate) fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// The next statement from this offset on. A line that begins with a backslash is one, as it is to psql.
pub(crate) fn statement(text: &str, from: usize, dialect: Dialect) -> Option<Range<usize>> {
    let first = token(text, from, dialect)?;
    if text[first.clone()] == *"\\" {
        return Some(first.start..first.start + through(&text[first.start..], 0, "\n"));
    }
    let creates = text[first.clone()].eq_ignore_ascii_case("create");
    let (mut end, mut depth, mut is_in_body, mut previous) = (first.start, 0, false, "");
    while let Some(next) = token(text, end, dialect) {
        end = next.end;
        let word = &text[next];
        let is = |one: &str, other: &str| one.eq_ignore_ascii_case(other);
        // The body of a trigger, or of a function in standard SQL, has statements of its own.
        let opens_body = match dialect {
            Dialect::Sqlite => {
                is(word, "trigger") && ["create", "temp", "temporary"].iter().any(|it| is(previous, it))
            }
            Dialect::Postgres => is(previous, "begin") && is(word, "atomic"),
        };
        match word {
            "(" => depth += 1,
            ")" => depth -= 1,
            ";" if depth <= 0 && !is_in_body => break,
            _ if creates && opens_body => is_in_body = true,
            _ if previous == ";" && is(word, "end") => is_in_body = false,
            _ => {}
        }
        previous = word;
    }
    Some(first.start..end)
}

/// One spelling for SQLite statements that differ only in blanks, comments, case and the quotes around names.
pub(crate) fn normalised(text: &str) -> String {
    let first = token(text, 0, Dialect::Sqlite);
    let tokens = std::iter::successors(first, |last| token(text, last.end, Dialect::Sqlite));
    let words = Vec::from_iter(tokens.map(|place| &text[place]));
    let (mut result, names) = (String::new(), declared_names(&words));
    for (at, word) in words.iter().enumerate() {
        let is_joined = result.is_empty() || result.ends_with(['(', '.']) || [",", ")", "."].contains(word);
        result += if is_joined { "" } else { " " };
        let follows = |back: usize, keyword| at >= back && is_among(words[at - back], &[keyword]);
        let is_default = follows(1, "default") && !follows(2, "set");
        let is_bare_name = word.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && !is_among(word, &VALUES)
            && !words.get(at + 1).is_some_and(|next| next.starts_with('\''));
        result += &match unquoted(word).filter(|name| !name.is_empty() && name.bytes().all(is_in_word)) {
            // As a default, a name is a string.
            Some(name) if is_default => format!("'{name}'"),
            None if is_default && is_bare_name => format!("'{word}'"),
            Some(name) if is_among(name, &VALUES) || name.as_bytes()[0].is_ascii_digit() => {
                format!("\"{name}\"")
            }
            Some(name) if names.contains(&name.to_ascii_lowercase()) => name.to_ascii_lowercase(),
            // Its case stays, since SQLite takes it for a string if no column has that name.
            Some(name) => name.to_owned(),
            None if word.starts_with(['\'', '"', '`', '[']) => (*word).to_owned(),
            None => word.to_ascii_lowercase(),
        };
    }
    result
}

fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|it| word.eq_ignore_ascii_case(it))
}

fn unquoted(word: &str) -> Option<&str> {
    word.strip_prefix(['"', '`', '['])?.strip_suffix(['"', '`', ']'])
}

/// In lower case, the words that stand where only a name can: after certain keywords, and first in each item of a table's or an index's list.
fn declared_names(words: &[&str]) -> Vec<String> {
    let has_list = words.iter().take(3).any(|word| is_among(word, &["table", "index"]));
    let (mut names, mut depth, mut lists) = (Vec::new(), 0, 0);
    for pair in words.windows(2) {
        depth += i32::from(pair[0] == "(") - i32::from(pair[0] == ")");
        lists += usize::from(pair[0] == "(" && depth == 1);
        let begins_item = has_list && lists == 1 && depth == 1 && ["(", ","].contains(&pair[0]);
        let follows_keyword =
            is_among(pair[0], &["table", "index", "view", "trigger", "references", "constraint"])
                || (has_list && is_among(pair[0], &["on", "exists"]));
        if begins_item || follows_keyword {
            names.push(unquoted(pair[1]).unwrap_or(pair[1]).to_ascii_lowercase());
        }
    }
    names
}

/// The next word, quoted text or sign from this offset on.
fn token(text: &str, mut from: usize, dialect: Dialect) -> Option<Range<usize>> {
    let is_postgres = dialect == Dialect::Postgres;
    loop {
        let rest = &text[from..];
        let length = match rest.as_bytes() {
            [] => return None,
            [blank, ..] if blank.is_ascii_whitespace() => Err(1),
            [b'-', b'-', ..] => Err(through(rest, 2, "\n")),
            [b'/', b'*', ..] => Err(comment(rest.as_bytes(), is_postgres)),
            [b'e' | b'E', b'\'', ..] if is_postgres => Ok(1 + quoted(&rest.as_bytes()[1..], true)),
            [b'\'' | b'"', ..] => Ok(quoted(rest.as_bytes(), false)),
            [b'`', ..] if !is_postgres => Ok(quoted(rest.as_bytes(), false)),
            [b'[', ..] if !is_postgres => Ok(through(rest, 1, "]")),
            [b'$', after @ ..] if is_postgres => {
                let tag = after.iter().take_while(|byte| is_in_word(**byte) && **byte != b'$').count();
                Ok(if after.get(tag) == Some(&b'$') { through(rest, tag + 2, &rest[..tag + 2]) } else { 1 })
            }
            bytes => Ok(bytes.iter().take_while(|byte| is_in_word(**byte)).count().max(1)),
        };
        match length {
            Ok(length) => return Some(from..from + length),
            Err(skipped) => from += skipped,
        }
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"_$".contains(&byte)
}

/// The length up to the end of the first `closer` after `skipped` bytes, or of all the text.
fn through(text: &str, skipped: usize, closer: &str) -> usize {
    text[skipped..].find(closer).map_or(text.len(), |at| skipped + at + closer.len())
}

fn quoted(bytes: &[u8], has_escapes: bool) -> usize {
    let mut at = 1;
    while let Some(byte) = bytes.get(at) {
        let is_quote = *byte == bytes[0];
        if is_quote && bytes.get(at + 1) != Some(byte) {
            return at + 1;
        }
        at += if is_quote || (has_escapes && *byte == b'\\') { 2 } else { 1 };
    }
    bytes.len()
}

fn comment(bytes: &[u8], nests: bool) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < bytes.len() {
        match &bytes[at..] {
            [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
            [b'/', b'*', ..] if nests => (at, depth) = (at + 2, depth + 1),
            _ => at += 1,
        }
    }
    at
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn splits(dialect: Dialect, statements: &[&str]) {
        let text = statements.join(" -- a; comment\n/* another; */ ");
        let each =
            std::iter::successors(statement(&text, 0, dialect), |last| statement(&text, last.end, dialect));
        assert_eq!(each.map(|place| &text[place]).collect::<Vec<_>>(), statements);
    }

    #[test]
    fn a_semicolon_inside_something_ends_no_statement() {
        let trigger =
            "CREATE TRIGGER t AFTER INSERT ON a BEGIN SELECT CASE WHEN 1 THEN new.end END; SELECT 2; END;";
        splits(
            Dialect::Sqlite,
            &["SELECT 'é;''b', [c;d], `e;`;", trigger, "CREATE TABLE a (trigger);", "SELECT 1"],
        );
        splits(
            Dialect::Postgres,
            &[
                "SELECT E'a\\';', 'b\\', $x$ $$; $x$, $1 /* /* ; */ ; */;",
                "\\restrict key\n",
                "CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT 1; END;",
                "CREATE RULE r AS ON INSERT TO a DO (SELECT 1; SELECT 2);",
                "SELECT 'never closed;",
            ],
        );
    }

    #[test]
    fn spelling_does_not_count_but_strings_do() {
        let plain = "create table a (b text default 'X  y', c check (a.c > 0))";
        assert_eq!(
            normalised("CREATE TABLE \"a\"(\n [b] TEXT DEFAULT 'X  y' , -- note\n`c` CHECK(a.c>0) )"),
            plain
        );
        for [one, other] in
            [["default \"false\"", "default false"], ["default Open", "default open"], ["\"null\"", "null"]]
        {
            assert_ne!(normalised(one), normalised(other));
        }
        assert_eq!(
            normalised("DEFAULT Open, SET DEFAULT ON, DEFAULT NULL"),
            "default 'Open', set default on, default null"
        );
    }
}

//! OpenSSH's pattern lists, such as `*@example.com,!bot@example.com`.

pub(crate) fn list_fits(list: &str, text: &str) -> bool {
    let fitting = || list.split(',').filter(|item| fits(item.strip_prefix('!').unwrap_or(item), text));
    fitting().next().is_some() && fitting().all(|item| !item.starts_with('!'))
}

/// `*` is any text, and `?` any one character.
fn fits(pattern: &str, text: &str) -> bool {
    let text: Vec<char> = text.chars().collect();
    // Whether the pattern so far fits the text's first so many characters.
    let mut reached = vec![false; text.len() + 1];
    reached[0] = true;
    for mark in pattern.chars() {
        if mark == '*' {
            (1..=text.len()).for_each(|length| reached[length] |= reached[length - 1]);
            continue;
        }
        for length in (1..=text.len()).rev() {
            reached[length] = reached[length - 1] && (mark == '?' || mark == text[length - 1]);
        }
        reached[0] = false;
    }
    reached[text.len()]
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_negated_pattern_wins() {
        let list = "*@example.com,!bot?@example.com,qa";
        let names = ["dev@example.com", "qa", "bot1@example.com", "qa2", "dev@example.com.org", ""];
        assert_eq!(names.map(|name| super::list_fits(list, name)), [true, true, false, false, false, false]);
    }
}

//! Subcommands and flags, from help texts in the styles of argparse, click, clap, cobra, commander and GNU.

use std::collections::{HashSet, VecDeque};

use parity_config::inventory::NewRow;

use super::row;

const MAX_DEPTH: usize = 4;
const MAX_QUESTIONS: usize = 500;

/// Gives the help of the subcommand that these words name.
pub type Ask<'a> = &'a mut dyn FnMut(&[String]) -> Result<String, String>;

/// The rows, and a warning for all that could not be asked. It fails if the program itself gives no help.
pub fn from_help(ask: Ask<'_>) -> Result<(Vec<NewRow>, Vec<String>), String> {
    let (mut rows, mut warnings) = (Vec::new(), Vec::new());
    let mut texts = HashSet::new();
    let mut global = HashSet::new();
    let mut queue = VecDeque::from([Vec::<String>::new()]);
    for _ in 0..MAX_QUESTIONS {
        let Some(path) = queue.pop_front() else { break };
        let text = match ask(&path) {
            Err(reason) if path.is_empty() => return Err(reason),
            Err(reason) => {
                warnings.push(format!("the flags of `{}` are not drafted: {reason}", path.join(" ")));
                continue;
            }
            // Many programs answer every `--help` with the same text.
            Ok(text) if !texts.insert(text.clone()) => continue,
            Ok(text) => text,
        };
        let (commands, flags) = entries(&text);
        let mut add = |kind: &str, (name, about): &Entry| {
            let words = [&path[..], std::slice::from_ref(name)].concat();
            let about = if about.is_empty() { String::new() } else { format!(": {about}") };
            rows.push(row(kind, &words.join("/"), "cli", format!("The {kind} `{}`{about}", words.join(" "))));
            words
        };
        for flag in
            flags.iter().filter(|flag| path.is_empty() || !(global.contains(*flag) || flag.0 == "--help"))
        {
            add("flag", flag);
        }
        for command in commands.iter().filter(|(name, _)| !path.contains(name)) {
            let words = add("command", command);
            queue.extend((command.0 != "help" && words.len() <= MAX_DEPTH).then_some(words));
        }
        if path.is_empty() {
            global.extend(flags);
        }
    }
    warnings
        .extend((!queue.is_empty()).then(|| format!("only {MAX_QUESTIONS} subcommands were asked for help")));
    Ok((rows, warnings))
}

/// A name, and the first line of what is said of it.
type Entry = (String, String);

/// The subcommands and the flags.
pub fn entries(text: &str) -> (Vec<Entry>, Vec<Entry>) {
    let (mut commands, mut flags, mut in_usage) = (Vec::new(), Vec::new(), Vec::new());
    let mut heading = String::new();
    // The indent of the entries under this heading. Deeper lines go on with a description.
    let mut column = None;
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let body = line.trim();
        let indent = line.len() - line.trim_start().len();
        let (term, about) = body.split_once("  ").or(body.split_once('\t')).unwrap_or((body, ""));
        let entry = |name: &str| (name.to_owned(), about.trim().to_owned());
        if indent == 0 && !body.starts_with('-') {
            // git groups its commands under lines that are no headings.
            if body.contains(':') && !body.ends_with(')') || !heading.contains("command") {
                heading = body.to_lowercase();
            }
            column = None;
        }
        let is_usage = heading.starts_with("usage");
        if is_usage {
            in_usage.extend(
                body.split(['[', ']', '(', ')'])
                    .filter(|part| part.trim().starts_with('-'))
                    .flat_map(flags_in),
            );
            in_usage.extend(body.split_whitespace().filter(|word| word.starts_with("--")).flat_map(flags_in));
        }
        if body.starts_with('-') && indent <= 12 {
            let names = flags_in(term);
            let long: Vec<_> = names.iter().filter(|name| name.starts_with("--")).collect();
            in_usage.retain(|name| !names.contains(name));
            flags.extend(
                if long.is_empty() { names.iter().collect() } else { long }
                    .into_iter()
                    .map(|name| entry(name)),
            );
        } else if let Some((choices, _)) = body.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
            // argparse writes subcommands and an argument's choices alike, but only the first take more.
            if !is_usage && text.contains(&format!("{{{choices}}} ..."))
                || text.contains(&format!("{{{choices}}}\n")) && heading.contains("command")
            {
                commands.extend(
                    choices
                        .split(',')
                        .filter(|name| is_command(name))
                        .map(|name| (name.to_owned(), String::new())),
                );
            }
        } else if indent > 0 {
            let name = term.split([' ', ',', '|']).next().unwrap_or_default().trim_end_matches([':', '*']);
            let is_entry = !about.is_empty()
                || term.split(' ').skip(1).all(|word| word.starts_with(['<', '[']))
                || term.contains(", ");
            match commands.iter_mut().find(|(known, said)| known == name && said.is_empty()) {
                Some(known) => *known = entry(name),
                None if !is_usage
                    && heading.contains("command")
                    && is_entry
                    && is_command(name)
                    && indent <= *column.get_or_insert(indent) =>
                {
                    // Under `Commands:` there may be nothing but a list of names.
                    let names = if about.is_empty() && term.contains(", ") {
                        term.split(',').map(str::trim).collect()
                    } else {
                        vec![name]
                    };
                    commands.extend(names.into_iter().filter(|name| is_command(name)).map(entry));
                }
                None => {}
            }
        }
    }
    in_usage.retain(|name| flags.iter().all(|(known, _)| known != name));
    flags.extend(in_usage.into_iter().map(|name| (name, String::new())));
    (commands, flags)
}

fn is_command(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || "-_:".contains(it))
}

/// The flags in `-o FILE, --output=FILE`, up to where prose begins.
pub fn flags_in(term: &str) -> Vec<String> {
    let term = term.replace("[no-]", "");
    let words = term.split([' ', ',', '|', '/']).filter(|word| !word.is_empty());
    let mut since_flag = 0;
    let terms = words.take_while(|word| {
        since_flag = if word.starts_with('-') { 0 } else { since_flag + 1 };
        since_flag < 2 || !word.starts_with(char::is_lowercase)
    });
    let names = terms
        .filter(|word| word.starts_with('-'))
        .filter_map(|word| word.split(|it: char| !it.is_alphanumeric() && !"-_".contains(it)).next());
    names
        .filter(|name| name.trim_start_matches('-').starts_with(char::is_alphanumeric))
        .map(str::to_owned)
        .collect()
}

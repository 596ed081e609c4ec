//! Generates the manual's tables of commands, arguments and keys, and checks that its pages have them.
//!
//! Each table follows a comment that says what it lists:
//!
//! - `<!-- generated: commands -->`
//! - `<!-- generated: arguments inventory draft -->`
//! - `<!-- generated: keys config.layers -->`, perhaps with the names of only some of those keys after it
//!
//! A key that no comment asks for is listed under its parent, so every key is in the manual.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use clap::{Arg, Command, CommandFactory};
use parity_config::schema::{DocumentedKey, documented_keys};

use super::{Cli, help};

/// The name and the description of each key that has a row already.
type Listed = HashSet<(&'static str, &'static str)>;

#[test]
fn the_manuals_tables_are_those_of_the_declarations() {
    let (pages, files) = (pages(), documented_keys());
    let requests = pages.iter().flat_map(|(_, page)| page.lines().filter_map(request));
    let asked_for = requests.filter(|words| words[0] == "keys").flat_map(|words| select(&files, &words[1..]));
    let mut listed: Listed = asked_for.map(|key| (key.name, key.description)).collect();
    let mut drifted = Vec::new();
    for (path, page) in &pages {
        let generated = with_tables(page, |words| match words {
            ["commands"] => command_tables(),
            ["arguments", names @ ..] => argument_table(names),
            ["keys", words @ ..] => {
                table(&["Key", "Meaning"], key_rows("", &select(&files, words), &mut listed))
            }
            _ => panic!("{} asks for the unknown table {words:?}", path.display()),
        });
        if std::env::var_os("UPDATE_REFERENCE").is_some() {
            fs::write(path, generated).unwrap();
        } else if generated != *page {
            drifted.push(path.file_name().unwrap());
        }
    }
    assert!(drifted.is_empty(), "{drifted:?} are out of date; run this test with UPDATE_REFERENCE=1");
    let mut pending: Vec<_> = files.iter().flat_map(|file| &file.keys).collect();
    while let Some(key) = pending.pop() {
        assert!(listed.contains(&(key.name, key.description)), "no table has the key `{}`", key.name);
        pending.extend(&key.keys);
    }
}

#[test]
fn every_command_has_one_task_and_a_table_of_its_arguments() {
    let parity = Cli::command();
    let mut declared: Vec<_> = parity.get_subcommands().map(Command::get_name).collect();
    let mut in_tasks = help::TASKS.map(|(_, names)| names).concat();
    declared.sort_unstable();
    in_tasks.sort_unstable();
    assert_eq!(in_tasks, declared);

    let manual: String = pages().into_iter().map(|(_, page)| page).collect();
    let mut pending = vec![(String::new(), &parity)];
    while let Some((names, command)) = pending.pop() {
        let comment = format!("<!-- generated: arguments{names} -->");
        assert!(
            command.get_arguments().next().is_none() || manual.contains(&comment),
            "no page has {comment}"
        );
        pending
            .extend(command.get_subcommands().map(|below| (format!("{names} {}", below.get_name()), below)));
    }
}

fn pages() -> Vec<(PathBuf, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../book/src/reference");
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    paths.sort();
    paths.into_iter().map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn request(line: &str) -> Option<Vec<&str>> {
    Some(line.strip_prefix("<!-- generated: ")?.strip_suffix(" -->")?.split(' ').collect())
}

/// Replaces the table under each comment.
fn with_tables(page: &str, mut generate: impl FnMut(&[&str]) -> String) -> String {
    let (mut lines, mut text) = (page.lines().peekable(), String::new());
    while let Some(line) = lines.next() {
        text += &format!("{line}\n");
        if let Some(words) = request(line) {
            while lines.next_if(|line| line.is_empty() || line.starts_with('|')).is_some() {}
            text += &format!("\n{}{}", generate(&words), if lines.peek().is_some() { "\n" } else { "" });
        }
    }
    text
}

fn table(header: &[&str; 2], rows: Vec<[String; 2]>) -> String {
    let row =
        |cells: [String; 2]| format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "));
    format!("| {} |\n|---|---|\n{}", header.join(" | "), rows.into_iter().map(row).collect::<String>())
}

fn command_tables() -> String {
    let parity = Cli::command();
    let row = |name: &&str| {
        let about = parity.find_subcommand(name).and_then(Command::get_about).unwrap();
        [format!("[`parity {name}`]({})", section_of(name)), format!("{about}.")]
    };
    help::TASKS.map(|(task, names)| table(&[task, ""], names.iter().map(row).collect())).join("\n")
}

/// The page that has a command's arguments. If that is the page of commands, the link has the heading.
fn section_of(command: &str) -> String {
    let pages = pages();
    let is_table = |line: &str| request(line).is_some_and(|words| words.starts_with(&["arguments", command]));
    let Some((path, page)) = pages.iter().find(|(_, page)| page.lines().any(is_table)) else {
        return format!("{command}.md");
    };
    let headings =
        page.lines().take_while(|line| !is_table(line)).filter_map(|line| line.strip_prefix("## "));
    let anchor = headings.last().filter(|heading| heading.starts_with("`parity ")).map(|heading| {
        let is_kept = |character: &char| character.is_alphanumeric() || *character == '-';
        format!("#{}", heading.to_lowercase().replace(' ', "-").chars().filter(is_kept).collect::<String>())
    });
    format!("{}{}", path.file_name().unwrap().display(), anchor.unwrap_or_default())
}

fn argument_table(names: &[&str]) -> String {
    let parity = Cli::command();
    let command = names.iter().fold(&parity, |command, name| command.find_subcommand(name).unwrap());
    let mut arguments: Vec<_> = command.get_arguments().filter(|it| !it.is_hide_set()).collect();
    arguments.sort_by_key(|argument| !argument.is_positional());
    table(&["Argument", "Meaning"], arguments.into_iter().map(|it| [spelling(it), meaning(it)]).collect())
}

fn spelling(argument: &Arg) -> String {
    let value = argument.get_value_names().filter(|_| argument.get_action().takes_values()).map(|it| &it[0]);
    let value = value.map(|name| format!(" {name}")).unwrap_or_default();
    let Some(long) = argument.get_long() else {
        let several = if matches!(argument.get_action(), clap::ArgAction::Append) { "…" } else { "" };
        return format!("`{}{}{several}`", if argument.is_last_set() { "-- " } else { "" }, value.trim());
    };
    let short = argument.get_short().map(|short| format!(", `-{short}{value}`")).unwrap_or_default();
    format!("`--{long}{value}`{short}")
}

fn meaning(argument: &Arg) -> String {
    let help = argument.get_help().unwrap_or_else(|| panic!("{argument:?} has no help")).to_string();
    let (help, default) = match help.split_once(" [default: ") {
        Some((help, default)) => (help, Some(default.trim_end_matches(']').to_owned())),
        None => (&*help, argument.get_default_values().first().map(|value| format!("`{}`", value.display()))),
    };
    let values: Vec<_> =
        argument.get_possible_values().iter().map(|it| format!("`{}`", it.get_name())).collect();
    let has_value = argument.get_action().takes_values();
    let values = (has_value && !values.is_empty()).then(|| format!("One of {}.", values.join(", ")));
    let default = default.filter(|_| has_value).map(|default| format!("Default: {default}."));
    let required = (argument.is_required_set() && !argument.is_positional()).then(|| "Required.".to_owned());
    let sentences: Vec<_> =
        [Some(format!("{help}.")), values, default, required].into_iter().flatten().collect();
    // Help has no quotes around flags and file names, and Markdown needs them.
    let as_code = |word: &str| {
        let bare = word.trim_end_matches([',', '.', ';']);
        let is_code = bare.starts_with("--") || bare.contains(['.', '_']) && !bare.contains('`');
        if is_code { word.replacen(bare, &format!("`{bare}`"), 1) } else { word.to_owned() }
    };
    sentences.join(" ").split(' ').map(as_code).collect::<Vec<_>>().join(" ")
}

/// `words` are a path, and perhaps some names under it.
fn select<'a>(files: &'a [DocumentedKey], words: &[&str]) -> Vec<&'a DocumentedKey> {
    let find = |keys: &'a [DocumentedKey], name: &str| {
        keys.iter().find(|key| key.name == name).unwrap_or_else(|| panic!("no key `{name}` for {words:?}"))
    };
    let keys = words[0].split('.').fold(files, |keys, name| &find(keys, name).keys);
    match &words[1..] {
        [] => keys.iter().collect(),
        names => names.iter().map(|name| find(keys, name)).collect(),
    }
}

fn unlisted<'a>(parent: &'a DocumentedKey, listed: &Listed) -> Vec<&'a DocumentedKey> {
    parent.keys.iter().filter(|key| !listed.contains(&(key.name, key.description))).collect()
}

fn key_rows(prefix: &str, keys: &[&DocumentedKey], listed: &mut Listed) -> Vec<[String; 2]> {
    let mut rows = Vec::new();
    for key in keys {
        let (name, required) =
            (format!("{prefix}{}", key.name), if key.is_required { " Required." } else { "" });
        rows.push([format!("`{name}`"), format!("{}{required}", key.description)]);
        let below = unlisted(key, listed);
        listed.extend(below.iter().map(|key| (key.name, key.description)));
        rows.extend(key_rows(&format!("{name}."), &below, listed));
    }
    rows
}

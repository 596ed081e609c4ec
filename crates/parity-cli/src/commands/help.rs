//! Lists the commands of `parity --help` by task, which clap cannot do by itself.

use clap::Command;

/// Each heading with its commands, in the order in which a migration needs them.
pub(super) const TASKS: [(&str, &[&str]); 6] = [
    ("Everyday commands", &["init", "run", "show", "explore", "accept"]),
    ("Write cases and rules", &["import", "record", "noise", "check"]),
    ("Find what the cases miss", &["coverage", "audit", "inventory"]),
    ("Work with saved results", &["diff", "assert", "merge", "book"]),
    ("Switch to the candidate", &["shadow", "monitor", "capture", "receipt", "cutover", "freeze"]),
    ("Shells, editors and CI", &["completions", "schema", "action"]),
];

pub(super) fn group_by_task(parity: Command) -> Command {
    let (heading, literal) = (*parity.get_styles().get_header(), *parity.get_styles().get_literal());
    let mut template = "{about}\n\n{usage-heading} {usage}\n\n".to_owned();
    for (task, names) in TASKS {
        template += &format!("{heading}{task}:{heading:#}\n");
        for command in names.iter().filter_map(|name| parity.find_subcommand(name)) {
            let (name, about) = (command.get_name(), command.get_about().cloned().unwrap_or_default());
            template += &format!("  {literal}{name:<13}{literal:#}{about}\n");
        }
        template += "\n";
    }
    parity.help_template(format!("{template}{heading}Options:{heading:#}\n{{options}}{{after-help}}"))
}

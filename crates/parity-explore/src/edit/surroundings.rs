//! Edits of what surrounds a program: its variables, and the conditions in which it runs.

use parity_config::scenario::InputPart;

use super::Context;
use crate::input::{Condition, Input};

/// With summer time, past the date line, and with half hours. The last needs no zone files.
const TIME_ZONES: [&str; 3] = ["America/New_York", "Pacific/Auckland", "IST-5:30"];

/// The time zone, the locale, and the variables that legacy's help names.
pub(super) fn variable(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    let mut settings = Vec::new();
    if context.seed.varies(InputPart::Conditions) {
        settings.extend(TIME_ZONES.map(|zone| ("TZ", zone)));
        settings.extend(context.machine.locales.iter().map(|locale| ("LC_ALL", locale.as_str())));
    }
    if context.seed.varies(InputPart::Env) {
        let named = context.line(input).command().help.variables.iter();
        settings.extend(named.flat_map(|name| ["1", ""].map(|value| (name.as_str(), value))));
    }
    // One that the case sets and the input lacks is another on each side, or may hold a secret.
    settings.retain(|(name, _)| {
        input.env.contains_key(*name)
            || context.seed.run().sides.iter().all(|side| !side.env.contains_key(*name))
    });
    let (name, value) = *context.choices.in_turn(&settings)?;
    input.env.insert(name.to_owned(), value.to_owned());
    Some(())
}

pub(super) fn condition(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    context.require(InputPart::Conditions)?;
    // Each costs two shells, and the pause takes as long as dozens of other tries.
    let is_affordable =
        |context: &mut Context<'_, '_>| context.choices.is_in_turn || context.choices.one_in(4);
    is_affordable(context).then_some(())?;
    let run = context.seed.run();
    let mut conditions = Vec::new();
    if run.pipeline.is_none() && run.terminal.is_none() && run.cues.is_empty() {
        let knows_stdin = run.stdin.is_empty() == context.seed.input.stdin.is_empty();
        // A pause inside a character is the hardest to get right.
        let pause =
            input.stdin.iter().position(|byte| !byte.is_ascii()).map_or(input.stdin.len() / 2, |at| at + 1);
        conditions.push(Condition::ClosedStdout);
        conditions.extend(knows_stdin.then_some(Condition::Terminal));
        conditions.extend((pause > 0 && is_affordable(context)).then_some(Condition::SlowStdin(pause)));
    }
    conditions.extend([Condition::Umask(0o077), Condition::Umask(0)]);
    input.condition = Some(*context.choices.in_turn(&conditions)?);
    Some(())
}

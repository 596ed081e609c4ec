//! The ways in which an input is changed. Each gives `None` where it does not apply.
//!
//! An edit takes its first decision `in_turn`, from options with the likeliest first, and the others at random.

mod arguments;
mod content;
mod files;
mod flags;
mod requests;
mod surroundings;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use parity_config::scenario::InputPart;

pub(crate) use self::requests::end_at_the_change;
use crate::choices::Choices;
use crate::executor::Machine;
use crate::input::{Input, Place};
use crate::options::{Command, CommandLine};
use crate::seed::Seed;

/// What a search has learnt about one program, and uses in further inputs.
#[derive(Debug, Default)]
pub(crate) struct Knowledge {
    pub(crate) command: Command,
    /// From the cases and from what legacy printed.
    pub(crate) words: Vec<String>,
    /// The files that legacy created.
    pub(crate) outputs: Vec<String>,
    /// The flags that the cases use.
    pub(crate) seed_flags: BTreeSet<String>,
    /// Each flag that legacy accepted, with some of its values.
    pub(crate) accepted: BTreeMap<String, Vec<String>>,
}

pub(crate) struct Context<'a, 'r> {
    pub(crate) seed: &'a Seed<'a>,
    pub(crate) knowledge: &'a Knowledge,
    pub(crate) machine: &'a Machine,
    /// Another input for the same program, to take parts from.
    pub(crate) donor: &'a Input,
    pub(crate) choices: Choices<'r>,
}

pub(crate) struct Edit {
    /// How often it is used, against the others.
    pub(crate) weight: usize,
    pub(crate) apply: fn(&mut Input, &mut Context<'_, '_>) -> Option<()>,
}

/// Which of an input's texts an edit is about.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    /// With the variables, and the values in requests.
    Arguments,
    Content,
    /// Every value of the content at once. One try then covers them all, and shrinking finds the one that matters.
    AllContent,
}

const fn edit(weight: usize, apply: fn(&mut Input, &mut Context<'_, '_>) -> Option<()>) -> Edit {
    Edit { weight, apply }
}

pub(crate) fn edits_for(seed: &Seed<'_>) -> &'static [Edit] {
    if seed.run().is_http() { OF_A_SERVER } else { OF_A_PROGRAM }
}

const OF_A_SERVER: &[Edit] = &[
    edit(14, requests::operation),
    edit(8, requests::path),
    edit(8, requests::header),
    edit(6, requests::method),
    edit(8, requests::order),
    edit(6, requests::client),
    edit(5, requests::fields),
    edit(2, requests::body),
    edit(3, requests::splice),
    edit(10, |input, context| values::number(input, context, Scope::Content)),
    edit(8, |input, context| values::number(input, context, Scope::Arguments)),
    edit(8, |input, context| values::text(input, context, Scope::Content)),
    edit(8, |input, context| values::text(input, context, Scope::Arguments)),
    edit(8, values::literal),
    edit(6, content::list),
    edit(3, content::whole),
    edit(3, |input, context| values::date(input, context, Scope::Content)),
    edit(3, |input, context| values::date(input, context, Scope::Arguments)),
    edit(3, |input, context| values::borrow(input, context, Scope::Content)),
    edit(3, |input, context| values::borrow(input, context, Scope::Arguments)),
    edit(1, |input, context| content::bytes(input, context, Scope::Content)),
    edit(1, |input, context| content::bytes(input, context, Scope::Arguments)),
];

const OF_A_PROGRAM: &[Edit] = &[
    edit(6, |input, context| values::text(input, context, Scope::AllContent)),
    edit(8, |input, context| values::number(input, context, Scope::AllContent)),
    edit(6, |input, context| values::text(input, context, Scope::Content)),
    edit(8, |input, context| values::text(input, context, Scope::Arguments)),
    edit(10, |input, context| values::number(input, context, Scope::Content)),
    edit(8, |input, context| values::number(input, context, Scope::Arguments)),
    edit(10, content::whole),
    edit(14, flags::add),
    edit(9, content::list),
    edit(4, arguments::list),
    edit(7, files::change),
    edit(3, surroundings::variable),
    edit(2, surroundings::condition),
    edit(4, flags::add_two),
    edit(3, flags::replace),
    edit(3, flags::respell),
    edit(3, arguments::subcommand),
    edit(3, values::tie),
    edit(3, values::rename),
    edit(4, values::literal),
    edit(4, |input, context| values::date(input, context, Scope::Content)),
    edit(8, |input, context| values::date(input, context, Scope::Arguments)),
    edit(5, |input, context| values::borrow(input, context, Scope::Content)),
    edit(6, |input, context| values::borrow(input, context, Scope::Arguments)),
    edit(3, arguments::listed_word),
    edit(2, files::existing_output),
    edit(3, content::splice_lists),
    edit(2, arguments::splice),
    edit(2, |input, context| content::bytes(input, context, Scope::Content)),
    edit(2, |input, context| content::bytes(input, context, Scope::Arguments)),
];

impl<'a> Context<'a, '_> {
    fn require(&self, part: InputPart) -> Option<()> {
        self.seed.varies(part).then_some(())
    }

    fn line(&self, input: &Input) -> CommandLine<'a> {
        CommandLine::read(&self.knowledge.command, &input.argv)
    }

    /// Each with the offset at which its value begins. An empty stdin counts only where nothing else does.
    fn places(&self, input: &Input, scope: Scope) -> Vec<(Place, usize)> {
        let mut places: Vec<_> = match scope {
            Scope::Arguments => {
                let values = self.line(input).values(&input.argv).into_iter();
                let values =
                    values.filter(|(index, start)| !input.files.contains_key(&input.argv[*index][*start..]));
                let variables = self.seed.input.env.keys().map(|name| (Place::Variable(name.clone()), 0));
                let of_requests = input.request_values().map(|place| (place, 0));
                values
                    .map(|(index, start)| (Place::Argument(index), start))
                    .chain(variables)
                    .chain(of_requests)
                    .collect()
            }
            Scope::Content | Scope::AllContent => input.contents().map(|place| (place, 0)).collect(),
        };
        places.retain(|(place, _)| self.seed.varies_place(place));
        if places.len() > 1 && input.stdin.is_empty() {
            places.retain(|(place, _)| *place != Place::Stdin);
        }
        places
    }
}

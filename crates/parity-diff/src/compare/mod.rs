//! Finds the paths at which two marked trees differ.

mod align;
mod judge;
pub(crate) mod list;
pub(crate) mod loose;
mod matching;
mod name;
mod nearest;
mod place;
mod plan;
mod rename;
mod rows;

use std::cell::LazyCell;
use std::cmp::Ordering;
use std::fmt::Write;
use std::ops::Range;

pub(crate) use align::unequal_runs;
use bumpalo::Bump;
use foldhash::HashMap;
pub(crate) use rename::ties;

use self::judge::Judge;
use self::list::List;
use self::name::Names;
use self::place::Places;
use self::plan::Entry;
use self::rename::Ids;
use self::rows::Rows;
use crate::canonical::View;
use crate::hidden::{self, Trace};
use crate::identity::Identifier;
use crate::nature::{self, Nature};
use crate::node::{Member, Mode, Node, Value};
use crate::path::push_key;
use crate::{CompareOptions, Diff, Difference, Error, Format, Identity, Kind, text};

/// Two strings shorter than this together are read at a glance, however many lines they have.
const LONG_STRINGS_BYTES: usize = 120;
const WHOLE_FLOAT: &str = "a typed client tells a whole number from one with a point";

/// Compares two documents to which the rules have been applied. `bytes` is their size together.
pub(crate) fn documents<'a>(
    roots: [&'a Node<'a>; 2],
    bytes: usize,
    options: &CompareOptions<'_>,
    outcome: &mut Diff,
) -> Result<(), Error> {
    let ids = Ids::number(roots);
    let judge = Judge::new(options.rules, &ids, bytes);
    let is_settled = rename::correspond(roots, &ids, &judge, options.reviews_extras);
    judge.renew_budget();
    let roles: Roles<'_> = LazyCell::new(Box::new(|| Identifier::new(judge.canon).roles_in(roots[0])));
    let mut walk = Walk::new(&judge, (!ids.labels().is_empty()).then_some(&roles), outcome);
    walk.is_yaml = options.format == Format::Yaml;
    walk.rows = Rows::new(options.format.is_table());
    let is_plain_list = |root: &&Node<'_>| {
        root.is_kept() && root.mode.get() == Mode::Exact && matches!(root.value(), Value::Array(_))
    };
    if options.format.is_responses() && roots.iter().all(is_plain_list) {
        walk.place_by_place(roots.map(Node::items));
    } else {
        walk.pair(Some(roots[0]).filter(|root| root.is_kept()), Some(roots[1]).filter(|root| root.is_kept()));
    }
    if roots.iter().all(|root| !root.is_kept()) {
        walk.count_hidden(roots.map(|root| vec![root]));
    }
    let is_undecided = walk.is_undecided;
    let blocks = outcome.blocking() > 0;
    if (blocks && !is_settled) || (!blocks && is_undecided) {
        return Err(Error::Budget);
    }
    outcome.identify_unlisted(|| {
        roots.map(|root| {
            Identifier { roles: (!ids.labels().is_empty()).then(|| &*roles), ..Identifier::new(judge.canon) }
                .of(root)
        })
    });
    if options.format.is_records() && roots.iter().all(|root| matches!(root.value(), Value::Array(_))) {
        let lists = roots.map(|root| List::of(root, judge.canon, View::Normal));
        outcome.trace = Some(list::summary(&lists, outcome));
    }
    Ok(())
}

/// Compares some records of the two tables at `path`, which have about this many `bytes`. Returns whether any were
/// left unpaired only because the work budget ran out.
pub(crate) fn batch(
    lists: &[List<'_>; 2],
    path: String,
    bytes: usize,
    options: &CompareOptions<'_>,
    outcome: &mut Diff,
) -> bool {
    let ids = Ids::default();
    let judge = Judge::new(options.rules, &ids, bytes);
    let mut walk = Walk { path, rows: Rows::new(true), ..Walk::new(&judge, None, outcome) };
    walk.lists(lists);
    walk.is_undecided
}

/// Compares some records of two unordered tables, which hold all the uses of the identifiers that are in doubt. Returns
/// the SHA-256 of each list, or `None` if that takes the whole tables.
pub(crate) fn renamed<'a>(
    lists: &mut [List<'a>; 2],
    arena: &'a Bump,
    bytes: usize,
    options: &CompareOptions<'_>,
    outcome: &mut Diff,
) -> Option<[String; 2]> {
    let roots = lists.each_ref().map(|list| list.to_node(arena));
    // These are copies of the records, which share only what lies inside them.
    roots.iter().flat_map(|root| root.items()).all(|record| record.mode.get() == Mode::Exact).then_some(())?;
    let ids = Ids::number(roots);
    let judge = Judge::new(options.rules, &ids, bytes);
    rename::correspond(roots, &ids, &judge, false).then_some(())?;
    judge.renew_budget();
    lists.iter_mut().for_each(|list| list.digest_again(judge.canon, View::Skeleton));
    let roles: Roles<'_> = LazyCell::new(Box::new(|| Identifier::new(judge.canon).roles_in(roots[0])));
    let mut walk = Walk { rows: Rows::new(true), ..Walk::new(&judge, Some(&roles), outcome) };
    walk.lists(lists);
    (!walk.is_undecided).then_some(())?;
    lists.iter_mut().for_each(|list| list.digest_again(judge.canon, View::Normal));
    Some(lists.each_ref().map(List::sha256))
}

/// Worked out only once there is a difference to identify.
type Roles<'r> = LazyCell<HashMap<u64, Identity>, Box<dyn FnOnce() -> HashMap<u64, Identity> + 'r>>;

struct Walk<'w, 'r> {
    roles: Option<&'w Roles<'r>>,
    judge: &'w Judge<'w>,
    outcome: &'w mut Diff,
    path: String,
    /// The indexes in `path`, each with what stands for it in an identity.
    stand_ins: Vec<(Range<usize>, Identity)>,
    /// Those of the indexes that a filter on the item's key stands for when the path is shown.
    names: Vec<(Range<usize>, String)>,
    /// Whether some items were left unpaired only because the work budget ran out.
    is_undecided: bool,
    /// Whether a list around `path` has the same items on both sides, so that all in it follows from their order.
    is_reordered: bool,
    is_yaml: bool,
    rows: Rows,
}

impl<'w, 'r> Walk<'w, 'r> {
    fn new(judge: &'w Judge<'w>, roles: Option<&'w Roles<'r>>, outcome: &'w mut Diff) -> Self {
        Self {
            roles,
            judge,
            outcome,
            path: "$".to_owned(),
            stand_ins: Vec::new(),
            names: Vec::new(),
            is_undecided: false,
            is_reordered: false,
            is_yaml: false,
            rows: Rows::new(false),
        }
    }

    fn pair<'a>(&mut self, legacy: Option<&'a Node<'a>>, candidate: Option<&'a Node<'a>>) {
        let (Some(old), Some(new)) = (legacy, candidate) else {
            return if legacy.or(candidate).is_some() {
                self.report(Kind::of(legacy.is_some(), candidate.is_some()), || [legacy, candidate])
            };
        };
        let found_before = self.outcome.total();
        let is_masked = |node: &Node<'_>| matches!(node.mode.get(), Mode::Masked(..));
        match (old.value(), new.value()) {
            _ if is_masked(old) || is_masked(new) => return self.leaves(old, new),
            (Value::Object(old), Value::Object(new)) => self.objects(old, new),
            (Value::Array(_), Value::Array(_)) => {
                // A rule that reorders only one side's list cannot excuse the order of the two.
                if old.mode.get() != new.mode.get() {
                    [old, new].iter().for_each(|list| list.mode.set(Mode::Exact));
                }
                self.lists(&[old, new].map(|list| List::of(list, self.judge.canon, View::Skeleton)));
            }
            _ => return self.leaves(old, new),
        }
        if self.outcome.total() == found_before {
            let [old, new] = [old, new].map(|node| traces(|all| hidden::collect_replacements(node, all)));
            hidden::tally(&old, &new, &mut self.outcome.usage);
        }
    }

    fn leaves<'a>(&mut self, legacy: &'a Node<'a>, candidate: &'a Node<'a>) {
        self.judge.ids.bind_if_free(legacy, candidate);
        if self.judge.is_equal(legacy, candidate) {
            self.count_hidden([vec![legacy], vec![candidate]]);
        } else {
            self.report(Kind::Changed, || [Some(legacy), Some(candidate)]);
        }
    }

    fn objects<'a>(&mut self, legacy: &'a [Member<'a>], candidate: &'a [Member<'a>]) {
        let sides = [legacy, candidate];
        self.count_hidden(sides.map(|members| {
            members.iter().map(|(_, value)| value).filter(|value| !value.is_kept()).collect()
        }));
        let [mut legacy, mut candidate] =
            sides.map(|members| members.iter().filter(|(_, value)| value.is_kept()).peekable());
        let parent = self.path.len();
        let (mut previous, mut repeats): (Option<&Member<'a>>, usize) = (None, 0);
        loop {
            let order = match (legacy.peek(), candidate.peek()) {
                (Some((old, _)), Some((new, _))) => old.cmp(new),
                (Some(_), None) => Ordering::Less,
                (None, _) => Ordering::Greater,
            };
            let (old, new) = (legacy.next_if(|_| order.is_le()), candidate.next_if(|_| order.is_ge()));
            let Some((key, _)) = old.or(new) else { break };
            push_key(&mut self.path, key);
            match (old, previous.filter(|(earlier, _)| earlier == key), new) {
                // To most readers a repeated key changes the value, so it is no mere extra.
                (None, Some((_, old)), Some((_, new))) => {
                    repeats += 1;
                    self.stand_ins
                        .push((self.path.len()..self.path.len(), Identity::of([repeats.to_string()])));
                    self.report(Kind::Changed, || [Some(old), Some(new)]);
                    self.stand_ins.pop();
                }
                _ => self.pair(old.map(|(_, value)| value), new.map(|(_, value)| value)),
            }
            if let Some(((_, old), (_, new))) = old.zip(new) {
                self.keys(old, new);
            }
            previous = old.or(previous);
            self.path.truncate(parent);
        }
    }

    /// For two values whose keys have the same name.
    fn keys<'a>(&mut self, legacy: &Node<'a>, candidate: &Node<'a>) {
        if legacy.has_special_key != candidate.has_special_key {
            let [old, new] = [legacy, candidate].map(|value| {
                if value.has_special_key { &b"a key without quotes"[..] } else { b"a key in quotes" }
            });
            let identity =
                Identity::of_pair(place(&self.path, &self.stand_ins).as_bytes(), [Some(old), Some(new)]);
            let difference = Difference::new(&self.path, Some(old), Some(new))
                .with_note("without its quotes, this is not a string to every reader of YAML");
            self.outcome.add(Difference { identity, ..difference });
        }
    }

    /// For two lists whose items answer the same questions, in the same order.
    fn place_by_place<'a>(&mut self, lists: [&'a [Node<'a>]; 2]) {
        let parent = self.path.len();
        for index in 0..lists[0].len().max(lists[1].len()) {
            let items = lists.map(|list| list.get(index));
            self.count_hidden(items.map(|item| Vec::from_iter(item.filter(|item| !item.is_kept()))));
            let [legacy, candidate] = items.map(|item| item.filter(|item| item.is_kept()));
            let _ = write!(self.path, "[{index}]");
            self.pair(legacy, candidate);
            self.path.truncate(parent);
        }
    }

    /// An item's path has legacy's index, or the candidate's when legacy lacks it.
    fn lists(&mut self, lists: &[List<'_>; 2]) {
        let [legacy, candidate] = lists;
        let plan = plan::pair_items(lists, self.judge, self.outcome.reviews_extras());
        self.is_undecided |= plan.is_undecided;
        plan.count_hidden(lists, &mut self.outcome.usage);
        let parent = self.path.len();
        let mut places = Places::default();
        let names = Names::new(lists, self.judge.canon);
        let was_reordered = self.is_reordered;
        self.is_reordered |= !plan.unequal.is_empty() && legacy.has_items_of(candidate);
        for entry in plan.unequal {
            let (list, place) = match entry {
                Entry::Changed(old, _) | Entry::Missing(old) => (legacy, old),
                Entry::Extra(new) => (candidate, new),
            };
            let _ = write!(self.path, "[{}]", list.items[place].index);
            let (outer_stand_ins, outer_names) = (self.stand_ins.len(), self.names.len());
            if self.outcome.has_room() {
                let stand_in = places.of(&entry, lists, || self.identifier());
                self.stand_ins.push((parent..self.path.len(), stand_in));
                self.names.extend(names.of(&entry).map(|name| (parent..self.path.len(), name)));
            }
            let row = self.rows.enter(&self.path, parent, self.outcome);
            match entry {
                Entry::Changed(old, new) => self.pair(Some(legacy.node(old)), Some(candidate.node(new))),
                Entry::Missing(old) => self.report(Kind::Missing, || [Some(legacy.node(old)), None]),
                Entry::Extra(new) => self.report(Kind::Extra, || [None, Some(candidate.node(new))]),
            }
            self.rows.leave(row, entry, self.outcome);
            self.stand_ins.truncate(outer_stand_ins);
            self.names.truncate(outer_names);
            self.path.truncate(parent);
        }
        self.is_reordered = was_reordered;
    }

    fn identifier(&self) -> Identifier<'w> {
        Identifier { roles: self.roles.map(|roles| &**roles), ..Identifier::new(self.judge.canon) }
    }

    fn count_hidden(&mut self, sides: [Vec<&Node<'_>>; 2]) {
        let [old, new] = sides.map(|nodes| {
            traces(|all| nodes.iter().for_each(|node| hidden::collect(node, self.judge.canon, all)))
        });
        hidden::tally(&old, &new, &mut self.outcome.usage);
    }

    /// `nodes` is called only for a difference that is listed, since a record may have to be read again.
    fn report<'a, 'b>(&mut self, kind: Kind, nodes: impl Fn() -> [Option<&'b Node<'a>>; 2])
    where
        'a: 'b,
    {
        self.rows.count(&self.path, &nodes, self.outcome);
        let identifier = self.identifier();
        self.outcome.push(kind, || {
            let nodes = nodes();
            let [legacy, candidate] = nodes.map(|node| node.map(Node::to_shown));
            let note = nodes
                .iter()
                .flatten()
                .filter(|_| kind == Kind::Changed)
                .find_map(|node| explain(node, self.is_yaml));
            let note = note.or(is_retyped(nodes).then_some(WHOLE_FLOAT));
            let place = place(&self.path, &self.stand_ins);
            let values = nodes.map(|node| node.map(|node| identifier.of(node)));
            let difference = Difference {
                identity: Identity::of_pair(place.as_bytes(), values),
                named_path: (!self.names.is_empty())
                    .then(|| replaced(&self.path, &self.names, String::clone)),
                note: note.map(str::to_owned),
                nature: Some(if self.is_reordered {
                    Nature::ItemOrder
                } else if note == Some(WHOLE_FLOAT) {
                    Nature::Type
                } else {
                    nature::of_values(&self.path, [legacy.as_deref(), candidate.as_deref()])
                }),
                ..Difference::new(&self.path, legacy.as_deref(), candidate.as_deref())
            };
            match long_texts(nodes) {
                Some(texts) => text::with_hunks(difference, texts),
                None => difference,
            }
        });
    }
}

/// The path as an identity takes it.
fn place(path: &str, stand_ins: &[(Range<usize>, Identity)]) -> String {
    replaced(path, stand_ins, |stand_in| stand_in.to_hex())
}

fn replaced<T>(path: &str, indexes: &[(Range<usize>, T)], spell: impl Fn(&T) -> String) -> String {
    let mut path = path.to_owned();
    for (index, other) in indexes.iter().rev() {
        path.replace_range(index.clone(), &format!("[{}]", spell(other)));
    }
    path
}

/// Two strings that are easier to compare by their lines, such as prompts.
fn long_texts<'a>(nodes: [Option<&Node<'a>>; 2]) -> Option<[&'a [u8]; 2]> {
    let (Value::String(legacy), Value::String(candidate)) = (nodes[0]?.value(), nodes[1]?.value()) else {
        return None;
    };
    let has_lines = [legacy, candidate].iter().any(|text| text.trim_ascii_end().contains(&b'\n'));
    (has_lines && legacy.len() + candidate.len() >= LONG_STRINGS_BYTES).then_some([legacy, candidate])
}

fn traces(collect: impl FnOnce(&mut Vec<Trace>)) -> Vec<Trace> {
    let mut traces = Vec::new();
    collect(&mut traces);
    traces
}

/// Why a rule on a value did not excuse it, or why values that look alike differ.
fn explain(node: &Node<'_>, is_yaml: bool) -> Option<&'static str> {
    match node.mode.get() {
        Mode::Masked(..) => Some("the two do not have the same shape under `mask`"),
        Mode::Near(_) => Some("outside the tolerance"),
        Mode::Similar(_) => Some("less similar than `fuzzy` allows"),
        Mode::Renamed(_) => Some("these identifiers do not correspond one to one"),
        Mode::Exact if is_yaml && node.is_ambiguous.get() && !is_whole_float(node) => {
            Some("YAML 1.1 and YAML 1.2 read this differently")
        }
        Mode::Exact | Mode::Unordered(_) | Mode::Interleaved(_) => None,
    }
}

fn is_whole_float(node: &Node<'_>) -> bool {
    matches!(node.value(), Value::Number(text) if text.ends_with(".0") && !text.contains(['_', ':']))
}

/// Whether the two are one number, such as `42` and `42.0`.
fn is_retyped(nodes: [Option<&Node<'_>>; 2]) -> bool {
    let [Some(Value::Number(legacy)), Some(Value::Number(candidate))] =
        nodes.map(|node| node.map(Node::value))
    else {
        return false;
    };
    crate::number::order(legacy, candidate) == Some(Ordering::Equal)
        && nodes.into_iter().flatten().any(is_whole_float)
}

//! Searches for a labelling under which the documents are equal.
//!
//! With order relaxed this is graph isomorphism. Colour refinement tells identifiers apart by where
//! they are used, and settles real logs at once. Among those that it cannot tell apart, a pairing is
//! guessed, and when guessing fails every pairing is tried while the budget lasts.

use foldhash::HashMap;

use super::Ids;
use super::graph::Graph;
use crate::compare::judge::Judge;
use crate::hash::quick;

/// What checking a labelling costs for each edge, in steps.
const STEPS_PER_CHECK: usize = 40;

/// A colour for each vertex. Only vertices of one colour can correspond.
type Colours = Vec<u64>;
/// The identifiers of one colour, on each side.
type Class = [Vec<usize>; 2];

pub(super) fn find(graph: &Graph, ids: &Ids, judge: &Judge<'_>, is_equal: &dyn Fn() -> bool) -> bool {
    let mut uses = vec![0usize; graph.id_count];
    let mut magnitudes = vec![0.0; graph.id_count];
    for edge in graph.uses() {
        uses[edge.held] += 1;
        magnitudes[edge.held] += graph.vertices[edge.holder].magnitude;
    }
    let search = Search { graph, ids, judge, is_equal, uses, magnitudes };
    let mut colours = graph.vertices.iter().map(|vertex| quick((vertex.content, vertex.place))).collect();
    search.refine(&mut colours) && (search.guess(colours.clone()) || search.try_all(&colours))
}

struct Search<'s> {
    graph: &'s Graph,
    ids: &'s Ids,
    judge: &'s Judge<'s>,
    is_equal: &'s dyn Fn() -> bool,
    uses: Vec<usize>,
    /// Guesses pair identifiers in the order of these, which suits numbers under `tolerance`.
    magnitudes: Vec<f64>,
}

impl Search<'_> {
    /// Pairs off whole classes at a time, and never goes back.
    fn guess(&self, mut colours: Colours) -> bool {
        loop {
            let classes = self.open_classes(&colours);
            if classes.is_empty() {
                return self.check(&colours);
            }
            // Pairing one class decides those that are linked to it, so only one of them is guessed.
            let mut groups = self.linked_colours(&colours);
            let mut guessed = foldhash::HashSet::default();
            for [old, new] in classes {
                if guessed.insert(groups.root(colours[old[0]])) {
                    old.into_iter().zip(new).for_each(|(old, new)| single_out(&mut colours, old, new));
                }
            }
            if !self.refine(&mut colours) {
                return false;
            }
        }
    }

    fn try_all(&self, colours: &Colours) -> bool {
        let Some([old, new]) = self.open_classes(colours).into_iter().next() else {
            return self.check(colours);
        };
        new.into_iter().take_while(|_| !self.judge.is_exhausted()).any(|new| {
            let mut colours = colours.clone();
            single_out(&mut colours, old[0], new);
            self.refine(&mut colours) && self.try_all(&colours)
        })
    }

    fn check(&self, colours: &Colours) -> bool {
        self.judge.spend(self.graph.edges.len() * STEPS_PER_CHECK);
        self.ids.label_all(|id| colours[id]);
        (self.is_equal)()
    }

    /// Recolours each vertex by its neighbours until that tells no more apart. False when some
    /// colour is not equally common on the two sides, or the budget has run out.
    fn refine(&self, colours: &mut Colours) -> bool {
        let mut count = 0;
        while !self.judge.is_exhausted() {
            self.judge.spend(4 * (colours.len() + self.graph.edges.len()));
            let mut neighbours = vec![0u64; colours.len()];
            for edge in &self.graph.edges {
                for (own, other) in [(edge.holder, edge.held), (edge.held, edge.holder)] {
                    neighbours[own] =
                        neighbours[own].wrapping_add(quick((edge.slot, own == edge.held, colours[other])));
                }
            }
            colours
                .iter_mut()
                .zip(neighbours)
                .for_each(|(colour, neighbours)| *colour = quick((*colour, neighbours)));
            let sizes = self.sizes(colours);
            if sizes.values().any(|[old, new]| old != new) {
                return false;
            }
            if std::mem::replace(&mut count, sizes.len()) == sizes.len()
                || colours[..self.graph.id_count].iter().all(|colour| sizes[colour][0] == 1)
            {
                return true;
            }
        }
        false
    }

    fn sizes(&self, colours: &Colours) -> HashMap<u64, [usize; 2]> {
        let mut sizes: HashMap<u64, [usize; 2]> = HashMap::default();
        colours
            .iter()
            .zip(&self.graph.vertices)
            .for_each(|(colour, vertex)| sizes.entry(*colour).or_default()[vertex.side] += 1);
        sizes
    }

    /// The classes whose members have yet to be paired, smallest first.
    fn open_classes(&self, colours: &Colours) -> Vec<Class> {
        let mut classes: HashMap<u64, Class> = HashMap::default();
        (0..self.graph.id_count)
            .for_each(|id| classes.entry(colours[id]).or_default()[self.graph.vertices[id].side].push(id));
        // Identifiers that are used once correspond one to one however their holders pair, so they
        // may share a label. That would merge lanes, though.
        let must_be_paired =
            |ids: &Vec<usize>| self.graph.has_lanes || ids.iter().any(|id| self.uses[*id] > 1);
        let mut open: Vec<Class> = classes
            .into_values()
            .filter(|class| class[0].len() > 1 && class.iter().any(must_be_paired))
            .collect();
        open.sort_by_key(|[old, _]| (old.len(), old[0]));
        open.iter_mut().flatten().for_each(|ids| {
            ids.sort_by(|left, right| self.magnitudes[*left].total_cmp(&self.magnitudes[*right]))
        });
        open
    }

    /// Groups the colours that an edge joins, where both still have several vertices.
    fn linked_colours(&self, colours: &Colours) -> Groups {
        let sizes = self.sizes(colours);
        let mut groups = Groups::default();
        for ends in self.graph.edges.iter().map(|edge| [colours[edge.holder], colours[edge.held]]) {
            if ends.iter().all(|colour| sizes[colour][0] > 1) {
                let [left, right] = ends.map(|colour| groups.root(colour));
                if left != right {
                    groups.parents.insert(left, right);
                }
            }
        }
        groups
    }
}

fn single_out(colours: &mut Colours, old: usize, new: usize) {
    let colour = quick((colours[old], old));
    (colours[old], colours[new]) = (colour, colour);
}

#[derive(Default)]
struct Groups {
    parents: HashMap<u64, u64>,
}

impl Groups {
    fn root(&mut self, mut colour: u64) -> u64 {
        while let Some(&parent) = self.parents.get(&colour) {
            if let Some(&grandparent) = self.parents.get(&parent) {
                self.parents.insert(colour, grandparent);
            }
            colour = parent;
        }
        colour
    }
}

//! Both documents as one graph of identifiers and of the list items that hold them.

use foldhash::HashMap;

use super::Ids;
use crate::canonical::{Canon, View};
use crate::hash::quick;
use crate::node::{Mode, Node};

/// The first vertices are the identifiers, with their own numbers. The rest are holders.
pub(super) struct Graph {
    pub(super) id_count: usize,
    pub(super) vertices: Vec<Vertex>,
    /// In the order of the documents.
    pub(super) edges: Vec<Edge>,
    pub(super) has_reordered_ids: bool,
    pub(super) has_lanes: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Vertex {
    /// 0 for legacy, 1 for the candidate.
    pub(super) side: usize,
    /// A hash of all that a holder has but its identifiers.
    pub(super) content: u64,
    /// A holder's place in its list, or in its lane. `None` in an unordered list.
    pub(super) place: Option<usize>,
    /// The sum of a holder's numbers under `tolerance`.
    pub(super) magnitude: f64,
}

/// A holder has an identifier, or another holder, at the path that `slot` is a hash of.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) holder: usize,
    pub(super) slot: u64,
    pub(super) held: usize,
}

impl Graph {
    /// Every identifier must have the same label while this runs.
    pub(super) fn of<'a>(roots: [&'a Node<'a>; 2], ids: &Ids, canon: Canon<'_>) -> Self {
        let id_count = ids.labels.len();
        let vertices = (0..id_count)
            .map(|id| Vertex { side: usize::from(id >= ids.legacy_count), ..Vertex::default() })
            .collect();
        let mut graph =
            Self { id_count, vertices, edges: Vec::new(), has_reordered_ids: false, has_lanes: false };
        for (side, root) in roots.into_iter().enumerate() {
            graph.vertices.push(Vertex { side, content: 1, place: Some(0), magnitude: 0.0 });
            graph.visit(root, graph.vertices.len() - 1, 0, canon);
        }
        graph
    }

    fn visit<'a>(&mut self, node: &'a Node<'a>, holder: usize, slot: u64, canon: Canon<'_>) {
        if let Some(id) = node.id.get() {
            self.edges.push(Edge { holder, slot, held: id as usize });
        }
        if let (Mode::Near(_), Some(text)) = (node.mode.get(), node.scalar_text()) {
            self.vertices[holder].magnitude +=
                String::from_utf8_lossy(text).trim().parse::<f64>().unwrap_or(0.0);
        }
        for (key, value) in node.members().iter().filter(|(_, value)| value.is_kept()) {
            self.visit(value, holder, quick((slot, key)), canon);
        }
        if !node.items().is_empty() && holds_ids(node) {
            self.visit_list(node, holder, slot, canon);
        }
    }

    fn visit_list<'a>(&mut self, list: &'a Node<'a>, holder: usize, slot: u64, canon: Canon<'_>) {
        let mode = list.mode.get();
        self.has_reordered_ids |= mode != Mode::Exact;
        self.has_lanes |= matches!(mode, Mode::Interleaved(_));
        let key = canon.key_fields(mode);
        let mut lane_lengths: HashMap<Vec<Option<Vec<u8>>>, usize> = HashMap::default();
        let mut form = Vec::new();
        for item in list.kept_children() {
            let place = (!matches!(mode, Mode::Unordered(_))).then(|| {
                let lane = key.iter().map(|field| field.of(item).map(crate::canonical::original)).collect();
                *lane_lengths.entry(lane).and_modify(|length| *length += 1).or_default()
            });
            if holds_ids(item) {
                form.clear();
                canon.write_item(item, key, View::Skeleton, &mut form);
                let (side, held) = (self.vertices[holder].side, self.vertices.len());
                self.vertices.push(Vertex { side, content: quick((slot, &form)), place, magnitude: 0.0 });
                self.edges.push(Edge { holder, slot, held });
                self.visit(item, held, 0, canon);
            }
        }
    }

    /// The edges that end at an identifier.
    pub(super) fn uses(&self) -> impl Iterator<Item = &Edge> {
        self.edges.iter().filter(|edge| edge.held < self.id_count)
    }
}

fn holds_ids(node: &Node<'_>) -> bool {
    node.id.get().is_some() || node.kept_children().any(holds_ids)
}

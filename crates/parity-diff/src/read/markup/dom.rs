//! The tree that the parser of HTML builds and rearranges.

use std::borrow::Cow;
use std::cell::{Cell, Ref, RefCell};

use html5ever::interface::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::StrTendril;
use html5ever::{Attribute, QualName, local_name, ns};

/// The document is the first of its nodes.
pub(super) struct Dom {
    pub(super) nodes: RefCell<Vec<DomNode>>,
    /// How deep a node lay, at most, when it was added.
    pub(super) depth: Cell<usize>,
    /// Whether the text ends within a tag or a comment, which the parser then drops.
    pub(super) is_cut: Cell<bool>,
}

pub(super) struct DomNode {
    pub(super) data: Data,
    /// Only an element's means anything.
    pub(super) name: QualName,
    pub(super) children: Vec<usize>,
    parent: Option<usize>,
    depth: usize,
}

pub(super) enum Data {
    Element(Vec<Attribute>),
    Text(StrTendril),
    Comment(StrTendril),
    Doctype(String),
}

impl Dom {
    pub(super) fn new() -> Self {
        let dom = Self { nodes: RefCell::default(), depth: Cell::new(0), is_cut: Cell::new(false) };
        dom.add(Data::Element(Vec::new()));
        dom
    }

    fn add(&self, data: Data) -> usize {
        let (mut nodes, name) = (self.nodes.borrow_mut(), QualName::new(None, ns!(html), local_name!("")));
        nodes.push(DomNode { data, name, children: Vec::new(), parent: None, depth: 0 });
        nodes.len() - 1
    }

    /// Before `sibling`, or else last.
    fn insert(&self, parent: usize, sibling: Option<usize>, child: NodeOrText<usize>) {
        let child = match child {
            NodeOrText::AppendNode(node) => node,
            NodeOrText::AppendText(text) => self.add(Data::Text(text)),
        };
        self.remove_from_parent(&child);
        let mut nodes = self.nodes.borrow_mut();
        (nodes[child].parent, nodes[child].depth) = (Some(parent), nodes[parent].depth + 1);
        self.depth.set(self.depth.get().max(nodes[child].depth));
        let children = &mut nodes[parent].children;
        let at = sibling.and_then(|sibling| children.iter().rposition(|it| *it == sibling));
        children.insert(at.unwrap_or(children.len()), child);
    }
}

impl TreeSink for &Dom {
    type Handle = usize;
    type Output = ();
    type ElemName<'a>
        = Ref<'a, QualName>
    where
        Self: 'a;

    fn finish(self) {}

    fn parse_error(&self, message: Cow<'static, str>) {
        self.is_cut.set(self.is_cut.get() || message.starts_with("Saw EOF"));
    }

    fn get_document(&self) -> usize {
        0
    }

    fn elem_name<'a>(&'a self, target: &'a usize) -> Ref<'a, QualName> {
        Ref::map(self.nodes.borrow(), |nodes| &nodes[*target].name)
    }

    fn create_element(&self, name: QualName, attributes: Vec<Attribute>, _: ElementFlags) -> usize {
        let element = self.add(Data::Element(attributes));
        self.nodes.borrow_mut()[element].name = name;
        element
    }

    fn create_comment(&self, text: StrTendril) -> usize {
        self.add(Data::Comment(text))
    }

    fn create_pi(&self, _: StrTendril, text: StrTendril) -> usize {
        self.create_comment(text)
    }

    fn append(&self, parent: &usize, child: NodeOrText<usize>) {
        self.insert(*parent, None, child);
    }

    fn append_based_on_parent_node(&self, element: &usize, previous: &usize, child: NodeOrText<usize>) {
        let parent = self.nodes.borrow()[*element].parent;
        self.insert(parent.unwrap_or(*previous), parent.map(|_| *element), child);
    }

    fn append_before_sibling(&self, sibling: &usize, child: NodeOrText<usize>) {
        self.append_based_on_parent_node(sibling, &0, child);
    }

    fn append_doctype_to_document(&self, name: StrTendril, public: StrTendril, system: StrTendril) {
        let doctype = self.add(Data::Doctype(format!("{name} {public} {system}").trim_end().to_owned()));
        self.insert(0, None, NodeOrText::AppendNode(doctype));
    }

    fn get_template_contents(&self, target: &usize) -> usize {
        *target
    }

    fn same_node(&self, left: &usize, right: &usize) -> bool {
        left == right
    }

    fn set_quirks_mode(&self, _: QuirksMode) {}

    fn allow_declarative_shadow_roots(&self, _: &usize) -> bool {
        false
    }

    fn add_attrs_if_missing(&self, target: &usize, mut more: Vec<Attribute>) {
        if let Data::Element(attributes) = &mut self.nodes.borrow_mut()[*target].data {
            more.retain(|new| attributes.iter().all(|old| old.name != new.name));
            attributes.extend(more);
        }
    }

    fn remove_from_parent(&self, target: &usize) {
        let mut nodes = self.nodes.borrow_mut();
        if let Some(parent) = nodes[*target].parent.take() {
            nodes[parent].children.retain(|child| child != target);
        }
    }

    fn reparent_children(&self, node: &usize, parent: &usize) {
        let mut nodes = self.nodes.borrow_mut();
        let children = std::mem::take(&mut nodes[*node].children);
        children.iter().for_each(|child| nodes[*child].parent = Some(*parent));
        nodes[*parent].children.extend(children);
    }
}

//! Plain values in one flat list. A value that is used twice is kept once, and nothing here recurses.

use std::borrow::Cow;

use crate::limits;

/// No record of a dump has more fields.
const FIELDS: usize = 64;

/// A value's place in its [`Tree`].
pub type Id = u32;

pub enum Node<'a> {
    /// `None`, or a value that nothing reads.
    Nothing,
    /// A truth value is 0 or 1.
    Number(i64),
    Text(Cow<'a, str>),
    /// Of a list or a tuple; or of a dictionary, keys and values in turn.
    Items(Vec<Id>),
}

#[derive(Default)]
pub struct Tree<'a> {
    nodes: Vec<Node<'a>>,
}

impl<'a> Tree<'a> {
    pub fn is_full(&self) -> bool {
        self.nodes.len() >= limits::DUMP_VALUES
    }

    /// `None` if it is full.
    pub fn add(&mut self, node: Node<'a>) -> Option<Id> {
        if self.is_full() {
            return None;
        }
        self.nodes.push(node);
        Some(self.nodes.len() as Id - 1)
    }

    pub fn items_mut(&mut self, id: Id) -> Option<&mut Vec<Id>> {
        if let Node::Items(items) = &mut self.nodes[id as usize] { Some(items) } else { None }
    }

    pub fn value(&self, id: Id) -> Value<'_> {
        Value { tree: self, node: &self.nodes[id as usize] }
    }
}

/// One value. Asked for what it is not, it is empty.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    tree: &'a Tree<'a>,
    node: &'a Node<'a>,
}

impl<'a> Value<'a> {
    fn ids(self) -> &'a [Id] {
        if let Node::Items(items) = self.node { items } else { &[] }
    }

    pub fn items(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator {
        self.ids().iter().map(move |&id| self.tree.value(id))
    }

    pub fn item(self, index: usize) -> Self {
        self.ids().get(index).map_or(self.nothing(), |&id| self.tree.value(id))
    }

    pub fn pairs(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.ids()
            .chunks_exact(2)
            .map(move |pair| (self.tree.value(pair[0]).text(), self.tree.value(pair[1])))
    }

    pub fn field(self, name: &str) -> Self {
        self.lookup(name, FIELDS)
    }

    /// The value under `key`, if that is among the first `most`.
    pub fn lookup(self, key: &str, most: usize) -> Self {
        self.pairs().take(most).find(|(known, _)| *known == key).map_or(self.nothing(), |(_, value)| value)
    }

    pub fn text(self) -> &'a str {
        if let Node::Text(text) = self.node { text } else { "" }
    }

    /// `None` if it is negative, as a count is before its first call. JSON has some numbers as text.
    pub fn number(self) -> Option<u64> {
        match self.node {
            Node::Number(number) => u64::try_from(*number).ok(),
            Node::Text(text) if text.len() < FIELDS => text.parse().ok(),
            _ => None,
        }
    }

    fn nothing(self) -> Self {
        Self { node: &Node::Nothing, ..self }
    }
}

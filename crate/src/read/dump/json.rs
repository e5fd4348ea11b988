//! Builds the values of a dump in JSON. serde_json limits their depth.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::tree::{Id, Node, Tree};

/// The outermost value, unless the text is not whole.
pub fn read<'a>(bytes: &'a [u8], tree: &mut Tree<'a>) -> Option<Id> {
    Builder(tree).deserialize(&mut serde_json::Deserializer::from_str(str::from_utf8(bytes).ok()?)).ok()
}

struct Builder<'t, 'a>(&'t mut Tree<'a>);

impl<'a> Builder<'_, 'a> {
    fn add<E: Error>(self, node: Node<'a>) -> Result<Id, E> {
        self.0.add(node).ok_or_else(|| E::custom("too many values"))
    }
}

impl<'a> DeserializeSeed<'a> for Builder<'_, 'a> {
    type Value = Id;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Id, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for Builder<'_, 'a> {
    type Value = Id;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E: Error>(self) -> Result<Id, E> {
        self.add(Node::Nothing)
    }

    fn visit_bool<E: Error>(self, truth: bool) -> Result<Id, E> {
        self.add(Node::Number(truth.into()))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Id, E> {
        self.add(Node::Number(number))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Id, E> {
        self.add(number.try_into().map_or(Node::Nothing, Node::Number))
    }

    fn visit_f64<E: Error>(self, _: f64) -> Result<Id, E> {
        self.add(Node::Nothing)
    }

    fn visit_borrowed_str<E: Error>(self, text: &'a str) -> Result<Id, E> {
        self.add(Node::Text(text.into()))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Id, E> {
        self.add(Node::Text(text.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Id, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(Builder(self.0))? {
            items.push(item);
        }
        self.add(Node::Items(items))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Id, A::Error> {
        let mut items = Vec::new();
        while let Some(key) = map.next_key_seed(Builder(self.0))? {
            items.extend([key, map.next_value_seed(Builder(self.0))?]);
        }
        self.add(Node::Items(items))
    }
}

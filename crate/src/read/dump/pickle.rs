//! Builds the plain values of a pickle. An instruction that would import or call anything ends the reading.

use repugnant_pickle::ops::PickleOp as Op;
use repugnant_pickle::parsers::parse_op;

use super::tree::{Id, Node, Tree};
use crate::limits;

#[derive(Default)]
struct Machine {
    stack: Vec<Id>,
    /// The stack's height at each open mark.
    marks: Vec<usize>,
    memo: Vec<Option<Id>>,
}

/// The outermost value, unless the pickle is not whole and plain.
pub fn read<'a>(mut bytes: &'a [u8], tree: &mut Tree<'a>) -> Option<Id> {
    let mut machine = Machine::default();
    while machine.stack.len() + machine.marks.len() + machine.memo.len() < 2 * limits::DUMP_VALUES {
        let (rest, op) = parse_op::<()>(bytes).ok()?;
        if matches!(op, Op::STOP) {
            return machine.stack.pop();
        }
        machine.step(&op, tree)?;
        bytes = rest;
    }
    None
}

impl Machine {
    fn step<'a>(&mut self, op: &Op<'a>, tree: &mut Tree<'a>) -> Option<()> {
        let height = self.stack.len();
        let node = match *op {
            Op::PROTO(_) | Op::FRAME(_) => return Some(()),
            Op::MARK => {
                self.marks.push(height);
                return Some(());
            }
            Op::BINPUT(slot) => return self.remember(slot.into()),
            Op::LONG_BINPUT(slot) => return self.remember(slot as usize),
            Op::MEMOIZE => return self.remember(self.memo.len()),
            Op::BINGET(slot) => return self.recall(slot.into()),
            Op::LONG_BINGET(slot) => return self.recall(slot as usize),
            Op::APPEND => return self.extend(height.checked_sub(1)?, tree),
            Op::SETITEM => return self.extend(height.checked_sub(2)?, tree),
            Op::APPENDS | Op::SETITEMS => {
                let start = self.marks.pop()?;
                return self.extend(start, tree);
            }
            Op::NONE | Op::BINFLOAT(_) => Node::Nothing,
            Op::NEWFALSE => Node::Number(0),
            Op::NEWTRUE => Node::Number(1),
            Op::BININT1(number) => Node::Number(number.into()),
            Op::BININT2(number) => Node::Number(number.into()),
            Op::BININT(number) => Node::Number(number.into()),
            Op::LONG1(digits) => long(digits),
            Op::SHORT_BINUNICODE(text) | Op::BINUNICODE(text) | Op::BINUNICODE8(text) => {
                Node::Text(text.into())
            }
            Op::EMPTY_LIST | Op::EMPTY_DICT | Op::EMPTY_TUPLE => Node::Items(Vec::new()),
            Op::TUPLE1 => self.gather(height.checked_sub(1)?)?,
            Op::TUPLE2 => self.gather(height.checked_sub(2)?)?,
            Op::TUPLE3 => self.gather(height.checked_sub(3)?)?,
            Op::TUPLE => {
                let start = self.marks.pop()?;
                self.gather(start)?
            }
            _ => return None,
        };
        self.stack.push(tree.add(node)?);
        Some(())
    }

    fn remember(&mut self, slot: usize) -> Option<()> {
        if slot >= limits::DUMP_VALUES {
            return None;
        }
        if slot >= self.memo.len() {
            self.memo.resize(slot + 1, None);
        }
        self.memo[slot] = Some(*self.stack.last()?);
        Some(())
    }

    fn recall(&mut self, slot: usize) -> Option<()> {
        self.stack.push((*self.memo.get(slot)?)?);
        Some(())
    }

    /// Moves the stack from `start` on into the container below it.
    fn extend(&mut self, start: usize, tree: &mut Tree<'_>) -> Option<()> {
        let container = *self.stack.get(start.checked_sub(1)?)?;
        tree.items_mut(container)?.extend_from_slice(&self.stack[start..]);
        self.stack.truncate(start);
        Some(())
    }

    fn gather<'a>(&mut self, start: usize) -> Option<Node<'a>> {
        let items = self.stack.get(start..)?.to_vec();
        self.stack.truncate(start);
        Some(Node::Items(items))
    }
}

/// Little-endian, in two's complement.
fn long<'a>(digits: &[u8]) -> Node<'a> {
    let is_negative = digits.last().is_some_and(|&high| high >= 0x80);
    let mut bytes = [if is_negative { 0xff } else { 0 }; 8];
    let Some(low) = bytes.get_mut(..digits.len()) else { return Node::Nothing };
    low.copy_from_slice(digits);
    Node::Number(i64::from_le_bytes(bytes))
}

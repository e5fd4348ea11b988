//! Builds the plain values of a pickle. An instruction that would import or call anything ends the reading.
//!
//! No crate serves: serde-pickle copies shared values and recurses without a bound, and repugnant-pickle does not
//! build for WASM. The instructions are those of Python's `pickletools`, for protocols 2 to 5.

use super::tree::{Id, Node, Tree};
use crate::limits;

const PROTO: u8 = 0x80;
const FRAME: u8 = 0x95;
const STOP: u8 = b'.';
const MARK: u8 = b'(';
const BINPUT: u8 = b'q';
const LONG_BINPUT: u8 = b'r';
const MEMOIZE: u8 = 0x94;
const BINGET: u8 = b'h';
const LONG_BINGET: u8 = b'j';
const APPEND: u8 = b'a';
const APPENDS: u8 = b'e';
const SETITEM: u8 = b's';
const SETITEMS: u8 = b'u';
const NONE: u8 = b'N';
const NEWTRUE: u8 = 0x88;
const NEWFALSE: u8 = 0x89;
const BININT: u8 = b'J';
const BININT1: u8 = b'K';
const BININT2: u8 = b'M';
const LONG1: u8 = 0x8a;
const BINFLOAT: u8 = b'G';
const BINUNICODE: u8 = b'X';
const SHORT_BINUNICODE: u8 = 0x8c;
const EMPTY_LIST: u8 = b']';
const EMPTY_DICT: u8 = b'}';
const EMPTY_TUPLE: u8 = b')';
const TUPLE: u8 = b't';
const TUPLE1: u8 = 0x85;
const TUPLE3: u8 = 0x87;

#[derive(Default)]
struct Machine<'a> {
    rest: &'a [u8],
    stack: Vec<Id>,
    /// The stack's height at each open mark.
    marks: Vec<usize>,
    memo: Vec<Option<Id>>,
}

/// The outermost value, unless the pickle is not whole and plain.
pub fn read<'a>(bytes: &'a [u8], tree: &mut Tree<'a>) -> Option<Id> {
    let mut machine = Machine { rest: bytes, ..Machine::default() };
    while machine.stack.len() + machine.marks.len() < limits::DUMP_VALUES {
        match *machine.rest.split_off_first()? {
            STOP => return machine.stack.pop(),
            instruction => machine.step(instruction, tree)?,
        }
    }
    None
}

impl<'a> Machine<'a> {
    fn step(&mut self, instruction: u8, tree: &mut Tree<'a>) -> Option<()> {
        let height = self.stack.len();
        let node = match instruction {
            PROTO => return self.take(1).map(drop),
            FRAME => return self.take(8).map(drop),
            MARK => {
                self.marks.push(height);
                return Some(());
            }
            BINPUT => return self.unsigned(1).and_then(|slot| self.remember(slot)),
            LONG_BINPUT => return self.unsigned(4).and_then(|slot| self.remember(slot)),
            MEMOIZE => return self.remember(self.memo.len()),
            BINGET => return self.unsigned(1).and_then(|slot| self.recall(slot)),
            LONG_BINGET => return self.unsigned(4).and_then(|slot| self.recall(slot)),
            APPEND => return self.extend(height.checked_sub(1)?, tree),
            SETITEM => return self.extend(height.checked_sub(2)?, tree),
            APPENDS | SETITEMS => return self.marks.pop().and_then(|start| self.extend(start, tree)),
            NONE => Node::Nothing,
            BINFLOAT => self.take(8).map(|_| Node::Nothing)?,
            NEWFALSE => Node::Number(0),
            NEWTRUE => Node::Number(1),
            BININT1 => Node::Number(self.unsigned(1)? as i64),
            BININT2 => Node::Number(self.unsigned(2)? as i64),
            BININT => signed(self.take(4)?),
            LONG1 => signed(self.counted(1)?),
            SHORT_BINUNICODE => Node::Text(String::from_utf8_lossy(self.counted(1)?)),
            BINUNICODE => Node::Text(String::from_utf8_lossy(self.counted(4)?)),
            EMPTY_LIST | EMPTY_DICT | EMPTY_TUPLE => Node::Items(Vec::new()),
            TUPLE1..=TUPLE3 => self.gather(height.checked_sub(usize::from(instruction - TUPLE1) + 1)?)?,
            TUPLE => self.marks.pop().and_then(|start| self.gather(start))?,
            _ => return None,
        };
        self.stack.push(tree.add(node)?);
        Some(())
    }

    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..count)
    }

    /// A little-endian number of this many bytes.
    fn unsigned(&mut self, width: usize) -> Option<usize> {
        Some(self.take(width)?.iter().rfold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// The bytes that follow their count.
    fn counted(&mut self, width: usize) -> Option<&'a [u8]> {
        self.unsigned(width).and_then(|count| self.take(count))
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

    fn gather(&mut self, start: usize) -> Option<Node<'a>> {
        let items = self.stack.get(start..)?.to_vec();
        self.stack.truncate(start);
        Some(Node::Items(items))
    }
}

/// Little-endian, in two's complement.
fn signed<'a>(digits: &[u8]) -> Node<'a> {
    let is_negative = digits.last().is_some_and(|&high| high >= 0x80);
    let mut bytes = [if is_negative { 0xff } else { 0 }; 8];
    let Some(low) = bytes.get_mut(..digits.len()) else { return Node::Nothing };
    low.copy_from_slice(digits);
    Node::Number(i64::from_le_bytes(bytes))
}

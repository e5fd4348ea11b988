//! Gathers frames into stacks as they arrive, even when several processes' frames interleave.

use super::grammar::with_frame;
use super::{RawFrame, RawStack, Style, continue_frame};
use crate::limits;
use crate::report::StackKind;
use crate::text::Order;

/// The stacks of one report.
#[derive(Clone, Debug, Default)]
pub struct Stacks {
    pub all: Vec<RawStack>,
    /// What a heading said of the next stack.
    announced: Option<StackKind>,
    /// The first stack since the last heading: a frame may continue any from here on.
    group: usize,
}

impl Stacks {
    /// A heading says that the next frame starts a stack of this kind.
    #[inline]
    pub fn announce(&mut self, kind: StackKind) {
        self.announced = Some(kind);
    }

    #[inline]
    pub fn is_announced(&self) -> bool {
        self.announced.is_some()
    }

    #[inline]
    pub fn last_frame(&mut self) -> Option<&mut RawFrame> {
        self.all.last_mut()?.frames.last_mut()
    }

    /// Whether any frame came from a stack, not just from a position in a message.
    #[inline]
    pub fn has_frames(&self) -> bool {
        self.all.iter().any(|stack| stack.frames.last().is_some_and(|frame| frame.style != Style::Message))
    }

    /// Takes `text` if it is a frame in any grammar, or the second line of one.
    #[inline]
    pub fn read(&mut self, text: &str, log_line: u64) -> bool {
        with_frame(text, |frame| self.push(frame.clone(), log_line)).is_some()
            || self.last_frame().is_some_and(|frame| continue_frame(text, frame))
    }

    #[inline]
    pub fn push(&mut self, frame: RawFrame, log_line: u64) {
        if let Some(frames) = self.room_for(&frame) {
            frames.push_mut(frame).log_line = log_line;
        }
    }

    /// The frames that `frame` is to follow, unless it is past a limit.
    #[inline]
    fn room_for(&mut self, frame: &RawFrame) -> Option<&mut Vec<RawFrame>> {
        let home = if self.announced.is_some() { None } else { self.stack_continued_by(frame) };
        let index = home.unwrap_or(self.all.len());
        if index == limits::STACKS {
            // The heading stays pending, so that the rest of this stack is dropped too.
            return None;
        }
        if home.is_none() {
            if self.announced.is_some() {
                self.group = index;
            }
            let kind =
                self.announced.take().unwrap_or(if index == 0 { StackKind::Fault } else { StackKind::Other });
            self.all.push(RawStack { kind, frames: Vec::with_capacity(8), omitted: 0 });
        }
        let stack = &mut self.all[index];
        if stack.frames.len() == limits::FRAMES && is_outermost_first(frame.style) {
            stack.frames.drain(..limits::FRAMES / 2);
            stack.omitted += limits::FRAMES as u64 / 2;
        }
        let has_room = stack.frames.len() < limits::FRAMES;
        stack.omitted += u64::from(!has_room);
        has_room.then_some(&mut stack.frames)
    }

    #[inline]
    fn stack_continued_by(&self, frame: &RawFrame) -> Option<usize> {
        let last = self.all.len().checked_sub(1)?;
        let previous = |index: usize| self.all[index].frames.last().and_then(|frame| frame.number);
        let (Some(number), Some(newest)) = (frame.number, previous(last)) else { return Some(last) };
        if is_outermost_first(frame.style) {
            return (number <= newest).then_some(last);
        }
        let follows =
            |&index: &usize| previous(index).is_some_and(|previous| previous.checked_add(1) == Some(number));
        (self.group..=last).find(follows).or((number > newest).then_some(last))
    }

    /// Puts every stack in innermost-first order, and the fault's stack first.
    #[inline]
    pub fn finish(&mut self) {
        for stack in &mut self.all {
            if stack.frames.last().is_some_and(|frame| is_outermost_first(frame.style)) {
                let in_message =
                    stack.frames.iter().take_while(|frame| frame.style == Style::Message).count();
                stack.frames[in_message..].reverse();
            }
        }
        if self.all.iter().skip(1).any(|stack| stack.kind == StackKind::Fault) {
            self.all.order_by(|stack| stack.kind != StackKind::Fault);
        }
    }
}

#[inline]
fn is_outermost_first(style: Style) -> bool {
    matches!(style, Style::Python | Style::Backward | Style::CrayAtp)
}

//! An access just past a block: an off-by-one on the host, a missing tail check in a kernel.

use super::{Remark, Statement, Subject};
use crate::report::{Class, Device};
use crate::text::counted;

/// A block has at most this many threads, so its spare ones reach no further than that many elements.
const MOST_THREADS: i128 = 1024;

pub fn remarks(subject: &Subject<'_>) -> Vec<Remark> {
    if subject.finding.class != Class::OutOfBounds {
        return Vec::new();
    }
    [by_index(subject), by_block(subject)].into_iter().flatten().collect()
}

fn by_index(subject: &Subject<'_>) -> Option<Remark> {
    let event = subject.event();
    if event.number::<i64>("index")?.abs_diff(event.number("bound")?) > 1 {
        return None;
    }
    let cause = Statement::new(
        "index-off-by-one",
        "An off-by-one: the index is only one step outside the array. Check the loop's bounds.",
        &[],
    );
    Some(Remark::Cause(cause.likely(subject.own_lines())))
}

fn by_block(subject: &Subject<'_>) -> Option<Remark> {
    let (memory, on_gpu) = (&subject.event().memory, subject.finding.device == Device::Gpu);
    let block = memory.block?;
    let element = memory.access.and_then(|access| access.size).unwrap_or(1).max(1);
    let past = i128::from(block.offset) - i128::from(block.size);
    let cause = if memory.began_earlier {
        Statement::new(
            "range-overruns-block",
            "One call or copy of {size} runs over the end of a block of {block}. Check its length against the room that is left there.",
            &[("size", &counted(element, "byte")), ("block", &counted(block.size, "byte"))],
        )
    } else if on_gpu
        && (0..MOST_THREADS * i128::from(element)).contains(&past)
        && let Some((low, high)) = subject.case.fold.gpu.bounds
        && low.block == high.block
        && let [last @ 1..=u32::MAX, 0, 0] = high.block
    {
        Statement::new(
            "overrun-in-last-block",
            "A missing bounds check for the last block: only threads {thread} and up of block {block} fault, just past the end. Add `if (i >= n) return;`.",
            &[("thread", &low.thread[0]), ("block", &last)],
        )
    } else if (0..i128::from(element)).contains(&past) {
        Statement::new(
            "overrun-by-one",
            "An off-by-one: the access is the first element past the end of a block that holds {elements} of {size}.",
            &[("elements", &counted(block.size / element, "element")), ("size", &counted(element, "byte"))],
        )
    } else if block.offset < 0 && block.offset.unsigned_abs() <= element {
        Statement::new(
            "underrun-by-one",
            "An off-by-one: the access is the element just before the block, as index -1 gives.",
            &[],
        )
    } else if on_gpu && past > i128::from(block.size) {
        let guess = Statement::new(
            "far-from-allocation",
            "The address is well outside the nearest allocation, so that may be a bystander: a wrong index, or a buffer already given to `cudaFree`.",
            &[],
        );
        return Some(Remark::Guess(guess.possible(subject.own_lines())));
    } else {
        return None;
    };
    Some(Remark::Cause(cause.likely(subject.own_lines())))
}

//! An access just past a block: an off-by-one on the host, a missing tail check in a kernel.

use super::Subject;
use crate::report::{Class, Confidence, Device, Finding};
use crate::text::counted;

pub fn add(subject: &Subject<'_>, finding: &mut Finding) {
    let event = subject.case.event();
    if finding.class != Class::OutOfBounds {
        return;
    }
    let value = |name: &str| event.fact(name)?.parse::<i64>().ok();
    if value("index").zip(value("bound")).is_some_and(|(index, bound)| index.abs_diff(bound) <= 1) {
        finding.causes.push(subject.claim(
            "An off-by-one: the index is only one step outside the array. Check the loop's bounds.",
            Confidence::Likely,
        ));
    }
    let Some(block) = event.block else { return };
    let element = event.access.and_then(|access| access.size).unwrap_or(1).max(1);
    let past = i128::from(block.offset) - i128::from(block.size);
    let gpu = &subject.case.fold.gpu;
    let only_last_block = gpu
        .bounds
        .filter(|(low, high)| low.block == high.block && high.block[0] > 0 && high.block[1..] == [0, 0]);
    let text = match only_last_block {
        // A block has at most 1024 threads, so its spare ones reach no further than that many elements.
        Some((low, _))
            if finding.device == Device::Gpu && (0..1024 * i128::from(element)).contains(&past) =>
        {
            format!(
                "A missing bounds check for the last block: only threads {} and up of block {} fault, just past the end. Add `if (i >= n) return;`.",
                low.thread[0], low.block[0]
            )
        }
        _ if (0..i128::from(element)).contains(&past) => format!(
            "An off-by-one: the access is the first element past the end of a block that holds {} of {}.",
            counted(block.size / element, "element"),
            counted(element, "byte")
        ),
        _ if block.offset < 0 && block.offset.unsigned_abs() <= element => {
            "An off-by-one: the access is the element just before the block, as index -1 gives.".to_owned()
        }
        _ if finding.device == Device::Gpu && past > i128::from(block.size) => {
            let text = "The address is well outside the nearest allocation, so that may be a bystander: a wrong index, or a buffer already given to `cudaFree`.";
            return finding
                .causes
                .extend(finding.causes.is_empty().then(|| subject.claim(text, Confidence::Possible)));
        }
        _ => return,
    };
    finding.causes.push(subject.claim(text, Confidence::Likely));
}

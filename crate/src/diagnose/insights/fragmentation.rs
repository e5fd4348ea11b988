//! Whether GPU memory was full, or only in pieces.

use super::Subject;
use crate::report::{Class, Confidence, Finding, Step};
use crate::text::parse::amount;

/// `4.00 GiB`, `540,000 bytes`, `12884901888`
fn bytes(text: &str) -> Option<u64> {
    let (rest, whole) = amount(text).ok()?;
    let hundredths =
        rest.strip_prefix('.').and_then(|digits| digits.get(..2)?.parse::<u64>().ok()).unwrap_or(0);
    let prefix = rest
        .chars()
        .find(char::is_ascii_alphabetic)
        .and_then(|prefix| "KMGT".find(prefix.to_ascii_uppercase()));
    let unit = prefix.map_or(1, |index| 1024 << (10 * index));
    Some(whole.saturating_mul(unit).saturating_add(hundredths * unit / 100))
}

pub fn add(subject: &Subject<'_>, finding: &mut Finding) {
    let event = subject.case.event();
    let amount = |name: &str| bytes(event.fact(name)?);
    let Some(requested) = amount("requested").filter(|_| finding.class == Class::OutOfMemory) else { return };
    let cached = amount("reserved_unused").or_else(|| amount("reserved")?.checked_sub(amount("allocated")?));
    let is_mostly_others = || {
        let others = amount("total")?
            .checked_sub(amount("free")?)?
            .checked_sub(amount("allocated")?)?
            .checked_sub(cached?)?;
        Some(others > amount("total")? / 5 * 2)
    };
    let text = if amount("total").is_some_and(|total| requested > total) || requested > 1 << 40 {
        "This one request is larger than the whole memory, so its size is wrong or the problem is too big. Freeing other memory will not help."
    } else if amount("free").is_some_and(|free| free / 2 > requested) {
        "Far more was free than was asked for, so the GPU was not full. Suspect a cap on this process's share, or a limit in the driver."
    } else if cached.is_some_and(|cached| cached > requested) {
        let (text, command) = (
            "Let PyTorch's allocator grow its segments, which avoids most fragmentation.",
            "export PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True",
        );
        finding.next.push(Step {
            text: text.to_owned(),
            command: Some(command.to_owned()),
            ..Step::default()
        });
        "The memory is fragmented rather than full: the allocator holds more unused than was asked for, but not in one piece."
    } else if is_mostly_others() == Some(true) {
        "Much of the GPU's memory is held outside this process's allocator: another job, or several ranks on one GPU."
    } else {
        return;
    };
    finding.causes.push(subject.claim(text, Confidence::Likely));
}

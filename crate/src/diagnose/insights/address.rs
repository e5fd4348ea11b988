//! What the faulting address is, by the memory map or by its size.

use super::Subject;
use crate::report::{Claim, Class, Confidence, Finding, Span};
use crate::text::{code, counted};

pub fn add(subject: &Subject<'_>, finding: &mut Finding) {
    let event = subject.case.event();
    if event.address_unreliable && finding.class == Class::InvalidAccess && !event.headline.contains("(-") {
        let text = "The address shown is not the one accessed, so this need not be a null pointer. A wild pointer gives the same report.";
        finding.notes.push(subject.claim(text, Confidence::Likely));
    }
    let Some(address) = finding.address else { return };
    if let Some((file, region)) =
        subject.case.map.and_then(|(file, map)| Some((file, map.region_of(address.0)?)))
    {
        let name =
            if region.name.is_empty() { "an anonymous mapping".to_owned() } else { code(&region.name) };
        let text = format!(
            "The address {address} lies in {name}, {} from its start.",
            counted(address.0 - region.start, "byte")
        );
        finding.notes.push(Claim::new(text, Confidence::Proven, &[Span::line(file, region.log_line)]));
    } else if finding.class == Class::NullDereference && event.rule.traced {
        let text = "The driver reports only the page, so the access was somewhere in page zero (0x0 to 0xfff): a null pointer, perhaps plus a small offset.";
        finding.notes.push(subject.claim(text, Confidence::Proven));
    } else if finding.class == Class::NullDereference && address.0 > 0 {
        let text = format!(
            "A member or element {} into an object whose pointer was null.",
            counted(address.0, "byte")
        );
        finding.causes.extend(finding.causes.is_empty().then(|| subject.claim(text, Confidence::Likely)));
    } else if finding.class == Class::InvalidAccess && address.0 < 0x10_0000 {
        finding.causes.push(subject.claim(
            format!("The address {address} is so small that it looks like a null pointer plus an index."),
            Confidence::Possible,
        ));
    }
}

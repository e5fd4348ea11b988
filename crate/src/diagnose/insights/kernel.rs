//! The GPU kernel: its name as a person would say it, and what a trace shows of its launch.

use super::Subject;
use crate::formats::Dispatch;
use crate::knowledge::builtin;
use crate::report::{Claim, Confidence, Device, Finding};
use crate::stack::{demangle, short_name, template_arguments};
use crate::text::{code, counted};

pub fn name(subject: &Subject<'_>, finding: &mut Finding) {
    let event = subject.case.event();
    let dispatch = event.dispatches.last();
    let stated = subject
        .with_echoes()
        .filter(|_| finding.device == Device::Gpu)
        .find_map(|case| case.event().kernel.as_ref());
    let traced = dispatch.map(|dispatch| &dispatch.kernel);
    let Some(symbol) = event.kernel.as_ref().or(stated).or(traced) else { return };
    let full = demangle(symbol);
    let short = label(&full);
    let is_stated = stated.is_some() || dispatch.is_some_and(|dispatch| dispatch.named_by_runtime);
    finding.kernel_confidence = if is_stated { Confidence::Proven } else { Confidence::Possible };
    finding.kernel_full = (full != short).then_some(full);
    finding.kernel = Some(short);
    // The fault's own line has no pid, but a trace of a single process does.
    if let Some(pid) = dispatch
        .and_then(|last| last.pid)
        .filter(|pid| finding.pid.is_none() && event.dispatches.iter().all(|other| other.pid == Some(*pid)))
    {
        (finding.pid, finding.place_confidence) = (Some(pid), Confidence::Likely);
        finding
            .place_evidence
            .extend(dispatch.and_then(|last| last.lines.last()).map(|quote| subject.line(quote.line)));
    }
}

/// A framework's generic launcher says little, so the work that it was instantiated with comes first.
pub fn label(full: &str) -> String {
    if full.starts_with("omp target") {
        return full.to_owned();
    }
    let short = short_name(full);
    let has = |name: &str, list: &str| {
        builtin().list(list).iter().any(|word| name.to_ascii_lowercase().contains(word))
    };
    let is_plumbing = |name: &&str| {
        has(name, "plumbing_words") || builtin().list("plumbing_names").iter().any(|plain| plain == name)
    };
    match template_arguments(full).find(|name| !is_plumbing(name)).filter(|_| has(&short, "launcher_words")) {
        Some(work) => format!("{work} (via {short})"),
        None => short,
    }
}

pub fn describe(subject: &Subject<'_>, finding: &mut Finding) {
    let Some(dispatch) = subject.case.event().dispatches.last() else { return };
    let lines: Vec<_> = dispatch.lines.iter().map(|quote| subject.line(quote.line)).collect();
    let kernel = code(&label(&demangle(&dispatch.kernel)));
    let geometry = geometry(dispatch).map(|geometry| format!(": {geometry}")).unwrap_or_default();
    let claim = if dispatch.named_by_runtime {
        Claim::new(format!("The runtime names the kernel as {kernel}{geometry}."), Confidence::Proven, &lines)
    } else {
        let text = format!(
            "The last kernel dispatched was {kernel}{geometry}. It is a suspect and not a proof, unless launches were serialised."
        );
        Claim::new(text, Confidence::Possible, &lines)
    };
    finding.causes.push(claim);
}

fn geometry(dispatch: &Dispatch) -> Option<String> {
    let size = |dimensions: [u32; 3]| {
        dimensions.iter().fold(1u64, |product, &extent| product.saturating_mul(extent.into()))
    };
    let shape = format!(
        "{} of {}",
        counted(size(dispatch.blocks?), "block"),
        counted(size(dispatch.threads?), "thread")
    );
    Some(match (dispatch.dynamic_shared_bytes, dispatch.shared_bytes) {
        (Some(0), Some(all @ 1..)) => {
            format!("{shape}, with no dynamic and {} of static shared memory", counted(all.into(), "byte"))
        }
        (_, Some(all @ 1..)) => format!("{shape}, with {} of shared memory", counted(all.into(), "byte")),
        _ => shape,
    })
}

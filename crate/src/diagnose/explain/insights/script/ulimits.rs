//! A limit that the script sets on itself with `ulimit`, when the fault is what that limit does.

use super::wording::{duration, size};
use super::{Called, Confidence, Edit, Place, Remark, Scene, Setting, memory};
use crate::knowledge::Nature;
use crate::read::script::{Cap, Limit};
use crate::text::counted;

/// A limit whose breach the system reports in words of its own.
struct Named {
    flag: char,
    words: &'static [&'static str],
    /// What it allows, given its value.
    allows: fn(u64) -> String,
    /// Whether its default is low, so that taking the line out would not help.
    is_low_by_default: bool,
}

const NAMED: [Named; 4] = [
    // Its unit depends on the shell.
    Named {
        flag: 'f',
        words: &["File size limit exceeded", "File too large"],
        allows: |_| "the size of each file".to_owned(),
        is_low_by_default: false,
    },
    Named {
        flag: 't',
        words: &["CPU time limit exceeded"],
        allows: |seconds| format!("each process at {} of CPU time", duration(seconds)),
        is_low_by_default: false,
    },
    Named {
        flag: 'n',
        words: &["Too many open files"],
        allows: |count| format!("each process at {}", counted(count, "open file")),
        is_low_by_default: true,
    },
    Named {
        flag: 'l',
        words: &["locked memory", "RLIMIT_MEMLOCK"],
        allows: |kilobytes| format!("locked memory at {}", size(kilobytes.saturating_mul(1024))),
        is_low_by_default: true,
    },
];

/// The last `ulimit` for one limit before the fault.
pub struct InForce<'a> {
    pub called: Called<'a>,
    pub limit: Limit,
}

impl<'a> InForce<'a> {
    pub fn of(scene: &Scene<'a>, flag: char) -> Option<Self> {
        scene.before().rev().find_map(|called| {
            let limit = called.command.limits().into_iter().rfind(|limit| limit.flag == flag)?;
            Some(Self { called, limit })
        })
    }

    pub fn changed_to(&self, value: &str) -> Vec<Edit> {
        Vec::from_iter(self.limit.spot.clone().map(|spot| Edit::Replace(spot, value.to_owned())))
    }

    fn lifted(&self) -> Vec<Edit> {
        let command = self.called.command;
        if command.is_alone() && command.limits().len() == 1 {
            vec![Edit::Remove(command.first_line)]
        } else {
            self.raised()
        }
    }

    /// To the hard limit, above which nobody may go.
    fn raised(&self) -> Vec<Edit> {
        self.changed_to(&format!("\"$(ulimit -H{})\"", self.limit.flag))
    }
}

/// A cap on address space or data, and its bytes. It makes allocations fail, and never kills.
pub fn address_space_cap<'a>(scene: &Scene<'a>) -> Option<(InForce<'a>, u64)> {
    if !scene.is_about(Setting::AddressSpace) || scene.subject.case.nature == Nature::Verdict {
        return None;
    }
    let caps = ['v', 'd'].into_iter().filter_map(|flag| {
        let in_force = InForce::of(scene, flag)?;
        let Cap::At(kilobytes) = in_force.limit.cap else { return None };
        Some((in_force, kilobytes.saturating_mul(1024)))
    });
    caps.min_by_key(|(_, bytes)| *bytes)
}

pub fn of_address_space(scene: &Scene<'_>) -> Vec<Remark> {
    let Some((in_force, cap)) = address_space_cap(scene) else { return Vec::new() };
    let (place, flag) = (Place::of(in_force.called), in_force.limit.flag);
    let caps = format!("`ulimit -{flag}` on {place} caps each process at {}", size(cap));
    let (job, wanted) = (memory::of_one_process(scene), scene.subject.event().bytes("requested"));
    let step = place.step(format!("Take the `ulimit -{flag}` out of {place}."), &in_force.lifted());
    let mut remarks = vec![Remark::Step(step), Remark::Done(Setting::AddressSpace)];
    let confidence = scene.confidence_in(in_force.called);
    let cause = match (job, scene.script.scheduler, memory::in_force(scene)) {
        (Some(job), Some(scheduler), Some(asked)) if cap < job => {
            if wanted.is_none_or(|wanted| wanted < job) && confidence == Confidence::Likely {
                remarks.push(Remark::Done(Setting::Memory));
            }
            let text = format!("You asked {} for {}, but {caps}.", scheduler.name(), size(job));
            scene.claim("script-address-space", &text, confidence, &[asked.place, place])
        }
        _ => {
            let text = format!("{caps}, whatever memory the job has.");
            scene.claim("script-address-space", &text, confidence, &[place])
        }
    };
    remarks.push(Remark::Settled(cause));
    remarks
}

pub fn named_by_message(scene: &Scene<'_>) -> Vec<Remark> {
    let says = |words: &&str| scene.subject.with_echoes().any(|case| case.event().says(words));
    let Some(named) = NAMED.iter().find(|named| named.words.iter().any(says)) else { return Vec::new() };
    let Some(in_force) = InForce::of(scene, named.flag) else { return Vec::new() };
    let Cap::At(value) = in_force.limit.cap else { return Vec::new() };
    let (place, flag) = (Place::of(in_force.called), named.flag);
    let cause = format!("`ulimit -{flag}` on {place} caps {}.", (named.allows)(value));
    let step = if named.is_low_by_default {
        place.step(
            format!("Raise the `ulimit -{flag}` on {place} as far as the node allows."),
            &in_force.raised(),
        )
    } else {
        place.step(format!("Take the `ulimit -{flag}` out of {place}."), &in_force.lifted())
    };
    vec![
        Remark::Settled(scene.claim("script-ulimit", &cause, scene.confidence_in(in_force.called), &[place])),
        Remark::Step(step),
        Remark::Done(Setting::OtherLimit),
    ]
}

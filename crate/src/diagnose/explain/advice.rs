//! What to run next, with this log's program, job and addresses filled in.

use super::filler::{Filler, Offer};
use super::subject::Subject;
use crate::diagnose::{Case, Diagnosis};
use crate::knowledge::{Condition, Setting, Software};
use crate::limits;
use crate::read::stack::{RawFrame, Style};
use crate::report::{Class, Frame, Owner, Party, Step};
use crate::symbols::addr2line_steps;
use crate::text::base_name;

/// How many steps may go to turning addresses into lines.
const ADDRESS_STEPS: usize = 2;
const STEPS_IN_AN_APPLICATION: usize = 2;
/// A frame with no module at all is in an executable that is not position-independent, if its address is here.
const FIXED_EXECUTABLE: std::ops::Range<u64> = 0x40_0000..1 << 32;

/// What the insights put in the place of the packs' steps about a setting.
#[derive(Default)]
pub struct Tailoring {
    by_setting: Vec<(Setting, Option<Step>)>,
    pub drops_all: bool,
}

impl Tailoring {
    pub fn replace(&mut self, setting: Setting, step: Option<Step>) {
        self.by_setting.push((setting, step));
    }

    /// The first step about such a setting gives way to the insight's, or only takes its diff if that has no text.
    /// The rest go.
    fn apply(&mut self, Offer { step, about }: Offer) -> Option<Step> {
        if self.drops_all && step.group.is_none() {
            return None;
        }
        let Some((_, instead)) = self.by_setting.iter_mut().find(|(setting, _)| Some(*setting) == about)
        else {
            return Some(step);
        };
        let own = instead.take()?;
        if own.text.is_empty() {
            return Some(Step { diff: own.diff, citations: own.citations, ..step });
        }
        Some(Step { url: step.url, ..own })
    }
}

impl Subject<'_> {
    /// What the packs' steps for it say to change.
    pub(super) fn settings(&self) -> Vec<Setting> {
        let remedies =
            self.symptom.map(|known| &known.symptom.remedy).into_iter().chain([&self.case.rule().remedy]);
        let shared =
            usual_step_ids(self, true).iter().filter_map(|id| self.diagnosis.knowledge.tables.steps.get(id));
        let further = remedies.clone().flat_map(|remedy| &remedy.then).chain(shared);
        let met = further.filter(|advice| self.meets(&advice.when, &advice.unless));
        remedies.map(|remedy| remedy.about).chain(met.map(|advice| advice.about)).flatten().collect()
    }
}

/// The insights' own `steps`, then the packs', then the usual ones, and a group's last of all.
pub fn steps(subject: &Subject<'_>, mut steps: Vec<Step>, mut tailoring: Tailoring) -> Vec<Step> {
    let (rule, knowledge) = (subject.case.rule(), subject.diagnosis.knowledge);
    let filler = Filler::new(subject, &rule.remedy, rule.group.as_ref());
    let of_symptom = subject.symptom.map(|found| found.filler(subject));
    let mut own: Vec<_> = of_symptom.iter().chain([&filler]).collect();
    // A group's rule comes before whatever the packs say.
    if rule.group.is_some() && !rule.matcher.wraps {
        own.reverse();
    }
    steps.extend(own.iter().flat_map(|filler| filler.own_steps()).filter_map(|offer| tailoring.apply(offer)));
    let own_count = steps.len();
    let is_reported_bug = subject.known_bug.is_some_and(|known| known.bug.url.is_some());
    for advice in
        usual_step_ids(subject, own_count > 0).iter().filter_map(|id| knowledge.tables.steps.get(id))
    {
        // Nothing on the user's line is wrong if the bug is a library's.
        let is_beside_the_point = is_reported_bug && advice.command.is_none();
        if !is_beside_the_point {
            steps.extend(filler.step_if_met(advice).and_then(|offer| tailoring.apply(offer)));
        }
    }
    if needs_a_line(subject) {
        let program = subject.program();
        let mut each =
            subject.with_echoes().map(|case| address_steps(case, program.as_deref(), subject.diagnosis));
        let for_lines = each.find(|steps| !steps.is_empty()).into_iter().flatten().take(ADDRESS_STEPS);
        // Lifting the stack limit cures most such crashes, and costs less than finding their line.
        let is_bare_fortran_crash =
            subject.finding.class == Class::InvalidAccess && subject.is(Condition::Fortran);
        let place = if is_bare_fortran_crash { own_count.max(1).min(steps.len()) } else { own_count };
        steps.splice(place..place, for_lines);
    }
    // What its pack says of an application leaves little for general steps, but for raising a limit.
    let is_covered = subject.symptom.is_some() && subject.finding.party() == Some(Party::Application);
    steps.truncate(if is_covered {
        own_count.clamp(STEPS_IN_AN_APPLICATION, limits::STEPS)
    } else {
        limits::STEPS
    });
    let place = own_count.max(1).min(steps.len());
    steps.splice(place..place, own.iter().filter_map(|filler| filler.warning()));
    if let Some(note) = knowledge.local_advice.get(&subject.case.class) {
        let text = filler.text(note).unwrap_or_else(|| note.clone());
        steps.push(Step { text, group: Some(knowledge.group.clone()), ..Step::default() });
    }
    steps
}

/// Whether knowing the source line would help this person with this fault.
fn needs_a_line(subject: &Subject<'_>) -> bool {
    let is_outside_the_code = matches!(
        subject.finding.party(),
        Some(Party::Limits | Party::Machine | Party::Input | Party::Environment)
    );
    !(subject.finding.blames_a_line() || subject.is(Condition::Installed) || is_outside_the_code)
}

/// The GPU error's, else the rule's, else the class's. A rule whose own advice was given does without the class's.
fn usual_step_ids<'a>(subject: &Subject<'a>, has_steps: bool) -> &'a [String] {
    let remedy = &subject.case.rule().remedy;
    match &subject.event().codes.gpu_error {
        Some(error) if !error.steps.is_empty() => &error.steps,
        _ if !remedy.steps.is_empty() || (remedy.has_own_steps() && has_steps) => &remedy.steps,
        _ => subject.diagnosis.knowledge.class(subject.case.class).map_or(&[], |class| &class.steps),
    }
}

impl Diagnosis<'_> {
    /// As commands take it. They are Slurm's unless another scheduler shows.
    pub(super) fn job_id(&self) -> String {
        let id = self.job.profile.id.as_deref().unwrap_or("JOB_ID");
        match id.strip_suffix(']').and_then(|id| id.split_once('[')) {
            Some((number, task)) if !self.uses(Software::Pbs) && !self.uses(Software::Lsf) => {
                format!("{number}_{task}")
            }
            _ => id.to_owned(),
        }
    }
}

/// One of the user's frames in the faulting stack that has no line.
pub struct BareFrame<'a> {
    raw: &'a RawFrame,
    pub frame: &'a Frame,
    was_interrupted: bool,
}

pub fn bare_frames<'a>(case: &'a Case, diagnosis: Diagnosis<'a>) -> Vec<BareFrame<'a>> {
    let Some(stack) = diagnosis.resolved.stacks_of(case.members[0].fold, diagnosis.job).first() else {
        return Vec::new();
    };
    let mut bare = Vec::new();
    for (index, (raw, frame)) in stack.frames.iter().zip(case.fault_frames()).enumerate() {
        let in_executable =
            raw.style == Style::Gfortran && raw.address.is_some_and(|at| FIXED_EXECUTABLE.contains(&at));
        let is_own = frame.owner == Owner::User || (frame.owner == Owner::Unknown && in_executable);
        if is_own && raw.line.is_none() && !raw.on_gpu {
            bare.push(BareFrame { raw, frame, was_interrupted: case.interrupted == Some(index) });
        }
    }
    bare
}

fn address_steps(case: &Case, program: Option<&str>, diagnosis: Diagnosis<'_>) -> Vec<Step> {
    let mut bare = bare_frames(case, diagnosis);
    // A binary that was read has no more lines to give, and another build at the same path gives wrong ones.
    if let Some(core) = &case.event().core {
        let is_unread = |path: &str| core.lacks(path) && !core.rules_out(base_name(path));
        bare.retain(|bare| bare.raw.module.as_deref().is_some_and(is_unread));
    }
    let frames: Vec<_> = bare.iter().map(|bare| (bare.raw, bare.was_interrupted)).collect();
    addr2line_steps(&frames, diagnosis.job.map_of(&case.fold).map(|mapped| mapped.map), program)
}

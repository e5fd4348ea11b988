//! A fault that any program may have, in a program whose pack knows what it means there.

use super::filler::Filler;
use super::subject::Subject;
use crate::job::Ran;
use crate::knowledge::Symptom;

#[derive(Clone, Copy)]
pub struct KnownSymptom<'a> {
    pub symptom: &'a Symptom,
    pub ran: &'a Ran,
}

impl<'a> KnownSymptom<'a> {
    /// The most particular one that fits. Of equals, a group's comes first, and then an application's.
    pub fn of(subject: &Subject<'a>) -> Option<Self> {
        let mut fitting = Vec::new();
        for ran in &subject.diagnosis.job.profile.ran {
            let all = ran.program.symptoms.iter().map(|symptom| Self { symptom, ran });
            fitting.extend(all.filter(|known| known.fits(subject)));
        }
        let is_overridden =
            |known: &&Self| fitting.iter().any(|it| it.symptom.overrides.contains(&known.symptom.id));
        let standing = fitting.iter().filter(|known| !is_overridden(known));
        standing
            .min_by_key(|it| {
                (it.symptom.is_general(), it.ran.program.group.is_none(), !it.ran.program.is_application)
            })
            .copied()
    }

    pub fn filler(self, subject: &'a Subject<'a>) -> Filler<'a> {
        Filler::new(subject, &self.symptom.remedy, self.ran.program.group.as_ref())
    }

    fn fits(self, subject: &Subject<'_>) -> bool {
        let (symptom, finding, rule) = (self.symptom, subject.finding, subject.case.rule());
        let program = &self.ran.program;
        let is_settled =
            rule.remedy.has_own_steps() && !rule.matcher.wraps && rule.pack == Some(program.pack);
        let is_running = subject.application.is_some_and(|it| it.program.pack == program.pack);
        let is_of_another_program = program.is_application && symptom.is_general() && !is_running;
        let mut functions = subject.frames_with_echoes().filter_map(|frame| frame.location.function.as_ref());
        // What the packs say of a time limit is how to carry on.
        let is_in_vain = subject.course.is_past_saving() && program.group.is_none();
        !is_settled
            && !is_in_vain
            && !is_of_another_program
            && (symptom.classes.is_empty() || symptom.classes.contains(&finding.class))
            && symptom.device.is_none_or(|device| device == finding.device)
            && symptom.pattern.as_ref().is_none_or(|pattern| pattern.is_match(subject.event().text()))
            && (symptom.frames.is_empty()
                || functions.any(|name| symptom.frames.iter().any(|part| name.contains(part))))
            && subject.meets(&symptom.when, &symptom.unless)
    }
}

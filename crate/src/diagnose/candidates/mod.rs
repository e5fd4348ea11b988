//! The first step: everything that may be a finding, each fault once, with its frames attributed.
//!
//! A [`Candidate`] is described by its own lines alone. `rank` weighs it against the others.

mod blame;
mod merge;
mod ownership;

use super::Inputs;
use crate::job::{Fold, Tie};
use crate::knowledge::{Knowledge, Nature, Rule, Telltale, Trait};
use crate::read::stack::{RawStack, interrupted};
use crate::read::{Event, Who};
use crate::report::{Class, Frame, Location, Owner, Party, Stack, StackKind};
use ownership::Attributor;

/// One fault, or one thing that looks like a fault.
pub struct Candidate {
    /// The merged folds, with the best exemplar.
    pub fold: Fold,
    /// The folds that went into it, the exemplar's first.
    pub members: Vec<Member>,
    /// The event's, unless its stack tells more.
    pub class: Class,
    pub nature: Nature,
    /// The position in the message, as a frame.
    pub position: Option<Frame>,
    pub stacks: Vec<Stack>,
    /// The index of the frame in the first stack that a signal interrupted.
    pub interrupted: Option<usize>,
    /// The innermost place in the user's own code.
    pub blame: Option<Location>,
    /// Why a checker's report with this stack is a usual false alarm.
    pub false_alarm: Option<String>,
}

/// One of the job's folds, as part of a candidate.
pub struct Member {
    /// An index into the job's folds.
    pub fold: usize,
    /// Its own first stack, which may differ from the exemplar's further out.
    pub stack: Option<Stack>,
}

pub struct Gathered {
    /// In order of first occurrence.
    pub candidates: Vec<Candidate>,
    /// The passages that no rule claimed, likewise. Most are nothing.
    pub guesses: Vec<Candidate>,
    /// The rows of a record that are not known to be about this job, likewise.
    pub rows: Vec<Candidate>,
    /// Whether some function's name was too deep or too long to demangle.
    pub has_name_past_limit: bool,
}

pub fn gather(inputs: Inputs<'_>) -> Gathered {
    let mut attributor = Attributor::new(inputs);
    let mut candidates = Vec::new();
    for (index, fold) in inputs.job.folds.iter().enumerate() {
        if !matches!(fold.event.gist.nature, Nature::Context | Nature::Completed) {
            candidates.push(Candidate::of_fold(index, inputs, &mut attributor));
        }
    }
    let (candidates, rows): (Vec<_>, Vec<_>) =
        candidates.into_iter().partition(|candidate| candidate.fold.tie.as_ref().is_none_or(Tie::is_own));
    let (guesses, known) = candidates.into_iter().partition(|candidate| candidate.event().signs.is_some());
    Gathered {
        candidates: merge::by_fault(known),
        guesses: merge::by_fault(guesses),
        rows: merge::by_fault(rows),
        has_name_past_limit: attributor.has_name_past_limit,
    }
}

impl Candidate {
    fn of_fold(
        index: usize,
        Inputs { job, knowledge, resolved, .. }: Inputs<'_>,
        attributor: &mut Attributor<'_>,
    ) -> Self {
        let fold = &job.folds[index];
        let (event, raw_stacks) = (&fold.event, resolved.stacks_of(index, job));
        let (file, map) = (event.extent.span.file, job.map_of(fold).map(|mapped| mapped.map));
        let at_signal = |raw: &RawStack| interrupted(&raw.frames, event.is_after_signal());
        let interruptions: Vec<_> = raw_stacks.iter().map(at_signal).collect();
        let attribute =
            |(raw, at_signal): (&RawStack, &Option<usize>)| attributor.stack(raw, *at_signal, file, map);
        let stacks: Vec<_> = raw_stacks.iter().zip(&interruptions).map(attribute).collect();
        let position = event.position.as_ref().map(|raw| attributor.frame(raw, file, None));
        let mut candidate = Self {
            fold: fold.clone(),
            members: vec![Member { fold: index, stack: stacks.first().cloned() }],
            class: event.class(),
            nature: event.gist.nature,
            blame: blame::of(position.as_ref(), &stacks, raw_stacks),
            position,
            stacks,
            interrupted: interruptions.first().copied().flatten(),
            false_alarm: None,
        };
        if let Some(class) = candidate.class_by_stack(knowledge) {
            (candidate.class, candidate.nature) = (class, Nature::Crash);
        }
        candidate.false_alarm = candidate.false_alarm_by_stack(knowledge).cloned();
        candidate
    }

    pub fn event(&self) -> &Event {
        &self.fold.event
    }

    pub fn rule(&self) -> &Rule {
        &self.fold.event.rule
    }

    /// The exemplar's process, completed from the rest of the job.
    pub fn who(&self) -> &Who {
        let own = &self.event().source.who;
        let processes = self.fold.processes.iter().filter(|process| process.who.may_be(own));
        let best = processes.min_by_key(|it| (!it.who.is(own), !it.who.is_named(), it.first));
        best.map_or(own, |process| &process.who)
    }

    /// Whether the report says only that the program stopped, and not why.
    pub fn gives_no_reason(&self) -> bool {
        let event = self.event();
        let has_words =
            event.words.message.as_ref().is_some_and(|message| message.contains(char::is_alphabetic));
        let is_stated = self.nature == Nature::Abort && has_words;
        let is_general = matches!(self.class, Class::Abort | Class::NonzeroExit);
        let is_a_stop =
            matches!(self.nature, Nature::Abort | Nature::Launcher | Nature::Crash | Nature::Aftermath);
        self.is_wordless_exception()
            || (is_a_stop && ((is_general && !is_stated) || event.gist.is_only_a_banner))
    }

    /// As after `throw 1`, which programs do once they have printed their reason.
    pub fn is_wordless_exception(&self) -> bool {
        self.nature == Nature::Fault
            && self.class == Class::UncaughtException
            && self.event().words.message.is_none()
    }

    /// What such a fault points at, or `None` if it is in some code and the stack decides whose.
    pub fn party_of_kind(&self, knowledge: &Knowledge) -> Option<Party> {
        self.rule().meaning.party.or_else(|| knowledge.class(self.class)?.party)
    }

    /// Whether numbers that went wrong can bring a run to this.
    pub fn may_follow_from_bad_numbers(&self, knowledge: &Knowledge) -> bool {
        use Party::{Environment, Limits, Machine, Setup};
        !matches!(self.party_of_kind(knowledge), Some(Setup | Limits | Machine | Environment))
            && !matches!(self.class, Class::IoError | Class::Killed | Class::Leak)
    }

    /// For a report of waiting: whether a log shows that the wait ran out, which dumps alone do not.
    pub fn has_timed_out(&self) -> bool {
        !self.rule().is(Trait::Dumped) || self.event().fact("state").is_some()
    }

    pub fn signal_number(&self) -> Option<u32> {
        self.event().codes.signal_number()
    }

    /// Whether it was first reported before `other`. Between files there is no order.
    pub fn precedes(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.fold.first(), other.fold.first());
        ours.file == theirs.file && ours.first_line < theirs.first_line
    }

    /// Whether one of its processes is known to be `who`.
    pub fn includes(&self, who: &Who) -> bool {
        self.fold.reporters().any(|ours| ours.is(who))
            || who.rank.is_some_and(|rank| self.fold.ranks.contains(rank))
    }

    /// Whether one of its processes could be `who`.
    pub fn may_include(&self, who: &Who) -> bool {
        self.includes(who) || self.fold.reporters().any(|ours| ours.may_be(who))
    }

    pub fn fault_frames(&self) -> &[Frame] {
        self.stacks.first().filter(|stack| stack.kind == StackKind::Fault).map_or(&[], |stack| &stack.frames)
    }

    /// The frames of the fault that lie inside the user's innermost one.
    pub fn frames_below_own_code(&self) -> impl Iterator<Item = &Frame> {
        self.fault_frames().iter().take_while(|frame| frame.owner != Owner::User)
    }

    /// The innermost frame that is not a signal handler's.
    pub fn innermost(&self) -> Option<&Frame> {
        let is_real = |frame: &&Frame| !matches!(frame.owner, Owner::Handler | Owner::Unknown);
        self.position.iter().chain(self.fault_frames()).find(is_real)
    }

    fn telltales<'a>(&self, knowledge: &'a Knowledge) -> impl Iterator<Item = &'a Telltale> {
        let frames = self.fault_frames().iter().filter_map(|frame| frame.location.short_name.as_deref());
        let names = frames.map(|name| name.trim_start_matches("__GI_"));
        knowledge.tables.telltales.iter().filter(move |telltale| {
            names.clone().any(|name| telltale.frames.iter().any(|start| name.starts_with(start)))
                && telltale.with.as_ref().is_none_or(|with| names.clone().any(|name| name == with))
        })
    }

    /// What the stack says that a bare abort was about.
    fn class_by_stack(&self, knowledge: &Knowledge) -> Option<Class> {
        let is_stack_only = self.rule().is(Trait::StackOnly);
        let is_abort_signal = self.nature == Nature::Crash && self.class == Class::Abort;
        if !(is_stack_only || is_abort_signal || self.rule().is(Trait::SignalUnnamed)) {
            return None;
        }
        let told = self.telltales(knowledge).find_map(|telltale| telltale.class);
        told.or((is_stack_only && self.interrupted.is_some()).then_some(Class::InvalidAccess))
    }

    fn false_alarm_by_stack<'a>(&'a self, knowledge: &'a Knowledge) -> Option<&'a String> {
        if self.nature != Nature::Survivable {
            return None;
        }
        if let Some(telltale) =
            self.telltales(knowledge).find(|telltale| telltale.excuses.contains(&self.class))
        {
            return Some(&telltale.why);
        }
        let excuse = self.rule().meaning.excuse.as_ref()?;
        self.frames_below_own_code()
            .any(|frame| knowledge.is_inside(frame, excuse.inside))
            .then_some(&excuse.why)
    }
}

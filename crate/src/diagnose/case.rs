//! One fault with all its folds merged and its frames attributed: what the rest of the diagnosis works on.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::Context;
use super::ownership::{Attributor, interrupted, library_named};
use super::standing::Standing;
use crate::formats::{Event, Who};
use crate::job::{Fold, Job};
use crate::knowledge::{Nature, Telltale, builtin};
use crate::order::Order;
use crate::report::{Class, Frame, Location, Owner, Role, Stack, StackKind};
use crate::stack::{MemoryMap, RawStack, Style};
use crate::text::stable_words;

pub struct Case<'a> {
    /// The merged folds, with the best exemplar.
    pub fold: Fold,
    /// Indexes into [`Job::folds`].
    pub members: Vec<usize>,
    /// The event's, unless its stack tells more.
    pub class: Class,
    pub nature: Nature,
    /// The position in the message, as a frame.
    pub position: Option<Frame>,
    pub stacks: Vec<Stack>,
    /// The same stacks, frame for frame, before attribution.
    pub raw_stacks: Vec<RawStack>,
    /// The memory map of its process, and the file that it is in.
    pub map: Option<(usize, &'a MemoryMap)>,
    /// Its claim to be the first fault; `None` if it is no fault here.
    pub standing: Option<Standing>,
    pub role: Role,
    /// Why a report that is usually a fault is not one here.
    pub excuse: Option<String>,
}

impl Case<'_> {
    pub fn event(&self) -> &Event {
        &self.fold.event
    }

    /// The exemplar's process, completed from the rest of the job.
    pub fn who(&self) -> &Who {
        let own = &self.event().who;
        let candidates = self.fold.processes.iter().filter(|(who, ..)| who.may_be(own));
        let best = candidates
            .min_by_key(|(who, span, _)| (!who.is(own), who.rank.is_none() && who.pid.is_none(), *span));
        best.map_or(own, |(who, ..)| who)
    }

    pub fn signal_number(&self) -> Option<u32> {
        self.event().signal.map(|signal| signal.number)
    }

    /// Whether it was first reported before `other`. Between files there is no order.
    pub fn precedes(&self, other: &Case<'_>) -> bool {
        let (ours, theirs) = (self.fold.first(), other.fold.first());
        ours.file == theirs.file && ours.first_line < theirs.first_line
    }

    /// Whether one of its processes is known to be `who`.
    pub fn includes(&self, who: &Who) -> bool {
        self.fold.processes.iter().any(|(ours, ..)| ours.is(who))
            || who.rank.is_some_and(|rank| self.fold.ranks.contains(rank))
    }

    /// Whether one of its processes could be `who`.
    pub fn may_include(&self, who: &Who) -> bool {
        self.includes(who) || self.fold.processes.iter().any(|(ours, ..)| ours.may_be(who))
    }

    pub fn fault_frames(&self) -> &[Frame] {
        self.stacks.first().filter(|stack| stack.kind == StackKind::Fault).map_or(&[], |stack| &stack.frames)
    }

    /// The innermost frame that is not a signal handler's.
    pub fn innermost(&self) -> Option<&Frame> {
        let is_real = |frame: &&Frame| !matches!(frame.owner, Owner::Handler | Owner::Unknown);
        self.position.iter().chain(self.fault_frames()).find(is_real)
    }

    /// The innermost place in the user's own code, by this case's lines alone.
    pub fn blame(&self) -> Option<Location> {
        let is_python = |raw: &RawStack| {
            raw.frames.first().is_some_and(|frame| matches!(frame.style, Style::Python | Style::Faulthandler))
        };
        let leads_here = |(stack, raw): &(&Stack, &RawStack)| {
            matches!(stack.kind, StackKind::Fault | StackKind::Launch | StackKind::Surfaced) || is_python(raw)
        };
        let frames =
            self.stacks.iter().zip(&self.raw_stacks).filter(leads_here).flat_map(|(stack, _)| &stack.frames);
        let mut theirs = frames.filter(|frame| frame.owner == Owner::User).map(|frame| &frame.location);
        let in_stack = theirs
            .clone()
            .find(|place| place.function.is_some() || place.line.is_some())
            .or_else(|| theirs.next());
        let Some(position) = self.position.as_ref().filter(|frame| frame.owner == Owner::User) else {
            return in_stack.cloned();
        };
        let file_of = |place: &Location| place.file.as_deref().map(crate::text::base_name).map(str::to_owned);
        let mut place = position.location.clone();
        if place.line.is_none()
            && place.function.is_none()
            && in_stack.is_some_and(|frame| frame.function.is_some() || frame.line.is_some())
        {
            return in_stack.cloned();
        }
        if let Some(frame) = in_stack.filter(|frame| {
            place.function.is_none() && place.file.is_some() && file_of(frame) == file_of(&place)
        }) {
            place =
                Location { file: place.file, line: place.line, evidence: place.evidence, ..frame.clone() };
        }
        Some(place)
    }

    /// Whether a handler in the process printed the stack.
    pub fn is_after_signal(&self) -> bool {
        is_after_signal(self.event())
    }

    fn telltales(&self) -> impl Iterator<Item = &'static Telltale> {
        let frames = self.fault_frames().iter().filter_map(|frame| frame.location.short_name.as_deref());
        let names = frames.map(|name| name.trim_start_matches("__GI_"));
        builtin().telltales.iter().filter(move |telltale| {
            names.clone().any(|name| telltale.frames.iter().any(|start| name.starts_with(start)))
        })
    }

    /// Lets the stack say what a bare abort was about, or that a checker's report is a usual false alarm.
    fn heed_stack(&mut self) {
        let is_bare = self.event().rule.id == "bare-stack";
        if is_bare
            || (self.nature == Nature::Crash && self.class == Class::Abort)
            || self.event().rule.id == "unknown-signal"
        {
            let was_interrupted =
                self.raw_stacks.first().is_some_and(|raw| interrupted(&raw.frames, true).is_some());
            let told = self.telltales().find_map(|telltale| telltale.class);
            if let Some(class) = told.or((is_bare && was_interrupted).then_some(Class::InvalidAccess)) {
                (self.class, self.nature) = (class, Nature::Crash);
            }
        }
        if self.nature == Nature::Survivable {
            let is_mpi = |frame: &Frame| library_named(frame).is_some_and(|library| library.mpi);
            let sent_by_mpi = self.event().rule.id == "valgrind-syscall"
                && self.fault_frames().iter().take_while(|frame| frame.owner != Owner::User).any(is_mpi);
            let padding =
                "MPI sends message headers with unused padding, which Valgrind reports. It is harmless.";
            let told = self
                .telltales()
                .find(|telltale| telltale.excuses.contains(&self.class))
                .map(|telltale| telltale.why.clone());
            self.excuse = told.or(sent_by_mpi.then(|| padding.to_owned()));
        }
    }
}

fn is_after_signal(event: &Event) -> bool {
    (event.signal.is_some() && event.nature == Nature::Crash)
        || event.rule.id == "bare-stack"
        || event.class == Some(Class::Arithmetic)
}

/// Every fold that may be a finding, with those of the same fault merged.
pub fn gather<'a>(job: &'a Job, context: &'a Context<'a>, warnings: &mut Vec<String>) -> Vec<Case<'a>> {
    merge(of_each_fold(job, context, warnings))
}

pub fn of_each_fold<'a>(job: &'a Job, context: &'a Context<'a>, warnings: &mut Vec<String>) -> Vec<Case<'a>> {
    let mut attributor = Attributor::new(context);
    let folds = job
        .folds
        .iter()
        .enumerate()
        .filter(|(_, fold)| !matches!(fold.event.nature, Nature::Context | Nature::Completed));
    let cases = folds.map(|(index, fold)| {
        let (event, map) = (&fold.event, map_of(&fold.event, job));
        let (file, regions, after_signal) =
            (event.span.file, map.map(|(_, map)| map), is_after_signal(event));
        let resolve = |raw: &RawStack| {
            context.symbols.resolve(raw, interrupted(&raw.frames, after_signal), regions, warnings)
        };
        let raw_stacks: Vec<_> = event.stacks.all.iter().map(resolve).collect();
        let mut case = Case {
            fold: fold.clone(),
            members: vec![index],
            class: event.class(),
            nature: event.nature,
            position: event.position.as_ref().map(|raw| attributor.frame(raw, file, None)),
            stacks: raw_stacks.iter().map(|raw| attributor.stack(raw, file, after_signal, regions)).collect(),
            raw_stacks,
            map,
            standing: None,
            role: Role::Noise,
            excuse: None,
        };
        case.heed_stack();
        case
    });
    cases.collect()
}

/// The first map after the report that holds its addresses.
fn map_of<'a>(event: &Event, job: &'a Job) -> Option<(usize, &'a MemoryMap)> {
    let frames = event.stacks.all.iter().flat_map(|stack| &stack.frames).filter_map(|frame| frame.address);
    let addresses: Vec<_> =
        event.address.map(|address| address.0).into_iter().chain(frames).take(8).collect();
    let later = job.folds.iter().filter(|fold| !addresses.is_empty() && fold.event.span > event.span);
    let mut maps = later.filter_map(|fold| Some((fold.event.span.file, fold.event.map.as_ref()?))).take(4);
    maps.find(|(_, map)| addresses.iter().any(|&address| map.region_of(address).is_some()))
}

/// What must agree for two folds to be the same fault, stacks aside.
fn kind_of(case: &Case<'_>) -> impl Hash + Eq + use<> {
    let event = case.event();
    let words: Vec<_> =
        event.message.iter().flat_map(|message| stable_words(message)).map(str::to_owned).collect();
    let subjects: Vec<_> = event
        .rule
        .fold_by
        .iter()
        .filter(|_| !event.rule.waiting)
        .map(|name| event.fact(name).map(str::to_owned))
        .collect();
    let codes = (case.signal_number(), event.exit_status, event.gpu_error.map(|error| error.number));
    (event.rule.id.clone(), case.nature, codes, words, subjects, case.excuse.is_some())
}

/// Folds are told apart by their whole stacks; a finding is one fault at one place, however it was reached.
fn merge(mut cases: Vec<Case<'_>>) -> Vec<Case<'_>> {
    let is_weak = |case: &Case<'_>| {
        case.event().mixed || case.event().cut_off || (case.stacks.is_empty() && case.position.is_none())
    };
    cases.order_by(|case| (is_weak(case), case.stacks.is_empty()));
    let (mut merged, mut by_kind): (Vec<Case<'_>>, FxHashMap<_, Vec<usize>>) = Default::default();
    let mut places: Vec<(Option<_>, _, _)> = Vec::new();
    for case in cases {
        let name = |place: &Location| {
            (place.short_name.clone(), place.line, place.offset.filter(|_| place.function.is_none()))
        };
        let place = (
            case.blame().as_ref().map(name),
            case.innermost().map(|frame| name(&frame.location)),
            case.event().kernel.clone(),
        );
        // Victims and noise are each one finding, wherever they happened to be.
        let is_bystander = case.class == Class::Killed
            || case.excuse.is_some()
            || matches!(case.nature, Nature::Noise | Nature::Reaction);
        let siblings = by_kind.entry(kind_of(&case)).or_default();
        let is_same = |&&index: &&usize| {
            let same_class = merged[index].class == case.class;
            is_bystander
                || (same_class && places[index] == place)
                || (is_weak(&case)
                    && (same_class || case.event().address.is_none())
                    && (place.0.is_none() || case.event().mixed))
        };
        match siblings.iter().find(is_same) {
            Some(&index) => {
                let target = &mut merged[index];
                let who = &case.event().who;
                if case.fold.first() < target.fold.first() && (who.rank.is_some() || who.pid.is_some()) {
                    target.fold.event.who = who.clone();
                }
                target.fold.merge(&case.fold);
                target.members.extend(case.members);
                // Unlabelled stacks that differ cannot be matched to their processes.
                if target.event().mixed
                    && place.0.is_some()
                    && places[index].0.is_some()
                    && places[index] != place
                    && target.event().rule.id == "sanitizer"
                {
                    target.fold.event.who.pid = None;
                    target.fold.processes.iter_mut().for_each(|(who, ..)| who.pid = None);
                }
            }
            None => {
                siblings.push(merged.len());
                places.push(place);
                merged.push(case);
            }
        }
    }
    merged.order_by(|case| case.fold.first());
    merged
}

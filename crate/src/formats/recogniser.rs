//! Finds the rule or format that a line opens: a cheap literal first, the full pattern second.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Context, Event, FALLBACKS, FORMATS, Format, Opened, gpu_error, signature};
use crate::knowledge::{Nature, Rule, Site, Versioned, builtin};
use crate::origin::Line;
use crate::report::Class;
use crate::scan::Triggers;

enum Entry {
    Version(&'static Versioned),
    Rule(Arc<Rule>),
    Format(&'static Format),
}

/// Every rule and format, in order of precedence, behind one set of triggers.
pub struct Recogniser {
    entries: Vec<Entry>,
    triggers: Arc<Triggers>,
    /// A group's rules that have no trigger.
    untriggered: Vec<usize>,
    /// Those of the rules for wrapped messages, which must not stop the scan.
    wrapped_triggers: Triggers,
}

/// What a line turned out to be.
#[derive(Default)]
pub struct Recognised {
    /// With what opened it, so that the next report of the same kind can end this one.
    pub opened: Option<(usize, Opened)>,
    pub version: Option<Opened>,
    pub had_trigger: bool,
}

impl Recogniser {
    pub fn new(site: &Site) -> Self {
        let signatures = |vague: bool| {
            let rules =
                builtin().rules.iter().filter(move |rule| rule.pattern.is_some() && rule.vague == vague);
            rules.cloned().map(Entry::Rule)
        };
        let entries: Vec<_> = (builtin().versioned.iter().map(Entry::Version))
            .chain(site.rules.iter().map(|(_, rule)| Entry::Rule(rule.clone())))
            .chain(FORMATS.map(Entry::Format))
            .chain(signatures(false))
            .chain(FALLBACKS.map(Entry::Format))
            .chain(signatures(true))
            .collect();
        let (mut literals, mut wrapped_literals, mut untriggered) = (Vec::new(), Vec::new(), Vec::new());
        for (id, entry) in entries.iter().enumerate() {
            let (triggers, all) = match entry {
                Entry::Rule(rule) if rule.wrapped_only => (rule.triggers(), &mut wrapped_literals),
                Entry::Rule(rule) => (rule.triggers(), &mut literals),
                Entry::Format(format) => (Some((format.triggers)()), &mut literals),
                Entry::Version(component) => (Some(component.triggers()), &mut literals),
            };
            match triggers {
                Some(triggers) => all.extend(triggers.into_iter().map(|literal| (literal, id))),
                None => untriggered.push(id),
            }
        }
        let set =
            |all: &[(String, usize)]| Triggers::new(all.iter().map(|(literal, id)| (literal.as_str(), *id)));
        Self {
            entries,
            triggers: Arc::new(set(&literals)),
            untriggered,
            wrapped_triggers: set(&wrapped_literals),
        }
    }

    pub fn triggers(&self) -> Arc<Triggers> {
        self.triggers.clone()
    }

    pub fn needs_every_line(&self) -> bool {
        !self.untriggered.is_empty()
    }

    pub(super) fn recognise(&self, line: &Line<'_>, context: &Context<'_>) -> Recognised {
        self.recognise_among(&self.triggers.ids_in(line.text), line, context)
    }

    /// The same, given the entries that have a trigger in the line.
    pub(super) fn recognise_among(
        &self,
        triggered: &[usize],
        line: &Line<'_>,
        context: &Context<'_>,
    ) -> Recognised {
        let mut found = Recognised { had_trigger: !triggered.is_empty(), ..Recognised::default() };
        let mut ids = Cow::from(triggered);
        if self.needs_every_line() {
            ids.to_mut().extend(&self.untriggered);
            ids.to_mut().sort_unstable();
        }
        found.opened = ids.iter().find_map(|&id| {
            let opened = match &self.entries[id] {
                Entry::Rule(rule) if rule.wrapped_only => None,
                Entry::Rule(rule) => signature::open(rule, line, context),
                Entry::Format(format) => (format.open)(line, context),
                Entry::Version(component) => {
                    found.version = found.version.take().or_else(|| version_event(component, line));
                    None
                }
            };
            Some((id, opened?))
        });
        found
    }

    /// Lets a rule that knows `message` take over the event that wraps it. Returns whether one did.
    pub(super) fn refine(&self, event: &mut Event, message: &Line<'_>, context: &Context<'_>) -> bool {
        self.cause(event, message, context).map(|cause| event.adopt_cause(cause)).is_some()
    }

    /// The same for a line that may continue the message, or may be the launcher's or another report.
    pub(super) fn refine_by_later_line(
        &self,
        event: &mut Event,
        line: &Line<'_>,
        context: &Context<'_>,
    ) -> bool {
        let is_more_of_it = |cause: &Event| {
            let is_ordinary = matches!(cause.nature, Nature::Fault | Nature::Error | Nature::Suspect);
            let is_of_a_kind = event.rule.vague || cause.gpu_error.is_some() || cause.rule.vague;
            !cause.rule.wraps
                && !cause.rule.wrapped_only
                && is_of_a_kind
                && (is_ordinary || cause.nature == Nature::Reaction)
        };
        self.cause(event, line, context).filter(is_more_of_it).map(|cause| event.adopt_cause(cause)).is_some()
    }

    fn cause(&self, event: &Event, message: &Line<'_>, context: &Context<'_>) -> Option<Event> {
        let mut ids = self.triggers.ids_in(message.text);
        ids.extend(self.untriggered.iter().copied().chain(self.wrapped_triggers.ids_in(message.text)));
        ids.sort_unstable();
        ids.into_iter().find_map(|id| {
            let cause = match &self.entries[id] {
                // A wrapper within a wrapper is followed one level only.
                Entry::Rule(rule)
                    if !rule.wraps
                        || !(context.is_wrapped
                            || rule.vague
                            || rule.class == Some(Class::Abort)
                            || rule.id == event.rule.id) =>
                {
                    signature::open(rule, message, &Context { is_wrapped: true, ..*context })?.event
                }
                Entry::Format(format) if format.name == gpu_error::FORMAT.name => {
                    (format.open)(message, context)?.event
                }
                _ => return None,
            };
            let explains = match cause.nature {
                Nature::Completed | Nature::Context => false,
                Nature::Noise => cause.rule.wrapped_only || cause.rule.group.is_some(),
                Nature::Suspect if event.nature == Nature::Suspect => false,
                _ => !(cause.rule.vague && event.rule.vague),
            };
            explains.then_some(*cause)
        })
    }
}

fn version_event(component: &Versioned, line: &Line<'_>) -> Option<Opened> {
    let version = component.version_in(line.text)?;
    let mut event = Event::of("version", line);
    event.add_fact("component", &component.name);
    event.add_fact("version", &version);
    Opened::whole(event)
}

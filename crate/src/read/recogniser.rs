//! Finds the rule or format that a line opens: a cheap literal first, the full pattern second.

use std::borrow::Cow;
use std::sync::Arc;

use super::event::Event;
use super::format::{Context, Format, Opened};
use super::formats::{FALLBACKS, FORMATS};
use super::origin::Line;
use super::scan::Triggers;
use super::{gpu_codes, signature};
use crate::knowledge::{GpuError, Knowledge, Nature, Rule, Scope, Trait, Versioned};
use crate::report::Class;

/// Something that may know a line.
enum Opener {
    /// An index into the table of versions.
    Version(usize),
    Rule(Arc<Rule>),
    /// An index for [`format_at`].
    Format(usize),
}

/// Every rule and format, in order of precedence, behind one set of triggers.
pub struct Recogniser {
    pub knowledge: Arc<Knowledge>,
    openers: Vec<Opener>,
    triggers: Arc<Triggers>,
    /// A group's rules that have no trigger.
    untriggered: Vec<usize>,
    /// Those of the entries for any envelope's message, which must not stop the scan.
    message_triggers: Triggers,
    /// The texts of the GPU errors, with their indices.
    gpu_error_texts: Triggers,
}

/// What a line turned out to be.
#[derive(Default)]
pub struct Recognised {
    /// With what opened it, so that the next report of the same kind can end this one.
    pub opened: Option<(usize, Opened)>,
    pub version: Option<Opened>,
}

impl Recogniser {
    pub fn new(knowledge: Arc<Knowledge>) -> Self {
        let openers = openers(&knowledge);
        let (mut on_lines, mut in_messages, mut untriggered) = (Vec::new(), Vec::new(), Vec::new());
        for (id, opener) in openers.iter().enumerate() {
            let (literals, all) = match opener {
                Opener::Version(index) => {
                    (Cow::from(knowledge.tables.versioned[*index].pattern.required()), &mut on_lines)
                }
                Opener::Format(format) => ((format_at(*format).triggers)(&knowledge).into(), &mut on_lines),
                Opener::Rule(rule) => {
                    let Some(literals) = rule.matcher.triggers() else {
                        untriggered.push(id);
                        continue;
                    };
                    (
                        literals.into(),
                        if rule.matcher.scope == Scope::Line { &mut on_lines } else { &mut in_messages },
                    )
                }
            };
            all.push((literals, id));
        }
        let (triggers, message_triggers) = (Arc::new(set_of(&on_lines)), set_of(&in_messages));
        let gpu_error_texts = gpu_codes::texts_of(&knowledge);
        Self { knowledge, openers, triggers, untriggered, message_triggers, gpu_error_texts }
    }

    pub fn triggers(&self) -> Arc<Triggers> {
        self.triggers.clone()
    }

    #[inline]
    pub fn needs_every_line(&self) -> bool {
        !self.untriggered.is_empty()
    }

    /// `triggered` are the openers that have a trigger in the line.
    #[inline]
    pub(super) fn recognise(
        &self,
        triggered: &[usize],
        line: &Line<'_>,
        context: &Context<'_>,
    ) -> Recognised {
        let mut ids = Cow::from(triggered);
        if self.needs_every_line() {
            ids.to_mut().extend(&self.untriggered);
            ids.to_mut().sort_unstable();
        }
        let mut found = Recognised::default();
        for &id in ids.iter() {
            let opened = match &self.openers[id] {
                Opener::Rule(rule) if rule.matcher.scope == Scope::Line => {
                    signature::open(rule, line, context)
                }
                Opener::Format(format) => (format_at(*format).open)(line, context),
                Opener::Version(index) if found.version.is_none() => {
                    found.version = version_event(&self.knowledge.tables.versioned[*index], line, context);
                    None
                }
                Opener::Rule(_) | Opener::Version(_) => None,
            };
            if let Some(opened) = opened {
                found.opened = Some((id, opened));
                break;
            }
        }
        found
    }

    /// What knows the `message` in `envelope` better.
    #[inline]
    fn cause(&self, envelope: &Event, message: &Line<'_>, context: &Context<'_>) -> Option<Event> {
        let mut ids = self.triggers.ids_in(message.text);
        ids.extend(self.untriggered.iter().copied().chain(self.message_triggers.ids_in(message.text)));
        ids.sort_unstable();
        let inner = Context { is_wrapped: true, ..*context };
        let mut causes = ids.into_iter().filter_map(|id| match &self.openers[id] {
            Opener::Rule(rule) if may_stand_in(rule, envelope, context) => {
                signature::open(rule, message, &inner)
            }
            Opener::Format(format) if format_at(*format).reads_messages => {
                (format_at(*format).open)(message, context)
            }
            _ => None,
        });
        causes.find(|cause| explains(&cause.event, envelope)).map(|cause| *cause.event)
    }
}

impl Context<'_> {
    /// As [`gpu_codes::error_in`], without a search for each error in turn.
    pub fn gpu_error_in(&self, text: &str) -> Option<Arc<GpuError>> {
        gpu_codes::error_among(
            text,
            self.knowledge,
            &mut self.recogniser.gpu_error_texts.ids_in(text).into_iter(),
        )
    }

    /// The report that `line` would open.
    pub fn report_at(&self, line: &Line<'_>) -> Option<Event> {
        let triggered = self.recogniser.triggers.ids_in(line.text);
        Some(*self.recogniser.recognise(&triggered, line, self).opened?.1.event)
    }

    /// Lets a rule that knows `message` take over the event that wraps it. Returns whether one did.
    #[inline]
    pub fn refine(&self, event: &mut Event, message: &Line<'_>) -> bool {
        let Some(cause) = self.recogniser.cause(event, message, self) else { return false };
        event.adopt_cause(cause);
        true
    }

    /// Makes `text` the event's message. While the event is still an envelope, a rule that knows it takes over.
    pub fn put_message(&self, event: &mut Event, text: &str, line: &Line<'_>) {
        if event.rule.matcher.wraps {
            self.refine(event, &Line { text, ..*line });
        }
        event.set_message(text);
    }

    /// As [`Self::refine`], for a line that may continue the message, or may be the launcher's or another report.
    pub fn refine_by_later_line(&self, event: &mut Event, line: &Line<'_>) -> bool {
        let Some(cause) = self.recogniser.cause(event, line, self) else { return false };
        let is_plain_rule = !cause.rule.matcher.wraps && cause.rule.matcher.scope == Scope::Line;
        let is_of_a_kind =
            event.rule.is(Trait::Vague) || cause.rule.is(Trait::Vague) || cause.codes.gpu_error.is_some();
        let is_ordinary =
            matches!(cause.gist.nature, Nature::Fault | Nature::Error | Nature::Suspect | Nature::Reaction);
        let is_more_of_it = is_plain_rule && is_of_a_kind && is_ordinary;
        if is_more_of_it {
            if !cause.rule.is(Trait::Vague) {
                event.extend_message(line.text);
            }
            event.adopt_cause(cause);
        }
        is_more_of_it
    }
}

/// An entry for one program is not among them: it is tried at the end, when the job's programs are known.
fn openers(knowledge: &Knowledge) -> Vec<Opener> {
    let (mut local, mut specific, mut vague) = (Vec::new(), Vec::new(), Vec::new());
    for rule in &knowledge.rules {
        let tier = match rule.group {
            _ if rule.matcher.pattern.is_none() || rule.matcher.scope == Scope::OwnProgram => continue,
            Some(_) => &mut local,
            None if rule.is(Trait::Vague) => &mut vague,
            None => &mut specific,
        };
        tier.push(Opener::Rule(rule.clone()));
    }
    let versions = (0..knowledge.tables.versioned.len()).map(Opener::Version);
    let formats = (0..FORMATS.len()).map(Opener::Format);
    let fallbacks = (FORMATS.len()..FORMATS.len() + FALLBACKS.len()).map(Opener::Format);
    versions.chain(local).chain(formats).chain(specific).chain(fallbacks).chain(vague).collect()
}

/// The fallbacks follow the formats. An opener holds no pointer to one, so that `site/feed` gets to compile it.
#[inline]
fn format_at(index: usize) -> &'static Format {
    FORMATS.get(index).copied().unwrap_or_else(|| FALLBACKS[index - FORMATS.len()])
}

fn set_of(literals: &[(Cow<'_, [String]>, usize)]) -> Triggers {
    Triggers::new(literals.iter().flat_map(|(texts, id)| texts.iter().map(|text| (text.as_str(), *id))))
}

/// An envelope within an envelope is followed one level only, and only if it can say more.
#[inline]
fn may_stand_in(rule: &Arc<Rule>, envelope: &Event, context: &Context<'_>) -> bool {
    let says_no_more = rule.is(Trait::Vague)
        || rule.meaning.class == Some(Class::Abort)
        || Arc::ptr_eq(rule, &envelope.rule);
    // A vague rule hands its message on too, and may match that itself.
    let hands_on = rule.matcher.wraps || rule.is(Trait::Vague);
    !((hands_on && context.is_wrapped) || (rule.matcher.wraps && says_no_more))
}

fn explains(cause: &Event, envelope: &Event) -> bool {
    match cause.gist.nature {
        Nature::Completed | Nature::Context => false,
        // A pack's line that is harmless alone is not so in an envelope.
        Nature::Noise => cause.rule.matcher.scope != Scope::Line || cause.rule.group.is_some(),
        Nature::Suspect if envelope.gist.nature == Nature::Suspect => cause.rule.matcher.scope != Scope::Line,
        _ => !(cause.rule.is(Trait::Vague) && envelope.rule.is(Trait::Vague)),
    }
}

fn version_event(component: &Versioned, line: &Line<'_>, context: &Context<'_>) -> Option<Opened> {
    let version = component.version_in(line.text)?;
    let mut event = context.event("version", line);
    event.add_fact("component", &component.name);
    event.add_fact("version", &version);
    Opened::whole(event)
}

//! The [`Draft`]: what the parts of the Share dialog have in common.

use std::sync::Arc;
use std::time::Duration;

use firstfault::internal::share::{Kind, Options, Redaction, Share};
use firstfault_protocol::{PrepareShare, Progress};
use leptos::prelude::*;

use super::{address, view_state};
use crate::browser::after;
use crate::job::Job;
use crate::session::Session;
use crate::worker::Slot;

/// How long typing must pause before the link is made again.
const PAUSE: Duration = Duration::from_millis(150);

/// The signals of a [`Draft`] that are held with the job, and outlive the dialog. At first everything is redacted.
#[derive(Clone, Default)]
pub struct Choices {
    keep: ArcRwSignal<Vec<Kind>>,
    words: ArcRwSignal<String>,
    shown: ArcRwSignal<Vec<String>>,
    note: ArcRwSignal<String>,
    own_lines: ArcRwSignal<bool>,
    good_run: ArcRwSignal<bool>,
}

impl Choices {
    pub fn withhold_good_run(&self) {
        self.good_run.set(false);
    }

    /// Goes on hiding the words that were hidden in a job that has joined this one. Its note fills an empty one.
    pub fn take_in(&self, other: &Self) {
        let mut words = [self.words.get_untracked(), other.words.get_untracked()].to_vec();
        words.retain(|words| !words.is_empty());
        self.words.set(words.join(", "));
        if self.note.with_untracked(String::is_empty) {
            self.note.set(other.note.get_untracked());
        }
    }
}

#[derive(Clone, Copy)]
pub struct Draft {
    /// The kinds that the sender switched off.
    pub keep: RwSignal<Vec<Kind>>,
    /// The sender's words to redact, with commas between them.
    pub words: RwSignal<String>,
    /// The values that the sender chose to show.
    pub shown: RwSignal<Vec<String>>,
    pub note: RwSignal<String>,
    /// Whether the lines shown of the sender's script, source or input go too.
    pub own_lines: RwSignal<bool>,
    /// Whether the comparison with the good run does.
    pub good_run: RwSignal<bool>,
    /// What the worker last made.
    pub share: RwSignal<Option<Arc<Share>>>,
    /// Whether `share` is older than the choices. It must not be passed on then.
    pub stale: RwSignal<bool>,
    pub failure: RwSignal<Option<String>>,
    /// Set while a long log is read for its names.
    pub progress: RwSignal<Option<Progress>>,
}

impl Draft {
    /// A draft that is kept up to date while `open` is set.
    pub fn new(
        open: RwSignal<bool>,
        Choices { keep, words, shown, note, own_lines, good_run }: Choices,
    ) -> Self {
        let (session, job, slot) = (Session::get(), Job::get(), Slot::new());
        let draft = Self {
            keep: keep.into(),
            words: words.into(),
            shown: shown.into(),
            note: note.into(),
            own_lines: own_lines.into(),
            good_run: good_run.into(),
            share: RwSignal::new(None),
            stale: RwSignal::new(true),
            failure: RwSignal::new(None),
            progress: slot.progress,
        };
        Effect::new(move || {
            slot.cancel();
            draft.stale.set(true);
            if !open.get() {
                return draft.share.set(None);
            }
            let options = Options {
                base_url: Some(address::base_url(session).unwrap_or_else(|| "firstfault.html".to_owned())),
                redaction: draft.redaction(),
                view: view_state::capture(job, draft.note.get()),
                own_lines: draft.own_lines.get(),
                good_run: draft.good_run.get(),
            };
            let prepare = move || {
                slot.run(PrepareShare(options), move |share| {
                    draft.failure.set(share.as_ref().err().map(ToString::to_string));
                    draft.stale.set(share.is_err());
                    draft.share.set(share.ok().map(Arc::new));
                });
            };
            let wait = if draft.share.with_untracked(Option::is_some) { PAUSE } else { Duration::ZERO };
            after(wait, prepare);
        });
        draft
    }

    /// The sender's choices. It tracks them.
    pub fn redaction(self) -> Redaction {
        Redaction { keep: self.keep.get(), words: self.word_list(), show: self.shown.get() }
    }

    fn word_list(self) -> Vec<String> {
        self.words
            .get()
            .split(',')
            .map(str::trim)
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .collect()
    }

    /// Switches these kinds on or off.
    pub fn redact(self, kinds: &[Kind], is_redacted: bool) {
        self.keep.update(|keep| {
            keep.retain(|kind| !kinds.contains(kind));
            if !is_redacted {
                keep.extend(kinds);
            }
        });
    }

    /// Hides a value that was shown, or else one more word.
    pub fn hide(self, value: String) {
        if self.shown.get_untracked().contains(&value) {
            return self.shown.update(|shown| shown.retain(|other| *other != value));
        }
        let mut words = untrack(|| self.word_list());
        words.push(value);
        self.words.set(words.join(", "));
    }

    /// Takes back one of the sender's words, or else shows a value that was found.
    pub fn show(self, value: String) {
        let words = untrack(|| self.word_list());
        let is_other = |word: &&String| word.to_lowercase() != value.to_lowercase();
        let others: Vec<_> = words.iter().filter(is_other).cloned().collect();
        if others.len() < words.len() {
            self.words.set(others.join(", "));
        } else if !self.shown.get_untracked().contains(&value) {
            self.shown.update(|shown| shown.push(value));
        }
    }

    /// Reads what the worker last made, and tracks it.
    pub fn with_share<T>(self, read: impl FnOnce(&Share) -> T) -> Option<T> {
        self.share.get().map(|share| read(&share))
    }
}

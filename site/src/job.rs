//! The [`Job`] context: the diagnosis on show, and what is selected in it.

use std::sync::Arc;

use firstfault::Report;
use firstfault::internal::views::View;
use firstfault::report::{Finding, Span};
use firstfault_protocol::{Diagnosis, Process};
use leptos::prelude::*;

use crate::selection::Selection;

/// The state that the verdict, the views and the log viewer share. It lives as long as the page.
#[derive(Clone, Copy)]
pub struct Job {
    /// Set this to show a new diagnosis of the same files.
    pub diagnosis: RwSignal<Arc<Diagnosis>>,
    /// The index of the finding that the verdict and the views show.
    pub finding: RwSignal<Option<usize>>,
    /// The lines that the log viewer highlights, and opens at.
    pub lines: RwSignal<Option<Span>>,
    /// The process whose lines alone the log viewer shows.
    pub process: RwSignal<Option<Process>>,
    /// Set when the log viewer is to move to `lines`, to whether it should also come into sight on a phone.
    pub jump: RwSignal<bool>,
    /// The views of the selected finding. They arrive a moment after it is selected.
    pub views: RwSignal<Arc<Vec<View>>>,
    /// The name of the view that was asked for, or empty.
    pub topic: RwSignal<String>,
    /// The line last clicked, in the log or in a view. Rows that stand for it are outlined.
    pub picked: RwSignal<Option<Span>>,
}

impl Job {
    pub fn new() -> Self {
        Self {
            diagnosis: RwSignal::default(),
            finding: RwSignal::new(None),
            lines: RwSignal::new(None),
            process: RwSignal::new(None),
            jump: RwSignal::new(false),
            views: RwSignal::default(),
            topic: RwSignal::default(),
            picked: RwSignal::new(None),
        }
    }

    /// The context.
    pub fn get() -> Self {
        expect_context()
    }

    /// Turns to another job.
    pub fn open(self, diagnosis: Arc<Diagnosis>, selection: Selection) {
        let Selection { finding, lines, process, topic } = selection;
        self.finding.set(finding);
        self.lines.set(lines);
        self.process.set(process);
        self.views.set(Arc::default());
        self.topic.set(topic);
        self.picked.set(None);
        self.diagnosis.set(diagnosis);
    }

    /// What is selected now.
    pub fn selection(self) -> Selection {
        Selection {
            finding: self.finding.get_untracked(),
            lines: self.lines.get_untracked(),
            process: self.process.get_untracked(),
            topic: self.topic.get_untracked(),
        }
    }

    /// Reads the report, and tracks it.
    pub fn with_report<T>(self, read: impl FnOnce(&Report) -> T) -> T {
        read(&self.diagnosis.get().report)
    }

    /// Reads the selected finding, and tracks it.
    pub fn with_finding<T>(self, read: impl FnOnce(&Finding) -> T) -> Option<T> {
        self.with_report(|report| report.findings.get(self.finding.get()?).map(read))
    }

    /// Moves the log viewer to these lines.
    pub fn go_to(self, span: Span) {
        self.lines.set(Some(span));
        self.jump.set(true);
    }

    /// Shows a finding, with the log viewer at its evidence.
    pub fn select(self, index: usize) {
        self.finding.set(Some(index));
        self.picked.set(None);
        self.lines.set(untrack(|| self.with_finding(|finding| finding.evidence.first().copied())).flatten());
        self.jump.set(false);
    }
}

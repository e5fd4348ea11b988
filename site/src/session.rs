//! The [`Session`] context: takes input, and follows it until there is a diagnosis or a reason for none.

use std::pin::Pin;

use firstfault_protocol::{AddFiles, Analyse, Call, Diagnosis, Failure, JobId, OpenLink, Progress, SiteInfo};
use gloo_file::File;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::history::{self, Place};
use crate::job::Job;
use crate::source::Source;
use crate::tab::Tab;
use crate::worker::{self, CallId};

/// What input is to become.
#[derive(Clone, Copy)]
pub enum Goal {
    /// A new job, in a new entry of the history. It may have been meant as more of the job that it follows.
    NewJob { follows: Option<JobId> },
    /// A new job, in the entry whose address holds its link.
    ThisEntry,
    /// More of a held job. With no files, that job is read again.
    MoreOf(JobId),
    /// More of one held job, and no longer the other.
    Merge { from: JobId, into: JobId },
}

/// Input on its way to a diagnosis.
#[derive(Clone)]
pub struct Attempt {
    pub input: Source,
    pub goal: Goal,
}

type Reply = Pin<Box<dyn Future<Output = Result<Diagnosis, Failure>>>>;

/// What the page is doing. It lives as long as the page.
#[derive(Clone, Copy)]
pub struct Session {
    pub tab: Tab,
    pub site: RwSignal<SiteInfo>,
    /// Whether `site.toml` has loaded or failed. Input that comes sooner waits.
    pub ready: RwSignal<bool>,
    /// Set while input is being read.
    pub progress: RwSignal<Option<Progress>>,
    /// Why the last input could not be used.
    pub alert: RwSignal<Option<String>>,
    /// What is wrong with `site.toml`.
    pub site_alert: RwSignal<Option<String>>,
    /// Whether `site.toml` is not in force. Its alert can be dismissed, and this stays.
    pub site_failed: RwSignal<bool>,
    /// Why the worker died, until it has a job again.
    pub death: RwSignal<Option<String>>,
    /// The job that the one on show may have been meant to join.
    pub offer: RwSignal<Option<JobId>>,
    /// The input that is being read, or that the worker died on.
    pub attempt: RwSignal<Option<Attempt>, LocalStorage>,
    running: StoredValue<Option<CallId>>,
}

impl Session {
    pub fn new(job: Job) -> Self {
        let session = Self {
            tab: Tab::new(job),
            site: RwSignal::default(),
            ready: RwSignal::new(false),
            progress: RwSignal::new(None),
            alert: RwSignal::new(None),
            site_alert: RwSignal::new(None),
            site_failed: RwSignal::new(false),
            death: RwSignal::new(None),
            offer: RwSignal::new(None),
            attempt: RwSignal::new_local(None),
            running: StoredValue::new(None),
        };
        worker::on_death(move |failure| {
            session.tab.unload();
            session.death.set(Some(failure.to_string()));
        });
        session
    }

    /// The context.
    pub fn get() -> Self {
        expect_context()
    }

    /// The input that is being read, or is waiting for the page to be ready.
    pub fn pending(self) -> Option<Attempt> {
        self.progress.get_untracked().and(self.attempt.get_untracked())
    }

    /// Takes input from now on, starting with any that has waited.
    pub fn become_ready(self) {
        self.ready.set(true);
        if let Some(Attempt { input, goal }) = self.pending() {
            self.read(input, goal);
        }
    }

    /// The job on show, if files can join it. It tracks which that is.
    pub fn joinable(self) -> Option<JobId> {
        self.tab.on_show().filter(|job| job.source.has_files()).map(|job| job.id)
    }

    /// The scheduler's numbers for the job that more input would join. One that is still being read has none yet.
    pub fn scheduler_ids(self) -> Vec<u64> {
        if self.pending().is_some_and(|attempt| !matches!(attempt.goal, Goal::MoreOf(_))) {
            return Vec::new();
        }
        untrack(|| self.tab.on_show()).map(|job| job.diagnosis.scheduler_ids.clone()).unwrap_or_default()
    }

    /// Analyses these files as a new job.
    pub fn analyse(self, files: Vec<File>) {
        self.read(Source::of_files(files), Goal::NewJob { follows: None });
    }

    /// Adds files to those being read, or else to the job on show. With neither, they are a new job.
    pub fn add(self, more: Source) {
        match (self.pending(), untrack(|| self.joinable())) {
            (Some(Attempt { input, goal }), _) if input.has_files() => self.read(input.with(&more), goal),
            (_, Some(job)) => self.read(more, Goal::MoreOf(job)),
            _ => self.read(more, Goal::NewJob { follows: None }),
        }
    }

    /// Compares the job on show with a run that worked, or with none.
    pub fn compare(self, good_run: Source) {
        if let Some(job) = untrack(|| self.tab.on_show()) {
            // Leave to share one run is no leave to share another.
            job.choices.withhold_good_run();
            self.read(good_run, Goal::MoreOf(job.id));
        }
    }

    /// Gives the worker input, with progress and Cancel, and shows the result or an alert.
    pub fn read(self, input: Source, goal: Goal) {
        self.cancel();
        self.alert.set(None);
        self.progress.set(Some(Progress::default()));
        self.attempt.set(Some(Attempt { input: input.clone(), goal }));
        if !self.ready.get_untracked() {
            return;
        }
        let joined = match goal {
            Goal::MoreOf(job) | Goal::Merge { into: job, .. } => self.tab.get(job),
            Goal::NewJob { .. } | Goal::ThisEntry => None,
        };
        let id = joined.as_ref().map_or_else(|| self.tab.new_id(), |job| job.id);
        let is_fresh = !joined.as_ref().is_some_and(|job| job.is_loaded);
        let source = joined.map_or_else(|| input.clone(), |job| job.source.with(&input));
        let (call, reply) = match source.link.clone() {
            _ if !is_fresh => {
                self.start(AddFiles { job: id, choice: input.choice.clone() }, &input.attached())
            }
            Some(fragment) => self.start(OpenLink { fragment }, &[]),
            None => {
                let (disowned, choice) = (self.tab.disowned(id), source.choice.clone());
                self.start(Analyse { added: source.added, disowned, choice }, &source.attached())
            }
        };
        self.running.set_value(Some(call));
        spawn_local(async move {
            let reply = reply.await;
            let is_wanted = self.running.get_value() == Some(call);
            if is_wanted {
                self.running.set_value(None);
                self.progress.set(None);
                if !matches!(reply, Err(Failure::Died(_))) {
                    self.attempt.set(None);
                }
            }
            // An earlier call that was cancelled too late may have added to the job since.
            let source = match self.tab.get(id) {
                Some(job) if !is_fresh => job.source.with(&input),
                _ => source,
            };
            match reply {
                Ok(diagnosis) if is_wanted => {
                    self.tab.hold(id, source, diagnosis);
                    self.present(id, is_fresh, goal);
                }
                // It was cancelled too late: the worker has changed the job, and the page must agree with it.
                Ok(diagnosis) if !is_fresh => {
                    let is_on_show = self.tab.shown.get_untracked() == Some(id);
                    self.tab.hold(id, source, diagnosis);
                    if is_on_show {
                        self.tab.show(id, false);
                    }
                }
                Ok(_) | Err(Failure::Cancelled | Failure::Died(_)) => {}
                Err(failure) => self.alert.set(Some(failure.to_string())),
            }
        });
    }

    fn start(self, call: impl Call<Reply = Diagnosis> + 'static, files: &[File]) -> (CallId, Reply) {
        let (call, reply) = worker::start(call, files, move |call, progress| {
            if self.running.get_value() == Some(call) {
                self.progress.set(Some(progress));
            }
        });
        (call, Box::pin(reply))
    }

    /// Shows a job that has just been read, and gives it its entry in the history.
    fn present(self, job: JobId, is_fresh: bool, goal: Goal) {
        let (tab, place) = (self.tab, self.tab.place.get_untracked());
        match goal {
            Goal::Merge { from, .. } => {
                tab.merge(from, job);
                tab.stay_as(Place::Verdict(job));
                // The entries before are now this job's too, and Back should not seem to do nothing.
                if place == Place::Verdict(from) {
                    history::go_back(1);
                } else if place == Place::Log(from) {
                    history::go_back(2);
                }
            }
            Goal::ThisEntry => tab.stay_as(Place::Verdict(job)),
            _ if place.job() == Some(job) => tab.stay_as(Place::Verdict(job)),
            _ => tab.enter(Place::Verdict(job)),
        }
        tab.show(job, is_fresh);
        self.death.set(None);
        self.offer.set(if let Goal::NewJob { follows } = goal { follows } else { None });
    }

    /// Stops reading the input, and keeps what was on show.
    pub fn cancel(self) {
        if let Some(call) = self.running.try_update_value(Option::take).flatten() {
            worker::cancel(call);
        }
        if self.progress.get_untracked().is_some() {
            self.progress.set(None);
            self.attempt.set(None);
        }
    }
}

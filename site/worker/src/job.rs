//! The tab's [`Job`]s, and the calls that make, extend and show one.

use std::cell::RefCell;
use std::rc::Rc;

use firstfault::internal::evidence::{binaries_for, warn};
use firstfault::internal::share::Opened;
use firstfault::internal::{scheduler_ids, sequel};
use firstfault::{Analysis, Report, Site, render};
use firstfault_protocol::{
    AddFiles, Analyse, Diagnosis, Failure, FromLink, JobId, JobTable, LoadSite, Show, SiteInfo, TallyJobs,
};

use crate::given::Given;
use crate::shelf::Shelf;
use crate::task::Task;
use crate::text::Text;
use crate::{Serve, good_run};

thread_local! {
    static SITE: RefCell<Rc<Site>> = RefCell::default();
    static JOBS: RefCell<Shelf<Held>> = const { RefCell::new(Shelf::EMPTY) };
}

struct Held {
    job: Job,
    given: Given,
}

/// What the worker keeps of a job.
pub struct Job {
    pub analysis: Analysis,
    /// The text of each of the report's files.
    pub texts: Vec<Rc<Text>>,
    /// The link that the job came from, if it did.
    pub link: Option<Opened>,
}

impl Job {
    /// The report: for a link, under the sender's verdict.
    pub fn report(&self) -> Report {
        self.link.as_ref().map_or_else(|| self.analysis.report(), |link| link.report(&self.analysis))
    }

    /// What the page is to show.
    pub fn diagnosis(&self) -> Diagnosis {
        let report = self.report();
        let held = self.texts.iter().zip(&report.files).map(|(text, file)| text.held(file.lines)).collect();
        let link = self.link.as_ref().map(|link| FromLink {
            view: link.view(),
            left_out: link.left_out(),
            replaced: link.replaced(),
            dissent: link.dissent(&self.analysis),
        });
        let (reply, scheduler_ids) = (render::reply(&report), scheduler_ids(&self.analysis));
        Diagnosis { report, held, link, scheduler_ids, reply, ..Diagnosis::default() }
    }

    /// Keeps a job that was given no files, for the page to show.
    pub fn install(self) -> Diagnosis {
        Held { job: self, given: Given::default() }.install()
    }
}

impl Held {
    fn diagnosis(&self) -> Diagnosis {
        let (jobs, _) = self.given.jobs();
        let name_in_table =
            jobs.get(self.given.chosen_index()).filter(|_| jobs.len() > 1).map(|job| job.name.clone());
        Diagnosis { table_jobs: self.given.table().len(), name_in_table, ..self.job.diagnosis() }
    }

    fn install(self) -> Diagnosis {
        let diagnosis = self.diagnosis();
        JOBS.with_borrow_mut(|jobs| jobs.fresh = Some(self));
        diagnosis
    }
}

/// The hosting group's `site.toml`.
pub fn site() -> Rc<Site> {
    SITE.with_borrow(Rc::clone)
}

/// Works on the job on show. There is none in a worker that took over from a dead one.
pub fn with_job<T>(work: impl FnOnce(&mut Job) -> T) -> Result<T, Failure> {
    JOBS.with_borrow_mut(|jobs| jobs.on_show().map(|held| work(&mut held.job))).ok_or_else(not_loaded)
}

/// What the page is to show of the job on show.
pub fn diagnosis() -> Result<Diagnosis, Failure> {
    JOBS.with_borrow_mut(|jobs| jobs.on_show().map(|held| held.diagnosis())).ok_or_else(not_loaded)
}

/// The logs of the run that the job on show is compared with.
pub fn good_texts() -> Vec<Rc<Text>> {
    JOBS.with_borrow_mut(|jobs| jobs.on_show().map(|held| held.given.good_texts.clone())).unwrap_or_default()
}

fn with_held<T>(job: JobId, work: impl FnOnce(&mut Held) -> T) -> Result<T, Failure> {
    JOBS.with_borrow_mut(|jobs| jobs.get(job).map(work)).ok_or_else(not_loaded)
}

fn not_loaded() -> Failure {
    Failure::Refused("The log is no longer loaded. Analyse it again.".to_owned())
}

impl Serve for Show {
    async fn serve(self, _: &Task) -> Result<(), Failure> {
        JOBS.with_borrow_mut(|jobs| jobs.show(self));
        Ok(())
    }
}

impl Serve for LoadSite {
    async fn serve(self, _: &Task) -> Result<SiteInfo, Failure> {
        let site = Site::parse(&self.toml).map_err(|error| {
            let error = error.to_string();
            let error = error.trim_end_matches(['.', '\n']);
            Failure::Refused(format!("site.toml, {error}. Carrying on with the built-in rules."))
        })?;
        let info = SiteInfo {
            name: site.name.clone(),
            url: site.url.clone(),
            support_url: site.support_url.clone(),
            has_redaction_patterns: !site.redact.is_empty(),
        };
        SITE.set(Rc::new(site));
        Ok(info)
    }
}

impl Serve for Analyse {
    async fn serve(self, task: &Task) -> Result<Diagnosis, Failure> {
        let (files, good_files) = good_run::split(&task.files, &self.choice);
        let first = files.len().saturating_sub(self.added);
        let (first, added) = files.split_at(if first == 0 { files.len() } else { first });
        let mut given = Given::new(first, task).await?;
        given.wanted.clone_from(&self.choice.job);
        // A lone file is taken for a log, and stays one. If there is none yet, one may be added.
        _ = given.settle(&[]);
        let joined = given.join(added, task).await?;
        given.settle(&self.choice.roles)?;
        let mut job = given.read(&Report::default(), task).await?;
        sequel::warn_of_copies(&mut job.analysis, &joined.superseded);
        job.analysis.disown(self.disowned);
        match good_run::read(&self.choice, good_files, &given, task).await {
            Ok(good) => good_run::apply(good, &mut given, &mut job.analysis),
            Err(Failure::Cancelled) => return Err(Failure::Cancelled),
            // The job is worth having without it. A warning may be shared, so it does not name the file.
            Err(_) => warn(&mut job.analysis, &["The good run could not be read. Pick it again.".to_owned()]),
        }
        Ok(Diagnosis { copies: joined.copies, ..Held { job, given }.install() })
    }
}

impl Serve for AddFiles {
    async fn serve(self, task: &Task) -> Result<Diagnosis, Failure> {
        let (mut given, earlier) = with_held(self.job, |held| (held.given.clone(), held.job.report()))?;
        let known = given.evidence.entries.len();
        let (files, good_files) = good_run::split(&task.files, &self.choice);
        let joined = given.join(files, task).await?;
        given.settle(&self.choice.roles)?;
        let good = good_run::read(&self.choice, good_files, &given, task).await?;
        let (mut read_again, mut rest) = (None, None);
        if joined.has_logs || !self.choice.roles.is_empty() {
            read_again = Some(given.read(&earlier, task).await?);
        } else {
            let binaries = with_held(self.job, |held| binaries_for(&given.evidence, &held.job.analysis))?;
            rest = Some(given.fetch_the_rest(known, binaries, task).await?);
        }
        with_held(self.job, |held| {
            // Frames may have been disowned while the files were read.
            let earlier = held.job.report();
            if let Some(mut job) = read_again {
                job.analysis.keep_good_run(&mut held.job.analysis);
                held.job = job;
            }
            if self.choice.good_run.is_some() {
                good_run::apply(good, &mut given, &mut held.job.analysis);
            }
            if let Some(rest) = rest {
                given.add_the_rest(rest, Vec::new(), &mut held.job.analysis);
            }
            held.given = given;
            crate::share::forget_learnt();
            sequel::warn_of_copies(&mut held.job.analysis, &joined.superseded);
            sequel::keep_disowned(&mut held.job.analysis, &earlier);
            Diagnosis { copies: joined.copies, ..held.diagnosis() }
        })
    }
}

impl Serve for TallyJobs {
    async fn serve(self, task: &Task) -> Result<JobTable, Failure> {
        let given = JOBS.with_borrow_mut(|jobs| jobs.on_show().map(|held| held.given.clone()));
        let mut given = given.ok_or_else(not_loaded)?;
        given.traces.clear();
        let jobs = given.table();
        let many = given.tally(&jobs.iter().collect::<Vec<_>>(), task).await?;
        Ok(JobTable { many, names: jobs.into_iter().map(|job| job.name).collect() })
    }
}

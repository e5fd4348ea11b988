//! The way out: an [`Analysis`] holds a job that has been read, and diagnoses it.

use std::io::{Read, Seek};
use std::sync::{Arc, OnceLock};

use crate::Report;
use crate::compare::{self, GoodRun};
use crate::diagnose::{Diagnosis, Inputs, Ranking};
use crate::job::{Document, Job, Scripts};
use crate::knowledge::Knowledge;
use crate::symbols::{Resolved, Symbols};

/// What was found in a job's files. Diagnosing it again is cheap.
pub struct Analysis {
    pub(crate) job: Job,
    knowledge: Arc<Knowledge>,
    symbols: Symbols,
    pub(crate) disowned: Vec<String>,
    pub(crate) good_run: Option<Box<GoodRun>>,
    /// These two follow from the rest, and are worked out when first needed.
    resolved: OnceLock<Resolved>,
    ranking: OnceLock<Ranking>,
}

impl Analysis {
    pub(crate) fn new(job: Job, knowledge: Arc<Knowledge>) -> Self {
        let (symbols, disowned, resolved, ranking) = Default::default();
        Self { job, knowledge, symbols, disowned, good_run: None, resolved, ranking }
    }

    /// Diagnoses the job.
    pub fn report(&self) -> Report {
        let diagnosis = self.diagnosis();
        let mut report = diagnosis.explain().report;
        if let Some(good) = &self.good_run {
            compare::add(&mut report, &self.job, good);
        }
        report
    }

    /// Adds an ELF executable, shared library or separate debug file, to turn addresses into source lines.
    /// `name` is matched to the modules in the log. Only the parts of `file` that are needed are read, now and
    /// in later reports. If it is of no use, or another build, [`Report::warnings`] says so.
    pub fn add_binary(&mut self, name: &str, file: impl Read + Seek + Send + 'static) {
        self.symbols.add(name, Box::new(file));
        (self.resolved, self.ranking) = Default::default();
    }

    /// Compares the job with a `good` run, one that worked, in place of any before. The report then lists what
    /// [`changes`](Report::changes) there are, and takes what both runs printed for noise.
    pub fn compare_with(&mut self, name: &str, good: Analysis) {
        let report = good.report();
        self.set_good_run(Some(Box::new(GoodRun { name: name.to_owned(), job: good.job, report })));
    }

    /// Compares the job with no other again.
    pub fn forget_good_run(&mut self) {
        self.set_good_run(None);
    }

    /// Takes over the good run of an `earlier` reading of this job.
    #[doc(hidden)]
    pub fn keep_good_run(&mut self, earlier: &mut Self) {
        self.set_good_run(earlier.good_run.take());
    }

    fn set_good_run(&mut self, good: Option<Box<GoodRun>>) {
        match &good {
            Some(good) => compare::mark(&mut self.job, &good.job, &good.report),
            None => compare::unmark(&mut self.job),
        }
        (self.good_run, self.ranking) = (good, OnceLock::new());
    }

    /// Adds the job's scripts, sources and inputs.
    #[doc(hidden)]
    pub fn add_documents(&mut self, documents: Vec<Document>) {
        self.job.documents.extend(documents);
        self.job.scripts = Scripts::of(&self.job);
        self.ranking = OnceLock::new();
    }

    /// Says which frames are not the user's code, by their [`key`](crate::report::Frame::key)s.
    /// The list replaces any earlier one.
    pub fn disown(&mut self, keys: Vec<String>) {
        self.disowned = keys;
        self.ranking = OnceLock::new();
    }

    pub(crate) fn diagnosis(&self) -> Diagnosis<'_> {
        let resolved = self.resolved.get_or_init(|| self.symbols.resolve_job(&self.job));
        let inputs =
            Inputs { job: &self.job, knowledge: &self.knowledge, resolved, disowned: &self.disowned };
        Diagnosis::new(inputs, self.ranking.get_or_init(|| Ranking::of(inputs)))
    }
}

//! Reads the run that a job is compared with.

use firstfault::{Analysis, Report};
use firstfault_protocol::{Choice, Failure, GoodRun};
use web_sys::File;

use crate::given::Given;
use crate::job::Job;
use crate::task::Task;

/// A run that worked, and its name.
pub struct Good(String, Job);

/// The files of a call that are the job's, and those that are the good run's.
pub fn split<'a>(files: &'a [File], choice: &Choice) -> (&'a [File], &'a [File]) {
    let count = if let Some(GoodRun::Files(count)) = choice.good_run { count } else { 0 };
    files.split_at(files.len().saturating_sub(count))
}

/// `files` are the good run's, and `job` has the files among which it may be instead.
pub async fn read(
    choice: &Choice,
    files: &[File],
    job: &Given,
    task: &Task,
) -> Result<Option<Good>, Failure> {
    let mut given = match &choice.good_run {
        None | Some(GoodRun::Removed) => return Ok(None),
        Some(GoodRun::Job(name)) if job.wanted.as_ref() == Some(name) => return Ok(None),
        Some(GoodRun::Job(name)) => job.other_job(name),
        Some(GoodRun::Files(_)) => {
            let mut given = Given::new(files, task).await?;
            given
                .evidence
                .require_log()
                .map_err(|why| Failure::Refused(format!("Nothing to compare with: {why}.")))?;
            let (jobs, _) = given.jobs();
            if jobs.len() > 1 {
                // A folder may hold later runs too, even the one that failed.
                let success = given.tally(&jobs.iter().collect::<Vec<_>>(), task).await?.success_from(0);
                given.wanted = success.map(|at| jobs[at].name.clone());
            }
            given
        }
    };
    let good = given.read(&Report::default(), task).await?;
    Ok(Some(Good(given.jobs().0.swap_remove(given.chosen_index()).name, good)))
}

/// Compares the job that has these files and this analysis with `good`, or with no run.
pub fn apply(good: Option<Good>, given: &mut Given, analysis: &mut Analysis) {
    given.good_texts.clear();
    let Some(Good(name, good)) = good else { return analysis.forget_good_run() };
    analysis.compare_with(&name, good.analysis);
    given.good_texts = good.texts;
}

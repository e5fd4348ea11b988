//! The jobs of a help desk's inbox, where a file is a job unless it plainly belongs with others.

use std::collections::BTreeMap;

use super::{JobFiles, folder_of, shared_folder};
use crate::evidence::naming::is_programs_own;
use crate::evidence::{Evidence, Sort};
use crate::report::FileRole;
use crate::text::Order;

/// The endings of a job's two streams.
const STREAMS: [&str; 8] = ["out", "err", "o", "e", "stdout", "stderr", "OU", "ER"];
const LOG_FOLDERS: [&str; 3] = ["log", "logs", "work"];

impl<File> Evidence<File> {
    /// Each job, in the order of their files. A sub-folder stands for its latest.
    pub fn separate_jobs(&self) -> Vec<JobFiles> {
        let (mut own, mut loose) = (Vec::new(), self.places(|_| true));
        if self.is_run_folder() {
            let mut strangers = self.by_number(&loose).1;
            let top = self.top_folder();
            strangers.retain(|&log| {
                !self.is_left_by_program(log) && !is_in_log_folder(&self.name(log)[top.len()..])
            });
            (loose, own) = loose.into_iter().partition(|at| strangers.binary_search(at).is_ok());
        }
        let mut all = self.submissions_among(&own);
        all.extend(self.of_inbox(&loose));
        let is_log = |&at: &usize| self.entries[at].role() == FileRole::Log;
        all.order_by(|job| job.logs.iter().copied().find(is_log).unwrap_or(job.logs[0]));
        all
    }

    /// Whether jobs were submitted from the top folder: it has a job script, and logs with ids beside that or named as
    /// that asks.
    pub fn is_run_folder(&self) -> bool {
        let top = self.top_folder();
        let is_at_top = |&at: &usize| folder_of(self.name(at)) == top;
        let scripts = self.places(|entry| entry.sort == Sort::JobScript);
        let is_its = |log: &usize| {
            is_at_top(log) || (scripts.iter().all(is_at_top) && self.output_names.fit(self.name(*log)))
        };
        scripts.iter().any(is_at_top)
            && self.by_number(&self.places(|_| true)).0.numbered.values().flatten().any(is_its)
    }

    fn is_left_by_program(&self, log: usize) -> bool {
        self.is_core_or_dump(log) || is_programs_own(self.name(log))
    }

    fn top_folder(&self) -> &str {
        shared_folder(self.entries.iter().map(|entry| &*entry.given.name))
    }

    fn of_inbox(&self, places: &[usize]) -> Vec<JobFiles> {
        let top = self.top_folder();
        let (mut folders, mut at_top) = (BTreeMap::<&str, Vec<usize>>::new(), Vec::new());
        for &at in places {
            let name = self.name(at);
            match name[top.len()..].find('/') {
                Some(end) => folders.entry(&name[..top.len() + end]).or_default().push(at),
                None => at_top.push(at),
            }
        }
        let mut all = self.of_loose_files(&at_top);
        for (folder, places) in folders {
            let mut jobs = self.submissions_among(&places);
            match jobs.first().and_then(JobFiles::array) {
                Some(array) => jobs.retain(|job| job.array() == Some(array)),
                None => {
                    jobs.truncate(1);
                    if let Some(latest) = jobs.first_mut() {
                        latest.name = folder.to_owned();
                    }
                }
            }
            all.extend(jobs);
        }
        all
    }

    fn of_loose_files(&self, places: &[usize]) -> Vec<JobFiles> {
        let (mut jobs, unnumbered) = self.by_number(places);
        let submitted = self.by_folder(&jobs).remove("");
        let (mut streams, mut programs_own) = (BTreeMap::<&str, Vec<usize>>::new(), Vec::new());
        for log in unnumbered {
            let name = self.name(log);
            if self.is_left_by_program(log) {
                match submitted.as_ref().and_then(|submitted| self.writer_of(log, submitted, &jobs)) {
                    Some(number) => jobs.numbered.entry(number).or_default().push(log),
                    None => programs_own.push(log),
                }
            } else if let Some((stem, _)) =
                name.rsplit_once('.').filter(|(_, ending)| STREAMS.contains(ending))
            {
                streams.entry(stem).or_default().push(log);
            } else {
                jobs.loose.push(vec![log]);
            }
        }
        let mut of_streams: Vec<_> = streams.into_values().collect();
        match &mut of_streams[..] {
            [only] => only.extend(programs_own),
            _ if programs_own.is_empty() => {}
            _ => of_streams.push(programs_own),
        }
        jobs.loose.extend(of_streams);
        let mut all = self.listed(jobs);
        let unclaimed = self.give_records_by_id(places, &mut all);
        all.extend(unclaimed.into_iter().map(|record| self.job_of(vec![record])));
        all
    }
}

/// Whether a path starts with a folder that a run keeps its logs in.
fn is_in_log_folder(path: &str) -> bool {
    path.starts_with('.') || path.split_once('/').is_some_and(|(folder, _)| LOG_FOLDERS.contains(&folder))
}

//! Reads the files named on the command line. Errors are messages that name the file.

mod contents;
mod cores;
mod gather;
mod logs;

use std::collections::BTreeSet;
use std::error::Error;
use std::fs;
use std::io::{self, Cursor, Read};
use std::ops::ControlFlow;
use std::path::Path;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use firstfault::internal::evidence::{
    self, ARCHIVE_PASSES, Chosen, DOCUMENT_BYTES, EARLIER_JOBS, Entry, Evidence, JobFiles, Place, Trouble,
    UNPACKED_BYTES, why,
};
use firstfault::internal::present::{ManyJobs, Tally, first_and_more};
use firstfault::internal::shell_word;
use firstfault::{Analyser, Analysis, Site};

pub use contents::read_each;
pub use cores::digest_cores;
pub use gather::{Origin, admit_bytes, admit_file, gather, last_written};
pub use logs::Onlooker;

use crate::{good, parallel};

const STANDARD_INPUT: &str = "stdin";
const CHUNK_BYTES: usize = 64 << 10;
/// How many jobs a message names.
const NAMED_JOBS: usize = 5;

pub fn read_site(path: &Path) -> Result<Site, String> {
    let text = fs::read_to_string(path).map_err(|error| about(path, &error))?;
    Site::parse(&text).map_err(|error| about(path, &error))
}

/// All the files that were given, and which job among them is wanted.
pub struct Ticket {
    pub evidence: Evidence<Origin>,
    pub wanted: Option<String>,
    /// The job's ids, where Slurm gave them.
    pub ids: Vec<String>,
    /// What went wrong in finding the files.
    pub warnings: Vec<String>,
    /// What of that a reply must say first.
    pub caveat: &'static str,
    /// Whether to look for an earlier job that worked.
    pub suggests_good_run: bool,
}

/// The job to read, among a ticket's.
pub struct Pick {
    pub index: usize,
    /// How many jobs were meant: more than one are the tasks of an array.
    candidates: usize,
    tasks: Option<ManyJobs>,
}

impl Ticket {
    /// The latest job among these files.
    pub fn of(evidence: Evidence<Origin>) -> Result<Self, String> {
        Self::unsettled(evidence).settled()
    }

    /// The same, while the files' roles may still change.
    pub fn unsettled(evidence: Evidence<Origin>) -> Self {
        let (wanted, ids, warnings, caveat, suggests_good_run) = Default::default();
        Self { evidence, wanted, ids, warnings, caveat, suggests_good_run }
    }

    /// Sees that there is a log to read.
    pub fn settled(mut self) -> Result<Self, String> {
        digest_cores(&mut self.evidence);
        self.evidence.require_log()?;
        Ok(self)
    }

    pub fn choose(&self, jobs: &[JobFiles], site: &Site) -> Result<Pick, String> {
        let candidates = evidence::candidates(jobs, self.wanted.as_deref());
        let (index, tasks) = match candidates[..] {
            [] if jobs.len() == 1 && jobs[0].id().is_none() => (0, None),
            [] => return Err(self.no_such_job(jobs)),
            [index] => (index, None),
            _ => {
                let tasks = self.tally(jobs, &candidates, site).finish();
                (evidence::representative(&candidates, &tasks), Some(tasks))
            }
        };
        Ok(Pick { index, candidates: candidates.len(), tasks })
    }

    pub fn analyse(&self, site: &Site, onlooker: &mut dyn Onlooker) -> Result<Analysis, String> {
        let jobs = self.evidence.submissions();
        let Pick { index, candidates, tasks } = self.choose(&jobs, site)?;
        let chosen = Chosen { jobs: &jobs, is_in_order: true, index, tasks: tasks.as_ref() };
        let (mut analysis, troubles) =
            analyse(&self.evidence, chosen.job(), &self.ids_of(chosen.job()), site, onlooker)?;
        chosen.describe(&self.evidence, troubles, &mut analysis);
        evidence::warn(&mut analysis, &self.warnings);
        if jobs.len() <= candidates {
            return Ok(analysis);
        }
        let has_fault = analysis.report().primary.is_some();
        if !has_fault && self.wanted.is_none() {
            evidence::warn(&mut analysis, self.earlier_fault(&jobs, candidates, site).as_slice());
        } else if has_fault
            && self.suggests_good_run
            && let Some(job) = good::success_among(self, &jobs, candidates.max(index + 1), site)
        {
            evidence::suggest_good_run(&mut analysis, job);
        }
        Ok(analysis)
    }

    /// The ids that the user asked about. `--job` may also give a log's name, or the whole array of a task.
    fn ids_of(&self, job: &JobFiles) -> Vec<String> {
        let is_id = |text: &&String| text.chars().all(|c| c.is_ascii_digit() || "_[]".contains(c));
        match self.wanted.as_ref().filter(is_id) {
            Some(wanted) if job.array().is_none() => vec![wanted.clone()],
            _ => self.ids.clone(),
        }
    }

    /// The last step of a workflow, or the last run of a sweep, may be the one that worked.
    fn earlier_fault(&self, jobs: &[JobFiles], first: usize, site: &Site) -> Option<String> {
        let earlier: Vec<_> = (first..jobs.len()).take(EARLIER_JOBS).collect();
        let many = self.tally(jobs, &earlier, site).finish();
        let failed = many
            .groups
            .iter()
            .filter(|group| group.fingerprint.is_some())
            .map(|group| group.jobs[0])
            .min()?;
        let job = &jobs[earlier[failed]];
        Some(format!(
            "Another job here does have a fault. `--job {}` shows it.",
            shell_word(&job.id().unwrap_or(job.name.clone()))
        ))
    }

    pub fn tally(&self, jobs: &[JobFiles], candidates: &[usize], site: &Site) -> Tally {
        let mut tally = Tally::default();
        let is_packed = |at: &&usize| {
            jobs[**at]
                .logs
                .iter()
                .any(|&log| matches!(self.evidence.entries[log].place, Place::Member(ordinal) if ordinal > 0))
        };
        // Each such job has its archive read again, up to its own files.
        let too_many: BTreeSet<_> = candidates.iter().filter(is_packed).skip(ARCHIVE_PASSES).collect();
        let diagnose = |at: &usize| {
            let has_pipe = jobs[*at].logs.iter().any(|&log| self.evidence.entries[log].given.file.is_pipe());
            if has_pipe || too_many.contains(at) {
                return None;
            }
            Some(read_logs(&self.evidence, &jobs[*at], &[], site, &mut ()).ok()?.0.report())
        };
        let Ok(()) = parallel::in_order(candidates, diagnose, |report| {
            tally.add(report.as_ref());
            Ok::<_, std::convert::Infallible>(())
        });
        tally
    }

    fn no_such_job(&self, jobs: &[JobFiles]) -> String {
        let names: Vec<_> =
            jobs.iter().take(NAMED_JOBS).map(|job| job.id().unwrap_or(job.name.clone())).collect();
        let wanted = self.wanted.as_deref().unwrap_or_default();
        format!("no log is that of job {wanted}; these files are of {}", first_and_more(&names, jobs.len()))
    }
}

/// Reads one job: its logs, and the files that add to them.
pub fn analyse(
    evidence: &Evidence<Origin>,
    job: &JobFiles,
    asked_ids: &[String],
    site: &Site,
    onlooker: &mut dyn Onlooker,
) -> Result<(Analysis, Vec<Trouble>), String> {
    let (mut analysis, mut troubles) = read_logs(evidence, job, asked_ids, site, onlooker)?;
    let mut documents = Vec::new();
    read_each(evidence, &evidence::documents_for(evidence, job), &mut |at, stream| {
        match stream.and_then(|stream| first_bytes(stream, DOCUMENT_BYTES)) {
            Ok(bytes) => documents.push(evidence::document(&evidence.entries[at], &bytes)),
            Err(error) => troubles.push(trouble(&evidence.entries[at], &error)),
        }
        ControlFlow::Continue(())
    });
    analysis.add_documents(documents);
    cores::add_found_binaries(&mut analysis, evidence, job);
    let binaries = evidence::binaries_for(evidence, &analysis);
    troubles.extend(add_binaries(&mut analysis, evidence, &binaries));
    Ok((analysis, troubles))
}

/// One log that fails is reported and the rest go on. It is an error if nothing at all could be read.
fn read_logs(
    evidence: &Evidence<Origin>,
    job: &JobFiles,
    asked_ids: &[String],
    site: &Site,
    onlooker: &mut dyn Onlooker,
) -> Result<(Analysis, Vec<Trouble>), String> {
    let (mut analyser, mut troubles, mut refused) = (Analyser::with_site(site), Vec::new(), 0);
    for id in asked_ids {
        analyser.ask_about(id);
    }
    if let Some(id) = job.id() {
        analyser.name_job(&id);
    }
    logs::read(&mut analyser, evidence, &job.logs, onlooker, &mut |at, error| {
        refused += usize::from(evidence::is_refusal(&error));
        troubles.push(trouble(&evidence.entries[at], &error));
    });
    let finished = analyser.finish();
    match (troubles.first(), finished) {
        (Some(first), finished) if refused == job.logs.len() || finished.is_err() => {
            Err(format!("{}: {}", shown(&first.name), first.why))
        }
        (_, Ok(analysis)) => Ok((analysis, troubles)),
        (_, Err(error)) if job.logs.len() == 1 && job.name != STANDARD_INPUT => {
            Err(format!("{}: {error}", job.name))
        }
        (_, Err(error)) => Err(error.to_string()),
    }
}

fn shown(name: &str) -> &str {
    if name == STANDARD_INPUT { "standard input" } else { name }
}

fn trouble(entry: &Entry<Origin>, error: &io::Error) -> Trouble {
    Trouble { name: entry.given.name.clone(), why: why(error) }
}

fn first_bytes(stream: &mut dyn Read, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// One on disk is read in parts, as they are needed. One in an archive must be held.
pub fn add_binaries(analysis: &mut Analysis, evidence: &Evidence<Origin>, places: &[usize]) -> Vec<Trouble> {
    let (mut troubles, mut packed) = (Vec::new(), Vec::new());
    for &at in places {
        let entry = &evidence.entries[at];
        match (&entry.place, entry.given.file.open()) {
            (Place::Itself, Ok(file)) => analysis.add_binary(&entry.given.name, file),
            _ => packed.push(at),
        }
    }
    let mut room = UNPACKED_BYTES / 2;
    read_each(evidence, &packed, &mut |at, stream| {
        let entry = &evidence.entries[at];
        match stream.and_then(|stream| first_bytes(stream, room)) {
            Ok(bytes) if (bytes.len() as u64) < room => {
                room -= bytes.len() as u64;
                analysis.add_binary(&entry.given.name, Cursor::new(bytes));
            }
            Ok(_) => troubles.push(trouble(entry, &io::Error::other("it is too large; unpack it first"))),
            Err(error) => troubles.push(trouble(entry, &error)),
        }
        ControlFlow::Continue(())
    });
    troubles
}

pub fn each_chunk(mut source: impl Read, mut take: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
    let mut chunk = vec![0; CHUNK_BYTES];
    loop {
        match source.read(&mut chunk)? {
            0 => return Ok(()),
            length => take(&chunk[..length])?,
        }
    }
}

pub fn about(path: &Path, error: &dyn Error) -> String {
    format!("{}: {error}", path.display())
}

/// The library waits only where its caller pauses, and the command never does.
fn now<T>(work: impl Future<Output = T>) -> T {
    match pin!(work).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result,
        Poll::Pending => unreachable!("nothing pauses"),
    }
}

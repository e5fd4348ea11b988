//! Reads one job of those that were given, or tallies many.

use std::rc::Rc;

use firstfault::internal::evidence::{self, Chosen, DOCUMENT_BYTES, JobFiles, Trouble};
use firstfault::internal::present::{ManyJobs, Tally};
use firstfault::internal::{Gather, distinct_names, sequel};
use firstfault::report::Span;
use firstfault::{Analyser, Analysis, Report};
use firstfault_protocol::{Failure, Progress};
use web_sys::File;

use crate::chunks::{Chunks, made_ahead};
use crate::given::{Ending, Given, Trace};
use crate::job::{Job, site};
use crate::slices::{CHANGED, Slices, bytes_at};
use crate::task::Task;
use crate::text::{LineIndex, Text};
use crate::unpack::{self, Fetched, Files};

/// What stops the reading of a log.
enum Stop {
    Trouble(String),
    Cancelled,
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        if failure == Failure::Cancelled { Self::Cancelled } else { Self::Trouble(CHANGED.to_owned()) }
    }
}

impl Given {
    /// The jobs of the table: the submissions, or where nothing tells those apart, each file and folder.
    pub fn table(&self) -> Vec<JobFiles> {
        let submissions = self.evidence.submissions();
        if submissions.len() > 1 { submissions } else { self.evidence.separate_jobs() }
    }

    /// The jobs that this one is chosen from, and whether they are the submissions.
    pub fn jobs(&self) -> (Vec<JobFiles>, bool) {
        let submissions = self.evidence.submissions();
        let is_apart = self.wanted.is_some() && submissions.len() == 1;
        (if is_apart { self.evidence.separate_jobs() } else { submissions }, !is_apart)
    }

    /// Diagnoses each of these jobs by its logs alone.
    pub async fn tally(&self, jobs: &[&JobFiles], task: &Task) -> Result<ManyJobs, Failure> {
        let mut places: Vec<_> = jobs.iter().flat_map(|job| &job.logs).copied().collect();
        let mut progress =
            Progress { done: 0, total: places.iter().map(|&at| self.evidence.entries[at].given.size).sum() };
        places.sort_unstable();
        places.dedup();
        let files = self.logs_at(&places, task).await?;
        let mut tally = Tally::default();
        for job in jobs {
            match self.read_logs(job, &files, &Report::default(), task, &mut progress).await {
                Ok(read) => tally.add(Some(&read.analysis.report())),
                Err(Failure::Cancelled) => return Err(Failure::Cancelled),
                Err(_) => tally.add(None),
            }
        }
        Ok(tally.finish())
    }

    /// Reads the chosen job. Of a log that has changed on disk, it reads the lines that the `earlier` report kept.
    pub async fn read(&mut self, earlier: &Report, task: &Task) -> Result<Job, Failure> {
        self.digest_cores(task).await?;
        let (jobs, _) = self.jobs();
        let index = self.choose(&jobs, task).await?;
        let files = self.logs_at(&jobs[index].logs, task).await?;
        let total = files.values().flat_map(|fetched| &fetched.file).map(|file| file.size() as u64).sum();
        let read =
            self.read_logs(&jobs[index], &files, earlier, task, &mut Progress { done: 0, total }).await?;
        let Logs { mut analysis, texts, traces, troubles } = read;
        self.traces = traces.into_iter().gather();
        let rest = self.fetch_the_rest(0, evidence::binaries_for(&self.evidence, &analysis), task).await?;
        self.add_the_rest(rest, troubles, &mut analysis);
        Ok(Job { analysis, texts, link: None })
    }

    async fn choose(&mut self, jobs: &[JobFiles], task: &Task) -> Result<usize, Failure> {
        if self.chosen.as_ref().is_none_or(|(index, _)| *index >= jobs.len()) {
            let candidates = evidence::candidates(jobs, self.wanted.as_deref());
            self.chosen = Some(match candidates[..] {
                [] => (0, None),
                [index] => (index, None),
                _ => {
                    let tasks =
                        self.tally(&candidates.iter().map(|&at| &jobs[at]).collect::<Vec<_>>(), task).await?;
                    (evidence::representative(&candidates, &tasks), Some(tasks))
                }
            });
        }
        Ok(self.chosen_index())
    }

    pub fn chosen_index(&self) -> usize {
        self.chosen.as_ref().map_or(0, |(index, _)| *index)
    }

    /// The job's documents and these `binaries`, as far as they are at the place `first` or later.
    pub async fn fetch_the_rest(
        &self,
        first: usize,
        mut binaries: Vec<usize>,
        task: &Task,
    ) -> Result<Rest, Failure> {
        let mut documents = evidence::documents_for(&self.evidence, &self.jobs().0[self.chosen_index()]);
        documents.retain(|&at| at >= first);
        binaries.retain(|&at| at >= first);
        Ok(Rest {
            documents: unpack::files(&self.evidence, &documents, DOCUMENT_BYTES, task).await?,
            binaries: unpack::files(&self.evidence, &binaries, u64::MAX, task).await?,
            order: documents,
        })
    }

    /// Gives `analysis` what is no log, and has it say what became of every file.
    pub fn add_the_rest(&self, mut rest: Rest, mut troubles: Vec<Trouble>, analysis: &mut Analysis) {
        let mut documents = Vec::new();
        for (at, Fetched { file, trouble }) in
            rest.order.iter().filter_map(|at| rest.documents.remove_entry(at))
        {
            match file.and_then(|file| bytes_at(&file, 0, DOCUMENT_BYTES as usize)) {
                Some(bytes) => documents.push(evidence::document(&self.evidence.entries[at], &bytes)),
                None => troubles.push(self.trouble(at, trouble.unwrap_or_else(|| CHANGED.to_owned()))),
            }
        }
        analysis.add_documents(documents);
        for (at, Fetched { file, trouble }) in rest.binaries {
            troubles.extend(trouble.map(|why| self.trouble(at, why)));
            if let Some(file) = file {
                analysis.add_binary(&self.evidence.entries[at].given.name, Slices::new(&file));
            }
        }
        let (jobs, is_in_order) = self.jobs();
        let tasks = self.chosen.as_ref().and_then(|(_, tasks)| tasks.as_ref());
        Chosen { jobs: &jobs, is_in_order, index: self.chosen_index(), tasks }.describe(
            &self.evidence,
            troubles,
            analysis,
        );
    }

    fn trouble(&self, at: usize, why: String) -> Trouble {
        Trouble { name: self.evidence.entries[at].given.name.clone(), why }
    }

    /// One log that fails is reported and the rest go on. It is an error if they all do.
    async fn read_logs(
        &self,
        job: &JobFiles,
        files: &Files,
        earlier: &Report,
        task: &Task,
        progress: &mut Progress,
    ) -> Result<Logs, Failure> {
        let mut analyser = Analyser::with_site(&site());
        if let Some(id) = job.id() {
            analyser.name_job(&id);
        }
        let names = distinct_names(job.logs.iter().map(|&at| self.evidence.entries[at].given.name.clone()));
        let (mut texts, mut traces, mut troubles, mut cut_down) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let all_chunks = made_ahead(job.logs.iter().map(|at| files[at].file.as_ref().map(Chunks::whole)));
        for ((&at, name), chunks) in job.logs.iter().zip(&names).zip(all_chunks) {
            let Fetched { file, trouble } = &files[&at];
            troubles.extend(trouble.clone().map(|why| self.trouble(at, why)));
            let (Some(file), Some(chunks)) = (file, chunks) else { continue };
            analyser.begin_file(name).map_err(|error| refusal(name, &error))?;
            let mut ending = Ending::default();
            let text = match self.traces.get(&at) {
                Some(trace) if bytes_at(file, 0, 1).is_none() => {
                    sequel::feed_kept_lines(&mut analyser, earlier, trace.index);
                    let kept = earlier.text_of(Span::new(trace.index, 1, u64::MAX));
                    if earlier.files.get(trace.index).is_some_and(|file| file.lines > kept.len() as u64) {
                        cut_down.push(name);
                    }
                    ending = trace.ending.clone();
                    Text::Sparse(kept.iter().map(|kept| (kept.line, kept.text.clone())).collect())
                }
                _ => match read_log(file, chunks, &mut analyser, &mut ending, task, progress).await {
                    Ok(text) => text,
                    Err(Stop::Cancelled) => return Err(Failure::Cancelled),
                    Err(Stop::Trouble(why)) => {
                        troubles.push(self.trouble(at, why));
                        // It can only fail in the same way.
                        _ = analyser.end_file();
                        texts.push(Rc::new(Text::Sparse(Vec::new())));
                        continue;
                    }
                },
            };
            traces.push((at, Trace { index: texts.len(), ending }));
            texts.push(Rc::new(text));
        }
        task.still_wanted()?;
        let mut analysis = match (troubles.first(), analyser.finish(), &names[..]) {
            (Some(first), finished, _) if finished.is_err() || traces.is_empty() => {
                return Err(refusal(&first.name, &first.why));
            }
            (_, Ok(analysis), _) => analysis,
            (_, Err(error), [only]) => return Err(refusal(only, &error)),
            (_, Err(error), _) => return Err(refusal("these files", &error)),
        };
        if let Some(first) = cut_down.first() {
            sequel::warn_of_kept_lines(&mut analysis, first, cut_down.len() - 1);
        }
        Ok(Logs { analysis, texts, traces, troubles })
    }
}

/// What a job's logs came to.
struct Logs {
    analysis: Analysis,
    texts: Vec<Rc<Text>>,
    traces: Vec<(usize, Trace)>,
    troubles: Vec<Trouble>,
}

/// A job's files that are no logs.
pub struct Rest {
    documents: Files,
    /// The documents' places, nearest to the logs first.
    order: Vec<usize>,
    binaries: Files,
}

/// Feeds one file to the analyser, noting on the way where its lines are.
async fn read_log(
    file: &File,
    mut chunks: Chunks,
    analyser: &mut Analyser,
    ending: &mut Ending,
    task: &Task,
    progress: &mut Progress,
) -> Result<Text, Stop> {
    let refuse = |error: firstfault::InputError| Stop::Trouble(error.to_string());
    let mut index = LineIndex::default();
    while let Some(mut chunk) = chunks.next().await? {
        ending.advance(chunk);
        while !chunk.is_empty() {
            let (piece, rest) = chunk.split_at(chunk.len().min(index.room()));
            firstfault_feed::feed(analyser, piece).map_err(refuse)?;
            index.advance(piece, analyser.lines_read());
            progress.done += piece.len() as u64;
            task.pause(*progress).await?;
            chunk = rest;
        }
    }
    analyser.end_file().map_err(refuse)?;
    Ok(match analyser.take_digest() {
        Some(digest) => Text::Sparse((1..).zip(digest.lines().map(str::to_owned)).collect()),
        None => Text::of_file(file.clone(), index),
    })
}

fn refusal(name: &str, why: &dyn std::fmt::Display) -> Failure {
    Failure::Refused(format!("Cannot read {name}: {why}."))
}

//! The two readings of a job's logs: one to learn its private values, and one to print it without them.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::ops::ControlFlow;

use firstfault::Site;
use firstfault::internal::evidence::{Evidence, is_refusal};
use firstfault::internal::share::{Learner, Learnt, LogWriter};

use super::lines::Lines;
use crate::input::{Onlooker, Origin, each_chunk, read_each};
use crate::written;

/// Learns beside the analysis.
pub struct FirstPass {
    pub learner: Learner,
    lines: Lines,
    /// `None` if the logs will not be read again.
    logs: Option<Vec<Log>>,
}

pub struct SecondPass(Vec<Log>);

struct Log {
    /// Its place among the entries.
    at: usize,
    /// What came through a pipe. The file has no name, and goes when the command ends.
    copy: Option<File>,
    /// A job that still runs may add more, which has not been learnt from.
    bytes: u64,
}

impl FirstPass {
    pub fn new(site: &Site, will_read_again: bool) -> Self {
        Self { learner: Learner::new(site), lines: Lines::default(), logs: will_read_again.then(Vec::new) }
    }

    pub fn finish(mut self) -> (Learnt, SecondPass) {
        self.end_file();
        (self.learner.finish(), SecondPass(self.logs.unwrap_or_default()))
    }

    fn end_file(&mut self) {
        // The analyser has refused any file that cannot be decoded.
        _ = std::mem::take(&mut self.lines).finish(&mut |_, line| self.learner.learn(line));
    }
}

impl Onlooker for FirstPass {
    fn begin_file(&mut self, at: usize, is_pipe: bool) -> io::Result<()> {
        self.end_file();
        if let Some(logs) = &mut self.logs {
            logs.push(Log { at, copy: is_pipe.then(tempfile::tempfile).transpose()?, bytes: 0 });
        }
        Ok(())
    }

    fn see(&mut self, bytes: &[u8]) -> io::Result<()> {
        if let Some(log) = self.logs.as_mut().and_then(|logs| logs.last_mut()) {
            log.bytes += bytes.len() as u64;
            if let Some(copy) = &mut log.copy {
                copy.write_all(bytes)?;
            }
        }
        self.lines.push(bytes, &mut |_, line| self.learner.learn(line)).map_err(io::Error::other)
    }
}

impl SecondPass {
    pub fn print(self, evidence: &Evidence<Origin>, mut writer: LogWriter) -> Result<(), String> {
        let (mut text, mut output, mut failure) = (String::new(), Ok(()), None);
        let mut index = 0;
        let mut print_next = |at: usize, source: io::Result<&mut dyn Read>| {
            let mut lines = Lines::of_file(&evidence.entries[at].given.name);
            let read = source.and_then(|source| {
                each_chunk(source.take(self.0[index].bytes), |chunk| {
                    lines
                        .push(chunk, &mut |line, raw| writer.write(index, line, raw, &mut text))
                        .map_err(io::Error::other)?;
                    output = io::stdout().write_all(std::mem::take(&mut text).as_bytes());
                    if output.is_ok() { Ok(()) } else { Err(io::ErrorKind::BrokenPipe.into()) }
                })
            });
            // The first pass has warned of a file that is no text.
            _ = lines.finish(&mut |line, raw| writer.write(index, line, raw, &mut text));
            index += 1;
            match read {
                Err(error) if !is_refusal(&error) => {
                    failure = Some(format!("{}: {error}", evidence.entries[at].given.name));
                    ControlFlow::Break(())
                }
                _ => ControlFlow::Continue(()),
            }
        };
        let mut flow = ControlFlow::Continue(());
        for run in self.0.chunk_by(|one, next| one.copy.is_none() && next.copy.is_none()) {
            if let Some(mut copy) = run[0].copy.as_ref() {
                flow = print_next(run[0].at, copy.rewind().and(Ok(&mut copy)));
            } else {
                let places: Vec<_> = run.iter().map(|log| log.at).collect();
                read_each(evidence, &places, &mut |at, source| {
                    flow = print_next(at, source);
                    flow
                });
            }
            if flow.is_break() {
                break;
            }
        }
        if output.is_err() {
            return written(output);
        }
        failure.map_or(Ok(()), Err)?;
        writer.finish(&mut text);
        crate::print(&text)
    }
}

//! Search, and one process's lines alone.

use std::ops::ControlFlow;

use firstfault::internal::Trail;
use firstfault_protocol::{Failure, Find, Found, LineRange, MOST_STRETCHES, Process, Reach, Stretch};

use super::needle::Needle;
use super::tally::Tally;
use super::{Text, text_of};
use crate::Serve;
use crate::job::{site, with_job};
use crate::task::Task;

const EVERY_LINE: LineRange = LineRange { first: 1, last: u64::MAX };

impl Serve for Find {
    async fn serve(self, task: &Task) -> Result<Found, Failure> {
        let trail = self.query.process.map(trail_of).transpose()?;
        let files = match (&trail, self.reach) {
            (Some(trail), Reach::LikeliestFile) => trail.files(self.file),
            _ => vec![self.file],
        };
        for file in files {
            let stretches = matches_in(file, &self, trail.as_ref(), task).await?;
            if !stretches.is_empty() {
                return Ok(Found { file, stretches });
            }
        }
        Ok(Found { file: self.file, stretches: Vec::new() })
    }
}

fn trail_of(Process { rank, pid }: Process) -> Result<Trail, Failure> {
    with_job(|job| Trail::new(&job.analysis, &job.report(), &site(), rank, pid))
}

async fn matches_in(
    file: usize,
    find: &Find,
    trail: Option<&Trail>,
    task: &Task,
) -> Result<Vec<Stretch>, Failure> {
    let text = text_of(file)?;
    let mut sieve = match trail {
        Some(trail) => Some(trail.sieve(file, &head_of(&text, task).await?)),
        None => None,
    };
    let (lines, mut tally) = match find.reach {
        Reach::Lines(lines) => (lines, Tally::new(usize::MAX)),
        Reach::File | Reach::LikeliestFile => (EVERY_LINE, Tally::new(MOST_STRETCHES)),
    };
    let mut needle = Needle::new(&find.query.text);
    let mut visit = |line, raw: &str| {
        if needle.is_in(raw) && sieve.as_mut().is_none_or(|sieve| sieve.keeps(line, raw)) {
            tally.add(line);
        }
        ControlFlow::Continue(())
    };
    text.scan_for(&Needle::new(&find.query.text), lines, task, &mut visit).await?;
    Ok(tally.stretches)
}

async fn head_of(text: &Text, task: &Task) -> Result<String, Failure> {
    let mut head = String::new();
    let mut keep = |_, raw: &str| {
        head.extend([raw, "\n"]);
        if head.len() < Trail::HEAD_BYTES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    text.scan(EVERY_LINE, task, &mut keep).await?;
    Ok(head)
}

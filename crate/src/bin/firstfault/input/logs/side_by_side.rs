//! Reads many logs at once, each on a thread, while this one hands their reports to the analyser in order.

use std::collections::VecDeque;
use std::io;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

use firstfault::Analyser;
use firstfault::internal::evidence::{Entry, Evidence};
use firstfault::internal::{Batches, Log, LogReader, Reports};

use super::Failed;
use crate::input::contents::stream_of;
use crate::input::{Origin, each_chunk};
use crate::parallel;

/// More would only wait for the one thread that folds the reports, and take memory.
const MOST_THREADS: usize = 16;
/// How many logs may be begun before their turn, for each thread.
const LOGS_AHEAD: usize = 3;
/// A log whose turn has not come waits once it has this many batches of reports.
const BATCHES_WAITING: usize = 2;

/// A log for a thread to read.
struct Task<'a> {
    entry: &'a Entry<Origin>,
    reader: LogReader,
    news: SyncSender<News>,
}

/// What a thread says of its log.
enum News {
    Unopened(io::Error),
    Reports(Reports),
    /// With the last reports, and how reading it went.
    Ended(Box<Log>, Reports, io::Result<()>),
}

/// Gives the `places` that are left: all of them if no thread can start, and else none.
pub fn read<'p>(
    analyser: &mut Analyser,
    evidence: &Evidence<Origin>,
    places: &'p [usize],
    cores: usize,
    failed: &mut Failed<'_>,
) -> &'p [usize] {
    let (to_do, tasks) = mpsc::channel::<Task<'_>>();
    let tasks = Mutex::new(tasks);
    let next_task = || tasks.lock().ok()?.recv().ok();
    let work = || {
        while let Some(task) = next_task() {
            task.run();
        }
    };
    thread::scope(|scope| {
        let wanted = cores.min(MOST_THREADS).min(places.len());
        let threads = (0..wanted).take_while(|_| parallel::start(scope, work)).count();
        // The threads end when this is dropped.
        let to_do = to_do;
        if threads == 0 {
            return places;
        }
        let (mut later, mut begun) = (places.iter(), VecDeque::new());
        loop {
            // Threads take logs in order, so the one whose turn it is never waits for a thread.
            for &at in later.by_ref().take(threads * LOGS_AHEAD - begun.len()) {
                let (entry, (news, heard)) = (&evidence.entries[at], mpsc::sync_channel(BATCHES_WAITING));
                _ = to_do.send(Task { entry, reader: analyser.reader_of(&entry.given.name), news });
                begun.push_back((at, heard));
            }
            let Some((at, heard)) = begun.pop_front() else { return &[] };
            if let Err(error) = take_turn(analyser, &evidence.entries[at].given.name, heard) {
                failed(at, error);
            }
        }
    })
}

fn take_turn(analyser: &mut Analyser, name: &str, heard: Receiver<News>) -> io::Result<()> {
    for (count, news) in heard.into_iter().enumerate() {
        if count == 0 && !matches!(news, News::Unopened(_)) {
            analyser.begin_turn(name).map_err(io::Error::other)?;
        }
        match news {
            News::Unopened(error) => return Err(error),
            News::Reports(reports) => analyser.take_reports(reports),
            News::Ended(log, reports, outcome) => {
                analyser.take_reports(reports);
                return outcome.and(analyser.end_turn(*log).map_err(io::Error::other));
            }
        }
    }
    // Its thread has panicked, which ends the program.
    Ok(())
}

impl Task<'_> {
    /// A send fails if the analyser has refused the log, and then there is nobody to tell.
    fn run(self) {
        let Self { entry, mut reader, news } = self;
        let stream = match stream_of(entry) {
            Ok(stream) => stream,
            Err(error) => return drop(news.send(News::Unopened(error))),
        };
        let mut batches = Batches::new(|reports| _ = news.send(News::Reports(reports)));
        let outcome = each_chunk(stream, |chunk| reader.feed(chunk, &mut batches).map_err(io::Error::other));
        let log = Box::new(reader.finish(&mut batches));
        _ = news.send(News::Ended(log, batches.finish(), outcome));
    }
}

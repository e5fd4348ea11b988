//! Reads one large log on two threads: this one decodes it, and another reads its reports.

use std::io::{self, Read};
use std::sync::mpsc::{self, TrySendError};
use std::thread;

use firstfault::internal::{Ahead, Behind, Stretch};

use super::Onlooker;
use crate::input::each_chunk;
use crate::parallel;

/// Long enough that waking a thread for each costs little.
const STRETCH_BYTES: usize = 256 << 10;
const STRETCHES_WAITING: usize = 4;

/// Reads the rest of `stream`. Gives `None`, with nothing read, if no thread can start.
pub fn read(
    mut ahead: Ahead<'_>,
    mut behind: Behind<'_>,
    stream: &mut dyn Read,
    onlooker: &mut dyn Onlooker,
) -> Option<io::Result<()>> {
    thread::scope(|scope| {
        let (to_read, waiting) = mpsc::sync_channel::<Stretch>(STRETCHES_WAITING);
        let (to_reuse, emptied) = mpsc::channel();
        let read_reports = move || {
            for mut stretch in waiting {
                behind.read(&mut stretch);
                _ = to_reuse.send(stretch);
            }
        };
        if !parallel::start(scope, read_reports) {
            return None;
        }
        // A send fails only if the other thread has panicked, which ends the program.
        let outcome = each_chunk(stream, |chunk| {
            let fed = ahead.feed(chunk, STRETCH_BYTES, |stretch, prepare| {
                // Helping only when the other thread is behind keeps both busy, whatever the log is like.
                if let Err(TrySendError::Full(mut stretch)) = to_read.try_send(stretch) {
                    prepare(&mut stretch);
                    _ = to_read.send(stretch);
                }
                emptied.try_recv().unwrap_or_default()
            });
            fed.map_err(io::Error::other)?;
            onlooker.see(chunk)
        });
        _ = to_read.send(ahead.finish());
        Some(outcome)
    })
}

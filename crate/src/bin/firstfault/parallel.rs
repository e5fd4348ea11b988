//! Spreads work over all cores, and keeps its order.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread::{self, Scope};

/// As much as the main thread has, so that a job that works alone also works here.
const STACK_BYTES: usize = 8 << 20;

thread_local! {
    /// Whether this thread is one of several that have a job each.
    static HAS_PEERS: Cell<bool> = const { Cell::new(false) };
}

/// How many cores the work in hand may use.
pub fn cores() -> usize {
    if HAS_PEERS.get() { 1 } else { thread::available_parallelism().map_or(1, NonZero::get) }
}

/// Starts a thread, and gives whether it could. A login node may allow fewer threads than it has cores.
pub fn start<'scope>(scope: &'scope Scope<'scope, '_>, work: impl FnOnce() + Send + 'scope) -> bool {
    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).is_ok()
}

/// Hands `take` the result of `work` on each item, in order and as soon as it can. An error stops the work.
pub fn in_order<T: Sync, R: Send, E>(
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
    mut take: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for started in 0..cores().min(items.len()) {
            let (sender, next, work) = (sender.clone(), &next, &work);
            let worker = move || {
                HAS_PEERS.set(items.len() > 1);
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    if items.get(index).is_none_or(|item| sender.send((index, work(item))).is_err()) {
                        break;
                    }
                }
            };
            if !start(scope, worker) {
                assert!(started > 0, "no thread could start");
                break;
            }
        }
        drop(sender);
        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (index, result) in results {
            early.insert(index, result);
            while let Some(result) = early.remove(&due) {
                take(result)?;
                due += 1;
            }
        }
        Ok(())
    })
}

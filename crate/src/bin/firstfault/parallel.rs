//! Spreads work over all cores, and keeps its order.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

/// As much as the main thread has, so that a job that works alone also works here.
const STACK_BYTES: usize = 8 << 20;

/// Hands `take` the result of `work` on each item, in order and as soon as it can. An error stops the work.
pub fn in_order<T: Sync, R: Send, E>(
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
    mut take: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for started in 0..thread::available_parallelism().map_or(1, NonZero::get).min(items.len()) {
            let (sender, next, work) = (sender.clone(), &next, &work);
            let worker = move || loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                if items.get(index).is_none_or(|item| sender.send((index, work(item))).is_err()) {
                    break;
                }
            };
            // A login node may allow fewer threads than it has cores.
            if let Err(error) = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker) {
                assert!(started > 0, "no thread could start: {error}");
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

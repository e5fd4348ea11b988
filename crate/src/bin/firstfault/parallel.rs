//! Spreads work over the cores that can be had, and keeps its order.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread::{self, Scope};

/// As much as the main thread has, so that a job that works alone also works here.
const STACK_BYTES: usize = 8 << 20;
/// glibc sets 128 MB of addresses aside to make a thread's heap. Where it cannot, each allocation takes a page.
const ADDRESS_BYTES_PER_THREAD: u64 = 256 << 20;

thread_local! {
    /// Whether this thread is one of several that have a job each.
    static HAS_PEERS: Cell<bool> = const { Cell::new(false) };
}

/// How many cores the work in hand may use.
pub fn cores() -> usize {
    if HAS_PEERS.get() {
        return 1;
    }
    let room = address_limit().and_then(|bytes| usize::try_from(bytes / ADDRESS_BYTES_PER_THREAD).ok());
    thread::available_parallelism().map_or(1, NonZero::get).min(room.unwrap_or(usize::MAX)).max(1)
}

/// What `ulimit -v` allows, as on many login nodes.
fn address_limit() -> Option<u64> {
    #[cfg(target_os = "linux")]
    return rustix::process::getrlimit(rustix::process::Resource::As).current;
    #[cfg(not(target_os = "linux"))]
    None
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
        let start_one = |_: &usize| {
            let (sender, next, work) = (sender.clone(), &next, &work);
            start(scope, move || {
                HAS_PEERS.set(true);
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    if items.get(index).is_none_or(|item| sender.send((index, work(item))).is_err()) {
                        break;
                    }
                }
            })
        };
        let wanted = cores().min(items.len());
        if wanted < 2 || (0..wanted).take_while(start_one).count() == 0 {
            return items.iter().try_for_each(|item| take(work(item)));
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

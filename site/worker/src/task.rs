//! A call in progress: its files, its progress and its cancellation.

use std::cell::{Cell, RefCell};

use firstfault_protocol::{Failure, Progress, Tag, encode};
use js_sys::{Array, Date};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::File;

/// A long call lets the page's messages in this often.
const SLICE_MS: f64 = 60.0;

thread_local! {
    /// The calls that have started and are neither finished nor cancelled.
    static LIVE: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

// From `site/js/worker.js`.
#[wasm_bindgen]
extern "C" {
    fn post(id: u32, tag: u8, bytes: &[u8]);
    #[wasm_bindgen(js_name = takeMessages)]
    async fn take_messages();
}

/// One call from the page.
pub struct Task {
    id: u32,
    /// The files that came with the call.
    pub files: Vec<File>,
    last_pause: Cell<f64>,
}

/// Makes the call fail at its next [`Task::pause`].
pub fn cancel(id: u32) {
    LIVE.with_borrow_mut(|live| live.retain(|&other| other != id));
}

impl Task {
    pub fn start(id: u32, files: &Array) -> Self {
        LIVE.with_borrow_mut(|live| live.push(id));
        let files = files.iter().map(JsCast::unchecked_into).collect();
        Self { id, files, last_pause: Cell::new(Date::now()) }
    }

    /// Call this often in a long loop. Now and then it reports progress and lets other calls run.
    pub async fn pause(&self, progress: Progress) -> Result<(), Failure> {
        if Date::now() - self.last_pause.get() >= SLICE_MS {
            post(self.id, Tag::Progress as u8, &encode(&progress));
            take_messages().await;
            self.last_pause.set(Date::now());
        }
        self.still_wanted()
    }

    /// Fails if the page has cancelled the call.
    pub fn still_wanted(&self) -> Result<(), Failure> {
        if LIVE.with_borrow(|live| live.contains(&self.id)) { Ok(()) } else { Err(Failure::Cancelled) }
    }

    pub fn finish(&self, result: Result<impl Serialize, Failure>) {
        cancel(self.id);
        match result {
            Ok(reply) => post(self.id, Tag::Reply as u8, &encode(&reply)),
            Err(failure) => post(self.id, Tag::Failure as u8, &encode(&failure)),
        }
    }
}

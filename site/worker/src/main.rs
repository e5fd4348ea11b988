//! The web worker that holds the core.
//!
//! Each call from the page runs as a [`Task`] and is answered by its [`Serve`] impl. Between calls the worker
//! keeps the group's `Site` and the tab's [`Job`](job::Job)s. It fetches nothing.

mod catalogue;
mod chunks;
mod cores;
mod export;
mod given;
mod good_run;
mod job;
mod reading;
mod rehearsal;
mod share;
mod shelf;
mod slices;
mod task;
mod text;
mod unpack;
mod views;

use firstfault_protocol::{Call, Failure, Request, ToWorker, decode};
use js_sys::Array;
use wasm_bindgen::prelude::*;

use task::Task;

/// The worker's side of a call.
trait Serve: Call + Sized {
    async fn serve(self, task: &Task) -> Result<Self::Reply, Failure>;
}

async fn answer(call: impl Serve, task: Task) {
    task.finish(call.serve(&task).await);
}

async fn dispatch(request: Request, task: Task) {
    match request {
        Request::LoadSite(call) => answer(call, task).await,
        Request::Rehearse(call) => answer(call, task).await,
        Request::Analyse(call) => answer(call, task).await,
        Request::AddFiles(call) => answer(call, task).await,
        Request::TallyJobs(call) => answer(call, task).await,
        Request::Show(call) => answer(call, task).await,
        Request::ReadLines(call) => answer(call, task).await,
        Request::Find(call) => answer(call, task).await,
        Request::OpenLink(call) => answer(call, task).await,
        Request::PrepareShare(call) => answer(call, task).await,
        Request::Export(call) => answer(call, task).await,
        Request::Explore(call) => answer(call, task).await,
        Request::ToggleDisowned(call) => answer(call, task).await,
        Request::LookUp(call) => answer(call, task).await,
        Request::OpenArticle(call) => answer(call, task).await,
        Request::Learn(call) => answer(call, task).await,
    }
}

// From `site/js/worker.js`.
#[wasm_bindgen]
extern "C" {
    fn die(reason: &str);
}

/// Takes one message from the page.
#[wasm_bindgen]
pub fn receive(bytes: &[u8], files: Array) {
    match decode(bytes) {
        Ok(ToWorker::Start { id, request }) => {
            wasm_bindgen_futures::spawn_local(dispatch(request, Task::start(id, &files)));
        }
        Ok(ToWorker::Cancel { id }) => task::cancel(id),
        Err(failure) => die(&failure.to_string()),
    }
}

fn main() {
    std::panic::set_hook(Box::new(|panic| die(&panic.to_string())));
}

//! Starts the worker, and pairs its replies with the calls that wait for them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use firstfault_protocol::{Call, Failure, LoadSite, Progress, Request, Tag, ToWorker, decode, encode};
use futures_channel::oneshot;
use gloo_events::EventListener;
use gloo_file::File;
use js_sys::{Array, Promise, Uint8Array};
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{MessageEvent, Worker};

use crate::host;

/// Names a call that is under way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CallId(u32);

struct Waiting {
    reply: oneshot::Sender<Result<Vec<u8>, Failure>>,
    on_progress: Rc<dyn Fn(CallId, Progress)>,
}

#[derive(Default)]
struct Link {
    /// Messages wait on this promise, which keeps them in order.
    worker: Option<Promise>,
    /// They are dropped with a worker that has died, so that it is not heard again.
    listeners: Vec<EventListener>,
    last_id: u32,
    waiting: BTreeMap<u32, Waiting>,
    site_toml: Option<String>,
    on_death: Option<Rc<dyn Fn(Failure)>>,
}

thread_local! {
    static LINK: RefCell<Link> = RefCell::default();
}

/// Makes a call and waits for its reply.
pub async fn call<C: Call>(call: C) -> Result<C::Reply, Failure> {
    start(call, &[], |_, _| {}).1.await
}

/// Makes a call whose reply is of no interest.
pub fn tell(request: impl Into<Request>) {
    drop(send_request(request.into(), &[], Rc::new(|_, _| {})));
}

/// Starts a call at once, with files attached.
pub fn start<C: Call, P: Fn(CallId, Progress) + 'static>(
    call: C,
    files: &[File],
    on_progress: P,
) -> (CallId, impl Future<Output = Result<C::Reply, Failure>> + use<C, P>) {
    let (id, reply) = send_request(call.into(), files, Rc::new(on_progress));
    (id, async move { decode(&reply.await.unwrap_or(Err(Failure::Cancelled))?) })
}

/// Asks for a call to stop. It may have succeeded already.
pub fn cancel(CallId(id): CallId) {
    if LINK.with_borrow(|link| link.waiting.contains_key(&id)) {
        send(&ToWorker::Cancel { id }, &[]);
    }
}

/// Has every worker that replaces a dead one start with this `site.toml`.
pub fn remember_site(toml: String) {
    LINK.with_borrow_mut(|link| link.site_toml = Some(toml));
}

/// Says whom to tell when the worker dies.
pub fn on_death(tell: impl Fn(Failure) + 'static) {
    LINK.with_borrow_mut(|link| link.on_death = Some(Rc::new(tell)));
}

fn send_request(
    request: Request,
    files: &[File],
    on_progress: Rc<dyn Fn(CallId, Progress)>,
) -> (CallId, oneshot::Receiver<Result<Vec<u8>, Failure>>) {
    let (reply, receiver) = oneshot::channel();
    let id = LINK.with_borrow_mut(|link| {
        link.last_id += 1;
        link.waiting.insert(link.last_id, Waiting { reply, on_progress });
        link.last_id
    });
    send(&ToWorker::Start { id, request }, files);
    (CallId(id), receiver)
}

fn send(message: &ToWorker, files: &[File]) {
    let files: Array = files.iter().map(AsRef::<web_sys::File>::as_ref).collect();
    let message = Array::of2(&Uint8Array::new_from_slice(&encode(message)), &files);
    let worker = JsFuture::from(LINK.with_borrow(|link| link.worker.clone()).unwrap_or_else(spawn));
    spawn_local(async move {
        if let Err(error) = worker.await.and_then(|worker| Worker::from(worker).post_message(&message)) {
            died(host::describe(error));
        }
    });
}

fn spawn() -> Promise {
    let promise = host::start_worker();
    let started = JsFuture::from(promise.clone());
    spawn_local(async move {
        // If it did not start, the first message to it says so.
        if let Ok(worker) = started.await {
            listen_to(&worker.into());
        }
    });
    LINK.with_borrow_mut(|link| link.worker = Some(promise.clone()));
    if let Some(toml) = LINK.with_borrow(|link| link.site_toml.clone()) {
        tell(LoadSite { toml });
    }
    promise
}

fn listen_to(worker: &Worker) {
    let listeners = ["message", "error"].map(|name| {
        let sender = worker.clone();
        EventListener::new(worker, name, move |event| {
            // An `error` event has no data, and a worker's last words are a bare string.
            match event.unchecked_ref::<MessageEvent>().data().dyn_into::<Array>() {
                Ok(message) => receive(&message),
                Err(reason) => {
                    sender.terminate();
                    died(reason.as_string().unwrap_or_else(|| "its script failed".to_owned()));
                }
            }
        })
    });
    LINK.with_borrow_mut(|link| link.listeners = listeners.into());
}

/// Takes `[id, tag, bytes]` from the worker.
fn receive(message: &Array) {
    let number = |index| message.get(index).as_f64().unwrap_or_default() as u32;
    let id = number(0);
    let tag = number(1);
    let bytes = Uint8Array::from(message.get(2)).to_vec();
    if tag == Tag::Progress as u32 {
        let listener = LINK.with_borrow(|link| Some(link.waiting.get(&id)?.on_progress.clone()));
        if let (Some(listener), Ok(progress)) = (listener, decode(&bytes)) {
            listener(CallId(id), progress);
        }
    } else if let Some(waiting) = LINK.with_borrow_mut(|link| link.waiting.remove(&id)) {
        let result = if tag == Tag::Reply as u32 { Ok(bytes) } else { decode(&bytes).and_then(Err) };
        // The caller may have stopped waiting.
        let _ = waiting.reply.send(result);
    }
}

fn died(reason: String) {
    let failure = Failure::Died(reason);
    let (waiting, tell) = LINK.with_borrow_mut(|link| {
        link.worker = None;
        link.listeners.clear();
        (std::mem::take(&mut link.waiting), link.on_death.clone())
    });
    for call in waiting.into_values() {
        let _ = call.reply.send(Err(failure.clone()));
    }
    if let Some(tell) = tell {
        tell(failure);
    }
}

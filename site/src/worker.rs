//! The page's end of the protocol.
//!
//! [`call`] is for quick calls. A [`Slot`] is for long ones that a newer call replaces, such as a search.
//! A worker that dies is replaced at the next call.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use firstfault_protocol::{Call, Failure, LoadSite, Progress, Request, Tag, ToWorker, decode, encode};
use futures_channel::oneshot;
use js_sys::{Array, Promise, Uint8Array};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, MessageEvent, Worker};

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
    let message = Array::of2(&Uint8Array::new_from_slice(&encode(message)), &files.iter().collect::<Array>());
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
        let Ok(worker) = started.await.map(Worker::from) else { return };
        let this = worker.clone();
        let listener = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
            // An `error` event has no data.
            match event.data().dyn_into::<Array>() {
                Ok(message) => receive(&message),
                Err(reason) => {
                    this.terminate();
                    died(reason.as_string().unwrap_or_else(|| "its script failed".to_owned()));
                }
            }
        });
        let listener = listener.into_js_value();
        worker.set_onmessage(Some(listener.unchecked_ref()));
        worker.set_onerror(Some(listener.unchecked_ref()));
    });
    LINK.with_borrow_mut(|link| link.worker = Some(promise.clone()));
    if let Some(toml) = LINK.with_borrow(|link| link.site_toml.clone()) {
        drop(send_request(LoadSite { toml }.into(), &[], Rc::new(|_, _| {})));
    }
    promise
}

fn receive(message: &Array) {
    let number = |index| message.get(index).as_f64().unwrap_or_default() as u32;
    let (id, tag, bytes) = (number(0), number(1), Uint8Array::from(message.get(2)).to_vec());
    if tag == Tag::Progress as u32 {
        let listener = LINK.with_borrow(|link| Some(link.waiting.get(&id)?.on_progress.clone()));
        if let (Some(listener), Ok(progress)) = (listener, decode(&bytes)) {
            listener(CallId(id), progress);
        }
    } else if let Some(waiting) = LINK.with_borrow_mut(|link| link.waiting.remove(&id)) {
        let _ = waiting.reply.send(if tag == Tag::Reply as u32 {
            Ok(bytes)
        } else {
            decode(&bytes).and_then(Err)
        });
    }
}

fn died(reason: String) {
    let failure = Failure::Died(reason);
    let (waiting, tell) = LINK.with_borrow_mut(|link| {
        link.worker = None;
        (std::mem::take(&mut link.waiting), link.on_death.clone())
    });
    for call in waiting.into_values() {
        let _ = call.reply.send(Err(failure.clone()));
    }
    if let Some(tell) = tell {
        tell(failure);
    }
}

/// Holds at most one call. A new one cancels the old, and so does the end of the component that owns the slot.
#[derive(Clone, Copy)]
pub struct Slot {
    current: StoredValue<Option<CallId>>,
    /// Set once the call has run long enough to report some.
    pub progress: RwSignal<Option<Progress>>,
}

impl Slot {
    pub fn new() -> Self {
        let slot = Self { current: StoredValue::new(None), progress: RwSignal::new(None) };
        on_cleanup(move || slot.cancel());
        slot
    }

    /// Starts `call`. Its result goes to `then`, unless it is replaced or cancelled first.
    pub fn run<C: Call + 'static>(self, call: C, then: impl FnOnce(Result<C::Reply, Failure>) + 'static) {
        self.cancel();
        let is_current = move |id| self.current.try_get_value() == Some(Some(id));
        let (id, reply) = start(call, &[], move |id, progress| {
            if is_current(id) {
                self.progress.set(Some(progress));
            }
        });
        self.current.set_value(Some(id));
        spawn_local(async move {
            let result = reply.await;
            if is_current(id) {
                self.cancel();
                then(result);
            }
        });
    }

    pub fn is_busy(self) -> bool {
        self.current.get_value().is_some()
    }

    pub fn cancel(self) {
        if let Some(id) = self.current.try_update_value(Option::take).flatten() {
            cancel(id);
            self.progress.try_set(None);
        }
    }
}

//! Hands input to the session, as a new job, as more of the one on show, or as a run to compare that with.

use firstfault::internal::{Pasted, Record};
use firstfault_protocol::{GoodRun, UNREADABLE_TYPE};
use gloo_file::{File, FileList};
use js_sys::Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, HtmlInputElement};

use super::additions::only_add;
use super::folder::{is_passed_over_in_js, with_paths};
use crate::host;
use crate::session::{Goal, Session};
use crate::source::Source;

/// Where input goes, unless what it is says otherwise.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    NewJob,
    ThisJob,
    /// The run that the job on show is compared with.
    GoodRun,
}

impl Destination {
    async fn take_files(self, session: Session, files: Vec<File>) {
        if self == Self::GoodRun {
            return session.compare(Source::of_good_run(GoodRun::Files(files.len()), files));
        }
        let handles: Vec<_> = files.iter().map(AsRef::<web_sys::File>::as_ref).cloned().collect();
        // Such files alone are no job, so they join the one on show wherever they are dropped.
        if self == Self::ThisJob || only_add(&handles).await {
            session.add(Source::of_files(files));
        } else {
            session.analyse(files);
        }
    }

    async fn take_pasted(self, session: Session, file: File) {
        if self == Self::GoodRun {
            let source = Source::of_good_run(GoodRun::Files(1), vec![file]);
            return session.compare(Source { is_pasted: true, ..source });
        }
        let handle: &web_sys::File = file.as_ref();
        let mut text = String::new();
        if file.size() <= Pasted::MOST_BYTES {
            text = JsFuture::from(handle.text())
                .await
                .ok()
                .and_then(|text| text.as_string())
                .unwrap_or_default();
        }
        let pasted = |file| Source { is_pasted: true, ..Source::of_files(vec![file]) };
        let new_job =
            |file| session.read(pasted(file), Goal::NewJob { follows: untrack(|| session.joinable()) });
        let named = |record: Record| File::new(record.name(), text.as_str());
        match Pasted::of(&text, &session.scheduler_ids()) {
            Pasted::Link(fragment) => session.read(Source::of_link(fragment), Goal::NewJob { follows: None }),
            Pasted::OtherJob(record) if self == Self::NewJob => new_job(named(record)),
            Pasted::Record(record) | Pasted::OtherJob(record) => session.add(pasted(named(record))),
            Pasted::Log if self == Self::ThisJob => session.add(pasted(file)),
            Pasted::Log => new_job(file),
        }
    }

    /// What pasted text is called.
    fn text_name(self) -> &'static str {
        match self {
            Self::NewJob => Pasted::NAME,
            Self::ThisJob => Pasted::ADDED_NAME,
            Self::GoodRun => "pasted good run",
        }
    }

    /// Takes text that was typed.
    pub(super) fn take_text(self, session: Session, text: &str) {
        spawn_local(self.take_pasted(session, File::new(self.text_name(), text)));
    }

    /// Takes a paste or a drop. Call it during the event: the browser empties `transfer` afterwards.
    pub(super) fn take_transfer(self, session: Session, transfer: Option<DataTransfer>) {
        let Some(transfer) = transfer else { return };
        let files = JsFuture::from(host::files_of(
            &transfer,
            self.text_name(),
            UNREADABLE_TYPE,
            &is_passed_over_in_js(),
        ));
        spawn_local(async move {
            match files.await.map(|files| files_in(&files)) {
                Ok(files) => match &files[..] {
                    [text] if text.name() == self.text_name() => {
                        self.take_pasted(session, text.clone()).await
                    }
                    _ => self.take_files(session, files).await,
                },
                Err(error) => {
                    session.alert.set(Some(format!("Cannot read that ({}).", host::describe(error))))
                }
            }
        });
    }

    /// Takes the files or the folder that were chosen in a file input.
    pub(super) fn take_picked(self, session: Session, input: &HtmlInputElement) {
        let Some(list) = input.files() else { return };
        let files = FileList::from(list).to_vec();
        // So that picking the same file again is a change.
        input.set_value("");
        if !files.is_empty() {
            let files = if input.webkitdirectory() { with_paths(&files) } else { files };
            spawn_local(self.take_files(session, files));
        }
    }
}

/// The files in a JavaScript array of them.
fn files_in(array: &JsValue) -> Vec<File> {
    Array::from(array).iter().map(|file| web_sys::File::from(file).into()).collect()
}

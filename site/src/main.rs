//! The page. It shows a `Report` and holds no diagnosis logic: that is in the core, behind [`worker`].
//!
//! Two contexts hold all shared state: the [`Session`](session::Session) takes input and holds the
//! [`Tab`](tab::Tab)'s jobs, and the [`Job`](job::Job) is the diagnosis on show with what is selected in it.
//!
//! The modules form layers, and none imports from a layer above its own:
//!
//! | layer | modules |
//! | --- | --- |
//! | the whole | `app`, `startup`, `rehearsal` |
//! | screens | `header`, `status`, `start`, `result` |
//! | panels that draw on other parts | `verdict`, `log`, `good_run` |
//! | a part that draws on others | `catalogue` |
//! | parts | `input`, `views`, `share`, `chain`, `keys`, `earlier` |
//! | small pieces | `ui` |
//! | state | `navigation`, `session`, `tab`, `job`, `selection`, `source` |
//! | the outside | `worker`, `host`, `history`, `browser`, `examples`, `unpack` |
//!
//! Within a layer, or a folder, imports also run one way: a `mod.rs` uses its files, and none of them uses it.

mod app;
mod browser;
mod catalogue;
mod chain;
mod earlier;
mod examples;
mod good_run;
mod header;
mod history;
mod host;
mod input;
mod job;
mod keys;
mod log;
mod navigation;
mod rehearsal;
mod result;
mod selection;
mod session;
mod share;
mod source;
mod start;
mod startup;
mod status;
mod tab;
mod ticket;
mod ui;
mod verdict;
mod views;
mod worker;

use leptos::prelude::*;

fn main() {
    std::panic::set_hook(Box::new(|panic| host::crashed(&panic.to_string())));
    if let Some(notice) = document().get_element_by_id("loading") {
        notice.set_text_content(None);
    }
    mount_to_body(app::App);
}

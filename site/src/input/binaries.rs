//! Asks for the binaries that would turn addresses into lines, and tells them from logs.

use firstfault::Report;
use firstfault::internal::{FileKind, sniff};
use firstfault::report::Owner;
use js_sys::Uint8Array;
use leptos::html::Input;
use leptos::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use super::Destination;
use crate::session::Session;

/// Enough of a file to know an ELF binary by.
const MAGIC_BYTES: i32 = 4;

/// Whether there are files, and every one is an ELF binary.
pub async fn are_binaries(files: &[File]) -> bool {
    for file in files {
        let Ok(head) = file.slice_with_i32_and_i32(0, MAGIC_BYTES) else { return false };
        let Ok(head) = JsFuture::from(head.array_buffer()).await else { return false };
        if sniff(&Uint8Array::new(&head).to_vec()) != FileKind::Elf {
            return false;
        }
    }
    !files.is_empty()
}

/// Names the binaries that would help, with a button to pick them. Nothing for a job that came from a link.
pub fn ask_for_binaries(report: &Report) -> Option<AnyView> {
    let (session, wanted, fault) = (Session::get(), &report.wanted_binaries, report.primary()?);
    // gfortran prints bare addresses, and names no file.
    let mut frames = fault.stacks.iter().take(1).flat_map(|stack| &stack.frames);
    let is_nameless = fault.blame.is_none()
        && frames.any(|frame| frame.owner == Owner::Unknown && frame.address.is_some() && !frame.on_gpu);
    if (wanted.is_empty() && !is_nameless) || session.files.with(Vec::is_empty) {
        return None;
    }
    let name = |(index, path): (usize, &String)| {
        let joint = if index + 1 == wanted.len() { " and " } else { ", " };
        let name = path.rsplit('/').next().unwrap_or(path).to_owned();
        view! { {(index > 0).then_some(joint)} <code title=path.clone()>{name}</code> }
    };
    let picker = NodeRef::<Input>::new();
    let take = move |event| Destination::ThisJob.take_picked(session, &event_target(&event));
    let view = view! {
        {if wanted.is_empty() { "Drop the executable" } else { "Drop " }}
        {wanted.iter().enumerate().map(name).collect_view()} " on this page, or "
        <button class="link" on:click=move |_| _ = picker.get().inspect(|picker| picker.click())>
            {if wanted.len() < 2 { "choose it" } else { "choose them" }}
        </button>
        ", to turn addresses into source lines."
        <input type="file" multiple hidden node_ref=picker on:change=take />
    };
    Some(view.into_any())
}

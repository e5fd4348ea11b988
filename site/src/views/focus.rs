//! Moves the keyboard's focus, by selector: views are drawn afresh, so no element lasts.

use std::cell::Cell;

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

thread_local! {
    /// The button that was pressed to get new views.
    static REMEMBERED: Cell<Option<String>> = const { Cell::new(None) };
}

pub fn now(selector: &str) {
    if let Ok(Some(element)) = document().query_selector(selector) {
        let _ = element.unchecked_into::<HtmlElement>().focus();
    }
}

pub fn when_drawn(selector: String) {
    request_animation_frame(move || now(&selector));
}

/// The same for what is no control, such as a heading, when the button that had the focus has gone.
pub fn rest_on(selector: &'static str) {
    request_animation_frame(move || {
        if let Ok(Some(element)) = document().query_selector(selector) {
            let _ = element.set_attribute("tabindex", "-1");
            now(selector);
        }
    });
}

/// Notes what is to have the focus once the worker has sent new views.
pub fn remember(selector: String) {
    REMEMBERED.set(Some(selector));
}

/// Gives the focus to what was remembered, if anything was.
pub fn restore() {
    if let Some(selector) = REMEMBERED.take() {
        when_drawn(selector);
    }
}

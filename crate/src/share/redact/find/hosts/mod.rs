//! Host names: by the `place` where they stand, by their label, and by their `form`.

mod form;
mod labelled;
mod place;

pub use self::form::{is_public, looks_like_host, looks_like_node, may_be_host};
pub use self::labelled::{by_label, list};
use super::Found;
use crate::share::redact::kind::Shape;
use crate::share::redact::vocabulary::{ORDINARY, is_file_ending};
use crate::share::redact::word::{Word, has_digit, is_number};

pub fn find(word: Word, found: &mut Vec<Found>) {
    let text = word.text();
    if let Some(range) = place::within_name(word) {
        host(&text[range.clone()], word.start + range.start, found);
    } else if word.before().strip_suffix("://").is_some_and(|scheme| scheme.ends_with(char::is_alphanumeric))
    {
        if !word.after().split(['/', ' ']).next().is_some_and(|rest| rest.contains('@')) {
            by_address(word, found);
        }
    } else if place::is_prefix(word) || place::is_named_as_host(word) {
        host(text, word.start, found);
    } else if form::is_domain_name(text) && !word.after().starts_with('(') {
        by_address(word, found);
    } else if let Some(length) = form::node_list(word) {
        found.push(Found::guess(word.start..word.end + length, Shape::Host));
    } else if form::looks_like_node(word) || place::has_port(word) {
        found.push(Found::guess(word.range(), Shape::Host));
    } else {
        found.extend(form::node_in_file_name(word).map(|range| Found::sure(range, Shape::Host)));
    }
}

/// Adds `name`, which starts at `start`, as a host and a domain, so that its short form gets the same stand-in.
pub fn host(name: &str, start: usize, found: &mut Vec<Found>) {
    let (short, domain) = name.split_once('.').unwrap_or((name, ""));
    if is_number(short) || short.is_empty() {
        return;
    }
    if !ORDINARY.has(short) {
        found.push(Found::sure(start..start + short.len(), Shape::Host));
    }
    if domain.contains(char::is_alphabetic) && !ORDINARY.has(domain) && !is_file_ending(domain) {
        found.push(Found::sure(start + short.len() + 1..start + name.len(), Shape::Domain));
    }
}

/// Adds a name that is used as an address, as in a URL, unless it is a tool's home page.
pub fn by_address(name: Word, found: &mut Vec<Found>) {
    let (short, domain) = name.text().split_once('.').unwrap_or((name.text(), ""));
    if is_public(name.text()) {
        return;
    }
    let is_bucket =
        ["s3://", "gs://", "az://", "oss://"].iter().any(|scheme| name.before().ends_with(scheme));
    if is_bucket {
        found.push(Found::sure(name.range(), Shape::Folder));
    } else if domain.is_empty() || has_digit(short) {
        host(name.text(), name.start, found);
    } else {
        // The `software` of `software.uni.edu` must not be replaced wherever else it occurs.
        found.push(Found::sure(name.range(), Shape::Domain));
    }
}

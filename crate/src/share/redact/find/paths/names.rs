//! What a folder's name alone says.

use crate::share::redact::vocabulary::{
    COUNTED_FOLDERS, PLAIN_FOLDERS, SOFTWARE, is_common, is_common_phrase, parts,
};
use crate::share::redact::word::{has_digit, is_number, stem};

/// What the folders within a folder are named after.
#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    Users,
    /// Users on some machines, and projects on others.
    Either,
    /// Anything that someone chose.
    Others,
}

pub fn holds(folder: &str) -> Option<Holds> {
    let number = folder.len() - stem(folder).len();
    match stem(folder).to_ascii_lowercase().as_str() {
        // `scratch01` is a file system, but `user01` and `project7` may be accounts.
        "user" | "project" | "proj" | "group" if number > 0 => None,
        _ if number > 2 => None,
        "home" | "homes" | "users" | "user" | "people" | "staff" | "students" => Some(Holds::Users),
        "u" if folder.len() <= 2 => Some(Holds::Users),
        "work" | "workspace" | "nobackup" | "scratch" | "pscratch" | "cscratch" => Some(Holds::Either),
        "project" | "projects" | "proj" | "group" | "groups" | "data" | "envs" | "venvs" | "tmp" | "shm"
        | "private" | "personal" => Some(Holds::Others),
        _ => None,
    }
}

/// Whether `name` is where a shared file system or a disk is mounted.
pub fn is_mount(name: &str) -> bool {
    matches!(stem(name), "lustre" | "gpfs" | "beegfs" | "nfs" | "afs" | "mnt" | "media" | "scratch")
}

/// `team113`, `grp-aero` or `smith_lab`.
pub fn is_a_groups(name: &str) -> bool {
    parts(name)
        .any(|part| matches!(stem(part), "team" | "grp" | "group" | "lab" | "user" | "proj" | "project"))
}

/// Whether `name` says nothing of anyone. `below` is the next part of the path.
pub fn is_harmless(name: &str, below: &str) -> bool {
    let first = parts(name).next().unwrap_or_default();
    if first.is_empty() || is_version(name) || name.starts_with('$') {
        return true;
    }
    if COUNTED_FOLDERS.has(stem(name).trim_end_matches('.')) {
        return true;
    }
    if is_release(name) || is_dotted(below) && is_common_phrase(name) {
        return true;
    }
    let is_software = SOFTWARE.has(first) || SOFTWARE.has(stem(first));
    parts(name).all(|part| {
        let digits = part.len() - stem(part).len();
        let is_account = matches!(stem(part), "user" | "project" | "proj" | "group" | "test");
        PLAIN_FOLDERS.has(part)
            || SOFTWARE.has(part)
            || digits <= 2 && !is_account && PLAIN_FOLDERS.has(stem(part))
            || digits <= 4 && SOFTWARE.has(stem(part))
            || is_number(part) && (is_software && digits <= 4 || part == "64")
    })
}

/// Software that a pack names, with its version: `julia-1.9.4`.
pub fn is_release(name: &str) -> bool {
    let is_known = |(index, part)| is_common(part) || index > 0 && has_digit(part);
    name.split(['-', '_']).any(is_dotted) && parts(name).enumerate().all(is_known)
}

/// A count, a time step or a version: `3`, `0.25`, `v2.1`, `2021.4.0-rc1`.
fn is_version(name: &str) -> bool {
    is_number(name) && name.len() <= 3 || is_dotted(name) && name.split(['-', '_']).skip(1).all(is_qualifier)
}

fn is_qualifier(text: &str) -> bool {
    text.len() <= 4 || is_common_phrase(stem(text)) || is_dotted(text)
}

fn is_dotted(text: &str) -> bool {
    let number = text.trim_start_matches('v').split(['-', '_']).next().unwrap_or_default();
    let mut fields = number.split('.');
    fields.next().is_some_and(|major| is_number(major) && major.len() <= 4)
        && number.contains('.')
        && fields.all(|field| field.len() <= 6 && (has_digit(field) || field == "x"))
}

//! Finds the paths in a line, and splits them into their parts.

use std::ops::Range;

use crate::share::redact::escapes::is_network_path;
use crate::share::redact::vocabulary::is_file_name;

/// Words that a quoted folder's name may have.
const FOLDER_WORDS: usize = 4;
/// A file system allows no longer name.
const NAME_BYTES: usize = 255;

/// How a path starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Root<'a> {
    Absolute,
    /// `./`, `../`, `~/` or `$HOME/`.
    Relative,
    /// With a name, so that it may as well be `and/or`.
    Bare,
    /// With this host.
    Url(&'a str),
}

pub struct Path<'a> {
    pub root: Root<'a>,
    pub range: Range<usize>,
    pub folders: Vec<Range<usize>>,
    /// What follows the last separator: a file, or one more folder. It may be empty.
    pub last: Range<usize>,
}

fn is_name(c: char) -> bool {
    c.is_alphanumeric() || "_-.+~@$".contains(c)
}

/// The paths of `line`, in order.
pub fn paths(line: &str) -> impl Iterator<Item = Path<'_>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            let at = from + memchr::memchr2(b'/', b'\\', &line.as_bytes()[from..])?;
            let path = starting_near(line, from, at);
            from = path.as_ref().map_or(at + 1, |path| path.range.end);
            if path.is_some() {
                return path;
            }
        }
    })
}

/// The path whose first separator is `at`, and which starts no earlier than `from`.
fn starting_near(line: &str, from: usize, at: usize) -> Option<Path<'_>> {
    let before = &line[from..at];
    let head = &before[before.trim_end_matches(is_name).len()..];
    if line[at..].starts_with('\\') {
        if is_network_path(line, at) {
            return Some(split(line, Root::Absolute, at, at, '\\'));
        }
        let drive = before.strip_suffix(':')?;
        let is_drive = drive.len() - drive.trim_end_matches(char::is_alphanumeric).len() == 1;
        return is_drive.then(|| split(line, Root::Absolute, at - 2, at, '\\'));
    }
    if before.ends_with(':') && line[at..].starts_with("//") {
        let rest = &line[at + 2..];
        let authority = rest.split(|c: char| !is_name(c) && !":%".contains(c)).next()?;
        let (start, root) = match authority.rsplit('@').next()? {
            "" => (at + 2, Root::Absolute),
            host => (at + 2 + authority.len(), Root::Url(host)),
        };
        return Some(split(line, root, start, start, '/'));
    }
    // `-isystem/x` and `Loading.../x`.
    let is_glued = head.starts_with('-') || head.ends_with("...");
    let path = if head.is_empty() || is_glued {
        split(line, Root::Absolute, at, at, '/')
    } else if head.starts_with(['~', '$']) || head.bytes().all(|byte| byte == b'.') {
        split(line, Root::Relative, at - head.len(), at, '/')
    } else {
        split(line, Root::Bare, at - head.len(), at - head.len(), '/')
    };
    Some(path).filter(|path| path.range.end > at)
}

/// Reads the parts from `at` on.
fn split<'a>(line: &'a str, root: Root<'a>, start: usize, mut at: usize, separator: char) -> Path<'a> {
    let is_quoted = line[..start].ends_with(['"', '\'']) || separator == '\\';
    let mut folders = Vec::new();
    loop {
        at = line.len() - line[at..].trim_start_matches(separator).len();
        let Some(length) = folder_length(&line[at..], separator, is_quoted, root) else { break };
        folders.push(at..at + length);
        at += length;
    }
    let name = line[at..].split(|c| !is_name(c)).next().unwrap_or_default();
    let name = name.split_once("+0x").map_or(name, |(module, _)| module).trim_end_matches(['.', '-', '+']);
    Path { root, range: start..at + name.len(), folders, last: at..at + name.len() }
}

/// The length of the folder that `rest` starts with. `None` if the path ends before another separator.
fn folder_length(rest: &str, separator: char, is_quoted: bool, root: Root) -> Option<usize> {
    let name = rest[..rest.floor_char_boundary(NAME_BYTES + 1)].split_once(separator)?.0;
    if name.chars().all(is_name) {
        return Some(name.len());
    }
    // `lr=0.1,seed=3` and `My Runs` are folders, but `a.py:3,b`, `bin:` and `x --in y` end a path.
    let first = name.split(|c| !is_name(c)).next()?;
    let is_odd_name = name.chars().all(|c| is_name(c) || " =,:#%{}*&".contains(c))
        && !name.ends_with([' ', '=', ',', ':', '.', '~'])
        && !first.is_empty();
    let mut later_words = name.split(' ').skip(1);
    let are_words = if is_quoted {
        later_words.clone().count() < FOLDER_WORDS
            && later_words.all(|word| word.starts_with(char::is_alphanumeric))
    } else {
        let is_capital =
            |word: &str| word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
        later_words.all(|word| is_capital(first) && is_capital(word))
    };
    let ends_a_label = name.contains(": ") || name.contains(", ");
    (is_odd_name && are_words && !ends_a_label && !is_file_name(first) && root != Root::Bare)
        .then_some(name.len())
}

//! The folders of paths. Each is private unless it is known to be harmless: a part of installed software, by the
//! `landmarks` around it, or one that any machine has, by its `names`.

mod landmarks;
mod names;
mod scan;

use std::ops::Range;

pub use self::landmarks::Landmarks;
use self::landmarks::Sighting;
use self::names::{Holds, holds, is_a_groups, is_harmless, is_mount, is_release};
use self::scan::{Path, Root};
use super::{Findings, Found, hosts};
use crate::share::redact::kind::Shape;
use crate::share::redact::vocabulary::{
    CODE_ENDINGS, DATA_ENDINGS, PLAIN_FOLDERS, SYSTEM_ACCOUNTS, is_common_phrase, is_file_name,
    is_packs_account,
};
use crate::share::redact::word::{has_digit, is_number};

pub fn find(line: &str, landmarks: &Landmarks) -> Findings {
    let mut findings = Findings::default();
    for path in scan::paths(line) {
        let text = &line[path.range.clone()];
        if let Some(user) = text.strip_prefix('~').and_then(|rest| rest.split('/').next())
            && user.starts_with(char::is_alphabetic)
        {
            let start = path.range.start + 1;
            findings.private.push(Found::sure(start..start + user.len(), Shape::User));
        }
        match path.root {
            Root::Url(host) if hosts::is_public(host) => {
                owner_on_public_site(line, &path, host, &mut findings)
            }
            Root::Bare if !is_surely_a_path(line, &path) => {}
            _ => Walk::new(line, &path, landmarks).run(&mut findings),
        }
    }
    findings
}

fn ending(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, ending)| ending)
}

/// `min/max/mean/sum` is none, and `transport/net.cc` is a frame, which a maintainer needs.
fn is_surely_a_path(line: &str, path: &Path) -> bool {
    let ending = ending(&line[path.last.clone()]);
    let names = || path.folders.iter().map(|folder| &line[folder.clone()]);
    let is_deep = path.folders.len() >= 3 && names().any(|name| name.len() > 3 && !is_common_phrase(name));
    DATA_ENDINGS.has(ending)
        || is_deep && !CODE_ENDINGS.has(ending)
        || names().any(|name| matches!(name, "home" | "homes" | "Users" | "users") || is_mount(name))
}

/// The account and the repository in `github.com/NAME/REPOSITORY`, unless they are a known tool's.
fn owner_on_public_site(line: &str, path: &Path, host: &str, findings: &mut Findings) {
    let is_section =
        |part: &Range<usize>| matches!(&line[part.clone()], "api" | "models" | "datasets" | "spaces");
    let mut parts = path.folders.iter().chain([&path.last]).cloned().skip_while(is_section);
    let is_strange = |owner: &Range<usize>| {
        !is_common_phrase(&line[owner.clone()]) && !is_packs_account(&line[owner.clone()])
    };
    if matches!(host, "github.com" | "gitlab.com" | "huggingface.co")
        && let Some(owner) = parts.next().filter(is_strange)
    {
        findings.private.push(Found::guess(owner, Shape::User));
        findings.private.extend(parts.next().map(|repository| Found::guess(repository, Shape::Folder)));
    }
}

/// How far a path is known to be software.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    Unknown,
    /// Below `/opt` or the like, where someone may still have a folder.
    Prefix,
    /// In a tree of sources or packages.
    Tree,
    /// In a Python package or the kernel's files, where even `user` is the software's.
    Sealed,
}

impl Within {
    fn ends_at(self, folder: &str) -> bool {
        match self {
            Self::Prefix => holds(folder).is_some() || is_mount(folder) || is_a_groups(folder),
            Self::Tree => holds(folder) == Some(Holds::Users),
            Self::Unknown | Self::Sealed => false,
        }
    }
}

/// Follows one path down.
struct Walk<'a> {
    line: &'a str,
    path: &'a Path<'a>,
    is_code: bool,
    /// Where the prefix of installed software ends in the line.
    prefix_end: usize,
    /// With ranges in the line.
    sightings: Vec<Sighting>,
    within: Within,
    /// What the last harmless folder holds.
    held: Option<Holds>,
    has_passed_a_name: bool,
}

impl<'a> Walk<'a> {
    fn new(line: &'a str, path: &'a Path<'a>, landmarks: &Landmarks) -> Self {
        let (text, start, last) = (&line[path.range.clone()], path.range.start, &line[path.last.clone()]);
        let is_code = CODE_ENDINGS.has(ending(last)) || last.contains(".so.");
        let prefix = if path.root == Root::Absolute { landmarks.prefix(text) } else { None };
        let mut sightings = landmarks.sightings(text, is_code);
        for Sighting { range, .. } in &mut sightings {
            *range = start + range.start..start + range.end;
        }
        let within = match prefix {
            Some(_) if text.starts_with("/proc/sys/") || text.starts_with("/sys/") => Within::Sealed,
            Some(_) => Within::Prefix,
            None => Within::Unknown,
        };
        let prefix_end = start + prefix.unwrap_or(0);
        Self { line, path, is_code, prefix_end, sightings, within, held: None, has_passed_a_name: false }
    }

    fn run(mut self, findings: &mut Findings) {
        let Path { folders, last, .. } = self.path;
        for (folder, below) in folders.iter().zip(folders.iter().skip(1).chain([last])) {
            self.folder(folder.clone(), &self.line[below.clone()], findings);
        }
        self.enter_trees_before(last.start);
        if self.within != Within::Unknown || self.is_code || self.last_is_a_program() {
            findings.software.push(last.clone());
        } else if !folders.is_empty() && !self.last_is_a_file() {
            self.folder(last.clone(), "", findings);
        }
    }

    fn enter_trees_before(&mut self, offset: usize) {
        let is_passed = |it: &&Sighting| it.opens && it.range.end <= offset;
        for sighting in self.sightings.iter().filter(is_passed) {
            let is_package = self.line[sighting.range.clone()].contains("-packages");
            self.within =
                if is_package || self.within == Within::Sealed { Within::Sealed } else { Within::Tree };
        }
        self.sightings.retain(|it| it.range.end > offset);
    }

    fn folder(&mut self, range: Range<usize>, below: &str, findings: &mut Findings) {
        self.enter_trees_before(range.start);
        let name = &self.line[range.clone()];
        let (held, holds) = (self.held.take(), holds(name));
        if range.start >= self.prefix_end && self.within.ends_at(name) {
            self.within = Within::Unknown;
        }
        let is_home = held == Some(Holds::Users);
        let is_account = is_home && holds.is_none() && !PLAIN_FOLDERS.has(name) && !is_release(name);
        let landmark_end = self.end_of_landmark_in(&range);
        if self.within != Within::Unknown || landmark_end >= range.end && !is_account {
            findings.software.push(range);
        } else if held.is_some() && is_bucket(name, below) {
            self.held = held;
            findings.private.extend((name.len() > 3).then(|| Found::guess(range, Shape::Folder)));
        } else if SYSTEM_ACCOUNTS.has(name) && (holds.is_none() || is_home) {
            self.has_passed_a_name = true;
        } else if is_account {
            self.has_passed_a_name = true;
            account(name, range.start, &mut findings.private);
        } else if holds.is_some() || is_harmless(name, below) || self.is_top_letter(&range) {
            self.held = match holds {
                // `/home/proj/x` still leads to a home.
                Some(_) if is_home => held,
                Some(Holds::Either) if self.has_passed_a_name => None,
                _ => holds,
            };
            findings.software.push(range);
        } else {
            let is_user = held == Some(Holds::Either) && name.starts_with(char::is_alphabetic);
            self.has_passed_a_name = true;
            let shape = if is_user { Shape::User } else { Shape::Folder };
            findings.private.push(Found::guess(landmark_end..range.end, shape));
            findings.private.extend(only_name_in(name, range.start));
        }
    }

    /// A landmark may cover only the start of a folder, as in `torchinductor_NAME`.
    fn end_of_landmark_in(&self, folder: &Range<usize>) -> usize {
        let overlaps = |it: &&Sighting| it.range.start < folder.end && folder.start < it.range.end;
        self.sightings.iter().filter(overlaps).map(|it| it.range.end).max().unwrap_or(folder.start)
    }

    /// The `p` of `/p/project`.
    fn is_top_letter(&self, range: &Range<usize>) -> bool {
        range.len() == 1 && range.start == self.path.range.start + 1
    }

    fn last_is_a_program(&self) -> bool {
        let Path { folders, last, .. } = self.path;
        let after = &self.line[last.end..];
        let parent = folders.last().map_or("", |folder| &self.line[folder.clone()]);
        let is_run = after.starts_with(['(', '[', '+'])
            || [": line ", ": error", ": symbol"].iter().any(|sign| after.starts_with(sign))
            || after.strip_prefix(':').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        self.held.is_none() && (is_run || matches!(parent, "bin" | "sbin" | "libexec" | "build" | "exe"))
    }

    /// `cd /data/x` ends in a folder, which may be its owner's name.
    fn last_is_a_file(&self) -> bool {
        let name = &self.line[self.path.last.clone()];
        if is_file_name(name) || name.is_empty() {
            return true;
        }
        let before = self.line[..self.path.range.start].trim_end_matches(['"', '\'', ' ', '=', ':']);
        let is_a_folder =
            ["cd", "PWD", "HOME", "DIR", "Dir", "dir"].iter().any(|label| before.ends_with(label));
        if is_a_folder || self.held == Some(Holds::Users) {
            return false;
        }
        let has_short_ending = (1..=4).contains(&ending(name).len()) && !name.starts_with('.');
        let is_plain = self.held.is_none() && (has_short_ending || is_common_phrase(name));
        // `POSCAR`, `controlDict` and `mesh.restart`, but not `JSmith` or `j.smith`.
        let is_like_an_input = !name.contains(char::is_lowercase) && !has_digit(name)
            || name.starts_with(char::is_lowercase) && name.contains(char::is_uppercase)
            || name.contains('.') && (has_digit(ending(name)) || is_common_phrase(ending(name)));
        is_plain || self.has_passed_a_name && is_like_an_input
    }
}

/// The one strange part of a folder such as `pytest-of-NAME`, so that it is known by itself too.
fn only_name_in(folder: &str, start: usize) -> Option<Found> {
    let mut strange = folder.split(['-', '_']).filter(|part| !is_common_phrase(part) && !is_number(part));
    let name =
        strange.next().filter(|name| (4..folder.len()).contains(&name.len()) && strange.next().is_none())?;
    let at = start + folder.find(name)?;
    Some(Found::guess(at..at + name.len(), Shape::Folder))
}

/// Adds `name` or `name@domain`, which starts at `start`.
fn account(name: &str, start: usize, found: &mut Vec<Found>) {
    let (user, domain) = name.split_once('@').unwrap_or((name, ""));
    found.push(Found::sure(start..start + user.len(), Shape::User));
    found.push(Found::sure(start + name.len() - domain.len()..start + name.len(), Shape::Domain));
}

/// Whether a folder only spreads the load: `a` above `alice`, `01234`.
fn is_bucket(name: &str, below: &str) -> bool {
    !below.is_empty()
        && (is_number(name)
            || name.len() == 1
            || name.len() == 2 && (below.len() == 1 || below.starts_with(name)))
}

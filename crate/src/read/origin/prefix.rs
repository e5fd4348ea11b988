//! Prefixes that name the author: ranks, pids and hosts, as each launcher and tool writes them.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, digit1, space0};
use nom::combinator::opt;
use nom::sequence::{delimited, preceded};

use super::clean::skip_blanks;
use super::{Labels, Mark, wrapper};
use crate::limits;
use crate::report::{Pid, Rank};
use crate::text::bytes::{find, find_from};
use crate::text::parse::{NO_MATCH, Parsed, after, number, run_of};
use crate::text::{cut, cut_last};

/// Fills in `labels`, which are empty, from the start of `text`, and gives what follows them.
#[inline]
pub fn peel<'a>(text: &'a str, labels: &mut Labels<'a>) -> &'a str {
    let mut rest = skip_blanks(text);
    let indent = text.len() - rest.len();
    // What follows a tool's own prefix is its message, or another process's line.
    while labels.mark == Mark::None
        && let Some(shorter) = peel_one(rest, indent, labels)
    {
        rest = skip_blanks(shorter);
    }
    rest
}

#[inline]
fn peel_one<'a>(text: &'a str, indent: usize, labels: &mut Labels<'a>) -> Option<&'a str> {
    match text.as_bytes().first()? {
        b'0'..=b'9' => wrapper::timestamp(text).or_else(|| {
            if !labels.is_empty() {
                return None;
            }
            let (rest, (label, _)) = (number, char(':')).parse(text).ok()?;
            let is_pci_address = text.starts_with("0000:") && rest.as_bytes().get(2) == Some(&b':');
            let is_label = !rest.starts_with(|c: char| c.is_ascii_digit()) && !is_pci_address;
            // Four spaces or more are an indented paste.
            let padded = (1..4).contains(&indent) || text.starts_with('0');
            is_label.then(|| (labels.number, labels.padded) = (Some(Rank(label)), padded))?;
            Some(rest)
        }),
        b'[' => {
            if let Ok((rest, rank)) = alt((open_mpi_tag, torch_rank)).parse(text) {
                labels.rank = Some(Rank(rank));
                Some(rest)
            } else if let Ok((rest, (host, pid))) = host_pid(text) {
                (labels.host, labels.pid, labels.mark) = (Some(host), known_pid(pid), Mark::HostPid);
                Some(rest)
            } else if let Ok((rest, (host, rank))) = mvapich(text) {
                (labels.host, labels.rank) = (Some(host), rank.map(Rank).or(labels.rank));
                Some(rest)
            } else if let Ok((rest, _)) = torch_role(text) {
                Some(rest)
            } else if labels.rank.is_none()
                && let Some((rest, rank)) = bracketed_rank(text)
            {
                labels.rank = Some(Rank(rank));
                Some(rest)
            } else {
                wrapper::timestamp(text)
            }
        }
        b'=' | b'-' => {
            if let Some(rest) = nine_bars(text) {
                labels.mark = Mark::NineBars;
                return Some(rest);
            }
            let (rest, pid) = pid_fence(text).ok()?;
            (labels.pid, labels.mark) = (known_pid(pid), Mark::PidFence);
            Some(rest)
        }
        b'(' => {
            // Ray and vLLM: `(Worker_TP2 pid=3100)`
            let (inside, rest) = text.split_at(text.bytes().take(80).position(|byte| byte == b')')?);
            labels.pid = known_pid(after(inside, "pid=", number)?);
            labels.rank = labels.rank.or(after(inside, "rank=", number).map(Rank));
            Some(&rest[1..])
        }
        b'M' => text.strip_prefix("MPT:"),
        b'A'..=b'z' => {
            // In both forms a digit follows the host and one separator.
            let host_end = find_from(text.as_bytes(), 0, |block| block.is(b':').or(block.is(b' ')))?;
            text.as_bytes().get(host_end + 1).filter(|byte| byte.is_ascii_digit())?;
            let (rest, host) = host_name(text).ok()?;
            if let Ok((rest, pid)) = nccl(rest) {
                (labels.host, labels.pid) = (Some(host), known_pid(pid));
                return Some(rest);
            }
            // PALS: `nid0042 55: `
            let looks_like_host =
                labels.is_empty() && host.len() >= 5 && host.contains(|c: char| c.is_ascii_digit());
            let (rest, rank) = looks_like_host
                .then(|| delimited(char(' '), number, char::<_, ()>(':')).parse(rest).ok())??;
            (rest.is_empty() || rest.starts_with(' '))
                .then(|| (labels.host, labels.rank) = (Some(host), Some(Rank(rank))))?;
            Some(rest)
        }
        _ => None,
    }
}

/// Where another process's prefix starts within `text`, or its end. [`peel`] takes any prefix that this finds.
#[inline]
pub fn next_author(text: &str) -> usize {
    let mut from = 0;
    while let Some(at) = find_from(text.as_bytes(), from, |block| block.is(b'[').or(block.is(b'='))) {
        if starts_author(text, at) {
            return at;
        }
        from = at + 1;
    }
    text.len()
}

#[inline]
fn starts_author(text: &str, at: usize) -> bool {
    let rest = &text[at..text.floor_char_boundary(at + limits::PREFIX_BYTES)];
    if rest.starts_with('[') {
        // Nearly every frame has an address in brackets, and none of these is without a colon.
        return find(rest.as_bytes(), 0, b':').is_some()
            && (open_mpi_tag(rest).is_ok() || torch_rank(rest).is_ok() || host_pid(rest).is_ok());
    }
    let is_heading = |rest: &str| rest.trim_ascii_start().starts_with(|c: char| c.is_ascii_uppercase());
    let ends_in_bars = || text.ends_with('=') || text[..at].ends_with('=');
    rest.starts_with("==")
        && (pid_fence(rest).is_ok() || (nine_bars(rest).is_some_and(is_heading) && !ends_in_bars()))
}

/// Open MPI prints 0 for a pid that it does not know.
#[inline]
fn known_pid(pid: u32) -> Option<Pid> {
    (pid != 0).then_some(Pid(pid))
}

/// `[1,3]<stderr>:`; version 5 may name the job: `[prterun-n1-77@1,3]<stderr>:`
#[inline]
fn open_mpi_tag(text: &str) -> Parsed<'_, u32> {
    // Every line in brackets is tried, and few have this.
    let start = &text.as_bytes()[..text.len().min(limits::PREFIX_BYTES)];
    find(start, 0, b']').filter(|&at| text[at..].starts_with("]<")).ok_or(NO_MATCH)?;
    let job = |text| run_of(text, |byte| is_in_host_name(byte) || byte == b'@');
    delimited((char('['), job, char(',')), number, alt((tag("]<stderr>:"), tag("]<stdout>:")))).parse(text)
}

/// `[rank3]:`
#[inline]
fn torch_rank(text: &str) -> Parsed<'_, u32> {
    let (rest, rank) = number(text.strip_prefix("[rank").ok_or(NO_MATCH)?)?;
    Ok((rest.strip_prefix("]:").ok_or(NO_MATCH)?, rank))
}

/// `[default2]:`, whose number is the rank within one node only.
fn torch_role(text: &str) -> Parsed<'_, &str> {
    delimited(tag("[default"), digit1, tag("]:")).parse(text)
}

/// MPICH's `[3] ` and PETSc's `[3]`, but not a shell's job number, a frame number or Julia's pid.
fn bracketed_rank(text: &str) -> Option<(&str, u32)> {
    let (rest, rank) = delimited(char('['), number, char(']')).parse(text).ok()?;
    let body = rest.trim_ascii_start();
    let shell_job =
        preceded(opt((char('+'), space0)), (number, space0)).parse(body).is_ok_and(|(rest, (pid, _))| {
            pid > 99
                && ["segm", "kill", "abort", "bus ", "floa", "ille", "IOT"]
                    .iter()
                    .any(|word| rest.starts_with(word))
        });
    let frame =
        body.ends_with(']') && (body.starts_with("= ") || (rank >= 10 && body.starts_with(['/', '.'])));
    (!shell_job && !frame && !body.starts_with("signal ") && !rest.starts_with([':', '+', '-']))
        .then_some((rest, rank))
}

#[inline]
fn host_name(text: &str) -> Parsed<'_, &str> {
    run_of(text, is_in_host_name)
}

#[inline]
fn is_in_host_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_')
}

/// Open MPI's `[host:01234]` and UCX's `[host:1234 :0:1234]`, but not a logger's `[file.py:1234]`.
#[inline]
fn host_pid(text: &str) -> Parsed<'_, (&str, u32)> {
    const SOURCES: [&str; 9] = ["py", "c", "cc", "cpp", "cu", "h", "hpp", "go", "rs"];
    let (rest, host) = host_name(text.strip_prefix('[').ok_or(NO_MATCH)?)?;
    let digits = skip_blanks(rest.strip_prefix(':').ok_or(NO_MATCH)?);
    let (rest, pid) = number(digits)?;
    let is_short = digits.len() - rest.len() < 5;
    let (rest, thread) =
        run_of(rest, |byte| matches!(byte, b'0'..=b'9' | b':' | b' ' | b'a')).unwrap_or((rest, ""));
    let is_source = cut_last(host, ".").is_some_and(|(_, extension)| SOURCES.contains(&extension));
    let is_host = host.bytes().any(|byte| byte.is_ascii_alphabetic()) && !matches!(host, "pid" | "tid");
    if is_source || !is_host || (is_short && !thread.contains(':')) {
        return Err(NO_MATCH);
    }
    Ok((rest.strip_prefix(']').ok_or(NO_MATCH)?, (host, pid)))
}

/// NCCL's `:pid:tid [device]`, after the host.
fn nccl(text: &str) -> Parsed<'_, u32> {
    delimited(char(':'), number, (char(':'), digit1, space0, char('['), digit1, char(']'))).parse(text)
}

/// MVAPICH's `[host:mpi_rank_40]`, and its launcher's `[host:mpispawn_0]`.
fn mvapich(text: &str) -> Parsed<'_, (&str, Option<u32>)> {
    let rank = alt((
        preceded(tag(":mpi_rank_"), number).map(Some),
        preceded(tag(":mpispawn_"), number).map(|_| None),
    ));
    delimited(char('['), (host_name, rank), char(']')).parse(text)
}

/// `==123==`, `--123--`, and with a time stamp `==00:00:00:01.462 123==`
#[inline]
fn pid_fence(text: &str) -> Parsed<'_, u32> {
    let (fence, rest) =
        text.split_at_checked(2).filter(|(fence, _)| matches!(*fence, "==" | "--")).ok_or(NO_MATCH)?;
    let (mut rest, mut pid) = number(rest)?;
    if rest.starts_with(':') {
        (rest, pid) = number(cut(rest, " ").ok_or(NO_MATCH)?.1)?;
    }
    Ok((rest.strip_prefix(fence).ok_or(NO_MATCH)?, pid))
}

#[inline]
fn nine_bars(text: &str) -> Option<&str> {
    text.strip_prefix("=========").filter(|rest| rest.is_empty() || rest.starts_with([' ', '\t']))
}

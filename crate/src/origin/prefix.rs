//! Prefixes that name the author: ranks, pids and hosts, as each launcher and tool writes them.

use memchr::{memchr, memchr2_iter};
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_while, take_while1};
use nom::character::complete::{char, digit1, space0};
use nom::combinator::opt;
use nom::sequence::{delimited, preceded};

use super::{Labels, Mark, wrapper};
use crate::report::{Pid, Rank};
use crate::text::parse::{Parsed, after, number};

/// The labels at the start of `text`, and what follows them.
pub fn peel(text: &str) -> (Labels<'_>, &str) {
    let mut labels = Labels::default();
    let mut rest = text.trim_ascii_start();
    let indent = text.len() - rest.len();
    while let Some(shorter) = peel_one(rest, indent, &mut labels) {
        rest = shorter.trim_ascii_start();
    }
    (labels, rest)
}

fn peel_one<'a>(text: &'a str, indent: usize, labels: &mut Labels<'a>) -> Option<&'a str> {
    let is_first = *labels == Labels::default();
    // What follows a tool's own prefix is its message, or another process's line.
    if labels.mark != Mark::None {
        return None;
    }
    match text.as_bytes().first()? {
        b'0'..=b'9' => wrapper::timestamp(text).or_else(|| {
            let (rest, (label, _)) = (number, char(':')).parse(text).ok().filter(|_| is_first)?;
            let is_label = !rest.starts_with(|c: char| c.is_ascii_digit());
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
            } else if let Some((rest, rank)) = bracketed_rank(text).filter(|_| labels.rank.is_none()) {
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
            // Both forms have a colon soon after the host.
            memchr(b':', text.as_bytes())?;
            let (rest, host) = host_name(text).ok()?;
            if let Ok((rest, pid)) = nccl(rest) {
                (labels.host, labels.pid) = (Some(host), known_pid(pid));
                return Some(rest);
            }
            // PALS: `nid0042 55: `
            let looks_like_host = is_first && host.len() >= 5 && host.contains(|c: char| c.is_ascii_digit());
            let (rest, rank) = looks_like_host
                .then(|| delimited(char(' '), number, char::<_, ()>(':')).parse(rest).ok())??;
            (rest.is_empty() || rest.starts_with(' '))
                .then(|| (labels.host, labels.rank) = (Some(host), Some(Rank(rank))))?;
            Some(rest)
        }
        _ => None,
    }
}

/// Where another process's prefix starts within `text`, or its end. `skip_first` rules out position 0.
pub fn next_author(text: &str, skip_first: bool) -> usize {
    let starts_here = |&at: &usize| {
        let rest = &text[at..];
        if rest.starts_with('[') {
            open_mpi_tag(rest).is_ok() || torch_rank(rest).is_ok() || host_pid(rest).is_ok()
        } else {
            let is_heading =
                |rest: &str| rest.trim_ascii_start().starts_with(|c: char| c.is_ascii_uppercase());
            let ends_in_bars = || text.ends_with('=') || text[..at].ends_with('=');
            pid_fence(rest).is_ok() || (nine_bars(rest).is_some_and(is_heading) && !ends_in_bars())
        }
    };
    memchr2_iter(b'[', b'=', text.as_bytes())
        .filter(|&at| at > 0 || !skip_first)
        .find(starts_here)
        .unwrap_or(text.len())
}

/// Open MPI prints 0 for a pid that it does not know.
fn known_pid(pid: u32) -> Option<Pid> {
    (pid != 0).then_some(Pid(pid))
}

/// `[1,3]<stderr>:`; version 5 may name the job: `[prterun-n1-77@1,3]<stderr>:`
fn open_mpi_tag(text: &str) -> Parsed<'_, u32> {
    let job = take_while1(|c: char| c.is_ascii_alphanumeric() || "-@._".contains(c));
    delimited((char('['), job, char(',')), number, alt((tag("]<stderr>:"), tag("]<stdout>:")))).parse(text)
}

/// `[rank3]:`
fn torch_rank(text: &str) -> Parsed<'_, u32> {
    delimited(tag("[rank"), number, tag("]:")).parse(text)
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

fn host_name(text: &str) -> Parsed<'_, &str> {
    take_while1(|c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '.' | '_')).parse(text)
}

/// Open MPI's `[host:01234]` and UCX's `[host:1234 :0:1234]`, but not a logger's `[file.py:1234]`.
fn host_pid(text: &str) -> Parsed<'_, (&str, u32)> {
    const SOURCES: [&str; 9] = ["py", "c", "cc", "cpp", "cu", "h", "hpp", "go", "rs"];
    let thread = take_while(|c: char| c.is_ascii_digit() || matches!(c, ':' | ' ' | 'a'));
    let (rest, (_, host, _, _, digits, thread, _)) =
        (char('['), host_name, char(':'), space0, digit1, thread, char(']')).parse(text)?;
    let is_source = host.rsplit_once('.').is_some_and(|(_, extension)| SOURCES.contains(&extension));
    let is_host = host.bytes().any(|byte| byte.is_ascii_alphabetic()) && !matches!(host, "pid" | "tid");
    if is_source || !is_host || (digits.len() < 5 && !thread.contains(':')) {
        return Err(nom::Err::Error(()));
    }
    Ok((rest, (host, number(digits)?.1)))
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
fn pid_fence(text: &str) -> Parsed<'_, u32> {
    let stamp = || opt((digit1, char(':'), take_till(|c| c == ' '), char(' ')));
    alt((
        delimited((tag("=="), stamp()), number, tag("==")),
        delimited((tag("--"), stamp()), number, tag("--")),
    ))
    .parse(text)
}

fn nine_bars(text: &str) -> Option<&str> {
    text.strip_prefix("=========").filter(|rest| rest.is_empty() || rest.starts_with([' ', '\t']))
}

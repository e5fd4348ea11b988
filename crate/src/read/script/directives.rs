//! The `#SBATCH`, `#PBS` and `#BSUB` lines of a script.

use super::request::{Given, Hearing, Request, Resource, Scheduler};
use super::shell::{self, Comment};
use super::word::Word;
use crate::limits;

pub struct Header {
    pub scheduler: Option<Scheduler>,
    pub requests: Vec<Request>,
    pub late_lines: Vec<u64>,
    /// The last directive above the first command, or else the `#!` line.
    pub end: u64,
}

struct Directive {
    scheduler: Scheduler,
    hearing: Hearing,
    line: u64,
    words: Vec<Word>,
}

pub fn read(text: &str, comments: &[Comment]) -> Header {
    let is_inert = |line: &&str| line.trim().is_empty() || line.trim_start().starts_with('#');
    let inert_lines = text.lines().take_while(is_inert).count() as u64;
    let all: Vec<_> = comments.iter().filter_map(|comment| directive(text, comment, inert_lines)).collect();
    let has = |scheduler: &Scheduler| {
        all.iter().any(|it| it.scheduler == *scheduler && it.hearing != Hearing::Malformed)
    };
    let mut present = Scheduler::ALL.into_iter().filter(has);
    // A script that is written for several does not show which of them read it.
    let scheduler = match (present.next(), present.next()) {
        (only, None) => only,
        _ => None,
    };
    let mut header = Header {
        scheduler,
        requests: Vec::new(),
        late_lines: Vec::new(),
        end: text.starts_with("#!").into(),
    };
    for directive in all.iter().filter(|it| Some(it.scheduler) == scheduler) {
        match directive.hearing {
            Hearing::Heeded => header.end = directive.line,
            Hearing::Late => header.late_lines.push(directive.line),
            Hearing::Malformed => {}
        }
        for words in (0..directive.words.len()).map(|at| &directive.words[at..]) {
            let requests = match directive.scheduler {
                Scheduler::Slurm => Vec::from_iter(Given::at_start(words).and_then(|it| it.of_slurm())),
                Scheduler::Pbs => Given::at_start(words).map(|it| of_pbs(&it)).unwrap_or_default(),
                Scheduler::Lsf => Given::spaced(words).map(|it| of_lsf(&it)).unwrap_or_default(),
            };
            header
                .requests
                .extend(requests.into_iter().map(|it| Request { hearing: directive.hearing, ..it }));
        }
    }
    header
}

pub fn starts_component(comment: &str) -> bool {
    comment.strip_prefix("#SBATCH").is_some_and(|rest| matches!(rest.trim(), "hetjob" | "packjob"))
}

fn directive(text: &str, comment: &Comment, inert_lines: u64) -> Option<Directive> {
    let body = &text[comment.range.start + 1..comment.range.end];
    let (mark, options) = body.trim_start().split_once([' ', '\t'])?;
    if !options.trim_start().starts_with('-') || options.len() > limits::DIRECTIVE_BYTES {
        return None;
    }
    // `##SBATCH` is how a directive is switched off on purpose.
    let is_like = |scheduler: &Scheduler| {
        mark.len() == scheduler.mark().len()
            && strsim::osa_distance(&mark.to_ascii_uppercase(), scheduler.mark()) <= 1
    };
    let scheduler = Scheduler::ALL.into_iter().find(is_like)?;
    let hearing =
        if !body.starts_with(scheduler.mark()) || (comment.is_indented && scheduler == Scheduler::Slurm) {
            Hearing::Malformed
        } else if comment.line > inert_lines && scheduler != Scheduler::Lsf {
            // Only `sbatch` and `qsub` are documented to stop at the first command.
            Hearing::Late
        } else {
            Hearing::Heeded
        };
    let parsed = shell::parse(text, comment.range.end - options.len()..comment.range.end, comment.line);
    let words = parsed.commands.into_iter().flat_map(|command| command.words).collect();
    Some(Directive { scheduler, hearing, line: comment.line, words })
}

fn of_pbs(option: &Given<'_>) -> Vec<Request> {
    let resource = match option.name {
        "-N" => Resource::Name,
        "-o" => Resource::Output,
        "-e" => Resource::ErrorOutput,
        "-l" => return option.value.split(',').flat_map(|item| pbs_resources(item, option.word)).collect(),
        _ => return Vec::new(),
    };
    vec![option.request(Scheduler::Pbs, resource)]
}

/// `walltime=1:00:00`, `nodes=2:ppn=8` or `select=2:ncpus=8:mpiprocs=8:mem=4gb`.
fn pbs_resources(item: &str, word: &Word) -> Vec<Request> {
    if let Some(time) = item.strip_prefix("walltime=") {
        return vec![Request::new(Scheduler::Pbs, Resource::Time, word, "walltime=", time)];
    }
    let request = |pair: &str| {
        let (name, value) = pair.split_once('=')?;
        let resource = match name {
            "mem" | "vmem" => Resource::Memory,
            "pmem" | "pvmem" => Resource::MemoryPerCpu,
            "nodes" | "select" => Resource::Nodes,
            "ppn" | "mpiprocs" => Resource::TasksPerNode,
            "procs" => Resource::Tasks,
            "ncpus" => Resource::CpusPerTask,
            "gpus" | "ngpus" => Resource::GpusPerNode,
            _ => return None,
        };
        let request = Request::new(Scheduler::Pbs, resource, word, &pair[..=name.len()], value);
        // Chunks of several kinds have no one size.
        Some(if item.contains('+') { Request { amount: None, ..request } } else { request })
    };
    item.split(':').filter_map(request).collect()
}

fn of_lsf(option: &Given<'_>) -> Vec<Request> {
    let resource = match option.name {
        "-W" => Resource::Time,
        "-M" => Resource::Memory,
        "-n" => Resource::Tasks,
        "-nnodes" => Resource::Nodes,
        "-x" => Resource::Exclusive,
        "-J" => Resource::Name,
        "-o" | "-oo" => Resource::Output,
        "-e" | "-eo" => Resource::ErrorOutput,
        // The number may be for each host or for each task.
        "-gpu" => Resource::Gpus,
        "-R" => return lsf_resources(option),
        _ => return Vec::new(),
    };
    vec![option.request(Scheduler::Lsf, resource)]
}

/// `span[ptile=4] rusage[ngpus_physical=1,mem=4GB/task]`.
fn lsf_resources(option: &Given<'_>) -> Vec<Request> {
    let request = |item: &str| {
        let (name, value) = item.split_once('=')?;
        let (value, share) = value.split_once('/').unwrap_or((value, ""));
        let resource = match name {
            "mem" if share == "task" => Resource::MemoryPerCpu,
            "mem" => Resource::Memory,
            "ptile" => Resource::TasksPerNode,
            _ if name.starts_with("ngpus") => Resource::Gpus,
            _ => return None,
        };
        let lead = &item[..=name.len()];
        let request = Request::new(Scheduler::Lsf, resource, option.word, lead, value);
        let is_plain = share.is_empty() && option.value.matches(lead).count() == 1;
        Some(Request { is_reservation: true, spot: if is_plain { request.spot } else { None }, ..request })
    };
    option.value.split(['[', ']', ':', ',', ' ']).filter_map(request).collect()
}

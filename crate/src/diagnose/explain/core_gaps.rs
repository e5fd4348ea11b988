//! What a core file could not show, and the binaries that would.

use super::statement::Statement;
use crate::diagnose::rank::is_echo;
use crate::diagnose::{Case, Diagnosis};
use crate::limits;
use crate::read::Remark;
use crate::report::{Finding, Span};
use crate::text::{base_name, code, listed};

#[derive(Default)]
pub struct CoreGaps {
    pub statements: Vec<Statement>,
    pub wanted_binaries: Vec<String>,
}

/// `first` is the first case's finding. The first core among the cases stands for them all.
pub fn of(diagnosis: Diagnosis<'_>, first: &Finding) -> Option<CoreGaps> {
    let (case, core) = diagnosis.cases.iter().find_map(|case| Some((case, case.event().core.as_ref()?)))?;
    let mut gaps = CoreGaps::default();
    let line = |remark: &Remark| [Span::line(case.event().extent.span.file, remark.line)];
    let mut say = |id, text, remark: &Remark| {
        gaps.statements.push(Statement::new(id, text, &[("what", &remark.text)]).proven(&line(remark)));
    };
    if let Some(size) = &core.cut_off {
        let text = "The core file is cut off: it has {what}, so its stacks may be incomplete. Check `ulimit -c` and the disk quota, or copy it again.";
        say("core-cut-off", text, size);
    }
    for binary in core.not_used.iter().take(limits::BINARY_WARNINGS) {
        say("core-other-binary", "{what}. It was not used.", binary);
    }
    if let Some(what) = core.left_out.last() {
        say("core-left-out", "The core file has more than is shown: {what}.", what);
    }
    if is_unmentioned(case, diagnosis) {
        let text = "No log here mentions the crash that wrote this core file. Check that it is not left from another run.";
        gaps.statements
            .push(Statement::new("core-unmentioned", text, &[]).possible(&case.event().extent.lines[..1]));
    }
    let guess = case.fault_frames().iter().find(|frame| frame.guessed);
    if guess.is_none() && first.blames_a_line() {
        return Some(gaps);
    }
    let lacking: Vec<_> = core.not_given.iter().filter(|path| is_needed(&path.text, case)).collect();
    let lacking = &lacking[..lacking.len().min(limits::WANTED_BINARIES)];
    gaps.wanted_binaries = lacking.iter().map(|path| base_name(&path.text).to_owned()).collect();
    if let Some(frame) = guess {
        let text =
            "Some frames are guesses, found by scanning the stack, and calls between them may be missing.";
        gaps.statements
            .push(Statement::new("core-guesses", text, &[]).proven(frame.location.evidence.as_slice()));
    }
    if let Some(path) = lacking.first() {
        let paths: Vec<_> = lacking.iter().map(|path| code(&path.text)).collect();
        let text = "Following the core file's stack takes {binaries}, from the machine that it ran on.";
        gaps.statements.push(
            Statement::new("core-binaries", text, &[("binaries", &listed(&paths))]).proven(&line(path)),
        );
    }
    Some(gaps)
}

/// Whether there are logs beside the cores, and none tells of a death that can have been this one.
fn is_unmentioned(case: &Case, diagnosis: Diagnosis<'_>) -> bool {
    let Diagnosis { job, cases, .. } = diagnosis;
    let cores: u64 = job.folds.iter().filter(|fold| fold.event.core.is_some()).map(|fold| fold.count).sum();
    let has_log = job.files.iter().filter(|file| file.lines > 0).count() as u64 > cores;
    let mentions = |other: &Case| is_echo(other, case) || is_echo(case, other);
    has_log && case.signal_number().is_some() && !cases.iter().any(mentions)
}

/// Whether it is the program, or on the stack of the fault.
fn is_needed(path: &str, case: &Case) -> bool {
    case.event().fact("program") == Some(path)
        || case.fault_frames().iter().any(|frame| frame.location.module.as_deref() == Some(path))
}

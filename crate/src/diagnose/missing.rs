//! What the log lacks, and the request that would fill the gap.

use super::advice::{bare_frames, mentions};
use super::standing::Standing;
use super::{Case, Diagnosis};
use crate::knowledge::{Nature, builtin};
use crate::report::{Claim, Class, Confidence, Device, Finding, Outcome, Report};
use crate::text::{base_name, code, counted, shell_word};

pub fn list(diagnosis: &Diagnosis<'_>, report: &mut Report) {
    let mut gaps = Gaps::default();
    if !diagnosis.job.files.iter().any(|file| file.has_gaps) {
        gaps.uncounted_reports(diagnosis);
    }
    match diagnosis.primary().zip(report.findings.first()) {
        Some((case, finding)) => {
            gaps.of_the_report(case, finding);
            gaps.of_the_reason(case, finding, diagnosis);
            let frames = diagnosis
                .cases
                .iter()
                .take(4)
                .filter(|_| finding.blame.as_ref().is_none_or(|blame| blame.line.is_none()))
                .flat_map(bare_frames);
            for module in frames.filter_map(|(_, frame, _)| frame.location.module.as_deref()).map(base_name) {
                if diagnosis.context.symbols.has_lines_of(module) {
                    let text = format!(
                        "{} has debug information, but none for some of your frames. Compile their files with `-g` too.",
                        code(module)
                    );
                    if gaps.claims.iter().all(|claim| claim.text != text) {
                        gaps.claims.push(Claim::new(text, Confidence::Likely, &[]));
                    }
                } else if !report.wanted_binaries.iter().any(|wanted| wanted == module)
                    && report.wanted_binaries.len() < 6
                {
                    report.wanted_binaries.push(module.to_owned());
                }
            }
        }
        None if report.outcome != Outcome::Completed => {
            gaps.claims.push(Claim::new("The log shows neither a failure nor the end of the run. It may be a fragment, or only standard output.", Confidence::Possible, &[]));
            gaps.asks.push("the job's whole standard output and standard error".to_owned());
            gaps.asks.push(accounting(diagnosis));
        }
        None => {}
    }
    let asks: String = gaps.asks.iter().map(|ask| format!("\n- {ask}")).collect();
    report.request = (!asks.is_empty()).then(|| format!("To find out what went wrong, please send:{asks}"));
    report.missing = gaps.claims;
}

#[derive(Default)]
struct Gaps {
    claims: Vec<Claim>,
    asks: Vec<String>,
}

fn accounting(diagnosis: &Diagnosis<'_>) -> String {
    let job = shell_word(diagnosis.fact("job").unwrap_or("JOB_ID"));
    let command = if mentions(diagnosis, &["PBS"]) {
        format!("qstat -fx {job}")
    } else if mentions(diagnosis, &["LSF"]) {
        format!("bhist -l {job}")
    } else {
        format!("sacct -j {job} -o JobID,State,ExitCode,MaxRSS,ReqMem")
    };
    let hedge = if mentions(diagnosis, &["PBS", "LSF", "Slurm"]) { "" } else { "with Slurm, " };
    format!("the scheduler's record of the job ({hedge}{})", code(&command))
}

impl Gaps {
    /// Checkers count their reports, which shows when some are not in the text.
    fn uncounted_reports(&mut self, diagnosis: &Diagnosis<'_>) {
        let culprit = diagnosis.primary().and_then(|case| case.who().pid);
        for summary in diagnosis.context_folds("checker-summary") {
            let Some(counted_kinds) =
                summary.event.fact("contexts").and_then(|text| text.parse::<u64>().ok())
            else {
                continue;
            };
            let Some((who, span, _)) =
                summary.processes.iter().find(|(who, ..)| culprit.is_none() || who.pid == culprit)
            else {
                continue;
            };
            let is_error = |fold: &&crate::job::Fold| {
                fold.event.rule.tool == "Valgrind"
                    && fold.event.rule.pattern.is_none()
                    && fold.event.signal.is_none()
            };
            let reports = diagnosis.job.folds.iter().filter(is_error).flat_map(|fold| &fold.processes);
            let shown: u64 =
                reports.filter(|(other, ..)| other.pid == who.pid).map(|(.., count)| count).sum();
            if shown < counted_kinds {
                let mut text = format!(
                    "Valgrind counted {} of error, and this log shows {shown}.",
                    counted(counted_kinds, "kind")
                );
                let mut evidence = vec![*span];
                let hints = diagnosis.context_folds("valgrind-origins-hint").flat_map(|fold| &fold.processes);
                let has_uninitialised = diagnosis
                    .cases
                    .iter()
                    .any(|case| case.class == Class::UninitializedValue && case.includes(who));
                if let Some((_, hint, _)) =
                    hints.into_iter().find(|(other, ..)| other.pid == who.pid && !has_uninitialised)
                {
                    text += " Its hint about `--track-origins` shows that a missing one is an uninitialised value; where is unknown.";
                    evidence.push(*hint);
                }
                self.claims.push(Claim::new(text, Confidence::Proven, &evidence));
                self.asks.push(
                    "Valgrind's whole output, one file for each process (`--log-file=vg.%p`)".to_owned(),
                );
                break;
            }
        }
        for fold in diagnosis.context_folds("checker-unprinted").take(1) {
            let text = format!(
                "The checker left {} further reports unprinted.",
                fold.event.fact("count").unwrap_or("some")
            );
            self.claims.push(Claim::new(text, Confidence::Proven, &[fold.event.span]));
        }
    }

    fn of_the_report(&mut self, case: &Case<'_>, finding: &Finding) {
        let first = [case.event().span];
        if case.event().cut_off {
            self.claims.push(Claim::new(
                "The report is cut off, so part of what the tool printed is not here.",
                Confidence::Likely,
                &first,
            ));
            self.asks.push("the whole report, with 20 lines before and after it".to_owned());
        }
        let is_about_code = case.event().rule.party.is_none()
            && builtin().classes.get(&case.class).is_some_and(|class| class.party.is_none());
        let text = match &finding.blame {
            _ if !is_about_code => return,
            Some(blame) if blame.line.is_some() => return,
            Some(_) if finding.device == Device::Gpu && finding.kernel.is_some() => {
                "Your frames have no source lines: the GPU code was built without line information."
            }
            Some(_) => "Your frames have no source lines.",
            None if finding.stacks.is_empty() => {
                "There is no stack, so nothing shows which line of yours was running."
            }
            None => "The stack shows no frame of yours.",
        };
        let evidence: Vec<_> = finding.blame.iter().filter_map(|blame| blame.evidence).collect();
        self.claims.push(Claim::new(
            text,
            Confidence::Proven,
            if evidence.is_empty() { &first } else { &evidence },
        ));
    }

    fn of_the_reason(&mut self, case: &Case<'_>, finding: &Finding, diagnosis: &Diagnosis<'_>) {
        let first = [case.event().span];
        let node = finding.host.as_deref().map_or("the node".to_owned(), code);
        let kernel_log = format!("the kernel log of {node} from the time of the failure (`dmesg -T`)");
        let rank_output =
            finding.rank.map_or("the failing process's".to_owned(), |rank| format!("rank {rank}'s"));
        let has_reason = case.event().surroundings.as_ref().is_some_and(|around| !around.reason.is_empty());
        let text = match (case.class, case.nature) {
            (Class::Killed, _) if case.standing != Some(Standing::Stop) => {
                self.asks.extend([accounting(diagnosis), kernel_log]);
                Some("Nothing says who sent the signal, or why.")
            }
            (_, Nature::Reaction) if case.class != Class::ToolFailure => {
                self.asks.extend([
                    "the output of all the other ranks and nodes".to_owned(),
                    accounting(diagnosis),
                ]);
                Some("This process only noticed that another had gone, and that one's output is not here.")
            }
            (
                Class::NonzeroExit | Class::Abort,
                Nature::Launcher | Nature::Abort | Nature::Crash | Nature::Aftermath,
            ) if !has_reason => {
                self.asks.push(format!("{rank_output} own output, and any log file that the program writes"));
                Some("The program's own reason for stopping is not here.")
            }
            (Class::Hang, _) if case.event().rule.waiting => {
                self.asks
                    .push("the output of every rank, above all of those that reported nothing".to_owned());
                None
            }
            (Class::NetworkFailure | Class::Hang | Class::HardwareFault | Class::BusError, _)
                if !mentions(diagnosis, &["kernel log"]) =>
            {
                self.asks.push(kernel_log);
                None
            }
            _ => None,
        };
        self.claims.extend(text.map(|text| Claim::new(text, Confidence::Proven, &first)));
        for fold in diagnosis.context_folds("mentioned-file").take(2) {
            let Some(name) = fold.event.fact("path").filter(|name| {
                diagnosis.job.files.iter().all(|file| base_name(&file.name) != base_name(name))
            }) else {
                continue;
            };
            self.claims.push(Claim::new(
                format!("The log points to {}, which is not here.", code(name)),
                Confidence::Proven,
                &[fold.event.span],
            ));
            self.asks.push(format!("the file {}", code(name)));
        }
    }
}

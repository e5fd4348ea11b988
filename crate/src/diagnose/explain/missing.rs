//! What the log lacks, and the request that would fill the gap.

use super::advice::bare_frames;
use super::stall::named;
use super::statement::Statement;
use super::{core_gaps, dumps, record};
use crate::diagnose::rank::Standing;
use crate::diagnose::{Case, Diagnosis};
use crate::job::{Fold, Process};
use crate::knowledge::{Nature, Software, Topic, Trait};
use crate::limits;
use crate::read::Keeper;
use crate::report::{Citation, Class, Device, FileRole, Finding, Outcome, Part, Party, Pid};
use crate::text::{base_name, code, counted, shell_word};

/// How many of the strongest cases' stacks are worth a binary.
const CASES_WORTH_A_BINARY: usize = 4;

pub struct Gaps<'a> {
    diagnosis: Diagnosis<'a>,
    pub statements: Vec<Statement>,
    pub wanted_binaries: Vec<String>,
    asks: Vec<String>,
}

/// `first` is the first case's finding.
pub fn of<'a>(diagnosis: Diagnosis<'a>, first: Option<&Finding>) -> Gaps<'a> {
    let mut gaps = Gaps { diagnosis, statements: Vec::new(), wanted_binaries: Vec::new(), asks: Vec::new() };
    if !diagnosis.job.has_gaps() {
        gaps.uncounted_reports();
        gaps.unprinted_reports();
    }
    if let Some((case, finding)) = diagnosis.primary().zip(first) {
        gaps.rest_of_report(case);
        if let Some(of_core) = core_gaps::of(diagnosis, finding) {
            gaps.statements.extend(of_core.statements);
            gaps.wanted_binaries = of_core.wanted_binaries;
        }
        gaps.source_line(case, finding);
        gaps.build_id(finding);
        gaps.reason(case, finding);
        gaps.other_files();
        if !finding.blames_a_line() {
            gaps.binaries();
        }
    } else if diagnosis.ranking.outcome != Outcome::Completed {
        gaps.statements.push(Statement::new(
            "no-ending",
            "The log shows neither a failure nor the end of the run. It may be a fragment, or only standard output.",
            &[],
        ));
        gaps.asks.push("the job's whole standard output and standard error".to_owned());
        gaps.accounting();
    }
    gaps.statements.extend(dumps::gaps(diagnosis));
    gaps
}

impl Gaps<'_> {
    pub fn request(&self) -> Option<String> {
        let asks: String = self.asks.iter().map(|ask| format!("\n- {ask}")).collect();
        (!asks.is_empty()).then(|| format!("To find out what went wrong, please send:{asks}"))
    }

    fn accounting(&mut self) {
        if self.diagnosis.job.accounts().next().is_some() {
            return;
        }
        let (job, uses) = (shell_word(&self.diagnosis.job_id()), |software| self.diagnosis.uses(software));
        let command = if uses(Software::Pbs) {
            format!("qstat -fx {job}")
        } else if uses(Software::Lsf) {
            format!("bhist -l {job}")
        } else {
            format!("sacct -j {job} -o JobID,State%30,ExitCode,MaxRSS,ReqMem")
        };
        let hedge = if [Software::Pbs, Software::Lsf, Software::Slurm].into_iter().any(uses) {
            ""
        } else {
            "with Slurm, "
        };
        self.asks.push(format!("the scheduler's record of the job ({hedge}{})", code(&command)));
    }

    /// Valgrind counts its kinds of error, which shows when some are not in the text.
    fn uncounted_reports(&mut self) {
        let culprit = self.diagnosis.primary().and_then(|case| case.who().pid);
        let mut summaries = self.diagnosis.job.telling(Topic::CheckerSummary);
        if let Some(statement) = summaries.find_map(|summary| self.shortfall(summary, culprit)) {
            self.statements.push(statement);
            self.asks
                .push("Valgrind's whole output, one file for each process (`--log-file=vg.%p`)".to_owned());
        }
    }

    fn shortfall(&self, summary: &Fold, culprit: Option<Pid>) -> Option<Statement> {
        let Diagnosis { job, cases, .. } = self.diagnosis;
        let kinds: u64 = summary.event.number("contexts")?;
        let process = summary.processes.iter().find(|it| culprit.is_none() || it.who.pid == culprit)?;
        let is_same = |other: &&Process| other.who.pid == process.who.pid;
        // Its errors are the reports that take a format to read, other than a signal.
        let is_error = |fold: &&Fold| {
            let rule = &fold.event.rule;
            rule.shows.contains(&Software::Valgrind)
                && rule.matcher.pattern.is_none()
                && fold.event.codes.signal.is_none()
        };
        let shown: u64 = job
            .folds
            .iter()
            .filter(is_error)
            .flat_map(|it| &it.processes)
            .filter(is_same)
            .map(|it| it.count)
            .sum();
        if shown >= kinds {
            return None;
        }
        let hint = job.telling(Topic::UninitialisedHint).flat_map(|fold| &fold.processes).find(is_same);
        let shows_one =
            cases.iter().any(|case| case.class == Class::UninitializedValue && case.includes(&process.who));
        let kinds = counted(kinds, "kind");
        Some(match hint {
            Some(hint) if !shows_one => Statement::new(
                "uninitialised-report-not-shown",
                "Valgrind counted {kinds} of error, and this log shows {shown}. Its hint about `--track-origins` shows that a missing one is an uninitialised value; where is unknown.",
                &[("kinds", &kinds), ("shown", &shown)],
            )
            .proven(&[process.first, hint.first]),
            _ => Statement::new(
                "reports-not-shown",
                "Valgrind counted {kinds} of error, and this log shows {shown}.",
                &[("kinds", &kinds), ("shown", &shown)],
            )
            .proven(&[process.first]),
        })
    }

    fn unprinted_reports(&mut self) {
        let Some(Fold { event, .. }) = self.diagnosis.job.telling(Topic::UnprintedReports).next() else {
            return;
        };
        let count = event.fact("count").unwrap_or("some");
        let statement = Statement::new(
            "reports-unprinted",
            "The checker left {count} further reports unprinted.",
            &[("count", &count)],
        );
        self.statements.push(statement.proven(&[event.extent.span]));
    }

    fn rest_of_report(&mut self, case: &Case) {
        let extent = &case.event().extent;
        if extent.cut_off {
            let statement = Statement::new(
                "report-cut-off",
                "The report is cut off, so part of what the tool printed is not here.",
                &[],
            );
            self.statements.push(statement.likely(&[extent.span]));
            self.asks.push("the whole report, with 20 lines before and after it".to_owned());
        }
    }

    fn source_line(&mut self, case: &Case, finding: &Finding) {
        let is_in_code =
            case.class != Class::Notice && case.party_of_kind(self.diagnosis.knowledge).is_none();
        // A program that stopped on purpose, and said why, needs no stack.
        let is_stated = case.class == Class::Abort && !case.gives_no_reason();
        // Nor has an application any line of the user's to show.
        let is_theirs = finding.party() == Some(Party::Application);
        if !is_in_code || is_stated || is_theirs || finding.blames_a_line() {
            return;
        }
        let statement = match &finding.blame {
            Some(_) if finding.device == Device::Gpu && finding.kernel.is_some() => Statement::new(
                "no-gpu-source-lines",
                "Your frames have no source lines: the GPU code was built without line information.",
                &[],
            ),
            Some(_) => Statement::new("no-source-lines", "Your frames have no source lines.", &[]),
            None if finding.stacks.is_empty() => Statement::new(
                "no-stack",
                "There is no stack, so nothing shows which line of yours was running.",
                &[],
            ),
            None => Statement::new("no-own-frame", "The stack shows no frame of yours.", &[]),
        };
        let blamed = finding.blame.as_ref().and_then(|blame| blame.evidence);
        self.statements.push(statement.proven(&[blamed.unwrap_or(case.event().extent.span)]));
    }

    fn build_id(&mut self, finding: &Finding) {
        let Some(binary) = self.diagnosis.unconfirmed_binary(finding) else { return };
        let statement = Statement::new(
            "build-unconfirmed",
            "No build id confirms that {binary} is the build that ran. If it was rebuilt after an edit, its lines may be wrong.",
            &[("binary", &code(binary))],
        );
        let frame = finding.blame.as_ref().and_then(|blame| blame.evidence);
        self.statements.push(statement.proven(frame.as_slice()));
    }

    fn reason(&mut self, case: &Case, finding: &Finding) {
        let node = finding.host.as_deref().map_or("the node".to_owned(), code);
        let kernel_log = format!("the kernel log of {node} from the time of the failure (`dmesg -T`)");
        let may_be_the_machine = matches!(
            case.class,
            Class::NetworkFailure | Class::Hang | Class::HardwareFault | Class::BusError
        );
        let mut gap = None;
        if case.is_unmatched() {
            self.accounting();
            if case.event().recorded.as_ref().is_some_and(|row| row.keeper == Keeper::Kernel) {
                self.asks.push(kernel_log);
            }
            gap = Some(Statement::new("record-unconfirmed", record::unmatched(case), &[]));
        } else if case.class == Class::Killed && case.standing() != Some(Standing::Stop) {
            self.accounting();
            self.asks.push(kernel_log);
            gap = Some(Statement::new("no-sender", "Nothing says who sent the signal, or why.", &[]));
        } else if case.nature == Nature::Reaction && case.class != Class::ToolFailure {
            self.asks.push("the output of all the other ranks and nodes".to_owned());
            self.accounting();
            gap = Some(Statement::new(
                "no-peer-output",
                "This process only noticed that another had gone, and that one's output is not here.",
                &[],
            ));
        } else if case.nature == Nature::Aftermath && case.class == Class::UncaughtException {
            self.asks.push("the workers' own output, from before this traceback".to_owned());
            self.accounting();
            gap = Some(Statement::new(
                "no-worker-output",
                "This only says that a worker failed, and its own reason is not here.",
                &[],
            ));
        } else if case.gives_no_reason() {
            let whose =
                finding.rank.map_or("the failing process's".to_owned(), |rank| format!("rank {rank}'s"));
            self.asks.push(format!("{whose} own output, and any log file that the program writes"));
            gap = Some(Statement::new(
                "no-own-reason",
                "The program's own reason for stopping is not here.",
                &[],
            ));
        } else if case.rule().is(Trait::Dumped) {
            self.asks.push(format!("the output of {}", named(&finding.ranks)));
        } else if case.class == Class::Hang && case.rule().is(Trait::Waiting) {
            self.asks.push("the output of every rank, above all of those that reported nothing".to_owned());
        } else if case.rule().is(Trait::Snapshot) {
            self.asks.push("a core file of every rank, and another a minute later".to_owned());
        } else if may_be_the_machine && !self.diagnosis.uses(Software::KernelLog) {
            self.asks.push(kernel_log);
        }
        self.statements.extend(gap.map(|gap| gap.proven(&[case.event().extent.span])));
    }

    fn other_files(&mut self) {
        let job = self.diagnosis.job;
        for told in job.profile.other_files.iter().take(limits::WANTED_FILES) {
            if job.files.iter().all(|file| base_name(&file.name) != base_name(&told.value)) {
                let file = code(&told.value);
                let statement = Statement::new(
                    "file-not-given",
                    "The log points to {file}, which is not here.",
                    &[("file", &file)],
                );
                self.statements.push(statement.proven(&[told.span]));
                self.asks.push(format!("the file {file}"));
            }
        }
    }

    fn binaries(&mut self) {
        let diagnosis = self.diagnosis;
        let frames =
            diagnosis.cases.iter().take(CASES_WORTH_A_BINARY).flat_map(|case| bare_frames(case, diagnosis));
        let asked = self.wanted_binaries.clone();
        let mut seen: Vec<_> = asked.iter().map(String::as_str).collect();
        for module in frames.filter_map(|bare| bare.frame.location.module.as_deref()).map(base_name) {
            if seen.contains(&module) {
                continue;
            }
            seen.push(module);
            if diagnosis.resolved.has_lines_of(module) {
                let mut statement = Statement::new(
                    "no-debug-information-for-frames",
                    "{binary} has debug information, but none for some of your frames. Compile their files with `-g` too.",
                    &[("binary", &code(module))],
                );
                let binary = Citation {
                    file: module.to_owned(),
                    role: FileRole::Binary,
                    part: Part::DebugInformation,
                };
                statement.claim.citations.push(binary);
                self.statements.push(statement.likely(&[]));
            } else if self.wanted_binaries.len() < limits::WANTED_BINARIES {
                self.wanted_binaries.push(module.to_owned());
            }
        }
    }
}

//! Hung or slow: what the last silence says of a run that was stopped, and how much time it needs.

use super::script::time_value;
use super::{Remark, Statement, Subject};
use crate::diagnose::course::{Doubt, Outlook, State, Timing};
use crate::diagnose::explain::invocation::Invocation;
use crate::job::Pace;
use crate::knowledge::{Condition, Setting};
use crate::read::script::Scheduler;
use crate::report::{Class, Confidence, Span, Step};
use crate::text::{base_name, code, figure, rough_duration};

/// The kernel keeps this much of a process's name, and `pgrep -x` compares that.
const PROCESS_NAME_BYTES: usize = 15;
const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
/// A request of more than the first is rounded up to the second, so that it can be said exactly.
const UNITS: [(u64, u64); 5] = [
    (240 * HOUR, 24 * HOUR),
    (48 * HOUR, 12 * HOUR),
    (10 * HOUR, HOUR),
    (2 * HOUR, HOUR / 2),
    (HOUR, HOUR / 4),
];

pub fn remarks(subject: &Subject<'_>) -> Vec<Remark> {
    let Some(timing) = &subject.course.timing else { return Vec::new() };
    let is_time_limit = subject.finding.class == Class::TimeLimit;
    let Some(pace) = timing.pace else {
        let text =
            "The log has no progress lines with times, so it cannot tell a slow run from one that hung.";
        let note = Statement::new("pace-unknown", text, &[]).likely(subject.own_lines());
        return Vec::from_iter(is_time_limit.then_some(Remark::Note(note)));
    };
    let (id, text, confidence) = verdict(timing, pace, is_time_limit);
    let claim = Statement::new(id, &text, &[]).rests_on(&evidence(subject, timing, pace), confidence);
    let is_silent = matches!(timing.state, State::Hung | State::Silent(_));
    if subject.course.blow_up.is_some() && !is_silent {
        return Vec::from_iter(is_time_limit.then_some(Remark::NoOtherSteps));
    }
    let mut remarks =
        vec![if is_time_limit || is_silent { Remark::Cause(claim) } else { Remark::Note(claim) }];
    match timing.state {
        State::Hung => {
            remarks.extend(
                [stacks(subject), unbuffer("To rule out output that was only held back")].map(Remark::Step),
            );
            remarks.extend(is_time_limit.then_some(Remark::NoOtherSteps));
        }
        State::Silent(Doubt::Buffering) => {
            remarks.push(Remark::Instead(Setting::Silence, unbuffer("To tell next time")))
        }
        State::Silent(Doubt::Finished | Doubt::OtherOutput | Doubt::NoCounter) => {
            remarks.extend([Remark::Step(stacks(subject)), Remark::Done(Setting::Silence)]);
        }
        State::Unaccounted(rest) if pace.times.as_ref().is_some_and(|times| rest > times.span) => {
            remarks.extend([Remark::Step(stacks(subject)), Remark::Done(Setting::Silence)]);
        }
        State::Silent(_) | State::Unaccounted(_) => {
            remarks.push(Remark::Instead(Setting::Silence, stacks(subject)))
        }
        State::Working => remarks.push(Remark::Done(Setting::Silence)),
        State::Untimed => {}
    }
    remarks
}

/// The time to ask for, where no job script gives a line to change.
pub fn request(subject: &Subject<'_>) -> Vec<Remark> {
    let Some((text, seconds)) = subject.time_to_ask() else { return Vec::new() };
    let options = [
        (Condition::Slurm, Scheduler::Slurm, "--time="),
        (Condition::Pbs, Scheduler::Pbs, "-l walltime="),
        (Condition::Lsf, Scheduler::Lsf, "-W "),
    ];
    let Some((_, scheduler, option)) = options.into_iter().find(|(condition, ..)| subject.is(*condition))
    else {
        return vec![Remark::Instead(Setting::Time, Step { text: format!("{text}."), ..Step::default() })];
    };
    let text = format!("{text}: {}.", code(&format!("{option}{}", time_value(seconds, scheduler))));
    vec![Remark::Instead(Setting::Time, Step { text, ..Step::default() }.with_limits_of(scheduler))]
}

impl Subject<'_> {
    /// The start of a sentence that says how many seconds to ask for, and those: a quarter more than it needs.
    pub(super) fn time_to_ask(&self) -> Option<(String, u64)> {
        let timing = self.course.timing.as_ref()?;
        let outlook = timing.outlook.as_ref()?;
        if self.course.is_past_saving() || outlook.pace.within.is_some() {
            return None;
        }
        let seconds = outlook.needed?.checked_mul(5)? / 4;
        let unit = UNITS.into_iter().find(|(from, _)| seconds > *from).map_or(MINUTE, |(_, unit)| unit);
        let seconds = seconds.div_ceil(unit) * unit;
        let start =
            if timing.state == State::Working { "Ask" } else { "If it was still making progress, ask" };
        Some((format!("{start} for {}, which leaves some to spare", rough_duration(seconds)), seconds))
    }
}

fn verdict(timing: &Timing<'_>, pace: &Pace, is_time_limit: bool) -> (&'static str, String, Confidence) {
    use Confidence::{Likely, Possible};
    let seconds = |seconds: i64| rough_duration(seconds.unsigned_abs());
    let silence = seconds(timing.silence.unwrap_or_default());
    let pause = seconds(pace.times.as_ref().map_or(0, |times| times.longest_pause.max(1)));
    let (at, outlook) = (reached(pace), timing.outlook.as_ref());
    let stopped = format!("Output stopped at {at}, then nothing for {silence}");
    let so_far = outlook.map_or(at.clone(), |outlook| reached(outlook.pace));
    let needs = |lead: &str| match outlook {
        Some(Outlook { needed: Some(needed), pace }) => {
            let needed = rough_duration(*needed);
            match &pace.within {
                Some(round) => format!(
                    " {lead} needs about {needed} for that count, which may be only the end of {round}."
                ),
                None => format!(" {lead} needs about {needed} in all."),
            }
        }
        _ => String::new(),
    };
    let if_working = needs("If it was still at work, it");
    match timing.state {
        State::Hung => {
            let verdict =
                if is_time_limit { "It had hung, and more time will not help." } else { "It had hung." };
            let is_sampled = pace.times.as_ref().is_some_and(|times| times.unread_pause.is_some());
            let where_read = if is_sampled { " in the lines that were read" } else { "" };
            (
                "pace-hung",
                format!("{stopped}, though it had never paused for over {pause}{where_read}. {verdict}"),
                Likely,
            )
        }
        State::Working => {
            let text = format!(
                "It had not hung: it was still making progress, and reached {so_far}.{}",
                needs("At that pace it")
            );
            ("pace-working", text, Likely)
        }
        State::Silent(doubt) => {
            let text = match doubt {
                Doubt::Rhythm => format!(
                    "{stopped}. It had paused for {pause} before, so it may have hung or been in a slow step.{if_working}"
                ),
                Doubt::Unread => format!(
                    "{stopped}. It may have hung, but the times in this long log allow for earlier pauses as long.{if_working}"
                ),
                Doubt::Buffering => format!(
                    "{stopped}. It may have hung, but it prints so little that a buffer could hide that long.{if_working}"
                ),
                Doubt::TimeZone => format!(
                    "Its last time, at {at}, is close to {silence} before the job's end. So its clock is probably in another time zone than the scheduler's. If not, it had hung.{if_working}"
                ),
                Doubt::Finished => format!(
                    "It reached {at}, and the job was ended {silence} later. It hung while finishing, or a later stage needs more time."
                ),
                Doubt::OtherOutput => format!(
                    "It got no further than {at} in the job's last {silence}, though other lines followed. It may have been stuck, or in another stage."
                ),
                Doubt::NoCounter => format!(
                    "Its last line with a time, {at}, is {silence} before the job's end. It hung, or was in a long stage that prints nothing."
                ),
            };
            ("pace-silent", text, Possible)
        }
        State::Unaccounted(rest) => {
            let span = seconds(pace.times.as_ref().map_or(0, |times| times.span.saturating_add(times.lead)));
            let text = format!(
                "It reached {at} in {span}, which leaves up to {} of the job unaccounted for. It may have hung there, or the time went to its start or to other stages.{if_working}",
                seconds(rest)
            );
            ("pace-unaccounted", text, Possible)
        }
        State::Untimed => {
            let text = format!(
                "It reached {so_far}. The log does not show how long before the job's end that was, so it cannot tell a slow run from one that hung.{if_working}"
            );
            ("pace-untimed", text, Possible)
        }
    }
}

/// `step 89 of 300`.
fn reached(pace: &Pace) -> String {
    match (pace.counter.as_deref(), pace.total) {
        (None, _) => format!("line {}", pace.last.line),
        (Some("percent"), _) => format!("{}%", figure(pace.last.value)),
        (Some(counter), total) => {
            let own = format!("{counter} {}", figure(pace.last.value));
            let place = if pace.last.place.ends_with(&own) { pace.last.place.clone() } else { own };
            total.map_or(place.clone(), |total| format!("{place} of {}", figure(total)))
        }
    }
}

fn evidence(subject: &Subject<'_>, timing: &Timing<'_>, pace: &Pace) -> Vec<Span> {
    let mut spans = Vec::new();
    for pace in [pace].into_iter().chain(timing.outlook.as_ref().map(|outlook| outlook.pace)) {
        for line in [pace.last.line, pace.first.line].into_iter().chain(pace.total_line) {
            spans.extend(Some(Span::line(pace.file, line)).filter(|span| !spans.contains(span)));
        }
    }
    spans
        .extend(subject.own_lines().iter().filter(|span| !spans.contains(span)).copied().collect::<Vec<_>>());
    spans
}

fn stacks(subject: &Subject<'_>) -> Step {
    let command = subject.failing.map(|called| called.command);
    let is_python = command.and_then(Invocation::of_python_script).is_some();
    let program = command.and_then(Invocation::of_program).map(|invocation| base_name(invocation.path));
    // The name goes within quotes, and into a pattern.
    let is_plain =
        |name: &&str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte));
    let program = program.filter(is_plain).map(|name| &name[..name.len().min(PROCESS_NAME_BYTES)]);
    let written = |program: &str| {
        let (processes, dump) = if is_python {
            ("python".to_owned(), "py-spy dump --pid $pid")
        } else {
            (format!("-x {program}"), r#"gdb -p $pid -batch -ex "thread apply all bt""#)
        };
        let on_a_node = format!(r#"for pid in $(pgrep -u "$USER" {processes}); do {dump}; done"#);
        if subject.is(Condition::Slurm) {
            format!(
                "srun --jobid=NEW_JOB_ID --overlap -N NODES --ntasks-per-node=1 --label sh -c '{on_a_node}'"
            )
        } else {
            on_a_node
        }
    };
    let place = if subject.is(Condition::Slurm) { "" } else { " on each node" };
    let for_python = if is_python || program.is_some() {
        ""
    } else {
        " For Python, put `py-spy dump --pid $pid` in place of gdb."
    };
    let text = format!(
        "Run it again, and once it falls silent, get every rank's stack{place}. Look at where they wait, and for one that differs.{for_python}"
    );
    let general = written("YOUR_PROGRAM");
    match program {
        Some(program) => {
            Step { text, command: Some(written(program)), general_command: Some(general), ..Step::default() }
        }
        None => Step { text, command: Some(general), ..Step::default() },
    }
}

fn unbuffer(purpose: &str) -> Step {
    let text = format!(
        "{purpose}, turn buffering off: `python -u` for Python, `stdbuf -oL` before a C program, `GFORTRAN_UNBUFFERED_PRECONNECTED=y` for gfortran."
    );
    Step { text, ..Step::default() }
}

//! The job's processes, hosts, programs and times, and how one row compares with them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use compact_str::CompactString;

use super::{Bond, Mismatch, Shared, Tie};
use crate::job::ids::{Ids, Likeness, ShownBy};
use crate::job::{Fold, Job, Ran};
use crate::knowledge::{Nature, SIGKILL, Software};
use crate::read::{Moment, Recorded, Who};
use crate::report::{Class, Confidence, Span};
use crate::text::{base_name, short_host};

/// The seconds from a failure within which a row is from its time. A cause comes first, but clocks differ a little.
const NEAR: RangeInclusive<i64> = -10 * 60..=60;
/// Past this a row is in doubt. A time zone, or the drift of `dmesg -T`, could still explain it.
const APART: i64 = 60 * 60;
/// Past this nothing does.
const FAR: i64 = 24 * 60 * 60;
/// The kernel keeps this much of a program's name.
const NAME_BYTES: usize = 15;
/// What starts other programs, and so does not say which ran.
const LAUNCHERS: [&str; 16] = [
    "srun",
    "mpirun",
    "mpiexec",
    "prterun",
    "orterun",
    "aprun",
    "jsrun",
    "ibrun",
    "apptainer",
    "singularity",
    "numactl",
    "valgrind",
    "time",
    "env",
    "bash",
    "conda",
];
/// Names that a Python process may have. On a shared node they are anybody's.
const PYTHONS: [&str; 5] = ["python", "ipython", "torchrun", "pt_", "ray::"];
const OTHER_INTERPRETERS: [&str; 6] = ["java", "R", "Rscript", "julia", "perl", "MATLAB"];
/// A time stands within this many bytes of the start of a line that it stamps.
const STAMP_BYTES: usize = 36;

#[derive(Default)]
pub struct Known<'a> {
    processes: Vec<(Who, ShownBy)>,
    /// Those that SIGKILL ended.
    killed: Vec<&'a Who>,
    /// The lines that say so, in which a wrapper's command may name the program.
    kill_lines: Vec<&'a str>,
    programs: BTreeMap<&'a str, Span>,
    ran: &'a [Ran],
    times: Vec<Time>,
}

struct Time {
    moment: Moment,
    line: Span,
    /// Whose uptime it is.
    host: Option<CompactString>,
}

/// How the process in a row compares with the job's programs.
enum Program {
    Same,
    /// The same interpreter, or nothing to compare.
    Unknown,
    Different(Span),
}

impl<'a> Known<'a> {
    pub fn of(job: &'a Job, ran: &'a [Ran]) -> Self {
        let mut known = Self { ran, ..Self::default() };
        for fold in job.folds.iter().filter(|fold| fold.event.recorded.is_none()) {
            known.note(fold, job);
        }
        for (index, file) in job.files.iter().enumerate().filter(|(_, file)| file.who.pid.is_some()) {
            known.processes.push((file.who.clone(), ShownBy::FileName(index)));
        }
        known
    }

    fn note(&mut self, fold: &'a Fold, job: &Job) {
        let (event, span) = (&fold.event, fold.event.extent.span);
        let first = Span::line(span.file, span.first_line);
        for process in fold.processes.iter().filter(|it| it.who.pid.is_some() || it.who.host.is_some()) {
            let line = Span::line(process.first.file, process.first.first_line);
            self.processes.push((process.who.clone(), ShownBy::Line(line)));
        }
        if event.codes.signal_number() == Some(SIGKILL) && !fold.has_more_processes() {
            self.killed.extend(fold.reporters());
            self.kill_lines
                .extend([&*event.words.headline].into_iter().chain(event.words.message.as_deref()));
        }
        let frames = event.stacks.all.iter().flat_map(|stack| &stack.frames);
        let modules = frames
            .filter_map(|frame| Some((frame.module.as_deref()?, Span::line(span.file, frame.log_line))));
        let python = event.opener().shows.contains(&Software::Python).then_some(PYTHONS[0]);
        for (path, line) in
            event.executable().into_iter().chain(python).map(|path| (path, first)).chain(modules)
        {
            let name = base_name(path);
            let is_launcher =
                LAUNCHERS.iter().any(|it| name.split('.').next() == Some(it)) || name.ends_with(".sh");
            if !is_launcher && !name.contains(".so") && !name.starts_with(['[', '<', '?']) {
                self.programs.entry(name).or_insert(line);
            }
        }
        let is_of_scheduler = event.rule.shows.contains(&Software::Slurm);
        // `*** JOB 4411 ON n7 CANCELLED`
        if is_of_scheduler && let Some((_, rest)) = event.words.headline.split_once(" ON ") {
            let who = Who { host: rest.split(' ').next().map(Into::into), ..Who::default() };
            self.processes.push((who, ShownBy::Line(first)));
        }
        // Any other date may be a build's, or the simulation's own.
        if let Some(text) = job.cited.lines.get(&(first.file, first.first_line))
            && !matches!(event.gist.nature, Nature::Context | Nature::Noise)
            && (event.signs.is_none() || event.signs.as_ref().is_some_and(|signs| signs.work_after == 0))
        {
            let stamp = if is_of_scheduler { text } else { &text[..text.floor_char_boundary(STAMP_BYTES)] };
            self.times.extend(Moment::date_in(stamp).map(|moment| Time { moment, line: first, host: None }));
        }
    }

    /// Takes in a row that is the job's own.
    pub fn learn(&mut self, fold: &Fold, row: &Recorded) {
        let span = fold.event.extent.span;
        let line = Span::line(span.file, span.first_line);
        self.times.extend(row.time.map(|moment| Time { moment, line, host: row.host.clone() }));
    }

    /// The tie that the row's job id or pid gives, if either settles it.
    pub fn by_name(&self, row: &Recorded, ids: &Ids) -> Option<Tie> {
        match ids.compare(row) {
            Likeness::Same(ours) => {
                return Some(Tie {
                    bond: Bond::Own(Shared::Job(ours.id), ours.confidence),
                    evidence: vec![ours.shown_by],
                });
            }
            Likeness::Different(ours) => {
                let mismatch = Mismatch::Job { named: row.jobs[0], ours: ours.id };
                return Some(Tie { bond: Bond::Other(vec![mismatch]), evidence: vec![ours.shown_by] });
            }
            Likeness::Unknown => {}
        }
        let (pid, shown_by) = row.pid.zip(self.with_pid_of(row))?;
        // A pid is used again in time.
        let is_same = match self.program_of(row) {
            Program::Same => true,
            // A wrapper may have become another program by then.
            Program::Different(_) if !self.killed.iter().any(|killed| killed.pid == row.pid) => false,
            _ => self.gap_to(row).is_none_or(|(gap, _)| gap.abs() <= FAR),
        };
        is_same
            .then(|| Tie { bond: Bond::Own(Shared::Pid(pid), Confidence::Proven), evidence: vec![shown_by] })
    }

    /// `is_listed` says whether another row has the job's id.
    pub fn of_scheduler_row(&self, row: &Recorded, ids: &Ids, is_listed: bool) -> Tie {
        if let Some(tie) = self.by_name(row, ids) {
            return tie;
        }
        if let (true, Some(&named), Some(ours)) =
            (is_listed && !ids.leave_open(row), row.jobs.first(), ids.own.first())
        {
            return Tie {
                bond: Bond::Other(vec![Mismatch::Job { named, ours: ours.id }]),
                evidence: vec![ours.shown_by],
            };
        }
        match self.gap_to(row) {
            Some((gap, line)) if gap.abs() > FAR => {
                Tie { bond: Bond::Other(vec![Mismatch::Time(gap)]), evidence: vec![ShownBy::Line(line)] }
            }
            _ => Tie::of(Bond::Unmatched { is_doubted: false }),
        }
    }

    /// A log names only some of its job's pids, hosts and programs, so it takes two doubts to set a row aside.
    pub fn of_kernel_row(&self, row: &Recorded, class: Class, ids: &Ids) -> Tie {
        // A fault of the machine hits every job on it, whichever process met it first.
        let is_of_machine = class == Class::HardwareFault;
        match self.by_name(row, ids) {
            Some(tie) if tie.is_own() || !is_of_machine => return tie,
            _ => {}
        }
        let row =
            &if is_of_machine { Recorded { pid: None, process: None, ..row.clone() } } else { row.clone() };
        let (program, gap) = (self.program_of(row), self.gap_to(row));
        let of_time = gap
            .filter(|(gap, _)| gap.abs() > APART)
            .map(|(gap, line)| (Mismatch::Time(gap), ShownBy::Line(line)));
        let of_program = match (&program, &row.process) {
            (Program::Different(line), Some(name)) if self.with_pid_of(row).is_none() => {
                Some((Mismatch::Program(name.clone()), ShownBy::Line(*line)))
            }
            _ => None,
        };
        let who = Who { pid: row.pid, host: row.host.clone(), ..Who::default() };
        let is_doubted = of_time.is_some()
            || of_program.is_some()
            || (!self.killed.is_empty() && !self.killed.iter().any(|killed| killed.may_be(&who)));
        let of_host = self.doubt_of_host(row);
        let is_elsewhere = of_host.is_some();
        // Another host goes with another pid, so the two are one doubt.
        let of_place = of_host.or_else(|| self.doubt_of_pid(row));
        // So do another program and another pid, since a wrapper's child has both.
        let is_apart = is_elsewhere || of_time.is_some();
        let (mismatches, evidence): (Vec<_>, Vec<_>) =
            [of_time, of_program, of_place].into_iter().flatten().unzip();
        if (is_apart && mismatches.len() > 1) || gap.is_some_and(|(gap, _)| gap.abs() > FAR) {
            return Tie { bond: Bond::Other(mismatches), evidence };
        }
        let shared = match program {
            _ if is_of_machine && !is_elsewhere => Some(Shared::Time),
            Program::Same if !is_doubted => Some(Shared::ProgramAndTime),
            _ => None,
        };
        match shared.zip(gap.filter(|(gap, _)| NEAR.contains(gap))) {
            Some((shared, (_, line))) => {
                Tie { bond: Bond::Own(shared, Confidence::Likely), evidence: vec![ShownBy::Line(line)] }
            }
            None => Tie { bond: Bond::Unmatched { is_doubted }, evidence },
        }
    }

    fn with_pid_of(&self, row: &Recorded) -> Option<ShownBy> {
        let who = Who { pid: row.pid, host: row.host.clone(), ..Who::default() };
        self.processes.iter().find(|(ours, _)| ours.is(&who)).map(|(_, shown_by)| *shown_by)
    }

    fn doubt_of_pid(&self, row: &Recorded) -> Option<(Mismatch, ShownBy)> {
        let (_, shown_by) = self.processes.iter().find(|(who, _)| who.pid.is_some())?;
        self.with_pid_of(row).is_none().then_some((Mismatch::Pid(row.pid?), *shown_by))
    }

    fn doubt_of_host(&self, row: &Recorded) -> Option<(Mismatch, ShownBy)> {
        let host = row.host.as_ref()?;
        let mut ours =
            self.processes.iter().filter_map(|(who, shown_by)| Some((who.host.as_ref()?, *shown_by)));
        let (_, shown_by) = ours.clone().next()?;
        ours.all(|(ours, _)| short_host(ours) != short_host(host))
            .then(|| (Mismatch::Host(host.clone()), shown_by))
    }

    fn program_of(&self, row: &Recorded) -> Program {
        let Some(name) = row.process.as_deref() else { return Program::Unknown };
        let is_python =
            |name: &str| PYTHONS.iter().any(|start| name.starts_with(start)) || name.ends_with(".py");
        let is_named = |ours: &&str| ours[..ours.floor_char_boundary(NAME_BYTES)] == *name;
        // A checker runs the program inside a process of its own name.
        let is_anybodys =
            is_python(name) || OTHER_INTERPRETERS.contains(&name) || name.starts_with("memcheck-");
        let is_ours = self.programs.keys().any(is_named)
            || self.ran.iter().any(|ran| ran.program.detection.knows(name));
        if is_ours && !is_anybodys {
            return Program::Same;
        }
        let may_be_ours = is_ours
            || name.starts_with("memcheck-")
            || LAUNCHERS.contains(&name)
            || self
                .kill_lines
                .iter()
                .any(|line| line.split([' ', '/', '\'', '"']).any(|word| is_named(&word)))
            || (is_python(name) && self.programs.keys().any(|ours| is_python(ours)));
        match self.programs.values().next() {
            Some(&line) if !may_be_ours => Program::Different(line),
            _ => Program::Unknown,
        }
    }

    /// The seconds from the job's nearest time to the row's, and the line that gives the former.
    fn gap_to(&self, row: &Recorded) -> Option<(i64, Span)> {
        let moment = row.time?;
        let is_of_its_node = |time: &Time| time.host == row.host && time.line.file == row.file;
        let on_its_clock =
            self.times.iter().filter(|time| !matches!(moment, Moment::Uptime(_)) || is_of_its_node(time));
        on_its_clock
            .filter_map(|time| Some((moment.since(time.moment)?, time.line)))
            .min_by_key(|(gap, _)| gap.abs())
    }
}

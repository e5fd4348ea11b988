//! Which of several scripts is this job's.

use std::cmp::Reverse;

use super::output_name::{self, Naming};
use crate::job::document::{folder_of, shared_folders};
use crate::job::{Document, Job};
use crate::limits;
use crate::read::script::{Command, Mention, Scheduler, Script};
use crate::text::{Order, base_name};

/// What speaks for a script. The first difference decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Support {
    has_directives: bool,
    /// A shell's message in the log fits the line of it that it names.
    is_quoted: bool,
    naming: Naming,
    /// How many folders lie between it and the nearest log.
    distance: Reverse<usize>,
    /// It runs a program that the log names.
    runs_the_program: bool,
}

/// What the logs show of the script that wrote them.
struct Clues<'a> {
    job: &'a Job,
    logs: Vec<&'a str>,
    mentions: Vec<Mention<'a>>,
    /// Executables and Python scripts.
    programs: Vec<&'a str>,
    /// Whether one of those is what a script would name, and not only a library's file.
    names_a_program: bool,
}

pub struct Choice<'a> {
    pub document: &'a Document,
    /// Whether the log names a program that it does not seem to run.
    pub is_doubtful: bool,
}

struct Candidate<'a> {
    document: &'a Document,
    support: Support,
    /// Whether the log points at it, or it runs the log's program or may do so by way of something else.
    is_linked: bool,
}

pub fn of<'a>(job: &Job, scripts: &[&'a Document]) -> Option<Choice<'a>> {
    let clues = Clues::of(job);
    let all: Vec<_> = scripts.iter().filter_map(|&it| clues.candidate(it)).collect();
    let runner = all.iter().filter(|it| it.support.runs_the_program).max_by_key(|it| it.support.distance);
    let is_outdone = |it: &Candidate| {
        let is_better = |runner: &Candidate| {
            runner.support.distance >= it.support.distance
                && !it.document.text.contains(runner.document.base_name())
        };
        !it.is_linked && runner.is_some_and(is_better)
    };
    let mut left = all.iter().filter(|it| !is_outdone(it));
    let best = left.clone().max_by_key(|it| it.support)?;
    if left.any(|it| it.support == best.support && it.document.text != best.document.text) {
        return None;
    }
    let calls_runner = runner.is_some_and(|it| best.document.text.contains(it.document.base_name()));
    let is_doubtful = !best.is_linked && !calls_runner && clues.names_a_program;
    Some(Choice { document: best.document, is_doubtful })
}

impl<'a> Clues<'a> {
    fn of(job: &'a Job) -> Self {
        let events = || job.folds.iter().map(|fold| &fold.event);
        let outermost = events().filter_map(|event| event.stacks.all.first()?.frames.last()?.file.as_deref());
        let is_own_script = |file: &str| file.ends_with(".py") && !file.contains("/lib");
        let names_a_program =
            events().any(|event| event.executable().is_some()) || outermost.clone().any(is_own_script);
        let programs = events().filter_map(|event| event.executable()).chain(outermost);
        let mentions = events().filter_map(|event| Mention::in_line(&event.words.headline));
        let mut logs: Vec<_> = job.files.iter().map(|file| file.name.as_str()).collect();
        // The scheduler's own output must be among those that are kept, whatever the number of ranks' files.
        logs.order_by(|name| !output_name::is_schedulers(base_name(name)));
        logs.truncate(limits::SCRIPT_CLUES);
        Self {
            job,
            logs,
            names_a_program,
            mentions: mentions.take(limits::SCRIPT_CLUES).collect(),
            programs: programs.take(limits::SCRIPT_CLUES).collect(),
        }
    }

    /// `None` if it cannot be this job's, or nothing suggests that it is.
    fn candidate<'d>(&self, document: &'d Document) -> Option<Candidate<'d>> {
        let script = Script::read(&document.text);
        let is_about_it = |it: &&Mention| it.is_of_job_script() || base_name(it.path) == document.base_name();
        let fits: Vec<_> =
            self.mentions.iter().filter(is_about_it).filter_map(|it| it.fits(&document.text)).collect();
        let naming = output_name::of(&script, document.base_name(), &self.logs);
        if fits.contains(&false) || naming == Naming::Contradicted || self.is_of_another_scheduler(&script) {
            return None;
        }
        let support = Support {
            has_directives: script.scheduler.is_some(),
            is_quoted: !fits.is_empty(),
            naming,
            distance: Reverse(self.logs.iter().map(|log| distance(&document.name, log)).min()?),
            runs_the_program: self.is_program_run_by(&script),
        };
        // A folder beside the log's usually holds another job.
        let is_in_line = self.logs.iter().any(|log| is_above_or_below(&document.name, log));
        let is_plausible = is_in_line && (support.has_directives || support.runs_the_program);
        let is_pointed_at = support.is_quoted || naming == Naming::Chosen;
        let is_linked =
            is_pointed_at || support.runs_the_program || script.commands.iter().any(may_run_anything);
        (is_plausible || is_pointed_at).then_some(Candidate { document, support, is_linked })
    }

    fn is_of_another_scheduler(&self, script: &Script) -> bool {
        let is_shown = |scheduler: Scheduler| self.job.profile.software.contains(&scheduler.software());
        script.scheduler.is_some_and(|own| !is_shown(own) && Scheduler::ALL.into_iter().any(is_shown))
    }

    fn is_program_run_by(&self, script: &Script) -> bool {
        let is_known = |name: &str| {
            self.programs.iter().any(|program| base_name(program) == name)
                || self.job.profile.ran.iter().any(|ran| ran.program.detection.knows(name))
        };
        let mut words = script.commands.iter().filter(|it| it.is_work()).flat_map(|it| &it.words);
        words.any(|word| is_known(base_name(word.text())))
    }
}

/// Whether it starts a shell script, or a program that is not spelt out.
fn may_run_anything(command: &Command) -> bool {
    if !command.is_work() {
        return false;
    }
    let program = command.launch().program;
    let mut start = program.iter().take(2).map(|word| base_name(word.text()));
    program.is_empty()
        || start.any(|it| it.contains('$') || it.ends_with(".sh") || matches!(it, "bash" | "sh"))
}

fn depth(path: &str) -> usize {
    folder_of(path).split('/').filter(|part| !part.is_empty()).count()
}

fn distance(a: &str, b: &str) -> usize {
    depth(a) + depth(b) - 2 * shared_folders(a, b)
}

fn is_above_or_below(a: &str, b: &str) -> bool {
    shared_folders(a, b) == depth(a).min(depth(b))
}

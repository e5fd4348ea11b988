//! What the job script shows about a fault. It is no linter: an insight here speaks only if the packs' advice for
//! this fault is about its [`Setting`], or the message itself is what that mistake leads to.
//!
//! The script may have been edited since the run, or overruled on the command line, so no claim is proven. Nor does
//! any text quote a line of it, since claims are shared.

mod background;
mod environment;
mod gpus;
mod ignored;
mod java;
mod line_ends;
mod memory;
mod mpi4py;
mod preamble;
mod ranks;
mod stack;
mod time;
mod ulimits;
mod went_on;
mod wording;

pub(super) use self::wording::time_value;
use super::{Remark, Statement, Subject};
use crate::diagnose::explain::edit::Edit;
use crate::diagnose::explain::place::Place;
use crate::job::{Called, Scripts};
use crate::knowledge::Setting;
use crate::read::script::{Launcher, Request, Resource, Scheduler, Script};
use crate::report::{Confidence, Step};

const INSIGHTS: [fn(&Scene<'_>) -> Vec<Remark>; 16] = [
    line_ends::remarks,
    preamble::shell,
    preamble::activation,
    preamble::folder,
    background::remarks,
    ulimits::of_address_space,
    ulimits::named_by_message,
    java::remarks,
    memory::remarks,
    time::remarks,
    ranks::remarks,
    gpus::remarks,
    stack::remarks,
    environment::remarks,
    mpi4py::remarks,
    went_on::remarks,
];

pub fn remarks(subject: &Subject<'_>) -> Vec<Remark> {
    let Some(scripts) = &subject.diagnosis.job.scripts else { return Vec::new() };
    let scene = Scene { subject, scripts, script: &scripts.main().script, settings: subject.settings() };
    let remarks = INSIGHTS.iter().flat_map(|insight| insight(&scene));
    remarks.filter_map(|it| if scripts.is_doubtful { hedged(it) } else { Some(it) }).collect()
}

/// A script that may be another job's gets no diff, and displaces none of the usual causes and steps.
fn hedged(remark: Remark) -> Option<Remark> {
    match remark {
        Remark::Cause(cause) | Remark::Settled(cause) => Some(Remark::Hint(cause)),
        Remark::Step(_) | Remark::Aside(_) | Remark::Instead(..) | Remark::Done(_) => None,
        other => Some(other),
    }
}

/// A fault, and the script that it happened in.
struct Scene<'a> {
    subject: &'a Subject<'a>,
    scripts: &'a Scripts,
    /// The job script itself.
    script: &'a Script,
    settings: Vec<Setting>,
}

/// A request, and where it is made.
struct Asked<'a> {
    request: Request,
    place: Place<'a>,
}

impl<'a> Scene<'a> {
    fn is_about(&self, setting: Setting) -> bool {
        self.settings.contains(&setting)
    }

    /// Whether the directives do not show how much of `resources` the job had.
    fn is_unknown(&self, resources: &[Resource]) -> bool {
        self.script.is_heterogeneous || self.scripts.overruled.iter().any(|it| resources.contains(it))
    }

    fn whole(&self) -> Place<'a> {
        Place::whole(&self.scripts.main().document)
    }

    fn line(&self, number: u64) -> Place<'a> {
        Place::new(&self.scripts.main().document, number)
    }

    fn claim(&self, id: &str, text: &str, confidence: Confidence, places: &[Place<'_>]) -> Statement {
        let statement = Statement::new(id, &wording::sentence(text), &[]);
        let confidence = if self.scripts.is_doubtful { Confidence::Possible } else { confidence };
        // No reason for a fault is surer than the fault.
        let confidence = confidence.max(self.subject.finding.confidence);
        statement.rests_on(self.subject.own_lines(), confidence).citing(places.iter().copied())
    }

    /// The failing command, or else the last that may be it.
    fn last_suspect(&self) -> Option<Called<'a>> {
        self.subject.failing.or_else(|| self.scripts.commands().rfind(Called::is_work))
    }

    /// The commands before that one whose effects reach it.
    fn before(&self) -> impl DoubleEndedIterator<Item = Called<'a>> + Clone + use<'a> {
        let suspect = self.last_suspect();
        self.scripts.commands().filter(move |called| {
            suspect.is_some_and(|it| {
                let is_same_shell = match called.command.subshell {
                    None => called.file.shares_shell || called.is_in(it.file),
                    subshell => called.is_in(it.file) && subshell == it.command.subshell,
                };
                called.position < it.position && is_same_shell
            })
        })
    }

    /// How sure it is that one of those ran, and did so before the fault.
    fn confidence_in(&self, earlier: Called<'_>) -> Confidence {
        let is_before_all_work = !self.scripts.commands().take(earlier.position).any(|it| it.is_work());
        if !earlier.command.is_nested && (self.subject.failing.is_some() || is_before_all_work) {
            Confidence::Likely
        } else {
            Confidence::Possible
        }
    }

    fn directive(&self, resources: &[Resource]) -> Option<Asked<'a>> {
        let request = self.script.asked(resources)?;
        Some(Asked { request: request.clone(), place: self.line(request.line) })
    }

    /// The failing `srun`'s own request, unless the job's is as tight.
    fn asked(&self, resources: &[Resource]) -> Option<Asked<'a>> {
        let of_step = self.subject.failing.and_then(|called| Asked::by_srun(called, resources));
        match (self.directive(resources), of_step) {
            (Some(job), Some(step))
                if job.request.resource == step.request.resource
                    && job.request.amount != Some(0)
                    && job.request.amount <= step.request.amount =>
            {
                Some(job)
            }
            (job, step) => step.or(job),
        }
    }

    /// A step that raises `asked` to `amount`, which is written `value`. A step gets no more than its job has, nor
    /// more than its `srun` asks for, so the two are raised together or not at all.
    fn raise(&self, asked: &Asked<'_>, resources: &[Resource], text: &str, amount: u64, value: &str) -> Step {
        let may_have_failed =
            |it: &Called| self.subject.failing.is_none_or(|own| own.position == it.position);
        let mut suspects = self.scripts.commands().filter(may_have_failed);
        let Some(step) = suspects.find_map(|called| Asked::by_srun(called, resources)) else {
            return asked.place.step(text, &asked.changed_to(value));
        };
        let mut edits = Vec::new();
        if let Some(job) = self.directive(resources)
            && job.request.resource == step.request.resource
            && self.subject.failing.is_some()
        {
            // To Slurm, 0 is all that there is.
            for low in
                [job, step].iter().filter(|it| it.request.amount.is_none_or(|had| (1..amount).contains(&had)))
            {
                let is_in_diff = std::ptr::eq(low.place.document, asked.place.document);
                if !is_in_diff || low.request.amount.is_none() || low.request.spot.is_none() {
                    edits.clear();
                    break;
                }
                edits.append(&mut low.changed_to(value));
            }
        }
        asked.place.step(format!("{text} Both the job and its `srun` must ask for enough."), &edits)
    }

    /// A new directive for the header.
    fn added(&self, scheduler: Scheduler, options: &str) -> Edit {
        Edit::InsertAfter(self.script.header_end, format!("#{} {options}", scheduler.mark()))
    }
}

impl<'a> Asked<'a> {
    /// What this command's `srun` asks for itself.
    fn by_srun(called: Called<'a>, resources: &[Resource]) -> Option<Self> {
        let launch = called.command.launch();
        let request = launch.asked(resources).filter(|it| it.amount != Some(0))?.clone();
        let place = Place::new(&called.file.document, request.line);
        (launch.launcher == Some(Launcher::Srun)).then_some(Self { request, place })
    }

    /// No edit if the value comes from a variable.
    fn changed_to(&self, value: impl ToString) -> Vec<Edit> {
        Vec::from_iter(self.request.spot.clone().map(|spot| Edit::Replace(spot, value.to_string())))
    }
}

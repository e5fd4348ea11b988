//! What an insight or a piece of advice may look at.

use super::application;
use super::known_bug::KnownBug;
use super::place::Place;
use super::stall::Stall;
use super::symptom::KnownSymptom;
use crate::diagnose::course::Course;
use crate::diagnose::{Case, Diagnosis};
use crate::job::{Called, Ran};
use crate::knowledge::{Condition, Software, Trait};
use crate::read::Event;
use crate::report::{Class, Device, Finding, Frame, Owner, Party, Span, StackKind};
use crate::text::base_name;

const FORTRAN_FILES: [&str; 5] = [".f90", ".f", ".f95", ".f03", ".f08"];

/// The case being written up, and what surrounds it.
pub struct Subject<'a> {
    pub case: &'a Case,
    /// Other reports of the same death.
    pub echoes: &'a [&'a Case],
    /// All of it but its causes, notes and steps.
    pub finding: &'a Finding,
    pub stall: Option<&'a Stall<'a>>,
    pub course: &'a Course<'a>,
    pub known_bug: Option<&'a KnownBug<'a>>,
    pub symptom: Option<KnownSymptom<'a>>,
    /// The application that was running.
    pub application: Option<&'a Ran>,
    /// The command of the job's script that it came from.
    pub failing: Option<Called<'a>>,
    /// The line that its listing shows.
    pub place: Option<Place<'a>>,
    pub diagnosis: Diagnosis<'a>,
}

impl<'a> Subject<'a> {
    pub fn event(&self) -> &'a Event {
        self.case.event()
    }

    pub fn with_echoes(&self) -> impl Iterator<Item = &'a Case> + use<'a> {
        [self.case].into_iter().chain(self.echoes.iter().copied())
    }

    pub fn frames_with_echoes(&self) -> impl Iterator<Item = &'a Frame> + use<'a> {
        self.with_echoes().flat_map(|case| &case.stacks).flat_map(|stack| &stack.frames)
    }

    /// The first run of the report's own lines.
    pub fn own_lines(&self) -> &'a [Span] {
        &self.event().extent.lines[..1]
    }

    /// A line in the report's file.
    pub fn line(&self, number: u64) -> Span {
        Span::line(self.event().extent.span.file, number)
    }

    /// The executable that failed.
    pub fn program(&self) -> Option<String> {
        let mut modules = self
            .frames_with_echoes()
            .filter(|frame| frame.owner == Owner::User)
            .filter_map(|frame| frame.location.module.as_deref());
        let in_stack =
            modules.find(|module| !base_name(module).contains(".so") && !module.starts_with("lib"));
        let in_message = self.with_echoes().find_map(|case| case.event().fact("program"));
        let name = in_message.or(self.diagnosis.job.profile.program.as_deref()).or(in_stack)?;
        if application::is_runner(name) {
            return None;
        }
        Some(if name.contains(['/', '\\']) { name.to_owned() } else { format!("./{name}") })
    }

    /// A fact of the report, or a group of its symptom's pattern.
    pub fn fact(&self, name: &str) -> Option<String> {
        let of_symptom = || {
            let mut fields = self.symptom?.symptom.pattern.as_ref()?.fields(self.event().text())?;
            fields.find(|(group, _)| *group == name).map(|(_, value)| value)
        };
        self.event().fact(name).or_else(of_symptom).map(str::to_owned)
    }

    pub fn meets(&self, when: &[Condition], unless: &[Condition]) -> bool {
        when.iter().all(|&condition| self.is(condition))
            && !unless.iter().any(|&condition| self.is(condition))
    }

    pub fn is(&self, condition: Condition) -> bool {
        let (finding, rule) = (self.finding, self.case.rule());
        let uses = |software| self.diagnosis.uses(software);
        let frames = || finding.stacks.iter().flat_map(|stack| &stack.frames);
        match condition {
            Condition::Gpu => finding.device == Device::Gpu,
            Condition::Amd => uses(Software::Rocm) || self.event().names_rocm(),
            Condition::Nvidia => !self.is(Condition::Amd) && !uses(Software::Sycl),
            Condition::Hcc => self.event().gpu.dispatches.iter().any(|dispatch| dispatch.is_hcc),
            Condition::Cuda => uses(Software::Cuda),
            Condition::Mpi => {
                uses(Software::Mpi)
                    || frames().any(|frame| self.diagnosis.knowledge.is_inside(frame, Software::Mpi))
            }
            Condition::Slurm => uses(Software::Slurm),
            Condition::Pbs => uses(Software::Pbs),
            Condition::Lsf => uses(Software::Lsf),
            Condition::Python => {
                [rule, self.event().opener()].iter().any(|it| it.shows.contains(&Software::Python))
                    || self.has_source_in(&[".py"])
            }
            Condition::Intel => uses(Software::IntelFortran),
            Condition::Fortran => uses(Software::Fortran) || self.has_source_in(&FORTRAN_FILES),
            Condition::Java => {
                self.event().opener().shows.contains(&Software::Java)
                    || self.has_source_in(&[".java", ".scala"])
            }
            Condition::Pytorch => uses(Software::Pytorch),
            Condition::Container => uses(Software::Container),
            // Whoever runs a program under a checker is working on it.
            Condition::Installed => {
                !self.is(Condition::Checked)
                    && (self.finding.application.is_some() || self.has_installed_program())
            }
            Condition::Stated => {
                finding.class == Class::Abort
                    && self.event().words.message.is_some()
                    && !self.case.gives_no_reason()
            }
            Condition::Checked => rule.shows.contains(&Software::Checker),
            Condition::Valgrind => rule.shows.contains(&Software::Valgrind),
            Condition::Line => finding.blames_a_line(),
            Condition::Stack => !finding.stacks.is_empty(),
            Condition::Origin => finding.stacks.iter().any(|stack| stack.kind == StackKind::Origin),
            Condition::Core => self.with_echoes().any(|case| case.event().core.is_some()),
            Condition::Host => finding.host.is_some(),
            Condition::Indexed => {
                finding.class == Class::OutOfBounds && finding.blames_a_line() && !rule.is(Trait::Guard)
            }
        }
    }

    fn has_installed_program(&self) -> bool {
        if self.finding.blames_a_line() || self.is(Condition::Python) {
            return false;
        }
        if self.application.is_some() {
            return true;
        }
        let Some(program) = self.program() else { return false };
        let knowledge = self.diagnosis.knowledge;
        let lists = &knowledge.tables.lists;
        let mut prefixes =
            knowledge.software_paths.iter().chain(&lists.system_prefixes).chain(&lists.software_prefixes);
        prefixes.any(|prefix| program.starts_with(prefix))
            || lists.package_folders.iter().any(|folder| program.contains(folder))
    }

    fn has_source_in(&self, endings: &[&str]) -> bool {
        let places = self.finding.stacks.iter().flat_map(|stack| &stack.frames).map(|frame| &frame.location);
        let mut files = places.chain(&self.finding.blame).filter_map(|place| place.file.as_deref());
        files.any(|file| endings.iter().any(|ending| file.to_ascii_lowercase().ends_with(ending)))
    }
}

impl Finding {
    pub(super) fn party(&self) -> Option<Party> {
        self.responsibility.as_ref().map(|whose| whose.party)
    }

    pub(super) fn blames_a_line(&self) -> bool {
        self.blame.as_ref().is_some_and(|blame| blame.line.is_some())
    }
}

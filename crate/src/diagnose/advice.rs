//! What to run next, with this log's program, job and addresses filled in.

use super::insights::Subject;
use super::ownership::{interrupted, library_named};
use super::title::fill;
use super::{Case, Diagnosis};
use crate::knowledge::builtin;
use crate::report::{Class, Device, Finding, Frame, Owner, StackKind, Step};
use crate::stack::{RawFrame, Style};
use crate::symbols::addr2line_steps;
use crate::text::{base_name, code, shell_word};

/// More steps than this are not read.
const STEPS: usize = 5;

pub fn add(subject: &Subject<'_>, finding: &mut Finding) {
    let (case, diagnosis) = (subject.case, subject.diagnosis);
    let (event, rule) = (case.event(), &case.event().rule);
    let program = program(subject);
    let value = |name: &str| match name {
        "program" => Some(program.clone().unwrap_or_else(|| "YOUR_PROGRAM".to_owned())),
        "script" => Some(script(finding).unwrap_or("YOUR_SCRIPT").to_owned()),
        "job" => Some(diagnosis.fact("job").unwrap_or("JOB_ID").to_owned()),
        "host" => Some(finding.host.clone().unwrap_or_else(|| "THE_NODE".to_owned())),
        _ => event.fact(name).map(str::to_owned),
    };
    // A word from the log must not become an option either.
    let word = |name: &str| {
        value(name).map(|text| shell_word(&if text.starts_with('-') { format!("./{text}") } else { text }))
    };
    let step = |text: &str, command: &Option<String>| Step {
        text: fill(text, |name| value(name).map(|text| code(&text))).unwrap_or_else(|| text.to_owned()),
        command: command.as_ref().and_then(|command| fill(command, word)),
        ..Step::default()
    };
    let mut steps = Vec::new();
    if !rule.advice.is_empty() || rule.command.is_some() || rule.url.is_some() {
        steps.push(Step {
            url: rule.url.clone(),
            group: rule.group.clone(),
            ..step(&rule.advice, &rule.command)
        });
    }
    if finding.blame.as_ref().is_none_or(|blame| blame.line.is_none()) {
        steps.extend(
            subject
                .with_echoes()
                .map(|case| address_steps(case, program.as_deref()))
                .find(|steps| !steps.is_empty())
                .into_iter()
                .flatten()
                .take(2),
        );
    }
    // Nothing on the user's line is wrong if the bug is a library's.
    let is_known_bug = finding.causes.iter().any(|cause| cause.url.is_some());
    let of_error = event.gpu_error.map(|error| &error.steps).filter(|steps| !steps.is_empty());
    let of_rule = Some(&rule.steps).filter(|steps| !steps.is_empty() || !rule.advice.is_empty());
    let ids = of_error.or(of_rule).or(builtin().classes.get(&case.class).map(|class| &class.steps));
    let holds = |condition: &String| {
        condition.strip_prefix('!').map_or_else(
            || is_true(condition, subject, finding),
            |negated| !is_true(negated, subject, finding),
        )
    };
    let general = ids
        .into_iter()
        .flatten()
        .filter_map(|id| builtin().steps.get(id))
        .filter(|advice| advice.when.iter().all(holds) && (advice.command.is_some() || !is_known_bug));
    steps.extend(general.map(|advice| step(&advice.text, &advice.command)));
    let site = diagnosis.context.site;
    let local =
        site.advice.get(&case.class).map(|note| Step { group: Some(site.label()), ..step(note, &None) });
    finding.next.extend(steps);
    finding.next.truncate(STEPS);
    finding.next.extend(local);
}

/// The executable that failed.
fn program(subject: &Subject<'_>) -> Option<String> {
    let frames = subject.with_echoes().flat_map(|case| &case.stacks).flat_map(|stack| &stack.frames);
    let modules = frames
        .filter(|frame| frame.owner == Owner::User)
        .filter_map(|frame| frame.location.module.as_deref());
    let executable =
        modules.into_iter().find(|module| !base_name(module).contains(".so") && !module.starts_with("lib"));
    let named = subject
        .with_echoes()
        .find_map(|case| case.event().fact("program"))
        .or_else(|| subject.diagnosis.fact("program"));
    let name = named.or(executable).filter(|name| {
        !["valgrind", "python", "mpirun", "srun", "gdb"].iter().any(|tool| base_name(name).starts_with(tool))
    })?;
    Some(if name.contains(['/', '\\']) { name.to_owned() } else { format!("./{name}") })
}

fn script(finding: &Finding) -> Option<&str> {
    let outermost = finding.stacks.first()?.frames.iter().rfind(|frame| frame.owner == Owner::User)?;
    outermost.location.file.as_deref().filter(|file| file.ends_with(".py"))
}

/// The user's frames in the faulting stack that have no line, and whether a signal interrupted each.
pub fn bare_frames<'a>(case: &'a Case<'_>) -> Vec<(&'a RawFrame, &'a Frame, bool)> {
    let Some((raw, stack)) =
        case.raw_stacks.first().zip(case.stacks.first()).filter(|(raw, _)| raw.kind == StackKind::Fault)
    else {
        return Vec::new();
    };
    let at_signal = interrupted(&raw.frames, case.is_after_signal());
    // A frame with no module at all, in the first 4 GB, is in an executable that is not position-independent.
    let in_executable = |raw: &RawFrame| {
        matches!(raw.style, Style::Gfortran)
            && raw.address.is_some_and(|address| (0x40_0000..1 << 32).contains(&address))
    };
    let is_wanted = |raw: &RawFrame, frame: &Frame| {
        raw.line.is_none()
            && !raw.on_gpu
            && (frame.owner == Owner::User || (frame.owner == Owner::Unknown && in_executable(raw)))
    };
    let frames = raw.frames.iter().zip(&stack.frames).enumerate();
    frames
        .filter(|(_, (raw, frame))| is_wanted(raw, frame))
        .map(|(index, (raw, frame))| (raw, frame, at_signal == Some(index)))
        .collect()
}

fn address_steps(case: &Case<'_>, program: Option<&str>) -> Vec<Step> {
    let frames: Vec<_> = bare_frames(case).into_iter().map(|(raw, _, at_signal)| (raw, at_signal)).collect();
    addr2line_steps(&frames, case.map.map(|(_, map)| map), program)
}

/// Whether any tool, version or library in the log has one of these words in its name.
pub fn mentions(diagnosis: &Diagnosis<'_>, words: &[&str]) -> bool {
    let tools = diagnosis.job.folds.iter().map(|fold| fold.event.rule.tool.as_str());
    let frames = diagnosis.cases.iter().take(8).flat_map(|case| &case.stacks).flat_map(|stack| &stack.frames);
    let names = tools
        .chain(diagnosis.environment.iter().map(|component| component.name.as_str()))
        .chain(frames.filter_map(|frame| frame.library.as_deref()));
    names.into_iter().any(|name| words.iter().any(|word| name.contains(word)))
}

/// The conditions that a step's `when` may name.
pub fn is_true(condition: &str, subject: &Subject<'_>, finding: &Finding) -> bool {
    let (event, diagnosis) = (subject.case.event(), subject.diagnosis);
    let frames = || finding.stacks.iter().flat_map(|stack| &stack.frames);
    let in_language = |endings: &[&str]| {
        let files = frames()
            .map(|frame| &frame.location)
            .chain(&finding.blame)
            .filter_map(|place| place.file.as_deref());
        files.into_iter().any(|file| endings.iter().any(|ending| file.to_ascii_lowercase().ends_with(ending)))
    };
    let says = |words: &[&str]| {
        words.iter().any(|word| {
            event.headline.contains(word)
                || event.message.as_ref().is_some_and(|message| message.contains(word))
        })
    };
    let amd =
        || mentions(diagnosis, &["ROC", "amdgpu", "HIP "]) || says(&["HIP", "hipError", "hipMalloc", "ROCm"]);
    match condition {
        "gpu" => finding.device == Device::Gpu,
        "amd" => amd(),
        "nvidia" => !amd() && !mentions(diagnosis, &["Level Zero", "SYCL"]),
        "hcc" => event
            .dispatches
            .iter()
            .flat_map(|dispatch| &dispatch.lines)
            .any(|quote| quote.text.contains("hcc-") || quote.text.contains("hip-api")),
        "cuda" => mentions(diagnosis, &["CUDA", "cuda-memcheck"]),
        "mpi" => {
            mentions(diagnosis, &["MPI", "UCX"])
                || frames().filter_map(library_named).any(|library| library.mpi)
        }
        "slurm" => mentions(diagnosis, &["Slurm"]),
        "pbs" => mentions(diagnosis, &["PBS"]),
        "lsf" => mentions(diagnosis, &["LSF"]),
        "python" => in_language(&[".py"]) || finding.tool == "Python",
        "intel" => mentions(diagnosis, &["Intel Fortran"]),
        "fortran" => in_language(&[".f90", ".f", ".f95", ".f03", ".f08"]) || mentions(diagnosis, &["ortran"]),
        "checked" => ["Valgrind", "anitizer"].iter().any(|tool| finding.tool.contains(tool)),
        "valgrind" => finding.tool == "Valgrind",
        "line" => finding.blame.as_ref().is_some_and(|blame| blame.line.is_some()),
        "stack" => !finding.stacks.is_empty(),
        "origin" => finding.stacks.iter().any(|stack| stack.kind == StackKind::Origin),
        "host" => finding.host.is_some(),
        "indexed" => {
            finding.class == Class::OutOfBounds
                && finding.tool != "glibc"
                && finding.blame.as_ref().is_some_and(|blame| blame.line.is_some())
        }
        _ => panic!("no condition {condition}"),
    }
}

//! A Python exception on one rank that left the others waiting until the time limit.

use super::{Confidence, Edit, Launcher, Place, Remark, Scene};
use crate::knowledge::Condition;
use crate::report::{Class, Role};
use crate::text::base_name;

const MANUAL: &str = "https://mpi4py.readthedocs.io/en/stable/mpi4py.run.html";

pub fn remarks(scene: &Scene<'_>) -> Vec<Remark> {
    hung_after_exception(scene).unwrap_or_default()
}

fn hung_after_exception(scene: &Scene<'_>) -> Option<Vec<Remark>> {
    let (subject, called) = (scene.subject, scene.subject.failing?);
    let mut cases = subject.diagnosis.cases.iter();
    let ran_out_of_time = cases.any(|case| case.class == Class::TimeLimit && case.role == Role::Consequence);
    let is_exception = subject.is(Condition::Python) && subject.event().fact("exception").is_some();
    if subject.finding.role != Role::Primary || !is_exception || !ran_out_of_time {
        return None;
    }
    let launch = called.command.launch();
    let (Some(Launcher::Mpi | Launcher::Srun), [python, rest @ ..]) = (launch.launcher, launch.program)
    else {
        return None;
    };
    let script = rest.iter().find(|word| word.text() != "-u").filter(|word| word.text().ends_with(".py"))?;
    let mut sources = subject.diagnosis.job.documents.iter();
    let uses_mpi4py =
        sources.any(|it| it.base_name() == base_name(script.text()) && it.text.contains("mpi4py"));
    if !base_name(python.text()).starts_with("python") || !uses_mpi4py {
        return None;
    }
    let place = Place::of(called);
    let note = format!(
        "The job then hung until its time limit: as {place} starts Python, an exception on one rank does not stop the others."
    );
    let edits =
        script.spot("", &script.raw).map(|spot| Edit::Replace(spot, format!("-m mpi4py {}", script.raw)));
    let text = "Besides mending the exception, start the script with `python -m mpi4py`, so that one ends the whole job at once.";
    let mut step = place.step(text, edits.as_slice());
    step.url = Some(MANUAL.to_owned());
    Some(vec![
        Remark::Note(scene.claim("script-mpi4py", &note, Confidence::Likely, &[place])),
        Remark::Step(step),
    ])
}

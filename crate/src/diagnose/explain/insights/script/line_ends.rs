//! A script with Windows line endings, when the shell's complaint is of the kind that they cause.

use super::{Confidence, Place, Remark, Scene, Setting};
use crate::text::{listed, shell_argument};

pub fn remarks(scene: &Scene<'_>) -> Vec<Remark> {
    // Mail may have changed the line ends on the way here, so they prove nothing alone.
    let event = scene.subject.event();
    if !scene.is_about(Setting::LineEnds) && !event.says("\\r'") && !event.says("^M") {
        return Vec::new();
    }
    let files = scene.scripts.files.iter().filter(|file| file.script.has_crlf);
    let places: Vec<_> = files.map(|file| Place::whole(&file.document)).collect();
    let Some(first) = places.first() else { return Vec::new() };
    let names: Vec<_> = places.iter().map(Place::to_string).collect();
    let cause = format!(
        "The lines of {} end in CRLF, as on Windows. The shell takes the carriage return as part of each line's last word.",
        listed(&names)
    );
    let arguments: Vec<_> = places.iter().map(|place| shell_argument(place.document.base_name())).collect();
    let mut step = first.step(
        format!("Convert {} to Unix line endings, and save with those from now on.", listed(&names)),
        &[],
    );
    step.command = Some(format!("sed -i 's/\\r$//' {}", arguments.join(" ")));
    vec![
        Remark::Settled(scene.claim("script-line-ends", &cause, Confidence::Likely, &places)),
        Remark::Step(step),
        Remark::Done(Setting::LineEnds),
    ]
}

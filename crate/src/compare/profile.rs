//! What is known of each run as a whole: the versions that it reveals, its size and its nodes.

use super::change::{Change, Kind, went};
use super::judge::host_type;
use super::pairing::Pairing;
use crate::job::Job;
use crate::knowledge::Topic;
use crate::report::Component;

pub fn changes(good: &Job, ours: &Job, pairing: &Pairing<'_>, all: &mut Vec<Change>) {
    let (before, now) = (&good.profile.components, &ours.profile.components);
    for new in now {
        // `4.1` may be `4.1.6`.
        let may_be_same =
            |old: &Component| old.version.split('.').zip(new.version.split('.')).all(|(old, new)| old == new);
        let namesakes = || before.iter().filter(|old| old.name == new.name);
        if let Some(old) = namesakes().next()
            && !namesakes().any(may_be_same)
        {
            let text = went(&new.name, &old.version, &new.version);
            let (at, good_at) = (new.evidence.first().copied(), old.evidence.first().copied());
            let values = Some((old.version.clone(), new.version.clone()));
            all.push(Change { values, bonus: 1, ..Change::new(Kind::Version, text, &new.name, at, good_at) });
        }
    }
    if let (Some(old), Some(new)) = (good.profile.world_size, ours.profile.world_size) {
        let at = |job: &Job| job.telling(Topic::WorldSize).next().map(|fold| fold.event.extent.span);
        if old != new && all.iter().all(|change| change.kind != Kind::Parallelism) {
            let text = went("The number of ranks", &old.to_string(), &new.to_string());
            all.push(Change::new(Kind::Parallelism, text, "ranks", at(ours), at(good)));
        }
    }
    if let (Some((old_row, old)), Some((new_row, new))) = (&pairing.good.host, &pairing.ours.host)
        && host_type(old) != host_type(new)
        && all.iter().all(|change| change.kind != Kind::Hardware)
    {
        let text = went("The node, which by its name is of another type,", old, new);
        let (at, good_at) = (pairing.ours.rows[*new_row].at, pairing.good.rows[*old_row].at);
        all.push(Change::new(Kind::Hardware, text, "node", Some(at), Some(good_at)));
    }
}

//! Compares the runs' job scripts, and their inputs of one name.

use super::pairing::Pairing;
use super::ranking::Ranking;
use super::sample::Sample;
use super::{unpaired, values};
use crate::job::{Document, Job};
use crate::limits;
use crate::report::FileRole;

pub fn compare(job: &Job, good: &Job, ranking: &mut Ranking<'_>) {
    let (ours, theirs) = (&job.documents, &good.documents);
    let script_of = |job: &Job| job.scripts.as_ref().map(|scripts| scripts.main().document.name.clone());
    let (our_script, their_script) = (script_of(job), script_of(good));
    let pairs = ours.iter().filter(|new| new.role != FileRole::Source).filter_map(|new| {
        // Documents come nearest to the logs first, and a later one of a name is another run's.
        let is_namesake = |old: &&Document| old.base_name() == new.base_name();
        let is_both_script = |old: &&Document| {
            our_script.as_ref() == Some(&new.name) && their_script.as_ref() == Some(&old.name)
        };
        if ours.iter().find(is_namesake).is_some_and(|first| first.name != new.name) {
            return None;
        }
        let old = theirs.iter().find(is_both_script).or_else(|| theirs.iter().find(is_namesake))?;
        (old.text != new.text).then_some((old, new))
    });
    for (old, new) in pairs.take(limits::COMPARED_DOCUMENTS) {
        let (before, now, mut changes) = (Sample::of_document(old), Sample::of_document(new), Vec::new());
        let pairing = Pairing::of(&before, &now, &|_| false);
        values::changes(&pairing, None, &mut changes);
        unpaired::changes(&pairing, &|_| true, &|_| true, &mut changes);
        ranking.add_of_documents(changes, old, new);
    }
}

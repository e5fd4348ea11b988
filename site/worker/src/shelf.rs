//! Holds the jobs of a tab's history. The page alone decides which are held, and which is on show.

use firstfault_protocol::{JobId, Show};

pub struct Shelf<Job> {
    held: Vec<(JobId, Job)>,
    on_show: Option<JobId>,
    /// The job last made, until the page gives it an id. If it was cancelled too late, the page never does.
    pub fresh: Option<Job>,
}

impl<Job> Shelf<Job> {
    pub const EMPTY: Self = Self { held: Vec::new(), on_show: None, fresh: None };

    pub fn get(&mut self, wanted: JobId) -> Option<&mut Job> {
        self.held.iter_mut().find(|(id, _)| *id == wanted).map(|(_, job)| job)
    }

    pub fn on_show(&mut self) -> Option<&mut Job> {
        self.get(self.on_show?)
    }

    pub fn show(&mut self, Show { job, is_fresh, held }: Show) {
        self.held.retain(|(id, _)| held.contains(id) && !(is_fresh && *id == job));
        if let Some(fresh) = self.fresh.take()
            && is_fresh
        {
            self.held.push((job, fresh));
        }
        self.on_show = Some(job);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holds_only_what_the_page_names() {
        let mut shelf = Shelf::EMPTY;
        let mut show = |fresh, job, is_fresh, held: &[u64]| {
            shelf.fresh = fresh;
            shelf.show(Show { job: JobId(job), is_fresh, held: held.iter().copied().map(JobId).collect() });
            shelf.on_show().copied()
        };
        assert_eq!(show(Some("first"), 1, true, &[1]), Some("first"));
        assert_eq!(show(Some("second"), 2, true, &[1, 2]), Some("second"));
        assert_eq!(show(Some("cancelled"), 1, false, &[1]), Some("first"));
        assert_eq!(show(None, 2, false, &[1]), None);
    }
}

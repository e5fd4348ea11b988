//! Serves the views, which the core builds.

use firstfault::internal::views::{self, View};
use firstfault_protocol::{Diagnosis, Explore, Failure, ToggleDisowned};

use crate::Serve;
use crate::job::{diagnosis, with_job};
use crate::task::Task;

impl Serve for Explore {
    async fn serve(self, _: &Task) -> Result<Vec<View>, Failure> {
        with_job(|job| views::views(&job.analysis, &job.report(), self.finding))
    }
}

impl Serve for ToggleDisowned {
    async fn serve(self, _: &Task) -> Result<Diagnosis, Failure> {
        with_job(|job| views::toggle_disowned(&mut job.analysis, &self.key))?;
        diagnosis()
    }
}

//! Shares the current job, and opens links.

mod learning;

use std::rc::Rc;

use firstfault::internal::share::{Opened, Share};
use firstfault::report::Span;
use firstfault_protocol::{Diagnosis, Failure, OpenLink, PrepareShare};

pub use self::learning::{Studied, forget_learnt};
use crate::Serve;
use crate::job::{Job, site};
use crate::task::Task;
use crate::text::Text;

impl Serve for OpenLink {
    async fn serve(self, _: &Task) -> Result<Diagnosis, Failure> {
        let (link, analysis) = Opened::new(&self.fragment, &site()).map_err(refusal)?;
        let report = link.report(&analysis);
        let text = |file| {
            let lines = report.text_of(Span::new(file, 1, u64::MAX));
            Rc::new(Text::Sparse(lines.iter().map(|kept| (kept.line, kept.text.clone())).collect()))
        };
        let texts = (0..report.files.len()).map(text).collect();
        Ok(Job { analysis, texts, link: Some(link) }.install())
    }
}

impl Serve for PrepareShare {
    async fn serve(self, task: &Task) -> Result<Share, Failure> {
        let job = Studied::job_on_show(task).await?;
        Share::new(&job.report, &job.learnt, &self.0, &site()).map_err(refusal)
    }
}

fn refusal(why: impl ToString) -> Failure {
    Failure::Refused(why.to_string())
}

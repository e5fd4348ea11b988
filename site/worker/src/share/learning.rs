//! Reads a job's whole text for its private values, once, when it is first shared.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::rc::{Rc, Weak};

use firstfault::Report;
use firstfault::internal::share::{Learner, Learnt, Opened};
use firstfault_protocol::{Failure, LineRange};

use crate::job::{good_texts, site, with_job};
use crate::task::Task;
use crate::text::Text;

thread_local! {
    /// What was learnt last, and from which texts. Each click in the Share dialog needs it again.
    static LAST: RefCell<(Vec<Weak<Text>>, Rc<Learnt>)> = RefCell::default();
}

/// For when a job has more to learn from than its logs: a good run, or documents to compare.
pub fn forget_learnt() {
    LAST.take();
}

/// The job on show, ready to be redacted.
pub struct Studied {
    pub report: Report,
    pub learnt: Rc<Learnt>,
    texts: Vec<Rc<Text>>,
}

impl Studied {
    pub async fn job_on_show(task: &Task) -> Result<Self, Failure> {
        let (report, texts, link) =
            with_job(|job| (job.report(), job.texts.clone(), job.link.as_ref().map(Opened::replaced)))?;
        let (last_texts, learnt) = LAST.with_borrow(Clone::clone);
        let mut studied = Self { report, learnt, texts };
        let is_same = last_texts.iter().map(Weak::as_ptr).eq(studied.texts.iter().map(Rc::as_ptr));
        if is_same && !last_texts.is_empty() {
            return Ok(studied);
        }
        let mut learner = Learner::new(&site());
        with_job(|job| learner.learn_good_run(&job.analysis))?;
        let mut unread: u64 = studied.report.files.iter().map(|file| file.lines).sum();
        let mut learn = |_, _, raw: &str| {
            learner.learn(raw);
            unread = unread.saturating_sub(1);
        };
        match studied.scan(task, &mut learn).await {
            Ok(()) | Err(Failure::Unreadable(_)) => {}
            Err(failure) => return Err(failure),
        }
        let mut is_partial = unread > 0 && link.is_none();
        let mut learn = |_, raw: &str| {
            learner.learn(raw);
            ControlFlow::Continue(())
        };
        for text in good_texts() {
            match text.scan(LineRange { first: 1, last: u64::MAX }, task, &mut learn).await {
                Err(Failure::Unreadable(_)) => is_partial = true,
                scanned => scanned?,
            }
        }
        let mut learnt = learner.finish();
        learnt.is_partial = is_partial;
        learnt.replaced_before = link.flatten().unwrap_or_default();
        studied.learnt = Rc::new(learnt);
        LAST.set((studied.texts.iter().map(Rc::downgrade).collect(), studied.learnt.clone()));
        Ok(studied)
    }

    /// Visits every line that the job holds, with its file's index and its own number.
    pub async fn scan(&self, task: &Task, visit: &mut dyn FnMut(usize, u64, &str)) -> Result<(), Failure> {
        for (index, (text, file)) in self.texts.iter().zip(&self.report.files).enumerate() {
            if file.lines == 0 {
                continue;
            }
            let mut visit_line = |line, raw: &str| {
                visit(index, line, raw);
                ControlFlow::Continue(())
            };
            text.scan(LineRange { first: 1, last: file.lines }, task, &mut visit_line).await?;
        }
        Ok(())
    }
}

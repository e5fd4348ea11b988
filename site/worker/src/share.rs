//! Shares the current job, and opens links.

use std::fmt::Write;
use std::ops::ControlFlow;
use std::rc::Rc;

use firstfault::Report;
use firstfault::internal::display_text;
use firstfault::internal::share::{Opened, Redactor, Share};
use firstfault::report::Span;
use firstfault_protocol::{Diagnosis, Export, Failure, Format, LineRange, OpenLink, PrepareShare};
use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use crate::Serve;
use crate::job::{Job, site, with_job};
use crate::task::Task;
use crate::text::Text;

/// Text is handed to the browser in pieces of this size, so that a large log is never in the worker's memory.
const PIECE_BYTES: usize = 4 << 20;

// From `site/js/worker.js`.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = handOver)]
    fn hand_over(file: &Blob);
}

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
    async fn serve(self, _: &Task) -> Result<Share, Failure> {
        Share::new(&with_job(|job| job.report())?, &self.0, &site()).map_err(refusal)
    }
}

impl Serve for Export {
    async fn serve(self, task: &Task) -> Result<(), Failure> {
        let (report, texts) = with_job(|job| (job.report(), job.texts.clone()))?;
        let mut redactor = Redactor::for_report(&report, &self.redaction, &site());
        let mut file = Pieces::default();
        match self.format {
            Format::Json => {
                file.text =
                    serde_json::to_string(&redactor.redact_report(&report)).expect("plain data") + "\n"
            }
            Format::Log => write_log(&report, &texts, &mut redactor, &mut file, task).await?,
        }
        let file = file.whole().ok_or_else(|| refusal("The browser has no room for a file of this size."))?;
        hand_over(&file);
        Ok(())
    }
}

async fn write_log(
    report: &Report,
    texts: &[Rc<Text>],
    redactor: &mut Redactor,
    out: &mut Pieces,
    task: &Task,
) -> Result<(), Failure> {
    let files = || texts.iter().zip(&report.files).filter(|(_, file)| file.lines > 0);
    // A name may occur long before the line that gives it away, so the log is read twice.
    for (text, file) in files() {
        let mut learn = |_, raw: &str| {
            redactor.learn(&display_text(raw));
            ControlFlow::Continue(())
        };
        text.scan(LineRange { first: 1, last: file.lines }, task, &mut learn).await?;
    }
    for (text, file) in files() {
        if texts.len() > 1 {
            out.line(&format!("==> {} <==", redactor.redact(&file.name).text));
        }
        let mut last = 0;
        let mut write = |line, raw: &str| {
            out.gap(line - last - 1);
            out.line(&redactor.redact(&display_text(raw)).text);
            last = line;
            ControlFlow::Continue(())
        };
        text.scan(LineRange { first: 1, last: file.lines }, task, &mut write).await?;
        out.gap(file.lines - last);
    }
    Ok(())
}

/// A file that is being written.
#[derive(Default)]
struct Pieces {
    /// `None` for a piece that the browser refused.
    done: Vec<Option<Blob>>,
    text: String,
}

impl Pieces {
    fn line(&mut self, line: &str) {
        self.text.extend([line, "\n"]);
        if self.text.len() >= PIECE_BYTES {
            self.flush();
        }
    }

    /// Marks the lines that a link did not hold.
    fn gap(&mut self, lines: u64) {
        if lines > 0 {
            let _ = writeln!(self.text, "[lines left out: {lines}]");
        }
    }

    fn flush(&mut self) {
        self.done.push(Blob::new_with_str_sequence(&Array::of1(&self.text.as_str().into())).ok());
        self.text.clear();
    }

    fn whole(mut self) -> Option<Blob> {
        self.flush();
        let pieces: Array = self.done.into_iter().collect::<Option<_>>()?;
        Blob::new_with_blob_sequence(&pieces).ok()
    }
}

fn refusal(why: impl ToString) -> Failure {
    Failure::Refused(why.to_string())
}

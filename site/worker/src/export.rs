//! Writes the redacted log or report as a file for the page to save.

use firstfault::internal::share::{LogWriter, Redaction, redacted_json};
use firstfault_protocol::{Export, Failure, Format};
use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use crate::Serve;
use crate::job::site;
use crate::share::Studied;
use crate::task::Task;

/// Text is handed to the browser in pieces of this size, so that a large log is never in the worker's memory.
const PIECE_BYTES: usize = 4 << 20;

// From `site/js/worker.js`.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = handOver)]
    fn hand_over(file: &Blob);
}

impl Serve for Export {
    async fn serve(self, task: &Task) -> Result<(), Failure> {
        let job = Studied::job_on_show(task).await?;
        let pieces = match self.format {
            Format::Json => {
                let text = redacted_json(&job.report, &job.learnt, &self.redaction, &site());
                Pieces { text, ..Pieces::default() }
            }
            Format::Log => redacted_log(&job, &self.redaction, task).await?,
        };
        let Some(file) = pieces.joined() else {
            return Err(Failure::Refused("The browser has no room for a file of this size.".to_owned()));
        };
        hand_over(&file);
        Ok(())
    }
}

async fn redacted_log(job: &Studied, choices: &Redaction, task: &Task) -> Result<Pieces, Failure> {
    let mut writer = LogWriter::new(&job.report, &job.learnt, choices, &site());
    let mut pieces = Pieces::default();
    let mut write = |file, line, raw: &str| {
        writer.write(file, line, raw, &mut pieces.text);
        if pieces.text.len() >= PIECE_BYTES {
            pieces.flush();
        }
    };
    job.scan(task, &mut write).await?;
    writer.finish(&mut pieces.text);
    Ok(pieces)
}

/// A file that is being written.
#[derive(Default)]
struct Pieces {
    /// `None` for a piece that the browser refused.
    done: Vec<Option<Blob>>,
    /// What follows them.
    text: String,
}

impl Pieces {
    // Not gloo's `Blob`, which would end the worker when the browser refuses one.
    fn flush(&mut self) {
        self.done.push(Blob::new_with_str_sequence(&Array::of1(&self.text.as_str().into())).ok());
        self.text.clear();
    }

    fn joined(mut self) -> Option<Blob> {
        self.flush();
        let pieces: Array = self.done.into_iter().collect::<Option<_>>()?;
        Blob::new_with_blob_sequence(&pieces).ok()
    }
}

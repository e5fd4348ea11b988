//! A job with its own files: what its script explains, which line is shown, and what of them is shared.

mod choice;
mod listing;
mod script;
mod sharing;

use std::io::Write;
use std::process::{Command, Stdio};

use firstfault::internal::Document;
use firstfault::report::{FileRole, Finding};
use firstfault::{Analyser, Report};

const OOM_KILL: &str = "slurmstepd: error: Detected 1 oom_kill event in StepId=41.batch. Some of the step tasks have been OOM Killed.\n";
const TIME_LIMIT: &str =
    "slurmstepd: error: *** JOB 41 ON n1 CANCELLED AT 2024-03-04T10:11:12 DUE TO TIME LIMIT ***\n";
const MEMORY_ERROR: &str = "Traceback (most recent call last):\n  File \"/home/alice/run/big.py\", line 2, in <module>\n    \
    a = np.ones(n)\nnumpy._core._exceptions._ArrayMemoryError: Unable to allocate 1.91 GiB for an array with shape (9,)\n";

/// The first file is the log. Each of the others has the role that its name suggests.
fn report(files: &[(&str, &str)]) -> Report {
    let mut analyser = Analyser::new();
    analyser.begin_file(files[0].0).unwrap();
    analyser.feed(files[0].1.as_bytes()).unwrap();
    let mut analysis = analyser.finish().unwrap();
    let document = |&(name, text): &(&str, &str)| {
        let role = match name.rsplit('.').next() {
            Some("sh") => FileRole::Script,
            Some("py" | "c") => FileRole::Source,
            _ => FileRole::Input,
        };
        Document { name: name.to_owned(), role, text: text.to_owned() }
    };
    analysis.add_documents(files[1..].iter().map(document).collect());
    analysis.report()
}

#[track_caller]
fn finding(files: &[(&str, &str)]) -> Finding {
    report(files).primary().expect("a fault").clone()
}

/// The claims that rest on the user's files.
fn cited(finding: &Finding) -> Vec<&str> {
    let claims = finding.causes.iter().chain(&finding.notes);
    claims.filter(|claim| !claim.citations.is_empty()).map(|claim| claim.text.as_str()).collect()
}

/// What `patch` makes of the file, with no leeway.
#[track_caller]
fn patched(name: &str, text: &str, diff: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    let mut patch = Command::new("patch");
    patch
        .args(["-p0", "--fuzz=0", "--batch"])
        .current_dir(&folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut child = patch.spawn().expect("the tests need `patch`");
    child.stdin.take().unwrap().write_all(diff.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && !said.contains("Hunk"), "{said}{diff}");
    std::fs::read_to_string(folder.path().join(name)).unwrap()
}

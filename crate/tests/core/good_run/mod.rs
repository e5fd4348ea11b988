//! The comparison with a run that worked.

mod changes;
mod command_line;
mod noise;

use firstfault::report::Claim;
use firstfault::{Analyser, Analysis, Report};

const CRASH: &str = "srun: error: n044: task 1: Segmentation fault\n";

fn read(log: &str, chunk: usize) -> Analysis {
    let mut analyser = Analyser::new();
    for piece in log.as_bytes().chunks(chunk) {
        analyser.feed(piece).unwrap();
    }
    analyser.finish().unwrap()
}

fn compare(good: &str, failed: &str) -> Report {
    let mut analysis = read(failed, usize::MAX);
    analysis.compare_with("good.log", read(good, usize::MAX));
    analysis.report()
}

fn texts(claims: &[Claim]) -> Vec<&str> {
    claims.iter().map(|claim| claim.text.as_str()).collect()
}

/// The doubt or the note with this id.
fn remark<'a>(report: &'a Report, id: &str) -> Option<&'a Claim> {
    let comparison = report.comparison.as_ref().unwrap();
    comparison.doubts.iter().chain(&comparison.notes).find(|claim| claim.id == id)
}

fn steps(count: usize) -> String {
    (1..=count).map(|step| format!("step {step} residual {:.4e}\n", 1.0 / step as f64)).collect()
}

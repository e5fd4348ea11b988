//! Names a job by its files.

use firstfault_protocol::Diagnosis;

use super::text::count_of;

/// `job.out · 80 lines`, `60 files · 4,200 lines`. For a link, that is the sender's whole job.
pub fn extent(Diagnosis { report, held, link, .. }: &Diagnosis) -> String {
    let left_out = link.as_ref().map(|link| link.left_out).unwrap_or_default();
    let lines = match link {
        Some(_) => left_out.lines + held.iter().flatten().map(|range| range.count()).sum::<u64>(),
        None => report.files.iter().map(|file| file.lines).sum(),
    };
    let files = match &report.files[..] {
        [only] if left_out.files == 0 => only.name.clone(),
        files => count_of(files.len() as u64 + left_out.files, "file"),
    };
    format!("{files} · {}", count_of(lines, "line"))
}

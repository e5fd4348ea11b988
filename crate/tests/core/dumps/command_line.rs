//! Dumps in folders and archives, and what is shared of them.

use std::fs::File;

use firstfault::Site;
use firstfault::internal::share::Opened;
use firstfault::report::FileRole;
use tempfile::TempDir;

use super::reasoning::one_absent;
use super::recorder::{Files, Recorder, TIMEOUT, verdict_of, with_log};
use crate::command::{firstfault, folder_with, report_of};
use crate::common::analyse;

const ABSENT: &str = "hang by 2 for 0-1, 3: holdup-absent";

fn folder(files: &Files) -> TempDir {
    folder_with(&files.iter().map(|(name, bytes)| (name.as_str(), bytes)).collect::<Vec<_>>())
}

#[test]
fn dumps_join_their_jobs_log_in_a_folder_or_an_archive() {
    let mut files: Files =
        one_absent().pickles().into_iter().map(|(name, bytes)| (format!("fr/{name}"), bytes)).collect();
    files.push(("slurm-4411.out".to_owned(), TIMEOUT.into()));
    files.push(("slurm-4402.out".to_owned(), "an earlier job\n".into()));
    let (job, elsewhere) = (folder(&files), TempDir::new().unwrap());
    let mut archive = tar::Builder::new(File::create(elsewhere.path().join("job.tar")).unwrap());
    archive.append_dir_all("job", job.path()).unwrap();
    archive.finish().unwrap();
    for report in [report_of(&job, &["."]), report_of(&elsewhere, &["job.tar"])] {
        assert_eq!(verdict_of(&report), ABSENT);
        let inventory = report.inventory.unwrap();
        assert!(
            inventory.summary.starts_with("Read 1 log and 4 flight-recorder dumps"),
            "{}",
            inventory.summary
        );
        assert_eq!(inventory.files.iter().filter(|file| file.role == FileRole::Dump).count(), 4);
    }
}

#[test]
fn a_damaged_dump_is_reported_and_the_rest_go_on() {
    let mut files = one_absent().pickles();
    files[2].1.truncate(700);
    let report = report_of(folder(&files), &["."]);
    assert_eq!(verdict_of(&report), "hang by 2 for 0-1, 3: holdup-no-dump");
    assert!(report.warnings[0].contains("trace_2"));
}

#[test]
fn the_redacted_log_keeps_the_verdict_and_no_names() {
    let redacted = firstfault(folder(&with_log(one_absent().pickles(), TIMEOUT)), &["--redacted", "."]).out;
    assert!(redacted.contains("train.py") && !redacted.contains("okonkwo") && !redacted.contains("moonshot"));
    assert_eq!(verdict_of(&analyse(redacted)), ABSENT);
}

#[test]
fn a_link_opens_with_the_same_verdict_and_advice() {
    let everyone_but = |odd: usize| (0..200).filter(|&rank| rank != odd).collect::<Vec<_>>();
    let [mut absent, mut differing, mut circular, mut stalled, mut skipping] = [200; 5].map(Recorder::new);
    for job in [&mut absent, &mut differing, &mut circular] {
        job.wait(&everyone_but(77), 0, "all_reduce");
    }
    differing.wait(&[77], 0, "broadcast");
    let pair = circular.group(&[76, 77]);
    circular.wait(&[77], pair, "all_gather");
    for _ in 0..2 {
        stalled.call(&everyone_but(77), 0, "all_reduce", "completed");
        stalled.wait(&[77], 0, "all_reduce");
    }
    stalled.wait(&everyone_but(77), 0, "all_reduce");
    let four = skipping.group(&[76, 77, 78, 79]);
    skipping.wait(&[76, 78, 79], four, "all_gather");
    skipping.wait(&(0..200).collect::<Vec<_>>(), 0, "all_reduce");
    let mut undumped = absent.pickles();
    undumped.remove(77);
    let of_jobs = [one_absent(), absent, differing, circular, stalled, skipping].map(|job| job.pickles());
    for (index, files) in of_jobs.into_iter().chain([undumped]).enumerate() {
        let job = folder(&if index % 2 == 0 { files } else { with_log(files, TIMEOUT) });
        let link = firstfault(&job, &["--link", "https://example.org/", "."]).out;
        let (opened, analysis) = Opened::new(link.split_once('#').unwrap().1, &Site::default()).unwrap();
        let (sent, seen) = (report_of(&job, &["."]), opened.report(&analysis));
        let [sent, read] = [&sent, &seen].map(|report| report.primary().unwrap());
        assert_eq!(
            (&read.title, &read.ranks, &read.reported_by),
            (&sent.title, &sent.ranks, &sent.reported_by)
        );
        assert_eq!((opened.dissent(&analysis), &read.next), (None, &sent.next), "{}", sent.title);
        assert_eq!(read.causes.len(), sent.causes.len(), "{:?}", read.causes);
        assert!(read.causes[0].text.ends_with(&sent.causes[0].text), "{:?}", read.causes);
        assert!(!format!("{seen:?}").contains("okonkwo"));
    }
}

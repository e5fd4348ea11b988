//! Every rank or pid that the page offers leads to lines, and to its own.

use firstfault::internal::{Decoder, Trail};
use firstfault::report::{Finding, Pid, Rank};
use firstfault::{Analyser, Analysis, Report, Site};

use crate::common::{cases, chatter};

struct Job {
    analysis: Analysis,
    report: Report,
    texts: Vec<String>,
}

impl Job {
    fn read(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Self {
        let (mut analyser, mut texts) = (Analyser::new(), Vec::new());
        for (name, bytes) in files {
            analyser.begin_file(name.as_ref()).unwrap();
            analyser.feed(bytes.as_ref()).unwrap();
            let (mut decoder, mut text) = (Decoder::default(), String::new());
            decoder.push(bytes.as_ref(), &mut |piece| piece.append_to(&mut text)).unwrap();
            decoder.finish(&mut |piece| piece.append_to(&mut text)).unwrap();
            texts.push(text);
        }
        let analysis = analyser.finish().unwrap();
        Self { report: analysis.report(), analysis, texts }
    }

    /// The file that the viewer opens when it was on the first, and the lines that it shows.
    fn lines_of(&self, rank: Option<Rank>, pid: Option<Pid>) -> Option<(usize, Vec<u64>)> {
        let trail = Trail::new(&self.analysis, &self.report, &Site::default(), rank, pid);
        trail.files(0).into_iter().find_map(|file| {
            let mut sieve = trail.sieve(file, &self.texts[file]);
            let numbered = (1..).zip(self.texts[file].split_terminator('\n'));
            let kept: Vec<u64> =
                numbered.filter(|&(line, raw)| sieve.keeps(line, raw)).map(|(line, _)| line).collect();
            (!kept.is_empty()).then_some((file, kept))
        })
    }

    fn lines_of_rank(&self, rank: u32) -> Option<(usize, Vec<u64>)> {
        self.lines_of(Some(Rank(rank)), None)
    }
}

fn lines_of_rank(log: &str, rank: u32) -> Vec<u64> {
    Job::read(&[("job.log", log)]).lines_of_rank(rank).unwrap_or_default().1
}

/// The ranks that a finding says spoke. A timeout's own suspects may be named because they did not.
fn ranks_that_spoke(finding: &Finding) -> Vec<u32> {
    let ranks = if finding.reported_by.is_empty() { &finding.ranks } else { &finding.reported_by };
    ranks.ranges().iter().flat_map(|&(first, last)| first..=last).collect()
}

#[test]
fn every_process_that_a_finding_names_leads_to_lines() {
    let (mut tried, mut lost) = (0, Vec::new());
    for case in cases() {
        let job = Job::read(&case.files);
        let mut processes = std::collections::BTreeSet::new();
        for finding in &job.report.findings {
            processes.extend(ranks_that_spoke(finding).into_iter().map(|rank| (Some(Rank(rank)), None)));
            processes.extend(finding.pid.map(|pid| (finding.rank, Some(pid))));
        }
        tried += processes.len();
        processes.retain(|&(rank, pid)| job.lines_of(rank, pid).is_none());
        lost.extend(processes.iter().map(|process| format!("{}: {process:?}", case.name)));
    }
    assert!(tried > 100 && lost.is_empty(), "of {tried}: {lost:#?}");
}

#[test]
fn a_rank_is_found_by_its_label_or_its_words() {
    let log = "step 5\n[rank 5] a\nRank 5: b\n[rank 51] c\nMPICH ERROR [Rank 5] d\n5: e\n[rank5]: f\n6: to rank 5\n";
    assert_eq!(lines_of_rank(log, 5), [2, 3, 5, 6, 7]);
}

#[test]
fn a_rank_has_the_lines_of_its_pid_on_its_own_host() {
    let log = "[n1:40412] *** Process received signal ***
[n1:40412] Signal: Segmentation fault (11)
[n1:40412] *** End of error message ***
[n2:40412] waiting
[n1:40412] bye
mpirun noticed that process rank 2 with PID 40412 on node n1 exited on signal 11 (Segmentation fault).\n";
    assert_eq!(lines_of_rank(log, 2), [1, 2, 3, 5, 6]);
}

#[test]
fn a_rank_that_only_a_rule_can_read_is_found_among_many() {
    let log: String = (0..200).map(|rank| format!("amrex::Abort::{rank}::no room !!!\n")).collect();
    assert_eq!(lines_of_rank(&log, 150), [151]);
}

#[test]
fn another_ranks_line_within_its_report_is_left_out() {
    let error = |rank: u32| {
        format!(
            "MPICH ERROR [Rank {rank}] [job id 1.0] [Wed Mar  6 08:37:21 2024] [nid01] - Abort(1) (rank {rank} in comm 0): \
             Fatal error in PMPI_Allreduce: Invalid communicator, error stack:\n"
        )
    };
    let log = error(37) + &error(10) + "PMPI_Allreduce(413): Invalid communicator\n";
    let lines = lines_of_rank(&log, 37);
    assert!(lines.contains(&1) && !lines.contains(&2), "{lines:?}");
}

#[test]
fn a_label_is_found_behind_another_programs_prefix() {
    let lines = (0..40).map(|line| format!("web.1 | i-0{line}a7 | [rank{}]: step {line}\n", line % 20));
    assert_eq!(lines_of_rank(&lines.collect::<String>(), 3), [4, 24]);
}

#[test]
fn a_rank_in_a_files_name_opens_that_file() {
    let job = Job::read(&[("rsl.error.0000", "waiting for rank 7\n"), ("rsl.error.0007", "one\n\nthree\n")]);
    assert_eq!(job.lines_of_rank(7), Some((1, vec![1, 2, 3])));
}

#[test]
fn a_rank_is_sought_in_other_files_only_when_this_one_lacks_it() {
    let job = Job::read(&[("job.out", "1: a\n2: b\n"), ("job.err", "2: c\n3: d\n")]);
    assert_eq!([2, 3, 4].map(|rank| job.lines_of_rank(rank)), [Some((0, vec![2])), Some((1, vec![2])), None]);
}

#[test]
fn a_silent_rank_has_no_lines() {
    assert_eq!(lines_of_rank(&chatter(20), 3), [0; 0]);
}

#[test]
fn a_line_under_an_unknown_pid_is_kept_if_it_names_the_rank() {
    let log =
        "[n1:40415] rank 5 reading mesh\n(Worker pid=77) rank 5 step 3\n[n1:40416] rank 6 reading mesh\n";
    // A typed number may be either.
    assert_eq!(Job::read(&[("job.log", log)]).lines_of(Some(Rank(5)), Some(Pid(5))), Some((0, vec![1, 2])));
}

#[test]
fn a_bare_number_hides_nothing_in_a_ranks_own_file() {
    let job = Job::read(&[("rsl.error.0007", "levels\n 1: 0.997\n10: 0.5\n[rank0]: oops\n")]);
    assert_eq!(job.lines_of_rank(7), Some((0, vec![1, 2, 3])));
}

#[test]
fn a_rank_that_labels_its_own_lines_is_found_behind_a_tests_number() {
    let log = "3: [rank 5] reading\n3: Rank 5: bad mesh\n3: Rank 6: to rank 5\n3: task 5 done\n[rank3]: rank 5 is late\n";
    assert_eq!(lines_of_rank(log, 5), [1, 2]);
}

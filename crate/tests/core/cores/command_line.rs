//! Cores among a job's other files, and in what is shared.

use std::fs;

use firstfault::internal::share::Opened;
use firstfault::internal::views::{Figure, Row, Topic, views};
use firstfault::report::{Class, Confidence, Outcome, Rank, Role};
use firstfault::{Analysis, Report, Site};

use super::{BUILD, GDB, Workshop, blamed, missing};
use crate::command::{firstfault, report_of};

fn job(how: &str, log: &str) -> Workshop {
    let workshop = Workshop::with(BUILD);
    workshop.dump(&format!("./app {how}"));
    workshop.run("mkdir job; mv core job/core.31337");
    fs::write(workshop.path("job/slurm-4411.out"), log).unwrap();
    workshop
}

#[test]
fn a_core_and_the_shells_line_are_one_fault() {
    let workshop = job("null", "Segmentation fault (core dumped)\n");
    let report = report_of(workshop.path(""), &["job"]);
    assert_eq!(
        report.findings.iter().map(|it| it.role).collect::<Vec<_>>(),
        [Role::Primary, Role::Consequence]
    );
    assert_eq!(blamed(&report), workshop.line_of("null"));
    assert_eq!(report.inventory.as_ref().unwrap().summary, "Read 1 log and 1 core file.");
    let steps = &report.primary().unwrap().next;
    assert!(steps.iter().all(|step| !step.text.to_lowercase().contains("build")), "{steps:?}");
}

#[test]
fn the_programs_own_words_come_before_its_core() {
    let workshop =
        job("assert", "app: faults.c:46: insist: Assertion `size < 0' failed.\nAborted (core dumped)\n");
    let report = report_of(workshop.path(""), &["job"]);
    assert!(report.primary().unwrap().title.contains("size < 0"));
    assert!(report.findings[1..].iter().all(|finding| finding.role == Role::Consequence));
}

#[test]
fn a_core_from_an_earlier_run_is_read_only_by_name() {
    let workshop = job("null", "step 1\n");
    workshop.run("touch -d yesterday job/core.31337");
    assert_eq!(report_of(workshop.path(""), &["job"]).primary, None);
    assert!(report_of(workshop.path(""), &["job/core.31337", "job/slurm-4411.out"]).primary.is_some());
}

#[test]
fn a_packed_core_is_read_up_to_a_size() {
    let workshop = job("null", "Segmentation fault (core dumped)\n");
    workshop.run("mv app job; tar -czf job.tgz job; gzip <job/core.31337 >core.gz");
    for files in [&["job.tgz"][..], &["core.gz", "job/app"]] {
        assert_eq!(blamed(&report_of(workshop.path(""), files)), workshop.line_of("null"));
    }
    workshop.run("truncate -s 257M job/core.31337; gzip -1 <job/core.31337 >core.gz");
    assert!(firstfault(workshop.path(""), &["core.gz"]).errors.contains("256 MiB; unpack it first"));
}

#[test]
fn a_core_of_20_gb_is_not_read_whole() {
    let workshop = job("null", "");
    workshop.run("truncate -s 20G job/core.31337");
    let command = format!("ulimit -v 500000; ulimit -t 10; ! {} job", env!("CARGO_BIN_EXE_firstfault"));
    assert!(workshop.run(&command).contains(&workshop.line_of("null").unwrap()));
}

#[test]
fn each_finds_the_cores_of_each_job() {
    let workshop = job("null", "Segmentation fault (core dumped)\n");
    for folder in ["job", "."] {
        let run = firstfault(workshop.path(""), &["--each", "--json", folder]);
        assert!(run.out.contains("null-dereference"), "{folder}: {}{}", run.out, run.errors);
    }
}

#[test]
fn snapshots_of_a_hung_job_show_the_odd_one_out() {
    let workshop = Workshop::with(BUILD);
    for (rank, how) in ["exchange", "exchange", "input", "exchange"].into_iter().enumerate() {
        // As a child of gdb, since attaching may be forbidden.
        workshop.run(&format!(
            "PMI_RANK={rank} {GDB} -ex 'catch syscall pause ppoll clock_nanosleep' -ex run \
             -ex 'generate-core-file core.{rank}' --args ./app {how} 2>&1"
        ));
    }
    let report = report_of(workshop.path(""), &["core.0", "core.1", "core.2", "core.3"]);
    let odd = report.primary().unwrap();
    assert_eq!((odd.class, odd.rank, odd.confidence), (Class::Hang, Some(Rank(2)), Confidence::Possible));
    assert_eq!(blamed(&report), workshop.line_of("odd"));
    assert_eq!((odd.causes[0].id.as_str(), report.outcome), ("snapshot-odd-one-out", Outcome::Unknown));
    assert_eq!(report.findings[1].ranks.len(), 3);
    through_a_link(&workshop, &["core.0", "core.1", "core.2", "core.3"]);

    let report = report_of(workshop.path(""), &["core.0", "core.1"]);
    assert_eq!(report.primary().unwrap().causes[0].id, "snapshots-alike");
}

/// What the reader of a link gets. The verdict must be the sender's.
#[track_caller]
fn through_a_link(workshop: &Workshop, files: &[&str]) -> (Report, Analysis) {
    let own = report_of(workshop.path(""), files);
    let link = firstfault(workshop.path(""), &[&["--link", "https://example.org/"], files].concat()).out;
    let (opened, analysis) =
        Opened::new(link.trim_end().split_once('#').unwrap().1, &Site::default()).unwrap();
    let shared = opened.report(&analysis);
    assert_eq!(shared.primary().unwrap().title, own.primary().unwrap().title);
    assert_eq!((blamed(&shared), opened.dissent(&analysis)), (blamed(&own), None));
    (shared, analysis)
}

#[test]
fn a_link_to_a_long_stack_has_the_verdict() {
    through_a_link(&job("overflow", "Segmentation fault (core dumped)\n"), &["job"]);
}

fn names(rows: &[Row]) -> String {
    rows.iter().map(|row| format!("{} {} ", row.name, names(&row.children))).collect()
}

#[test]
fn a_link_has_the_verdict_and_the_views_but_nothing_private() {
    let workshop = Workshop::with(BUILD);
    workshop.dump("./app thread /home/mkowalski/enzyme/in.dat --password hunter2x");
    let (shared, analysis) = through_a_link(&workshop, &["core"]);
    assert!(missing(&shared, "core-binaries").is_none());

    let all = views(&analysis, &shared, shared.primary);
    let last_of =
        |topic| match &all.iter().find(|it| it.topic == topic).unwrap().sections.last().unwrap().figure {
            Figure::Rows(rows) => names(rows),
            _ => String::new(),
        };
    assert!(last_of(Topic::Stack).contains("3 threads idle"), "{}", last_of(Topic::Stack));
    assert!(last_of(Topic::Memory).contains("[stack]"));

    let folder = workshop.path("").file_name().unwrap().to_string_lossy().into_owned();
    let printed = ["--markdown", "--redacted"].map(|flag| firstfault(workshop.path(""), &[flag, "core"]).out);
    for text in printed.into_iter().chain([serde_json::to_string(&shared).unwrap()]) {
        assert!(text.contains("Core file of pid"));
        for private in ["mkowalski", "enzyme", "hunter2x", "unpublished", &folder] {
            assert!(!text.contains(private), "{private} in {text}");
        }
    }
}

#[test]
fn no_password_or_half_word_of_a_command_line_is_shared() {
    let workshop = Workshop::with(BUILD);
    let deep = format!("{}/mkowalski_{}", "a".repeat(60), "b".repeat(20));
    workshop.run(&format!("mkdir -p {deep}; cp app {deep}"));
    for command in [
        "./app null -p hunter2x -u mkowalski:hunter2x".to_owned(),
        format!("./app null --{} db://bob:hunter2xyzzyabcdefgh@example.org", "a".repeat(45)),
        format!("./{deep}/app null"),
    ] {
        workshop.dump(&command);
        let shared = serde_json::to_string(&through_a_link(&workshop, &["core"]).0).unwrap();
        let printed =
            ["--markdown", "--redacted"].map(|flag| firstfault(workshop.path(""), &[flag, "core"]).out);
        for text in printed.into_iter().chain([shared]) {
            assert!(!text.contains("hunter2") && !text.contains("mkowal"), "{text}");
        }
    }
}

#[test]
fn a_core_that_no_log_mentions_may_be_another_runs() {
    for (log, is_doubted) in [
        (
            "slurmstepd: error: *** JOB 4411 ON n1 CANCELLED AT 2024-05-01T03:40:00 DUE TO TIME LIMIT ***\n",
            true,
        ),
        ("step 1\n", true),
        ("Segmentation fault (core dumped)\n", false),
        ("srun: error: n1: task 0: Segmentation fault (core dumped)\n", false),
        ("", false),
    ] {
        let report = report_of(job("null", log).path(""), &["job"]);
        assert_eq!(missing(&report, "core-unmentioned").is_some(), is_doubted, "{log}");
    }
}

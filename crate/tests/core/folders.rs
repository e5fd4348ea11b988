//! A job's folder: the roles of its files, and which job among several is diagnosed.

use std::fs::File;
use std::process::Command;
use std::time::{Duration, SystemTime};

use firstfault::Report;

use crate::command::{firstfault, folder_with, report_of};
use crate::common::{analyse, chatter, verdict};

const SCRIPT: &str =
    "#!/bin/bash\n#SBATCH -n 2\n# slurmstepd: error: Detected 1 oom-kill event(s) in StepId=1.batch\n";
const FREE: &str = "free(): invalid pointer\n";
const SEGFAULT: &str = "Segmentation fault (core dumped)\n";
const FINE: &str = "step 1\n";

fn logs(report: &Report) -> String {
    report.files.iter().map(|file| file.name.trim_start_matches("./")).collect::<Vec<_>>().join(" ")
}

fn choice(report: &Report) -> &str {
    report.inventory.as_ref().unwrap().choice.as_deref().unwrap()
}

/// The logs of each job that `--each` finds.
fn each(files: &[(&str, &str)]) -> Vec<String> {
    let out = firstfault(folder_with(files), &["--each", "--json", "."]).out;
    out.lines().map(|line| logs(&serde_json::from_str(line).unwrap())).collect()
}

#[test]
fn only_logs_report_faults_until_the_user_says_otherwise() {
    let folder =
        folder_with(&[("job.sh", SCRIPT), ("main.c", FREE), ("README", SEGFAULT), ("job.out", FINE)]);
    assert_eq!(verdict(&report_of(&folder, &["."])), "none");
    assert_eq!(verdict(&report_of(&folder, &["--role", "main.c=log", "."])), "invalid-free");
    let listed = "log      ./job.out\nscript   ./job.sh\nsource   ./main.c\nskipped  ./README (a document)\n";
    assert_eq!(firstfault(&folder, &["--list", "."]).out, listed);
    assert_eq!(firstfault(&folder, &["--role", "absent=log", "."]).status, 2);
}

#[test]
fn a_lone_file_is_a_log_or_gets_its_own_refusal() {
    let files = [("job.sh", SCRIPT), ("notes.md", FREE), ("a.pdf", "%PDF-1.7"), ("none.dat", "")];
    let folder = folder_with(&files);
    assert_eq!(verdict(&report_of(&folder, &["notes.md"])), "invalid-free");
    for (name, words) in
        [("job.sh", "no log, only job.sh (script)"), ("a.pdf", "copy the log's text"), ("none.dat", "empty")]
    {
        let run = firstfault(&folder, &[name]);
        assert!(run.status == 2 && run.errors.contains(words), "{}", run.errors);
    }
}

#[test]
#[cfg(unix)]
fn a_pipe_or_a_broken_link_is_reported_and_the_rest_go_on() {
    let folder = folder_with(&[("job.out", FREE)]);
    assert!(Command::new("mkfifo").arg(folder.path().join("pipe")).status().unwrap().success());
    std::os::unix::fs::symlink("gone", folder.path().join("link")).unwrap();
    let report = report_of(&folder, &["."]);
    assert_eq!((verdict(&report).as_str(), report.warnings.len()), ("invalid-free", 2));
}

#[test]
fn the_latest_submission_is_diagnosed_with_the_logs_that_it_overwrote() {
    let folder = folder_with(&[
        ("slurm-99.out", SEGFAULT),
        ("slurm-100.out", FINE),
        ("slurm-100.err", FREE),
        ("old/slurm-98.out", FINE),
        ("old/md.log", SEGFAULT),
        ("logs/sort.log", FINE),
    ]);
    let report = report_of(&folder, &["."]);
    assert_eq!(logs(&report), "logs/sort.log slurm-100.err slurm-100.out");
    assert_eq!(choice(&report), "This is job 100, the latest of 3 jobs here.");
    assert_eq!(logs(&report_of(&folder, &["--job", "98", "."])), "old/md.log old/slurm-98.out");
    assert!(firstfault(&folder, &["--job", "5", "."]).errors.contains("these files are of 100, 99, 98"));
}

#[test]
fn a_log_that_ended_with_an_earlier_job_is_that_jobs() {
    let folder = folder_with(&[("slurm-1.out", FINE), ("OUTCAR", SEGFAULT), ("slurm-2.out", FINE)]);
    for name in ["slurm-1.out", "OUTCAR"] {
        let file = File::options().write(true).open(folder.path().join(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(86_400)).unwrap();
    }
    assert_eq!(logs(&report_of(&folder, &["."])), "slurm-2.out");
    assert_eq!(logs(&report_of(&folder, &["--job", "1", "."])), "OUTCAR slurm-1.out");
}

#[test]
fn an_array_is_shown_by_its_commonest_fault() {
    let tasks = [
        ("slurm-9_1.out", FINE),
        ("slurm-9_2.out", SEGFAULT),
        ("slurm-9_3.out", FREE),
        ("slurm-9_10.out", FREE),
    ];
    let folder = folder_with(&tasks);
    let report = report_of(&folder, &["."]);
    assert_eq!(
        choice(&report),
        "This is job 9_3. Of its array's 4 tasks, this fault is in 2, and another in 1."
    );
    assert_eq!(logs(&report_of(&folder, &["--job", "9_1", "."])), "slurm-9_1.out");
}

#[test]
fn each_keeps_a_submissions_files_together() {
    let inbox = [
        ("a.err", FREE),
        ("a.out", FINE),
        ("b.log", FINE),
        ("plot.png", "GIF89a"),
        ("rank.0.log", FINE),
        ("run.e4411", FREE),
        ("run.o4411", FINE),
    ];
    assert_eq!(each(&inbox), ["a.err a.out", "b.log", "rank.0.log run.e4411 run.o4411"]);
    let run = [("job.sh", SCRIPT), ("logs/sort.log", FREE), ("slurm-1.out", FINE), ("slurm-2.out", FINE)];
    assert_eq!(each(&run), ["logs/sort.log slurm-2.out", "slurm-1.out"]);
}

#[test]
fn each_loses_no_ticket_of_an_inbox() {
    let record = "JobID|State|ExitCode\n4411|TIMEOUT|0:0\n";
    let inbox = [("a.txt", record), ("b.out", FINE), ("slurm-4500.out", FINE), ("ticket-7.txt", FREE)];
    assert_eq!(each(&inbox), ["a.txt", "b.out", "slurm-4500.out", "ticket-7.txt"]);
    assert_eq!(
        each(&[("a.txt", record), ("slurm-4411.out", FINE), ("slurm-4412.out", FINE)]),
        ["a.txt slurm-4411.out", "slurm-4412.out"]
    );
}

#[test]
fn a_healthy_last_job_does_not_hide_that_another_failed() {
    let report =
        report_of(folder_with(&[("slurm-1.out", FREE), ("slurm-2.out", FINE), ("slurm-3.out", "")]), &["."]);
    assert_eq!(choice(&report), "This is job 2, the latest with any output of 3 jobs here.");
    assert_eq!(report.warnings, ["Another job here does have a fault. `--job 1` shows it."]);
}

#[test]
fn an_arrays_other_logs_go_to_a_task() {
    let tasks = [("slurm-9_1.out", FINE), ("slurm-9_2.out", FINE), ("slurm-9_3.out", FINE)];
    for (log, wanted) in
        [("solver.log", "slurm-9_3.out solver.log"), ("t_2/rank.1.err", "slurm-9_2.out t_2/rank.1.err")]
    {
        assert_eq!(logs(&report_of(folder_with(&[&tasks[..], &[(log, FREE)]].concat()), &["."])), wanted);
    }
}

#[test]
fn a_log_from_long_before_the_job_is_set_apart() {
    let folder = folder_with(&[("md.log", SEGFAULT), ("slurm-2.out", FINE)]);
    let file = File::options().write(true).open(folder.path().join("md.log")).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(30 * 86_400)).unwrap();
    assert_eq!(logs(&report_of(&folder, &["."])), "slurm-2.out");
}

#[test]
fn each_finds_the_jobs_whose_logs_the_script_puts_in_a_folder_and_keeps_strangers_apart() {
    let script = "#!/bin/sh\n#SBATCH -o logs/%x_%j.out\n";
    let files = [
        ("bob.log", SEGFAULT),
        ("job.sh", script),
        ("logs/a_5001.out", FREE),
        ("logs/a_5002.out", FINE),
        ("logs/a_5003.out", FINE),
    ];
    assert_eq!(each(&files), ["bob.log", "logs/a_5001.out", "logs/a_5002.out", "logs/a_5003.out"]);
}

#[test]
fn a_stream_that_an_array_shares_is_no_job() {
    let folder = folder_with(&[("a_4411.err", ""), ("a_4411_1.out", FREE), ("a_4411_2.out", FINE)]);
    assert_eq!(logs(&report_of(&folder, &["."])), "a_4411_1.out");
    assert!(firstfault(&folder, &["--markdown", "."]).errors.contains("Of its array's 2 tasks"));
}

#[test]
fn a_log_from_long_after_the_last_numbered_job_is_the_latest() {
    let folder = folder_with(&[("job.out", FINE), ("slurm-2.out", SEGFAULT)]);
    let file = File::options().write(true).open(folder.path().join("slurm-2.out")).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(30 * 86_400)).unwrap();
    assert_eq!(logs(&report_of(&folder, &["."])), "job.out");
}

#[test]
fn folders_with_a_script_each_are_jobs_of_their_own() {
    let folder = folder_with(&[
        ("a/job.sh", SCRIPT),
        ("a/run.log", FREE),
        ("b/job.sh", SCRIPT),
        ("b/slurm-5.out", FINE),
    ]);
    assert_eq!(logs(&report_of(&folder, &["."])), "b/slurm-5.out");
}

#[test]
fn a_missing_command_counts_when_the_next_step_fails_for_it() {
    let missing = "/var/spool/slurmd/job00007/slurm_script: line 5: mesher: command not found\n";
    let failed = "convert: failed to read header from \"mesh.bin\"\n";
    assert_eq!(verdict(&analyse([missing, failed, &chatter(20)].concat())), "missing-software");
    assert_eq!(verdict(&analyse([missing, &chatter(20)].concat())), "none");
}

#[test]
fn the_environment_names_a_default_site() {
    let rule = "[[rule]]\nid = 'a'\npattern = 'was purged'\nclass = 'io-error'\n";
    let folder = folder_with(&[("site.toml", rule), ("job.out", "scratch was purged\n")]);
    let status = |site| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_firstfault"));
        command
            .arg("job.out")
            .current_dir(&folder)
            .env("FIRSTFAULT_SITE", site)
            .output()
            .unwrap()
            .status
            .code()
    };
    assert_eq!([status("site.toml"), status(""), status("gone.toml")], [Some(1), Some(0), Some(2)]);
}

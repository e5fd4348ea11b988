//! Rows of `sacct`, `seff` and `dmesg` count only if they are about this job.

use firstfault::internal::share::{Kind, Learner, Opened, Options, Redaction, Share};
use firstfault::report::{Confidence, Outcome, Role};
use firstfault::{Analyser, Report, Site};

use crate::common::{analyse, analyse_files, analyse_with, chatter, verdict};

const KILLED: &str = "starting\nsrun: error: n7: task 2: Killed\n";
const ENDED: &str = "slurmstepd: error: *** STEP 4411.0 ON n7 CANCELLED AT 2024-03-04T10:11:12 ***\n";
const SEGFAULT: &str = "job.sh: line 3: 27958 Segmentation fault ./wave\n";
const NOW: &str = "[Mon Mar  4 10:11:10 2024]";
const HEADING: &str = "JobID JobName State ExitCode\n------------ ---------- ---------- --------\n";

fn with(name: &str, log: &str, record: &str) -> Report {
    analyse_files(&[(name, log), ("record.txt", record)])
}

/// The primary finding's class and confidence: `out-of-memory proven`.
fn gist(report: &Report) -> String {
    report.primary().map_or("none".to_owned(), |it| format!("{} {}", it.class.id(), it.confidence.name()))
}

fn set_aside(report: &Report) -> String {
    let noise = report.findings.iter().filter(|it| it.role == Role::Noise);
    noise.map(|it| it.explanation.as_str()).filter(|why| why.starts_with("Set aside")).collect()
}

fn kill(stamp: &str, pid: u32, name: &str) -> String {
    format!(
        "{stamp} Memory cgroup out of memory: Killed process {pid} ({name}) total-vm:9000kB, anon-rss:8000kB\n"
    )
}

fn kill_in(cgroup: &str, pid: u32) -> String {
    format!(
        "[88.1] wave invoked oom-killer: gfp_mask=0xcc0(GFP_KERNEL), order=0\n\
         [88.2] oom-kill:constraint=CONSTRAINT_MEMCG,nodemask=(null),oom_memcg={cgroup},task_memcg={cgroup},task=wave,pid={pid},uid=1000\n{}",
        kill("[88.3]", pid, "wave")
    )
}

#[test]
fn sacct_is_matched_by_id_in_any_layout() {
    for table in [
        format!("{HEADING}4390 prep OUT_OF_ME+ 0:125\n4411 wave TIMEOUT 0:0\n4411.0 wave CANCELLED 0:15\n"),
        "4390 prep OUT_OF_ME+ 0:125\n4411 wave TIMEOUT 0:0\n".to_owned(),
        "JobID|State|ExitCode|\n4411|TIMEOUT|0:0|\n4390|OUT_OF_MEMORY|0:125|\n".to_owned(),
        "JobName|JobID|State|ExitCode\nmy prep|4390|OUT_OF_MEMORY|0:125\nwave|4411|TIMEOUT|0:0\n".to_owned(),
        "User JobID State ExitCode\nkim 4390 OUT_OF_ME+ 0:125\n 4390.batch OUT_OF_ME+ 0:125\nkim 4411 TIMEOUT 0:0\n".to_owned(),
        "AllocCPUS JobID State ExitCode\n4411 4390 OUT_OF_ME+ 0:125\n128 4411 TIMEOUT 0:0\n".to_owned(),
        "User|JobID|JobName|State|ExitCode\nkim|4390|a|OUT_OF_MEMORY|0:125\nkim|4411|300.15|TIMEOUT|0:0\n".to_owned(),
        "   JobName      JobID      State ExitCode\n      prep       4390 OUT_OF_ME+    0:125\n     run 2       4411    TIMEOUT      0:0\n".to_owned(),
        "JobID Elapsed State\n4390 00:10:00 OUT_OF_ME+\n4411 02:00:11 TIMEOUT\n".to_owned(),
        "Job ID: 4390\nState: OUT_OF_MEMORY (exit code 0)\n\nJob ID: 4411\nState: TIMEOUT (exit code 0)\n".to_owned(),
        "JobId=4390 JobName=prep\n   JobState=OUT_OF_MEMORY Reason=None\nJobId=4411 JobName=wave\n   JobState=TIMEOUT Reason=TimeLimit\n".to_owned(),
    ] {
        let apart = with("slurm-4411.out", KILLED, &table);
        let within = analyse(format!("{KILLED}{ENDED}{table}"));
        for report in [apart, within] {
            assert_eq!(gist(&report), "time-limit proven", "{table}");
            assert!(set_aside(&report).contains("about job 4390, and this is job 4411"), "{table}");
        }
    }
}

#[test]
fn pbs_and_lsf_are_matched_by_id() {
    let qstat = |id| format!("Job Id: {id}.pbs1\n    Job_Name = wave\n    Exit_status = -27\n");
    let bhist = |id| {
        format!("Job <{id}>, User <kim>\nTue Jan  9 03:00:10: Completed <exit>; TERM_MEMLIMIT: job killed\n")
    };
    let lsf = "Subject: Job 4411: <wave> in cluster <tide> Exited\nKilled\n";
    let long = qstat(4411).replace("wave\n", &format!("wave\n{}", "\tVAR=/a/b,\n".repeat(500)));
    assert_eq!(gist(&with("run.o4411", "Killed\n", &long)), "out-of-memory likely");
    assert_eq!(gist(&with("run.o4411", "Killed\n", &qstat(4390))), "killed proven");
    for (id, wanted) in [(4411, "out-of-memory proven"), (4390, "killed proven")] {
        assert_eq!(gist(&with("4411.pbs1.OU", "Killed\n", &qstat(id))), wanted);
        assert_eq!(gist(&with("job.out", lsf, &bhist(id))), wanted);
    }
}

#[test]
fn pbs_quoting_the_kernel_speaks_of_its_own_job() {
    let log = format!("Cgroup memory limit exceeded: {}", kill("[88.1]", 400, "wave"));
    assert_eq!(gist(&analyse_files(&[("run.e4411", &log)])), "out-of-memory proven");
}

#[test]
fn tasks_of_an_array_and_parts_of_a_heterogeneous_job_are_told_apart() {
    let tasks = format!("{HEADING}4404_3 wave OUT_OF_ME+ 0:125\n4404_7 wave TIMEOUT 0:0\n");
    assert_eq!(gist(&with("slurm-4404_3.out", KILLED, &tasks)), "out-of-memory proven");
    assert_eq!(gist(&with("slurm-4404_7.out", &format!("{KILLED}{ENDED}"), &tasks)), "time-limit proven");
    assert_eq!(gist(&with("slurm-4404_5.out", KILLED, &tasks)), "killed proven");
    assert_eq!(gist(&with("wave_4404_3.log", KILLED, &tasks)), "out-of-memory likely");
    // The log has only the task's own number, which the table lacks and seff has.
    assert_eq!(gist(&with("slurm-4411.out", KILLED, &tasks)), "out-of-memory possible");
    let open = with("slurm-4411.out", KILLED, &tasks);
    assert_eq!((open.findings[1].role, set_aside(&open).as_str()), (Role::Independent, ""));
    let raw = "JobID|JobIDRaw|State|ExitCode\n4404_3|4412|OUT_OF_MEMORY|0:125\n4404_7|4411|TIMEOUT|0:0\n";
    assert_eq!(gist(&with("slurm-4411.out", KILLED, raw)), "time-limit proven");
    let seff = "Job ID: 4411\nArray Job ID: 4404_3\nState: FAILED (exit code 1)\n";
    assert_eq!(gist(&with("slurm-4411.out", KILLED, &format!("{seff}{tasks}"))), "out-of-memory proven");

    let cut = format!("{HEADING}12345678_10 wave FAILED 1:0\n12345678_10+ batch OUT_OF_ME+ 0:125\n");
    assert_eq!(gist(&with("slurm-12345678_10.out", KILLED, &cut)), "out-of-memory proven");
    assert_eq!(gist(&with("slurm-12345678_1.out", KILLED, &cut)), "killed proven");
    assert_eq!(
        gist(&with("slurm-4411.out", KILLED, "4411+1.0 wave OUT_OF_ME+ 0:125\n")),
        "out-of-memory proven"
    );
}

#[test]
fn another_jobs_rows_change_nothing_else() {
    let log = format!("{}Total wall time: 0:01:02\n", chatter(5));
    let failed = with("slurm-4411.out", &log, &format!("{HEADING}4390 prep NODE_FAIL 1:0\n"));
    assert_eq!((gist(&failed).as_str(), failed.outcome), ("none", Outcome::Completed));
    for record in [
        format!("{HEADING}4390 prep COMPLETED 0:0\n"),
        "Job ID: 4390\nState: COMPLETED (exit code 0)\n".to_owned(),
    ] {
        let report = with("slurm-4411.out", &chatter(5), &record);
        assert_eq!((report.outcome, report.job_id.as_deref()), (Outcome::Unknown, Some("4411")));
        assert!(report.worth_reading.iter().all(|span| span.file == 0));
    }
    let crash = "[9.1] chrome[77]: segfault at 0 ip 00007f01 sp 00007ffd error 6 in libmpi.so.40.0.0[7f00+1000]\n\
        [9.2] usb 1-1: device descriptor read/64, error -71\n";
    let (alone, beside) = (analyse(SEGFAULT), with("job.log", SEGFAULT, crash));
    assert_eq!((alone.primary(), &alone.environment), (beside.primary(), &beside.environment));
    assert_eq!(beside.findings.len(), 2);
}

#[test]
fn the_kernels_rows_are_matched_by_cgroup() {
    for (cgroup, name) in [
        ("/slurm/uid_1000/job_ID/step_0/task_2", "slurm-4411.out"),
        ("/system.slice/slurmstepd.scope/job_ID/step_0/user/task_2", "slurm-4411.out"),
        ("/pbs_jobs.service/jobid/ID.pbs1", "4411.pbs1.OU"),
    ] {
        let (ours, theirs) =
            (kill_in(&cgroup.replace("ID", "4411"), 500), kill_in(&cgroup.replace("ID", "4390"), 400));
        let both = with(name, KILLED, &format!("{theirs}{ours}"));
        assert_eq!(
            format!("{} {}", gist(&both), verdict(&both)),
            "out-of-memory proven out-of-memory rank 2 pid 500 on n7"
        );
        let other = with(name, KILLED, &theirs);
        assert_eq!(gist(&other), "killed proven");
        assert!(other.findings[1..].iter().all(|it| it.explanation.contains("about job 4390")), "{cgroup}");
    }
    let old = "[1.1] Task in /slurm/uid_1000/job_4390/step_0 killed as a result of limit of /slurm/uid_1000/job_4390\n\
        [1.2] Memory cgroup out of memory: Kill process 400 (wave) score 990 or sacrifice child\n\
        [1.3] Killed process 400 (wave) total-vm:9000kB, anon-rss:8000kB\n";
    assert_eq!(gist(&with("slurm-4411.out", KILLED, old)), "killed proven");
}

#[test]
fn a_row_from_another_time_is_set_aside_under_any_stamp() {
    let log = format!("{KILLED}{ENDED}");
    for (then, now) in [
        ("[Tue Jan  9 03:00:10 2024]", NOW),
        ("n7: [Tue Jan  9 03:00:10 2024]", "n7: [Mon Mar  4 10:11:10 2024]"),
        ("Jan 09 03:00:10 n7 kernel:", "Mar 04 10:11:10 n7 kernel:"),
        ("2024-01-09T03:00:10,123456+00:00", "2024-03-04T10:11:10,123456+00:00"),
    ] {
        let old = with("job.out", &log, &kill(then, 400, "wave"));
        assert_eq!(gist(&old), "killed proven", "{then}");
        assert_eq!(set_aside(&old), "Set aside: it is from 55 days before this job's end.");
        assert_eq!(gist(&with("job.out", &log, &kill(now, 400, "wave"))), "out-of-memory possible", "{now}");
    }
    let own = "[900000.1] wave[27958]: segfault at 0 ip 0000000000401234 sp 00007ffd12345678 error 6 in wave[401000+1000]\n";
    let by_uptime = with("job.out", SEGFAULT, &(kill("[100.1]", 400, "wave") + own));
    assert!(set_aside(&by_uptime).contains("10 days before"), "{}", set_aside(&by_uptime));
}

#[test]
fn it_takes_two_doubts_to_set_a_process_aside() {
    let killed = |program| format!("job.sh: line 3: 4211 Killed {program}\n");
    let of = |program, pid, name| with("job.out", &killed(program), &kill("[88.1]", pid, name));
    assert_eq!(gist(&of("./shallow_water_solver", 4211, "shallow_water_s")), "out-of-memory proven");
    assert_eq!(gist(&of("python train.py", 4211, "pt_main_thread")), "out-of-memory proven");
    assert_eq!(gist(&of("./run.sh", 4211, "wave")), "out-of-memory proven");
    assert_eq!(gist(&of("matlab -batch fit", 4211, "MATLAB")), "out-of-memory proven");
    let log = format!("{}{ENDED}", killed("./wave"));
    let stranger = with("job.out", &log, &kill("n9: [88.1]", 400, "chrome"));
    assert_eq!(gist(&stranger), "killed proven");
    assert!(set_aside(&stranger).contains("`chrome` is not one that the log shows and its host `n9`"));
    let child = "Traceback (most recent call last):\n  File \"a.py\", line 3, in <module>\n\
        subprocess.CalledProcessError: Command '['bwa', 'mem']' died with <Signals.SIGKILL: 9>.\n";
    assert_eq!(gist(&with("job.out", child, &kill("[88.1]", 400, "bwa"))), "out-of-memory possible");
    // It may be another process of this job, but is not the one that the log saw killed.
    for sibling in [
        of("./wave", 400, "wave"),
        of("gatk", 400, "java"),
        with("job.out", KILLED, &kill("n9: [88.1]", 400, "wave")),
    ] {
        let row = &sibling.findings[1];
        assert_eq!(gist(&sibling), "killed proven");
        assert_eq!(
            (row.role, row.confidence, row.runner_up),
            (Role::Independent, Confidence::Possible, false)
        );
    }
}

#[test]
fn an_unmatched_row_never_replaces_the_logs_own_verdict() {
    let error = "Traceback (most recent call last):\n  File \"a.py\", line 4, in <module>\nKeyError: 1\n";
    let lost = "[88.1] NVRM: Xid (PCI:0000:3b:00): 79, pid='<unknown>', name=<unknown>, GPU has fallen off the bus.\n";
    for record in [&kill("[88.1]", 400, "python"), lost, "4390 prep OUT_OF_ME+ 0:125\n"] {
        assert_eq!(with("job.log", error, record).primary(), analyse(error).primary(), "{record}");
        assert_eq!(gist(&with("job.log", "Total wall time: 0:01:02\n", record)), "none");
        for open in [with("job.log", "Killed\n", record), with("job.log", &chatter(3), record)] {
            assert_eq!(open.primary().unwrap().confidence, Confidence::Possible, "{record}");
            assert!(open.request.is_some());
        }
        assert_eq!(with("job.log", &chatter(3), record).outcome, Outcome::Unknown);
    }
}

#[test]
fn the_time_of_the_failure_ties_a_program_or_a_broken_gpu() {
    let log = format!(
        "CUDA error: unspecified launch failure\nsrun: error: n7: task 0: Exited with exit code 1\n{ENDED}"
    );
    let lost = |stamp: &str| {
        format!(
            "{stamp} NVRM: Xid (PCI:0000:3b:00): 79, pid=88, name=nvidia-smi, GPU has fallen off the bus.\n"
        )
    };
    assert_eq!(gist(&with("job.out", &log, &lost(NOW))), "hardware-fault likely");
    for stamp in [&format!("n9: {NOW}"), "[Tue Jan  9 03:00:10 2024]", "[Mon Mar  4 10:19:12 2024]"] {
        assert_eq!(gist(&with("job.out", &log, &lost(stamp))), gist(&analyse(&log)));
    }
    let timed_out = ENDED.replace(":12 ***", ":12 DUE TO TIME LIMIT ***");
    assert_eq!(gist(&with("job.out", &timed_out, &lost(&format!("n9: {NOW}")))), "time-limit proven");
    let crash = format!("{SEGFAULT}{ENDED}");
    assert_eq!(gist(&with("job.out", &crash, &kill(NOW, 27960, "wave"))), "out-of-memory likely");
}

#[test]
fn a_record_alone_is_diagnosed_and_names_its_job() {
    assert_eq!(gist(&analyse(kill(NOW, 400, "wave"))), "out-of-memory proven");
    let table =
        format!("{HEADING}4390 prep OUT_OF_ME+ 0:125\n4411 wave TIMEOUT 0:0\n4420 plot COMPLETED 0:0\n");
    let report = analyse(&table);
    assert_eq!((gist(&report).as_str(), report.job_id.as_deref()), ("time-limit proven", Some("4411")));
    assert!(report.findings[0].notes.iter().any(|note| note.text == "This is about job 4411."));
    assert!(set_aside(&report).contains("job 4390"));
    assert_eq!(
        gist(&with("sacct.txt", &table, &kill_in("/slurm/uid_1000/job_4390", 400))),
        "time-limit proven"
    );
}

#[test]
fn a_summary_at_the_end_of_a_log_is_that_jobs() {
    let report =
        analyse(format!("{KILLED}Job ID: 4411\nCluster: tide\nState: OUT_OF_MEMORY (exit code 0)\n"));
    assert_eq!((gist(&report).as_str(), report.job_id.as_deref()), ("out-of-memory likely", Some("4411")));
}

#[test]
fn a_files_name_gives_commands_the_jobs_id() {
    let request = |report: Report| report.request.unwrap();
    assert!(request(analyse_files(&[("run/slurm-4404_7.out", KILLED)])).contains("sacct -j 4404_7 "));
    assert!(
        request(analyse_files(&[("slurm-4390.out", "ok\n"), ("slurm-4411.out", KILLED)]))
            .contains("-j JOB_ID ")
    );
    let mut analyser = Analyser::new();
    analyser.name_job("4411");
    assert!(
        request(analyse_with(analyser, &[("wave.4411.txt".into(), KILLED.into())], 7)).contains("-j 4411 ")
    );
}

#[test]
fn many_other_jobs_do_not_hide_this_one() {
    let others = |count: u32| {
        (0..count).map(|at| format!("{} prep OUT_OF_ME+ 0:125\n", 10_000 + at)).collect::<String>()
    };
    let report = with("slurm-4411.out", KILLED, &(others(700) + "4411 wave OUT_OF_ME+ 0:125\n"));
    assert_eq!(
        (gist(&report).as_str(), report.findings[0].count, report.findings.len()),
        ("out-of-memory proven", 1, 3)
    );
    // The heading is remembered, however far above it is.
    let named = others(700).replace(" prep ", "|").replace("+ ", "+|").replace("\n1", "\n4411|1");
    let table = format!("NCPUS|JobID|State|ExitCode\n4411|{named}8|4411|TIMEOUT|0:0\n");
    assert_eq!(gist(&with("slurm-4411.out", KILLED, &table)), "time-limit proven");
    let late = with("slurm-4411.out", KILLED, &(others(3100) + "4411 wave TIMEOUT 0:0\n"));
    assert_eq!(gist(&late).split(' ').nth(1), Some("possible"));
    assert!(late.missing.iter().any(|claim| claim.text.contains("too many rows")));
    let flood: String = (0..3100).map(|pid| kill("[88.1]", 100 + pid, "chrome")).collect();
    let report = with("job.out", SEGFAULT, &flood);
    assert_eq!(gist(&report), "invalid-access proven");
    assert!(report.warnings[0].contains("more than 3000 rows"));
}

#[test]
fn a_redacted_link_comes_to_the_same_reasons_without_the_id() {
    let log = format!("{}{KILLED}", chatter(3000));
    let filler: String = (0..50).map(|at| format!("{} plot COMPLETED 0:0\n", 700_000 + at)).collect();
    let table = format!("{HEADING}{filler}774390 prep OUT_OF_ME+ 0:125\n774411 wave TIMEOUT 0:0\n");
    let seff = "Job ID: 774411\nCluster: tide\nState: TIMEOUT (exit code 0)\n".to_owned();
    let dmesg = kill_in("/slurm/uid_1000/job_774390", 400) + &kill_in("/slurm/uid_1000/job_774411", 500);
    // Redaction takes a cgroup's path for folders.
    let keeping_paths = Redaction { keep: vec![Kind::Folders], ..Redaction::default() };
    for (record, redaction) in
        [(table, Redaction::default()), (seff, Redaction::default()), (dmesg, keeping_paths)]
    {
        let (report, site) = (with("slurm-774411.out", &log, &record), Site::default());
        let mut learner = Learner::new(&site);
        record.lines().for_each(|line| learner.learn(line));
        let options =
            Options { base_url: Some("https://example.org/".into()), redaction, ..Options::default() };
        let share = Share::new(&report, &learner.finish(), &options, &site).unwrap();
        let (opened, analysis) =
            Opened::new(share.link.as_ref().unwrap().split_once('#').unwrap().1, &site).unwrap();
        let own = analysis.report();
        assert_eq!(
            (gist(&own), set_aside(&own).is_empty()),
            (gist(&report), set_aside(&report).is_empty()),
            "{record}"
        );
        let shared = serde_json::to_string(&opened.report(&analysis)).unwrap() + &share.markdown;
        assert!(!shared.contains("774411") && !shared.contains("774390"), "{shared}");
    }
}

#[test]
fn a_guessed_or_cut_id_rules_no_row_out() {
    let cut = format!("{HEADING}12345678_12 wave COMPLETED 0:0\n12345678_12+ wave OUT_OF_ME+ 0:125\n");
    assert_eq!(gist(&with("slurm-12345678_1234.out", KILLED, &cut)), "out-of-memory possible");
    let row = "128 4411 OUT_OF_MEMORY 0:125\n";
    assert_eq!(gist(&with("slurm-4411.out", KILLED, row)), "out-of-memory possible");
    let mesh = with("mesh.e100", KILLED, "4411 wave OUT_OF_ME+ 0:125\n");
    assert_eq!((gist(&mesh).as_str(), mesh.job_id), ("out-of-memory possible", None));
}

#[test]
fn a_completed_row_names_the_job_but_excuses_no_fault() {
    let table = format!("{HEADING}4411 wave COMPLETED 0:0\n4412 wave OUT_OF_ME+ 0:125\n");
    for log in [&chatter(3), "3 failure records classified, 0 errors\ncomplete\n"] {
        let report = with("wave-4411.log", log, &table);
        assert_eq!((gist(&report).as_str(), report.outcome), ("none", Outcome::Completed), "{log}");
    }
    assert_eq!(gist(&with("wave-4411.log", SEGFAULT, &table)), "invalid-access proven");
    let step = with("slurm-4411.out", &chatter(3), "4411.extern extern COMPLETED 0:0\n");
    assert_eq!(step.outcome, Outcome::Unknown);
}

#[test]
fn the_scripts_path_and_a_failed_submission_give_ids() {
    let table = format!("{HEADING}4411 wave OUT_OF_ME+ 0:125\n4412 wave TIMEOUT 0:0\n");
    let spool = "/var/spool/slurmd/job04411/slurm_script: line 9: 31337 Killed ./wave\n";
    for log in [spool.to_owned(), ENDED.replace("4411", "4390") + spool] {
        let report = with("run.log", &log, &table);
        assert_eq!(
            (gist(&report).as_str(), report.job_id.as_deref()),
            ("out-of-memory proven", Some("4411"))
        );
    }
    let failed = "Error executing rule align on cluster (jobid: 3, external: Submitted batch job 4411, jobscript: y.sh).\n";
    for (log, wanted) in
        [(failed, "out-of-memory likely"), ("Submitted batch job 4411\n", "out-of-memory possible")]
    {
        let report = with("slurm-4400.out", log, &table);
        assert_eq!((gist(&report).as_str(), report.job_id.as_deref()), (wanted, Some("4400")));
    }
    // The next job of a chain does not explain this one's crash.
    let chain = with("slurm-4400.out", &format!("Submitted batch job 4411\n{SEGFAULT}"), &table);
    assert_eq!(gist(&chain), "invalid-access proven");
}

#[test]
fn the_job_that_was_asked_about_is_the_job() {
    let ask = |files: &[(&str, &str)]| {
        let mut analyser = Analyser::new();
        analyser.ask_about("4411");
        let files: Vec<_> = files.iter().map(|&(name, text)| (name.into(), text.into())).collect();
        let report = analyse_with(analyser, &files, 7);
        assert_eq!(report.job_id.as_deref(), Some("4411"));
        gist(&report)
    };
    let table = "4411 wave OUT_OF_ME+ 0:125\n4412 wave TIMEOUT 0:0\n";
    assert_eq!(ask(&[("sacct.txt", table)]), "out-of-memory proven");
    assert_eq!(ask(&[("run.log", KILLED), ("sacct.txt", table)]), "out-of-memory proven");
    let appended = ENDED.replace("4411", "4390").replace(":12 ***", ":12 DUE TO TIME LIMIT ***") + SEGFAULT;
    assert_eq!(
        ask(&[("run.log", &appended), ("sacct.txt", "4411 wave FAILED 1:0\n")]),
        "invalid-access proven"
    );
}

#[test]
fn a_table_in_colour_is_matched_all_the_same() {
    let table = "\x1b[32mJobID JobName State ExitCode\x1b[0m\n4390 prep OUT_OF_ME+ 0:125\n\x1b[31m4411\x1b[0m wave TIMEOUT 0:0\n";
    assert_eq!(gist(&with("slurm-4411.out", KILLED, table)), "time-limit proven");
}

//! What is listed as changed, and where the runs part.

use firstfault::report::{MarkKind, Part, Span};

use super::*;

/// The changes between two runs that start with these lines.
fn changes(old: &str, new: &str) -> Vec<String> {
    let good = format!("solver starting\n{old}\n{}run complete\n", steps(40));
    let report = compare(&good, &format!("solver starting\n{new}\n{}{CRASH}", steps(9)));
    report.changes.into_iter().map(|claim| format!("{}: {}", claim.id, claim.text)).collect()
}

#[test]
fn says_each_kind_of_change_in_plain_words() {
    let cases = [
        (
            "Time step : 0.005",
            "Time step : 0.08",
            "changed-setting: `Time step` went from `0.005` to `0.08`.",
        ),
        ("cutoff .... 30 Ry", "cutoff .... 80 Ry", "changed-setting: `cutoff` went from `30 Ry` to `80 Ry`."),
        ("timeout = 600 s", "timeout = 30 s", "changed-setting: `timeout` went from `600 s` to `30 s`."),
        (
            "Args(amp=False, lr=0.1)",
            "Args(amp=True, lr=0.1)",
            "changed-setting: `amp=False` became `amp=True`.",
        ),
        (
            "{'eta': 0.3, 'depth': 4}",
            "{'eta': 3.0, 'depth': 4}",
            "changed-setting: `eta` went from `0.3` to `3.0`.",
        ),
        (
            "model_id = 'small'",
            "model_id = 'large'",
            "changed-setting: `model_id = 'small'` became `model_id = 'large'`.",
        ),
        ("dtype: float32", "dtype: bfloat16", "changed-setting: `dtype: float32` became `dtype: bfloat16`."),
        (
            "Time limit: 04:00:00",
            "Time limit: 00:30:00",
            "changed-setting: `Time limit: 04:00:00` became `Time limit: 00:30:00`.",
        ),
        (
            "running on 8 ranks",
            "running on 12 ranks",
            "changed-parallelism: `running on 8 ranks` became `running on 12 ranks`.",
        ),
        (
            "SLURM_JOB_NUM_NODES=2",
            "SLURM_JOB_NUM_NODES=4",
            "changed-parallelism: `SLURM_JOB_NUM_NODES` went from `2` to `4`.",
        ),
        ("h5py 3.9.0", "h5py 3.11.0", "changed-version: `h5py 3.9.0` became `h5py 3.11.0`."),
        (
            "Flow (29 Sep 2021)",
            "Flow (2 Aug 2023)",
            "changed-version: `Flow (29 Sep 2021)` became `Flow (2 Aug 2023)`.",
        ),
        (
            "git commit: 9fceb02",
            "git commit: 1a2b3c4",
            "changed-version: `git commit: 9fceb02` became `git commit: 1a2b3c4`.",
        ),
        ("host: cpu012", "host: gpu044", "changed-hardware: `host: cpu012` became `host: gpu044`."),
        (
            "GPU 0: NVIDIA A100",
            "GPU 0: NVIDIA H100",
            "changed-hardware: `GPU 0: NVIDIA A100` became `GPU 0: NVIDIA H100`.",
        ),
        (
            "/opt/envs/a/bin/python",
            "/usr/bin/python",
            "changed-software-path: `/opt/envs/a/bin/python` became `/usr/bin/python`.",
        ),
        (
            "reading mesh_1024.h5",
            "reading mesh_2048.h5",
            "changed-value: `reading mesh_1024.h5` became `reading mesh_2048.h5`.",
        ),
        ("loaded the checkpoint", "", "lost-lines: Only the good run has `loaded the checkpoint`."),
        ("", "no GPU found, using the CPU", "new-lines: Only this run has `no GPU found, using the CPU`."),
    ];
    let wrong = cases.map(|(old, new, expected)| (changes(old, new), expected));
    let wrong: Vec<_> = wrong.iter().filter(|(found, expected)| found[..] != [*expected]).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn lists_what_only_looks_fleeting_and_knows_its_kind() {
    let cases = [
        ("reading /data/SRR1039508.fq", "reading /data/SRR1553607.fq", "changed-path"),
        ("forcing /data/era_2019-09-04.nc", "forcing /data/era_2021-02-11.nc", "changed-path"),
        ("reading 2019-09-04.nc", "reading 2021-02-11.nc", "changed-value"),
        ("restart = r_0012870.bin", "restart = r_0045210.bin", "changed-setting"),
        ("sample_id = 7", "sample_id = 9", "changed-setting"),
        ("run length = 3600 s", "run length = 36000 s", "changed-setting"),
        ("total time = 100", "total time = 10000", "changed-setting"),
        ("Using a step of 0.25 s", "Using a step of 2.5 s", "changed-setting"),
        ("Walltime: 24:00:00", "Walltime: 04:00:00", "changed-setting"),
        ("OMP_STACKSIZE=512M", "", "changed-setting"),
        ("CUDA_VISIBLE_DEVICES=3", "CUDA_VISIBLE_DEVICES=0,1,2,3", "changed-parallelism"),
        ("flow solver, 2023.3", "flow solver, 2025.1", "changed-version"),
        ("using Python 3.9", "using Python 3.11", "changed-version"),
        ("cublas 12.1.3.1", "cublas 12.4.5.8", "changed-version"),
        ("samples/001", "samples/002", "changed-value"),
        ("Loaded Modules:\nStdEnv\ngcc/12.1", "Loaded Modules:\nStdEnv\ngcc/13.2", "changed-module"),
    ];
    for (old, new, id) in cases {
        let found = changes(old, new);
        assert!(found.len() == 1 && found[0].starts_with(id), "{old}: {found:?}");
    }
}

#[test]
fn quotes_a_number_or_an_address_whole_or_not_at_all() {
    let expected = "changed-setting: `cells` went from `1,200,000` to `9,600,000`.";
    assert_eq!(changes("cells: 1,200,000", "cells: 9,600,000"), [expected]);
    let start = format!("{{{}\"to\":\"", "\"stage\":\"one\",".repeat(8));
    let expected = format!("lost-lines: Only the good run has `{start}…`.");
    assert_eq!(changes(&format!("{start}quillon.tessaly@laboratory.example\"}}"), ""), [expected]);
}

#[test]
fn lists_what_comes_between_the_last_common_line_and_the_fault() {
    let run = |network: &str, device: &str| {
        format!(
            "solver starting\nNCCL INFO NET/{network} : Using [0]{device}\nNCCL INFO Using network {network}\n"
        )
    };
    let report =
        compare(&(run("IB", "mlx5_0:1/IB") + "done\n"), &(run("Socket", "eth0:10.1.1.2<0>") + CRASH));
    assert_eq!(
        report.changes[0].text,
        "`NCCL INFO Using network IB` became `NCCL INFO Using network Socket`."
    );
    let report =
        compare("solver starting\ndone\n", &format!("solver starting\nusing the slow path\n{CRASH}"));
    assert_eq!(texts(&report.changes), ["Only this run has `using the slow path`."]);
}

#[test]
fn does_not_say_that_nothing_changed_when_results_did() {
    let report =
        compare(&format!("norm = 1.2345\n{}", steps(9)), &format!("norm = 1.3456\n{}{CRASH}", steps(5)));
    assert!(report.changes.is_empty() && remark(&report, "nothing-changed").is_none());
    assert_eq!(remark(&report, "results-differ").unwrap().evidence, [Span::line(0, 1)]);
}

#[test]
fn finds_the_time_step_between_simulated_dates() {
    let run = |minutes: u32| {
        (1..9)
            .map(|n| format!("main: time 2019-09-04_00:{:02}:00 on domain 1\n", n * minutes))
            .collect::<String>()
    };
    let expected = "The step in `time` between such lines went from `60` to `180`.";
    assert_eq!(texts(&compare(&run(1), &(run(3) + CRASH)).changes), [expected]);
}

#[test]
fn values_that_scatter_about_zero_do_not_part() {
    let run = |phase: f64, last: u32| {
        (1..=last)
            .map(|step| format!("step {step} loss {:.4}\n", (2.4 * f64::from(step) + phase).sin()))
            .collect::<String>()
    };
    let report = compare(&run(0.0, 60), &(run(0.7, 30) + CRASH));
    assert!(!report.progress[0].good.is_empty() && remark(&report, "values-part").is_none());
}

#[test]
fn compares_both_ends_of_a_log_with_too_many_lines() {
    let run = |value: &str| format!("order = {value}\n{}depth = {value}\n", "x\n".repeat(60_000));
    let report = compare(&run("4"), &(run("9") + CRASH));
    assert_eq!(texts(&report.changes), ["`order` went from `4` to `9`.", "`depth` went from `4` to `9`."]);
    assert!(remark(&report, "compared-in-part").is_some());
}

#[test]
fn ignores_what_differs_between_any_two_runs() {
    let cases = [
        (
            "Job 80112 started on n012 at Mon Mar 2 09:12:02 UTC 2026",
            "Job 81277 started on n144 at Tue Apr 14 19:16:02 CEST 2026",
        ),
        ("SLURM_JOB_ID=80112", "SLURM_JOB_ID=81277"),
        ("nodes: nid[001200-001203]", "nodes: nid[004410,004412-004414]"),
        ("pid 4411 has its buffer at 0x7f3a10", "pid 918 has its buffer at 0x55e0c0"),
        ("master 10.1.2.3:29500, port = 40113", "master 10.1.9.7:29500, port = 51877"),
        ("set-up took 1.52 s", "set-up took 12.9 s"),
        ("read the mesh in 3s (210.5 MB/s)", "read the mesh in 14s (44.1 MB/s)"),
        ("create_atoms CPU = 0.002 seconds", "create_atoms CPU = 0.007 seconds"),
        ("Job 80112\noutput in /scratch/run/80112/out", "Job 81277\noutput in /scratch/run/81277/out"),
        ("pid=4411\nopened trace.4411.bin", "pid=918\nopened trace.918.bin"),
        (
            "Mon Mar 2 09:12:02 UTC 2026\nlog to runs/2026-03-02_09-12/a.txt",
            "Tue Apr 14 19:16:02 UTC 2026\nlog to runs/2026-04-14_19-16/a.txt",
        ),
        ("tempdir: /tmp/RtmpVrRmQC", "tempdir: /tmp/RtmpyvOrqP"),
        ("cache in /tmp/krb_wJAImT/a", "cache in /tmp/krb_YuKeCr/a"),
        ("backed up to ./#md.log.1#", "backed up to ./#md.log.3#"),
        ("Syncing run gentle-firefly-12", "Syncing run vivid-sweep-41"),
        ("starts on 2Mar2026 at 9:47:53", "starts on 10Mar2026 at 14: 2: 1"),
        ("| N/A 29C P8 51W / 400W | 4MiB / 40960MiB |", "| N/A 41C P0 62W / 400W | 90MiB / 40960MiB |"),
        ("GPU Current Temp : 29 C", "GPU Current Temp : 61 C"),
        ("| 0 NVIDIA A100 On | 00000000:03:00.0 Off |", "| 0 NVIDIA A100 On | 00000000:C1:00.0 Off |"),
        ("CUDA_VISIBLE_DEVICES=0,1\nSLURM_JOB_GPUS=1", "CUDA_VISIBLE_DEVICES=2,3\nSLURM_JOB_GPUS=3"),
        ("SHLVL=2\nSSH_TTY=/dev/pts/7\nDISPLAY=localhost:12.0", "SHLVL=3\nSSH_TTY=/dev/pts/41"),
        ("logged in from 81.12.77.2", "logged in from 81.12.4.9"),
        ("client 18.2.7.2", "client 18.2.4.9"),
        ("setup time: 2 s", "setup time: 9 s"),
        ("Time: 09:47:53", "Time: 14:02:00"),
        ("using /tmp/tmpab_cdefg/x.so", "using /tmp/tmpzzkqwert/x.so"),
        ("Syncing run 3kx9a2bq", "Syncing run q7w1m4z8"),
        ("API_TOKEN=alpha", "API_TOKEN=bravo"),
        ("tolerance = 0.10", "tolerance = 1e-1"),
        ("free memory: 181.2 GB", "free memory: 179.9 GB"),
        ("rank 0 ready\nrank 1 ready", "rank 1 ready\nrank 0 ready"),
    ];
    let wrong: Vec<_> = cases.iter().flat_map(|(old, new)| changes(old, new)).collect();
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn compares_modules_by_name_wherever_the_list_puts_them() {
    let old =
        "Currently Loaded Modules:\n  1) gcc/13.2.0   3) hdf5/1.14.3\n  2) openmpi/4.1.6   4) fftw/3.3.10";
    let new = "Currently Loaded Modules:\n  1) gcc/13.2.0   3) openmpi/5.0.3   5) fftw/3.3.10\n  2) ucx/1.16.0   4) hdf5/1.14.3";
    let expected = [
        "changed-module: The module `openmpi` went from `4.1.6` to `5.0.3`.",
        "changed-module: This run has the module `ucx/1.16.0` loaded, and the good one had not.",
    ];
    assert_eq!(changes(old, new), expected);
}

#[test]
fn counts_the_ranks_that_say_hello() {
    let hello = |ranks: u32| (0..ranks).map(|rank| format!("hello from rank {rank}\n")).collect::<String>();
    let expected =
        "changed-parallelism: Lines such as `hello from rank 0` name 6 ranks, where the good run's name 4.";
    assert_eq!(changes(&hello(4), &hello(6)), [expected]);
}

#[test]
fn finds_a_setting_that_only_the_progress_lines_give() {
    let run = |dt: f64, count: u32| {
        (1..count).map(|n| format!("step {n} t = {} dt = {dt}\n", dt * f64::from(n))).collect::<String>()
    };
    let report = compare(&run(0.25, 90), &(run(0.5, 12) + CRASH));
    let expected =
        ["`dt` went from `0.25` to `0.5`.", "The step in `t` between such lines went from `0.25` to `0.5`."];
    assert_eq!(texts(&report.changes), expected);
}

#[test]
fn lays_the_good_runs_values_beside_the_series_and_marks_where_they_part() {
    let run = |last: u32, turn: u32| {
        let loss = |step: u32| {
            if step < turn {
                2.0 / f64::from(step).sqrt() + 0.01 * f64::from(step % 2)
            } else {
                f64::from(step)
            }
        };
        (1..=last).map(|step| format!("step {step} loss {:.4}\n", loss(step))).collect::<String>()
    };
    let report = compare(&run(60, 99), &(run(30, 21) + CRASH));
    let series = &report.progress[0];
    assert_eq!(series.good.last().unwrap().x, 60.0);
    let partings: Vec<_> = series.marks.iter().filter(|mark| mark.kind == MarkKind::Parting).collect();
    assert_eq!((partings.len(), partings[0].x), (1, 21.0));
    assert!(remark(&report, "values-part").unwrap().text.contains("at step 21, where `loss` is 21 and"));
    assert!(remark(&compare(&run(60, 99), &(run(5, 99) + CRASH)), "values-part").is_none());
}

#[test]
fn puts_first_what_suits_the_fault() {
    let settings = |seed, lr, batch| format!("seed = {seed}\nlr = {lr}\nbatch_size = {batch}\n{}", steps(6));
    let first = |end: &str| compare(&settings(1, 0.1, 32), &(settings(2, 0.4, 128) + end)).changes;
    let of_memory = first(
        "slurmstepd: error: Detected 1 oom_kill event in StepId=7.0. Some of the step tasks have been OOM Killed.\n",
    );
    assert!(of_memory[0].text.contains("batch_size") && of_memory[2].text.contains("seed"), "{of_memory:#?}");
    assert!(first("RuntimeError: loss is NaN, the training diverged\n")[0].text.contains("lr"));
}

#[test]
fn cites_both_runs_and_says_where_they_part() {
    let good = format!("banner\nn = 4\n{}job finished\n", steps(20));
    let report = compare(&good, &format!("n = 9\n{}{CRASH}job finished\n", steps(7)));
    assert_eq!(report.changes[0].evidence, [Span::line(0, 1)]);
    assert_eq!(report.changes[0].citations[0].part, Part::Line(2));
    let parting = remark(&report, "runs-part").unwrap();
    assert_eq!(
        parting.text,
        "The runs print the same kinds of line up to `step 7 residual 1.4286e-1`. Then this one printed `srun: error: \
         n044: task 1: Segmentation fault`, where the good run printed `step 8 residual 1.2500e-1`."
    );
    assert_eq!(parting.evidence, [Span::new(0, 8, 9)]);
}

#[test]
fn says_when_the_comparison_is_empty_or_in_doubt() {
    let failed = format!("a solver\nreading the mesh\nfactoring it\nall set\n{}{CRASH}", steps(7));
    let same = compare(&failed.replace(CRASH, "done\n"), &failed);
    assert!(same.changes.is_empty() && remark(&same, "nothing-changed").is_some());
    assert!(same.comparison.unwrap().doubts.is_empty());
    assert!(remark(&compare(&failed, &failed), "good-run-has-fault").is_some());
    let other = compare("indexing genome\npacking bases\nsorting reads\nwriting alignments\nbye\n", &failed);
    assert!(other.changes.is_empty() && remark(&other, "other-program").is_some());
}

#[test]
fn compares_the_ends_of_long_logs_alike_in_any_chunking() {
    let good = format!("größe = 4\n{}run complete\n", steps(40_000));
    let failed = format!("größe = 9\n{}{CRASH}", steps(20_000));
    let report = compare(&good, &failed);
    assert_eq!(texts(&report.changes), ["`größe` went from `4` to `9`."]);
    assert_eq!(report.text_of(report.changes[0].evidence[0])[0].text, "größe = 9");
    assert!(remark(&report, "compared-in-part").is_some());
    let parting = remark(&report, "runs-part").unwrap();
    assert_eq!(parting.evidence, [Span::new(0, 20_001, 20_002)]);
    assert!(!parting.text.contains("where the good run"), "that part of it was not kept");

    let mut in_pieces = read(&failed, 1021);
    in_pieces.compare_with("good.log", read(&good, 777));
    assert_eq!(in_pieces.report(), report);
}

#[test]
fn any_two_cases_can_be_compared_and_the_good_run_adds_no_fault() {
    let cases = crate::common::cases();
    let logs: Vec<_> = cases.iter().map(|case| String::from_utf8_lossy(&case.files[0].1)).collect();
    for pair in logs.windows(2).filter(|pair| pair.iter().all(|log| !log.trim().is_empty())) {
        let (alone, report) = (read(&pair[1], usize::MAX).report(), compare(&pair[0], &pair[1]));
        assert!(alone.primary.is_some() || report.primary.is_none());
        assert_eq!(
            alone.outcome == firstfault::report::Outcome::Died,
            report.outcome == firstfault::report::Outcome::Died
        );
    }
}

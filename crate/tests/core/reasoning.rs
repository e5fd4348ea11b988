//! Which report is the first fault, and whose it is. The logs are synthetic.

use crate::common::{analyse, analyse_files, case_text, chatter, primary, titles, verdict};
use firstfault::Analyser;
use firstfault::report::{Class, Outcome, Party, Rank, Role};

#[track_caller]
fn check(log: &str, expected: &str) {
    assert_eq!(verdict(&analyse(log)), expected);
}

/// The same verdict whichever of the two reports was printed first.
#[track_caller]
fn check_both_orders(first: &str, second: &str, expected: &str) {
    check(&format!("{first}\n{second}\n"), expected);
    check(&format!("{second}\n{first}\n"), expected);
}

const SEGFAULT: &str = "srun: error: n2: task 5: Segmentation fault (core dumped)";
const TIME_LIMIT: &str =
    "slurmstepd: error: *** JOB 41 ON n1 CANCELLED AT 2026-01-02T03:04:05 DUE TO TIME LIMIT ***";

fn timeout(rank: u32, operation: &str) -> String {
    format!(
        "[rank{rank}]:[E ProcessGroupNCCL.cpp:616] [Rank {rank}] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=9, OpType={operation}, Timeout(ms)=600000) ran for 600020 milliseconds\n"
    )
}

#[test]
fn a_culprit_beats_its_victims_in_any_order() {
    check_both_orders(
        "forrtl: error (78): process killed (SIGTERM)",
        SEGFAULT,
        "invalid-access rank 5 on n2",
    );
    check_both_orders(
        "RuntimeError: Connection closed by peer [192.0.2.1]:80",
        SEGFAULT,
        "invalid-access rank 5 on n2",
    );
    let vague =
        "Abort(15) on node 0 (rank 0 in comm 0): Fatal error in PMPI_Recv: Other MPI error, error stack:";
    check_both_orders(vague, SEGFAULT, "invalid-access rank 5 on n2");
    let relayed = "CUDA error at a.cu:9: unspecified launch failure";
    check_both_orders(
        relayed,
        "b.cu:4: void f(): block: [0,0,0], thread: [1,0,0] Assertion `n` failed.",
        "assertion at b.cu:4",
    );
}

#[test]
fn the_scheduler_settles_a_kill() {
    let killed = "job.sh: line 3: 4211 Killed ./flow";
    let alone = analyse(killed);
    assert_eq!(verdict(&alone), "killed pid 4211");
    assert!(alone.request.unwrap().contains("dmesg"));
    let dmesg = "[88.1] Out of memory: Killed process 4211 (flow) total-vm:9000kB, anon-rss:8000kB";
    assert_eq!(
        verdict(&analyse_files(&[("job.out", killed), ("dmesg.txt", dmesg)])),
        "out-of-memory pid 4211"
    );
    let sacct = "JobID State ExitCode\n41.batch OUT_OF_ME+ 0:125\n";
    assert_eq!(
        verdict(&analyse_files(&[("job.out", killed), ("sacct.txt", sacct)])),
        "out-of-memory pid 4211"
    );
}

#[test]
fn a_time_limit_is_first_only_if_nothing_crashed_before_it() {
    check(&format!("Floating point exception!\n{TIME_LIMIT}\n"), "arithmetic");
    check(&format!("{TIME_LIMIT}\n{SEGFAULT}\n"), "time-limit");
}

#[test]
fn whether_the_run_carried_on_decides() {
    let warning = "cannot read mesh.h5: Stale file handle\n";
    check(&format!("{}{warning}", chatter(5)), "io-error");
    let survived = analyse(format!("{warning}{}", chatter(100)));
    assert_eq!((verdict(&survived), survived.outcome), ("none".into(), Outcome::Unknown));
    assert_eq!(titles(&survived, Role::Noise), ["The file system failed: Stale file handle"]);
    let at_exit = analyse(
        "Total wall time: 0:01:02\n[n1:4211:0] iface.c:9 UCX ERROR failed to close: Bad file descriptor\n",
    );
    assert_eq!((verdict(&at_exit), at_exit.outcome), ("none".into(), Outcome::Completed));
}

#[test]
fn an_error_logged_as_information_is_no_fault() {
    check(
        "I driver.cc:801] failed to allocate 7G from device: CUDA_ERROR_OUT_OF_MEMORY: out of memory\n"
            .replacen("I ", "I0102 03:04:05.6 7 ", 1)
            .as_str(),
        "none",
    );
    check("WARNING: cudaMallocHost failed: out of memory, using pageable memory\n", "none");
}

#[test]
fn a_fragment_shows_what_is_worth_reading() {
    let report = analyse(format!("{}ERROR: the mesh is inside out\n{}", chatter(20), chatter(100)));
    assert_eq!(verdict(&report), "none");
    assert_eq!(report.text_of(report.worth_reading[0])[0].text, "ERROR: the mesh is inside out");
}

#[test]
fn the_programs_own_message_is_the_reason() {
    let found = primary(
        "step 9\n ERROR in remap: negative layer thickness\nMPI_ABORT was invoked on rank 2 in communicator MPI_COMM_WORLD\n",
    );
    assert_eq!(found.title, "ERROR in remap: negative layer thickness");
    assert_eq!(
        primary("Fatal error:\nToo many warnings from the constraints\n").title,
        "The program stopped itself: Too many warnings from the constraints"
    );
    check(
        "Out of memory in the halo buffers\napplication called MPI_Abort(MPI_COMM_WORLD, 1) - process 4\n",
        "out-of-memory rank 4",
    );
}

#[test]
fn a_stack_with_no_headline_is_a_finding() {
    check(
        "#0 0x7f01 in raise () from /lib64/libc.so.6\n#1 0x7f02 in abort () from /lib64/libc.so.6\n#2 0x4011 in mix () at mix.c:12\n",
        "abort at mix.c:12",
    );
}

#[test]
fn a_leading_number_is_a_rank_only_with_support() {
    let line = "forrtl: severe (41): insufficient virtual memory";
    check(&format!("12: {line}\n"), "out-of-memory");
    check(&format!(" 12: {line}\n"), "out-of-memory rank 12");
    check(
        &format!("12: {line}\nsrun: error: n3: task 12: Exited with exit code 41\n"),
        "out-of-memory rank 12 on n3",
    );
    check(&format!("11: Test command: ./a\n12: {line}\n"), "out-of-memory");
}

#[test]
fn file_names_are_evidence() {
    let report = analyse_files(&[("rank.2.err", "step 1\n"), ("rank.3.err", "free(): invalid pointer\n")]);
    assert_eq!(verdict(&report), "invalid-free rank 3");
    assert_eq!(report.primary().unwrap().place_confidence.name(), "likely");
}

#[test]
fn the_same_fault_on_many_ranks_is_one_finding() {
    let log: String = (0..200)
        .filter(|&rank| rank != 77)
        .map(|rank| format!("{rank:3}: forrtl: severe (71): integer divide by zero\n"))
        .collect();
    let report = analyse(log);
    assert_eq!((report.findings.len(), report.findings[0].count), (1, 199));
    assert_eq!(report.findings[0].ranks.to_string(), "0-76, 78-199");
}

#[test]
fn a_fingerprint_outlasts_addresses_hosts_and_folders() {
    let log = case_text("mpi-ompi-one-rank-segfault");
    let moved = log
        .replace("0x55a1b8", "0x56ffe0")
        .replace("node01", "gpu77")
        .replace("./wave", "/work/bob/wave")
        .replace("rank 2", "rank 9");
    assert_eq!(primary(&log).fingerprint, primary(moved).fingerprint);
    assert_ne!(primary(&log).fingerprint, primary(log.replace("damp_outflow", "damp_inflow")).fingerprint);
}

#[test]
fn a_second_real_fault_is_the_runner_up() {
    let report = analyse(
        "[1,0]<stderr>:free(): invalid pointer\n[1,4]<stderr>:forrtl: severe (71): integer divide by zero\n",
    );
    assert_eq!(verdict(&report), "invalid-free rank 0");
    assert!(report.findings[1].runner_up && report.findings[1].class == Class::Arithmetic);
}

#[test]
fn a_timeout_names_the_rank_that_did_not_wait() {
    let silent = primary([0, 1, 3].map(|rank| timeout(rank, "ALLREDUCE")).concat());
    assert_eq!((silent.rank, silent.reported_by.to_string()), (Some(Rank(2)), "0-1, 3".into()));
    let progress =
        "[rank5]:[PG ID 0 PG GUID 0 Rank 5] Last enqueued NCCL work: 8, last completed NCCL work: 8.\n";
    assert_eq!(primary(timeout(0, "ALLREDUCE") + progress).rank, Some(Rank(5)));
    let mismatched =
        primary([timeout(0, "ALLREDUCE"), timeout(1, "BROADCAST"), timeout(2, "ALLREDUCE")].concat());
    assert_eq!((mismatched.class, mismatched.rank), (Class::Deadlock, Some(Rank(1))));
}

#[test]
fn a_timeout_in_a_subgroup_blames_no_outsider() {
    let in_group = |rank| {
        timeout(rank, "ALLREDUCE")
            + &format!(
                "[rank{rank}]:[PG ID 3 PG GUID 7 Rank 0] Timeout at NCCL work: 9, last enqueued NCCL work: 9\n"
            )
    };
    assert!(primary(in_group(4) + &in_group(6)).ranks.is_empty());
}

#[test]
fn an_address_marked_unreliable_is_no_null_pointer() {
    let block = "[n1:04211] Signal: Segmentation fault (11)\n[n1:04211] Signal code: (128)\n[n1:04211] Failing at address: (nil)\n";
    check(block, "invalid-access pid 4211 on n1");
    check(
        "Memory access fault by GPU node-2 on address (nil)(may not be exact address). Reason: Unknown.\n",
        "invalid-access",
    );
    check(
        "Memory access fault by GPU node-2 on address 0x1000. Reason: DRAM ECC failure.\n",
        "hardware-fault",
    );
}

#[test]
fn a_gpu_error_is_known_by_name_text_or_number() {
    for wording in [
        "sync: cudaErrorIllegalAddress",
        "hipMemcpy: An illegal memory access was encountered",
        "Cuda driver error 700 in call",
        "CUDA error: 77",
    ] {
        check(wording, "invalid-access");
    }
    check(&format!("CUDA error: no error\nsetsockopt: invalid argument\n{}", chatter(20)), "none");
}

#[test]
fn a_wrapped_line_is_joined() {
    check("solver: the exchange on the device could not be completed. CUDA error check: an illegal mem\nory access was encountered\n".replace("CUDA error check", "CUDA call").as_str(), "invalid-access");
}

#[test]
fn a_heading_that_is_printed_twice_is_no_empty_report() {
    let lines =
        ["--------------------- Error Message ---", "Argument out of range", "#1 main() at /home/a/ex.c:20"];
    let log: String = lines.map(|line| format!("[0]PETSC ERROR: {line}\n").repeat(2)).concat();
    assert!(verdict(&analyse(&log)).ends_with("at ex.c:20"));
}

#[test]
fn a_gpu_fault_does_not_get_the_kernel_of_a_process_that_did_not_abort() {
    let launch =
        |pid| format!(":3:rocvirtual.cpp :678 : 8123 us: [pid:{pid} tid:0x7f51] ShaderName : good\n");
    let log = launch(200)
        + &launch(201)
        + "Memory access fault by GPU node-4 (Agent handle: 0x1d6b) on address 0x7f4f99a40000. Reason: Page not present.\n\
           run.sh: line 3: 100 Aborted (core dumped) ./app\n";
    assert_eq!(analyse(&log).findings[0].kernel, None);
}

#[test]
fn a_disowned_frame_passes_the_blame_on() {
    let mut analyser = Analyser::new();
    analyser.feed(case_text("cpu-gdb-segfault").replacen("#0  0x0000555555555203 in assign_condition (m=0x7fffffffe970, name=0x555555556034 \"Outlet\", type=3) at mesh_reader.c", "#0 0x1 in put (m=0x1) at vendor/table.c", 1).as_bytes()).unwrap();
    let mut analysis = analyser.finish().unwrap();
    assert_eq!(verdict(&analysis.report()), "invalid-access at table.c:14");
    analysis.disown(vec![analysis.report().findings[0].stacks[0].frames[0].key.clone()]);
    assert_eq!(verdict(&analysis.report()), "invalid-access at mesh_reader.c:20");
    let whose = analysis.report().findings[0].responsibility.clone().unwrap().claim.text;
    assert!(whose.contains("not yours, called from your"), "{whose}");
}

#[test]
fn omitted_lines_are_a_gap_and_not_a_cut() {
    let mut analyser = Analyser::new();
    analyser.omit_lines(1000);
    analyser.feed_line("==7== Invalid write of size 8");
    analyser.feed_line("==7==    at 0x1091A9: fill (grid.c:7)");
    analyser.omit_lines(500);
    analyser.feed_line("==7==  Address 0x0 is not stack'd, malloc'd or (recently) free'd");
    let report = analyser.finish().unwrap().report();
    assert_eq!(verdict(&report), "null-dereference pid 7 at grid.c:7");
    assert_eq!(
        report.findings[0].evidence.iter().map(|span| span.first_line).collect::<Vec<_>>(),
        [1001, 1503]
    );
    assert!(report.missing.is_empty());
}

#[test]
fn a_cut_off_report_says_so() {
    let report = analyse("==7== Invalid write of size 8\n==7==    at 0x1091A9: fill (gri");
    assert_eq!(verdict(&report), "invalid-access pid 7");
    assert!(report.missing[0].text.contains("cut off"));
}

#[test]
fn a_known_bug_needs_an_affected_version() {
    let log = case_text("synthetic-valgrind-known-bug");
    let party = |log: &str| primary(log).responsibility.unwrap().party;
    assert_eq!(party(&log), Party::Library);
    assert_eq!(party(&log.replace("libmpi.so.40.20.3", "libmpi.so.40.30.4")), Party::YourCode);
}

#[test]
fn each_tool_gives_its_class_and_place() {
    for (log, expected) in [
        (
            "Process 74 stopped\n* thread #1, stop reason = EXC_BAD_ACCESS (code=1, address=0x8)\n frame #0: 0x1000 app`mix(n=1) at mix.c:3:5",
            "null-dereference pid 74 at mix.c:3",
        ),
        (
            " 3: lib-4412 : UNRECOVERABLE library error\n 3: An argument in the DEALLOCATE statement is a disassociated pointer, an",
            "invalid-free rank 3",
        ),
        (
            "0.5s: flux-shell[0]: FATAL: task 0: start failed: flow: No such file or directory",
            "launch-failure",
        ),
        (
            "CUDA error: misaligned address\nflow.cpp:31:3: Libomptarget fatal error 1: failure of target construct",
            "misaligned-access at flow.cpp:31",
        ),
        (
            "MPT ERROR: Rank 4(g:4) is aborting with error code 1.\n Process ID: 641, Host: r1n2, Program: /a/b",
            "abort rank 4 pid 641 on r1n2",
        ),
        (
            "NVRM: The NVIDIA GPU 0000:b3:00.0\nNVRM: fallen off the bus and is not responding",
            "hardware-fault",
        ),
        (
            "==9== Conflicting store by thread 2 at 0x0010c040 size 4\n==9==    at 0x1091: tally (mc.c:7)",
            "data-race pid 9 at mc.c:7",
        ),
        (
            "Stack trace (most recent call last):\n#1 Source \"/s/m.cpp\", line 20, in main [0x2]\n#0 Source \"/s/m.cpp\", line 8, in relax [0x1]\nSegmentation fault (Address not mapped to object [0x10])",
            "null-dereference at m.cpp:8",
        ),
        (
            "[1]PETSC ERROR: --------- Error Message ---------\n[1]PETSC ERROR: Argument out of range\n[1]PETSC ERROR: #1 MatSetValues() at /p/petsc/src/mat/interface/matrix.c:14\n[1]PETSC ERROR: #2 fill() at /home/a/fem.c:88",
            "api-error rank 1 at fem.c:88",
        ),
    ] {
        check(log, expected);
    }
}

#[test]
fn a_program_that_stops_itself_has_died_whatever_its_message() {
    let stop =
        "--> FOAM FATAL ERROR:\nCould not open mesh\npoints: No such file or directory\n\nFOAM exiting\n";
    for after in ["Job completed successfully\n".to_owned(), chatter(300)] {
        let log = format!("{stop}{after}");
        assert_eq!((primary(&log).class, analyse(&log).outcome), (Class::IoError, Outcome::Died));
    }
}

#[test]
fn a_message_takes_in_no_other_output() {
    let mut log = String::new();
    for (rank, other) in ["Solving for Ux", "Solving for pressure", "Writing fields"].iter().enumerate() {
        log += &format!(
            "[{rank}] --> FOAM FATAL ERROR:\n[{rank}] Negative temperature\n{other}\n[{rank}] From T\n"
        );
    }
    assert_eq!(titles(&analyse(&log), Role::Independent), [""; 0]);
    assert_eq!(primary(&log).message.as_deref(), Some("Negative temperature"));
    let others: String = ('a'..='z').map(|name| format!("copying {name} home\n")).collect();
    let far = format!("Fatal error:\nThe box is too small\n{others}--------------------\n");
    assert_eq!(primary(&far).message.as_deref(), Some("The box is too small"));
}

#[test]
fn a_survivor_that_exits_first_does_not_outrank_the_rank_that_was_killed() {
    for complaint in ["Connection closed by peer [192.0.2.5]:80", "writev [192.0.2.5]:80: Broken pipe"] {
        let log = format!(
            "[rank0]: RuntimeError: [pair.cc:553] {complaint}
E api.py:986] failed (exitcode: 1) local_rank: 0 (pid: 40) of binary: python
Failures:
  rank      : 3 (local_rank: 3)
  exitcode  : -9 (pid: 43)
Root Cause (first observed failure):
  rank      : 0 (local_rank: 0)
  exitcode  : 1 (pid: 40)
"
        );
        check(&log, "killed rank 3 pid 43");
    }
}

#[test]
fn a_survivor_of_a_timeout_does_not_outrank_it() {
    check_both_orders(
        "[rank2]: RuntimeError: [pair.cc:598] Connection reset by peer",
        "[rank1]: RuntimeError: [unbound_buffer.cc:78] Timed out waiting 10000ms for recv operation to complete",
        "hang",
    );
}

#[test]
fn a_report_that_is_cut_short_claims_no_more_than_it_shows() {
    check(
        "========= Invalid __global__ read of size 4 bytes\n=========     at 0x70 in sum(float*)\n",
        "invalid-access",
    );
    let headless = "Syscall param write(buf) points to uninitialised byte(s)
==7==    at 0x4F: write (write.c:26)
==7==    by 0x40: main (save.c:9)
==7==  Address 0x5204044 is 4 bytes inside a block of size 40 alloc'd
";
    assert!(analyse(headless).primary().is_none_or(|found| found.class != Class::OutOfBounds));
}

#[test]
fn a_time_limit_explains_the_signal_that_torchrun_got() {
    let signalled = "W api.py:723] Received 15 death signal, shutting down workers";
    for log in [format!("{signalled}\n{TIME_LIMIT}\n"), format!("{TIME_LIMIT}\n{signalled}\n")] {
        assert_eq!(primary(log).class, Class::TimeLimit);
    }
}

#[test]
fn a_report_ends_at_the_heading_of_the_next() {
    let plain =
        "Fatal error in PMPI_Send: Invalid rank, error stack:\nPMPI_Send(94).: Invalid rank has value 8\n";
    let of_rank = |rank| format!("Abort(6) on node {rank} (rank {rank} in comm 0): {plain}");
    let cray = case_text("synthetic-cray-mpich-four-ranks");
    for (log, count, ranks) in [
        (cray.replace("PMPI_Allreduce: Invalid communicator", "PMPI_Init: Other MPI error"), 4, "2, 5, 7, 9"),
        (cray, 4, "2, 5, 7, 9"),
        ([4, 0, 1].map(of_rank).concat(), 3, "0-1, 4"),
        (plain.repeat(3), 3, ""),
        ("[2]PETSC ERROR: #1 MatSet() at /p/a.c:5\n[2]PETSC ERROR: #2 MatAdd() at /p/b.c:9\n".into(), 1, "2"),
    ] {
        let [finding] = &analyse(&log).findings[..] else { panic!("{log}") };
        assert_eq!((finding.count, finding.ranks.to_string().as_str()), (count, ranks), "{log}");
    }
}

#[test]
fn accounting_and_the_kernel_log_together_keep_what_each_gives() {
    let sacct = ("sacct.txt", "4411 OUT_OF_ME+ 0:125\n4411.0 OUT_OF_ME+ 0:125\n");
    let kill =
        |pid| format!("[88.1] Memory cgroup out of memory: Killed process {pid} (flow) total-vm:9000kB\n");
    let (one, two) = (kill(4211), kill(4211) + &kill(4212));
    let (log, dmesg) = (("job.out", "srun: error: n7: task 3: Killed\n"), ("dmesg.txt", one.as_str()));
    for files in [[log, sacct, dmesg], [log, dmesg, sacct], [sacct, dmesg, log], [dmesg, sacct, log]] {
        assert_eq!(verdict(&analyse_files(&files)), "out-of-memory rank 3 pid 4211 on n7", "{files:?}");
    }
    // Nothing says which of two pids was rank 3.
    assert_eq!(verdict(&analyse_files(&[sacct, ("dmesg.txt", &two), log])), "out-of-memory rank 3 on n7");
}

#[test]
fn a_known_warning_wins_over_an_unknown_one_of_its_class() {
    let log = "distributed.worker.memory - WARNING - Worker is at 84% memory usage. Pausing worker. Worker memory limit: 2 GiB\n\
               distributed.nanny.memory - WARNING - Worker tcp://192.0.2.5:4011 (pid=71) exceeded 95% memory budget. Restarting...\n\
               distributed.scheduler - ERROR - Task load-1 marked as failed because 1 workers died while trying to run it\n";
    assert_eq!(primary(log).title, "Dask restarted a worker that went over its memory limit");
}

#[test]
fn a_count_of_no_failures_and_an_ignored_error_are_no_faults() {
    for log in ["failed steps: 0\n", "make: [Makefile:2: p] Error 1 (ignored)\ngcc p.c -o p\n"] {
        assert_eq!(verdict(&analyse(log)), "none", "{log}");
    }
}

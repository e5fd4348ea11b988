//! Failures that no rule knows, and healthy runs that sound like them. The programs are made up.

use crate::common::{analyse, analyse_files, chatter, primary, titles, verdict};
use firstfault::report::{Confidence, Outcome, Party, Role};

const ABORT: &str = "MPI_ABORT was invoked on rank 2 in communicator MPI_COMM_WORLD\n";

/// The class, and a part of the message.
#[track_caller]
fn check(log: &str, class: &str, quote: &str) {
    let found = primary(log);
    let message = found.message.unwrap_or_default();
    assert!(message.contains(quote), "{message}");
    assert_eq!(found.class.id(), class, "{message}");
}

#[test]
fn a_last_word_with_a_reason_is_quoted_after_the_complaint() {
    let log = "[E::read_gauge] two rows differ in length\n[W::read_table] at row 4\ntidal sort: truncated file. Aborting\n";
    check(log, "input-error", "differ in length tidal sort: truncated file");
}

#[test]
fn the_words_give_the_class() {
    for (line, class) in [
        ("Error: file tides.nc not found", "io-error"),
        ("tidal: unknown option --moons", "input-error"),
        ("ERROR: two gauges were given one name", "input-error"),
        ("getmem: could not allocate memory", "out-of-memory"),
        ("FATAL: the matrix is singular", "numerical-failure"),
        ("Error: the sizes differ. You may need to resample, if you can.", "input-error"),
        ("option tyde in run.ctl not recognised", "input-error"),
        ("The number of gauges should be even!", "input-error"),
        ("Wrong width of row 3: expected 9 but have 7 instead.", "input-error"),
        ("ERROR: license checkout failed", "missing-software"),
        ("Error: internal failure in the third stage", "abort"),
    ] {
        check(&format!("{}{line}\nJob finished at 10:15\n", chatter(30)), class, line);
    }
}

#[test]
fn a_guess_is_never_proven_and_says_what_it_is() {
    let found = primary("reading the coast\nERROR: invalid depth in cell 4\n");
    assert_eq!(found.confidence, Confidence::Likely);
    assert!(found.explanation.starts_with("No rule knows this message."));
    assert_eq!(found.responsibility.unwrap().party, Party::Input);
}

#[test]
fn the_reason_is_quoted_and_not_the_banner() {
    let banner = "Error termination via Exit3 in /opt/tidal/t3.exe at Tue Mar  4 10:12:31 2025.\n";
    check(
        &format!("{} The basin is not on the restart file.\n{banner}", chatter(9)),
        "input-error",
        "basin is not",
    );
    check(
        &format!("ERROR: invalid depth in cell 4\n{}{ABORT}", chatter(300)),
        "input-error",
        "invalid depth",
    );
    check("The gauge 'north' is undefined\nTerminated on error\n", "input-error", "is undefined");
    check("STOP 17\nreading\nERROR: unknown keyword tyde\n", "input-error", "tyde");
    let thrown =
        "Error, fewer gauges than ports\nterminate called after throwing an instance of 'int'\nAborted\n";
    check(thrown, "input-error", "fewer gauges");
}

#[test]
fn the_whole_message_is_taken() {
    let boxed = "
 ------------------------------------------
|   EEEEE  RRRR   RRRR    OOO   RRRR       |
|                                          |
|   The moon and the sun are on opposite   |
|   sides of this basin.                   |
|                                          |
|   ---> I REFUSE TO CONTINUE <---         |
 ------------------------------------------
";
    check(boxed, "input-error", "on opposite sides of this basin.");
    check("ERROR:\n  The time step must be\n  positive.\n", "input-error", "must be positive.");
    check("No valid match for \"neep\"\nError when setting Tide (2)\n", "input-error", "\"neep\" Error when");
    check(
        "tidal: ERROR in stage two\ntidal: ERROR cannot open ports.csv\n",
        "io-error",
        "two tidal: ERROR cannot",
    );
    check("50%|#####     | 5/10\rError: invalid depth\n", "input-error", "Error: invalid depth");
}

#[test]
fn every_rank_may_say_it_at_once() {
    let log: String =
        (0..64).map(|rank| format!("{rank:2}: ERROR: invalid depth in cell {rank}\n")).collect();
    let report = analyse(log);
    assert_eq!((report.findings.len(), report.findings[0].ranks.len()), (1, 64));
}

#[test]
fn a_calculation_that_gave_up_is_a_finding_unless_it_then_converged() {
    let gave_up = format!("{}SCF did not converge in 50 cycles\n{}", chatter(9), chatter(90));
    let report = analyse(format!("{gave_up}Normal termination of Tidal\n"));
    assert_eq!((verdict(&report), report.outcome), ("numerical-failure".into(), Outcome::Completed));
    assert_eq!(verdict(&analyse(format!("{gave_up}SCF converged\nNormal termination of Tidal\n"))), "none");
}

#[test]
fn a_warning_of_no_convergence_that_work_follows_is_only_possible() {
    let found = primary("step 2\nwarning: the flux limiter failed to converge\nstep 3\n");
    assert_eq!((found.class.id(), found.confidence), ("numerical-failure", Confidence::Possible));
}

#[test]
fn the_last_steps_ending_counts() {
    let log = format!("Normal termination of Tidal\n{}ERROR: invalid depth\nAll done\n", chatter(90));
    let report = analyse(log);
    assert_eq!((verdict(&report), report.outcome), ("input-error".into(), Outcome::Died));
}

#[test]
fn healthy_endings_raise_no_alarm() {
    for ending in [
        "Relative error: 1.2e-09",
        "Error in energy: 2.1e-07",
        "12 tests, 0 failures, 0 errors",
        "WARNING: cannot open tidal.rc, using defaults",
        "INFO: unable to load the plug-in: No such file or directory",
        "**********************\n* Tide module stopped *\n**********************",
        "|Missing (listwise)|0|",
        "If the run fails, lower the time step.",
        "Error: no restart file\nStarting afresh\nCalculation completed",
        "Errors are written to /scratch/failed/error.log",
        "step 300  CFL = 0.42",
    ] {
        assert_eq!(verdict(&analyse(format!("{}{ending}\n", chatter(30)))), "none", "{ending}");
    }
}

#[test]
fn a_progress_line_before_a_crash_is_no_finding() {
    for last in ["step 300  CFL = 0.42", "converged", "reading the input parameters"] {
        let report = analyse(format!("{last}\nSegmentation fault (core dumped)\n"));
        assert_eq!(report.findings.len(), 1, "{last}");
    }
}

#[test]
fn a_failed_set_up_outranks_its_effects_and_is_noise_in_a_run_that_worked() {
    let unknown = "ERROR: Unable to locate a modulefile for 'tidal/9'\n";
    let effect = "ModuleNotFoundError: No module named 'tidal'\n";
    assert!(primary(format!("{unknown}{effect}")).title.contains("tidal/9"));
    let apart = analyse_files(&[("job.err", unknown), ("job.out", "ERROR: cannot open ports.csv\n")]);
    assert_eq!(verdict(&apart), "missing-software");
    let worked = analyse(format!("{unknown}{}Total wall time: 0:12:31\n", chatter(50)));
    assert_eq!((verdict(&worked), titles(&worked, Role::Noise).len()), ("none".into(), 1));
}

#[test]
fn faults_of_one_class_have_their_own_fingerprints() {
    let of = |line: &str| primary(line).fingerprint;
    assert_eq!(of("ERROR: invalid depth in cell 4"), of("ERROR: invalid depth in cell 977"));
    assert_ne!(of("ERROR: invalid depth in cell 4"), of("ERROR: invalid name of a gauge"));
    assert_ne!(
        of("job.sh: line 2: $'\\r': command not found"),
        of("job.sh: line 4: ./flow: Permission denied")
    );
}

#[test]
fn the_letter_around_a_log_is_not_part_of_it() {
    let letter = |log: &str| {
        format!("Error: my job failed, why?\n```text\n{log}\n```\nIt worked last week\nAny idea\n")
    };
    check(&letter("the gauge names do not match"), "input-error", "gauge names");
    assert_eq!(verdict(&analyse(letter("step 4"))), "none");
}

#[test]
fn an_ending_excuses_an_error_only_after_work() {
    check("Error: cannot open ports.csv\nAnalysis complete\n", "io-error", "ports.csv");
    let idle =
        "job.sh: line 3: tidal: command not found\nJob ID: 41\nCluster: a\nState: COMPLETED (exit code 0)\n";
    check(idle, "missing-software", "tidal");
}

#[test]
fn a_crash_after_giving_up_is_only_the_way_out() {
    let log = "Convergence failure -- run terminated.\nError termination via Exit3\nSegmentation fault (core dumped)\n";
    check(log, "numerical-failure", "Convergence failure");
    check(
        "tidal: ERROR: coarsen: out of memory\nSegmentation fault (core dumped)\n",
        "out-of-memory",
        "coarsen",
    );
}

#[test]
fn results_and_housekeeping_raise_no_alarm() {
    for last in [
        "Top-5 error: 7%",
        "Reads failed: 10",
        "Error vs exact solution: 1.3e-05",
        "Memory limit: 64 GB",
        "Matrix is positive definite",
        "rm: cannot remove 'tmp/*': No such file or directory",
        "/home/u/.bashrc: line 12: fortune: command not found",
    ] {
        assert_eq!(verdict(&analyse(format!("{}{last}\n", chatter(3)))), "none", "{last}");
    }
}

#[test]
fn names_in_a_slip_give_no_class() {
    let log = "Traceback (most recent call last):\n  File \"a.py\", line 3, in <module>\nNameError: name 'diverged' is not defined\n";
    check(log, "uncaught-exception", "NameError");
}

#[test]
fn a_title_is_cut_between_words() {
    let title =
        primary(format!("Error: {} ghp_abcdefghijklmnopqrstuvwxyz0123456789", "no good ".repeat(12))).title;
    assert!(title.ends_with('…') && !title.contains("ghp_"), "{title}");
}

#[test]
fn each_missing_command_has_its_own_fingerprint() {
    let of = |name: &str| primary(format!("job.sh: line 3: {name}: command not found")).fingerprint;
    assert_ne!(of("gmx"), of("python3"));
}

#[test]
fn a_sign_off_shows_an_ending_unless_a_complaint_is_near() {
    let of = |last: &str| analyse(format!("{}{last}\n", chatter(30)));
    let healthy = of("Total job time: 4.1 s\nfinished");
    assert_eq!((healthy.outcome, healthy.request), (Outcome::Completed, None));
    assert_eq!(of("Job ended at 10:15").outcome, Outcome::Unknown);
    assert_ne!(
        of(&format!("one gauge is missing\n{}Total job time: 4.1 s", chatter(9))).outcome,
        Outcome::Completed
    );
}

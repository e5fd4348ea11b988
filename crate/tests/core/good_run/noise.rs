//! What both runs printed is noise, unless the job died of it.

use firstfault::report::{Class, Role};

use super::*;
use crate::common::{analyse, verdict};

const COMPLAINT: &str = "ERROR: cannot open the restart file, attempt 3\n";
const OVERFLOW: &str = "grid.c:12:9: runtime error: signed integer overflow: 2147483647 + 1 cannot be represented in type 'int'\n";
const EXIT: &str = "srun: error: n044: task 0: Exited with exit code 1\n";

#[test]
fn an_unknown_message_that_the_good_run_printed_is_not_the_reason() {
    let failed = format!("{}{COMPLAINT}{}{EXIT}", steps(3), steps(1));
    assert_ne!(analyse(&failed).primary().unwrap().class, Class::NonzeroExit);
    let report = compare(&format!("{}{}{}", steps(3), COMPLAINT.replace('3', "5"), steps(90)), &failed);
    assert_eq!(report.primary().unwrap().class, Class::NonzeroExit);
    let noise = report.findings.iter().find(|finding| finding.role == Role::Noise).unwrap();
    assert_eq!((noise.evidence[0].first_line, &*noise.explanation), (4, "The good run printed this too."));
}

#[test]
fn another_message_of_the_same_form_still_is() {
    for (old, new) in
        [("/data/restart.bin", "/data/mesh.bin"), ("a/part1.h5", "a/part7.h5"), ("python2", "python3")]
    {
        let good = format!("ERROR: cannot open {old}\n{}", steps(90));
        let report = compare(&good, &format!("ERROR: cannot open {new}\n{}{EXIT}", steps(1)));
        assert_eq!(report.primary().unwrap().evidence[0].first_line, 1, "{new}");
    }
}

#[test]
fn a_known_report_is_excused_wherever_the_good_run_has_it_until_that_is_forgotten() {
    let mut analysis = read(&format!("{OVERFLOW}{}", steps(9)), usize::MAX);
    let alone = analysis.report();
    assert!(alone.primary.is_some());
    analysis.compare_with("good", read(&format!("{0}{OVERFLOW}{0}", steps(12_000)), usize::MAX));
    assert_eq!(verdict(&analysis.report()), "none");
    analysis.forget_good_run();
    assert_eq!(analysis.report(), alone);
}

#[test]
fn a_familiar_line_is_not_worth_reading() {
    let log = format!("{}could not open the restart file\n{}", steps(5), steps(30));
    let has_it = |report: Report| report.worth_reading.iter().any(|span| span.contains(0, 6));
    assert!(has_it(analyse(&log)));
    assert!(!has_it(compare(&log, &log)));
}

#[test]
fn what_the_job_died_of_is_never_excused() {
    let traceback = "Traceback (most recent call last):\n  File \"fit.py\", line 3, in <module>\n    go()\nKeyError: 'x'\n";
    for death in [CRASH, traceback, "free(): invalid pointer\n"] {
        let failed = format!("{}{death}", steps(5));
        for good in [failed.clone(), format!("{failed}{}run complete\n", steps(300))] {
            assert_eq!(verdict(&compare(&good, &failed)), verdict(&analyse(&failed)), "{death}");
        }
    }
}

#[test]
fn a_report_with_no_work_after_it_is_not_excused() {
    let cases = [
        (COMPLAINT, ""),
        (COMPLAINT, EXIT),
        ("cp: error writing 'snap.h5': Disk quota exceeded\n", ""),
        ("job.sh: line 4: meshgen: command not found\n", ""),
        (OVERFLOW, "Total wall time: 0:00:12\n"),
    ];
    for (complaint, end) in cases {
        let good = format!("{complaint}{}run complete\n", steps(90));
        let failed = format!("{}{complaint}{end}", steps(5));
        assert_eq!(compare(&good, &failed).primary().unwrap().evidence[0].first_line, 6, "{complaint}");
    }
}

#[test]
fn a_leak_that_both_runs_report_on_the_way_out_is_noise() {
    let leak = "==41==ERROR: LeakSanitizer: detected memory leaks\n\nDirect leak of 8 byte(s) in 1 object(s) allocated from:\n    \
                #0 0x4f2a in malloc\n    #1 0x51b0 in main grid.c:4\n";
    let log = steps(5) + leak;
    assert!(analyse(&log).primary.is_some());
    assert_eq!(verdict(&compare(&log, &log)), "none");
}

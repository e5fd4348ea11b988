//! What both runs printed is noise, unless the job died of it.

use firstfault::report::{Class, Role};

use super::*;
use crate::common::{analyse, verdict};

const COMPLAINT: &str = "ERROR: cannot open the restart file, attempt 3\n";
const OVERFLOW: &str = "grid.c:12:9: runtime error: signed integer overflow: 2147483647 + 1 cannot be represented in type 'int'\n";
const EXIT: &str = "srun: error: n044: task 0: Exited with exit code 1\n";

#[test]
fn an_unknown_message_that_the_good_run_printed_is_not_the_reason() {
    let failed = format!("{}{COMPLAINT}{EXIT}", steps(3));
    assert_ne!(analyse(&failed).primary().unwrap().class, Class::NonzeroExit);
    let report = compare(&format!("{}{}{}", steps(3), COMPLAINT.replace('3', "5"), steps(90)), &failed);
    assert_eq!(report.primary().unwrap().class, Class::NonzeroExit);
    let noise = report.findings.iter().find(|finding| finding.role == Role::Noise).unwrap();
    assert_eq!((noise.evidence[0].first_line, &*noise.explanation), (4, "The good run printed this too."));
}

#[test]
fn another_message_of_the_same_form_still_is() {
    let good = format!("ERROR: cannot open /data/a/restart.bin\n{}", steps(90));
    let report = compare(&good, &format!("ERROR: cannot open /data/a/mesh.bin\n{EXIT}"));
    assert_eq!(report.primary().unwrap().evidence[0].first_line, 1);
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
    let log = format!("{}WARNING: cannot open the restart file\n{}", steps(5), steps(30));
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

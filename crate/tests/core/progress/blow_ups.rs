//! Values that became NaN or ran away, and those that only look so.

use super::*;

const SEGFAULT: &str = "Segmentation fault (core dumped)\n";

fn thermo(temperatures: &[&str]) -> String {
    let rows = (0..).zip(temperatures).map(|(step, temp)| format!("{} {temp} {temp}\n", step * 5));
    "Step Temp Press\n".to_owned() + &rows.collect::<String>()
}

#[test]
fn a_runaway_is_the_cause_of_the_crash_after_it() {
    let report = analyse(thermo(&["1.5", "1.44", "7.09e22"]) + SEGFAULT);
    assert_eq!((verdict(&report).as_str(), report.findings.len()), ("invalid-access", 1));
    let cause = claim(&report, "blew-up");
    assert_eq!(
        cause.text,
        "The calculation blew up first: `Temp` went from 1.44 at step 5 to 7.09e22 by step 10."
    );
    assert_eq!(cause.evidence[0].first_line, 4);
    let marks: Vec<_> = report.progress[0].marks.iter().map(|mark| (mark.kind, mark.x)).collect();
    assert_eq!(marks, [(MarkKind::Onset, 10.0), (MarkKind::Fault, 10.0)]);
}

#[test]
fn results_that_stay_nan_are_a_fault_in_a_run_that_completed() {
    let log = "LAMMPS (2 Aug 2023)\n".to_owned()
        + &thermo(&["1.5", "1.4", "-nan", "-nan"])
        + "Total wall time: 0:00:01\n";
    for files in [&[("a.out", log.as_str())][..], &[("log.lammps", &format!("\n{log}")), ("a.out", &log)]] {
        let report = analyse_files(files);
        let finding = report.primary().unwrap();
        assert_eq!((finding.class, report.outcome), (Class::NumericalFailure, Outcome::Completed));
        assert_eq!(finding.title, "The results are NaN from step 10 on");
        assert_eq!(claim(&report, "blew-up").text, "`Temp` was 1.4 at step 5, and is NaN from step 10.");
    }
}

#[test]
fn fields_that_overflow_into_one_another_are_parted() {
    let log = "  step    temp  energy\n     1   1.000   2.000\n     2   1.100   2.100\n".to_owned()
        + &lines(3..6, |step| format!("     {step}{}", "*".repeat(16)));
    assert_eq!(analyse(log).primary().unwrap().title, "The results are too large to print from step 3 on");
}

#[test]
fn more_time_does_not_help_a_run_that_is_nan() {
    let loss = |step| if step < 10 { 1.0 / f64::from(step) } else { f64::NAN };
    let log = lines(1..60, |step| format!("{} step {step}/300 loss {}", clock(step), loss(step)));
    let report = analyse(log + &time_limit(60));
    assert_eq!(cause_ids(&report)[0], "blew-up");
    assert!(
        advice(&report).contains("learning rate") && !advice(&report).contains("--time"),
        "{}",
        advice(&report)
    );
}

#[test]
fn harmless_nan_and_growth_raise_no_alarm_and_explain_no_crash() {
    let healthy: [fn(u32) -> String; 8] = [
        |step| format!("step {step} loss {}", if step % 9 < 2 { f64::NAN } else { 1.0 / f64::from(step) }),
        |step| format!("step {step} loss {} val_loss nan", 1.0 / f64::from(step)),
        |step| format!("step {step} mass {step}.5 residual NaN"),
        |step| format!("step {step} best_loss inf gap inf"),
        |step| {
            format!(
                "step {step} loss {} ratio {}",
                1.0 / f64::from(step),
                if step < 9 { 1.0 } else { f64::NAN }
            )
        },
        |step| format!("step {step} temp {}", 0.01 + f64::from(step - 1) * 10.0),
        |step| format!("step {step} kinetic energy {:e}", 1e-13 + 1e15 * f64::from(step - 1).powi(2)),
        |step| format!("step {step} lr {:e} energy -{step}.5e9", 10f64.powi(step as i32)),
    ];
    for line in healthy {
        let log = lines(1..=35, line);
        assert_eq!(verdict(&analyse(&log)), "none", "{log}");
        let crashed = analyse(log.clone() + SEGFAULT);
        let blames_a_result = crashed
            .primary()
            .unwrap()
            .causes
            .iter()
            .any(|it| it.id == "blew-up" && it.confidence != Confidence::Possible);
        assert!(!blames_a_result, "{log}");
    }
}

#[test]
fn values_that_may_be_meant_raise_no_alarm() {
    let late = |n: u32, value: &str| if n > 17 { value.to_owned() } else { format!("0.{n}") };
    for log in [
        lines(1..=20, |n| format!("gene {n}/20: lambda = {}", late(n, "NaN"))),
        lines(1..=20, |n| format!("frame {n} psnr = {}", late(n, "inf"))),
        lines(1..=20, |n| format!("Trial {n} finished with loss: {}", late(n, "inf"))),
        lines(1..=20, |n| format!("Epoch {}/5 loss: {}", (n - 1) % 5 + 1, late(n, "nan"))),
        lines(1..=18, |n| format!("step {n} loss: {} grad_norm: {}", late(n, "nan"), late(n, "inf"))),
        "alloc_space_field: domain 1 , 81234567 bytes allocated\n".to_owned(),
    ] {
        assert_eq!(verdict(&analyse(&log)), "none", "{log}");
    }
}

#[test]
fn an_unused_column_is_not_where_it_went_wrong() {
    let energy = |step| if step < 9 { f64::from(step) } else { f64::NAN };
    let log = lines(1..15, |step| format!("step {step} residual nan energy {}", energy(step)));
    assert_eq!(analyse(&log).primary().unwrap().title, "The results are NaN from step 9 on");
    let sound = lines(1..9, |step| format!("step {step} residual nan energy {}", energy(step)));
    assert!(!cause_ids(&analyse(sound + SEGFAULT)).contains(&"diverged"));
}

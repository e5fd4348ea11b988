//! How the run got there: what its progress lines say of a hang, a blow-up, a solver and its memory.

use firstfault::report::{Claim, Class, Confidence, MarkKind, Outcome, Party, Series};
use firstfault::{Analyser, Report};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::common::{analyse, analyse_files, analyse_with, verdict};

fn lines(steps: impl IntoIterator<Item = u32>, line: impl Fn(u32) -> String) -> String {
    steps.into_iter().map(|step| line(step) + "\n").collect()
}

/// So many seconds after ten o'clock.
fn clock(seconds: u32) -> String {
    format!("{:02}:{:02}:{:02}", (10 + seconds / 3600) % 24, seconds / 60 % 60, seconds % 60)
}

fn time_limit(seconds: u32) -> String {
    format!(
        "slurmstepd: error: *** JOB 41 ON n7 CANCELLED AT 2026-03-04T{} DUE TO TIME LIMIT ***\n",
        clock(seconds)
    )
}

fn stamped(steps: u32, every: u32, total: u32) -> String {
    lines(1..=steps, |step| format!("2026-03-04 {} step {step}/{total}", clock(step * every)))
}

#[track_caller]
fn claim(report: &Report, id: &str) -> Claim {
    let finding = report.primary().expect("a fault");
    let mut claims = finding.causes.iter().chain(&finding.notes);
    claims.find(|claim| claim.id == id).unwrap_or_else(|| panic!("no {id} in {finding:#?}")).clone()
}

fn cause_ids(report: &Report) -> Vec<&str> {
    report.primary().unwrap().causes.iter().map(|claim| claim.id.as_str()).collect()
}

fn advice(report: &Report) -> String {
    let steps = report.primary().unwrap().next.iter();
    steps.map(|step| format!("{} {}\n", step.text, step.command.as_deref().unwrap_or(""))).collect()
}

#[track_caller]
fn series<'a>(report: &'a Report, name: &str) -> &'a Series {
    let found = report.progress.iter().find(|series| series.name == name);
    found.unwrap_or_else(|| {
        panic!("no {name} in {:?}", report.progress.iter().map(|it| &it.name).collect::<Vec<_>>())
    })
}

mod following {
    use super::*;

    #[test]
    fn reads_a_value_however_it_is_laid_out() {
        type Layout = (&'static str, fn(u32, f64) -> String);
        let layouts: [Layout; 11] = [
            ("", |step, loss| format!("step {step}: loss = {loss}")),
            ("", |step, loss| format!("{{'loss': {loss}, 'learning_rate': 1e-05, 'epoch': {step}}}")),
            ("", |step, loss| {
                format!("Mar  4 {} fit.py:88] | iter {step}/ 90 | loss {loss:e} |", clock(step))
            }),
            ("", |step, loss| {
                format!(
                    "[rank0]: Epoch [{step}/90], loss: tensor({loss})\n[rank1]: Epoch [{step}/90], loss: tensor(9.5)"
                )
            }),
            ("", |step, loss| {
                format!("\x1b[32m 7%|█▌  | {step}/90 [00:{step:02}<01:00, 1.0it/s, loss={loss}]\x1b[0m")
            }),
            ("", |step, loss| format!("Time = {step}\n\nsolving\nloss = {loss}")),
            ("", |step, loss| format!("[{step}]\tloss:{loss}")),
            ("Step Load loss\n", |step, loss| format!("{step} 3 {loss}\nWARNING: slow here")),
            ("#\"Step\",\"Wall speed\",\"loss\"\n", |step, loss| format!("{step},3,{loss}")),
            ("|  Iter|  Load|  loss|\n+---+\n", |step, loss| format!("| {step}| 3| {loss}|")),
            ("   N     Mix weight     loss   extra\n", |step, loss| format!("CG: {step}   0.5D+00   {loss}")),
        ];
        for (heading, line) in layouts {
            let log = heading.to_owned() + &lines(1..=8, |step| line(step, 1.0 / f64::from(1 << step)));
            let report = analyse(&log);
            let points: Vec<_> =
                series(&report, "loss").points.iter().map(|point| (point.x, point.y)).collect();
            let wanted: Vec<_> =
                (1..=8).map(|step| (f64::from(step), Some(1.0 / f64::from(1 << step)))).collect();
            assert_eq!(points, wanted, "{log}");
        }
    }

    #[test]
    fn lists_are_no_series() {
        let atoms = lines(1..=40, |atom| format!("{atom} {} 0.25 1.5", f64::from(atom) * 0.3));
        assert_eq!(analyse(format!("Atom Energy Y Z\n{atoms}")).progress, []);
    }

    #[test]
    fn thinning_keeps_the_ends_and_the_extremes() {
        let energy = |step| match step {
            1234 => 99.0,
            4321 => -99.0,
            _ => f64::from(step % 7),
        };
        let report = analyse(lines(0..9000, |step| format!("step {step} energy {}", energy(step))));
        let series = series(&report, "energy");
        assert!(series.is_thinned && series.points.len() <= 200);
        for step in [0, 1234, 4321, 8998, 8999] {
            let point = series.points.iter().find(|point| point.x == f64::from(step)).unwrap();
            assert_eq!((point.line, point.y), (u64::from(step) + 1, Some(energy(step))));
        }
    }

    #[test]
    fn a_long_log_is_sampled_alike_in_any_chunks_and_its_first_nan_is_found() {
        let log = lines(0..60_000, |step| {
            let energy = if step < 41_234 { f64::from(step % 100) } else { f64::NAN };
            format!("step {step} – the solver is at work and has this to say: energy {energy}")
        });
        let files = [("job.log".to_owned(), log.into_bytes())];
        let report = analyse_with(Analyser::new(), &files, usize::MAX);
        assert_eq!(report, analyse_with(Analyser::new(), &files, 4099));
        assert_eq!(
            claim(&report, "blew-up").text,
            "`energy` was 33 at step 41233, and is NaN from step 41234."
        );
        let points = &series(&report, "energy").points;
        assert!(points.iter().all(|point| point.line as f64 == point.x + 1.0));
        assert!(points.iter().any(|point| (15_000.0..30_000.0).contains(&point.x)));
    }

    #[test]
    fn the_end_of_a_bar_that_never_ends_its_line_is_read() {
        let bar: String = (1..=20_000)
            .map(|step| {
                format!(
                    "\r 7%|# | {step}/80000 [{}:{:02}:{:02}<9:00:00, 1it/s]",
                    step / 3600,
                    step / 60 % 60,
                    step % 60
                )
            })
            .collect();
        let report = analyse(bar + &time_limit(0));
        let text = claim(&report, "pace-untimed").text;
        assert!(text.contains("step 20000 of 80000") && text.contains("about 22 hours"), "{text}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(17), failure_persistence: None, cases: 200, ..ProptestConfig::default() })]

        #[test]
        fn any_numbers_give_series_that_can_be_drawn(
            rows in prop::collection::vec("(step |Epoch |Step Temp\n|é|1[0-9]:0[0-9]:[0-5]0 |)[0-9](/[0-9]{1,20})?( (loss=|elapsed |mem: |\\[0:0[0-9]<)?(-?[0-9]{1,20}(e30[0-8])?|nan|inf|\\*{5})){0,3}", 1..40),
        ) {
            let report = analyse(rows.join("\n") + "\n" + &time_limit(5000));
            for series in &report.progress {
                prop_assert!(series.points.is_sorted_by(|a, b| a.x <= b.x && a.line <= b.line));
                prop_assert!(series.points.iter().all(|it| it.x.is_finite() && it.y.is_none_or(f64::is_finite)));
            }
        }
    }
}

mod hung_or_slow {
    use super::*;

    #[test]
    fn a_long_silence_is_a_hang_and_gets_no_more_time() {
        let report = analyse(stamped(3, 1, 60) + &time_limit(90));
        let cause = claim(&report, "pace-hung");
        assert!(
            cause.text.starts_with("Output stopped at step 3 of 60, then nothing for 87 s"),
            "{}",
            cause.text
        );
        assert_eq!((cause.confidence, cause.evidence[0].first_line), (Confidence::Likely, 3));
        assert_ne!(report.primary().unwrap().responsibility.as_ref().unwrap().party, Party::Limits);
        let advice = advice(&report);
        assert!(
            advice.contains("thread apply all bt")
                && !advice.contains("--time")
                && !advice.contains("checkpoint")
        );
        let silence = &series(&report, "step").marks[0];
        assert_eq!((silence.kind, silence.x, silence.until), (MarkKind::Silence, 2.0, Some(89.0)));
    }

    #[test]
    fn a_slow_run_is_told_what_to_ask_for() {
        let report = analyse(stamped(60, 60, 240) + &time_limit(3630));
        let text = claim(&report, "pace-working").text;
        assert!(text.contains("step 60 of 240") && text.contains("about 4 hours"), "{text}");
        assert!(advice(&report).contains("`--time=05:00:00`"), "{}", advice(&report));
    }

    #[test]
    fn the_whole_run_is_measured_by_its_epochs() {
        let log =
            lines(0..95, |n| format!("{} epoch {}/20 batch {}/10", clock(n * 6), n / 10 + 1, n % 10 + 1));
        let text = claim(&analyse(log + &time_limit(570)), "pace-working").text;
        assert!(text.contains("epoch 10 of 20") && text.contains("about 20 minutes"), "{text}");
    }

    #[test]
    fn a_total_may_be_a_setting_and_the_log_another_file() {
        let log =
            "max_steps = 400\n".to_owned() + &lines(1..=100, |n| format!("[{}] step {n}", clock(n * 3)));
        let report = analyse_files(&[("slurm.err", &time_limit(301)), ("train.log", &log)]);
        assert!(claim(&report, "pace-working").text.contains("step 100 of 400"));
    }

    #[test]
    fn a_silence_with_another_explanation_is_only_possible() {
        let busy = lines(1..=100, |step| {
            format!("2026-03-04 {} step {step}/900 with little to say", clock(step * 6))
        });
        let doubts = [
            (stamped(10, 100, 60) + &time_limit(1350), "paused for 100 s before"),
            (busy + &time_limit(900), "a buffer could hide"),
            (stamped(60, 30, 90) + &time_limit(1800 + 7205), "time zone"),
            (stamped(60, 1, 60) + &time_limit(900), "a later stage"),
            (stamped(9, 1, 60) + &"writing the mesh\n".repeat(9) + &time_limit(900), "other lines followed"),
            (
                lines(1..5, |n| format!("2026-03-04 {} reading", clock(n))) + &time_limit(900),
                "prints nothing",
            ),
        ];
        for (log, doubt) in doubts {
            let report = analyse(&log);
            let cause = claim(&report, "pace-silent");
            assert!(cause.text.contains(doubt) && cause.confidence == Confidence::Possible, "{}", cause.text);
            assert!(advice(&report).contains("--time"), "{doubt}");
        }
    }

    #[test]
    fn the_time_to_ask_for_includes_the_start() {
        let steps = lines(1..100, |n| format!("2026-03-04 {} step {n}/200", clock(3000 + n * 6)));
        let report = analyse(format!("2026-03-04 {} loading\n{steps}{}", clock(0), time_limit(3600)));
        assert!(claim(&report, "pace-working").text.contains("about 70 minutes"));
        assert!(
            advice(&report).contains("Ask for 90 minutes, which leaves some to spare: `--time=01:30:00`")
        );
    }

    #[test]
    fn one_round_of_an_outer_loop_is_not_taken_for_the_run() {
        for (heading, prefix, round) in [
            ("", "Epoch [1/50]", "epoch 1 of 50"),
            ("Fold 1/5\n", "", "fold 1 of 5"),
            ("max_epochs: 9\n", "Epoch 0:", "epoch 0 of 9"),
        ] {
            let log = lines(1..60, |n| format!("2026-03-04 {} {prefix} batch {n}/100", clock(n * 60)));
            let report = analyse(heading.to_owned() + &log + &time_limit(3600));
            assert!(claim(&report, "pace-working").text.ends_with(&format!("only the end of {round}.")));
            assert!(!advice(&report).contains("--time="));
        }
    }

    #[test]
    fn a_run_that_may_be_at_work_is_not_called_hung() {
        let preparing = lines(1..30, |n| format!("2026-03-04 {} preparing batch {n}", clock(n * 2)));
        let bar = lines(1..59, |n| format!(" 5%|# | {n}/99 [{n}:00<9:00, 60s/it]"));
        let evaluating = lines(1..60_000, |n| {
            format!("2026-03-04 {} step {n}/99999 with the usual words", clock(n / 10 + n / 25_000 * 2400))
        });
        for files in [
            vec![("a.out", preparing.clone() + "Starting the sampler\n" + &time_limit(3600))],
            vec![("a.out", preparing), ("a.err", bar + &time_limit(3600))],
            vec![("a.out", stamped(600, 6, 900) + &time_limit(3600 + 19_800))],
            vec![("a.out", stamped(140, 2, 900) + &time_limit(280 + 3600))],
            vec![("a.out", evaluating + &time_limit(10_800 + 2000))],
            vec![("a.out", stamped(60, 6, 900).replace("2026-", "2019-") + &time_limit(3000))],
        ] {
            let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_str())).collect();
            let report = analyse_files(&files);
            assert!(!cause_ids(&report).contains(&"pace-hung"), "{:?}", report.primary().unwrap().causes);
        }
    }

    #[test]
    fn waiting_aloud_is_no_progress() {
        let waits: [fn(u32) -> String; 2] =
            [|_| "step 9/1000 still waiting".into(), |n| format!("waiting for a peer, attempt {n}/1000")];
        for wait in waits {
            let waiting = lines(1..118, |n| format!("2026-03-04 {} {}", clock(60 + n * 30), wait(n)));
            let report = analyse(stamped(9, 6, 1000) + &waiting + &time_limit(3600));
            assert!(claim(&report, "pace-silent").text.contains("no further than step 9 of 1000"));
        }
    }

    #[test]
    fn no_time_is_asked_for_that_is_absurd_or_was_had_already() {
        let killed = "=>> PBS: job killed: walltime 86410 exceeded limit 86400\n";
        let untimed = analyse(lines(1..4, |n| format!("step {n}/3000")) + killed);
        assert!(!claim(&untimed, "pace-untimed").text.contains("needs"));
        let stuck = analyse(stamped(11, 30, 14) + &"rule align\n".repeat(9) + &time_limit(3600));
        assert!(!advice(&stuck).contains("--time="), "{}", advice(&stuck));
    }

    #[test]
    fn a_counter_is_named_so_that_redaction_knows_it() {
        for (word, said) in
            [("Okafor", "Okafor 9"), ("AKIAQWERTY7EXAMPLE", "item 9"), ("/data/ada/wing", "step 9")]
        {
            let log =
                lines(1..10, |n| format!("2026-03-04 {} with {word} {n}/100", clock(n))) + &time_limit(3000);
            let text = claim(&analyse(log), "pace-hung").text;
            assert!(text.contains(said) || text.contains("with 9"), "{text}");
            assert!(!text.contains("okafor") && !text.contains("QWERTY") && !text.contains("wing"), "{text}");
        }
    }

    #[test]
    fn with_no_times_the_log_cannot_tell() {
        for (log, id) in [
            (lines(1..9, |step| format!("step {step} of 50")), "pace-untimed"),
            (String::new(), "pace-unknown"),
        ] {
            let report = analyse(log + &time_limit(60));
            assert!(claim(&report, id).text.contains("cannot tell"));
            let whose = report.primary().unwrap().responsibility.clone().unwrap();
            assert_eq!(whose.claim.confidence, Confidence::Likely);
        }
    }

    #[test]
    fn a_clock_of_its_own_is_set_against_the_limit() {
        let killed = "=>> PBS: job killed: walltime 1010 exceeded limit 1000\n";
        let log = |steps| lines(1..=steps, |step| format!("cycle {step} elapsed {} s", step * 10)) + killed;
        claim(&analyse(log(98)), "pace-working");
        assert!(claim(&analyse(log(10)), "pace-unaccounted").text.contains("up to 15 minutes"));
    }

    #[test]
    fn a_cancelled_job_may_have_hung_too() {
        let cancelled = |seconds| time_limit(seconds).replace(" DUE TO TIME LIMIT", "");
        assert!(
            !claim(&analyse(stamped(5, 1, 60) + &cancelled(900)), "pace-hung").text.contains("more time")
        );
        assert!(!cause_ids(&analyse(stamped(5, 1, 60) + &cancelled(6))).contains(&"pace-working"));
    }
}

mod blow_ups {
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
        for files in [&[("a.out", log.as_str())][..], &[("log.lammps", &format!("\n{log}")), ("a.out", &log)]]
        {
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
        assert_eq!(
            analyse(log).primary().unwrap().title,
            "The results are too large to print from step 3 on"
        );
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
            |step| {
                format!("step {step} loss {}", if step % 9 < 2 { f64::NAN } else { 1.0 / f64::from(step) })
            },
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
}

mod solvers_and_memory {
    use super::*;

    fn solver(residual: fn(f64) -> f64, ending: &str) -> Report {
        let round = |residual: fn(f64) -> f64| {
            lines(1..=30, |n| format!("iteration {n} residual {:e}", residual(f64::from(n))))
        };
        analyse(round(|n| 0.1f64.powf(n / 3.0)) + &round(residual) + ending)
    }

    #[test]
    fn tells_how_the_last_round_went() {
        let gave_up = "ERROR: the solver did not converge in 30 iterations\n";
        type Round = (fn(f64) -> f64, &'static str);
        let rounds: [Round; 4] = [
            (|n| 0.8f64.powf(n), "converging"),
            (|n| 1.0 + n % 2.0, "oscillating"),
            (|n| 0.01 + 0.1f64.powf(n), "stagnating"),
            (|n| 1e-16 * (1.0 + n % 2.0), "stagnating"),
        ];
        for (residual, id) in rounds {
            let report = solver(residual, gave_up);
            assert_eq!(cause_ids(&report)[0], id);
            assert_eq!(
                (report.progress[0].axis.as_str(), report.progress[0].points.len()),
                ("iteration", 30)
            );
        }
    }

    #[test]
    fn an_inner_solver_says_nothing_of_the_loop_around_it() {
        for outer in ["geometry optimization", "Newton line search"] {
            let report = solver(|n| 0.5f64.powf(n), &format!("ERROR: the {outer} did not converge\n"));
            assert!(!cause_ids(&report).contains(&"converging"));
        }
    }

    #[test]
    fn tells_steady_growth_from_one_large_request() {
        let killed = "slurmstepd: error: Detected 1 oom_kill event in StepId=41.batch.\n";
        let run = |name: &str, megabytes: fn(u32) -> u32| {
            analyse(lines(1..=40, |n| format!("step {n} {name} {} MB", megabytes(n))) + killed)
        };
        let grew = claim(&run("rss", |n| 100 + 50 * n), "memory-grew").text;
        assert!(grew.contains("from 200 MB at step 2 to 2100 MB at step 40"), "{grew}");
        claim(&run("rss", |n| 900 + n % 3), "memory-level");
        let loading = lines(1..=18, |n| format!("shard {n}/20, memory: {} GB", 3 * n));
        assert!(claim(&analyse(loading + killed), "memory-grew").text.ends_with("about 60 GB to finish."));
        let huge = "numpy._core._exceptions._ArrayMemoryError: Unable to allocate 745. GiB for an array\n";
        let small = analyse(lines(1..=40, |n| format!("step {n} rss {} MB", 100 + 2 * n)) + huge);
        assert!(!cause_ids(&small).contains(&"memory-grew"));
        assert!(!cause_ids(&run("rss", |n| 15_000 + 40 * n)).contains(&"memory-level"));
        for report in [run("rss", |n| if n < 38 { 100 + n } else { 9000 }), run("gpu mem", |n| 100 + 50 * n)]
        {
            assert!(!cause_ids(&report).iter().any(|id| id.starts_with("memory-")));
        }
    }
}

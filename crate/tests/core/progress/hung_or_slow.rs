//! What the last silence says of a run that was stopped, and the time that it needs.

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
    let log = lines(0..95, |n| format!("{} epoch {}/20 batch {}/10", clock(n * 6), n / 10 + 1, n % 10 + 1));
    let text = claim(&analyse(log + &time_limit(570)), "pace-working").text;
    assert!(text.contains("epoch 10 of 20") && text.contains("about 20 minutes"), "{text}");
}

#[test]
fn a_total_may_be_a_setting_and_the_log_another_file() {
    let log = "max_steps = 400\n".to_owned() + &lines(1..=100, |n| format!("[{}] step {n}", clock(n * 3)));
    let report = analyse_files(&[("slurm.err", &time_limit(301)), ("train.log", &log)]);
    assert!(claim(&report, "pace-working").text.contains("step 100 of 400"));
}

#[test]
fn a_silence_with_another_explanation_is_only_possible() {
    let busy =
        lines(1..=100, |step| format!("2026-03-04 {} step {step}/900 with little to say", clock(step * 6)));
    let doubts = [
        (stamped(10, 100, 60) + &time_limit(1350), "paused for 100 s before"),
        (busy + &time_limit(900), "a buffer could hide"),
        (stamped(60, 30, 90) + &time_limit(1800 + 7205), "time zone"),
        (stamped(60, 1, 60) + &time_limit(900), "a later stage"),
        (stamped(9, 1, 60) + &"writing the mesh\n".repeat(9) + &time_limit(900), "other lines followed"),
        (lines(1..5, |n| format!("2026-03-04 {} reading", clock(n))) + &time_limit(900), "prints nothing"),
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
    assert!(advice(&report).contains("Ask for 90 minutes, which leaves some to spare: `--time=01:30:00`"));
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
    for (log, id) in
        [(lines(1..9, |step| format!("step {step} of 50")), "pace-untimed"), (String::new(), "pace-unknown")]
    {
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
    assert!(!claim(&analyse(stamped(5, 1, 60) + &cancelled(900)), "pace-hung").text.contains("more time"));
    assert!(!cause_ids(&analyse(stamped(5, 1, 60) + &cancelled(6))).contains(&"pace-working"));
}

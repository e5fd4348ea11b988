//! Which lines are followed, and how a long run is sampled and thinned.

use super::*;

#[test]
fn reads_a_value_however_it_is_laid_out() {
    type Layout = (&'static str, fn(u32, f64) -> String);
    let layouts: [Layout; 11] = [
        ("", |step, loss| format!("step {step}: loss = {loss}")),
        ("", |step, loss| format!("{{'loss': {loss}, 'learning_rate': 1e-05, 'epoch': {step}}}")),
        ("", |step, loss| format!("Mar  4 {} fit.py:88] | iter {step}/ 90 | loss {loss:e} |", clock(step))),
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
        let points: Vec<_> = series(&report, "loss").points.iter().map(|point| (point.x, point.y)).collect();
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
    assert_eq!(claim(&report, "blew-up").text, "`energy` was 33 at step 41233, and is NaN from step 41234.");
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

//! How a solver was doing when it gave up, and how memory grew before it ran out.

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
        assert_eq!((report.progress[0].axis.as_str(), report.progress[0].points.len()), ("iteration", 30));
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
    for report in [run("rss", |n| if n < 38 { 100 + n } else { 9000 }), run("gpu mem", |n| 100 + 50 * n)] {
        assert!(!cause_ids(&report).iter().any(|id| id.starts_with("memory-")));
    }
}

//! The ways to read a job on several threads, which must change nothing in its report.

use firstfault::internal::{Batches, Stretch};
use firstfault::{Analyser, Report};

use crate::common::{analyse_with, cases, chatter, whole};

type Files = Vec<(String, Vec<u8>)>;

/// More than a file's head, which is always read on one thread.
const START_BYTES: usize = 70_000;

/// Every case in one log, with ordinary output between them, some of it in colour.
fn all_cases() -> Vec<u8> {
    let mut log = chatter(2500).into_bytes();
    for (index, (_, bytes)) in cases().into_iter().flat_map(|case| case.files).enumerate() {
        log.extend(bytes);
        log.extend(chatter(index * 37 % 300).replace("dt", ["dt", "\x1b[1mdt\x1b[0m"][index % 2]).bytes());
    }
    log
}

/// One stretch in every `period` gets a forecast.
fn in_halves(log: &[u8], stretch_bytes: usize, period: usize) -> Report {
    let (mut analyser, mut count) = (Analyser::new(), 0);
    analyser.begin_file("job.log").unwrap();
    analyser.feed(&log[..START_BYTES]).unwrap();
    let (mut ahead, mut behind) = analyser.halves().unwrap();
    for chunk in log[START_BYTES..].chunks(stretch_bytes.min(4099)) {
        let fed = ahead.feed(chunk, stretch_bytes, |mut stretch: Stretch, prepare| {
            count += 1;
            if count % period == 0 {
                prepare(&mut stretch);
            }
            behind.read(&mut stretch);
            stretch
        });
        fed.unwrap();
    }
    behind.read(&mut ahead.finish());
    analyser.finish().unwrap().report()
}

/// Every file is read before the first has its turn.
fn side_by_side(files: &Files) -> Report {
    let mut analyser = Analyser::new();
    let read = |(name, bytes): &(String, Vec<u8>)| {
        let (mut reader, mut all) = (analyser.reader_of(name), Vec::new());
        let mut batches = Batches::new(|reports| all.push(reports));
        reader.feed(bytes, &mut batches).unwrap();
        let (log, last) = (reader.finish(&mut batches), batches.finish());
        all.push(last);
        (all, log)
    };
    let logs: Vec<_> = files.iter().map(read).collect();
    for ((name, _), (batches, log)) in files.iter().zip(logs) {
        analyser.begin_turn(name).unwrap();
        for reports in batches {
            analyser.take_reports(reports);
        }
        analyser.end_turn(log).unwrap();
    }
    analyser.finish().unwrap().report()
}

fn in_order(files: &Files) -> Report {
    analyse_with(Analyser::new(), files, usize::MAX)
}

#[test]
fn a_log_read_in_halves_gives_the_same_report() {
    let log = all_cases();
    let expected = in_order(&vec![("job.log".into(), log.clone())]);
    for (stretch_bytes, period) in [(331, 1), (5000, 2), (200_000, 1)] {
        assert!(in_halves(&log, stretch_bytes, period) == expected, "in stretches of {stretch_bytes}");
    }
}

#[test]
fn an_overlong_line_is_cut_the_same_way_with_a_forecast() {
    let bar = "\r 41%|####      | 41/100".repeat(4000);
    let log = format!("{}{bar}\n{bar}free(): invalid pointer{bar}\n{}", chatter(2500), chatter(9000));
    let expected = in_order(&vec![("job.log".into(), log.clone().into_bytes())]);
    assert!(expected.primary().is_some() && in_halves(log.as_bytes(), 400_000, 1) == expected);
}

#[test]
fn files_read_before_their_turn_give_the_same_report() {
    for case in cases().iter().filter(|case| case.files.len() > 1) {
        assert!(side_by_side(&case.files) == whole(case), "{}", case.name);
    }
}

/// Ranks that use up the job's budget for progress, and then one whose results blow up long before its end.
fn many_ranks() -> Files {
    let steps = |first: usize, last: usize, loss: &dyn Fn(usize) -> String| -> String {
        (first..last).map(|step| format!("step {step} loss {} {}\n", loss(step), "-".repeat(1000))).collect()
    };
    let healthy = steps(0, 700, &|step| format!("{:.4}", 9.0 / (step + 1) as f64));
    let storm: String = (0..900).map(|pid| format!("=={}== Invalid read of size 4\n", 100 + pid)).collect();
    let logs =
        vec![healthy.clone(); 14].into_iter().chain([storm, healthy + &steps(700, 760, &|_| "nan".into())]);
    logs.enumerate().map(|(rank, log)| (format!("rank.{rank:02}.log"), log.into_bytes())).collect()
}

#[test]
fn a_budget_that_earlier_files_use_up_binds_one_that_was_read_beside_them() {
    let files = many_ranks();
    assert!(side_by_side(&files) == in_order(&files));
}

#[cfg(feature = "cli")]
#[test]
fn the_command_gives_the_report_of_one_thread() {
    use crate::command::{folder_with, report_of};

    let log = all_cases();
    let large = [log.clone(), chatter(60_000).into_bytes(), log].concat();
    for files in [many_ranks(), vec![("job.log".into(), large)]] {
        let laid_out: Vec<_> = files.iter().map(|(name, bytes)| (name.as_str(), bytes)).collect();
        let names: Vec<_> = laid_out.iter().map(|(name, _)| *name).collect();
        let (ours, expected) = (report_of(folder_with(&laid_out), &names), in_order(&files));
        assert!(ours.findings == expected.findings && ours.files == expected.files, "{}", names[0]);
    }
}

#[cfg(all(feature = "cli", target_os = "linux"))]
#[test]
fn a_limit_on_addresses_that_leaves_no_room_for_threads_is_heeded() {
    let log: String = (0..9000).map(|pid| format!("=={}== Invalid read of size 4\n", 100 + pid)).collect();
    let folder = crate::command::folder_with(&[("a.log", &log), ("b.log", &log)]);
    for arguments in ["a.log b.log", "--each a.log b.log"] {
        let script = format!("ulimit -v 130000; exec \"$0\" {arguments}");
        let mut shell = std::process::Command::new("sh");
        let run = shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_firstfault")])
            .current_dir(&folder)
            .output()
            .unwrap();
        assert_eq!(run.status.code(), Some(1), "{}", String::from_utf8_lossy(&run.stderr));
    }
}

//! Any input gives a report or a clear refusal, and limits never cost the first fault or the end of the log.

use std::io::Write;
use std::sync::LazyLock;

use crate::common::{analyse, analyse_with, cases, chatter, verdict};
use firstfault::{Analyser, InputError, Report, render};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

const FAULT: &str = "[1,3]<stderr>:free(): invalid pointer\n";

static LINES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let texts = cases()
        .into_iter()
        .flat_map(|case| case.files)
        .map(|(_, bytes)| String::from_utf8_lossy(&bytes).into_owned());
    texts.flat_map(|text| text.lines().take(60).map(str::to_owned).collect::<Vec<_>>()).collect()
});

/// Runs of real lines, each cut short or glued to the next now and then.
fn jumbled_log() -> impl Strategy<Value = String> {
    let run = (any::<Index>(), 1..12usize, any::<Index>(), 0..4u8).prop_map(|(start, length, cut, how)| {
        let text =
            LINES[start.index(LINES.len())..].iter().take(length).cloned().collect::<Vec<_>>().join("\n");
        let at = text.floor_char_boundary(cut.index(text.len() + 1));
        match how {
            0 => text[..at].to_owned(),
            1 => format!("{}é{}\n", &text[..at], &text[at..]),
            _ => text + "\n",
        }
    });
    prop::collection::vec(run, 1..8).prop_map(|runs| format!("start\n{}", runs.concat()))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_give_a_report_or_a_refusal(start in prop::sample::select(vec![&b""[..], b"\xff\xfe", b"\x1f\x8b\x08", b"==1== "]), rest in any::<Vec<u8>>()) {
        let mut analyser = Analyser::new();
        match analyser.feed(&[start, &rest].concat()).and_then(|()| analyser.finish()) {
            Ok(analysis) => prop_assert_eq!(analysis.report().schema, 1),
            Err(error) => prop_assert!(!error.to_string().is_empty()),
        }
    }

    #[test]
    fn a_jumbled_log_reads_the_same_in_any_chunks_and_unscanned(log in jumbled_log(), chunk in 1..200usize) {
        let files = [("job.log".to_owned(), log.clone().into_bytes())];
        let expected = analyse(&log);
        prop_assert!(!render::terminal(&expected, false).contains('\x1b'));
        prop_assert!(analyse_with(Analyser::new(), &files, chunk) == expected);
        let mut unscanned = Analyser::new();
        unscanned.read_every_line();
        prop_assert!(analyse_with(unscanned, &files, usize::MAX) == expected);
    }
}

fn refusal(bytes: &[u8]) -> InputError {
    let mut analyser = Analyser::new();
    analyser.feed(bytes).and_then(|()| analyser.finish()).err().expect("a refusal")
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn what_is_not_a_log_is_named() {
    assert_eq!(refusal(b" \n\t\n"), InputError::Empty);
    assert_eq!(refusal(b"\x1f\x8bnot really"), InputError::DamagedGzip);
    assert!(refusal(b"\x28\xb5\x2f\xfd....").to_string().contains("zstd"));
    assert!(refusal(&gzip(&gzip(FAULT.as_bytes()))).to_string().contains("gzip data within gzip data"));
    assert!(refusal(&(0..=255).cycle().take(5000).collect::<Vec<u8>>()).to_string().contains("binary data"));
}

#[test]
fn a_cut_off_gzip_file_gives_what_it_holds() {
    let whole = gzip(format!("{FAULT}{}", chatter(5000)).as_bytes());
    let report = analyse(&whole[..whole.len() / 2]);
    assert_eq!(verdict(&report), "invalid-free rank 3");
    assert!(report.warnings[0].contains("breaks off"));
}

#[test]
fn a_fault_in_the_middle_of_an_endless_line_is_found() {
    let bar = " 41%|####      | 41/100\r".repeat(10_000);
    let log = format!("first\n{bar}{}\r{bar}\n", FAULT.trim_end());
    let report = analyse(&log);
    assert_eq!(
        (verdict(&report), report.findings[0].evidence[0].first_line),
        ("invalid-free rank 3".into(), 2)
    );
    assert!(report.warnings[0].contains("longer than"));
    assert!(analyse_with(Analyser::new(), &[("job.log".into(), log.into_bytes())], 999) == report);
}

#[test]
fn a_flood_of_distinct_errors_does_not_hide_the_fault_after_it() {
    let flood: String = (0..1500)
        .map(|n| format!("==7== Invalid read of size 4\n==7==    at 0x10: f{n} (a.c:{n})\n"))
        .collect();
    let report = analyse(flood + FAULT);
    assert_eq!(verdict(&report), "invalid-free rank 3");
    assert!(report.warnings.iter().any(|warning| warning.contains("distinct reports")));
}

#[test]
fn an_endless_recursion_keeps_its_innermost_frames() {
    let frames: String = (1..5000).map(|n| format!("#{n} 0x4011 in descend (n={n}) at tree.c:9\n")).collect();
    let report = analyse(format!(
        "Program received signal SIGSEGV, Segmentation fault.\n#0 0x4010 in leaf () at tree.c:3\n{frames}"
    ));
    assert_eq!(verdict(&report), "invalid-access at tree.c:3");
    let stack = &report.findings[0].stacks[0];
    assert_eq!(stack.frames.len() as u64 + stack.omitted, 5000);
    assert!(report.findings[0].causes[0].text.starts_with("Runaway recursion"));
}

#[test]
fn a_name_past_the_limit_is_shortened_and_reported_but_a_cut_off_one_is_not_reported() {
    let report =
        |name: &str| analyse(format!("Error: signal 11:\n./a({name}+0x1)[0x401]\n./a(main+0x1)[0x402]\n"));
    let deep = report(&format!("_Z5solveI{}i{}Ev", "1AI".repeat(500), "E".repeat(500)));
    assert_eq!(deep.findings[0].blame.as_ref().unwrap().function.as_deref(), Some("solve<…>"));
    assert!(deep.warnings[0].contains("nested too deeply"));
    assert_eq!(report(&format!("_Z5solveI{}", "1AI".repeat(25))).warnings, [""; 0]);
}

#[test]
fn a_storm_long_enough_for_every_short_cut_reads_as_it_does_unscanned() {
    let rank = |n: u32| {
        let headline = match n {
            1500 => "forrtl: severe (71): integer divide by zero",
            _ => "forrtl: error (78): process killed (SIGTERM)",
        };
        let noise = "relative error 1e-9, \x1b[1mErrors\x1b[0m: 0, error norm 2, at 0x7f00 0x7f08 0x7f10\n";
        let frame = format!("sea.x      00000000004003D1  mix_     {}  mix.f90", 10 + n % 3 + n / 1500 * 7);
        format!(
            "{n:5}: {headline}\n{n:5}: {frame}\n{}",
            noise.repeat(if n.is_multiple_of(100) { 400 } else { 0 })
        )
    };
    let files = [("job.log".to_owned(), (0..2000).map(rank).collect::<String>().into_bytes())];
    let report = analyse_with(Analyser::new(), &files, 70_001);
    assert_eq!(verdict(&report), "arithmetic rank 1500 at mix.f90:17");
    assert_eq!(report.findings[1..].iter().map(|finding| finding.count).sum::<u64>(), 1999);
    let mut unscanned = Analyser::new();
    unscanned.read_every_line();
    assert!(analyse_with(unscanned, &files, usize::MAX) == report);
}

#[test]
fn more_open_reports_than_the_limit_are_all_counted() {
    let log: String = (1..=20_000).map(|pid| format!("=={pid}== Invalid read of size 4\n")).collect();
    let report = analyse(log);
    assert_eq!((verdict(&report), report.findings[0].count), ("invalid-access pid 1".into(), 20_000));
}

#[test]
fn the_largest_rank_is_a_rank_and_a_larger_number_is_not() {
    assert_eq!(
        verdict(&analyse("[rank4294967295]: free(): invalid pointer")),
        "invalid-free rank 4294967295"
    );
    assert_eq!(verdict(&analyse("[rank4294967296]: free(): invalid pointer")), "invalid-free");
    assert_eq!(analyse("srun: error: n1: tasks 0-4294967295: Killed").findings[0].ranks.len(), 1 << 32);
}

/// Lines on which `count` even ranks are killed, the highest first.
fn killed(count: u32) -> String {
    let ranks: Vec<_> = (0..count).rev().map(|n| (2 * n).to_string()).collect();
    ranks.chunks(5000).map(|ranks| format!("srun: error: n1: tasks {}: Killed\n", ranks.join(","))).collect()
}

#[test]
fn ranks_in_descending_order_are_all_kept_up_to_the_limit() {
    let report = analyse(killed(20_000));
    assert_eq!(report.findings[0].ranks.len(), 20_000);
    assert!(matches!(&report.warnings[..], [only] if only.starts_with("The ranks on one host")));
    let report = analyse(killed(300_000) + FAULT);
    assert_eq!(verdict(&report), "invalid-free rank 3");
    assert!((262_144..270_000).contains(&report.findings[1].ranks.len()));
    assert!(report.warnings.iter().any(|warning| warning.starts_with("A set of ranks")));
}

/// AddressSanitizer's reports, each with `depth` frames that `name` names by their report and place.
fn deep_stacks(reports: usize, depth: usize, name: impl Fn(usize, usize) -> String) -> String {
    let mut log = String::new();
    for report in 0..reports {
        log +=
            "==7==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x6000 at pc 0x4 bp 0x7 sp 0x7\n";
        for at in 0..depth {
            log += &format!("    #{at} 0x4011 in {} /src/a.cpp:{}\n", name(report, at), at + 1);
        }
    }
    log
}

fn names(report: &Report) -> Vec<&str> {
    let frames = report.findings.iter().flat_map(|finding| &finding.stacks).flat_map(|stack| &stack.frames);
    frames.filter_map(|frame| frame.location.function.as_deref()).collect()
}

#[test]
fn distinct_stacks_of_long_names_are_kept_within_a_limit_and_all_counted() {
    let long = "Kokkos::View<int>, ".repeat(800);
    let report = analyse(deep_stacks(36, 20, |report, at| format!("f{report}_{at}<{long}int>(int)")));
    assert_eq!(report.findings.iter().map(|finding| finding.count).sum::<u64>(), 36);
    let names = names(&report);
    assert!(names.concat().len() < 9 << 20);
    assert!(names[0].ends_with("(int)") && names[19].starts_with("f0_19<") && names[19].len() < 210);
    assert!(report.warnings[0].contains("kB of names") && report.warnings[1].contains("distinct stacks"));
}

#[test]
fn short_symbols_that_stand_for_long_names_are_demangled_within_a_limit() {
    let symbol = format!("_Z5solve200{}{}", "A".repeat(200), "S_".repeat(70));
    let report = analyse(deep_stacks(
        4,
        500,
        |report, at| if at == 0 { format!("f{report}") } else { symbol.clone() },
    ));
    let names = names(&report);
    assert!(names[1].len() > 14_000 && names.concat().len() < 18 << 20);
    assert_eq!(names[1999], "solve<…>");
    assert!(report.warnings[0].contains("Only its start"));
}

#[test]
fn open_reports_that_together_hold_too_much_are_closed() {
    let row = |pid| format!("=={pid}==    by 0x10: f (a.c:1){}\n", " ".repeat(60_000));
    let rows = [row(7), row(8)].concat();
    let mut analyser = Analyser::new();
    analyser.feed(b"==7== Invalid read of size 4\n==8== Invalid read of size 4\n").unwrap();
    for _ in 0..1200 {
        analyser.feed(rows.as_bytes()).unwrap();
    }
    let report = analyser.finish().unwrap().report();
    let stack = &report.findings[0].stacks[0];
    assert_eq!(report.findings[0].count, 2);
    assert!((1100..1200).contains(&(stack.frames.len() as u64 + stack.omitted)));
}

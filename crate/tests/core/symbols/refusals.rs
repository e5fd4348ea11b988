//! A wrong line is worse than none: an unfit binary gets a message, and the diagnosis stays.

use std::fs;
use std::io::Cursor;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::workshop::{Workshop, analyse, positions};
use super::{BUILD_C, C_SOURCES};

#[track_caller]
fn assert_refused(workshop: &Workshop, log: &str, binary: &str, words: &str) {
    let report = workshop.report(log, &[binary]);
    assert!(report.warnings.len() == 1 && report.warnings[0].contains(words), "{:?}\n{log}", report.warnings);
    assert_eq!(report.findings, workshop.report(log, &[]).findings);
}

#[test]
fn a_rebuild_after_an_edit() {
    for flags in ["-fPIE -pie", "-no-pie", "-fPIE -pie -rdynamic", "-no-pie -rdynamic"] {
        let workshop = Workshop::new();
        workshop.run(&format!("{BUILD_C} {flags}"));
        let log = workshop.crash("./app");
        workshop.run(&format!("{BUILD_C} {flags} -DEDITED"));
        assert_refused(&workshop, &log, "app", "looks like another build");
    }
}

/// Builds `app` and crashes it, then builds `edited/app` with one more line above the crash and no code moved.
fn crash_and_edit(workshop: &Workshop) -> String {
    workshop.run(&format!(
        "{BUILD_C}; mkdir edited; cp *.c edited; cd edited; sed -i '1a volatile int added;' stencil.c; {BUILD_C}"
    ));
    workshop.crash("./app")
}

#[test]
fn a_line_that_no_build_id_confirms_says_so() {
    let workshop = Workshop::new();
    let report = workshop.report(&crash_and_edit(&workshop), &["edited/app"]);
    assert_eq!(positions(&report)[0], "stencil.c:6");
    let whose = &report.primary().unwrap().responsibility.as_ref().unwrap().claim.text;
    assert!(whose.ends_with("The line is right only if `app` is unchanged since the run."), "{whose}");
    assert!(report.missing.iter().any(|claim| claim.id == "build-unconfirmed"));
}

#[test]
fn a_later_binary_of_the_same_name_replaces_the_earlier() {
    let workshop = Workshop::new();
    let log = crash_and_edit(&workshop);
    workshop.run(&format!("mkdir other; {BUILD_C} -DEDITED -o other/app"));
    for given in
        [&["edited/app", "app"][..], &["app", "edited/app", "app"], &["edited/app", "app", "other/app"]]
    {
        assert_eq!(positions(&workshop.report(&log, given)), workshop.marked(&C_SOURCES), "{given:?}");
    }
}

#[test]
fn a_rebuild_that_only_adds_debug_information_is_taken() {
    let workshop = Workshop::new();
    workshop.run(&format!("{BUILD_C} -g0"));
    let log = workshop.crash("./app");
    let names_only = workshop.report(&log, &["app"]);
    assert_eq!(names_only.primary().unwrap().blame.as_ref().unwrap().function.as_deref(), Some("relax"));
    assert!(names_only.warnings[0].contains("function names but no lines"));
    workshop.run(BUILD_C);
    assert_eq!(positions(&workshop.report(&log, &["app"])), workshop.marked(&C_SOURCES));
}

#[test]
fn files_compiled_without_debug_information_are_named_as_the_reason() {
    let workshop = Workshop::new();
    workshop.run("gcc -g -c handler.c; gcc -o app handler.o stencil.c driver.c");
    let report = workshop.report(&workshop.crash("./app"), &["app"]);
    assert!(report.missing.iter().any(|claim| claim.text.contains("Compile their files with `-g`")));
    assert_eq!(report.wanted_binaries, [""; 0]);
}

#[test]
fn a_frame_from_another_rank_is_passed_over() {
    let workshop = Workshop::new();
    workshop.run(&format!("{BUILD_C} -fPIE -pie -rdynamic"));
    let stray = "./app(sweep+0x5)[0x10cd5374c5]\n./app(main+";
    let log = workshop.crash("./app").replace("./app(main+", stray);
    assert_eq!(positions(&workshop.report(&log, &["app"])), workshop.marked(&C_SOURCES));
    let suggested = workshop.report(&log, &[]).findings[0].next[0].command.clone().unwrap();
    assert_eq!(suggested.matches("$((at").count(), 3, "{suggested}");
}

#[test]
fn the_build_id_decides_whatever_the_file_is_called() {
    let workshop = Workshop::new();
    let build = "gcc -g -O1 -fsanitize=address stencil.c driver.c";
    workshop.run(&format!("{build} -Wl,--build-id=0x0123456789abcdef -o app; cp app renamed"));
    let log = workshop.crash("ASAN_OPTIONS=symbolize=0 ./app");
    let with_id = |line: &str| match line.contains("/app+0x") && !line.contains("BuildId") {
        true => format!("{line} (BuildId: 0123456789abcdef)\n"),
        false => format!("{line}\n"),
    };
    let log: String = log.lines().map(with_id).collect();
    let proven = workshop.report(&log, &["renamed"]);
    assert_eq!(positions(&proven), workshop.marked(&C_SOURCES));
    assert_eq!(proven.missing, []);
    workshop.run(&format!("{build} -Wl,--build-id=0xfedcba9876543210 -o app"));
    assert_refused(&workshop, &log, "app", "its build id is `fedcba9876543210`");
}

#[test]
fn another_program_is_not_fitted_to_nameless_frames() {
    for flags in ["-fPIE -pie", "-no-pie"] {
        let workshop = Workshop::new();
        workshop.run(&format!("gfortran -s {flags} -o climate column.f90; {BUILD_C} {flags}"));
        assert_refused(&workshop, &workshop.crash("./climate"), "app", "was not used");
    }
}

#[test]
fn each_unusable_file_is_told_apart() {
    let workshop = Workshop::new();
    workshop.run(&format!(
        "{BUILD_C}; mkdir stripped cut; strip -o stripped/app app; head -c 9000 app >cut/app
         cp app unrelated; gcc -c stencil.c"
    ));
    let mut riscv = fs::read(workshop.path("app")).unwrap();
    riscv[18] = 243;
    fs::write(workshop.path("riscv"), riscv).unwrap();
    let log = workshop.crash("./app");
    for (file, words) in [
        ("stripped/app", "`app` is stripped"),
        ("cut/app", "damaged or cut-off"),
        ("driver.c", "not an ELF file"),
        ("stencil.o", "is an object file"),
        ("riscv", "not built for x86-64"),
        ("unrelated", "no frame in the log could be matched"),
    ] {
        assert_refused(&workshop, &log, file, words);
    }
}

#[test]
fn damage_anywhere_in_a_binary_leaves_the_diagnosis() {
    let workshop = Workshop::new();
    workshop.run(&format!("{BUILD_C} -rdynamic -Wl,-z,noseparate-code"));
    let (log, whole) = (workshop.crash("./app"), fs::read(workshop.path("app")).unwrap());
    let class = workshop.report(&log, &[]).primary().unwrap().class;
    let config =
        Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let damage = prop::collection::vec((0..whole.len(), any::<u8>()), 1..40);
    let survives = |damage: Vec<(usize, u8)>| {
        let (mut analysis, mut bytes) = (analyse(&log), whole.clone());
        damage.into_iter().for_each(|(at, byte)| bytes[at] = byte);
        analysis.add_binary("app", Cursor::new(bytes));
        prop_assert_eq!(analysis.report().primary().map(|finding| finding.class), Some(class));
        Ok(())
    };
    TestRunner::new(config).run(&damage, survives).unwrap();
}

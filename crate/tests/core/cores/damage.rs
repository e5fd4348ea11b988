//! Cores and binaries that cannot be used, or not in full.

use std::fs;
use std::io::Cursor;

use firstfault::internal::evidence::{CoreError, CoreReader};

use super::{BUILD, Workshop, blamed, missing};
use crate::command::{firstfault, report_of};

fn crashed(build: &str) -> Workshop {
    let workshop = Workshop::with(build);
    workshop.dump("./app null");
    workshop
}

#[test]
fn another_build_is_named_and_gives_no_line() {
    for (flags, how) in [("", "its build id differs"), ("-Wl,--build-id=none", "its layout differs")] {
        let workshop = crashed(&format!("{BUILD} {flags}"));
        assert_eq!(blamed(&report_of(workshop.path(""), &["core"])), workshop.line_of("null"));
        workshop.run(&format!("{BUILD} {flags} -O0"));
        for files in [&["core"][..], &["core", "app"]] {
            let report = report_of(workshop.path(""), files);
            assert!(missing(&report, "core-other-binary").unwrap().contains(how));
            assert!(blamed(&report).unwrap().starts_with("app+0x"));
        }
    }
}

#[test]
fn a_stripped_program_takes_its_lines_from_its_debug_file() {
    let workshop = crashed(&format!("{BUILD}; objcopy --only-keep-debug app app.debug; strip app"));
    let report = report_of(workshop.path(""), &["core", "app", "app.debug"]);
    assert_eq!(blamed(&report), workshop.line_of("null"));
}

#[test]
fn another_architecture_is_named() {
    const MACHINE: usize = 18;
    let workshop = crashed(BUILD);
    let as_ppc64le = |name: &str| {
        let mut bytes = fs::read(workshop.path(name)).unwrap();
        bytes[MACHINE] = 21;
        fs::write(workshop.path(name), bytes).unwrap();
    };
    as_ppc64le("app");
    let report = report_of(workshop.path(""), &["core", "app"]);
    assert!(missing(&report, "core-other-binary").unwrap().contains("another architecture"));
    as_ppc64le("core");
    let run = firstfault(workshop.path(""), &["core"]);
    assert!(run.status == 2 && run.errors.contains("core file from ppc64le"), "{}", run.errors);
}

#[test]
fn a_core_that_is_cut_off_says_so_wherever_it_ends() {
    let workshop = crashed(BUILD);
    let whole = fs::read(workshop.path("core")).unwrap();
    // gdb ends with section headers, which nothing needs.
    for length in (20..whole.len() - 8192).step_by(1999) {
        match CoreReader::new().read(Cursor::new(&whole[..length])) {
            Ok(digest) => assert!(digest.text.contains("Cut off: "), "{length}"),
            Err(error) => assert_eq!(error, CoreError::CutOff, "{length}"),
        }
    }
    fs::write(workshop.path("core"), &whole[..whole.len() / 2]).unwrap();
    let run = firstfault(workshop.path(""), &["core"]);
    assert!((run.out + &run.errors).contains("core file is cut off"));
}

//! The frames, with every library and with the program alone.

use firstfault::Report;
use firstfault::report::{Address, Class, Confidence, Frame, Owner};

use super::{BUILD, GDB, Workshop, blamed, frames, missing};
use crate::command::report_of;

/// The most that are kept of one stack.
const FRAMES: usize = 128;
const SOURCES: [&str; 3] = ["faults.c:", "mesh.cpp:", "column.f90:"];
const FAULTS: [(&str, Class); 8] = [
    ("null", Class::NullDereference),
    ("libc", Class::NullDereference),
    ("abort", Class::Abort),
    ("assert", Class::Assertion),
    ("thread", Class::NullDereference),
    ("overflow", Class::StackOverflow),
    ("thread-overflow", Class::StackOverflow),
    ("handler", Class::NullDereference),
];

fn is_own(position: &str) -> bool {
    SOURCES.iter().any(|source| position.starts_with(source))
}

/// The address of each frame on the stack, and the line of each that is in the program, inlined ones too.
#[derive(Debug, Default, PartialEq)]
struct Trace {
    addresses: Vec<u64>,
    lines: Vec<String>,
}

impl Trace {
    fn of(report: &Report) -> Self {
        let real = frames(report).iter().filter(|frame| !frame.inlined);
        let positions = frames(report).iter().filter_map(|frame| frame.location.position());
        Self {
            addresses: real.filter_map(|frame| Some(frame.address?.0)).collect(),
            lines: positions.filter(|position| is_own(position)).collect(),
        }
    }

    /// With debug information, gdb also makes up frames for tail calls. They are on no stack.
    fn by_gdb(workshop: &Workshop, gdb: &str) -> Self {
        let each = format!("-ex 'frame apply {FRAMES} -c info frame'");
        let answer =
            workshop.run(&format!("{gdb} -iex 'set debug-file-directory /none' {each} app core 2>&1"));
        let mut trace = Self::default();
        // On opening a core, gdb prints the innermost frame unasked.
        for frame in answer.split("\n#").skip(2) {
            let heading = frame.lines().next().unwrap();
            if frame.contains("\n tail call frame") || heading.contains("<signal handler called>") {
                continue;
            }
            if !frame.contains("\n inlined into frame") {
                let (_, rest) = frame
                    .split_once("\n rip = 0x")
                    .or(frame.split_once("\n pc = 0x"))
                    .or(heading.split_once(" 0x"))
                    .unwrap();
                trace
                    .addresses
                    .push(u64::from_str_radix(rest.split([' ', ';']).next().unwrap(), 16).unwrap());
            }
            let position = heading.rsplit([' ', '/']).next().unwrap();
            trace.lines.extend(is_own(position).then(|| position.to_owned()));
        }
        assert!(!trace.lines.is_empty(), "{answer}");
        trace
    }
}

/// With its libraries the stack is gdb's. Without them no frame is wrong, and none of the program's is lost.
#[track_caller]
fn agrees_with_gdb(workshop: &Workshop, what: &str, class: Class) {
    let (report, mut wanted) = (report_of(workshop.path(""), &["core"]), Trace::by_gdb(workshop, GDB));
    // Of several lines at one address, gdb takes the function's opening one. The source marks the right one.
    if wanted.lines[0].starts_with("mesh.cpp") {
        wanted.lines[0] = workshop.marked(&["mesh.cpp"]).remove(0);
    }
    assert_eq!(Trace::of(&report), wanted, "{what}");
    assert_eq!(report.primary().unwrap().class, class, "{what}");
    assert!(frames(&report).iter().all(|frame| !frame.guessed), "{what}");
    assert_eq!((report.findings.len(), &report.warnings[..]), (1, &[][..]), "{what}");

    let alone = Trace::of(&workshop.diagnose(&["app"]));
    assert_eq!(alone.lines, wanted.lines, "{what}, with no libraries");
    assert!(alone.addresses.iter().all(|address| wanted.addresses.contains(address)), "{what}: {alone:x?}");
}

fn c_agrees_with_gdb(flags: &str, dump: fn(&Workshop, &str)) {
    let workshop = Workshop::with(&format!("{BUILD} {flags}"));
    for (how, class) in FAULTS {
        dump(&workshop, &format!("./app {how}"));
        agrees_with_gdb(&workshop, &format!("{how} {flags}"), class);
    }
}

#[test]
fn c_as_a_pie() {
    c_agrees_with_gdb("-pie -fPIE", Workshop::dump);
}

#[test]
fn c_at_a_fixed_address() {
    c_agrees_with_gdb("-no-pie -fno-PIE", Workshop::dump);
}

#[test]
fn c_unoptimised_and_dumped_by_gdb() {
    c_agrees_with_gdb("-O0", Workshop::dump_by_gdb);
}

#[test]
fn cpp_and_fortran() {
    for flags in ["-pie -fPIE", "-no-pie"] {
        for build in ["g++ mesh.cpp", "gfortran -fno-backtrace -fno-inline column.f90"] {
            let workshop = Workshop::with(&format!("{build} -g -O2 {flags} -o app"));
            workshop.dump("./app");
            agrees_with_gdb(&workshop, build, Class::NullDereference);
        }
    }
}

#[test]
fn frames_past_a_library_that_is_not_given_are_guesses() {
    let workshop = Workshop::with(BUILD);
    workshop.dump("./app abort");
    let report = workshop.diagnose(&["app"]);
    assert_eq!(blamed(&report), workshop.line_of("abort"));
    assert!(frames(&report).iter().all(|frame| frame.guessed == (frame.owner == Owner::User)));
    assert_eq!(report.wanted_binaries, ["libc.so.6"]);
    assert!(missing(&report, "core-guesses").is_some());
    let whose = &report.primary().unwrap().responsibility.as_ref().unwrap().claim;
    assert!(whose.confidence == Confidence::Possible && whose.text.contains("a guess"));
}

#[test]
fn a_core_alone_gives_the_signal_the_address_and_the_place() {
    let workshop = Workshop::with(BUILD);
    workshop.dump("./app null");
    let report = workshop.diagnose(&[]);
    let fault = report.primary().unwrap();
    assert_eq!((fault.class, fault.address), (Class::NullDereference, Some(Address(0))));
    let offset = blamed(&report).unwrap().replace("app+", "");
    assert!(workshop.run(&format!("addr2line -e app {offset}")).contains(&workshop.line_of("null").unwrap()));
    assert_eq!(report.wanted_binaries, ["app"]);
    assert!(fault.next[0].text.starts_with("Give `app`"), "{:?}", fault.next);
    assert!(fault.next.iter().all(|step| !step.text.to_lowercase().contains("rebuild")));
}

#[test]
fn calls_that_have_returned_are_not_taken_for_frames() {
    let workshop = Workshop::with(&format!("{BUILD}; cp $(gcc -print-file-name=libc.so.6) ."));
    workshop.dump("./app stale");
    let wanted = Trace::by_gdb(&workshop, GDB);
    assert_eq!(Trace::of(&workshop.diagnose(&["app"])).lines, wanted.lines);
    let report = workshop.diagnose(&["libc.so.6"]);
    let start_up =
        |frame: &&Frame| frame.guessed && frame.address.is_some_and(|it| !wanted.addresses.contains(&it.0));
    // All that lies outside `main` is two frames of the C library's.
    assert!(frames(&report).iter().filter(start_up).count() <= 2, "{:#?}", frames(&report));
}

#[test]
fn an_overwritten_stack_gives_no_frames() {
    let workshop = Workshop::with(BUILD);
    workshop.dump("./app smash");
    let report = report_of(workshop.path(""), &["core"]);
    assert_eq!(Trace::of(&report).lines, [workshop.line_of("smash").unwrap()]);
    assert!(!serde_json::to_string(&report).unwrap().contains("41414141"));
}

/// qemu writes the core of the program that it runs, whatever the kernel does with its own.
#[test]
fn aarch64() {
    let workshop = Workshop::new();
    let tools = "qemu-aarch64 aarch64-linux-gnu-gcc gdb-multiarch";
    if workshop
        .run(&format!("for tool in {tools}; do command -v $tool || echo absent; done"))
        .contains("absent")
    {
        return eprintln!("skipped, for want of {tools}");
    }
    for flags in ["-static", "-static -O0 -mbranch-protection=standard", "-no-pie"] {
        workshop.run(&format!("aarch64-linux-gnu-{BUILD} {flags}"));
        for how in ["null", "libc", "abort", "thread", "handler"] {
            workshop.run(&format!(
                "echo 0 >/proc/self/coredump_filter; ulimit -c unlimited
                 ! qemu-aarch64 -s 1M -L /usr/aarch64-linux-gnu ./app {how} 2>&1; mv qemu_app_*.core core"
            ));
            let found = Trace::of(&workshop.diagnose(&["app"]));
            match (flags, how) {
                // gdb does not get past qemu's signal frames.
                (_, "handler") => assert_eq!(found.lines.get(1), workshop.line_of("null").as_ref()),
                ("-static", _) => {
                    assert_eq!(
                        found,
                        Trace::by_gdb(&workshop, &GDB.replace("gdb", "gdb-multiarch")),
                        "{how}"
                    );
                }
                // Here gdb lacks the C library, or the mask for signed return addresses.
                _ => {
                    let innermost = workshop.line_of(if how == "thread" { "null" } else { how });
                    assert_eq!(
                        (found.lines.first(), found.lines.len()),
                        (innermost.as_ref(), 2),
                        "{how} {flags}"
                    );
                }
            }
        }
    }
}

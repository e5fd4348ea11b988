//! Every step that a core leads to must work on the files at hand.

use firstfault::report::Class;

use super::{BUILD, Workshop};
use crate::command::report_of;

fn steps(workshop: &Workshop, files: &[&str]) -> String {
    format!("{:?}", report_of(workshop.path(""), files).primary().unwrap().next)
}

#[test]
fn addr2line_is_not_offered_for_a_rebuilt_or_stripped_binary() {
    let workshop = Workshop::with(BUILD);
    workshop.dump("./app null");
    workshop.run("strip app");
    assert!(!steps(&workshop, &["core"]).contains("addr2line"));
    workshop.run("gcc -g -pthread -o app faults.c");
    let rebuilt = steps(&workshop, &["core"]);
    assert!(!rebuilt.contains("addr2line") && rebuilt.contains("run the new one"), "{rebuilt}");
}

#[test]
fn gdb_is_offered_where_it_can_print_the_variables() {
    let workshop = Workshop::with(BUILD);
    workshop.dump("./app null");
    assert!(steps(&workshop, &["core"]).contains("gdb prints them."));
    workshop.run("gzip <core >core.gz");
    assert!(steps(&workshop, &["core.gz"]).contains("once it is unpacked"));
}

#[test]
fn a_core_of_python_says_how_to_get_its_frames() {
    let workshop = Workshop::with("gcc -s -O2 -pthread -o python3 faults.c");
    workshop.dump("./python3 null");
    assert!(steps(&workshop, &["core"]).contains("PYTHONFAULTHANDLER"));
}

#[test]
fn an_abort_within_free_is_a_damaged_heap() {
    let workshop = Workshop::with(BUILD);
    workshop.dump("./app heap");
    assert_eq!(report_of(workshop.path(""), &["core"]).primary().unwrap().class, Class::HeapCorruption);
}

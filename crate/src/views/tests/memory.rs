//! Accesses against their blocks, and addresses on a map.

use super::*;

/// Each picture's heading and the label of its access.
fn pictures(log: &str) -> Vec<String> {
    let describe = |section: &Section| match &section.figure {
        Figure::Scale(bars) => Some(format!("{}: {}", section.heading, bars[1].label)),
        _ => None,
    };
    view(log, Topic::Memory).iter().filter_map(describe).collect()
}

#[test]
fn each_buffer_has_its_own_picture() {
    assert_eq!(
        pictures(&case_log("synthetic-memcheck-two-buffers")),
        [
            "Just past the end of a buffer of 400 bytes: reads at offsets 400 to 412",
            "Just past the end of a buffer of 1,000,000 bytes: reads at offsets 1000000 to 1000012"
        ]
    );
}

#[test]
fn the_middle_of_a_buffer_is_not_painted_when_both_ends_are_overrun() {
    let sections = view(&case_log("synthetic-memcheck-both-ends"), Topic::Memory);
    assert_eq!(sections.iter().map(|section| bars(section)[1]).collect::<Vec<_>>(), [(0, 1), (99, 100)]);
    assert_eq!(sections[1].evidence[0].first_line, 10);
}

#[test]
fn an_overrun_that_nears_the_next_buffer_is_still_an_overrun() {
    let overrun = memcheck([("0,0,0", "1,0,0", 0x70_0190)]);
    let further = memcheck([("1,0,0", "1,0,0", 0x70_01f0)]).replace("at 0x700000", "at 0x700200");
    let log = overrun + &further;
    assert_eq!(pictures(&log), ["Just past the end of a buffer of 400 bytes: writes at offsets 400 to 496"]);
    assert!(view(&log, Topic::Memory)[0].caption.contains("1 of these from the neighbouring buffer"));
}

#[test]
fn buffers_past_the_limit_are_counted() {
    let report = |index: u64| {
        let start = 0x70_0000 + (index << 20);
        memcheck([("0,0,0", "1,0,0", start + 400)]).replace("at 0x700000", &format!("at {start:#x}"))
    };
    let sections = view(&(0..9).map(report).collect::<String>(), Topic::Memory);
    assert_eq!((sections.len(), sections[0].caption.as_str()), (6, "It shows 6 of 9 reports."));
}

#[test]
fn a_link_with_some_of_the_reports_says_so() {
    let whole = std::iter::repeat_n(("0,0,0", "1,0,0", 0x70_0190), 5000);
    let sent = analyse(&memcheck(whole.clone())).report();
    let opened = analyse(&memcheck(whole.take(1)));
    let all = views(&opened, &sent, sent.primary);
    let pictures = all.iter().flat_map(|view| &view.sections).filter(|section| section.rows().is_empty());
    let captions: Vec<_> = pictures.map(|section| section.caption.as_str()).collect();
    assert_eq!(captions.len(), 4);
    for caption in captions {
        assert!(caption.starts_with("This link holds only 1 of 5,000 reports"), "{caption}");
        assert!(!caption.contains("checker"), "{caption}");
    }
}

#[test]
fn a_local_array_is_drawn() {
    let log = case_log("cpu-asan-stack-array-one-past");
    assert_eq!(
        pictures(&log),
        ["Just past the end of a variable of 40 bytes: write of 4 bytes at offset 40"]
    );
    assert_eq!(
        pictures(&log.replace("offset 104 overflows", "offset 60 underflows")),
        ["4 bytes before the start of a variable of 40 bytes: write of 4 bytes at offset -4"]
    );
}

#[test]
fn a_copy_is_not_drawn_as_starting_at_its_first_bad_byte() {
    let log = case_log("cpu-asan-memcpy-too-long");
    assert_eq!(
        pictures(&log),
        [
            "At least 60 bytes over the end of a block of 40 bytes: write of 100 bytes, out of bounds from offset 40"
        ]
    );
    assert_eq!(bars(&view(&log, Topic::Memory)[0]), [(0, 40), (0, 100)]);
    let short = log.replace("of size 100", "of size 8");
    assert!(view(&short, Topic::Memory)[0].caption.ends_with("offset 33."));
    assert_eq!(analyse(&short).report().findings[0].causes[0].id, "range-overruns-block");
}

#[test]
fn an_access_over_the_end_is_placed_by_its_own_address() {
    let log = "\
==9==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x604000000034 at pc 0x4011a9 bp 0x7ffd10 sp 0x7ffd08
READ of size 8 at 0x604000000034 thread T0
    #0 0x4011a9 in main /home/a/m.c:7
0x604000000038 is located 0 bytes to the right of 40-byte region [0x604000000010,0x604000000038)
";
    assert_eq!(pictures(log), ["4 bytes over the end of a block of 40 bytes: read of 8 bytes at offset 36"]);
}

#[test]
fn a_hole_between_mappings_of_one_name_is_a_hole() {
    let rows = outline(view(&case_log("synthetic-map-with-hole"), Topic::Memory)[0].rows());
    let hole = rows.iter().position(|row| row.starts_with("0x7f724f600000")).unwrap();
    assert_eq!(
        rows[hole - 1..=hole + 1],
        [
            "0x7f724f200000 | anonymous | 4 MiB",
            "0x7f724f600000 | nothing listed | 592 MiB",
            "  0x7f7261e00000 | Address in the report"
        ]
    );
}

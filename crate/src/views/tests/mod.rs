//! Each view, from a log to the words and shapes that the page draws.

mod agreement;
mod memory;
mod plots;
mod processes;

use std::fmt::Write;

use super::*;
use crate::Analyser;

const USE_AFTER_FREE: &str = "\
==7== Invalid read of size 8
==7==    at 0x109270: push (particles.c:19)
==7==    by 0x109302: main (main.c:31)
==7==  Address 0x4a432b0 is 16 bytes inside a block of size 24 free'd
==7==    at 0x484417B: free (in /usr/libexec/valgrind/vgpreload_memcheck-amd64-linux.so)
==7==    by 0x1091F2: unlink_one (particles.c:14)
==7==  Block was alloc'd at
==7==    at 0x48417B4: malloc (in /usr/libexec/valgrind/vgpreload_memcheck-amd64-linux.so)
==7==    by 0x109178: inject (particles.c:6)
";

fn analyse(log: &str) -> Analysis {
    let mut analyser = Analyser::new();
    analyser.feed(log.as_bytes()).unwrap();
    analyser.finish().unwrap()
}

fn analyse_files(files: &[(String, Vec<u8>)]) -> Analysis {
    let mut analyser = Analyser::new();
    for (name, bytes) in files {
        analyser.begin_file(name).unwrap();
        analyser.feed(bytes).unwrap();
    }
    analyser.finish().unwrap()
}

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/cases");

fn case_log(name: &str) -> String {
    std::fs::read_to_string(format!("{CASES}/{name}.log")).unwrap()
}

fn sections_of(analysis: &Analysis, topic: Topic) -> Vec<Section> {
    let report = analysis.report();
    let all = views(analysis, &report, report.primary);
    all.into_iter().filter(|view| view.topic == topic).flat_map(|view| view.sections).collect()
}

fn view(log: &str, topic: Topic) -> Vec<Section> {
    sections_of(&analyse(log), topic)
}

/// The rows in the open, one a line, indented by depth.
fn outline(rows: &[Row]) -> Vec<String> {
    let mut lines = Vec::new();
    for row in rows {
        let words = [&row.lead, &row.name, &row.detail, &row.badge].map(String::as_str);
        lines.push(words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" | "));
        if !row.folded {
            lines.extend(outline(&row.children).iter().map(|line| format!("  {line}")));
        }
    }
    lines
}

fn groups(section: &Section) -> &[Cells] {
    let Figure::Grid(groups) = &section.figure else { panic!("not a grid: {section:?}") };
    groups
}

fn faulted(section: &Section) -> Vec<&str> {
    let cells = groups(section).iter().flat_map(|group| &group.cells);
    cells.filter(|cell| cell.tone == Tone::Fault).map(|cell| cell.title.as_str()).collect()
}

fn bars(section: &Section) -> Vec<(u32, u32)> {
    let Figure::Scale(bars) = &section.figure else { panic!("not a scale: {section:?}") };
    bars.iter().map(|bar| (bar.start, bar.end)).collect()
}

fn fortran_stack(rank: u32, message: &str, routine: &str) -> String {
    format!(
        "{rank}: forrtl: {message}\n\
         {rank}: Image PC Routine Line Source\n\
         {rank}: ocean.exe 000000000045D118 {routine} 233 ocean.f90\n\
         {rank}: ocean.exe 000000000040C3A9 MAIN__ 57 ocean.f90\n"
    )
}

fn memcheck(threads: impl IntoIterator<Item = (&'static str, &'static str, u64)>) -> String {
    let mut log = String::new();
    for (thread, block, address) in threads {
        let _ = write!(
            log,
            "========= Invalid __global__ write of size 4 bytes\n\
             =========     at drift(float *)+0xa0 in particles.cu:7\n\
             =========     by thread ({thread}) in block ({block})\n\
             =========     Address {address:#x} is out of bounds\n\
             =========     and is 1 bytes after the nearest allocation at 0x700000 of size 400 bytes\n\
             =========\n"
        );
    }
    log
}

#[test]
fn only_views_with_data_appear() {
    let topics = |log| {
        let analysis = analyse(log);
        let report = analysis.report();
        views(&analysis, &report, report.primary).iter().map(|view| view.topic).collect::<Vec<_>>()
    };
    assert_eq!(topics(USE_AFTER_FREE), [Topic::Stack, Topic::Memory]);
    assert_eq!(topics("step 1\nstep 2\n"), []);
}

#[test]
fn access_free_and_allocation_stand_side_by_side() {
    let stacks = view(USE_AFTER_FREE, Topic::Stack);
    let headings: Vec<_> = stacks.iter().map(|stack| (stack.heading.as_str(), stack.layout)).collect();
    assert_eq!(headings, ["Happened at", "Freed at", "Allocated at"].map(|name| (name, Layout::Column)));
    assert_eq!(outline(stacks[0].rows()), ["0 | push | particles.c:19 | blamed", "1 | main | main.c:31"]);
}

#[test]
fn disowning_moves_the_blame_and_can_be_undone() {
    let mut analysis = analyse(USE_AFTER_FREE);
    let before = sections_of(&analysis, Topic::Stack);
    let key = &before[0].rows()[0].key;
    toggle_disowned(&mut analysis, key);
    assert_eq!(
        outline(sections_of(&analysis, Topic::Stack)[0].rows()),
        ["0 | push | particles.c:19 | not yours", "1 | main | main.c:31 | blamed"]
    );
    toggle_disowned(&mut analysis, key);
    assert_eq!(outline(sections_of(&analysis, Topic::Stack)[0].rows()), outline(before[0].rows()));
}

#[test]
fn library_runs_and_recursion_fold() {
    let mut log =
        "==7== Invalid read of size 8\n==7==    at 0x4901: copy (in /usr/lib/libfoo.so.1)\n".to_owned();
    for name in ["pack", "route", "send"] {
        let _ = writeln!(log, "==7==    by 0x4902: {name} (in /usr/lib/libfoo.so.1)");
    }
    log += &"==7==    by 0x1093: walk (tree.c:9)\n".repeat(40);
    assert_eq!(
        outline(view(&log, Topic::Stack)[0].rows()),
        [
            "0 | copy | libfoo.so.1",
            "3 frames | libfoo.so.1",
            "4 | walk | tree.c:9 | blamed",
            "39 more calls | from the same place"
        ]
    );
}

#[test]
fn ranks_are_grouped_by_host_and_their_stacks_merged() {
    let mut log = fortran_stack(2, "severe (174): SIGSEGV, segmentation fault occurred", "advect");
    for rank in [0, 1, 4] {
        log += &fortran_stack(rank, "error (78): process killed (SIGTERM)", "halo");
    }
    log += "srun: error: n1: tasks 0-1: Terminated\nsrun: error: n2: task 2: Exited with exit code 174\n";
    let [legend, grid, tree] = &view(&log, Topic::Ranks)[..] else { panic!() };
    assert_eq!(
        outline(legend.rows()),
        ["Culprit | rank 2", "Victim | 3 ranks | (0-1, 4)", "Silent | rank 3"]
    );
    let hosts: Vec<_> = groups(grid).iter().map(|host| (host.label.as_str(), host.cells.len())).collect();
    assert_eq!(hosts, [("n1", 2), ("n2", 1), ("host not named", 2)]);
    assert_eq!(faulted(grid), ["Rank 2: culprit, on n2"]);
    assert_eq!(
        outline(tree.rows()),
        [
            "4 ranks | (0-2, 4)",
            "  MAIN__ | ocean.f90:57",
            "  rank 2 | first fault",
            "    advect | ocean.f90:233",
            "  3 ranks | (0-1, 4) | consequence",
            "    halo | ocean.f90:233",
        ]
    );
}

#[test]
fn ranks_are_binned_past_ten_thousand_and_the_culprit_still_shows() {
    for (last, cells, title) in [
        (9_999u32, 10_000, "Rank 77: culprit"),
        (10_000, 1251, "Rank 77: culprit, among 72-79"),
        (u32::MAX, 2048, "Rank 77: culprit, among 0-2097151"),
    ] {
        let log = format!(
            "srun: error: n1: task 77: Segmentation fault\nsrun: error: n2: task {last}: Terminated\n"
        );
        let sections = view(&log, Topic::Ranks);
        assert_eq!(groups(&sections[1])[0].cells.len(), cells);
        assert!(matches!(faulted(&sections[1])[..], [only] if only.starts_with(title)));
    }
}

#[test]
fn an_access_is_drawn_against_its_block() {
    for (place, heading, drawn) in [
        ("4 bytes after", "4 bytes past the end of a block of 400 bytes", [(0, 97), (98, 100)]),
        ("0 bytes after", "Just past the end of a block of 400 bytes", [(0, 98), (98, 100)]),
        ("398 bytes inside", "6 bytes over the end of a block of 400 bytes", [(0, 98), (98, 100)]),
        ("100 bytes before", "100 bytes before the start of a block of 400 bytes", [(20, 100), (0, 1)]),
        ("90,000 bytes after", "90,000 bytes past the end of a block of 400 bytes", [(0, 33), (99, 100)]),
    ] {
        let log = format!(
            "==7== Invalid write of size 8\n==7==    at 0x1092: fill (a.c:9)\n\
             ==7==  Address 0x4a432b0 is {place} a block of size 400 alloc'd\n"
        );
        let block = &view(&log, Topic::Memory)[0];
        assert_eq!((block.heading.as_str(), bars(block)), (heading, drawn.to_vec()));
    }
}

#[test]
fn the_address_and_frames_are_pinned_on_the_map() {
    let log = "\
*** Error in `./flow': free(): invalid pointer: 0x0000000001000010 ***
======= Backtrace: =========
./flow[0x40f6e2]
======= Memory map: ========
00400000-0042c000 r-xp 00000000 fd:00 1 /home/a/flow
0042c000-0042d000 rw-p 0002c000 fd:00 1 /home/a/flow
01000000-02000000 rw-p 00000000 00:00 0 [heap]
7f0000000000-7f0000001000 r-xp 00000000 fd:00 2 /opt/mpich-4.1.2/lib/libmpi.so.12
7f0000001000-7f0000002000 r-xp 00000000 fd:00 3 /opt/openmpi-4.1.5/lib/libmpi.so.40
";
    assert_eq!(
        outline(view(log, Topic::Memory)[0].rows()),
        [
            "0x400000 | flow | 180 KiB",
            "  0x40f6e2 | flow+0x40f6e2 | frame 0",
            "0x1000000 | [heap] | 16 MiB",
            "  0x1000010 | Address in the report | 16 bytes into a mapping (rw-p)",
            "0x2000000 | nothing listed | 126 TiB",
            "0x7f0000000000 | 2 mappings | libmpi.so.12, libmpi.so.40",
        ]
    );
    let versions = outline(view(log, Topic::Environment)[0].rows());
    assert!(
        versions.contains(&"MPICH | 4.1.2 | Open MPI 4.1.5 is loaded in the same process. | conflict".into())
    );
}

#[test]
fn faulting_threads_and_their_offsets_are_drawn() {
    let gpu = view(&memcheck([("36,0,0", "3,0,0", 0x70_0190), ("37,0,0", "3,0,0", 0x70_0194)]), Topic::Gpu);
    let [kernel, blocks, threads, buffer] = &gpu[..] else { panic!() };
    assert_eq!(outline(kernel.rows()), ["Kernel | drift"]);
    assert_eq!((blocks.heading.as_str(), faulted(blocks)), ("Faults in block 3", vec!["block 3"]));
    assert_eq!((groups(threads).len(), faulted(threads)), (2, vec!["thread 36", "thread 37"]));
    assert_eq!(buffer.heading, "Just past the end of a buffer of 400 bytes");
}

#[test]
fn blocks_of_reports_that_were_not_kept_are_not_shown_as_sound() {
    let early = std::iter::repeat_n(("0,0,0", "1,0,0", 0x70_0190), 4096);
    let gpu = view(&memcheck(early.chain([("0,0,0", "2,0,0", 0x70_0190)])), Topic::Gpu);
    let tones: Vec<_> = groups(&gpu[1])[0].cells.iter().map(|cell| cell.tone).collect();
    assert_eq!(tones, [Tone::Absent, Tone::Fault, Tone::Victim]);
}

#[test]
fn a_rank_is_no_victim_unless_a_culprit_is_known() {
    let log = "malloc(): corrupted top size\nsrun: error: n1: tasks 0-3: Terminated\n";
    assert_eq!(outline(view(log, Topic::Ranks)[0].rows()), ["Failed | 4 ranks | (0-3)"]);
}

#[test]
fn a_wide_fork_is_folded() {
    let stack = |rank| fortran_stack(rank, "error (78): process killed (SIGTERM)", &format!("halo{rank}"));
    let tree = outline(view(&(0..9).map(stack).collect::<String>(), Topic::Ranks)[2].rows());
    assert_eq!(tree[tree.len() - 3..], ["  rank 3", "    halo3 | ocean.f90:233", "  5 more branches"]);
}

#[test]
fn ranks_are_not_called_silent_when_lines_were_left_out() {
    let mut analyser = Analyser::new();
    analyser.omit_lines(100);
    analyser.feed_line("srun: error: n1: task 3: Segmentation fault");
    let legend = &sections_of(&analyser.finish().unwrap(), Topic::Ranks)[0];
    assert_eq!(outline(legend.rows()), ["Culprit | rank 3", "Not known | 3 ranks | (0-2)"]);
}

#[test]
fn the_largest_grid_of_blocks_stays_small() {
    let gpu = view(&memcheck([("1,2,0", "4294967295,4294967295,9", 0x70_0190)]), Topic::Gpu);
    assert_eq!(groups(&gpu[1]).iter().map(|row| row.cells.len()).collect::<Vec<_>>(), [32; 32]);
    assert_eq!(faulted(&gpu[2]), ["thread x 1, y 2"]);
}

#[test]
fn likely_pointers_are_marked_among_argument_words() {
    let log = "\
hcc-cmd tid:1 pushing #0.0.1 completion_signal=0 commandKind=hcCommandKernel scale
hcc-aql tid:1 dispatch_aql #0.0.1 grid=[1280.1.1] group=[640.1.1] group_seg_size=8
0x00000000x2f00000: 0x03300000 0x0000000b 0x00000004 0x00000001
Memory access fault by GPU node-1 on address (nil). Reason: Page not present or supervisor privilege.
";
    let [_, launches, arguments] = &view(log, Topic::Gpu)[..] else { panic!() };
    assert_eq!(outline(launches.rows()), ["last | scale | grid 2, block 640"]);
    assert_eq!(
        outline(arguments.rows()),
        ["Byte 0 | 03300000 0000000b | `0xb03300000` | likely a pointer", "Byte 8 | 00000004 00000001"]
    );
}

#[test]
fn codes_are_explained_with_their_lines() {
    let codes = view("step 1\ncommand terminated with exit code 137\n", Topic::Codes);
    let status = &codes[0].rows()[0];
    assert_eq!((status.lead.as_str(), status.name.as_str()), ("Exit status 137", "SIGKILL"));
    assert_eq!(status.line.map(|line| line.first_line), Some(2));
}

#[test]
fn every_xid_and_a_rare_gpu_error_have_their_codes() {
    let leads = |log: &str| -> Vec<_> {
        view(log, Topic::Codes)[0].rows().iter().map(|row| row.lead.clone()).collect()
    };
    let xids = [13, 31, 43, 140, 32]
        .map(|xid| format!("NVRM: Xid (PCI:0000:3b:00): {xid}, pid=4411, name=python, Ch 8\n"));
    let mut found = leads(&xids.concat());
    found.sort();
    assert_eq!(found, ["Xid 13", "Xid 140", "Xid 31", "Xid 32", "Xid 43"]);
    assert_eq!(
        leads("CUDA error at main.cu:44 code=900(cudaErrorStreamCaptureUnsupported)\n"),
        ["GPU error 900"]
    );
}

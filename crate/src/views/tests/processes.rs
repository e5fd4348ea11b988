//! Many processes in one job: who is in the grid, in the tree and in a trace.

use super::*;

const SEGFAULT: &str = "severe (174): SIGSEGV, segmentation fault occurred";

fn legend(analysis: &Analysis) -> Vec<String> {
    outline(sections_of(analysis, Topic::Ranks)[0].rows())
}

fn cell_lines(analysis: &Analysis) -> Vec<Option<(usize, u64)>> {
    let sections = sections_of(analysis, Topic::Ranks);
    let cells = groups(&sections[1]).iter().flat_map(|group| &group.cells);
    cells.map(|cell| cell.line.map(|line| (line.file, line.first_line))).collect()
}

/// Open MPI's report of an abort, with these frames as functions and addresses.
fn abort(pid: u32, frames: &[(&str, u64)]) -> String {
    let mut log = format!("[n1:{pid}] *** Process received signal ***\n[n1:{pid}] Signal: Aborted (6)\n");
    for (number, (function, address)) in frames.iter().enumerate() {
        let _ = writeln!(log, "[n1:{pid}] [{number:2}] ./flow({function}+0x10)[{address:#x}]");
    }
    log + &format!("[n1:{pid}] *** End of error message ***\n")
}

#[test]
fn every_rank_with_a_file_of_its_own_is_counted_and_leads_to_it() {
    let file = |rank: u32| {
        let text = if rank < 100 {
            format!("step 1\nforrtl: {SEGFAULT}\n")
        } else {
            "step 1\nstep 2\nstep 3\n".into()
        };
        (format!("rsl.error.{rank:04}"), text.into_bytes())
    };
    let analysis = analyse_files(&(0..104).map(file).collect::<Vec<_>>());
    assert_eq!(legend(&analysis), ["Culprit | 100 ranks | (0-99)", "Silent | 4 ranks | (100-103)"]);
    let expected: Vec<_> = (0..104).map(|rank| Some((rank, if rank < 100 { 2 } else { 3 }))).collect();
    assert_eq!(cell_lines(&analysis), expected);
}

#[test]
fn the_grid_ends_at_the_highest_rank_in_the_log() {
    let log = case_log("synthetic-one-of-64-ranks");
    let expected = ["Culprit | rank 3", "Silent | 63 ranks | (0-2, 4-63)"];
    assert_eq!(legend(&analyse(&log)), expected);
    let (start, crash) = log.split_at(log.find(" 3: forrtl").unwrap());
    let work = " 0: step 1, residual 3.2e-09\n".repeat(20_000);
    assert_eq!(legend(&analyse(&[start, &work, crash].concat())), expected);
}

#[test]
fn numbered_output_does_not_widen_the_grid() {
    let ending = "srun: error: n1: task 1: Segmentation fault\n";
    let of_r: String = (0..40).map(|row| format!("[{}] 0.25 0.50 0.75\n", 1 + 3 * row)).collect();
    let steps: String = (0..40).map(|step| format!("{step}: residual 3.2e-09\n")).collect();
    let rounds: String = (0..40).map(|round| format!("[{round}]\tvalidation-rmse:0.25\n")).collect();
    for output in [of_r, steps, rounds] {
        assert_eq!(legend(&analyse(&(output + ending))), ["Culprit | rank 1", "Silent | rank 0"]);
    }
}

#[test]
fn a_lone_number_in_a_files_name_does_not_widen_the_grid() {
    let log = "srun: error: n1: task 1: Segmentation fault\n";
    let analysis = analyse_files(&[("task_17.log".to_owned(), log.as_bytes().to_vec())]);
    assert_eq!(legend(&analysis), ["Culprit | rank 1", "Silent | rank 0"]);
}

#[test]
fn each_rank_in_a_launchers_list_leads_to_that_line() {
    let log = "srun: error: n1: task 2: Segmentation fault\nsrun: error: n1: tasks 0-1,3: Terminated\n\
               srun: error: n1: tasks 4-5: Terminated\n";
    assert_eq!(cell_lines(&analyse(log)), [2, 2, 1, 2, 3, 3].map(|line| Some((0, line))));
}

#[test]
fn ranks_are_not_called_silent_while_failures_name_no_rank() {
    let aborts: String = (40_001..40_005).map(|pid| abort(pid, &[("solve", 0x40_1010)])).collect();
    let log = aborts
        + "mpirun noticed that process rank 3 with PID 40004 on node n1 exited on signal 6 (Aborted).\n";
    assert_eq!(legend(&analyse(&log)), ["Culprit | rank 3", "Not known | 3 ranks | (0-2)"]);
}

#[test]
fn a_stack_that_one_process_cannot_have_printed_is_left_out_of_the_tree() {
    let clean = |pid, base: u64| abort(pid, &[("solve", base + 0x1010), ("main", base + 0x2010)]);
    let from_two_bases = [("mesh", 0x55aa_0000_3010), ("main", 0x5611_0000_2010)];
    let past_the_start = [("mesh", 0x40_3010), ("_start", 0x40_0010), ("main", 0x40_2010)];
    for frames in [&from_two_bases[..], &past_the_start] {
        let log = clean(40_001, 0x55aa_0000_0000) + &clean(40_002, 0x5611_0000_0000) + &abort(40_003, frames);
        let tree = &view(&log, Topic::Ranks)[0];
        assert_eq!(
            outline(tree.rows()),
            ["2 processes | pid 40001 and others | first fault", "  main | flow", "  solve | flow"]
        );
        assert!(tree.caption.contains("leaves out 1 stack"), "{}", tree.caption);
        assert!(view(&abort(40_003, frames), Topic::Stack)[0].caption.contains("may be another's"));
    }
}

#[test]
fn a_report_that_begins_within_anothers_frame_is_left_out_of_the_tree() {
    let report = |pid| abort(pid, &[("solve", 0x40_1010), ("main", 0x40_2010)]);
    let log = report(40_001) + &report(40_002) + "[n1:40004] [ 7] " + &report(40_003);
    assert_eq!(view(&log, Topic::Ranks)[0].rows()[0].name, "2 processes");
}

#[test]
fn a_culprit_with_its_victims_stack_is_still_marked() {
    let log = fortran_stack(1, SEGFAULT, "halo")
        + &fortran_stack(0, "error (78): process killed (SIGTERM)", "halo");
    assert_eq!(
        outline(view(&log, Topic::Ranks)[2].rows())[3..],
        ["  rank 1 | first fault here", "  rank 0 | consequence here"]
    );
}

#[test]
fn the_culprit_is_in_the_tree_though_its_report_does_not_name_it() {
    let mut log = fortran_stack(0, SEGFAULT, "advect").replace("0: ", "");
    for rank in [0, 2] {
        log += &fortran_stack(rank, "error (78): process killed (SIGTERM)", "halo");
    }
    let branch = |log: &str| outline(view(log, Topic::Ranks)[2].rows())[2].clone();
    assert_eq!(branch(&log), "  1 report | of unknown rank | first fault");
    log += "srun: error: n1: task 1: Exited with exit code 174\n";
    assert_eq!(branch(&log), "  rank 1 | first fault");
    assert_eq!(cell_lines(&analyse(&log))[1], Some((0, 1)));
}

#[test]
fn a_trace_of_two_processes_shows_the_one_that_faulted() {
    for name in ["synthetic-amd-two-pids", "synthetic-amd-two-pids-interleaved"] {
        let log = case_log(name);
        let by_address = log.replace("100 Aborted (core dumped)", "");
        let by_abort = log.replace("address 0x7f4f99a40000", "address 0x1000");
        let older = log.replace("[pid:100 tid", "100  : [tid").replace("[pid:200 tid", "200  : [tid");
        for log in [&log, &by_address, &by_abort, &older] {
            let [_, launches, arguments] = &view(log, Topic::Gpu)[..] else { panic!() };
            assert_eq!(outline(launches.rows()), ["last | pack_halo | grid 256, block 64"]);
            let values: Vec<_> = arguments.rows().iter().map(|row| row.name.as_str()).collect();
            assert_eq!(values, ["0x7f4f99a00000", "65536"]);
        }
        let unknown = by_address.replace("address 0x7f4f99a40000", "address 0x1000");
        assert_eq!(
            outline(view(&unknown, Topic::Gpu)[1].rows()),
            [
                "last | smooth | grid 2048, block 512 | pid 200",
                "last | pack_halo | grid 256, block 64 | pid 100"
            ]
        );
        assert_eq!(analyse(&unknown).report().findings[0].pid, None);
    }
}

#[test]
fn a_module_launch_has_its_geometry() {
    let log = case_log("synthetic-amd-module-launch");
    let geometry = |log: &str| outline(&view(log, Topic::Gpu)[0].rows()[1..]);
    assert_eq!(
        geometry(&log),
        ["Grid | 512 × 2 blocks", "Block | 128 threads", "Shared memory | 4,096 bytes | dynamic"]
    );
    assert_eq!(geometry(&log.replace("hipModuleLaunch", "hipExtModuleLaunch"))[0], "Grid | 4 × 2 blocks");
}

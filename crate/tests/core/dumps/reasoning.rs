//! Which ranks the dumps single out.

use firstfault::internal::views::{Figure, Tone, Topic, views};
use firstfault::report::{Class, Outcome, Rank, Role};
use serde_json::json;

use super::recorder::{Recorder, TIMEOUT, analysis, verdict, with_log};
use crate::common::analyse;

const ALL: &[usize] = &[0, 1, 2, 3];

/// Rank 2 of four never calls the fourth all-reduce.
pub fn one_absent() -> Recorder {
    let mut job = Recorder::new(4);
    job.wait(&[0, 1, 3], 0, "all_reduce");
    job
}

#[test]
fn a_rank_that_never_arrived_is_named_with_its_last_line() {
    let report = analysis(&one_absent().pickles()).report();
    assert_eq!(crate::common::verdict(&report), "hang rank 2 at train.py:42");
    assert_eq!(report.primary().unwrap().title, "Rank 2 never arrived, and the others waited");
    assert_eq!(report.outcome, Outcome::Unknown);
}

#[test]
fn waits_are_followed_across_groups_whatever_the_buffer_holds() {
    for (buffer, is_only_active) in [(2000, false), (1, false), (2000, true)] {
        let mut job = Recorder { buffer, is_only_active, ..Recorder::new(4) };
        let (low, middle, high) = (job.group(&[0, 1]), job.group(&[1, 2]), job.group(&[2, 3]));
        job.call(&[2, 3], high, "all_gather", "completed");
        job.call(ALL, 0, "all_reduce", "completed");
        job.wait(&[0], low, "all_reduce");
        job.wait(&[1], middle, "all_reduce");
        job.wait(&[2], high, "all_gather");
        assert_eq!(job.verdict(), "hang by 3 for 0-2: holdup-absent");
    }
}

#[test]
fn a_pipeline_is_followed_by_its_groups_own_numbering() {
    let mut job = Recorder::new(6);
    let stages = job.group(&[1, 3, 5]);
    job.wait(&[5], stages, "recv 2<-1");
    job.wait(&[3], stages, "recv 1<-0");
    assert_eq!(job.verdict(), "hang by 1 for 3, 5: holdup-no-peer");
}

#[test]
fn another_collective_size_or_type_is_a_deadlock() {
    for (field, value) in [
        ("profiling_name", json!("nccl:broadcast")),
        ("input_sizes", json!([[4, 9]])),
        ("input_dtypes", json!(["Half"])),
    ] {
        let mut job = Recorder::new(4);
        job.wait(ALL, 0, "all_reduce");
        job.last(1)[field] = value;
        assert_eq!(job.verdict(), "deadlock by 1 for 0, 2-3: holdup-differs");
    }
}

#[test]
fn of_two_ranks_that_disagree_neither_is_the_culprit() {
    let mut job = Recorder::new(2);
    job.wait(&[0], 0, "all_reduce");
    job.wait(&[1], 0, "all_gather");
    let report = analysis(&job.pickles()).report();
    assert_eq!(
        report.primary().map(|it| (it.class, it.rank, it.ranks.len())),
        Some((Class::Deadlock, None, 2))
    );
}

#[test]
fn sizes_may_differ_in_an_all_to_all_and_shapes_anywhere() {
    for (operation, sizes) in [("all_to_all", json!([[7]])), ("all_reduce", json!([[32]]))] {
        let mut job = Recorder::new(4);
        job.wait(&[0, 1, 3], 0, operation);
        job.last(1)["input_sizes"] = sizes;
        assert_eq!(job.verdict(), "hang by 2 for 0-1, 3: holdup-absent");
    }
}

#[test]
fn groups_used_in_different_orders_are_a_deadlock() {
    let mut job = Recorder::new(4);
    let other = job.group(ALL);
    job.wait(&[0, 1, 2], 0, "all_reduce");
    job.wait(&[3], other, "all_gather");
    assert_eq!(job.verdict(), "deadlock by 3 for 0-2: holdup-circle");
}

#[test]
fn a_circle_names_who_skipped_a_call_or_made_an_extra_one() {
    for (callers, wanted) in [
        (&[0, 1, 2][..], "deadlock by 3 for 0-2, 4-7: holdup-circle"),
        (&[0, 1], "deadlock by 0-3 for 4-7: holdup-circle"),
        (&[0], "deadlock by 0 for 1-7: holdup-circle"),
    ] {
        let mut job = Recorder::new(8);
        let half = job.group(ALL);
        job.call(ALL, half, "all_gather", "completed");
        job.wait(callers, half, "all_gather");
        job.wait(&[0, 1, 2, 3, 4, 5, 6, 7], 0, "all_reduce");
        assert_eq!(job.verdict(), wanted);
    }
}

#[test]
fn what_is_left_of_an_earlier_and_larger_run_is_no_part_of_the_job() {
    for (size, seconds_before, is_only_active) in [(16, 86_400, false), (6, 900, false), (16, 900, true)] {
        let mut earlier = Recorder { is_only_active, ..Recorder::new(size) };
        earlier.wait(&[4], 0, "all_reduce");
        for entry in earlier.entries.iter_mut().flatten() {
            entry["time_created_ns"] = json!((1_760_000_000_u64 - seconds_before) * 1_000_000_000);
        }
        let files = [one_absent().pickles(), earlier.pickles().split_off(4)].concat();
        assert_eq!(verdict(&files), "hang by 2 for 0-1, 3: holdup-absent");
    }
}

#[test]
fn a_group_that_was_set_up_again_counts_afresh() {
    let mut job = one_absent();
    for own in &mut job.entries {
        let mut former = own[0].clone();
        (former["pg_id"], former["collective_seq_id"]) = (json!(7), json!(500));
        own.insert(0, former);
    }
    assert_eq!(job.verdict(), "hang by 2 for 0-1, 3: holdup-absent");
}

#[test]
fn a_title_does_not_say_what_a_rank_without_a_dump_did() {
    let mut job = Recorder::new(8);
    job.wait(&[0, 1, 2, 3, 4, 6, 7], 0, "all_reduce");
    let mut files = job.pickles();
    files.remove(3);
    assert_eq!(verdict(&files), "hang by 3, 5 for 0-2, 4, 6-7: holdup-absent");
    assert_eq!(
        analysis(&files).report().primary().unwrap().title,
        "Rank 5 never arrived, and the others waited"
    );
}

#[test]
fn a_rank_that_never_saw_its_calls_end_has_stalled() {
    let mut job = Recorder::new(4);
    for _ in 0..2 {
        job.call(&[0, 2, 3], 0, "all_reduce", "completed");
        job.wait(&[1], 0, "all_reduce");
    }
    job.wait(&[0, 2, 3], 0, "all_reduce");
    assert_eq!(job.verdict(), "hang by 1 for 0, 2-3: holdup-overtaken");
}

#[test]
fn a_call_that_has_all_its_ranks_needs_a_timeout_or_an_odd_one() {
    let mut job = Recorder::new(4);
    job.wait(ALL, 0, "all_reduce");
    assert_eq!(job.verdict(), "none");
    assert_eq!(verdict(&with_log(job.pickles(), TIMEOUT)), "hang by 0-3 for : holdup-jam");
    job.wait(&[0, 1, 2], 0, "all_reduce");
    let mut timed = Recorder::new(4);
    timed.call(&[0, 1, 3], 0, "all_reduce", "started");
    timed.wait(&[2], 0, "all_reduce");
    assert_eq!(verdict(&with_log(job.pickles(), TIMEOUT)), "hang by 3 for 0-2: holdup-lagging");
    assert_eq!(verdict(&with_log(timed.pickles(), TIMEOUT)), "hang by 2 for 0-1, 3: holdup-unstarted");
}

#[test]
fn a_rank_without_a_dump_or_with_an_earlier_runs_is_a_suspect() {
    let mut job = one_absent();
    let mut files = job.pickles();
    files.remove(2);
    assert_eq!(verdict(&files), "hang by 2 for 0-1, 3: holdup-no-dump");
    assert_eq!(verdict(&files[..1].to_vec()), "none");
    job.call(&[2], 0, "all_gather", "completed");
    job.last(2)["time_created_ns"] = json!(1_750_000_000_000_000_000_u64);
    assert_eq!(job.verdict(), "hang by 2 for 0-1, 3: holdup-no-dump");
}

#[test]
fn a_rank_that_reports_a_timeout_is_no_suspect_for_lacking_a_dump() {
    assert_eq!(
        verdict(&with_log(one_absent().pickles().split_off(1), TIMEOUT)),
        "hang by 2 for 0-1, 3: holdup-absent"
    );
}

#[test]
fn a_healthy_job_raises_no_alarm() {
    for is_only_active in [false, true] {
        let mut job = Recorder { is_only_active, ..Recorder::new(4) };
        // Only the end of a batch is ever marked as completed.
        for (rank, operation) in [(0, "send 0->1"), (1, "recv 1<-0")] {
            job.wait(&[rank], 0, operation);
            let mut end = job.last(rank).clone();
            (end["profiling_name"], end["state"]) = (json!("nccl:coalesced"), json!("completed"));
            job.entries[rank].push(end);
        }
        assert_eq!(job.verdict(), "none");
        // While it runs, each rank is dumped at another moment.
        for first in [0, 1, 1, 2, 2, 3, 3] {
            job.call(&ALL[first..], 0, "all_reduce", "completed");
        }
        job.wait(&[1, 3], 0, "all_reduce");
        assert_eq!(job.verdict(), "none");
    }
}

#[test]
fn gloo_marks_a_failed_call_as_it_does_any_other() {
    let as_gloo = |mut job: Recorder| {
        for entry in job.entries.iter_mut().flatten() {
            (entry["state"], entry["retired"]) = (json!("scheduled"), json!(true));
        }
        job.verdict()
    };
    assert_eq!(as_gloo(Recorder::new(4)), "none");
    assert_eq!(as_gloo(one_absent()), "hang by 2 for 0-1, 3: holdup-absent");
}

#[test]
fn a_timeout_and_the_dumps_make_one_finding() {
    let report = analysis(&with_log(one_absent().pickles(), TIMEOUT)).report();
    let [primary, rest @ ..] = &report.findings[..] else { panic!() };
    assert_eq!((primary.rank, primary.reported_by.to_string()), (Some(Rank(2)), "0-1, 3".to_owned()));
    assert!(primary.evidence.iter().any(|span| span.file == 0) && primary.evidence[0].file == 3);
    assert!(rest.iter().all(|other| other.role == Role::Consequence));
    assert_eq!(report.outcome, Outcome::Died);
    assert!(!format!("{:?}", primary.next).contains("TORCH_NCCL_TRACE_BUFFER_SIZE"));
}

#[test]
fn a_suspects_own_fault_comes_first_and_a_time_limit_does_not() {
    let class = |log| analysis(&with_log(one_absent().pickles(), log)).report().primary().unwrap().class;
    assert_eq!(
        class("[rank2]: torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB\n"),
        Class::OutOfMemory
    );
    assert_eq!(
        class("slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2026-01-01T00:00:00 DUE TO TIME LIMIT ***\n"),
        Class::Hang
    );
}

#[test]
fn a_timeout_without_dumps_says_how_to_get_them() {
    assert!(
        format!("{:?}", analyse(TIMEOUT).primary().unwrap().next).contains("TORCH_NCCL_DUMP_ON_TIMEOUT=1")
    );
}

#[test]
fn the_picture_has_every_rank_at_its_call() {
    let analysis = analysis(&one_absent().pickles());
    let report = analysis.report();
    let all = views(&analysis, &report, Some(0));
    assert_eq!(all[0].topic, Topic::Collectives);
    let Figure::Grid(rows) = &all[0].sections[0].figure else { panic!() };
    let drawn: Vec<_> = rows.iter().map(|row| (row.label.as_str(), row.cells[0].tone)).collect();
    let wanted = [
        ("1 rank: after all_reduce #3 of default_pg", Tone::Fault),
        ("3 ranks: in all_reduce #4 of default_pg", Tone::Victim),
    ];
    assert_eq!(drawn, wanted);
    for cell in rows.iter().flat_map(|row| &row.cells) {
        let text = &report.text_of(cell.line.unwrap())[0].text;
        assert!(
            text.starts_with(&format!("[rank{}]", cell.rank.unwrap())) && text.contains("all_reduce #"),
            "{text}"
        );
    }
}

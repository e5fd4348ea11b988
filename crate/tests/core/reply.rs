//! The answer that a help desk sends to the job's owner.

use firstfault::internal::share::{Learnt, Redaction, Redactor};
use firstfault::render::reply;
use firstfault::{Analyser, Report, Site};
use serde_json::json;

use crate::common::{analyse, analyse_files, analyse_with, cases, chatter, whole};

const MISSING: &str = "Traceback (most recent call last):\n  File \"/home/kim/fit.py\", line 2, in <module>\n\
    ModuleNotFoundError: No module named 'sklearn'\n";

#[track_caller]
fn assert_short_and_plain(text: &str) {
    assert!(text.chars().count() < 1500, "{text}");
    assert!(!text.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}'), "{text}");
}

#[test]
fn every_reply_is_short_and_plain_with_one_quoted_line_and_whole_commands() {
    for case in cases() {
        let report = whole(&case);
        let text = reply(&report);
        assert_short_and_plain(&text);
        let (copied, prose): (Vec<_>, Vec<_>) = text.lines().partition(|line| line.starts_with("    "));
        assert!(prose.iter().all(|line| !line.contains('`') && !line.starts_with('#')), "{text}");
        let Some(finding) = report.primary() else { continue };
        assert_eq!(prose.iter().filter(|line| line.ends_with(" says:")).count(), 1, "{text}");
        assert!(text.contains("What to do:") || text.contains("please send:"), "{text}");
        let commands: Vec<_> =
            finding.next.iter().flat_map(|step| &step.command).flat_map(|it| it.lines()).collect();
        assert!(copied[1..].iter().all(|line| commands.contains(&&line[4..])), "{text}");
    }
}

#[test]
fn it_has_the_real_id_and_paths_which_sharing_hides() {
    let report = analyse_files(&[("slurm-774411.out", MISSING)]);
    let text = reply(&report);
    for part in [
        "Here is why your job 774411 failed:\n",
        "line 2 of /home/kim/fit.py",
        "Line 3 of slurm-774411.out says:\n    ModuleNotFoundError: No module named 'sklearn'\n",
        "\n    python -m pip install scikit-learn\n",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
    let mut redactor = Redactor::new(&report, &Learnt::default(), &Redaction::default(), &Site::default());
    assert!(!serde_json::to_string(&redactor.redact_report(&report)).unwrap().contains("774411"));
}

#[test]
fn it_asks_where_the_log_does_not_settle_it() {
    let killed = reply(&analyse_files(&[("slurm-4411.out", "Killed\n")]));
    assert!(killed.starts_with("The log does not show why your job 4411 stopped."), "{killed}");
    assert_eq!(killed.matches("sacct -j 4411 ").count(), 1, "{killed}");
    let guessed =
        reply(&analyse_files(&[("job.out", "Killed\n"), ("sacct.txt", "4411 wave OUT_OF_ME+ 0:125\n")]));
    assert!(guessed.contains("One possibility:") && guessed.contains("please send:"), "{guessed}");
    assert!(reply(&analyse("Error: bad mesh\n")).contains("likely"));
}

#[test]
fn it_tells_a_healthy_run_from_a_fragment() {
    let healthy = reply(&analyse("Total wall time: 0:01:02\n"));
    assert!(healthy.contains("running to its end") && !healthy.contains("please send"), "{healthy}");
    let fragment = reply(&analyse(chatter(3)));
    assert!(
        fragment.contains("does not show the run finishing") && fragment.contains("step 2 dt"),
        "{fragment}"
    );
    assert!(fragment.contains("please send:"), "{fragment}");
}

fn with_diff(diff: &str) -> String {
    let mut report = serde_json::to_value(analyse(MISSING)).unwrap();
    report["findings"][0]["next"][0]["diff"] = json!(diff);
    report["findings"][0]["listing"] = json!({"file": "fit.py", "role": "source", "line": 2, "first_line": 1, "lines": ["import os", "import sklearn"]});
    reply(&serde_json::from_value::<Report>(report).unwrap())
}

#[test]
fn a_diff_is_given_exactly_or_not_at_all() {
    let diff = "--- job.sh\n+++ job.sh\n@@ -1 +1,2 @@\n #!/bin/bash\n+source env/bin/activate\n";
    let text = with_diff(diff);
    assert!(
        text.contains(&format!("\n{diff}")) && text.contains("Line 2 of fit.py is:\n    import sklearn\n"),
        "{text}"
    );
    let mended = with_diff("--- fit.py\n+++ fit.py\n@@ -2 +2 @@\n-import sklearn\n+import scipy\n");
    assert!(mended.contains("-import sklearn") && !mended.contains("fit.py is:"), "{mended}");
    for unfit in [format!("{diff}{}", "+echo more\n".repeat(200)), diff.replace("bash", "bash\r")] {
        let text = with_diff(&unfit);
        assert_short_and_plain(&text);
        assert!(!text.contains("job.sh") && text.contains("pip install"), "{text}");
    }
}

#[test]
fn a_groups_advice_survives() {
    let of = |advice: &str, log: &str| {
        let site = Site::parse(&format!(
            "name = 'Tide'\n[advice]\nmissing-software = '{advice}'\nkilled = '{advice}'\n"
        ))
        .unwrap();
        reply(&analyse_with(Analyser::with_site(&site), &[("job.out".into(), log.into())], usize::MAX))
    };
    for log in [MISSING, "Killed\n"] {
        for advice in ["Ask in the Tide forum. ".to_owned(), "Ask in the Tide forum. ".repeat(90)] {
            let text = of(&advice, log);
            assert_short_and_plain(&text);
            assert!(text.contains("Ask in the Tide forum."), "{text}");
        }
    }
}

#[test]
fn a_hostile_log_stays_short_and_plain() {
    let long = "é\u{202e}\u{7}\x1b[2J`x` ".repeat(900);
    let name = format!("{}\n.out", "d/".repeat(900));
    let log = format!(
        "Traceback (most recent call last):\n  File \"/{}.py\", line 2, in f\nValueError: {long}\n",
        "a".repeat(3000)
    );
    let text = reply(&analyse_files(&[(&name, &log)]));
    assert_short_and_plain(&text);
    assert!(text.contains(" says:\n    ValueError: ") && text.contains("What to do:"), "{text}");
}

#[test]
fn it_calls_a_task_by_its_index_and_asks_for_no_record_twice() {
    let ended =
        "slurmstepd: error: *** JOB 4411 ON n7 CANCELLED AT 2024-03-04T10:11:12 DUE TO TIME LIMIT ***\n";
    assert!(reply(&analyse_files(&[("slurm-4404_7.out", ended)])).contains("your job 4404_7 "));
    assert!(reply(&analyse_files(&[("run.o4411.7", "Killed\n")])).contains("sacct -j 4411_7 "));
    let given = reply(&analyse_files(&[("slurm-4411.out", "Killed\n"), ("s.txt", "4411 wave FAILED 0:9\n")]));
    assert!(given.contains("please send:") && !given.contains("sacct -j"), "{given}");
}

#[test]
fn sharing_hides_a_group_named_as_its_user_and_keeps_a_size() {
    let mut redactor =
        Redactor::new(&analyse(MISSING), &Learnt::default(), &Redaction::default(), &Site::default());
    assert!(!redactor.redact("User/Group: kim/kim").text.contains("kim"));
    assert!(redactor.redact("shmem-rss:0kB, pgtables:16000kB").text.contains("pgtables:16000kB"));
}

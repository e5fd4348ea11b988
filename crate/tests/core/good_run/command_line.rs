//! `--good`, and what of the good run is shared.

use firstfault::Site;
use firstfault::internal::share::Opened;

use super::*;
use crate::command::{firstfault, folder_with, report_of};

const CHANGE: &str = "`cells` went from `4400` to `9900`.";
const BASE: &str = "https://example.org/";

fn good() -> String {
    format!("cells = 4400\n{}run complete\n", steps(20))
}

fn failed() -> String {
    format!("cells = 9900\n{}{CRASH}", steps(7))
}

#[test]
fn takes_a_log_or_a_folder_and_says_what_it_cannot_read() {
    let folder = folder_with(&[
        ("old/slurm-70001.out", good()),
        ("old/slurm-70002.out", failed()),
        ("job.log", failed()),
    ]);
    for good in [&["--good=old/slurm-70001.out"][..], &["--good", "old"]] {
        let report = report_of(&folder, &[good, &["job.log"]].concat());
        assert_eq!(texts(&report.changes), [CHANGE]);
        assert_eq!(report.comparison.unwrap().name, "old/slurm-70001.out");
    }
    assert!(firstfault(&folder, &["--good=old", "job.log"]).out.contains(&format!("Changed   {CHANGE}")));
    assert!(firstfault(&folder, &["--reply", "--good=old", "job.log"]).out.contains("from 4400 to 9900"));
    let run = firstfault(&folder, &["--good=none.log", "job.log"]);
    assert!(run.status == 2 && run.errors.contains("--good: none.log"), "{}", run.errors);
}

#[test]
fn suggests_an_earlier_success_by_a_flag_that_works() {
    let folder = folder_with(&[
        ("slurm-70001.out", good()),
        ("slurm-70002.out", failed()),
        ("slurm-70003.out", failed()),
    ]);
    assert!(firstfault(&folder, &["."]).out.contains("`--good=70001`"));
    let report = report_of(&folder, &["--good=70001", "."]);
    assert_eq!((texts(&report.changes), report.job_id.as_deref()), (vec![CHANGE], Some("70003")));
    assert_eq!(report.inventory.unwrap().good_run, None);
}

#[test]
fn the_good_run_is_no_source_of_faults_even_among_the_jobs_files() {
    let folder = folder_with(&[("a.log", good() + CRASH), ("b.log", good())]);
    let report = report_of(&folder, &["--good=a.log", "."]);
    assert_eq!((report.primary, report.files.len()), (None, 1));
}

#[test]
fn compares_scripts_and_shares_their_lines_only_with_both_flags() {
    let script =
        |memory| format!("#!/bin/bash\n#SBATCH --mem={memory}\n# a note on {memory}\nsrun ./solver\n");
    let folder = folder_with(&[
        ("old/slurm-70001.out", good()),
        ("old/job.sh", script("64G")),
        ("new/slurm-70002.out", failed()),
        ("new/job.sh", script("12G")),
    ]);
    let change = "In `job.sh`: `#SBATCH --mem=64G` became `#SBATCH --mem=12G`.";
    assert_eq!(texts(&report_of(&folder, &["--good=old", "new"]).changes), [change, CHANGE]);
    let shares = |flags: &[&str]| {
        firstfault(&folder, &[&["--markdown", "--good=old", "new"], flags].concat()).out.contains("64G")
    };
    assert!(
        !shares(&["--share-good"]) && !shares(&["--own-lines"]) && shares(&["--share-good", "--own-lines"])
    );
}

#[test]
fn nothing_of_the_good_run_is_shared_unless_asked_and_then_it_is_redacted() {
    let start = |user, node| format!("USER={user}\nHostname: {node}\nlast edit by {user}\n");
    let folder = folder_with(&[
        ("lastweek.log", start("quillon", "bigmem017") + &good()),
        ("job.log", start("tessaly", "gpunode044") + &failed()),
    ]);
    let shared = |flags: &[&str]| {
        let run = |form: &[&str]| {
            firstfault(&folder, &[&["--good=lastweek.log", "job.log"], form, flags].concat()).out
        };
        let link = run(&["--link", BASE]);
        let (opened, analysis) =
            Opened::new(link.trim().split_once('#').unwrap().1, &Site::default()).unwrap();
        (run(&["--markdown"]), serde_json::to_string(&opened.report(&analysis)).unwrap())
    };
    let (markdown, link) = shared(&[]);
    assert_eq!(markdown, firstfault(&folder, &["--markdown", "job.log"]).out);
    assert!(!link.contains("4400") && !link.contains("lastweek"));
    let (markdown, link) = shared(&["--share-good"]);
    for text in [markdown, link] {
        assert!(text.contains("4400"), "{text}");
        assert!(!text.contains("quillon") && !text.contains("bigmem017"), "{text}");
    }
}

#[test]
fn private_values_are_learnt_from_the_middle_of_the_good_run() {
    let long = format!("prepared for quillon\ncells = 4400\n{0}USER=quillon\n{0}", steps(12_000));
    let folder = folder_with(&[("old.log", long), ("job.log", failed())]);
    let markdown = firstfault(&folder, &["--markdown", "--share-good", "--good=old.log", "job.log"]).out;
    assert!(markdown.contains("prepared for") && !markdown.contains("quillon"), "{markdown}");
}

#[test]
fn nothing_that_differs_in_a_script_is_taken_for_fleeting() {
    let cases = [
        ("module load fftw/3", "module load fftw/4", "changed-module"),
        ("module load fftw", "#module load fftw", "changed-module"),
        ("#SBATCH -N 2", "#SBATCH -N 4", "changed-parallelism"),
        ("mpirun -np 8 ./mesher", "mpirun -np 6 ./mesher", "changed-parallelism"),
        ("./prepare --from 2019-09-04", "./prepare --from 2021-02-11", "changed-setting"),
        ("cat cu_70001.data", "cat cu_70002.data", "changed-setting"),
    ];
    for (old, new, id) in cases {
        let script = |line| format!("#!/bin/bash\n#SBATCH --mem=4G\n{line}\nsrun ./solver\n");
        let folder = folder_with(&[
            ("old/slurm-70001.out", steps(20)),
            ("old/job.sh", script(old)),
            ("new/slurm-70002.out", steps(7) + CRASH),
            ("new/job.sh", script(new)),
        ]);
        let changes = report_of(&folder, &["--good=old", "new"]).changes;
        assert_eq!(Vec::from_iter(changes.iter().map(|claim| &claim.id)), [id], "{new}");
    }
}

//! `--each` and `--check-site`, run as a help desk would run them.

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
use crate::command::{firstfault, folder_with};

const ASSERTION: &str = "app: halo.c:8: exchange: Assertion `count > 0' failed.\n";

fn time_limit(job: u32, host: &str) -> String {
    format!(
        "slurmstepd: error: *** JOB {job} ON {host} CANCELLED AT 2026-03-01T10:00:00 DUE TO TIME LIMIT ***\n"
    )
}

fn node_failure(job: u32, host: &str) -> String {
    format!("srun: error: Node failure on {host}\nsrun: Job step {job}.0 aborted\n")
}

fn inbox() -> TempDir {
    folder_with(&[
        ("in/.notes", ASSERTION),
        ("in/a.out", ASSERTION),
        ("in/b.out", node_failure(1, "n12").as_str()),
        ("in/c/job.err", &node_failure(2, "n07")),
        ("in/c/job.out", "step 1\n"),
        ("in/d.out", &node_failure(3, "n12")),
        ("in/e.zip", "PK\x03\x04"),
        ("in/f.out", "step 1\nstep 2\n"),
        ("late.out", &time_limit(4, "n30")),
    ])
}

#[test]
fn each_groups_faults_commonest_first_with_the_hosts_that_recur() {
    let run = firstfault(inbox(), &["--each", "in", "late.out"]);
    assert_eq!(run.status, 1);
    let sections: Vec<_> = run.out.split("\n\n").collect();
    assert_eq!(sections[0], "7 jobs, 5 with a fault; 3 distinct faults");
    for words in ["3 jobs: ", "(hardware-fault)", "in/b.out, in/c, in/d.out", "n12 (2 jobs)\n"] {
        assert!(sections[1].contains(words), "{words} in {}", sections[1]);
    }
    assert!(run.out.contains("exchange, halo.c:8") && !run.out.contains("n07 ("), "{}", run.out);
    assert!(run.out.contains("1 job: Could not be read\n  jobs        in/e.zip"), "{}", run.out);
    assert!(
        run.errors.starts_with("firstfault: in/e.zip: the zip archive is damaged")
            && run.errors.lines().count() == 1
    );
}

#[test]
fn each_prints_json_lines_that_shards_can_concatenate() {
    let inbox = inbox();
    let shard = |paths: &[&str]| firstfault(&inbox, &[&["--each", "--json"], paths].concat()).out;
    let whole = shard(&["in", "gone.out", "late.out"]);
    assert_eq!(whole, shard(&["in"]) + &shard(&["gone.out", "late.out"]));

    let mut lines: Vec<Value> = whole.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let jobs: Vec<_> = lines.iter().map(|line| line["job"].as_str().unwrap()).collect();
    assert_eq!(
        jobs,
        ["in/a.out", "in/b.out", "in/c", "in/d.out", "in/e.zip", "in/f.out", "gone.out", "late.out"]
    );
    assert!(
        lines[6]["error"].as_str().unwrap().starts_with("gone.out: ") && lines[6].get("findings").is_none()
    );
    lines[2].as_object_mut().unwrap().remove("job");
    assert_eq!(
        lines[2],
        serde_json::from_str::<Value>(&firstfault(&inbox, &["--json", "in/c"]).out).unwrap()
    );
}

#[test]
fn each_has_a_status_for_no_fault_and_for_nothing_to_read() {
    let inbox = inbox();
    fs::create_dir(inbox.path().join("empty")).unwrap();
    let status = |paths: &[&str]| firstfault(&inbox, &[&["--each"], paths].concat()).status;
    assert_eq!(
        [status(&["in/f.out"]), status(&["in/f.out", "in/e.zip"]), status(&["empty"]), status(&[])],
        [0, 2, 2, 2]
    );
}

#[test]
#[cfg(unix)]
fn each_prints_a_file_name_as_text() {
    let run = firstfault(
        folder_with(&[("in/a\x1b[2J\n.out", ASSERTION), ("in/b\x1b[2J.out", "")]),
        &["--each", "in"],
    );
    assert!(run.out.contains(r"$'in/a\x1b[2J\x0a.out'"), "{}", run.out);
    assert!(run.errors.starts_with(r"firstfault: $'in/b\x1b[2J.out': "), "{}", run.errors);
    assert!(!(run.out + &run.errors).contains('\x1b'));
}

#[test]
#[cfg(target_os = "linux")]
fn each_tells_apart_names_that_are_not_text() {
    use std::os::unix::ffi::OsStrExt;
    let folder = TempDir::new().unwrap();
    for name in [b"a\xe8", b"a\xe9"] {
        fs::write(folder.path().join(std::ffi::OsStr::from_bytes(name)), ASSERTION).unwrap();
    }
    let out = firstfault(&folder, &["--each", "--json", "."]).out;
    let jobs: Vec<_> =
        out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["job"].take()).collect();
    assert_eq!(jobs, [r"$'./a\xe8'", r"$'./a\xe9'"]);
}

#[test]
#[cfg(unix)]
fn each_passes_over_a_pipe_in_a_folder() {
    let folder = folder_with(&[("in/a.out", ASSERTION)]);
    assert!(Command::new("mkfifo").arg(folder.path().join("in/pipe")).status().unwrap().success());
    assert!(firstfault(&folder, &["--each", "in"]).out.starts_with("1 job, 1 with a fault"));
}

#[test]
#[cfg(target_os = "linux")]
fn each_goes_on_when_standard_error_is_full() {
    let (inbox, full) = (inbox(), fs::File::options().write(true).open("/dev/full").unwrap());
    let mut command = Command::new(env!("CARGO_BIN_EXE_firstfault"));
    let output = command.args(["--each", "in"]).current_dir(&inbox).stderr(full).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(output.stdout.starts_with(b"6 jobs, 4 with a fault"));
}

#[test]
fn the_shipped_site_files_pass() {
    for (file, rules) in
        [("site/site.toml", None), ("site/site.example.toml", Some("4 rules, 0 errors, 0 warnings"))]
    {
        let run = firstfault(REPOSITORY, &["--check-site", file]);
        assert!(run.status == 0 && rules.is_none_or(|rules| run.out.contains(rules)), "{}", run.out);
    }
}

#[test]
fn the_example_site_teaches_each_kind_of_knowledge() {
    let site = format!("{REPOSITORY}/site/site.example.toml");
    let says = |log: &str, words: &[&str]| {
        let out =
            firstfault(folder_with(&[("in/job.out", log)]), &["--each", "--json", "--site", &site, "in"]).out;
        words.iter().for_each(|words| assert!(out.contains(words), "{words} in {out}"));
    };
    says(
        "SITE-FS: project m77 was purged\n",
        &["directory of m77 was purged", "archive restore --project m77"],
    );
    says(
        &format!("{ASSERTION}healthcheck: draining g-3: GPU 0 is overheating\n"),
        &[r#""findings":[{"class":"hardware-fault""#, r#""host":"g-3""#],
    );
    says("prolog: ERROR: cannot reset the energy counters\n", &[r#""primary":null"#, r#""role":"noise""#]);
    says(&time_limit(1, "n1"), &["allows 24 hours"]);
    let stack = "Program received signal SIGSEGV, Segmentation fault.
        #0  0x00007f01 in sitefft_cache_lookup () from /cluster/apps/lib/libsitefft.so
        #1  0x00007f02 in sitefft_plan () from /cluster/apps/lib/libsitefft.so
        #2  0x00401203 in main () at spectra.c:12\n";
    says(stack, &["module swap", r#""blame":{"function":"main""#]);
}

#[test]
fn check_site_names_the_line_of_each_mistake() {
    let rule = |pattern: &str, example: &str| {
        format!(
            "name = 'Us'\n\n[[rule]]\nid = 'r'\npattern = '{pattern}'\nexample = '{example}'\nclass = 'io-error'\n"
        )
    };
    for (text, status, start) in [
        ("\nname = 'unclosed\n".to_owned(), 1, "site.toml:2: error: "),
        ("support_url = 'javascript:alert(1)'\n".to_owned(), 1, "site.toml:1: error: a link must"),
        (rule("disk (is gone", "disk is gone"), 1, "site.toml:5: error: rule `r`: bad pattern"),
        (rule("disk is gone", "disk is here"), 1, "site.toml:3: error: rule `r`: its example"),
        (
            rule("disk is gone", "disk is gone") + "title = 'Lost {dsk}'",
            1,
            "site.toml:3: error: rule `r`: nothing fills `{dsk}` in its `title`",
        ),
        (rule(r"E\d{4}", "E1234"), 0, "site.toml:3: warning: rule `r`: it runs on every line"),
        (rule("disk is gone", "disk is gone"), 0, "site.toml: 1 rule, 0 errors, 0 warnings\n"),
    ] {
        let run = firstfault(folder_with(&[("site.toml", &text)]), &["--check-site", "site.toml"]);
        assert!(run.status == status && run.out.starts_with(start), "{text}\n{}", run.out);
    }
    let missing = firstfault(TempDir::new().unwrap(), &["--check-site", "site.toml"]);
    assert!(missing.status == 2 && missing.errors.starts_with("firstfault: site.toml: "));
}

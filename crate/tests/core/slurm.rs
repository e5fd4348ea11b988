//! `--job`, against what a real Slurm 22.05 answered. `tests/slurm/run --record` makes the recordings.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, UNIX_EPOCH};

use serde_json::Value;
use tempfile::TempDir;

fn slurm_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/slurm")
}

fn recording(name: &str) -> String {
    fs::read_to_string(slurm_folder().join(format!("recorded/{name}.txt"))).unwrap()
}

/// A recording's files, and a `scontrol` and `sacct` that repeat its answers.
struct Cluster {
    root: TempDir,
    transcript: String,
}

struct Answer {
    /// The primary finding's, or `none` or `refused`.
    class: String,
    /// The files with their roles and the warnings, or the refusal.
    said: String,
}

impl Cluster {
    fn new(recording: &str) -> Self {
        let root = tempfile::tempdir().unwrap();
        let transcript = recording.replace("/cluster/", &format!("{}/", root.path().display()));
        let cluster = Self { root, transcript };
        fs::write(cluster.path("transcript"), &cluster.transcript).unwrap();
        fs::create_dir(cluster.path("bin")).unwrap();
        for tool in ["bin/scontrol", "bin/sacct"] {
            symlink(slurm_folder().join("replay"), cluster.path(tool)).unwrap();
        }
        for file in cluster.transcript.split("\n> ").skip(1) {
            let mut lines = file.lines();
            let (time, path) = lines.next().unwrap().split_once(' ').unwrap();
            fs::create_dir_all(Path::new(path).parent().unwrap()).unwrap();
            fs::write(path, lines.map(|line| format!("{}\n", &line[1..])).collect::<String>()).unwrap();
            set_time(Path::new(path), time.parse().unwrap());
        }
        cluster
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    /// The values of the lines at the recording's head that start with `key`.
    fn noted(&self, key: &str) -> Vec<&str> {
        self.transcript.lines().filter_map(|line| line.strip_prefix(key)?.strip_prefix(' ')).collect()
    }

    fn ask(&self) -> Answer {
        self.ask_about(self.noted("job")[0], &[])
    }

    fn run(&self, arguments: &[&str], environment: &[(&str, &str)]) -> Output {
        Command::new(env!("CARGO_BIN_EXE_firstfault"))
            .args(arguments)
            .env_clear()
            .env("PATH", self.path("bin"))
            .env("TRANSCRIPT", self.path("transcript"))
            .env("SLURM_TIME_FORMAT", "relative")
            .envs(environment.iter().copied())
            .output()
            .unwrap()
    }

    fn ask_about(&self, job: &str, environment: &[(&str, &str)]) -> Answer {
        let output = self.run(&["--json", &format!("--job={job}")], environment);
        let unexpected = fs::read_to_string(self.path("transcript.unexpected")).unwrap_or_default();
        assert_eq!(unexpected, "", "no answer is recorded; run tests/slurm/run --record");
        if output.status.code() == Some(2) {
            assert!(output.stdout.is_empty());
            return Answer { class: "refused".into(), said: String::from_utf8(output.stderr).unwrap() };
        }
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let files = report["inventory"]["files"].as_array().or(report["files"].as_array()).unwrap();
        let mut said: Vec<_> =
            files.iter().map(|file| text(&file["role"]) + " " + &text(&file["name"])).collect();
        said.extend(report["warnings"].as_array().unwrap().iter().map(text));
        let class = report["primary"].as_u64().map(|at| text(&report["findings"][at as usize]["class"]));
        Answer { class: class.unwrap_or("none".into()), said: said.join("\n") }
    }
}

impl Answer {
    #[track_caller]
    fn is(&self, class: &str, words: &str) {
        assert!(self.class == class && self.said.contains(words), "{}:\n{}", self.class, self.said);
    }
}

fn set_time(path: &Path, seconds: u64) {
    File::open(path).unwrap().set_modified(UNIX_EPOCH + Duration::from_secs(seconds)).unwrap();
}

#[test]
fn each_recording_gives_what_the_real_cluster_gave() {
    let recordings: Vec<_> = fs::read_dir(slurm_folder().join("recorded")).unwrap().flatten().collect();
    assert!(recordings.len() > 30);
    for entry in recordings {
        let cluster = Cluster::new(&fs::read_to_string(entry.path()).unwrap());
        let Answer { class, said } = cluster.ask();
        let context = format!("{}: {class}\n{said}", entry.file_name().display());
        let wanted = cluster.noted("class")[0];
        assert!(class == wanted || (wanted == "any" && class != "refused"), "{context}");
        for words in cluster.noted("says") {
            assert!(said.contains(words), "no `{words}` in {context}");
        }
    }
}

#[test]
fn an_ordinary_job_is_its_output_record_and_script_with_no_warning() {
    for name in ["fresh-plain", "forgotten-plain"] {
        let cluster = Cluster::new(&recording(name));
        let folder = cluster.path("kim/plain");
        let files =
            format!("log {0}/slurm-4411.out\nrecord sacct output\nscript {0}/job.sh", folder.display());
        assert_eq!(cluster.ask().said, files);
        assert_eq!(cluster.ask_about("4411.batch", &[]).said, files);
    }
}

#[test]
fn what_is_no_id_never_reaches_slurm() {
    // Any call would be unexpected.
    let cluster = Cluster::new("");
    for job in ["--allusers", "-1", "0", "", "4411,4412", "4411; id", "job.sh"] {
        cluster.ask_about(job, &[]).is("refused", "is not a Slurm job id");
    }
}

#[test]
fn either_command_will_do_but_one_is_needed() {
    let cluster = Cluster::new(&recording("forgotten-plain"));
    fs::remove_file(cluster.path("bin/scontrol")).unwrap();
    cluster.ask().is("assertion", "scontrol is not on PATH");
    fs::remove_file(cluster.path("bin/sacct")).unwrap();
    cluster.ask().is("refused", "neither is on PATH");

    let cluster = Cluster::new(&recording("fresh-no-accounting"));
    fs::remove_file(cluster.path("bin/sacct")).unwrap();
    cluster.ask().is("assertion", "record scontrol output");
}

#[test]
fn output_that_is_gone_empty_or_another_jobs_leaves_the_record() {
    let cluster = Cluster::new(&recording("fresh-plain"));
    let output = cluster.path("kim/plain/slurm-4411.out");
    set_time(&output, 1_000_000_000);
    cluster.ask().is("nonzero-exit", "is older than the job");
    fs::write(&output, "").unwrap();
    cluster.ask().is("nonzero-exit", "job 4411 printed nothing");
    fs::remove_file(&output).unwrap();
    // It has the id in its name, but not the job's time.
    let other = cluster.path("kim/plain/step4411.log");
    fs::write(&other, "Segmentation fault\n").unwrap();
    set_time(&other, 1_000_000_000);
    cluster.ask().is("nonzero-exit", "slurm-4411.out, is missing.");
}

#[test]
fn a_script_that_slurm_did_not_keep_may_be_newer_or_gone() {
    let cluster = Cluster::new(&recording("forgotten-unstored"));
    let script = cluster.path("kim/unstored/job.sh");
    set_time(&script, 4_000_000_000);
    cluster.ask().is("assertion", "Slurm gave no copy of what ran");
    fs::remove_file(&script).unwrap();
    let answer = cluster.ask();
    answer.is("assertion", "was not found");
    answer.is("assertion", "files with the job's id in their names");
}

#[test]
fn sacct_is_asked_about_the_cluster_that_scontrol_is() {
    let mut transcript = String::new();
    for line in recording("fresh-plain").lines() {
        transcript += line;
        transcript += if line.contains(" sacct --jobs=") { " --clusters=tide\n" } else { "\n" };
    }
    Cluster::new(&transcript)
        .ask_about("4411", &[("SLURM_CLUSTERS", "tide")])
        .is("assertion", "sacct output");
}

#[test]
fn the_controllers_record_stands_in_while_the_accounts_lag() {
    let late = recording("fresh-plain").replace("\x1fFAILED\x1f", "\x1fRUNNING\x1f");
    let record = recording("fresh-no-accounting");
    let record = &record[record.find("$ SLURM_TIME_FORMAT=standard scontrol show").unwrap()..];
    let record = &record[..record.find("\n> ").unwrap()];
    Cluster::new(&format!("{record}\n{late}")).ask().is("assertion", "record scontrol output");
}

/// Not recorded: the answers are edited to what the source of 24.05 prints, a pattern as it was given.
#[test]
fn a_newer_sacct_names_the_output_itself() {
    let newer = recording("forgotten-environment")
        .replace("|WorkDir ", "|StdErr StdOut WorkDir ")
        .replace("WorkDir,SubmitLine", "WorkDir,StdOut,StdErr,SubmitLine")
        .replace("\x1fsbatch ", "\x1flogs/from-env-%j.txt\x1f\x1fsbatch ");
    let answer = Cluster::new(&newer).ask();
    answer.is("assertion", "logs/from-env-");
    assert!(!answer.said.contains("is not there"), "{}", answer.said);
}

/// Not recorded: the answers are edited to those of a version before 21.08.
#[test]
fn an_older_sacct_leaves_the_jobs_name_to_find_its_script_by() {
    let older = recording("forgotten-unstored")
        .replace(",SubmitLine", "")
        .replace("SubmitLine", "")
        .replace("\x1fsbatch --parsable job.sh", "");
    let answer = Cluster::new(&older).ask();
    answer.is("assertion", "unstored/job.sh");
    assert!(!answer.said.contains("is not there"), "{}", answer.said);
}

#[test]
fn a_reply_is_hedged_if_the_output_was_overwritten_or_is_gone() {
    let cluster = Cluster::new(&recording("fresh-plain"));
    let check = |caveat: &str, warning: &str| {
        let output = cluster.run(&["--reply", "--job=4411"], &[]);
        let [reply, warnings] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        assert!(reply.lines().next().unwrap().contains(caveat) && !reply.contains("Here is why"), "{reply}");
        assert!(reply.contains("your job 4411") && warnings.contains(warning), "{reply}{warnings}");
    };
    let output = cluster.path("kim/plain/slurm-4411.out");
    set_time(&output, 4_000_000_000);
    check("may be a later job's", "was written after job 4411 ended");
    fs::remove_file(&output).unwrap();
    check("is missing", "slurm-4411.out, is missing");
}

#[test]
fn the_id_picks_a_job_from_a_record_that_is_given() {
    let cluster = Cluster::new("");
    let table = cluster.path("s.txt");
    fs::write(&table, "JobID|State|ExitCode\n4411|OUT_OF_MEMORY|0:125\n4412|TIMEOUT|0:0\n").unwrap();
    let output = cluster.run(&["--reply", "--job=4411", table.to_str().unwrap()], &[]);
    let reply = String::from_utf8(output.stdout).unwrap();
    assert!(reply.contains("your job 4411 failed:\nThe job ran out of host memory"), "{reply}");
}

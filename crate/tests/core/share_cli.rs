//! `--markdown`, `--link` and `--redacted`.

use std::io::Write;
use std::process::{Command, Stdio};

use firstfault::Site;
use firstfault::internal::share::Opened;

const PAGE: &str = "https://example.org/firstfault/";

/// The exit status and standard output for a crash on `node01`, in `cutoff_squared`.
fn run(flags: &[&str]) -> (Option<i32>, String) {
    let log = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/cases/mpi-ompi-all-ranks-segfault.log");
    let output = Command::new(env!("CARGO_BIN_EXE_firstfault")).args(flags).arg(log).output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn markdown_is_redacted_as_asked() {
    let (status, usual) = run(&["--markdown"]);
    assert_eq!(status, Some(1));
    assert!(
        usual.contains("`cutoff_squared`") && usual.contains("`host1`") && !usual.contains("node01"),
        "{usual}"
    );
    let (_, chosen) = run(&["--markdown", "--keep", "hosts,jobs", "--redact", "cutoff"]);
    assert!(chosen.contains("`node01`") && !chosen.contains("cutoff"), "{chosen}");
}

#[test]
fn a_link_opens_and_is_the_one_in_the_markdown() {
    let (_, link) = run(&["--link", PAGE, "--note", "since Monday"]);
    let fragment = link.strip_prefix(&format!("{PAGE}#")).unwrap();
    assert_eq!(Opened::new(fragment, &Site::default()).unwrap().0.view().note, "since Monday");
    assert!(run(&["--link", PAGE, "--note", "since Monday", "--markdown"]).1.contains(link.trim_end()));
}

#[test]
fn refuses_flags_that_would_mislead() {
    for flags in [
        &["--redact", "x"][..],
        &["--json", "--markdown"],
        &["--redacted", "--markdown"],
        &["--link"],
        &["--markdown", "--keep", "x"],
    ] {
        assert_eq!(run(flags), (Some(2), String::new()), "{flags:?}");
    }
}

#[test]
fn the_redacted_log_is_whole_from_a_file_or_a_pipe() {
    let bar = "\r 1% of okonkwo".repeat(10_000);
    let log = format!("for okonkwo\n{bar}\nUSER=okonkwo\nmalloc(): corrupted top size");
    let wanted = log.replace("okonkwo", "user1")
        + "\n[firstfault] Redacted: user names were replaced with made-up ones.\n";
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &log).unwrap();
    for source in [file.path().to_str().unwrap(), "-"] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_firstfault"));
        let mut child = command
            .args(["--redacted", source])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut input = child.stdin.take().unwrap();
        if source == "-" {
            input.write_all(log.as_bytes()).unwrap();
        }
        drop(input);
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(output.stdout == wanted.as_bytes(), "{source}");
    }
}

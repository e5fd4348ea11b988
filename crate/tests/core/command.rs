//! Runs the command on files that a test lays out.

use std::fs;
use std::path::Path;
use std::process::Command;

use firstfault::Report;
use tempfile::TempDir;

pub struct Run {
    pub status: i32,
    pub out: String,
    pub errors: String,
}

pub fn firstfault(folder: impl AsRef<Path>, arguments: &[&str]) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_firstfault"));
    let output = command.args(arguments).current_dir(&folder).env_remove("FIRSTFAULT_SITE").output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap(), out: text(output.stdout), errors: text(output.stderr) }
}

#[track_caller]
pub fn report_of(folder: impl AsRef<Path>, arguments: &[&str]) -> Report {
    let run = firstfault(folder, &[&["--json"], arguments].concat());
    serde_json::from_str(&run.out).expect(&run.errors)
}

pub fn folder_with(files: &[(&str, impl AsRef<[u8]>)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

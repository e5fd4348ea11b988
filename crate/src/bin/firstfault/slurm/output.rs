//! Finds the files that a job's standard output and error went to, and says why if it cannot.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::options::Options;
use super::script::Script;
use super::task::Task;
use super::time::{is_later, modified};
use super::{Asked, pattern};

/// The job's folder and those in it, such as `logs`.
const SEARCH_DEPTH: usize = 2;
const SEARCHED_ENTRIES: usize = 100_000;
/// An array's tasks tend to have the same trouble.
const MOST_WARNINGS: usize = 5;
const UNREAD: &str =
    "An output file of this job is missing or could not be read, so what follows may not be the whole story.";
const OVERWRITTEN: &str = "This job's output file was written to after the job ended, so any line quoted from it may be a later job's.";

/// Adds the tasks' output files to `asked`.
pub fn find(tasks: &[Task], script: Option<&Script>, asked: &mut Asked) {
    let directives = script.map(Script::options).unwrap_or_default();
    let mut warnings = Vec::new();
    for task in tasks {
        if !task.is_batch {
            warnings.push(format!(
                "Job {} was started by srun or salloc, so Slurm kept no output file.",
                task.id
            ));
        } else if !task.has_run() {
            // A file of the expected name would be another job's.
            warnings.push(format!("Job {} never started, so it has no output.", task.id));
        } else {
            let mut paths = expected(task, &directives);
            if tasks.len() == 1 && is_missing(&paths[0]) {
                let found = search(task, &paths[0]);
                if !found.is_empty() {
                    warnings.push(format!(
                        "{} is not there, so files with the job's id in their names were read.",
                        paths[0].display()
                    ));
                    paths.retain(|path| path.exists() && !found.contains(path));
                    paths.extend(found);
                }
            }
            admit(task, paths, asked, &mut warnings);
        }
    }
    if warnings.len() > MOST_WARNINGS {
        let more = warnings.split_off(MOST_WARNINGS).len();
        warnings.push(format!("{more} more warnings about output files are left out."));
    }
    asked.warnings.extend(warnings);
}

/// Standard output's file, and standard error's if that is another. The command line overrides the script.
fn expected(task: &Task, directives: &Options) -> Vec<PathBuf> {
    let command =
        task.submit_line.as_ref().map(|line| Options::of_command(line, &task.folder)).unwrap_or_default();
    let default = if task.id.index.is_some() { "slurm-%A_%a.out" } else { "slurm-%j.out" };
    let (stdout, stderr) = (task.stdout.as_slice(), task.stderr.as_slice());
    let output = resolve(task, &[stdout, &command.output, &directives.output, &[default.to_owned()]]);
    let error = resolve(task, &[stderr, &command.error, &directives.error]);
    let mut paths: Vec<_> = output.into_iter().chain(error).collect();
    paths.dedup();
    paths
}

/// Goes by the first source that names a file. Of the ways to read that name, one that exists wins.
fn resolve(task: &Task, sources: &[&[String]]) -> Option<PathBuf> {
    let readings = sources.iter().find(|readings| !readings.is_empty())?;
    let mut paths = Vec::new();
    for reading in *readings {
        // A `%` in the folder's own name is no symbol.
        let name =
            Path::new(reading).strip_prefix(&task.folder).map_or(reading.into(), Path::to_string_lossy);
        // scontrol fills in some symbols or all, by its version, so a `%` that is left may be meant.
        paths.extend([task.folder.join(pattern::expand(&name, task)), task.folder.join(&*name)]);
    }
    let path = paths.iter().find(|path| path.exists()).unwrap_or(&paths[0]);
    Some(path.components().collect())
}

fn is_missing(path: &Path) -> bool {
    matches!(path.try_exists(), Ok(false))
}

/// Files near the `expected` one that bear the job's id and were written while it ran. `SBATCH_OUTPUT`, for one,
/// leaves no trace in older accounts.
fn search(task: &Task, expected: &Path) -> Vec<PathBuf> {
    let mut entries = vec![WalkDir::new(&task.folder).max_depth(SEARCH_DEPTH)];
    entries.extend(expected.parent().map(|folder| WalkDir::new(folder).max_depth(1)));
    let mut found = Vec::new();
    for entry in entries.into_iter().flat_map(|walk| walk.into_iter().take(SEARCHED_ENTRIES)).flatten() {
        if entry.file_type().is_file() && bears_id(&entry.file_name().to_string_lossy(), task) {
            let written = modified(entry.path());
            if !is_later(task.started, written) && !is_later(written, task.ended) {
                found.push(entry.into_path());
            }
        }
    }
    found.sort();
    found.dedup();
    found
}

fn bears_id(name: &str, task: &Task) -> bool {
    let numbers: Vec<u32> =
        name.split(|c: char| !c.is_ascii_digit()).filter_map(|run| run.parse().ok()).collect();
    match task.id.index {
        // One task has the array's own number, which is in the names of all the others' files.
        Some(index) if task.number == task.id.job => {
            numbers.windows(2).any(|pair| pair == [task.id.job, index])
        }
        Some(index) => {
            numbers.contains(&task.number) || numbers.windows(2).any(|pair| pair == [task.id.job, index])
        }
        None => numbers.contains(&task.number),
    }
}

fn admit(task: &Task, paths: Vec<PathBuf>, asked: &mut Asked, warnings: &mut Vec<String>) {
    let is_empty = |path: &PathBuf| fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() == 0);
    if paths.iter().all(is_empty) {
        warnings.push(format!("{} is empty: job {} printed nothing.", paths[0].display(), task.id));
    }
    for path in paths {
        if is_empty(&path) || asked.paths.contains(&path) {
            continue;
        }
        if let Err(trouble) = check(task, &path) {
            warnings.push(format!("The output of job {}, {}, {trouble}.", task.id, path.display()));
            asked.caveat = UNREAD;
            continue;
        }
        if !task.is_unfinished() && is_later(modified(&path), task.ended) {
            asked.caveat = OVERWRITTEN;
            warnings.push(format!(
                "{} was written after job {} ended, so it may hold a later job's output.",
                path.display(),
                task.id
            ));
        }
        asked.paths.push(path);
    }
}

/// The error says why the file is not to be read.
fn check(task: &Task, path: &Path) -> Result<(), String> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound && path.parent().is_some_and(is_missing) => {
            return Err(
                "is missing, and so is its folder. Before 23.02, Slurm does not make that folder, and \
                        fails the job at once. Or the folder was removed, or is on the node's own disk"
                    .to_owned(),
            );
        }
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return Err("is missing. If it was moved, give it as a file".to_owned());
        }
        Ok(file) if !file.is_file() => return Err("is no file, so nothing was kept".to_owned()),
        _ => {}
    }
    File::open(path).map_err(|error| format!("cannot be read: {error}"))?;
    // A requeued job's start is that of its next run.
    if !task.was_requeued && is_later(task.started, modified(path)) {
        return Err("is older than the job, and is left out".to_owned());
    }
    Ok(())
}

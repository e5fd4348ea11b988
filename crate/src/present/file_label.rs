//! What to call a file beside a line's number.

use crate::report::LogFile;

/// As little of the end of a file's path as tells it from the others: `stderr`, or `rank.3/stderr`.
pub fn file_label(files: &[LogFile], index: usize) -> &str {
    let Some(LogFile { name, .. }) = files.get(index) else { return "" };
    let is_shared = |end: &str| {
        let ends_so = |path: &str| {
            path.strip_suffix(end).is_some_and(|start| start.is_empty() || start.ends_with(['/', '\\']))
        };
        files.iter().enumerate().any(|(other, file)| other != index && ends_so(&file.name))
    };
    let mut ends = name.rmatch_indices(['/', '\\']).map(|(at, _)| &name[at + 1..]);
    ends.find(|end| !is_shared(end)).unwrap_or(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_folders_that_tell_files_apart() {
        let names = ["run/job.out", "run/old-job.out", "a/0/stderr", "b/0/stderr", "b/1/stderr", "stderr"];
        let files = names.map(|name| LogFile { name: name.to_owned(), lines: 1 });
        let labels: Vec<_> = (0..files.len()).map(|index| file_label(&files, index)).collect();
        assert_eq!(labels, ["job.out", "old-job.out", "a/0/stderr", "b/0/stderr", "1/stderr", "stderr"]);
    }
}

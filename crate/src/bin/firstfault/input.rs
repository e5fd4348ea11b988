//! Reads the files named on the command line. Errors are messages that name the file.

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use firstfault::{Analyser, Analysis, Site};
use walkdir::WalkDir;

const CHUNK_BYTES: usize = 64 << 10;

pub fn read_site(path: &Path) -> Result<Site, String> {
    let text = fs::read_to_string(path).map_err(|error| about(path, &error))?;
    Site::parse(&text).map_err(|error| about(path, &error))
}

/// Analyses `paths` as one job. A folder stands for the files in it, and `-` or nothing for standard input.
pub fn analyse(paths: &[PathBuf], site: &Site) -> Result<Analysis, String> {
    if paths.is_empty() && io::stdin().is_terminal() {
        return Err("give a log file, or pipe one in; --help says more".to_owned());
    }
    let standard_input = [PathBuf::from("-")];
    let paths = if paths.is_empty() { &standard_input } else { paths };
    let mut analyser = Analyser::with_site(site);
    for path in paths {
        if path == Path::new("-") {
            read(&mut analyser, "stdin", io::stdin().lock())
                .map_err(|error| format!("standard input: {error}"))?;
        } else if path.is_dir() {
            for entry in WalkDir::new(path).sort_by_file_name() {
                let entry = entry.map_err(|error| error.to_string())?;
                if entry.path().is_file() {
                    read_file(&mut analyser, entry.path())?;
                }
            }
        } else {
            read_file(&mut analyser, path)?;
        }
    }
    analyser.finish().map_err(|error| match paths {
        [only] if only != Path::new("-") => about(only, &error),
        _ => error.to_string(),
    })
}

fn read_file(analyser: &mut Analyser, path: &Path) -> Result<(), String> {
    let file = File::open(path).map_err(|error| about(path, &error))?;
    read(analyser, &path.to_string_lossy(), file).map_err(|error| about(path, &*error))
}

fn read(analyser: &mut Analyser, name: &str, mut source: impl Read) -> Result<(), Box<dyn Error>> {
    analyser.begin_file(name)?;
    let mut chunk = vec![0; CHUNK_BYTES];
    loop {
        match source.read(&mut chunk)? {
            0 => return Ok(analyser.end_file()?),
            length => analyser.feed(&chunk[..length])?,
        }
    }
}

fn about(path: &Path, error: &dyn Error) -> String {
    format!("{}: {error}", path.display())
}

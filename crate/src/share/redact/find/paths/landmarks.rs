//! The parts of a path that show it to be installed software. The diagnosis goes by the same ones.

use std::ops::Range;

use crate::knowledge::Knowledge;

/// Where the system keeps what is no program.
const SYSTEM_PREFIXES: [&str; 8] =
    ["/proc/", "/sys/", "/dev/", "/etc/", "/run/", "/var/spool/", "/var/log/", "/var/lib/"];

pub struct Landmarks {
    prefixes: Vec<String>,
    /// All that follows one of these is a package's own.
    packages: Vec<String>,
    /// Parts of the paths of libraries and applications, in the notation of `knowledge/common/libraries.toml`.
    sources: Vec<String>,
}

/// Where a landmark stands in a path.
pub struct Sighting {
    pub range: Range<usize>,
    /// Whether the folders after it are the software's too.
    pub opens: bool,
}

impl Landmarks {
    pub fn new(knowledge: &Knowledge) -> Self {
        let lists = &knowledge.tables.lists;
        let prefixes =
            lists.system_prefixes.iter().chain(&lists.software_prefixes).chain(&knowledge.software_paths);
        let of_libraries = knowledge.tables.libraries.iter().flat_map(|library| &library.paths);
        let of_programs = knowledge.programs.iter().flat_map(|program| &program.detection.paths);
        Self {
            prefixes: prefixes.cloned().chain(SYSTEM_PREFIXES.map(str::to_owned)).collect(),
            packages: lists.package_folders.clone(),
            sources: of_libraries.chain(of_programs).filter(|path| !path.starts_with('=')).cloned().collect(),
        }
    }

    /// The length of the longest prefix of installed software that `path` starts with.
    pub fn prefix(&self, path: &str) -> Option<usize> {
        self.prefixes.iter().filter(|prefix| path.starts_with(*prefix)).map(String::len).max()
    }

    /// `is_code` says that the path ends in a source file or a library.
    pub fn sightings(&self, path: &str, is_code: bool) -> Vec<Sighting> {
        let mut all = Vec::new();
        for package in &self.packages {
            // An environment's name is its owner's choice.
            let opens = !package.ends_with("/envs/");
            // The last, since Spack may build in `spack-stage/USER/spack-stage-hdf5`.
            all.extend(path.rfind(package).map(|at| Sighting { range: at..at + package.len(), opens }));
        }
        for source in &self.sources {
            let (first, then) = source.split_once('*').unwrap_or((source, ""));
            let found = match first.strip_prefix('^') {
                Some(start) => path.starts_with(start).then_some(0..start.len()),
                None => find(path, first, 0),
            };
            let Some(range) = found else { continue };
            if then.is_empty() {
                all.push(Sighting { range, opens: is_code });
            } else if let Some(second) = find(path, then, range.end) {
                all.extend([Sighting { range, opens: false }, Sighting { range: second, opens: is_code }]);
            }
        }
        all
    }
}

/// Where `part` stands in `path`, from the start of a folder on: `csu/` is not in `/ncsu/`.
fn find(path: &str, part: &str, from: usize) -> Option<Range<usize>> {
    let starts_well = |at: usize| at == 0 || part.starts_with(['/', '\\', '-']) || path[..at].ends_with('/');
    let at = path[from..].match_indices(part).map(|(at, _)| from + at).find(|&at| starts_well(at))?;
    Some(at..at + part.len())
}

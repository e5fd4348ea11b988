//! The binaries that a job's cores may need, and which of them is the build that a process had mapped.

use super::Source;
use super::elf::Identity;
use super::tables::Tables;
use crate::limits;
use crate::symbols::{Binary, Machine, printable, read_for_unwinding, stem};
use crate::text::base_name;

/// Opens the file at a path.
pub type Finder = fn(&str) -> Option<Box<dyn Source>>;

#[derive(Default)]
pub struct Shelf {
    pub files: Vec<File>,
    pub finder: Option<Finder>,
    /// The paths that the finder has been asked for.
    sought: Vec<String>,
}

pub struct File {
    pub name: String,
    /// Whether the finder gave it.
    pub was_found: bool,
    pub identity: Identity,
    /// Until it is first needed.
    source: Option<Box<dyn Source>>,
    pub image: Option<Image>,
}

/// A binary that has been read.
pub struct Image {
    pub binary: Binary,
    pub tables: Tables,
}

/// What the shelf has for a module.
#[derive(Clone)]
pub enum Match {
    /// The index of its file.
    File(usize),
    /// The name of a file that is called the same, and how it differs.
    Unlike(String, &'static str),
    Nothing,
}

/// A binary as a process had it.
pub struct Wanted<'a> {
    pub path: &'a str,
    pub machine: Machine,
    pub identity: Option<&'a Identity>,
}

impl Shelf {
    pub fn add(&mut self, name: &str, mut source: Box<dyn Source>, was_found: bool) {
        if self.files.len() < 2 * limits::BINARIES
            && let Some(identity) = Identity::read(&mut source)
        {
            let name = printable(name.as_bytes()).into();
            self.files.push(File { name, was_found, identity, source: Some(source), image: None });
        }
    }

    pub fn look_up(&mut self, wanted: &Wanted<'_>) -> Match {
        let mut fitting = self.first_fitting(wanted);
        // A path is only a hint: what lies there now counts if the core can vouch for it.
        if fitting.is_none()
            && wanted.identity.is_some()
            && let Some(find) = self.finder
            && !self.sought.iter().any(|path| path == wanted.path)
        {
            self.sought.push(wanted.path.to_owned());
            if let Some(source) = find(wanted.path) {
                self.add(wanted.path, source, true);
                fitting = self.first_fitting(wanted);
            }
        }
        let unlike = |file: &File| {
            let how = wanted.difference(file)?;
            wanted.is_called(file).then(|| Match::Unlike(base_name(&file.name).to_owned(), how))
        };
        fitting.map(Match::File).or_else(|| self.files.iter().find_map(unlike)).unwrap_or(Match::Nothing)
    }

    fn first_fitting(&mut self, wanted: &Wanted<'_>) -> Option<usize> {
        self.files.iter_mut().position(|file| {
            let has_id = wanted.identity.is_some_and(|identity| identity.build_id.is_some());
            wanted.difference(file).is_none() && (has_id || wanted.is_called(file)) && file.load()
        })
    }
}

impl File {
    /// Gives whether it has code, which a separate debug file has not.
    fn load(&mut self) -> bool {
        if let Some(source) = self.source.take() {
            self.image = Image::read(&self.name, source);
        }
        self.image.is_some()
    }
}

impl Image {
    pub fn read(name: &str, source: Box<dyn Source>) -> Option<Self> {
        let mut binary = read_for_unwinding(name, source)?;
        let tables = Tables::new(binary.unwind_section.take(), binary.code.as_ref()?.machine);
        Some(Self { binary, tables })
    }
}

impl Wanted<'_> {
    fn is_called(&self, file: &File) -> bool {
        stem(base_name(&file.name)) == stem(base_name(self.path))
    }

    /// How the core shows `file` to be something else.
    fn difference(&self, file: &File) -> Option<&'static str> {
        if file.identity.machine != Ok(self.machine) {
            return Some("is for another architecture than the core");
        }
        let (ours, theirs) = (self.identity?, &file.identity);
        if ours.build_id.is_some() {
            (ours.build_id != theirs.build_id)
                .then_some("is another build than the one that ran: its build id differs")
        } else {
            (!ours.has_layout_of(theirs))
                .then_some("is another build than the one that ran: its layout differs")
        }
    }
}

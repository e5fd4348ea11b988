//! A file that says what a job was to do. It gives context, and never reports a fault.

use crate::report::FileRole;
use crate::text::base_name;

/// A script, a source file or an input.
#[derive(Clone, Debug)]
pub struct Document {
    /// The name that it was given under, with its folders.
    pub name: String,
    /// Which of the three it is.
    pub role: FileRole,
    /// Its text, with its own line ends. Of a long file it is only the start.
    pub text: String,
}

impl Document {
    /// Its name without folders.
    pub(crate) fn base_name(&self) -> &str {
        base_name(&self.name)
    }

    pub(crate) fn folder(&self) -> &str {
        folder_of(&self.name)
    }

    /// The line with this number, from 1, without its end.
    pub(crate) fn line(&self, number: u64) -> Option<&str> {
        self.text.lines().nth(usize::try_from(number).ok()?.checked_sub(1)?)
    }
}

pub fn folder_of(path: &str) -> &str {
    path[..path.len() - base_name(path).len()].trim_start_matches("./")
}

/// How many folders two paths start with alike.
pub fn shared_folders(a: &str, b: &str) -> usize {
    let folders = |path| folder_of(path).split('/').filter(|part| !part.is_empty());
    folders(a).zip(folders(b)).take_while(|(a, b)| a == b).count()
}

//! The ways in: a paste or a drop [`Anywhere`], the visible [`Target`], and [`AddFiles`].
//!
//! Each hands what it is given to a [`Destination`].

mod add_files;
mod additions;
mod anywhere;
mod destination;
mod folder;
mod target;
mod wanted;

pub use add_files::AddFiles;
pub use anywhere::Anywhere;
pub use destination::Destination;
pub use target::Target;
pub use wanted::ask_for_binaries;

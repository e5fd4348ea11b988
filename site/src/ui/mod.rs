//! Small pieces that every part of the page uses.

mod answer;
mod cite;
mod copy;
mod dialog;
mod extent;
mod icon;
mod text;

pub use answer::{row, step};
pub use cite::{cite, cite_files, claim, confidence, group_label, role_mark, role_name};
pub use copy::{Copier, Copyable};
pub use dialog::Dialog;
pub use extent::extent;
pub use icon::{Icon, icon};
pub use text::{External, count_of, grouped, prose, size};

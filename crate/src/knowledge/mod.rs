//! What firstfault knows, as data.

mod site;

pub use site::{Site, SiteCheck, SiteError};

//! What a job's folder adds to the result: its files with their roles, and its other jobs.

mod files;
mod jobs;

pub use files::FileList;
pub use jobs::OtherJobs;

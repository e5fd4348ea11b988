//! `link-seeds FOLDER LOG...` writes each log's link, and that link's payload, into the folder.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use firstfault::internal::share::{Learnt, Options, Share, link_payload};
use firstfault::{Analyser, Site};

fn main() -> Result<(), Box<dyn Error>> {
    let mut paths = env::args_os().skip(1).map(PathBuf::from);
    let folder = paths.next().ok_or("no folder given")?;
    let options = Options { base_url: Some(String::new()), ..Options::default() };
    for (index, log) in paths.enumerate() {
        let mut analyser = Analyser::new();
        analyser.begin_file("job.log")?;
        analyser.feed(&fs::read(log)?)?;
        let link = Share::new(&analyser.finish()?.report(), &Learnt::default(), &options, &Site::default())?
            .link
            .ok_or("no link")?;
        let fragment = link.trim_start_matches('#');
        fs::write(folder.join(format!("{index}.link")), fragment)?;
        fs::write(folder.join(format!("{index}.payload")), link_payload(fragment)?)?;
    }
    Ok(())
}

//! Any text is a `site.toml` whose rules run, or a mistake on one of its lines.
#![no_main]

use firstfault::{Analyser, Site};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match Site::parse(text) {
        Err(error) => assert!((1..=text.split('\n').count()).contains(&error.line)),
        Ok(site) => {
            site.check();
            // The file holds its rules' examples, so it is also a log that they match.
            let mut analyser = Analyser::with_site(&site);
            let read = analyser.begin_file("job.log").and_then(|()| analyser.feed(text.as_bytes()));
            _ = read.and_then(|()| analyser.finish()).map(|analysis| analysis.report());
        }
    }
});

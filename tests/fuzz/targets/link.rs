//! Any link opens or is refused, and one that opens can be shared again.
#![no_main]

use firstfault::Site;
use firstfault::internal::share::{Learnt, Opened, Options, Share, link_fragment};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let site = Site::default();
    // A fuzzer cannot guess a checksum, but a forger can work one out: so the bytes are also a payload.
    for fragment in [String::from_utf8_lossy(bytes).into_owned(), link_fragment(bytes)] {
        if let Ok((opened, analysis)) = Opened::new(&fragment, &site) {
            opened.dissent(&analysis);
            opened.left_out();
            let report = opened.report(&analysis);
            let options = Options { view: opened.view(), ..Options::default() };
            // Fitting a link costs far more than opening one.
            if bytes.len().is_multiple_of(16) {
                _ = Share::new(&report, &Learnt::default(), &options, &site);
            }
        }
    }
});

//! Any link opens or is refused, and one that opens can be shared again.
#![no_main]

use firstfault::Site;
use firstfault::internal::share::{Opened, Options, Share, link_fragment};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let site = Site::default();
    // A fuzzer cannot guess a checksum, but a forger can work one out: so the bytes are also a payload.
    for fragment in [String::from_utf8_lossy(bytes).into_owned(), link_fragment(bytes)] {
        if let Ok(opened) = Opened::new(&fragment, &site) {
            opened.dissent();
            opened.left_out();
            _ = Share::new(&opened.report(), &Options { view: opened.view(), ..Options::default() }, &site);
        }
    }
});

//! A log, then a binary: any such pair gives a report. The binary starts at the ELF magic number.
#![no_main]

use std::io::Cursor;

use firstfault::Analyser;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let start = bytes.windows(4).position(|window| window == b"\x7fELF").unwrap_or(bytes.len());
    let (log, binary) = bytes.split_at(start);
    let mut analyser = Analyser::new();
    let read = analyser.begin_file("job.log").and_then(|()| analyser.feed(log));
    if let Ok(mut analysis) = read.and_then(|()| analyser.finish()) {
        analysis.add_binary("app", Cursor::new(binary.to_vec()));
        analysis.report();
    }
});

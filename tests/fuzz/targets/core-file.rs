//! A binary, then a core: any such pair gives a report or an error. The core starts at its ELF header.
#![no_main]

use std::io::Cursor;

use firstfault::Analyser;
use firstfault::internal::evidence::CoreReader;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let is_core = |head: &[u8]| head.starts_with(b"\x7fELF") && head[16] == 4;
    let (binary, core) = bytes.split_at(bytes.windows(17).position(is_core).unwrap_or(0));
    let mut reader = CoreReader::new();
    reader.add_binary("app", Cursor::new(binary.to_vec()));
    let Ok(digest) = reader.read(Cursor::new(core)) else { return };
    let mut analyser = Analyser::new();
    analyser.feed(digest.text.as_bytes()).expect("a digest is text");
    let mut analysis = analyser.finish().expect("a digest is not empty");
    analysis.add_binary("app", Cursor::new(binary.to_vec()));
    analysis.report();
});

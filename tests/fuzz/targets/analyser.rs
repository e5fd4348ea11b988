//! Any bytes give a report or a refusal, and the same one however they are cut into chunks.
#![no_main]

use firstfault::{Analyser, InputError, Report};

fn report(bytes: &[u8], chunk_size: usize) -> Result<Report, InputError> {
    let mut analyser = Analyser::new();
    analyser.begin_file("job.log")?;
    bytes.chunks(chunk_size).try_for_each(|chunk| analyser.feed(chunk))?;
    Ok(analyser.finish()?.report())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert_eq!(report(bytes, usize::MAX), report(bytes, 1 + bytes.len() % 97));
});

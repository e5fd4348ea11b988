//! Flight-recorder dumps, one for each rank, or the lines that stand for them: any give a report and its views.
#![no_main]

use firstfault::Analyser;
use firstfault::internal::views::views;

/// Between two ranks' files. It is no instruction of a pickle, and is never in UTF-8.
const SEPARATOR: u8 = 0xfe;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut analyser = Analyser::new();
    for (rank, file) in bytes.split(|&byte| byte == SEPARATOR).take(8).enumerate() {
        // One that is refused leaves its rank without a dump.
        _ = analyser.begin_file(&format!("trace_{rank}")).and_then(|()| analyser.feed(file));
        _ = analyser.end_file();
    }
    if let Ok(analysis) = analyser.finish() {
        views(&analysis, &analysis.report(), Some(0));
    }
});

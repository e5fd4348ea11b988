//! Any files, packed or not, are each given a role and a job, or there is a reason why none is a log.
#![no_main]

#[path = "../files.rs"]
mod files;

use std::io::{self, Cursor, Read};
use std::ops::ControlFlow;
use std::pin::pin;
use std::task::{Context, Waker};

use firstfault::internal::evidence::{self, Evidence, Given, Member, Pace, Visitor};

/// A few bytes may rightly inflate to a gigabyte, which only slows the search.
const MOST_PAUSES: u32 = 64;
const MEMBER_BYTES: u64 = 128 << 10;
const TAR_BLOCK: usize = 512;

/// Gives up after a while, as the page does when it is cancelled.
struct Impatient(u32);

impl Pace for Impatient {
    async fn pause(&mut self) -> io::Result<()> {
        self.0 += 1;
        if self.0 > MOST_PAUSES { Err(io::Error::other("cancelled")) } else { Ok(()) }
    }
}

impl Visitor for Impatient {
    async fn visit(&mut self, member: Member<'_>) -> io::Result<ControlFlow<()>> {
        _ = member.into_stream().and_then(|it| io::copy(&mut it.take(MEMBER_BYTES), &mut io::sink()));
        Ok(ControlFlow::Continue(()))
    }
}

/// A fuzzer cannot guess a header's checksum, so it would never get to change a name or a size.
fn with_tar_checksums(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for header in bytes.chunks_exact_mut(TAR_BLOCK).filter(|block| block[257..].starts_with(b"ustar")) {
        header[148..156].fill(b' ');
        let sum: u32 = header.iter().map(|&byte| u32::from(byte)).sum();
        header[148..155].copy_from_slice(format!("{sum:06o}\0").as_bytes());
    }
    bytes
}

async fn sort(bytes: &[u8]) {
    let mut all = Evidence::default();
    for (at, file) in files::files(bytes).into_iter().enumerate() {
        let (size, modified) = (file.bytes.len() as u64, Some(at as u64));
        let given = Given { file: (), name: file.name, size, modified, is_named: at == 0 };
        let mut source = Cursor::new(with_tar_checksums(file.bytes));
        all.admit(given, &mut source, &mut Impatient(0)).await;
        if evidence::must_be_unpacked(source.get_ref()) {
            _ = evidence::walk(&mut source, &mut Impatient(0)).await;
        }
    }
    if all.require_log().is_ok() {
        let jobs = all.submissions();
        assert!(!jobs.is_empty());
        for index in evidence::candidates(&jobs, None) {
            evidence::documents_for(&all, &jobs[index]);
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert!(pin!(sort(bytes)).poll(&mut Context::from_waker(Waker::noop())).is_ready());
});

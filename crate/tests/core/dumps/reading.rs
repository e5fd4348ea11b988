//! The forms that a dump comes in, and files that only look like one.

use std::io::Write;

use firstfault::{Analyser, InputError};

use super::reasoning::one_absent;
use super::recorder::{Files, analysis, verdict};
use crate::common::analyse_with;

const START: &[u8] = b"\x80\x02}(X\x09\0\0\0pg_config}X\x07\0\0\0entries";

fn read(bytes: &[u8]) -> Result<(), InputError> {
    let mut analyser = Analyser::new();
    analyser.begin_file("trace_0")?;
    analyser.feed(bytes)?;
    analyser.finish().map(|analysis| drop(analysis.report()))
}

#[test]
fn pickle_json_and_gzip_give_one_report_in_any_chunks() {
    let job = one_absent();
    let wanted = analysis(&job.pickles()).report();
    let json: Files =
        (0..4).map(|rank| (format!("trace_{rank}"), job.dump(rank).to_string().into())).collect();
    let mut gzipped = job.pickles();
    for (_, bytes) in &mut gzipped {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(bytes).unwrap();
        *bytes = encoder.finish().unwrap();
    }
    for files in [job.pickles(), json, gzipped] {
        assert_eq!(analyse_with(Analyser::new(), &files, 7), wanted);
    }
}

#[test]
fn the_name_gives_the_rank() {
    for pattern in
        ["comm_lib_trace_rank_N", "rank_N_job4411.pkl", "run7/_dump_N.json", "rankN/trace", "N-20260101"]
    {
        let mut files = one_absent().pickles();
        for (rank, (name, _)) in files.iter_mut().enumerate() {
            *name = pattern.replace('N', &rank.to_string());
        }
        assert_eq!(verdict(&files), "hang by 2 for 0-1, 3: holdup-absent", "{pattern}");
    }
    let nameless = vec![("trace".to_owned(), one_absent().pickles().remove(0).1)];
    assert!(analysis(&nameless).report().warnings[0].contains("only its name can give its rank"));
}

#[test]
fn a_pickle_that_would_call_anything_or_is_cut_short_is_refused() {
    let whole = one_absent().pickles().remove(0).1;
    for bytes in [&[START, b"cbuiltins\nlist\n)Ru."].concat(), &whole[..whole.len() - 9]] {
        assert!(read(bytes).unwrap_err().to_string().contains("flight-recorder dump"));
    }
}

#[test]
fn the_early_format_is_refused_and_not_taken_for_an_idle_rank() {
    let dump = one_absent().dump(0).to_string().replace("collective_seq_id", "seq_id");
    assert!(read(dump.as_bytes()).unwrap_err().to_string().contains("PyTorch 2.4"));
}

#[test]
fn nesting_and_shared_values_cost_only_their_bytes() {
    let deep = [START, b"N", &[0x85; 500_000], b"u."].concat();
    // Each pair holds the one before it twice.
    let doubling = [START, b"]", &b"q\0h\0\x86".repeat(200), b"u."].concat();
    let holding_itself = [START, b"]q\0h\0au."].concat();
    for bytes in [deep, doubling, holding_itself] {
        read(&bytes).unwrap();
    }
    assert!(read(format!("{{\"pg_config\":{}", "[".repeat(100_000)).as_bytes()).is_err());
}

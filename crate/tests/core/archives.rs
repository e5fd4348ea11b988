//! Archives and compressed files give what their folders give, within the limits.

use std::io::{Cursor, Write};
use std::process::{Command, Stdio};

use firstfault::Report;

use crate::command::{firstfault, folder_with, report_of};
use crate::common::{chatter, verdict};

type Files<'a> = [(&'a str, &'a [u8])];

const CRASH: &[u8] = b"step 1\nfree(): invalid pointer\n";
const RUN: &Files<'static> = &[
    ("run/slurm-7.out", CRASH),
    ("run/job.sh", b"#!/bin/sh\n#SBATCH -n 1\n# was oom-killed before\n./a\n"),
    ("run/plot.png", b"\x89PNG\r\n\x1a\n"),
    ("run/.git/log", b"Segmentation fault\n"),
];

fn tar(files: &Files<'_>) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, name, *bytes).unwrap();
    }
    archive.into_inner().unwrap()
}

fn zip(files: &Files<'_>) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut writer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    writer.write_all(bytes).unwrap();
    writer.finish().unwrap()
}

fn xz(bytes: &[u8]) -> Vec<u8> {
    let mut writer = lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap();
    writer.write_all(bytes).unwrap();
    writer.finish().unwrap()
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut writer = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    writer.write_all(bytes).unwrap();
    writer.finish().unwrap()
}

/// In two frames, after one that is to be skipped, as `pzstd` writes.
fn zstd(bytes: &[u8]) -> Vec<u8> {
    let frame = |part| ruzstd::encoding::compress_to_vec(part, ruzstd::encoding::CompressionLevel::Fastest);
    let (first, second) = bytes.split_at(bytes.len() / 2);
    [b"\x50\x2a\x4d\x18\x04\0\0\0....".to_vec(), frame(first), frame(second)].concat()
}

type Codec = fn(&[u8]) -> Vec<u8>;

const CODECS: [Codec; 4] = [gzip, xz, bzip2, zstd];

#[track_caller]
fn report(bytes: &[u8]) -> Report {
    report_of(folder_with(&[("given", bytes)]), &["given"])
}

fn summary(report: &Report) -> &str {
    &report.inventory.as_ref().unwrap().summary
}

#[test]
fn each_kind_of_archive_reads_as_its_folder() {
    let of_folder = report_of(folder_with(RUN), &["run"]);
    assert_eq!(summary(&of_folder), "Read 1 log and job.sh; skipped 1 data file.");
    let packed = CODECS.map(|codec| codec(&tar(RUN)));
    for archive in packed.into_iter().chain([tar(RUN), zip(RUN), zip(&[("in.tgz", &gzip(&tar(RUN)))])]) {
        let report = report(&archive);
        assert_eq!((&report.findings, summary(&report)), (&of_folder.findings, summary(&of_folder)));
    }
}

#[test]
fn a_compressed_log_is_read_alone_and_in_an_archive() {
    for codec in CODECS {
        for given in [codec(CRASH), tar(&[("job.out.z", &codec(CRASH))])] {
            assert_eq!(verdict(&report(&given)), "invalid-free");
        }
    }
}

#[test]
fn an_archive_may_come_through_standard_input() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_firstfault"));
    let mut child = command.arg("--list").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(&zip(RUN)).unwrap();
    assert!(child.wait_with_output().unwrap().stdout.starts_with(b"log      stdin/run/slurm-7.out\n"));
}

#[test]
fn a_log_too_long_to_hold_is_streamed_and_can_be_redacted() {
    let long = chatter(1000).repeat(230) + "/home/alice/a: free(): invalid pointer\n";
    let folder = folder_with(&[("a.tar", tar(&[("z.out", b"done\n"), ("long.out", long.as_bytes())]))]);
    let report = report_of(&folder, &["a.tar"]);
    assert_eq!(report.primary().unwrap().evidence[0].first_line, 230_001);
    let folder = folder_with(&[("a.xz", xz(b"/home/alice/a: free(): invalid pointer\n"))]);
    assert!(firstfault(folder, &["--redacted", "a.xz"]).out.starts_with("/home/user1/a: free()"));
}

#[test]
fn an_arrays_failed_task_is_found_though_its_log_is_too_long_to_hold() {
    let long = [chatter(1000).repeat(230).as_bytes(), CRASH].concat();
    assert_eq!(
        verdict(&report(&tar(&[("slurm-9_1.out", b"step 1\n"), ("slurm-9_2.out", &long)]))),
        "invalid-free"
    );
}

#[test]
fn a_damaged_entry_is_reported_and_the_rest_go_on() {
    let mut archive = zip(&[("a.out", chatter(50).as_bytes()), ("b.out", CRASH)]);
    archive[50] ^= 0xff;
    let report = report(&archive);
    assert_eq!(verdict(&report), "invalid-free");
    assert!(report.warnings[0].starts_with("Not all of given/a.out could be read"), "{:?}", report.warnings);
}

#[test]
fn a_wrong_checksum_is_reported() {
    let zstd_frame =
        |bytes: &[u8]| ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest);
    for (mut archive, from_end) in [(gzip(&tar(RUN)), 5), (zstd_frame(&tar(RUN)), 1)] {
        *archive.iter_mut().nth_back(from_end).unwrap() ^= 1;
        assert!(report(&archive).warnings[0].contains("damaged"));
    }
}

#[test]
fn what_comes_before_the_cut_in_an_archive_is_read() {
    let whole = gzip(&tar(&[("a.out", CRASH), ("b.out", chatter(20_000).as_bytes())]));
    let report = report(&whole[..whole.len() / 2]);
    assert_eq!(verdict(&report), "invalid-free");
    assert!(report.warnings.iter().any(|warning| warning.contains("cut short")), "{:?}", report.warnings);
}

#[test]
fn what_cannot_be_opened_is_refused_with_the_reason() {
    let long_name = "n".repeat(2 << 20);
    for (bytes, words) in [
        (zip(RUN)[..200].to_vec(), "damaged or cut short"),
        (zip(&[("b.zip", &zip(&[("c.zip", &zip(RUN))]))]), "too large or too deep"),
        (zip(&[("[Content_Types].xml", b"<Types/>")]), "office document"),
        (tar(&RUN[1..3]), "no log, only given/run/job.sh (script) and given/run/plot.png (a PNG image)"),
        (gzip(&tar(&[("a.png", RUN[2].1), (&long_name, CRASH)])), "header of the tar archive is too long"),
    ] {
        let run = firstfault(folder_with(&[("given", bytes)]), &["given"]);
        assert!(run.status == 2 && run.errors.contains(words), "{words}: {}", run.errors);
    }
}

#[test]
fn a_bomb_is_stopped_at_the_limit() {
    let mut header = tar::Header::new_gnu();
    header.set_path("zeros").unwrap();
    header.set_size(7 << 30);
    header.set_cksum();
    let mut writer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    writer.write_all(&vec![0; 4 << 20]).unwrap();
    let bomb = [gzip(header.as_bytes()), writer.finish().unwrap().repeat(1800)].concat();
    let run = firstfault(folder_with(&[("bomb.tgz", bomb)]), &["bomb.tgz"]);
    assert!(run.status == 2 && run.errors.contains("inflates past the limit"), "{}", run.errors);
}

#[test]
fn the_names_in_an_archive_are_held_within_a_limit() {
    let names: Vec<_> = (0..600).map(|n| format!("{n}{}.png", "n".repeat(60_000))).collect();
    let files: Vec<_> = names.iter().map(|name| (name.as_str(), RUN[2].1)).collect();
    for (archive, words) in
        [(tar(&files), "names of its files are too long"), (zip(&files), "lists too many files")]
    {
        let run = firstfault(folder_with(&[("given", archive)]), &["given"]);
        assert!(run.status == 2 && run.errors.contains(words), "{words}");
    }
}

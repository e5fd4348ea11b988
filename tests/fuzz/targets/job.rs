//! A job's logs, records, scripts and inputs, and a good run's: any give a report that can be shown and shared.
#![no_main]

#[path = "../files.rs"]
mod files;

use files::File;
use firstfault::internal::Document;
use firstfault::internal::share::{Learner, LogWriter, Options, Share, redacted_json};
use firstfault::internal::views::views;
use firstfault::report::FileRole;
use firstfault::{Analyser, Analysis, Report, Site, render};

/// `None` for a log or a record.
fn role_of(file: &File<'_>) -> Option<FileRole> {
    match file.name.rsplit_once('.')?.1 {
        "sh" => Some(FileRole::Script),
        "py" | "c" => Some(FileRole::Source),
        "in" => Some(FileRole::Input),
        _ => None,
    }
}

fn analyse(files: &[File<'_>]) -> Option<Analysis> {
    let (mut analyser, mut documents) = (Analyser::new(), Vec::new());
    for file in files {
        if let Some(role) = role_of(file) {
            let text = String::from_utf8_lossy(file.bytes).into_owned();
            documents.push(Document { name: file.name.clone(), role, text });
        } else {
            analyser.begin_file(&file.name).and_then(|()| analyser.feed(file.bytes)).ok()?;
        }
    }
    let mut analysis = analyser.finish().ok()?;
    analysis.add_documents(documents);
    Some(analysis)
}

fn share(report: &Report, files: &[File<'_>], makes_link: bool) {
    let site = Site::default();
    let logs = files.iter().filter(|file| role_of(file).is_none());
    let logs: Vec<_> = logs.map(|file| String::from_utf8_lossy(file.bytes)).collect();
    let mut learner = Learner::new(&site);
    for line in logs.iter().flat_map(|log| log.lines()) {
        learner.learn(line);
    }
    let learnt = learner.finish();
    let options = Options { own_lines: true, good_run: true, ..Options::default() };
    let (mut writer, mut out) = (LogWriter::new(report, &learnt, &options.redaction, &site), String::new());
    for (file, log) in logs.iter().enumerate() {
        for (number, line) in (1..).zip(log.lines()) {
            writer.write(file, number, line, &mut out);
        }
    }
    writer.finish(&mut out);
    if makes_link {
        redacted_json(report, &learnt, &options.redaction, &site);
        _ = Share::new(report, &learnt, &options, &site);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (good, failed): (Vec<_>, Vec<_>) =
        files::files(bytes).into_iter().partition(|file| file.name.starts_with("good/"));
    let Some(mut analysis) = analyse(&failed) else { return };
    if let Some(good) = analyse(&good) {
        analysis.compare_with("good", good);
    }
    let report = analysis.report();
    render::terminal(&report, false);
    render::reply(&report);
    views(&analysis, &report, report.primary);
    // Fitting a link costs far more than all the rest.
    share(&report, &failed, bytes.len().is_multiple_of(8));
});

//! Sharing, from real logs: redaction keeps the diagnosis, and links reopen it.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use firstfault::internal::display_text;
use firstfault::internal::share::{Kind, Learner, Learnt, Opened, Options, Redaction, Redactor, Share, View};
use firstfault::report::{Class, Excerpt, Finding, Owner, Rank, Role, Span};
use firstfault::{Analyser, Analysis, Report, Site};
use serde_json::{Value, json};

/// A job's files: names and texts.
type Files = Vec<(String, String)>;

fn listing(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn tests_folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests").join(name)
}

/// Every case in `folder` and below: a log or a folder of logs, beside its JSON file.
fn cases_in(folder: &Path) -> Vec<(String, Files)> {
    let read = |path: &PathBuf| {
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        (name, String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned())
    };
    let mut cases = Vec::new();
    for path in listing(folder) {
        let name = path.display().to_string();
        match (path.is_dir(), path.with_extension("json").exists()) {
            (true, true) => cases.push((name, listing(&path).iter().map(read).collect())),
            (true, false) => cases.extend(cases_in(&path)),
            _ if name.ends_with(".log") => cases.push((name, vec![read(&path)])),
            _ => {}
        }
    }
    cases
}

/// Runs `check` on every case, and lists all that it complains of.
fn for_all_cases(check: impl Fn(&Files) -> Result<(), String>) {
    let cases = cases_in(&tests_folder("cases"));
    assert!(cases.len() > 100, "only {} cases", cases.len());
    let wrong: Vec<_> =
        cases.iter().filter_map(|(name, files)| Some(format!("{name}: {}", check(files).err()?))).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn same<T: PartialEq + std::fmt::Debug>(before: T, after: T) -> Result<(), String> {
    if before == after { Ok(()) } else { Err(format!("{before:?} became {after:?}")) }
}

fn analyse(files: &Files) -> Analysis {
    let mut analyser = Analyser::new();
    for (name, text) in files {
        analyser.begin_file(name).unwrap();
        analyser.feed(text.as_bytes()).unwrap();
    }
    analyser.finish().unwrap()
}

fn learn(files: &Files, site: &Site) -> Learnt {
    let mut learner = Learner::new(site);
    files.iter().flat_map(|(_, text)| text.lines()).for_each(|line| learner.learn(line));
    learner.finish()
}

/// Shares one log as the page would, and opens the link.
fn shared(log: &str, redaction: Redaction, site: &Site) -> (Share, Opened, Report) {
    let mut analyser = Analyser::with_site(site);
    analyser.feed(log.as_bytes()).unwrap();
    let (report, learnt) =
        (analyser.finish().unwrap().report(), learn(&vec![(String::new(), log.into())], site));
    let options = Options { base_url: Some("https://example.org/".into()), redaction, ..Options::default() };
    let share = Share::new(&report, &learnt, &options, site).unwrap();
    let (opened, analysis) =
        Opened::new(share.link.as_ref().unwrap().split_once('#').unwrap().1, site).unwrap();
    let seen = opened.report(&analysis);
    (share, opened, seen)
}

fn link_to(report: &Report) -> String {
    let options = Options { base_url: Some("https://example.org/firstfault/".into()), ..Options::default() };
    Share::new(report, &Learnt::default(), &options, &Site::default()).unwrap().link.unwrap()
}

fn open(link: &str) -> (Opened, Analysis) {
    Opened::new(link.split_once('#').unwrap().1, &Site::default()).unwrap()
}

/// What neither redaction nor a link may change.
fn essence(finding: &Finding) -> (Class, Role, Option<Rank>, Option<u32>, u64, String) {
    let line = finding.blame.as_ref().and_then(|blame| blame.line);
    (finding.class, finding.role, finding.rank, line, finding.count, finding.fingerprint.clone())
}

#[test]
fn the_diagnosis_survives_redaction() {
    for_all_cases(|files| {
        let (report, site) = (analyse(files).report(), Site::default());
        let mut redactor = Redactor::new(&report, &learn(files, &site), &Redaction::default(), &site);
        let mut redact = |line: &str| redactor.redact(&display_text(line)).text;
        let redacted: Files = files
            .iter()
            .map(|(name, text)| (redact(name), text.lines().map(|line| redact(line) + "\n").collect()))
            .collect();
        let essences = |report: Report| report.findings.iter().map(essence).collect::<Vec<_>>();
        same(essences(report), essences(analyse(&redacted).report()))
    });
}

#[test]
fn no_string_of_a_redacted_report_names_the_user_or_the_host() {
    for_all_cases(|files| {
        let report = analyse(files).report();
        let redacted = Redactor::new(&report, &Learnt::default(), &Redaction::default(), &Site::default())
            .redact_report(&report);
        let json = serde_json::to_string(&redacted).unwrap();
        same(None, ["alice", "node01"].into_iter().find(|name| json.contains(name)))
    });
}

#[test]
fn every_link_reopens_with_a_verdict_that_its_lines_bear_out() {
    for_all_cases(|files| {
        let report = analyse(files).report();
        let link = link_to(&report);
        let (opened, analysis) = open(&link);
        same(true, link.len() <= 4000)?;
        same(report.primary().map(essence), opened.report(&analysis).primary().map(essence))?;
        same(None, opened.dissent(&analysis))
    });
}

#[test]
fn redaction_leaves_the_advice_of_every_case_as_it_is() {
    for_all_cases(|files| {
        let (report, site) = (analyse(files).report(), Site::default());
        let mut redactor = Redactor::new(&report, &learn(files, &site), &Redaction::default(), &site);
        let redacted = redactor.redact_report(&report);
        let steps = |report: &Report| -> Vec<String> {
            let steps = report.findings.iter().flat_map(|finding| &finding.next);
            steps.map(|step| format!("{} {}", step.text, step.command.clone().unwrap_or_default())).collect()
        };
        let is_in_log =
            |word: &str| files.iter().any(|(name, text)| name.contains(word) || text.contains(word));
        for (before, after) in steps(&report).iter().zip(steps(&redacted)) {
            let mut words = before.split(|c: char| !c.is_alphanumeric());
            if let Some(lost) = words.find(|word| !after.contains(word) && !is_in_log(word)) {
                return Err(format!("{lost} is lost from {after}"));
            }
        }
        Ok(())
    });
}

#[test]
fn a_name_that_only_the_head_of_a_long_log_gives_away_is_not_shared() {
    let log =
        format!("USER=okonkwo\n{}RuntimeError: no quota for okonkwo\n", "step 1 loss 0.7\n".repeat(9000));
    let (share, _, seen) = shared(&log, Redaction::default(), &Site::default());
    assert!(
        share.markdown.contains("for user1") && !format!("{} {seen:?}", share.markdown).contains("okonkwo")
    );
}

#[test]
fn a_user_goes_from_the_names_of_the_jobs_files_and_of_its_program_but_a_package_stays() {
    let log = "USER=okonkwo\nTraceback (most recent call last):\n  File \"/tank/wingkit/okonkwo_fit.py\", line 3, in <module>\n\
               ModuleNotFoundError: No module named 'wingkit'\n";
    let files = vec![("aero7/stderr".to_owned(), log.to_owned())];
    let (report, site) = (analyse(&files).report(), Site::default());
    let seen =
        Redactor::new(&report, &learn(&files, &site), &Redaction::default(), &site).redact_report(&report);
    let json = serde_json::to_string(&seen).unwrap();
    assert!(
        !json.contains("okonkwo") && !json.contains("aero7") && seen.findings[0].title.contains("wingkit"),
        "{json}"
    );
}

#[test]
fn the_markdown_and_the_link_say_which_kinds_were_replaced() {
    let log = "slurmstepd: error: *** JOB 4411203 ON gpu017 CANCELLED AT 2024-06-11T10:15:00 DUE TO TIME LIMIT ***\n";
    let (share, opened, _) = shared(log, Redaction::default(), &Site::default());
    let notice = "Redacted: host names and job or project ids were replaced with made-up ones.";
    assert!(share.markdown.contains(notice), "{}", share.markdown);
    assert_eq!(opened.replaced().unwrap().notice(), notice);
    let keep = vec![Kind::Hosts, Kind::Jobs];
    let (share, opened, _) = shared(log, Redaction { keep, ..Redaction::default() }, &Site::default());
    assert!(share.markdown.contains("4411203") && opened.replaced().unwrap().0.is_empty());
}

#[test]
fn a_link_keeps_a_message_that_follows_a_progress_bar_and_says_that_the_line_is_cut() {
    let bar: String = (0..300u64).map(|n| format!("\r {n}/5000 [loss={:.4}]", (n as f64).sin())).collect();
    let message =
        "slurmstepd: error: *** JOB 4411203 ON gpu017 CANCELLED AT 2024-06-11T10:15:00 DUE TO TIME LIMIT ***";
    for before in [0, 9000] {
        let log = format!("{}{bar}{message}\n", "step 1 loss 0.7\n".repeat(before));
        let (share, opened, seen) = shared(&log, Redaction::default(), &Site::default());
        assert!(share.warnings.is_empty() && !seen.findings[0].next.is_empty(), "{before}: {seen:#?}");
        assert!(share.markdown.contains("JOB 1000001 ON host1 CANCELLED"));
        assert_eq!(opened.left_out().shortened, 1);
        let marked = &share.lines.last().unwrap().text;
        let stand_ins: Vec<_> = marked.marks.iter().map(|mark| &marked.text[mark.range.clone()]).collect();
        assert_eq!(stand_ins, ["1000001", "host1"]);
    }
}

#[test]
fn a_groups_rule_still_matches_for_the_reader() {
    let site = Site::parse(
        r"[[rule]]
        id = 'full'
        pattern = 'QUOTA: /tank/\S+ is full on oss\d+'
        class = 'io-error'
        title = 'A storage server is full'
        advice = 'Restripe the folder.'",
    )
    .unwrap();
    let (share, _, seen) =
        shared("QUOTA: /tank/okonkwo/a.nc is full on oss012\n", Redaction::default(), &site);
    assert_eq!(seen.excerpts[0].text, "QUOTA: /tank/dir2/a.nc is full on oss999");
    assert!(share.warnings.is_empty() && seen.findings[0].next[0].text.contains("Restripe"));
}

#[test]
fn the_sender_is_told_when_their_words_hide_the_fault() {
    let redaction = Redaction { words: vec!["malloc".into(), "corrupted".into()], ..Redaction::default() };
    let (share, ..) = shared("malloc(): corrupted top size\n", redaction, &Site::default());
    assert!(share.warnings[0].contains("do not show the same fault"));
}

#[test]
fn a_link_to_a_whole_log_keeps_every_run_of_evidence() {
    let log = "step\nmalloc(): corrupted top size\n".repeat(6);
    let sent = analyse(&vec![("log".into(), log.clone())]).report().findings.remove(0).evidence;
    assert!(sent.len() > 3);
    assert_eq!(shared(&log, Redaction::default(), &Site::default()).2.findings[0].evidence, sent);
}

#[test]
fn no_change_of_direction_reaches_the_terminal_or_the_markdown() {
    let files = ["a\u{202e}.log", "b.log"]
        .map(|name| (name.to_owned(), "RuntimeError: no \u{202e}txt.exe\n".to_owned()));
    let report = analyse(&files.to_vec()).report();
    let markdown =
        Share::new(&report, &Learnt::default(), &Options::default(), &Site::default()).unwrap().markdown;
    assert!(!(markdown + &firstfault::render::terminal(&report, false)).contains('\u{202e}'));
}

fn traceback(log: &mut String, rank: u32, headline: &str, routine: &str, line: u32) {
    writeln!(log, "{rank:6}: {headline}").unwrap();
    writeln!(log, "{rank:6}: Image              PC                Routine            Line        Source")
        .unwrap();
    for (routine, line) in [(routine, line), ("step_", 412), ("MAIN__", 57)] {
        writeln!(log, "{rank:6}: ocean.exe          0000000000401F40  {routine:19}{line:>7}  ocean.f90")
            .unwrap();
    }
}

/// One rank fails a bounds check in the middle of the log; every other one reports being killed.
fn storm(ranks: u32, culprit: u32) -> Files {
    let mut log = String::new();
    for rank in 0..ranks {
        if rank == culprit {
            let headline = "forrtl: severe (408): fort: (2): Subscript #1 of the array TRACER has value 65 which is \
                            greater than the upper bound of 64";
            traceback(&mut log, rank, headline, "advect_", 233);
        } else {
            traceback(&mut log, rank, "forrtl: error (78): process killed (SIGTERM)", "halo_update_", 120);
        }
    }
    vec![("job.out".into(), log)]
}

#[test]
fn a_link_to_fifty_megabytes_from_many_ranks_keeps_the_culprit_and_the_counts() {
    let files = storm(132_000, 77_777);
    assert!(files[0].1.len() > 50_000_000);
    let link = link_to(&analyse(&files).report());
    assert!(link.len() <= 2000, "{} characters", link.len());

    let (opened, analysis) = open(&link);
    let report = opened.report(&analysis);
    let [culprit, victims] = &report.findings[..] else { panic!("{:#?}", report.findings) };
    assert_eq!((culprit.class, culprit.rank), (Class::OutOfBounds, Some(Rank(77_777))));
    assert_eq!(
        (culprit.blame.as_ref().unwrap().line, culprit.evidence[0].first_line),
        (Some(233), 77_777 * 5 + 1)
    );
    assert_eq!((victims.role, victims.count), (Role::Consequence, 131_999));
    assert_eq!(victims.ranks.to_string(), "0-77776, 77778-131999");
    assert_eq!(opened.left_out().lines + report.excerpts.len() as u64, 132_000 * 5);
    assert!(!culprit.next.is_empty() && !culprit.stacks.is_empty());
}

#[test]
fn a_part_of_a_log_tells_the_reader_no_more_and_no_less_than_the_whole() {
    // Only the whole log shows that one rank is silent.
    let timeout = |rank: u64| {
        format!(
            "[rank{rank}]:[E ProcessGroupNCCL.cpp:563] [Rank {rank}] Watchdog caught collective operation timeout: \
         WorkNCCL(SeqNum=8, OpType=ALLREDUCE, NumelIn=1, NumelOut=1, Timeout(ms)=600000) ran for {} milliseconds \
         before timing out.\n",
            600_000 + rank.pow(3) % 9973
        )
    };
    let report =
        analyse(&vec![("job.out".into(), (0..2048).filter(|&rank| rank != 1500).map(timeout).collect())])
            .report();
    let (opened, analysis) = open(&link_to(&report));
    let claims = |report: Report| {
        let finding = &report.findings[0];
        let all = finding.causes.iter().chain(&finding.notes).chain(&report.missing);
        all.map(|claim| claim.text.replace("From the sender's whole log: ", "")).collect::<BTreeSet<_>>()
    };
    let told = claims(opened.report(&analysis));
    assert!(opened.left_out().lines > 0 && told.iter().any(|claim| claim.contains("1500")), "{told:?}");
    assert_eq!(told, claims(report));
}

#[test]
fn the_blame_is_the_senders_until_the_reader_moves_it() {
    let log = "==7== Invalid write of size 8\n==7==    at 0x1091A4: pack (vendor.c:8)\n\
               ==7==    by 0x1091D0: main (app.c:21)\n\
               ==7==  Address 0x0 is not stack'd, malloc'd or (recently) free'd\n==7==\n";
    let blamed =
        |report: Report| report.findings[0].blame.as_ref().and_then(|blame| blame.position()).unwrap();
    let mut sender = analyse(&vec![("vg.log".into(), log.into())]);
    sender.disown(vec![sender.report().findings[0].stacks[0].frames[0].key.clone()]);

    let (opened, mut reader) = open(&link_to(&sender.report()));
    assert_eq!(opened.report(&reader).findings[0].stacks[0].frames[0].owner, Owner::Disowned);
    assert_eq!(blamed(opened.report(&reader)), "app.c:21");
    reader.disown(Vec::new());
    assert_eq!(blamed(opened.report(&reader)), "vendor.c:8");
}

#[test]
fn a_link_picks_the_cited_rows_out_of_a_memory_map() {
    let mut log = "*** Error in `./a.out': corrupted double-linked list: 0x0000000000b8b290 ***\n\
                   ======= Backtrace: =========\n/lib64/libc.so.6(+0x721af)[0x2aaaac5161af]\n./a.out[0x4011a9]\n\
                   ======= Memory map: ========\n".to_owned();
    let row = |n: u64| {
        format!("{:08x}-{:08x} rw-s {:08x} 00:06 58318 /dev/zero\n", n << 12, (n + 1) << 12, n.pow(3) * 7919)
    };
    log.extend((100..400).map(row));
    log += "00603000-00e0a000 rw-p 00000000 00:00 0 [heap]\n";
    log.extend((4000..4300).map(row));
    let link = link_to(&analyse(&vec![("job.out".into(), log)]).report());
    assert!(link.len() <= 2000, "{} characters", link.len());
    let (opened, analysis) = open(&link);
    let finding = opened.report(&analysis).findings.remove(0);
    assert!(
        finding.notes.iter().chain(&finding.causes).any(|claim| claim.text.contains("[heap]")),
        "{finding:#?}"
    );
}

/// What a link says by itself, whatever this release makes of its lines.
fn stored_content(link: &str) -> Value {
    let (opened, analysis) = open(link);
    let report = opened.report(&analysis);
    let span = |span: &Span| (span.file, span.first_line, span.last_line);
    let findings = report.findings.iter().map(|it| {
        let blame = it.blame.as_ref().map(|blame| (&blame.short_name, blame.position()));
        json!({
            "what": [it.class, it.role, it.device, it.confidence, it.title, it.fingerprint],
            "where": [blame, it.pid, it.rank, it.host, it.kernel, it.address],
            "extent": [it.count, it.ranks, it.reported_by, it.evidence.iter().map(span).collect::<Vec<_>>()],
        })
    });
    let View { finding, lines, note, state } = opened.view();
    let line = |at: Option<&Excerpt>| at.map(|at| (at.file, at.line, at.text.clone()));
    json!({
        "outcome": report.outcome,
        "findings": findings.collect::<Vec<_>>(),
        "files": report.files.iter().map(|file| (&file.name, file.lines)).collect::<Vec<_>>(),
        "lines": [report.excerpts.len(), line(report.excerpts.first()), line(report.excerpts.last())],
        "left_out": [opened.left_out().lines, opened.left_out().files, opened.left_out().findings],
        "view": [finding, lines.as_ref().map(span), note, state],
    })
}

#[test]
fn links_from_every_release_still_open() {
    let fixtures = listing(&tests_folder("links"));
    assert!(!fixtures.is_empty());
    for path in fixtures {
        let fixture: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        let content = stored_content(fixture["link"].as_str().unwrap());
        assert!(content == fixture["opens_as"], "{} opens as {content}", path.display());
    }
}

#[test]
fn the_notice_that_ends_a_redacted_log_is_not_taken_for_more_output() {
    let log = "reading sites\nReference allele mismatch at chr1:100\n";
    let class =
        |log: String| analyse(&vec![("log".into(), log)]).report().primary().map(|finding| finding.class);
    assert!(class(log.to_owned()).is_some());
    assert_eq!(class(format!("{log}[firstfault] Redacted: nothing was replaced.\n")), class(log.to_owned()));
}

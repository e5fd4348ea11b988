//! Tests on made-up reports. `crate/tests/share.rs` has those that start from logs.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use pulldown_cmark::{Event, Options as Extensions, Parser, Tag, TagEnd};

use super::*;
use crate::Analysis;
use crate::report::{
    Claim, Class, Component, Fact, Finding, Frame, Location, LogFile, Party, Rank, RankSet, Responsibility,
    Role, Stack, Step,
};

const PAGE: &str = "https://example.org/triage/";

/// A report with `text` in every field that can come from a log.
fn report_of(text: &str, findings: usize) -> Report {
    let some = || Some(text.to_owned());
    let at = Location {
        function: some(),
        short_name: some(),
        file: some(),
        module: some(),
        ..Location::default()
    };
    let claim = Claim { text: text.into(), ..Claim::default() };
    let finding = |index: usize| Finding {
        class: Class::Abort,
        role: if index == 0 { Role::Primary } else { Role::Independent },
        title: text.into(),
        tool: text.into(),
        message: some(),
        evidence: vec![Span::line(0, index as u64 + 1)],
        blame: Some(at.clone()),
        responsibility: Some(Responsibility { claim: claim.clone(), ..Responsibility::default() }),
        // As the same text, it would have every other field redacted.
        host: Some(format!("n1{}", text.replace('.', ""))),
        kernel: some(),
        fingerprint: text.into(),
        facts: vec![Fact { label: text.into(), value: text.into() }],
        causes: vec![claim.clone()],
        next: vec![Step { text: text.into(), command: some(), ..Step::default() }],
        stacks: vec![Stack {
            frames: vec![Frame { location: at.clone(), ..Frame::default() }],
            ..Stack::default()
        }],
        count: 1,
        ..Finding::default()
    };
    Report {
        primary: Some(0),
        findings: (0..findings).map(finding).collect(),
        missing: vec![claim.clone()],
        environment: vec![Component { name: text.into(), version: text.into(), ..Component::default() }],
        files: vec![LogFile { name: text.into(), lines: findings as u64 }; 2],
        excerpts: (1..=findings as u64)
            .map(|line| Excerpt { file: 0, line, text: text.replace('\n', " ") })
            .collect(),
        ..Report::default()
    }
}

fn options(view: View) -> Options {
    Options { base_url: Some(PAGE.into()), view, ..Options::default() }
}

fn reopened(share: &Share) -> (Opened, Analysis) {
    Opened::new(share.link.as_ref().unwrap().split_once('#').unwrap().1, &Site::default()).unwrap()
}

#[test]
fn keeps_the_view_when_findings_are_left_out() {
    let mut report = report_of("x", 100);
    report.findings[99].title = "the selected one".into();
    let view = View {
        finding: Some(99),
        lines: Some(Span::new(0, 98, 99)),
        note: "Seen in /home/alice/x".into(),
        state: vec![("tab".into(), "ranks".into())],
    };
    let (opened, analysis) =
        reopened(&Share::new(&report, &Learnt::default(), &options(view.clone()), &Site::default()).unwrap());
    let (got, findings) = (opened.view(), opened.report(&analysis).findings);
    assert_eq!(findings[got.finding.unwrap()].title, "the selected one");
    assert_eq!((got.lines, got.note.as_str(), got.state), (view.lines, "Seen in /home/user1/x", view.state));
    assert_eq!(opened.left_out().findings, 100 - findings.len() as u64);
}

#[test]
fn a_scattered_rank_set_keeps_its_size() {
    let mut report = report_of("x", 1);
    (0..5000).for_each(|rank| report.findings[0].ranks.insert(Rank(rank * 2)));
    let (opened, analysis) = reopened(
        &Share::new(&report, &Learnt::default(), &options(View::default()), &Site::default()).unwrap(),
    );
    let finding = &opened.report(&analysis).findings[0];
    assert_eq!(finding.ranks, RankSet::default());
    assert!(finding.notes.iter().any(|note| note.text.starts_with("On 5,000 ranks")), "{:?}", finding.notes);
}

#[test]
fn the_senders_verdict_stands_and_brings_no_command_or_url() {
    let mut report = report_of("nothing that any rule knows", 1);
    report.findings[0].next[0].url = Some("https://example.org/x".into());
    report.findings[0].causes[0].url = Some("https://example.org/x".into());
    let (opened, analysis) = reopened(
        &Share::new(&report, &Learnt::default(), &options(View::default()), &Site::default()).unwrap(),
    );
    let finding = opened.report(&analysis).findings.remove(0);
    assert_eq!((finding.class, &finding.blame), (Class::Abort, &report.findings[0].blame));
    assert_eq!(finding.next, []);
    let [cause] = &finding.causes[..] else { panic!("{:?}", finding.causes) };
    assert_eq!(
        (&*cause.text, &cause.url),
        ("From the sender's whole log: nothing that any rule knows", &None)
    );
    assert_eq!(opened.dissent(&analysis).as_deref(), Some("No known fault"));
}

#[test]
fn markdown_does_not_say_that_silent_ranks_reported() {
    let mut report = report_of("x", 1);
    let [ranks, reported_by] = ["0,2", "1,3"].map(|set| RankSet::parse(set).unwrap());
    report.findings[0] = Finding { ranks, reported_by, count: 2, ..Finding::default() };
    let markdown =
        Share::new(&report, &Learnt::default(), &Options::default(), &Site::default()).unwrap().markdown;
    assert!(
        markdown.contains("2 reports, pointing at 2 ranks (0, 2)\n- **Waiting ranks:** 1, 3"),
        "{markdown}"
    );
}

#[test]
fn refuses_what_cannot_fit() {
    let share = |options| Share::new(&report_of("x", 1), &Learnt::default(), &options, &Site::default());
    assert_eq!(
        share(options(View { note: "x".repeat(501), ..View::default() })),
        Err(ShareError::NoteTooLong)
    );
    assert_eq!(
        share(Options { base_url: Some("x".repeat(3950)), ..Options::default() }),
        Err(ShareError::LinkTooLong)
    );
}

#[test]
fn searches_a_tracker_with_redacted_words_only() {
    let mut report = report_of("x", 1);
    report.findings[0].message = Some("cannot open /home/alice/a on tg101: Nozzle 7 & co".into());
    report.findings[0].responsibility = Some(Responsibility {
        party: Party::Library,
        library: Some("UCX".into()),
        tracker_search: Some("https://example.org/issues?q=".into()),
        ..Responsibility::default()
    });
    let redaction = Redaction { words: vec!["nozzle".into()], ..Redaction::default() };
    let share = Share::new(
        &report,
        &Learnt::default(),
        &Options { redaction, ..Options::default() },
        &Site::default(),
    )
    .unwrap();
    assert_eq!(share.search.unwrap().url, "https://example.org/issues?q=cannot%20open%20on%20co");
}

#[test]
fn the_help_desks_address_stays_short_enough() {
    let desk = |setting: &str, text: &str| {
        let share = Share::new(
            &report_of(text, 8),
            &Learnt::default(),
            &options(View::default()),
            &Site::parse(setting).unwrap(),
        );
        share.unwrap().help_desk.map(|desk| (desk.url, desk.complete))
    };
    let tracker = "report_url = 'https://example.org/new?title={title}&body={body}'";
    let (url, complete) = desk(tracker, "a&b {body}").unwrap();
    assert!(
        complete && url.starts_with("https://example.org/new?title=a%26b%20%7Bbody%7D&body=%23%23%23"),
        "{url}"
    );
    let (url, complete) = desk(tracker, &"long text ".repeat(50)).unwrap();
    assert!(!complete && url.len() <= limits::REPORT_URL_CHARS && url.contains("%23ff1."), "{url}");
    let (url, _) =
        desk("report_url = 'mailto:help@example.org?body={body}'", &"long text ".repeat(50)).unwrap();
    assert!(url.len() <= limits::MAILTO_CHARS && url.contains("%0D%0A"), "{url}");
    assert_eq!(
        desk("support_url = 'https://example.org/'", "x"),
        Some(("https://example.org/".into(), false))
    );
    assert_eq!(desk("", "x"), None);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, cases: 24, ..ProptestConfig::default() })]

    #[test]
    fn log_text_stays_text_in_markdown(
        text in r"(`|```|~~~|</details>|<img src=x>|@name|#123|GH-7|!4|\[a\]\(b\)|www\.a\.b|http://github\.com|\*a\*|_a_|&lt;|:tada:|\$a\$|1\.|---|[ \n\r\\|>-]|a){1,12}",
    ) {
        let view = View { note: text.clone(), ..View::default() };
        let share = Share::new(&report_of(&text, 2), &Learnt::default(), &options(view), &Site::default()).unwrap();
        let (mut in_block, mut html, mut links, mut blocks) = (false, String::new(), Vec::new(), 0);
        for event in Parser::new_ext(&share.markdown, Extensions::all()) {
            match event {
                Event::Start(Tag::CodeBlock(_)) => (in_block, blocks) = (true, blocks + 1),
                Event::End(TagEnd::CodeBlock) => in_block = false,
                Event::Text(words) if !in_block => {
                    let live = ["@", "#", "GH-", "!", "www.", "://", ":tada:", "<", "`"];
                    prop_assert!(!live.iter().any(|sign| words.contains(sign)), "{words} in {}", share.markdown);
                }
                Event::Html(tags) | Event::InlineHtml(tags) => html += tags.trim(),
                Event::Start(Tag::Link { dest_url, .. }) => links.push(dest_url.to_string()),
                Event::Start(Tag::Image { .. } | Tag::Emphasis | Tag::List(Some(_))) | Event::Rule | Event::InlineMath(_) => {
                    prop_assert!(false, "markup in {}", share.markdown);
                }
                _ => {}
            }
        }
        prop_assert_eq!(html, "<details><summary>Evidence: 2 of 4 lines</summary></details><sub></sub>");
        prop_assert_eq!((links, blocks), (vec![share.link.unwrap()], 2));
    }

    #[test]
    fn any_report_fits_and_reopens(text in "\\PC{0,1500}", findings in 1..5usize) {
        let share = Share::new(&report_of(&text, findings), &Learnt::default(), &options(View::default()), &Site::default()).unwrap();
        prop_assert!(share.link.as_ref().unwrap().len() <= limits::LINK_CHARS);
        prop_assert!(share.markdown.len() < limits::MARKDOWN_CHARS);
        let (opened, analysis) = reopened(&share);
        prop_assert_eq!((opened.report(&analysis).excerpts.len(), opened.left_out()), (share.lines.len(), share.left_out));
    }
}

//! A group's own knowledge has the same power as the built-in kind, and its mistakes are named by line.

use crate::common::{analyse_with, case_text, titles, verdict};
use firstfault::report::{Party, Role};
use firstfault::{Analyser, Report, Site};

fn with_site(site: &str, log: &str) -> Report {
    let site = Site::parse(&format!("name = 'Our centre'\n{site}")).unwrap();
    analyse_with(Analyser::with_site(&site), &[("job.log".into(), log.into())], usize::MAX)
}

#[test]
fn a_local_fault_takes_part_in_the_ordering_and_is_labelled() {
    let rule = "[[rule]]\nid = 'purged'\npattern = 'project \\w+ was purged'\nclass = 'io-error'\nadvice = 'Restore it.'";
    let report = with_site(rule, "srun: error: n7: task 0: Exited with exit code 1\nproject m1 was purged\n");
    assert_eq!(verdict(&report), "io-error rank 0 on n7");
    let found = &report.findings[0];
    assert_eq!(
        (found.group.as_deref(), found.next[0].group.as_deref(), found.next[0].text.as_str()),
        (Some("Our centre"), Some("Our centre"), "Restore it.")
    );
}

#[test]
fn a_local_harmless_message_overrides_a_built_in_fault() {
    let rule = "[[rule]]\nid = 'spool'\npattern = '/var/spool/stats: No space'\nkind = 'noise'\ntitle = 'Our monitor'";
    let report = with_site(rule, "cannot write /var/spool/stats: No space left on device\n");
    assert_eq!((verdict(&report), titles(&report, Role::Noise)), ("none".into(), vec!["Our monitor"]));
}

#[test]
fn a_rule_with_no_literal_sees_every_line_and_is_warned_of() {
    let rule = "[[rule]]\nid = 'code'\npattern = '(?i)^e\\d+$'\nclass = 'abort'";
    assert_eq!(verdict(&with_site(rule, "E41\n")), "abort");
    assert_eq!(Site::parse(rule).unwrap().check().warnings[0].line, 1);
}

#[test]
fn installed_software_known_bugs_and_notes_apply() {
    let site = "software_paths = ['/home/alice/proj/heat2d/']\n[advice]\nout-of-bounds = 'Ask us.'\n[[bug]]\nid = 'row'\nframes = ['set_row', 'main']\ntitle = 'One row too many'";
    let report = with_site(site, &case_text("cpu-asan-gcc-heap-overflow"));
    let found = &report.findings[0];
    assert_eq!((found.blame.is_none(), found.responsibility.as_ref().unwrap().party), (true, Party::Library));
    assert_eq!(
        (found.causes[0].group.as_deref(), found.next.last().unwrap().text.as_str()),
        (Some("Our centre"), "Ask us.")
    );
}

#[test]
fn a_mistake_is_named_by_its_line() {
    for (text, expected) in [
        ("name = 'a'\nsupport_url = 'javascript:alert(1)'", "line 2: a link must start with"),
        ("\n[[rule]]\nid = 'a'\nclass = 'abort'\npattern = '(open'", "line 5: rule `a`: bad pattern"),
        ("[[rule]]\nid = 'a'\npattern = 'quota hit'", "line 1: rule `a`: it needs a `class`"),
        (
            "[[rule]]\nid = 'a'\npattern = 'quota hit'\nunless = '(x'",
            "line 4: rule `a`: bad pattern in `unless`, `(x`",
        ),
        (
            "[[rule]]\nid = 'a'\n  details = ['ok', '[x']\npattern = 'quota hit'",
            "line 3: rule `a`: bad pattern in `details`, `[x`",
        ),
        ("[[rule]]\nid = 'a'\npatern = 'quota hit'", "line 3: unknown field `patern`"),
    ] {
        let message = Site::parse(text).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}

/// What the check says of a rule with these keys. The file must load all the same.
fn errors_with(keys: &str) -> Vec<String> {
    let pattern = r"project (?<project>\w+) of rank (?<rank>\d+)(?: or (?<size2>\d+))? was purged";
    let site = format!("[[rule]]\nid = 'a'\npattern = '{pattern}'\nclass = 'io-error'\n{keys}");
    Site::parse(&site).unwrap().check().errors.into_iter().map(|error| error.message).collect()
}

#[test]
fn a_placeholder_that_nothing_fills_loads_and_fails_the_check() {
    for (keys, words) in [
        ("title = 'Purged {projct}'", "`{projct}` in its `title`: no pattern has"),
        ("title = 'On {host}'", "`{host}` in its `title`"),
        ("advice = 'Ask rank {rank}.'", "`{rank}` in its `advice`: a group of that name has a meaning"),
        ("causes = ['{proj} is old']", "`{proj}` in its `causes`"),
        ("command = 'ls ${dir}'", "`{dir}` in its `command`"),
        ("then = [{ text = 'Look.', command = 'ls {dir}' }]", "`{dir}` in its `then`"),
    ] {
        let errors = errors_with(keys);
        assert!(errors.len() == 1 && errors[0].contains(words), "{keys}: {errors:?}");
    }
}

#[test]
fn placeholders_that_can_be_filled_and_other_braces_pass_the_check() {
    let keys = "title = '{project} {size} {message} {disk}'\ndetails = ['on (?<disk>\\w+)']
        advice = 'Look in ${scratch}.'\ncommand = 'ssh {host} ls ${HOME} {program} {job} {a,b}'";
    assert_eq!(errors_with(keys), [""; 0]);
}

#[test]
fn an_entry_may_use_its_envelopes_facts() {
    let rule = r#"[[rule]]
        id = 'a'
        pattern = 'tide table is empty'
        wrapped_only = true
        class = 'input-error'
        title = '{exception}: no tides'
        example = "Traceback (most recent call last):\n  File \"a.py\", line 1, in f\nKeyError: tide table is empty""#;
    assert_eq!(Site::parse(rule).unwrap().check().errors, []);
}

fn steps_of(id: &str, tool: &str) -> Vec<String> {
    let rule = format!(
        "[[rule]]\nid = '{id}'\ntool = '{tool}'\npattern = 'device lost'\nclass = 'invalid-access'\ndevice = 'gpu'"
    );
    with_site(&rule, "device lost\n").findings.remove(0).next.into_iter().map(|step| step.text).collect()
}

#[test]
fn a_rules_tool_chooses_its_advice_and_its_id_does_not() {
    for id in ["cuda-x", "hip-x", "valgrind-x", "sanitizer-x"] {
        assert_eq!(steps_of(id, "Ours"), steps_of("gpu-x", "Ours"), "{id}");
    }
    assert_ne!(steps_of("gpu-x", "Our CUDA wrapper"), steps_of("gpu-x", "Our ROCm wrapper"));
}

#[test]
fn a_report_whose_every_line_has_its_prefix_stays_one() {
    let site = firstfault::Site::parse(
        r"[[rule]]
        id = 'solver'
        pattern = 'SOLVER ERROR: (?<what>.*)'
        details = ['SOLVER ERROR: in (?<file>\S+) line (?<line>\d+)']
        class = 'abort'
        title = 'The solver stopped'",
    )
    .unwrap();
    let mut analyser = firstfault::Analyser::with_site(&site);
    analyser.feed(b"SOLVER ERROR: matrix is singular\nSOLVER ERROR: in lu.c line 40\n").unwrap();
    let finding = analyser.finish().unwrap().report().findings.remove(0);
    assert_eq!((finding.count, finding.blame.and_then(|blame| blame.line)), (1, Some(40)));
}

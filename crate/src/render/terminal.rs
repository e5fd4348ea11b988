//! The diagnosis for a terminal: the same five answers as the page, in the same order.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::sparkline::sparkline;
use crate::present::series::bears_on_verdict;
use crate::present::{NoFault, blame_label, listing_rows};
use crate::report::{
    Citation, Claim, Confidence, Finding, Frame, Listing, Location, Outcome, Owner, Report, Role, Span,
    Stack, Step,
};
use crate::text::{clipped, counted, is_disruptive, shell_word};

const WIDTH: usize = 100;
/// The width of the column of labels.
const INDENT: usize = 10;
/// How many findings of each lesser role are listed.
const LISTED: usize = 6;
/// How many rows of a stack are shown.
const STACK_ROWS: usize = 10;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const FAULT: Style = AnsiColor::Red.on_default().bold();
const CALM: Style = AnsiColor::Green.on_default().bold();
const REMOVED: Style = AnsiColor::Red.on_default();
const ADDED: Style = AnsiColor::Green.on_default();
const COMMAND: Style = AnsiColor::Cyan.on_default();

/// The report as text for a terminal, with ANSI colours if `colour` is set. No text from the log can
/// add an escape sequence of its own.
pub fn terminal(report: &Report, colour: bool) -> String {
    let mut page = Page { report, colour, text: String::new() };
    match report.primary() {
        Some(finding) => page.fault(finding),
        None => page.no_fault(),
    }
    page.comparison();
    page.others();
    page.claims("Missing", &report.missing);
    let versions: Vec<_> = report
        .environment
        .iter()
        .map(|component| format!("{} {}", component.name, component.version))
        .collect();
    if !versions.is_empty() {
        page.row("Versions", &versions.join(", "), Style::new());
    }
    if let Some(inventory) = &report.inventory {
        page.row("Files", &inventory.summary, Style::new());
        if let Some(choice) = &inventory.choice {
            page.row(
                "Jobs",
                &format!("{choice} `--each` shows them all, and `--job` picks one."),
                Style::new(),
            );
        }
        if let Some(job) = &inventory.good_run {
            let text = format!(
                "An earlier job here shows no fault. `--good={}` lists what changed since.",
                shell_word(job)
            );
            page.row("Compare", &text, Style::new());
        }
    }
    report.warnings.iter().for_each(|warning| page.row("Warning", warning, Style::new()));
    report.primary().into_iter().for_each(|finding| page.steps(&finding.next));
    if let Some(request) = &report.request {
        page.text.push('\n');
        request
            .lines()
            .enumerate()
            .for_each(|(index, line)| page.row(if index == 0 { "Ask for" } else { "" }, line, Style::new()));
    }
    page.text
}

struct Page<'a> {
    report: &'a Report,
    colour: bool,
    text: String,
}

impl Page<'_> {
    fn fault(&mut self, finding: &Finding) {
        self.line(0, &finding.title, FAULT);
        let count = (finding.count > 1).then(|| counted(finding.count, "report"));
        let summary = [
            Some(finding.class.id().to_owned()),
            Some(self.support(finding.confidence, &finding.evidence[..1], &[])),
            count,
            finding.group.clone(),
        ];
        self.line(0, &summary.into_iter().flatten().collect::<Vec<_>>().join(" · "), DIM);
        self.text.push('\n');
        self.row("What", &finding.explanation, Style::new());
        finding.message.iter().for_each(|message| self.row("Message", &clipped(message, 300), DIM));
        self.place(finding);
        finding.blame.iter().for_each(|blame| self.row(blame_label(finding), &location(blame), BOLD));
        if let Some(listing) = &finding.listing {
            self.listing(listing);
        }
        if let Some(whose) = &finding.responsibility {
            self.claims("Whose", std::slice::from_ref(&whose.claim));
        }
        self.claims("Cause", &finding.causes);
        self.claims("Note", &finding.notes);
        self.progress();
        for stack in
            finding.stacks.iter().filter(|stack| stack.kind != crate::report::StackKind::Other).take(3)
        {
            self.stack(stack);
        }
    }

    fn place(&mut self, finding: &Finding) {
        let process = [
            finding.rank.map(|rank| format!("rank {rank}")),
            finding.pid.map(|pid| format!("pid {pid}")),
            finding.host.as_ref().map(|host| format!("on {host}")),
            (finding.ranks.len() > 1).then(|| format!("ranks {}", finding.ranks.abridged(8))),
            (!finding.reported_by.is_empty())
                .then(|| format!("reported by {}", finding.reported_by.abridged(8))),
        ];
        let process = process.into_iter().flatten().collect::<Vec<_>>().join(", ");
        if !process.is_empty() {
            let hedge = (finding.place_confidence != Confidence::Proven
                || !finding.place_citations.is_empty())
            .then(|| {
                self.support(finding.place_confidence, &finding.place_evidence, &finding.place_citations)
            });
            self.row(
                "Where",
                &hedge.map_or(process.clone(), |hedge| format!("{process} ({hedge})")),
                Style::new(),
            );
        }
        finding.kernel.iter().for_each(|kernel| {
            self.row("Kernel", &format!("{kernel} ({})", finding.kernel_confidence.name()), Style::new())
        });
        let facts = finding.facts.iter().map(|fact| format!("{} {}", fact.label, clipped(&fact.value, 80)));
        let facts: Vec<_> =
            finding.address.map(|address| format!("address {address}")).into_iter().chain(facts).collect();
        if !facts.is_empty() {
            self.row("Details", &facts.join(", "), Style::new());
        }
    }

    fn no_fault(&mut self) {
        let style = if self.report.outcome == Outcome::Completed { CALM } else { BOLD };
        self.line(0, NoFault::of(self.report.outcome).title, style);
        self.text.push('\n');
        self.progress();
        let lines = self.report.worth_reading.iter().flat_map(|span| self.report.text_of(*span));
        for (index, kept) in lines.enumerate() {
            let text = format!(
                "{}: {}",
                self.lines(&[Span::line(kept.file, kept.line)]),
                clipped(kept.text.trim(), 200)
            );
            self.row(if index == 0 { "Read" } else { "" }, &text, Style::new());
        }
    }

    fn progress(&mut self) {
        let report = self.report;
        let bearing = report.progress.iter().filter(|series| bears_on_verdict(series, report));
        for (index, (drawn, key)) in bearing.filter_map(sparkline).enumerate() {
            self.row(if index == 0 { "Progress" } else { "" }, &drawn, Style::new());
            self.row("", &key, DIM);
        }
    }

    fn comparison(&mut self) {
        let Some(comparison) = &self.report.comparison else { return };
        self.row("Good run", &comparison.name, Style::new());
        self.claims("Doubt", &comparison.doubts);
        self.claims("Changed", &self.report.changes);
        self.claims("Compared", &comparison.notes);
    }

    fn others(&mut self) {
        for (role, label) in
            [(Role::Independent, "Also"), (Role::Consequence, "Followed"), (Role::Noise, "Ignore")]
        {
            let findings: Vec<_> =
                self.report.findings.iter().filter(|finding| finding.role == role).collect();
            for (index, finding) in findings.iter().take(LISTED).enumerate() {
                let place = if role == Role::Independent {
                    finding.blame.as_ref().and_then(Location::position)
                } else {
                    None
                };
                let why =
                    if role == Role::Noise { format!(" {}", finding.explanation) } else { String::new() };
                let lead = if finding.runner_up { "Runner-up: " } else { "" };
                let text = format!(
                    "{lead}{}{} ({}).{why}",
                    finding.title,
                    place.map(|at| format!(" at {at}")).unwrap_or_default(),
                    self.lines(&finding.evidence[..1])
                );
                self.row(if index == 0 { label } else { "" }, &text, Style::new());
            }
            if findings.len() > LISTED {
                self.row("", &format!("and {} more; --json lists them", findings.len() - LISTED), DIM);
            }
        }
    }

    /// The user's frames, each with the call that it made. Runs of other frames are counted.
    fn stack(&mut self, stack: &Stack) {
        let frames: Vec<&Frame> = stack
            .frames
            .iter()
            .filter(|frame| !matches!(frame.owner, Owner::Handler | Owner::Unknown))
            .collect();
        let is_mine = |index: usize| frames.get(index).is_some_and(|frame| frame.owner == Owner::User);
        let shown: Vec<_> = (0..frames.len())
            .filter(|&index| index == 0 || is_mine(index) || is_mine(index + 1))
            .take(STACK_ROWS)
            .collect();
        if shown.is_empty() {
            return;
        }
        self.row("Stack", stack.kind.name(), DIM);
        for (&index, previous) in shown.iter().zip([0].iter().chain(&shown)) {
            if index > previous + 1 {
                self.line(
                    INDENT + 2,
                    &format!("… {}", counted((index - previous - 1) as u64, "library frame")),
                    DIM,
                );
            }
            let doubt = if frames[index].guessed { " (a guess)" } else { "" };
            self.line(
                INDENT + 2,
                &(location(&frames[index].location) + doubt),
                if is_mine(index) { BOLD } else { DIM },
            );
        }
    }

    fn steps(&mut self, steps: &[Step]) {
        for (index, step) in steps.iter().enumerate() {
            if index == 0 {
                self.text.push('\n');
            }
            let text = format!("{}. {}{}", index + 1, from_group(&step.group), step.text);
            self.row(if index == 0 { "Next" } else { "" }, &text, Style::new());
            if let Some(diff) = &step.diff {
                self.diff(diff);
            }
            step.command.iter().chain(&step.url).for_each(|command| self.line(INDENT + 3, command, COMMAND));
        }
    }

    fn listing(&mut self, listing: &Listing) {
        self.row("Line", &format!("{}:{}", listing.file, listing.line), Style::new());
        for (row, is_meant) in listing_rows(listing) {
            self.line(INDENT, &row, if is_meant { BOLD } else { DIM });
        }
    }

    /// It keeps its tabs, and `patch` takes it with its indentation.
    fn diff(&mut self, diff: &str) {
        for (index, line) in diff.lines().enumerate() {
            let style = match line.chars().next() {
                _ if index < 2 => DIM,
                Some('-') => REMOVED,
                Some('+') => ADDED,
                _ => DIM,
            };
            self.text += &" ".repeat(INDENT + 3);
            for piece in line.split('\t') {
                self.styled(piece, style);
                self.text.push('\t');
            }
            self.text.pop();
            self.text.push('\n');
        }
    }

    fn claims(&mut self, label: &str, claims: &[Claim]) {
        for (index, claim) in claims.iter().enumerate() {
            let text = format!(
                "{}{} ({})",
                from_group(&claim.group),
                claim.text,
                self.support(claim.confidence, &claim.evidence, &claim.citations)
            );
            self.row(if index == 0 { label } else { "" }, &text, Style::new());
            claim.url.iter().for_each(|url| self.line(INDENT, url, COMMAND));
        }
    }

    fn support(&self, confidence: Confidence, evidence: &[Span], citations: &[Citation]) -> String {
        let mut parts = vec![confidence.name().to_owned()];
        if !evidence.is_empty() {
            parts.push(self.lines(evidence));
        }
        parts.extend(citations.iter().map(Citation::to_string));
        parts.join(", ")
    }

    /// `line 4`, `lines 4-9, 12`, and with several files `vg.18065:4-9`.
    fn lines(&self, spans: &[Span]) -> String {
        let mut runs: Vec<Span> = Vec::new();
        for span in spans {
            match runs.last_mut() {
                Some(run) if run.file == span.file && run.last_line + 1 == span.first_line => {
                    run.last_line = span.last_line
                }
                _ => runs.push(*span),
            }
        }
        let several_files = self.report.files.len() > 1;
        let each = runs.iter().take(3).map(|run| {
            let file = match self.report.files.get(run.file) {
                Some(file) if several_files => format!("{}:", file.name),
                _ => String::new(),
            };
            let end =
                if run.last_line > run.first_line { format!("-{}", run.last_line) } else { String::new() };
            format!("{file}{}{end}", run.first_line)
        });
        let noun = match &runs[..] {
            _ if several_files => "",
            [only] if only.first_line == only.last_line => "line ",
            _ => "lines ",
        };
        format!("{noun}{}", each.collect::<Vec<_>>().join(", "))
    }

    /// A labelled paragraph, wrapped at spaces.
    fn row(&mut self, label: &str, text: &str, style: Style) {
        let mut lines = vec![String::new()];
        for word in text.split(' ') {
            match lines.last_mut() {
                Some(line) if line.is_empty() => line.push_str(word),
                Some(line) if INDENT + line.chars().count() + word.chars().count() < WIDTH => {
                    *line = format!("{line} {word}")
                }
                _ => lines.push(word.to_owned()),
            }
        }
        for (index, line) in lines.iter().enumerate() {
            self.styled(&format!("{:INDENT$}", if index == 0 { label } else { "" }), BOLD);
            self.line(0, line, style);
        }
    }

    fn line(&mut self, indent: usize, text: &str, style: Style) {
        self.text += &" ".repeat(indent);
        self.styled(text, style);
        self.text.push('\n');
    }

    fn styled(&mut self, text: &str, style: Style) {
        let text = text.replace(is_disruptive, "\u{fffd}");
        let style = if self.colour { style } else { Style::new() };
        let _ = write!(self.text, "{style}{text}{style:#}");
    }
}

fn from_group(group: &Option<String>) -> String {
    group.as_ref().map(|name| format!("{name}: ")).unwrap_or_default()
}

fn location(place: &Location) -> String {
    match (&place.short_name, place.position()) {
        (Some(name), Some(position)) => {
            format!("{name} {} {position}", if place.file.is_some() { "at" } else { "in" })
        }
        (name, position) => name.clone().or(position).unwrap_or_default(),
    }
}

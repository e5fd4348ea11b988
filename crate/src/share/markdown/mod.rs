//! A report for an issue tracker, which a maintainer can act on without clicking.

mod escape;
mod evidence;

use self::escape::{code, fenced, prose};
use self::evidence::evidence;
use super::Replaced;
use super::urls::as_written;
use crate::limits;
use crate::present::{NoFault, comparison_claims, listing_rows};
use crate::report::{Claim, Confidence, Excerpt, Finding, Location, Owner, Report, Role};
use crate::text::{clipped, counted};

/// Frames shown from the top of a stack; the user's own are shown from further down too.
const FRAMES: usize = 10;
const SENTENCE_BYTES: usize = 600;

/// What is passed on, after redaction.
#[derive(Clone, Copy)]
pub struct Sent<'a> {
    pub report: &'a Report,
    pub replaced: &'a Replaced,
    pub note: &'a str,
    pub link: Option<&'a str>,
}

/// The whole report. Its evidence is taken from `lines`, which the sender has seen.
pub fn render(sent: Sent, lines: &[Excerpt]) -> String {
    let Sent { report, replaced, note, link } = sent;
    let mut sections =
        vec![format!("### Diagnosis: {}\n", prose(&title(report), 300)), format!("{}\n", replaced.notice())];
    if !note.is_empty() {
        sections.push(format!("> **Note from the sender:** {}\n", prose(note, limits::NOTE_CHARS * 4)));
    }
    if let Some(finding) = report.primary() {
        sections.extend([summary(finding), listing(finding), stack(finding)]);
    }
    sections.extend([changes(report), environment(report), others(report)]);
    sections.push(list("Missing from the log", report.missing.iter().take(4).map(claim)));
    sections.extend(report.primary().map(next_steps));

    let mut end = evidence(report, lines);
    if let Some(finding) = report.primary() {
        end += &format!("Fingerprint: {}\n\n", code(&finding.fingerprint, 200));
    }
    if let Some(link) = link {
        end += &format!("[Open the interactive diagnosis](<{link}>)\n\n");
    }
    end += &format!("<sub>Diagnosed by firstfault {}</sub>\n", env!("CARGO_PKG_VERSION"));

    let mut text = String::new();
    for section in sections.iter().filter(|section| !section.is_empty()) {
        if text.len() + section.len() + 1 + end.len() < limits::MARKDOWN_CHARS {
            text.extend([section, "\n"]);
        }
    }
    text + &end
}

/// The verdict in one line of the report's prose.
pub fn title(report: &Report) -> String {
    match report.primary() {
        Some(finding) => finding.title.clone(),
        None => NoFault::of(report.outcome).title.to_owned(),
    }
}

/// The title and the link alone, for where there is no room for more.
pub fn brief(sent: Sent) -> Option<String> {
    Some(format!(
        "Diagnosis: {}\n\n{}\n\n{}\n",
        prose(&title(sent.report), 300),
        sent.replaced.notice(),
        sent.link?
    ))
}

fn summary(finding: &Finding) -> String {
    let mut rows = vec![format!("**Fault:** {} ({})", finding.class.name(), finding.confidence.name())];
    if !finding.tool.is_empty() {
        rows[0] += &format!(", reported by {}", prose(&finding.tool, 60));
    }
    let mut row = |label: &str, value: String| {
        if !value.is_empty() {
            rows.push(format!("**{label}:** {value}"));
        }
    };
    row("Message", finding.message.as_ref().map(|message| code(message, 400)).unwrap_or_default());
    row("Location", finding.blame.as_ref().map(place).unwrap_or_default());
    let innermost = finding.innermost.as_ref().filter(|&frame| Some(frame) != finding.blame.as_ref());
    row("Innermost frame", innermost.map(place).unwrap_or_default());
    let kernel = finding.kernel.as_ref().map(|kernel| code(kernel, 200) + &hedge(finding.kernel_confidence));
    row("GPU kernel", kernel.unwrap_or_default());
    row("Process", process(finding));
    row("Address", finding.address.map(|address| format!("`{address}`")).unwrap_or_default());
    row("Extent", extent(finding));
    row("Waiting ranks", finding.reported_by.abridged(12));
    let facts = finding
        .facts
        .iter()
        .take(8)
        .map(|fact| format!("{} {}", prose(&fact.label, 40), code(&fact.value, 120)));
    row("Details", facts.collect::<Vec<_>>().join(", "));
    if let Some(whose) = &finding.responsibility {
        row("Points at", format!("{}. {}", whose.party.name(), claim(&whose.claim)));
    }
    finding.causes.iter().take(3).for_each(|cause| row("Cause", claim(cause)));
    finding.notes.iter().take(4).for_each(|note| row("Note", claim(note)));
    rows.iter().map(|row| format!("- {row}\n")).collect()
}

fn process(finding: &Finding) -> String {
    let parts = [
        finding.rank.map(|rank| format!("rank {rank}")),
        finding.pid.map(|pid| format!("pid {pid}")),
        finding.host.as_ref().map(|host| format!("host {}", code(host, 80))),
    ];
    let text = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
    if text.is_empty() { text } else { text + &hedge(finding.place_confidence) }
}

fn extent(finding: &Finding) -> String {
    let ranks = &finding.ranks;
    let reports = (finding.count > 1).then(|| counted(finding.count, "report"));
    let ranks =
        (ranks.len() > 1).then(|| format!("{} ({})", counted(ranks.len(), "rank"), ranks.abridged(12)));
    // The ranks at fault for a timeout are those that did not report it.
    let joint = if finding.reported_by.is_empty() { " from " } else { ", pointing at " };
    reports.into_iter().chain(ranks).collect::<Vec<_>>().join(joint)
}

fn place(at: &Location) -> String {
    let parts = [at.short_name.clone().or_else(|| at.function.clone()), at.position()];
    parts.into_iter().flatten().map(|part| code(&part, 200)).collect::<Vec<_>>().join(" at ")
}

fn hedge(confidence: Confidence) -> String {
    if confidence == Confidence::Proven { String::new() } else { format!(" ({})", confidence.name()) }
}

fn claim(claim: &Claim) -> String {
    prose(&claim.text, SENTENCE_BYTES) + &hedge(claim.confidence) + &further_reading(claim.url.as_deref())
}

fn further_reading(url: Option<&str>) -> String {
    url.map(|url| format!(" [More](<{}>)", as_written(url))).unwrap_or_default()
}

fn listing(finding: &Finding) -> String {
    let Some(listing) = &finding.listing else { return String::new() };
    let rows: String = listing_rows(listing).map(|(row, _)| row + "\n").collect();
    format!("**Line {} of** {}\n\n{}", listing.line, code(&listing.file, 120), fenced("text", &rows))
}

fn stack(finding: &Finding) -> String {
    let Some(stack) = finding.stacks.first().filter(|stack| !stack.frames.is_empty()) else {
        return String::new();
    };
    let frames = stack.frames.iter().enumerate().skip_while(|(_, frame)| frame.owner == Owner::Handler);
    let shown = frames.enumerate().filter(|(nth, (_, frame))| *nth < FRAMES || frame.owner == Owner::User);
    let mut rows = String::new();
    let mut last = 0;
    for (_, (index, frame)) in shown.take(FRAMES + 5) {
        let at = &frame.location;
        let name = clipped(at.short_name.as_deref().or(at.function.as_deref()).unwrap_or("?"), 120);
        let doubt = if frame.guessed { " (a guess)" } else { "" };
        let position = clipped(&at.position().unwrap_or_default(), 120) + doubt;
        let mark = if frame.owner == Owner::User { '>' } else { ' ' };
        rows += format!("{mark} {index:>2}  {name}  {position}").trim_end();
        rows.push('\n');
        last = index + 1;
    }
    match (stack.frames.len() - last) as u64 + stack.omitted {
        0 => {}
        more => rows += &format!("      and {}\n", counted(more, "more frame")),
    }
    format!("**Stack** (`>` marks the application's own code)\n\n{}", fenced("text", &rows))
}

fn changes(report: &Report) -> String {
    list("Since a run that worked", comparison_claims(report).map(claim))
}

fn environment(report: &Report) -> String {
    let rows = report.environment.iter().take(12).map(|component| {
        let conflict =
            component.conflict.as_ref().map(|why| format!(": {}", prose(why, 200))).unwrap_or_default();
        format!("{} {}{conflict}", prose(&component.name, 60), code(&component.version, 60))
    });
    list("Environment", rows)
}

fn others(report: &Report) -> String {
    let others: Vec<_> = report.findings.iter().filter(|finding| finding.role != Role::Primary).collect();
    let rows = others.iter().take(6).map(|finding| {
        let role = match finding.role {
            Role::Consequence => "Consequence",
            Role::Noise => "Harmless",
            _ => "Another fault",
        };
        let details = [finding.blame.as_ref().map(place).unwrap_or_default(), extent(finding)];
        let details = details.iter().filter(|text| !text.is_empty()).map(|text| format!("; {text}"));
        format!("{role}: {}{}", prose(&finding.title, 200), details.collect::<String>())
    });
    let more = others.len().checked_sub(6).filter(|&more| more > 0);
    list("Also in the log", rows.chain(more.map(|more| format!("And {more} more"))))
}

fn next_steps(finding: &Finding) -> String {
    let steps = finding.next.iter().enumerate().filter(|(index, step)| *index < 3 || step.diff.is_some());
    let diffs =
        finding.next.iter().filter_map(|step| Some(format!("\n{}", fenced("diff", step.diff.as_ref()?))));
    let rows = steps.map(|(_, step)| {
        // A command that was cut or changed would be wrong to run.
        let fits = |command: &&String| command.len() <= 1000 && !command.contains(['`', '\n']);
        let command = step.command.as_ref().filter(fits).map(|command| format!(" {}", code(command, 1000)));
        prose(&step.text, SENTENCE_BYTES)
            + &command.unwrap_or_default()
            + &further_reading(step.url.as_deref())
    });
    list("Next", rows) + &diffs.collect::<String>()
}

fn list(heading: &str, rows: impl Iterator<Item = String>) -> String {
    // A row that starts as a list or a heading does would become one.
    let lead = |row: &str| if row.starts_with(char::is_alphabetic) { "" } else { "&#8203;" };
    let rows: String = rows.map(|row| format!("- {}{row}\n", lead(&row))).collect();
    if rows.is_empty() { rows } else { format!("**{heading}**\n\n{rows}") }
}

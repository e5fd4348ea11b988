//! A help desk's answer to the job's owner: the cause, one line of the log, and the fix.
//!
//! Its parts are offered to a [`Draft`] in the order of their worth, and each goes in whole or not at all.

mod draft;
mod plain;
mod quote;
mod steps;

use draft::{Draft, Section};
use plain::{indented, prose, sentence, sentences_within};
use steps::Steps;

use crate::report::{Claim, Class, Confidence, Finding, Listing, Outcome, Party, Report, Role};
use crate::text::clipped;

/// The most that a title, a line of the user's file, or a function's or job's name takes.
const TITLE_BYTES: usize = 240;
const LISTED_BYTES: usize = 160;
const NAME_BYTES: usize = 60;
/// The most that the explanation, or one cause, takes.
const SENTENCE_BYTES: usize = 320;
/// The packs' steps that are given, of those that fit.
const STEPS: usize = 3;
/// The gaps that leave the reason for the failure open.
const OPEN_QUESTIONS: [&str; 5] =
    ["no-sender", "no-peer-output", "no-worker-output", "no-own-reason", "record-unconfirmed"];

/// The answer to send to the job's owner, as plain text of fewer than 1,500 characters. It is not redacted.
pub fn reply(report: &Report) -> String {
    reply_after("", report)
}

/// The same, opening with a `caveat` about the files that the report rests on.
#[doc(hidden)]
pub fn reply_after(caveat: &str, report: &Report) -> String {
    let mut draft = Draft::default();
    draft.add(Section::Caveat, caveat.to_owned());
    let job =
        report.job_id.as_ref().map_or("job".to_owned(), |id| format!("job {}", clipped(id, NAME_BYTES)));
    let job = format!("your {}", prose(&job));
    match report.primary() {
        Some(finding) => fault(&mut draft, report, finding, &job, !caveat.is_empty()),
        None => no_fault(&mut draft, report, &job),
    }
    draft.text()
}

fn fault(draft: &mut Draft, report: &Report, finding: &Finding, job: &str, is_doubted: bool) {
    let gap = report.missing.iter().find(|claim| OPEN_QUESTIONS.contains(&claim.id.as_str()));
    let is_open = report.request.is_some() && (gap.is_some() || finding.confidence == Confidence::Possible);
    draft.add(Section::Verdict, verdict(report, finding, job, is_open, is_doubted));
    draft.offer(Section::Quote, quote::of_finding(report, finding));
    let mut steps = Steps::of(finding, is_open);
    steps.add_groups(draft);
    if is_open {
        draft.offer(Section::Question, request(report, None));
        draft.offer(Section::Meaning, gap.map(|gap| prose(&gap.text)));
    } else {
        steps.add_first(draft);
    }
    draft.offer(Section::Place, place(finding));
    draft.offer(Section::Change, change(report));
    let (sure, guesses): (Vec<_>, Vec<_>) =
        finding.causes.iter().partition(|cause| cause.confidence != Confidence::Possible);
    draft.offer(Section::Cause, sure.first().and_then(|claim| cause(claim)));
    let edit = finding
        .next
        .first()
        .and_then(|step| step.diff.as_deref())
        .filter(|diff| draft.text().contains(diff.trim_end()));
    if edit.is_some() && !sure.is_empty() {
        // The later steps are for other causes.
        steps.drop_the_rest();
    }
    draft.offer(Section::Listing, finding.listing.as_ref().and_then(|listing| listed_line(listing, edit)));
    if !is_open && !is_picked_out(finding) {
        draft.offer(Section::Meaning, sentences_within(&prose(&finding.explanation), SENTENCE_BYTES));
    }
    steps.add_next(draft);
    if sure.is_empty() && !is_open {
        draft.offer(Section::Cause, guesses.first().and_then(|claim| cause(claim)));
    }
    draft.offer(Section::Rival, rival(report));
    for _ in 2..STEPS {
        steps.add_next(draft);
    }
    if !is_open {
        draft.offer(Section::Request, request(report, Some("If that does not solve it, please send:")));
    }
    let link = finding.next.first().and_then(|step| step.url.as_ref());
    draft.offer(Section::Link, link.map(|url| format!("More on this: {}", prose(url))));
}

fn verdict(report: &Report, finding: &Finding, job: &str, is_open: bool, is_doubted: bool) -> String {
    let title = sentence(&prose(&clipped(&finding.title, TITLE_BYTES)));
    let lead = match (report.outcome, finding.confidence) {
        (_, Confidence::Possible) => {
            format!("The log does not settle what happened to {job}. One possibility")
        }
        _ if is_open => format!("The log does not show why {job} stopped. It shows only this"),
        _ if is_doubted => format!("Here is what may have gone wrong in {job}"),
        (Outcome::Died, Confidence::Proven) => format!("Here is why {job} failed"),
        (Outcome::Died, _) => format!("Here is the likely reason that {job} failed"),
        (Outcome::Completed, Confidence::Proven) => {
            format!("The log shows {job} running to its end, but with a problem")
        }
        (Outcome::Completed, _) => {
            format!("The log shows {job} running to its end, but with a likely problem")
        }
        (_, Confidence::Proven) => format!("Here is what went wrong in {job}"),
        _ => format!("Here is what most likely went wrong in {job}"),
    };
    format!("{lead}:\n{title}")
}

/// Whether it is only the log's own words, and its explanation says how they were chosen and not what they mean.
fn is_picked_out(finding: &Finding) -> bool {
    let title = finding.title.trim_end_matches('…');
    finding.confidence != Confidence::Proven
        && finding.message.as_ref().is_some_and(|it| it.starts_with(title))
}

/// The line of the user's code, or the node if that is what failed.
fn place(finding: &Finding) -> Option<String> {
    let hedge = if finding.place_confidence == Confidence::Proven { "" } else { "probably " };
    let party = finding.responsibility.as_ref().map(|whose| whose.party);
    if party == Some(Party::Machine) {
        return Some(format!("The node was {hedge}{}.", plain::line(finding.host.as_ref()?)));
    }
    let blame = finding.blame.as_ref()?;
    // A module that failed to load is no fault of the line that later missed it.
    let is_its_own = blame
        .evidence
        .is_some_and(|at| finding.evidence.iter().any(|span| span.contains(at.file, at.first_line)));
    if finding.application.is_some() || (party == Some(Party::Environment) && !is_its_own) {
        return None;
    }
    let mut place = format!("It surfaced at line {} of {}", blame.line?, blame.file.as_ref()?);
    if let Some(name) = &blame.short_name
        && !name.starts_with('<')
        && !finding.title.contains(name)
    {
        place += &format!(", in {}", clipped(name, NAME_BYTES));
    }
    if let (Some(rank), 1) = (finding.rank, finding.ranks.len()) {
        place += &format!(", {hedge}on rank {rank}");
    }
    Some(plain::line(&place) + ".")
}

fn cause(claim: &Claim) -> Option<String> {
    let lead = match claim.confidence {
        Confidence::Proven => "",
        Confidence::Likely => "Likely cause: ",
        Confidence::Possible => "Possible cause: ",
    };
    Some(format!("{lead}{}", sentences_within(&prose(&claim.text), SENTENCE_BYTES)?))
}

/// The likeliest of the changes since the run that worked, unless that run is in doubt.
fn change(report: &Report) -> Option<String> {
    if !report.comparison.as_ref()?.doubts.is_empty() {
        return None;
    }
    let first = report.changes.first()?;
    let lead =
        if report.changes.len() == 1 { "One thing differs" } else { "Among other things, this differs" };
    Some(format!("{lead} from the run that worked:\n{}", prose(&first.text)))
}

/// `None` if the `edit` shows that line already.
fn listed_line(listing: &Listing, edit: Option<&str>) -> Option<String> {
    let text = listing.lines.get(usize::try_from(listing.line.checked_sub(listing.first_line)?).ok()?)?;
    if text.trim().is_empty()
        || edit.is_some_and(|diff| diff.lines().any(|line| line.strip_prefix('-') == Some(text)))
    {
        return None;
    }
    let line = indented(&clipped(text.trim(), LISTED_BYTES));
    Some(format!(
        "Line {} of {} is:\n{line}",
        listing.line,
        plain::line(listing.file.trim_start_matches("./"))
    ))
}

/// Another fault that could have ended the run.
fn rival(report: &Report) -> Option<String> {
    let is_rival =
        |it: &&Finding| it.runner_up || (it.role == Role::Independent && it.class == Class::HardwareFault);
    let other = report.findings.iter().find(is_rival)?;
    let lead =
        if other.confidence == Confidence::Possible { "This may also matter" } else { "The log also shows" };
    Some(format!("{lead}: {}", sentence(&prose(&clipped(&other.title, TITLE_BYTES)))))
}

/// What to send, under its own first line or another `heading`.
fn request(report: &Report, heading: Option<&str>) -> Option<String> {
    let mut lines = report.request.as_ref()?.lines();
    let own_heading = lines.next()?;
    let asks = lines.map(|ask| format!("\n{}", prose(ask)));
    Some(prose(heading.unwrap_or(own_heading)) + &asks.collect::<String>())
}

fn no_fault(draft: &mut Draft, report: &Report, job: &str) {
    let verdict = match report.outcome {
        Outcome::Completed => format!(
            "The log shows {job} running to its end, and nothing in it reads as a failure. That does not show that \
             its results are right."
        ),
        Outcome::Died => format!("The log shows {job} ending badly, but not why."),
        Outcome::Unknown => format!(
            "The log shows no known fault in {job}, but it does not show the run finishing either. It may be only \
             part of the output, or the job may still be running."
        ),
    };
    draft.add(Section::Verdict, verdict);
    let fallback = "If something is wrong all the same, please say what you expected and what you got.";
    draft.add(Section::Question, request(report, None).unwrap_or(fallback.to_owned()));
    draft.offer(Section::Quote, quote::of_ending(report));
    draft.offer(Section::Change, change(report));
}

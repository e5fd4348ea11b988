//! A diagnosis in a URL's fragment. `docs/links.md` specifies the format.
//!
//! [`make`] fits a summary and as many lines as it can into a [`Link`]; [`Opened`] reads one back.

mod choose;
mod codec;
mod compare;
mod from_files;
mod good_run;
mod hidden;
mod names;
mod opened;
mod progress;
mod stored;
mod summarise;
mod thin;
mod verdict;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

pub(super) use self::choose::is_map_row;
pub use self::codec::{LinkError, decode as link_payload, encode as link_fragment, is_link};
pub(super) use self::from_files::{is_from_files, rests_on_files};
pub use self::opened::{LeftOut, Opened};
use self::summarise::{Lost, summarise};
use super::Replaced;
use crate::diagnose::Explained;
use crate::present::series::bears_on_verdict;
use crate::report::{Excerpt, Report, Series, Span};
use crate::text::{Order, abridged};
use crate::{Site, limits};

/// Characters that the summary may take before findings are left out.
const SUMMARY_CHARS: usize = 1300;
/// Characters set aside for naming the claims to hide.
const HIDDEN_CHARS: usize = 180;

/// What the sender was looking at, and what they said.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// The selected finding's index.
    pub finding: Option<usize>,
    /// The selected lines.
    pub lines: Option<Span>,
    /// The sender's own words.
    pub note: String,
    /// Further state of the page, as names and values. A page ignores names that it does not know.
    pub state: Vec<(String, String)>,
}

/// The text after the `#`, and what went into it.
pub struct Link {
    pub fragment: String,
    /// The report's lines that it holds, in order.
    pub lines: Vec<Excerpt>,
    /// The indices of the findings that it summarises.
    pub findings: Vec<usize>,
    /// The series that it holds beside its lines, as thinned.
    pub series: Vec<Series>,
    pub left_out: LeftOut,
    /// Whether a reader's copy comes to the same verdict.
    pub is_reproduced: bool,
}

/// One try at a link, and what a reader would see of it.
struct Draft<'a> {
    lines: Vec<&'a Excerpt>,
    series: Vec<Series>,
    summary: stored::Summary,
    seen: Explained,
    left_out: LeftOut,
    is_reproduced: bool,
}

/// Makes the link for a redacted `report`, to follow `taken` characters of address. `None` if nothing fits.
pub fn make(report: &Report, replaced: &Replaced, view: &View, site: &Site, taken: usize) -> Option<Link> {
    let aim = limits::LINK_AIM_CHARS.saturating_sub(taken + HIDDEN_CHARS);
    let most = limits::LINK_CHARS.checked_sub(taken + HIDDEN_CHARS)?;
    let summarise =
        |findings: &[usize], lines: &[&Excerpt], lost: &[Lost], series: Option<&[Series]>| stored::Summary {
            redacted: Some(replaced.0.iter().map(|kind| kind.id().to_owned()).collect()),
            ..summarise(report, findings, lines, view, lost, series)
        };
    let encode = |findings: &[usize], lines: &[&Excerpt], lost: &[Lost], series: Option<&[Series]>| {
        codec::encode(&payload(&summarise(findings, lines, lost, series), lines))
    };

    let first_findings = |count: usize| {
        let selected = view.finding.filter(|&index| (count..report.findings.len()).contains(&index));
        (0..count).chain(selected).collect::<Vec<_>>()
    };
    let total = report.findings.len().min(limits::LINK_FINDINGS);
    let count = largest(total.min(1), total, |count| {
        encode(&first_findings(count), &[], &[], None).len() <= SUMMARY_CHARS
    });
    let findings = first_findings(count);

    let ranking = choose::rank_lines(report, &findings, view);
    let mut room = limits::LINK_PAYLOAD_BYTES / 2;
    let ranked: Vec<_> = (ranking.order.iter().map(|&index| affordable(&report.excerpts[index])))
        .take_while(|line| room.checked_sub(line.text.len() + 32).map(|left| room = left).is_some())
        .collect();
    let first_lines = |count: usize| {
        let mut lines: Vec<&Excerpt> = ranked[..count].iter().map(AsRef::as_ref).collect();
        lines.order_by(|line| (line.file, line.line));
        lines
    };
    // Fits the lines beside these `lost` claims, and opens the result as a reader would.
    let draft = |lost: &[Lost], has_series: bool| {
        let size =
            |count, series: Option<&[Series]>| encode(&findings, &first_lines(count), lost, series).len();
        let essential = largest(0, ranking.essential.min(ranked.len()), |count| size(count, None) <= most);
        let series = has_series.then(|| {
            let bears = report.progress.iter().any(|series| bears_on_verdict(series, report));
            let room =
                (size(essential, None) + limits::LINK_SERIES_CHARS).min(if bears { most } else { aim });
            progress::fitted(&report.progress, &|series| size(essential, Some(series)) <= room)
        });
        let lines =
            first_lines(largest(essential, ranked.len(), |count| size(count, series.as_deref()) <= aim));
        let summary = summarise(&findings, &lines, lost, series.as_deref());
        let (opened, analysis) = Opened::from_payload(&payload(&summary, &lines), site).ok()?;
        let (seen, is_reproduced) = (opened.explain(&analysis), opened.dissent(&analysis).is_none());
        let series = series.unwrap_or_default();
        Some(Draft { lines, series, summary, seen, left_out: opened.left_out(), is_reproduced })
    };
    let mut made = draft(&[], false)?;
    // A reader who has the whole log finds the same series in it, unless redaction or a good run has a part in them.
    let has_series = made.seen.report.progress != report.progress;
    if has_series {
        made = draft(&[], true)?;
    }
    // The reader has the line that a binary gave, but not the binary, and so cannot know to doubt it.
    let is_unconfirmed = report.missing.iter().any(|claim| claim.id == "build-unconfirmed");
    let mut claims = report.primary().into_iter().flat_map(|it| it.causes.iter().chain(&it.notes));
    if made.left_out.lines + made.left_out.shortened > 0
        || is_unconfirmed
        || claims.any(from_files::rests_on_files)
    {
        let lost = compare::lost(report, &made.seen.report);
        if !lost.is_empty() {
            made = draft(&lost, has_series)?;
        }
        let unsupported = compare::unsupported(report, &findings, &made.seen);
        (made.summary.hidden, made.summary.unsupported) = (unsupported.by_id, unsupported.by_text);
    }
    let Draft { lines, series, summary, left_out, is_reproduced, .. } = made;
    let fragment = codec::encode(&payload(&summary, &lines));
    let lines = lines.into_iter().cloned().collect();
    let fits = taken + fragment.len() <= limits::LINK_CHARS;
    fits.then_some(Link { fragment, lines, findings, series, left_out, is_reproduced })
}

fn payload(summary: &stored::Summary, lines: &[&Excerpt]) -> Vec<u8> {
    stored::payload(summary, lines.iter().map(|line| line.text.as_str()))
}

/// `line`, without its middle if it alone would take a third of a link.
fn affordable(line: &Excerpt) -> Cow<'_, Excerpt> {
    let third = limits::LINK_CHARS / 3;
    if line.text.len() > third * 3 / 4 && codec::encode(line.text.as_bytes()).len() > third {
        Cow::Owned(Excerpt { text: abridged(&line.text, third * 3 / 4), ..*line })
    } else {
        Cow::Borrowed(line)
    }
}

/// The largest count up to `high` that `fits`, or else `low`.
fn largest(mut low: usize, mut high: usize, fits: impl Fn(usize) -> bool) -> usize {
    if low < high && fits(high) {
        return high;
    }
    while low + 1 < high {
        let middle = low.midpoint(high);
        if fits(middle) { low = middle } else { high = middle }
    }
    low
}

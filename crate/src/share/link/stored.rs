//! What a link of version 1 stores. Links are kept for ever, so these types share nothing with the report's.
//!
//! A field may be added if a reader can do without it: unknown fields are ignored and absent ones default.

use serde::{Deserialize, Serialize};

use super::LinkError;
use crate::limits;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares a structure whose fields are left out when they have their default value.
macro_rules! stored {
    ($($(#[$doc:meta])* struct $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct $name {
            $($(#[$field_doc])* #[serde(skip_serializing_if = "is_default")] pub $field: $type,)*
        }
    )*};
}

/// A file's index, a first line and a number of lines.
pub type Run = [u64; 3];

stored! {
    /// All but the text of the lines.
    struct Summary {
        outcome: String,
        findings: Vec<Finding>,
        more_findings: u64,
        /// Each file's name and number of lines.
        files: Vec<(String, u64)>,
        more_files: u64,
        /// The lines of the files that are not listed.
        more_lines: u64,
        /// Which lines the text holds, in order.
        runs: Vec<Run>,
        /// The keys of the frames that the sender said are not their code.
        disowned: Vec<String>,
        /// Claims that these lines suggest but the whole log does not: hashes of their places and ids.
        hidden: Vec<u16>,
        /// The same as hashes of their texts, which is all that the first release writes and reads.
        unsupported: Vec<u16>,
        /// Claims about the primary finding that the whole log supports and these lines do not.
        remarks: Vec<Remark>,
        /// Steps for the primary finding that rest on the sender's script or input.
        steps: Vec<Step>,
        /// Only if the sender chose to share their own lines.
        listing: Option<Listing>,
        /// Only if the sender chose to share it.
        good_run: Option<GoodRun>,
        view: View,
        /// The kinds that were replaced. The first releases did not say.
        redacted: Option<Vec<String>>,
        /// Absent if the reader is to find the series in the lines, which it does only if it has them all.
        progress: Option<Vec<Series>>,
    }

    /// One value through the run.
    struct Series {
        name: String,
        axis: String,
        file: u64,
        /// Each point's line, less that of the point before.
        lines: Vec<i64>,
        points: Points,
        thinned: bool,
        marks: Vec<Mark>,
        good: Points,
    }

    /// Points, as two lists of one length, which compress better than pairs.
    struct Points {
        x: Vec<f64>,
        y: Vec<Option<f64>>,
    }

    /// A place on the axis of a series.
    struct Mark {
        kind: String,
        x: f64,
        until: Option<f64>,
        label: String,
        evidence: Run,
    }

    /// A claim in the words of the sender's copy.
    struct Remark {
        is_cause: bool,
        /// It rests on their script or input, and not on the rest of the log.
        from_files: bool,
        text: String,
        confidence: String,
        evidence: Vec<Run>,
    }

    /// The comparison with a run that worked, in the words of the sender's copy.
    struct GoodRun {
        name: String,
        doubts: Vec<Remark>,
        changes: Vec<Remark>,
        more_changes: u64,
        notes: Vec<Remark>,
    }

    /// A step in the words of the sender's copy.
    struct Step {
        /// Its index among the finding's steps.
        place: u64,
        text: String,
        /// Only if the sender chose to share their own lines.
        diff: Option<String>,
    }

    /// The lines around the one that the primary finding is about.
    struct Listing {
        file: String,
        role: String,
        line: u64,
        first_line: u64,
        lines: Vec<String>,
    }

    /// What the sender was looking at.
    struct View {
        finding: Option<u64>,
        lines: Option<Run>,
        note: String,
        /// Further state of the page, as names and values.
        state: Vec<(String, String)>,
    }

    /// The sender's summary of one finding.
    struct Finding {
        class: String,
        role: String,
        device: String,
        title: String,
        confidence: String,
        tool: String,
        party: String,
        party_confidence: String,
        evidence: Vec<Run>,
        blame: Option<Place>,
        pid: Option<u32>,
        rank: Option<u32>,
        host: Option<String>,
        place_confidence: String,
        place_evidence: Vec<Run>,
        kernel: Option<String>,
        kernel_confidence: String,
        address: Option<String>,
        count: u64,
        ranks: Ranks,
        reported_by: Ranks,
        follows: Option<u64>,
        runner_up: bool,
        fingerprint: String,
    }

    /// A place in a program.
    struct Place {
        function: Option<String>,
        /// Absent when it is the same as `function`.
        name: Option<String>,
        file: Option<String>,
        line: Option<u32>,
        module: Option<String>,
        offset: Option<String>,
        evidence: Option<Run>,
    }

    /// The first ranges of a set of ranks, and how many ranks are not in them.
    struct Ranks {
        list: String,
        more: u64,
    }
}

/// The summary as one line of JSON, then each of `lines` after a line feed.
pub fn payload<'a>(summary: &Summary, lines: impl Iterator<Item = &'a str>) -> Vec<u8> {
    let mut text = serde_json::to_string(summary).expect("plain data");
    lines.for_each(|line| text.extend(["\n", line]));
    text.into_bytes()
}

/// Reads a payload, and checks that its runs describe its lines. Anyone can write one.
pub fn read(payload: &[u8]) -> Result<(Summary, Vec<&str>), LinkError> {
    let mut lines = str::from_utf8(payload).map_err(|_| LinkError::Altered)?.split('\n');
    let summary: Summary =
        serde_json::from_str(lines.next().unwrap_or_default()).map_err(|_| LinkError::Altered)?;
    let lines: Vec<_> = lines.collect();
    let counts = summary.files.iter().map(|&(_, lines)| lines).chain([summary.more_lines]);
    if counts.max() > Some(limits::LINK_LINE_NUMBER) || summary.findings.len() > limits::FINDINGS {
        return Err(LinkError::Altered);
    }
    let mut next = (0, 1);
    let mut total = 0;
    for &run in &summary.runs {
        let [file, first, count] = run;
        if !summary.has(run) || (file, first) < next {
            return Err(LinkError::Altered);
        }
        next = (file, first + count);
        total += count;
    }
    if total == lines.len() as u64 { Ok((summary, lines)) } else { Err(LinkError::Altered) }
}

impl Summary {
    /// Whether `run` is lines of one of the files.
    pub fn has(&self, [file, first, count]: Run) -> bool {
        let file = usize::try_from(file).ok().and_then(|file| self.files.get(file));
        file.is_some_and(|&(_, lines)| first >= 1 && count >= 1 && first.saturating_add(count - 1) <= lines)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ignores_fields_from_later_releases() {
        let (summary, lines) =
            read(b"{\"files\":[[\"a\",9]],\"runs\":[[0,8,2]],\"later\":[{}]}\nx\n").unwrap();
        assert_eq!((summary.runs, lines), (vec![[0, 8, 2]], vec!["x", ""]));
    }

    #[test]
    fn refuses_runs_that_do_not_describe_the_lines() {
        let runs =
            ["[1,1,2]", "[0,0,2]", "[0,9,2]", "[0,1,3]", "[0,2,1],[0,2,1]", "[0,2,18446744073709551615]"];
        for runs in runs {
            let payload = format!("{{\"files\":[[\"a\",9]],\"runs\":[{runs}]}}\nx\ny");
            assert_eq!(read(payload.as_bytes()).err(), Some(LinkError::Altered), "{runs}");
        }
    }
}

//! Who printed a line.
//!
//! A [`Splitter`] turns a raw line into [`Line`]s: it removes colour and the file's [`Margin`], peels stacked prefixes into
//! [`Labels`], and separates what processes glued together. Nothing here knows what a message means.

mod clean;
mod file_name;
mod margin;
mod prefix;
mod wrapper;

pub use clean::display_text;
pub use file_name::labels_in_file_name;
pub use margin::Margin;

use crate::report::{Pid, Rank};
use crate::text::{Memo, is_plain, strip};

/// What a line's prefixes say about its author.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Labels<'a> {
    pub rank: Option<Rank>,
    /// A leading `N:`, which is a rank under `srun --label` and a test's number under CTest.
    pub number: Option<Rank>,
    /// Whether `number` was padded to a width, as only ranks are.
    pub padded: bool,
    pub pid: Option<Pid>,
    pub host: Option<&'a str>,
    pub mark: Mark,
}

impl Labels<'_> {
    /// What tells one rank's lines from another's.
    #[inline]
    pub fn ranks(&self) -> [Option<Rank>; 2] {
        [self.rank, self.number]
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        let has_name = self.rank.is_some() || self.number.is_some() || self.pid.is_some();
        !has_name && self.host.is_none() && self.mark == Mark::None
    }

    /// The labels that borrow nothing.
    #[inline]
    pub fn without_host(&self) -> Labels<'static> {
        let Self { rank, number, padded, pid, mark, host: _ } = *self;
        Labels { rank, number, padded, pid, mark, host: None }
    }
}

/// A prefix that shows what kind of tool printed the line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mark {
    #[default]
    None,
    /// `==pid==`: Valgrind or a sanitizer.
    PidFence,
    /// `=========`: cuda-memcheck or compute-sanitizer.
    NineBars,
    /// `[host:pid]`: Open MPI or UCX.
    HostPid,
}

impl Mark {
    pub fn is_of_checker(self) -> bool {
        matches!(self, Self::PidFence | Self::NineBars)
    }
}

/// What one process printed on one line: never empty, trimmed, and with single spaces.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub text: &'a str,
    pub labels: Labels<'a>,
    pub number: u64,
    /// Whether another process's prefix shares the line, so that `text` may be that process's.
    pub glued: bool,
}

/// The labels of a plain line, and what follows its prefixes, with the spacing that it has.
pub fn without_prefixes(line: &str) -> (Labels<'_>, &str) {
    let mut labels = Labels::default();
    let text = prefix::peel(wrapper::unwrap(line), &mut labels);
    (labels, text)
}

/// Splits raw lines, reusing its buffers.
#[derive(Default)]
pub struct Splitter {
    margin: Margin,
    stripped: String,
    bodies: Memo<Body>,
}

/// What follows one author's prefixes.
#[derive(Default)]
struct Body {
    /// Where the next author's prefix starts.
    end: usize,
    squeezed: String,
}

impl Splitter {
    pub fn behind(margin: Margin) -> Self {
        Self { margin, ..Self::default() }
    }

    pub fn split(&mut self, number: u64, raw: &str, mut each: impl FnMut(&Line<'_>)) {
        let raw = raw.trim_ascii_end();
        if is_plain(raw) {
            return split_glued(number, raw, &self.margin, &mut self.bodies, &mut each);
        }
        self.stripped.clear();
        strip(raw, &mut self.stripped);
        // A progress bar redraws itself after each CR, and a message may follow the last one.
        for update in self.stripped.split('\r') {
            split_glued(number, update.trim_ascii_end(), &self.margin, &mut self.bodies, &mut each);
        }
    }
}

#[inline]
fn split_glued(
    number: u64,
    raw: &str,
    margin: &Margin,
    bodies: &mut Memo<Body>,
    each: &mut dyn FnMut(&Line<'_>),
) {
    let mut rest = wrapper::unwrap(raw);
    let mut outer = None;
    if let Some((labels, inner)) = margin.split(rest) {
        (outer, rest) = (Some(labels), wrapper::unwrap(inner));
    }
    let mut previous: Option<Labels<'static>> = None;
    loop {
        let mut labels = Labels::default();
        let after = prefix::peel(rest, &mut labels);
        if let Some(outer) = outer.take().filter(|_| labels.is_empty()) {
            labels = outer;
        }
        let mut line = Line { text: "", labels, number, glued: false };
        if let Some(previous) = previous {
            line.glued = previous.pid.is_some() && previous.pid != line.labels.pid;
            // A launcher labels the line, whatever else is glued to it.
            if line.labels.rank.is_none() {
                let Labels { rank, number, padded, .. } = previous;
                line.labels = Labels { rank, number, padded, ..line.labels };
            }
        }
        let body = bodies.of(after, |body| {
            body.end = prefix::next_author(after);
            body.squeezed.clear();
            clean::squeeze(after[..body.end].trim_ascii_end(), &mut body.squeezed);
        });
        line.text = &body.squeezed;
        if !line.text.is_empty() {
            each(&line);
        }
        if body.end == after.len() {
            return;
        }
        (rest, previous) = (&after[body.end..], Some(line.labels.without_host()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(raw: &str) -> Vec<String> {
        let mut all = Vec::new();
        Splitter::default().split(1, raw, |line| {
            let Labels { rank, number, pid, host, .. } = line.labels;
            let labels = [
                rank.map(|r| format!("r{r} ")),
                number.map(|n| format!("n{n} ")),
                pid.map(|p| format!("p{p} ")),
            ];
            let host = host.map(|host| format!("{host} ")).unwrap_or_default();
            all.push(format!("{}{host}| {}", labels.into_iter().flatten().collect::<String>(), line.text));
        });
        all
    }

    #[test]
    fn peels_stacked_prefixes() {
        assert_eq!(
            pieces("> 2026-03-04T05:06:07.1Z [1,3]<stderr>:[n7:04211] Signal:  x"),
            ["r3 p4211 n7 | Signal: x"]
        );
        assert_eq!(pieces("[default0]:[rank10]:   File x"), ["r10 | File x"]);
        assert_eq!(pieces(" 27: [n3:1552:0:1552] Caught"), ["n27 p1552 n3 | Caught"]);
        assert_eq!(pieces("==00:00:00:00.462 22772==    at 0x1"), ["p22772 | at 0x1"]);
        assert_eq!(pieces("\x1b[31m[ 4778.9] NVRM:\u{a0} Xid\x1b[0m\r"), ["| NVRM: Xid"]);
    }

    #[test]
    fn separates_glued_output() {
        assert_eq!(pieces("Preparing...==180== Invalid write"), ["| Preparing...", "p180 | Invalid write"]);
        assert_eq!(pieces("[a:11111] [ 4] [a:22222] Signal"), ["p11111 a | [ 4]", "p22222 a | Signal"]);
        assert_eq!(pieces("10%|#\r20%|##[rank6]: lost"), ["| 10%|#", "| 20%|##", "r6 | lost"]);
    }

    #[test]
    fn leaves_look_alikes_alone() {
        for text in ["[runner.py:4758] ready", "12:30:01 is the time", "[1] 4242 segmentation fault ./a.out"]
        {
            let only = pieces(text);
            assert!(only.len() == 1 && only[0].starts_with("| "), "{only:?}");
        }
    }
}

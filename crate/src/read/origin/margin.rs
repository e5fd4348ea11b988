//! A prefix that some other program put on every line, known only by its repeating.

use std::collections::BTreeSet;

use compact_str::CompactString;

use super::clean::skip_blanks;
use super::{Labels, Mark, prefix, wrapper};
use crate::text::bytes::{Block, find_from};
use crate::text::tokens::glog_level;
use crate::text::{Gather, stable_words};

/// The share of lines, in percent, that must agree on a column.
const AGREEMENT: usize = 80;
const MOST_COLUMNS: usize = 32;
const FIELD_BYTES: usize = 120;
/// From this many lines on, repeating alone shows a prefix.
const MANY_LINES: usize = 6;
/// With fewer different lines, any start repeats. Only what is shaped like a prefix may then be one.
const DIFFERENT_LINES: usize = 3;
/// A margin ends before these: they say how serious the line is, or whose it is.
const MEANINGFUL: [&str; 12] =
    ["error", "err", "fatal", "critical", "severe", "abort", "e", "f", "rank", "proc", "pe", "task"];
/// And even a message that a rule knows does not count behind these.
const LOW_LEVELS: [&str; 8] = ["warning", "warn", "info", "debug", "note", "trace", "w", "i"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Margin {
    columns: Vec<Column>,
    /// Whether it stands before the prefixes that name an author, or may pass for one.
    is_outermost: bool,
    /// How many columns a plain margin within it has. A line that lacks the rest still loses those.
    fallback: usize,
    /// Whether one process's prefix stands before it on every line, and so tells no lines apart.
    has_one_pid: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Column {
    Word(CompactString),
    /// Any word with a digit in it: a time, a host, a counter.
    Id,
    AnyWord,
    Mark(char),
    Gap,
    Tab,
    /// Anything up to a tab.
    Field,
}

/// A margin that the lines agree on.
pub struct Proposal {
    pub margin: Margin,
    /// Whether it is plainly a machine's, so that it may go even if no message is the clearer for it.
    pub is_plain: bool,
}

impl Margin {
    pub const NONE: &Self =
        &Self { columns: Vec::new(), is_outermost: false, fallback: 0, has_one_pid: false };

    /// What follows it in `line`, and that line's labels before it. `None` if the line lacks it.
    #[inline]
    pub(super) fn split<'a>(&self, line: &'a str) -> Option<(Labels<'a>, &'a str)> {
        if self.columns.is_empty() {
            return None;
        }
        let mut labels = Labels::default();
        let mut rest = if self.is_outermost { skip_blanks(line) } else { prefix::peel(line, &mut labels) };
        if self.has_one_pid && labels.rank.is_none() {
            labels.pid = None;
        }
        let mut shorter = None;
        for (index, column) in self.columns.iter().enumerate() {
            if index == self.fallback && index > 0 {
                shorter = Some((labels, rest));
            }
            let is_last = index + 1 == self.columns.len();
            rest = match column.skip(rest) {
                // What is left of a gap may be the padding of a rank's label.
                Some(_) if is_last && *column == Column::Gap => &rest[1..],
                Some(after) => after,
                None if rest.is_empty() && is_last => rest,
                None => return shorter,
            };
        }
        Some((labels, rest))
    }

    /// Each place at which the common start of `lines` could end, shortest first. They are plain and not blank.
    pub fn proposals(lines: &[&str]) -> Vec<Proposal> {
        if are_numbered(lines) {
            let margin =
                Self { columns: vec![Column::Id, Column::Mark(':')], is_outermost: true, ..Self::default() };
            return vec![Proposal { margin, is_plain: true }];
        }
        let (mut rests, mut pids, mut checked) = (Vec::new(), Vec::new(), 0);
        for line in lines {
            let mut labels = Labels::default();
            rests.push(prefix::peel(wrapper::unwrap(line), &mut labels));
            checked += usize::from(labels.mark.is_of_checker());
            pids.push(labels.pid.filter(|_| labels.mark == Mark::None));
        }
        let has_one_pid = pids.iter().all(|pid| pid.is_some() && *pid == pids[0]);
        let quorum = (lines.len() * AGREEMENT).div_ceil(100);
        // What repeats behind a checker's prefix is the layout of its reports, and the edge of a box is no prefix.
        let boxed =
            rests.iter().filter(|rest| rest.starts_with('|') && rest.trim_ascii_end().ends_with('|')).count();
        if checked >= quorum || boxed >= quorum {
            return Vec::new();
        }
        let wordings: BTreeSet<Vec<_>> = rests.iter().map(|rest| stable_words(rest).collect()).gather();
        let is_uniform = wordings.len() < DIFFERENT_LINES;
        let is_stamped =
            lines.iter().filter(|line| wrapper::timestamp(skip_blanks(line)).is_some()).count() >= quorum;
        let (mut columns, mut proposals, mut is_meaningful) = (Vec::new(), Vec::new(), false);
        while columns.len() < MOST_COLUMNS
            && let Some(column) = Column::agreed(&rests, quorum, &columns)
        {
            let has_word = |words: &[&str]| {
                rests.iter().any(|rest| words.iter().any(|it| word_at(rest).eq_ignore_ascii_case(it)))
            };
            let is_low_level = has_word(&LOW_LEVELS) && !matches!(column, Column::Id | Column::Field);
            if is_low_level || rests.iter().any(|rest| matches!(glog_level(word_at(rest)), Some(b'I' | b'W')))
            {
                break;
            }
            // A container runtime's `F` marks a full line.
            let is_after_stream = columns.iter().any(Column::is_stream);
            is_meaningful |= matches!(column, Column::Word(_) | Column::AnyWord)
                && has_word(&MEANINGFUL)
                && !(is_after_stream && columns.len() == 2);
            rests =
                rests.iter().filter_map(|rest| column.skip(rest).or(rest.is_empty().then_some(""))).collect();
            columns.push(column);
            let ends_in_stream =
                matches!(&columns[..], [stream, Column::Gap, _, Column::Gap] if stream.is_stream());
            let is_prose = matches!(&columns[..], [.., Column::Word(first), Column::Gap, Column::Word(_)] if !is_stream(first));
            if is_uniform && is_prose {
                break;
            }
            // The line numbers of `grep -Hn` would pass for ranks.
            if are_numbered(&rests) {
                continue;
            }
            let is_closed = match columns[..] {
                [.., Column::Tab] | [.., Column::Mark(':' | ']' | '|' | '│' | ')' | '>')] => true,
                [.., Column::Mark(':' | ']' | '|' | '│' | ')' | '>'), Column::Gap] => true,
                [.., Column::Word(_) | Column::Id, Column::Gap] if !is_uniform || ends_in_stream => false,
                _ => continue,
            };
            let is_mechanical =
                |column: &Column| matches!(column, Column::Id | Column::Tab | Column::Mark('[' | '|'));
            let stands_alone = rests.iter().any(|rest| rest.is_empty());
            if is_stamped || stands_alone || columns.iter().any(is_mechanical) || lines.len() >= MANY_LINES {
                let is_clear = is_closed || stands_alone || (is_stamped && rests.len() == lines.len());
                let is_host = columns == [Column::Id, Column::Mark(':'), Column::Gap] && !is_uniform;
                let is_plain = is_clear && !is_meaningful && (lines.len() >= MANY_LINES || is_host);
                let first_plain = proposals.iter().find(|proposal: &&Proposal| proposal.is_plain);
                let fallback = first_plain.map_or(0, |proposal| proposal.margin.columns.len());
                let margin = Self { columns: columns.clone(), is_outermost: false, fallback, has_one_pid };
                proposals.push(Proposal { margin, is_plain });
            }
        }
        proposals
    }
}

/// `grep -n` numbers lines as `srun` labels ranks, but ranks that speak in turn all say the same.
fn are_numbered(lines: &[&str]) -> bool {
    let parts: Option<Vec<_>> = lines
        .iter()
        .map(|line| line.split_once(':').and_then(|(number, text)| Some((number.parse::<u64>().ok()?, text))))
        .collect();
    let Some(parts) = parts.filter(|parts| parts.len() > 2) else { return false };
    parts.is_sorted_by(|earlier, later| earlier.0 < later.0)
        && parts.iter().any(|(_, text)| !text.starts_with(' '))
}

impl Column {
    /// The next column that at least `quorum` of `rests` have.
    fn agreed(rests: &[&str], quorum: usize, earlier: &[Self]) -> Option<Self> {
        let previous = earlier.last();
        let fits = |column: &Self| {
            let is_blank = |rest: &str| rest.is_empty() && matches!(column, Self::Gap | Self::Tab);
            rests.iter().filter(|rest| column.skip(rest).is_some() || is_blank(rest)).count() >= quorum
        };
        let field = matches!(previous, None | Some(Self::Tab)).then_some(Self::Field);
        // Whatever most lines have, one of the first few has.
        let own = rests.iter().filter_map(|rest| Self::at(rest)).take(rests.len().saturating_sub(quorum) + 1);
        // With nothing fixed before it, any word is just the start of the message.
        let any = earlier
            .iter()
            .any(|column| matches!(column, Self::Word(_) | Self::Id | Self::Field))
            .then_some(Self::AnyWord);
        // Other marks start a tool's own layout: a tag, a box, a trace.
        let starts_part = matches!(previous, None | Some(Self::Gap | Self::Tab | Self::Mark(':')));
        let may_stand =
            |column: &Self| !starts_part || !matches!(column, Self::Mark(mark) if !"[(|│".contains(*mark));
        field.into_iter().chain(own).chain(any).filter(may_stand).find(fits)
    }

    fn at(text: &str) -> Option<Self> {
        let word = word_at(text);
        Some(match text.chars().next()? {
            ' ' => Self::Gap,
            '\t' => Self::Tab,
            mark if word.is_empty() => Self::Mark(mark),
            _ if has_digit(word) => Self::Id,
            _ => Self::Word(word.into()),
        })
    }

    fn is_stream(&self) -> bool {
        matches!(self, Self::Word(word) if is_stream(word))
    }

    #[inline]
    fn skip<'a>(&self, text: &'a str) -> Option<&'a str> {
        let word_if = |fits: &dyn Fn(&str) -> bool| {
            let word = word_at(text);
            (!word.is_empty() && fits(word)).then(|| &text[word.len()..])
        };
        match self {
            Self::Word(own) => word_if(&|word| word == own || (is_stream(word) && is_stream(own))),
            Self::Id => word_if(&has_digit),
            Self::AnyWord => word_if(&|_| true),
            Self::Mark(mark) => text.strip_prefix(*mark),
            Self::Gap => Some(text.strip_prefix(' ')?.trim_start_matches(' ')),
            Self::Tab => text.strip_prefix('\t'),
            Self::Field => {
                let tab = text.bytes().take(FIELD_BYTES).position(|byte| byte == b'\t');
                // A blank line's last tab has been trimmed away.
                let end = tab.or(text.bytes().all(|byte| byte.is_ascii_digit()).then_some(text.len()))?;
                (end > 0).then(|| &text[end..])
            }
        }
    }
}

/// A name, a path or a number. A time of day is one word.
#[inline]
fn word_at(text: &str) -> &str {
    let bytes = text.as_bytes();
    let is_outside = |block: Block| {
        // `-`, `.` and `/` come just before the digits, and `@` before the capitals.
        let ranges =
            block.is_within(b'-', b'9').or(block.is_within(b'@', b'Z')).or(block.is_within(b'a', b'z'));
        ranges.or(block.is(b'_')).or(block.is(b'+')).not()
    };
    let mut from = 0;
    loop {
        let end = find_from(bytes, from, is_outside).unwrap_or(bytes.len());
        let [b'0'..=b'9', b':' | b',', b'0'..=b'9', ..] = bytes[end.saturating_sub(1)..] else {
            return &text[..end];
        };
        from = end + 1;
    }
}

#[inline]
fn has_digit(word: &str) -> bool {
    word.bytes().any(|byte| byte.is_ascii_digit())
}

fn is_stream(word: &str) -> bool {
    matches!(word, "stdout" | "stderr")
}

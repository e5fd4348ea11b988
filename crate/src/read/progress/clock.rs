//! When a line was printed, by its time stamp or by a progress bar's own clock.

use memchr::memchr_iter;

use crate::read::Moment;
use crate::text::tokens::glog_level;

const DAY: i64 = 86_400;
/// Ranks' clocks and their lines' order differ by less than this. A longer step back is midnight.
const JITTER: i64 = 600;
/// A stamp that ends within this is a prefix of its line.
const PREFIX_BYTES: usize = 40;
/// How much on each side of a clock may be its date: `Dec 25 `, `2026-12-25T`, ` CET 2026`.
const DATE_BYTES: usize = 11;
/// A clock after one of these is a length of time, and not the run's.
const NOT_STAMPS: [&str; 8] = ["eta", "remaining", "left", "took", "time", "duration", "estimated", "in"];
/// A date after one of these is a simulation's or a forecast.
const NOT_NOW: [&str; 7] = ["model time", "model date", "simulat", "valid ", "finish ", "ETA", "stimated"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Time {
    At(Moment),
    /// Seconds since midnight.
    OfDay(i64),
    /// Seconds since a progress bar began.
    OfBar(i64),
    /// Seconds that the line says have gone by, perhaps only since the last such line.
    Counted(i64),
}

impl Time {
    /// How many seconds after `other` it is, if they can be compared.
    pub fn since(self, other: Self) -> Option<i64> {
        match (self, other) {
            (Self::At(ours), Self::At(theirs)) => ours.since(theirs),
            // A bar that starts again counts on from the last.
            (Self::OfBar(ours), Self::OfBar(theirs)) => {
                Some(if ours <= theirs / 2 { ours } else { ours - theirs })
            }
            (Self::Counted(ours), Self::Counted(theirs)) => Some(ours.saturating_sub(theirs)),
            _ => Some((self.of_day()? - other.of_day()? + JITTER).rem_euclid(DAY) - JITTER),
        }
    }

    fn of_day(self) -> Option<i64> {
        match self {
            Self::At(Moment::Date { second, .. }) | Self::OfDay(second) => Some(second),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Stamp {
    pub time: Time,
    /// Where it ends if it is a prefix, and otherwise 0.
    pub prefix_end: usize,
}

/// Remembers the last date, since few lines bring a new one.
#[derive(Default)]
pub struct Clock {
    before: String,
    date: Option<Moment>,
}

impl Clock {
    pub fn read(&mut self, line: &str) -> Option<Stamp> {
        let bytes = line.as_bytes();
        let mut end = 0;
        for colon in memchr_iter(b':', bytes) {
            let start = colon - bytes[..colon].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
            if colon < end || !(1..=3).contains(&(colon - start)) {
                continue;
            }
            let mut seconds = line[start..colon].parse::<i64>().ok()?;
            end = colon;
            while let [b':', tens @ b'0'..=b'5', ones @ b'0'..=b'9', ..] = bytes[end..]
                && end - colon < 6
            {
                seconds = seconds * 60 + i64::from((tens - b'0') * 10 + ones - b'0');
                end += 3;
            }
            let is_in_bar = line[end..].starts_with('<')
                || (line[..start].ends_with("it [") && line[end..].starts_with(','));
            if end > colon && is_in_bar {
                return Some(Stamp { time: Time::OfBar(seconds), prefix_end: 0 });
            }
            if end - colon == 6
                && let Some(time) = self.time_of(line, start, end, seconds)
            {
                let has_values = line[..start].contains('=') || line[..start].contains('.');
                let is_prefix = end <= PREFIX_BYTES && !has_values && starts_with_date(&line[..start]);
                let fraction = bytes[end..].iter().take_while(|byte| b"0123456789.,".contains(byte)).count();
                return Some(Stamp { time, prefix_end: if is_prefix { end + fraction } else { 0 } });
            }
        }
        None
    }

    fn time_of(&mut self, line: &str, start: usize, end: usize, second: i64) -> Option<Time> {
        let words = line[..start].trim_end_matches([' ', ':', '=', '[', '(']);
        let word = &words[words.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len()..];
        let near = line.floor_char_boundary(start.saturating_sub(DATE_BYTES));
        let has_elapsed = |text: &str| text.contains("lapsed");
        if has_elapsed(word) || (word.eq_ignore_ascii_case("time") && has_elapsed(words)) {
            return Some(Time::Counted(second));
        }
        if second >= DAY || NOT_STAMPS.iter().any(|known| word.eq_ignore_ascii_case(known)) {
            return None;
        }
        if self.before != line[near..start] {
            line[near..start].clone_into(&mut self.before);
            self.date = Moment::date_in(&line[near..line.ceil_char_boundary(end + DATE_BYTES)])
                .or_else(|| glog_date(words));
        }
        if self.date.is_some() && is_not_now(&line[..near]) {
            return None;
        }
        let second = match line[end..].get(..3) {
            Some(" PM" | " pm") => second % (DAY / 2) + DAY / 2,
            Some(" AM" | " am") => second % (DAY / 2),
            _ => second,
        };
        Some(match self.date {
            Some(Moment::Date { year, month, day, .. }) => {
                Time::At(Moment::Date { year, month, day, second })
            }
            // Python writes a length of time with a single digit for the hours.
            _ if end - start < "00:00:00".len() => Time::Counted(second),
            _ => Time::OfDay(second),
        })
    }
}

/// That of the `I0304` at the end of `words`.
fn glog_date(words: &str) -> Option<Moment> {
    let word = words.get(words.len().checked_sub("I0304".len())?..)?;
    glog_level(word)?;
    let date: i64 = word[1..].parse().ok()?;
    Some(Moment::Date { year: None, month: date / 100, day: date % 100, second: 0 })
}

/// Whether a date that follows `text` is not when the line was printed.
fn is_not_now(text: &str) -> bool {
    // A program's own `time` or `date` comes after its counter or a label, and a logger's before them.
    let is_value = (text.ends_with("time ") || text.ends_with("date ")) && text.len() > "time ".len();
    is_value || NOT_NOW.iter().any(|words| text.contains(words))
}

/// Whether all the digits in `text`, which comes before a clock, may be a date's.
fn starts_with_date(text: &str) -> bool {
    let is_counter =
        |word: &str| ["step", "iter", "epoch"].iter().any(|it| word.to_ascii_lowercase().contains(it));
    let has_lone_number =
        text.split_ascii_whitespace().any(|word| word.bytes().all(|byte| byte.is_ascii_digit()));
    let names_a_day = || Moment::date_in(&format!("{text}00:00:00")).is_some();
    !text.contains(|c: char| c.is_ascii_digit()) || (!is_counter(text) && (!has_lone_number || names_a_day()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gap(earlier: &str, later: &str) -> Option<i64> {
        let mut clock = Clock::default();
        let earlier = clock.read(earlier)?.time;
        clock.read(later)?.time.since(earlier)
    }

    #[test]
    fn measures_the_time_between_lines() {
        assert_eq!(gap("2026-12-25T20:43:42 step 1", "2026/12/27 20:43:43,120 step 2"), Some(2 * DAY + 1));
        assert_eq!(gap("I1225 23:59:58.5 train.py:12] a", "I1226 00:00:03.1 train.py:12] a"), Some(5));
        assert_eq!(gap("4/9 [00:45<00:55, 2it/s]", "5/9 [1:00:45<00:55, 2it/s]"), Some(3600));
        assert_eq!(gap("eta: 01:00:00 elapsed 00:00:10", "eta: 00:59:00 elapsed 00:01:10"), Some(60));
        assert_eq!(gap("I0304 10:00:00.5 a", "I0305 10:00:09.5 a"), Some(DAY + 9));
        assert_eq!(gap("11:59:00 AM a", "12:01:00 PM a"), Some(120));
        assert_eq!(gap("01:00:00 PM a", "14:00:00 a"), Some(3600));
    }

    #[test]
    fn a_forecast_or_a_simulated_date_is_no_stamp() {
        for line in [
            "step 1 ETA 01:00:00",
            "step 100, will finish Wed Mar  4 10:30:01 2026",
            "Timing for main: time 2026-03-01_00:01:00 on domain 1",
            "Time step: 3 model time: 2026-03-01 00:06:00.000",
            "step 1 date 2026-03-01 00:10:00 cfl = 0.3",
        ] {
            assert!(Clock::default().read(line).is_none(), "{line}");
        }
    }
}

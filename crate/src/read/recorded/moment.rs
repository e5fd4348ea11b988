//! When a line says that it was written.

use std::sync::LazyLock;

use crate::pattern::Pattern;
use crate::text::MONTHS;

const DAY_SECONDS: i64 = 86_400;
/// Any year will do to compare two dates that have none, if it has a 29 February.
const LEAP_YEAR: i64 = 2000;

/// `2024-03-04T10:11:12`, `Mon Mar  4 10:11:12 2024`, and the journal's `Mar 04 10:11:12`.
static DATE: LazyLock<Pattern> = LazyLock::new(|| {
    let iso = r"(?<year>\d{4})[-/](?<month>\d\d)[-/](?<day>\d\d)[T _](?<clock>\d\d:\d\d:\d\d)";
    let named = r"(?<day2>\d\d?) (?<clock2>\d\d:\d\d:\d\d)(?:(?: [A-Z]{2,5})? (?<year2>\d{4})\b)?";
    Pattern::new(&format!("{iso}|(?<month2>{}) +{named}", MONTHS.map(|name| &name[..3]).join("|")))
});
static UPTIME: LazyLock<Pattern> = LazyLock::new(|| Pattern::new(r"\[ *(\d{1,8})\.\d+\]"));

/// A time zone is left out, since few lines have one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Moment {
    Date {
        year: Option<i64>,
        month: i64,
        day: i64,
        second: i64,
    },
    /// Seconds since the node started.
    Uptime(i64),
}

impl Moment {
    /// The first date in `text`.
    pub fn date_in(text: &str) -> Option<Self> {
        let (mut year, mut month, mut day, mut second) = (None, 0, 0, 0);
        for (name, value) in DATE.fields(text)? {
            match name {
                "year" => year = value.parse().ok(),
                "month" => {
                    month = value
                        .parse()
                        .ok()
                        .or_else(|| (1..).zip(MONTHS).find(|it| it.1.starts_with(value)).map(|it| it.0))?
                }
                "day" => day = value.parse().ok()?,
                _ => {
                    second = value
                        .split(':')
                        .try_fold(0, |sum, part| Some(sum * 60 + part.parse::<i64>().ok()?))?
                }
            }
        }
        Some(Self::Date { year, month, day, second })
    }

    pub fn uptime_in(text: &str) -> Option<Self> {
        UPTIME.groups(text)?.get(1)?.parse().ok().map(Self::Uptime)
    }

    /// How many seconds after `other` it is, if they are on one kind of clock. A missing year is the nearest.
    pub fn since(self, other: Self) -> Option<i64> {
        match (self, other) {
            (Self::Uptime(ours), Self::Uptime(theirs)) => Some(ours - theirs),
            (Self::Date { year: ours, .. }, Self::Date { year: theirs, .. }) => {
                let year = theirs.or(ours).unwrap_or(LEAP_YEAR);
                let gaps = (year - 1..=year + 1).flat_map(|guess| {
                    [self.seconds(guess) - other.seconds(year), self.seconds(year) - other.seconds(guess)]
                });
                gaps.min_by_key(|gap| gap.abs())
            }
            _ => None,
        }
    }

    /// On a scale of its own. `assumed_year` stands in for a missing one.
    pub fn seconds(self, assumed_year: i64) -> i64 {
        match self {
            Self::Uptime(seconds) => seconds,
            Self::Date { year, month, day, second } => {
                // Years start in March here, so that a leap day is the last of its year.
                let (year, month) = (year.unwrap_or(assumed_year) - i64::from(month < 3), (month + 9) % 12);
                let days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day;
                days * DAY_SECONDS + second
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compares_dates_however_they_are_written() {
        let gap = |later, earlier| Moment::date_in(later).unwrap().since(Moment::date_in(earlier).unwrap());
        assert_eq!(gap("[Mon Mar  4 10:11:12 2024]", "AT 2024-03-04T10:11:10 ***"), Some(2));
        assert_eq!(gap("2023-03-01 00:00:00", "2023-02-28 00:00:00"), Some(DAY_SECONDS));
        assert_eq!(gap("2024-03-01 00:00:00", "2024-02-28 00:00:00"), Some(2 * DAY_SECONDS));
        assert_eq!(gap("Jan 01 00:00:05 n7 kernel:", "2023-12-31T23:59:55"), Some(10));
        assert_eq!(gap("2024-01-01T00:00:05", "Dec 31 23:59:55 n7 kernel:"), Some(10));
        assert_eq!(gap("Sat Mar  4 10:00:00 CET 2023", "2024-03-04T10:00:00"), Some(-366 * DAY_SECONDS));
        assert_eq!(Moment::Uptime(5).since(Moment::date_in("Mar 04 10:11:12").unwrap()), None);
    }
}

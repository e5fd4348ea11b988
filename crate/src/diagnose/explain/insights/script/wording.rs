//! Sizes and times, for people and for schedulers.

use crate::read::script::Scheduler;
use crate::text::counted;

pub const MB: u64 = 1 << 20;
pub const GB: u64 = 1 << 30;

/// `8 GB`, `1.9 GB`, `977 MB`. As with schedulers, these are powers of two.
pub fn size(bytes: u64) -> String {
    let units = [("TB", 1 << 40), ("GB", GB), ("MB", MB), ("kB", 1 << 10)];
    let Some((name, unit)) = units.into_iter().find(|(_, unit)| bytes >= *unit) else {
        return counted(bytes, "byte");
    };
    let tenths = (u128::from(bytes) * 10 + u128::from(unit / 2)) / u128::from(unit);
    if tenths >= 100 || tenths % 10 == 0 {
        format!("{} {name}", (tenths + 5) / 10)
    } else {
        format!("{}.{} {name}", tenths / 10, tenths % 10)
    }
}

/// At least `bytes`, as a directive's value.
pub fn size_value(bytes: u64, scheduler: Scheduler) -> String {
    let is_round = bytes.is_multiple_of(GB) || bytes > 16 * GB;
    let (number, unit) = if is_round { (bytes.div_ceil(GB), "G") } else { (bytes.div_ceil(MB), "M") };
    match scheduler {
        Scheduler::Slurm => format!("{number}{unit}"),
        Scheduler::Pbs => format!("{number}{}b", unit.to_ascii_lowercase()),
        Scheduler::Lsf => format!("{number}{unit}B"),
    }
}

/// `2 days`, `1 hour 30 minutes`.
pub fn duration(seconds: u64) -> String {
    let parts = [
        (seconds / 86_400, "day"),
        (seconds / 3600 % 24, "hour"),
        (seconds / 60 % 60, "minute"),
        (seconds % 60, "second"),
    ];
    let said = parts.into_iter().filter(|(count, _)| *count > 0).map(|(count, unit)| counted(count, unit));
    said.collect::<Vec<_>>().join(" ")
}

pub fn time_value(seconds: u64, scheduler: Scheduler) -> String {
    let minutes = seconds.div_ceil(60);
    let (hours, minutes) = (minutes / 60, minutes % 60);
    match scheduler {
        Scheduler::Slurm if hours >= 48 => format!("{}-{:02}:{minutes:02}:00", hours / 24, hours % 24),
        Scheduler::Slurm | Scheduler::Pbs => format!("{hours:02}:{minutes:02}:00"),
        Scheduler::Lsf => format!("{hours}:{minutes:02}"),
    }
}

/// `text` with a capital letter, as it may start with a place.
pub fn sentence(text: &str) -> String {
    let mut text = text.to_owned();
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writes_sizes_and_times() {
        assert_eq!(
            [8 * GB, 1_000_000 << 10, 1946 * MB, 4].map(size),
            ["8 GB", "977 MB", "1.9 GB", "4 bytes"]
        );
        assert_eq!(Scheduler::ALL.map(|it| size_value(1500 * MB, it)), ["1500M", "1500mb", "1500MB"]);
        assert_eq!(Scheduler::ALL.map(|it| time_value(180_000, it)), ["2-02:00:00", "50:00:00", "50:00"]);
        assert_eq!(duration(5400), "1 hour 30 minutes");
    }
}

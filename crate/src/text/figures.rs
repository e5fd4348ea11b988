//! Measured values and lengths of time, as a person would say them.

use super::counted;

/// A whole number as it is, and any other in three digits: `1200`, `1.44`, `7.09e22`.
pub fn figure(value: f64) -> String {
    if value.fract() == 0.0 && value.abs() < 1e10 {
        return format!("{}", value as i64);
    }
    let digits = if (1e3..1e6).contains(&value.abs()) { value.abs().log10() as usize } else { 2 };
    let rounded: f64 = format!("{value:.digits$e}").parse().unwrap_or(value);
    if (1e-3..1e6).contains(&rounded.abs()) { format!("{rounded}") } else { format!("{rounded:e}") }
}

/// `87 s`, `5 minutes`, `3.5 hours`, `12 days`.
pub fn rough_duration(seconds: u64) -> String {
    let (unit, name) = match seconds {
        0..120 => return format!("{seconds} s"),
        120..7170 => return counted((seconds + 30) / 60, "minute"),
        7170..172_800 => (3600, "hour"),
        _ => (86_400, "day"),
    };
    match seconds.saturating_add(unit / 20) / (unit / 10) {
        tenths if tenths < 100 && tenths % 10 > 0 => format!("{}.{} {name}s", tenths / 10, tenths % 10),
        tenths => counted((tenths + 5) / 10, name),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounds_as_people_do() {
        let values = [1200.0, 1.44, -6.773_368, 7.094_867e22, 12_345.6, 2.5e-7, 0.0];
        assert_eq!(values.map(figure), ["1200", "1.44", "-6.77", "7.09e22", "12346", "2.5e-7", "0"]);
        let times = [87, 299, 7200, 12_600, 1_036_800];
        assert_eq!(times.map(rough_duration), ["87 s", "5 minutes", "2 hours", "3.5 hours", "12 days"]);
    }
}

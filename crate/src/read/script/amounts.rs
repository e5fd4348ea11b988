//! Sizes and times, as schedulers and Java write them.

/// `4G`, `4gb` or `512m`, in bytes. A bare number is in `bare_unit`, if that is known.
pub fn size(text: &str, bare_unit: Option<u64>) -> Option<u64> {
    let (digits, suffix) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let unit = match suffix.to_ascii_lowercase().as_str() {
        "" => bare_unit?,
        "b" => 1,
        "k" | "kb" => 1 << 10,
        "m" | "mb" => 1 << 20,
        "g" | "gb" => 1 << 30,
        "t" | "tb" => 1 << 40,
        _ => return None,
    };
    digits.parse::<u64>().ok()?.checked_mul(unit)
}

/// `M`, `M:S`, `H:M:S`, `D-H`, `D-H:M` or `D-H:M:S`, in seconds.
pub fn slurm_time(text: &str) -> Option<u64> {
    let Some((days, clock)) = text.split_once('-') else {
        return if text.contains(':') { pbs_time(text) } else { seconds(text.split(':'), &[60]) };
    };
    seconds([days].into_iter().chain(clock.split(':')), &[86_400, 3600, 60, 1])
}

/// `[[H:]M:]S`, in seconds.
pub fn pbs_time(text: &str) -> Option<u64> {
    seconds(text.rsplit(':'), &[1, 60, 3600])
}

/// `[H:]M`, in seconds.
pub fn lsf_time(text: &str) -> Option<u64> {
    seconds(text.rsplit(':'), &[60, 3600])
}

fn seconds<'a>(fields: impl Iterator<Item = &'a str>, units: &[u64]) -> Option<u64> {
    let mut sum = 0;
    for (index, field) in fields.enumerate() {
        sum += u64::from(field.parse::<u32>().ok()?) * units.get(index)?;
    }
    Some(sum)
}

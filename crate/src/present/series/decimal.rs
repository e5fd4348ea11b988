//! Writes a value of any size for people.

/// Below this a value is written out, and no whole digit is rounded away: it may be a counter.
const PLAIN_BELOW: f64 = 1e10;
const LEAST_PLAIN_EXPONENT: i32 = -4;

/// `-4.616`, `12,500`, `7.095e22`: at most `digits` significant digits, and no zeros at the end.
pub fn decimal(value: f64, digits: usize) -> String {
    let text = scientific(value.abs(), digits);
    let Some((mantissa, exponent)) = text.split_once('e') else { return text };
    let mantissa = mantissa.trim_end_matches('0').trim_end_matches('.');
    let exponent: i32 = exponent.parse().unwrap_or(0);
    let mut written = String::from(if value < 0.0 { "-" } else { "" });
    if value.abs() >= PLAIN_BELOW || exponent < LEAST_PLAIN_EXPONENT {
        return format!("{written}{mantissa}e{exponent}");
    }
    let mut rest = mantissa.chars().filter(char::is_ascii_digit).peekable();
    let mut power = exponent.max(0);
    while power >= 0 || rest.peek().is_some() {
        if power == -1 {
            written.push('.');
        }
        written.push(if power > exponent { '0' } else { rest.next().unwrap_or('0') });
        if power > 0 && power % 3 == 0 {
            written.push(',');
        }
        power -= 1;
    }
    written
}

/// The value that [`decimal`] writes.
pub fn rounded(value: f64, digits: usize) -> f64 {
    match scientific(value, digits).parse::<f64>() {
        Ok(near) if near.is_finite() => near,
        _ => value,
    }
}

fn scientific(value: f64, digits: usize) -> String {
    let whole_digits = if value.abs() < PLAIN_BELOW { value.abs().log10() as usize + 1 } else { 1 };
    format!("{value:.*e}", digits.max(whole_digits) - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writes_values_of_any_size() {
        let written =
            [0.0, -0.0, 1.44, -4.615_868, 100.0, 1_234_567.8, 0.000_25, 2.5e-5, 7.094_867e22, 999.99]
                .map(|value| decimal(value, 4));
        assert_eq!(
            written,
            ["0", "0", "1.44", "-4.616", "100", "1,234,568", "0.00025", "2.5e-5", "7.095e22", "1,000"]
        );
    }

    #[test]
    fn the_largest_value_is_not_rounded_to_infinity() {
        assert_eq!([rounded(f64::MAX, 4), rounded(-4.615_868, 4)], [f64::MAX, -4.616]);
    }
}

//! Numbers as logs write them.

use super::token::is_integer;

/// People choose numbers of no more significant digits.
const ROUND_DIGITS: usize = 3;

/// How two numbers look, and how far apart they are.
#[derive(Clone, Copy)]
pub struct Numbers {
    pub is_whole: bool,
    pub is_round: bool,
    /// The larger by the smaller.
    pub ratio: f64,
}

impl Numbers {
    /// `None` if they are one number, written in two ways.
    pub fn of(old: &str, new: &str) -> Option<Self> {
        let (old, new) = (&ungrouped(old), &ungrouped(new));
        let ratio = match (number(old), number(new)) {
            (Some(before), Some(now)) if before == now && unit(old) == unit(new) => return None,
            (Some(before), Some(now)) => (before / now).abs().max((now / before).abs()),
            _ => 1.0,
        };
        Some(Self {
            is_whole: is_integer(old) && is_integer(new),
            is_round: is_round(old) && is_round(new),
            ratio,
        })
    }
}

/// How many `0,2-3` names.
pub fn list_length(list: &str) -> u32 {
    let length = |item: &str| {
        let (first, last) = item.split_once('-')?;
        last.parse::<u32>().ok()?.checked_sub(first.parse().ok()?)?.checked_add(1)
    };
    list.split(',').map(|item| length(item).unwrap_or(1)).fold(0, u32::saturating_add)
}

pub fn unit(text: &str) -> &str {
    &text[text.trim_end_matches(|c: char| !c.is_ascii_digit()).len()..]
}

pub fn number(text: &str) -> Option<f64> {
    ungrouped(&text[..text.len() - unit(text).len()]).replace(['d', 'D'], "e").parse().ok()
}

/// `1,200,000` without its commas. A list keeps them.
fn ungrouped(text: &str) -> String {
    let is_thousands = |group: &str| group.bytes().take_while(u8::is_ascii_digit).count() == 3;
    if text.split(',').skip(1).all(is_thousands) { text.replace(',', "") } else { text.to_owned() }
}

fn is_round(text: &str) -> bool {
    let mantissa = text.split(['e', 'E', 'd', 'D']).next().unwrap_or(text);
    let digits: String = mantissa.chars().filter(char::is_ascii_digit).collect();
    let is_power_of_two = text.parse().is_ok_and(u64::is_power_of_two);
    !digits.is_empty() && (digits.trim_matches('0').len() <= ROUND_DIGITS || is_power_of_two)
}

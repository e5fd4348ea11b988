//! Derives a rule's triggers from its pattern: literals of which every match holds at least one.

use std::iter::Peekable;
use std::str::Chars;

/// `None` if the pattern has no literal of `least` bytes, or ignores case.
pub fn required_literals(pattern: &str, least: usize) -> Option<Vec<String>> {
    let flags = pattern.split("(?").skip(1).map(|rest| rest.split([':', ')', '<', 'P']).next().unwrap_or(""));
    if flags.into_iter().any(|flags| flags.contains(['i', 'x'])) {
        return None;
    }
    Some(alternation(&mut pattern.chars().peekable())).filter(|literals| shortest(literals) >= least)
}

fn shortest(literals: &[String]) -> usize {
    literals.iter().map(String::len).min().unwrap_or(0)
}

/// Reads up to the end of the enclosing group.
fn alternation(chars: &mut Peekable<Chars<'_>>) -> Vec<String> {
    let mut literals = branch(chars);
    while chars.next() == Some('|') {
        literals.extend(branch(chars));
    }
    literals
}

fn branch(chars: &mut Peekable<Chars<'_>>) -> Vec<String> {
    let (mut candidates, mut run) = (Vec::new(), String::new());
    while let Some(c) = chars.next_if(|c| !matches!(c, '|' | ')')) {
        let (mut literal, mut group) = (None, None);
        match c {
            '(' => {
                if chars.next_if_eq(&'?').is_some() {
                    while chars.next_if(|c| !matches!(c, ':' | '>' | ')')).is_some() {}
                    chars.next_if(|c| *c != ')');
                }
                group = Some(alternation(chars));
            }
            '[' => skip_class(chars),
            '\\' => match chars.next() {
                // A numeric escape's digits are not literal text.
                Some('x' | 'u' | 'U') => {
                    while chars.next_if(|c| c.is_ascii_hexdigit() || "{}".contains(*c)).is_some() {}
                }
                escaped => literal = escaped.filter(|c| c.is_ascii_punctuation() && !"<>".contains(*c)),
            },
            '.' | '^' | '$' => {}
            c => literal = Some(c),
        }
        let repeat = read_repeat(chars);
        if matches!(repeat, None | Some('+')) {
            run.extend(literal);
            candidates.extend(group);
        }
        if literal.is_none() || repeat.is_some() {
            candidates.push(vec![std::mem::take(&mut run)]);
        }
    }
    candidates.push(vec![run]);
    candidates.into_iter().max_by_key(|literals| shortest(literals)).unwrap_or_default()
}

/// `+` if what precedes comes once or more, and another sign if it need not come at all. Repeats may be stacked.
fn read_repeat(chars: &mut Peekable<Chars<'_>>) -> Option<char> {
    let mut repeat = None;
    while let Some(sign) = chars.next_if(|c| "?*+{".contains(*c)) {
        if sign == '{' {
            chars.find(|c| *c == '}');
        }
        chars.next_if_eq(&'?');
        repeat = repeat.filter(|&inner| inner != '+').or(Some(sign));
    }
    repeat
}

fn skip_class(chars: &mut Peekable<Chars<'_>>) {
    chars.next_if_eq(&'^');
    chars.next_if_eq(&']');
    while let Some(c) = chars.next().filter(|c| *c != ']') {
        match c {
            '\\' => _ = chars.next(),
            '[' if chars.peek() == Some(&':') => _ = chars.find(|c| *c == ']'),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::required_literals;

    #[test]
    fn takes_only_what_every_match_holds() {
        for (pattern, expected) in [
            (r"SITE-FS: project \w+ was purged", Some("SITE-FS: project ")),
            (r"quotas? hit", Some("quota")),
            (r"(?:disk is full|quota exceeded) on \d+", Some("disk is full|quota exceeded")),
            (r"(?:a long optional part)? (?<n>lost\.node)[)|]", Some("lost.node")),
            (r"failure\d{2}{100000}", Some("failure")),
            (r"failures+*", Some("failure")),
            (r"failure|\d+", None),
            (r"(?i)failure", None),
        ] {
            assert_eq!(
                required_literals(pattern, 5).map(|all| all.join("|")).as_deref(),
                expected,
                "{pattern}"
            );
        }
    }
}

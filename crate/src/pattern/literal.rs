//! Derives a pattern's literals at run time. The build script compiles this file too, and stores a pack's required
//! literals only where a full syntax tree gives others.

use std::iter::Peekable;
use std::str::Chars;

use super::compiled::{Compiled, are_triggers, shortest};

/// What every match of a pattern, or of a part of one, has. An empty literal stands for "nothing certain".
struct Literals {
    /// It holds one of these.
    required: Vec<String>,
    /// It starts with one of these.
    leading: Vec<String>,
}

/// `source` with its literals. One that ignores case or blanks gets none.
pub fn compile(source: &str) -> Compiled {
    compile_avoiding(source, &[])
}

/// The same, but a trigger that is not among the `common` ones is preferred to a longer one that is.
pub fn compile_avoiding(source: &str, common: &[String]) -> Compiled {
    Compiled { source: source.to_owned(), required: literals_of(source, common).required }
}

/// Literals with one of which every match starts. Empty if nothing is certain.
pub fn leading(source: &str) -> Vec<String> {
    literals_of(source, &[]).leading
}

fn literals_of(source: &str, common: &[String]) -> Literals {
    let mut flags =
        source.split("(?").skip(1).map(|rest| rest.split([':', ')', '<', 'P']).next().unwrap_or(""));
    let is_literal = !flags.any(|flags| flags.contains(['i', 'x']));
    let Literals { required, leading } = alternation(&mut source.chars().peekable(), common);
    let if_certain =
        |literals: Vec<String>| if is_literal && shortest(&literals) > 0 { literals } else { Vec::new() };
    Literals { required: if_certain(required), leading: if_certain(leading) }
}

/// Reads up to the end of the enclosing group.
fn alternation(chars: &mut Peekable<Chars<'_>>, common: &[String]) -> Literals {
    let mut all = branch(chars, common);
    while chars.next() == Some('|') {
        let Literals { required, leading } = branch(chars, common);
        all.required.extend(required);
        all.leading.extend(leading);
    }
    all
}

fn branch(chars: &mut Peekable<Chars<'_>>, common: &[String]) -> Literals {
    let (mut candidates, mut run, mut leading) = (Vec::new(), String::new(), None);
    while let Some(c) = chars.next_if(|c| !matches!(c, '|' | ')')) {
        let (mut literal, mut group) = (None, None);
        match c {
            '(' => {
                if chars.next_if_eq(&'?').is_some() {
                    while chars.next_if(|c| !matches!(c, ':' | '>' | ')')).is_some() {}
                    chars.next_if(|c| *c != ')');
                }
                group = Some(alternation(chars, common));
            }
            '[' => skip_class(chars),
            '\\' => match chars.next() {
                // A numeric escape's digits are not literal text.
                Some('x' | 'u' | 'U') if chars.peek() == Some(&'{') => _ = chars.find(|c| *c == '}'),
                Some('x') => _ = chars.nth(1),
                Some('u') => _ = chars.nth(3),
                Some('U') => _ = chars.nth(7),
                escaped => literal = escaped.filter(|c| c.is_ascii_punctuation() && !"<>".contains(*c)),
            },
            '.' | '^' | '$' => {}
            c => literal = Some(c),
        }
        let repeat = read_repeat(chars);
        if matches!(repeat, None | Some('+')) {
            run.extend(literal);
            if let Some(group) = group {
                leading = leading.or(run.is_empty().then_some(group.leading));
                candidates.push(group.required);
            }
        }
        if literal.is_none() || repeat.is_some() {
            leading.get_or_insert_with(|| vec![run.clone()]);
            candidates.push(vec![std::mem::take(&mut run)]);
        }
    }
    let leading = leading.unwrap_or_else(|| vec![run.clone()]);
    candidates.push(vec![run]);
    let is_apart =
        |literals: &[String]| are_triggers(literals) && !literals.iter().any(|it| common.contains(it));
    Literals {
        required: candidates
            .into_iter()
            .max_by_key(|literals| (is_apart(literals), shortest(literals)))
            .unwrap_or_default(),
        leading,
    }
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
    use super::*;

    #[test]
    fn knows_how_a_match_starts() {
        for (pattern, expected) in [
            (r"quotas? hit|disk (?:is )?full", Some("quota|disk ")),
            (r"(?<what>read|write) failed", Some("read|write")),
            (r"(?:re)?try failed", None),
            (r"failure|\d+ lost", None),
        ] {
            assert_eq!(leading(pattern).join("|"), expected.unwrap_or_default(), "{pattern}");
        }
    }

    #[test]
    fn takes_only_what_every_match_holds() {
        for (pattern, expected) in [
            (r"SITE-FS: project \w+ was purged", Some("SITE-FS: project ")),
            (r"quotas? hit", Some("quota")),
            (r"(?:disk is full|quota exceeded) on \d+", Some("disk is full|quota exceeded")),
            (r"(?:a long optional part)? (?<n>lost\.node)[)|]", Some("lost.node")),
            (r"failure\d{2}{100000}", Some("failure")),
            (r"\x20{1,3}failure", Some("failure")),
            (r"\u{20}{1,3}\x20dead link", Some("dead link")),
            (r"failures+*", Some("failure")),
            (r"failure|\d+", None),
            (r"(?i)failure", None),
        ] {
            assert_eq!(compile(pattern).required.join("|"), expected.unwrap_or_default(), "{pattern}");
        }
    }
}

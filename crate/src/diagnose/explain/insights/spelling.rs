//! A rejected word that is a letter or two away from one that the pack knows.

use super::{Remark, Statement, Subject};
use crate::diagnose::explain::edit::Edit;
use crate::diagnose::explain::listing::{spot_of, tokens};
use crate::diagnose::explain::place::Place;
use crate::knowledge::{Rejects, Setting};
use crate::report::{Confidence, Step};
use crate::text::{Order, code, fill};

/// A shorter word is near too many others.
const SHORTEST_WORD: usize = 4;
/// From this length on, a word may have two mistakes.
const LONG_WORD: usize = 8;
const LONGEST_WORD: usize = 64;

/// A word that may be the rejected one, and the line that it is on.
struct Suspect<'a> {
    word: &'a str,
    place: Option<Place<'a>>,
}

pub fn remarks(subject: &Subject<'_>) -> Vec<Remark> {
    let Some(rejects) = &subject.case.rule().meaning.rejects else { return Vec::new() };
    let lists = &subject.diagnosis.knowledge.tables.keywords;
    let own_name = rejects.among.as_ref().and_then(|name| fill(name, |fact| subject.fact(fact)));
    let Some(list) = own_name.and_then(|name| lists.get(&name.to_ascii_lowercase())) else {
        return Vec::new();
    };
    let unknown = suspects(subject, rejects).into_iter().filter(|it| !has(list, it.word, rejects));
    let mut each =
        unknown.filter_map(|it| misplaced(subject, &it, rejects).or_else(|| misspelt(subject, &it, list)));
    each.next().unwrap_or_default()
}

fn suspects<'a>(subject: &Subject<'a>, rejects: &Rejects) -> Vec<Suspect<'a>> {
    let (event, place) = (subject.event(), subject.place);
    if let Some(fact) = &rejects.word {
        let word =
            event.fact(fact).and_then(|it| if rejects.versioned { it.split('/').next() } else { Some(it) });
        return Vec::from_iter(word.map(|word| Suspect { word, place }));
    }
    // Fortran notices a bad name only when it reads on, so it may quote the line after it.
    let before = place.and_then(|Place { document, line }| {
        let number = line? - 1;
        Some((document.line(number)?, Some(Place::new(document, number))))
    });
    let lines = [(event.text(), place)].into_iter().chain(before);
    lines.flat_map(|(line, place)| assigned_names(line).map(move |word| Suspect { word, place })).collect()
}

/// The `a` and `b` of `a = 1, b(2) = 3`.
fn assigned_names(line: &str) -> impl Iterator<Item = &str> {
    let code = line.split('!').next().unwrap_or(line);
    code.rsplit_once('=').into_iter().flat_map(|(targets, _)| targets.split('=')).filter_map(|target| {
        let target = target.trim_end();
        let unindexed = if target.ends_with(')') { target.rsplit_once('(')?.0 } else { target };
        tokens(unindexed).last()
    })
}

fn has(list: &str, word: &str, rejects: &Rejects) -> bool {
    list.split_whitespace()
        .any(|known| if rejects.exact { known == word } else { loose(known) == loose(word) })
}

fn loose(word: &str) -> String {
    word.to_ascii_lowercase().replace(['-', '_'], "")
}

/// A word of another of the program's sections.
fn misplaced(subject: &Subject<'_>, suspect: &Suspect<'_>, rejects: &Rejects) -> Option<Vec<Remark>> {
    if rejects.word.is_some() {
        return None;
    }
    let (family, _) = rejects.among.as_ref()?.split_once('{')?;
    let mut lists = subject.diagnosis.knowledge.tables.keywords.iter();
    let (name, _) =
        lists.find(|(name, list)| name.starts_with(family) && has(list, suspect.word, rejects))?;
    let (word, section) = (code(suspect.word), code(&format!("&{}", &name[family.len()..])));
    let cause = Statement::new(
        "keyword-misplaced",
        "{word} is a variable of {section}, not of this namelist.",
        &[("word", &word), ("section", &section)],
    );
    let text = format!("Move {word} into {section}.");
    let step = match suspect.place {
        Some(place) => place.step(text, &[]),
        None => Step { text, ..Step::default() },
    };
    let cause = cause.likely(subject.own_lines()).citing(suspect.place);
    Some(vec![Remark::Settled(cause), Remark::Step(step), Remark::Done(Setting::Spelling)])
}

fn misspelt(subject: &Subject<'_>, suspect: &Suspect<'_>, list: &str) -> Option<Vec<Remark>> {
    let (meant, confidence) = nearest(suspect.word, list)?;
    let (wrong, right) = (code(suspect.word), code(meant));
    let cause = Statement::new(
        "near-spelling",
        "{wrong} looks like a misspelling of {right}.",
        &[("wrong", &wrong), ("right", &right)],
    );
    let spot =
        suspect.place.and_then(|place| Some((place, spot_of(suspect.word, place.document, place.line?)?)));
    let cause =
        cause.rests_on(subject.own_lines(), confidence).citing(spot.as_ref().map(|(place, _)| *place));
    let step = match spot {
        Some((place, spot)) => place
            .step(format!("Change {wrong} to {right} on {place}."), &[Edit::Replace(spot, meant.to_owned())]),
        None => Step { text: format!("Change {wrong} to {right}."), ..Step::default() },
    };
    Some(if confidence == Confidence::Likely {
        vec![Remark::Settled(cause), Remark::Step(step), Remark::Done(Setting::Spelling)]
    } else {
        let text = format!("If {right} is what you meant: {}", step.text.replacen("Change", "change", 1));
        vec![Remark::Hint(cause), Remark::Step(Step { text, ..step })]
    })
}

/// The one word of `list` that is nearest, if it is near enough.
fn nearest<'a>(word: &str, list: &'a str) -> Option<(&'a str, Confidence)> {
    if !word.is_ascii() || !(SHORTEST_WORD..=LONGEST_WORD).contains(&word.len()) {
        return None;
    }
    let typed = loose(word);
    // `pull-coord2-k` and `python2` are words of their own.
    let unnumbered = |word: &str| loose(word).replace(|c: char| c.is_ascii_digit(), "");
    if list.split_whitespace().any(|known| loose(known) != typed && unnumbered(known) == unnumbered(word)) {
        return None;
    }
    // Styles such as `lj/cut/coul/dsf` come in families whose members differ in two letters.
    let most = if word.len() >= LONG_WORD && !word.contains('/') { 2 } else { 1 };
    // People seldom miss the first letter, and `mace` is no slip for `pace`.
    let starts_alike = |known: &str| matches!((known.as_bytes(), typed.as_bytes()), ([a, b, ..], [c, d, ..]) if a == c || (a == d && b == c));
    let mut near: Vec<_> = (list.split_whitespace())
        .filter(|known| starts_alike(&loose(known)))
        .map(|known| (strsim::osa_distance(&loose(known), &typed), known))
        .filter(|(distance, _)| *distance <= most)
        .collect();
    near.order_by(|&candidate| candidate);
    let &(distance, meant) = near.first()?;
    if near.get(1).is_some_and(|(next, _)| *next == distance) {
        return None;
    }
    let is_clear = distance <= 1 && word.len() > SHORTEST_WORD;
    Some((meant, if is_clear { Confidence::Likely } else { Confidence::Possible }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_a_word_that_is_near_and_alone() {
        let list = "pair_coeff pace nsteps pull-coord1-k lj/cut/coul/dsf nstxout nstvout python";
        for (typed, meant) in [
            ("pair_coef", Some("pair_coeff")),
            ("Pair_Coeff", Some("pair_coeff")),
            ("pyhton", Some("python")),
            ("ypthon", Some("python")),
            ("ipython", None),
            ("mace", None),
            ("pull-coord2-k", None),
            ("lj/cut/coul/msm", None),
            ("nstzout", None),
        ] {
            assert_eq!(nearest(typed, list).map(|(meant, _)| meant), meant, "{typed}");
        }
    }

    #[test]
    fn finds_the_names_that_a_namelist_line_assigns() {
        let names: Vec<_> = assigned_names(" ibrav=2, celldm(1) = 10.2,nat=2 ! ntyp=1").collect();
        assert_eq!(names, ["ibrav", "celldm", "nat"]);
    }
}

//! The line of an input that a program rejected: by its file and number, by its text, or by a word in it.

use std::sync::LazyLock;

use super::{Place, namesake};
use crate::diagnose::Case;
use crate::diagnose::explain::failing::only;
use crate::job::{Document, Job};
use crate::limits;
use crate::pattern::Pattern;
use crate::read::Event;
use crate::read::script::Spot;
use crate::report::{Class, FileRole};

/// Pairs of facts that hold an input's name and a line's number.
const POSITION_FACTS: [(&str, &str); 2] = [("path", "row"), ("dictionary", "dictionary_line")];
/// A quotation that is shorter is a name, and no line.
const QUOTED_LINE_BYTES: usize = 8;

static LINE_OF_FILE: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(r#"[Ll]ine:? (\d+) (?:of|in) (?:(?:the )?(?:input )?file:? )?['"`]?([\w./+-]*\w)"#)
});
static FILE_AND_LINE: LazyLock<Pattern> =
    LazyLock::new(|| Pattern::new(r#"([\w./+-]*\w)['"`]?(?::|[,:]? (?:(?:at|on) )?[Ll]ine:? )(\d+)"#));
static REJECTED_WORD: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(concat!(
        r#"(?i)(?:unknown|unrecogni[sz]ed|invalid|illegal|unsupported)(?: [a-z-]+){0,3}:? ['"`](?<word>[a-z][\w/-]{2,})['"]"#,
        r"|namelist object name (?<word2>[a-z]\w+)"
    ))
});

pub fn rejected_line<'a>(job: &'a Job, case: &Case) -> Option<Place<'a>> {
    use Class::{Abort, InputError, IoError, NonzeroExit, UncaughtException};
    if !matches!(case.class, InputError | IoError | Abort | NonzeroExit | UncaughtException) {
        return None;
    }
    let event = case.event();
    let word = rejected_word(event);
    // GROMACS gives the last line that it read for a keyword that it finds to be unknown only at the end.
    let holds_word = |place: &Place| {
        let line = place.line.and_then(|line| place.document.line(line));
        line.is_some_and(|line| !line.trim().is_empty() && word.is_none_or(|word| has_token(line, word)))
    };
    let by_text = || {
        let quoted = event.fact("input").or_else(|| quoted_line(event.text()))?;
        let is_it = |line: &str| words_of(line).eq(words_of(quoted));
        words_of(quoted).next().and_then(|_| only_line(job, &is_it))
    };
    let by_word = || word.and_then(|word| only_line(job, &|line| has_token(line, word)));
    named_position(job, event).filter(holds_word).or_else(by_text).or_else(by_word)
}

fn rejected_word(event: &Event) -> Option<&str> {
    match &event.rule.meaning.rejects {
        Some(rejects) => tokens(event.fact(rejects.word.as_ref()?)?).next(),
        None => REJECTED_WORD.groups(event.text()).and_then(|found| found.get(1).or(found.get(2))),
    }
}

fn named_position<'a>(job: &'a Job, event: &Event) -> Option<Place<'a>> {
    let of_facts = POSITION_FACTS.iter().filter_map(|(path, line)| event.fact(path).zip(event.fact(line)));
    let line_first = LINE_OF_FILE.all_groups(event.text()).filter_map(|it| it.get(2).zip(it.get(1)));
    let file_first = FILE_AND_LINE.all_groups(event.text()).filter_map(|it| it.get(1).zip(it.get(2)));
    of_facts.chain(line_first).chain(file_first).find_map(|(path, line)| {
        let found = namesake(job, path, event.extent.span.file)?;
        let is_input = found.is_in_same_folder && found.document.role == FileRole::Input;
        is_input.then_some(Place::new(found.document, line.parse().ok()?))
    })
}

fn quoted_line(message: &str) -> Option<&str> {
    let (quoted, _) = message.split_once('"')?.1.rsplit_once('"')?;
    (quoted.len() >= QUOTED_LINE_BYTES && quoted.trim().contains([' ', '='])).then_some(quoted)
}

/// The one line of the inputs that passes `test`. Of several inputs, the one that the script names counts.
fn only_line<'a>(job: &'a Job, test: &dyn Fn(&str) -> bool) -> Option<Place<'a>> {
    let mut places = Vec::new();
    for document in job.documents.iter().filter(|it| it.role == FileRole::Input) {
        let passing = (1..).zip(document.text.lines()).filter(|(_, line)| test(line));
        places.extend(passing.take(2).map(|(number, _)| Place::new(document, number)));
        if places.len() > limits::RIVAL_LINES {
            return None;
        }
    }
    let is_used = |place: &&Place| {
        let mut commands = job.scripts.iter().flat_map(|scripts| scripts.commands());
        commands.any(|called| called.is_work() && called.command.names(&place.document.name))
    };
    only(places.iter()).or_else(|| only(places.iter().filter(is_used))).copied()
}

/// A line without its comment. `!` also starts ORCA's keywords, so it counts only after code.
fn code_of(line: &str) -> &str {
    let line = line.trim_start();
    if line.starts_with(';') || line.starts_with('#') {
        return "";
    }
    let comment = line.char_indices().skip(1).find(|(_, c)| matches!(c, '#' | '!'));
    &line[..comment.map_or(line.len(), |(at, _)| at)]
}

fn words_of(line: &str) -> impl Iterator<Item = &str> {
    code_of(line).split_whitespace()
}

fn is_token_char(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-' | '/')
}

/// The names and values of a line of input.
pub fn tokens(line: &str) -> impl Iterator<Item = &str> {
    code_of(line).split(|c| !is_token_char(c)).filter(|token| !token.is_empty())
}

fn has_token(line: &str, word: &str) -> bool {
    tokens(line).any(|token| token.eq_ignore_ascii_case(word))
}

/// Where `word` stands on that line, if it is there once.
pub fn spot_of(word: &str, document: &Document, number: u64) -> Option<Spot> {
    let line = document.line(number)?;
    let is_whole = |at: &usize| {
        let is_name_char = |c: char| c.is_alphanumeric() || c == '_';
        !line[..*at].ends_with(is_name_char) && !line[at + word.len()..].starts_with(is_name_char)
    };
    let column = only(line.match_indices(word).map(|(at, _)| at).filter(is_whole))?;
    let lines_before = (1..number).zip(document.text.split_inclusive('\n'));
    let start = column + lines_before.map(|(_, line)| line.len()).sum::<usize>();
    Some(Spot { line: number, range: start..start + word.len() })
}

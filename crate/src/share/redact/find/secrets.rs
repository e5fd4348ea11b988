//! Tokens, keys and passwords: whatever looks random, and whatever is labelled as one.

use crate::read::core_lines::{COMMAND_LINE, COMMAND_LINE_BYTES, CUT_SHORT};
use crate::share::redact::kind::Shape;
use crate::share::redact::vocabulary::{ORDINARY, is_common, is_common_phrase, parts};
use crate::share::redact::word::{Word, has_digit, is_hex, is_number};
use std::ops::Range;

use super::Found;
use super::label::Labelled;

/// Anything shorter is too often an identifier.
const RANDOM_CHARS: usize = 20;
/// Longer than any address.
const RANDOM_HEX_DIGITS: usize = 24;
/// Words that introduce a commit, a build id or a checksum.
const DIGEST_LABELS: [&str; 16] = [
    "commit", "rev", "revision", "sha", "sha1", "sha256", "sha512", "md5", "md5sum", "checksum", "hash",
    "digest", "git", "buildid", "build", "version",
];
/// How the tokens of GitHub, GitLab, Hugging Face, Slack, AWS, Google and others begin; `eyJ` is any JWT.
const PREFIXES: [&str; 17] = [
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "hf_",
    "sk-",
    "xoxb-",
    "xoxp-",
    "AKIA",
    "ASIA",
    "AIza",
    "pypi-",
    "wandb_v1_",
    "eyJ",
];

pub fn by_form(word: Word, found: &mut Vec<Found>) {
    let text = word.text();
    // Lower-case letters alone make an identifier, such as `hf_hub_download_to_cache`.
    let is_token = |rest: &str| {
        rest.len() >= 16
            && rest.contains(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit())
            && !is_common_phrase(rest)
    };
    if text.len() >= 19 && PREFIXES.iter().filter_map(|prefix| text.strip_prefix(prefix)).any(is_token) {
        found.push(Found::guess(word.range(), Shape::Secret));
    } else if text.len() >= RANDOM_CHARS && !is_symbol(text) && !is_digest(word) {
        random_pieces(word, found);
    }
    if word.before().ends_with("://")
        && let Some(authority) = word.after().split(['/', ' ']).next()
        && let Some((password, _)) = authority.strip_prefix(':').and_then(|rest| rest.rsplit_once('@'))
    {
        found.push(Found::guess(word.range(), Shape::User));
        found.push(Found::sure(word.end + 1..word.end + 1 + password.len(), Shape::Secret));
    }
    base64(word, found);
}

/// Whether `text` is a mangled name, or a part of one.
fn is_symbol(text: &str) -> bool {
    ["_Z", "_RN", "_RI", "_QM", "_GLOBAL__"].iter().any(|start| text.starts_with(start))
        || text.contains("_ZN")
        || text.contains("__Z")
}

/// Whether the words before say that it is a commit, a build id or a checksum.
fn is_digest(word: Word) -> bool {
    let is_label = |part: &str| DIGEST_LABELS.iter().any(|label| part.eq_ignore_ascii_case(label));
    let near = word.earlier().take(2).chain([word]);
    near.flat_map(|it| parts(it.text())).any(is_label)
        && parts(word.text()).all(|part| part.len() < 12 || is_hex(part))
        || word.before().ends_with(".git@")
}

fn random_pieces(word: Word, found: &mut Vec<Found>) {
    let mut start = word.start;
    for piece in word.text().split('.') {
        if is_uuid(piece) || is_random(piece) || parts(piece).any(is_random) {
            found.push(Found::guess(start..start + piece.len(), Shape::Secret));
        }
        start += piece.len() + 1;
    }
}

fn is_uuid(text: &str) -> bool {
    let mut groups = text.rsplit(['-', '_']);
    [12, 4, 4, 4, 8].iter().all(|&length| groups.next().is_some_and(|it| it.len() == length && is_hex(it)))
}

/// A run of base 64 that `/` and `+` split into several words: a row of a PEM key, or an AWS secret.
fn base64(first: Word, found: &mut Vec<Found>) {
    let before = first.before().trim_end_matches(['+', '/']);
    if !first.after().starts_with(['+', '/'])
        || before.ends_with(|c: char| c.is_alphanumeric() || "._-".contains(c))
    {
        return;
    }
    let rest = first.after().split(|c: char| !c.is_ascii_alphanumeric() && !"+/=".contains(c)).next();
    let rest = rest.unwrap_or_default();
    let text = [first.text(), rest].concat();
    let is_path = first.after()[rest.len()..].starts_with(['_', '-'])
        || text.matches('/').count() > 1 + text.len() / 12;
    if text.len() >= 32 && !is_path && is_mixed_case(&text) && is_random(&text.replace(['/', '+', '='], "")) {
        found.push(Found::guess(before.len()..first.end + rest.len(), Shape::Secret));
    }
}

fn is_mixed_case(text: &str) -> bool {
    let share = |test: fn(&u8) -> bool| text.bytes().filter(test).count() * 100 / text.len();
    share(u8::is_ascii_uppercase) >= 15 && share(u8::is_ascii_lowercase) >= 15
}

/// Whether `text` looks drawn by chance, and not put together from words and sizes.
fn is_random(text: &str) -> bool {
    let bytes = text.as_bytes();
    let separators = bytes.iter().filter(|byte| !byte.is_ascii_alphanumeric()).count();
    if text.len() < RANDOM_CHARS || separators > text.len() / 8 || text.starts_with("0x") {
        return false;
    }
    if is_hex(text) {
        // A dump of memory is mostly zeros.
        let zeros = text.matches('0').count();
        return text.len() >= RANDOM_HEX_DIGITS
            && has_digit(text)
            && !is_number(text)
            && zeros < text.len() / 3;
    }
    if text.split('-').all(is_hex) {
        return false; // A range of addresses.
    }
    if is_mixed_case(text) {
        return letters_in_words(text) < text.len() / 2;
    }
    let changes =
        bytes.windows(2).filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit()).count();
    let letters: u32 =
        bytes.iter().filter(|it| it.is_ascii_alphabetic()).fold(0, |set, it| set | 1 << (it % 32));
    separators == 0 && changes >= text.len() / 5 && letters.count_ones() >= 9
}

/// How many letters of `text` stand in what could be a word or an acronym.
fn letters_in_words(text: &str) -> usize {
    let is_word = |hump: &&[u8]| {
        let has_vowel = hump.iter().any(|byte| b"aeiou".contains(&byte.to_ascii_lowercase()));
        let small = hump.iter().filter(|byte| byte.is_ascii_lowercase()).count();
        small >= 3 && has_vowel || hump.len() >= 3 && str::from_utf8(hump).is_ok_and(is_common)
    };
    let in_part = |part: &str| -> usize {
        if part.len() > 1 && part.bytes().all(|byte| byte.is_ascii_uppercase()) {
            return part.len();
        }
        let humps =
            part.as_bytes().chunk_by(|left, right| left.is_ascii_alphabetic() && right.is_ascii_lowercase());
        let acronyms =
            part.split(|c: char| !c.is_ascii_uppercase()).map(str::len).filter(|&length| length >= 8);
        humps.filter(is_word).map(<[u8]>::len).chain(acronyms).sum()
    };
    parts(text).map(in_part).sum()
}

pub fn by_label(labelled: &Labelled) -> Option<Range<usize>> {
    let (label, noun) = (labelled.label, labelled.noun.as_str());
    let ends_as = |nouns: &[&str]| labelled.is_assigned && nouns.iter().any(|it| noun.ends_with(it));
    let is_option = label.before().ends_with(" -");
    let runs = |commands: &[&str]| label.earlier().take(8).any(|it| commands.contains(&it.text()));
    let shortest = match noun {
        _ if ends_as(&["password", "passwd", "passphrase"]) => 1,
        "pwd" | "pass" | "pw" if labelled.is_assigned && label.text().contains(['_', '-']) => 4,
        "p" if is_option && runs(&["login", "sshpass"]) => 1,
        _ if ends_as(&[
            "token",
            "secret",
            "apikey",
            "credential",
            "credentials",
            "cookie",
            "signature",
            "auth",
        ]) =>
        {
            8
        }
        "key" if labelled.is_assigned && names_a_secret_key(label) => 8,
        "bearer" => 12,
        "basic" | "token" if label.follows(&["authorization"]) => 8,
        "u" | "user" if label.before().ends_with('-') && runs(&["curl"]) => 4,
        _ => return None,
    };
    let rest =
        label.after().trim_start_matches(['"', '\'', ']']).trim_start_matches([' ', '\t', '=', ':', '.']);
    let (rest, value) = match rest.chars().next() {
        Some(quote @ ('"' | '\'')) => (&rest[1..], rest[1..].split(quote).next()),
        _ => (rest, rest.split([' ', '\t', '"', '\'', '`', ',', ';', '&', ')']).next()),
    };
    let value = value.unwrap_or_default();
    // `token=<optimized out>`, `token=0x7ffe…`, `token=self.token` and `token=$TOKEN` come from code.
    let is_code = value.starts_with(['<', '{', '*'])
        || value.strip_prefix('$').is_some_and(|name| !name.starts_with(char::is_lowercase))
        || value.starts_with("0x")
        || value.starts_with("self.");
    let is_prose = shortest > 1 && (is_number(value) && value.len() < 12 || is_common_phrase(value));
    let start = label.end + label.after().len() - rest.len();
    (value.len() >= shortest && !is_code && !is_prose && !ORDINARY.has(value))
        .then_some(start..start + value.len())
}

/// `API_KEY` and `secret-key` do; Python's `key=` does not.
fn names_a_secret_key(label: Word) -> bool {
    const SORTS: [&str; 8] = ["api", "access", "secret", "private", "license", "auth", "account", "wandb"];
    let text = label.text();
    text.ends_with("_KEY")
        || label.follows(&SORTS)
        || SORTS.iter().any(|sort| text.to_lowercase().contains(sort))
}

/// The arguments of a core file's command line, in its digest or among a finding's facts. Nobody chose to print them,
/// and any may be a password, as after `-p`. A lone one is judged as any word is, since it would go from every line.
pub fn arguments(line: &str) -> Option<Range<usize>> {
    let (label, command) = line.split_at_checked(COMMAND_LINE.len())?;
    if !label.eq_ignore_ascii_case(COMMAND_LINE)
        || command.trim_end_matches(CUT_SHORT).chars().count() > COMMAND_LINE_BYTES
    {
        return None;
    }
    let arguments = command.split_once(' ')?.1;
    arguments.contains(' ').then(|| line.len() - arguments.len()..line.len())
}

//! Tokens and keys that can be told by their form, and passwords in URLs.

use super::super::kind::Shape;
use super::super::word::{Word, has_digit};
use super::Found;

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

pub fn find(word: Word, found: &mut Vec<Found>) {
    let text = word.text();
    // Lower-case letters alone make an identifier, such as `hf_hub_download_to_cache`.
    let random = |rest: &str| {
        rest.len() >= 16 && rest.contains(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit())
    };
    if text.len() >= 19 && PREFIXES.iter().filter_map(|prefix| text.strip_prefix(prefix)).any(random) {
        found.push(Found::guess(word.range(), Shape::Secret));
    }
    if word.before().ends_with("://")
        && let Some(authority) = word.after().split(['/', ' ']).next()
        && let Some((password, _)) = authority.strip_prefix(':').and_then(|rest| rest.rsplit_once('@'))
    {
        found.push(Found::guess(word.range(), Shape::User));
        found.push(Found::sure(word.end + 1..word.end + 1 + password.len(), Shape::Secret));
    }
    let start = word.before().trim_end_matches(['+', '/']).len();
    if start == 0 || word.before()[..start].ends_with([' ', '\t']) {
        let rest = word.after().split([' ', '\t']).next().unwrap_or_default();
        let length = text.len() + rest.len();
        if length >= 56 && is_base64(&[text, rest].concat()) {
            found.push(Found::guess(start..word.start + length, Shape::Secret));
        }
    }
}

/// Whether `text` looks like a row of a PEM or SSH key, rather than a path or a long name.
fn is_base64(text: &str) -> bool {
    let share = |test: fn(&u8) -> bool| text.bytes().filter(test).count() * 100 / text.len();
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte))
        && has_digit(text)
        && share(u8::is_ascii_uppercase) >= 22
        && share(u8::is_ascii_lowercase) >= 15
}

//! IP, MAC and e-mail addresses, and `user@host`.

use std::net::{Ipv4Addr, Ipv6Addr};

use super::{Found, hosts};
use crate::share::redact::kind::Shape;
use crate::share::redact::vocabulary::{is_common, is_file_ending};
use crate::share::redact::word::{Word, has_digit, is_hex, is_number, leading_digits};

const USER_AND_PASSWORD_BYTES: usize = 512;

pub fn find(word: Word, found: &mut Vec<Found>) {
    if is_ipv4(word) {
        found.push(Found::guess(word.range(), Shape::Ipv4));
    } else {
        ipv4_within(word, found);
    }
    if word.text().len() <= 4 && word.after().starts_with(':') {
        with_colons(word, found);
    }
    if word.gap() == "@"
        && let Some(right) = word.next()
    {
        around_at_sign(word, right, found);
    }
}

/// Four numbers are as often a version, as in `fftw/3.3.10.1`, so what is around them decides.
fn is_ipv4(word: Word) -> bool {
    let Ok(address) = word.text().parse::<Ipv4Addr>() else { return false };
    let first = address.octets()[0];
    if matches!(first, 0 | 127 | 255) {
        return false;
    }
    let has_port = word.after().strip_prefix([':', '<']).is_some_and(|rest| leading_digits(rest) > 0);
    let introduced = word.before().ends_with("//")
        || word.follows(&["to", "from", "at", "on", "ip", "addr", "address", "peer", "host", "inet", "ssh"]);
    let versioned = word.before().ends_with('/') && !address.is_private()
        || word.after().starts_with('/') && leading_digits(&word.after()[1..]) == 0
        || word.before().ends_with("==")
        || word.previous().is_some_and(|package| package.text().starts_with("nvidia-"))
        || word.follows(&["version", "ver", "v", "release", "driver", "build", "firmware"]);
    has_port || introduced || !versioned && first >= 10
}

/// An address that is glued to other text: `node_10.1.2.3`, `10.1.2.3...failed`, `10.1.2.3_6379`.
fn ipv4_within(word: Word, found: &mut Vec<Found>) {
    let text = word.text();
    if text.len() < 9 || text.contains(".so") || word.in_path() && text.contains('-') {
        return;
    }
    let mut start = 0;
    for run in text.split(|c: char| !c.is_ascii_digit() && c != '.') {
        for piece in run.split("..") {
            let digits = piece.trim_matches('.');
            let is_glued = digits.len() < text.len();
            if is_glued && digits.parse::<Ipv4Addr>().is_ok_and(|address| is_surely_address(address, text)) {
                let at = word.start + start + run.find(digits).unwrap_or(0);
                found.push(Found::guess(at..at + digits.len(), Shape::Ipv4));
            }
        }
        start += run.len() + text[start + run.len()..].chars().next().map_or(0, char::len_utf8);
    }
}

/// `cudnn-10.2.0.1` is a version.
fn is_surely_address(address: Ipv4Addr, within: &str) -> bool {
    let is_labelled = ["node", "host", "ip", "peer", "worker"].iter().any(|label| within.starts_with(label));
    let is_version = within.starts_with(char::is_alphabetic) && !is_labelled && within.contains('-');
    !is_version
        && (address.is_private() || is_labelled || address.octets()[0] >= 100)
        && !address.is_loopback()
}

fn with_colons(word: Word, found: &mut Vec<Found>) {
    let is_group = |text: &str| text.len() <= 4 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let continues = word.before().ends_with(':') && word.previous().is_some_and(|last| is_group(last.text()));
    if continues || !is_group(word.text()) {
        return;
    }
    let rest =
        word.after().split(|c: char| !c.is_ascii_alphanumeric() && c != ':').next().unwrap_or_default();
    let rest = rest.trim_end_matches(':');
    if !(6..40).contains(&rest.len()) {
        return;
    }
    let (text, range) = ([word.text(), rest].concat(), word.start..word.end + rest.len());
    if text.len() == 17 && text.split(':').all(|group| group.len() == 2 && is_group(group)) {
        found.push(Found::sure(range, Shape::Mac));
    } else if word.text().len() == 4 && has_digit(&text) && text.parse::<Ipv6Addr>().is_ok() {
        found.push(Found::sure(range, Shape::Ipv6));
    }
}

/// Tells addresses and prompts from gdb's `sig@entry`, Cray's `main@nemo.f90:18` and Spack's `hdf5@1.14`.
fn around_at_sign(left: Word, right: Word, found: &mut Vec<Found>) {
    let (name, after) = (right.text(), right.after());
    let token = left.before().rsplit(' ').next().unwrap_or_default();
    let token = &token[token.ceil_char_boundary(token.len().saturating_sub(USER_AND_PASSWORD_BYTES))..];
    if left.text() == "git" && after.starts_with(':') {
        // `git@HOST:OWNER/REPOSITORY`.
        let owner = right.next().filter(|owner| !is_common(owner.text()));
        found.extend(owner.map(|owner| Found::guess(owner.range(), Shape::User)));
        return hosts::by_address(right, found);
    }
    if let Some((_, user)) = token.rsplit_once("://").filter(|(_, user)| !user.contains('/')) {
        if user == ":" {
            found.push(Found::sure(left.range(), Shape::Secret));
        }
        // In a URL, what comes before the sign is a password if a user comes before that.
        let shape = if left.text().len() >= 20 { Shape::Secret } else { Shape::User };
        found.extend(user.is_empty().then(|| Found::sure(left.range(), shape)));
        return hosts::by_address(right, found);
    }
    if left.text().contains(char::is_uppercase) && name.len() >= 6 && is_hex(name) {
        return; // Java's `Class@hash`
    }
    let ending = name.rsplit_once('.').map(|(_, ending)| ending);
    if ending.is_some_and(is_file_ending) && !is_mail_domain(name, after) {
        return;
    }
    let prompt = left.before().ends_with('[') && after.starts_with([' ', ']', ':'])
        || [":~", ":/", " ~", "$", "#", ">", " %"].iter().any(|sign| after.starts_with(sign))
            && name != "plt"
        || after.starts_with(':')
            && after.split(' ').next().is_some_and(|rest| rest.ends_with(['$', '#', '>']))
        || left.follows(&["ssh", "scp"]);
    if !prompt && is_mail_domain(name, after) {
        let tagged = left.previous().filter(|first| first.gap() == "+");
        found.push(Found::sure(tagged.unwrap_or(left).start..right.end, Shape::Email));
    } else if prompt
        || is_login(left, right)
        || hosts::looks_like_host(name)
        || name.parse::<Ipv4Addr>().is_ok() && is_ipv4(right)
    {
        if !is_number(left.text()) && left.text().parse::<Ipv4Addr>().is_err() {
            found.push(Found { range: left.range(), shape: Shape::User, guess: !prompt });
        }
        hosts::host(name, right.start, found);
    } else if is_number(left.text()) && after.starts_with(']') {
        hosts::host(name, right.start, found); // Hydra's `[proxy:0:1@host]`
    }
}

/// Whether neither side is a word of code, as in `sig@entry` and `hdf5@develop`.
fn is_login(left: Word, right: Word) -> bool {
    let is_name = |text: &str| text.starts_with(char::is_lowercase) && !is_common(text);
    is_name(left.text())
        && is_name(right.text())
        && !right.text().contains('_')
        && !right.after().starts_with('(')
}

fn is_mail_domain(name: &str, after: &str) -> bool {
    let has_line_number = after.strip_prefix(':').is_some_and(|rest| leading_digits(rest) > 0);
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    // These are countries too.
    let is_file = is_file_ending(ending) && !matches!(ending, "pl" | "pt" | "cl" | "rs" | "py" | "sh" | "cu");
    ending.len() >= 2 && ending.bytes().all(|byte| byte.is_ascii_alphabetic()) && !is_file && !has_line_number
}

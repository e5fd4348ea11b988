//! IP, MAC and e-mail addresses, and `user@host`.

use std::net::{Ipv4Addr, Ipv6Addr};

use super::super::kind::Shape;
use super::super::vocabulary::FILE_ENDINGS;
use super::super::word::{Word, has_digit, is_number, leading_digits};
use super::{Found, hosts};

pub fn find(word: Word, found: &mut Vec<Found>) {
    if is_ipv4(word) {
        found.push(Found::guess(word.range(), Shape::Ipv4));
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
        || word.follows(&["version", "ver", "v", "release", "driver", "build", "firmware"]);
    has_port || introduced || !versioned && first >= 10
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
    if let Some((_, user)) = left.before().rsplit_once("://").filter(|(_, user)| !user.contains(['/', ' '])) {
        // In a URL, what comes before the sign is a password if a user comes before that.
        found.extend(user.is_empty().then(|| Found::guess(left.range(), Shape::User)));
        return hosts::by_address(right, found);
    }
    let ending = name.rsplit_once('.').map(|(_, ending)| ending);
    if ending.is_some_and(|ending| FILE_ENDINGS.has(ending)) && !is_mail_domain(name, after) {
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
    } else if prompt || hosts::looks_like_host(name) || name.parse::<Ipv4Addr>().is_ok() && is_ipv4(right) {
        if !is_number(left.text()) && left.text().parse::<Ipv4Addr>().is_err() {
            found.push(Found { range: left.range(), shape: Shape::User, guess: !prompt });
        }
        hosts::host(name, right.start, found);
    } else if is_number(left.text()) && after.starts_with(']') {
        hosts::host(name, right.start, found); // Hydra's `[proxy:0:1@host]`
    }
}

fn is_mail_domain(name: &str, after: &str) -> bool {
    let has_line_number = after.strip_prefix(':').is_some_and(|rest| leading_digits(rest) > 0);
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    // `.pl` is Poland as well as Perl.
    let is_file = FILE_ENDINGS.has(ending) && ending != "pl";
    ending.len() >= 2 && ending.bytes().all(|byte| byte.is_ascii_alphabetic()) && !is_file && !has_line_number
}

//! What names an account or a machine in a cloud or in Kubernetes.

use super::{Found, hosts};
use crate::share::redact::kind::Shape;
use crate::share::redact::word::{Word, is_hex, leading_digits};

const AWS_ACCOUNT_DIGITS: usize = 12;
/// The hexadecimal digits of an EC2 id.
const EC2_DIGITS: [usize; 2] = [8, 17];
const EC2_KINDS: [&str; 6] = ["i", "vol", "vpc", "subnet", "sg", "fs"];
/// Namespaces that every cluster has, and C++'s.
const USUAL_NAMESPACES: [&str; 3] = ["default", "kube-system", "std"];

pub fn find(word: Word, found: &mut Vec<Found>) {
    let (text, before) = (word.text(), word.before());
    if leading_digits(text) == AWS_ACCOUNT_DIGITS {
        let is_in_arn = before.ends_with(':') && word.earlier().take(4).any(|it| it.text() == "arn");
        if is_in_arn || text[AWS_ACCOUNT_DIGITS..].starts_with(".dkr.") {
            found.push(Found::sure(word.start..word.start + AWS_ACCOUNT_DIGITS, Shape::Project));
        }
    } else if text
        .split_once('-')
        .is_some_and(|(kind, id)| EC2_KINDS.contains(&kind) && EC2_DIGITS.contains(&id.len()) && is_hex(id))
    {
        found.push(Found::sure(word.range(), Shape::Host));
    } else if before.ends_with("amespace \"") && !USUAL_NAMESPACES.contains(&text) {
        found.push(Found::sure(word.range(), Shape::Project));
    } else if before.ends_with(" to ") && is_scheduled(word) {
        hosts::host(text, word.start, found);
    }
}

/// The node in `Successfully assigned NAMESPACE/POD to NODE`.
fn is_scheduled(node: Word) -> bool {
    node.earlier().take(5).any(|it| it.text() == "Successfully") && hosts::may_be_host(node.text())
}

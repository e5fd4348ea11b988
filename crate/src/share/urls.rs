//! Addresses that the sender may choose to follow: a search of a library's tracker, and the group's help desk.

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use super::markdown::{self, Sent};
use crate::report::Finding;
use crate::text::clipped;
use crate::{Site, limits};

const COMPONENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
const UNWRITABLE: &AsciiSet = &CONTROLS.add(b' ').add(b'<').add(b'>').add(b'"').add(b'`').add(b'\\');

/// A search for a crash in the tracker of the library that it points at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Search {
    /// The library's name.
    pub library: String,
    /// What is searched for.
    pub query: String,
    /// The search.
    pub url: String,
}

/// Where "report this" goes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HelpDesk {
    /// An http(s) or mailto address.
    pub url: String,
    /// Whether it carries the Markdown report. If not, the sender has to paste that.
    pub complete: bool,
}

/// `url` without the characters that would end it in Markdown or mail.
pub fn as_written(url: &str) -> String {
    utf8_percent_encode(url, UNWRITABLE).to_string()
}

fn component(text: &str) -> String {
    utf8_percent_encode(text, COMPONENT).to_string()
}

/// The search for a redacted `finding`: by the library's own function, or else by the words of its message.
pub fn search(finding: &Finding) -> Option<Search> {
    let whose = finding.responsibility.as_ref()?;
    let (library, prefix) = (whose.library.clone()?, whose.tracker_search.as_ref()?);
    let frames = finding.stacks.iter().take(1).flat_map(|stack| &stack.frames);
    let mut own = frames.filter(|frame| frame.library.as_ref() == Some(&library));
    let query = own.find_map(|frame| frame.location.short_name.clone()).unwrap_or_else(|| {
        // Numbers, paths and stand-ins differ from one report of a crash to the next.
        let words = finding.message.as_ref().unwrap_or(&finding.title).split_whitespace();
        let words = words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
        let is_plain = |word: &&str| !word.is_empty() && word.chars().all(|c| c.is_alphabetic() || c == '_');
        words.filter(is_plain).take(8).collect::<Vec<_>>().join(" ")
    });
    let query = query[..query.floor_char_boundary(200)].to_owned();
    (!query.is_empty()).then(|| Search { url: format!("{prefix}{}", component(&query)), library, query })
}

/// Fills in the group's `report_url` with the most that its length allows, or falls back to `support_url`.
pub fn help_desk(site: &Site, sent: Sent, whole: &str) -> Option<HelpDesk> {
    let template = site.report_url.as_ref().or(site.support_url.as_ref())?;
    let is_mail = template.starts_with("mailto:");
    let most = if is_mail { limits::MAILTO_CHARS } else { limits::REPORT_URL_CHARS };
    let title = component(&clipped(&markdown::title(sent.report).replace('`', ""), 150));
    let filled = |body: &str| {
        let body = if is_mail { body.replace('\n', "\r\n") } else { body.to_owned() };
        template.replace("{title}", &title).replace("{body}", &component(&body))
    };
    // The link holds the evidence too, so that is the first thing to go.
    let unquoted = sent.link.map(|_| markdown::render(sent, &[]));
    let mut reports = std::iter::once(whole).chain(unquoted.as_deref()).map(filled);
    if let Some(url) = reports.find(|url| url.len() <= most) {
        return Some(HelpDesk { url, complete: template.contains("{body}") });
    }
    let brief = markdown::brief(sent).map(|brief| filled(&brief)).filter(|url| url.len() <= most);
    Some(HelpDesk { url: brief.unwrap_or_else(|| filled("Paste the report here.")), complete: false })
}

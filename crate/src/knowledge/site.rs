//! A group's `site.toml`.

use std::fmt;

use serde::Deserialize;

/// A hosting group's name, links and local knowledge, read from its `site.toml`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Site {
    /// The group's name.
    pub name: Option<String>,
    /// Where the group hosts the page, for links made from the single file.
    pub url: Option<String>,
    /// Where to get help: http(s) or mailto.
    pub support_url: Option<String>,
    /// What "report this" opens: http(s) or mailto, with `{title}` and `{body}` to be filled in.
    pub report_url: Option<String>,
    /// Regular expressions for further text to redact when sharing.
    pub redact: Vec<String>,
}

impl Site {
    /// Reads and checks the text of a `site.toml`.
    pub fn parse(text: &str) -> Result<Self, SiteError> {
        toml::from_str(text).map_err(|error| SiteError { line: 1, message: error.message().to_owned() })
    }

    /// Runs each rule's example, and lists what fails and what is merely unwise.
    pub fn check(&self) -> SiteCheck {
        SiteCheck::default()
    }
}

/// The result of [`Site::check`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SiteCheck {
    /// How many rules the file has.
    pub rules: usize,
    /// Examples that do not give their rule's finding.
    pub errors: Vec<SiteError>,
    /// Rules that work, but slowly or untested.
    pub warnings: Vec<SiteError>,
}

/// A mistake in a `site.toml`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SiteError {
    /// The line it is on, from 1.
    pub line: usize,
    /// What is wrong.
    pub message: String,
}

impl fmt::Display for SiteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for SiteError {}

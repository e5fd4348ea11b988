//! A group's `site.toml`: its name and links, and one more pack of knowledge.

pub mod check;
mod file;
mod loader;
mod pack;
mod placeholders;
mod validate;

use std::fmt;
use std::sync::{Arc, LazyLock, OnceLock};

use toml::Spanned;

use crate::knowledge::{Knowledge, Local};
use crate::read::Recogniser;
use file::SiteFile;
use loader::{Loader, Source, Written};

/// A hosting group's name, links and local knowledge, read from its `site.toml`.
#[derive(Clone, Debug, Default)]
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
    own: Option<Arc<Own>>,
}

/// The knowledge that a group's jobs are read with.
struct Own {
    knowledge: Arc<Knowledge>,
    /// Made for the first job, and shared by the rest.
    recogniser: OnceLock<Arc<Recogniser>>,
    written: Vec<Written>,
}

impl Site {
    /// Reads and checks the text of a `site.toml`.
    pub fn parse(text: &str) -> Result<Self, SiteError> {
        let source = Source::new(text);
        let file: SiteFile = toml::from_str(text).map_err(|error| {
            source.error(error.span().map_or(0, |span| span.start), error.message().to_owned())
        })?;
        for url in [&file.url, &file.support_url, &file.report_url].into_iter().flatten() {
            validate::link(url.get_ref()).map_err(|problem| source.error(url.span().start, problem))?;
        }
        for pattern in &file.redact {
            regex_lite::Regex::new(pattern.get_ref()).map_err(|error| {
                source.error(pattern.span().start, format!("bad pattern in `redact`: {error}"))
            })?;
        }
        let built_in = Knowledge::builtin();
        let local = Local {
            group: file.name.clone().unwrap_or_else(|| "This site".to_owned()),
            software_paths: file.software_paths.into_iter().filter(|path| !path.is_empty()).collect(),
            advice: file.advice,
            ..Local::default()
        };
        let mut loader = Loader::new(&source, &built_in, local);
        for table in file.rule {
            loader.rule(table, |_| {})?;
        }
        for table in file.bug {
            loader.bug(table)?;
        }
        for table in file.pack {
            loader.pack(table)?;
        }
        let Loader { local, written, .. } = loader;
        Ok(Self {
            name: file.name,
            url: file.url.map(Spanned::into_inner),
            support_url: file.support_url.map(Spanned::into_inner),
            report_url: file.report_url.map(Spanned::into_inner),
            redact: file.redact.into_iter().map(Spanned::into_inner).collect(),
            ..Self::knowing(built_in.with(local), written)
        })
    }

    fn knowing(knowledge: Knowledge, written: Vec<Written>) -> Self {
        let own = Own { knowledge: Arc::new(knowledge), recogniser: OnceLock::new(), written };
        Self { own: Some(Arc::new(own)), ..Self::default() }
    }

    #[cfg(test)]
    pub(crate) fn with_knowledge(knowledge: Knowledge) -> Self {
        Self::knowing(knowledge, Vec::new())
    }

    pub(crate) fn knowledge(&self) -> Arc<Knowledge> {
        self.own.as_ref().map_or_else(Knowledge::builtin, |own| own.knowledge.clone())
    }

    /// What reads this group's logs, and holds its knowledge.
    pub(crate) fn recogniser(&self) -> Arc<Recogniser> {
        static BUILT_IN: LazyLock<Arc<Recogniser>> =
            LazyLock::new(|| Arc::new(Recogniser::new(Knowledge::builtin())));
        match &self.own {
            Some(own) => {
                own.recogniser.get_or_init(|| Arc::new(Recogniser::new(own.knowledge.clone()))).clone()
            }
            None => BUILT_IN.clone(),
        }
    }
}

impl fmt::Debug for Own {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.knowledge.rules.iter().filter(|rule| rule.group.is_some())).finish()
    }
}

/// The result of [`Site::check`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SiteCheck {
    /// How many rules the file has.
    pub rules: usize,
    /// Examples that do not give their rule's finding, and placeholders that nothing fills.
    pub errors: Vec<SiteError>,
    /// Rules that work, but slowly.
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

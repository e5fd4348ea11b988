//! What can be redacted, and what stands in for it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::text::listed;

/// A kind of private detail. Each can be switched off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// Account names and numbers.
    Users,
    /// The folders of a path, other than those of installed software.
    Folders,
    /// Host and domain names.
    Hosts,
    /// IP and MAC addresses.
    Ips,
    /// E-mail addresses.
    Emails,
    /// Job and project ids.
    Jobs,
    /// Tokens, keys and passwords.
    Secrets,
    /// What the patterns in `site.toml` match.
    Site,
    /// The words that the sender added.
    Words,
}

impl Kind {
    /// The kinds that are found without the sender's help.
    pub const AUTOMATIC: [Self; 8] = [
        Self::Users,
        Self::Folders,
        Self::Hosts,
        Self::Ips,
        Self::Emails,
        Self::Jobs,
        Self::Secrets,
        Self::Site,
    ];

    /// The name used on the command line and in links.
    pub fn id(self) -> &'static str {
        self.names().id
    }

    /// The kind with this [`id`](Self::id).
    pub fn from_id(id: &str) -> Option<Self> {
        Self::AUTOMATIC.into_iter().chain([Self::Words]).find(|kind| kind.id() == id)
    }

    /// The name shown to people.
    pub fn name(self) -> &'static str {
        self.names().label
    }

    fn names(self) -> Names {
        let (id, label, in_notice) = match self {
            Self::Users => ("users", "User names", "user names"),
            Self::Folders => ("folders", "Folders", "folders"),
            Self::Hosts => ("hosts", "Host names", "host names"),
            Self::Ips => ("ips", "IP addresses", "IP addresses"),
            Self::Emails => ("emails", "E-mail addresses", "e-mail addresses"),
            Self::Jobs => ("jobs", "Job and project ids", "job or project ids"),
            Self::Secrets => ("secrets", "Tokens and keys", "tokens or keys"),
            Self::Site => ("site", "This site's patterns", "details that the group hides"),
            Self::Words => ("words", "Your words", "words that the sender chose"),
        };
        Names { id, label, in_notice }
    }
}

struct Names {
    id: &'static str,
    label: &'static str,
    in_notice: &'static str,
}

/// The kinds that stand-ins replace in one output.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Replaced(pub BTreeSet<Kind>);

impl Replaced {
    /// What every output says of itself. A stand-in looks real, and a help desk would look it up.
    pub fn notice(&self) -> String {
        let kinds: Vec<_> = self.0.iter().map(|kind| kind.names().in_notice.to_owned()).collect();
        if kinds.is_empty() {
            return "Redacted: nothing was replaced.".to_owned();
        }
        format!("Redacted: {} were replaced with made-up ones.", listed(&kinds))
    }
}

/// The form of a value. Its stand-in has the same form, so that the log still parses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    User,
    UserNumber,
    Folder,
    Host,
    Domain,
    Ipv4,
    Ipv6,
    Mac,
    Email,
    Job,
    Project,
    Secret,
    Site,
    Word,
}

impl Shape {
    pub fn kind(self) -> Kind {
        match self {
            Self::User | Self::UserNumber => Kind::Users,
            Self::Folder => Kind::Folders,
            Self::Host | Self::Domain => Kind::Hosts,
            Self::Ipv4 | Self::Ipv6 | Self::Mac => Kind::Ips,
            Self::Email => Kind::Emails,
            Self::Job | Self::Project => Kind::Jobs,
            Self::Secret => Kind::Secrets,
            Self::Site => Kind::Site,
            Self::Word => Kind::Words,
        }
    }

    /// The `n`th stand-in. Addresses and domains come from ranges reserved for documentation and tests.
    pub fn stand_in(self, n: u32) -> String {
        let [_, high, middle, low] = n.to_be_bytes();
        match self {
            Self::User => format!("user{n}"),
            Self::UserNumber => (90_000 + n).to_string(),
            Self::Folder => format!("dir{n}"),
            Self::Host => format!("host{n}"),
            Self::Domain => format!("site{n}.example"),
            Self::Ipv4 if n < 255 => format!("192.0.2.{n}"),
            Self::Ipv4 => format!("198.{}.{middle}.{low}", 18 + high),
            Self::Ipv6 => format!("2001:db8::{high:x}:{:x}", n & 0xffff),
            Self::Mac => format!("02:00:00:{high:02x}:{middle:02x}:{low:02x}"),
            Self::Email => format!("person{n}@example.org"),
            Self::Job => (1_000_000 + n).to_string(),
            Self::Project => format!("project{n}"),
            Self::Secret => format!("SECRET{n}"),
            Self::Site => format!("redacted{n}"),
            Self::Word => format!("word{n}"),
        }
    }
}

//! What can be redacted, and what stands in for it.

use serde::{Deserialize, Serialize};

/// A kind of private detail. Each can be switched off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// Account names and numbers.
    Users,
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
    pub const AUTOMATIC: [Self; 7] =
        [Self::Users, Self::Hosts, Self::Ips, Self::Emails, Self::Jobs, Self::Secrets, Self::Site];

    /// The name used on the command line.
    pub fn id(self) -> &'static str {
        self.names().0
    }

    /// The name shown to people.
    pub fn name(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Users => ("users", "User names"),
            Self::Hosts => ("hosts", "Host names"),
            Self::Ips => ("ips", "IP addresses"),
            Self::Emails => ("emails", "E-mail addresses"),
            Self::Jobs => ("jobs", "Job and project ids"),
            Self::Secrets => ("secrets", "Tokens and keys"),
            Self::Site => ("site", "This site's patterns"),
            Self::Words => ("words", "Your words"),
        }
    }
}

/// The form of a value. Its stand-in has the same form, so that the log still parses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    User,
    UserNumber,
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

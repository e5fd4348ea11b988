//! The names under which links store the report's enumerations. A name never changes.

use crate::report::{Class, Confidence, Device, FileRole, MarkKind, Outcome, Party, Role};

/// An enumeration that links store. The commonest value has the empty name, and so takes no room.
pub trait Named: Copy + Sized {
    fn stored(self) -> String;
    /// `None` for a name that a later release added.
    fn from_stored(name: &str) -> Option<Self>;
}

macro_rules! named {
    ($($type:ident { $($variant:ident = $name:literal),* })*) => {$(
        impl Named for $type {
            fn stored(self) -> String {
                match self { $(Self::$variant => $name,)* }.to_owned()
            }

            fn from_stored(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    )*};
}

named! {
    Outcome { Died = "", Completed = "completed", Unknown = "unknown" }
    Role { Primary = "primary", Independent = "independent", Consequence = "consequence", Noise = "noise" }
    Device { Cpu = "", Gpu = "gpu" }
    Confidence { Proven = "", Likely = "likely", Possible = "possible" }
    MarkKind { Onset = "onset", Silence = "silence", Fault = "fault", Parting = "parting" }
    FileRole {
        Source = "", Script = "script", Input = "input", Log = "log", Binary = "binary", Record = "record",
        Skipped = "skipped", Core = "core", Dump = "dump"
    }
    Party {
        YourCode = "your-code", Library = "library", Setup = "setup", Limits = "limits", Machine = "machine",
        Unknown = "unknown", Input = "input", Calculation = "calculation", Environment = "environment",
        Application = "application"
    }
}

/// A class's id is already a promise of the JSON report.
impl Named for Class {
    fn stored(self) -> String {
        self.id().to_owned()
    }

    fn from_stored(name: &str) -> Option<Self> {
        Self::FAULTS.iter().chain(&[Self::Notice]).copied().find(|class| class.id() == name)
    }
}

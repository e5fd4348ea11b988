//! Knows a dump of PyTorch's flight recorder by its first bytes.

use memchr::memmem;

use super::SNIFF_BYTES;

/// A dump's own keys, one of which comes first.
const TOP_KEYS: [&str; 6] =
    ["version", "entries", "pg_config", "nccl_version", "nccl_comm_state", "comm_lib_version"];
/// Keys that set it apart from other data. Which of them comes early depends on the release and the form.
const TELLING_KEYS: [&str; 5] =
    ["pg_config", "collective_seq_id", "record_id", "nccl_comm_state", "comm_lib_version"];

/// The two forms that PyTorch writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DumpForm {
    Pickle,
    Json,
}

impl DumpForm {
    /// `None` if a file that starts like this is no dump.
    pub fn of(head: &[u8]) -> Option<Self> {
        let head = &head[..head.len().min(SNIFF_BYTES)];
        let has = |key: &str| memmem::find(head, key.as_bytes()).is_some();
        if let [0x80, 2..=5, ..] = head {
            // A call's frames may fill the start.
            let is_dump = has("pg_config") || (has("entries") && (has("frames") || has("record_id")));
            return is_dump.then_some(Self::Pickle);
        }
        let first = head.trim_ascii_start().strip_prefix(b"{")?.trim_ascii_start().strip_prefix(b"\"")?;
        let is_dump = TOP_KEYS.iter().any(|key| first.starts_with(key.as_bytes()))
            && TELLING_KEYS.iter().any(|key| has(&format!("\"{key}\":")));
        is_dump.then_some(Self::Json)
    }
}

//! A payload as the text after a link's `#`: versioned, deflated and checksummed. `docs/links.md` specifies it.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use flate2::{Compress, Compression, Crc, Decompress, FlushCompress, FlushDecompress, Status};

use crate::limits;

/// Text that payloads often repeat. Every link of version 1 depends on its exact bytes.
const DICTIONARY: &[u8] = include_bytes!("dictionary-v1.txt");
const VERSION: u64 = 1;
const PREFIX: &str = "ff";
/// Trackers leave a final `_` or `-` out of a link, so a letter comes last.
const END: char = 'z';
/// The length and the checksum: 6 bytes, which are 8 characters.
const HEADER_BYTES: usize = 6;

/// Why a link could not be opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkError {
    /// Its end is missing.
    Cut,
    /// It is not what was sent.
    Altered,
    /// A later release made it.
    Newer,
    /// It inflates past the limit.
    TooLarge,
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Cut => "This link was cut short. Copy all of it, or ask the sender for it again.",
            Self::Altered => "This link was altered after it was made. Ask the sender for it again.",
            Self::Newer => {
                "This link was made by a newer version of firstfault. Reload the page, or open the link on a \
                 site that is up to date."
            }
            Self::TooLarge => {
                "This link unpacks to more text than firstfault ever puts in one, so it was not opened."
            }
        })
    }
}

impl std::error::Error for LinkError {}

/// Whether the text after a `#` is meant as a link, whole or not, rather than as a place on the page.
pub fn is_link(fragment: &str) -> bool {
    let rest = fragment.strip_prefix(PREFIX);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(|c: char| c.is_ascii_digit() || c == '%'))
}

/// The text after the `#` that holds `payload`.
pub fn encode(payload: &[u8]) -> String {
    let mut deflate = Compress::new(Compression::best(), false);
    // Deflate adds a few bytes a block at worst.
    let mut body = Vec::with_capacity(payload.len() + payload.len() / 8 + 64);
    deflate.set_dictionary(DICTIONARY).expect("a new stream takes a dictionary");
    deflate.compress_vec(payload, &mut body, FlushCompress::Finish).expect("the buffer is large enough");
    // A longer body is far past the limit on links, and is only ever measured.
    let length = u16::try_from(body.len()).unwrap_or(u16::MAX);
    let bytes = [&length.to_be_bytes()[..], &checksum(&body), &body].concat();
    format!("{PREFIX}{VERSION}.{}{END}", BASE64.encode(bytes))
}

/// The payload that the text after the `#` holds.
pub fn decode(fragment: &str) -> Result<Vec<u8>, LinkError> {
    // Trackers add percent-encoding, and mailers wrap and quote lines.
    let mut text = percent_encoding::percent_decode_str(fragment).decode_utf8_lossy().into_owned();
    text.retain(|c| !c.is_whitespace() && !matches!(c, '\\' | '>'));
    let (version, data) =
        text.split_once('.').ok_or(if text.len() <= 3 { LinkError::Cut } else { LinkError::Altered })?;
    match version.strip_prefix(PREFIX).and_then(|number| number.parse().ok()) {
        Some(VERSION) => {}
        Some(2..) => return Err(LinkError::Newer),
        _ => return Err(LinkError::Altered),
    }
    let header = bytes(data, HEADER_BYTES)?;
    let length = usize::from(u16::from_be_bytes([header[0], header[1]]));
    let all = bytes(data, HEADER_BYTES + length).map_err(|error| {
        // If the body is all there, it is the length that changed.
        let rest = data.strip_suffix(END).and_then(|data| BASE64.decode(data).ok());
        if rest.is_some_and(|all| all.len() > HEADER_BYTES && is_intact(&all)) {
            LinkError::Altered
        } else {
            error
        }
    })?;
    if !is_intact(&all) {
        return Err(LinkError::Altered);
    }
    inflate(&all[HEADER_BYTES..])
}

/// The first `count` bytes of `data`. What follows them, such as a sentence's full stop, is ignored.
fn bytes(data: &str, count: usize) -> Result<Vec<u8>, LinkError> {
    let wanted = (count * 4).div_ceil(3);
    let is_data = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    if data.trim_end_matches(|c| !is_data(c)).len() < wanted {
        return Err(LinkError::Cut);
    }
    BASE64.decode(&data.as_bytes()[..wanted]).map_err(|_| LinkError::Altered)
}

fn is_intact(all: &[u8]) -> bool {
    all[2..HEADER_BYTES] == checksum(&all[HEADER_BYTES..])
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let mut crc = Crc::new();
    crc.update(bytes);
    crc.sum().to_be_bytes()
}

fn inflate(body: &[u8]) -> Result<Vec<u8>, LinkError> {
    let mut inflate = Decompress::new(false);
    let mut payload = Vec::with_capacity(limits::LINK_PAYLOAD_BYTES);
    inflate.set_dictionary(DICTIONARY).map_err(|_| LinkError::Altered)?;
    match inflate.decompress_vec(body, &mut payload, FlushDecompress::Finish) {
        Ok(Status::StreamEnd) => Ok(payload),
        _ if payload.len() >= limits::LINK_PAYLOAD_BYTES => Err(LinkError::TooLarge),
        _ => Err(LinkError::Altered),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn the_dictionary_is_frozen() {
        assert_eq!((DICTIONARY.len(), checksum(DICTIONARY)), (10133, [166, 99, 73, 181]));
    }

    #[test]
    fn survives_what_trackers_add() {
        let link = encode(b"some payload ~~~???>>>");
        let encoded: String = link.bytes().map(|byte| format!("%{byte:02X}")).collect();
        let wrapped = format!("{}%0A {}", &link[..12], &link[12..]);
        let escaped = link.replace('_', r"\_").replace('-', r"\-");
        let quoted = format!("{}\r\n> > {}", &link[..12], &link[12..]);
        for form in [
            quoted,
            format!("{link})."),
            format!("{link}%7Clabel%3E"),
            format!("{link}…"),
            encoded,
            wrapped,
            escaped,
        ] {
            assert_eq!(decode(&form).as_deref(), Ok(&b"some payload ~~~???>>>"[..]), "{form}");
        }
    }

    #[test]
    fn names_a_newer_version() {
        assert_eq!(decode("ff2.anything"), Err(LinkError::Newer));
    }

    #[test]
    fn refuses_to_inflate_past_the_limit() {
        assert_eq!(decode(&encode(&vec![b'a'; limits::LINK_PAYLOAD_BYTES + 1])), Err(LinkError::TooLarge));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, cases: 64, ..ProptestConfig::default() })]

        #[test]
        fn tells_whole_from_cut_from_altered(payload: Vec<u8>, place: prop::sample::Index) {
            let link = encode(&payload);
            prop_assert_eq!(decode(&link), Ok(payload));
            let at = 4 + place.index(link.len() - 5);
            prop_assert_eq!(decode(&link[..at]), Err(LinkError::Cut));
            let other = if &link[at..=at] == "Q" { "g" } else { "Q" };
            prop_assert_eq!(decode(&[&link[..at], other, &link[at + 1..]].concat()), Err(LinkError::Altered));
        }

        #[test]
        fn refuses_any_other_text(text in "(ff1\\.)?\\PC*") {
            prop_assert!(decode(&text).is_err());
        }
    }
}

//! Chunks of bytes to text. This stage knows file types and encodings, and no tool.

mod decoder;
mod error;
mod magic;

pub use decoder::{Decoder, Piece};
pub use error::InputError;
pub use magic::{FileKind, SNIFF_BYTES, sniff};

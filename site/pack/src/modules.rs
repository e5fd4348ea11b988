//! Packs the page's and the worker's code, for `site/unpack` to undo.

#[path = "../../unpack/src/streams.rs"]
#[allow(dead_code, reason = "site/unpack uses the rest")]
mod streams;

use std::io::Write;
use std::ops::Range;
use std::path::Path;
use std::{fs, io};

use lzma_rust2::{LzmaOptions, LzmaWriter};
use wasmparser::{Parser, Payload};

/// How many earlier places LZMA tries for a match. It costs only the build any time.
const SEARCH_DEPTH: i32 = 1000;

/// Replaces each module with its packed form. They hold much of the same code, so each refers to the one before.
pub fn pack(paths: &[&Path]) -> io::Result<()> {
    let mut earlier = Vec::new();
    for path in paths {
        let module = fs::read(path)?;
        let parted = streams::part(&module, code_in(&module).map_err(io::Error::other)?);
        let options = LzmaOptions {
            lc: streams::LITERAL_CONTEXT_BITS,
            lp: 0,
            pb: streams::POSITION_BITS,
            dict_size: streams::DICTIONARY_BYTES,
            nice_len: LzmaOptions::NICE_LEN_MAX,
            depth_limit: SEARCH_DEPTH,
            preset_dict: Some(earlier),
            ..LzmaOptions::with_preset(9)
        };
        let mut writer = LzmaWriter::new_no_header(Vec::new(), &options, true)?;
        writer.write_all(&parted)?;
        fs::write(path.with_extension("wasm.packed"), writer.finish()?)?;
        fs::remove_file(path)?;
        earlier = parted;
    }
    Ok(())
}

fn code_in(module: &[u8]) -> wasmparser::Result<Range<usize>> {
    for payload in Parser::new(0).parse_all(module) {
        if let Payload::CodeSectionStart { range, .. } = payload? {
            return Ok(range);
        }
    }
    Ok(0..0)
}

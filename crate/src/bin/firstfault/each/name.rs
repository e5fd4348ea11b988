//! A job's name, written so that it still names that file.

use std::fmt::Write;
use std::path::Path;

/// The path as it is, unless a terminal would hide or obey part of it. Then it is quoted as bash's `$'…'`.
pub fn for_terminal(path: &Path) -> String {
    match path.to_str() {
        Some(name) if name.chars().all(is_visible) && name.trim() == name => name.to_owned(),
        _ => quoted(path),
    }
}

/// JSON can hold any text, but a path need not be text.
pub fn for_json(path: &Path) -> String {
    path.to_str().map_or_else(|| quoted(path), str::to_owned)
}

fn is_visible(c: char) -> bool {
    // The standard library escapes what does not print, and a combining mark only when it comes first.
    c.is_ascii_graphic() || format!("a{c}").escape_debug().count() == 2
}

fn quoted(path: &Path) -> String {
    let mut text = "$'".to_owned();
    let escape = |bytes: &[u8], text: &mut String| {
        for byte in bytes {
            _ = write!(text, "\\x{byte:02x}");
        }
    };
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '\\' | '\'' => text.extend(['\\', c]),
                _ if is_visible(c) => text.push(c),
                _ => escape(c.encode_utf8(&mut [0; 4]).as_bytes(), &mut text),
            }
        }
        escape(chunk.invalid(), &mut text);
    }
    text + "'"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_only_what_would_not_show() {
        for plain in ["in/it's 1.out", "ré\u{301}sumé 作业.log"] {
            assert_eq!(for_terminal(Path::new(plain)), plain);
        }
        assert_eq!(for_terminal(Path::new("it's\n")), r"$'it\'s\x0a'");
        assert_eq!(for_terminal(Path::new("a\u{202e}b")), r"$'a\xe2\x80\xaeb'");
        assert_eq!(for_terminal(Path::new("a ")), "$'a '");
    }
}

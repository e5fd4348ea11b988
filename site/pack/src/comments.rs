//! Drops the comments of scripts and styles, which weigh on a first visit.

/// `text` without the comments that have their lines to themselves. It knows nothing of strings, so no line within one
/// may start as a comment does.
pub fn without(mut text: &str) -> String {
    let mut kept = String::new();
    while let Some(line) = text.split_inclusive('\n').next() {
        let start = line.trim_start();
        let after_block = start.starts_with("/*").then(|| text.split_once("*/")).flatten();
        text = match after_block.and_then(|(_, rest)| rest.trim_start_matches('\r').strip_prefix('\n')) {
            Some(rest) => rest,
            None => {
                kept += if start.starts_with("//") { "" } else { line };
                &text[line.len()..]
            }
        };
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_every_line_that_has_code() {
        let code = "/** @type {A} */ (a).b();\n/* one\n two */ c();\nd(); // why\n* { margin: 0 }\n";
        assert_eq!(without(&format!("/**\n * Doc.\n */\n{code}  // Why.\n/* last */\n")), code);
    }
}

//! Writes `docs/formats.md` from the tables that the code itself uses, and checks that it is current.

use std::fmt::Write;

use crate::read::{FALLBACKS, FORMATS};

const INTRODUCTION: &str = "# Formats

The reports that run over several lines, and have a reader of their own. The [catalogue](catalogue.md) lists the
programs, and has each message, code and known bug. `UPDATE_DOCS=1 cargo test reference` writes this page from the code.

| format | what is read |
| --- | --- |
";

fn page() -> Result<String, std::fmt::Error> {
    let mut page = INTRODUCTION.to_owned();
    for format in FORMATS.iter().chain(&FALLBACKS) {
        writeln!(page, "| {} | {} |", format.name, format.about)?;
    }
    Ok(page)
}

#[test]
fn the_reference_page_is_current() {
    let (path, page) = (concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/formats.md"), page().unwrap());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == page, "run `UPDATE_DOCS=1 cargo test reference`");
}

//! Demangles symbols, and reduces them to what a person would call them.

use std::fmt::{self, Write};

use cpp_demangle::error::Error;
use cpp_demangle::{DemangleOptions, ParseOptions, Symbol};

use crate::limits::{NAME_BYTES, NAME_DEPTH};

/// Stops the demangler once a name has grown past the limit: back-references can make it exponential.
struct Capped(String);

impl Write for Capped {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > NAME_BYTES { Err(fmt::Error) } else { Ok(()) }
    }
}

impl Capped {
    fn result(self, outcome: fmt::Result) -> Option<String> {
        outcome.ok().map(|()| self.0)
    }
}

/// A symbol as people read it.
pub struct Demangled {
    pub name: String,
    /// Whether `name` is only its start, because it is nested too deeply or is too long.
    pub is_past_limit: bool,
}

/// A C++ or Rust symbol demangled; anything else as it is.
pub fn demangle(symbol: &str) -> Demangled {
    match rust_name(symbol).map_or_else(|| cpp_name(symbol), Ok) {
        Ok(name) => Demangled { name, is_past_limit: false },
        Err(why) => Demangled { name: outline(symbol), is_past_limit: matches!(why, Unread::PastLimit) },
    }
}

/// What can be said of a symbol without demangling it, and in no more room.
pub fn outline(symbol: &str) -> String {
    leading_names(symbol).unwrap_or_else(|| symbol.to_owned())
}

fn rust_name(symbol: &str) -> Option<String> {
    if !(symbol.starts_with("_R") || (symbol.contains("17h") && symbol.ends_with('E'))) {
        return None;
    }
    let name = rustc_demangle::try_demangle(symbol).ok()?;
    let mut text = Capped(String::new());
    let outcome = write!(text, "{name:#}");
    text.result(outcome)
}

enum Unread {
    Malformed,
    PastLimit,
}

fn cpp_name(symbol: &str) -> Result<String, Unread> {
    let mangled = symbol.strip_suffix(".kd").unwrap_or(symbol);
    if !mangled.starts_with("_Z") {
        return Err(Unread::Malformed);
    }
    if mangled.len() > NAME_BYTES {
        return Err(Unread::PastLimit);
    }
    let parsed = match Symbol::new_with_options(mangled, &ParseOptions::default().recursion_limit(NAME_DEPTH))
    {
        Err(Error::TooMuchRecursion) => Err(Unread::PastLimit),
        parsed => parsed.map_err(|_| Unread::Malformed),
    }?;
    let mut text = Capped(String::new());
    let outcome = parsed.structured_demangle(&mut text, &DemangleOptions::new().recursion_limit(NAME_DEPTH));
    let failure = if text.0.len() > NAME_BYTES { Unread::PastLimit } else { Unread::Malformed };
    text.result(outcome).ok_or(failure)
}

/// The qualified name at the start of a symbol that is cut off or too deep to demangle.
fn leading_names(symbol: &str) -> Option<String> {
    let mut rest = symbol.strip_prefix("_Z")?.trim_start_matches(['N', 'K', 'L', 'Z']);
    let mut names = Vec::new();
    while let Ok((tail, length)) = crate::text::parse::number(rest) {
        let Some((name, tail)) = tail.split_at_checked(length as usize) else { break };
        names.push(name);
        rest = if symbol.starts_with("_ZN") { tail.trim_start_matches('L') } else { "" };
    }
    (!names.is_empty()).then(|| format!("{}<…>", names.join("::")))
}

/// `void ns::detail::f<T>(int) const` as `ns::f`, and gfortran's `__m_MOD_f` as `m::f`.
pub fn short_name(name: &str) -> String {
    if let Some((module, procedure)) = name.strip_prefix("__").and_then(|rest| rest.split_once("_MOD_")) {
        return format!("{module}::{procedure}");
    }
    if name.starts_with('<') {
        return crate::text::clipped(name, 120);
    }
    let bare = without_brackets(name).replace("operator ", "operator_");
    let is_qualifier = |word: &&str| matches!(*word, "const" | "&" | "&&" | "volatile" | "");
    let path = bare.replace(" const::", "::");
    let path = path.rsplit(' ').find(|word| !is_qualifier(word)).unwrap_or(name);
    let is_hidden = |part: &&str| {
        let versioned =
            ["THRUST_", "CUB_", "_GLOBAL__N", "__cxx11"].iter().any(|start| part.starts_with(start));
        part.is_empty() || versioned || matches!(*part, "detail" | "Impl" | "internal" | "__detail" | "__1")
    };
    let parts: Vec<_> = path.split("::").filter(|part| !is_hidden(part)).collect();
    let short = match parts[..] {
        [first, _, _, .., parent, last] => [first, parent, last].join("::"),
        _ => parts.join("::"),
    };
    let clones = [".isra.", ".part.", ".constprop.", ".cold", "._omp_fn", "@"];
    let end = clones.iter().filter_map(|mark| short.find(mark)).min().unwrap_or(short.len());
    let short =
        short[..end].replace("operator_", "operator ").replace("operator ⟦", "operator⟦").replace("⟦⟧", "()");
    crate::text::clipped(if short.is_empty() { name } else { &short }, 120)
}

/// `name` without anything in `<>`, `()`, `[]` or `{}`. An operator keeps its symbol; `()` becomes `⟦⟧`.
fn without_brackets(name: &str) -> String {
    let (mut kept, mut depth, mut rest) = (String::new(), 0u32, name);
    while let Some(c) = rest.chars().next() {
        if depth == 0 && kept.trim_end().ends_with("operator") {
            let symbols = ["()", "[]", "<<", ">>", "<=", ">=", "->", "<", ">"];
            if let Some(symbol) = symbols.iter().find(|symbol| rest.starts_with(**symbol)) {
                kept.push_str(if *symbol == "()" { "⟦⟧" } else { symbol });
                rest = &rest[symbol.len()..];
                continue;
            }
        }
        match c {
            '<' | '(' | '[' | '{' => depth += 1,
            '>' | ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ if depth == 0 => kept.push(c),
            _ => {}
        }
        rest = &rest[c.len_utf8()..];
    }
    kept
}

/// The last component of each type named in `name`'s template arguments, in order.
pub fn template_arguments(name: &str) -> impl Iterator<Item = &str> {
    let arguments = name.split_once('<').map_or("", |(_, arguments)| arguments);
    let paths = arguments.split(|c: char| !(c.is_alphanumeric() || c == '_' || c == ':'));
    let names = paths.filter(|path| !path.starts_with(':')).filter_map(|path| path.rsplit("::").next());
    names.filter(|name| name.len() > 2 && !name.starts_with(|c: char| c.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortens_to_what_a_person_would_say() {
        for (symbol, short) in [
            ("_ZN4Mesh11refine_cellEi", "Mesh::refine_cell"),
            ("void linalg::transpose<double, (int)16>(const T1 *, int)", "linalg::transpose"),
            ("CellVolume::operator ()(int) const", "CellVolume::operator()"),
            ("std::ostream& operator<<(std::ostream&, A<int>)", "operator<<"),
            ("(anonymous namespace)::relax(int) [clone .isra.0]", "relax"),
            ("send_inline.isra.3", "send_inline"),
            ("__column_MOD_mix", "column::mix"),
            ("_ZN2at6native18elementwise_kernelILi128ELi4EZNS0_15gpu", "at::native::elementwise_kernel"),
        ] {
            assert_eq!(short_name(&demangle(symbol).name), short);
        }
    }

    #[test]
    fn a_nested_name_is_whole_or_else_past_the_limit() {
        for depth in 1..70 {
            let symbol = format!("_Z1fI{}i{}Ev", "1AI".repeat(depth), "E".repeat(depth));
            let Demangled { name, is_past_limit } = demangle(&symbol);
            assert_eq!(name == "f<…>", is_past_limit, "{depth}");
            assert!(depth > 45 || !is_past_limit, "{depth}");
        }
        assert!(!demangle("_ZN4mesh6refineET_").is_past_limit);
    }

    #[test]
    fn survives_a_deeply_nested_name() {
        let symbol = format!("_Z1fI{}i{}Ev", "1AI".repeat(3000), "E".repeat(3000));
        assert_eq!(short_name(&demangle(&symbol).name), "f");
    }
}

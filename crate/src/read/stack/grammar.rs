//! One line to one frame, for every stack printer whose frames can be told by their look.

use std::cell::RefCell;

use compact_str::CompactString;
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, space0};
use nom::combinator::opt;
use nom::sequence::{delimited, preceded, terminated};

use super::{RawFrame, Style, numbered};
use crate::text::parse::{after, bare_hex, hex, number};
use crate::text::{Memo, SplitAtSpaces, cut, cut_last};

thread_local!(static FRAMES: RefCell<Memo<Option<RawFrame>>> = RefCell::default());

/// The frame that `text` shows, in whichever grammar.
#[inline]
pub fn parse_frame(text: &str) -> Option<RawFrame> {
    with_frame(text, RawFrame::clone)
}

/// What `take` makes of that frame. A frame is large, so this saves moving it.
#[inline]
pub(super) fn with_frame<T>(text: &str, take: impl FnOnce(&RawFrame) -> T) -> Option<T> {
    FRAMES.with_borrow_mut(|frames| frames.of(text, |frame| *frame = any_frame(text)).as_ref().map(take))
}

#[inline]
fn any_frame(text: &str) -> Option<RawFrame> {
    let text = text.strip_prefix("* ").unwrap_or(text);
    match text.as_bytes().first()? {
        b'#' => numbered::parse(text),
        b'@' => glog(text),
        _ if text.starts_with("frame #") => torch_or_lldb(text),
        b'a' if text.starts_with("at ") && text.contains('(') => java(text),
        _ if text.ends_with(']') => backtrace_symbols(text).or_else(|| julia(text)),
        _ => (intel_fortran(text).or_else(|| ucx(text)).or_else(|| boost(text)))
            .or_else(|| julia(text))
            .or_else(|| address_first(text))
            .or_else(|| cray_atp(text)),
    }
}

/// Completes `frame` from a line that continues it, as gfortran's, gdb's and Rust's `at file:line` do.
pub fn continue_frame(text: &str, frame: &mut RawFrame) -> bool {
    if frame.file.is_some() || !matches!(frame.style, Style::Gfortran | Style::Gdb | Style::Rust) {
        return false;
    }
    let tail = |word: &str| text.strip_prefix(&word[2..]).or_else(|| Some(cut_last(text, word)?.1));
    if let Some((file, line)) = tail(") at ").and_then(source_position) {
        frame.set_source(file, line);
    } else if let Some(module) = tail(") from ").filter(|path| path.starts_with('/')) {
        frame.module = known(module);
    } else {
        return false;
    }
    true
}

/// `None` for the ways that tools say "unknown".
#[inline]
pub fn known(text: &str) -> Option<CompactString> {
    match text {
        "" | "?" | "??" | "???" | "Unknown" | "<null>" | "(unknown)" | "<unknown>" | "<unknown function>" => {
            None
        }
        _ => Some(text.into()),
    }
}

/// `file:line` or `file:line:column`
#[inline]
pub fn source_position(text: &str) -> Option<(&str, u32)> {
    let (rest, last) = cut_last(text, ":")?;
    let last = last.parse().ok()?;
    Some(
        cut_last(rest, ":").and_then(|(file, line)| Some((file, line.parse().ok()?))).unwrap_or((rest, last)),
    )
}

/// `lib.so(sym+0x1f) [0x7f00]`, after any numbering such as `[ 4]`, `4` or `[bt] (4)`.
#[inline]
fn backtrace_symbols(text: &str) -> Option<RawFrame> {
    let (place, address) = cut_last(text.strip_suffix(']')?, "[")?;
    let ("", address) = hex(address).ok()? else { return None };
    let mut numbering = alt((
        delimited((char('['), space0), number, char(']')),
        delimited(tag("[bt] ("), number, char(')')),
        terminated(number, alt((tag(": "), tag(" ")))),
    ));
    let (place, index) = numbering.parse(place).map_or((place, None), |(rest, index)| (rest, Some(index)));
    let mut frame =
        RawFrame { style: Style::Backtrace, number: index, address: Some(address), ..RawFrame::default() };
    let place = ["= ", "func:"]
        .iter()
        .fold(place.trim_ascii(), |place, lead| place.strip_prefix(lead).unwrap_or(place));
    let (module, inside) = match place.strip_suffix(')') {
        Some(place) => cut(place, "(")?,
        None if place.contains(' ') => return None,
        None => (place, ""),
    };
    let module = module.trim_ascii_end();
    frame.module = known(cut_last(module, " ").map_or(module, |(_, last)| last));
    let (symbol, offset) = (cut_last(inside, "+0x").map(|(symbol, digits)| (symbol, (digits, 1))))
        .or_else(|| cut_last(inside, "-0x").map(|(symbol, digits)| (symbol, (digits, -1))))
        .map_or((inside, None), |(symbol, (digits, sign))| {
            (symbol, i64::from_str_radix(digits, 16).ok().map(|offset| sign * offset))
        });
    frame.symbol = known(symbol.trim_ascii());
    match frame.symbol {
        Some(_) => frame.symbol_offset = offset,
        None => frame.module_offset = offset.and_then(|offset| offset.try_into().ok()),
    }
    Some(frame)
}

/// `ocean.exe 00000000004003D1 advect_ 233 advect.f90`
fn intel_fortran(text: &str) -> Option<RawFrame> {
    let mut columns = SplitAtSpaces::of(text).take_while(|column| !column.is_empty());
    let (image, pc) = (columns.next()?, columns.next().filter(|pc| matches!(pc.len(), 8 | 16))?);
    let ("", address) = bare_hex(pc).ok()? else { return None };
    let (routine, line, source) = (columns.next()?, columns.next()?, columns.next()?);
    let line = if line == "Unknown" { None } else { Some(line.parse().ok()?) };
    let (module, symbol, file) = (known(image), known(routine), known(source));
    let line = line.filter(|&line| line > 0);
    Some(RawFrame {
        style: Style::IntelFortran,
        module,
        address: Some(address),
        symbol,
        file,
        line,
        ..RawFrame::default()
    })
}

/// `at java.base/org.flow.Mesh.read(Mesh.java:12) ~[flow.jar:2.1]`
fn java(text: &str) -> Option<RawFrame> {
    let (name, rest) = cut(text.strip_prefix("at ")?, "(")?;
    let (place, _) = cut(rest, ")").filter(|_| name.contains('.') && !name.contains(' '))?;
    let mut frame = RawFrame::named(Style::Script, name.rsplit('/').next()?);
    if let Some((file, line)) = source_position(place) {
        frame.set_source(file, line);
    }
    Some(frame)
}

/// `2 0x00000000055e8d3c setup_() /src/setup.f90:1650`
fn ucx(text: &str) -> Option<RawFrame> {
    let (rest, (index, _, address, _)) = (number, char(' '), hex, char(' ')).parse(text).ok()?;
    let (symbol, source) = cut_last(rest, "() ")?;
    let mut frame = RawFrame::named(Style::Ucx, symbol);
    (frame.number, frame.address) = (Some(index), Some(address));
    let (file, line) = source_position(source)?;
    frame.set_source(file, line);
    Some(frame)
}

/// `3# solve(int) at /src/a.cpp:12`, `3# 0x0000556C in ./app`
fn boost(text: &str) -> Option<RawFrame> {
    let (rest, index) = terminated(number, tag("# ")).parse(text).ok()?;
    let (name, place) = cut_last(rest, " at ").or_else(|| cut_last(rest, " in ")).unwrap_or((rest, ""));
    let address = hex(name).ok().map(|(_, address)| address);
    let mut frame = RawFrame::named(Style::Boost, if address.is_some() { "" } else { name });
    (frame.number, frame.address) = (Some(index), address);
    frame.set_place(place);
    Some(frame)
}

/// `@ 0x80fb40 Solver::Solve()`; Abseil puts the frame's size after the address.
fn glog(text: &str) -> Option<RawFrame> {
    let size = opt(alt((terminated(number, char(' ')).map(|_| ()), tag("(unknown) ").map(|_| ()))));
    let (symbol, (address, ..)) = preceded(tag("@ "), (hex, space0, size)).parse(text).ok()?;
    Some(RawFrame { address: Some(address), ..RawFrame::named(Style::Glog, symbol) })
}

/// `frame #1: f() + 0x80 (0x7f35 in /lib/libc10.so)`, ``frame #1: 0x0001 app`f(n=1) at a.c:3:5``
fn torch_or_lldb(text: &str) -> Option<RawFrame> {
    let (rest, index) = delimited(tag("frame #"), number, tag(": ")).parse(text).ok()?;
    let mut frame;
    if let Ok((rest, address)) = terminated(hex, space0).parse(rest) {
        let (module, call) = rest.split_once('`').unwrap_or((rest, ""));
        let (call, source) = cut_last(call, " at ").unwrap_or((call, ""));
        let name = cut(call, " + ").map_or(call, |(name, _)| name);
        frame = RawFrame::named(Style::Lldb, name.split_once('(').map_or(name, |(name, _)| name));
        frame.set_place(source.split(' ').next()?);
        (frame.address, frame.module) = (Some(address), known(module));
    } else {
        let (name, place) = cut_last(rest, " + 0x")?;
        frame = RawFrame::named(Style::Torch, name);
        let offset = bare_hex(place).ok()?.1;
        match frame.symbol {
            Some(_) => frame.symbol_offset = offset.try_into().ok(),
            None => frame.module_offset = Some(offset),
        }
        frame.address = after(place, "(", hex);
        frame.module = cut(place, " in ").and_then(|(_, module)| known(module.trim_end_matches(')')));
    }
    frame.number = Some(index);
    Some(frame)
}

/// `Send at /src/p2p.jl:181 [inlined]`, `abort at /lib64/libc.so.6 (unknown line)`
fn julia(text: &str) -> Option<RawFrame> {
    if let Some(rest) = text.strip_prefix("unknown function (ip: ") {
        return Some(RawFrame { address: Some(hex(rest).ok()?.1), ..RawFrame::named(Style::Julia, "") });
    }
    let (name, place) =
        cut(text, " at ").filter(|(name, _)| !name.contains(' ') || *name == "macro expansion")?;
    let mut frame = RawFrame::named(Style::Julia, name);
    match place.strip_suffix(" (unknown line)") {
        Some(module) => frame.module = known(module),
        None => {
            let (file, line) = source_position(place.trim_end_matches(" [inlined]"))?;
            (!file.contains(' ') && file.contains('/')).then(|| frame.set_source(file, line))?;
        }
    }
    Some(frame)
}

/// Kokkos's `[0x4f1c20] Kokkos::Impl::save_stacktrace()`
fn address_first(text: &str) -> Option<RawFrame> {
    let (symbol, address) = delimited(char('['), hex, tag("] ")).parse(text).ok()?;
    Some(RawFrame { address: Some(address), ..RawFrame::named(Style::Backtrace, symbol) })
}

/// `stp$step_@step.F90:261`, `MPI_Abort@0x55f97ed`
fn cray_atp(text: &str) -> Option<RawFrame> {
    let (name, place) =
        cut_last(text, "@").filter(|(name, place)| !name.is_empty() && !place.contains(' '))?;
    let mut frame = RawFrame::named(Style::CrayAtp, name);
    match hex(place) {
        Ok(("", address)) => frame.address = Some(address),
        _ if name.contains(' ') => return None,
        _ => {
            let (file, line) = source_position(place)?;
            frame.set_source(file, line);
        }
    }
    Some(frame)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(text: &str) -> String {
        let frame = parse_frame(text).unwrap_or_else(|| panic!("no frame in {text}"));
        let show = |part: Option<CompactString>| part.unwrap_or("-".into());
        let (symbol, module, file) = (show(frame.symbol), show(frame.module), show(frame.file));
        format!("{:?} {symbol} {module} {file}:{}", frame.style, frame.line.unwrap_or(0))
    }

    #[test]
    fn reads_each_grammar() {
        for (text, expected) in [
            ("[ 1] ./wave(damp+0x45)[0x55a1]", "Backtrace damp ./wave -:0"),
            ("./a.out() [0x4011a9]", "Backtrace - ./a.out -:0"),
            ("#1 0x55 in f(int, int) /src/a.c:19:39", "Sanitizer f(int, int) - /src/a.c:19"),
            ("#0 score /src/t.c:7 (mc+0x11f0) (BuildId: ab)", "Sanitizer score mc /src/t.c:7"),
            (
                "#2 0x55 in ns::f<void (*)(int)> (s=0x1 \"a at b:1\") at t.cpp:14",
                "Gdb ns::f<void (*)(int)> - t.cpp:14",
            ),
            ("#9 0x7f in ?? () from /lib/libstdc++.so.6", "Gdb - /lib/libstdc++.so.6 -:0"),
            ("#3 0x55 in __eos_MOD_speed", "Gfortran __eos_MOD_speed - -:0"),
            (
                "#3 Foam::divide(double&) in \"/opt/libOpenFOAM.so\"",
                "OpenFoam Foam::divide(double&) /opt/libOpenFOAM.so -:0",
            ),
            ("#2 Source \"/src/m.cpp\", line 8, in relax [0x33b]", "Backward relax - /src/m.cpp:8"),
            ("#4 Object \"./app\", at 0x4005, in main", "Backward main ./app -:0"),
            ("#1 MatSetValues() line 1469 in /p/matrix.c", "Petsc MatSetValues - /p/matrix.c:1469"),
            ("o.exe 00000000004003D1 advect_ 233 advect.f90", "IntelFortran advect_ o.exe advect.f90:233"),
            ("2 0x00000000055e8d3c setup_() /s/setup.f90:16", "Ucx setup_ - /s/setup.f90:16"),
            ("3# solve(int) at /s/a.cpp:12", "Boost solve(int) - /s/a.cpp:12"),
            ("@ 0x80fb40 64 Solver::Solve()", "Glog Solver::Solve() - -:0"),
            ("* frame #0: 0x0001 app`relax(n=1) at a.c:3:5", "Lldb relax app a.c:3"),
            ("frame #1: c10::f() + 0x80 (0x7f35 in /l/libc10.so)", "Torch c10::f() /l/libc10.so -:0"),
            ("step! at /s/run.jl:18 [inlined]", "Julia step! - /s/run.jl:18"),
            ("stp$step_@step.F90:261", "CrayAtp stp$step_ - step.F90:261"),
        ] {
            assert_eq!(summary(text), expected);
        }
    }

    #[test]
    fn passes_over_ordinary_lines() {
        for text in
            ["# 1 rank", "#1 of 5 runs done", "Started at 12:30:01", "buffer is at [0x7f00]", "1 2 3 4 5"]
        {
            assert_eq!(parse_frame(text), None, "{text}");
        }
    }
}

//! Where a stack's frames lie in a binary, and whether the binary is the build that printed them.
//!
//! The log may give offsets, or enough to work out the load bias (process address minus linked address).
//! Where it gives neither, a bias is accepted only if it is the one that names and calls bear out.

use super::binary::{Binary, Fit};
use super::form::{self, Counter};
use crate::limits;
use crate::read::stack::{MemoryMap, RawFrame, Style};
use crate::text::code;

/// Every load bias is a multiple of this.
const PAGE: u64 = 4096;
/// How far into `_start` its call to the C library may end.
const START_BYTES: u64 = 64;

/// A stack and what is known of its process.
pub struct Trace<'a> {
    pub frames: &'a [RawFrame],
    pub interrupted: Option<usize>,
    pub map: Option<&'a MemoryMap>,
}

/// The result of [`place`].
pub struct Placement {
    pub fit: Fit,
    /// The index of each frame that lies in the binary, and the address to look up for it.
    pub addresses: Vec<(usize, u64)>,
}

/// A frame that may lie in the binary.
#[derive(Clone, Copy)]
struct Member<'a> {
    index: usize,
    frame: &'a RawFrame,
    /// Whether the log says that it does. Otherwise the log names no module for it.
    is_named: bool,
}

/// The frames as they lie under one bias.
#[derive(Default)]
struct Attempt {
    addresses: Vec<(usize, u64)>,
    /// How many distinct names and calls agree.
    agreements: usize,
    /// Whether a frame was taken to be the interrupted one, though the log does not say so.
    assumed_interrupt: bool,
}

/// Places the frames of `trace` in `binary`.
pub fn place(trace: &Trace<'_>, binary: &mut Binary) -> Placement {
    let nowhere = |fit| Placement { fit, addresses: Vec::new() };
    let members = members(trace, binary);
    let any_named = members.iter().any(|member| member.is_named);
    let logged_id = members.iter().find_map(|member| member.frame.build_id.as_deref());
    let is_proven = match (logged_id, &binary.build_id) {
        (Some(logged), Some(own)) if logged != own => {
            return nowhere(Fit::OtherBuild(format!(
                "its build id is `{own}`, and the log has {}",
                code(logged)
            )));
        }
        (logged, own) => logged.is_some() && own.is_some(),
    };
    let agreeing = if is_proven { Fit::Proven } else { Fit::Consistent };

    let bias = match stated_bias(&members, trace.map, binary) {
        Ok(bias) => bias,
        Err(how) => return nowhere(Fit::OtherBuild(how)),
    };
    let has_offsets = members.iter().any(|member| own_address(member.frame, binary).is_some());
    if bias.is_none() && !has_offsets {
        return match guess(trace, &members, binary) {
            Some(attempt) => Placement { fit: agreeing, addresses: attempt.addresses },
            None if any_named => nowhere(Fit::NotPlaced),
            None => nowhere(Fit::Unused),
        };
    }
    match attempt(trace, &members, bias, is_proven, binary) {
        Err(how) => nowhere(Fit::OtherBuild(how)),
        Ok(attempt) if attempt.addresses.is_empty() => nowhere(Fit::Unused),
        Ok(Attempt { addresses, agreements, .. }) => {
            let fit = if is_proven || agreements > 0 { agreeing } else { Fit::Unchecked };
            Placement { fit, addresses }
        }
    }
}

fn members<'a>(trace: &Trace<'a>, binary: &Binary) -> Vec<Member<'a>> {
    let member = |(index, frame): (usize, &'a RawFrame)| {
        let module = form::module(frame, trace.map);
        let same_id = frame.build_id.is_some() && frame.build_id.as_deref() == binary.build_id.as_deref();
        let is_named = same_id || module.is_some_and(|module| binary.is_called(module, frame));
        // UCX gives offsets into modules that it does not name, so only the function's name can tell.
        let may_belong = || match (frame.style, own_address(frame, binary)) {
            (Style::Ucx, Some(address)) => name_agrees(frame, address, binary) == Some(true),
            (_, own) => own.is_none() && frame.address.is_some(),
        };
        (form::is_native(frame) && (is_named || module.is_none() && may_belong())).then_some(Member {
            index,
            frame,
            is_named,
        })
    };
    trace.frames.iter().enumerate().filter_map(member).collect()
}

/// The frame's address in the binary, when it can be told without the bias.
fn own_address(frame: &RawFrame, binary: &Binary) -> Option<u64> {
    match (frame.style, frame.module_offset, frame.address) {
        (Style::Ucx, offset, address) => offset.or(address),
        (Style::CudaChecker, Some(offset), _) => Some(offset.wrapping_add(binary.image_base)),
        (_, Some(offset), _) => Some(offset),
        (_, None, None) => {
            let offset = frame.symbol_offset?;
            let function = binary.functions.named(form::linker_name(frame)?).next()?;
            Some(function.start.wrapping_add_signed(offset))
        }
        (_, None, Some(_)) => None,
    }
}

/// The bias that follows from the log, or how the log contradicts the binary.
fn stated_bias(
    members: &[Member<'_>],
    map: Option<&MemoryMap>,
    binary: &Binary,
) -> Result<Option<u64>, String> {
    let named = || members.iter().filter(|member| member.is_named).map(|member| member.frame);
    let from_offset = |frame: &RawFrame| Some(frame.address?.wrapping_sub(own_address(frame, binary)?));
    let from_map = |frame: &RawFrame| Some(map?.module_of(frame.address?)?.1.wrapping_sub(binary.image_base));
    let stated = named().find_map(from_offset).or_else(|| named().find_map(from_map));
    if let Some(bias) = binary.is_fixed.then_some(0).or(stated) {
        return Ok(Some(bias));
    }
    let Some((name, start)) = named().find_map(form::function_start) else { return Ok(None) };
    let mut biases = binary.functions.named(name).map(|function| start.wrapping_sub(function.start));
    biases.find(|bias| bias.is_multiple_of(PAGE)).map(Some).ok_or_else(|| moved(name))
}

fn moved(name: &str) -> String {
    format!("{} is not where the log has it", code(name))
}

/// The frames under the only bias that fits, among those that the log's names and `_start` suggest.
fn guess(trace: &Trace<'_>, members: &[Member<'_>], binary: &mut Binary) -> Option<Attempt> {
    let mut biases = Vec::new();
    let mut suggest = |address: u64, start: u64, size: u64| {
        let first = address.wrapping_sub(start) % PAGE;
        let offsets = (first..=size).step_by(PAGE as usize).take(limits::BIAS_GUESSES);
        for bias in offsets.map(|offset| address.wrapping_sub(start).wrapping_sub(offset)) {
            if !biases.contains(&bias) && biases.len() < limits::BIAS_CLUES * limits::BIAS_GUESSES {
                biases.push(bias);
            }
        }
    };
    if let Some(address) =
        members.iter().rev().filter_map(|member| member.frame.address).find(|&pc| pc != u64::MAX)
    {
        suggest(address, binary.entry, START_BYTES);
    }
    let clue = |member: &Member<'_>| {
        Some((member.frame.address?, form::identifier(member.frame.symbol.as_deref()?)?.to_owned()))
    };
    let is_present = |(_, word): &(u64, String)| binary.functions.holding(word).next().is_some();
    for (address, word) in
        members.iter().take(limits::BIAS_GUESSES).filter_map(clue).filter(is_present).take(limits::BIAS_CLUES)
    {
        for function in binary.functions.holding(&word) {
            suggest(address, function.start, function.size);
        }
    }
    // One agreement may be chance. Where the log names no module either, so may two.
    let needed = if members.iter().any(|member| member.is_named) { 2 } else { 3 };
    let attempts =
        biases.into_iter().filter_map(|bias| attempt(trace, members, Some(bias), false, binary).ok());
    let mut fitting = attempts.filter(|attempt| attempt.agreements >= needed);
    fitting.next().filter(|_| fitting.next().is_none())
}

/// Lays the frames out under `bias`, and unless the build `is_proven`, says how the first misfit shows.
fn attempt(
    trace: &Trace<'_>,
    members: &[Member<'_>],
    bias: Option<u64>,
    is_proven: bool,
    binary: &mut Binary,
) -> Result<Attempt, String> {
    let mut attempt = Attempt::default();
    // Recursion and inlining repeat an address, which is no further evidence.
    let mut seen: Vec<(u64, u64)> = Vec::new();
    let mut interrupted = trace.interrupted;
    for &Member { index, frame, is_named } in members {
        let by_bias = || form::within_reach(frame.address?.wrapping_sub(bias?));
        let Some(address) = own_address(frame, binary).or_else(by_bias) else { continue };
        if let Some(&(_, probe)) = seen.iter().find(|(earlier, _)| *earlier == address) {
            attempt.addresses.push((index, probe));
            continue;
        }
        let is_running = interrupted == Some(index) || index == 0 && frame.style == Style::Valgrind;
        let mut counter = Counter::of(frame, is_running);
        if !binary.has_code_at(counter.probe(address)) {
            if is_named && !is_proven && !is_running {
                return Err(format!("it has no code at `{address:#x}`"));
            }
            continue;
        }

        let is_trampoline = interrupted == Some(index + 1) && is_named && counter == Counter::AfterCall;
        match call_agrees(counter, address, binary) {
            Some(true) => attempt.agreements += 1,
            Some(false) if is_trampoline || holds_trampoline(counter, address, binary) => {
                interrupted = Some(index + 1);
                continue;
            }
            Some(false) if interrupted.is_none() && may_be_interrupted(trace, index, &attempt) => {
                (counter, interrupted, attempt.assumed_interrupt) = (Counter::Running, Some(index), true);
            }
            Some(false) if !is_proven => {
                return Err(format!("the log has a call just before `{address:#x}`, and this file has none"));
            }
            _ => {}
        }

        let probe = counter.probe(address);
        let name = || frame.symbol.as_deref().unwrap_or_default();
        let start_agrees = |(name, start): (&str, u64)| {
            let start = start.wrapping_sub(bias?);
            Some(
                binary
                    .functions
                    .at(start)
                    .any(|at| at.start == start && binary.functions.name(at) == name.as_bytes()),
            )
        };
        match form::function_start(frame).map_or_else(|| name_agrees(frame, probe, binary), start_agrees) {
            Some(true) => attempt.agreements += 1,
            // A frame with a line may be named after an inlined function, which has no symbol.
            Some(false) if !is_proven && frame.line.is_none() => return Err(moved(name())),
            _ => {}
        }
        seen.push((address, probe));
        attempt.addresses.push((index, probe));
    }
    if attempt.assumed_interrupt && attempt.agreements == 0 && !is_proven {
        attempt.addresses.clear();
    }
    Ok(attempt)
}

/// Whether the code at `address` is the call that the frame implies; `None` if there is no telling.
fn call_agrees(counter: Counter, address: u64, binary: &mut Binary) -> Option<bool> {
    let code = binary.code.as_mut()?;
    match counter {
        Counter::Running => None,
        Counter::AfterCall => code.follows_call(address),
        Counter::WithinCall => code.is_within_call(address),
        Counter::NearCall => Some(code.follows_call(address)? || code.is_within_call(address)?),
    }
}

fn holds_trampoline(counter: Counter, address: u64, binary: &mut Binary) -> bool {
    let start = address.wrapping_add(u64::from(counter == Counter::WithinCall));
    binary.code.as_mut().is_some_and(|code| code.is_trampoline(start))
}

/// Whether a signal trampoline could have come just before this frame without the log showing it.
fn may_be_interrupted(trace: &Trace<'_>, index: usize, attempt: &Attempt) -> bool {
    let Some(inner) = index.checked_sub(1) else { return true };
    let is_own = attempt.addresses.last().is_some_and(|&(placed, _)| placed == inner);
    let frame = &trace.frames[inner];
    !is_own && frame.symbol.is_none() && (frame.module.is_none() || frame.style == Style::IntelFortran)
}

/// Whether the function at `address` has the frame's name; `None` if there is no telling.
fn name_agrees(frame: &RawFrame, address: u64, binary: &Binary) -> Option<bool> {
    let word = form::identifier(frame.symbol.as_deref()?)?.to_ascii_lowercase();
    let holds_word = |function| {
        let name = binary.functions.name(function).to_ascii_lowercase();
        memchr::memmem::find(&name, word.as_bytes()).is_some()
    };
    binary.functions.at(address).map(holds_word).reduce(|either, other| either || other)
}

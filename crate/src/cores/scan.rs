//! Gets past a frame whose binary is not here, by looking up the stack for a return address.
//!
//! A stack is full of those of calls that have long returned. So one counts only if its call can have led out of its
//! binary, and the tables lead on from it through calls that each go to the function before.

use std::ops::Range;

use super::elf::{bytes_at, u32_at};
use super::registers::{ARM_LINK, Registers};
use super::shelf::Image;
use super::tables::Outside;
use super::unwind::Unwinder;
use crate::limits;
use crate::symbols::Machine;
use crate::text::{Order, base_name};

/// How many saved words are tried for the frame pointer.
const POINTERS: usize = 16;
/// How many callers must bear a return address out, unless the stack ends first.
const CHECKED_CALLERS: usize = 16;
/// How much of a function is searched for a jump to another.
const FUNCTION_BYTES: u64 = 32 << 10;
/// What reading code counts as, in words of stack.
const READ_WORK: usize = 32;

/// The libraries that start threads.
const STARTERS: [&str; 3] = ["libc.so", "libc-", "libpthread"];

/// Where a call goes.
#[derive(PartialEq)]
enum Target {
    /// Through a pointer.
    Anywhere,
    /// Through the procedure linkage table.
    Exported,
    /// To this address, as linked.
    Own(u64),
}

impl Unwinder<'_> {
    /// The innermost caller of `frame` whose binary is here, or the signal that came before that.
    pub(super) fn scan(&mut self, frame: &Registers) -> Option<Registers> {
        let (machine, start) = (frame.machine, frame.sp()? & !7);
        let mut pointers: Vec<u64> = frame.get(frame.fp_number()).into_iter().collect();
        if machine == Machine::Aarch64
            && let Some(link) = frame.get(ARM_LINK)
            && let Some(caller) = self.borne_out(Registers::returning_to(machine, link), &pointers)
        {
            return Some(caller);
        }
        let mut before = 0;
        for slot in (start..start.checked_add(limits::CORE_SCAN_BYTES)?).step_by(8) {
            let word = self.memory.word(slot)?;
            let mut caller = Registers::returning_to(machine, word);
            if !self.spend(1) {
                return None;
            }
            if self.memory.is_code(caller.pc) {
                if machine == Machine::X86_64 {
                    caller.values[frame.sp_number()] = Some(slot + 8);
                    pointers.retain(|&pointer| pointer > slot);
                    pointers.order_by(|&pointer| pointer);
                    pointers.dedup();
                    pointers.truncate(POINTERS);
                } else {
                    // The two are saved as a pair.
                    pointers = if before > slot { vec![before] } else { Vec::new() };
                }
                // Going past a signal would leave out the very frame that it interrupted.
                if caller.is_signal_return(&mut self.memory) {
                    return (machine == Machine::X86_64).then_some(caller);
                }
                if let Some(caller) = self.borne_out(caller, &pointers) {
                    return Some(caller);
                }
            } else if word > slot {
                pointers.push(word);
            }
            before = word;
        }
        None
    }

    /// `caller` with the first of the frame `pointers` under which its own callers agree with it, if it needs one.
    fn borne_out(&mut self, mut caller: Registers, pointers: &[u64]) -> Option<Registers> {
        if self.follows_call(&caller) != Some(true) || matches!(self.target(&caller)?, Target::Own(_)) {
            return None;
        }
        for pointer in pointers.iter().copied().map(Some).chain([None]) {
            caller.values[caller.fp_number()] = pointer;
            if self.callers_agree(caller.clone()) {
                return Some(caller);
            }
        }
        None
    }

    fn callers_agree(&mut self, mut frame: Registers) -> bool {
        for _ in 0..CHECKED_CALLERS {
            let caller = match self.outside(&frame) {
                Outside::Caller(caller) if self.may_be_caller(&caller, &frame) => *caller,
                Outside::Nothing => return self.spend(0),
                _ => return false,
            };
            if caller.is_signal_return(&mut self.memory) {
                return true;
            }
            if self.image_at(caller.probe()).is_none() {
                return self.is_call_back(&caller, &frame);
            }
            if self.calls(&caller, &frame) != Some(true) {
                return false;
            }
            frame = caller;
        }
        true
    }

    /// Whether a `caller` with no binary started the program or a thread, or called the program back. Its other calls
    /// cannot be told from those that have returned.
    fn is_call_back(&mut self, caller: &Registers, callee: &Registers) -> bool {
        let name = self.memory.mapping_of(caller.probe()).map_or("", |mapping| base_name(&mapping.name));
        STARTERS.iter().any(|starter| name.starts_with(starter))
            || self.image_at(callee.probe()).is_some_and(|(image, _)| image.binary.is_program)
    }

    /// Whether the call before `caller` can have led to the function of `callee`.
    fn calls(&mut self, caller: &Registers, callee: &Registers) -> Option<bool> {
        let (module, inside) = self.linked(callee.probe())?;
        let is_same_module = self.linked(caller.probe())?.0 == module;
        let target = self.target(caller)?;
        let (image, _) = self.image_at(callee.probe())?;
        Some(match target {
            Target::Anywhere => true,
            // A library calls its own exported functions that way too.
            Target::Exported => !is_same_module || !image.binary.is_program,
            Target::Own(start) => {
                let function = image.tables.function_at(inside)?;
                is_same_module && (function.contains(&start) || jumps_into(image, start, &function)?)
            }
        })
    }

    fn target(&mut self, caller: &Registers) -> Option<Target> {
        self.spend(READ_WORK);
        let (image, linked) = self.image_at(caller.probe())?;
        let (after, size) = (linked.wrapping_add(1), if caller.machine == Machine::X86_64 { 5 } else { 4 });
        let call = code_at(image, after.checked_sub(size)?, size)?;
        let distance = match (caller.machine, u32_at(&call, call.len().checked_sub(4)?)?) {
            (Machine::X86_64, distance) if call[0] == 0xe8 => i64::from(distance.cast_signed()),
            (Machine::Aarch64, word) if word >> 26 == 0b100101 => arm_distance(word) - 4,
            _ => return Some(Target::Anywhere),
        };
        let target = after.wrapping_add_signed(distance);
        Some(if image.binary.stubs.iter().any(|stubs| stubs.contains(&target)) {
            Target::Exported
        } else if image.binary.has_code_at(target) {
            Target::Own(target)
        } else {
            Target::Anywhere
        })
    }
}

/// A function may end in a jump to another, or have its rare paths set aside.
fn jumps_into(image: &mut Image, start: u64, other: &Range<u64>) -> Option<bool> {
    let size = image.tables.function_at(start)?.end - start;
    let (machine, code) =
        (image.binary.code.as_ref()?.machine, code_at(image, start, size.min(FUNCTION_BYTES))?);
    let distance = |at: usize| match (machine, &code[at..]) {
        (Machine::X86_64, [0xeb, near, ..]) => Some(2 + i64::from(near.cast_signed())),
        (Machine::X86_64, [0xe9, far @ ..]) => Some(5 + i64::from(u32_at(far, 0)?.cast_signed())),
        (Machine::X86_64, [0x0f, 0x80..=0x8f, far @ ..]) => {
            Some(6 + i64::from(u32_at(far, 0)?.cast_signed()))
        }
        (Machine::Aarch64, [_, _, _, 0x14..=0x17, ..]) if at.is_multiple_of(4) => {
            u32_at(&code, at).map(arm_distance)
        }
        _ => None,
    };
    let mut targets =
        (0..code.len()).filter_map(|at| Some((start + at as u64).wrapping_add_signed(distance(at)?)));
    Some(targets.any(|target| other.contains(&target)))
}

/// Of `B` or `BL`: 26 bits with a sign, which count instructions.
fn arm_distance(word: u32) -> i64 {
    i64::from((word << 6).cast_signed() >> 4)
}

fn code_at(image: &mut Image, address: u64, size: u64) -> Option<Vec<u8>> {
    let code = image.binary.code.as_mut()?;
    let section = code.sections.iter().find(|section| section.addresses.contains(&address))?;
    let offset = section.file_offset.checked_add(address - section.addresses.start)?;
    bytes_at(&mut code.source, offset, size as usize)
}

//! A thread's registers, by their DWARF numbers, and the places where Linux saves them.

use super::elf::u64_at;
use super::memory::Memory;
use crate::symbols::Machine;

/// aarch64 has 31 and the stack pointer.
const COUNT: usize = 32;
/// Where `pr_reg` starts in `elf_prstatus`.
const IN_STATUS: usize = 112;
/// For each of x86-64's registers and then `rip`, its place in `user_regs_struct`, and in `sigcontext`.
const X86_IN_STATUS: [usize; 17] = [10, 12, 11, 5, 13, 14, 4, 19, 9, 8, 7, 6, 3, 2, 1, 0, 16];
const X86_IN_CONTEXT: [usize; 17] = [13, 12, 14, 11, 9, 8, 10, 15, 0, 1, 2, 3, 4, 5, 6, 7, 16];
/// Where the registers start in a signal's frame.
const X86_CONTEXT: u64 = 40;
const ARM_CONTEXT: u64 = 128 + 176 + 8;
/// `cs` and `trapno` in x86-64's `sigcontext`, what they hold after a page fault in a 64-bit program, and `cr2`.
const X86_SEGMENTS: u64 = X86_CONTEXT + 8 * 18;
const X86_USER_CODE: u16 = 0x33;
const X86_TRAP: u64 = X86_CONTEXT + 8 * 20;
const X86_PAGE_FAULT: u64 = 14;
const X86_FAULT_ADDRESS: u64 = X86_CONTEXT + 8 * 22;
/// The pointer to the floating-point registers, which are saved a little further up.
const X86_FLOATS: u64 = X86_CONTEXT + 8 * 23;
const X86_FLOATS_WITHIN: u64 = 1024;
/// `mov x8, #139; svc #0`
const ARM_SIGRETURN: u64 = 0xd400_0001_d280_1168;
/// Pointer authentication signs a return address in the bits above these.
const ARM_ADDRESS_BITS: u64 = (1 << 48) - 1;

pub const ARM_LINK: usize = 30;

#[derive(Clone)]
pub struct Registers {
    pub machine: Machine,
    pub pc: u64,
    /// Whether `pc` is the instruction that was running, and not a return address.
    pub is_running: bool,
    pub values: [Option<u64>; COUNT],
}

impl Registers {
    /// A caller's, of which only the return address is known so far.
    pub fn returning_to(machine: Machine, address: u64) -> Self {
        let pc = if machine == Machine::Aarch64 { address & ARM_ADDRESS_BITS } else { address };
        Self { machine, pc, is_running: false, values: [None; COUNT] }
    }

    /// From an `NT_PRSTATUS` note.
    pub fn in_status(machine: Machine, status: &[u8]) -> Option<Self> {
        Self::saved(machine, status.get(IN_STATUS..)?, &X86_IN_STATUS)
    }

    /// Those of the code that a signal interrupted. `frame` is the stack pointer once its handler has returned.
    pub fn in_signal_frame(machine: Machine, frame: u64, memory: &mut Memory<'_>) -> Option<Self> {
        let start = if machine == Machine::X86_64 { X86_CONTEXT } else { ARM_CONTEXT };
        let saved = memory.bytes(frame.checked_add(start)?, 8 * (COUNT as u64 + 1))?;
        Self::saved(machine, &saved, &X86_IN_CONTEXT)
    }

    fn saved(machine: Machine, words: &[u8], x86_order: &[usize; 17]) -> Option<Self> {
        let is_x86 = machine == Machine::X86_64;
        let word = |number: usize| u64_at(words, 8 * if is_x86 { x86_order[number] } else { number });
        let count = if is_x86 { x86_order.len() - 1 } else { COUNT };
        let mut registers = Self { machine, pc: word(count)?, is_running: true, values: [None; COUNT] };
        for number in 0..count {
            registers.values[number] = word(number);
        }
        Some(registers)
    }

    pub fn sp_number(&self) -> usize {
        if self.machine == Machine::X86_64 { 7 } else { 31 }
    }

    pub fn fp_number(&self) -> usize {
        if self.machine == Machine::X86_64 { 6 } else { 29 }
    }

    pub fn get(&self, number: usize) -> Option<u64> {
        *self.values.get(number)?
    }

    pub fn sp(&self) -> Option<u64> {
        self.get(self.sp_number())
    }

    /// An address within the instruction that the frame was at.
    pub fn probe(&self) -> u64 {
        self.pc.wrapping_sub(u64::from(!self.is_running))
    }

    /// Whether the frame is the return from a signal handler. Told without the C library, which may not be given.
    pub fn is_signal_return(&self, memory: &mut Memory<'_>) -> bool {
        if self.machine == Machine::Aarch64 {
            return memory.bytes(self.pc, 8).and_then(|code| u64_at(&code, 0)) == Some(ARM_SIGRETURN);
        }
        // A `ucontext` starts with a few flags and a null link.
        let mut word = |offset| memory.word(self.sp()?.checked_add(offset)?);
        word(0).is_some_and(|flags| flags < 8)
            && word(8) == Some(0)
            && word(X86_SEGMENTS).is_some_and(|segments| segments as u16 == X86_USER_CODE)
            && word(X86_FLOATS).zip(self.sp()).is_some_and(|(at, sp)| at.wrapping_sub(sp) < X86_FLOATS_WITHIN)
    }

    /// For the return from a signal handler: the address whose access raised the signal, if one did.
    pub fn handled_address(&self, memory: &mut Memory<'_>) -> Option<u64> {
        let mut word = |offset| memory.word(self.sp()?.checked_add(offset)?);
        let is_page_fault = self.machine == Machine::X86_64 && word(X86_TRAP)? == X86_PAGE_FAULT;
        if is_page_fault { word(X86_FAULT_ADDRESS) } else { None }
    }
}

//! Why the core was written.

use super::elf::{u32_at, u64_at};
use super::memory::Memory;
use super::process::STACK;
use crate::knowledge::{SIGBUS, SIGSEGV};

/// What a debugger stops a process with. None of them writes a core.
const STOPS: [u32; 4] = [0, 2, 17, 19];
const SI_USER: i32 = 0;
/// The kernel's own, as after a general protection fault. It gives no address.
const SI_KERNEL: i32 = 0x80;
/// How far below the stack pointer code may write, or probe.
const BELOW_POINTER: u64 = 64 << 10;
/// How far a frame may reach past the end of a thread's stack, and past that of the main one.
const PAST_THREAD_STACK: u64 = 1 << 20;
const PAST_MAIN_STACK: u64 = 1 << 36;

pub struct Signal {
    pub number: u32,
    /// The address accessed, if that is what raised it.
    pub address: Option<u64>,
    /// Whether another process sent it.
    pub is_from_outside: bool,
}

impl Signal {
    /// From the first thread's `NT_PRSTATUS` and `NT_SIGINFO`.
    pub fn of(status: &[u8], information: &[u8], pid: u32) -> Self {
        let number = u32_at(status, 12).unwrap_or(0) & 0xffff;
        let information = if u32_at(information, 0) == Some(number) { information } else { &[] };
        let code = u32_at(information, 8).map(u32::cast_signed);
        let mut signal = Self {
            number,
            address: None,
            is_from_outside: code == Some(SI_USER) && u32_at(information, 16) != Some(pid),
        };
        if signal.is_about_memory() && matches!(code, Some(1..SI_KERNEL)) {
            signal.address = u64_at(information, 16);
        }
        signal
    }

    /// Whether the process was caught as it ran, and did nothing to bring that about.
    pub fn is_snapshot(&self) -> bool {
        self.is_from_outside || STOPS.contains(&self.number)
    }

    pub fn is_about_memory(&self) -> bool {
        matches!(self.number, SIGSEGV | SIGBUS)
    }

    /// Whether the fault was just under a stack, where the stack pointer had got to as well.
    pub fn is_stack_overflow(&self, pointer: u64, memory: &Memory<'_>) -> bool {
        let touched = self.address.unwrap_or(pointer.wrapping_sub(8));
        let Some(stack) = memory.mappings.iter().find(|mapping| mapping.is_writable && mapping.end > touched)
        else {
            return false;
        };
        let reach = if stack.name == STACK { PAST_MAIN_STACK } else { PAST_THREAD_STACK };
        self.number == SIGSEGV
            && touched < stack.start
            && (stack.start.saturating_sub(reach)..touched.saturating_add(BELOW_POINTER)).contains(&pointer)
            && memory.mapping_of(pointer).is_none_or(|it| !it.is_writable || it.start == stack.start)
    }
}

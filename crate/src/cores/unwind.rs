//! Follows a thread's calls outwards.

use super::elf::Identity;
use super::memory::Memory;
use super::process::{Process, VDSO};
use super::registers::Registers;
use super::shelf::{Image, Match, Shelf, Wanted};
use super::tables::Outside;
use crate::limits;
use crate::symbols::printable;

/// The kernel's own library is a few pages long.
const VDSO_BYTES: u64 = 64 << 10;
/// What a look-up in the tables counts as, in words of stack.
const STEP_WORK: usize = 32;
/// An executable that is loaded here is where it was linked.
const TRADITIONAL_BASE: u64 = 0x40_0000;

#[derive(Clone, PartialEq)]
pub struct Frame {
    pub address: u64,
    /// The module's index, and the address as linked.
    pub place: Option<(usize, u64)>,
    pub function: Option<String>,
    /// Whether it, or a frame within it, was found by scanning.
    pub is_guess: bool,
    /// Whether it is the return from a signal handler.
    pub is_signal: bool,
}

#[derive(Default)]
pub struct Stack {
    pub frames: Vec<Frame>,
    /// Whether it goes on past the limit.
    pub is_cut: bool,
    /// The address whose access called the outermost signal handler on it.
    pub handled_address: Option<u64>,
}

/// What is known of a module that a stack has led to.
pub struct Known {
    pub identity: Option<Identity>,
    pub found: Match,
    /// What to take from an address in the process to get it as linked.
    bias: u64,
}

pub struct Unwinder<'a> {
    process: &'a Process,
    pub memory: Memory<'a>,
    pub shelf: &'a mut Shelf,
    /// By module.
    known: Vec<Option<Known>>,
    vdso: Option<Image>,
    work_left: usize,
}

impl<'a> Unwinder<'a> {
    pub fn new(process: &'a Process, memory: Memory<'a>, shelf: &'a mut Shelf) -> Self {
        let known = process.modules.iter().map(|_| None).collect();
        Self { process, memory, shelf, known, vdso: None, work_left: limits::CORE_WORK }
    }

    pub fn stack_from(&mut self, innermost: &Registers) -> Stack {
        let (mut stack, mut registers, mut is_guess) = (Stack::default(), innermost.clone(), false);
        loop {
            let is_signal = !registers.is_running && registers.is_signal_return(&mut self.memory);
            let frame = stack.frames.push_mut(self.frame(&registers, is_guess, is_signal));
            // As in gdb, the start-up code is left out.
            if matches!(frame.function.as_deref(), Some("main" | "MAIN__")) {
                return stack;
            }
            if is_signal {
                stack.handled_address = registers.handled_address(&mut self.memory);
            }
            registers = match self.outside(&registers) {
                Outside::Caller(caller) if self.may_be_caller(&caller, &registers) => *caller,
                Outside::Unknown if let Some(caller) = self.scan(&registers) => {
                    is_guess = true;
                    caller
                }
                _ => return stack,
            };
            if stack.frames.len() == limits::CORE_FRAMES {
                return Stack { is_cut: true, ..stack };
            }
        }
    }

    fn frame(&mut self, registers: &Registers, is_guess: bool, is_signal: bool) -> Frame {
        let (address, probe) = (registers.pc, registers.probe());
        let module = self.memory.mapping_of(probe).and_then(|mapping| mapping.module);
        let place = module.map(|module| (module, address.wrapping_sub(self.known(module).bias)));
        let function = self.image_at(probe).and_then(|(image, linked)| {
            let functions = &image.binary.functions;
            // Of `raise`, `gsignal` and `__GI_raise`, people know the first.
            let name = functions.at(linked).map(|it| functions.name(it)).min_by_key(|name| name.len())?;
            Some(printable(name.split(|byte| b". ".contains(byte)).next()?).into())
        });
        Frame { address, place, function, is_guess, is_signal }
    }

    pub(super) fn outside(&mut self, frame: &Registers) -> Outside {
        if !self.spend(STEP_WORK) {
            return Outside::Nothing;
        }
        if !frame.is_running && frame.is_signal_return(&mut self.memory) {
            let saved =
                frame.sp().and_then(|sp| Registers::in_signal_frame(frame.machine, sp, &mut self.memory));
            return saved.map_or(Outside::Nothing, |it| Outside::Caller(Box::new(it)));
        }
        let Some((module, linked)) = self.linked(frame.probe()) else { return Outside::Unknown };
        match image_of(&self.known[module], self.shelf, &mut self.vdso, &self.process.modules[module].path) {
            Some(image) => image.tables.outside(linked, frame, &mut self.memory),
            None => Outside::Unknown,
        }
    }

    /// A stack that was overwritten leads anywhere, and its contents must not pass for addresses.
    pub(super) fn may_be_caller(&mut self, caller: &Registers, callee: &Registers) -> bool {
        if caller.is_running {
            return true;
        }
        let is_outwards = caller.sp() > callee.sp() || (callee.is_running && caller.sp() == callee.sp());
        is_outwards
            && (self.memory.is_code(caller.pc) || self.memory.is_code(caller.probe()))
            && (caller.is_signal_return(&mut self.memory) || self.follows_call(caller) != Some(false))
    }

    /// `None` without its binary.
    pub(super) fn follows_call(&mut self, frame: &Registers) -> Option<bool> {
        let (image, linked) = self.image_at(frame.probe())?;
        Some(image.binary.code.as_mut()?.follows_call(linked.wrapping_add(1)) == Some(true))
    }

    /// Gives whether the core may take this much more work.
    pub(super) fn spend(&mut self, work: usize) -> bool {
        self.work_left = self.work_left.saturating_sub(work);
        self.work_left > 0
    }

    pub fn known(&mut self, module: usize) -> &Known {
        let Self { process, memory, shelf, vdso, .. } = self;
        self.known[module].get_or_insert_with(|| {
            let module = &process.modules[module];
            let identity = module.identity(memory);
            let found = if module.path == VDSO {
                *vdso =
                    memory.as_file(module.base, VDSO_BYTES).and_then(|it| Image::read(VDSO, Box::new(it)));
                Match::Nothing
            } else {
                shelf.look_up(&Wanted {
                    path: &module.path,
                    machine: process.machine,
                    identity: identity.as_ref(),
                })
            };
            let linked_at = match (&identity, &found) {
                (Some(identity), _) => identity.image_base(),
                (None, Match::File(index)) => shelf.files[*index].identity.image_base(),
                (None, _) if module.base == TRADITIONAL_BASE => TRADITIONAL_BASE,
                (None, _) => 0,
            };
            Known { identity, found, bias: module.base.wrapping_sub(linked_at) }
        })
    }

    /// The module that holds `address`, and the address as linked.
    pub(super) fn linked(&mut self, address: u64) -> Option<(usize, u64)> {
        let module = self.memory.mapping_of(address)?.module?;
        Some((module, address.wrapping_sub(self.known(module).bias)))
    }

    /// Likewise its binary, if that is here.
    pub(super) fn image_at(&mut self, address: u64) -> Option<(&mut Image, u64)> {
        let (module, linked) = self.linked(address)?;
        Some((
            image_of(&self.known[module], self.shelf, &mut self.vdso, &self.process.modules[module].path)?,
            linked,
        ))
    }
}

fn image_of<'a>(
    known: &Option<Known>,
    shelf: &'a mut Shelf,
    vdso: &'a mut Option<Image>,
    path: &str,
) -> Option<&'a mut Image> {
    match known.as_ref()?.found {
        Match::File(index) => shelf.files[index].image.as_mut(),
        _ if path == VDSO => vdso.as_mut(),
        _ => None,
    }
}

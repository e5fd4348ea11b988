//! Recognises call instructions. A return address that follows none belongs to another build.

use std::io::SeekFrom;
use std::ops::Range;

use super::Source;

/// The instruction sets that are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Machine {
    X86_64,
    Aarch64,
    Ppc64le,
}

/// A section of machine code.
#[derive(Clone, Debug, PartialEq)]
pub struct CodeSection {
    pub addresses: Range<u64>,
    pub file_offset: u64,
}

/// The machine code of a binary, left in its file and read a few bytes at a time.
pub struct Code {
    pub machine: Machine,
    pub sections: Vec<CodeSection>,
    pub source: Box<dyn Source>,
}

impl Code {
    /// Whether a call ends just before `address`; `None` when the file cannot be read there.
    pub fn follows_call(&mut self, address: u64) -> Option<bool> {
        let before: [u8; 8] = self.read(address.checked_sub(1)?, 7)?;
        let word = u32::from_le_bytes(*before.last_chunk()?);
        let aligned = address.is_multiple_of(4);
        Some(match self.machine {
            Machine::X86_64 if before[3] == 0xe8 => {
                let target = address.wrapping_add_signed(word.cast_signed().into());
                self.section_of(target).is_some() || ends_with_indirect_call(&before)
            }
            Machine::X86_64 => ends_with_indirect_call(&before),
            // BL; BLR and its forms with pointer authentication.
            Machine::Aarch64 => aligned && (word >> 26 == 0b100101 || word & 0xfeff_f000 == 0xd63f_0000),
            // Any branch with the link bit.
            Machine::Ppc64le => aligned && matches!(word >> 26, 16 | 18 | 19) && word & 1 == 1,
        })
    }

    /// Whether `address` is where a tool lands by stepping back from a return address.
    pub fn is_within_call(&mut self, address: u64) -> Option<bool> {
        let last_byte = if self.machine == Machine::X86_64 { address } else { address | 3 };
        self.follows_call(last_byte.checked_add(1)?)
    }

    /// Whether glibc's return from a signal handler starts at `address`, as it may in a static executable.
    pub fn is_trampoline(&mut self, address: u64) -> bool {
        const MOV_RT_SIGRETURN_SYSCALL: [u8; 9] = [0x48, 0xc7, 0xc0, 0x0f, 0, 0, 0, 0x0f, 0x05];
        self.read(address, 0) == Some(MOV_RT_SIGRETURN_SYSCALL)
    }

    fn section_of(&self, address: u64) -> Option<&CodeSection> {
        self.sections.iter().find(|section| section.addresses.contains(&address))
    }

    /// The bytes from `back` before `address`.
    fn read<const N: usize>(&mut self, address: u64, back: u64) -> Option<[u8; N]> {
        let section = self.section_of(address)?;
        let offset = section.file_offset.checked_add(address - section.addresses.start)?.checked_sub(back)?;
        let mut bytes = [0; N];
        self.source.seek(SeekFrom::Start(offset)).ok()?;
        self.source.read_exact(&mut bytes).ok()?;
        Some(bytes)
    }
}

/// Whether `bytes` end with the x86 instruction `FF /2`, whose length its ModRM and SIB bytes decide.
fn ends_with_indirect_call(bytes: &[u8]) -> bool {
    (0..bytes.len()).any(|start| {
        let &[0xff, modrm, ref rest @ ..] = &bytes[start..] else { return false };
        let (mode, base) = (modrm >> 6, modrm & 7);
        let has_sib = mode != 3 && base == 4;
        let displacement = match mode {
            0 if base == 5 || has_sib && rest.first().is_some_and(|sib| sib & 7 == 5) => 4,
            1 => 1,
            2 => 4,
            _ => 0,
        };
        (modrm >> 3) & 7 == 2 && rest.len() == usize::from(has_sib) + displacement
    })
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    fn is_call(machine: Machine, instruction: &[u8]) -> bool {
        let mut bytes = vec![0x90; 64 - instruction.len()];
        bytes.extend(instruction);
        let sections = vec![CodeSection { addresses: 0x1000..0x1040, file_offset: 0 }];
        Code { machine, sections, source: Box::new(Cursor::new(bytes)) }.follows_call(0x1040).unwrap()
    }

    #[test]
    fn knows_x86_calls() {
        let calls: [&[u8]; 7] = [
            &[0xe8, 0xe0, 0xff, 0xff, 0xff],       // call .-0x20
            &[0xff, 0xd0],                         // call *%rax
            &[0x41, 0xff, 0x14, 0x24],             // call *(%r12)
            &[0xff, 0x50, 0x18],                   // call *0x18(%rax)
            &[0xff, 0x15, 0x4f, 0x2f, 0, 0],       // call *0x2f4f(%rip)
            &[0xff, 0x14, 0xc5, 0, 0x40, 0x40, 0], // call *0x404000(,%rax,8)
            &[0xff, 0x94, 0x24, 0x80, 0, 0, 0],    // call *0x80(%rsp)
        ];
        assert!(calls.iter().all(|call| is_call(Machine::X86_64, call)));
        // A call to nowhere, `jmp *%rax`, and `mov %rbp,%rax; ...` whose last byte only looks like an opcode.
        let others: [&[u8]; 3] = [&[0xe8, 0, 0, 0, 0x10], &[0xff, 0xe0], &[0x48, 0x89, 0xe8]];
        assert!(!others.iter().any(|other| is_call(Machine::X86_64, other)));
    }

    #[test]
    fn knows_fixed_width_calls() {
        for (machine, word, expected) in [
            (Machine::Aarch64, 0x97ff_ffd4_u32, true), // bl
            (Machine::Aarch64, 0xd63f_0040, true),     // blr x2
            (Machine::Aarch64, 0xd73f_0822, true),     // blraa x1, x2
            (Machine::Aarch64, 0x17ff_ffd4, false),    // b
            (Machine::Aarch64, 0xd65f_03c0, false),    // ret
            (Machine::Ppc64le, 0x4bff_ff15, true),     // bl
            (Machine::Ppc64le, 0x4e80_0421, true),     // bctrl
            (Machine::Ppc64le, 0x4e80_0020, false),    // blr
        ] {
            assert_eq!(is_call(machine, &word.to_le_bytes()), expected, "{word:x}");
        }
    }
}

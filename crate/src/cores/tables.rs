//! A binary's `.eh_frame`, which says for each instruction where the caller's registers are.

use std::ops::Range;

use gimli::{
    BaseAddresses, CfaRule, CieOrFde, EhFrame, EhFrameOffset, EndianArcSlice, LittleEndian, Reader,
    RegisterRule, UnwindContext, UnwindExpression, UnwindSection, UnwindTableRow, Vendor,
};

use super::memory::Memory;
use super::registers::{ARM_LINK, Registers};
use crate::symbols::{Machine, UnwindSection as Section};
use crate::text::Order;

/// x86-64's column for the return address.
const X86_RETURN: usize = 16;

pub struct Tables {
    section: EhFrame<EndianArcSlice<LittleEndian>>,
    bases: BaseAddresses,
    /// The code that each entry covers, and where the entry is, in order of address.
    entries: Vec<(Range<u64>, usize)>,
    context: Box<UnwindContext<usize>>,
}

/// What lies outside a frame.
pub enum Outside {
    Caller(Box<Registers>),
    /// It is its thread's first.
    Nothing,
    /// The tables do not say, or need what the core does not have.
    Unknown,
}

impl Tables {
    pub fn new(section: Option<Section>, machine: Machine) -> Self {
        let Section { address, bytes } = section.unwrap_or_default();
        let bases = BaseAddresses::default().set_eh_frame(address);
        let mut section = EhFrame::from(EndianArcSlice::new(bytes, LittleEndian));
        section.set_address_size(8);
        if machine == Machine::Aarch64 {
            section.set_vendor(Vendor::AArch64);
        }
        let (mut entries, mut all) = (Vec::new(), section.entries(&bases));
        while let Ok(Some(entry)) = all.next() {
            if let CieOrFde::Fde(partial) = entry
                && let Ok(entry) = partial.parse(EhFrame::cie_from_offset)
            {
                entries.push((entry.initial_address()..entry.end_address(), entry.offset()));
            }
        }
        entries.order_by(|(code, _)| code.start);
        Self { section, bases, entries, context: Box::default() }
    }

    fn entry_at(&self, address: u64) -> Option<&(Range<u64>, usize)> {
        let after = self.entries.partition_point(|(code, _)| code.start <= address);
        self.entries[..after].last().filter(|(code, _)| code.contains(&address))
    }

    /// The function that holds `address`, or the part of one that the compiler set aside.
    pub fn function_at(&self, address: u64) -> Option<Range<u64>> {
        Some(self.entry_at(address)?.0.clone())
    }

    fn row_at(&mut self, address: u64) -> Option<UnwindTableRow<usize>> {
        let offset = EhFrameOffset(self.entry_at(address)?.1);
        let entry = self.section.fde_from_offset(&self.bases, offset, EhFrame::cie_from_offset).ok()?;
        entry.unwind_info_for_address(&self.section, &self.bases, &mut self.context, address).ok().cloned()
    }

    /// `address` is the frame's, as linked.
    pub fn outside(&mut self, address: u64, frame: &Registers, memory: &mut Memory<'_>) -> Outside {
        let Some(row) = self.row_at(address) else { return Outside::Unknown };
        let link = if frame.machine == Machine::X86_64 { X86_RETURN } else { ARM_LINK };
        if rule_of(&row, link) == Some(RegisterRule::Undefined) {
            return Outside::Nothing;
        }
        self.caller(&row, link, frame, memory).map_or(Outside::Unknown, |it| Outside::Caller(Box::new(it)))
    }

    fn caller(
        &self,
        row: &UnwindTableRow<usize>,
        link: usize,
        frame: &Registers,
        memory: &mut Memory<'_>,
    ) -> Option<Registers> {
        let top = match (row.cfa(), rule_of(row, frame.fp_number())) {
            (&CfaRule::RegisterAndOffset { register, offset }, _)
                if let Some(base) = frame.get(register.0.into()) =>
            {
                base.wrapping_add_signed(offset)
            }
            // After a scan, only the frame pointer is known. On aarch64 it points at where its last value was saved.
            (CfaRule::RegisterAndOffset { .. }, Some(RegisterRule::Offset(saved)))
                if frame.machine == Machine::Aarch64 =>
            {
                frame.get(frame.fp_number())?.wrapping_sub(saved.cast_unsigned())
            }
            (CfaRule::RegisterAndOffset { .. }, _) => return None,
            (CfaRule::Expression(expression), _) => self.evaluate(expression, frame, memory)?,
        };
        let mut value_of = |number: usize| match rule_of(row, number) {
            None | Some(RegisterRule::SameValue) => frame.get(number),
            Some(RegisterRule::Offset(offset)) => memory.word(top.wrapping_add_signed(offset)),
            Some(RegisterRule::ValOffset(offset)) => Some(top.wrapping_add_signed(offset)),
            Some(RegisterRule::Register(other)) => frame.get(other.0.into()),
            Some(RegisterRule::Expression(expression)) => {
                let address = self.evaluate(&expression, frame, memory)?;
                memory.word(address)
            }
            Some(_) => None,
        };
        let mut caller = Registers::returning_to(frame.machine, value_of(link)?);
        for number in (0..caller.values.len()).filter(|&number| number != link) {
            caller.values[number] = value_of(number);
        }
        caller.values[frame.sp_number()] = Some(top);
        Some(caller)
    }

    /// Compilers write a register plus an offset, and perhaps a load from there. gimli's whole evaluator is large.
    fn evaluate(
        &self,
        expression: &UnwindExpression<usize>,
        frame: &Registers,
        memory: &mut Memory<'_>,
    ) -> Option<u64> {
        let mut code = expression.get(&self.section).ok()?.0;
        let register = code.read_u8().ok()?.checked_sub(gimli::DW_OP_breg0.0)?;
        let address = frame.get(register.into())?.wrapping_add_signed(code.read_sleb128().ok()?);
        match *code.bytes() {
            [] => Some(address),
            [operation] if operation == gimli::DW_OP_deref.0 => memory.word(address),
            _ => None,
        }
    }
}

fn rule_of(row: &UnwindTableRow<usize>, number: usize) -> Option<RegisterRule<usize>> {
    row.register(gimli::Register(number as u16))
}

//! The rank that a launcher gave a process. Nothing else of its environment is kept.

use super::memory::Memory;
use crate::limits;

/// The innermost launcher's first. Slurm also sets its own for a batch script, which is no rank.
const VARIABLES: [&str; 6] =
    ["RANK", "OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PALS_RANKID", SLURM_RANK];
const SLURM_RANK: &str = "SLURM_PROCID";
const SLURM_STEP: &str = "SLURM_STEP_NUM_TASKS";

/// The environment ends at `top`.
pub fn in_environment(top: u64, memory: &mut Memory<'_>) -> Option<u32> {
    let start = top.saturating_sub(limits::CORE_ENVIRONMENT_BYTES).max(memory.mapping_of(top)?.start);
    let block = memory.bytes(start, top - start)?;
    // Below it lies the stack, where the program may have put any text. No two zeros in a row come within it.
    let block = &block[block.windows(2).rposition(|pair| pair == [0, 0]).unwrap_or(0)..];
    let number = |name: &str| {
        let mut entries = block.split(|&byte| byte == 0);
        let value = entries.find_map(|entry| entry.strip_prefix(name.as_bytes())?.strip_prefix(b"="))?;
        str::from_utf8(value).ok()?.parse::<u32>().ok()
    };
    VARIABLES.into_iter().filter(|&name| name != SLURM_RANK || number(SLURM_STEP).is_some()).find_map(number)
}

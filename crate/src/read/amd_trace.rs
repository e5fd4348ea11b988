//! The kernel dispatches in an AMD runtime trace: `HIP_DB`/`HCC_DB` from the HCC era, and `AMD_LOG_LEVEL`.
//!
//! A trace is context and may run to gigabytes, so it is read backwards from the fault that it leads up to.

use std::ops::Range;

use nom::Parser;
use nom::character::complete::{one_of, space0};

use super::event::Who;
use super::surroundings::Quote;
use crate::limits::{ARGUMENT_BYTES, ARGUMENT_WORDS, DISPATCHES, TRACED_PROCESSES};
use crate::read::origin::Line;
use crate::read::scan::Before;
use crate::report::{Address, Pid};
use crate::text::cut;
use crate::text::parse::{Parsed, after, hex, number};

/// Parts of the lines that name a kernel.
const NAMING: [&str; 5] = ["ShaderName", "hcCommandKernel", "Kernel Name:", "Kernel '", "hipLaunchKernel '"];
/// Parts of the other lines worth reading.
const DESCRIBING: [&str; 5] = ["LaunchKernel (", "grid=[", "group_seg_size", "0x0000", " Arg"];

/// The driver reports a fault's page, not its exact address.
const PAGE: u64 = 0x1000;

/// One kernel launch.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dispatch {
    /// Possibly mangled.
    pub kernel: String,
    pub pid: Option<Pid>,
    /// Blocks in the grid.
    pub blocks: Option<[u32; 3]>,
    /// Threads in a block.
    pub threads: Option<[u32; 3]>,
    pub dynamic_shared_bytes: Option<u32>,
    /// Static and dynamic together.
    pub shared_bytes: Option<u32>,
    /// HCC's dump of the arguments: 32-bit words in address order, so a pointer's low half comes first.
    pub argument_words: Vec<u32>,
    /// `AMD_LOG_LEVEL`'s arguments, as printed.
    pub arguments: Vec<String>,
    /// Whether the runtime itself named this kernel as the one that failed.
    pub named_by_runtime: bool,
    /// Whether the trace is from the HCC era.
    pub is_hcc: bool,
    pub lines: Vec<Quote>,
}

impl Dispatch {
    /// Whether a fault at `address` is just after one of its arguments' buffers.
    pub fn overruns_to(&self, address: Address) -> bool {
        let mut buffers = self.arguments.iter().filter_map(|argument| Buffer::of(argument));
        buffers.any(|buffer| buffer.ends_just_before(address))
    }

    fn last_line(&self) -> Option<u64> {
        Some(self.lines.last()?.line)
    }
}

/// The allocation that a pointer among the arguments is in.
pub struct Buffer(Range<u64>);

impl Buffer {
    /// From `= ptr:0x7f00 obj:[0x7f00-0x7f40]`.
    pub fn of(argument: &str) -> Option<Self> {
        let (start, end) = cut(cut(cut(argument, "obj:[")?.1, "]")?.0, "-")?;
        let range = Address::parse(start)?.0..Address::parse(end)?.0;
        (!range.is_empty()).then_some(Self(range))
    }

    pub fn size(&self) -> u64 {
        self.0.end - self.0.start
    }

    /// Whether `address` is in the first page after it.
    pub fn ends_just_before(&self, address: Address) -> bool {
        address.0 / PAGE == self.0.end.div_ceil(PAGE)
    }
}

/// The last dispatches before a fault, oldest first, of each process that has the labels of `who`.
pub fn last_dispatches(who: &Who, before: Before<'_>) -> Vec<Dispatch> {
    let (mut relevant, mut names) = (Vec::new(), 0);
    for (number, raw) in before.lines() {
        let is_naming = NAMING.iter().any(|part| raw.contains(part));
        names += usize::from(is_naming);
        if names > 2 * DISPATCHES * TRACED_PROCESSES {
            break;
        }
        if is_naming || DESCRIBING.iter().any(|part| raw.contains(part)) {
            relevant.push((number, raw));
        }
    }
    let (mut traces, mut splitter) = (Traces::default(), before.splitter());
    for (number, raw) in relevant.into_iter().rev() {
        splitter.split(number, raw, |line| {
            if (line.labels.rank, line.labels.number) == (who.rank, who.label) {
                traces.read(line, raw);
            }
        });
    }
    let mut all = Vec::new();
    for Trace { mut done, launched, .. } in traces.0.into_iter().rev().take(TRACED_PROCESSES) {
        // An HCC-era API trace alone names the kernel only at the call.
        if !launched.kernel.is_empty() {
            done.push(launched);
        }
        for dispatch in done.into_iter().rev().take(DISPATCHES) {
            let at = all.partition_point(|other: &Dispatch| other.last_line() < dispatch.last_line());
            all.insert(at, dispatch);
        }
    }
    all
}

/// One for each process, that which printed last at the end.
#[derive(Default)]
struct Traces(Vec<Trace>);

impl Traces {
    fn read(&mut self, line: &Line<'_>, raw: &str) {
        let pid = pid_in(line.text).or(line.labels.pid);
        // HCC's own lines have no pid, and go with the call before them.
        let known = self.0.iter().rposition(|trace| pid.is_none() || trace.pid.is_none() || trace.pid == pid);
        let mut trace = known.map(|index| self.0.remove(index)).unwrap_or_default();
        trace.pid = trace.pid.or(pid);
        trace.read(line, raw, pid);
        self.0.push(trace);
    }
}

/// `[pid:71 tid:0x7f]`, or up to ROCm 5.6 `us: 71 : [tid:0x7f]`
fn pid_in(text: &str) -> Option<Pid> {
    let before_thread = || cut(text, ": [tid:")?.0.trim_ascii_end().rsplit(' ').next()?.parse().ok();
    after(text, "pid:", (space0, number)).map(|(_, pid)| pid).or_else(before_thread).map(Pid)
}

#[derive(Default)]
struct Trace {
    pid: Option<Pid>,
    done: Vec<Dispatch>,
    /// What the API call and argument lines said of the dispatch that has not been named yet.
    launched: Dispatch,
}

impl Trace {
    fn read(&mut self, line: &Line<'_>, raw: &str, pid: Option<Pid>) {
        let text = line.text;
        let rest_after = |marker| cut(text, marker).map(|(_, rest)| rest.trim());
        let dispatch = if let Some(call) =
            rest_after("LaunchKernel '").or_else(|| rest_after("LaunchKernel ("))
        {
            let launch = module_call(text).unwrap_or_else(|| api_call(call, text.contains("Kernel '")));
            let earlier = std::mem::replace(&mut self.launched, Dispatch { pid, ..launch });
            self.done.extend(Some(earlier).filter(|launch| !launch.kernel.is_empty()));
            &mut self.launched
        } else if let Some(name) =
            ["ShaderName :", "hcCommandKernel ", "Kernel Name:", "Kernel '"].into_iter().find_map(rest_after)
        {
            let kernel = cut(name, " (__omp_offloading").map_or(name, |(name, _)| name).to_owned();
            let named_by_runtime = text.starts_with("Kernel Name:");
            self.done.push_mut(Dispatch {
                kernel,
                pid,
                named_by_runtime,
                ..std::mem::take(&mut self.launched)
            })
        } else if let Some((_, argument)) = cut(text, " Arg").filter(|(_, rest)| number(rest).is_ok()) {
            if self.launched.arguments.len() == ARGUMENT_WORDS {
                return;
            }
            self.launched.arguments.push(crate::text::clipped(
                argument.split_once(':').map_or("", |(_, rest)| rest.trim()),
                ARGUMENT_BYTES,
            ));
            &mut self.launched
        } else {
            let Some(last) = self.done.last_mut() else { return };
            if !(read_packet(text, last) | read_argument_row(text, last)) {
                return;
            }
            last
        };
        dispatch.is_hcc |= text.contains("hcc-") || text.contains("hip-api");
        dispatch.lines.push(Quote::new(line, raw));
    }
}

/// `{64,1,1}`, `[640.1.1]`, `[128, 1, 1]`
fn triple(text: &str) -> Parsed<'_, [u32; 3]> {
    let next = || (one_of("{[,."), space0, number).map(|(.., value)| value);
    (next(), next(), next()).map(<[u32; 3]>::from).parse(text)
}

/// `k' gridDim:{1,1,1} groupDim:{640,1,1} sharedMem:+0` or `0x20a, {64,1,1}, {256,1,1}, 0x7ffc, 0, stream:...`
fn api_call(text: &str, is_hcc: bool) -> Dispatch {
    let mut dimensions =
        text.match_indices('{').filter_map(|(at, _)| triple(&text[at..]).ok()).map(|(_, found)| found);
    let mut launch =
        Dispatch { blocks: dimensions.next(), threads: dimensions.next(), ..Dispatch::default() };
    if is_hcc {
        launch.kernel = text.split('\'').next().unwrap_or(text).trim_matches(['(', ')']).to_owned();
        launch.dynamic_shared_bytes = after(text, "sharedMem:+", number);
    } else {
        launch.dynamic_shared_bytes =
            cut(text, ", stream").and_then(|(before, _)| before.rsplit(' ').next()?.parse().ok());
    }
    launch
}

/// `hipModuleLaunchKernel ( 0x55d0, 512, 2, 1, 128, 1, 1, 4096, stream:...`. The `Ext` and `Hcc` forms of the call
/// count the grid in threads.
fn module_call(text: &str) -> Option<Dispatch> {
    let (name, arguments) = cut(text, "ModuleLaunchKernel (")?;
    let mut numbers = arguments.split(',').skip(1).map(|argument| argument.trim_ascii().parse().ok());
    let mut next = || numbers.next().flatten();
    let (grid, threads) = ([next()?, next()?, next()?], [next()?, next()?, next()?]);
    let blocks = if name.ends_with("hip") { grid } else { blocks_in(grid, threads) };
    let dynamic_shared_bytes = next();
    Some(Dispatch {
        blocks: Some(blocks),
        threads: Some(threads),
        dynamic_shared_bytes,
        ..Dispatch::default()
    })
}

fn blocks_in(all_threads: [u32; 3], block: [u32; 3]) -> [u32; 3] {
    [0, 1, 2].map(|axis| all_threads[axis].div_ceil(block[axis].max(1)))
}

/// The packet's `grid` counts threads, not blocks.
fn read_packet(text: &str, dispatch: &mut Dispatch) -> bool {
    let geometry = after(text, "grid=", triple).zip(after(text, "group=", triple));
    if let Some((grid, group)) = geometry {
        dispatch.threads = Some(group);
        dispatch.blocks = Some(blocks_in(grid, group));
    }
    let shared = after(text, "group_seg_size=", number);
    dispatch.shared_bytes = shared.or(dispatch.shared_bytes);
    geometry.is_some() || shared.is_some()
}

/// `0x00000000x2f00010: 0x00000004 0x00000000 0x00000001 0x00000000`
fn read_argument_row(text: &str, dispatch: &mut Dispatch) -> bool {
    let Some((_, row)) = text.strip_prefix("0x").and_then(|rest| rest.split_once(": ")) else { return false };
    let words: Option<Vec<u32>> = row.split(' ').map(|word| hex(word).ok()?.1.try_into().ok()).collect();
    let Some(words) = words else { return false };
    let has_room = dispatch.argument_words.len() < ARGUMENT_WORDS;
    if has_room {
        dispatch.argument_words.extend(words);
    }
    has_room
}

//! The last kernel launches in a trace, and the arguments of the very last.

use super::figure::{Layout, Row, Section, Tone};
use crate::diagnose::{Diagnosis, kernel_label};
use crate::read::stack::demangle;
use crate::read::{Buffer, Dispatch, Event};
use crate::report::{Address, Span};
use crate::text::{counted, cut};

pub fn sections(event: &Event, diagnosis: Diagnosis<'_>) -> Vec<Section> {
    let (all, processes) = (&event.gpu.dispatches, event.gpu.traced_pids().len());
    let Some(last) = all.last() else { return Vec::new() };
    let mut rows = Vec::new();
    for (index, dispatch) in all.iter().enumerate().rev() {
        let back = all[index + 1..].iter().filter(|later| processes < 2 || later.pid == dispatch.pid).count();
        let full = demangle(&dispatch.kernel).name;
        let shape = dispatch.blocks.zip(dispatch.threads);
        let shape =
            shape.map(|(blocks, threads)| format!("grid {}, block {}", extent(blocks), extent(threads)));
        let (tone, lead) = if back == 0 {
            (Tone::Notable, "last".to_owned())
        } else {
            (Tone::Plain, format!("{back} before"))
        };
        let row =
            Row::new(tone, &lead, &kernel_label(&full, diagnosis.knowledge), &shape.unwrap_or_default());
        let badge = match dispatch.pid {
            Some(pid) if processes > 1 => format!("pid {pid}"),
            _ => String::new(),
        };
        let full = if full == row.name { String::new() } else { full };
        rows.push(Row { line: lines(dispatch, event), full, badge, ..row });
    }
    let mut launches = Section::list("Dispatches before the fault", Layout::Table, rows);
    if !last.named_by_runtime {
        launches.caption = "Launches are asynchronous, so an earlier one may be at fault.".to_owned();
    }
    if processes > 1 {
        launches.remark(&format!(
            "They are from {processes} processes, and the log does not show which one faulted."
        ));
    }
    if diagnosis.job.files[event.extent.span.file].has_gaps {
        launches.remark("These lines are not the whole log, so dispatches may be missing.");
    }
    let mut arguments = Section::list("Arguments of the last dispatch", Layout::Table, printed(last, event));
    if last.arguments.is_empty() {
        arguments = Section::list(&arguments.heading, Layout::Table, words(last, event));
        arguments.caption =
            "Eight bytes a row. The trace gives no types, so a zero does not prove a null pointer."
                .to_owned();
    }
    vec![launches, arguments]
}

/// From the dispatch's first line to its last.
pub fn lines(dispatch: &Dispatch, event: &Event) -> Option<Span> {
    Some(Span::new(event.extent.span.file, dispatch.lines.first()?.line, dispatch.lines.last()?.line))
}

pub fn geometry(dispatch: &Dispatch) -> Vec<Row> {
    let mut rows = Vec::new();
    for (lead, size, unit) in [("Grid", dispatch.blocks, "block"), ("Block", dispatch.threads, "thread")] {
        let plural = if size == Some([1; 3]) { "" } else { "s" };
        rows.extend(
            size.map(|size| Row::new(Tone::Plain, lead, &format!("{} {unit}{plural}", extent(size)), "")),
        );
    }
    let bytes = |bytes: u32| counted(bytes.into(), "byte");
    let dynamic = dispatch.dynamic_shared_bytes.map(bytes);
    let shared = match dispatch.shared_bytes {
        Some(all) => Some((bytes(all), dynamic.map(|part| format!("of which {part} dynamic")))),
        None => dynamic.map(|part| (part, Some("dynamic".to_owned()))),
    };
    rows.extend(
        shared.map(|(size, kind)| Row::new(Tone::Plain, "Shared memory", &size, &kind.unwrap_or_default())),
    );
    rows
}

fn extent(size: [u32; 3]) -> String {
    match size {
        [x, 1, 1] => x.to_string(),
        [x, y, 1] => format!("{x} × {y}"),
        [x, y, z] => format!("{x} × {y} × {z}"),
    }
}

/// The `index`th of the dispatch's lines that pass `test`.
fn nth_line(dispatch: &Dispatch, event: &Event, index: usize, test: fn(&str) -> bool) -> Option<Span> {
    let quote = dispatch.lines.iter().filter(|quote| test(&quote.text)).nth(index)?;
    Some(Span::line(event.extent.span.file, quote.line))
}

/// `AMD_LOG_LEVEL`'s arguments: `= val:7` or `= ptr:0x7f00 obj:[0x7f00-0x7f40]`.
fn printed(dispatch: &Dispatch, event: &Event) -> Vec<Row> {
    let mut rows = Vec::new();
    for (index, text) in dispatch.arguments.iter().enumerate() {
        let value = cut(text, "val:").map_or(text.as_str(), |(_, value)| value);
        let mut row = Row::new(Tone::Plain, &format!("Argument {index}"), value, "");
        if let Some((_, pointer)) = cut(text, "ptr:") {
            (row.tone, row.badge) = (Tone::Notable, "pointer".to_owned());
            pointer.split(' ').next().unwrap_or_default().clone_into(&mut row.name);
        }
        if let Some(buffer) = Buffer::of(text) {
            row.detail = format!("in a buffer of {}", counted(buffer.size(), "byte"));
            if event.memory.address.is_some_and(|address| buffer.ends_just_before(address)) {
                row.tone = Tone::Fault;
                row.detail += ", and the fault is in the first page after it";
            }
        }
        rows.push(Row { line: nth_line(dispatch, event, index, |text| text.contains(" Arg")), ..row });
    }
    rows
}

/// HCC's untyped words, in pairs.
fn words(dispatch: &Dispatch, event: &Event) -> Vec<Row> {
    let mut rows = Vec::new();
    for (index, pair) in dispatch.argument_words.chunks(2).enumerate() {
        let hex: Vec<_> = pair.iter().map(|word| format!("{word:08x}")).collect();
        let mut row = Row::new(Tone::Plain, &format!("Byte {}", index * 8), &hex.join(" "), "");
        // An aligned value in the 48-bit address space, which two small integers side by side are not.
        if let &[low @ 0x1000..=u32::MAX, high @ 1..0x1_0000] = pair
            && low % 4 == 0
        {
            row.detail = format!("`{}`", Address(u64::from(high) << 32 | u64::from(low)));
            (row.tone, row.badge) = (Tone::Notable, "likely a pointer".to_owned());
        }
        rows.push(Row { line: nth_line(dispatch, event, index / 2, |text| text.starts_with("0x")), ..row });
    }
    rows
}

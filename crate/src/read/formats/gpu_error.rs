//! CUDA and HIP errors, however an application words them: by name, by text or by number.

use std::sync::{Arc, LazyLock};

use crate::knowledge::{GpuError, Knowledge, Nature};
use crate::pattern::Pattern;
use crate::read::format::{Context, Format, Opened, literals};
use crate::read::gpu_codes::{PREFIXES, in_any_case, name_in};
use crate::read::origin::Line;
use crate::read::severity::heed_log_level;
use crate::read::signature::Details;
use crate::read::wording::{identify, locate};
use crate::text::cut;

pub const FORMAT: Format = Format {
    name: "CUDA and HIP errors",
    about: "Any line that gives a runtime or driver error by its name, its text or its number, with the source position in it.",
    triggers,
    open,
    reads_messages: true,
};

const APIS: [&str; 6] = ["CUDA", "Cuda", "cuda", "HIP", "hip", "GPU"];
const WORDS_AFTER_API: [&str; 10] = [
    "error",
    "Error",
    "ERROR",
    "failure",
    "runtime error",
    "Runtime Error",
    "driver error",
    "Driver error",
    "API error",
    "call",
];

fn triggers(knowledge: &Knowledge) -> Vec<String> {
    let mut all = literals(&PREFIXES);
    all.extend(literals(&["GPUassert", "returned error"]));
    let texts = knowledge.tables.gpu_errors.iter().flat_map(|error| &error.texts);
    all.extend(texts.map(|text| in_any_case(text).to_owned()));
    for api in APIS {
        all.extend(WORDS_AFTER_API.map(|word| format!("{api} {word}")));
    }
    all
}

static NUMBERED: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(
        r"(?:(?i:\b(?:cuda|hip) (?:\w+ )?(?:error|failure))|\b(?:cuda|cu|hip)[A-Z]\w+(?:\(\))? (?:returned|failed with) (?:error|code))(?: code| number| no\.?)?[ :=#(']*(\d{1,3})\b(?:[^.\d]|\.?$)",
    )
});
static UNEXPLAINED: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(
        r"(?i)\b(?:cuda|hip) (?:runtime |driver |api )?(?:error|failure)(?:[:!]| at | in )|GPUassert:",
    )
});
/// The group is a piece of source code.
static NO_FAILURE: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(
        r"(?i)no error|Search for `|NCCL INFO|#define|\.(?:cu|cpp|h)[:(]\d+.{0,6} (?:warning|note)\b|(success|\b(?:if|case|assert) ?\(|[=!]= ?(?:cuda|hip))",
    )
});

fn open(line: &Line<'_>, context: &Context<'_>) -> Option<Opened> {
    let text = line.text;
    let known = context.gpu_error_in(text);
    let number = if known.is_none() { number_in(text) } else { None };
    if !(known.is_some() || number.is_some_and(|number| number > 0) || has_unlisted_error(text)) {
        return None;
    }
    if let Some(denial) = NO_FAILURE.groups(text) {
        // A failed check often quotes its own source: `cudaMalloc(&p, n) == cudaSuccess`.
        let is_quoted_by_check = known.is_some() && denial.get(1).is_some();
        if !is_quoted_by_check {
            return None;
        }
    }
    let mut event = context.event("gpu-error", line);
    let reader = Details::of(&event.rule, line);
    event.set_gpu_error(known.or_else(|| failure_numbered(number?, context.knowledge)));
    if event.gist.nature == Nature::Error && event.codes.gpu_error.is_none() && number.is_none() {
        event.gist.nature = Nature::Suspect;
    }
    // No program handles a sticky error, whatever it calls it.
    if !event.has_sticky_error() {
        heed_log_level(&mut event, line);
    }
    identify(&mut event, line);
    locate(&mut event, line);
    let kernel = cut(text, "launching kernel ").and_then(|(_, rest)| rest.split(' ').next());
    event.gpu.kernel =
        kernel.filter(|name| name.contains(|c: char| c.is_ascii_uppercase() || c == '_')).map(str::to_owned);
    Opened::reading(event, reader)
}

fn number_in(text: &str) -> Option<u32> {
    NUMBERED.groups(text)?.get(1)?.parse().ok()
}

/// A library's `_STATUS_` codes are left to its own rules.
fn has_unlisted_error(text: &str) -> bool {
    name_in(text).is_some() || (UNEXPLAINED.is_match(text) && !text.to_ascii_lowercase().contains("_status_"))
}

/// A number alone may be from before CUDA 10.1, so it never shows that a code is harmless.
fn failure_numbered(number: u32, knowledge: &Knowledge) -> Option<Arc<GpuError>> {
    let mut failures = knowledge.tables.gpu_errors.iter().filter(|error| error.class.is_some());
    failures.find(|error| error.number == number || error.old == Some(number)).cloned()
}

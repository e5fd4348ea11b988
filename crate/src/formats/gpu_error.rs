//! CUDA and HIP errors, however an application words them: by name, by text or by number.

use std::sync::LazyLock;

use super::signature::Details;
use super::wording::{heed_log_level, identify, locate};
use super::{Context, Event, Format, Opened, literals};
use crate::knowledge::{GpuError, Nature, Pattern, builtin};
use crate::origin::Line;
use crate::report::Class;

pub const FORMAT: Format = Format {
    name: "CUDA and HIP errors",
    about: "Any line that gives a runtime or driver error by its name, its text or its number, with the source position in it.",
    triggers,
    open,
};

const PREFIXES: [&str; 4] = ["cudaError", "hipError", "CUDA_ERROR_", "HIP_ERROR_"];

fn triggers() -> Vec<String> {
    let texts = builtin().gpu_errors.iter().flat_map(|error| &error.texts);
    // The first letter may be a capital.
    let cores = texts.map(|text| text[1..].to_owned());
    let words = ["CUDA", "Cuda", "cuda", "HIP", "hip", "GPU"].into_iter().flat_map(|api| {
        [
            " error",
            " Error",
            " ERROR",
            " failure",
            " runtime error",
            " Runtime Error",
            " driver error",
            " Driver error",
            " API error",
            " call",
        ]
        .map(|word| format!("{api}{word}"))
    });
    literals(&PREFIXES)
        .into_iter()
        .chain(literals(&["GPUassert", "returned error"]))
        .chain(cores)
        .chain(words)
        .collect()
}

static MENTIONS_GPU: LazyLock<Pattern> =
    LazyLock::new(|| Pattern::new(r"(?i:cuda|gpu|rocm|thrust)|\b(?:hip|HIP)(?:\b|[A-Z_])|\bcu[A-Z]"));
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
static NO_FAILURE: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(
        r"(?i)no error|success|Search for `|NCCL INFO|\b(?:if|case|assert) ?\(|[=!]= ?(?:cuda|hip)|#define|\.(?:cu|cpp|h)[:(]\d+.{0,6} (?:warning|note)\b",
    )
});

/// The error that `text` names or quotes.
pub fn error_in(text: &str) -> Option<&'static GpuError> {
    let errors = &builtin().gpu_errors;
    let by_name = name_in(text)
        .and_then(|name| errors.iter().find(|error| error.names.iter().any(|known| known == name)));
    by_name.or_else(|| {
        let quoted = |error: &&GpuError| error.texts.iter().any(|known| text.contains(&known[1..]));
        errors.iter().filter(quoted).find(|error| !error.common || MENTIONS_GPU.is_match(text))
    })
}

fn name_in(text: &str) -> Option<&str> {
    let rests = PREFIXES
        .iter()
        .flat_map(|prefix| text.match_indices(prefix).map(|(at, _)| &text[at + prefix.len()..]));
    let names =
        rests.filter_map(|rest| rest.split(|c: char| !(c.is_ascii_alphanumeric() || c == '_')).next());
    names.into_iter().find(|name| {
        name.starts_with(|c: char| c.is_ascii_uppercase())
            && !matches!(*name, "String" | "Check" | "CHECK" | "Name")
    })
}

fn open(line: &Line<'_>, _: &Context<'_>) -> Option<Opened> {
    let text = line.text;
    let known = error_in(text);
    let number = known.is_none().then(|| NUMBERED.groups(text)?.get(1)?.parse::<u32>().ok()).flatten();
    let unlisted = name_in(text).is_some()
        || number.is_some_and(|number| number > 0)
        || (UNEXPLAINED.is_match(text) && !text.to_ascii_lowercase().contains("_status_"));
    // A failed check often quotes its own source: `cudaMalloc(&p, n) == cudaSuccess`.
    let denied = NO_FAILURE
        .groups(text)
        .and_then(|groups| groups.get(0))
        .is_some_and(|found| known.is_none() || !found.contains(['=', '(', 'u']));
    if (known.is_none() && !unlisted) || denied {
        return None;
    }
    // A number alone may be from before CUDA 10.1, so it never shows that a code is harmless.
    let by_number = |error: &&GpuError| {
        error.class.is_some()
            && (Some(error.number) == number || error.old.is_some_and(|old| Some(old) == number))
    };
    let mut event = Event::of("gpu-error", line);
    let reader = Details::of(&event.rule);
    describe(&mut event, known.or_else(|| builtin().gpu_errors.iter().find(by_number)));
    if event.nature == Nature::Error && event.gpu_error.is_none() && number.is_none() {
        event.nature = Nature::Suspect;
    }
    // No program handles a sticky error, whatever it calls it.
    if !event.gpu_error.is_some_and(|error| error.sticky) {
        heed_log_level(&mut event, line);
    }
    identify(&mut event, line);
    locate(&mut event, line);
    Opened::reading(event, reader)
}

/// Gives `event` the class of the error code.
pub fn describe(event: &mut Event, error: Option<&'static GpuError>) {
    event.gpu_error = error;
    event.class = error.map_or(Some(Class::ApiError), |error| error.class);
    if event.class.is_none() {
        event.nature = Nature::Noise;
    }
}

//! Fills in a file name such as `%x-%j.out`, as Slurm does for a batch script's output.

use super::task::Task;

const WIDEST_PADDING: usize = 10;
/// What `%a` is for a job that is no array: Slurm's `NO_VAL`.
const NO_INDEX: u32 = u32::MAX - 1;

/// A symbol that is not known stays as it is.
pub fn expand(pattern: &str, task: &Task) -> String {
    // A backslash anywhere turns every symbol off.
    if pattern.contains('\\') {
        return pattern.replace('\\', "");
    }
    let mut name = String::new();
    let mut rest = pattern;
    while let Some((before, after)) = rest.split_once('%') {
        name.push_str(before);
        let (width, tail) = after.split_at(after.bytes().take_while(u8::is_ascii_digit).count());
        let width = width.parse().unwrap_or(0).min(WIDEST_PADDING);
        if let Some(value) = tail.chars().next().and_then(|symbol| value(symbol, width, task)) {
            name.push_str(&value);
            rest = &tail[1..];
        } else {
            name.push('%');
            rest = after;
        }
    }
    name + rest
}

fn value(symbol: char, width: usize, task: &Task) -> Option<String> {
    let padded = |number: u32| format!("{number:0width$}");
    let index = task.id.index.unwrap_or(NO_INDEX);
    Some(match symbol {
        '%' => "%".to_owned(),
        'A' => padded(task.id.job),
        'a' => padded(index),
        'b' => padded(index % 10),
        'J' | 'j' => padded(task.number),
        'N' => task.host.clone()?,
        'n' | 't' => padded(0),
        's' => "batch".to_owned(),
        'u' => task.user.clone(),
        'x' => task.name.clone(),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::{Task, expand};
    use crate::slurm::id::JobId;

    #[test]
    fn fills_in_each_symbol() {
        let task = Task {
            id: JobId { job: 4411, index: Some(17) },
            number: 4420,
            name: "50%j".into(),
            user: "kim".into(),
            host: Some("n7".into()),
            ..Task::default()
        };
        for (pattern, name) in [
            ("%A_%a.%b-%j-%J", "4411_17.7-4420-4420"),
            ("%u/%x.%N.%s.%n.%2t", "kim/50%j.n7.batch.0.00"),
            ("%6j-%03a-%12A-%9u", "004420-017-0000004411-kim"),
            ("100%%j %é %4 %", "100%j %é %4 %"),
            (r"a\%j-%j", "a%j-%j"),
        ] {
            assert_eq!(expand(pattern, &task), name);
        }
    }
}

//! A shell's message that names a line of a script, as in `job.sh: line 7: bwa: command not found`.

use std::sync::LazyLock;

use super::word::is_name_char;
use crate::pattern::Pattern;
use crate::text::base_name;

static MENTION: LazyLock<Pattern> =
    LazyLock::new(|| Pattern::new(r"(?:^| )([^\s:]+): (?:line )?(\d+): (.+)"));

pub struct Mention<'a> {
    pub path: &'a str,
    pub line: u64,
    message: &'a str,
}

impl<'a> Mention<'a> {
    pub fn in_line(text: &'a str) -> Option<Self> {
        let found = MENTION.groups(text)?;
        Some(Self { path: found.get(1)?, line: found.get(2)?.parse().ok()?, message: found.get(3)? })
    }

    /// Whether it names the scheduler's own copy of the job script.
    pub fn is_of_job_script(&self) -> bool {
        base_name(self.path) == "slurm_script"
            || self.path.ends_with(".SC")
            || (self.path.contains(".lsbatch/") && self.path.ends_with(".shell"))
    }

    /// Whether the message can be about that line of `script`. `None` if nothing shows either way.
    pub fn fits(&self, script: &str) -> Option<bool> {
        let is_about_syntax = self.message.contains("yntax error") || self.message.contains("unexpected EOF");
        let index = usize::try_from(self.line).ok()?.checked_sub(1)?;
        let Some(line) = script.split_inclusive('\n').nth(index) else {
            // The end of the file counts as one line more.
            return if is_about_syntax { None } else { Some(false) };
        };
        if self.message.contains("\\r") {
            return Some(line.ends_with("\r\n"));
        }
        let words = |text: &'_ str| -> Vec<String> {
            let all = text.split(|c| !is_name_char(c)).filter(|word| word.contains(char::is_alphabetic));
            all.map(str::to_owned).collect()
        };
        // A message about a command starts with its name, and one about a signal ends with the whole command.
        let subject = self.message.split_once(": ").map_or(self.message, |(subject, _)| subject);
        let (named, written) = (words(subject), words(line));
        if is_about_syntax
            || (!line.trim_start().starts_with('#') && named.iter().any(|it| written.contains(it)))
        {
            return Some(true);
        }
        // For a command of several lines, or one in a loop, a shell may give any of the lines.
        let is_exact =
            self.message.ends_with("not found") && !line.contains(['$', '`']) && !script.contains("\\\n");
        is_exact.then_some(false)
    }
}

//! The failing program and its arguments as the job script has them, for commands that run it again.

use super::application;
use crate::read::script::{Command, Word};
use crate::text::{base_name, is_disruptive, shell_word};

/// A debugger on one of these would show the interpreter, and not the user's program.
const INTERPRETERS: [&str; 9] = ["bash", "sh", "java", "julia", "matlab", "perl", "R", "Rscript", "make"];

pub struct Invocation<'a> {
    pub path: &'a str,
    /// Ready for a shell, each after a space. `None` if one depends on something outside the script.
    pub arguments: Option<String>,
}

impl<'a> Invocation<'a> {
    /// The executable that the command runs.
    pub fn of_program(command: &'a Command) -> Option<Self> {
        let invocation = Self::of(command.launch().program, command)?;
        let name = base_name(invocation.path);
        let is_script = name.ends_with(".py") || name.ends_with(".sh");
        (!is_script && !application::is_runner(name) && !INTERPRETERS.contains(&name)).then_some(invocation)
    }

    /// The Python script that the command runs.
    pub fn of_python_script(command: &'a Command) -> Option<Self> {
        let words = command.launch().program;
        let start = words.iter().position(|word| word.text().ends_with(".py"))?;
        let is_of_python = |word: &Word| base_name(word.text()).starts_with("python") || word.text() == "-u";
        if words[..start].iter().all(is_of_python) { Self::of(&words[start..], command) } else { None }
    }

    fn of(words: &'a [Word], command: &Command) -> Option<Self> {
        let (program, rest) = words.split_first()?;
        let mut arguments: Vec<_> = rest.iter().map(for_shell).collect();
        arguments.extend(command.input.iter().map(|file| Some(format!("< {}", for_shell(file)?))));
        if command.has_inline_input {
            arguments.push(None);
        }
        let arguments = arguments.into_iter().map(|it| Some(format!(" {}", it?))).collect();
        Some(Self { path: program.value.as_deref()?, arguments })
    }
}

/// A word with no variable stays as it is written, so that its wildcards and `~` still work.
fn for_shell(word: &Word) -> Option<String> {
    let value = word.value.as_ref()?;
    let text = if word.is_literal() { word.raw.clone() } else { shell_word(value) };
    (!text.contains(is_disruptive)).then_some(text)
}

//! Reads `sbatch`'s options, from its command line or a script, for the files that they name.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// A command line is stored without its quotes, so a path with spaces is several words.
const MOST_WORDS_IN_A_PATH: usize = 8;
/// The options that take no value, or take one only after `=`.
const SHORT_FLAGS: &str = "hHkOQsvVW";
const LONG_FLAGS: &str = "consolidate-segments contiguous exclusive external get-user-env hold ignore-pbs nice \
    no-kill no-requeue oom-kill-step overcommit oversubscribe parsable propagate quiet reboot requeue resv-ports \
    spread-job spread-segments stepmgr use-min-nodes verbose wait";

/// What the options name. Each list holds the ways to read one value, the likeliest first.
#[derive(Default)]
pub struct Options {
    pub output: Vec<String>,
    pub error: Vec<String>,
    pub script: Option<PathBuf>,
}

struct Setting<'a> {
    name: &'a str,
    /// Joined to the name, as in `-oFILE` and `--output=FILE`.
    value: Option<&'a str>,
    takes_next_word: bool,
}

impl Options {
    /// From a command such as `sbatch -o run.out job.sh`, whose paths are taken to start in `folder`.
    pub fn of_command(line: &str, folder: &Path) -> Self {
        let words: Vec<_> = line.split(' ').skip(1).collect();
        let mut options = Self::default();
        // A bare word is the script, or the rest of a value with spaces. Only finding the script settles which.
        let mut before_bare_word = None;
        let mut at = 0;
        while at < words.len() {
            let Some(setting) = setting(words[at]) else {
                options.script = script_among(&words[at..], folder);
                if options.script.is_some() {
                    return options;
                }
                before_bare_word.get_or_insert_with(|| (options.output.clone(), options.error.clone()));
                at += 1;
                continue;
            };
            if setting.name == "wrap" {
                // What follows may be the wrapped command's own `-o`.
                return options;
            }
            at += usize::from(setting.takes_next_word);
            let Some(word) = words.get(at) else { break };
            let mut value = vec![setting.value.unwrap_or(word)];
            at += 1;
            value.extend(words[at..].iter().take_while(|word| !word.starts_with('-')));
            options.set(setting.name, readings(&value));
        }
        if let Some((output, error)) = before_bare_word {
            (options.output, options.error) = (output, error);
        }
        options
    }

    /// From the `#SBATCH` lines before a script's first command.
    pub fn of_script(script: &[u8]) -> Self {
        let script = String::from_utf8_lossy(script);
        let head = script.lines().take_while(|line| line.trim().is_empty() || line.trim().starts_with('#'));
        let mut words = head.filter_map(|line| line.strip_prefix("#SBATCH")).flat_map(directive_words);
        let mut options = Self::default();
        while let Some(word) = words.next() {
            if let Some(setting) = setting(&word) {
                let value =
                    if setting.takes_next_word { words.next() } else { setting.value.map(str::to_owned) };
                options.set(setting.name, Vec::from_iter(value));
            }
        }
        options
    }

    fn set(&mut self, name: &str, value: Vec<String>) {
        // A long option may be cut short.
        if name == "o" || (name.starts_with("ou") && "output".starts_with(name)) {
            self.output = value;
        } else if name == "e" || (name.starts_with("er") && "error".starts_with(name)) {
            self.error = value;
        }
    }
}

fn setting(word: &str) -> Option<Setting<'_>> {
    if let Some(long) = word.strip_prefix("--") {
        return Some(match long.split_once('=') {
            Some((name, value)) => Setting { name, value: Some(value), takes_next_word: false },
            None => {
                let is_flag = long.is_empty() || LONG_FLAGS.split_whitespace().any(|flag| flag == long);
                Setting { name: long, value: None, takes_next_word: !is_flag }
            }
        });
    }
    let letters = word.strip_prefix('-')?.trim_start_matches(|letter| SHORT_FLAGS.contains(letter));
    Some(match letters.split_at_checked(1) {
        Some((name, "")) => Setting { name, value: None, takes_next_word: true },
        Some((name, value)) => Setting { name, value: Some(value), takes_next_word: false },
        None => Setting { name: "", value: None, takes_next_word: false },
    })
}

/// `a`, `a b`, `a b c`.
fn readings(words: &[&str]) -> Vec<String> {
    (1..=words.len().min(MOST_WORDS_IN_A_PATH)).map(|count| words[..count].join(" ")).collect()
}

/// The script that `words` start with, if it is still there. The rest are its arguments.
pub fn script_among(words: &[&str], folder: &Path) -> Option<PathBuf> {
    readings(words)
        .iter()
        .map(|name| folder.join(name).components().collect())
        .find(|path: &PathBuf| is_script(path))
}

fn is_script(path: &Path) -> bool {
    let mut start = [0; 2];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"#!"
}

/// Splits as sbatch does: quotes and backslashes keep spaces, and `#` starts a comment.
fn directive_words(line: &str) -> Vec<String> {
    let (mut words, mut word) = (Vec::new(), String::new());
    let mut quote = None;
    let mut characters = line.chars();
    while let Some(c) = characters.next() {
        match (c, quote) {
            ('\\', _) => word.extend(characters.next()),
            (_, Some(open)) if c == open => quote = None,
            ('"' | '\'', None) => quote = Some(c),
            ('#', None) => break,
            (_, None) if c.is_whitespace() => words.push(std::mem::take(&mut word)),
            _ => word.push(c),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    words
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::Options;

    #[test]
    fn reads_a_script_as_sbatch_does() {
        for (lines, output, error) in [
            ("#SBATCH -o a.out -e b.err # -o c", "a.out", "b.err"),
            ("#SBATCH -oa\n\n  # note\n#SBATCH --output=\"my #1.out\" --err my\\ err", "my #1.out", "my err"),
            ("#SBATCH --exclusive -o a\n#SBATCH -J -o\n##SBATCH -e b\n #SBATCH -e c", "a", ""),
            ("#SBATCH --open-mode=append --export ALL\nmodule load gcc\n#SBATCH -o late", "", ""),
        ] {
            let options = Options::of_script(format!("#!/bin/sh\n{lines}\n").as_bytes());
            assert_eq!(
                (options.output.concat(), options.error.concat()),
                (output.into(), error.into()),
                "{lines}"
            );
        }
    }

    #[test]
    fn reads_a_command_that_has_lost_its_quotes() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("my job.sh"), "#!/bin/sh\n").unwrap();
        for (line, output, has_script) in [
            ("sbatch my job.sh -o result.dat", None, true),
            ("sbatch gone.sh -o result.dat", None, false),
            ("sbatch -J two words --hold -Wo a.out ./my job.sh", Some("a.out"), true),
            ("sbatch --output a.out gone.sh", Some("a.out"), false),
            ("sbatch --output=a.out --wrap gcc -o wave wave.c", Some("a.out"), false),
            ("sbatch -o", None, false),
        ] {
            let options = Options::of_command(line, folder.path());
            assert_eq!(options.output.first().map(String::as_str), output, "{line}");
            assert_eq!(options.script, has_script.then(|| folder.path().join("my job.sh")), "{line}");
        }
        assert_eq!(Options::of_command("sbatch -e my err -n 2 x", folder.path()).error, ["my", "my err"]);
    }
}

//! Splits a shell script into simple commands. It runs nothing, and follows no branch.

use std::ops::Range;

use super::command::{Assignment, Command, Joint};
use super::word::{self, Variables, Word, is_name_char};

pub struct Parsed {
    pub commands: Vec<Command>,
    pub comments: Vec<Comment>,
    /// Whether an `&` follows any command or block.
    pub forks: bool,
}

/// A line that is only a comment, and is not within a here-document.
pub struct Comment {
    pub line: u64,
    /// Its bytes from the `#` on.
    pub range: Range<usize>,
    pub is_indented: bool,
}

/// What a command may stand within.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Block {
    /// With the subshell that it stands in.
    Parentheses(Option<usize>),
    Case,
    Other,
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    line: u64,
    /// Whether nothing but blanks has come on this line.
    is_line_fresh: bool,
    variables: Variables,
    blocks: Vec<Block>,
    subshell: Option<usize>,
    /// The words that end the here-documents which start on the next line.
    here_documents: Vec<String>,
    open: Command,
    parsed: Parsed,
}

/// Reads that `part` of `text`, which starts on this `line`.
pub fn parse(text: &str, part: Range<usize>, line: u64) -> Parsed {
    let mut parser = Parser {
        text: &text[..part.end],
        at: part.start,
        line,
        is_line_fresh: true,
        variables: Variables::default(),
        blocks: Vec::new(),
        subshell: None,
        here_documents: Vec::new(),
        open: Command::default(),
        parsed: Parsed { commands: Vec::new(), comments: Vec::new(), forks: false },
    };
    while parser.at < parser.text.len() {
        parser.step();
    }
    parser.close(Joint::Line);
    parser.parsed
}

impl Parser<'_> {
    fn step(&mut self) {
        if self.eat("\\\n") || self.eat("\\\r\n") {
            self.line += 1;
        } else if self.eat("\n") {
            self.close(Joint::Line);
            self.line += 1;
            self.is_line_fresh = true;
            self.skip_here_documents();
        } else if self.text.as_bytes()[self.at].is_ascii_whitespace() {
            self.at += 1;
        } else if self.text[self.at..].starts_with('#') {
            self.comment();
        } else {
            self.token();
            self.is_line_fresh = false;
        }
    }

    fn token(&mut self) {
        if self.eat("&&") || self.eat("||") {
            self.close(Joint::Condition);
        } else if self.eat("|&") || self.eat("|") {
            self.close(Joint::Pipe);
        } else if self.redirection() {
        } else if self.eat("&") {
            self.parsed.forks = true;
            self.close(Joint::Background);
        } else if self.eat(";") {
            self.close(Joint::Semicolon);
        } else if self.eat("(") {
            // Any word before it names a function.
            self.open = Command::default();
            self.blocks.push(Block::Parentheses(self.subshell.replace(self.at)));
        } else if self.eat(")") {
            if self.blocks.last() == Some(&Block::Case) {
                self.open = Command::default();
            }
            self.close(Joint::Semicolon);
            if let Some(&Block::Parentheses(outer)) = self.blocks.last() {
                self.subshell = outer;
                self.blocks.pop();
            }
        } else {
            self.command_word();
        }
    }

    fn eat(&mut self, mark: &str) -> bool {
        let is_next = self.text[self.at..].starts_with(mark);
        if is_next {
            self.at += mark.len();
        }
        is_next
    }

    fn line_end(&self) -> usize {
        self.text[self.at..].find('\n').map_or(self.text.len(), |length| self.at + length)
    }

    fn comment(&mut self) {
        let range = self.at..self.line_end();
        self.at = range.end;
        if self.is_line_fresh {
            let is_indented = self.text[..range.start].ends_with([' ', '\t']);
            self.parsed.comments.push(Comment { line: self.line, range, is_indented });
        }
    }

    fn skip_here_documents(&mut self) {
        for last in std::mem::take(&mut self.here_documents) {
            while self.at < self.text.len() {
                let line = &self.text[self.at..self.line_end()];
                self.at = self.text.len().min(self.at + line.len() + 1);
                self.line += 1;
                if line.trim() == last {
                    break;
                }
            }
        }
    }

    /// Takes a redirection and its target, if one is next.
    fn redirection(&mut self) -> bool {
        const OPERATORS: [&str; 10] = ["<<<", "<<-", "<<", "<&", "<", "&>>", "&>", ">>", ">&", ">"];
        let rest = &self.text[self.at..];
        let unnumbered = rest.strip_prefix(|c: char| c.is_ascii_digit()).unwrap_or(rest);
        let Some(operator) = OPERATORS.into_iter().find(|it| unnumbered.starts_with(it)) else {
            return false;
        };
        self.at = self.text.len() - unnumbered[operator.len()..].trim_start_matches([' ', '\t']).len();
        let (target, _) = self.word();
        match operator {
            "<<" | "<<-" => self.here_documents.push(target.text().to_owned()),
            "<" => self.open.input = Some(target),
            _ => {}
        }
        self.open.has_inline_input |= operator.starts_with("<<");
        true
    }

    /// The next word, and whether it may be several.
    fn word(&mut self) -> (Word, bool) {
        let scanned = word::scan(&self.text[self.at..], &mut self.variables);
        let raw = self.text[self.at..self.at + scanned.length].to_owned();
        let word = Word { raw, value: scanned.value, line: self.line, start: self.at };
        self.at += scanned.length;
        self.line += word.raw.matches('\n').count() as u64;
        (word, scanned.is_splittable)
    }

    fn command_word(&mut self) {
        let (word, is_splittable) = self.word();
        if self.open.is_empty() {
            if self.keyword(&word.raw) {
                return;
            }
            self.open.first_line = word.line;
            self.open.is_nested = !self.blocks.is_empty();
            self.open.subshell = self.subshell;
            self.open.starts_line = self.is_line_fresh;
        }
        let name = word.raw.split_once('=').map(|(name, _)| name);
        let name = name.filter(|name| !name.is_empty() && name.chars().all(is_name_char));
        match (name, &word.value) {
            (Some(name), _) if self.open.only_assigns() => {
                self.open.assignments.push(Assignment { name: name.to_owned(), word });
            }
            (_, Some(value)) if is_splittable => {
                // Each piece would otherwise hold a copy of a word of any length.
                let piece = |piece: &str| Word {
                    raw: "$".to_owned(),
                    value: Some(piece.to_owned()),
                    line: word.line,
                    start: word.start,
                };
                self.open.words.extend(value.split_whitespace().map(piece));
            }
            _ => self.open.words.push(word),
        }
    }

    /// Takes a word that only gives the script its structure.
    fn keyword(&mut self, word: &str) -> bool {
        match word {
            "if" | "while" | "until" | "{" => self.blocks.push(Block::Other),
            "fi" | "done" | "esac" | "}" => drop(self.blocks.pop()),
            "then" | "else" | "elif" | "do" | "!" => {}
            // The words after these are no command, so they stay with it.
            "for" | "select" | "case" => {
                self.blocks.push(if word == "case" { Block::Case } else { Block::Other });
                return false;
            }
            "function" => {
                self.at = self.text.len() - self.text[self.at..].trim_start_matches(' ').len();
                self.word();
            }
            _ => return false,
        }
        true
    }

    fn close(&mut self, joint: Joint) {
        let mut command = std::mem::take(&mut self.open);
        if command.is_empty() {
            return;
        }
        let previous = self.parsed.commands.last().map(|previous| previous.joint);
        command.is_nested |= previous == Some(Joint::Condition);
        command.starts_line &= !matches!(previous, Some(Joint::Condition | Joint::Pipe));
        (command.last_line, command.joint) = (self.line, joint);
        if command.only_assigns() {
            for assignment in &command.assignments {
                // A branch may not have been taken.
                let value = if command.is_nested { None } else { assignment.value() };
                self.variables.set(&assignment.name, value);
            }
        }
        if matches!(command.name(), Some("for" | "read" | "unset")) {
            for word in &command.words {
                self.variables.set(word.text(), None);
            }
        }
        self.parsed.commands.push(command);
    }
}

//! Crashes real programs, and holds what is read of their cores to gdb's word on the same files.

mod advice;
mod command_line;
mod damage;
mod frames;

use std::fs::{self, File};

use firstfault::internal::evidence::CoreReader;
use firstfault::report::Frame;
use firstfault::{Analyser, Report};

use crate::symbols::workshop::Workshop;

const BUILD: &str = "gcc -g -O2 -pthread -o app faults.c";
const GDB: &str = "gdb -nx -batch -iex 'set debuginfod enabled off'";

impl Workshop {
    fn with(build: &str) -> Self {
        let workshop = Self::new();
        workshop.run(build);
        workshop
    }

    /// Leaves the core of a command as `core`: the kernel's, where that writes one into the folder.
    fn dump(&self, command: &str) {
        self.run(&format!(
            "rm -f core; ulimit -s 1024; (ulimit -c unlimited && {command}) >/dev/null 2>&1 || true
             for file in core.*; do [ ! -f $file ] || mv $file core; done"
        ));
        if !self.path("core").exists() {
            self.dump_by_gdb(command);
        }
    }

    fn dump_by_gdb(&self, command: &str) {
        self.run(&format!(
            "ulimit -s 1024; {GDB} -ex run -ex 'generate-core-file core' --args {command} 2>&1"
        ));
    }

    /// The library's report on `core`, with these binaries and no others.
    fn diagnose(&self, binaries: &[&str]) -> Report {
        let open = |name: &str| File::open(self.path(name)).unwrap();
        let mut reader = CoreReader::new();
        for name in binaries {
            reader.add_binary(name, open(name));
        }
        let mut analyser = Analyser::new();
        analyser.begin_file("core").unwrap();
        analyser.feed(reader.read(open("core")).unwrap().text.as_bytes()).unwrap();
        let mut analysis = analyser.finish().unwrap();
        for name in binaries {
            analysis.add_binary(name, open(name));
        }
        analysis.report()
    }

    /// The line of `faults.c` with this comment.
    fn line_of(&self, mark: &str) -> Option<String> {
        let source = fs::read_to_string(self.path("faults.c")).unwrap();
        let index = source.lines().position(|line| line.ends_with(&format!("/* {mark} */")))?;
        Some(format!("faults.c:{}", index + 1))
    }
}

fn frames(report: &Report) -> &[Frame] {
    &report.primary().expect("a fault").stacks[0].frames
}

fn blamed(report: &Report) -> Option<String> {
    report.primary()?.blame.as_ref()?.position()
}

fn missing<'a>(report: &'a Report, id: &str) -> Option<&'a str> {
    report.missing.iter().find(|claim| claim.id == id).map(|claim| claim.text.as_str())
}

//! How a command starts its program: through which launcher, with how many ranks, and with what arguments.

use super::command::Command;
use super::request::{Given, Request, Resource, Scheduler};
use super::word::Word;
use crate::text::base_name;

/// Commands that run the rest of their line.
const WRAPPERS: [&str; 6] = ["time", "env", "nohup", "exec", "stdbuf", "tacc_affinity"];
/// Launchers' options that take no value.
const FLAGS: &str = "-l -u -v -K -O --label --unbuffered --verbose --exclusive --exact --overlap --overcommit --pty \
    --kill-on-bad-exit --oversubscribe -oversubscribe --allow-run-as-root --use-hwthread-cpus --report-bindings \
    --tag-output --standalone";
/// Those that take one, besides the ones that ask for a resource.
const OPTIONS: &str = "-x -p -A -w -m -f -d --mpi --cpu-bind --cpu_bind --bind-to -bind-to --map-by -map-by \
    --rank-by --hostfile -hostfile --machinefile -machinefile --host -host -hosts --wdir -wdir --distribution";
/// Those that take a name and a value, as two words or as `NAME=VALUE`.
const PAIRS: [&str; 4] = ["--mca", "-mca", "-genv", "-env"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Launcher {
    Srun,
    /// `mpirun` and its like.
    Mpi,
    Torchrun,
}

#[derive(Debug)]
pub struct Launch<'a> {
    /// The innermost, as in `srun torchrun`.
    pub launcher: Option<Launcher>,
    /// What the launchers' options ask for.
    pub requests: Vec<Request>,
    /// The program and its arguments. Empty if an unknown option hides where they start.
    pub program: &'a [Word],
}

impl Launch<'_> {
    pub fn asked(&self, resources: &[Resource]) -> Option<&Request> {
        self.requests.iter().rfind(|request| resources.contains(&request.resource))
    }
}

impl Command {
    pub fn launch(&self) -> Launch<'_> {
        let mut launch = Launch { launcher: None, requests: Vec::new(), program: &self.words };
        let mut is_certain = true;
        while let Some((first, rest)) = launch.program.split_first() {
            let name = base_name(first.text());
            if WRAPPERS.contains(&name) {
                let own = rest.iter().take_while(|it| it.text().starts_with('-') || it.text().contains('='));
                is_certain &= !own.clone().any(|word| matches!(word.text(), "-o" | "-f" | "-u"));
                launch.program = &rest[own.count()..];
                continue;
            }
            if let ("timeout", [duration, rest @ ..]) = (name, rest) {
                is_certain &= !duration.text().starts_with('-');
                launch.program = rest;
                continue;
            }
            let (launcher, options) = match (name, rest) {
                ("srun", _) => (Launcher::Srun, rest),
                ("mpirun" | "mpiexec" | "mpiexec.hydra" | "aprun" | "ibrun", _) => (Launcher::Mpi, rest),
                ("torchrun", _) => (Launcher::Torchrun, rest),
                (_, [flag, module, rest @ ..])
                    if flag.text() == "-m" && module.text().starts_with("torch.distributed.") =>
                {
                    (Launcher::Torchrun, rest)
                }
                _ => break,
            };
            (launch.launcher, launch.program) = (Some(launcher), options);
            while let Some(option) = LauncherOption::at_start(launch.program, launcher) {
                is_certain &= option.is_known;
                launch.requests.extend(option.request);
                launch.program = launch.program.get(option.words..).unwrap_or_default();
            }
        }
        // Each of several programs has its own options.
        if launch.launcher.is_some() && self.words.iter().any(|word| word.text() == ":") {
            launch.requests.clear();
            is_certain = false;
        }
        if !is_certain {
            launch.program = &[];
        }
        launch
    }

    /// What it asks for on the command line, if it gives the script of this name to `sbatch`.
    pub fn submits(&self, script: &str) -> Vec<Resource> {
        let end = self.words.iter().position(|word| base_name(word.text()) == script);
        let (Some("sbatch"), Some(end)) = (self.name(), end) else { return Vec::new() };
        (0..end).filter_map(|at| Some(Given::at_start(&self.words[at..end])?.of_slurm()?.resource)).collect()
    }
}

struct LauncherOption {
    request: Option<Request>,
    /// How many words it takes up.
    words: usize,
    /// Whether that number is sure.
    is_known: bool,
}

impl LauncherOption {
    fn at_start(words: &[Word], launcher: Launcher) -> Option<Self> {
        let text = words.first()?.text();
        let is_spaced = launcher == Launcher::Mpi && !text.starts_with("--");
        let given = if is_spaced { Given::spaced(words) } else { Given::at_start(words) }?;
        let is_in = |list: &str| list.split(' ').any(|known| known == text);
        if is_in(FLAGS) {
            return Some(Self { request: None, words: 1, is_known: true });
        }
        let resource = match (launcher, given.name) {
            (Launcher::Mpi, "-n" | "-np" | "--np" | "--n") => Some(Resource::Tasks),
            (Launcher::Mpi, "-ppn" | "--ppn" | "-npernode" | "--npernode" | "-N")
            | (Launcher::Torchrun, "--nproc_per_node" | "--nproc-per-node") => Some(Resource::TasksPerNode),
            (Launcher::Torchrun, "--nnodes") => Some(Resource::Nodes),
            _ => None,
        };
        let request = match launcher {
            Launcher::Srun => given.of_slurm(),
            _ => resource.map(|resource| given.request(Scheduler::Slurm, resource)),
        };
        let is_one_word = std::ptr::eq(given.word, &words[0]);
        let is_pair = PAIRS.contains(&text);
        let is_known = is_one_word || is_pair || request.is_some() || is_in(OPTIONS);
        let words = if is_pair && !given.value.contains('=') { 3 } else { 2 - usize::from(is_one_word) };
        Some(Self { request, words, is_known })
    }
}

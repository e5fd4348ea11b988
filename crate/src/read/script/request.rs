//! One thing that a directive or a launcher's option asks for.

use super::amounts;
use super::word::{Spot, Word};
use crate::knowledge::Software;

/// Slurm takes any start of a long option that fits only one. A name comes before those that it is the start of.
const LONG_OPTIONS: &str = "--time --mem --nodes --ntasks --gpus --gres --mem-per-cpu --mem-per-gpu --ntasks-per-node \
    --tasks-per-node --cpus-per-task --gpus-per-node --gpus-per-task --exclusive --job-name --output --error";
const SHORTEST_ABBREVIATION: usize = "--out".len();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheduler {
    Slurm,
    /// PBS or Torque.
    Pbs,
    Lsf,
}

impl Scheduler {
    pub const ALL: [Self; 3] = [Self::Slurm, Self::Pbs, Self::Lsf];

    pub fn name(self) -> &'static str {
        match self {
            Self::Slurm => "Slurm",
            Self::Pbs => "PBS",
            Self::Lsf => "LSF",
        }
    }

    /// The word after the `#` of its directives.
    pub fn mark(self) -> &'static str {
        match self {
            Self::Slurm => "SBATCH",
            Self::Pbs => "PBS",
            Self::Lsf => "BSUB",
        }
    }

    pub fn software(self) -> Software {
        match self {
            Self::Slurm => Software::Slurm,
            Self::Pbs => Software::Pbs,
            Self::Lsf => Software::Lsf,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    Time,
    /// For each of Slurm's nodes or PBS's chunks, and otherwise for the job.
    Memory,
    MemoryPerCpu,
    MemoryPerGpu,
    Nodes,
    Tasks,
    TasksPerNode,
    CpusPerTask,
    Gpus,
    GpusPerNode,
    GpusPerTask,
    /// Whole nodes.
    Exclusive,
    Name,
    Output,
    ErrorOutput,
}

/// Whether the scheduler reads a directive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hearing {
    Heeded,
    /// It stands below the first command.
    Late,
    /// Its `#SBATCH` is indented, or is not spelt just so.
    Malformed,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub resource: Resource,
    pub line: u64,
    /// Its value as the script has it.
    pub written: String,
    /// In seconds, bytes or pieces. `None` if it is no number, or its unit depends on the site.
    pub amount: Option<u64>,
    pub spot: Option<Spot>,
    pub hearing: Hearing,
    /// Whether it is in LSF's `-R`, which places the job, where `-M` limits it.
    pub is_reservation: bool,
}

impl Request {
    /// `value` is the part of `word` after `lead`.
    pub(super) fn new(
        scheduler: Scheduler,
        resource: Resource,
        word: &Word,
        lead: &str,
        value: &str,
    ) -> Self {
        use Resource::{Memory, MemoryPerCpu, MemoryPerGpu, Time};
        let amount = match (resource, scheduler) {
            (Time, Scheduler::Slurm) => amounts::slurm_time(value),
            (Time, Scheduler::Pbs) => amounts::pbs_time(value),
            (Time, Scheduler::Lsf) => amounts::lsf_time(value),
            (Memory | MemoryPerCpu | MemoryPerGpu, Scheduler::Slurm) => amounts::size(value, Some(1 << 20)),
            (Memory | MemoryPerCpu | MemoryPerGpu, Scheduler::Pbs) => amounts::size(value, Some(1)),
            // `LSF_UNIT_FOR_LIMITS` sets the unit of a bare number.
            (Memory | MemoryPerCpu | MemoryPerGpu, Scheduler::Lsf) => amounts::size(value, None),
            _ => value.parse().ok(),
        };
        let (line, spot) = (word.line, word.spot(lead, value));
        Self {
            resource,
            line,
            written: value.to_owned(),
            amount,
            spot,
            hearing: Hearing::Heeded,
            is_reservation: false,
        }
    }
}

/// An option with its value, in any of the forms `--name=value`, `--name value`, `-n value` and `-nvalue`.
pub(super) struct Given<'a> {
    pub name: &'a str,
    /// Empty if it has none.
    pub value: &'a str,
    /// The word that holds the value.
    pub word: &'a Word,
}

impl<'a> Given<'a> {
    /// The option that `words` start with. It takes the next word for its value, unless that is an option too.
    pub fn at_start(words: &'a [Word]) -> Option<Self> {
        let word = words.first().filter(|word| word.text().starts_with('-'))?;
        let text = word.text();
        let joined = if text.starts_with("--") {
            text.split_once('=')
        } else {
            text.split_at_checked(2).filter(|(_, value)| !value.is_empty())
        };
        match joined {
            Some((name, value)) => Some(Self { name, value, word }),
            None => Self::spaced(words),
        }
    }

    /// The same for a program whose long options have one dash, so that a value is always a word of its own.
    pub fn spaced(words: &'a [Word]) -> Option<Self> {
        let word = words.first().filter(|word| word.text().starts_with('-'))?;
        Some(match words.get(1) {
            Some(next) if !next.text().starts_with('-') => {
                Self { name: word.text(), value: next.text(), word: next }
            }
            _ => Self { name: word.text(), value: "", word },
        })
    }

    /// What it asks of `sbatch` or `srun`.
    pub fn of_slurm(&self) -> Option<Request> {
        let is_meant = |full: &&str| self.name.len() >= SHORTEST_ABBREVIATION && full.starts_with(self.name);
        let resource = match LONG_OPTIONS.split(' ').find(is_meant).unwrap_or(self.name) {
            "--time" | "-t" => Resource::Time,
            "--mem" => Resource::Memory,
            "--mem-per-cpu" => Resource::MemoryPerCpu,
            "--mem-per-gpu" => Resource::MemoryPerGpu,
            "--nodes" | "-N" => Resource::Nodes,
            "--ntasks" | "-n" => Resource::Tasks,
            "--ntasks-per-node" | "--tasks-per-node" => Resource::TasksPerNode,
            "--cpus-per-task" | "-c" => Resource::CpusPerTask,
            "--gpus" | "-G" => return Some(self.gpus(Resource::Gpus, self.value)),
            "--gpus-per-node" => return Some(self.gpus(Resource::GpusPerNode, self.value)),
            "--gpus-per-task" => return Some(self.gpus(Resource::GpusPerTask, self.value)),
            "--gres" => {
                let gpus = self.value.split(',').find(|item| item.starts_with("gpu"))?;
                return Some(self.gpus(Resource::GpusPerNode, gpus));
            }
            // These give GPUs or tasks in numbers that depend on the node.
            "--gpus-per-socket" | "--tres-per-task" => return Some(self.uncounted(Resource::Gpus)),
            "--ntasks-per-socket" | "--ntasks-per-gpu" => {
                return Some(self.uncounted(Resource::TasksPerNode));
            }
            "--exclusive" => Resource::Exclusive,
            "--job-name" | "-J" => Resource::Name,
            "--output" | "-o" => Resource::Output,
            "--error" | "-e" => Resource::ErrorOutput,
            _ => return None,
        };
        Some(self.request(Scheduler::Slurm, resource))
    }

    pub fn request(&self, scheduler: Scheduler, resource: Resource) -> Request {
        Request::new(scheduler, resource, self.word, "", self.value)
    }

    fn uncounted(&self, resource: Resource) -> Request {
        Request { amount: None, ..self.request(Scheduler::Slurm, resource) }
    }

    /// `2`, `a100:2`, `gpu:a100:2`, or `gpu`, which is one.
    fn gpus(&self, resource: Resource, item: &str) -> Request {
        let last = item.rsplit(':').next().unwrap_or(item);
        let request =
            Request::new(Scheduler::Slurm, resource, self.word, &item[..item.len() - last.len()], last);
        match request.amount {
            _ if item.contains(',') || self.word.value.is_none() => self.uncounted(resource),
            Some(_) => request,
            None => Request { amount: Some(1), spot: None, ..request },
        }
    }
}

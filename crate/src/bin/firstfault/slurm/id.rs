//! A job's id. Slurm's commands are given only this, never what the user typed.

use std::fmt;

/// `4411`, or an array's task, `4411_7`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct JobId {
    pub job: u32,
    pub index: Option<u32>,
}

impl JobId {
    /// A step (`4411.batch`) and a part of a heterogeneous job (`4411+1`) stand for their job.
    pub fn parse(text: &str) -> Result<Self, String> {
        Self::read(text.trim()).ok_or_else(|| {
            format!("`{text}` is not a Slurm job id; give one such as 4411, or 4411_7 for a task of an array")
        })
    }

    fn read(text: &str) -> Option<Self> {
        let (text, step) = text.split_once('.').unwrap_or((text, "0"));
        let (text, part) = text.split_once('+').unwrap_or((text, "0"));
        if !matches!(step, "batch" | "extern" | "interactive") {
            number(step)?;
        }
        number(part)?;
        let id = match text.split_once('_') {
            Some((job, index)) => Self { job: number(job)?, index: Some(number(index)?) },
            None => Self { job: number(text)?, index: None },
        };
        // To scontrol, job 0 is every job.
        (id.job != 0).then_some(id)
    }
}

fn number(text: &str) -> Option<u32> {
    // `parse` alone would take a sign.
    if text.starts_with('+') { None } else { text.parse().ok() }
}

impl fmt::Display for JobId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.index {
            Some(index) => write!(formatter, "{}_{index}", self.job),
            None => write!(formatter, "{}", self.job),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::JobId;

    #[test]
    fn takes_the_forms_that_slurm_prints() {
        for (typed, id) in [
            ("4411", "4411"),
            (" 04411\n", "4411"),
            ("4411_0", "4411_0"),
            ("4411_7.batch", "4411_7"),
            ("4411.2", "4411"),
            ("4411+1.0", "4411"),
        ] {
            assert_eq!(JobId::parse(typed).unwrap().to_string(), id);
        }
    }

    #[test]
    fn refuses_all_else() {
        for typed in
            ["", "0", "-1", "+1", "--all", "1,2", "1 2", "1_", "1_[2-3]", "1.pbs", "wave", "99999999999"]
        {
            assert!(JobId::parse(typed).is_err(), "{typed}");
        }
    }
}

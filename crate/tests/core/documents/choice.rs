use super::*;

/// The script that the report cites, of these names and directives.
fn chosen(log: (&str, &str), scripts: &[(&str, &str)]) -> Option<String> {
    let texts: Vec<_> =
        scripts.iter().map(|(_, rest)| format!("#!/bin/bash\n#SBATCH --mem=4\n{rest}\n")).collect();
    let mut files = vec![log];
    files.extend(scripts.iter().zip(&texts).map(|((name, _), text)| (*name, text.as_str())));
    let found = finding(&files);
    Some(found.causes.iter().flat_map(|claim| &claim.citations).next()?.file.clone())
}

#[test]
fn the_logs_name_or_folder_picks_the_script() {
    let named =
        [("a.sh", "#SBATCH -J relax -o %x-%j.out"), ("b.sh", "#SBATCH -o md_%A_%a.log"), ("c.sh", "./c")];
    for (log, script) in [("relax-41.out", "a.sh"), ("md_41_3.log", "b.sh"), ("slurm-41.out", "c.sh")] {
        assert_eq!(chosen((log, OOM_KILL), &named).as_deref(), Some(script));
    }
    let nested = [("r/job.sh", "./a"), ("r/one/job.sh", "./b"), ("r/two/job.sh", "./c")];
    assert_eq!(chosen(("r/two/slurm-41.out", OOM_KILL), &nested).as_deref(), Some("r/two/job.sh"));
}

#[test]
fn the_line_that_the_log_names_picks_the_script() {
    let log = format!("/var/spool/slurmd/job00041/slurm_script: line 3: 77 Killed ./flow in\n{OOM_KILL}");
    let scripts = [("a.sh", "./mesh"), ("b.sh", "./flow in")];
    assert_eq!(chosen(("slurm-41.out", &log), &scripts).as_deref(), Some("b.sh"));
}

#[test]
fn nothing_is_said_of_a_script_that_may_be_another_jobs() {
    assert_eq!(chosen(("slurm-41.out", OOM_KILL), &[("a.sh", "./a"), ("b.sh", "./b")]), None);
    assert_eq!(chosen(("slurm-41.out", OOM_KILL), &[("a.sh", "#SBATCH -o other.log")]), None);
    assert_eq!(chosen(("r/one/slurm-41.out", OOM_KILL), &[("r/two/a.sh", "./a")]), None);
    let longer = format!("/var/spool/slurmd/job00041/slurm_script: line 30: 77 Killed ./a\n{OOM_KILL}");
    assert_eq!(chosen(("slurm-41.out", &longer), &[("a.sh", "./a")]), None);
    let pbs = "=>> PBS: job killed: mem 9gb exceeded limit 8gb\n";
    assert_eq!(chosen(("job.log", pbs), &[("a.sh", "./a")]), None);
}

#[test]
fn one_script_is_found_among_thousands() {
    let names: Vec<_> = (0..3000).map(|index| format!("r/{index}/job.sh")).collect();
    let scripts: Vec<_> = names.iter().map(|name| (name.as_str(), "./a")).collect();
    assert_eq!(chosen(("r/1234/slurm-41.out", OOM_KILL), &scripts).as_deref(), Some("r/1234/job.sh"));
}

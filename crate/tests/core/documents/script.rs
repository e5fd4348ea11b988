use firstfault::render::terminal;
use firstfault::report::Confidence;

use super::*;

const SEGFAULT: &str = "srun: error: n1: task 0: Segmentation fault (core dumped)\n";
const NO_SLOTS: &str = "There are not enough slots available in the system to satisfy the 8\n";
const NO_GPU: &str = "RuntimeError: No CUDA GPUs are available\n";
const HEAP: &str = "Exception in thread \"main\" java.lang.OutOfMemoryError: Java heap space\n";

fn with_script(log: &str, body: &str) -> Finding {
    finding(&[("job.log", log), ("job.sh", &format!("#!/bin/bash\n{body}"))])
}

/// The script `body` gets a claim with these words, and its first diff makes `after` of it.
#[track_caller]
fn check(log: &str, body: &str, words: &str, after: Option<&str>) {
    let found = with_script(log, body);
    assert!(cited(&found).iter().any(|text| text.contains(words)), "{body}{:#?}", found);
    let mut claims = found.causes.iter().chain(&found.notes).filter(|claim| !claim.citations.is_empty());
    assert!(claims.all(|claim| claim.confidence != Confidence::Proven));
    assert_eq!(edited(&found, body).as_deref(), after);
}

#[track_caller]
fn edited(found: &Finding, body: &str) -> Option<String> {
    let diff = found.next.iter().find_map(|step| step.diff.as_ref())?;
    Some(patched("job.sh", &format!("#!/bin/bash\n{body}"), diff).replacen("#!/bin/bash\n", "", 1))
}

#[track_caller]
fn check_silent(log: &str, body: &str) {
    let found = with_script(log, body);
    assert_eq!((cited(&found), edited(&found, body)), (vec![], None), "{body}");
}

#[test]
fn says_which_memory_limit_was_hit() {
    let capped = "#SBATCH --mem=8G\nulimit -v 1000000\npython big.py\n";
    let words =
        "You asked Slurm for 8 GB, but `ulimit -v` on line 3 of `job.sh` caps each process at 977 MB.";
    check(MEMORY_ERROR, capped, words, Some("#SBATCH --mem=8G\npython big.py\n"));
    assert!(with_script(MEMORY_ERROR, capped).next.iter().all(|step| !step.text.contains("more memory")));
    // A kill is never the work of `ulimit -v`.
    check(OOM_KILL, capped, "is 8 GB", Some("#SBATCH --mem=16G\nulimit -v 1000000\npython big.py\n"));
    check(MEMORY_ERROR, "#SBATCH --mem=8G\npython big.py\nulimit -v 9\n", "is 8 GB", None);
    check(
        MEMORY_ERROR,
        "#SBATCH --mem 1G\npython big.py\n",
        "wanted 1.9 GB",
        Some("#SBATCH --mem 3G\npython big.py\n"),
    );
    check(OOM_KILL, "#SBATCH --mem=4\n./a\n", "only 4 MB", Some("#SBATCH --mem=4G\n./a\n"));
    check(
        OOM_KILL,
        "#SBATCH --mem-per-cpu=750\n./a",
        "750 MB for each CPU",
        Some("#SBATCH --mem-per-cpu=1500M\n./a"),
    );
    check(
        OOM_KILL,
        "#SBATCH --mem=9G\nsrun --mem=1G ./a",
        "line 3",
        Some("#SBATCH --mem=9G\nsrun --mem=2G ./a"),
    );
    check(OOM_KILL, "#SBATCH --mem=0\n./a\n", "all of each node's memory", None);
    check(OOM_KILL, "#SBATCH -n 1\n./a\n", "asks for no memory", None);
}

#[test]
fn sets_javas_heap_against_the_jobs_memory() {
    let job = |heap: &str| format!("#SBATCH --mem=8G\njavac A.java\njava -Xmx{heap} \\\n\t-jar a.jar\n");
    check(HEAP, &job("64m"), "caps Java's heap at 64 MB", Some(&job("6g")));
    check(HEAP, &job("7g"), "no room for more", None);
    check(OOM_KILL, &job("32g"), "grow to 32 GB", Some(&job("6g")));
    check(HEAP, "#SBATCH --mem=8G\nM=1g\njava -Xmx$M A\n", "at 1 GB", None);
}

#[test]
fn says_what_time_was_asked_for_in_each_schedulers_terms() {
    check(TIME_LIMIT, "#SBATCH -t 1-00:00\n./a\n", "the 1 day", Some("#SBATCH -t 2-00:00:00\n./a\n"));
    check(
        TIME_LIMIT,
        "#SBATCH --time=2:30\n./a\n",
        "minutes and seconds",
        Some("#SBATCH --time=02:30:00\n./a\n"),
    );
    check(TIME_LIMIT, "#SBATCH -n 1\n./a\n", "asks for no time", None);
    let pbs = "=>> PBS: job killed: walltime 3620 exceeded limit 3600\n";
    let job = |time: &str| format!("#PBS -l nodes=1:ppn=4,walltime={time}\n./a\n");
    check(pbs, &job("01:00:00"), "the 1 hour", Some(&job("02:00:00")));
    check(pbs, &job("09:00:00"), "The limit was 1 hour", None);
    let lsf = "TERM_RUNLIMIT: job killed after reaching LSF run time limit.\n";
    check(lsf, "#BSUB -W 1:30\n./a\n", "1 hour 30 minutes", Some("#BSUB -W 3:00\n./a\n"));
}

#[test]
fn an_unread_directive_counts_only_if_it_explains_the_fault() {
    let late = "#SBATCH -J a\nset -u\n\n\n\n\n\n#SBATCH -t 5:00:00\n#SBATCH -n 2\n./a\n";
    let moved = "#SBATCH -J a\n#SBATCH -t 5:00:00\n#SBATCH -n 2\nset -u\n\n\n\n\n\n./a\n";
    check(TIME_LIMIT, late, "ignored the request for time on line 9", Some(moved));
    check(OOM_KILL, late, "asks for no memory", None);
    check_silent("KeyError: 1\n", late);
    let spaced = "#SBATCH -n 1\n# SBATCH --mem=9G\n./a\n";
    check(OOM_KILL, spaced, "for a comment", Some("#SBATCH -n 1\n#SBATCH --mem=9G\n./a\n"));
}

#[test]
fn counts_ranks_against_tasks_and_gpus() {
    let job = |directives: &str| format!("{directives}\nNP=8\nmpirun -np $NP ./a\n");
    check(
        NO_SLOTS,
        &job("#SBATCH -n 2"),
        "starts 8 ranks, but the job has 2 tasks",
        Some(&job("#SBATCH -n 8")),
    );
    check(NO_SLOTS, &job("#SBATCH -n 1 -c 8"), "has 1 task", Some(&job("#SBATCH -n 8 -c 1")));
    let pbs = |ranks: u32| format!("#PBS -l nodes=2:ppn=2\nmpirun -np {ranks} ./a\n");
    check(NO_SLOTS, &pbs(8), "has 4 tasks", Some(&pbs(4)));
    check_silent(NO_SLOTS, &job("#SBATCH -N 2 --ntasks-per-node=4"));
    check_silent(NO_SLOTS, &job("#SBATCH --exclusive"));
    let torch = |ranks: u32| format!("#SBATCH --gres=gpu:2\ntorchrun --nproc_per_node={ranks} t.py\n");
    let ordinal = "RuntimeError: CUDA error: invalid device ordinal\n";
    check(ordinal, &torch(4), "asks for 2 GPUs", Some(&torch(2)));
    check_silent(ordinal, &torch(2));
}

#[test]
fn says_why_no_gpu_was_seen() {
    check(
        NO_GPU,
        "#SBATCH -n 1\n./a\n",
        "asks for no GPU",
        Some("#SBATCH -n 1\n#SBATCH --gres=gpu:1\n./a\n"),
    );
    let job = |rest: &str| format!("#SBATCH --gpus-per-node=1\n{rest}./a\n");
    check(NO_GPU, &job("export CUDA_VISIBLE_DEVICES=3\n"), "picks GPU 3", Some(&job("")));
    check(NO_GPU, &job("apptainer exec a.sif "), "without `--nv`", Some(&job("apptainer exec --nv a.sif ")));
    check_silent(NO_GPU, &job("export CUDA_VISIBLE_DEVICES=0\n"));
}

#[test]
fn knows_what_the_script_did_with_its_limits() {
    let job = |limit: &str| format!("#SBATCH -n 1\n{limit}srun ./a\n");
    check(SEGFAULT, &job(""), "does not lift the stack limit", Some(&job("ulimit -s unlimited\n")));
    check(SEGFAULT, &job("ulimit -s 1024\n"), "at 1 MB", Some(&job("ulimit -s unlimited\n")));
    check(SEGFAULT, &job("ulimit -s unlimited\n"), "already lifts", None);
    let steps = with_script(SEGFAULT, &job("ulimit -s unlimited\n")).next;
    assert!(steps.iter().all(|step| step.command.as_deref() != Some("ulimit -s unlimited")));
    let too_large = "srun: error: n1: task 0: File size limit exceeded (core dumped)\n";
    check(too_large, &job("ulimit -f 100\n"), "caps the size of each file", Some(&job("")));
    let files = "OSError: [Errno 24] Too many open files: 'a'\n";
    check(files, &job("ulimit -n 64\n"), "64 open files", Some(&job("ulimit -n \"$(ulimit -Hn)\"\n")));
}

#[test]
fn follows_a_sourced_file_but_not_the_limits_of_a_child() {
    let causes = |call: &str| {
        let script = format!("#!/bin/bash\n#SBATCH --mem=8G\n{call} ./env.sh\npython big.py\n");
        let files = [("job.log", MEMORY_ERROR), ("job.sh", &script), ("env.sh", "ulimit -v 1000000\n")];
        cited(&finding(&files)).concat()
    };
    assert!(causes("source").contains("`ulimit -v` on line 1 of `env.sh`"));
    assert!(!causes("bash").contains("ulimit"));
}

#[test]
fn names_the_script_that_has_windows_line_endings() {
    let log = "run.sh: line 2: $'\\r': command not found\n";
    let (job, run) = ("#!/bin/bash\n#SBATCH -n 1\nbash run.sh\n", "#!/bin/bash\r\n\r\n./a\r\n");
    let found = finding(&[("job.log", log), ("job.sh", job), ("run.sh", run)]);
    assert!(cited(&found)[0].starts_with("The lines of `run.sh` end in CRLF"));
    let commands: Vec<_> = found.next.iter().filter_map(|step| step.command.as_deref()).collect();
    assert_eq!(commands, [r"sed -i 's/\r$//' run.sh"]);
    let lammps = "ERROR on proc 0: Cannot open input script in.a: No such file or directory (src/lammps.cpp:520)\n\
                  Last command: (unknown)\nMPI_ABORT was invoked on rank 0 in communicator MPI_COMM_WORLD\n";
    assert_eq!(finding(&[("job.log", &format!("{log}{lammps}"))]).title, found.title);
    // The mail that brought it may have added them, and its diff would lose them when copied.
    check(OOM_KILL, "#SBATCH --mem=4\r\n./a\r\n", "only 4 MB", None);
}

#[test]
fn notices_a_script_that_went_on_or_did_not_wait() {
    let log = "/var/spool/slurmd/job00041/slurm_script: line 4: bwa: command not found\nDone at noon\n";
    let job = |first: &str, bwa: &str| format!("#SBATCH -n 1\n{first}\n{bwa}\necho \"Done at $(date)\"\n");
    let load = "module load tools";
    check(log, &job(load, "bwa mem a"), "went on after line 4", Some(&job(load, "set -e\nbwa mem a")));
    check(log, &job(load, "bwa a | wc"), "went on", Some(&job(load, "set -eo pipefail\nbwa a | wc")));
    check_silent(log, &job(load, "bwa mem a || true"));
    check_silent(log, &job("set -e; module load tools", "bwa mem a"));
    let cancelled = "slurmstepd: error: *** STEP 41.0 ON n1 CANCELLED AT 2024-03-04T10:11:12 ***\n";
    check(cancelled, "#SBATCH -n 1\nsrun ./a &\n", "nothing waits", Some("#SBATCH -n 1\nsrun ./a &\nwait\n"));
}

#[test]
fn has_mpi4py_end_a_job_that_would_hang() {
    let log =
        "Traceback (most recent call last):\n  File \"ring.py\", line 2, in <module>\n    f()\nKeyError: 1\n";
    let script = "#!/bin/bash\n#SBATCH -n 2\nsrun python -u ring.py 4\n";
    let diff = |log: &str, source: &str| {
        finding(&[("job.log", log), ("job.sh", script), ("ring.py", source)]).next[0].diff.clone()
    };
    let (hung, source) = (format!("{log}{TIME_LIMIT}"), "from mpi4py import MPI\nf()\n");
    assert_eq!(
        patched("job.sh", script, &diff(&hung, source).unwrap()),
        script.replace("-u", "-u -m mpi4py")
    );
    assert_eq!((diff(log, source), diff(&hung, "import os\nf()\n")), (None, None));
}

#[test]
fn mends_how_the_script_sets_itself_up() {
    let unknown = "ERROR: Unable to locate a modulefile for 'pyhton/3.11'\n";
    let job = |name: &str| format!("#SBATCH -n 1\nmodule load gcc {name}/3.11\n");
    check(unknown, &job("pyhton"), "misspelling of `python`", Some(&job("python")));
    let missing = "/var/spool/slurmd/job00041/slurm_script: line 5: lmp: command not found\n";
    let job = |purge: &str| format!("#SBATCH -n 1\nmodule load lammps\n{purge}lmp -in a\n");
    check(missing, &job("module purge\n"), "unloads the modules", Some(&job("")));
    let not_there = "python: can't open file '/home/alice/a.py': [Errno 2] No such file or directory\n";
    let job = |cd: &str| format!("#PBS -l walltime=1:00:00\n{cd}python a.py\n");
    check(not_there, &job(""), "your home folder", Some(&job("cd \"$PBS_O_WORKDIR\" || exit\n")));
    check_silent(not_there, &job("cd run\n"));

    let body = "#SBATCH -n 1\nconda activate a\n";
    let found = with_script("CondaError: Run 'conda init' before 'conda activate'\n", body);
    assert!(edited(&found, body).unwrap().ends_with("/conda.sh\"\nconda activate a\n"));
    let script = "#!/bin/sh\n#SBATCH -n 1\nsource a\n";
    let found =
        finding(&[("job.log", "/var/spool/slurm_script: 3: source: not found\n"), ("job.sh", script)]);
    assert_eq!(
        patched("job.sh", script, found.next[0].diff.as_ref().unwrap()),
        script.replace("/sh", "/bash")
    );
}

#[test]
fn fills_in_the_program_and_arguments_only_where_they_are_certain() {
    let debugger = |lines: &str| {
        let steps = with_script(SEGFAULT, &format!("#SBATCH -n 1\n{lines}\n")).next;
        let command =
            steps.into_iter().filter_map(|step| step.command).find(|it| it.contains("gdb")).unwrap();
        command.split_once("--args ").unwrap().1.to_owned()
    };
    assert_eq!(
        debugger("IN='a b'\nsrun -n 2 ./flow -v \"$IN\" *.dat < cfg > out"),
        "./flow -v 'a b' *.dat < cfg"
    );
    assert_eq!(debugger("srun ./flow $1"), "./flow");
    for unclear in ["srun ./mesh\nsrun ./flow", "srun $PROGRAM", "srun --novel ./flow in"] {
        assert_eq!(debugger(unclear), "YOUR_PROGRAM", "{unclear}");
    }
}

#[test]
fn the_terminals_diff_can_be_given_to_patch() {
    let script = "#!/bin/bash\n#SBATCH --mem=4\n\n\t./a\n";
    let shown = terminal(&report(&[("job.log", OOM_KILL), ("my job.sh", script)]), false);
    assert_eq!(patched("my job.sh", script, &shown), script.replace("=4", "=4G"));
}

const CANCELLED: &str = "slurmstepd: error: *** STEP 41.0 ON n1 CANCELLED AT 2024-03-04T10:11:12 ***\n";
const LSF_MEMORY: &str = "TERM_MEMLIMIT: job killed after reaching LSF memory usage limit.\n";
const PBS_MEMORY: &str = "=>> PBS: job killed: mem 4300000kb exceeded limit 4194304kb\n";

#[test]
fn edits_all_that_must_change_and_no_more() {
    let step_limit = &TIME_LIMIT.replace("JOB 41", "STEP 41.0");
    let both_limits = &format!("{step_limit}{TIME_LIMIT}");
    // The log, the script, the claim's words, and what is replaced with what.
    for (log, body, words, old, new) in [
        (OOM_KILL, "#SBATCH --mem=8G\njava -Xms1g -Xmx9g A\n", "grow to", "9g", "6g"),
        (OOM_KILL, "#SBATCH --mem=8G\nsrun --mem=8G ./a\n", "is 8 GB", "8G", "16G"),
        (OOM_KILL, "#SBATCH --mem=0\nsrun --mem=8G ./a\n", "is 8 GB", "8G", "16G"),
        (
            OOM_KILL,
            "#SBATCH --mem=8G\nsrun --mem=6G ./a\n",
            "is 6 GB",
            "8G\nsrun --mem=6G",
            "12G\nsrun --mem=12G",
        ),
        (LSF_MEMORY, "#BSUB -R \"rusage[tmp=1,mem=4GB]\"\n./a\n", "is 4 GB", "4GB", "8GB"),
        (TIME_LIMIT, "#SBATCH -t 60\nsrun -t 50 ./a\n", "the 1 hour", "60", "02:00:00"),
        (both_limits, "#SBATCH -t 60\nsrun -t 60 ./a\n", "the 1 hour", "60", "02:00:00"),
        (both_limits, "#SBATCH -t 60\nsrun -t 50 ./a\n", "the 1 hour", "60", "02:00:00"),
        (
            step_limit,
            "#SBATCH -t 60\nsrun -t 50 ./a\n",
            "the 50 minutes",
            "60\nsrun -t 50",
            "01:40:00\nsrun -t 01:40:00",
        ),
        (TIME_LIMIT, "#SBATCH -t 30:00\n./a\n", "the 30 minutes", "30:00", "01:00:00"),
        (
            CANCELLED,
            "#SBATCH -n 1\nfor i in 1 2; do\n./a &\ndone\nrm x\nexit 0\n",
            "nothing waits",
            "rm",
            "wait\nrm",
        ),
        (
            NO_SLOTS,
            "#SBATCH -n 4\nif [ $1 ]; then\nmpirun -np 128 ./a\nelse\nmpirun -np 8 ./a\nfi\n",
            "8 ranks",
            "-n 4",
            "-n 8",
        ),
        (
            NO_SLOTS,
            "#SBATCH -n 4\nmpirun --oversubscribe -np 8 ./a\nmpirun -np 8 ./b\n",
            "Line 4",
            "-n 4",
            "-n 8",
        ),
        (
            NO_SLOTS,
            "#SBATCH -n 1 -c 8\nexport OMP_NUM_THREADS=8\nmpirun -np 8 ./a\n",
            "8 ranks",
            "-n 1",
            "-n 8",
        ),
        (
            NO_GPU,
            "#SBATCH -p gpu\nexport CUDA_VISIBLE_DEVICES=\n./a\n",
            "hides every",
            "export CUDA_VISIBLE_DEVICES=\n",
            "",
        ),
        (
            MEMORY_ERROR,
            "#SBATCH --mem=8G\n(ulimit -v 9; python big.py)\n",
            "caps each",
            "-v 9",
            "-v \"$(ulimit -Hv)\"",
        ),
    ] {
        check(log, body, words, Some(&body.replace(old, new)));
    }
}

#[test]
fn gives_no_diff_where_the_edit_is_not_certain() {
    let went_on = "/var/spool/slurmd/job00041/slurm_script: line 4: bwa: command not found\nDone at noon\n";
    for (log, body, words) in [
        (OOM_KILL, "#SBATCH --mem=16G\njava -Xms16g -Xmx16g A\n", "grow to 16 GB"),
        (HEAP, "#SBATCH --mem=32G\nfor s in a b; do\njava -Xmx6g A $s &\ndone\nwait\n", "whatever memory"),
        (HEAP, "#SBATCH --mem=32G\nls | xargs -P 4 java -Xmx6g A\n", "whatever memory"),
        (CANCELLED, "#SBATCH -n 1\n./a <<EOF &\nx\nEOF\n", "nothing waits"),
        (CANCELLED, "#SBATCH -n 1\ncat <<EOF | ./a &\nx\nEOF\n", "nothing waits"),
        (CANCELLED, "#SBATCH -n 1\n./a & exit 0\n", "nothing waits"),
        (OOM_KILL, "#SBATCH --mem=8G\nsrun --mem-per-cpu=2G -c 4 ./a\n", "2 GB for each CPU"),
        (OOM_KILL, "#SBATCH -n 1\nsrun --mem=2G ./a\n", "is 2 GB"),
        (OOM_KILL, "#SBATCH --mem=2G\nsrun --mem=2G ./a\nsrun --mem=2G ./b\n", "is 2 GB"),
        (OOM_KILL, "#SBATCH --mem-per-cpu=2G\necho\n#SBATCH --mem=80G\n./a\n", "ignored the request"),
        (PBS_MEMORY, "#PBS -l mem=4gb,vmem=64gb\n./a\n", "is 4 GB"),
        (LSF_MEMORY, "#BSUB -M 32GB\n#BSUB -R \"rusage[mem=4GB]\"\n./a\n", "is 32 GB"),
        (LSF_MEMORY, "#BSUB -R \"rusage[mem=4GB/task]\"\n./a\n", "4 GB for each"),
        (NO_GPU, "#PBS -l select=1\n./a\n", "may have had none"),
        (MEMORY_ERROR, "#SBATCH --mem=8G\n(ulimit -v 9; ./a)\npython big.py\n", "is 8 GB"),
        (went_on, "#SBATCH -n 1\nml a\nbwa a | wc\nls | head\necho \"Done at $(date)\"\n", "went on"),
    ] {
        check(log, body, words, None);
    }
}

#[test]
fn blames_nothing_that_the_script_does_not_show() {
    let missing = "ModuleNotFoundError: No module named 'torch'\n";
    let absolute = "Traceback (most recent call last):\n  File \"/p/a.py\", line 3, in <module>\n    f()\n\
                    FileNotFoundError: [Errno 2] No such file or directory: '/scratch/a.h5'\n";
    let cput = "=>> PBS: job killed: cput job total 3620 secs exceeded limit 3600 secs\n";
    let killed = "/var/spool/slurmd/job00041/slurm_script: line 3: 77 Killed ./a\n";
    for (log, body) in [
        (NO_SLOTS, "#SBATCH -n 2\nmpirun -np 16 ./a\n"),
        (NO_SLOTS, "#SBATCH -n 2\nmpirun -np 8 ./a\nmpirun -np 8 ./b\n"),
        (NO_GPU, "#SBATCH --exclusive\n./a\n"),
        (NO_GPU, "#BSUB -nnodes 2\n./a\n"),
        (NO_GPU, "#BSUB -R \"rusage[ngpus_excl_p=1]\"\n./a\n"),
        (NO_GPU, "#SBATCH -G 1\nexport CUDA_VISIBLE_DEVICES=\nunset CUDA_VISIBLE_DEVICES\n./a\n"),
        (NO_GPU, "#SBATCH -G 1\napptainer exec \"${OPTS[@]}\" a.sif ./a\n"),
        (OOM_KILL, "#SBATCH --mem=64G\n#SBATCH hetjob\n#SBATCH --mem=2G\nsrun ./a : ./b\n"),
        (PBS_MEMORY, "#PBS -l mem=8gb,vmem=64gb\n./a\n"),
        (missing, "#SBATCH -n 1\nml gcc\nml purge\nsource v/bin/activate\npython a.py\n"),
        (absolute, "#PBS -l walltime=1:00:00\npython a.py\n"),
        (cput, "#PBS -l walltime=9:00:00,cput=1:00:00\n./a\n"),
    ] {
        check_silent(log, body);
    }
    let not_found = "/var/spool/slurmd/job00041/slurm_script: line 6: lmp: command not found\n";
    check_silent(not_found, "#SBATCH -n 1\nml gcc\nmake\nml purge\nlmp\n");
    let found = with_script(killed, "#SBATCH -n 1\n./a\n./b &\n");
    assert!(!cited(&found).concat().contains("nothing waits"));
}

#[test]
fn a_request_on_the_sbatch_line_overrules_the_scripts() {
    for (submit, is_named) in [
        ("sbatch --mem=64G job.sh", false),
        ("ID=$(sbatch --parsable --mem-per-cpu 8G ./job.sh)", false),
        ("sbatch -t 5 job.sh --mem=64G", true),
        ("sbatch --mem=64G other.sh job", true),
    ] {
        let script = "#!/bin/bash\n#SBATCH --mem=2G\n./a\n";
        let found = finding(&[("job.log", OOM_KILL), ("job.sh", script), ("submit.sh", submit)]);
        assert_eq!(cited(&found).concat().contains("2 GB"), is_named, "{submit}");
        assert_eq!(found.next.iter().any(|step| step.diff.is_some()), is_named, "{submit}");
    }
}

#[test]
fn a_script_that_runs_something_else_is_dropped_or_doubted() {
    let log = format!(
        "Traceback (most recent call last):\n  File \"/p/train.py\", line 3, in <module>\n    f()\n{NO_GPU}"
    );
    // The command of a script with directives, whether a plain script runs the program, and what is claimed.
    for (command, has_runner, expected) in [
        ("Rscript plot.R", false, Some(Confidence::Possible)),
        ("python plot.py", true, None),
        ("./b", true, None),
        ("bash run.sh", true, Some(Confidence::Likely)),
        ("source run.sh", true, Some(Confidence::Likely)),
        ("python $1", false, Some(Confidence::Likely)),
    ] {
        let script = format!("#!/bin/bash\n#SBATCH -t 10\n{command}\n");
        let files = [("slurm-41.out", log.as_str()), ("job.sh", &script), ("run.sh", "python train.py\n")];
        let found = finding(&files[..2 + usize::from(has_runner)]);
        let claim = found.causes.iter().find(|claim| !claim.citations.is_empty());
        assert_eq!(claim.map(|claim| claim.confidence), expected, "{command}");
        let has_diff = found.next.iter().any(|step| step.diff.is_some());
        assert_eq!(has_diff, expected == Some(Confidence::Likely), "{command}");
    }
}

//! The words that show what a value is. Each list is in lower case, with spaces between its words.

pub const WEEKDAYS: &str =
    "mon tue wed thu fri sat sun monday tuesday wednesday thursday friday saturday sunday";
pub const TIME_ZONES: &str = "am pm utc gmt bst cet cest eet eest wet west msk ist jst kst hkt sgt aest aedt nzst nzdt \
    est edt cst cdt mst mdt pst pdt";
pub const NOT_FINITE: &str = "nan -nan +nan inf -inf +inf infinity -infinity +infinity";
pub const LOG_LEVELS: &str = "info debug trace note notice warn warning error";

/// The last word of the name of a number that is new in every run.
pub const IDENTIFIERS: &str = "id ids pid pids ppid tid uid gid jobid stepid job uuid guid port session timestamp stamp \
    date addr address ip serial";
/// What has an id that is new in every run. That of a sample or a model is chosen.
pub const RUNNERS: &str = "job jobs array step task process proc parent thread worker rank node device gpu local run \
    session user group cluster container application attempt request";
/// The variables of a login, by their first words.
pub const SESSION: &str = "ssh xdg dbus tmux vscode krb5ccname display shlvl oldpwd sty window windowid term columns \
    xauthority";
/// That of a value that is not to be repeated.
pub const SECRETS: &str = "key token secret password passwd credentials nonce";
/// Their numbers may be private.
pub const OWNERS: &str = "account project group user allocation namespace";
/// Before a number, these say which one is speaking.
pub const MEMBERS: &str = "rank task process proc thread gpu device node worker pe core socket";
pub const HOSTS: &str = "host hosts hostname node nodes nodelist nodename machine master server on";
pub const PEERS: &str = "client peer connection connecting connected listening";
/// They name what is measured, and differs between any two runs.
pub const TIMINGS: &str = "time times timing timings timer elapsed wall walltime wallclock cputime took spent runtime \
    seconds secs throughput performance remaining flops gflops tflops mflops uptime utilization util imbalance mhz \
    bogomips";
/// So do these, unless they are set to a round number.
pub const LOOSE_TIMINGS: &str =
    "eta speed duration clock cpu real user sys load bandwidth latency efficiency";
pub const DURATIONS: &str = "time walltime wallclock runtime duration seconds";
/// With one of these, a time is measured however round it is.
pub const STOPWATCH: &str = "elapsed took spent timing timings timer cpu cputime real user sys remaining uptime per \
    setup load loading read reading init initialization startup compile compilation build done finished completed";
pub const TIME_UNITS: &str = "s sec secs second seconds ms us ns min mins minutes h hours";
pub const BYTE_UNITS: &str = "kb mb gb kib mib gib kbytes mbytes gbytes";
/// With one of these, a time is a setting.
pub const TIME_SETTINGS: &str = "timestep dt limit timelimit timeout interval every requested simulation simulated \
    end final stop max maximum tau delta";
/// They are measured too, but a large difference tells something.
pub const AMOUNTS: &str = "use used free available avail usage rss maxrss peak allocated allocation resident";
/// What a run works out.
pub const RESULTS: &str = "loss energy residual accuracy acc error err norm score misfit result checksum sum mean \
    average ave avg converged";
/// With one of these, such a name is a setting's.
pub const BOUNDS: &str = "tolerance tol cutoff threshold max weight";

pub const BEGINNINGS: &str = "start starts started starting finished executed";
pub const VERSIONS: &str = "version ver release revision rev commit git build built compiled patch driver";
/// A number straight after one of these is its version.
pub const TOOLCHAINS: &str = "python cuda cudnn rocm gcc gfortran clang julia perl java";
pub const LAUNCHERS: &str = "sbatch salloc srun bsub mpirun mpiexec aprun jsrun";
/// Their short options for a number of nodes, ranks, cores or GPUs.
pub const PARALLEL_OPTIONS: &str = "-n -c -g -np -ppn";
pub const PARALLEL: &str = "ranks nranks procs nprocs nproc processes processors tasks ntasks threads nthreads gpus \
    ngpus cpus ncpus cores nodes nnodes workers jobs devices pes world np omp openmp mpi";
pub const HARDWARE: &str = "partition queue architecture arch capability nvidia tesla geforce instinct xeon epyc \
    constraint gres";
pub const SOFTWARE_FOLDERS: &str = "bin lib lib64 libexec envs venv conda miniconda anaconda opt sw apps software \
    modules spack packages so sif executable exe python";
pub const TEMPORARY_FOLDERS: &str = "tmp temp tmpdir shm spool";
/// Where a run writes changes from run to run, and is seldom why it failed.
pub const INCIDENTAL: &str = "seed id url output out outdir log logs logging logfile save saving saved writing wrote name \
    title cwd pwd workdir directory dir verbose verbosity print";

pub const OF_MEMORY: &str = "batch bs size mem memory cache buffer grid mesh resolution length len seq atoms particles \
    cells workers tasks ranks precision dtype model hidden layers";
pub const OF_NUMERICS: &str = "step timestep dt cfl courant lr learning rate tolerance tol precision dtype amp mixing \
    temperature cutoff relaxation omega damping clip solver smearing";
pub const OF_DURATION: &str = "steps nsteps epochs iterations threads ranks tasks nodes gpus limit time walltime length duration size grid mesh";

pub fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

pub fn any_in(list: &str, words: &[&str]) -> bool {
    words.iter().any(|word| is_in(list, word))
}

/// Adds the runs of letters in `text`, with `camelCase` taken apart.
pub fn split<'a>(text: &'a str, words: &mut Vec<&'a str>) {
    for mut word in text.split(|c: char| !c.is_ascii_alphabetic()) {
        let is_hump = |three: &[u8]| {
            three[0].is_ascii_lowercase() && three[1].is_ascii_uppercase() && three[2].is_ascii_lowercase()
        };
        while let Some(hump) = word.as_bytes().windows(3).position(is_hump) {
            words.push(&word[..=hump]);
            word = &word[hump + 1..];
        }
        if !word.is_empty() {
            words.push(word);
        }
    }
}

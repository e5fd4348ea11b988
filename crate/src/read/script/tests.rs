use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Resource::*;
use super::*;

const GB: u64 = 1 << 30;

fn amount(script: &str, resource: Resource) -> Option<u64> {
    Script::read(script).asked(&[resource])?.amount
}

fn commands(script: &str) -> Vec<String> {
    let words = |command: &Command| command.words.iter().map(Word::text).collect::<Vec<_>>().join(" ");
    Script::read(script).commands.iter().map(words).filter(|words| !words.is_empty()).collect()
}

#[test]
fn reads_each_form_of_a_request() {
    for (directive, resource, expected) in [
        ("#SBATCH --time=90", Time, Some(5400)),
        ("#SBATCH -t 2:30", Time, Some(150)),
        ("#SBATCH -t01:00:05", Time, Some(3605)),
        ("#SBATCH --time 2-12 # two and a half days", Time, Some(216_000)),
        ("#SBATCH --time=1-0:30", Time, Some(88_200)),
        ("#SBATCH --time=$LIMIT", Time, None),
        ("#SBATCH --mem=4", Memory, Some(4 << 20)),
        ("#SBATCH -N 2 --mem 16GB -n 8", Memory, Some(16 * GB)),
        ("#SBATCH -N 2 --mem 16GB -n 8", Tasks, Some(8)),
        ("#SBATCH --mem=1G\n#SBATCH --mem=\"2g\"", Memory, Some(2 * GB)),
        ("#SBATCH --mem-per-cpu=512M", MemoryPerCpu, Some(GB / 2)),
        ("#SBATCH --gres=tmp:5,gpu:a100:4", GpusPerNode, Some(4)),
        ("#SBATCH --gres=gpu", GpusPerNode, Some(1)),
        ("#SBATCH -G v100:2", Gpus, Some(2)),
        ("#SBATCH -J x # --mem=4G", Memory, None),
        ("#PBS -l nodes=2:ppn=8,walltime=10:00", Time, Some(600)),
        ("#PBS -l nodes=2:ppn=8,walltime=10:00", TasksPerNode, Some(8)),
        ("#PBS -lselect=1:ncpus=4:mem=8gb:ngpus=2", Memory, Some(8 * GB)),
        ("#PBS -l select=1:mem=8gb+2:mem=1gb", Memory, None),
        ("#SBATCH --mem-per-c=1G", MemoryPerCpu, Some(GB)),
        ("#SBATCH --time-min=5", Time, None),
        ("#BSUB -R \"rusage[ngpus_physical=1,mem=4GB]\"", Memory, Some(4 * GB)),
        ("#BSUB -R \"rusage[tmp=1:mem=4GB/task]\"", MemoryPerCpu, Some(4 * GB)),
        ("#BSUB -R \"rusage[ngpus_excl_p=1]\"", Gpus, Some(1)),
        ("#BSUB -W 1:30", Time, Some(5400)),
        ("#BSUB -We 10", Time, None),
        ("#BSUB -M 4000", Memory, None),
        ("#BSUB -R \"span[ptile=4] rusage[mem=2GB]\"", Memory, Some(2 * GB)),
    ] {
        assert_eq!(amount(&format!("#!/bin/bash\n{directive}\n./run\n"), resource), expected, "{directive}");
    }
}

#[test]
fn knows_which_directives_are_read() {
    let text = "#!/bin/bash\n#SBATCH -n 1\n# SBATCH -n 2\n #SBATCH -n 3\n#SBTACH -n 4\n##SBATCH -n 5\n\ncd x\n\
                #SBATCH -n 6\ncat > next.sh <<EOF\n#SBATCH -n 7\nEOF\n";
    let script = Script::read(text);
    let heard: Vec<_> = script.requests.iter().map(|it| (it.amount.unwrap(), it.hearing)).collect();
    use Hearing::*;
    assert_eq!(heard, [(1, Heeded), (2, Malformed), (3, Malformed), (4, Malformed), (6, Late)]);
    assert_eq!((script.header_end, script.late_lines), (2, vec![9]));
}

#[test]
fn follows_quotes_continuations_and_plain_variables() {
    let script = "N=4; export RUN=\"mpirun -np $N\"\n$RUN ./a 'b c' \\\n  -x ${N}0 > out 2>&1 # done\n\
                  if [ -f x ]; then N=8; fi\necho $N $(date +%s) \"a # b\"\npython <<'END'\nimport os\nEND\nls | wc\n";
    let expected = [
        "export",
        "mpirun -np 4 ./a b c -x 40",
        "[ -f x ]",
        "echo $N $(date +%s) a # b",
        "python",
        "ls",
        "wc",
    ];
    assert_eq!(commands(script), expected);
    let lines: Vec<_> =
        Script::read(script).commands.iter().map(|it| (it.first_line, it.last_line)).collect();
    assert_eq!((lines[2], lines[lines.len() - 1]), ((2, 3), (9, 9)));
}

#[test]
fn finds_the_program_behind_its_launcher() {
    for (line, ranks, program) in [
        ("time mpirun -np 8 --mca btl self --bind-to core ./a in", Some(8), "./a in"),
        ("srun -n4 -l --mpi=pmix ./a -n 9", Some(4), "./a -n 9"),
        ("OMP_NUM_THREADS=2 ./a", None, "./a"),
        ("mpiexec -genv A=5 ./a in", None, "./a in"),
        ("mpiexec -genv A=5 -env B 1 -n 4 ./a in", Some(4), "./a in"),
        ("mpirun -np 2 ./a : -np 2 ./b", None, ""),
        ("timeout 2h ibrun tacc_affinity ./a in", None, "./a in"),
        ("timeout -s KILL 2h ./a", None, ""),
        ("mpiexec --novel ./a in", None, ""),
        ("srun python -m torch.distributed.run --nproc_per_node 2 t.py", Some(2), "t.py"),
    ] {
        let script = Script::read(line);
        let launch = script.commands[0].launch();
        assert_eq!(launch.asked(&[Tasks, TasksPerNode]).and_then(|it| it.amount), ranks, "{line}");
        assert_eq!(launch.program.iter().map(Word::text).collect::<Vec<_>>().join(" "), program);
    }
}

#[test]
fn reads_limits_heaps_and_modules() {
    let text = "ulimit -Sv 100 -s unlimited\nulimit -n\ngatk --java-options \"-Xmx4g -ea\" X\nml gcc fftw/3\nset -eu\n";
    let script = Script::read(text);
    let limits: Vec<_> =
        script.commands.iter().flat_map(Command::limits).map(|it| (it.flag, it.cap)).collect();
    assert_eq!(limits, [('v', Cap::At(100)), ('s', Cap::Lifted)]);
    let heap = script.commands[2].heap().unwrap();
    assert_eq!((heap.bytes, &text[heap.spot.unwrap().range]), (Some(4 * GB), "4g"));
    assert_eq!(script.commands[3].modules().len(), 2);
    assert!(script.stops_at_errors);
}

#[test]
fn variables_cannot_grow_without_bound() {
    let script = Script::read(&format!("A=aaaa\n{}echo $A\n", "A=$A$A\n".repeat(200)));
    assert_eq!(script.commands.last().unwrap().words[1].value, None);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_read_and_its_spots_lie_in_it(
        text in r#"(#SBATCH |#PBS -l |#BSUB -R |--gres=|mem=|-n|srun |ulimit |-Xmx|function |case |<<|[-aé1=:,$(){}'"`\\;&|<># \r\n]){0,60}"#
    ) {
        let script = Script::read(&text);
        let launched = script.commands.iter().flat_map(|command| command.launch().requests);
        for request in script.requests.iter().cloned().chain(launched) {
            if let Some(spot) = request.spot {
                prop_assert_eq!(&text[spot.range], request.written);
            }
        }
    }
}

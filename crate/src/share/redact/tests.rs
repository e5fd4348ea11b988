use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn redacted_with(choices: &Redaction, site: &Site, text: &str) -> String {
    let mut redactor = Redactor::new(choices, site);
    text.lines().for_each(|line| redactor.learn(line));
    text.lines().map(|line| redactor.redact(line).text).collect::<Vec<_>>().join("\n")
}

fn redacted(text: &str) -> String {
    redacted_with(&Redaction::default(), &Site::default(), text)
}

/// Each row is `text => redacted`, or text that must stay as it is.
fn check(rows: &str) {
    let wrong: Vec<_> = rows
        .lines()
        .map(|row| row.trim().split_once(" => ").unwrap_or((row.trim(), row.trim())))
        .map(|(text, wanted)| (redacted(text), wanted))
        .filter(|(got, wanted)| got != wanted)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn replaces_users_in_paths_and_prompts() {
    check(
        r"/home/alice/sim/a.c:3 => /home/user1/sim/a.c:3
        cd /home/alice => cd /home/user1
        /home/alice.smith/x => /home/user1/x
        /home/jo/solver/x => /home/user1/solver/x
        /global/homes/a/alice/x => /global/homes/a/user1/x
        /home1/01234/alice/x => /home1/01234/user1/x
        /pscratch/sd/a/alice/run/x => /pscratch/sd/a/user1/run/x
        /scratch/snx3000/alice/sim/a.out => /scratch/snx3000/user1/sim/a.out
        /lustre/orion/abc123/scratch/alice/x => /lustre/orion/project1/scratch/user1/x
        /global/cfs/cdirs/m1234/alice/x => /global/cfs/cdirs/project1/user1/x
        /afs/lab/user/a/alice/x => /afs/lab/user/a/user1/x
        /home/u12345/x => /home/user1/x
        /g/g20/alice/x => /g/g20/user1/x
        /usr/workspace/alice/x => /usr/workspace/user1/x
        -I/home/alice/include => -I/home/user1/include
        ../../home/alice/a.c => ../../home/user1/a.c
        ~alice/bin => ~user1/bin
        C:\Users\Alice Smith\a.exe => C:\Users\user1\a.exe
        [alice@tiger ~]$ ls => [user1@host1 ~]$ ls
        (base) alice@tiger:~/run$ ls => (base) user1@host1:~/run$ ls
        SLURM_JOB_USER=alice => SLURM_JOB_USER=user1
        User/Group: alice/chem => User/Group: user1/project1
        alice owns /home/alice and /tmp/cache_alice/x => user1 owns /home/user1 and /tmp/cache_user1/x
        /home/al/x malice al => /home/user1/x malice al
        /home/max/a: max = 3 => /home/user1/a: max = 3",
    );
}

#[test]
fn leaves_system_accounts_and_software_alone() {
    check(
        "/home/runner/work/app/app/a.c
        /home/conda/feedstock_root/build_artifacts/x
        /root/work/solver/a.c
        /usr/lib/x86_64-linux-gnu/libc.so.6
        /opt/cray/pe/mpich/8.1.25/ofi/gnu/9.1/lib/libmpi.so.12
        /scratch/software/openmpi/lib/libmpi.so.40
        site-packages/torch/utils/data/dataloader.py
        Per user-direction, the job has been aborted.
        Poisoned by user:        f7
        User time (sec): 97.452",
    );
}

#[test]
fn replaces_hosts() {
    check(
        "[tiger:07215] Signal: Aborted (6) => [host1:07215] Signal: Aborted (6)
        [t1.hpc.uni.edu:07215] on t1 => [host1.site1.example:07215] on host1
        [tiger:26686:0:26686] Caught signal 11 => [host1:26686:0:26686] Caught signal 11
        tiger:984:1357 [4] NCCL WARN x => host1:984:1357 [4] NCCL WARN x
        srun: error: tiger: tasks 0-3: Killed => srun: error: host1: tasks 0-3: Killed
        PID 7 on node tiger exited on signal 9 => PID 7 on node host1 exited on signal 9
        =   PID 25097 RUNNING AT tiger => =   PID 25097 RUNNING AT host1
        [proxy:0:1@tiger] main => [proxy:0:1@host1] main
        Local host:   tiger => Local host:   host1
        Dec  3 12:00:01 tiger kernel: x => Dec  3 12:00:01 host1 kernel: x
        SLURM_NODELIST=tg[001-004,009] => SLURM_NODELIST=host1
        [tg101:07215] lost tg102 => [host1:07215] lost host2
        [nid001234] [x1000c0s1b0n0] => [host1] [host2]
        tcp://tiger:29500 => tcp://host1:29500
        [node-1:07215] fault by GPU node-1 => [host1:07215] fault by GPU node-1
        [localhost:07215] x
        [rank3]: [pid:9110] [cuda:0] [socket.cpp:4641] [2024-05-10T18:59:41]
        Abort(1) on node 0, on mlx5_0, on gpu0, on x86_64, on gfx90a
        cannot reach host: Connection refused
        see https://pytorch.org/docs and www.open-mpi.org
        torch.distributed.elastic.multiprocessing.api a[10] b[0]",
    );
}

#[test]
fn tells_addresses_from_versions_and_symbols() {
    check(
        "peer 10.1.2.3<44206> and 10.1.2.3:80 => peer 192.0.2.1<44206> and 192.0.2.1:80
        connect to 3.4.5.6 => connect to 192.0.2.1
        [fe80::1c2:3ff:fe4d:5e6f]:22 => [2001:db8::0:1]:22
        ether 3c:ec:ef:01:02:03 => ether 02:00:00:00:00:01
        mail a.b+c@uni.edu. => mail person1@example.org.
        libcudart.so.8.0.61 libfoo.so.10.2.0.1 fftw/3.3.10.1/lib intel/19.1.1.217 version 12.1.0.2
        lo:127.0.0.1<0> 0.0.0.0 PCI:0000:01:00.0 12:30:45 dead::beef
        sig=sig@entry=6 pthread_create@@GLIBC_2.34 <memcpy@plt> main@nemo.f90:18 f@a.cpp:3 hdf5@1.14.3",
    );
}

#[test]
fn replaces_jobs_and_projects() {
    check(
        "*** JOB 4100106 ON tiger CANCELLED => *** JOB 1000001 ON host1 CANCELLED
        StepId=4100106.0 in /tmp/4100106/x => StepId=1000001.0 in /tmp/1000001/x
        PBS Job Id: 4100108.pbs1 => PBS Job Id: 1000001.host1
        slurm-4100106.out run.o555123 => slurm-1000001.out run.o1000002
        job 2040 died at a.c:2040 => job 1000001 died at a.c:2040
        job 410010 t=0.410010 => job 1000001 t=0.410010
        #SBATCH --account=chem42 => #SBATCH --account=project1
        #SBATCH -A chem42 => #SBATCH -A project1
        step 4100106 of 5000000",
    );
}

#[test]
fn replaces_secrets() {
    check(
        r#"HF_TOKEN=abcdefgh123 x => HF_TOKEN=SECRET1 x
        {"password": "a b"} => {"password": "SECRET1"}
        --api-key /k3y+abc== x => --api-key SECRET1 x
        Authorization: Bearer abc.def.ghi123 => Authorization: Bearer SECRET1
        https://bob:pa55@github.com/x => https://user1:SECRET1@github.com/x
        using glpat-AAAAbbbbCCCCdddd1234 => using SECRET1
        QUJDREVGR0hJSktMTU5PUFFSU1RVVldYWVphYmNkZWZnaGlqa2xtbm9wcXJzdHV2 => SECRET1
        token=<optimized out> max_token=40960000 key=lambda_function hf_hub_download_to_cache"#,
    );
}

#[test]
fn added_words_go_from_identifiers_and_mangled_names() {
    let choices = Redaction { words: vec!["nozzle".into(), " ".into()], keep: Vec::new() };
    assert_eq!(
        redacted_with(&choices, &Site::default(), "NOZZLE EqNozzle_3 nozzles _ZN6Nozzle4flowEv _Z6nozzlev"),
        "word1 Eqword1_3 nozzles _ZN6xxxxxx4flowEv _Z6xxxxxxv"
    );
}

#[test]
fn each_kind_can_be_switched_off() {
    let site = Site::parse(r"redact = ['grant (\w+)']").unwrap();
    let values = ["alice", "tiger", "10.1.2.3", "b@uni.edu", "4100106", "abcdefgh", "G77"];
    let line = "/home/alice [tiger:07215] 10.1.2.3 b@uni.edu job 4100106 token=abcdefgh grant G77";
    for (kind, kept) in Kind::AUTOMATIC.into_iter().zip(values) {
        let text = redacted_with(&Redaction { keep: vec![kind], words: Vec::new() }, &site, line);
        assert_eq!(values.into_iter().filter(|value| text.contains(value)).collect::<Vec<_>>(), [kept]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn marks_account_for_every_change(
        line in r#"(/home/|/scratch/|job |host|token|on node |_Z|://|é|İ|名|1234|ab|n01|10\.1\.2\.3|[-@:=/\\\[\]._" ]){0,24}"#,
        word in "(é|İ|ab|n|1){1,2}",
    ) {
        let mut redactor = Redactor::new(&Redaction { words: vec![word], keep: Vec::new() }, &Site::default());
        let Marked { mut text, marks } = redactor.redact(&line);
        marks.iter().rev().for_each(|mark| text.replace_range(mark.range.clone(), &mark.original));
        prop_assert_eq!(text, line);
    }
}

use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, RngSeed, TestRng};

use super::*;

fn redacted_with(choices: &Redaction, site: &Site, text: &str) -> String {
    let mut learner = Learner::new(site);
    text.lines().for_each(|line| learner.learn(line));
    let mut redactor = Redactor::knowing(&learner.finish(), choices, site);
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

/// Each row holds `private`, which must go from it and from a later line that gives nothing away.
fn check_learnt(private: &str, rows: &str) {
    let leaks = |row: &&str| redacted(&format!("{row}\nrefused for {private}")).contains(private);
    let wrong: Vec<_> = rows.lines().map(str::trim).filter(leaks).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn replaces_every_folder_that_is_not_known_to_be_harmless() {
    check(
        r#"/home/alice/sim/a.c:3 => /home/user1/dir1/a.c:3
        cd /home/alice => cd /home/user1
        /home/alice.smith/x.py => /home/user1/x.py
        /home/jo/wing/src/wing.c /home/jo/wing/build/wing => /home/user1/dir1/src/wing.c /home/user1/dir1/build/wing
        /global/homes/a/alice/x.py => /global/homes/a/user1/x.py
        /home1/01234/alice/x.py => /home1/dir1/user1/x.py
        /home/physics/alice/x.py => /home/user1/dir1/x.py
        /tank7/aero/alice/run/POSCAR => /dir1/dir2/dir3/run/POSCAR
        /lustre/orion/abc123/scratch/alice/a.out => /lustre/dir1/dir2/scratch/dir3/a.out
        /usr/workspace/alice/x.py => /usr/workspace/user1/x.py
        /software/projects/aero7/alice/lib/libwing.so => /software/projects/dir1/dir2/lib/libwing.so
        /dev/shm/alice/x.dat /tmp/torchinductor_alice/ab/k.py => /dev/shm/dir1/x.dat /tmp/torchinductor_dir1/ab/k.py
        /ncsu/alice/a.c => /dir1/dir2/a.c
        -I/home/alice/include => -I/home/user1/include
        ../../home/alice/a.c ./wing/a.c $WORK/wing/in.dat => ../../home/user1/a.c ./dir1/a.c $WORK/dir1/in.dat
        results/patient7/scan.csv => results/dir1/scan.csv
        PATH=/fsx/alice/bin:/usr/bin:/fsx/bob => PATH=/dir1/dir2/bin:/usr/bin:/dir1/dir3
        "/Users/Alice Smith/My Wing/a.py" => "/Users/user1/dir1/a.py"
        /data/lr=0.1,wing=3/a.pt => /data/dir1/a.pt
        \\filer\aero\alice\a.py => \\dir1\dir2\dir3\a.py
        Loading.../tank/alice/a.py => Loading.../dir1/dir2/a.py
        /software/team113/alice/a.py /run/media/bob/a.h5 => /software/dir1/dir2/a.py /run/media/dir3/a.h5
        '/tank/aero/JSmith' and cd /tank/aero/jan.wu => '/dir1/dir2/dir3' and cd /dir1/dir2/dir4
        s3://private-data/a.pt git@github.com:alice/a.git => s3://dir1/a.pt git@github.com:user1/a.git
        USER=okonkwo okonkwo_lr3 OKONKWO => USER=user1 user1_lr3 user1
        ~alice/bin => ~user1/bin
        C:\Users\nick\wing\a.exe => C:\Users\user1\dir1\a.exe
        https://wandb.ai/alice/wing/runs/a.json => https://site1.example/dir1/dir2/runs/a.json
        https://github.com/alice/wing/issues/7 => https://github.com/user1/dir1/issues/7
        alice owns /home/alice and cache_alice.log => user1 owns /home/user1 and cache_user1.log
        /home/al/x.c malice al => /home/user1/x.c malice al
        /home/max/a.c: max = 3 => /home/user1/a.c: max = 3
        /data/training/a.c: training failed => /data/dir1/a.c: training failed"#,
    );
}

#[test]
fn keeps_what_a_maintainer_needs() {
    check(
        "/home/conda/feedstock_root/build_artifacts/x
        /usr/lib/x86_64-linux-gnu/libc.so.6
        /opt/cray/pe/mpich/8.1.25/ofi/gnu/9.1/lib/libmpi.so.12
        /scratch/software/openmpi/lib/libmpi.so.40
        site-packages/torch/utils/data/dataloader.py transport/net_ib.cc:1295
        ../sysdeps/unix/sysv/linux/raise.c ./nptl/pthread_kill.c /proc/sys/user/max_user_namespaces
        https://github.com/pytorch/pytorch/issues/1 min/max/mean/sum 3.2it/s NET/IB
        /home/alice/.conda/envs/wing/lib/python3.11/site-packages/wing/a.py => /home/user1/.conda/envs/dir1/lib/python3.11/site-packages/wing/a.py
        /tank/alice/openmpi-4.1.4/ompi/mca/pml/ob1/a.c:7 => /dir1/dir2/openmpi-4.1.4/ompi/mca/pml/ob1/a.c:7
        /tank/julia/julia-1.9.4/lib/libjulia.so.1 => /dir1/dir2/julia-1.9.4/lib/libjulia.so.1
        /tank/wing/out/rank.3/processor12/0.25/a.log => /dir1/dir2/out/rank.3/processor12/0.25/a.log
        running on gfx90a: resnet152 llama-405b m06-2x
        nvidia-cublas-cu12 12.1.3.1 cufft==11.0.2.54
        ncclDevKernel_AllReduce_Sum_bf16_RING_LL MatMultAdd_SeqAIJCUSPARSE MatGetRowIJ_SeqAIJ_Inode
        Per user-direction, the job has been aborted.
        Poisoned by user:        f7
        User time (sec): 97.452 user: 178.2077
        time spent on hashing; Provider@aed0151; pasid:32769; mask ff0000",
    );
}

#[test]
fn learns_a_user_wherever_one_is_named() {
    check_learnt(
        "okonkwo",
        r#"HOME=/pool/okonkwo
        cd /tank/aero/okonkwo && make
        [okonkwo@tiger ~]$ ls
        (base) okonkwo@tiger:~/run$ ls
        SLURM_JOB_USER=okonkwo
        UserId=okonkwo(51234) GroupId=aero(500)
        User/Group: okonkwo/chem
        {"userName": "okonkwo"}
        {\"user\": \"okonkwo\"}
        uid=51234(okonkwo) gid=500(aero)
        Logged in as okonkwo.
        Built on Monday by okonkwo
        -rw-r--r-- 1 okonkwo aero 812 Dec  3 12:00 a.log
        0: drwxr-x--- 2 okonkwo aero 4096 Dec  3 12:00 a
        8812345 batch wing okonkwo R 10:02 2 tg[01-02]
        path=%2Fhome%2Fokonkwo%2Fa.py
        "\/home\/okonkwo\/a.py""#,
    );
}

#[test]
fn learns_from_the_columns_of_a_table() {
    let tables = [
        "JobID|User|Account|NodeList|State\n8812345|okonkwo|aero|tiger|FAILED",
        "JobID    User Account NodeList  State\n------- ------- ---- ---- -----\n8812345 okonkwo aero tiger FAILED",
    ];
    let wrapped =
        |before: &str, after: &str| tables[1].lines().map(|row| format!("{before}{row}{after}\n")).collect();
    let wrapped: [String; 2] =
        [wrapped("2026-03-01T10:00:00Z ", ""), wrapped(r#"{"log":""#, r#"\n","stream":"stdout"}"#)];
    for table in tables.into_iter().chain(wrapped.iter().map(String::as_str)) {
        let text = redacted(&format!("{table}\n\nokonkwo, aero, tiger, 8812345"));
        assert!(text.ends_with("\nuser1, project1, host1, 1000001"), "{text}");
    }
}

#[test]
fn learns_a_host_wherever_one_would_stand() {
    check_learnt(
        "wombat",
        "MASTER_ADDR=wombat
        --rdzv_endpoint=wombat:29500
        trying to connect to (wombat, 29500).
        The node 'wombat.lab.local_1234_0' has failed
        WORLD INFO DICT: {'kite': [0, 1], 'wombat': [0, 1]}
        Warning: Permanently added 'wombat,10.1.2.3' (ECDSA)
        ssh: connect to host wombat port 22: No route to host
        Hello from rank 0 of 4 on wombat
        exec_host = kite/0*32+wombat/0*32
        Job was executed on host(s) <4*wombat>, in queue <batch>
        [0] MPI startup(): 0       12345    wombat  {0,1,2}
        events.out.tfevents.1700000000.wombat.1234.0
        Linux wombat 5.14.0-284.el9.x86_64 #1 SMP",
    );
}

#[test]
fn a_line_like_an_earlier_one_still_gives_its_own_values_away() {
    let text = redacted("USER=ab12345\nUSER=ab54321\nab54321 and ab12345");
    assert!(text.ends_with("\nuser2 and user1"), "{text}");
}

#[test]
fn a_flood_of_folders_leaves_room_for_a_user() {
    let mut learner = Learner::new(&Site::default());
    (0..crate::limits::REDACTED_VALUES + 10).for_each(|n| learner.learn(&format!("/tmp/w{n}/a.c")));
    learner.learn("USER=okonkwo");
    let mut redactor = Redactor::knowing(&learner.finish(), &Redaction::default(), &Site::default());
    assert_eq!(redactor.redact("for okonkwo").text, "for user1");
}

#[test]
fn a_value_can_be_shown() {
    let choices = Redaction { show: vec!["wing".into()], ..Redaction::default() };
    assert_eq!(
        redacted_with(&choices, &Site::default(), "/home/alice/wing/tip/a.c"),
        "/home/user1/wing/dir1/a.c"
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
        SLURM_JOB_NODELIST=gpu[1-4] => SLURM_JOB_NODELIST=host1
        lost lrdn0421 and della-l08g2 at step001 with a100 => lost host1 and host2 at step001 with a100
        MASTER_ADDR=grace => MASTER_ADDR=host1
        core.nid001234.77 node017.log => core.host1.77 host2.log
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
        node_10.1.2.3 10.1.2.4...failed => node_192.0.2.1 192.0.2.2...failed
        [fe80::1c2:3ff:fe4d:5e6f]:22 => [2001:db8::0:1]:22
        ether 3c:ec:ef:01:02:03 => ether 02:00:00:00:00:01
        mail jan@dcc.uni.cl => mail person1@example.org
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
        StepId=4100106.0 in /tmp/4100106/x.c => StepId=1000001.0 in /tmp/1000001/x.c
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
fn replaces_what_names_a_cloud_account_or_machine() {
    check(
        r#"arn:aws:iam::123450987612:role => arn:aws:iam::project1:role
        lost i-0a1b2c3d4e5f60718 => lost host1
        no pods in namespace "wing-lab" => no pods in namespace "project1"
        no pods in namespace "default"
        Successfully assigned default/pod to pool-a-vmss0c => Successfully assigned default/pod to host1
        Checking allocation (TG-ABC123456) => Checking allocation (project1)
        alice 4242 98.7 3.1 48211 16302 ? Rl => user1 4242 98.7 3.1 48211 16302 ? Rl"#,
    );
    assert!(!redacted("pulling 123450987612.dkr.ecr.eu-west-1.amazonaws.com/a").contains("123450987612"));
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
        wandb login 9d4c1e7fa2b85c36e1d97b4af25c8e13d6a97b42 => wandb login SECRET1
        with Zq8Kx2LmVt7Rw4Yn9Bc3Hd6J. => with SECRET1.
        with k3v9x7q2m5w8z4r6t1y9p2n7 => with SECRET1
        with wJa7rXUt3FEMI/K7MDzNG/bPxR4iCYq8AMv2EKx9 => with SECRET1
        a%3DZq8Kx2LmVt7Rw4Yn9Bc3Hd6J%26b "x\nZq8Kx2LmVt7Rw4Yn9Bc3Hd6J" => a%3DSECRET1%26b "x\nSECRET1"
        accessToken=hunter2hunter DB_PWD=hunter2 => accessToken=SECRET1 DB_PWD=SECRET2
        api_key ........ hunter2hunter => api_key ........ SECRET1
        redis://:hunter2@localhost:6379 => redis://:SECRET1@localhost:6379
        docker login -p hunter2 => docker login -p SECRET1
        commit 9d4c1e7fa2b85c36e1d97b4af25c8e13d6a97b42 (BuildId: 9d4c1e7fa2b85c36e1d97b4af25c8e13d6a97b42)
        00007F3A5C2B91D4 7f3a5c200000-7f3a5c2b9000 _ZN3c104cuda29c10_cuda_check_implementationEiPKcS2_ib
        cudaOccupancyMaxActiveBlocksPerMultiprocessor sm80_xmma_gemm_f16f16_f16f32_tilesize128x128x32
        token=<optimized out> max_token=40960000 key=lambda_function hf_hub_download_to_cache"#,
    );
}

#[test]
fn added_words_go_from_identifiers_and_mangled_names() {
    let choices = Redaction { words: vec!["nozzle".into(), " ".into()], ..Redaction::default() };
    assert_eq!(
        redacted_with(&choices, &Site::default(), "NOZZLE EqNozzle_3 nozzles _ZN6Nozzle4flowEv _Z6nozzlev"),
        "word1 Eqword1_3 nozzles _ZN6xxxxxx4flowEv _Z6xxxxxxv"
    );
}

#[test]
fn each_kind_can_be_switched_off() {
    let site = Site::parse(r"redact = ['grant (\w+)']").unwrap();
    let values = ["alice", "wing", "tiger", "10.1.2.3", "b@uni.edu", "4100106", "abcdefgh", "G77"];
    let line = "/home/alice/wing/a.c [tiger:07215] 10.1.2.3 b@uni.edu job 4100106 token=abcdefgh grant G77";
    for (kind, kept) in Kind::AUTOMATIC.into_iter().zip(values) {
        let text = redacted_with(&Redaction { keep: vec![kind], ..Redaction::default() }, &site, line);
        assert_eq!(values.into_iter().filter(|value| text.contains(value)).collect::<Vec<_>>(), [kept]);
    }
}

#[test]
fn a_key_with_no_label_is_nearly_always_caught() {
    const DIGITS: &str = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut redactor = Redactor::knowing(&Learnt::default(), &Redaction::default(), &Site::default());
    let [base64, base64url] = ["+/", "-_"].map(|more| format!("{DIGITS}{more}"));
    for (alphabet, length) in
        [(&DIGITS[..16], 32), (&DIGITS[..36], 32), (DIGITS, 32), (&base64, 40), (&base64url, 43)]
    {
        let mut key = || -> String {
            (0..length)
                .map(|_| char::from(alphabet.as_bytes()[random.next_u32() as usize % alphabet.len()]))
                .collect()
        };
        let keys: Vec<_> = (0..200).map(|_| key()).collect();
        let is_left = |key: &&String| redactor.redact(&format!("with {key}")).text.len() > 5 + length / 2;
        let missed: Vec<_> = keys.iter().filter(is_left).collect();
        assert!(missed.len() <= 6, "{missed:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, cases: 500, ..ProptestConfig::default() })]

    #[test]
    fn marks_account_for_every_change(
        line in r#"(/home/|/scratch/|job |host|token|on node |_Z|://|é|İ|名|1234|ab|n01|%2F|%41|\\n|&amp;|C:|, |'|10\.1\.2\.3|[-@:=/\\\[\]._" ]){0,24}"#,
        word in "(é|İ|ab|n|1){1,2}",
    ) {
        let mut redactor = Redactor::knowing(&Learnt::default(), &Redaction { words: vec![word], ..Redaction::default() }, &Site::default());
        let Marked { mut text, marks } = redactor.redact(&line);
        marks.iter().rev().for_each(|mark| text.replace_range(mark.range.clone(), &mark.original));
        prop_assert_eq!(text, line);
    }
}

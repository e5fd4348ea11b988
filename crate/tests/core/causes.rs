//! The likely cause that each recognisable pattern gives, and the advice that goes with a log.

use crate::common::{analyse, case_text, primary};

#[track_caller]
fn has_cause(log: &str, words: &str) {
    let found = primary(log);
    let claims: Vec<_> = found.causes.iter().chain(&found.notes).map(|claim| claim.text.as_str()).collect();
    assert!(claims.iter().any(|text| text.contains(words)), "{claims:#?}");
}

#[test]
fn patterns_in_real_output_are_named() {
    for (case, words) in [
        ("gpu-memcheck-tail-many-threads", "A missing bounds check for the last block"),
        ("gpu-memcheck-host-pointer", "A host pointer was passed to the kernel"),
        ("gpu-memcheck-stack-overflow", "Runaway recursion: `subtree_mass`"),
        ("gpu-bare-no-kernel-image", "another architecture"),
        ("gpu-bare-illegal-address", "the call that reported this is usually innocent"),
        ("cpu-asan-gcc-heap-overflow", "first element past the end of a block that holds 384 elements"),
        ("cpu-gfortran-bounds", "An off-by-one"),
        (
            "synthetic-glibc-memory-map",
            "CUDA runtime 11.8.89 and CUDA runtime 12.2.140 are loaded in one process",
        ),
    ] {
        has_cause(&case_text(case), words);
    }
}

#[test]
fn a_device_pointer_on_the_host_is_told_from_one_given_to_mpi() {
    let signal = "[n1:4211:0:4211] Caught signal 11 (Segmentation fault: invalid permissions for mapped object at address 0x7f4785200200)\n";
    has_cause(signal, "a device pointer used on the host");
    let stack = " 0 /lib/libc.so.6(memmove+0x1) [0x7f01]\n 1 /sw/libmpi.so.40(MPI_Send+0x2) [0x7f02]\n 2 ./flow(main+0x3) [0x4011]\n";
    has_cause(&format!("{signal}{stack}"), "not GPU-aware");
}

#[test]
fn divergence_before_a_trap_is_quoted() {
    has_cause("step 9 energy NaN\nforrtl: error (65): floating invalid\n", "`step 9 energy NaN`");
}

#[test]
fn failures_on_one_node_of_several_are_noted() {
    has_cause(
        "srun: error: n7: tasks 4-7: Illegal instruction\nsrun: error: n6: tasks 0-3: Terminated\n",
        "All 4 failures are on `n7`",
    );
}

#[test]
fn fragmented_gpu_memory_is_told_from_full() {
    let log = |reserved| {
        format!(
            "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB. GPU 1 has a total capacity of 79.18 GiB of which 1.10 GiB is free. Of the allocated memory 60.00 GiB is allocated by PyTorch, and {reserved} is reserved by PyTorch but unallocated."
        )
    };
    has_cause(&log("17.50 GiB"), "fragmented rather than full");
    let full = primary(log("20.00 MiB"));
    assert!(full.causes.iter().all(|cause| !cause.id.starts_with("memory-")));
    let facts: Vec<_> =
        full.facts.iter().take(4).map(|fact| format!("{} {}", fact.label, fact.value)).collect();
    assert_eq!(facts, ["requested 2.00 GiB", "gpu 1", "total 79.18 GiB", "free 1.10 GiB"]);
}

#[test]
fn advice_fits_the_vendor() {
    let commands =
        |log| primary(log).next.into_iter().filter_map(|step| step.command).collect::<Vec<_>>().join("\n");
    let amd = commands("HIP error: an illegal memory access was encountered");
    assert!(amd.contains("AMD_SERIALIZE_KERNEL=3") && !amd.contains("CUDA"), "{amd}");
    let nvidia = commands("CUDA error: an illegal memory access was encountered");
    assert!(nvidia.contains("CUDA_LAUNCH_BLOCKING=1") && !nvidia.contains("AMD"), "{nvidia}");
}

#[test]
fn a_program_name_from_the_log_stays_one_shell_word() {
    let found = primary("job.sh: line 3: 4211 Segmentation fault ./a;$(reboot)\n");
    assert!(
        found
            .next
            .iter()
            .any(|step| step.command.as_deref() == Some("gdb -batch -ex run -ex bt --args './a;$(reboot)'")),
        "{:#?}",
        found.next
    );
}

#[test]
fn a_file_that_the_log_mentions_is_requested() {
    let report = analyse("amrex::Abort::3::MLMG failed !!!\nSee Backtrace.3 file for details\n");
    assert!(report.request.unwrap().contains("the file `Backtrace.3`"));
}

//! Advice is for this log and this person: the fix where one is known, and nothing that they cannot do.

use firstfault::internal::share::{Learnt, Opened, Options, Share};
use firstfault::report::{Class, Finding, Party, Role};
use firstfault::{Analyser, Site};

use crate::common::{analyse, analyse_with, chatter, primary};

const LAMMPS: &str = "LAMMPS (2 Aug 2023)\n";
const TIME_LIMIT: &str =
    "slurmstepd: error: *** JOB 4211 ON n7 CANCELLED AT 2026-03-04T05:06:07 DUE TO TIME LIMIT ***\n";
const BOUNDS: &str = "At line 12 of file /home/kim/post/rdf.f90\nFortran runtime error: Index '11' of dimension 1 of array 'g' above upper bound of 10\n";

fn steps(found: &Finding) -> Vec<String> {
    found.next.iter().map(|step| format!("{} {}", step.text, step.command.as_deref().unwrap_or(""))).collect()
}

fn advises(log: &str, words: &str) -> bool {
    steps(&primary(log)).iter().any(|step| step.contains(words))
}

fn traceback(exception: &str) -> String {
    format!(
        "Traceback (most recent call last):\n  File \"fit.py\", line 3, in <module>\n    go()\n{exception}\n"
    )
}

fn segfault_of(program: &str) -> String {
    format!("/var/spool/slurmd/job7/slurm_script: line 9:  4211 Segmentation fault      {program}\n")
}

#[test]
fn a_missing_package_is_installed_by_its_own_name_and_only_if_that_is_known() {
    assert!(advises(
        &traceback("ModuleNotFoundError: No module named 'sklearn'"),
        "pip install scikit-learn"
    ));
    assert!(!advises(&traceback("ModuleNotFoundError: No module named 'my_utils'"), "pip install my"));
}

#[test]
fn a_workaround_that_hides_the_problem_is_warned_of() {
    assert!(advises("ERROR: Lost atoms: original 4000 current 3991 (src/thermo.cpp:494)\n", "lost ignore"));
}

#[test]
fn a_programs_own_remedy_is_the_first_step() {
    let found = primary(traceback("mesh.GridError: Too many cells. Increase max_cells in run.cfg."));
    assert_eq!(found.next[0].text, "The message itself suggests: `Increase max_cells in run.cfg.`");
}

#[test]
fn an_installed_program_is_not_sent_to_a_debugger_and_ones_own_is() {
    let needs_source = |program| ["gdb", "-fsanitize"].map(|tool| advises(&segfault_of(program), tool));
    assert_eq!(needs_source("./flow"), [true, true]);
    for program in ["vasp_std", "lmp_mpi", "/opt/tidal/bin/tidal"] {
        assert_eq!(needs_source(program), [false, false], "{program}");
    }
}

#[test]
fn a_crash_in_an_application_is_not_said_to_lack_a_line_of_the_users() {
    let report = analyse(segfault_of("vasp_std"));
    assert_eq!(report.findings[0].responsibility.as_ref().unwrap().party, Party::Application);
    assert!(report.missing.iter().all(|claim| claim.id != "no-stack"));
}

#[test]
fn a_paste_that_stops_before_the_end_of_its_report_still_gets_its_entry() {
    let log = "Fatal error:\nSyntax error - File drug.itp, line 3\nLast line read:\n'[ atomtypes ]'\nInvalid order for directive atomtypes\n";
    assert_eq!(primary(log).title, "Invalid order for directive atomtypes");
}

#[test]
fn what_follows_a_known_message_in_a_cut_report_is_not_part_of_it() {
    let message = "Invalid order for directive atomtypes";
    let log =
        format!("GROMACS:      gmx grompp, version 2023.3\nFatal error:\n{message}\nJob 4211 used 3 cores\n");
    assert_eq!(primary(log).message.as_deref(), Some(message));
}

#[test]
fn a_librarys_complaint_is_the_reason_if_the_program_then_gives_up() {
    assert!(advises("ERROR: NetCDF: HDF error\nFailed to read the tide tables.\n", "ncdump"));
}

#[test]
fn a_program_that_said_why_it_stopped_is_not_sent_to_a_debugger() {
    assert!(!advises("ERROR: the call to the tide server failed\n", "gdb"));
}

#[test]
fn a_checkout_of_a_framework_is_not_the_users_code() {
    let log = traceback(
        "  File \"/home/kim/vllm/vllm/engine/core.py\", line 9, in load\n    check()\nKeyError: 'w'",
    );
    assert_eq!(primary(log).blame.unwrap().file.as_deref(), Some("fit.py"));
}

#[test]
fn java_gets_no_python_debugger_and_python_more_than_one() {
    let java = "Exception in thread \"main\" java.lang.IllegalStateException: no tide\n\tat org.tidal.Main.run(Main.java:12)\n";
    assert!(!advises(java, "pdb") && !advises(java, "gdb"));
    assert!(!steps(&primary(traceback("tidal.TideError: no moon")))[0].contains("pdb"));
}

#[test]
fn a_bare_fortran_segfault_gets_the_stack_limit_first() {
    let log = "forrtl: severe (174): SIGSEGV, segmentation fault occurred\nImage              PC                Routine            Line        Source\nflow               000000000040A1B3  Unknown               Unknown  Unknown\n";
    assert!(steps(&primary(log))[0].contains("ulimit -s"), "{:#?}", steps(&primary(log)));
}

#[test]
fn the_users_own_program_is_not_taken_for_an_application_that_the_job_also_ran() {
    let after = format!("{LAMMPS}Total wall time: 0:10:00\n{BOUNDS}");
    assert_eq!((primary(&after).application, steps(&primary(&after))), (None, steps(&primary(BOUNDS))));
    let plain = primary(segfault_of("./my_rdf")).causes;
    assert_eq!(primary(format!("{LAMMPS}{}", segfault_of("./my_rdf"))).causes[0].id, plain[0].id);
    assert_eq!(primary(segfault_of("./lmpar_test")).causes, plain);
    assert_ne!(primary(segfault_of("./lmp_mpi")).causes, plain);
}

#[test]
fn a_time_limit_gets_the_restart_of_the_program_that_was_running() {
    assert!(advises(&format!("{LAMMPS}{TIME_LIMIT}"), "read_restart"));
    assert!(!advises(&format!("{LAMMPS}Total wall time: 0:10:00\n{TIME_LIMIT}"), "read_restart"));
    assert!(advises(&format!("{LAMMPS}Total wall time: 0:10:00\n{LAMMPS}{TIME_LIMIT}"), "read_restart"));
}

#[test]
fn a_groups_rule_comes_before_a_programs_advice() {
    let site = Site::parse(
        "[[rule]]\nid = 'a'\npattern = 'DUE TO TIME LIMIT'\nclass = 'time-limit'\nadvice = 'Ask us.'",
    )
    .unwrap();
    let log = [("job.log".into(), format!("{LAMMPS}{TIME_LIMIT}").into())];
    assert_eq!(
        analyse_with(Analyser::with_site(&site), &log, usize::MAX).findings[0].next[0].text,
        "Ask us."
    );
}

#[test]
fn the_reader_of_a_link_gets_the_advice_that_rests_on_a_distant_banner() {
    let (report, site) = (analyse(format!("{LAMMPS}{}{TIME_LIMIT}", chatter(5000))), Site::default());
    let options = Options { base_url: Some("https://example.org/".into()), ..Options::default() };
    let link = Share::new(&report, &Learnt::default(), &options, &site).unwrap().link.unwrap();
    let (opened, analysis) = Opened::new(link.split_once('#').unwrap().1, &site).unwrap();
    assert_eq!(opened.report(&analysis).findings[0].next[0], report.findings[0].next[0]);
}

#[test]
fn a_crash_after_a_stated_error_only_follows_from_it() {
    let log = format!(
        "{LAMMPS}ERROR: Lost atoms: original 64 current 61 (src/thermo.cpp:494)\n{}",
        segfault_of("lmp")
    );
    let roles: Vec<_> = analyse(log).findings.iter().map(|found| (found.class, found.role)).collect();
    assert_eq!(roles, [(Class::NumericalFailure, Role::Primary), (Class::InvalidAccess, Role::Consequence)]);
}

#[test]
fn nvidias_settings_are_not_offered_on_an_amd_gpu() {
    let full = |api| {
        format!(
            "torch.OutOfMemoryError: {api} out of memory. Tried to allocate 2.00 GiB. GPU 1 has a total capacity of 63.98 GiB of which 1.10 GiB is free. Of the allocated memory 50.00 GiB is allocated by PyTorch, and 12.00 GiB is reserved by PyTorch but unallocated.\n"
        )
    };
    assert_eq!(["CUDA", "HIP"].map(|api| advises(&full(api), "expandable_segments")), [true, false]);
    let in_mpi = "[n1:4211:0:4211] Caught signal 11 (Segmentation fault: invalid permissions for mapped object at address 0x7f4785200200)\n 0 /lib/libc.so.6(memmove+0x1) [0x7f01]\n 1 /sw/libmpi.so.40(MPI_Send+0x2) [0x7f02]\n 2 /opt/rocm-6.2.0/lib/libamdhip64.so.6(+0x3) [0x7f03]\n";
    assert!(advises(in_mpi, "--with-rocm") && !advises(in_mpi, "cuda_support"));
}

#[test]
fn a_subgroups_progress_is_not_compared_with_the_worlds() {
    let log = "[rank0]:[E304 10:00:00.1 ProcessGroupNCCL.cpp:632] [Rank 0] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=900, OpType=ALLREDUCE, NumelIn=8, NumelOut=8, Timeout(ms)=600000) ran for 600010 milliseconds before timing out.\n\
        [rank0]:[E304 10:00:00.2 ProcessGroupNCCL.cpp:2268] [PG ID 2 PG GUID 3 Rank 0]  failure detected by watchdog at work sequence id: 900 PG status: last enqueued work: 900, last completed work: 899\n\
        [rank1]:[E304 10:00:01.0 ProcessGroupNCCL.cpp:1746] [PG ID 0 PG GUID 0(default_pg) Rank 1] Received a dump signal due to a collective timeout from rank 0 and we will try our best to dump the debug info. Last enqueued NCCL work: 12, last completed NCCL work: 12.\n";
    assert!(primary(log).causes.iter().all(|cause| cause.id != "stall-ranks-behind"));
}

#[test]
fn a_link_error_names_the_library_where_it_is_known() {
    let first_step = |symbol| {
        primary(format!("a.c:(.text+0x2): undefined reference to `{symbol}'\n")).next[0].text.clone()
    };
    assert!(first_step("pow").contains("`-lm`") && first_step("solve_").contains("defines `solve_`"));
}

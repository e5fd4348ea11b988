use firstfault::render::terminal;

use super::*;

const ASSERTION: &str = "a.out: /home/alice/p/src/io/read.c:2: load: Assertion `n > 0' failed.\n";
const READ_C: &str = "void load(int n) {\n  assert(n > 0);\n}\n";

fn listed(files: &[(&str, &str)]) -> Option<String> {
    finding(files).listing.map(|listing| format!("{}:{}", listing.file, listing.line))
}

fn espresso(quoted: &str) -> String {
    format!(
        " %%%%%%%%%%%%%%%%\n Error in routine  read_namelists (1):\n  bad line in namelist &system: \"{quoted}\" \
         (error could be in the previous line)\n %%%%%%%%%%%%%%%%\n"
    )
}

#[test]
fn shows_the_blamed_line_of_the_file_that_fits_best() {
    let files = [("t/job.log", ASSERTION), ("t/tests/read.c", "a\nb\n"), ("t/src/io/read.c", READ_C)];
    let listing = finding(&files).listing.unwrap();
    assert_eq!((listing.file.as_str(), listing.line, listing.first_line), ("t/src/io/read.c", 2, 1));
    assert_eq!(listing.lines, READ_C.lines().collect::<Vec<_>>());
    assert_eq!(listed(&files[..2]), None);
    let bare = "a.out: read.c:2: load: Assertion `n > 0' failed.\n";
    assert_eq!(listed(&[("job.log", bare), ("a/read.c", READ_C), ("b/read.c", "x\ny\n")]), None);
}

#[test]
fn shows_nothing_of_another_version() {
    assert_eq!(listed(&[("job.log", ASSERTION), ("read.c", "short\n")]), None);
    assert_eq!(listed(&[("job.log", ASSERTION), ("read.c", "a\n// b\n")]), None);
    assert_eq!(listed(&[("job.log", MEMORY_ERROR), ("big.py", "n = 1\na = np.zeros(n)\n")]), None);
    assert_eq!(
        listed(&[("job.log", MEMORY_ERROR), ("big.py", "n = 1\n\ta = np.ones(n)\r\n")]).unwrap(),
        "big.py:2"
    );
}

#[test]
fn finds_a_rejected_line_by_its_text_its_number_or_a_word() {
    let lammps = "ERROR: Illegal fix nvt command (src/fix_nh.cpp:1)\nLast command: fix 1 all nvt temp 3\n";
    let (input, script) =
        ("units lj\n# fix 1 all nvt temp 3\nfix  1 all nvt temp 3 # hot\n", "#SBATCH -n 1\nlmp -in in.b\n");
    assert_eq!(listed(&[("job.log", lammps), ("in.a", input)]).unwrap(), "in.a:3");
    assert_eq!(listed(&[("job.log", lammps), ("in.a", input), ("in.b", input)]), None);
    assert_eq!(
        listed(&[("job.log", lammps), ("in.a", input), ("in.b", input), ("j.sh", script)]).unwrap(),
        "in.b:3"
    );
    let grompp =
        "ERROR 1 [file topol.top, line 2]:\n  No default Bond types\n\nThere was 1 error in input file(s)\n";
    assert_eq!(listed(&[("job.log", grompp), ("topol.top", "[ bonds ]\n1 2 1\n")]).unwrap(), "topol.top:2");
    let config = ("run.cfg", "steps = 4\ntolerence = 3\n");
    for log in ["Error: syntax error on line 2 of run.cfg\n", "Error: unknown parameter 'tolerence'\n"] {
        assert_eq!(listed(&[("job.log", log), config]).as_deref(), Some("run.cfg:2"), "{log}");
    }
}

#[test]
fn suggests_the_near_spelling_and_its_edit() {
    // GROMACS names the line after the last.
    let log = "WARNING 1 [file md.mdp, line 3]:\n  Unknown left-hand 'nstep' in parameter file\n";
    let found = finding(&[("job.log", log), ("md.mdp", "nstep = 9 ; long\ndt = 1\n")]);
    let diff = found.next[0].diff.as_ref().unwrap();
    assert_eq!(patched("md.mdp", "nstep = 9 ; long\ndt = 1\n", diff), "nsteps = 9 ; long\ndt = 1\n");
    assert_eq!(finding(&[("job.log", log)]).next[0].text, "Change `nstep` to `nsteps`.");

    let namd = "ERROR: The following variables were set in the\nERROR: configuration file but are NOT VALID\nERROR:    langevinTmp\n";
    let found = finding(&[("job.log", namd), ("md.conf", "langevin on\nlangevinTmp 300\n")]);
    assert_eq!(found.next[0].text, "Change `langevinTmp` to `langevinTemp` on line 2 of `md.conf`.");

    let input = ("si.in", "&system\n ecutwcf = 18\n nat = 2, ntyp = 1\n/\n");
    let found = finding(&[("job.log", &espresso(" nat = 2, ntyp = 1")), input]);
    assert_eq!(found.next[0].text, "Change `ecutwcf` to `ecutwfc` on line 2 of `si.in`.");
    assert_eq!(
        finding(&[("job.log", &espresso("conv_thr = 1"))]).next[0].text,
        "Move `conv_thr` into `&electrons`."
    );
}

#[test]
fn the_users_text_stays_text() {
    let source = format!("\x1b[31mred\x07 \u{202e}x\n\tassert(n > 0);\n{}\n", "long ".repeat(900));
    let shown = terminal(&report(&[("job.log", ASSERTION), ("read.c", &source)]), false);
    assert!(shown.contains("> 2 |     assert(n > 0);"), "{shown}");
    assert!(!shown.contains(['\x1b', '\x07', '\u{202e}']) && shown.len() < 3000);
}

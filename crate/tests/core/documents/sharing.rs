use firstfault::Site;
use firstfault::internal::share::{Learnt, Opened, Options, Redaction, Share, link_payload, redacted_json};

use super::*;

const SCRIPT: &str = "#!/bin/bash\n#SBATCH --mem=8G\ncd /home/carol/nozzle\nulimit -v 1000000\n\
                      export API_TOKEN=k3J9xQ7vLm2PzR8tW5yB1nD4\npython big.py --alloy unobtainium\n";
const SOURCE: &str = "n = trade_secret()\na = np.ones(n)\n";

fn job() -> Report {
    report(&[("job.log", MEMORY_ERROR), ("job.sh", SCRIPT), ("big.py", SOURCE)])
}

fn site() -> Site {
    Site::parse("name = 'Us'\nreport_url = 'https://example.org/new?body={body}'").unwrap()
}

fn share(report: &Report, own_lines: bool) -> Share {
    let options = Options { base_url: Some("https://example.org/".into()), own_lines, ..Options::default() };
    Share::new(report, &Learnt::default(), &options, &site()).unwrap()
}

fn fragment(share: &Share) -> &str {
    share.link.as_ref().unwrap().split_once('#').unwrap().1
}

fn everything(share: &Share) -> String {
    let payload = String::from_utf8(link_payload(fragment(share)).unwrap()).unwrap();
    [payload, share.markdown.clone(), share.help_desk.clone().unwrap().url].concat()
}

/// What a reader sees, who must not be told that their copy disagrees.
fn opened(share: &Share) -> Report {
    let (opened, analysis) = Opened::new(fragment(share), &Site::default()).unwrap();
    assert_eq!((opened.dissent(&analysis), &share.warnings), (None, &vec![]));
    opened.report(&analysis)
}

#[test]
fn unticked_nothing_of_the_files_leaves() {
    let key_error =
        MEMORY_ERROR.replace("numpy._core._exceptions._ArrayMemoryError: Unable to allocate", "KeyError:");
    let with_command = report(&[("job.log", &key_error), ("job.sh", SCRIPT), ("big.py", SOURCE)]);
    assert!(
        with_command.findings[0].next.iter().flat_map(|it| &it.command).any(|it| it.contains("unobtainium"))
    );
    for report in [job(), with_command] {
        let shared = share(&report, false);
        let all =
            everything(&shared) + &redacted_json(&report, &Learnt::default(), &Redaction::default(), &site());
        for private in ["trade_secret", "unobtainium", "1000000", "API_TOKEN", "nozzle", "--mem=8G"] {
            assert!(!all.contains(private), "{private}");
        }
        assert_eq!(shared.own_lines, []);
    }
}

#[test]
fn a_reader_gets_the_cause_and_its_step_even_at_second_hand() {
    let first = opened(&share(&job(), false));
    for report in [opened(&share(&first, true)), first] {
        let found = report.primary().unwrap();
        assert!(found.causes[0].text.starts_with("From the sender's files: You asked Slurm for 8 GB"));
        assert_eq!(
            found.next[0].text,
            "From the sender's files: Take the `ulimit -v` out of line 4 of `job.sh`."
        );
        assert_eq!((&found.listing, &found.next[0].diff, &found.next[0].command), (&None, &None, &None));
    }
}

#[test]
fn ticked_the_previewed_lines_go_and_are_redacted() {
    let shared = share(&job(), true);
    let found = opened(&shared).primary().unwrap().clone();
    let (listing, diff) = (found.listing.unwrap(), found.next[0].diff.clone().unwrap());
    let received: Vec<_> = listing.lines.iter().map(String::as_str).chain(diff.lines()).collect();
    assert_eq!(shared.own_lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>(), received);
    assert!(
        received.contains(&"-ulimit -v 1000000") && shared.markdown.contains(&format!("```diff\n{diff}```"))
    );
    assert!(shared.markdown.contains("> 2 | a = np.ones(n)"));
    for private in ["carol", "nozzle", "k3J9xQ7vLm2PzR8tW5yB1nD4"] {
        assert!(!everything(&shared).contains(private), "{private}");
        assert!(shared.replacements.iter().any(|row| row.original == private), "{private}");
    }
}

#[test]
fn a_directives_account_and_address_are_redacted() {
    let script = "#!/bin/bash\n#SBATCH --account=chm1234\n#SBATCH -A wingdesign\n#SBATCH --mem=4\n\
                  #SBATCH --mail-user=carol@uni.edu\n#SBATCH --nodelist=gpu0417\n./a\n";
    let all = everything(&share(&report(&[("job.log", OOM_KILL), ("job.sh", script)]), true));
    assert!(all.contains("+#SBATCH --mem=4G"));
    for private in ["chm1234", "wingdesign", "carol", "gpu0417"] {
        assert!(!all.contains(private), "{private}");
    }
}

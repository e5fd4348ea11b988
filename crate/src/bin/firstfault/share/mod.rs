//! `--markdown`, `--link` and `--redacted`: the job in a form to pass on, redacted as the page would.

mod lines;
mod passes;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args};
use firstfault::internal::share::{Kind, Learnt, LogWriter, Options, Redaction, Share, View};
use firstfault::{Report, Site};

use self::passes::FirstPass;
use crate::good::Good;
use crate::input::{Onlooker, Ticket};
use crate::{complain, print};

#[derive(Args)]
#[command(next_help_heading = "Sharing")]
#[command(group(ArgGroup::new("shared").args(["markdown", "link", "redacted"]).multiple(true).conflicts_with("form")))]
pub struct Sharing {
    /// Print a redacted report for an issue tracker
    #[arg(long)]
    markdown: bool,
    /// Print a redacted link to the firstfault page at this address; with --markdown, put it in the report
    #[arg(long, value_name = "BASE_URL", value_parser = page_address)]
    link: Option<String>,
    /// Print the whole log, redacted
    #[arg(long, conflicts_with_all = ["markdown", "link", "note"])]
    redacted: bool,
    /// Also redact these words, with commas between them
    #[arg(long, value_name = "WORDS", value_delimiter = ',', requires = "shared")]
    redact: Vec<String>,
    /// Do not redact these kinds, with commas between them
    #[arg(long, value_name = "KINDS", value_delimiter = ',', value_parser = kind(), requires = "shared")]
    keep: Vec<Kind>,
    /// Do not redact these values, with commas between them
    #[arg(long, value_name = "VALUES", value_delimiter = ',', requires = "shared")]
    show: Vec<String>,
    /// Also share the lines of your script, source or input that the diagnosis shows
    #[arg(long, requires = "shared", conflicts_with = "redacted")]
    own_lines: bool,
    /// Also share the comparison with the run that --good gives
    #[arg(long, requires = "shared", requires = "good", conflicts_with = "redacted")]
    share_good: bool,
    /// Add a note, shown as your words
    #[arg(long, value_name = "TEXT", requires = "shared")]
    note: Option<String>,
}

impl Sharing {
    /// Whether a form to pass on was asked for.
    pub fn is_wanted(&self) -> bool {
        self.markdown || self.link.is_some() || self.redacted
    }

    /// Analyses the job, and prints that form.
    pub fn run(
        &self,
        mut ticket: Ticket,
        read_good: impl FnOnce(&mut Ticket, &mut dyn Onlooker) -> Result<Option<Good>, String>,
        site: &Site,
    ) -> Result<Report, String> {
        let mut first_pass = FirstPass::new(site, self.redacted);
        let good = if self.share_good {
            read_good(&mut ticket, &mut first_pass)
        } else {
            read_good(&mut ticket, &mut ())
        }?;
        let mut analysis = ticket.analyse(site, &mut first_pass)?;
        if let Some(good) = good {
            analysis.compare_with(&good.name, good.analysis);
            if self.share_good {
                first_pass.learner.learn_good_run(&analysis);
            } else if !self.redacted {
                complain("The comparison with the good run is left out. --share-good puts it in.");
            }
        }
        let report = analysis.report();
        // What is shared says nothing of the other jobs, so the sender must be told here.
        if let Some(choice) = report.inventory.as_ref().and_then(|inventory| inventory.choice.as_ref()) {
            for remark in [choice].into_iter().chain(&report.warnings) {
                complain(remark);
            }
        }
        let (learnt, second_pass) = first_pass.finish();
        let redaction =
            Redaction { keep: self.keep.clone(), words: self.redact.clone(), show: self.show.clone() };
        if self.redacted {
            second_pass.print(&ticket.evidence, LogWriter::new(&report, &learnt, &redaction, site))?;
        } else {
            print(&self.render(&report, &learnt, redaction, site)?)?;
        }
        Ok(report)
    }

    fn render(
        &self,
        report: &Report,
        learnt: &Learnt,
        redaction: Redaction,
        site: &Site,
    ) -> Result<String, String> {
        let options = Options {
            base_url: self.link.clone(),
            redaction,
            view: View { note: self.note.clone().unwrap_or_default(), ..View::default() },
            own_lines: self.own_lines,
            good_run: self.share_good,
        };
        let share = Share::new(report, learnt, &options, site).map_err(|error| error.to_string())?;
        for warning in &share.warnings {
            complain(warning);
        }
        Ok(match share.link {
            Some(link) if !self.markdown => link + "\n",
            _ => share.markdown,
        })
    }
}

/// Without this check, `--link job.out` would take the log for the address and wait for standard input.
fn page_address(text: &str) -> Result<String, &'static str> {
    let is_address = ["https://", "http://", "file://"].iter().any(|scheme| text.starts_with(scheme));
    is_address
        .then(|| text.to_owned())
        .ok_or("give the page's address, such as https://example.org/firstfault/")
}

fn kind() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(Kind::AUTOMATIC.map(Kind::id))
        .try_map(|id| Kind::from_id(&id).ok_or("no such kind"))
}

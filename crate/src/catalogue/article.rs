//! One piece of knowledge in words, apart from any job.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use super::FRAGMENT;
use super::outline::{self, GAP};
use crate::knowledge::{
    Advice, Bug, Cause, ClassInfo, Condition, Knowledge, Nature, Program, Remedy, Rule, SIGABRT, SIGKILL,
    Symptom,
};
use crate::pattern::Pattern;
use crate::report::{Class, Step};
use crate::text::{code, fill, shell_argument};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
/// A class's own article has all of its steps.
const SHARED_STEPS: usize = 4;

/// Gives what a placeholder stands for, if that is known.
type Values<'a> = &'a dyn Fn(&str) -> Option<String>;
const NO_VALUES: Values<'static> = &|_| None;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Article {
    /// What follows the `#` in its address.
    pub address: String,
    pub tool: String,
    /// Its class, or that it is harmless or a known bug.
    pub sort: String,
    pub title: String,
    /// The gist of the message, in the log's words.
    pub printed: String,
    pub explanation: String,
    pub causes: Vec<String>,
    pub steps: Vec<Step>,
    /// The name of the group whose knowledge it is.
    pub group: Option<String>,
}

pub struct Known<'a> {
    pub article: Article,
    pub pattern: Option<&'a Pattern>,
    /// Its pattern takes whatever a tool prints in some form.
    pub is_broad: bool,
}

/// A rule that knows one of `messages` takes its values from it.
pub fn all<'a>(knowledge: &'a Knowledge, messages: &[&str]) -> Vec<Known<'a>> {
    let rules = knowledge.rules.iter().filter(|rule| has_one(rule));
    let mut all: Vec<_> = rules.map(|rule| of_rule(rule, messages, knowledge)).collect();
    for program in &knowledge.programs {
        all.extend(program.symptoms.iter().map(|symptom| of_symptom(symptom, program)));
    }
    all.extend(knowledge.bugs.iter().map(|bug| of_bug(bug)));
    all.extend(knowledge.tables.classes.iter().filter_map(|(&class, info)| of_class(class, info, knowledge)));
    all
}

/// A rule that only passes a signal or a status on has nothing to say, and its class's article serves.
pub fn has_one(rule: &Rule) -> bool {
    let meaning = &rule.meaning;
    let is_a_finding = !matches!(meaning.kind, Nature::Context | Nature::Completed);
    let has_class = rule.matcher.pattern.is_some() && meaning.class.is_some();
    is_a_finding && (has_class || has_words(&meaning.title))
}

pub fn address(name: &str, is_local: bool) -> String {
    format!("{FRAGMENT}/{}{}", if is_local { "site." } else { "" }, utf8_percent_encode(name, ESCAPED))
}

pub fn address_of_class(class: Class) -> Option<String> {
    (class != Class::Notice).then(|| address(&format!("class.{}", class.id()), false))
}

fn of_rule<'a>(rule: &'a Rule, messages: &[&str], knowledge: &Knowledge) -> Known<'a> {
    let (meaning, remedy) = (&rule.meaning, &rule.remedy);
    let class = meaning.class.and_then(|class| knowledge.class(class));
    let sort = match (meaning.kind, meaning.class) {
        (Nature::Noise, _) => "Harmless",
        (Nature::Aftermath | Nature::Reaction, _) => "Follows another failure",
        (_, Some(class)) => class.name(),
        (_, None) => "A process ended",
    };
    let facts: Vec<_> =
        messages.iter().find_map(|text| rule.matcher.fields(text)).into_iter().flatten().collect();
    let fact =
        |name: &str| facts.iter().find(|(known, _)| *known == name).map(|(_, value)| value.to_string());
    let values: Values<'_> = &|name| remedy.value(name, &fact);
    let mut steps = own_steps(remedy, values);
    let shared = match class {
        Some(class) if steps.is_empty() && remedy.steps.is_empty() && meaning.kind.needs_class() => {
            &class.steps
        }
        _ => &remedy.steps,
    };
    steps.extend(shared_steps(shared, knowledge).into_iter().take(SHARED_STEPS));
    let explanation = match class {
        Some(class) if meaning.explanation.is_empty() => &class.explanation,
        _ => &meaning.explanation,
    };
    let article = Article {
        address: address(&rule.id, rule.group.is_some()),
        tool: rule.tool.clone(),
        sort: sort.to_owned(),
        title: if has_words(&meaning.title) { with_gaps(&meaning.title, values) } else { sort.to_owned() },
        printed: printed(rule.matcher.pattern.as_ref()),
        explanation: explanation.clone(),
        causes: causes(&meaning.causes, values),
        steps,
        group: rule.group.clone(),
    };
    let is_broad = rule.matcher.wraps || rule.matcher.breadth != Default::default();
    Known { article, pattern: rule.matcher.pattern.as_ref(), is_broad }
}

fn of_symptom<'a>(symptom: &'a Symptom, program: &Program) -> Known<'a> {
    let article = Article {
        address: address(&symptom.id, program.group.is_some()),
        tool: program.name.clone(),
        sort: symptom.classes.first().map_or("", |class| class.name()).to_owned(),
        title: with_gaps(&symptom.title, NO_VALUES),
        printed: printed(symptom.pattern.as_ref()),
        explanation: String::new(),
        causes: causes(&symptom.causes, NO_VALUES),
        steps: own_steps(&symptom.remedy, NO_VALUES),
        group: program.group.clone(),
    };
    Known { article, pattern: symptom.pattern.as_ref(), is_broad: true }
}

fn of_bug(bug: &Bug) -> Known<'_> {
    let library = bug.library.clone().unwrap_or_default();
    let frames: Vec<_> = bug.frames.iter().map(|frame| code(frame)).collect();
    let sentences = [
        (!frames.is_empty()).then(|| format!("The stack shows {}.", frames.join(", then "))),
        bug.since.as_ref().map(|since| format!("It came in {library} {since}.")),
        bug.fixed.as_ref().map(|fixed| format!("It is fixed in {library} {fixed}.")),
        bug.needs_version.then(|| "Ordinary mistakes give the same message.".to_owned()),
    ];
    let fix = Step {
        text: bug.advice.clone(),
        command: bug.command.clone(),
        url: bug.url.clone(),
        ..Step::default()
    };
    let workaround = bug.workaround.clone().map(|text| Step { text, ..Step::default() });
    let article = Article {
        address: address(&format!("bug.{}", bug.id), bug.group.is_some()),
        tool: library.clone(),
        sort: "Known bug".to_owned(),
        title: capitalised(bug.title.trim_end_matches('.')),
        printed: printed(bug.pattern.as_ref()),
        explanation: sentences.into_iter().flatten().collect::<Vec<_>>().join(" "),
        causes: Vec::new(),
        steps: [fix].into_iter().chain(workaround).collect(),
        group: bug.group.clone(),
    };
    Known { article, pattern: bug.pattern.as_ref(), is_broad: true }
}

fn of_class<'a>(class: Class, info: &ClassInfo, knowledge: &Knowledge) -> Option<Known<'a>> {
    let signals = knowledge.tables.signals.iter().filter(|signal| signal.class == class);
    let signal = signals.min_by_key(|signal| !matches!(signal.number, SIGKILL | SIGABRT));
    let article = Article {
        address: address_of_class(class)?,
        tool: "Any program".to_owned(),
        title: class.name().to_owned(),
        printed: signal.map(|signal| signal.words[0].clone()).unwrap_or_default(),
        explanation: info.explanation.clone(),
        causes: causes(&info.causes, NO_VALUES),
        steps: shared_steps(&info.steps, knowledge),
        ..Article::default()
    };
    Some(Known { article, pattern: None, is_broad: false })
}

fn printed(pattern: Option<&Pattern>) -> String {
    pattern.map(|pattern| outline::first(pattern.source())).unwrap_or_default()
}

fn capitalised(text: &str) -> String {
    let (first, rest) = text.split_at_checked(1).unwrap_or(("", text));
    first.to_ascii_uppercase() + rest
}

fn has_words(title: &str) -> bool {
    with_gaps(title, NO_VALUES).contains(char::is_alphabetic)
}

fn with_gaps(template: &str, values: Values<'_>) -> String {
    fill(template, |name| values(name).or_else(|| Some(GAP.to_string()))).unwrap_or_default()
}

/// `{package}` as `PACKAGE`, for the reader to fill in, unless its value is known.
fn with_names(template: &str, values: Values<'_>, quoted: fn(&str) -> String) -> String {
    fill(template, |name| Some(quoted(&values(name).unwrap_or_else(|| name.to_uppercase()))))
        .unwrap_or_default()
}

fn causes(causes: &[Cause], values: Values<'_>) -> Vec<String> {
    causes.iter().filter_map(|cause| under_conditions(&cause.text, &cause.when, values)).collect()
}

fn own_steps(remedy: &Remedy, values: Values<'_>) -> Vec<Step> {
    let unconditional = |text: &String, command| Advice { text: text.clone(), command, ..Advice::default() };
    let (first, warning) =
        (unconditional(&remedy.advice, remedy.command.clone()), unconditional(&remedy.avoid, None));
    let all = [&first].into_iter().chain(&remedy.then).chain([&warning]);
    let mut steps: Vec<_> = all
        .filter(|it| !it.text.is_empty() || it.command.is_some())
        .filter_map(|advice| step(advice, values))
        .collect();
    if let Some(first) = steps.first_mut() {
        first.url.clone_from(&remedy.url);
    }
    steps
}

fn shared_steps(ids: &[String], knowledge: &Knowledge) -> Vec<Step> {
    ids.iter().filter_map(|id| step(knowledge.tables.steps.get(id)?, NO_VALUES)).collect()
}

fn step(advice: &Advice, values: Values<'_>) -> Option<Step> {
    let command = advice.command.as_ref().map(|command| with_names(command, values, shell_argument));
    Some(Step { text: under_conditions(&advice.text, &advice.when, values)?, command, ..Step::default() })
}

/// `None` if it speaks of something that only a log could show, such as "that line".
fn under_conditions(template: &str, when: &[Condition], values: Values<'_>) -> Option<String> {
    let labels: Vec<_> = when.iter().map(|&condition| label(condition)).collect::<Option<_>>()?;
    let text = with_names(template, values, code);
    Some(if labels.is_empty() { text } else { format!("({}) {text}", labels.join(", ")) })
}

fn label(condition: Condition) -> Option<&'static str> {
    use Condition::*;
    Some(match condition {
        Gpu => "GPU",
        Amd => "AMD",
        Nvidia => "NVIDIA",
        Cuda => "CUDA",
        Mpi => "MPI",
        Slurm => "Slurm",
        Pbs => "PBS",
        Lsf => "LSF",
        Python => "Python",
        Intel => "Intel Fortran",
        Fortran => "Fortran",
        Java => "Java",
        Pytorch => "PyTorch",
        Container => "Container",
        Installed => "Installed program",
        Valgrind => "Valgrind",
        Hcc | Stated | Checked | Line | Stack | Origin | Host | Indexed | Core => return None,
    })
}

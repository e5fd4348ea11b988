//! Which rule wins where two match a line. It follows from what the rules say, never from where they stand.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::pattern::shortest;
use crate::schema::{Nature, Rule, Trait};

/// Every rule's index, the winners first.
pub fn of(rules: &[Rule]) -> Result<Vec<usize>, String> {
    let index_of: BTreeMap<_, _> = rules.iter().enumerate().map(|(index, rule)| (&rule.id, index)).collect();
    let mut by_default: Vec<_> = rules.iter().collect();
    by_default.sort_by_key(|rule| specificity(rule));
    let place_of: BTreeMap<_, _> =
        by_default.iter().enumerate().map(|(place, rule)| (&rule.id, place)).collect();
    // A rule waits for all that override it, and then takes the first place that is left.
    let mut awaited = vec![0; rules.len()];
    for id in rules.iter().flat_map(|rule| &rule.matcher.overrides) {
        awaited[place_of[id]] += 1;
    }
    let mut ready: BTreeSet<_> = (0..rules.len()).filter(|&place| awaited[place] == 0).collect();
    let mut order = Vec::new();
    while let Some(place) = ready.pop_first() {
        order.push(index_of[&by_default[place].id]);
        for id in &by_default[place].matcher.overrides {
            awaited[place_of[id]] -= 1;
            if awaited[place_of[id]] == 0 {
                ready.insert(place_of[id]);
            }
        }
    }
    let stuck = by_default.iter().zip(awaited).filter(|&(_, count)| count > 0);
    let stuck: Vec<_> = stuck.map(|(rule, _)| rule.id.as_str()).collect();
    if stuck.is_empty() {
        Ok(order)
    } else {
        Err(format!("`overrides` runs in a circle among {}", stuck.join(", ")))
    }
}

/// Lowest first.
fn specificity(rule: &Rule) -> impl Ord + use<> {
    let kind = rule.meaning.kind;
    // A line that is known to be harmless must not be taken for a fault by a looser rule.
    let is_trouble = !matches!(kind, Nature::Noise | Nature::Completed | Nature::Context);
    let fixed_text = rule.matcher.pattern.as_ref().map_or(0, |pattern| shortest(pattern.required()));
    (rule.is(Trait::Vague), is_trouble, rule.matcher.breadth, kind, Reverse(fixed_text), rule.id.clone())
}

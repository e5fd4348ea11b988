//! Values that became NaN or infinite, or ran away, and stayed so.

use super::strand::{Reading, Strand, median_size};
use crate::knowledge::Measure;

/// A value has left its usual range when it is this many times its usual size.
const OUT_OF_RANGE: f64 = 10.0;
/// One that is no larger than this has not, though a run from rest may rise to it from next to nothing.
const SMALL: f64 = 1.0;
/// A result that ends this many times its usual size, and this large, is ruined even if nothing fails.
const RUINED: Bar = Bar { times: 1e9, size: 1e12, level: 100.0 };
/// No quantity is this large in any usual unit, but for a few in astronomy.
const ABSURD: f64 = 1e30;
/// This many values show what size a run starts out with.
const FIRST_FEW: usize = 3;
/// After this many sound trainings, one that fails is a trial among others.
const TRIALS: usize = 2;
/// Settling the onset takes a few rounds, since the usual size is that of the values before it.
const ROUNDS: usize = 24;

/// What a value must reach to have run away.
struct Bar {
    times: f64,
    size: f64,
    /// One that ends within this many times its usual size since the onset has levelled off.
    level: f64,
}

pub struct BlowUp {
    /// The last value before it went wrong. `None` if it never was right.
    pub sound: Option<Reading>,
    pub onset: Reading,
    /// The last finite value, if it ran away.
    pub peak: Option<Reading>,
    /// The first of the values at its end that are not finite.
    pub not_finite: Option<Reading>,
    /// What those are: `NaN`, `infinite`, or the like.
    pub state: &'static str,
    /// Whether all the text between `sound` and `onset` was read.
    pub is_exact: bool,
    /// Whether it ruins the run's results: it lasted, and the other results do not show the run to be sound.
    pub spoils: bool,
}

impl Bar {
    fn of(measure: Measure) -> Option<Self> {
        Some(match measure {
            Measure::State => Self { times: 100.0, size: 100.0, level: 3.0 },
            Measure::Loss | Measure::Residual => Self { times: 1e3, size: 1e3, level: 3.0 },
            Measure::Energy => Self { times: 1e3, size: 1e6, level: 10.0 },
            Measure::Other => RUINED,
            _ => return None,
        })
    }

    fn is_reached(&self, usual: f64, last: f64) -> bool {
        usual > 0.0 && last.abs() >= self.size.max(usual * self.times)
    }
}

impl BlowUp {
    pub fn readings(&self) -> impl Iterator<Item = &Reading> {
        self.sound.iter().chain([&self.onset]).chain(&self.peak).chain(&self.not_finite)
    }

    fn of(strand: &Strand<'_>) -> Option<Self> {
        if !strand.column.measure.is_result() {
            return None;
        }
        let values = &strand.values;
        let finite_end = values.iter().rposition(|value| value.is_finite()).map_or(0, |index| index + 1);
        let finite = &values[..finite_end];
        let start = Bar::of(strand.column.measure).and_then(|bar| start_of_runaway(finite, &bar));
        let bad = &values[finite_end..];
        // A bound or a best value may be infinite all along, and a value that comes and goes has not gone for good.
        let comes_and_goes = finite.iter().filter(|value| !value.is_finite()).count() >= bad.len().max(2);
        let is_lost =
            !bad.is_empty() && !comes_and_goes && (finite_end > 0 || bad.iter().any(|it| it.is_nan()));
        let onset = start.or(is_lost.then_some(finite_end))?;
        let is_ruined = start.is_some() && start_of_runaway(finite, &RUINED).is_some();
        Some(Self {
            sound: onset.checked_sub(1).map(|index| strand.reading(index)),
            onset: strand.reading(onset),
            peak: start.map(|_| strand.reading(finite_end - 1)),
            not_finite: (!bad.is_empty()).then(|| strand.reading(finite_end)),
            state: state_of(bad, strand),
            is_exact: strand.rows[onset.saturating_sub(1)].stretch == strand.rows[onset].stretch,
            spoils: bad.len() > 1
                || (start.is_some() && !bad.is_empty())
                || (is_ruined && strand.column.measure.is_telling()),
        })
    }
}

fn state_of(bad: &[f64], strand: &Strand<'_>) -> &'static str {
    match bad.iter().filter(|value| value.is_nan()).count() {
        count if count == bad.len() => "NaN",
        0 if strand.reading(strand.values.len() - 1).text.contains("****") => "too large to print",
        0 => "infinite",
        _ => "NaN or infinite",
    }
}

/// The first of the values at the end that are all far out of the range of those before.
fn start_of_runaway(values: &[f64], bar: &Bar) -> Option<usize> {
    let last = values.last()?.abs();
    if last < bar.size {
        return None;
    }
    let known = |end: usize| values[..end].iter().copied().filter(|it| it.is_finite() && *it != 0.0);
    let usual_before = |end: usize| median_size(&known(end).collect::<Vec<_>>());
    let after_last_within =
        |size: f64, end: usize| Some(values[..end].iter().rposition(|it| it.abs() <= size)? + 1);
    let first_few: Vec<_> = known(values.len() - 1).take(FIRST_FEW).collect();
    let early = first_few.iter().fold(f64::INFINITY, |least, it| least.min(it.abs()));
    // From where it has passed the bar for good, back to where it left its range.
    let mut start =
        after_last_within(bar.size.max(early * bar.times), values.len()).filter(|&it| it < values.len())?;
    for round in 0..ROUNDS {
        let within = after_last_within(SMALL.max(usual_before(start) * OUT_OF_RANGE), values.len())?;
        // It may have begun above the bar's size, having started from next to nothing.
        if within == start
            || within == values.len()
            || usual_before(within) == 0.0
            || (round > 0 && within > start)
        {
            break;
        }
        start = within;
    }
    // What has been as large before, or has levelled off since, is a new stage or a start from rest.
    let is_new = known(start).all(|value| value.abs() * OUT_OF_RANGE < last);
    let risen = &values[start..];
    let has_levelled = risen.len() > 2 && last <= bar.level * median_size(risen);
    let had_settled = start >= FIRST_FEW && usual_before(start) <= early * OUT_OF_RANGE;
    let is_beyond_doubt = RUINED.is_reached(usual_before(start), last) && (had_settled || last >= ABSURD);
    (is_new && (!has_levelled || is_beyond_doubt) && bar.is_reached(usual_before(start), last))
        .then_some(start)
}

/// The blow-up of each of a file's `strands`. A column that was never used has none.
pub fn among(strands: &[Strand<'_>]) -> Vec<Option<BlowUp>> {
    let measure_of = |strand: &Strand<'_>| strand.column.measure;
    let mut found: Vec<_> = strands.iter().map(BlowUp::of).collect();
    let is_lost_at_once = strands.iter().zip(&found).any(|(strand, blow_up)| {
        measure_of(strand).is_telling() && blow_up.as_ref().is_some_and(|it| it.onset.index == 1)
    });
    let at_work = || strands.iter().filter(|it| it.changes_from(0)).map(measure_of);
    let (has_telling, has_result) = (at_work().any(Measure::is_telling), at_work().any(Measure::is_result));
    for (strand, blow_up) in strands.iter().zip(&mut found) {
        let measure = measure_of(strand);
        // Accuracy goes on changing when the loss is NaN.
        let is_healthy = if measure == Measure::Loss { has_telling } else { has_result };
        let is_unused = !measure.is_telling() || (is_healthy && !is_lost_at_once);
        blow_up.take_if(|it| it.sound.is_none() && is_unused);
    }
    let Some(onset) = found.iter().flatten().map(|it| it.onset.line).min() else { return found };
    let (mut lost, mut sound) = (Vec::new(), Vec::new());
    for (strand, blow_up) in strands.iter().zip(&found) {
        if blow_up.is_some() {
            lost.push(measure_of(strand));
        } else if strand.changes_from(onset) {
            sound.push(measure_of(strand));
        }
    }
    let outweighs = |is_alike: &dyn Fn(Measure) -> bool| {
        let [lost, sound] = [&lost, &sound].map(|all| all.iter().filter(|it| is_alike(**it)).count());
        lost > sound
    };
    // A residual is often scaled, so that it looks sound whatever happens.
    let is_physical = |measure: Measure| matches!(measure, Measure::State | Measure::Energy);
    let decides = [
        (Measure::Loss, outweighs(&|it| it == Measure::Loss)),
        (Measure::State, outweighs(&is_physical)),
        (Measure::Energy, outweighs(&is_physical)),
        (Measure::Residual, outweighs(&Measure::is_telling)),
        (
            Measure::Other,
            !strands.iter().any(|it| measure_of(it).is_telling()) && outweighs(&Measure::is_result),
        ),
    ];
    // Training in mixed precision skips a step whose loss and gradients overflow.
    let lost_together = found.iter().flatten().filter(|it| it.not_finite.is_some()).count() > 1
        && !lost.contains(&Measure::Loss);
    for (strand, blow_up) in strands.iter().zip(&mut found) {
        let Some(blow_up) = blow_up else { continue };
        blow_up.spoils = decides.contains(&(measure_of(strand), true))
            && (blow_up.spoils || lost_together)
            && !may_be_meant(strand, blow_up);
    }
    found
}

/// Whether a run that went as it should may end with such values.
fn may_be_meant(strand: &Strand<'_>, blow_up: &BlowUp) -> bool {
    let is_other = strand.column.measure == Measure::Other;
    // A ratio may be infinite, a count may outgrow its field, and a search scores a failed trial as infinite.
    let is_only_infinite =
        blow_up.peak.is_none() && !strand.values[blow_up.onset.index..].iter().any(|it| it.is_nan());
    (is_only_infinite && (is_other || !strand.has_counter()))
        || (is_other && strand.is_of_items())
        || strand.trainings_before(blow_up.onset.index) >= TRIALS
}

//! Values that became NaN or infinite, or ran away, and stayed so.

use super::strand::{Reading, Strand, median_size};
use crate::knowledge::Measure;

/// A value has left its usual range when it is this many times its usual size.
const OUT_OF_RANGE: f64 = 10.0;
/// A result that ends this many times its usual size, and this large, is ruined even if nothing fails.
const RUINED: Bar = Bar { times: 1e9, size: 1e12 };
/// Settling the onset takes a few rounds, since the usual size is that of the values before it.
const ROUNDS: usize = 24;

/// What a value must reach to have run away.
struct Bar {
    times: f64,
    size: f64,
}

pub struct BlowUp {
    /// The last value before it went wrong. `None` if it never was right.
    pub sound: Option<Reading>,
    pub onset: Reading,
    /// The last finite value, if it ran away.
    pub peak: Option<Reading>,
    /// The first of the values at its end that are not finite.
    pub not_finite: Option<Reading>,
    /// Whether all the text between `sound` and `onset` was read.
    pub is_exact: bool,
    /// Whether it ruins the run's results: it lasted, and the other results do not show the run to be sound.
    pub spoils: bool,
}

impl Bar {
    fn of(measure: Measure) -> Option<Self> {
        Some(match measure {
            Measure::State => Self { times: 100.0, size: 100.0 },
            Measure::Loss | Measure::Residual => Self { times: 1e3, size: 1e3 },
            Measure::Energy => Self { times: 1e3, size: 1e6 },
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
            is_exact: strand.rows[onset.saturating_sub(1)].stretch == strand.rows[onset].stretch,
            spoils: bad.len() > 1
                || (start.is_some() && !bad.is_empty())
                || (is_ruined && strand.column.measure.is_telling()),
        })
    }
}

/// The first of the values at the end that are all far out of the range of those before.
fn start_of_runaway(values: &[f64], bar: &Bar) -> Option<usize> {
    let last = *values.last()?;
    if last.abs() < bar.size {
        return None;
    }
    let usual_before = |end: usize| {
        let known: Vec<_> = values[..end].iter().copied().filter(|it| it.is_finite() && *it != 0.0).collect();
        median_size(&known)
    };
    let mut start = values.len() - 1;
    for _ in 0..ROUNDS {
        let usual = usual_before(start);
        let earlier = values[..start].iter().rposition(|value| value.abs() <= usual * OUT_OF_RANGE)? + 1;
        if earlier == start || usual_before(earlier) == 0.0 {
            break;
        }
        start = earlier;
    }
    // What has been as large before, or has levelled off since, is a new stage or a new start.
    let is_new =
        values[..start].iter().all(|value| !value.is_finite() || value.abs() * OUT_OF_RANGE < last.abs());
    let risen = &values[start..];
    let has_levelled =
        risen.len() > 2 && last.abs() < RUINED.size && last.abs() <= OUT_OF_RANGE * median_size(risen);
    (is_new && !has_levelled && bar.is_reached(usual_before(start), last)).then_some(start)
}

/// The blow-up of each of a file's `strands`. A column that was never used has none.
pub fn among(strands: &[Strand<'_>]) -> Vec<Option<BlowUp>> {
    let mut found: Vec<_> = strands
        .iter()
        .map(|strand| BlowUp::of(strand).filter(|_| strand.column.measure.is_result()))
        .collect();
    let Some(onset) = found.iter().flatten().map(|it| it.onset.line).min() else { return found };
    let measures = |wanted: &dyn Fn(&Strand<'_>, Option<&BlowUp>) -> bool,
                    found: &[Option<BlowUp>]|
     -> Vec<Measure> {
        let chosen = strands.iter().zip(found).filter(|(strand, blow_up)| wanted(strand, blow_up.as_ref()));
        chosen.map(|(strand, _)| strand.column.measure).filter(|measure| measure.is_result()).collect()
    };
    let goes_on_from = |line: u64, found: &[Option<BlowUp>]| {
        measures(&|strand, blow_up| blow_up.is_none() && strand.changes_from(line), found)
    };
    let has_telling = |measures: &[Measure]| measures.iter().any(|measure| measure.is_telling());
    let sound = goes_on_from(onset, &found);
    for (strand, blow_up) in strands.iter().zip(&mut found) {
        // Accuracy goes on changing when the loss is NaN.
        let is_unused =
            if strand.column.measure == Measure::Loss { has_telling(&sound) } else { !sound.is_empty() };
        blow_up.take_if(|it| it.sound.is_none() && (is_unused || !strand.column.measure.is_telling()));
    }
    let Some(onset) = found.iter().flatten().map(|it| it.onset.line).min() else { return found };
    let (sound, lost) = (goes_on_from(onset, &found), measures(&|_, blow_up| blow_up.is_some(), &found));
    let any_is_telling = strands.iter().any(|strand| strand.column.measure.is_telling());
    let lost_together = found.iter().flatten().filter(|it| it.not_finite.is_some()).count() > 1;
    for (strand, blow_up) in strands.iter().zip(&mut found) {
        let (Some(blow_up), measure) = (blow_up, strand.column.measure) else { continue };
        let tally = |all: &[Measure], is_alike: &dyn Fn(Measure) -> bool| {
            all.iter().filter(|it| is_alike(**it)).count()
        };
        let outweighs = |is_alike: &dyn Fn(Measure) -> bool| tally(&lost, is_alike) > tally(&sound, is_alike);
        let is_decisive = match measure {
            Measure::Loss => outweighs(&|it| it == measure),
            _ if measure.is_telling() => outweighs(&Measure::is_telling),
            _ => !any_is_telling && measure != Measure::Score && outweighs(&|_| true),
        };
        blow_up.spoils = is_decisive && (blow_up.spoils || lost_together);
    }
    found
}

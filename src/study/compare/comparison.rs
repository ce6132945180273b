//! Variants played on the same seeds, and how each differs from the first.

use super::FEW;
use crate::catalogue::{Change, Entry, PlayerKind, Variant};
use crate::engine::{Measure, Pair};
use crate::error::{Error, Kind, Result};
use crate::executor::Executor;
use crate::game::GameSpec;
use crate::measure::figures::Figures;
use crate::measure::paired::{Effect, PairedMetric};
use crate::measure::sample::Sample;
use crate::solve::Cap;
use crate::stats::Estimate;
use crate::study::exact;
use crate::study::sampling::Sampling;

pub struct Comparison {
    /// What the first variant's game declares, with no events unless all variants count the same.
    pub spec: GameSpec,
    pub rows: Vec<ComparedVariant>,
    /// Between the first few rows, which were played together.
    pairs: Vec<Pair>,
    pub cap: Cap,
}

pub struct ComparedVariant {
    pub changes: Vec<Change>,
    pub variant: Variant,
    pub figures: Figures,
    pub sample: Sample,
    /// `None` in the first row.
    pub against_first: Option<Contrast>,
}

/// How a variant differs from the first.
pub struct Contrast {
    /// In the order of [`PairedMetric::all`].
    pub differences: Vec<Option<Estimate>>,
    /// The count and the rate of games with another result, if the two play alike until the end.
    pub changed: Option<(u64, Estimate)>,
    /// Whether no game differed in anything that is counted.
    pub is_identical: bool,
}

impl Comparison {
    /// Plays the variants in groups, each beside the first. After an interrupt, the comparison has
    /// the groups that were played.
    pub fn play(
        executor: &Executor,
        asked: &[Variant],
        grid: &[Vec<Change>],
        sampling: Sampling,
        doing: &str,
    ) -> Result<Self> {
        let base = &asked[0];
        let entry = executor.entry(base)?;
        let mut spec = entry.spec.clone();
        let events = |entry: &Entry| {
            entry.spec.events.iter().map(|event| event.name.clone()).collect::<Vec<_>>()
        };
        for variant in asked {
            if variant.rotation().games != base.rotation().games {
                return Err(Error::input("the variants do not all rotate their players alike")
                    .fix("give `-p` once, or add `--fixed-seats`."));
            } else if events(executor.entry(variant)?) != events(entry) {
                spec.events.clear();
            }
        }
        let mut comparison =
            Self { spec, rows: Vec::new(), pairs: Vec::new(), cap: Cap::Irrelevant };
        let groups = (grid.len() - 1).div_ceil(FEW - 1);
        executor
            .progress
            .stage(doing, Some(sampling.games(executor, base)? * (grid.len() - 1 + groups) as u64));
        for others in (1..grid.len()).collect::<Vec<_>>().chunks(FEW - 1) {
            let places = [&[0], others].concat();
            match comparison.add(
                executor,
                places.iter().map(|&place| (&grid[place], &asked[place])).collect(),
                sampling,
            ) {
                Err(error) if error.kind == Kind::Interrupted && !comparison.rows.is_empty() => {
                    break;
                }
                added => added?,
            }
        }
        Ok(comparison)
    }

    /// Plays one group, which starts with the first variant.
    fn add(
        &mut self,
        executor: &Executor,
        group: Vec<(&Vec<Change>, &Variant)>,
        sampling: Sampling,
    ) -> Result<()> {
        let entries: Vec<&Entry> =
            group.iter().map(|(_, asked)| executor.entry(asked)).collect::<Result<_>>()?;
        let spec = &self.spec;
        let (variants, bounds): (Vec<Variant>, Vec<_>) =
            group.iter().zip(&entries).map(|((_, asked), entry)| entry.playable(asked)).unzip();
        for (variant, (_, asked)) in
            variants.iter().zip(&group).filter(|(variant, _)| variant.is_solved())
        {
            self.cap = self.cap.max(
                executor
                    .seat(variant)
                    .map_err(|error| exact::refusal(entries[0], asked, error))?
                    .cap(),
            );
        }
        let (samples, pairs) = sampling.together(
            executor,
            &variants,
            &[Measure::SeatPoints(0), Measure::PlayerPoints(0)],
        )?;
        let contrast = |pair: &Pair| {
            let first = &samples[0];
            let other = &samples[pair.between.1];
            let differs = |measure| {
                first.moments(measure).squares + other.moments(measure).squares
                    > 2 * pair.products(measure).a_by_b
            };
            Contrast {
                differences: PairedMetric::all(spec)
                    .map(|metric| metric.difference(first, other, Some(pair)))
                    .collect(),
                changed: play_alike(entries[0], group[0], group[pair.between.1].0)
                    .then(|| first.rate_of_sums(pair.changed))
                    .flatten()
                    .map(|rate| (pair.changed.sum as u64, rate)),
                is_identical: pair.changed.sum == 0 && !pair.measures().any(differs),
            }
        };
        let contrasts: Vec<_> = std::iter::once(None)
            .chain(pairs.iter().take(samples.len() - 1).map(|pair| Some(contrast(pair))))
            .collect();
        let is_first_group = self.rows.is_empty();
        let parts = group
            .into_iter()
            .zip(variants.into_iter().zip(bounds))
            .zip(samples.into_iter().zip(contrasts));
        for (((changes, _), (variant, bounds)), (sample, against_first)) in
            parts.skip(usize::from(!is_first_group))
        {
            let figures = Figures::sampled(
                &executor.entry(&variant)?.spec,
                &variant,
                bounds,
                sampling.seed,
                &sample,
            );
            self.rows.push(ComparedVariant {
                changes: changes.clone(),
                variant,
                figures,
                sample,
                against_first,
            });
        }
        if is_first_group {
            self.pairs = pairs;
        }
        Ok(())
    }

    /// The metrics that apply to these players and seats.
    pub fn metrics(&self) -> Vec<PairedMetric> {
        let variant = &self.rows[0].variant;
        let is_solo = self.rows.iter().all(|row| row.variant.players.len() == 1);
        let applies = |metric: &PairedMetric| match metric {
            PairedMetric::Share => !variant.has_one_player() || is_solo,
            PairedMetric::Unfairness | PairedMetric::FirstSeatEdge | PairedMetric::Draws => {
                !is_solo
            }
            _ => true,
        };
        PairedMetric::all(&self.spec).filter(applies).collect()
    }

    /// A metric's value in one variant.
    pub fn level(&self, variant: usize, metric: PairedMetric) -> Option<Estimate> {
        let row = &self.rows[variant];
        if metric == PairedMetric::Turns {
            row.figures.turns.mean
        } else {
            metric.level(&row.sample)
        }
    }

    /// A variant's value less the first variant's.
    pub fn difference(&self, variant: usize, metric: PairedMetric) -> Option<Estimate> {
        let place = PairedMetric::all(&self.spec).position(|each| each == metric)?;
        self.rows[variant].against_first.as_ref()?.differences[place]
    }

    /// The largest difference that does not matter.
    pub fn small(&self, metric: PairedMetric) -> f64 {
        metric.small(self.level(0, metric))
    }

    pub fn effect(&self, variant: usize, metric: PairedMetric) -> Effect {
        Effect::of(self.difference(variant, metric), self.small(metric))
    }

    /// `b − a`, for any two variants.
    pub fn between(&self, a: usize, b: usize, metric: PairedMetric) -> Option<Estimate> {
        match (a, b) {
            _ if a > b => self.between(b, a, metric).map(Estimate::negated),
            (0, _) => self.difference(b, metric),
            _ => metric.difference(
                &self.rows[a].sample,
                &self.rows[b].sample,
                self.pairs.iter().find(|pair| pair.between == (a, b)),
            ),
        }
    }

    /// The variants, fairest first, each with its rank: one more than the number that are fairer
    /// beyond noise. Those in which no game finished are left out.
    pub fn ranking(&self) -> Vec<(usize, usize)> {
        let mut levels: Vec<(usize, Estimate)> = (0..self.rows.len())
            .filter_map(|variant| Some((variant, self.level(variant, PairedMetric::Unfairness)?)))
            .collect();
        levels.sort_by(|a, b| a.1.value.total_cmp(&b.1.value));
        let is_fairer = |&(one, mine): &(usize, Estimate), &(other, theirs): &(usize, Estimate)| {
            let is_paired = one.min(other) == 0 || one.max(other) < FEW;
            mine.high < theirs.low
                || (is_paired
                    && self
                        .between(one, other, PairedMetric::Unfairness)
                        .is_some_and(|gap| gap.low > 0.0))
        };
        let rank = |(place, level): (usize, &(usize, Estimate))| {
            (level.0, 1 + levels[..place].iter().filter(|fairer| is_fairer(fairer, level)).count())
        };
        let mut ranking: Vec<(usize, usize)> = levels.iter().enumerate().map(rank).collect();
        ranking.sort_by_key(|&(_, rank)| rank);
        ranking
    }

    /// By how much this variant is fairer than the fairest of the others.
    pub fn lead_in_fairness(&self, variant: usize) -> Option<Estimate> {
        let others = (0..self.rows.len()).filter(|&other| other != variant);
        others
            .filter_map(|other| self.between(other, variant, PairedMetric::Unfairness))
            .reduce(Estimate::larger)
            .map(Estimate::negated)
    }

    /// The events that a variant changes beyond noise, with the largest change first.
    pub fn changed_events(&self, variant: usize) -> Vec<PairedMetric> {
        let mut events = self.metrics();
        events.retain(|&metric| {
            matches!(metric, PairedMetric::Event(_)) && self.effect(variant, metric).is_change()
        });
        let size = |&event: &PairedMetric| {
            self.difference(variant, event)
                .map_or(0.0, |difference| difference.value.abs() / self.small(event))
        };
        events.sort_by(|a, b| size(b).total_cmp(&size(a)));
        events
    }
}

/// Whether two variants have the same moves until the end: they differ only in options that decide
/// when and how the game ends, and no player looks that far ahead.
fn play_alike(entry: &Entry, (first, variant): (&Vec<Change>, &Variant), other: &[Change]) -> bool {
    let mut differing = first.iter().zip(other).filter(|(first, other)| first != other);
    variant
        .players
        .iter()
        .all(|player| matches!(player.kind, PlayerKind::Own { .. } | PlayerKind::Random))
        && differing.all(|(change, _)| {
            entry.option_or_trait(&change.key).is_ok_and(|option| option.only_at_the_end)
        })
}

//! Variants played on the same seeds, and how each differs from the first.

use super::FEW;
use crate::catalogue::{Change, Entry, PlayerKind, Variant};
use crate::engine::{Measure, Pair, Score};
use crate::error::{Error, Kind, Result};
use crate::executor::{Cost, Executor};
use crate::game::GameSpec;
use crate::lab::exact;
use crate::lab::sampling::Sampling;
use crate::measure::figures::Figures;
use crate::measure::paired::{Effect, PairedMetric};
use crate::measure::sample::Sample;
use crate::measure::terms::{self, Terms};
use crate::solve::Cap;
use crate::stats::Estimate;
use crate::study::ties::{self, TiedFigure};

pub struct Comparison {
    /// What the first variant's game declares, with no events, teams or factions unless all variants
    /// have the same.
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
    pub ties: Vec<TiedFigure>,
    /// `None` in the first row.
    pub against_first: Option<Contrast>,
}

/// How a variant differs from the first.
pub struct Contrast {
    /// In the order of [`PairedMetric::compared`].
    pub differences: Vec<Option<Estimate>>,
    /// The count and the rate of games with another result, if the two play alike until the end.
    pub changed: Option<(u64, Estimate)>,
    /// Whether no game differed in anything that is counted.
    pub is_identical: bool,
}

impl Comparison {
    /// The first variant is played again with each group of the others.
    pub fn cost(of_one: Cost, variants: usize) -> Cost {
        let groups = (variants - 1).div_ceil(FEW - 1);
        of_one * (variants - 1 + groups) as f64
    }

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
        let most_seats = asked.iter().map(|one| one.players.len()).max().unwrap_or(0);
        spec.seats.1 = spec.seats.1.max(most_seats);
        for variant in asked {
            let other = &executor.entry(variant)?.spec;
            if Terms::of(other.game_type, 2) != Terms::of(spec.game_type, 2) {
                return Err(Error::input(format!(
                    "{} and {} are not won in the same way, so neither can be called fairer or harder",
                    spec.name, other.name
                ))
                .fix("`run` each of them."));
            }
            if other.teams != spec.teams {
                spec.teams.clear();
            }
            if other.factions != spec.factions {
                spec.factions.clear();
            }
            if variant.rotation().games != base.rotation().games {
                return Err(Error::input("the variants do not all rotate their players alike")
                    .fix("give `-p` once, or add `--fixed-seats`."));
            } else if events(executor.entry(variant)?) != events(entry) {
                spec.events.clear();
            }
        }
        let mut comparison =
            Self { spec, rows: Vec::new(), pairs: Vec::new(), cap: Cap::Irrelevant };
        executor.budget.stage(doing, Self::cost(sampling.cost(executor, base)?, grid.len()));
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
        // Many variants share what a few would get.
        let outcomes = ties::OUTCOMES * FEW as u64 / grid.len().max(FEW) as u64;
        let compared = Vec::from_iter(PairedMetric::compared(&comparison.spec));
        for row in &mut comparison.rows {
            row.ties = ties::figures(executor, &row.variant, outcomes)?;
            row.ties.retain(|tied| compared.contains(&tied.metric));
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
        let (samples, pairs) =
            sampling.together(executor, &variants, &terms::main_rates(spec, 1))?;
        let contrast = |pair: &Pair| {
            let first = &samples[0];
            let other = &samples[pair.between.1];
            let has_fault = [first, other].iter().any(|one| one.tally.extra.score_fault.is_some());
            let differs = |measure: Measure| {
                !(has_fault && measure.is_of_scores())
                    && first.moments(measure).squares + other.moments(measure).squares
                        > 2 * pair.products(measure).a_by_b
            };
            Contrast {
                differences: PairedMetric::compared(spec)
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
                ties: Vec::new(),
                against_first,
            });
        }
        if is_first_group {
            self.pairs = pairs;
        }
        Ok(())
    }

    /// What its largest table is judged by.
    pub fn terms(&self) -> Terms {
        Terms::of(self.spec.game_type, self.most_seats())
    }

    pub fn most_seats(&self) -> usize {
        self.rows.iter().map(|row| row.variant.players.len()).max().unwrap_or(0)
    }

    /// The metrics that apply to these players and seats.
    pub fn metrics(&self) -> Vec<PairedMetric> {
        use PairedMetric::{
            Draws, FirstSeatEdge, Payoff, PlayerWinRate, Share, TeamWinRate, Unfairness, WinRate,
        };
        let terms = self.terms();
        let has_rivals = terms != Terms::Table;
        let players_differ = !self.rows[0].variant.has_one_player() && has_rivals;
        let is_measured =
            |metric| (0..self.rows.len()).any(|row| self.level(row, metric).is_some());
        let applies = |&metric: &PairedMetric| match metric {
            Share => (players_differ && terms == Terms::Shares) || self.criterion() == Share,
            WinRate => self.criterion() == WinRate,
            FirstSeatEdge => terms == Terms::Shares,
            Unfairness | Draws => has_rivals,
            PlayerWinRate | Payoff => players_differ,
            PairedMetric::PayoffGap => has_rivals,
            PairedMetric::Score(Score::Winner) => has_rivals && is_measured(metric),
            PairedMetric::Score(_) | TeamWinRate(_) => is_measured(metric),
            _ => true,
        };
        PairedMetric::compared(&self.spec).filter(applies).collect()
    }

    /// What the variants are ranked by: a gap, or where there are no rivals a win rate.
    pub fn criterion(&self) -> PairedMetric {
        match self.terms() {
            Terms::Shares | Terms::Teams => PairedMetric::Unfairness,
            Terms::Payoffs => PairedMetric::PayoffGap,
            Terms::Table if self.most_seats() == 1 => PairedMetric::Share,
            Terms::Table => PairedMetric::WinRate,
        }
    }

    /// The one figure that says most of who wins.
    pub fn main_metric(&self) -> PairedMetric {
        use PairedMetric::{
            FirstSeatEdge, FirstSeatPayoff, Payoff, PlayerWinRate, Share, TeamWinRate, Unfairness,
        };
        let metrics = self.metrics();
        let first_team = metrics.iter().copied().find(|metric| matches!(metric, TeamWinRate(_)));
        let (of_players, otherwise) = match self.terms() {
            Terms::Table => return self.criterion(),
            Terms::Teams => (PlayerWinRate, first_team.unwrap_or(Unfairness)),
            Terms::Payoffs => (Payoff, FirstSeatPayoff),
            Terms::Shares if self.spec.factions.is_empty() => (Share, FirstSeatEdge),
            Terms::Shares => (Share, Unfairness),
        };
        if metrics.contains(&of_players) { of_players } else { otherwise }
    }

    /// A figure of the criterion, turned so that less ranks higher.
    fn as_cost(&self, figure: Estimate) -> Estimate {
        if self.criterion().is_a_gap() { figure } else { figure.negated() }
    }

    /// By how much `b` is less fair than `a`, or harder.
    pub fn fall(&self, a: usize, b: usize) -> Option<Estimate> {
        self.between(a, b, self.criterion()).map(|difference| self.as_cost(difference))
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
        let place = PairedMetric::compared(&self.spec).position(|each| each == metric)?;
        self.rows[variant].against_first.as_ref()?.differences[place]
    }

    /// The largest difference that does not matter.
    pub fn small(&self, metric: PairedMetric) -> f64 {
        match metric.is_of_payoffs() {
            true => self.rows[0].figures.small_payoff,
            false => metric.small(self.level(0, metric)),
        }
    }

    /// A difference that ties between equally good moves could account for is no effect of the rule.
    pub fn effect(&self, variant: usize, metric: PairedMetric) -> Effect {
        let difference = self.difference(variant, metric);
        Effect::of(difference.filter(|_| !self.hangs_on_a_tie(variant, metric)), self.small(metric))
    }

    pub fn tie(&self, variant: usize, metric: PairedMetric) -> Option<&TiedFigure> {
        self.rows[variant].ties.iter().find(|tied| tied.metric == metric)
    }

    /// How far ties between equally good moves could move a variant's difference from the first.
    pub fn swing(&self, variant: usize, metric: PairedMetric) -> f64 {
        let ties = [0, variant].into_iter().filter_map(|row| self.tie(row, metric));
        ties.map(|tied| tied.swing().abs()).sum()
    }

    pub fn hangs_on_a_tie(&self, variant: usize, metric: PairedMetric) -> bool {
        let swing = self.swing(variant, metric);
        let is_within = |difference: Estimate| difference.size().low <= swing + 1e-9;
        swing > 0.0 && self.difference(variant, metric).is_some_and(is_within)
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

    /// The variants, fairest or easiest first, each with its rank: one more than the number that
    /// are ahead of it beyond noise. Those in which no game finished are left out.
    pub fn ranking(&self) -> Vec<(usize, usize)> {
        let cost = |variant| Some((variant, self.as_cost(self.level(variant, self.criterion())?)));
        let mut levels: Vec<(usize, Estimate)> = (0..self.rows.len()).filter_map(cost).collect();
        levels.sort_by(|a, b| a.1.value.total_cmp(&b.1.value));
        let is_ahead = |&(one, mine): &(usize, Estimate), &(other, theirs): &(usize, Estimate)| {
            let is_paired = one.min(other) == 0 || one.max(other) < FEW;
            mine.high < theirs.low
                || (is_paired && self.fall(one, other).is_some_and(|gap| gap.low > 0.0))
        };
        let rank = |(place, level): (usize, &(usize, Estimate))| {
            (level.0, 1 + levels[..place].iter().filter(|other| is_ahead(other, level)).count())
        };
        let mut ranking: Vec<(usize, usize)> = levels.iter().enumerate().map(rank).collect();
        ranking.sort_by_key(|&(_, rank)| rank);
        ranking
    }

    /// By how much this variant is ahead of the best of the others.
    pub fn lead(&self, variant: usize) -> Option<Estimate> {
        let others = (0..self.rows.len()).filter(|&other| other != variant);
        others
            .filter_map(|other| self.fall(other, variant))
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

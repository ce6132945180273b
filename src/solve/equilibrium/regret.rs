//! Counterfactual regret minimisation on the sequence form of a zero-sum game.
//!
//! Two [`Method`]s run side by side, and each seat keeps the safest strategy that either finds. In
//! both the seats take turns to update, and iteration t has the weight t² in the average.

use super::sequences::Sequences;
use crate::error::Result;
use crate::solve::Limits;

/// It stops once the bounds on the value are this close, as a part of the range of payoffs.
const TOLERANCE: f64 = 1e-7;

/// Or once it has visited this many entries and sequences, which takes some ten seconds.
const MAX_WORK: u64 = 6_000_000_000;

/// A regret that is halved again and again stops here, as subnormal numbers are slow.
const LEAST_REGRET: f64 = 1e-200;

/// An average keeps traces of early mistakes. Moves rarer than one of these are dropped if that costs nothing.
const TRACES: [f64; 5] = [1e-2, 1e-3, 1e-4, 1e-5, 1e-6];

/// What the first seat wins from the second, weighted by chance, where these are their last sequences.
#[derive(Debug, Clone, Copy)]
pub struct Entry {
    pub sequences: [u32; 2],
    pub amount: f64,
}

/// A strategy, and the most that the other seat can win against it.
pub struct Proven {
    pub strategy: Vec<f64>,
    pub concedes: f64,
}

pub struct ZeroSum<'a> {
    seats: [&'a Sequences; 2],
    entries: Vec<Entry>,
}

/// Neither is the faster on all games.
#[derive(Clone, Copy)]
enum Method {
    /// Discounted CFR (Brown and Sandholm), with α = 3/2 and β = 0. After 3,000 iterations of Liar's
    /// Dice its bounds are ten times as close as the other's.
    Discounted,
    /// Predictive CFR+ (Farina, Kroer and Sandholm), which expects its last gains again. It solves
    /// small games of sealed bids in a hundred iterations, where the other needs many thousands.
    Predictive,
}

/// One seat's regret minimiser. Its lists are by sequence.
struct Minimiser {
    method: Method,
    regrets: Vec<f64>,
    strategy: Vec<f64>,
    plan: Vec<f64>,
    /// The weighted sum of its plans.
    total: Vec<f64>,
    gains: Vec<f64>,
    /// The gains, with those that the next strategy would add below each sequence.
    expected: Vec<f64>,
}

/// Scales weights to add up to 1. False if they are all 0.
#[inline(always)]
fn normalise(weights: &mut [f64]) -> bool {
    let sum: f64 = weights.iter().sum();
    if sum > 0.0 {
        weights.iter_mut().for_each(|weight| *weight /= sum);
    }
    sum > 0.0
}

/// From the regrets that are above 0 to odds. With none, all moves are as likely.
#[inline(always)]
fn match_regrets(strategy: &mut [f64]) {
    if !normalise(strategy) {
        strategy.fill(1.0 / strategy.len() as f64);
    }
}

#[inline(always)]
fn mean(odds: &[f64], values: &[f64]) -> f64 {
    odds.iter().zip(values).map(|(odds, value)| odds * value).sum()
}

impl Minimiser {
    /// It starts by choosing evenly.
    fn new(method: Method, seat: &Sequences) -> Self {
        let [regrets, mut strategy, mut plan, total, gains, expected] =
            [(); 6].map(|()| vec![0.0; seat.count()]);
        for set in &seat.sets {
            strategy[set.sequences()].fill(1.0 / f64::from(set.moves));
        }
        seat.plan(&strategy, &mut plan);
        Self { method, regrets, strategy, plan, total, gains, expected }
    }

    /// Learns from [`Self::gains`], the latest choices in play first.
    fn update(&mut self, seat: &Sequences, iteration: f64) {
        match self.method {
            Method::Discounted => self.update_discounted(seat, iteration),
            Method::Predictive => self.update_predictive(seat),
        }
        seat.plan(&self.strategy, &mut self.plan);
        let weight = iteration * iteration;
        self.total.iter_mut().zip(&self.plan).for_each(|(total, plan)| *total += weight * plan);
    }

    fn update_discounted(&mut self, seat: &Sequences, iteration: f64) {
        let age = iteration * iteration.sqrt();
        let kept = age / (age + 1.0);
        for set in seat.sets.iter().rev() {
            let strategy = &mut self.strategy[set.sequences()];
            let gains = &self.gains[set.sequences()];
            let gained = mean(strategy, gains);
            for (place, regret) in self.regrets[set.sequences()].iter_mut().enumerate() {
                let sum = *regret + gains[place] - gained;
                *regret = if sum > 0.0 { sum * kept } else { (sum / 2.0).min(-LEAST_REGRET) };
                strategy[place] = regret.max(0.0);
            }
            match_regrets(strategy);
            self.gains[set.parent as usize] += gained;
        }
    }

    fn update_predictive(&mut self, seat: &Sequences) {
        self.expected.copy_from_slice(&self.gains);
        for set in seat.sets.iter().rev() {
            let strategy = &mut self.strategy[set.sequences()];
            let gains = &self.gains[set.sequences()];
            let expected = &self.expected[set.sequences()];
            let gained = mean(strategy, gains);
            let expects = mean(strategy, expected);
            for (place, regret) in self.regrets[set.sequences()].iter_mut().enumerate() {
                *regret = (*regret + gains[place] - gained).max(0.0);
                strategy[place] = (*regret + expected[place] - expects).max(0.0);
            }
            match_regrets(strategy);
            self.expected[set.parent as usize] += mean(strategy, expected);
            self.gains[set.parent as usize] += gained;
        }
    }

    /// Where its own moves have never led, it plays as it does now.
    fn average(&self, seat: &Sequences) -> Vec<f64> {
        let mut average = self.total.clone();
        for set in &seat.sets {
            if !normalise(&mut average[set.sequences()]) {
                average[set.sequences()].copy_from_slice(&self.strategy[set.sequences()]);
            }
        }
        average
    }
}

impl<'a> ZeroSum<'a> {
    pub fn new(seats: [&'a Sequences; 2], mut entries: Vec<Entry>) -> Self {
        entries.sort_by_key(|entry| entry.sequences);
        entries.dedup_by(|next, kept| {
            let is_same = next.sequences == kept.sequences;
            kept.amount += if is_same { next.amount } else { 0.0 };
            is_same
        });
        entries.retain(|entry| entry.amount != 0.0);
        Self { seats, entries }
    }

    /// A seat's gains against the other's plan.
    fn gains(&self, seat: usize, plan: &[f64], gains: &mut [f64]) {
        let sign = if seat == 0 { 1.0 } else { -1.0 };
        gains.fill(0.0);
        for &Entry { sequences, amount } in &self.entries {
            gains[sequences[seat] as usize] += sign * amount * plan[sequences[1 - seat] as usize];
        }
    }

    fn gains_against(&self, seat: usize, strategy: &[f64]) -> Vec<f64> {
        let mut gains = vec![0.0; self.seats[1 - seat].count()];
        self.gains(1 - seat, &self.plan(seat, strategy), &mut gains);
        gains
    }

    fn plan(&self, seat: usize, strategy: &[f64]) -> Vec<f64> {
        let mut plan = vec![0.0; strategy.len()];
        self.seats[seat].plan(strategy, &mut plan);
        plan
    }

    fn prove(&self, seat: usize, strategy: Vec<f64>) -> Proven {
        let (concedes, _) = self.seats[1 - seat].best_reply(self.gains_against(seat, &strategy));
        Proven { strategy, concedes }
    }

    /// What the first seat wins when these strategies meet.
    pub fn value(&self, [first, second]: &[Proven; 2]) -> f64 {
        mean(&self.plan(0, &first.strategy), &self.gains_against(1, &second.strategy))
    }

    fn iterate(&self, pair: &mut [Minimiser; 2], iteration: u64) {
        for seat in [0, 1] {
            let [own, other] = pair.get_disjoint_mut([seat, 1 - seat]).expect("they differ");
            self.gains(seat, &other.plan, &mut own.gains);
            own.update(self.seats[seat], iteration as f64);
        }
    }

    /// The safest strategy that was found for each seat. `range` is that of the payoffs.
    pub fn solve(&self, range: f64, limits: &Limits) -> Result<[Proven; 2]> {
        let mut pairs = [Method::Discounted, Method::Predictive]
            .map(|method| self.seats.map(|seat| Minimiser::new(method, seat)));
        let mut best = [0, 1].map(|seat| self.prove(seat, pairs[0][seat].strategy.clone()));
        let sequences = self.seats[0].count() + self.seats[1].count();
        let work = pairs.len() * 2 * (self.entries.len() + 2 * sequences);
        let most = MAX_WORK / (work as u64 + 1000);
        let mut done = 0;
        while best[0].concedes + best[1].concedes > TOLERANCE * range && done < most {
            let iterations = done + 1..=done + 10 + done / 20;
            done = *iterations.end();
            for pair in &mut pairs {
                for iteration in iterations.clone() {
                    limits.allow(0)?;
                    self.iterate(pair, iteration);
                }
                for (seat, minimiser) in pair.iter().enumerate() {
                    // The latest strategy is often far closer than the average, though nothing promises it.
                    for strategy in
                        [minimiser.average(self.seats[seat]), minimiser.strategy.clone()]
                    {
                        let proven = self.prove(seat, strategy);
                        if proven.concedes < best[seat].concedes {
                            best[seat] = proven;
                        }
                    }
                }
            }
        }
        for (seat, best) in best.iter_mut().enumerate() {
            let allowed = best.concedes + TOLERANCE * range;
            let mut tidied = TRACES.iter().map(|&trace| self.without(trace, seat, &best.strategy));
            if let Some(tidy) = tidied.find(|tidy| tidy.concedes <= allowed) {
                *best = tidy;
            }
        }
        Ok(best)
    }

    fn without(&self, trace: f64, seat: usize, strategy: &[f64]) -> Proven {
        let mut strategy = strategy.to_vec();
        for set in &self.seats[seat].sets {
            let odds = &mut strategy[set.sequences()];
            let least = trace * odds.iter().copied().fold(0.0, f64::max);
            odds.iter_mut().filter(|odds| **odds < least).for_each(|odds| *odds = 0.0);
            normalise(odds);
        }
        self.prove(seat, strategy)
    }
}

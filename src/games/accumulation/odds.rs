//! What a raid can be expected to bring, worked out from the rules for the strategies.

use std::sync::OnceLock;

use super::Accumulation;
use crate::game::{Enumerator, Sampler, Unobserved};

/// Pools below this size get their odds. Larger ones roll close enough to their mean.
const TABLED: u32 = 24;

/// Beyond this many ways for a raid to go, its odds come from that many sample rolls.
const WAYS: u32 = 20_000;

/// For each pair of pools, the expected loot from a victim with 0, 1, 2… tokens.
pub struct Hauls(Vec<OnceLock<Vec<f64>>>);

impl Default for Hauls {
    fn default() -> Self {
        Self(vec![OnceLock::new(); (TABLED * TABLED) as usize])
    }
}

impl Accumulation {
    /// The mean loot of `red` dice against `amber` dice, from a victim with `cash` tokens.
    #[inline]
    pub(super) fn expected_loot(&self, red: u32, amber: u32, cash: u32) -> f64 {
        if red >= TABLED || amber >= TABLED {
            return self.loot_at_the_mean(red, amber).min(f64::from(cash));
        }
        let by_cash = self.hauls.0[(red * TABLED + amber) as usize]
            .get_or_init(|| self.loot_by_cash(red, amber));
        by_cash[(cash as usize).min(by_cash.len() - 1)]
    }

    fn loot_at_the_mean(&self, red: u32, amber: u32) -> f64 {
        let attack = f64::from(red) * self.red.die.mean();
        if f64::from(amber) * self.amber.die.mean() > attack { 0.0 } else { attack }
    }

    fn loot_by_cash(&self, red: u32, amber: u32) -> Vec<f64> {
        let hauls = Enumerator::up_to(WAYS)
            .odds(|chance| self.haul(red, amber, chance, &mut Unobserved))
            .unwrap_or_else(|_| {
                let mut chance = Sampler::new(0);
                let mut roll = || self.haul(red, amber, &mut chance, &mut Unobserved);
                (0..WAYS).map(|_| (roll(), 1.0 / f64::from(WAYS))).collect()
            });
        let mut odds = vec![0.0; (red * self.red.die.sides()) as usize + 1];
        for (haul, probability) in hauls {
            odds[haul as usize] += probability;
        }
        // Each further token is taken whenever the haul reaches it.
        let (mut loot, mut reaches) = (0.0, 1.0);
        let with_cash = |exactly: &f64| {
            let so_far = loot;
            reaches -= exactly;
            loot += reaches;
            so_far
        };
        odds.iter().map(with_cash).collect()
    }
}

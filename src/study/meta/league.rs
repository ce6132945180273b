//! A few decks that all meet each other, and the mix of them that nobody could gain by leaving.

use std::collections::BTreeMap;

use super::tables::{DeckLab, EVEN, Results, SCALE};
use crate::error::Result;
use crate::game::decks::{Deck, DeckSpec, by_archetype};
use crate::stats::{Confidence, Estimate, Field};

/// As a pool, a mix has about so many decks.
const SLOTS: f64 = 100.0;
/// Two decks meet in no fewer games.
const LEAST_GAMES: u64 = 40;

#[derive(Default)]
pub struct League {
    pub decks: Vec<Deck>,
    /// The results of the lesser of two decks.
    meetings: BTreeMap<[Deck; 2], Results>,
}

impl League {
    pub fn of(decks: impl IntoIterator<Item = Deck>) -> Self {
        let mut league = Self::default();
        league.add(decks);
        league
    }

    pub fn add(&mut self, decks: impl IntoIterator<Item = Deck>) {
        for deck in decks {
            if !self.decks.contains(&deck) {
                self.decks.push(deck);
            }
        }
    }

    /// Each of the first decks meets each of the second, in about so many games in all.
    pub fn meet(
        &mut self,
        lab: &mut DeckLab,
        [decks, rivals]: [&[Deck]; 2],
        games: u64,
    ) -> Result<()> {
        let pairs = (decks.len() * rivals.len()) as u64;
        if pairs == 0 || (pairs == 1 && decks == rivals) {
            return Ok(());
        }
        let trainings = lab.play([decks, rivals], games.max(LEAST_GAMES * pairs), true)?;
        for (own, deck) in decks.iter().enumerate() {
            for (other, rival) in rivals.iter().enumerate().filter(|&(_, rival)| rival != deck) {
                let results = trainings.iter().map(|games| games.of(own, other));
                let meeting = self
                    .meetings
                    .entry([deck.min(rival).clone(), deck.max(rival).clone()])
                    .or_default();
                meeting.add(
                    results.map(
                        |results| if deck < rival { results } else { results.taken_from_one() },
                    ),
                );
            }
        }
        Ok(())
    }

    pub fn meet_among(&mut self, lab: &mut DeckLab, decks: &[Deck], games: u64) -> Result<()> {
        self.meet(lab, [decks, decks], games)
    }

    pub fn field_of(&self, decks: &[Deck], confidence: Confidence) -> Field {
        let duel = |deck: &Deck, rival: &Deck| {
            let results = self.meetings.get(&[deck.min(rival).clone(), deck.max(rival).clone()]);
            let share = results.cloned().unwrap_or_default().share(confidence);
            match deck.cmp(rival) {
                std::cmp::Ordering::Less => share,
                std::cmp::Ordering::Equal => Estimate::exact(EVEN),
                std::cmp::Ordering::Greater => share.negated().plus(1.0),
            }
        };
        let row = |deck| decks.iter().map(|rival| duel(deck, rival)).collect();
        Field { duels: decks.iter().map(row).collect(), even: EVEN }
    }

    /// Each deck's part in the mix, and its share against that. A duel within `slack` of even may count as even.
    pub fn standings(&self, slack: f64) -> Vec<(f64, Estimate)> {
        let field = self.field_of(&self.decks, Confidence::USUAL);
        let mix = field.broad_equilibrium(slack);
        mix.iter().enumerate().map(|(deck, &weight)| (weight, field.against(deck, &mix))).collect()
    }

    /// The standings by which a search goes.
    fn rough_standings(&self) -> impl Iterator<Item = (&Deck, (f64, Estimate))> {
        self.decks.iter().zip(self.standings(SCALE.leeway() / 2.0))
    }

    pub fn mix(&self) -> Vec<Deck> {
        pool(self.rough_standings().map(|(deck, (weight, _))| (deck, weight)))
    }

    /// Those that are not shown to fall short of the mix by half of the leeway.
    pub fn contenders(&self) -> Vec<Deck> {
        let is_close =
            |(_, (_, share)): &(_, (_, Estimate))| share.high >= EVEN - SCALE.leeway() / 2.0;
        self.rough_standings().filter(is_close).map(|(deck, _)| deck.clone()).collect()
    }

    /// Keeps the mix and so many decks in all, the best first. The best of an archetype is worth more than a second list of another.
    pub fn prune(&mut self, spec: &DeckSpec, most: usize) {
        let mut all = Vec::from_iter(
            self.rough_standings()
                .map(|(deck, (weight, share))| (deck.clone(), weight, share.value)),
        );
        all.sort_by(|one, other| other.1.total_cmp(&one.1).then(other.2.total_cmp(&one.2)));
        let archetypes =
            by_archetype(all.len(), |one, other| spec.are_alike(&all[one].0, &all[other].0));
        let merit = |place: usize| {
            let (_, weight, share) = &all[place];
            let leads = archetypes.iter().any(|lists| lists[0] == place);
            share + weight + if leads { 3.0 * SCALE.leeway() } else { 0.0 }
        };
        let mut places = Vec::from_iter(0..all.len());
        places.sort_by(|&one, &other| merit(other).total_cmp(&merit(one)));
        let is_kept = |&(rank, place): &(usize, usize)| rank < most || all[place].1 > 0.0;
        self.decks = places
            .into_iter()
            .enumerate()
            .filter(is_kept)
            .map(|(_, place)| all[place].0.clone())
            .collect();
        self.meetings.retain(|pair, _| pair.iter().all(|deck| self.decks.contains(deck)));
    }
}

/// Each deck about as often as its weight says.
pub fn pool<'a>(weighted: impl Iterator<Item = (&'a Deck, f64)>) -> Vec<Deck> {
    weighted
        .flat_map(|(deck, weight)| vec![deck.clone(); libm::round(weight * SLOTS) as usize])
        .collect()
}

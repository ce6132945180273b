//! `meta`: which decks will players build, and does one of them rule?
//!
//! Best replies to the mix of the decks so far are added until none gains, which is the double oracle method of McMahan,
//! Gordon and Blum (2003). Every figure that is reported is then measured on games that picked nothing.

mod cards;
mod combos;
mod league;
mod metagame;
mod model;
mod repair;
mod reply;
mod result;
mod search;
mod tables;
#[cfg(test)]
mod tests;

pub use result::{
    Archetype, Change, Combo, Fix, GivenDecks, MetaResult, Metagame, RatedCard, RatedDeck,
};

use super::Study;
use super::rank::{Column, SheetCopy};
use super::since::{self, Since};
use crate::catalogue::{PRACTISING_DECKS, Player};
use crate::error::Result;
use crate::executor::{Cost, Executor};
use crate::failure::caught;
use crate::game::Settings;
use crate::game::decks::{Deck, DeckSpace};
use crate::lab::{Effort, Lab, Level, Panel, Sampling};
use tables::DeckLab;

/// The usual budget, in the games that take a second or two between a game's own strategies, with the least and the most.
const USUAL_GAMES: (u64, u64, u64) = (60, 200_000, 1_000_000);
/// The budget grows with the cards beyond the first number, up to the second.
const USUAL_CARDS: (u64, u64) = (40, 280);
/// No search is made of fewer games.
const LEAST_GAMES: u64 = 5_000;

pub struct Meta {
    pub game: String,
    pub rules: Settings,
    pub level: Option<Level>,
    /// With none, there is no learned play.
    pub learner: Option<Player>,
    /// The designer's yardsticks. One that beats the learner takes its place, and the first is simple play.
    pub players: Vec<Player>,
    pub sampling: Sampling,
    /// The files that a repair is written to. Empty if no repair was asked for.
    pub copies: Vec<SheetCopy>,
    /// The columns that a repair may change. With none, it may change any that the script reads.
    pub vary: Vec<Column>,
    pub most_changes: Option<usize>,
    pub since: Option<Since>,
}

impl Meta {
    /// The games of a whole search from nothing.
    fn budget(&self, lab: &Lab) -> u64 {
        let (spec, (times, least, most)) = (&lab.entry.spec, USUAL_GAMES);
        let cards = (spec.card_rows().len() as u64).clamp(USUAL_CARDS.0, USUAL_CARDS.1);
        match self.sampling.effort {
            Effort::Games(games) => games,
            _ => (times * spec.default_games).clamp(least, most) * cards / USUAL_CARDS.0,
        }
    }

    /// What a search with this `part` of the budget costs, once its player is trained.
    fn cost(&self, lab: &Lab, player: &Player, part: f64) -> Cost {
        let table = lab.table(player, player);
        let stages = search::rounds(part) + metagame::STAGES_OF_PRACTICE * 2;
        let trainings =
            if table.is_learned() { stages as f64 / PRACTISING_DECKS as f64 } else { 0.0 };
        Cost::of_a_game(&table) * (part * self.budget(lab) as f64) + Cost::trainings(trainings)
    }

    fn panel(&self, lab: &Lab, part: f64) -> Result<Panel> {
        match (&self.learner, self.players.first()) {
            (Some(learner), _) => {
                let going_on = self.since.as_ref().map(|since| since.learner(lab.entry, learner));
                let learner = going_on.transpose()?.unwrap_or(learner.clone());
                lab.executor
                    .budget
                    .plan_anew(Panel::cost_of_a_learner() + self.cost(lab, &learner, part));
                lab.learned_play(&learner, &self.players, self.level, self.budget(lab))
            }
            (None, Some(player)) => Ok(Panel::of_simple_play(player.clone())),
            (None, None) if lab.entry.spec.has_no_decisions => {
                Ok(Panel::of(Level::Simple, lab.entry.player("random")?))
            }
            (None, None) => lab.simple_play(),
        }
    }

    /// Hands `work` a lab for decks, with this `part` of the budget.
    fn in_lab<T>(
        &self,
        lab: Lab,
        panel: &Panel,
        part: f64,
        work: impl FnOnce(&mut DeckLab) -> Result<T>,
    ) -> Result<T> {
        let (game, legality) = (&lab.entry.spec, lab.entry.legality(lab.rules)?);
        let space = DeckSpace {
            game,
            spec: game.decks.as_ref().expect("it has decks"),
            legality: &legality,
        };
        let budget = ((part * self.budget(&lab) as f64) as u64).max(LEAST_GAMES);
        caught(|| work(&mut DeckLab::new(lab, space, panel, budget)))?
    }

    /// A search that goes on from these `known` decks and the given ones.
    fn metagame(&self, lab: Lab, panel: &Panel, part: f64, known: &[Deck]) -> Result<Metagame> {
        lab.executor.budget.stage("Trying random decks", self.cost(&lab, &panel.player, part));
        self.in_lab(lab, panel, part, |lab| {
            let (league, model) = search::double_oracle(lab, known, search::rounds(part))?;
            metagame::measure(lab, league, model)
        })
    }
}

impl Study for Meta {
    type Result = MetaResult;

    fn run(&self, executor: &Executor) -> Result<MetaResult> {
        let lab = Lab::new(executor, &self.game, &self.rules, self.sampling)?;
        let going_on = self.since.as_ref().filter(|since| !since.starts_afresh());
        // The search has to find its way anew, so it needs more than a ranking does.
        let part = going_on.map_or(1.0, |since| (2.0 * since.parts().games).min(1.0));
        let panel = self.panel(&lab, part)?;
        let searches = if self.copies.is_empty() { part } else { part + repair::PART };
        executor.budget.plan_anew(self.cost(&lab, &panel.player, searches));
        let earlier =
            Vec::from_iter(self.since.iter().flat_map(|since| since.decks(&lab.entry.spec)));
        let metagame = self.metagame(lab, &panel, part, &earlier)?;
        let players =
            panel.strength.as_ref().map(|strength| since::players(&lab, strength)).transpose()?;
        let is_to_be_fixed = !self.copies.is_empty() && executor.go_on().is_ok();
        let fix = is_to_be_fixed.then(|| self.fix(lab, &panel, &metagame)).transpose()?;
        let partial = executor.interrupt().is_raised();
        Ok(MetaResult { metagame, panel, fix, players: players.unwrap_or_default(), partial })
    }
}

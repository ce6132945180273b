//! `--fix`: the fewest changes after which no deck rules and no card is too strong.
//!
//! One number is changed at a time. The search is then made again, as another deck may take the place of the first.

use super::Meta;
use super::result::{Change, Fix, Metagame};
use super::tables::{DeckLab, EVEN, SCALE, Shares};
use crate::error::{Kind, Result};
use crate::game::Settings;
use crate::game::decks::{Card, Deck};
use crate::lab::search::crossing;
use crate::lab::verdict::Verdict;
use crate::lab::{Lab, Panel, Sampling, Stream};
use crate::study::rank::{Column, stepped};

/// The part of a whole search for each one after a change, and for each trial of a number.
pub const PART: f64 = 0.45;
const TRIAL: f64 = 0.004;
/// Unless `--changes` gives another.
const MOST_CHANGES: usize = 3;
/// The numbers of so many of a ruling deck's cards are tried, each by up to so many steps.
const SUSPECTS: usize = 3;
const MOST_STEPS: i64 = 32;

/// A deck that is to be brought level with its rival, by a change of one of these cards.
struct Aim {
    deck: Deck,
    rival: Deck,
    cards: Vec<Card>,
}

/// A card that is too strong is set against its replacement, and a deck that rules against the best of another archetype.
fn aim(found: &Metagame) -> Option<Aim> {
    if let Some((card, [deck, rival])) =
        found.cards_with(Verdict::TooStrong).find_map(|one| Some((one.card, one.decks.clone()?)))
    {
        return Some(Aim { deck, rival, cards: vec![card] });
    }
    let deck = &found.leader(0).deck;
    let others = (1..found.archetypes.len()).map(|archetype| found.leader(archetype));
    let rival = &others.max_by(|one, other| one.share.value.total_cmp(&other.share.value))?.deck;
    let own = found.cards.iter().filter(|one| {
        one.verdict != Verdict::Staple && deck.copies_of(one.card) > rival.copies_of(one.card)
    });
    let cards = own.map(|one| one.card).take(SUSPECTS).collect();
    found.rules().then(|| Aim { deck: deck.clone(), rival: rival.clone(), cards })
}

/// A number at a new value.
struct Step {
    option: String,
    rules: Settings,
    share: f64,
    /// As a part of the number.
    size: f64,
}

impl Meta {
    /// The card's numbers that may change, each with the way that should weaken it: a price rises, and any other nears 0.
    fn numbers(&self, lab: &Lab, card: Card) -> Vec<(String, i64)> {
        let spec = &lab.entry.spec;
        let is_a_price =
            |column: &String| spec.card_sheet.iter().any(|sheet| sheet.prices.contains(column));
        let cells = spec.card_rows()[usize::from(card)].numbers.iter().filter(|cell| {
            let is_named = |column: &Column| match column {
                Column::Price => is_a_price(&cell.column),
                Column::Named(name) => *name == cell.column,
            };
            cell.is_read && (self.vary.is_empty() || self.vary.iter().any(is_named))
        });
        let ways = cells.filter_map(|cell| {
            let today = lab.rules.get(&cell.option).number()?;
            let way = if is_a_price(&cell.column) {
                1
            } else if today > 0.0 {
                -1
            } else {
                i64::from(today < 0.0)
            };
            (way != 0).then(|| (cell.option.clone(), way))
        });
        ways.collect()
    }

    /// The aim's share under other rules, for players who have not trained for those. `None` if a deck is not legal then.
    fn share(&self, lab: Lab, panel: &Panel, aim: &Aim, rules: &Settings) -> Result<Option<f64>> {
        let decks = [aim.deck.clone(), aim.rival.clone()];
        self.in_lab(lab.under(rules), panel, 1.0, |trial: &mut DeckLab| {
            let given = trial.space.spec.given.iter().map(|list| &list.deck);
            if !given.chain(&decks).all(|deck| trial.space.is_legal(deck)) {
                return Ok(None);
            }
            trial.practise(&decks)?;
            trial.pilot = lab.entry.adapting(&trial.pilot, "never", &self.rules)?;
            let mut shares = Shares::default();
            shares.play(trial, &decks[..1], &decks[1..], trial.games(TRIAL).max(1000))?;
            Ok(Some(shares.of(&aim.deck, trial.confidence()).value))
        })
    }

    /// Of the changes that bring the deck level, the smallest. If none does, the one that comes nearest. A change after
    /// which the deck is beaten would be a ban, and is never made.
    fn best_step(&self, lab: Lab, panel: &Panel, aim: &Aim, before: f64) -> Result<Option<Step>> {
        let (level, mut all) = (EVEN + SCALE.leeway() / 2.0, Vec::new());
        for (option, way) in aim.cards.iter().flat_map(|&card| self.numbers(&lab, card)) {
            let today = lab.rules.get(&option).number().unwrap_or_default();
            let value = |rules: &Settings| rules.get(&option).number().unwrap_or_default();
            let moved = |steps: i64| {
                let rules = stepped(&lab.entry.spec, lab.rules, &option, way * steps);
                rules.filter(|rules| steps <= MOST_STEPS && value(rules) * today >= 0.0)
            };
            let is_level = |steps| {
                let Some(rules) = moved(steps) else { return Ok(None) };
                let Some(share) = self.share(lab, panel, aim, &rules)? else { return Ok(None) };
                let size = (value(&rules) - today).abs() / today.abs().max(1.0);
                all.push(Step { option: option.clone(), rules, share, size });
                Ok(Some(share <= level))
            };
            crossing(|steps| moved(steps).is_some(), is_level)?;
        }
        all.retain(|step| {
            (EVEN - SCALE.leeway()..before - SCALE.leeway() / 2.0).contains(&step.share)
        });
        let merit = |step: &Step| {
            (step.share > level, if step.share > level { step.share } else { step.size })
        };
        let by_merit = |one: &Step, other: &Step| merit(one).partial_cmp(&merit(other));
        Ok(all.into_iter().min_by(|one, other| by_merit(one, other).expect("they are numbers")))
    }

    fn change_once(
        &self,
        lab: Lab,
        panel: &Panel,
        found: &Metagame,
    ) -> Result<Option<(Change, Settings, Metagame)>> {
        let Some(aim) = aim(found) else { return Ok(None) };
        lab.executor.progress.doing("Trying other numbers");
        let Some(before) = self.share(lab, panel, &aim, lab.rules)? else { return Ok(None) };
        let Some(Step { option, rules, share, .. }) = self.best_step(lab, panel, &aim, before)?
        else {
            return Ok(None);
        };
        let player = lab.entry.adapting(&panel.player, "fully", &self.rules)?;
        let (panel, known) = (
            Panel { player, strength: None, ..panel.clone() },
            found.decks.iter().map(|one| one.deck.clone()),
        );
        let after = self.metagame(lab.under(&rules), &panel, PART, &Vec::from_iter(known))?;
        lab.executor.go_on()?;
        let [from, to] = [lab.rules, &rules].map(|rules| rules.get(&option).clone());
        Ok(Some((Change { option, from, to, before, after: share }, rules, after)))
    }

    /// After an interrupt, it has the changes whose search had ended.
    pub(super) fn fix(&self, lab: Lab, panel: &Panel, today: &Metagame) -> Result<Fix> {
        let mut fix = Fix { rules: self.rules.clone(), changes: Vec::new(), after: None };
        for round in 0..self.most_changes.unwrap_or(MOST_CHANGES) {
            let sampling = Sampling {
                seed: Stream::CONFIRMING.nth(round).of(self.sampling.seed),
                ..self.sampling
            };
            match self.change_once(
                lab.with(sampling).under(&fix.rules),
                panel,
                fix.after.as_ref().unwrap_or(today),
            ) {
                Ok(Some((change, rules, after))) => {
                    fix.changes.push(change);
                    (fix.rules, fix.after) = (rules, Some(after));
                }
                Err(error) if error.kind != Kind::Interrupted => return Err(error),
                _ => break,
            }
        }
        Ok(fix)
    }
}

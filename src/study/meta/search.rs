//! The double oracle: from a survey of random decks, to a league that no reply gains on.

use super::league::League;
use super::model::Model;
use super::reply::{Reply, varied};
use super::result::SETTLED;
use super::tables::{DeckLab, EVEN, Shares};
use crate::error::{Error, Result};
use crate::game::decks::Deck;
use crate::stats::Confidence;

/// The parts of the budget for the survey, and for all rounds.
const SURVEY: f64 = 0.08;
const ROUNDS: f64 = 0.44;
/// The parts of a round for its search, for the fresh games of what that finds, and for the league.
const OF_A_ROUND: [f64; 3] = [0.6, 0.12, 0.28];
/// The survey gives each deck so many games, unless that would take fewer or more decks than these.
const SURVEYING: (u64, u64, u64) = (16, 50, 12_000);
/// So many of its best decks start the league.
const FIRST_DECKS: usize = 3;
const LEAGUE: usize = 14;
/// The last rounds look only for other archetypes, as a reply to a good deck is mostly much the same deck.
const FOR_OTHER_ARCHETYPES: usize = 2;
/// The other rounds end once so many in a row have gained nothing.
const PATIENCE: usize = 2;

/// The most, with this part of the usual budget.
pub fn rounds(part: f64) -> usize {
    if part < 0.5 { 5 } else { 9 }
}

/// Random decks against each other show what each card does, and which pairs do more.
fn survey(lab: &mut DeckLab, known: &[Deck]) -> Result<Model> {
    let (mut model, games) = (Model::new(&lab.space), lab.games(SURVEY));
    let count = (games / SURVEYING.0).clamp(SURVEYING.1, SURVEYING.2) as usize;
    let decks = [known, &lab.space.sample(known, count, &mut lab.rng)].concat();
    if decks.is_empty() {
        return Err(Error::input("no random deck is legal under these rules")
            .fix("give a legal deck in `lists`."));
    }
    let rivals = Vec::from_iter(decks.iter().rev().take(SURVEYING.1 as usize * 4).cloned());
    model.try_out(lab, &decks, &rivals, games)?;
    Ok(model)
}

/// It starts from the given decks and the `known` ones, as far as those are legal.
pub fn double_oracle(lab: &mut DeckLab, known: &[Deck], rounds: usize) -> Result<(League, Model)> {
    let given = lab.space.spec.given.iter().map(|list| &list.deck);
    let known = Vec::from_iter(given.chain(known).filter(|deck| lab.space.is_legal(deck)).cloned());
    let mut model = survey(lab, &known)?;
    let best = varied(lab.space.spec, model.ranked(model.tried()), FIRST_DECKS);
    let mut league = League::of(model.ranked(&known).into_iter().take(LEAGUE).cloned().chain(best));
    let [searching, confirming, meeting] =
        OF_A_ROUND.map(|part| lab.games(part * ROUNDS / rounds as f64));
    league.meet_among(lab, &league.decks.clone(), meeting)?;
    let (mut calm, mut rounds_left) = (0, rounds);
    while rounds_left > 0 {
        lab.doing("Looking for a deck that beats the mix");
        let mix = league.mix();
        let unlike = if rounds_left <= FOR_OTHER_ARCHETYPES {
            League::of(mix.clone()).decks
        } else {
            Vec::new()
        };
        let replies = Reply { mix: &mix, known: &league.decks, unlike: &unlike, games: searching }
            .find(lab, &mut model)?;
        let mut fresh = Shares::default();
        if !replies.is_empty() {
            let mut practised = League::of(mix.clone());
            practised.decks.extend([&replies[..], &replies].concat());
            lab.practise(&practised.decks)?;
            fresh.play(lab, &replies, &mix, confirming)?;
            league.add(replies.clone());
            league.meet(lab, [&replies, &league.decks.clone()], meeting / 2)?;
        }
        league.meet_among(lab, &league.contenders(), meeting / 2)?;
        league.prune(lab.space.spec, LEAGUE);
        let gains =
            replies.iter().any(|deck| fresh.of(deck, Confidence::USUAL).value > EVEN + SETTLED);
        calm = if gains { 0 } else { calm + 1 };
        rounds_left -= 1;
        if calm >= PATIENCE {
            rounds_left = rounds_left.min(FOR_OTHER_ARCHETYPES);
        }
    }
    Ok((league, model))
}

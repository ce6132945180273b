//! A plan that any player can follow: it takes some subjects whenever it can, for a time, and never takes others.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Among, Takes};
use crate::error::Result;
use crate::game::{Chance, Features, GameSpec, Sampler, Scores, Seat, Settings};
use crate::input::names;
use crate::players::{Decision, Playbook, Reader, Strategy};

/// As it is typed. Each name is that of a [`Selection`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub takes: Vec<String>,
    /// The turns of the game, by all seats, for which it takes them. With none, it always does.
    pub until: Option<u32>,
    pub shuns: Vec<String>,
    /// A learned player follows it with no training for it.
    pub is_unpractised: bool,
}

/// A card, an answer, or the cards that have something in common in their sheet.
#[derive(Debug, Clone)]
pub struct Selection {
    pub name: String,
    pub title: String,
    pub subjects: Vec<usize>,
}

/// A plan, for one game.
#[derive(Clone)]
pub struct PlanFilter {
    takes: Arc<Takes>,
    wanted: Vec<usize>,
    until: u32,
    shunned: Vec<usize>,
}

/// A player who follows a plan, and is asked a step at a time.
pub struct Following<S> {
    pub plan: PlanFilter,
    pub player: S,
    pub seats: usize,
}

/// The same for a player who is asked from within a game.
pub struct FollowingReader {
    pub plan: PlanFilter,
    pub player: Rc<RefCell<dyn Reader>>,
}

impl Plan {
    pub fn is_empty(&self) -> bool {
        self.takes.is_empty() && self.shuns.is_empty()
    }

    /// Its parts as a player's `KEY=VALUE`.
    pub fn assignments(&self) -> Vec<String> {
        let list = |key: &str, names: &[String]| {
            (!names.is_empty()).then(|| format!("{key}={}", names.join("+")))
        };
        let parts = [
            list("takes", &self.takes),
            self.until.map(|until| format!("until={until}")),
            list("shuns", &self.shuns),
            self.is_unpractised.then(|| "practised=false".into()),
        ];
        parts.into_iter().flatten().collect()
    }

    pub fn filter(
        &self,
        takes: Arc<Takes>,
        spec: &GameSpec,
        rules: &Settings,
    ) -> Result<PlanFilter> {
        let all = takes.selections(spec, rules);
        let lacks = format!("{} has no card, kind of card or answer called", spec.name);
        let subjects = |typed: &[String]| -> Result<Vec<usize>> {
            let mut subjects = Vec::new();
            for typed in typed {
                let names = all.iter().map(|selection| selection.name.as_str());
                subjects.extend(&all[names::find(&names::word(typed), names, &lacks)?].subjects);
            }
            Ok(subjects)
        };
        let (wanted, shunned) = (subjects(&self.takes)?, subjects(&self.shuns)?);
        Ok(PlanFilter { takes, wanted, until: self.until.unwrap_or(u32::MAX), shunned })
    }
}

impl Takes {
    /// One for each subject in its order, and then one for each group of cards. No two have the same name.
    pub fn selections(&self, spec: &GameSpec, rules: &Settings) -> Vec<Selection> {
        let cards = spec.cards();
        let mut all: Vec<Selection> = Vec::new();
        let is_free =
            |all: &[Selection], name: &str| all.iter().all(|one| !names::same(&one.name, name));
        let of_cards = cards.iter().map(|card| (&card.name, &card.title, "card"));
        let of_answers = self.answers.iter().map(|one| (&one.name, &one.name, &*one.question));
        for (subject, (name, title, question)) in of_cards.chain(of_answers).enumerate() {
            let in_full = names::word(&format!("{question} {name}"));
            let name = [names::word(name), in_full.clone()]
                .into_iter()
                .find(|name| !name.is_empty() && is_free(&all, name))
                .unwrap_or(format!("{in_full}_{subject}"));
            all.push(Selection { name, title: title.clone(), subjects: vec![subject] });
        }
        let mut groups: Vec<Selection> = Vec::new();
        for (subject, card) in cards.iter().enumerate() {
            let Some(row) = &card.row else { continue };
            let has = |option: &String| rules.get(option).number().is_some_and(|has| has > 0.0);
            let numbers = row.numbers.iter().filter(|cell| {
                cell.is_read && !card.prices.contains(&cell.option) && has(&cell.option)
            });
            let by_number =
                numbers.map(|cell| (&cell.column, format!("cards with {}", cell.column)));
            let by_kind = row.kinds.iter().map(|kind| (kind, format!("{kind} cards")));
            for (text, title) in by_kind.chain(by_number) {
                let name = names::word(text);
                match groups.iter_mut().find(|group| group.name == name) {
                    Some(group) if group.subjects.contains(&subject) => {}
                    Some(group) => group.subjects.push(subject),
                    None => groups.push(Selection { name, title, subjects: vec![subject] }),
                }
            }
        }
        for group in groups {
            if (2..cards.len()).contains(&group.subjects.len())
                && !group.name.is_empty()
                && is_free(&all, &group.name)
            {
                all.push(group);
            }
        }
        all
    }
}

impl PlanFilter {
    /// The places of the moves that keep to the plan, or of all if none does.
    fn allowed(&self, features: &Features, turn: u32) -> Vec<usize> {
        let mut taken = Vec::new();
        self.takes.list(features, &mut taken);
        let takes_any = |place: usize, subjects: &[usize]| {
            taken.iter().any(|taken| taken.0 == place && subjects.contains(&taken.1))
        };
        let mut allowed = Vec::from_iter(0..features.ends.len());
        let mut narrow = |keeps: &dyn Fn(usize) -> bool| {
            if allowed.iter().any(|&place| keeps(place)) {
                allowed.retain(|&place| keeps(place));
            }
        };
        narrow(&|place| !takes_any(place, &self.shunned));
        narrow(&|place| turn < self.until && takes_any(place, &self.wanted));
        allowed
    }
}

impl<G: Playbook, S: Strategy<G>> Strategy<G> for Following<S> {
    fn choose(&self, mut decision: Decision<G>, rng: &mut impl Chance) -> G::Move {
        let moves = decision.moves().to_vec();
        self.choose_among(decision, &moves, rng)
    }

    #[inline(never)]
    fn choose_among(
        &self,
        mut decision: Decision<G>,
        allowed: &[G::Move],
        rng: &mut impl Chance,
    ) -> G::Move {
        let (game, state, seat, turn) =
            (decision.game, decision.state, decision.seat, decision.turn);
        let (moves, mut features) = (decision.moves(), Features::default());
        let open =
            Vec::from_iter((0..moves.len()).filter(|&place| allowed.contains(&moves[place])));
        features.start(seat, self.seats);
        game.features(state, seat, moves, &mut features);
        let kept = features.among(&open, |features| self.plan.allowed(features, turn));
        match &Vec::from_iter(kept.into_iter().map(|place| open[place]))[..] {
            &[only] => moves[only],
            places => Among { player: &self.player, places }.choose(decision, rng),
        }
    }

    fn reads_guesses(&self) -> bool {
        self.player.reads_guesses()
    }
}

impl Reader for FollowingReader {
    fn start_game(&mut self) {
        self.player.borrow_mut().start_game();
    }

    fn wants_scores(&self) -> bool {
        self.player.borrow().wants_scores()
    }

    fn note_scores(&mut self, scores: &Scores) {
        self.player.borrow_mut().note_scores(scores);
    }

    fn looks_ahead(&self, seat: Seat) -> bool {
        self.player.borrow().looks_ahead(seat)
    }

    fn choose(&mut self, seat: Seat, features: &mut Features, luck: &mut Sampler) -> usize {
        let mut player = self.player.borrow_mut();
        match &self.plan.allowed(features, features.turn)[..] {
            &[only] => only,
            places => {
                places[features.among(places, |features| player.choose(seat, features, luck))]
            }
        }
    }
}

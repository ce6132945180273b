//! Polydi Brawler, level 3: turns make rounds, rounds make duels, and duels make matches.

mod spec;
#[cfg(test)]
mod tests;

use std::convert::Infallible;

use super::counted;
use crate::game::{
    Chance, Determinize, Game, GameSpec, Narration, Next, Observer, Outcome, PlayerConfig,
    Rulebook, Scores, Seat, Seats, Settings, SolverHints, Turn, scores_of,
};
use crate::players::{Playbook, Random};
use spec::{CAGED, DUEL, FREED, KNOCKED_OUT, MATCH, ROUND, SYMBOL, TIE_BREAK};

/// As many as the rules seat.
const MAX_PLAYERS: usize = 6;

pub struct Polydi {
    players: usize,
    dice: u32,
    length: Length,
    duel_points: u32,
    matches_to_win: u32,
    numbers: u32,
    plus_faces: u32,
    minus_faces: u32,
    symbol_faces: u32,
    dice_to_win: Option<u32>,
    lead_rotates: bool,
}

/// What must be won to end play.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Length {
    Duel,
    Match,
    Game,
}

enum Face {
    Number(u32),
    Plus,
    Minus,
    Symbol,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct State {
    dice: [u32; MAX_PLAYERS],
    cage: u32,
    points: [u32; MAX_PLAYERS],
    matches: [u32; MAX_PLAYERS],
    /// The results of this round or tie-break: 0 for none.
    results: [u32; MAX_PLAYERS],
    /// Those who have dice, and those of them who have yet to take this turn.
    still_in: Seats,
    waiting: Seats,
    lead: Seat,
    winner: Option<Seat>,
}

impl Polydi {
    #[inline(always)]
    fn roll(&self, chance: &mut impl Chance) -> Face {
        let face =
            chance.below(self.numbers + self.plus_faces + self.minus_faces + self.symbol_faces);
        match face.checked_sub(self.numbers) {
            None => Face::Number(face + 1),
            Some(other) if other < self.plus_faces => Face::Plus,
            Some(other) if other < self.plus_faces + self.minus_faces => Face::Minus,
            Some(_) => Face::Symbol,
        }
    }

    /// Rolls until a number comes, or the roller or all the others are out of dice.
    #[inline(always)]
    fn take_turn(
        &self,
        state: &mut State,
        roller: Seat,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) {
        let mut bonus = 0;
        while state.still_in.contains(roller) && state.still_in.only().is_none() {
            match self.roll(chance) {
                Face::Number(number) => {
                    state.results[roller.index()] = number + bonus;
                    return observer.tell(|| match bonus {
                        0 => format!("{roller} rolls {number}."),
                        _ => format!(
                            "{roller} rolls {number}, and with the bonus has {}.",
                            number + bonus
                        ),
                    });
                }
                Face::Plus => {
                    bonus += 1;
                    observer.tell(|| format!("{roller} rolls a plus: the bonus is {bonus}."));
                    state.take_from_cage(roller, 1, observer);
                }
                Face::Minus => {
                    state.cage += 1;
                    observer.count(CAGED, 1);
                    observer
                        .tell(|| format!("{roller} rolls a minus: the die goes into the cage."));
                    state.lose_die(roller, observer);
                }
                Face::Symbol => {
                    observer.count(SYMBOL, 1);
                    observer.tell(|| format!("{roller} rolls the Polydi symbol."));
                    state.take_from_others(roller, observer);
                    state.take_from_cage(roller, 1, observer);
                }
            }
        }
    }

    /// The highest result scores its margin over the second. A tie for the highest is played off.
    #[inline(always)]
    fn score_round(&self, state: &mut State, observer: &mut impl Observer) {
        let results = std::mem::take(&mut state.results);
        let (mut highest, mut second) = (0, 0);
        for &result in &results[..self.players] {
            (highest, second) = (highest.max(result), second.max(highest.min(result)));
        }
        let top: Seats = state
            .still_in
            .iter()
            .filter(|seat| highest > 0 && results[seat.index()] == highest)
            .collect();
        if highest > 0 && highest == second {
            observer.count(TIE_BREAK, 1);
            observer.tell(|| {
                format!("{highest} is tied for highest, so those who have it roll again.")
            });
            state.waiting = top;
            return;
        }
        observer.count(ROUND, 1);
        let Some(scorer) = top.only() else {
            observer.tell(|| "Nobody with a result is left, so nobody scores.".into());
            return self.start_round(state, Seat(state.lead.0 + 1));
        };
        state.points[scorer.index()] += highest - second;
        let points = state.points[scorer.index()];
        observer.tell(|| {
            format!(
                "{scorer} scores {highest} − {second} = {}, and has {}.",
                highest - second,
                counted(points, "point")
            )
        });
        if points >= self.duel_points {
            self.win_duel(state, scorer, observer);
        } else {
            self.start_round(state, Seat(state.lead.0 + 1));
        }
    }

    /// The first seat from `lead` on that has dice leads.
    #[inline(always)]
    fn start_round(&self, state: &mut State, lead: Seat) {
        state.lead = state.still_in.first_from(if self.lead_rotates { lead } else { Seat::FIRST });
        state.waiting = state.still_in;
    }

    fn win_duel(&self, state: &mut State, winner: Seat, observer: &mut impl Observer) {
        observer.count(DUEL, 1);
        observer.tell(|| format!("{winner} wins the duel."));
        if self.length == Length::Duel {
            state.winner = Some(winner);
            return;
        }
        state.take_from_cage(winner, state.cage, observer);
        state.take_from_others(winner, observer);
        if state.still_in.only().is_some()
            || self.dice_to_win.is_some_and(|enough| state.dice[winner.index()] >= enough)
        {
            return self.win_match(state, winner, observer);
        }
        (state.points, state.results) = Default::default();
        self.start_round(state, Seat(state.lead.0 + 1));
    }

    fn win_match(&self, state: &mut State, winner: Seat, observer: &mut impl Observer) {
        state.matches[winner.index()] += 1;
        let won = state.matches[winner.index()];
        observer.count(MATCH, 1);
        observer.tell(|| format!("{winner} wins the match, and has won {won} in all."));
        if self.length == Length::Match || won >= self.matches_to_win {
            state.winner = Some(winner);
            return;
        }
        *state = self.new_match(state.matches);
        observer.tell(|| format!("A new match begins, and {} leads.", state.lead));
    }

    fn new_match(&self, matches: [u32; MAX_PLAYERS]) -> State {
        let mut state =
            State { matches, still_in: Seat::all(self.players).collect(), ..State::default() };
        state.dice[..self.players].fill(self.dice);
        self.start_round(
            &mut state,
            Seat((matches.iter().sum::<u32>() % self.players as u32) as u8),
        );
        state
    }
}

impl State {
    fn take_from_cage(&mut self, taker: Seat, most: u32, observer: &mut impl Observer) {
        let freed = most.min(self.cage);
        if freed > 0 {
            self.cage -= freed;
            self.dice[taker.index()] += freed;
            observer.count(FREED, freed);
            observer.tell(|| {
                format!(
                    "{taker} takes {freed} from the cage, and has {}.",
                    dice(self.dice[taker.index()])
                )
            });
        }
    }

    fn take_from_others(&mut self, taker: Seat, observer: &mut impl Observer) {
        for other in self.still_in.without(taker).iter() {
            self.dice[taker.index()] += 1;
            observer.tell(|| {
                format!("{taker} takes a die from {other}, and has {}.", self.dice[taker.index()])
            });
            self.lose_die(other, observer);
        }
    }

    /// A player with no dice is out of the match, and their result is void.
    fn lose_die(&mut self, loser: Seat, observer: &mut impl Observer) {
        self.dice[loser.index()] -= 1;
        let left = self.dice[loser.index()];
        if left > 0 {
            return observer.tell(|| format!("{loser} has {} left.", dice(left)));
        }
        (self.still_in, self.waiting) = (self.still_in.without(loser), self.waiting.without(loser));
        self.results[loser.index()] = 0;
        observer.count(KNOCKED_OUT, 1);
        observer.tell(|| format!("{loser} has no dice, and is out of the match."));
    }
}

fn dice(count: u32) -> String {
    format!("{count} {}", if count == 1 { "die" } else { "dice" })
}

impl Rulebook for Polydi {
    fn spec() -> GameSpec {
        spec::spec()
    }

    fn seats(rules: &Settings) -> usize {
        rules.whole("players") as usize
    }

    fn new(rules: &Settings, _configs: &[PlayerConfig]) -> Self {
        Self {
            players: Self::seats(rules),
            dice: rules.whole("dice"),
            length: match rules.word("play") {
                "duel" => Length::Duel,
                "match" => Length::Match,
                _ => Length::Game,
            },
            duel_points: rules.whole("duel_points"),
            matches_to_win: rules.whole("matches_to_win"),
            numbers: rules.whole("numbers"),
            plus_faces: rules.whole("plus_faces"),
            minus_faces: rules.whole("minus_faces"),
            symbol_faces: rules.whole("symbol_faces"),
            dice_to_win: rules.limit("dice_to_win"),
            lead_rotates: rules.word("lead") == "rotates",
        }
    }
}

impl Game for Polydi {
    type State = State;
    type Move = Infallible;

    fn start(&self) -> State {
        self.new_match([0; MAX_PLAYERS])
    }

    #[inline(always)]
    fn next(&self, state: &State) -> Next {
        state.winner.map_or(Next::Automatic, |winner| Next::Over(Outcome::win(winner)))
    }

    fn moves(&self, _state: &State, _seat: Seat, _moves: &mut Vec<Infallible>) {}

    fn play(
        &self,
        _state: &mut State,
        chosen: Infallible,
        _chance: &mut impl Chance,
        _observer: &mut impl Observer,
    ) -> Turn {
        match chosen {}
    }

    #[inline(always)]
    fn advance(
        &self,
        state: &mut State,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn {
        let roller = state.waiting.first_from(state.lead);
        state.waiting = state.waiting.without(roller);
        self.take_turn(state, roller, chance, observer);
        if let Some(last) = state.still_in.only() {
            self.win_duel(state, last, observer);
        } else if state.waiting.is_empty() {
            self.score_round(state, observer);
        }
        Turn::Ends
    }

    fn scores(&self, state: &State) -> Option<Scores> {
        Some(scores_of(if self.length == Length::Duel { state.points } else { state.matches }))
    }
}

impl Determinize for Polydi {}

impl Narration for Polydi {}

impl SolverHints for Polydi {
    fn keys(&self) -> Result<u64, String> {
        Err("one turn can take any number of rolls, and its bonus has no bound".into())
    }
}

impl Playbook for Polydi {
    type Strategy = Random;

    fn strategy(&self, _name: &str, _parameters: &Settings) -> Random {
        Random
    }
}

//! One step of a scripted game: the setup, a call of `play`, or a `turn` up to its next question.

use std::rc::Rc;

use mlua::{Table, Value};
use serde_json::Value as Json;

use super::digest;
use super::game::Scripted;
use super::history::{Detail, Entry, Look};
use super::json::to_json;
use super::layout::row_named;
use super::piles::Tabletop;
use super::state::{Move, State, TurnSoFar};
use crate::game::{Digest, Narration, Next, Observer, Seat, Seats, Turn, Unobserved};
use crate::input::source::printable;

/// As in the driver.
const MAX_STEPS_IN_A_TURN: u32 = 100_000;

/// The winners, the seats that are to choose, and if that is one seat, how many moves it has.
pub(super) type Status = (Option<u16>, u16, Option<u32>);

/// What the script did in a step.
struct Stepped {
    told: Option<Vec<Table>>,
    ends_turn: bool,
    draws: Vec<u32>,
    trace: Digest,
    /// The face and the sides of each die, if anybody listens.
    rolls: Vec<[u32; 2]>,
}

/// An answer in words.
struct Choice {
    seat: Seat,
    sentence: String,
    /// What a sentence of the script's must name beside the seat, to stand for this one.
    parts: Vec<String>,
    /// `None` if all see it.
    hearers: Option<Seats>,
}

impl Scripted {
    pub(super) fn step(
        &self,
        state: &mut State,
        answers: &[Move],
        below: &mut dyn FnMut(u32) -> u32,
        observer: &mut impl Observer,
    ) -> Turn {
        self.prepare_turn(state);
        let is_listening = observer.is_listening();
        let choices = if is_listening { self.choices_in_words(state, answers) } else { Vec::new() };
        let is_the_setup = state.slot.is_none();
        let Stepped { told, ends_turn, draws, trace, mut rolls } =
            self.run_script(state, answers, below, observer);
        // The setup's chance mostly lays out the table, which shows what came of it.
        rolls.retain(|&[_, sides]| sides > 1 && !is_the_setup);
        if let Some(told) = told {
            self.narrate(state, &told, choices, rolls, observer);
        }

        state.turn = state.turn.take().filter(|_| !ends_turn);
        if let Some(turn) = state.turn.as_mut().map(Rc::make_mut) {
            let places = answers.iter().map(|answer| answer.place.into());
            turn.trace = places.fold(turn.trace, Digest::with).then(trace);
            turn.steps.push((answers.to_vec(), draws));
        }
        if state.table.history.detail >= Detail::Keys {
            self.note_table(state);
        }
        state.steps_in_turn = if ends_turn { 0 } else { state.steps_in_turn + 1 };
        if state.steps_in_turn > MAX_STEPS_IN_A_TURN {
            let cause = if self.script.has_turn {
                "a turn never ends: it has asked 100,000 times"
            } else {
                "a turn never ends: play must call end_turn or win"
            };
            state.machine().unless_failed::<()>(Err(mlua::Error::runtime(cause)));
        }
        if ends_turn { Turn::Ends } else { Turn::Continues }
    }

    /// Keeps the start of a `turn`, or gives a copy of one in progress a turn of its own.
    fn prepare_turn(&self, state: &mut State) {
        let Some(slot) = state.slot.as_ref().filter(|_| self.script.has_turn) else { return };
        if state.next != Next::Automatic {
            if Rc::strong_count(slot) > 1 {
                let turn = state.turn.as_ref().expect("a playout is never copied");
                state.slot = self.replayed(&turn.start, &turn.steps, Detail::Nothing).slot;
            }
        } else if !state.is_playout {
            let start = Rc::new(State { origin: None, ..state.clone() });
            let mut hidden = state.table.piles.hidden_sizes(self.configs.len());
            if hidden.all(|size| size == 0) && !self.script.code.uses("join") {
                state.origin = Some(start.clone());
            }
            state.turn =
                Some(Rc::new(TurnSoFar { start, steps: Vec::new(), trace: Digest::default() }));
        }
    }

    /// The position after these steps of a turn. No guide has a say in it.
    pub(super) fn replayed(
        &self,
        start: &State,
        steps: &[(Vec<Move>, Vec<u32>)],
        detail: Detail,
    ) -> State {
        let mut state = State { is_playout: true, ..start.clone() };
        state.table.history.detail = detail;
        for (answers, draws) in steps {
            let mut draws = draws.iter();
            let mut draw = |_| *draws.next().expect("the same steps make the same draws");
            self.run_script(&mut state, answers, &mut draw, &mut Unobserved);
        }
        state
    }

    fn run_script(
        &self,
        state: &mut State,
        answers: &[Move],
        below: &mut dyn FnMut(u32) -> u32,
        observer: &mut impl Observer,
    ) -> Stepped {
        let machine = self.machine();
        let from = state.slot.as_ref().map_or(0, |slot| slot.number);
        let is_shared = state.slot.as_ref().is_none_or(|slot| Rc::strong_count(slot) > 1);
        let new = is_shared.then(|| machine.slot());
        let to = new.as_ref().map_or(from, |slot| slot.number);
        let answer = match (state.next, answers) {
            (Next::Simultaneous(_), _) => {
                let places = answers.iter().map(|answer| (answer.seat.0 + 1, answer.place + 1));
                Value::Table(machine.unless_failed(machine.sandbox.lua.create_table_from(places)))
            }
            (_, [answer]) => Value::Number(f64::from(answer.place + 1)),
            _ => Value::Nil,
        };
        let (is_listening, is_kept) = (observer.is_listening(), state.table.history.is_kept());
        let dealer = &machine.sandbox.dealer;
        machine.lay_out(std::mem::take(&mut state.table));
        let arguments = (from, to, answer, is_listening, is_kept);
        dealer.borrow_mut().rolls_to_tell = is_listening.then(Vec::new);
        let stepped = machine.sandbox.call(&machine.step, arguments, Some(below));
        let rolls = dealer.borrow_mut().rolls_to_tell.take().unwrap_or_default();
        let (draws, trace) = dealer.borrow_mut().take_draws();
        let (told, ends_turn, winners, choosers, moves) = machine.unless_failed(stepped);
        state.table = machine.lay_out(Tabletop::default());
        state.slot = new.map(Rc::new).or(state.slot.take());
        self.take_status(state, (winners, choosers, moves));
        machine.report(observer);
        Stepped { told, ends_turn, draws, trace, rolls }
    }

    pub(super) fn take_status(&self, state: &mut State, (winners, choosers, moves): Status) {
        let choosers = Seats::of_bits(choosers);
        state.moves = moves.unwrap_or(0);
        state.next = match (winners, choosers.only().filter(|_| moves.is_some())) {
            (Some(winners), _) => Next::Over(self.outcome(state, Seats::of_bits(winners))),
            (None, Some(chooser)) => Next::Choice(chooser),
            _ if choosers.is_empty() => Next::Automatic,
            _ => Next::Simultaneous(choosers),
        };
    }

    /// Adds the table as it stands to the history, and the choice that each mover has.
    fn note_table(&self, state: &mut State) {
        let glance = state.glance();
        let history = &state.table.history;
        let in_full = (history.has_rolls && history.detail == Detail::Guesses).then(|| {
            let (shared, factions) =
                (state.peek(|words| &words.state), state.peek(|words| &words.factions));
            let parts = [("state", shared), ("factions", factions)];
            Rc::new(Json::from_iter(parts.map(|(name, part)| (name, to_json(part).ok()))))
        });
        let look = |digest| Look { digest, in_full: in_full.clone() };
        let movers = state.next.movers();
        // That a secret question is put at all may be a secret.
        let is_open = movers.is_empty() || !state.peek(|words| &words.is_secret).is_true();
        let question = digest::of_move(state.peek(|words| &words.question));
        let asked = movers.iter().map(|seat| {
            let start = glance.then(question).with(state.mover());
            let choice = state.digests_of_moves(seat).into_iter().fold(start, Digest::then);
            (Entry::Asked(look(choice)), Seats::from_iter([seat]))
        });
        let entries = Vec::from_iter(
            is_open.then_some((Entry::Glance(look(glance)), Seats::ANY)).into_iter().chain(asked),
        );
        let machine = self.machine();
        machine.lay_out(std::mem::take(&mut state.table));
        for (entry, seen_by) in entries {
            machine.sandbox.dealer.borrow_mut().note(entry, seen_by);
        }
        state.table = machine.lay_out(Tabletop::default());
    }

    fn choices_in_words(&self, state: &State, answers: &[Move]) -> Vec<Choice> {
        let in_words = |&answer: &Move| {
            let asked = state.question().map(|question| format!(" ({question})"));
            let sentence = format!(
                "{} chooses {}{}.",
                answer.seat,
                self.in_words(state, answer),
                asked.unwrap_or_default()
            );
            let is_secret = state.is_secret() && self.secrets().has_history;
            Choice {
                seat: answer.seat,
                sentence,
                parts: self.parts_of(state, answer),
                hearers: is_secret.then(|| Seats::from_iter([answer.seat])),
            }
        };
        // A lone pass is left out. A lone card is told, as the seats would see it played.
        let is_a_choice = |answer: &&Move| {
            let is_a_word = |part: &String| {
                row_named(&self.script.spec, part).is_none()
                    && !part.contains(|letter: char| letter.is_ascii_digit())
            };
            state.offer(answer.seat).list().nth(1).is_some()
                || !self.parts_of(state, **answer).iter().all(is_a_word)
        };
        answers.iter().filter(is_a_choice).map(in_words).collect()
    }

    /// A choice that the script does not tell to all is told for it, and so are the rolls of a silent step.
    fn narrate(
        &self,
        state: &State,
        told: &[Table],
        choices: Vec<Choice>,
        rolls: Vec<[u32; 2]>,
        observer: &mut impl Observer,
    ) {
        let read = |told: &Table| {
            let text = printable(&told.raw_get::<mlua::LuaString>("text")?.to_string_lossy());
            let hearers = told.raw_get::<Option<u16>>("hearers")?.map(Seats::of_bits);
            Ok((text, hearers, told.raw_get::<bool>("is_aside")?))
        };
        let told: Vec<_> = state.machine().unless_failed(told.iter().map(read).collect());
        let for_all =
            || told.iter().filter(|(_, hearers, is_aside)| hearers.is_none() && !is_aside);
        let is_told = |choice: &Choice| {
            let words = |text: &str| {
                text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), " ")
            };
            let (seat, parts) = (format!(" {} ", choice.seat.0 + 1), &choice.parts);
            for_all().map(|(text, ..)| format!(" {} ", words(text))).any(|text| {
                let names = |part: &String| text.contains(&format!(" {}", words(part)));
                !self.script.has_turn || (text.contains(&seat) && parts.iter().all(names))
            })
        };
        let untold = choices.into_iter().filter(|choice| !is_told(choice));
        let mut sentences = Vec::from_iter(untold.map(|choice| (choice.sentence, choice.hearers)));
        let secrets = self.secrets();
        if for_all().next().is_none() && !rolls.is_empty() && !secrets.hides_information {
            let hearers = secrets.has_history.then(Seats::default);
            let rolls =
                Vec::from_iter(rolls.iter().map(|[face, sides]| format!("{face} on a d{sides}")));
            sentences.push((format!("The dice show {}.", rolls.join(", ")), hearers));
        }
        sentences.extend(told.into_iter().map(|(text, hearers, _)| (text, hearers)));
        for (sentence, hearers) in sentences {
            let sentence = self.with_titles(&sentence);
            match hearers {
                Some(hearers) => observer.tell_only(hearers, || sentence),
                None => observer.tell(|| sentence),
            }
        }
    }
}

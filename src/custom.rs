//! A game of your own, in Rust. Implement [`Rules`], and hand it to [`main`] for the whole command line.
//!
//! `examples/dice_race.rs` is a whole program. Everything in such a game is open to every seat.

use std::ffi::OsString;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::marker::PhantomData;
use std::process::ExitCode;
use std::sync::Arc;

use serde::Serialize;

use crate::catalogue::{Catalogue, Entry};
use crate::failure::raise;
use crate::game::{
    self, Chance, Determinize, Digest, Event, EventSpec, Game, GameSpec, ItemSpec, Narration,
    Observer, OptionSpec, Outcome, Register, Seat, Settings, Sitter, SolverHints, Turn, Viewer,
};
use crate::strategy::{Decision, Playbook, Strategy, StrategySpec};
use crate::{Error, Findings};

/// The rules of a game under fixed options. Seats are counted from 0.
pub trait Rules: Sized + Send + Sync + 'static {
    /// Everything that changes in play. Scripts and bots get it as `view.state`.
    type State: Clone + Hash + Serialize;
    /// A move. People, scripts and bots know it by how it displays.
    type Move: Copy + PartialEq + Debug + Display;

    /// The game's name, seats, options, events, items and strategies.
    fn declare() -> Declaration;

    /// Builds the rules.
    fn new(options: &Options) -> Self;

    /// The position before any chance.
    fn start(&self) -> Self::State;

    /// What a position is waiting for.
    fn next(&self, state: &Self::State) -> Next;

    /// Appends the legal moves, at least one, when a choice is next.
    fn moves(&self, state: &Self::State, moves: &mut Vec<Self::Move>);

    /// Makes a legal move or, given none, takes an automatic step. It must depend on nothing but
    /// its arguments, as the solver runs it once for each way that its rolls can go.
    fn play(&self, state: &mut Self::State, chosen: Option<Self::Move>, step: &mut Step);

    /// The move of a declared strategy. The default is the first legal move.
    fn choose(&self, _strategy: &str, _state: &Self::State, moves: &[Self::Move]) -> Self::Move {
        moves[0]
    }
}

/// What a position is waiting for.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Next {
    /// This seat chooses a move.
    Choice(usize),
    /// Nobody decides anything.
    Automatic,
    /// These seats share the win. There may be none.
    Over(Vec<usize>),
}

/// What a game says about itself.
#[derive(Debug)]
pub struct Declaration {
    spec: GameSpec,
    strategies: Vec<StrategySpec>,
}

impl Declaration {
    /// A game with 1 to 6 `seats`, in which a game is unfinished after 1,000 turns.
    pub fn new(name: &str, about: &str, seats: usize) -> Self {
        assert!((1..=game::MAX_SEATS).contains(&seats), "a game has 1 to 6 seats");
        let options = vec![OptionSpec::max_turns(1000, 1_000_000)];
        Self {
            spec: GameSpec {
                name: name.into(),
                about: about.into(),
                seats: (seats, seats),
                options,
                default_games: 500_000,
                ..GameSpec::default()
            },
            strategies: Vec::new(),
        }
    }

    fn with(mut self, option: OptionSpec) -> Self {
        self.spec.options.insert(self.spec.options.len() - 1, option);
        self
    }

    /// Adds an option that is a whole number.
    pub fn number(
        self,
        name: &str,
        default: u32,
        range: std::ops::RangeInclusive<u32>,
        about: &str,
    ) -> Self {
        self.with(OptionSpec::whole(name, default, range.into_inner(), about))
    }

    /// Adds an option that is true or false. `--readings` tries the other value if it `is_reading`.
    pub fn flag(self, name: &str, default: bool, is_reading: bool, about: &str) -> Self {
        let flag = OptionSpec::flag(name, default, about);
        self.with(if is_reading { flag.reading() } else { flag })
    }

    /// Adds something to count with [`Step::count`].
    pub fn event(mut self, name: &str, about: &str) -> Self {
        self.spec.events.extend(EventSpec::list(&[(name, about)]));
        self
    }

    /// Adds an item for `worth`, whose price is the option `price`.
    pub fn item(mut self, name: &str, price: &str) -> Self {
        let currency = ("coin".into(), "coins".into());
        self.spec.items.push(ItemSpec {
            name: name.into(),
            aliases: Vec::new(),
            title: name.into(),
            price: price.into(),
            currency,
            limit: None,
            only_against: None,
        });
        self
    }

    /// Adds a strategy that [`Rules::choose`] plays. The first is the default player.
    pub fn strategy(mut self, name: &str, about: &str) -> Self {
        self.strategies.push(StrategySpec::new(name, about));
        self
    }
}

/// The options in force. Asking for a name that was not declared panics.
#[derive(Debug)]
pub struct Options<'a> {
    spec: &'a GameSpec,
    rules: &'a Settings,
    sitters: &'a [Sitter],
}

impl Options<'_> {
    /// The value of a whole number.
    pub fn number(&self, name: &str) -> u32 {
        self.rules.whole(name)
    }

    /// The value of a flag.
    pub fn flag(&self, name: &str) -> bool {
        self.rules.flag(name)
    }

    /// False if this seat is banned from the item, which must then not be offered to it.
    pub fn may_buy(&self, seat: usize, item: &str) -> bool {
        self.sitters[seat].may_buy(self.spec.item(item).expect("the item is declared"))
    }
}

/// The dice and the score sheet, for one step of a game.
pub struct Step<'a> {
    below: &'a mut dyn FnMut(u32) -> u32,
    note: &'a mut dyn FnMut(Note),
    is_listening: bool,
    turn: Turn,
}

enum Note<'a> {
    Count(&'a str, u32),
    Gain(usize, &'a str),
    Tell(String),
}

impl Step<'_> {
    /// Rolls one die with at least one side, and gives 1 to `sides`.
    pub fn roll(&mut self, sides: u32) -> u32 {
        assert!(sides > 0, "a die has at least one side");
        (self.below)(sides) + 1
    }

    /// Counts a declared event.
    pub fn count(&mut self, event: &str, times: u32) {
        (self.note)(Note::Count(event, times));
    }

    /// Says that a seat has bought a declared item.
    pub fn gain(&mut self, seat: usize, item: &str) {
        (self.note)(Note::Gain(seat, item));
    }

    /// One sentence for a replay. It is only made when someone is listening.
    pub fn tell(&mut self, sentence: impl FnOnce() -> String) {
        if self.is_listening {
            (self.note)(Note::Tell(sentence()));
        }
    }

    /// This step is the last of a turn. A step that ends the game always is.
    pub fn end_turn(&mut self) {
        self.turn = Turn::Ends;
    }
}

/// Runs the `playtest` command line with your game beside the built-in ones.
pub fn main<R: Rules>() -> ExitCode {
    crate::cli::main_with(&catalogue::<R>())
}

/// As [`crate::ask`], with your game beside the built-in ones.
pub fn ask<R: Rules>(
    arguments: impl IntoIterator<Item = impl Into<OsString>>,
) -> Result<Findings, Error> {
    crate::cli::ask_of(&catalogue::<R>(), arguments)
}

fn catalogue<R: Rules>() -> Catalogue {
    let mut catalogue = Catalogue::built_in();
    catalogue.add(|| {
        let Declaration { spec, strategies } = R::declare();
        let (seats, shared) = (spec.seats.0, Arc::new((spec.clone(), Register::default())));
        Entry::new(
            spec,
            strategies,
            move |_| seats,
            move |rules, sitters| Custom {
                rules: R::new(&Options { spec: &shared.0, rules, sitters }),
                shared: shared.clone(),
                sitters: sitters.to_vec(),
            },
        )
    });
    catalogue
}

struct Custom<R> {
    rules: R,
    shared: Arc<(GameSpec, Register)>,
    sitters: Vec<Sitter>,
}

impl<R: Rules> Custom<R> {
    fn step(
        &self,
        state: &mut R::State,
        chosen: Option<R::Move>,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn {
        let (spec, is_listening) = (&self.shared.0, observer.is_listening());
        let mut note = |note: Note| match note {
            Note::Count(name, times) => observer.count(
                Event(
                    spec.events
                        .iter()
                        .position(|event| event.name == name)
                        .expect("the event is declared"),
                ),
                times,
            ),
            Note::Gain(seat, name) => match spec
                .items
                .iter()
                .position(|item| item.name == name)
                .expect("the item is declared")
            {
                item if self.sitters[seat].may_buy(item) => {
                    observer.acquire(Seat(seat as u8), item)
                }
                _ => raise(
                    Error::failure(format!("a seat gains `{name}`, from which it is banned"))
                        .fix("Ask `Options::may_buy` first."),
                ),
            },
            Note::Tell(sentence) => observer.tell(|| sentence),
        };
        let mut step = Step {
            below: &mut |options| chance.below(options),
            note: &mut note,
            is_listening,
            turn: Turn::Continues,
        };
        self.rules.play(state, chosen, &mut step);
        if matches!(self.rules.next(state), Next::Over(_)) { Turn::Ends } else { step.turn }
    }
}

impl<R: Rules> Game for Custom<R> {
    type State = R::State;
    type Move = R::Move;

    fn start(&self) -> R::State {
        self.rules.start()
    }

    fn next(&self, state: &R::State) -> game::Next {
        match self.rules.next(state) {
            Next::Choice(seat) => game::Next::Choice(Seat(seat as u8)),
            Next::Automatic => game::Next::Automatic,
            Next::Over(winners) => {
                game::Next::Over(Outcome::shared(winners.into_iter().map(|seat| Seat(seat as u8))))
            }
        }
    }

    fn moves(&self, state: &R::State, moves: &mut Vec<R::Move>) {
        self.rules.moves(state, moves);
    }

    fn play(
        &self,
        state: &mut R::State,
        chosen: R::Move,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn {
        self.step(state, Some(chosen), chance, observer)
    }

    fn advance(
        &self,
        state: &mut R::State,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn {
        self.step(state, None, chance, observer)
    }

    fn view(&self, state: &R::State, _seat: Seat, viewer: &mut impl Viewer) {
        viewer.data("state", || serde_json::to_value(state).unwrap_or_default());
    }
}

impl<R: Rules> Determinize for Custom<R> {}

impl<R: Rules> Narration for Custom<R> {
    fn describe(&self, state: &R::State, seat: Seat) -> String {
        self.view_as_json(state, seat)["state"].to_string()
    }

    fn name(&self, _state: &R::State, chosen: R::Move) -> String {
        chosen.to_string()
    }
}

impl<R: Rules> SolverHints for Custom<R> {
    fn keys(&self) -> Result<u64, String> {
        Ok(Register::KEYS)
    }

    fn key(&self, state: &R::State) -> u64 {
        let mut digest = Digest::default();
        state.hash(&mut digest);
        self.shared.1.key(digest)
    }
}

struct Named<R>(String, PhantomData<fn() -> R>);

impl<R: Rules> Strategy<Custom<R>> for Named<R> {
    fn choose(&self, mut decision: Decision<Custom<R>>, _luck: &mut impl Chance) -> R::Move {
        let (game, state, moves) = (decision.game, decision.state, decision.moves());
        let chosen = game.rules.choose(&self.0, state, moves);
        if !moves.contains(&chosen) {
            raise(Error::failure(format!("`{}` chose {chosen}, which is not legal", self.0)));
        }
        chosen
    }
}

impl<R: Rules> Playbook for Custom<R> {
    type Strategy = Named<R>;

    fn strategy(&self, name: &str, _parameters: &Settings) -> Named<R> {
        Named(name.into(), PhantomData)
    }
}

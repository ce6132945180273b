//! The engine's side of a script's calls: it holds the piles, the dice and the counts.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, Table, Value};

use super::label::{Label, Labels};
use super::{Piles, SeenBy};
use crate::game::{Digest, Features, MAX_SEATS, Sampler, Seat};
use crate::script::counts::Counts;
use crate::script::features::Sheet;
use crate::script::guess::Guide;
use crate::script::history::History;
use crate::script::limits::Allowance;
use crate::script::lookahead::Lookahead;
use crate::script::memory::Memory;
use crate::script::offer::{Chooser, Repeats};
use crate::script::raw::{self, Call, Data, Loan, Pinned, Refusal};
use crate::script::recall::Recall;
use crate::script::run::{Doing, Run, Words};

/// Piles lie outside Luau's memory, so they have a limit of their own.
const MAX_PILES: usize = 1000;
/// With the words that a replay has for it.
const BYTES_FOR_A_DRAW: usize = 64;
const NEGLIGIBLE_BYTES: usize = 1 << 20;

/// The part of a position that is kept outside Luau.
#[derive(Clone, Default)]
pub struct Tabletop {
    pub piles: Piles,
    pub history: History,
}

/// Holds the tabletop of the position that one machine is at.
pub struct Dealer {
    pub table: Tabletop,
    pub run: Run,
    pub labels: Labels,
    pub counts: Counts,
    pub allowance: Rc<Allowance>,
    /// Makes the draws while a position is being guessed.
    pub guide: Option<Guide>,
    /// What the calls of `roll` are to give, in one of the script's examples.
    pub given_rolls: Option<VecDeque<u32>>,
    /// The face and the sides of each die that a step has rolled, while a game is told.
    pub rolls_to_tell: Option<Vec<[u32; 2]>>,
    /// Whether a game that has a history is played without, as no strategy has read one so far.
    pub is_history_skipped: bool,
    pub was_history_read: bool,
    /// By seat.
    pub recalls: [Recall; MAX_SEATS],
    /// The chance of a game that is stepped.
    pub loan: Rc<Loan>,
    /// See [`Self::take_draws`].
    pub draws: Vec<u32>,
    pub trace: Digest,
    /// Of a game that is played whole: the dice, and each seat's player and random numbers.
    pub dice: Sampler,
    pub choosers: [Chooser; MAX_SEATS],
    pub luck: [Sampler; MAX_SEATS],
    /// Of the seats whose players read features, with room for those.
    pub memories: Vec<Memory>,
    pub spare_memories: Vec<Memory>,
    pub features: Features,
    pub sheet: Sheet,
    pub has_secrets: bool,
    pub repeats: Repeats,
    /// While a seat works out its afterstates, and the piles from which it starts.
    pub lookahead: Option<Lookahead>,
    pub marked_piles: Piles,
    /// Of every pile that was ever made, by its number.
    names: Vec<Rc<Label>>,
}

pub type Done = Result<(), Refusal>;

/// The machine holds its dealer weakly, as the dealer holds the machine.
fn hired(dealer: &Weak<RefCell<Dealer>>) -> mlua::Result<Rc<RefCell<Dealer>>> {
    dealer.upgrade().ok_or_else(|| mlua::Error::runtime("the game is no longer loaded"))
}

impl Dealer {
    /// A dealer with no piles, the calls that scripts are given, and those for the runtime.
    pub fn hire(
        lua: &Lua,
        allowance: Rc<Allowance>,
    ) -> mlua::Result<(Rc<RefCell<Self>>, Table, Table)> {
        fn quick(
            (lua, dealer): (&Lua, &Rc<RefCell<Dealer>>),
            act: impl Fn(&mut Dealer, &Call) -> Done + 'static,
        ) -> mlua::Result<Function> {
            raw::function(lua, dealer, move |dealer, call| act(&mut dealer.borrow_mut(), call))
        }
        /// For a call that adds to what the dealer holds.
        fn counted(
            to: (&Lua, &Rc<RefCell<Dealer>>),
            act: impl Fn(&mut Dealer, &Call) -> Done + 'static,
        ) -> mlua::Result<Function> {
            quick(to, move |dealer, call| {
                dealer.check_memory(call)?;
                act(dealer, call)
            })
        }
        fn bind<A: FromLuaMulti, R: IntoLuaMulti>(
            (lua, dealer): (&Lua, &Rc<RefCell<Dealer>>),
            act: impl Fn(&mut Dealer, A) -> mlua::Result<R> + 'static,
        ) -> mlua::Result<Function> {
            let dealer = Rc::downgrade(dealer);
            lua.create_function(move |_, arguments| {
                act(&mut hired(&dealer)?.borrow_mut(), arguments)
            })
        }
        let dealer = Rc::new(RefCell::new(Self {
            table: Tabletop::default(),
            run: Run { table: Pinned::new(lua, Value::Nil)?, words: Words::new(lua)?, seats: 0 },
            labels: Labels::new(lua.clone()),
            counts: Counts::default(),
            allowance,
            guide: None,
            given_rolls: None,
            rolls_to_tell: None,
            is_history_skipped: false,
            was_history_read: false,
            recalls: std::array::from_fn(|seat| Recall::new(Seat(seat as u8))),
            loan: Rc::default(),
            draws: Vec::new(),
            trace: Digest::default(),
            dice: Sampler::new(0),
            choosers: Default::default(),
            luck: std::array::from_fn(|_| Sampler::new(0)),
            memories: Vec::new(),
            spare_memories: Vec::new(),
            features: Features::default(),
            sheet: Sheet::default(),
            has_secrets: false,
            repeats: Repeats::default(),
            lookahead: None,
            marked_piles: Piles::default(),
            names: Vec::new(),
        }));
        let to = (lua, &dealer);
        let for_scripts = lua.create_table_from([
            ("roll", counted(to, Self::roll_dice)?),
            ("count", quick(to, Self::count)?),
            ("count_for", counted(to, Self::count_for)?),
            ("tag", counted(to, Self::tag)?),
            ("may_buy", quick(to, Self::may_buy)?),
            ("gain", counted(to, Self::gain)?),
            ("new_pile", quick(to, Self::new_pile)?),
            ("add", counted(to, Self::add)?),
            ("deal", counted(to, Self::deal)?),
            ("move_card", counted(to, Self::move_card)?),
            ("put_on_top", counted(to, Self::put_on_top)?),
            ("put_on_bottom", counted(to, Self::put_on_bottom)?),
            ("move_all", counted(to, Self::move_all)?),
            ("swap", counted(to, Self::swap)?),
            ("pass_round", counted(to, Self::pass_round)?),
            ("clear", counted(to, Self::clear)?),
            ("shuffle", quick(to, Self::shuffle)?),
            ("roll_into", counted(to, Self::roll_into)?),
            ("size", quick(to, Self::size)?),
            ("cards_in", quick(to, Self::cards_in)?),
            ("kinds_in", quick(to, Self::kinds_in)?),
            ("for_sale", quick(to, Self::for_sale)?),
        ])?;
        let watch = |dealer: &mut Self, run| {
            dealer.run.table = Pinned::new(&dealer.labels.lua, run)?;
            Ok(())
        };
        let for_runtime = lua.create_table_from([
            ("watch", bind(to, watch)?),
            ("offer", quick(to, Self::offer)?),
            ("choose", quick(to, Self::choose)?),
            ("mark_piles", quick(to, Self::mark_piles)?),
            ("begin_lookahead", quick(to, Self::begin_lookahead)?),
            ("begin_try", quick(to, Self::begin_try)?),
            ("has_guessed", quick(to, Self::has_guessed)?),
            ("looks_alike", quick(to, Self::looks_alike)?),
            ("pass_the_choice", quick(to, Self::pass_the_choice)?),
            ("note_afterstate", quick(to, Self::note_afterstate)?),
            ("end_lookahead", quick(to, Self::end_lookahead)?),
            ("show", counted(to, Self::show)?),
            ("look_at", counted(to, Self::look_at)?),
            ("names", quick(to, Self::names)?),
            ("all_cards_in", quick(to, Self::all_cards_in)?),
            ("answered", counted(to, Self::answered)?),
            ("remember_answer", quick(to, Self::remember_answer)?),
            ("remember_turn", quick(to, Self::remember_turn)?),
            ("note_scores", quick(to, Self::note_scores)?),
            ("joined", bind(to, Self::joined)?),
            ("turn_ended", counted(to, Self::turn_ended)?),
            ("history", bind(to, Self::history)?),
            ("seen", bind(to, Self::seen)?),
        ])?;
        Ok((dealer, for_scripts, for_runtime))
    }

    /// The history, draws and gains that are kept for a script count toward its memory.
    #[inline(always)]
    fn check_memory(&self, call: &Call) -> Done {
        let bytes =
            self.table.history.bytes() + self.draws.len() * BYTES_FOR_A_DRAW + self.counts.bytes();
        if bytes < NEGLIGIBLE_BYTES { Ok(()) } else { self.allowance.look(call, bytes) }
    }

    /// The number of the pile with this name. For a seat that looks ahead, there are only those that it sees.
    #[inline(always)]
    pub(super) fn place(&self, name: Data) -> Result<usize, Refusal> {
        #[cold]
        fn no_pile(name: Data) -> Refusal {
            format!("there is no pile \"{name}\"; make it in setup with new_pile")
        }
        let number = self.labels.find(name).and_then(|name| name.pile.get());
        let piles = &self.table.piles;
        let is_open =
            |number| self.lookahead.as_ref().is_none_or(|it| piles.is_seen_by(number, it.seat));
        number.filter(|&number| piles.has(number) && is_open(number)).ok_or_else(|| no_pile(name))
    }

    fn new_pile(&mut self, call: &Call) -> Done {
        let (name, seen_by, run) = (call.argument(0), call.argument(1), &self.run);
        if run.doing() != Doing::Rules
            || !run.at(&run.words.state).is_nil()
            || name.text().is_none()
        {
            return Err("only setup may call new_pile, with a text as the pile's name".into());
        }
        let seen_by = match seen_by {
            _ if seen_by == run.words.all.data() => SeenBy::All,
            _ if seen_by == run.words.nobody.data() => SeenBy::Nobody,
            _ => {
                let what = "who sees a pile, if not \"all\" or \"nobody\",";
                SeenBy::Only(Seat(seen_by.whole(what, 1, run.seats)? as u8 - 1))
            }
        };
        let name = self.labels.of(name)?;
        let number = name.pile.get().unwrap_or(self.names.len());
        if self.table.piles.has(number) {
            return Err(format!("there is already a pile \"{name}\""));
        } else if number == MAX_PILES {
            return Err("a script may name 1,000 piles; keep the rest in the state".into());
        } else if name.pile.replace(Some(number)).is_none() {
            self.names.push(name.clone());
        }
        self.table.piles.make(number, self.names.len(), name, seen_by);
        Ok(())
    }
}

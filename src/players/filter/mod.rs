//! Forbids a player some cards or answers, or makes it take them.
//!
//! It works on the moves that any player is offered, so a card needs no price and a script no call.

mod among;
mod plan;
mod record;
mod takes;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

pub use among::Among;
pub use plan::{Following, FollowingReader, Plan, PlanFilter, Selection};
pub use record::{Fate, Record};
pub use takes::Takes;

use super::Reader;
use crate::game::{Chance, Features, Key, Sampler, Scores, Seat, Seats};

const BANNED: Key = Key::text(b"banned");
const DEARER: Key = Key::text(b"dearer");

/// How far a ban goes, and when a seat learns of it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Ban {
    #[default]
    FromTheStart,
    /// A seat plays as if it were free until it first wants one of the cards. So a game in which it never
    /// does is the very game without the ban.
    Surprise,
    /// As a surprise, and a choice that leads to wanting one of the cards counts as a dead end.
    TurningBack,
    /// As a surprise, for the first copy that a seat wants. It ends once that hand or display is gone.
    OneCopy,
    /// For one choice, after the banned seats have had their wish this many times.
    OneUse(u32),
}

/// What is done to the players of one game.
#[derive(Debug, Clone, Default)]
pub struct Restrictions {
    /// Nobody may take these.
    pub removed: Vec<usize>,
    pub cards: Vec<usize>,
    /// These seats may not take the `cards`, unless they have no other move.
    pub banned: Seats,
    pub ban: Ban,
    /// Moves that lead only to forbidden ones, as [`Filter::dead_end`] gives them. Another way to the same cards is closed with each.
    pub closed: Vec<(u32, usize)>,
    /// These seats are made to take each of the `cards` so many times.
    pub forced: Seats,
    pub copies: usize,
    /// They are made to at one chance in this many.
    pub patience: u32,
    /// They are also made to make any other move that names one of the `cards`, such as playing it.
    pub must_use: bool,
}

/// What the filter leaves a player of one choice, as places among its moves.
pub enum Allowed<'a> {
    Any(&'a [usize]),
    /// It must make the move at `made`, though it could have made any of `among`.
    Forced {
        among: &'a [usize],
        made: usize,
    },
}

/// Gives the place of a player's move, among all the moves.
pub type Choose<'a> = dyn FnMut(Allowed, &mut Features, &mut Sampler) -> usize + 'a;

/// A learner behind a filter.
pub struct Steered {
    pub filter: Filter,
    pub learner: Rc<RefCell<dyn Reader>>,
}

pub struct Filter {
    takes: Arc<Takes>,
    /// The cards that cost more or less than under the rules that the learner was trained for.
    pub dearer: Vec<(usize, i32)>,
    pub restrictions: Restrictions,
    /// The record of the game in progress, if one is kept.
    pub record: Option<Record>,
    /// The first move after which its seat at once had only forbidden ones: the number of its choice, and its place.
    pub dead_end: Option<(u32, usize)>,
    /// What was taken in the place of the one use that was denied.
    pub instead: Option<usize>,
    /// The choices so far, and the seat, question and move of the last one, if that had several moves.
    choices: u32,
    last: Option<(Seat, Key, usize)>,
    wishes: u32,
    /// The seats that know of each ban, and the copies that seats have yet to be made to take.
    known_bans: Vec<(Seat, usize)>,
    owed: Vec<(Seat, usize)>,
    /// For a ban of one copy: the cards that lay beside it, and the seats whose ban has ended.
    beside: Vec<(Seat, usize)>,
    released: Vec<Seat>,
    /// The place of each move of the present choice that takes a card, with that card.
    taken: Vec<(usize, usize)>,
}

impl Filter {
    pub fn new(takes: Arc<Takes>) -> Self {
        Self {
            takes,
            dearer: Vec::new(),
            restrictions: Restrictions::default(),
            record: None,
            dead_end: None,
            instead: None,
            choices: 0,
            last: None,
            wishes: 0,
            known_bans: Vec::new(),
            owed: Vec::new(),
            beside: Vec::new(),
            released: Vec::new(),
            taken: Vec::new(),
        }
    }

    fn cards_of(&self, place: usize) -> impl Iterator<Item = usize> + Clone {
        self.taken.iter().filter(move |taken| taken.0 == place).map(|taken| taken.1)
    }

    /// The seat's own last move, if that has led straight to this other question: the number of its choice, and its place.
    fn way_to(&self, seat: Seat, features: &Features) -> Option<(u32, usize)> {
        let (mover, question, place) = self.last?;
        (mover == seat && question != features.question).then(|| (self.choices - 1, place))
    }

    /// The same cards are on offer if at most one of them has gone.
    fn release_if_gone(&mut self, seat: Seat) {
        let cards = &self.restrictions.cards;
        let is_offered = |card: &usize| self.taken.iter().any(|taken| taken.1 == *card);
        let is_the_ban = |ban: &(Seat, usize)| ban.0 == seat && cards.contains(&ban.1);
        let gone = self.beside.iter().filter(|(own, card)| *own == seat && !is_offered(card));
        if self.known_bans.iter().any(is_the_ban)
            && (gone.count() > 1 || !cards.iter().any(is_offered))
        {
            self.known_bans.retain(|ban| !is_the_ban(ban));
            self.released.push(seat);
        }
    }

    fn note_what_is_left(&mut self, seat: Seat, chosen: usize) {
        self.beside.retain(|beside| beside.0 != seat);
        for &(_, card) in &self.taken {
            if !self.taken.contains(&(chosen, card)) && !self.beside.contains(&(seat, card)) {
                self.beside.push((seat, card));
            }
        }
    }

    /// The player's choice, among the moves that no known ban forbids and that take none of the `denied`.
    fn ask(
        &mut self,
        (seat, denied): (Seat, &[usize]),
        features: &mut Features,
        luck: &mut Sampler,
        choose: &mut Choose,
    ) -> usize {
        let (moves, Restrictions { removed, closed, .. }) =
            (0..features.ends.len(), &self.restrictions);
        let takes_any = |place: &usize, of: &[(Seat, usize)]| {
            !of.is_empty() && self.cards_of(*place).any(|card| of.contains(&(seat, card)))
        };
        let is_without = |place: usize, cards: &[usize]| {
            cards.is_empty() || !self.cards_of(place).any(|card| cards.contains(&card))
        };
        let is_closed = |place: usize| {
            let mut ends = closed.iter().filter(|end| end.0 == self.choices);
            ends.any(|&(_, end)| {
                let is_the_same_way =
                    |way| self.cards_of(place).any(|own| self.takes.leads_to_no_more(way, own));
                end == place || self.cards_of(end).any(is_the_same_way)
            })
        };
        let is_open = |&place: &usize| {
            is_without(place, removed)
                && is_without(place, denied)
                && !takes_any(&place, &self.known_bans)
                && !is_closed(place)
        };
        let mut allowed = Vec::with_capacity(moves.len());
        allowed.extend(moves.clone().filter(is_open));
        let way_here = self.way_to(seat, features).filter(|_| allowed.is_empty());
        // A trial must not hand a seat the very card that was removed.
        if allowed.is_empty() {
            allowed.extend(moves.clone().filter(|&place| is_without(place, removed)));
        }
        if allowed.is_empty() {
            allowed.extend(moves);
        }
        let mut owed =
            Vec::from_iter(allowed.iter().filter(|place| takes_any(place, &self.owed)).copied());
        let Restrictions { cards, forced, must_use, .. } = &self.restrictions;
        if owed.is_empty() && *must_use && forced.contains(seat) {
            let uses = |&(place, parts): &(usize, _)| {
                self.takes.named(parts).any(|card| cards.contains(&card))
                    && self.cards_of(place).next().is_none()
            };
            owed.extend(features.moves().enumerate().filter(uses).map(|(place, _)| place));
        }
        let is_forced = !owed.is_empty() && luck.below(self.restrictions.patience.max(1)) == 0;

        let (seen, keys) = (features.view.len(), &self.takes.keys);
        let known = self.known_bans.iter().filter(|ban| ban.0 == seat).map(|ban| &ban.1);
        for &card in removed.iter().chain(known) {
            features.flag(BANNED, keys[card]);
        }
        for &(card, by) in &self.dearer {
            features.amount(DEARER, keys[card], by.into());
        }
        let chosen = match (&allowed[..], &owed[..]) {
            ([only], _) => *only,
            (_, &[made]) if is_forced => {
                choose(Allowed::Forced { among: &allowed, made }, features, luck)
            }
            _ => choose(Allowed::Any(if is_forced { &owed } else { &allowed }), features, luck),
        };
        features.view.truncate(seen);
        self.dead_end = self.dead_end.or(way_here);
        chosen
    }

    pub fn start_game(&mut self) {
        let Restrictions { cards, banned, ban, forced, copies, .. } = &self.restrictions;
        let each = |seats: Seats| {
            seats.iter().flat_map(|seat| cards.iter().map(move |&card| (seat, card)))
        };
        self.owed = Vec::from_iter(each(*forced)).repeat(*copies);
        self.known_bans = each(*banned).filter(|_| *ban == Ban::FromTheStart).collect();
        self.beside.clear();
        self.instead = None;
        self.released.clear();
        self.record.iter_mut().for_each(Record::clear);
        (self.dead_end, self.choices, self.last, self.wishes) = (None, 0, None, 0);
    }

    /// `features` are those of the choice, which say what each move takes.
    pub fn choose(
        &mut self,
        seat: Seat,
        features: &mut Features,
        luck: &mut Sampler,
        choose: &mut Choose,
    ) -> usize {
        self.taken.clear();
        self.takes.list(features, &mut self.taken);
        let (Restrictions { banned, ban, .. }, moves) = (&self.restrictions, features.ends.len());
        let (is_banned, ban) = (banned.contains(seat), *ban);
        let may_end = ban == Ban::OneCopy && is_banned && !self.taken.is_empty();
        if may_end {
            self.release_if_gone(seat);
        }
        let mut chosen = self.ask((seat, &[]), features, luck, choose);
        let cards = &self.restrictions.cards;
        let is_news = |card| cards.contains(&card) && !self.known_bans.contains(&(seat, card));
        if is_banned && !self.released.contains(&seat) && self.cards_of(chosen).any(is_news) {
            if let Ban::OneUse(granted) = ban {
                let has_a_choice = (0..moves).any(|place| !self.cards_of(place).any(is_news));
                self.wishes += u32::from(has_a_choice);
                if has_a_choice && self.wishes == granted + 1 {
                    chosen = self.ask((seat, &cards.clone()), features, luck, choose);
                    let instead = self.cards_of(chosen).next();
                    self.instead = instead;
                }
            } else {
                self.dead_end = self
                    .dead_end
                    .or(self.way_to(seat, features).filter(|_| ban == Ban::TurningBack));
                self.known_bans.extend(cards.iter().map(|&card| (seat, card)));
                chosen = self.ask((seat, &[]), features, luck, choose);
            }
        }
        self.last = (moves > 1).then_some((seat, features.question, chosen));
        self.choices += 1;
        if may_end {
            self.note_what_is_left(seat, chosen);
        }
        for &(_, card) in self.taken.iter().filter(|taken| taken.0 == chosen) {
            if let Some(place) = self.owed.iter().position(|&owed| owed == (seat, card)) {
                self.owed.swap_remove(place);
            }
        }
        if let Some(record) = &mut self.record {
            record.note(seat, chosen, moves, &self.taken);
        }
        chosen
    }
}

impl Reader for Steered {
    fn start_game(&mut self) {
        self.filter.start_game();
        self.learner.borrow_mut().start_game();
    }

    fn wants_scores(&self) -> bool {
        self.learner.borrow().wants_scores()
    }

    fn note_scores(&mut self, scores: &Scores) {
        self.learner.borrow_mut().note_scores(scores);
    }

    fn looks_ahead(&self, seat: Seat) -> bool {
        self.learner.borrow().looks_ahead(seat)
    }

    fn hears_lone_moves(&self) -> bool {
        self.filter.record.is_some()
    }

    fn choose(&mut self, seat: Seat, features: &mut Features, luck: &mut Sampler) -> usize {
        let mut learner = self.learner.borrow_mut();
        self.filter.choose(seat, features, luck, &mut |allowed, features, luck| match allowed {
            Allowed::Any(places) => {
                places[features.among(places, |features| learner.choose(seat, features, luck))]
            }
            Allowed::Forced { among, made } => {
                let place = among.partition_point(|&place| place < made);
                features.among(among, |features| learner.is_made_to(seat, features, place));
                made
            }
        })
    }
}

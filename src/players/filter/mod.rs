//! Forbids a player some cards, or makes it take them.
//!
//! It works on the moves that any player is offered, so a card needs no price and a script no call.

mod among;
mod record;
mod takes;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

pub use among::Among;
pub use record::{Fate, Record};
pub use takes::Takes;

use super::Reader;
use crate::game::{Chance, Features, Key, Sampler, Scores, Seat, Seats};

const BANNED: Key = Key::text(b"banned");
const DEARER: Key = Key::text(b"dearer");

/// What is done to the players of one game.
#[derive(Debug, Clone, Default)]
pub struct Restrictions {
    /// Nobody may take these.
    pub removed: Vec<usize>,
    pub cards: Vec<usize>,
    /// These seats may not take the `cards`, unless they have no other move.
    pub banned: Seats,
    /// A seat plays as if it were free until it first wants one of them. So a game in which it never
    /// does is the very game without the ban.
    pub is_a_surprise: bool,
    /// The ban is of the first copy that a seat wants. It ends once that hand or display is gone.
    pub is_of_one_copy: bool,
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
    /// What was taken in the place of a card, the first time that a seat was surprised by its ban.
    pub instead: Option<usize>,
    /// The seats that have met each ban, and the copies that seats have yet to be made to take.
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
            instead: None,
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

    /// The seat comes to know the bans on those of these cards that are on offer.
    fn meet_bans(&mut self, seat: Seat, cards: fn(&Restrictions) -> &[usize]) {
        for &(_, card) in &self.taken {
            if cards(&self.restrictions).contains(&card) && !self.known_bans.contains(&(seat, card))
            {
                self.known_bans.push((seat, card));
            }
        }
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

    /// The player's choice, among the moves that no known ban forbids.
    fn ask(
        &mut self,
        seat: Seat,
        features: &mut Features,
        luck: &mut Sampler,
        choose: &mut Choose,
    ) -> usize {
        let moves = 0..features.ends.len();
        let takes_any = |place: &usize, of: &[(Seat, usize)]| {
            !of.is_empty() && self.cards_of(*place).any(|card| of.contains(&(seat, card)))
        };
        let mut allowed = Vec::with_capacity(moves.len());
        allowed.extend(moves.clone().filter(|place| !takes_any(place, &self.known_bans)));
        // A trial must not hand a seat the very card that was removed.
        if allowed.is_empty() {
            let is_removed = |card| self.restrictions.removed.contains(&card);
            allowed.extend(moves.clone().filter(|&place| !self.cards_of(place).any(is_removed)));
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
        for &(_, card) in self.known_bans.iter().filter(|(banned, _)| *banned == seat) {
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
        chosen
    }

    pub fn start_game(&mut self) {
        let Restrictions { cards, forced, copies, .. } = &self.restrictions;
        let each = forced.iter().flat_map(|seat| cards.iter().map(move |&card| (seat, card)));
        self.owed = Vec::from_iter(each).repeat(*copies);
        self.known_bans.clear();
        self.beside.clear();
        self.released.clear();
        self.record.iter_mut().for_each(Record::clear);
        self.instead = None;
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
        self.meet_bans(seat, |restrictions| &restrictions.removed);
        let Restrictions { banned, is_a_surprise, is_of_one_copy, .. } = self.restrictions;
        let may_end = is_of_one_copy && banned.contains(seat) && !self.taken.is_empty();
        if may_end {
            self.release_if_gone(seat);
        }
        let is_banned = banned.contains(seat) && !self.released.contains(&seat);
        if is_banned && !is_a_surprise {
            self.meet_bans(seat, |restrictions| &restrictions.cards);
        }
        let mut chosen = self.ask(seat, features, luck, choose);
        let is_news = |card| {
            self.restrictions.cards.contains(&card) && !self.known_bans.contains(&(seat, card))
        };
        if is_banned && self.cards_of(chosen).any(is_news) {
            self.known_bans.extend(self.restrictions.cards.iter().map(|&card| (seat, card)));
            chosen = self.ask(seat, features, luck, choose);
            let other = self.cards_of(chosen).find(|card| !self.restrictions.cards.contains(card));
            self.instead = self.instead.or(other);
        }
        if may_end {
            self.note_what_is_left(seat, chosen);
        }
        for &(_, card) in self.taken.iter().filter(|taken| taken.0 == chosen) {
            if let Some(place) = self.owed.iter().position(|&owed| owed == (seat, card)) {
                self.owed.swap_remove(place);
            }
        }
        if let Some(record) = &mut self.record {
            record.note(seat, chosen, features.ends.len(), &self.taken);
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

//! The dealer's calls that add, deal, move and show cards.

use std::rc::Rc;

use mlua::{Error, Function, Result, Value, Variadic};

use super::cards::Depth;
use super::dealer::{Dealer, Name, seat, shown};
use super::label::{Identity, Label};
use crate::game::{Chance, Digest, Seats};
use crate::script::digest;

/// Piles lie outside Luau's memory, so they have a limit of their own.
const MAX_CARDS: u32 = 100_000;

/// What the dealer gives as the stream when it draws. It has then noted the draw itself.
pub const DEALERS_STREAM: usize = 100;

/// Without one, the dealer uses its own dice.
type Draw = Option<Function>;

impl Dealer {
    #[inline(always)]
    fn below(&mut self, options: u32, guided: Option<u32>, draw: &Draw) -> Result<u32> {
        let Some(draw) = draw else { return Ok(self.dice.below(options)) };
        let drawn = guided.map_or_else(|| draw.call((options, DEALERS_STREAM)), Ok)?;
        self.draws.push(drawn);
        Ok(drawn)
    }

    /// The place among its kinds of a random card from the pile's middle, which has one.
    #[inline(always)]
    fn draw_kind(
        &mut self,
        pile: usize,
        seen_by: impl Fn(&Self) -> Seats,
        draw: &Draw,
    ) -> Result<usize> {
        let guided = self.guide.is_some().then(|| seen_by(self)).and_then(|seen_by| {
            let middle = self.table.piles.pile(pile).cards.middle();
            Some(
                self.guide
                    .as_mut()?
                    .draw(middle.map(|(card, copies)| (card.digest, copies)), seen_by),
            )
        });
        let before = self.below(self.table.piles.pile(pile).cards.middle_size(), guided, draw)?;
        let cards = &self.table.piles.pile(pile).cards;
        let kind = cards.kind_after(before);
        if draw.is_some() {
            self.trace = self.trace.then(cards.kinds[kind].0.digest);
        }
        Ok(kind)
    }

    fn make_room(&self, more: u32) -> Result<()> {
        if self.table.piles.iter().map(|pile| pile.cards.size).sum::<u32>() + more > MAX_CARDS {
            return Err(Error::runtime(
                "the piles may hold 100,000 cards in all; count tokens in the state",
            ));
        }
        Ok(())
    }

    pub(super) fn add(&mut self, (name, card, copies): (Name, Value, u32)) -> Result<()> {
        let (card, place) = (self.labels.of(card)?, self.place(name)?);
        self.make_room(copies)?;
        (0..copies).for_each(|_| self.note_move(&card, None, Some(place)));
        if copies > 0 {
            self.table.piles.cards(place).put(card, copies);
        }
        Ok(())
    }

    pub(super) fn roll_into(
        &mut self,
        (name, sides, dice, draw): (Name, u32, u32, Draw),
    ) -> Result<()> {
        let place = self.place(name)?;
        self.make_room(dice)?;
        let face = |drawn: u32| Value::Number(f64::from(drawn + 1));
        for _ in 0..dice {
            let seen_by = self.witnesses(None, Some(place));
            let faces = (0..sides).filter_map(|drawn| Some((digest::of_scalar(&face(drawn))?, 1)));
            let guided = self.guide.as_mut().map(|guide| guide.draw(faces, seen_by));
            let drawn = self.below(sides, guided, &draw)?;
            let die = self.labels.of(face(drawn))?;
            self.trace = self.trace.then(die.digest);
            self.note_move(&die, None, Some(place));
            self.table.piles.cards(place).put(die, 1);
        }
        Ok(())
    }

    /// Gives the last card, if there were enough.
    pub(super) fn deal(
        &mut self,
        (from, to, wanted, spare, draw): (Name, Name, f64, Option<Name>, Draw),
    ) -> Result<Value> {
        let (from, to, mut last) = (self.place(from)?, self.place(to)?, None);
        let spare = spare.map(|spare| self.place(spare)).transpose()?;
        for _ in 0..wanted as u32 {
            if let Some(spare) = spare.filter(|_| self.table.piles.size(from) == 0) {
                self.move_pile(spare, from);
            }
            let source = &self.table.piles.pile(from).cards;
            let kind = match (source.top.first(), source.bottom.first()) {
                _ if source.size == 0 => return Ok(Value::Nil),
                (Some(card), _) => source.kind_of(card),
                (None, Some(card)) if source.middle_size() == 0 => source.kind_of(card),
                _ => {
                    self.draw_kind(from, |dealer| dealer.witnesses(Some(from), Some(to)), &draw)?
                }
            };
            let card = last.insert(self.table.piles.cards(from).take(kind)).clone();
            self.note_move(&card, Some(from), Some(to));
            self.table.piles.cards(to).put(card, 1);
        }
        Ok(last.map_or(Value::Nil, |card| card.value.clone()))
    }

    /// The pile's place, and that of the card among its kinds.
    #[inline(always)]
    fn find(&self, card: &Value, name: Name) -> Result<(usize, usize)> {
        let (place, wanted) = (self.place(name)?, Identity::of(card));
        let kinds = &self.table.piles.pile(place).cards.kinds;
        let kind = kinds.iter().position(|(kind, _)| kind.identity == wanted).ok_or_else(|| {
            let (name, card) = (self.named(name), shown(card));
            Error::runtime(format!("the pile \"{name}\" has no card \"{card}\""))
        })?;
        Ok((place, kind))
    }

    pub(super) fn move_card(
        &mut self,
        (card, from, to, is_on_top): (Value, Name, Name, Option<bool>),
    ) -> Result<()> {
        let ((from, kind), to) = (self.find(&card, from)?, self.place(to)?);
        let card = self.table.piles.cards(from).take(kind);
        self.note_move(&card, Some(from), Some(to));
        let depth = match is_on_top {
            Some(true) => Depth::Top,
            Some(false) => Depth::Bottom,
            None => Depth::Middle,
        };
        self.table.piles.cards(to).put_at(card, depth);
        Ok(())
    }

    fn move_pile(&mut self, from: usize, to: usize) {
        if from != to {
            self.note_moves_of_all([(from, Some(to))]);
        }
        self.table.piles.move_all(from, to);
    }

    pub(super) fn move_all(&mut self, (from, to): (Name, Name)) -> Result<()> {
        self.move_pile(self.place(from)?, self.place(to)?);
        Ok(())
    }

    /// Each pile's cards go to the next, in their order, and the last one's to the first. All differ.
    pub(super) fn pass_round(&mut self, names: Variadic<Name>) -> Result<()> {
        let places: Vec<usize> =
            names.iter().map(|&name| self.place(name)).collect::<Result<_>>()?;
        let [.., _, last] = places[..] else { return Ok(()) };
        let targets = places.iter().cycle().skip(1).map(|&to| Some(to));
        self.note_moves_of_all(places.iter().copied().zip(targets));
        let mut passed = std::mem::take(self.table.piles.cards(last));
        for place in places {
            std::mem::swap(self.table.piles.cards(place), &mut passed);
        }
        Ok(())
    }

    pub(super) fn clear(&mut self, name: Name) -> Result<()> {
        let place = self.place(name)?;
        self.note_moves_of_all([(place, None)]);
        *self.table.piles.cards(place) = Default::default();
        Ok(())
    }

    pub(super) fn shuffle(&mut self, name: Name) -> Result<()> {
        let place = self.place(name)?;
        self.table.piles.cards(place).shuffle();
        Ok(())
    }

    /// One seat, or with none all, and whoever sees the pile anyway.
    fn onlookers(&self, place: usize, looking: Option<f64>) -> Seats {
        let looking = looking.map_or(Seats::ANY, |number| Seats::from_iter([seat(number)]));
        looking.or(self.witnesses(None, Some(place)))
    }

    pub(super) fn show(&mut self, (card, name, looking): (Value, Name, Option<f64>)) -> Result<()> {
        let (place, kind) = self.find(&card, name)?;
        let card = self.table.piles.pile(place).cards.kinds[kind].0.clone();
        self.note_card(&card, Some(place), Some(place), self.onlookers(place, looking));
        Ok(())
    }

    /// The whole pile, sorted; or some cards from the top, whose places are fixed from then on.
    pub(super) fn look_at(
        &mut self,
        (name, looking, wanted, draw): (Name, Option<f64>, Option<usize>, Draw),
    ) -> Result<Variadic<Value>> {
        let place = self.place(name)?;
        let seen_by = self.onlookers(place, looking);
        let size = self.table.piles.size(place) as usize;
        let sorted: Vec<Rc<Label>> = match wanted {
            Some(_) => Vec::new(),
            None => self.table.piles.pile(place).cards.each().cloned().collect(),
        };
        let mut listed = Variadic::new();
        for depth in 0..wanted.unwrap_or(size).min(size) {
            let card = match sorted.get(depth) {
                Some(card) => card.clone(),
                None => self.card_at(place, depth, seen_by, &draw)?,
            };
            self.note_card(&card, Some(place), Some(place), seen_by);
            listed.push(card.value.clone());
        }
        Ok(listed)
    }

    /// The places of the cards above it are fixed already.
    fn card_at(
        &mut self,
        place: usize,
        depth: usize,
        seen_by: Seats,
        draw: &Draw,
    ) -> Result<Rc<Label>> {
        let cards = &self.table.piles.pile(place).cards;
        if depth >= cards.top.len() && cards.middle_size() > 0 {
            let kind = self.draw_kind(place, |_| seen_by, draw)?;
            let cards = self.table.piles.cards(place);
            cards.top.push(cards.kinds[kind].0.clone());
        }
        let cards = &self.table.piles.pile(place).cards;
        Ok(cards.top.iter().chain(&cards.bottom).nth(depth).expect("the pile is that deep").clone())
    }

    /// The draws since this was last asked, and a digest that is equal where they came to the same.
    pub fn take_draws(&mut self) -> (Vec<u32>, Digest) {
        (std::mem::take(&mut self.draws), std::mem::take(&mut self.trace))
    }
}

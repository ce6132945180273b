//! The dealer's calls that add, deal, move and show cards.

use std::rc::Rc;

use super::cards::Depth;
use super::dealer::{Dealer, Done};
use super::label::Label;
use crate::game::{Chance, Seats};
use crate::script::digest;
use crate::script::raw::{Call, Data, Refusal};

/// Piles lie outside Luau's memory, so they have a limit of their own.
pub const MAX_CARDS: u32 = 100_000;
const MAX_AT_ONCE: u32 = 1000;

impl Dealer {
    #[inline(always)]
    fn below(&mut self, options: u32, guided: Option<u32>) -> u32 {
        match guided.or_else(|| self.loan.draw(options)) {
            Some(drawn) => {
                self.draws.push(drawn);
                drawn
            }
            None => self.dice.below(options),
        }
    }

    /// The place among its kinds of a random card from the pile's middle, which has one.
    #[inline(always)]
    fn draw_kind(&mut self, pile: usize, seen_by: impl Fn(&Self) -> Seats) -> usize {
        let guided = self.guide.is_some().then(|| seen_by(self)).and_then(|seen_by| {
            let middle = self.table.piles.pile(pile).cards.middle();
            Some(
                self.guide
                    .as_mut()?
                    .draw(middle.map(|(card, copies)| (card.digest, copies)), seen_by),
            )
        });
        let before = self.below(self.table.piles.pile(pile).cards.middle_size(), guided);
        let cards = &self.table.piles.pile(pile).cards;
        let kind = cards.kind_after(before);
        if self.loan.is_lent() {
            self.trace = self.trace.then(cards.kinds[kind].0.digest);
        }
        kind
    }

    fn make_room(&self, more: u32) -> Done {
        if self.table.piles.iter().map(|pile| pile.cards.size).sum::<u32>() + more > MAX_CARDS {
            return Err("the piles may hold 100,000 cards in all; count tokens in the state".into());
        }
        Ok(())
    }

    pub(super) fn add(&mut self, call: &Call) -> Done {
        self.run.only_in_rules("add")?;
        let copies = call.argument(2).how_many("the number of copies", MAX_AT_ONCE)?;
        let (place, card) = (self.place(call.argument(0))?, self.labels.of(call.argument(1))?);
        self.make_room(copies)?;
        self.note_moves(&card, copies, None, Some(place));
        if copies > 0 {
            self.table.piles.cards(place).put(card, copies);
        }
        Ok(())
    }

    pub(super) fn roll_into(&mut self, call: &Call) -> Done {
        self.run.only_in_rules("roll_into")?;
        let sides = call.argument(1).whole("the sides of a die", 1, MAX_AT_ONCE)?;
        let dice = call.argument(2).how_many("the number of dice", MAX_AT_ONCE)?;
        let place = self.place(call.argument(0))?;
        self.make_room(dice)?;
        let face = |drawn: u32| f64::from(drawn + 1);
        for _ in 0..dice {
            let seen_by = self.witnesses(None, Some(place));
            let faces = (0..sides)
                .filter_map(|drawn| Some((digest::of_scalar(Data::Number(face(drawn)))?, 1)));
            let guided = self.guide.as_mut().map(|guide| guide.draw(faces, seen_by));
            let drawn = self.below(sides, guided);
            let die = self.labels.of(Data::Number(face(drawn)))?;
            self.trace = self.trace.then(die.digest);
            self.note_moves(&die, 1, None, Some(place));
            self.table.piles.cards(place).put(die, 1);
        }
        Ok(())
    }

    /// Gives the last card, if there were enough.
    pub(super) fn deal(&mut self, call: &Call) -> Done {
        self.run.only_in_rules("deal")?;
        let wanted = call.argument(2).how_many("the number of cards to deal", MAX_AT_ONCE)?;
        let (from, to) = (self.place(call.argument(0))?, self.place(call.argument(1))?);
        let spare = Some(call.argument(3)).filter(|spare| !spare.is_nil());
        let spare = spare.map(|spare| self.place(spare)).transpose()?;
        for left in (0..wanted).rev() {
            if let Some(spare) = spare.filter(|_| self.table.piles.size(from) == 0) {
                self.move_pile(spare, from);
            }
            let source = &self.table.piles.pile(from).cards;
            let kind = match (source.top.first(), source.bottom.first()) {
                _ if source.size == 0 => break,
                (Some(card), _) => source.kind_of(card),
                (None, Some(card)) if source.middle_size() == 0 => source.kind_of(card),
                _ => self.draw_kind(from, |dealer| dealer.witnesses(Some(from), Some(to))),
            };
            let card = self.table.piles.cards(from).take(kind);
            self.note_moves(&card, 1, Some(from), Some(to));
            if left == 0 {
                call.give(call.own(&card.value));
                self.table.piles.cards(to).put(card, 1);
                return Ok(());
            }
            self.table.piles.cards(to).put(card, 1);
        }
        call.give(Data::Nil);
        Ok(())
    }

    /// The card's place among the kinds of the pile.
    #[inline(always)]
    fn find(&self, card: Data, pile: usize) -> Result<usize, Refusal> {
        let pile = self.table.piles.pile(pile);
        let kind = self.labels.find(card).and_then(|card| pile.cards.place_of(card).ok());
        kind.ok_or_else(|| format!("the pile \"{}\" has no card \"{card}\"", pile.name))
    }

    #[inline(always)]
    fn move_one(&mut self, call: &Call, name: &str, depth: Depth) -> Done {
        self.run.only_in_rules(name)?;
        let (from, to) = (self.place(call.argument(1))?, self.place(call.argument(2))?);
        let kind = self.find(call.argument(0), from)?;
        let card = self.table.piles.cards(from).take(kind);
        self.note_moves(&card, 1, Some(from), Some(to));
        self.table.piles.cards(to).put_at(card, depth);
        Ok(())
    }

    pub(super) fn move_card(&mut self, call: &Call) -> Done {
        self.move_one(call, "move_card", Depth::Middle)
    }

    pub(super) fn put_on_top(&mut self, call: &Call) -> Done {
        self.move_one(call, "put_on_top", Depth::Top)
    }

    pub(super) fn put_on_bottom(&mut self, call: &Call) -> Done {
        self.move_one(call, "put_on_bottom", Depth::Bottom)
    }

    fn move_pile(&mut self, from: usize, to: usize) {
        if from != to {
            self.note_moves_of_all([(from, Some(to))]);
        }
        self.table.piles.move_all(from, to);
    }

    pub(super) fn move_all(&mut self, call: &Call) -> Done {
        self.run.only_in_rules("move_all")?;
        self.move_pile(self.place(call.argument(0))?, self.place(call.argument(1))?);
        Ok(())
    }

    /// Each pile's cards go to the next, in their order, and the last one's to the first. All differ.
    fn rotate(&mut self, places: &[usize]) {
        let [.., _, last] = *places else { return };
        let targets = places.iter().cycle().skip(1).map(|&to| Some(to));
        self.note_moves_of_all(places.iter().copied().zip(targets));
        let mut passed = std::mem::take(self.table.piles.cards(last));
        for &place in places {
            std::mem::swap(self.table.piles.cards(place), &mut passed);
        }
    }

    pub(super) fn swap(&mut self, call: &Call) -> Done {
        self.run.only_in_rules("swap")?;
        let (one, other) = (self.place(call.argument(0))?, self.place(call.argument(1))?);
        if one != other {
            self.rotate(&[one, other]);
        }
        Ok(())
    }

    pub(super) fn pass_round(&mut self, call: &Call) -> Done {
        self.run.only_in_rules("pass_round")?;
        let names = call.argument(0).table();
        let names = names
            .ok_or(r#"pass_round needs a list of piles, such as { "hand1", "hand2", "hand3" }"#)?;
        let mut places = Vec::new();
        for name in names.list() {
            let place = self.place(name)?;
            if places.contains(&place) {
                return Err(format!("pass_round has the pile \"{name}\" twice; list each once"));
            }
            places.push(place);
        }
        if names.entries().filter(|(key, _)| key.number().is_some()).count() > places.len() {
            self.place(Data::Nil)?;
        }
        self.rotate(&places);
        Ok(())
    }

    pub(super) fn clear(&mut self, call: &Call) -> Done {
        self.run.only_in_rules("clear")?;
        let place = self.place(call.argument(0))?;
        self.note_moves_of_all([(place, None)]);
        *self.table.piles.cards(place) = Default::default();
        Ok(())
    }

    pub(super) fn shuffle(&mut self, call: &Call) -> Done {
        self.run.only_in_rules("shuffle")?;
        let place = self.place(call.argument(0))?;
        self.table.piles.cards(place).shuffle();
        Ok(())
    }

    /// One seat, or with nil all, and whoever sees the pile anyway.
    fn onlookers(&self, place: usize, looking: Data) -> Result<Seats, Refusal> {
        let looking = match looking {
            Data::Nil => Seats::ANY,
            seat => Seats::from_iter([self.run.seat(seat)?]),
        };
        Ok(looking.or(self.witnesses(None, Some(place))))
    }

    /// Takes a card, a pile and who looks.
    pub(super) fn show(&mut self, call: &Call) -> Done {
        self.run.only_in_rules("show")?;
        let place = self.place(call.argument(1))?;
        let (seen_by, kind) =
            (self.onlookers(place, call.argument(2))?, self.find(call.argument(0), place)?);
        let card = self.table.piles.pile(place).cards.kinds[kind].0.clone();
        self.note_card(&card, Some(place), Some(place), seen_by);
        Ok(())
    }

    /// Takes a pile, who looks, and how many cards. Gives the whole pile, sorted; or those cards from
    /// the top, whose places are fixed from then on.
    pub(super) fn look_at(&mut self, call: &Call) -> Done {
        let wanted = Some(call.argument(2)).filter(|wanted| !wanted.is_nil());
        let wanted =
            wanted.map(|wanted| wanted.whole("the number of cards to look at", 0, MAX_AT_ONCE));
        let (wanted, place) = (wanted.transpose()?, self.place(call.argument(0))?);
        let seen_by = self.onlookers(place, call.argument(1))?;
        let cards = &self.table.piles.pile(place).cards;
        let mut shown = if wanted.is_none() { cards.each().cloned().collect() } else { Vec::new() };
        for depth in 0..wanted.unwrap_or(cards.size).min(cards.size) as usize {
            if wanted.is_some() {
                shown.push(self.card_at(place, depth, seen_by));
            }
            self.note_card(&shown[depth], Some(place), Some(place), seen_by);
        }
        call.give_list(0, shown.iter().map(|card| call.own(&card.value)));
        Ok(())
    }

    /// The places of the cards above it are fixed already.
    fn card_at(&mut self, place: usize, depth: usize, seen_by: Seats) -> Rc<Label> {
        let cards = &self.table.piles.pile(place).cards;
        if depth >= cards.top.len() && cards.middle_size() > 0 {
            let kind = self.draw_kind(place, |_| seen_by);
            let cards = self.table.piles.cards(place);
            cards.top.push(cards.kinds[kind].0.clone());
        }
        let cards = &self.table.piles.pile(place).cards;
        cards.top.iter().chain(&cards.bottom).nth(depth).expect("the pile is that deep").clone()
    }
}

//! One throw of the hand, and all that the magnets make of it.

use super::model::OnSnap;
use super::{Hand, Model, Piece, SLOTS, Slot, Slots, Spot, Table};
use crate::game::{Chance, Seat};
use crate::games::polarity::facts::{Act, Fact, Facts, Fate, Line, Which};

/// The facts, and what is needed to carry out a ruling on them.
#[derive(Debug, Clone, Copy)]
pub struct Thrown {
    pub facts: Facts,
    /// Where the action piece lies, unless it is in the hand.
    pub rests: Option<Slot>,
    /// The base that it snapped to, as it was before.
    pub base_before: Option<Piece>,
}

pub struct Throw<'a, C> {
    table: &'a mut Table,
    model: &'a Model,
    hand: Hand,
    player: Seat,
    chance: &'a mut C,
    thrown: Thrown,
    /// Where the hand is, while it holds something over the table.
    hand_at: Option<Spot>,
    /// The leaners that have toppled, of which `landed` are down.
    toppled: [(Spot, Seat); SLOTS],
    falling: usize,
    landed: usize,
}

impl<'a, C: Chance> Throw<'a, C> {
    pub fn new(
        table: &'a mut Table,
        model: &'a Model,
        (player, hand): (Seat, Hand),
        chance: &'a mut C,
    ) -> Self {
        let thrown = Thrown {
            facts: Facts::new(Act::Play, Fate::InHand, 1),
            rests: None,
            base_before: None,
        };
        Self {
            table,
            model,
            hand,
            player,
            chance,
            thrown,
            hand_at: None,
            toppled: [Default::default(); SLOTS],
            falling: 0,
            landed: 0,
        }
    }

    /// Only the error toward or away from the base decides whether the disc stays up.
    pub fn lean(mut self, base: Slot, aim: Spot) -> Thrown {
        let leaner = Piece::Leaner { owner: self.player, on: base };
        if self.model.faultless {
            self.release();
            self.thrown.rests = Some(self.table.put(aim, leaner));
            return self.finish();
        }
        let (at, was) = (aim.scattered(self.hand.noise, self.chance), self.table.piece(base));
        self.attract(at);
        self.hover(at);
        if self.thrown.facts.has(Fact::JumpedToHand) {
            return self.finish();
        }
        let error = self.table.spot(base).distance(at) - self.model.lean(was.discs());
        if self.happens(self.hand.fumble_chance)
            || error > self.model.tolerance
            || self.table.piece(base) != was
        {
            self.release();
            self.fall(at, self.player, Which::Action);
        } else if error < -self.model.tolerance {
            self.slide(base, at, self.model.slide(-error - self.model.tolerance, was.discs()));
        } else {
            self.release();
            let slot = self.table.put(at, leaner);
            self.come_to_rest(slot, Which::Action);
        }
        self.finish()
    }

    /// The disc is let go from too high for anything to jump to it.
    pub fn drop_on(mut self, base: Slot) -> Thrown {
        let at = self.table.spot(base).scattered(self.hand.noise, self.chance);
        self.release();
        self.fall(at, self.player, Which::Action);
        self.finish()
    }

    pub fn convert(mut self, leaner: Slot) -> Thrown {
        self.thrown.facts.act = Act::Convert;
        let (aim, foundation) = (
            self.table.conversion_spot(leaner, self.model),
            Piece::Base { owner: self.player, discs: 1 },
        );
        self.table.take(leaner);
        if self.model.faultless {
            self.table.put(aim, foundation);
        } else {
            let at = aim.scattered(self.hand.noise, self.chance);
            self.land(at, foundation, Which::Other, self.table.all(), 1.0);
        }
        self.finish()
    }

    /// Takes back the action disc of an earlier throw.
    pub fn retrieve(mut self, rests: Slot, base_before: Option<Piece>) -> Thrown {
        self.thrown.facts.act = Act::Retrieve;
        let at = self.table.spot(rests);
        match base_before {
            Some(base) => self.table.change(rests, base),
            None => drop(self.table.take(rests)),
        }
        self.hover(at);
        self.finish()
    }

    pub fn pick_up(mut self, piece: Slot) -> Thrown {
        self.thrown.facts.act = Act::PickUp;
        self.lift(piece);
        self.finish()
    }

    /// The tower is set down only if lifting the group disturbed nothing.
    pub fn capture(mut self, group: Slot, aim: Spot) -> Thrown {
        self.thrown.facts.act = Act::Capture;
        let from = self.lift(group);
        let discs = self.thrown.facts.held;
        if self.thrown.facts.iter().next().is_some() {
            return self.finish();
        }
        if !self.happens(self.model.separation_chance(discs)) {
            return self.set_down(discs, aim);
        }
        self.note(Fact::Separated);
        (self.thrown.facts.held, self.hand_at) = (discs - 1, None);
        self.fall(from, self.player, Which::Action);
        self.finish()
    }

    pub fn set_down(mut self, discs: u8, aim: Spot) -> Thrown {
        self.thrown.facts.act = Act::Capture;
        let at = aim.scattered(self.hand.noise, self.chance);
        self.release();
        self.land(
            at,
            Piece::Base { owner: self.player, discs },
            Which::Action,
            self.table.all(),
            self.hand.tremor,
        );
        self.finish()
    }

    fn happens(&mut self, chance: f32) -> bool {
        chance > 0.0 && self.chance.uniform() < f64::from(chance)
    }

    fn note(&mut self, fact: Fact) {
        self.thrown.facts.note(fact);
    }

    fn release(&mut self) {
        (self.thrown.facts.held, self.hand_at) = (0, None);
    }

    /// Opposing pieces and groups near the hand jump to it.
    fn attract(&mut self, at: Spot) {
        for slot in self.table.near(at, self.model.widest_snap()).among(self.table.all()) {
            let (piece, from) = (self.table.piece(slot), self.table.spot(slot));
            if piece.owner() != Some(self.player)
                && from.distance(at) < self.model.snap(piece.discs())
            {
                self.note(Fact::JumpedToHand);
                self.thrown.facts.held += self.remove(slot);
            }
        }
    }

    /// Gives the spot that it was lifted from.
    fn lift(&mut self, piece: Slot) -> Spot {
        let at = self.table.spot(piece);
        self.thrown.facts.held = self.remove(piece);
        self.hover(at);
        at
    }

    /// The hand holds something at this spot, until what it shakes has come down.
    fn hover(&mut self, at: Spot) {
        self.hand_at = Some(at);
        self.check_red(at, 1);
        self.shake(at, self.hand.tremor, None);
        self.settle();
    }

    /// Takes a piece off, and fells whatever rests on it. Gives its discs.
    fn remove(&mut self, piece: Slot) -> u8 {
        self.fell_leaners_of(piece);
        self.table.take(piece)
    }

    fn fell_leaners_of(&mut self, base: Slot) {
        self.table.resting_on(base).for_each(|leaner| self.topple(leaner));
    }

    fn topple(&mut self, leaner: Slot) {
        self.note(Fact::LeanerFell);
        self.toppled[self.falling] =
            (self.table.spot(leaner), self.table.piece(leaner).owner().unwrap_or_default());
        self.falling += 1;
        self.table.take(leaner);
    }

    /// The leaners that rest on `spared` are not shaken.
    fn shake(&mut self, at: Spot, force: f32, spared: Option<Slot>) {
        for leaner in self.table.near(at, self.model.reach).among(self.table.leaners()) {
            let distance = self.table.spot(leaner).distance(at);
            if distance < self.model.reach
                && !matches!(self.table.piece(leaner), Piece::Leaner { on, .. } if Some(on) == spared)
                && self.happens(force * self.model.topple_chance(distance))
            {
                self.topple(leaner);
            }
        }
    }

    /// Each toppled leaner lands, and may set off more.
    fn settle(&mut self) {
        while self.landed < self.falling {
            let (at, owner) = self.toppled[self.landed];
            self.landed += 1;
            self.fall(at, owner, Which::Other);
        }
    }

    fn fall(&mut self, from: Spot, colour: Seat, which: Which) {
        let at = from.scattered(self.model.scatter, self.chance);
        if self.hand_at.is_some_and(|hand| hand.distance(at) < self.model.snap(1)) {
            self.note(Fact::JumpedToHand);
            self.thrown.facts.held += 1;
            return;
        }
        let owner = if self.happens(self.model.flip_chance) { colour.opponent() } else { colour };
        self.land(at, Piece::Base { owner, discs: 1 }, which, self.table.all(), 1.0);
    }

    /// A disc held too near pushes its base away.
    fn slide(&mut self, base: Slot, hand: Spot, distance: f32) {
        let (piece, from) = (self.table.piece(base), self.table.spot(base));
        let to = from.moved(hand.towards(from), distance);
        if distance > 1.0 {
            self.note(Fact::Slid);
        }
        self.table.place(base, to);
        let others = self.table.flats().but(Some(base));
        let is_calm = distance <= self.model.tolerance && !self.table.is_out(base, Line::Centre);
        if is_calm && self.nearest(to, piece, others).is_none() {
            return self.check_red(to, piece.discs());
        }
        self.remove(base);
        self.land(to, piece, Which::Other, others, 1.0);
    }

    /// The nearest of these pieces that is within snapping distance.
    fn nearest(&self, at: Spot, piece: Piece, among: Slots) -> Option<Slot> {
        let distance = |slot| self.table.spot(slot).distance(at);
        let snaps = |&slot: &Slot| {
            distance(slot) < self.model.snap(piece.discs().max(self.table.piece(slot).discs()))
        };
        self.table
            .near(at, self.model.widest_snap())
            .among(among)
            .filter(snaps)
            .min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }

    /// A flat piece comes down. It joins the nearest piece that it can, and shakes the leaners around.
    fn land(&mut self, at: Spot, piece: Piece, which: Which, among: Slots, force: f32) {
        self.check_red(at, piece.discs());
        let Some(other) = self.nearest(at, piece, among) else {
            let slot = self.table.put(at, piece);
            self.come_to_rest(slot, which);
            return self.shake(at, force, None);
        };
        self.note(Fact::Touched(which));
        let (before, at) = (self.table.piece(other), self.table.spot(other));
        let group = Piece::Group { discs: piece.discs() + before.discs() };
        if let Piece::Leaner { .. } = before {
            self.note(Fact::LeanerFell);
            self.table.take(other);
            return self.land(at, group, which, self.table.flats(), 1.0);
        }
        self.table.change(other, group);
        if which == Which::Action {
            self.thrown.rests = Some(other);
            self.thrown.base_before = Some(before).filter(|base| base.owner().is_some());
        }
        if self.model.on_snap == OnSnap::Fall {
            self.fell_leaners_of(other);
        }
        self.shake(at, 1.0, Some(other).filter(|_| self.model.on_snap == OnSnap::Stay));
    }

    fn come_to_rest(&mut self, slot: Slot, which: Which) {
        if which == Which::Action {
            self.thrown.rests = Some(slot);
        }
        for line in [Line::Centre, Line::Footing] {
            if self.table.is_out(slot, line) {
                self.note(Fact::Out(which, line));
            }
        }
    }

    fn check_red(&mut self, at: Spot, discs: u8) {
        if at.radius() < self.model.snap(discs) {
            self.note(Fact::RedTouched);
        }
    }

    /// If discs jumped to the hand and the hold is lost, they all fall as one group.
    fn finish(mut self) -> Thrown {
        self.settle();
        if let Some(at) = self.hand_at
            && self.thrown.facts.has(Fact::JumpedToHand)
            && !self.happens(self.model.hold_chance)
        {
            let (group, at) = (
                Piece::Group { discs: self.thrown.facts.held },
                at.scattered(self.model.scatter, self.chance),
            );
            self.release();
            self.land(at, group, Which::Action, self.table.all(), 1.0);
            self.settle();
        }
        let base = self.thrown.base_before;
        self.thrown.facts.fate = match self.thrown.rests.map(|slot| self.table.piece(slot)) {
            None => Fate::InHand,
            Some(Piece::Leaner { .. }) => Fate::Leaning,
            Some(Piece::Base { .. }) => Fate::Alone,
            Some(Piece::Group { discs }) if base.is_some_and(|base| base.discs() + 1 == discs) => {
                Fate::OnBase
            }
            Some(Piece::Group { .. }) => Fate::Touching,
        };
        self.thrown
    }
}

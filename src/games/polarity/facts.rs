//! What the table reports of one throw of the hand. No rule has touched any of it.

/// What the player set out to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Act {
    /// Lean the action disc, or drop it on purpose.
    Play,
    Convert,
    /// Take the action disc back off the table.
    Retrieve,
    /// Lift a group, or take discs that were handed over, and set them down as a tower.
    Capture,
    /// Take up a piece that is out of bounds.
    PickUp,
}

/// Where the action piece ended: the action disc, the tower, or the disc that came off a group.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    InHand,
    Leaning,
    /// Flat, and touching nothing.
    Alone,
    /// It is the only disc that touches a base.
    OnBase,
    /// In any other group.
    Touching,
}

/// Whether a fact is about the action piece, or about one that was already on the table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Which {
    Action,
    Other,
}

/// Two ways of being out of the circle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Line {
    /// Its centre is beyond the line.
    Centre,
    /// All that rests on the mat is: a whole flat disc, or a leaner's foot.
    Footing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fact {
    LeanerFell,
    Touched(Which),
    JumpedToHand,
    /// A flat disc moved more than its diameter.
    Slid,
    Separated,
    Out(Which, Line),
    RedTouched,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Facts {
    pub act: Act,
    pub fate: Fate,
    /// The discs in the hand at the end, with the action piece if it is there.
    pub held: u8,
    /// Each fact once, in the order in which they first came about.
    list: [Option<Fact>; 11],
}

impl Facts {
    pub fn new(act: Act, fate: Fate, held: u8) -> Self {
        Self { act, fate, held, list: [None; 11] }
    }

    pub fn note(&mut self, fact: Fact) {
        let place = self.list.iter_mut().find(|noted| noted.is_none_or(|noted| noted == fact));
        *place.expect("there is room for every fact") = Some(fact);
    }

    pub fn iter(&self) -> impl Iterator<Item = Fact> + Clone {
        self.list.iter().map_while(|&fact| fact)
    }

    pub fn has(&self, fact: Fact) -> bool {
        self.iter().any(|noted| noted == fact)
    }
}

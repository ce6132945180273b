//! A position as named values and piles of cards, for a report to show.

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Layout {
    /// Each field of the state, with its value as text.
    pub fields: Vec<(String, String)>,
    pub piles: Vec<ShownPile>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ShownPile {
    pub name: String,
    pub size: u32,
    /// Each kind of card, with its copies. `None` if the pile is hidden from whoever looks.
    pub cards: Option<Vec<(String, u32)>>,
}

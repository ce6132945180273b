//! A position as discs on a table, for a report to draw.

#[derive(Debug, Clone)]
pub struct Picture {
    /// How far it extends from its centre, at (0, 0), each way. `y` points up.
    pub reach: f32,
    /// Each is drawn over those before it.
    pub discs: Vec<Disc>,
    pub caption: String,
    /// How to read it.
    pub key: String,
}

#[derive(Debug, Clone)]
pub struct Disc {
    pub centre: (f32, f32),
    pub radius: f32,
    pub paint: Paint,
    pub label: Option<String>,
    /// A line runs from its centre to this point.
    pub tied_to: Option<(f32, f32)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Paint {
    Board,
    Light,
    Dark,
    Red,
    Marked,
}

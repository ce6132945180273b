//! The options that a game in Rust is built with.

use crate::game::{GameSpec, PlayerConfig, Settings};

/// The options in force. Asking for a name that was not declared panics.
///
/// ```
/// struct Market {
///     stall_cost: u32,
///     haggling: bool,
///     may_buy: [bool; 2],
/// }
///
/// fn new(options: &playtest::custom::Options) -> Market {
///     Market {
///         stall_cost: options.number("stall_cost"),
///         haggling: options.flag("haggling"),
///         may_buy: [0, 1].map(|seat| options.may_buy(seat, "stall")),
///     }
/// }
/// ```
#[derive(Debug)]
pub struct Options<'a> {
    pub(super) spec: &'a GameSpec,
    pub(super) rules: &'a Settings,
    pub(super) configs: &'a [PlayerConfig],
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
        self.configs[seat].may_buy(self.spec.item(item).expect("the item is declared"))
    }
}

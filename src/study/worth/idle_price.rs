//! Whether the price comes into play at all.
//!
//! A flat curve does not show that it never does, as every price tried may be too low to feel. So the
//! same games are also played at the ends of the price's range.

use super::curve::{PricePoint, WorthCurve};
use super::pricing::Pricing;
use super::sampled::simple_players;
use crate::engine::Measure;
use crate::error::{Kind, Result};
use crate::game;
use crate::lab::{Level, Stream};

const GAMES: u64 = 1000;

/// The lowest and the highest price, if the item is bought and the games at those and at today's are
/// all the same.
pub(super) fn range(pricing: &Pricing, curves: &[WorthCurve]) -> Result<Option<[u32; 2]>> {
    let option = pricing.lab.entry.spec.option(&pricing.item.price)?;
    let game::Kind::Whole { min, max } = option.kind else { return Ok(None) };
    if !curves.iter().all(may_ignore_the_price) {
        return Ok(None);
    }
    let mut is_bought = false;
    let ordinary = simple_players(pricing.worth, pricing.lab.entry)?.swap_remove(0);
    let mut players = vec![ordinary, pricing.lab.entry.player("random")?];
    players.dedup();
    for player in &players {
        let games = GAMES.min(pricing.lab.entry.usual_games(std::slice::from_ref(player)));
        let sampling = pricing.worth.sampling.for_search(Stream::BASELINE, games).with_scores();
        let play = |price| {
            let [table, _] = pricing.tables(price, player, player)?;
            pricing.lab.with(sampling).sample(&table)
        };
        let today = match play(pricing.today) {
            Err(error) if error.kind == Kind::Interrupted => return Ok(None),
            today => today?,
        };
        // Rules that fail at another price have read it.
        if [max, min].into_iter().any(|price| !play(price).is_ok_and(|at| at.tally == today.tally))
        {
            return Ok(None);
        }
        is_bought |= today.count(Measure::Bought) > 0;
    }
    Ok(is_bought.then_some([min, max]))
}

/// Learned players are trained anew for each price, so their figures differ whatever it does.
fn may_ignore_the_price(curve: &WorthCurve) -> bool {
    let figures = |point: &PricePoint| (point.size, point.buy_rate);
    let is_flat = curve.points.iter().all(|point| figures(point) == figures(curve.today()));
    curve.points.len() > 1 && (is_flat || curve.level == Level::Learned)
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestDir, answer, assert_says};

    /// The sword is for sale while `condition` holds, and wins three games in four.
    fn worth(condition: &str) -> serde_json::Value {
        let dir = TestDir::new();
        let script = format!(
            "return {{ options = {{ cost = 2 }}, items = {{ sword = {{ price = 'cost' }} }},
            setup = function() return {{}} end,
            moves = function(_, seat)
                return if may_buy(seat, 'sword') and {condition} then {{ 'pass', 'buy' }} else {{ 'pass' }}
            end,
            play = function(_, seat, move)
                if move == 'buy' then gain(seat, 'sword') end
                win(if roll(4) <= (if move == 'buy' then 3 else 2) then 1 else 2)
            end }}"
        );
        dir.write("g.luau", script).findings("worth @g.luau sword --prices 1..4 --games 500")
    }

    #[test]
    fn a_price_that_is_never_read_is_told_from_one_that_is_too_low_to_feel() {
        let unread = worth("true");
        assert_eq!(unread["price_is_idle"], true);
        assert_says(&answer(&unread), "The price never came into play");
        assert_says(&answer(&unread), "`rules.cost`");
        assert!(!answer(&unread).contains("--prices"));

        let low = worth("rules.cost <= 10");
        assert_eq!(low["price_is_idle"], false);
        assert_says(&answer(&low), "Try higher `--prices`");
        assert_eq!(worth("false")["price_is_idle"], false);
    }
}

//! Worth under learned play: both sides train on for each price, and for the ban.

use super::curve::{CurveMethod, WorthCurve};
use super::{Pricing, simple};
use crate::error::{Kind, Result};
use crate::executor::Executor;
use crate::game::Value;
use crate::lab::Level;
use crate::lab::strength::LearnerStrength;
use crate::lab::verdict::Band;

pub fn curve(
    pricing: &Pricing,
    strength: &LearnerStrength,
    executor: &Executor,
) -> Result<WorthCurve> {
    let learner = &strength.progress.player;
    let mut points = Vec::new();
    for (done, &price) in pricing.prices.iter().enumerate() {
        let stage = format!("Learned play, price {} of {}", done + 1, pricing.prices.len());
        executor.progress.stage(&stage, None);
        match simple::measure(pricing, price, [learner; 2], &stage, executor) {
            Ok(point) => points.push(point),
            Err(error) if error.kind == Kind::Interrupted && !points.is_empty() => break,
            Err(error) => return Err(error),
        }
    }

    // A learner can overlook a good item. Every training starts from the one for the game's own price, so
    // only if that profits by the item does declining it at a higher price say anything.
    let usual = &pricing.entry.spec.option(&pricing.item.price)?.default;
    let real_choice = pricing.scale.at(pricing.worth.thresholds.real_choice);
    let known_at = points.iter().find(|point| {
        Value::Whole(point.price) == *usual
            && point.size.is_some_and(|size| size.low >= real_choice)
    });
    let known_at = known_at.map(|point| point.price);
    for point in &mut points {
        let stands = match point.band {
            Band::MustBuy => strength.can_show_a_flaw(),
            Band::RealChoice => strength.is_sound(),
            Band::NotWorthIt => {
                strength.is_sound() && known_at.is_some_and(|known| known < point.price)
            }
            Band::Undecided => true,
        };
        if !stands {
            point.withheld = Some(std::mem::replace(&mut point.band, Band::Undecided));
        }
    }
    Ok(WorthCurve::new(pricing, Level::Learned, points, CurveMethod::Learned))
}

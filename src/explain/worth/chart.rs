//! The chart of worth against price.

use super::{band_starts, level_name, sentences};
use crate::explain::chart::{Chart, Mark, Plot, Series, Zone};
use crate::explain::exact;
use crate::game::ItemSpec;
use crate::lab::objective::Yardstick;
use crate::lab::verdict::Band;
use crate::study::worth::{WorthCurve, WorthResult};

pub fn worth_by_price(game: &str, result: &WorthResult, item: &ItemSpec) -> Chart {
    let today = result.today();
    let objective = result.objective;
    let series = |curve: &WorthCurve| Series {
        name: format!(
            "{} ({})",
            level_name(curve.level),
            if curve.exact { "exact" } else { "95% intervals" }
        ),
        points: (curve.points.iter())
            .filter_map(|point| {
                Some((f64::from(point.price), point.size?.scaled(objective.factor())))
            })
            .collect(),
    };
    let [real_choice, must_buy] = band_starts(result).map(|size| objective.factor() * size);
    let (least, most) = if objective.has_shares() { (0.0, 100.0) } else { (f64::MIN, f64::MAX) };
    let buyer = objective.who();
    let y_label = match objective.yardstick {
        Yardstick::Share => format!("Share of the {buyer} {} may buy (%)", objective.pronoun()),
        Yardstick::WinRate => "Gain in win rate (points)".into(),
        Yardstick::Payoff => "Gain in payoff, for each game".into(),
    };
    let setting = match objective.sides {
        1 => format!("the {buyer} with it on sale, less the same without"),
        _ => format!("one {buyer} may buy it, and the rest may not"),
    };
    let zone = |band: Band, from, to| Zone { name: band.name().into(), from, to };
    let assumed = match today.settled {
        Some(false) => format!(" Best play assumes {}.", exact::bounds_listed(&today.bounds)),
        _ => String::new(),
    };
    Chart {
        name: "worth".into(),
        title: format!("The {} is {}", item.title, sentences::bands(result, item)),
        caption: format!(
            "{}, under {}: {setting}.{assumed}",
            game,
            level_name(result.strongest().level)
        ),
        x_label: format!("Price ({})", item.currency.1),
        y_label,
        plot: Plot::Curves {
            series: result.curves.iter().map(series).collect(),
            zones: vec![
                zone(Band::NotWorthIt, least, real_choice),
                zone(Band::RealChoice, real_choice, must_buy),
                zone(Band::MustBuy, must_buy, most),
            ],
            level: match objective.has_shares() {
                true => Mark::even_share(objective.sides),
                false => Some(Mark { name: "no gain".into(), at: 0.0 }),
            },
            marker: Some(Mark { name: "today".into(), at: f64::from(today.price) }),
        },
    }
}

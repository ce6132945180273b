//! The chart of worth against price.

use super::{band_starts, level_name, sentences};
use crate::explain::chart::{Chart, Mark, Plot, Series, Zone};
use crate::explain::{exact, words};
use crate::game::ItemSpec;
use crate::study::worth::{Band, WorthCurve, WorthResult};

pub fn worth_by_price(game: &str, result: &WorthResult, item: &ItemSpec) -> Chart {
    let today = result.today();
    let series = |curve: &WorthCurve| Series {
        name: format!(
            "{} ({})",
            level_name(curve.level),
            if curve.exact { "exact" } else { "95% intervals" }
        ),
        points: (curve.points.iter())
            .filter_map(|point| Some((f64::from(point.price), point.share?.scaled(100.0))))
            .collect(),
    };
    let [real_choice, must_buy] = band_starts(result).map(|share| 100.0 * share);
    let zone = |band: Band, from, to| Zone { name: band.name().into(), from, to };
    let assumed = match today.settled {
        Some(false) => format!(" Best play assumes {}.", exact::bounds_listed(&today.bounds)),
        _ => String::new(),
    };
    Chart {
        name: "worth".into(),
        title: format!("The {} is {}", item.title, sentences::bands(result, item)),
        caption: format!(
            "{}, under {}: one player may buy it, and the rest may not.{assumed}",
            words::capitalised(game),
            level_name(result.strongest().level)
        ),
        x_label: format!("Price ({})", item.currency.1),
        y_label: "Share of the player who may buy (%)".into(),
        plot: Plot::Curves {
            series: result.curves.iter().map(series).collect(),
            zones: vec![
                zone(Band::NotWorthIt, 0.0, real_choice),
                zone(Band::RealChoice, real_choice, must_buy),
                zone(Band::MustBuy, must_buy, 100.0),
            ],
            level: Mark::even_share(result.seats),
            marker: Some(Mark { name: "today".into(), at: f64::from(today.price) }),
        },
    }
}

//! The charts of a ranking: worth against price, the factions, the answers and the deals.

use super::{faction_title, sentences, tables};
use crate::catalogue::Entry;
use crate::explain::chart::{Chart, Mark, Plot, Point, Zone};
use crate::lab::verdict::Verdict;
use crate::stats::Estimate;
use crate::study::rank::{Factions, RankedCard, Ranking};

fn cards(entry: &Entry, ranking: &Ranking, prefix: &str) -> Chart {
    let (objective, factor) = (ranking.objective, ranking.objective.factor());
    let [real_choice, must_buy] = [ranking.thresholds.real_choice, ranking.thresholds.must_buy]
        .map(|times| factor * ranking.scale.at(times));
    let even = Mark { name: "even".into(), at: factor * ranking.scale.even() };
    let name = |one: &RankedCard| {
        let title = &ranking.cards[one.card].title;
        if one.judged.verdict == Verdict::Staple {
            format!("{title} (staple)")
        } else {
            title.clone()
        }
    };
    let measured = ranking
        .of_cards
        .ranked
        .iter()
        .filter_map(|one| Some((one, one.judged.worth?.scaled(factor))));
    let point = |(one, y): (&RankedCard, _)| {
        let x = ranking.cards[one.card].price(&ranking.rules)?.into();
        Some(Point { name: name(one), x, y, stands_out: one.judged.verdict.is_a_flaw() })
    };
    let worth = match objective.has_shares() {
        true => format!("Share of the {} {} may take it (%)", objective.who(), objective.pronoun()),
        false => format!("Gain in {}", objective.noun()),
    };
    let (x_label, y_label, plot) = match measured.clone().map(point).collect::<Option<Vec<_>>>() {
        Some(points) => {
            let zone = |name: &str, from, to| Zone { name: name.into(), from, to };
            let zones = vec![
                zone("not missed", f64::MIN, real_choice),
                zone("missed", real_choice, must_buy),
                zone("too strong", must_buy, f64::MAX),
            ];
            ("Price".into(), worth, Plot::Scatter { points, zones, level: Some(even) })
        }
        None => {
            let markers = vec![even, Mark { name: "too strong".into(), at: must_buy }];
            (
                worth,
                String::new(),
                Plot::Intervals {
                    rows: measured.map(|(one, worth)| (name(one), worth)).collect(),
                    markers,
                },
            )
        }
    };
    let key = if matches!(plot, Plot::Scatter { .. }) {
        " Filled dots are flawed. The table names those that have no room here."
    } else {
        ""
    };
    Chart {
        name: format!("{prefix}cards"),
        title: sentences::of_cards(ranking).swap_remove(0),
        caption: format!(
            "{}, under {} play, with 95% intervals.{key}",
            entry.spec.title(),
            ranking.level.key()
        ),
        x_label,
        y_label,
        plot,
    }
}

fn factions(entry: &Entry, ranking: &Ranking, factions: &Factions, prefix: &str) -> Vec<Chart> {
    let factor = ranking.objective.factor();
    let mut titles = sentences::of_factions(entry, ranking, factions).into_iter();
    let caption =
        format!("{}, under {} play, over all seats.", entry.spec.title(), ranking.level.key());
    let bars = factions
        .ranked
        .iter()
        .filter_map(|one| Some((faction_title(entry, one.faction), one.figure?.scaled(factor))));
    let even = Some(Mark { name: "even".into(), at: factor * factions.even });
    let (name, labels) = (format!("{prefix}factions"), ["Faction", ranking.objective.axis()]);
    let mut charts = vec![Chart::of_bars(
        &name,
        titles.next().unwrap_or_default(),
        &caption,
        labels,
        bars.collect(),
        even,
    )];
    if factions.figures.matchups.len() > 1 {
        let (rows, cells) = tables::matchups(entry, factions);
        let in_percent = |row: Vec<Option<Estimate>>| {
            row.into_iter().map(|cell| Some(cell?.scaled(100.0))).collect()
        };
        charts.push(Chart {
            name: format!("{prefix}matchups"),
            title: titles
                .next()
                .unwrap_or("No matchup is shown to be more than 5 points from even".into()),
            caption: format!("Each row's share against each column (%). {caption}"),
            x_label: "Against".into(),
            y_label: "Faction".into(),
            plot: Plot::Heat {
                columns: rows.clone(),
                rows,
                cells: cells.into_iter().map(in_percent).collect(),
                centre: 50.0,
            },
        });
    }
    charts
}

fn of_the_rest(entry: &Entry, ranking: &Ranking, prefix: &str) -> impl Iterator<Item = Chart> {
    let (objective, factor) = (ranking.objective, ranking.objective.factor());
    let chart = |name: &str, title: String, x_label: String, even: f64, rows: Vec<_>| {
        (!rows.is_empty()).then(|| Chart {
            name: format!("{prefix}{name}"),
            title,
            caption: format!(
                "{}, under {} play, with 95% intervals.",
                entry.spec.title(),
                ranking.level.key()
            ),
            x_label,
            y_label: String::new(),
            plot: Plot::Intervals {
                rows,
                markers: vec![Mark { name: "even".into(), at: factor * even }],
            },
        })
    };
    let answers = ranking.choices.iter().flat_map(|question| {
        question
            .answers
            .iter()
            .filter_map(move |one| Some((question.label(one), one.judged.worth?.scaled(factor))))
    });
    let dealt = ranking.deals().iter().flat_map(|deal| {
        deal.names.iter().filter_map(move |one| {
            Some((format!("{}: {}", deal.kind, one.name), one.figure?.scaled(factor)))
        })
    });
    let unit = if objective.has_shares() {
        "as a share (%)".into()
    } else {
        format!("in {}", objective.noun())
    };
    let choices = chart(
        "choices",
        (ranking.choices.iter().find_map(|question| question.sentence(&Verdict::FLAWS)))
            .unwrap_or("No named answer is shown to be too strong or weak".into()),
        format!("The worth of one use, {unit}"),
        ranking.scale.even(),
        answers.collect(),
    );
    let deals = chart(
        "dealt",
        (ranking.deals().iter().find_map(|deal| deal.sentence(&Verdict::FLAWS, objective)))
            .unwrap_or("Nothing that is dealt is shown to be too strong or weak".into()),
        objective.axis().into(),
        ranking.deals().first().map_or(0.0, |deal| deal.even),
        dealt.collect(),
    );
    choices.into_iter().chain(deals)
}

/// `prefix` starts the names of their files.
pub fn all(entry: &Entry, ranking: &Ranking, prefix: &str) -> Vec<Chart> {
    let of_cards = ranking
        .of_cards
        .ranked
        .iter()
        .any(|one| one.judged.worth.is_some())
        .then(|| cards(entry, ranking, prefix));
    let of_factions =
        ranking.factions.iter().flat_map(|ranked| factions(entry, ranking, ranked, prefix));
    of_cards.into_iter().chain(of_factions).chain(of_the_rest(entry, ranking, prefix)).collect()
}

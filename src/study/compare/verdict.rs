//! A comparison, put into sentences.

use serde_json::json;

use super::{Compare, Comparison, FEW, charts, tables};
use crate::catalogue::Change;
use crate::explain::findings::Findings;
use crate::explain::readings::{StatementWording, phrase_for, without_remark};
use crate::explain::{summary, words};
use crate::game::Value;
use crate::input::numbers::grouped;
use crate::measure::data::Place;
use crate::measure::metric::{Effect, Metric};
use crate::stats::Estimate;
use crate::study::readings::{POSITIVE, Statement};

/// A sentence names this many events or variants at most.
const MAX_NAMED: usize = 5;

/// `by_level` has the same comparison for each other level of play.
pub fn findings(
    compare: &Compare,
    main: &Comparison,
    by_level: &[(Change, Comparison)],
) -> Findings {
    let mut figures = json!({ "game": compare.variant.game, "rules": compare.variant.rules, "seed": compare.sampling.seed });
    for (name, value) in main.json().as_object().into_iter().flatten() {
        figures[name] = value.clone();
    }
    let level = |(level, comparison): &(Change, Comparison)| {
        let mut fields = comparison.json();
        fields["changes"] = Change::json(std::slice::from_ref(level));
        fields
    };
    figures["levels"] = by_level.iter().map(level).collect();
    let keys: Vec<String> = compare.axes.iter().map(|axis| format!("`{}`", axis.key)).collect();
    let among = if main.spec.has_no_decisions {
        String::new()
    } else {
        format!(", {}", summary::level(&compare.variant))
    };
    let question = format!(
        "What does changing {} do to {}{among}?",
        words::listed(&keys),
        words::capitalised(&compare.variant.game)
    );

    let mut findings = Findings::new("compare", question, &figures);
    let usual = by_level.first().map(|(level, _)| Change {
        key: level.key.clone(),
        value: main.entry.current(&compare.variant, &level.key).clone(),
    });
    let setting = usual.as_ref().map_or(String::new(), |usual| format!("With {usual}: "));
    findings.answer.extend(fairness(main).map(|fairness| setting + &fairness));
    findings.answer.extend(unfinished(main));
    if main.rows.len() <= FEW {
        findings.answer.extend((1..main.rows.len()).map(|variant| effects(main, variant)));
    } else {
        findings.answer.extend(spans(main));
    }
    findings.answer.extend(parts(main));
    if !compare.variant.has_one_player() && !compare.variant.rotate {
        findings.answer.push("Seats are fixed, so a seat's edge mixes the strength of its player with that of the seat.".into());
    }
    findings.answer.extend(idle_options(compare, main));
    for (level, comparison) in by_level {
        let sentences: Vec<String> =
            fairness(comparison).into_iter().chain(parts(comparison)).collect();
        findings.answer.push(format!("With {level}: {}", sentences.join(" ")));
        findings.headline.get_or_insert(findings.answer[0].clone()).push_str(&format!(
            " With {level}: {}.",
            headline(comparison).unwrap_or("see the report".into())
        ));
    }

    findings.data.usual = Place::of(usual.as_slice());
    main.add_to(&mut findings.data, usual.as_ref());
    by_level
        .iter()
        .for_each(|(level, comparison)| comparison.add_to(&mut findings.data, Some(level)));
    findings.tables = tables::of(main);
    if let Some(usual) = usual {
        let levels = std::iter::once((&usual, main))
            .chain(by_level.iter().map(|(level, comparison)| (level, comparison)));
        findings.tables.insert(2, tables::by_level(levels));
    }
    findings.charts = charts::of(compare, main, headline(main));
    findings.notes.push(method(compare, main));
    findings
}

/// Which is fairest, in a few words.
fn headline(comparison: &Comparison) -> Option<String> {
    let ranking = comparison.ranking();
    let fairest: Vec<String> = ranking
        .iter()
        .filter(|&&(_, rank)| rank == 1)
        .map(|&(variant, _)| quoted(comparison, variant))
        .collect();
    (ranking.len() > 1 && comparison.metrics().contains(&Metric::Unfairness)).then(|| match fairest
        .len()
    {
        1 => format!("{} is the fairest", fairest[0]),
        tied if tied == ranking.len() => "No variant is shown to be fairer than another".into(),
        _ => format!("{} tie for fairest", words::some_of(fairest, MAX_NAMED)),
    })
}

fn quoted(comparison: &Comparison, variant: usize) -> String {
    format!("`{}`", comparison.name(variant))
}

fn fairness(comparison: &Comparison) -> Option<String> {
    let (ranking, headline) = (comparison.ranking(), headline(comparison)?);
    let (best, worst) = (ranking[0].0, ranking[ranking.len() - 1]);
    let standing = |variant: usize| {
        let figures = &comparison.rows[variant].figures;
        let drawn = figures
            .draw_rate
            .filter(|rate| rate.value > 0.0)
            .map_or(String::new(), |rate| format!(" and {} of games are drawn", rate.percent()));
        let share = match &figures.seats[..] {
            [first, _] => format!("the first seat has {}", words::percent(first.share)),
            _ => format!(
                "no seat is more than {} from even",
                Metric::Unfairness.level_in_words(comparison.level(variant, Metric::Unfairness))
            ),
        };
        format!("{} {share}{drawn}", quoted(comparison, variant))
    };
    if worst.1 > 1 {
        return Some(format!("{headline}. Under {}; under {}.", standing(best), standing(worst.0)));
    }
    let gaps = ranking[1..].iter().map(|&(other, _)| {
        comparison.between(best, other, Metric::Unfairness).map_or(1.0, |gap| gap.reach())
    });
    let bound = match gaps.fold(0.0, f64::max) {
        0.0 => "they are exactly as fair".into(),
        reach if reach <= comparison.small(Metric::Unfairness) => {
            format!("any difference is at most {}", words::points_at_most(reach))
        }
        reach => format!(
            "that is inconclusive, as a difference of up to {} is still possible",
            words::points_at_most(reach)
        ),
    };
    Some(format!("{headline}: {bound}. Under {}.", standing(best)))
}

/// `rises by 1.2 points (±0.3)`.
fn movement(metric: Metric, difference: Estimate) -> String {
    let size = if difference.value < 0.0 { difference.negated() } else { difference };
    format!(
        "{} by {}",
        if difference.value < 0.0 { "down" } else { "up" },
        if metric.is_proportion() { size.points() } else { size.number() }
    )
}

/// What changed and what did not, from the first variant to this one.
fn effects(comparison: &Comparison, variant: usize) -> String {
    let (spec, name, first) =
        (&comparison.spec, quoted(comparison, variant), quoted(comparison, 0));
    let Some(contrast) =
        comparison.rows[variant].against_first.as_ref().filter(|contrast| !contrast.is_identical)
    else {
        let games = words::counted(comparison.rows[variant].sample.tally.games(), "game");
        return format!(
            "{name} never came into play: in {games}, not one differed from its twin under {first}."
        );
    };
    let (mut events, main): (Vec<Metric>, Vec<Metric>) =
        comparison.metrics().into_iter().partition(|metric| matches!(metric, Metric::Event(_)));
    let main = main.into_iter().filter(|&metric| metric != Metric::Unfairness);
    let (mut moved, mut still, mut open) = (Vec::new(), Vec::new(), Vec::new());
    for metric in main {
        match (comparison.effect(variant, metric), comparison.difference(variant, metric)) {
            (Effect::Rises | Effect::Falls, Some(difference)) => {
                moved.push(format!("{} {}", metric.title(spec), movement(metric, difference)))
            }
            (Effect::Negligible, Some(difference)) => still.push(format!(
                "{} (within {})",
                metric.title(spec),
                bound(metric, difference.reach())
            )),
            _ => open.push(metric.title(spec)),
        }
    }
    let mut sentence = format!("{name}, against {first}, ");
    sentence += match comparison.effect(variant, Metric::Unfairness) {
        Effect::Falls => "is fairer, and ",
        Effect::Rises => "is less fair, and ",
        _ => "",
    };
    sentence += &if moved.is_empty() {
        "moves no main figure beyond noise.".into()
    } else {
        format!("moves {}.", words::listed(&moved))
    };
    if let Some((games, rate)) = contrast.changed {
        sentence += &format!(
            " The result changes in {} of games ({} of them).",
            rate.percent(),
            grouped(games)
        );
    }
    events.retain(|&event| comparison.effect(variant, event).is_change());
    let size = |event: &Metric| {
        comparison
            .difference(variant, *event)
            .map_or(0.0, |difference| difference.value.abs() / comparison.small(*event))
    };
    events.sort_by(|a, b| size(b).total_cmp(&size(a)));
    let events = events.iter().filter_map(|&event| {
        Some(format!(
            "{} {}",
            event.title(spec),
            if comparison.difference(variant, event)?.value > 0.0 { "up" } else { "down" }
        ))
    });
    for (lead, parts) in [
        ("Events:", events.collect::<Vec<_>>()),
        ("No difference in", still),
        ("Inconclusive:", open),
    ] {
        if !parts.is_empty() {
            sentence += &format!(" {lead} {}.", words::some_of(parts, MAX_NAMED));
        }
    }
    sentence
}

fn bound(metric: Metric, reach: f64) -> String {
    match reach {
        0.0 => "0".into(),
        _ if metric.is_proportion() => words::points_at_most(reach),
        _ => words::at_most(reach).to_string(),
    }
}

/// Among many variants: how far each main figure ranges, if it moves at all.
fn spans(comparison: &Comparison) -> Vec<String> {
    let (spec, others) = (&comparison.spec, 1..comparison.rows.len());
    let span = |metric: Metric| {
        let title = metric.title(spec);
        if !others.clone().any(|variant| comparison.effect(variant, metric).is_change()) {
            let reach = others
                .clone()
                .map(|variant| Some(comparison.difference(variant, metric)?.reach()))
                .reduce(|a: Option<f64>, b| Some(a?.max(b?)))?;
            return Some(match reach.filter(|&reach| reach <= comparison.small(metric)) {
                Some(reach) => format!(
                    "No variant moves {title} from the first by more than {}.",
                    bound(metric, reach)
                ),
                None => format!("Whether any variant moves {title} is inconclusive."),
            });
        }
        let levels = (0..comparison.rows.len())
            .filter_map(|variant| Some((comparison.level(variant, metric)?, variant)));
        let by_value =
            |a: &(Estimate, usize), b: &(Estimate, usize)| a.0.value.total_cmp(&b.0.value);
        let [least, most] =
            [levels.clone().min_by(by_value)?, levels.max_by(by_value)?].map(|(level, variant)| {
                format!("{} at {}", metric.level_in_words(Some(level)), quoted(comparison, variant))
            });
        Some(format!("{}: from {least} to {most}.", words::capitalised(&title)))
    };
    comparison
        .metrics()
        .into_iter()
        .filter(|metric| !matches!(metric, Metric::Unfairness | Metric::Event(_)))
        .filter_map(span)
        .collect()
}

/// Where one variant combines the changes of others: which of them does the work.
fn parts(comparison: &Comparison) -> Option<String> {
    let [first] = &comparison.rows[0].changes[..] else { return None };
    let (whole, parts) = comparison.entry.option_or_trait(&first.key).ok()?.combination.as_ref()?;
    let find = |value: &Value| {
        comparison
            .rows
            .iter()
            .skip(1)
            .position(|row| row.changes[0].value == *value)
            .map(|place| place + 1)
    };
    let (whole, parts) = (find(whole)?, parts.iter().map(find).collect::<Option<Vec<usize>>>()?);
    let changed = |part: usize| Some(comparison.rows[part].against_first.as_ref()?.changed?.1);
    let edge = |part: usize| comparison.difference(part, Metric::FirstSeatEdge);
    // The work is the shift in the first seat's edge or, where none shows, the results that change.
    let shift = edge(whole).filter(|_| comparison.effect(whole, Metric::FirstSeatEdge).is_change());
    let leads = |part: usize, other: usize| match shift {
        Some(shift) => comparison
            .between(other, part, Metric::FirstSeatEdge)
            .is_some_and(|gap| if shift.value > 0.0 { gap.low > 0.0 } else { gap.high < 0.0 }),
        None => {
            changed(part).zip(changed(other)).is_some_and(|(mine, theirs)| mine.low > theirs.high)
        }
    };
    let work = |part: usize| match shift {
        Some(_) => Some(format!(
            "moves the first seat's edge {}",
            movement(Metric::FirstSeatEdge, edge(part)?)
        )),
        None => Some(format!("changes {} of results", changed(part)?.percent())),
    };
    let leader =
        parts.iter().find(|&&part| parts.iter().all(|&other| other == part || leads(part, other)));
    let verdict = leader.map_or("it is inconclusive which does more".into(), |&part| {
        format!("{} does the most", quoted(comparison, part))
    });
    let each: Vec<String> = parts
        .iter()
        .map(|&part| Some(format!("{} {}", quoted(comparison, part), work(part)?)))
        .collect::<Option<_>>()?;
    Some(format!(
        "Of the changes in {}, {verdict}: alone, {}.",
        quoted(comparison, whole),
        words::listed(&each)
    ))
}

/// Options that changed no game, where the variants are not each put into words.
fn idle_options(compare: &Compare, comparison: &Comparison) -> Vec<String> {
    let is_idle = |axis: usize| {
        let stride: usize =
            compare.axes[axis + 1..].iter().map(|later| later.values.len()).product();
        let twin =
            |variant: usize| variant - variant / stride % compare.axes[axis].values.len() * stride;
        comparison
            .rows
            .iter()
            .enumerate()
            .all(|(variant, row)| row.sample.tally == comparison.rows[twin(variant)].sample.tally)
    };
    let idle = (0..compare.axes.len())
        .filter(|&axis| (compare.axes.len() > 1 || comparison.rows.len() > FEW) && is_idle(axis));
    idle.map(|axis| {
        format!(
            "`{}` never came into play: its values gave the very same results.",
            compare.axes[axis].key
        )
    })
    .collect()
}

/// The variant with the most unfinished games, if they are many.
fn unfinished(comparison: &Comparison) -> Vec<String> {
    let (none, some): (Vec<usize>, Vec<usize>) = (0..comparison.rows.len())
        .partition(|&variant| comparison.rows[variant].figures.seats[0].share.is_none());
    let names = words::some_of(
        none.iter().map(|&variant| quoted(comparison, variant)).collect(),
        MAX_NAMED,
    );
    let never = (!none.is_empty())
        .then(|| format!("Under {names} no game finished, so there is no share and no rank."));
    never.into_iter().chain(many_unfinished(comparison, &some)).collect()
}

fn many_unfinished(comparison: &Comparison, among: &[usize]) -> Option<String> {
    let rates = among
        .iter()
        .filter_map(|&variant| Some((variant, comparison.rows[variant].figures.unfinished_rate?)));
    let (variant, rate) = rates.max_by(|a, b| a.1.value.total_cmp(&b.1.value))?;
    let name = quoted(comparison, variant);
    let share = comparison.rows[variant].figures.seats[0].share?;
    let level = |variant| comparison.level(variant, Metric::Unfairness);
    let overlaps = |other: usize| {
        level(other)
            .zip(level(variant))
            .is_some_and(|(other, own)| (other.value - own.value).abs() < rate.value)
    };
    let doubt = if among.iter().any(|&other| other != variant && overlaps(other)) {
        " That could overturn the ranking."
    } else {
        ""
    };
    let range = summary::had_they_ended(share, rate)?;
    Some(format!(
        "Shares and ranks leave out unfinished games. Under {name} those are {}, and the first seat's share could be {range} had they ended.{doubt}",
        rate.percent()
    ))
}

fn method(compare: &Compare, comparison: &Comparison) -> String {
    let units = "Shares and rates differ in points; a seat's edge is its share less the even share, and unfairness is the largest such gap.";
    if comparison.rows.iter().all(|row| row.sample.exact) {
        return format!(
            "Nobody uses chance, so each variant has one distinct game for each seating, which says nothing of fairness between other players. {units}"
        );
    }
    let games = words::counted(comparison.rows[0].sample.tally.games(), "game");
    format!(
        "From {games} of each variant, all on the same dice, with seed {}. With 95% confidence, all the intervals hold at once. {units}",
        compare.sampling.seed.0
    )
}

/// What the verdict says of one difference, for other readings to test.
pub fn stand(
    comparison: &Comparison,
    variant: usize,
    metric: Metric,
) -> Statement<StatementWording> {
    let (name, title, small) =
        (quoted(comparison, variant), metric.title(&comparison.spec), comparison.small(metric));
    let [rises, falls] = match metric {
        Metric::Unfairness => ["is less fair".into(), "is fairer".into()],
        _ => [format!("raises {title}"), format!("lowers {title}")],
    };
    let says = [rises, falls, format!("moves {title} by less than {}", bound(metric, small))]
        .map(|says| format!("{name} {says}"));
    let values: Vec<String> =
        comparison.rows[variant].changes.iter().map(|change| change.value.to_string()).collect();
    let key = match metric {
        Metric::Share => "the first player's share".into(),
        Metric::Turns => "mean turns".into(),
        _ => metric.name(&comparison.spec),
    };
    let values = values.join(", ");
    let subject = |effect| StatementWording {
        key: without_remark(&format!("{key}: {values}")),
        heading: format!("{title}: {values}"),
        scale: metric.scale(),
        says: phrase_for(effect, says),
    };
    Statement::on_difference(subject, comparison.difference(variant, metric), small)
}

/// That one variant is the fairest, if the verdict says so.
pub fn stand_on_fairest(comparison: &Comparison) -> Option<(usize, Statement<StatementWording>)> {
    let ranking = comparison.ranking();
    let [(fairest, _), (_, 2..), ..] = ranking[..] else { return None };
    let subject = StatementWording {
        key: "lead of the fairest".into(),
        heading: "lead of the fairest".into(),
        scale: 100.0,
        says: Some(format!("{} is the fairest", quoted(comparison, fairest))),
    };
    Some((
        fairest,
        Statement { subject, figure: comparison.lead_in_fairness(fairest), range: Some(POSITIVE) },
    ))
}

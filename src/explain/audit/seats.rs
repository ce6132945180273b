//! Who wins: the edge of a seat, team or faction, and the table of the levels of play.

use super::wording::{AuditContext, Wording};
use crate::explain::chart::{Chart, Mark, Plot};
use crate::explain::exact;
use crate::explain::findings::TextTable;
use crate::explain::phrases;
use crate::explain::sides::seat_numbers;
use crate::explain::{Findings, rounded, words};
use crate::game::Sides;
use crate::input::numbers::grouped;
use crate::lab::objective::{Yardstick, wins_of_all_games};
use crate::measure::figures::{Figures, part};
use crate::measure::terms::Terms;
use crate::stats::Estimate;
use crate::study::audit::balance::{Among, Balance, Edge};
use crate::study::audit::evidence::SeatBalance;
use crate::study::audit::{MeasuredLevel, SkipReason};

pub fn wording(context: &AuditContext, seats: &SeatBalance) -> Wording {
    match (&seats.balance, context.entry.spec.game_type.sides) {
        (Some(balance), _) => of_balance(context, balance),
        _ if context.seats == 1 => Wording::skipped(context, &SkipReason::OneSeat),
        (_, Sides::Cooperative) => Wording::skipped(context, &SkipReason::Cooperative),
        _ => Wording::plain("A seat wins when its team does."),
    }
}

pub fn of_balance(context: &AuditContext, Balance { edge, evened_out }: &Balance) -> Wording {
    let mut says = sentence(context, edge);
    if let Some(best) = evened_out {
        let level = if best.variant.is_solved() { "Best" } else { "Learned" };
        says += &format!(" {level} play evens it out. {}", sentence(context, best));
    }
    let matters = match edge.among {
        Among::Seats => "Where a player sits decides too much.",
        Among::Teams => "Which team a player is on decides too much.",
        Among::Factions => "Which faction a player has decides too much.",
    };
    Wording::new(says, matters, context.level_command(&edge.variant))
}

/// `levels` are the strongest that says something of the game, and any weakest.
pub fn difficulty(context: &AuditContext, levels: &[MeasuredLevel]) -> Wording {
    let sentence = |level: &MeasuredLevel| {
        let wins = rounded::rate(wins_of_all_games(&level.figures));
        format!("{}, the table wins {wins} of games.", context.under(&level.variant))
    };
    let says = levels.iter().map(sentence).collect::<Vec<_>>().join(" ");
    Wording::new(says, "", context.level_command(&levels[0].variant))
}

fn name(context: &AuditContext, among: Among, place: usize) -> String {
    match among {
        Among::Seats => words::seat(place),
        Among::Teams => context.entry.spec.teams[place].clone(),
        Among::Factions => context.entry.spec.factions[place].clone(),
    }
}

fn sentence(context: &AuditContext, edge: &Edge) -> String {
    let under = context.under(&edge.variant);
    let Some(figure) = edge.figure() else { return format!("{under}, no game finishes.") };
    let name = name(context, edge.among, edge.place);
    let who = match edge.among {
        Among::Seats => context.entry.spec.seat_title(edge.place),
        Among::Teams => format!("the team `{name}`"),
        Among::Factions => format!("the faction {}", context.entry.spec.faction_title(&name)),
    };
    let games = if edge.among == Among::Factions { "its games" } else { "games" };
    let even = words::plain_percent(libm::round(1e3 * edge.even) / 1e3);
    let wins = rounded::share(figure, edge.even);
    let together =
        edge.partners.iter().find(|set| set.iter().any(|seat| seat.index() == edge.place));
    match (
        edge.yardstick,
        together.filter(|set| edge.among == Among::Seats && set.only().is_none()),
    ) {
        (Yardstick::Payoff, _) => format!(
            "{under}, {who} is paid {} a game, where {} would be even.",
            rounded::mean(figure),
            libm::round(1e2 * edge.even) / 1e2 + 0.0
        ),
        (_, Some(&set)) => format!(
            "{under}, {} win {wins} of games together, where {even} would be even.",
            seat_numbers(set)
        ),
        (Yardstick::WinRate, _) if edge.among != Among::Teams && context.seats > 1 => {
            format!(
                "{under}, {who} is on the winning side in {wins} of {games}, where {even} would be even."
            )
        }
        _ => format!("{under}, {who} wins {wins} of {games}, where {even} would be even."),
    }
}

pub fn add_details(context: &AuditContext, seats: &SeatBalance, findings: &mut Findings) {
    let columns = Columns::of(context, seats);
    findings.tables.push(table(context, &columns, &seats.levels));
    if let Some(balance) = &seats.balance {
        let title = of_balance(context, balance).says;
        findings.charts.push(chart_of_levels(context, &columns, &seats.levels, title));
    }
    let bounds = seats.levels.iter().filter_map(|level| exact::bounds_note(&level.figures.bounds));
    findings.notes.extend(bounds.map(|note| note.replacen("This", "Best play", 1)));
    if seats.is_search_over_budget {
        findings.notes.push("A table of `mcts` players did not fit the budget.".into());
    }
    if let Some(refusal) = &seats.solver_refusal {
        findings.notes.push(format!("There is no best play here, as {}.", refusal.cause));
    }
    if seats.balance.as_ref().is_some_and(|balance| !balance.edge.partners.is_empty()) {
        findings.notes.push("Some seats only ever win together. If they are teams, declare them in `teams`, and every study will judge them as teams.".into());
    }
}

/// Adds a table and a chart of all the teams or factions, at the level that was judged.
pub fn add_sides(context: &AuditContext, Balance { edge, .. }: &Balance, findings: &mut Findings) {
    let noun = if edge.among == Among::Teams { "team" } else { "faction" };
    let mut rows: Vec<(String, Estimate)> = (edge.all.iter().enumerate())
        .filter_map(|(place, figure)| Some((name(context, edge.among, place), (*figure)?)))
        .collect();
    rows.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
    let yardstick = edge.yardstick;
    let level = phrases::level(&edge.variant);
    if edge.among == Among::Factions {
        let row = |(name, figure): &(String, Estimate)| {
            vec![name.clone(), yardstick.written(Some(*figure))]
        };
        let headings = [noun.to_string(), format!(">{} {level}", yardstick.noun())];
        findings.tables.push(TextTable::new(&headings, rows.iter().map(row)));
    }
    findings.charts.push(Chart {
        name: format!("{noun}s"),
        title: sentence(context, edge),
        caption: format!("{} {level}, with 95% intervals.", context.entry.spec.title()),
        x_label: yardstick.axis().into(),
        y_label: words::capitalised(noun),
        plot: Plot::Intervals {
            rows: rows
                .into_iter()
                .map(|(name, figure)| (name, figure.scaled(yardstick.factor())))
                .collect(),
            markers: vec![Mark { name: "even".into(), at: edge.even * yardstick.factor() }],
        },
    });
}

/// Whose figures each level shows.
struct Columns {
    /// `None` for the table as a whole.
    among: Option<Among>,
    yardstick: Yardstick,
    names: Vec<String>,
    even: Option<f64>,
}

impl Columns {
    fn of(context: &AuditContext, seats: &SeatBalance) -> Self {
        let spec = &context.entry.spec;
        let edge = seats.balance.as_ref().map(|balance| &balance.edge);
        let (among, yardstick) = match (edge, spec.game_type.sides) {
            (Some(edge), _) => (Among::Seats, edge.yardstick),
            (_, Sides::Cooperative) => {
                return Self {
                    among: None,
                    yardstick: Yardstick::WinRate,
                    names: vec!["the table wins".into()],
                    even: None,
                };
            }
            (_, Sides::Teams(_)) => (Among::Teams, Yardstick::WinRate),
            _ if spec.game_type.payoffs.is_some() => (Among::Seats, Yardstick::Payoff),
            _ => (Among::Seats, Yardstick::Share),
        };
        let shown = match (among, yardstick, context.seats) {
            (Among::Teams, ..) => spec.teams.len(),
            // The second seat has the rest.
            (_, Yardstick::Share, 2) => 1,
            (.., seats) => seats,
        };
        let names = (0..shown).map(|place| name(context, among, place)).collect();
        Self { among: Some(among), yardstick, names, even: edge.map(|edge| edge.even) }
    }

    fn figures(&self, figures: &Figures) -> impl Iterator<Item = Option<Estimate>> + use<> {
        let all = self.among.map(|among| among.figures(figures, self.yardstick));
        all.unwrap_or_else(|| vec![wins_of_all_games(figures)]).into_iter().take(self.names.len())
    }
}

fn table(context: &AuditContext, columns: &Columns, levels: &[MeasuredLevel]) -> TextTable {
    let mut headings = vec!["level".to_string(), "players".into(), ">games".into()];
    headings.extend(columns.names.iter().map(|name| format!(">{name}")));
    let has_draws = context.entry.spec.game_type.sides != Sides::Cooperative
        && levels[0].figures.terms != Terms::Payoffs;
    let has_ties =
        has_draws && levels.iter().any(|level| part(level.figures.shared_win_rate) > 0.0);
    let rates = [(">draws", has_draws), (">shared wins", has_ties), (">unfinished", true)];
    headings.extend(rates.iter().filter(|rate| rate.1).map(|rate| rate.0.to_string()));
    headings.push(">mean turns".into());
    let row = |MeasuredLevel { level, variant, figures, is_one_game }: &MeasuredLevel| {
        let games = match &figures.counts {
            _ if *is_one_game => "one distinct".into(),
            Some(counts) => grouped(counts.games),
            None => "exact".into(),
        };
        let draws = if has_ties { figures.full_draw_rate } else { figures.draw_rate };
        let endings =
            [draws, figures.shared_win_rate, figures.unfinished_rate].into_iter().zip(rates);
        [level.key().to_string(), variant.players[0].name.clone(), games]
            .into_iter()
            .chain(columns.figures(figures).map(|figure| columns.yardstick.written(figure)))
            .chain(
                endings
                    .filter(|(_, (_, is_shown))| *is_shown)
                    .map(|(rate, _)| words::percent(rate)),
            )
            .chain([words::number(figures.turns.mean)])
            .collect()
    };
    TextTable::new(&headings, levels.iter().map(row))
}

fn chart_of_levels(
    context: &AuditContext,
    columns: &Columns,
    levels: &[MeasuredLevel],
    title: String,
) -> Chart {
    let factor = columns.yardstick.factor();
    let mut rows = Vec::new();
    for level in levels {
        for (name, figure) in columns.names.iter().zip(columns.figures(&level.figures)) {
            let name = format!("{name}, {}", phrases::level(&level.variant));
            rows.extend(figure.map(|figure| (name, figure.scaled(factor))));
        }
    }
    let even = columns.even.map(|even| Mark { name: "even".into(), at: factor * even });
    Chart {
        name: "seats".into(),
        title,
        caption: format!(
            "{}, from the weakest play to the strongest, with 95% intervals.",
            context.entry.spec.title()
        ),
        x_label: columns.yardstick.axis().into(),
        y_label: "Level of play".into(),
        plot: Plot::Intervals { rows, markers: Vec::from_iter(even) },
    }
}

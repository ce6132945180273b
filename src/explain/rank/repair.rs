//! What `--fix` changes, what each change gains, how that turns out, and the copies of the sheets.

use serde_json::{Value, json};

use super::sentences::{is_or_are, rounded, worst_matchup_of_all};
use super::tables::forced;
use super::{charts, figures};
use crate::catalogue::Entry;
use crate::explain::Findings;
use crate::explain::chart::Chart;
use crate::explain::findings::TextTable;
use crate::explain::words::{self, capitalised, counted, some_of};
use crate::game::Settings;
use crate::input::sheet::{NewCell, Sheet};
use crate::lab::objective::Yardstick;
use crate::lab::verdict::Verdict;
use crate::stats::Estimate;
use crate::study::rank::{Figure, Fix, Gain, Rank, Ranking, SheetCopy, Test, numbers_of};
use crate::study::since::{JudgedRow, RowKind};

const MOST_NAMED: usize = 4;

/// Every cell that differs from the file's, or with no sheet a list of options.
pub fn contents(copy: &SheetCopy, changes: &Settings) -> Vec<u8> {
    let Some((sheet, original)) = &copy.original else {
        let rows = changes.iter().map(|(option, value)| vec![option.into(), value.to_string()]);
        return Sheet::as_csv(
            &Vec::from_iter([vec!["option".into(), "value".into()]].into_iter().chain(rows)),
            b',',
        );
    };
    let cells = sheet
        .rows
        .iter()
        .enumerate()
        .flat_map(|(place, row)| row.numbers.iter().map(move |cell| (place, cell)));
    let new = cells.filter_map(|(row, cell)| {
        let (_, value) = changes.iter().find(|(option, _)| *option == cell.option)?;
        Some(NewCell { row, column: cell.place, number: value.number()? })
    });
    sheet.table.copy_with(original, &Vec::from_iter(new))
}

pub fn after_the_repair(chart: Chart) -> Chart {
    Chart { title: format!("After the repair: {}", chart.title), ..chart }
}

/// `worth 57%, from 80%`.
fn gained(ranking: &Ranking, gain: &Gain) -> String {
    let objective = ranking.objective;
    let [before, after] = [gain.before, gain.after].map(|figure| match gain.figure {
        Figure::Taken => format!("{:.0}%", 100.0 * figure.min(1.0)),
        _ => forced(objective, Estimate::exact(figure)),
    });
    match (gain.figure, gain.before - gain.after) {
        (Figure::Worth, _) => format!("worth {after}, from {before}"),
        (Figure::Taken, _) => format!("taken by {after}, from {before}"),
        (Figure::Forced, _) => format!("{after} when forced, from {before}"),
        (Figure::Unfairness, by) if objective.yardstick == Yardstick::Payoff => {
            format!("{} nearer to fair", rounded(objective, by))
        }
        (Figure::Unfairness, by) => {
            format!("{} nearer to fair", counted(libm::round(100.0 * by) as u64, "point"))
        }
    }
}

fn outcome(before: &[JudgedRow], after: &[JudgedRow], test: Test) -> String {
    let mut left = Vec::from_iter(after.iter().filter(|row| row.verdict.is_a_flaw()));
    left.sort_by_key(|row| row.verdict != Verdict::TooStrong);
    let left =
        Vec::from_iter(left.iter().map(|row| format!("{} ({})", row.title, row.verdict.label())));
    let flaws = before.iter().filter(|row| row.verdict.is_a_flaw()).count();
    let test = if test == Test::TrainedOn { "A brief test" } else { "A fresh test" };
    let were = if flaws == 1 { "was" } else { "were" };
    match left.len() {
        0 => format!("{test} of the new numbers finds no flaw, where there {were} {flaws}."),
        count => format!(
            "{test} of the new numbers finds {}, where there {were} {flaws}: {}.",
            counted(count as u64, "flaw"),
            some_of(left, 3)
        ),
    }
}

fn left_open(after: &[JudgedRow]) -> Option<String> {
    let open = after.iter().filter(|row| row.verdict == Verdict::Undecided);
    let open = Vec::from_iter(open.map(|row| row.title.clone()));
    let are = is_or_are(open.len());
    (!open.is_empty())
        .then(|| format!("With the new numbers, {} {are} undecided.", some_of(open, MOST_NAMED)))
}

/// What the repair had to hold, before and after.
fn held(entry: &Entry, rankings: [&Ranking; 2]) -> Option<String> {
    let both = |of: &dyn Fn(&Ranking) -> Option<f64>| of(rankings[0]).zip(of(rankings[1]));
    let objective = rankings[0].objective;
    let matchup =
        both(&|ranking| Some(worst_matchup_of_all(entry, ranking.factions.as_ref()?)?.2.value))
            .map(|(old, new)| {
                format!("the worst matchup goes from {:.0}% to {:.0}%", 100.0 * old, 100.0 * new)
            });
    let seat = both(&|ranking| Some(ranking.seats.as_ref()?.in_order.first()?.figure?.value)).map(
        |(old, new)| {
            let whose = if objective.sides == 1 { "the" } else { "the first seat's" };
            format!(
                "{whose} {} goes from {} to {}",
                objective.noun(),
                rounded(objective, old),
                rounded(objective, new)
            )
        },
    );
    let turns = both(&|ranking| ranking.seats.as_ref()?.games.mean_turns()).map(|(old, new)| {
        match libm::round(old) == libm::round(new) {
            true => format!("a game still lasts {}", counted(libm::round(new) as u64, "turn")),
            false => format!("a game goes from {old:.0} turns to {new:.0}"),
        }
    });
    let clauses = Vec::from_iter([matchup, seat, turns].into_iter().flatten());
    (!clauses.is_empty()).then(|| capitalised(&words::listed(&clauses)) + ".")
}

/// Each row that is changed, or is a flaw before or after.
fn table(
    entry: &Entry,
    ranking: &Ranking,
    fix: &Fix,
    [before, after]: [&[JudgedRow]; 2],
) -> TextTable {
    let is_changed = |row: &JudgedRow| {
        let cells =
            numbers_of(&entry.spec, row.kind, &row.name).into_iter().flat_map(|row| &row.numbers);
        let card =
            ranking.cards.iter().filter(|card| row.kind == RowKind::Card && card.name == row.name);
        let mut options = cells.map(|cell| &cell.option).chain(card.flat_map(|card| &card.prices));
        options.any(|option| fix.gains.iter().any(|gain| gain.option == *option))
    };
    let line = |old: &JudgedRow| {
        let new = after
            .iter()
            .find(|new| (new.kind, &new.group, &new.name) == (old.kind, &old.group, &old.name))?;
        let cells = [old, new]
            .into_iter()
            .flat_map(|row| [ranking.written(row), row.verdict.label().into()]);
        (is_changed(old) || old.verdict.is_a_flaw() || new.verdict.is_a_flaw())
            .then(|| [capitalised(&old.title)].into_iter().chain(cells).collect())
    };
    TextTable::new(
        &["changed or flawed", ">before", "", ">after", ""],
        before.iter().filter_map(line),
    )
}

fn advice(rank: &Rank, entry: &Entry, fix: &Fix, is_partial: bool) -> String {
    let files =
        words::listed(&Vec::from_iter(rank.copies.iter().map(|copy| format!("`{}`", copy.file))));
    let has = if rank.copies.len() == 1 { "has" } else { "have" };
    let change = |gain: &Gain| {
        format!("{} to {}", entry.spec.option_title(&gain.option), fix.rules.get(&gain.option))
    };
    let why = match () {
        () if !fix.gains.is_empty() => {
            return format!(
                "Change {}, as in {files}.",
                some_of(fix.gains.iter().map(change).collect(), MOST_NAMED)
            );
        }
        () if is_partial => "No change had been tested yet",
        () if fix.was_no_better => "The changes that were tried tested no better",
        () => "No change is proposed",
    };
    format!("{why}, so {files} {has} today's numbers.")
}

pub fn add(
    findings: &mut Findings,
    rank: &Rank,
    entry: &Entry,
    ranking: &Ranking,
    fix: &Fix,
    is_partial: bool,
) {
    let advice = advice(rank, entry, fix, is_partial);
    findings.opening.advise(&advice);
    let mut sentences = vec![advice];
    if let Some((after, test)) = &fix.after {
        let rows = [ranking, after].map(|of| of.rows(&entry.spec));
        let outcome = outcome(&rows[0], &rows[1], *test);
        findings.opening.consequence = Some(outcome.clone());
        sentences.push(outcome);
        sentences.extend(left_open(&rows[1]).into_iter().chain(held(entry, [ranking, after])));
        let change = |gain: &Gain| {
            let values = [&rank.rules, &fix.rules].map(|rules| rules.get(&gain.option).to_string());
            [
                [capitalised(&entry.spec.option_title(&gain.option))].into(),
                values.into(),
                vec![gained(ranking, gain)],
            ]
            .concat()
        };
        let changes = TextTable::new(
            &["change", ">from", ">to", "what it gains"],
            fix.gains.iter().map(change),
        );
        findings.tables.splice(..0, [changes, table(entry, ranking, fix, [&rows[0], &rows[1]])]);
        let mut today = findings.details.split_off(1 + findings.news.len());
        today.retain(|sentence| !findings.opening.holds(sentence));
        findings
            .charts
            .extend(charts::all(entry, after, "repaired-").into_iter().map(after_the_repair));
        figures::add_data(&mut findings.data, entry, after, "repaired");
        findings.notes.push("The changes for the worst flaws come first. Each gain was measured with the changes before it made, and a faction's with all the others, so rank the game again if you take only some. Several rounds of numbers were tested and the best is given, which can flatter it a little.".into());
        findings.notes.extend(after.strength.as_ref().map(|_| match test {
            Test::TrainedOn => "The new numbers were tested on fewer games, by the same players after a little more training.".into(),
            Test::Corrected => "The new numbers were tested on other dice, by two further trainings from nothing. Those were for nearly the same numbers, and then trained on for the last changes.".into(),
            _ => "The new numbers were tested by two further trainings from nothing, on other dice.".into(),
        }));
        let today = (!today.is_empty()).then(|| format!("Before the repair: {}", today.join(" ")));
        findings.notes.splice(..0, today);
    }
    if !fix.beyond_repair.is_empty() {
        let cards = some_of(
            fix.beyond_repair.iter().map(|&card| ranking.cards[card].mention()).collect(),
            6,
        );
        let them = if fix.beyond_repair.len() == 1 { "it does" } else { "they do" };
        sentences.push(format!("No numbers were found that make a real choice of {cards}, and upset nothing else: change what {them}, or name other columns with `--vary`."));
    }
    findings.details.extend(sentences);

    let from_the_file = fix.rules.changes_from(&entry.spec.defaults());
    findings.files = rank
        .copies
        .iter()
        .map(|copy| (copy.file.clone(), contents(copy, &from_the_file)))
        .collect();
    let in_no_sheet = fix
        .rules
        .changes_from(&rank.rules)
        .assignments()
        .into_iter()
        .filter(|change| !change.contains('.'));
    findings.to_paste =
        Some(Vec::from_iter(in_no_sheet.map(|change| format!("--set {change}"))).join(" "))
            .filter(|text| !text.is_empty())
            .map(|text| text + "\n");
    let change = |Gain { option, figure, before, after, .. }: &Gain| {
        json!({
            "option": option, "from": rank.rules.get(option), "to": fix.rules.get(option),
            "gain": (after - before).abs(), "figure": figure, "before": before, "after": after,
        })
    };
    findings.insert(
        "fix",
        json!({
            "files": Vec::from_iter(rank.copies.iter().map(|copy| &copy.file)),
            "changes": Value::from_iter(fix.gains.iter().map(change)),
            "beyond_repair": Vec::from_iter(fix.beyond_repair.iter().map(|&card| &ranking.cards[card].name)),
            "tested_by": fix.after.as_ref().map(|(_, test)| test),
            "after": fix.after.as_ref().map(|(after, _)| figures::json(entry, after)),
        }),
    );
}

//! What `--fix` changes, how that turns out, and the copy of the sheet.

use serde_json::{Value, json};

use super::sentences::is_or_are;
use super::{charts, faction_title, figures};
use crate::catalogue::Entry;
use crate::explain::Findings;
use crate::explain::findings::TextTable;
use crate::explain::words::{self, counted, some_of};
use crate::game::{RowSpec, Settings};
use crate::input::sheet::{NewCell, Sheet};
use crate::lab::verdict::Verdict;
use crate::study::rank::{Fix, Rank, Ranking, SheetCopy};

/// `cost 5 to 7, draws 2 to 1`.
fn changes_in(row: Option<&RowSpec>, prices: &[String], [old, new]: [&Settings; 2]) -> String {
    let cells = row
        .into_iter()
        .flat_map(|row| &row.numbers)
        .map(|cell| (cell.column.as_str(), &cell.option));
    let others = prices.iter().filter(|&price| cells.clone().all(|(_, option)| option != price));
    let changed = cells
        .clone()
        .chain(others.map(|option| ("price", option)))
        .filter(|(_, option)| old.get(option) != new.get(option));
    Vec::from_iter(
        changed
            .map(|(column, option)| format!("{column} {} to {}", old.get(option), new.get(option))),
    )
    .join(", ")
}

/// A card or a faction, with its figure and verdict.
struct Line {
    title: String,
    change: String,
    figure: String,
    verdict: Verdict,
}

/// In the order of `order`.
fn lines(entry: &Entry, [order, ranking]: [&Ranking; 2], rules: [&Settings; 2]) -> Vec<Line> {
    let cards = order.of_cards.ranked.iter().map(|one| {
        let (card, one) = (&ranking.cards[one.card], ranking.of_cards.card(one.card));
        let change = changes_in(card.row.as_ref(), &card.prices, rules);
        Line {
            title: card.title.clone(),
            change,
            figure: ranking.objective.size(one.judged.worth),
            verdict: one.judged.verdict,
        }
    });
    let [in_order, ranked] =
        [order, ranking].map(|of| of.factions.iter().flat_map(|factions| &factions.ranked));
    let factions = in_order.filter_map(|first| {
        let one = ranked.clone().find(|one| one.faction == first.faction)?;
        let row = entry.spec.faction_sheet.as_ref().map(|sheet| &sheet.rows[one.faction]);
        let title = faction_title(entry, one.faction);
        Some(Line {
            title,
            change: changes_in(row, &[], rules),
            figure: ranking.of_a_faction(one.figure),
            verdict: one.verdict,
        })
    });
    cards.chain(factions).collect()
}

/// Every cell that differs from the file's, or with no sheet a list of options.
fn contents(copy: &SheetCopy, changes: &Settings) -> Vec<u8> {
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

fn outcome(before: &[Line], after: &[Line]) -> String {
    let count = |lines: &[Line], is: fn(Verdict) -> bool| {
        lines.iter().filter(|line| is(line.verdict)).count()
    };
    let mut left = Vec::from_iter(after.iter().filter(|line| line.verdict.is_a_flaw()));
    left.sort_by_key(|line| line.verdict != Verdict::TooStrong);
    let left = Vec::from_iter(
        left.iter().map(|line| format!("{} ({})", line.title, line.verdict.label())),
    );
    let (flaws, open) = (
        count(before, Verdict::is_a_flaw) as u64,
        count(after, |verdict| verdict == Verdict::Undecided),
    );
    let mut sentence = match left.len() {
        0 => format!("A fresh test of the new numbers finds no flaw, where there were {flaws}"),
        _ => format!(
            "A fresh test of the new numbers finds {}, where there were {flaws}: {}",
            counted(left.len() as u64, "flaw"),
            some_of(left, 3)
        ),
    };
    if open > 0 {
        sentence += &format!(". {open} {} undecided", is_or_are(open));
    }
    sentence + "."
}

pub fn add(findings: &mut Findings, (rank, entry): (&Rank, &Entry), ranking: &Ranking, fix: &Fix) {
    let (rules, changes) = ([&rank.rules, &fix.rules], fix.rules.changes_from(&rank.rules));
    let before = lines(entry, [ranking; 2], rules);
    let after = fix.after.as_ref().map(|after| lines(entry, [ranking, after], rules));
    let is_overdone = |&(place, old): &(usize, &Line)| {
        let is_too_strong =
            after.as_ref().is_some_and(|after| after[place].verdict == Verdict::TooStrong);
        is_too_strong && old.verdict != Verdict::TooStrong
    };
    let changed = before.iter().enumerate().filter(|(_, line)| !line.change.is_empty());
    let overdone =
        Vec::from_iter(changed.clone().filter(is_overdone).map(|(_, line)| line.title.clone()));
    let changed = changed.filter(|line| !is_overdone(line)).map(|(_, line)| line);
    let changed = Vec::from_iter(changed.map(|line| format!("{} ({})", line.title, line.change)));
    let files =
        words::listed(&Vec::from_iter(rank.copies.iter().map(|copy| format!("`{}`", copy.file))));
    let advice = match (changed.is_empty(), overdone.is_empty()) {
        (true, true) => format!("No change is proposed, so {files} has today's numbers."),
        (true, false) => {
            format!("Try a smaller change to {} than {files} has.", some_of(overdone, 4))
        }
        (false, true) => format!("Change {}, as in {files}.", some_of(changed, 4)),
        (false, false) => format!(
            "Change {}, as in {files}, which goes too far with {}.",
            some_of(changed, 4),
            some_of(overdone, 3)
        ),
    };
    findings.opening.advise(&advice);
    let mut sentences = vec![advice];
    match &after {
        Some(after) => sentences.push(outcome(&before, after)),
        None if fix.rules != rank.rules => {
            sentences.push("The new numbers have not been tested.".into())
        }
        None => {}
    }
    findings.opening.consequence =
        sentences.get(1).map(|outcome| words::first_sentence(outcome).into());
    let is_priceless =
        |&card: &usize| rank.vary.is_empty() && ranking.cards[card].prices.is_empty();
    let (priceless, others): (Vec<usize>, Vec<usize>) =
        fix.beyond_repair.iter().partition(|card| is_priceless(card));
    let named = |cards: &[usize]| {
        some_of(cards.iter().map(|&card| ranking.cards[card].mention()).collect(), 6)
    };
    if !priceless.is_empty() {
        sentences.push(format!(
            "There is no price to change on {}: name a column with `--vary`.",
            named(&priceless)
        ));
    }
    if !others.is_empty() {
        let means =
            if rank.vary.is_empty() { "No price" } else { "No one change in these columns" };
        let them = if others.len() == 1 { "it does" } else { "they do" };
        sentences.push(format!("{means} was found to make a real choice of {}: change what {them}, or name other columns with `--vary`.", named(&others)));
    }
    if fix.rules != rank.rules {
        let today = findings.details.split_off(1).join(" ");
        findings
            .notes
            .splice(..0, (!today.is_empty()).then(|| format!("With today's numbers: {today}")));
    }
    findings.details.extend(sentences);

    if let Some((after, ranking)) = after.zip(fix.after.as_ref()) {
        let is_news = |(old, new): &(&Line, &Line)| {
            !old.change.is_empty() || old.verdict.is_a_flaw() || new.verdict.is_a_flaw()
        };
        let rows = before.iter().zip(&after).filter(is_news).map(|(old, new)| {
            let verdict = |line: &Line| line.verdict.label().into();
            vec![
                old.title.clone(),
                old.change.clone(),
                old.figure.clone(),
                verdict(old),
                new.figure.clone(),
                verdict(new),
            ]
        });
        findings
            .tables
            .insert(0, TextTable::new(&["", "change", ">before", "", ">after", ""], rows));
        findings.charts.extend(charts::all(entry, ranking, "repaired-"));
        figures::add_data(&mut findings.data, entry, ranking, "repaired");
        findings.notes.extend(ranking.strength.as_ref().map(|_| {
            "The new numbers were tested by two further trainings from nothing, on other dice."
                .into()
        }));
    }
    let from_the_file = fix.rules.changes_from(&entry.spec.defaults());
    findings.files = rank
        .copies
        .iter()
        .map(|copy| (copy.file.clone(), contents(copy, &from_the_file)))
        .collect();
    let in_no_sheet = changes.assignments().into_iter().filter(|change| !change.contains('.'));
    findings.to_paste =
        Some(Vec::from_iter(in_no_sheet.map(|change| format!("--set {change}"))).join(" "))
            .filter(|text| !text.is_empty())
            .map(|text| text + "\n");
    let change =
        |(option, value)| json!({ "option": option, "from": rank.rules.get(option), "to": value });
    findings.insert(
        "fix",
        json!({
            "files": Vec::from_iter(rank.copies.iter().map(|copy| &copy.file)),
            "changes": Value::from_iter(changes.iter().map(change)),
            "beyond_repair": Vec::from_iter(fix.beyond_repair.iter().map(|&card| &ranking.cards[card].name)),
            "after": fix.after.as_ref().map(|after| figures::json(entry, after)),
        }),
    );
}

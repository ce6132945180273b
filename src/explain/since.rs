//! What an edit changed, and which verdicts moved with it.

use serde_json::{Value, json};

use super::Findings;
use super::findings::TextTable;
use super::words::{capitalised, counted, listed, possessive, some_of};
use crate::input::names::{quote, shortened};
use crate::lab::Level;
use crate::lab::verdict::Verdict;
use crate::study::since::{Difference, JudgedRow, Moved, Since};

const MOST_NAMED: usize = 4;
const MOST_DIFFERENCES: usize = 8;

/// The clauses of one difference.
fn words(difference: &Difference) -> String {
    let cell = |text: &String| if text.is_empty() { "nothing".into() } else { shortened(text, 40) };
    match difference {
        Difference::Cell { title, column, from, to, .. } => {
            format!("{} {column} went from {} to {}", possessive(title), cell(from), cell(to))
        }
        Difference::Added { title, .. } => format!("{title} was added"),
        Difference::Dropped { title, .. } => format!("{title} was dropped"),
        Difference::Renamed { title, from_title, .. } => {
            format!("{from_title} was renamed {title}")
        }
        Difference::Option { name, from, to } => format!("`{name}` went from {from} to {to}"),
        Difference::Lines { file, line, from, to } => match &to[..] {
            [] => format!("{} went at {file}:{line}", counted(from.len() as u64, "line")),
            [only] => format!("{file}:{line} now reads {}", quote(&only.replace('`', "'"))),
            _ => format!("{} changed from {file}:{line}", counted(to.len() as u64, "line")),
        },
    }
}

/// `Mill is now sound, and Farm has become too strong.`
fn sentence(moved: &[Moved]) -> Option<String> {
    use Verdict::{Dead, Sound, Staple, TooStrong, Undecided, Untested, Weak};
    let mut clauses = Vec::new();
    for is_new in [false, true] {
        for verdict in [Sound, Staple, TooStrong, Weak, Dead, Undecided, Untested] {
            let those = moved
                .iter()
                .filter(|one| one.before.is_none() == is_new)
                .filter_map(|one| one.after);
            let titles = Vec::from_iter(
                those.filter(|row| row.verdict == verdict).map(|row| row.title.clone()),
            );
            let [is, has] = if titles.len() == 1 { ["is", "has"] } else { ["are", "have"] };
            let label =
                if verdict == Staple && titles.len() == 1 { "a staple" } else { verdict.label() };
            let (count, names) = (titles.len(), some_of(titles, MOST_NAMED));
            clauses.extend((count > 0).then(|| match (is_new, verdict.is_a_flaw()) {
                (true, _) => format!("the new {names} {is} {label}"),
                (false, true) => format!("{names} {has} become {label}"),
                (false, false) => format!("{names} {is} now {label}"),
            }));
        }
    }
    let (last, rest) = clauses.split_last()?;
    Some(capitalised(&if rest.is_empty() {
        format!("{last}.")
    } else {
        format!("{}, and {last}.", rest.join(", "))
    }))
}

fn of_plans([opened, closed]: &[Vec<&str>; 2], noun: &str) -> Option<String> {
    let clause = |titles: &[&str], state: &str| {
        let names = listed(&Vec::from_iter(titles.iter().map(|title| format!("“{title}”"))));
        let (plural, are) = if titles.len() == 1 { ("", "is") } else { ("s", "are") };
        (!titles.is_empty()).then(|| format!("the {noun}{plural} {names} {are} {state}"))
    };
    let clauses = [clause(opened, "now viable"), clause(closed, "no longer viable")];
    let clauses = Vec::from_iter(clauses.into_iter().flatten());
    (!clauses.is_empty()).then(|| capitalised(&(clauses.join(", and ") + ".")))
}

/// Other players can move a verdict with no edit at all.
fn of_the_level(earlier: Level, level: Level) -> Option<String> {
    (earlier != level).then(|| {
        format!(
            "The earlier verdicts were under {} play and these are under {} play, which may be why any has moved.",
            earlier.key(),
            level.key()
        )
    })
}

/// Puts what has moved before the rest of the findings. `written` words a row's figure.
pub fn add(
    findings: &mut Findings,
    since: &Since,
    level: Level,
    rows: &[JudgedRow],
    moved_plans: [Vec<&str>; 2],
    written: impl Fn(&JudgedRow) -> String,
) {
    let (moved, folder) = (since.moved(rows), quote(&since.folder));
    let of_plans = of_plans(&moved_plans, if findings.study == "meta" { "deck" } else { "plan" });
    let mut news = Vec::from_iter(sentence(&moved).into_iter().chain(of_plans));
    if news.is_empty() {
        news.push("No verdict is shown to have moved.".into());
    }
    findings.opening.lead_with(&news.join(" "));
    news.push(match &since.edit.0[..] {
        [] => format!("Nothing has been edited since {folder}."),
        all => format!(
            "Since {folder}, {}.",
            some_of(all.iter().map(words).collect(), MOST_DIFFERENCES)
        ),
    });
    let caveat = of_the_level(since.snapshot.level, level);
    findings.opening.caveats.splice(..0, caveat.clone());
    news.extend(caveat);
    findings.details.splice(..0, news.clone());
    findings.news = news;

    let edited = since.edit.rows();
    let is_moved = |row: &JudgedRow| {
        moved.iter().any(|one| one.after.is_some_and(|after| std::ptr::eq(after, row)))
    };
    let unmoved = rows.iter().filter(|row| edited.contains(&&*row.name) && !is_moved(row));
    let unmoved =
        Vec::from_iter(unmoved.map(|row| Moved { before: since.before(row), after: Some(row) }));
    let cells = |row: Option<&JudgedRow>| {
        row.map_or(["–".into(), String::new()], |row| [written(row), row.verdict.label().into()])
    };
    let line = |&Moved { before, after }: &Moved| {
        let title = after.or(before).map(|row| capitalised(&row.title));
        title.into_iter().chain(cells(before)).chain(cells(after)).collect()
    };
    let table = TextTable::new(
        &["edited or moved", ">before", "", ">after", ""],
        moved.iter().chain(&unmoved).map(line),
    );
    findings.tables.splice(..0, Some(table).filter(|table| !table.rows.is_empty()));

    findings.notes.push(match since.starts_afresh() {
        true => format!("The players were trained from nothing, as {folder} has none for this size of table."),
        false => format!("This went on from {folder} on fewer games, so it may leave more undecided. Before you settle on the numbers, ask once without `--since`."),
    });
    let json_of = |&Moved { before, after }: &Moved| {
        let row = after.or(before).expect("it has one of the two");
        json!({
            "name": row.name, "kind": row.kind,
            "before": before.map(|row| row.verdict), "after": after.map(|row| row.verdict),
            "figure_before": before.and_then(|row| row.figure), "figure_after": after.and_then(|row| row.figure),
        })
    };
    findings.insert("moved", Value::from_iter(moved.iter().map(json_of)));
    let [opened, closed] = moved_plans;
    findings.insert("since", json!({ "folder": since.folder, "edits": since.edit.0, "plans_opened": opened, "plans_closed": closed }));
}

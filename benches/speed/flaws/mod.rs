//! How true the verdicts are: `cargo bench -- flaws [WORD…]` plants one flaw at a time, and asks.
//!
//! A flaw is found if the right card, faction or check is named with confidence. On a control, every
//! confident verdict whose truth is known is counted, and is right or wrong. Cases run side by side, and each
//! leaves its game and its findings in a folder of `target/tmp/flaws`.

mod held_out;
mod planted;

use std::path::Path;
use std::time::Instant;

use rayon::prelude::*;
use serde_json::Value as Json;

use crate::Result;
use crate::playtest::{PLAYTEST, Playtest, ROOT};
use planted::{Case, Expected};

const FOLDER: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/flaws");

/// What was said, and how many confident verdicts were right and wrong.
struct Score {
    said: String,
    right: usize,
    wrong: usize,
}

/// Writes the case's files, and gives the game as it is typed.
fn plant(case: &Case, folder: &Path) -> std::io::Result<String> {
    let from = Path::new(ROOT).join(case.game.file);
    let name = case.game.file.rsplit('/').next().unwrap_or_default();
    std::fs::create_dir_all(folder.join(name))?;
    let read = |ending| std::fs::read_to_string(from.with_extension(ending)).unwrap_or_default();
    let mut texts = [read("luau"), read("csv")];
    if texts[0].is_empty() {
        return Ok(name.into());
    }
    if let Some(start) = texts[0].find("\n\tstrategies = {") {
        texts[0].replace_range(start.., "\n}\n");
    }
    for (old, new) in case.game.edits.iter().chain(case.edits) {
        let text = texts.iter_mut().rev().find(|text| text.contains(old));
        let text = text.ok_or_else(|| std::io::Error::other(format!("{name} has no `{old}`")))?;
        *text = text.replacen(old, new, 1);
    }
    for (ending, text) in ["luau", "csv"].into_iter().zip(texts) {
        std::fs::write(folder.join(name).with_extension(ending), text)?;
    }
    for module in std::fs::read_dir(&from).into_iter().flatten().flatten() {
        std::fs::copy(module.path(), folder.join(name).join(module.file_name()))?;
    }
    Ok(format!("{name}.luau"))
}

fn all<'a>(findings: &'a Json, key: &str) -> impl Iterator<Item = &'a Json> + Clone + use<'a> {
    findings[key].as_array().into_iter().flatten()
}

fn row<'a>(ranking: &'a Json, name: &str) -> &'a Json {
    let mut rows =
        ["items", "factions", "choices", "dealt"].into_iter().flat_map(|key| all(ranking, key));
    rows.find(|row| row["name"] == name).unwrap_or(&Json::Null)
}

/// `None` unless it is confident. Weak and dead are one side of one threshold.
fn verdict(row: &Json) -> Option<&str> {
    match row["verdict"].as_str().or(row["status"].as_str())? {
        "undecided" | "untested" => None,
        "dead" => Some("weak"),
        verdict => Some(verdict),
    }
}

fn described(row: &Json) -> String {
    let figure = ["worth", "share", "figure"].iter().find_map(|&key| row[key]["value"].as_f64());
    let verdict = row["verdict"].as_str().or(row["status"].as_str()).unwrap_or("absent");
    figure.map_or(verdict.into(), |figure| format!("{verdict}, {:.0}%", 100.0 * figure))
}

/// From each verdict and its truth.
fn score<'a>(
    said: String,
    pairs: impl IntoIterator<Item = (Option<&'a str>, Option<&'a str>)>,
) -> Score {
    let known = Vec::from_iter(pairs.into_iter().filter_map(|(said, truth)| Some(said? == truth?)));
    let right = known.iter().filter(|&&is_right| is_right).count();
    Score { said, right, wrong: known.len() - right }
}

fn all_sound<'a>(rows: impl Iterator<Item = &'a Json> + Clone) -> Score {
    let said = Vec::from_iter(rows.clone().map(described)).join("; ");
    score(said, rows.map(|one| (verdict(one), Some("sound"))))
}

fn judge(case: &Case) -> Result<Score> {
    let name = case.name.replace(|letter: char| !letter.is_alphanumeric(), "-");
    let folder = format!("{FOLDER}/{name}").leak();
    let game = plant(case, Path::new(folder)).map_err(|error| error.to_string())?;
    let (playtest, flags) =
        (Playtest { folder, ..PLAYTEST }.as_asked("flaws-players"), case.game.flags);
    let ask = |study: &str, flags: &str| {
        let findings = playtest.timed(&format!("{study} {game} {flags} --threads 1"))?.1;
        let kept = format!(
            "{}/{study}-{}.json",
            playtest.folder,
            findings["level"].as_str().unwrap_or("findings")
        );
        std::fs::write(kept, format!("{findings:#}"))
            .map(|()| findings)
            .map_err(|error| error.to_string())
    };
    let rank = |flags: &str| ask("rank", flags);
    let audit = |check: &str, topic: &str, flags: &str| {
        // A ranking's number of games would be a far larger budget for an audit.
        let flags = flags.split(" --games").next().unwrap_or_default();
        let findings = ask("audit", &format!("--only {check} {flags}"))?;
        Ok::<_, String>(
            all(&findings, "findings")
                .find(|one| one["topic"] == topic)
                .cloned()
                .unwrap_or_default(),
        )
    };
    let one = |row: &Json, truth| score(described(row), [(verdict(row), Some(truth))]);
    let learned = format!("--level learned {flags}");
    Ok(match case.expected {
        Expected::TooStrong(name) => one(row(&rank(flags)?, name), "too-strong"),
        Expected::Weak(name) => one(row(&rank(flags)?, name), "weak"),
        Expected::Combo(pair) => {
            let ranking = rank(flags)?;
            let has_both = |combo: &&Json| {
                pair.iter().all(|&name| all(combo, "items").any(|item| item == name))
            };
            match all(&ranking, "combos")
                .find(has_both)
                .and_then(|combo| combo["worth"]["value"].as_f64())
            {
                Some(worth) => {
                    Score { said: format!("combo, {:.0}%", 100.0 * worth), right: 1, wrong: 0 }
                }
                None => score(pair.map(|name| described(row(&ranking, name))).join("; "), []),
            }
        }
        Expected::Flaw { check, topic } => one(&audit(check, topic, flags)?, "flaw"),
        Expected::FairSeats => one(&audit("seats", "seats", flags)?, "sound"),
        Expected::Twins(pair) => {
            let ranking = rank(flags)?;
            let [one, other] = pair.map(|name| row(&ranking, name));
            score([one, other].map(described).join("; "), [(verdict(one), verdict(other))])
        }
        Expected::FairFactions => all_sound(all(&rank(flags)?, "factions")),
        Expected::FairColours => {
            all_sound(all(&rank(flags)?, "dealt").filter(|one| one["kind"] == "colour"))
        }
        Expected::AsSolved { ranks: false } => {
            let [learned, best] =
                [audit("seats", "seats", &learned)?, audit("seats", "seats", "--level best")?];
            score(
                format!("{} for {}", described(&learned), described(&best)),
                [(verdict(&learned), verdict(&best))],
            )
        }
        Expected::AsSolved { ranks: true } => {
            let [learned, best] = [rank(&learned)?, rank("--level best")?];
            let pairs = all(&best, "items")
                .map(|truth| (row(&learned, truth["name"].as_str().unwrap_or_default()), truth));
            let fair = |row: &Json| row["fair_price"]["value"].as_f64();
            let prices = pairs.clone().filter_map(|(said, truth)| {
                Some(format!(
                    "{} {} for {}",
                    truth["name"].as_str()?,
                    fair(said)?,
                    fair(truth).filter(|&price| price > 0.0)?
                ))
            });
            let said = format!("fair prices: {}", Vec::from_iter(prices).join(", "));
            score(said, pairs.map(|(said, truth)| (verdict(said), verdict(truth))))
        }
    })
}

/// Prints its row.
fn scored(case: &Case) -> Score {
    let began = Instant::now();
    let score = judge(case).unwrap_or_else(|said| Score { said, right: 0, wrong: 0 });
    let Score { said, right, wrong } = &score;
    println!("| {} | {said} | {right} | {wrong} | {} |", case.name, began.elapsed().as_secs());
    score
}

/// It runs the cases that have one of the `words`, or all.
pub fn print(words: &[String]) {
    println!("| Case | Said | Right | Wrong | Seconds |\n|---|---|--:|--:|--:|");
    let sets = [held_out::FLAWS, planted::FLAWS, held_out::CONTROLS, planted::CONTROLS];
    let cases =
        sets.iter().enumerate().flat_map(|(set, cases)| cases.iter().map(move |case| (set, case)));
    let picked = cases
        .filter(|(_, case)| words.is_empty() || words.iter().any(|word| case.name.contains(word)));
    let mut scores: [Vec<Score>; 3] = Default::default();
    for (set, score) in
        Vec::from_par_iter(picked.par_bridge().map(|(set, case)| (set, scored(case))))
    {
        scores[set.min(2)].push(score);
    }
    let [held_out, first, controls] = scores;
    let sets = [("held-out", held_out), ("first", first)];
    let sum = |scores: &[Score], of: fn(&Score) -> usize| scores.iter().map(of).sum::<usize>();
    println!();
    for (name, scores) in sets {
        let found = sum(&scores, |score| score.right);
        println!("Of the {name} set, {found} of {} planted flaws were found.", scores.len());
    }
    let wrong = sum(&controls, |score| score.wrong);
    let confident = wrong + sum(&controls, |score| score.right);
    println!("On the controls, {wrong} of {confident} confident verdicts were wrong.");
}

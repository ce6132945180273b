//! How true the verdicts are: `cargo bench -- flaws [WORD…]` plants one flaw at a time, and asks.
//!
//! A flaw is found if the right card, faction or check is named with confidence. On a control, every
//! confident verdict whose truth is known is counted, and is right or wrong.

mod planted;

use std::path::Path;

use serde_json::Value as Json;

use crate::Result;
use crate::playtest::{PLAYTEST, Playtest, ROOT};
use planted::{CONTROLS, Case, Expected, FLAWS};

const FOLDER: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/flaws");
const CACHE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/flaws-players");
const ASKED: Playtest = Playtest { folder: FOLDER, cache: Some(CACHE), ..PLAYTEST };

/// What was said, and how many confident verdicts were right and wrong.
struct Score {
    said: String,
    right: usize,
    wrong: usize,
}

/// Writes the case's files, and gives the game as it is typed.
fn plant(case: &Case) -> std::io::Result<String> {
    let from = Path::new(ROOT).join(case.game.file);
    let (folder, name) = (Path::new(FOLDER), case.game.file.rsplit('/').next().unwrap_or_default());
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
    all(ranking, "items")
        .chain(all(ranking, "factions"))
        .find(|row| row["name"] == name)
        .unwrap_or(&Json::Null)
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

fn judge(case: &Case) -> Result<Score> {
    let (game, flags) = (plant(case).map_err(|error| error.to_string())?, case.game.flags);
    let rank = |flags: &str| Ok::<_, String>(ASKED.timed(&format!("rank {game} {flags}"))?.1);
    let audit = |check: &str, topic: &str, flags: &str| {
        // A ranking's number of games would be a far larger budget for an audit.
        let flags = flags.split(" --games").next().unwrap_or_default();
        let findings = ASKED.timed(&format!("audit {game} --only {check} {flags}"))?.1;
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
        Expected::FairFactions => {
            let ranking = rank(flags)?;
            let factions = all(&ranking, "factions");
            score(
                Vec::from_iter(factions.clone().map(described)).join("; "),
                factions.map(|one| (verdict(one), Some("sound"))),
            )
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

pub fn print(words: &[String]) {
    let is_picked =
        |case: &&Case| words.is_empty() || words.iter().any(|word| case.name.contains(word));
    let (mut found, mut planted, mut right, mut wrong) = (0, 0, 0, 0);
    println!("| Case | Said | Result |\n|---|---|---|");
    for (case, is_a_flaw) in
        FLAWS.iter().map(|case| (case, true)).chain(CONTROLS.iter().map(|case| (case, false)))
    {
        if !is_picked(&case) {
            continue;
        }
        let score = judge(case).unwrap_or_else(|said| Score { said, right: 0, wrong: 0 });
        let result = if is_a_flaw {
            (found, planted) = (found + score.right, planted + 1);
            (if score.right > 0 { "found" } else { "**missed**" }).into()
        } else {
            (right, wrong) = (right + score.right, wrong + score.wrong);
            format!("{} right, {} wrong", score.right, score.wrong)
        };
        println!("| {} | {} | {result} |", case.name, score.said);
    }
    println!(
        "\n{found} of {planted} planted flaws were found. On the controls, {wrong} of {} confident verdicts were wrong.",
        right + wrong
    );
}

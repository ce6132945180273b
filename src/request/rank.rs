//! `rank` as it is typed: its flags, its scenario keys and the study that they make.

use clap::Args;

use super::Request;
use super::flags::{FlagReader, RuleFlags, SeedFlags, StudyFlags, arguments};
use super::kind::{Lineup, StudyInput, StudyKind};
use crate::catalogue::Entry;
use crate::error::{Error, Result};
use crate::explain::Answer;
use crate::game::GameSpec;
use crate::input::names::{self, quote};
use crate::input::source::bytes_in;
use crate::input::typed::{Typed, given};
use crate::lab::Level;
use crate::lab::objective::Objective;
use crate::measure::Metric;
use crate::study::rank::{Column, Rank, SheetCopy, taught};

pub static KIND: StudyKind = StudyKind {
    name: "rank",
    keys: &["games", "seed", "level", "training", "must_buy", "real_choice", "fix", "columns"],
    needs: None,
    lineup: Lineup::Listed,
    has_fixed_games: false,
    has_long_runs: true,
    flags: FlagReader::of::<RankFlags>(),
    metrics,
    study,
};

/// The sheet has been read already, so this only has to be no less than that limit.
const MAX_MEGABYTES: u64 = 100;

/// Which cards and factions are broken, and what should their numbers be?
#[derive(Args)]
#[command(
    after_help = "Examples:\n  playtest rank my-game.luau --out out\n  playtest rank my-game.luau --fix better.csv --vary cost"
)]
struct RankFlags {
    #[command(flatten)]
    rules: RuleFlags,
    /// Write a copy of the sheet with better numbers, and test it with new players
    #[arg(long, value_name = "FILE")]
    fix: Option<String>,
    /// Columns that --fix may change, with commas; repeatable [default: a card's price, and any of a faction]
    #[arg(long, value_name = "COLUMN")]
    vary: Vec<String>,
    /// The level of play: best or learned [default: strongest, which is best or else learned]
    #[arg(long)]
    level: Option<String>,
    /// Games that a learned player trains on [default: about two minutes' worth]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    training: Option<String>,
    /// Too strong starts at this multiple of an even share [default: 1.2]
    #[arg(long, value_name = "TIMES")]
    must_buy: Option<String>,
    /// Sound starts at this multiple of an even share [default: 1.02]
    #[arg(long, value_name = "TIMES")]
    real_choice: Option<String>,
    /// About the most games for all the trials, such as 500k or 1M [default: set by the game]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    games: Option<String>,
    #[command(flatten)]
    seeding: SeedFlags,
}

impl StudyFlags for RankFlags {
    fn request(&self) -> Request {
        self.seeding.of(Request {
            fix: Typed::flag("--fix", &self.fix),
            vary: arguments(&self.vary),
            level: Typed::flag("--level", &self.level),
            training: Typed::flag("--training", &self.training),
            must_buy: Typed::flag("--must-buy", &self.must_buy),
            real_choice: Typed::flag("--real-choice", &self.real_choice),
            games: Typed::flag("--games", &self.games),
            ..self.rules.request(&KIND)
        })
    }
}

fn metrics(spec: &GameSpec) -> Vec<Metric> {
    let of_cards = [Metric::Worth, Metric::BuyRate, Metric::FairPrice]
        .into_iter()
        .filter(|_| spec.has_cards());
    of_cards
        .chain(Metric::of_a_game(spec).filter(Metric::is_of_factions))
        .chain([Metric::Flaws])
        .collect()
}

/// `price` stands for all of a card's price, whatever its columns are called.
fn column(spec: &GameSpec, typed: &str) -> Result<Column> {
    let sheets = spec.card_sheet.iter().chain(&spec.faction_sheet);
    let cells = sheets.flat_map(|sheet| &sheet.rows).flat_map(|row| &row.numbers);
    let mut columns = Vec::from_iter(cells.map(|cell| cell.column.as_str()));
    columns.extend(spec.cards().iter().any(|card| !card.prices.is_empty()).then_some("price"));
    columns.sort_unstable();
    columns.dedup();
    let key = typed.trim().replace(' ', "_");
    let found = columns
        [names::find(&key, columns.iter().copied(), "there is no column of numbers called")?];
    let prices = spec.card_sheet.as_ref().map_or(&[][..], |sheet| &sheet.prices);
    let is_whole_price = prices == [found] || (found == "price" && spec.has_cards());
    Ok(if is_whole_price { Column::Price } else { Column::Named(found.into()) })
}

/// The file for the copy of the cards' sheet, or else of the factions'. With both, the second has a
/// name of its own.
pub(super) fn names_of_copies(spec: &GameSpec, typed: &str) -> Result<Vec<String>> {
    let name = typed
        .rsplit_once('.')
        .filter(|(_, ending)| ["csv", "tsv", "txt"].iter().any(|known| names::same(ending, known)));
    let Some((stem, ending)) = name else {
        return Err(Error::input(format!(
            "the copy is plain text, and cannot be called {}",
            quote(typed)
        ))
        .fix("end its name in .csv."));
    };
    let has_both = spec.card_sheet.is_some() && spec.faction_sheet.is_some();
    let second = has_both.then(|| format!("{stem}-factions.{ending}"));
    Ok([typed.into()].into_iter().chain(second).collect())
}

fn copies(entry: &Entry, typed: &str, is_in_a_report: bool) -> Result<Vec<SheetCopy>> {
    let files = names_of_copies(&entry.spec, typed)?;
    if is_in_a_report && (typed.contains(['/', '\\', ':']) || typed.starts_with('.')) {
        return Err(Error::input(format!("{} is not a plain file name", quote(typed)))
            .fix("give a name with no folder: the file goes into the report's."));
    }
    let sheets = entry.spec.card_sheet.iter().chain(&entry.spec.faction_sheet);
    let mut copies = Vec::new();
    for (sheet, file) in sheets.zip(files) {
        let original = bytes_in(&entry.surroundings.folder.join(&sheet.file), MAX_MEGABYTES)?;
        copies.push(SheetCopy { file, original: Some((sheet.clone(), original)) });
    }
    if copies.is_empty() {
        copies.push(SheetCopy { file: typed.into(), original: None });
    }
    Ok(copies)
}

fn study(request: &Request, input: StudyInput) -> Result<Box<dyn Answer>> {
    let StudyInput { entry, rules, sampling, .. } = input;
    let spec = &entry.spec;
    if !spec.cards().iter().any(|card| card.is_for_sale(spec, &rules)) && spec.factions.is_empty() {
        return Err(Error::input(format!("{} has no cards, items or factions to rank", spec.name))
            .fix(
                "name a sheet in its script, as `cards = \"cards.csv\"`. `audit` checks any game.",
            ));
    }
    let thresholds = request.price_thresholds()?;
    thresholds.check(Objective::of(spec, entry.seats(&rules)).with_no_lone_share())?;
    let level = request.level()?;
    if let (Some(Level::Simple), Some(typed)) = (level, &request.level) {
        let refusal =
            Error::input("a fixed strategy cannot be taught a card, so it cannot rank one");
        return typed.read(|_| Err(refusal.fix("use `best` or `learned`.")));
    }
    let mut vary = Vec::new();
    for typed in &request.vary {
        vary.extend(typed.read(|list| {
            match request.fix {
                None => Err(Error::input("columns are named to vary, and no repair is asked for")
                    .fix("add `--fix FILE`.")),
                Some(_) => {
                    list.split(',').map(|typed| column(spec, typed)).collect::<Result<Vec<_>>>()
                }
            }
        })?);
    }
    let learner = Request { learns_only_if_asked: false, ..request.clone() }.learner(entry)?;
    Ok(Box::new(Rank {
        game: spec.name.clone(),
        rules,
        thresholds,
        level,
        learner: learner.map(|learner| taught(entry, &learner)).transpose()?,
        sampling: sampling.training_twice(),
        copies: given(&request.fix, |typed| copies(entry, typed, request.learns_only_if_asked))?
            .unwrap_or_default(),
        vary,
    }))
}

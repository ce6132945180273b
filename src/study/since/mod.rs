//! `--since`: what a study leaves in its folder for the next one to go on from, and what has moved between the two.

mod design;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use design::{Design, Difference, Edit};
use serde::{Deserialize, Serialize};

use crate::catalogue::{EarlierPlayer, Entry, Player};
use crate::error::{Error, Result};
use crate::executor::Executor;
use crate::game::decks::{Card, Deck};
use crate::game::{GameSpec, Settings};
use crate::input::names::{self, quote};
use crate::input::surroundings::portable;
use crate::lab::strength::{APART, LEAST_TRAINING, LearnerStrength};
use crate::lab::verdict::Verdict;
use crate::lab::{Lab, Level};
use crate::learn::Trained;
use crate::players::filter::Plan;
use crate::stats::Estimate;
use crate::stored::envelope;

const KIND: &str = "snapshot";
/// The files in a report's folder, after any prefix of their study. The players' have their seeds too.
const SNAPSHOT: &str = "since.snapshot";
const PLAYERS: &str = "learned";
/// Those of the two trainings that share a study's games, and of the weaker one.
const SEEDS: [u32; 3] = [1, 2, 1 ^ APART];

/// The parts of a first study's training and games that follow a small edit, and any other.
const AFTER_A_SMALL_EDIT: Parts = Parts { training: 0.1, games: 0.16 };
const AFTER_A_LARGE_EDIT: Parts = Parts { training: 0.35, games: 0.5 };

#[derive(Debug, Clone, Copy)]
pub struct Parts {
    training: f64,
    pub games: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RowKind {
    Card,
    Faction,
    Choice,
    Dealt,
    Deck,
}

/// One thing with its verdict, as a line of a table has it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct JudgedRow {
    pub kind: RowKind,
    /// An answer's question, or the kind of a thing that is dealt.
    pub group: String,
    pub name: String,
    pub title: String,
    pub verdict: Verdict,
    /// Its worth, or else its share.
    pub figure: Option<Estimate>,
}

/// What tells one plan from another.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PlanOutline {
    pub title: String,
    /// The names of what it took.
    pub takes: Vec<String>,
    pub plan: Plan,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Snapshot {
    pub study: String,
    pub design: Design,
    pub seats: usize,
    pub level: Level,
    /// The games of a training from nothing. It is 0 if there are no players.
    pub training: u64,
    pub rows: Vec<JudgedRow>,
    /// Those that are viable.
    pub plans: Vec<PlanOutline>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub decks: Vec<StoredDeck>,
}

/// A deck by the names of its cards and faction, which outlast an edit of the sheet.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StoredDeck {
    cards: Vec<String>,
    faction: Option<String>,
}

impl StoredDeck {
    pub fn of(game: &GameSpec, deck: &Deck) -> Self {
        let cards =
            deck.cards().iter().map(|&card| game.card_rows()[usize::from(card)].name.clone());
        Self {
            cards: cards.collect(),
            faction: deck.faction.map(|faction| game.factions[faction].clone()),
        }
    }
}

/// The study that a later one goes on from.
#[derive(Debug, Clone)]
pub struct Since {
    /// As it was typed.
    pub folder: String,
    pub snapshot: Snapshot,
    pub edit: Edit,
    /// What the names of its players' files start with, if they are all there and sat at as many seats.
    players: Option<String>,
}

/// A row as it was and as it is. It has only one of the two if it was added or dropped.
pub struct Moved<'a> {
    pub before: Option<&'a JudgedRow>,
    pub after: Option<&'a JudgedRow>,
}

/// Those of the files that a study leaves.
pub fn file_names() -> Vec<String> {
    let players = SEEDS.map(|seed| EarlierPlayer::file_name(PLAYERS, seed));
    [&[SNAPSHOT.into()], &players[..]].concat()
}

/// The learner's trainings, one for each of [`SEEDS`]. The first stands in for any that no study has needed.
pub fn players(lab: &Lab, strength: &LearnerStrength) -> Result<Vec<Arc<Trained>>> {
    let table =
        |player: &Player| lab.entry.expert(player).map(|expert| lab.table(&expert, &expert));
    let first = table(&strength.progress.player)?;
    let tables = [
        first.clone(),
        lab.entry.with_other_training(&first)?.unwrap_or(first.clone()),
        table(&strength.progress.others)?,
    ];
    let trained = |executor: &Executor, table| {
        let is_done = lab.entry.trainings(table, &executor.limits)?.iter().all(|one| one.is_done);
        executor.trained(if is_done { table } else { &first })
    };
    tables.iter().map(|table| trained(lab.executor, table)).collect()
}

impl Snapshot {
    /// Its file, and those of the [`players`], each with its name.
    pub fn files(&self, players: &[Arc<Trained>]) -> Vec<(String, Vec<u8>)> {
        let contents =
            [envelope::sealed(KIND, self)].into_iter().chain(players.iter().map(|one| one.bytes()));
        file_names().into_iter().zip(contents).collect()
    }
}

/// The snapshots in a folder, or the one that is named.
fn snapshots_at(path: &Path) -> Vec<PathBuf> {
    let files = std::fs::read_dir(path).into_iter().flatten().flatten().map(|file| file.path());
    let mut files = Vec::from_iter(
        files.chain([path.into()]).filter(|file| file.to_string_lossy().ends_with(SNAPSHOT)),
    );
    files.sort();
    files
}

impl Since {
    /// `typed` is the folder of an earlier `study` of the game.
    pub fn read(typed: &str, study: &str, entry: &Entry, rules: &Settings) -> Result<Self> {
        let (surroundings, name) = (&entry.surroundings, quote(typed));
        let how = format!(
            "give a folder that `playtest {study} GAME --out DIR` or `playtest report` wrote."
        );
        let mut found = Vec::new();
        for file in snapshots_at(&surroundings.folder.join(typed)) {
            let snapshot =
                envelope::read::<Snapshot>(&file, KIND)?.filter(|one| one.study == study);
            found.extend(snapshot.map(|snapshot| (file, snapshot)));
        }
        let (file, snapshot) = match found.pop() {
            _ if typed.contains(',') => {
                return Err(Error::input(format!(
                    "{name} has a comma, which a player's name cannot hold"
                ))
                .fix("rename the folder."));
            }
            None if !surroundings.folder.join(typed).exists() => {
                return Err(Error::input(format!("there is no folder {name}")).fix(how));
            }
            None => {
                return Err(Error::input(format!("{name} has no `{study}` to go on from"))
                    .fix(how + " One from an earlier release must be made again first."));
            }
            Some((file, _)) if !found.is_empty() => {
                return Err(Error::input(format!("{name} has several studies to go on from"))
                    .fix(format!("name the file of one, such as {}.", quote(&portable(&file)))));
            }
            Some(only) => only,
        };
        surroundings.depend_on(&file, &envelope::sealed(KIND, &snapshot));
        let design = Design::of(entry, rules);
        if !design.is_akin_to(&snapshot.design) {
            return Err(Error::input(format!(
                "{name} is of another game than {}",
                quote(&entry.spec.name)
            ))
            .fix("give this game's folder, or leave out `--since` to start from nothing."));
        }
        let within = portable(file.strip_prefix(&surroundings.folder).unwrap_or(&file));
        let stem = format!("{}{PLAYERS}", within.trim_end_matches(SNAPSHOT));
        let is_there =
            |&seed: &u32| surroundings.folder.join(EarlierPlayer::file_name(&stem, seed)).is_file();
        let goes_on = snapshot.training > 0
            && snapshot.seats == entry.seats(rules)
            && SEEDS.iter().all(is_there);
        let edit = design.edit_from(&snapshot.design);
        Ok(Self { folder: typed.into(), snapshot, edit, players: goes_on.then_some(stem) })
    }

    /// Whether the earlier study had learned players, and this one must train its own from nothing.
    pub fn starts_afresh(&self) -> bool {
        self.snapshot.training > 0 && self.players.is_none()
    }

    pub fn parts(&self) -> Parts {
        if self.edit.is_small() { AFTER_A_SMALL_EDIT } else { AFTER_A_LARGE_EDIT }
    }

    /// The `learner`, who trains on from the earlier players if it can. Its games are those of a training from nothing.
    pub fn learner(&self, entry: &Entry, learner: &Player) -> Result<Player> {
        let Some(stem) = &self.players else { return Ok(learner.clone()) };
        let whole = learner.parameters().limit("games").map_or(self.snapshot.training, u64::from);
        let games = ((self.parts().training * whole as f64) as u64).max(LEAST_TRAINING.min(whole));
        let edited = Vec::from_iter(self.edit.rows().into_iter().map(names::word));
        let favoured = (!edited.is_empty()).then(|| format!("favouring={}", edited.join("+")));
        let own = [format!("games={games}"), format!("from={stem}")];
        entry.player(&learner.retyped(own.into_iter().chain(favoured)))
    }

    /// The plans that the edit may have opened, and those that were viable before.
    pub fn plans(&self) -> Vec<Plan> {
        let now =
            |names: &[String]| names.iter().map(|name| self.edit.name_now(name).into()).collect();
        let earlier = self.snapshot.plans.iter().map(|PlanOutline { plan, .. }| Plan {
            takes: now(&plan.takes),
            shuns: now(&plan.shuns),
            ..plan.clone()
        });
        let edited = self
            .edit
            .rows()
            .into_iter()
            .map(|row| Plan { takes: vec![names::word(row)], ..Plan::default() });
        edited.chain(earlier.filter(|plan| !plan.is_empty())).collect()
    }

    /// The decks that were found before, as far as the game still has their cards.
    pub fn decks(&self, game: &GameSpec) -> Vec<Deck> {
        let card = |name: &String| {
            game.card_rows().iter().position(|row| row.name == self.edit.name_now(name))
        };
        let deck = |StoredDeck { cards, faction }: &StoredDeck| {
            let cards =
                cards.iter().map(|name| Some(card(name)? as Card)).collect::<Option<_>>()?;
            Some(Deck::new(
                cards,
                game.factions.iter().position(|name| Some(name) == faction.as_ref()),
            ))
        };
        self.snapshot.decks.iter().filter_map(deck).collect()
    }

    pub fn before(&self, row: &JudgedRow) -> Option<&JudgedRow> {
        self.snapshot.rows.iter().find(|old| self.is_now(old, row))
    }

    fn is_now(&self, old: &JudgedRow, row: &JudgedRow) -> bool {
        (old.kind, &old.group) == (row.kind, &row.group)
            && self.edit.name_now(&old.name) == row.name
    }

    /// A verdict has moved if it is another that calls for other action. Where one of the two is open, its figure must
    /// have moved beyond both intervals too, as fewer games leave more verdicts open.
    pub fn moved<'a>(&'a self, rows: &'a [JudgedRow]) -> Vec<Moved<'a>> {
        let action = |verdict| match verdict {
            Verdict::Dead => Verdict::Weak,
            Verdict::Staple => Verdict::Sound,
            Verdict::Untested => Verdict::Undecided,
            other => other,
        };
        let has_moved = |old: &JudgedRow, new: &JudgedRow| {
            let differs =
                |(old, new): (Estimate, Estimate)| old.high < new.low || new.high < old.low;
            let is_open = old.verdict.is_open() || new.verdict.is_open();
            action(old.verdict) != action(new.verdict)
                && (!is_open || old.figure.zip(new.figure).is_some_and(differs))
        };
        let is_named = |row: &JudgedRow, is_added: bool| {
            self.edit.0.iter().any(|difference| match difference {
                Difference::Added { name, .. } if is_added => *name == row.name,
                Difference::Dropped { name, .. } if !is_added => *name == row.name,
                _ => false,
            })
        };
        let now = rows.iter().map(|row| Moved { before: self.before(row), after: Some(row) });
        let now = now.filter(|Moved { before, after }| {
            after.is_some_and(|row| {
                before.map_or(row.verdict.is_a_flaw() || is_named(row, true), |old| {
                    has_moved(old, row)
                })
            })
        });
        let dropped = self.snapshot.rows.iter().filter(|old| is_named(old, false));
        now.chain(dropped.map(|old| Moved { before: Some(old), after: None })).collect()
    }

    /// The titles of the plans that have become viable, and of those that were and are now beaten. Two plans are one if
    /// they take most of the same things, or if both are free play and it still takes all that it did.
    pub fn moved_plans<'a>(
        &'a self,
        viable: &'a [PlanOutline],
        beaten: &[PlanOutline],
    ) -> [Vec<&'a str>; 2] {
        let is_same = |old: &PlanOutline, new: &PlanOutline| {
            let is_kept =
                |name: &&String| new.takes.iter().any(|new| new == self.edit.name_now(name));
            let shared = old.takes.iter().filter(is_kept).count();
            2 * shared > old.takes.len().max(new.takes.len())
                || (shared == old.takes.len() && old.plan.is_empty() && new.plan.is_empty())
        };
        let earlier = &self.snapshot.plans;
        if earlier.is_empty() && viable.len() < 2 {
            return Default::default();
        }
        let is_among = |old, plans: &[PlanOutline]| plans.iter().any(|new| is_same(old, new));
        let opened = viable.iter().filter(|new| !earlier.iter().any(|old| is_same(old, new)));
        let closed = earlier.iter().filter(|old| is_among(old, beaten) && !is_among(old, viable));
        [
            opened.map(|plan| plan.title.as_str()).collect(),
            closed.map(|plan| plan.title.as_str()).collect(),
        ]
    }
}

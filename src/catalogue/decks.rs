//! The decks that a player brings, and those that a learned one practises with.

use std::path::Path;

use super::{Entry, Player, PlayerKind};
use crate::error::{Error, Result};
use crate::failure::caught;
use crate::game::decks::{Deck, DeckSpec, Decklist, Pool, read_lists};
use crate::game::{GameSpec, Settings};
use crate::input::names::{self, quote};
use crate::input::surroundings::Surroundings;

/// The parameters for one deck, for a pool to be dealt from, and for the pools that `learned` practises with in turn.
pub(super) const KEYS: [&str; 3] = ["deck", "decks", "practice"];

#[derive(Default)]
pub(super) struct Brought {
    pub list: Option<Decklist>,
    pub decks: Option<Pool>,
    pub practice: Vec<Pool>,
    /// As `KEY=VALUE`, in standard spelling.
    pub assignments: Vec<String>,
}

/// The name of a given deck has no full stop, once it is in standard spelling.
pub(super) fn is_a_file(typed: &str) -> bool {
    typed.contains('.')
}

/// From `NAME`, `FILE` or `FILE#NAME`, with its standard spelling.
fn list(
    typed: &str,
    game: &GameSpec,
    spec: &DeckSpec,
    surroundings: &Surroundings,
) -> Result<(Decklist, String)> {
    let among = |lists: &[Decklist], name: &str, lacks: &str| {
        let found =
            names::find(&names::word(name), lists.iter().map(|list| list.name.as_str()), lacks);
        found.map(|place| lists[place].clone())
    };
    match among(&spec.given, typed, &format!("{} has no deck", game.name)) {
        Ok(list) => return Ok((list.clone(), list.name)),
        Err(error) if !is_a_file(typed) => {
            return Err(error.fix("Or give a file, as in `deck=mine.txt`."));
        }
        Err(_) => {}
    }
    let (file, name) =
        typed.rsplit_once('#').map_or((typed, None), |(file, name)| (file, Some(name)));
    let lists = read_lists(game, spec, Path::new(file), None, surroundings)?;
    let list = match (name, &lists[..]) {
        (Some(name), _) => among(&lists, name, &format!("{} has no deck", quote(file)))?,
        (None, [only]) => only.clone(),
        (None, _) => {
            return Err(Error::input(format!("{} has {} decks", quote(file), lists.len())).fix(
                format!("name one, as in {}.", quote(&format!("deck={file}#{}", lists[0].name))),
            ));
        }
    };
    Ok((list, typed.into()))
}

/// From the value of each of [`KEYS`]. A deck that is not a given one is practised with, unless `practice` names others.
pub(super) fn brought(
    [deck, decks, practice]: [Option<&str>; 3],
    game: &GameSpec,
    surroundings: &Surroundings,
) -> Result<Brought> {
    let (Some(spec), mut brought) = (&game.decks, Brought::default()) else {
        return Ok(Brought::default());
    };
    if let Some(typed) = deck {
        let (list, typed) = list(typed, game, spec, surroundings)?;
        let pool = Pool::from([list.deck.clone()]);
        brought
            .practice
            .extend(spec.given.iter().all(|given| given.deck != list.deck).then(|| pool.clone()));
        brought.assignments.push(format!("deck={typed}"));
        (brought.list, brought.decks) = (Some(list), Some(pool));
    }
    if let Some(typed) = decks {
        if brought.decks.replace(game.pool(spec, typed)?).is_some() {
            return Err(
                Error::input("a player has both `deck` and `decks`").fix("keep one of them.")
            );
        }
        brought.assignments.push(format!("decks={typed}"));
    }
    if let Some(typed) = practice {
        brought.practice =
            typed.split(';').map(|typed| game.pool(spec, typed)).collect::<Result<_>>()?;
        brought.assignments.push(format!("practice={typed}"));
    }
    Ok(brought)
}

impl Entry {
    /// The test of a deck under these rules, in a game with decks. A script's failure in that is raised.
    pub fn legality(&self, rules: &Settings) -> Result<impl Fn(&Deck) -> Option<String> + use<>> {
        self.script.as_ref().expect("only a script has decks").legality(rules)
    }

    /// An error if any of these is not legal under the rules.
    pub fn check_lists(&self, lists: &[Decklist], rules: &Settings) -> Result<()> {
        if lists.is_empty() {
            return Ok(());
        }
        let legality = self.legality(rules)?;
        caught(|| lists.iter().try_for_each(|list| list.check(&legality)))?
    }

    /// An error if the typed player names a deck that is not legal under the rules. Any other mistake in it is left to its reader.
    pub fn check_deck_of(&self, typed: &str, rules: &Settings) -> Result<()> {
        let list = || {
            self.spec.decks.as_ref()?;
            // All the players of a range bring the same deck.
            let first = Player::spell_out(typed).ok()?.into_iter().next()?;
            Player::parse(&first, &self.spec, &self.strategies, &self.surroundings).ok()?.1
        };
        self.check_lists(list().as_slice(), rules)
    }

    /// The same player, who is dealt one of these decks.
    pub fn bringing<'a>(
        &self,
        player: &Player,
        decks: impl IntoIterator<Item = &'a Deck>,
    ) -> Result<Player> {
        self.player(&player.retyped([format!("decks={}", Deck::typed(decks))]))
    }

    /// The same player, who if learned goes on to practise with these decks.
    pub fn practising<'a>(
        &self,
        player: &Player,
        decks: impl IntoIterator<Item = &'a Deck>,
    ) -> Result<Player> {
        let PlayerKind::Learned(learner) = &player.kind else { return Ok(player.clone()) };
        let earlier = learner.practice.iter().map(|pool| Deck::typed(pool.iter()));
        let stages = Vec::from_iter(earlier.chain([Deck::typed(decks)]));
        self.player(&player.retyped([format!("practice={}", stages.join(";"))]))
    }
}

//! The suite that every game in the catalogue passes, with no list of games to keep up.

use super::{Entry, Variant};
use crate::game::{Chance, Game, Kind, Next, Observer, OptionSpec, Sampler, Settings, Turn, Value};
use crate::interrupt::Interrupt;
use crate::sim::{Played, Seed, Sheet, Tally};
use crate::solve::Limits;
use crate::strategy::{Decision, Strategy};
use crate::testing::{self, assert_near};

const MAX_STEPS_IN_A_TURN: u32 = 2_000_000;

/// Listens to every sentence, which must not change the game.
struct Listener;

impl Observer for Listener {
    fn tell(&mut self, sentence: impl FnOnce() -> String) {
        let sentence = sentence();
        assert!(sentence.ends_with('.'), "{sentence:?} is no sentence");
    }
}

/// Plays one game apart from the engine's loop, and checks each step against the contract.
pub fn referee<G: Game, S: Strategy<G>>(
    game: &G,
    players: &[S],
    max_turns: u32,
    seed: Seed,
    number: u64,
) -> Played {
    let (mut streams, mut state, mut legal) = (seed.streams(number), game.start(), Vec::new());
    let (mut turns, mut steps, keys) = (0, 0, game.keys());
    loop {
        let next = game.next(&state);
        if let Next::Over(outcome) = next {
            return Played { outcome: Some(outcome), turns };
        }
        if turns == max_turns {
            return Played { outcome: None, turns };
        }
        assert!(keys.iter().all(|&keys| game.key(&state) < keys), "a key is out of range");
        let turn = if let Next::Choice(seat) = next {
            legal.clear();
            game.moves(&state, &mut legal);
            assert!(!legal.is_empty(), "there is no legal move");
            let (mut shown, luck) = (state.clone(), &mut streams.luck[seat.index()]);
            if game.hides_information() {
                game.redeal(&mut shown, seat, luck);
            }
            let decision =
                Decision { game, state: &shown, seat, turn: turns, room: &mut Vec::new() };
            let chosen = players[seat.index()].choose(decision, luck);
            assert_eq!(
                legal.iter().filter(|&&legal| legal == chosen).count(),
                1,
                "{chosen:?} among {legal:?}"
            );
            game.play(&mut state, chosen, &mut streams.dice, &mut Listener)
        } else {
            game.advance(&mut state, &mut streams.dice, &mut Listener)
        };
        (turns, steps) = if turn == Turn::Ends { (turns + 1, 0) } else { (turns, steps + 1) };
        assert!(steps < MAX_STEPS_IN_A_TURN, "a turn does not end");
    }
}

/// The default, both ends of the range, and each other reading.
fn telling_values(option: &OptionSpec) -> Vec<Value> {
    let mut values = match &option.kind {
        &Kind::Whole { min, max } | &Kind::Limit { min, max } => {
            vec![Value::Whole(min), Value::Whole(max)]
        }
        &Kind::Decimal { min, max } => vec![Value::Decimal(min), Value::Decimal(max)],
        Kind::Flag => vec![Value::Flag(false), Value::Flag(true)],
        Kind::Choice { choices } => choices.iter().cloned().map(Value::Word).collect(),
    };
    values.extend(option.plausible().cloned());
    values.push(option.default.clone());
    values
}

/// Each option alone at each telling value, then seeded mixes of them, kept short.
fn rule_sets(entry: &Entry) -> Vec<Settings> {
    let (options, defaults, mut chance) =
        (&entry.spec.options, entry.spec.defaults(), Sampler::new(1));
    let short = || defaults.clone().with("max_turns", Value::Whole(defaults.max_turns().min(300)));
    let mut sets = vec![defaults.clone()];
    for option in options {
        sets.extend(
            telling_values(option).into_iter().map(|value| short().with(&option.name, value)),
        );
    }
    for _ in 0..40 {
        let mut rules = short();
        for option in options.iter().filter(|option| option.name != "max_turns") {
            let values = telling_values(option);
            if chance.below(2) == 0 {
                rules.set(&option.name, values[chance.below(values.len() as u32) as usize].clone());
            }
        }
        sets.push(rules);
    }
    sets
}

/// Each of the game's own strategies, and `random`, against a table of the next.
fn tables(entry: &Entry, rules: &Settings) -> Vec<Variant> {
    let names: Vec<&str> =
        entry.strategies.iter().map(|strategy| strategy.name.as_str()).chain(["random"]).collect();
    let table = |index: usize| {
        let mut players = vec![names[(index + 1) % names.len()]; entry.seats(rules)];
        players[0] = names[index];
        entry.variant(rules.clone(), &players, "random").unwrap()
    };
    (0..names.len()).map(table).collect()
}

fn limits() -> Limits {
    Limits::new(Limits::DEFAULT_MEMORY, Interrupt::default())
}

#[test]
fn games_take_only_legal_moves_end_or_hit_their_cap_and_repeat_with_their_seed() {
    for entry in testing::catalogue().entries() {
        for variant in rule_sets(entry).iter().flat_map(|rules| tables(entry, rules)) {
            let (table, mut sheet) = (entry.seat(&variant, &limits()).unwrap(), Sheet::default());
            table.play(Seed(7), 5..7, &mut sheet);
            let refereed: Vec<Played> =
                (5..7).flat_map(|number| table.referee(Seed(7), number)).collect();
            assert_eq!(sheet.games, refereed, "{variant:?}");
        }
    }
}

#[test]
fn a_prepared_table_plays_the_very_same_games() {
    for entry in testing::catalogue().entries() {
        for cap in [14, entry.spec.defaults().max_turns()] {
            for mut variant in
                tables(entry, &entry.spec.defaults().with("max_turns", Value::Whole(cap)))
            {
                variant.watch = (!entry.spec.items.is_empty()).then_some(0);
                let tally = |planned| {
                    let (mut table, mut sheet) =
                        (entry.seat(&variant, &limits()).unwrap(), Sheet::default());
                    let mut tally = Tally::new(variant.rotation(), entry.spec.events.len());
                    table.prepare(planned);
                    table.play(Seed(3), 0..(entry.spec.default_games / 200).max(100), &mut sheet);
                    tally.add(&sheet, &mut Vec::new());
                    (sheet.games, tally)
                };
                assert!(tally(0) == tally(100_000_000), "{variant:?}");
            }
        }
    }
}

/// `game` is a name and any `--set` flags that keep it small. Tries every strategy.
pub fn sampled_agrees_with_enumerated(game: &str) {
    let catalogue = testing::catalogue();
    let entry = catalogue.game(game.split(' ').next().unwrap()).unwrap();
    let changes: Vec<&str> = game.split(' ').filter(|word| word.contains('=')).collect();
    for variant in tables(entry, &entry.spec.rules(&changes).unwrap()) {
        let players: String =
            variant.players.iter().map(|player| format!(" -p {}", player.name)).collect();
        let exact = testing::json(&format!("solve {game}{players}"));
        let sampled = testing::json(&format!("run {game}{players} --games 60k"));
        let seats = (0..variant.players.len())
            .flat_map(|at| [format!("/seats/{at}/share"), format!("/players/{at}/share")]);
        let events = entry.spec.events.iter().map(|event| format!("/events/{}", event.name));
        for figure in seats
            .chain(events)
            .chain(["/turns/mean", "/draw_rate", "/unfinished_rate"].map(String::from))
        {
            println!("{game}{players}: {figure}");
            assert_near(
                sampled.pointer(&figure).unwrap(),
                testing::value(exact.pointer(&figure).unwrap()),
                0.0,
            );
        }
    }
}

#[test]
fn the_small_games_agree_with_their_enumeration() {
    for game in ["ladders --set max_turns=40", "nim", "wager", "wager --set players=5"] {
        sampled_agrees_with_enumerated(game);
    }
}

#[test]
fn a_strategy_is_never_shown_what_its_seat_cannot_see() {
    assert_near(&testing::json("run darts -p peek")["seats"][0]["share"], 0.5, 0.0);
    assert_eq!(testing::json("run darts -p peek --set covered=false")["seats"][0]["wins"], 20_000);
}

//! Small scripts made at random, and played in every way that there is.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::select;

use crate::catalogue::conformance::examine;
use crate::engine::{GameResults, Seed, Tally, ask};
use crate::game::{
    Chance, Die, Event, Faces, Game, Next, Observer, PlayerConfig, Roll, Seat, Settings,
};
use crate::input::surroundings::Surroundings;
use crate::interrupt::Interrupt;
use crate::players::Playbook;
use crate::script::{Script, Scripted};
use crate::solve::Limits;
use crate::testing::{self, TestDir, seeded, value};

/// Each changes the state `s` in a way that a copy, a key or a loop could get wrong.
const WRITES: [&str; 12] = [
    "s.bag[NAMES[2 * s.turn + roll(2)]] = seat",
    "s.bag[pick({ 'ore', 'gold' })] = 1 s.bag[pick({ 'gold', 'ore' })] = 1",
    "if roll(2) == 1 then for _, name in NAMES do s.bag[name] = 1 end for i = 1, 5 do s.bag[NAMES[i]] = nil end else s.bag = { gold = 1 } end",
    "s.board[4 * roll(2) + s.turn] = seat",
    "s.link = if roll(2) == 1 then s.a else table.clone(s.a)",
    "s.link = pick({ s.a, s.b })",
    "s.a.rival, s.b.rival = s.b, pick({ s.a, s.b })",
    "s.team = table.freeze({ pick({ s.a, s.b }) })",
    "s.mark = pick(TWINS)",
    "s.marks[pick(TWINS)] = s.turn",
    "s.a, s.b = s.b, s.a",
    "s.a.n += roll(2)",
];

/// Each turns what those did into points, or for a strategy into a number `n`.
const READS: [&str; 11] = [
    "for name in s.bag do n = 2 * n + #name end",
    "n += #(next(s.bag) or '')",
    "for place, owner in pairs(s.board) do n = 3 * n + place + owner end",
    "n += if s.board[5] then 1 else 0",
    "n += if s.link == s.a then 1 else 0",
    "n += if s.b.rival and s.b.rival.rival == s.b then 1 else 0",
    "n += if s.team and s.team[1] == s.b then 1 else 0",
    "for player, weight in { [s.a] = 1, [s.b] = 2 } do n = 2 * n + weight * player.n end",
    "n += #tostring(s.a) + s.a.n",
    "n += s.turn",
    "local own = {} own[1] = s.b.n n += own[1]",
];

/// Only the game's own file has its constants, and only `play` may write.
const READS_IN_PLAY: [&str; 4] = [
    "n += if s.mark == TWINS[1] then 1 else 0",
    "for mark, turn in s.marks do n = 2 * n + turn + table.find(TWINS, mark) end",
    "if s.link then s.link.n += 1 end",
    "if s.team then s.team[1].n += 1 end",
];

fn strategy(reads: &[&str]) -> String {
    format!(
        "function(view, moves) local s, n = view.state, 0 {} return moves[n % 2 + 1] end",
        reads.join(" ")
    )
}

fn script(writes: &[&str], reads: &[&str], strategy: &str) -> String {
    let (writes, reads) = (writes.join("\n"), reads.join("\n"));
    format!(
        "local NAMES, TWINS = {{ 'wood', 'ore', 'wheat', 'sheep', 'clay', 'gold' }}, {{ {{}}, {{}} }}
         return {{
           events = {{ points = '' }},
           setup = function() return {{ a = {{ n = 0 }}, b = {{ n = 0 }}, bag = {{}}, board = {{}}, marks = {{}}, turn = 0 }} end,
           moves = function() return {{ 1, 2 }} end,
           play = function(s, seat, move)
             local n = move
             {reads}
             count('points', n % 7)
             if s.turn == 3 then return win((n + s.a.n) % 2 + 1) end
             {writes}
             s.turn += 1
             end_turn()
           end,
           strategies = {{ {{ name = 'own', choose = {strategy} }} }},
         }}"
    )
}

/// Goes through every sequence of draws, like an odometer.
#[derive(Default)]
struct Odometer {
    /// Each result, and how many there could be.
    draws: Vec<(u32, u32)>,
    used: usize,
}

impl Odometer {
    fn advance(&mut self) -> bool {
        self.used = 0;
        while self.draws.pop_if(|(result, options)| *result + 1 == *options).is_some() {}
        self.draws.last_mut().map(|(result, _)| *result += 1).is_some()
    }
}

impl Chance for Odometer {
    fn below(&mut self, options: u32) -> u32 {
        self.draws.extend((self.used == self.draws.len()).then_some((0, options)));
        self.used += 1;
        self.draws[self.used - 1].0
    }

    fn total(&mut self, _: u32, _: &Die) -> Roll {
        unreachable!("scripts draw with `below`")
    }

    fn faces(&mut self, _: u32, _: &Die) -> Faces {
        unreachable!("scripts draw with `below`")
    }

    fn uniform(&mut self) -> f64 {
        unreachable!("scripts draw with `below`")
    }
}

struct Points(f64);

impl Observer for Points {
    fn count(&mut self, _: Event, times: u32) {
        self.0 += f64::from(times);
    }
}

/// The first seat's share and the mean points. Each game is played from its start, so no position
/// is copied or given a key.
fn by_every_game(path: &str) -> [f64; 2] {
    let script = Arc::new(Script::read(path, &Surroundings::default()).unwrap());
    let game = Scripted::new(&script, &script.spec.defaults(), &vec![PlayerConfig::default(); 2]);
    let player = game.strategy("own", &Settings::NONE);
    let (mut dice, mut sums) = (Odometer::default(), [0.0; 2]);
    loop {
        let (mut state, mut points) = (game.start(), Points(0.0));
        let outcome = loop {
            let _ = match game.next(&state) {
                Next::Over(outcome) => break outcome,
                Next::Simultaneous(_) => unreachable!("scripts take turns"),
                Next::Automatic => game.advance(&mut state, &mut dice, &mut points),
                Next::Choice(seat) => {
                    let chosen = ask(&game, &player, &state, seat, 0, &mut Vec::new(), &mut dice);
                    game.play(&mut state, chosen, &mut dice, &mut points)
                }
            };
        };
        let odds: f64 = dice.draws.iter().map(|&(_, options)| 1.0 / f64::from(options)).product();
        sums = [sums[0] + odds * outcome.share(Seat::FIRST), sums[1] + odds * points.0];
        if !dice.advance() {
            return sums;
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_script_means_the_same_when_it_is_run_searched_tabled_and_solved(
        writes in prop::collection::vec(select(&WRITES[..]), 2..4),
        reads in prop::sample::subsequence([&READS[..], &READS_IN_PLAY].concat(), 7..12),
        of_strategy in prop::sample::subsequence(&READS[..], 4..8),
    ) {
        let dir = TestDir::new();
        let strategy = strategy(&of_strategy);
        dir.write("g.luau", script(&writes, &reads, &strategy)).write("p.luau", format!("return {strategy}"));
        let [path, file] = ["g.luau", "p.luau"].map(|name| dir.path(name).to_string_lossy().into_owned());

        let solved = dir.ask("solve @g.luau -p own").unwrap().json();
        let solved = [&solved["seats"][0]["share"], &solved["events"]["points"]].map(value);
        let truth = by_every_game(&path);
        prop_assert!((solved[0] - truth[0]).abs() + (solved[1] - truth[1]).abs() < 1e-9, "{solved:?}, {truth:?}");

        let catalogue = testing::catalogue();
        let entry = catalogue.game(&path).unwrap();
        let table = |player: &str| {
            let variant = entry.variant(entry.spec.defaults(), &[player], "").unwrap();
            (entry.seat(&variant, &Limits::new(0, Interrupt::default())).unwrap(), variant.rotation())
        };
        let tally = |player: &str, is_tabled: bool| {
            let ((table, rotation), mut results) = (table(player), GameResults::default());
            assert_eq!(is_tabled && table.prepare(1_000_000, &|| true), is_tabled);
            table.play(Seed(1), 0..60, &mut results);
            let mut tally = Tally::new(rotation, 1);
            tally.add(&results, &mut Vec::new());
            (results.games, tally)
        };
        let in_luau = tally("own", false);
        prop_assert_eq!(&tally("own", true), &in_luau);
        prop_assert_eq!(&tally(&file, false), &in_luau);

        // A search copies positions, and must leave the real one as it was.
        let (searched, rotation) = table("mcts:iterations=8");
        prop_assert_eq!(examine(searched.as_ref(), rotation, 0, Some(&mut Default::default())), Ok(()));
    }
}

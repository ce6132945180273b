//! No player knows more than its seat has been shown, and a search forgets none of that.

use serde_json::Value;

use super::{Scripted, seated};
use crate::game::{Chance, Determinize, Game, Next, Observation, Sampler, Unobserved, take_step};
use crate::testing::{TestDir, assert_exact, assert_near, assert_says};

const CARDS: &str = "local CARDS = { 'a', 'b', 'c' }";

fn written(script: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("g.luau", format!("{CARDS}\n{script}"));
    dir
}

fn share(dir: &TestDir, seat: usize, command: &str) -> Value {
    dir.ask(command).unwrap().json()["seats"][seat]["share"].take()
}

/// The second seat wins by naming what is hidden, as a person would in one game of three.
fn guessing_games() -> Vec<String> {
    let in_turn = |setup: &str, hide: &str| {
        format!(
            "return {{ setup = function() {setup} return {{}} end, turn = function(state)
               local secret {hide}
               win(if ask(2, 'guess', CARDS) == (secret or cards_in('cup')[1]) then 2 else 1)
             end }}"
        )
    };
    let in_play = |seen_by: &str| {
        format!(
            "return {{ setup = function() new_pile('cup', {seen_by}) return {{}} end,
               moves = function() return CARDS end,
               play = function(_, seat, move)
                 if seat == 1 then add('cup', move) end_turn()
                 else win(if move == cards_in('cup')[1] then 2 else 1) end
               end }}"
        )
    };
    let deck = "new_pile('cup', 'nobody') new_pile('deck', 'all') for _, card in CARDS do add('deck', card) end";
    vec![
        in_play("1"),
        in_play("'nobody'"),
        in_turn("", "secret = pick(CARDS)"),
        in_turn("", "secret = ask_secretly(1, 'hide', CARDS)"),
        in_turn(
            "",
            "local place = roll(3) secret = CARDS[place] state.sum = (place + roll(3000)) % 3000",
        ),
        in_turn(
            "",
            "local place = roll(3) secret = CARDS[place] state.dice = { roll(20), roll(20), roll(20), (place + roll(3)) % 3 }",
        ),
        in_turn("new_pile('cup', 'nobody') add('cup', pick(CARDS))", ""),
        in_turn("new_pile('cup', 1)", "roll_into('cup', 3) secret = CARDS[cards_in('cup')[1]]"),
        in_turn(deck, "move_all('deck', 'cup') secret = peek(1, 'cup', 1)[1]"),
        "return { teams = { 'a', 'b', 'c', 'guesser' },
           setup = function() join(1, pick(CARDS), 'self') join(2, 'guesser', 'all') return {} end,
           turn = function() win(if ask(2, 'guess', CARDS) == team(1) then 2 else 1) end }"
            .into(),
    ]
}

#[test]
fn a_secret_is_kept_from_the_search_and_the_solver_however_it_was_made() {
    for script in guessing_games() {
        let dir = written(&script);
        let search = "run @g.luau -p random -p mcts:iterations=12 --fixed-seats --games 500";
        assert_near(&share(&dir, 1, search), 1.0 / 3.0, 0.0);
        match dir.ask("solve @g.luau") {
            Ok(solved) => assert_near(&solved.json()["seats"][1]["share"], 1.0 / 3.0, 0.0),
            // Its teams are dealt.
            Err(error) => assert!(script.contains("join"), "{error}"),
        }
    }
}

#[test]
fn a_search_does_not_know_what_left_the_state_before_its_choice() {
    let dir = written(
        "return { setup = function() return { secret = pick(CARDS) } end, turn = function(state)
           local secret = state.secret
           state.secret = nil
           win(if ask(2, 'guess', CARDS) == secret then 2 else 1)
         end }",
    );
    assert_near(&share(&dir, 1, "run @g.luau -p mcts:iterations=12 --games 300"), 1.0 / 3.0, 0.0);
}

#[test]
fn a_search_finds_the_rolls_that_shuffled_an_open_board() {
    for shuffle in [
        "for place = 12, 2, -1 do local other = roll(place) tiles[place], tiles[other] = tiles[other], tiles[place] end",
        "local bag = tiles tiles = {} while #bag > 0 do table.insert(tiles, table.remove(bag, roll(#bag))) end",
    ] {
        let dir = written(&format!(
            "return {{ seats = 1, setup = function()
                 new_pile('deck', 'nobody') add('deck', 'card')
                 local tiles = string.split('abcdeabcdefg', '') {shuffle}
                 return {{ tiles = tiles }}
               end,
               turn = function(state) if ask(1, 'tile', string.split('abcdefg', '')) == state.tiles[5] then win() else lose() end end }}"
        ));
        assert_eq!(share(&dir, 0, "run @g.luau -p mcts:iterations=14 --games 8")["value"], 1.0);
    }
}

#[test]
fn a_search_remembers_what_it_was_shown() {
    for shown in [
        "peek(2, 'hand')",
        "reveal('hand')",
        "show(secret, 'hand', 2)",
        "swap('hand', 'mine') swap('hand', 'mine')",
        "state.told = secret ask(2, 'wait', { 'wait' }) state.told = nil",
        "ask(2, 'hint', { secret })",
        "ask(1, 'confess', { secret })",
        // It sees the two others, and only this one is left.
        "deal('deck', 'mine', 2)",
    ] {
        let dir = written(&format!(
            "return {{ setup = function()
                 new_pile('deck', 'nobody') new_pile('hand', 1) new_pile('mine', 2)
                 for _, card in CARDS do add('deck', card) end
                 return {{}}
               end,
               turn = function(state)
                 local secret = deal('deck', 'hand') {shown}
                 win(if ask(2, 'guess', CARDS) == secret then 2 else 1)
               end }}"
        ));
        let search = "run @g.luau -p random -p mcts:iterations=12 --fixed-seats --games 30";
        assert_eq!(share(&dir, 1, search)["value"], 1.0, "{shown}");
    }
}

/// Monty Hall: to change doors wins two games in three.
#[test]
fn a_search_weighs_what_it_has_seen_by_its_odds() {
    let dir = written(
        "return { seats = 1, setup = function() return {} end, turn = function(state)
           local prize = roll(3)
           state.opened = if prize == 1 then 1 + roll(2) else 5 - prize
           if ask(1, 'door', { 1, 5 - state.opened }) == prize then win() else lose() end
         end }",
    );
    assert_near(&share(&dir, 0, "run @g.luau -p mcts:iterations=200 --games 300"), 2.0 / 3.0, 0.0);
}

/// Bidding 2 gains most from a random rival, and loses most to one who sees the bid.
#[test]
fn no_later_seat_replies_to_a_sealed_move() {
    for bids in [
        "local first, second = table.unpack(ask_all('bid', { { 1, 2 }, { 1, 2, 3 } }))",
        "local first, second = ask_secretly(1, 'bid', { 1, 2 }), ask(2, 'bid', { 1, 2, 3 })",
    ] {
        let dir = written(&format!(
            "return {{ setup = function() return {{}} end, turn = function() {bids}
               if first == 1 then draw() else win(if second == 3 then 2 else 1) end
             end }}"
        ));
        let search = "run @g.luau -p mcts:iterations=300 -p random --fixed-seats --games 300";
        assert_near(&share(&dir, 0, search), 2.0 / 3.0, 0.0);
    }
}

#[test]
fn a_roll_that_nobody_needs_again_does_not_stop_the_solver() {
    let dir = written(
        "return { seats = 1, setup = function() return {} end, turn = function(state)
           state.total = roll(2) + roll(2)
           if ask(1, 'again', { 'no', 'yes' }) == 'yes' then state.total = roll(2) + roll(2) end
           if state.total == 3 then win() else lose() end
         end }",
    );
    assert_exact(&share(&dir, 0, "solve @g.luau"), 0.75);
}

#[test]
fn a_replay_tells_everything_or_one_seats_part() {
    let dir = written(
        "return { setup = function() new_pile('hand', 1) add('hand', 'ace') return {} end, turn = function()
           ask_secretly(1, 'bid', { 'sealed', 'sealed too' })
           ask(2, 'call', { 'aloud', 'aloud too' })
           tell('Something else.')
           peek(2, 'hand')
           ask(2, 'wait', { 'wait' })
           tell_only(1, 'A whisper.')
           draw()
         end }",
    );
    for (flag, heard) in [
        ("--seed 1", [true, true, true, true]),
        ("--seat 1", [true, true, false, true]),
        ("--seat 2", [false, true, true, false]),
    ] {
        let story = dir.ask(&format!("replay @g.luau {flag}")).unwrap().to_text();
        let parts = ["chooses sealed", "chooses aloud", "sees ace", "A whisper."];
        assert_eq!(parts.map(|part| story.contains(part)), heard, "{story}");
        assert!(!story.contains("chooses wait"), "{story}");
    }
    assert_says(&dir.refusal("replay @g.luau --seat 3"), "--seat");
}

#[test]
fn a_strategy_and_a_file_see_the_same_history() {
    let choose = "function(view, moves)
        local history = view.history
        assert(#history == 3 and history[1].move == 'look' and history[1].question == 'start')
        assert(history[2].from == 'hand' and history[3].turn == 1 and view.question == 'guess')
        assert(#view.seen.hand == 1 and view.seen.hand[1] == history[2].card)
        return view.seen.hand[1]
    end";
    let dir = written(&format!(
        "return {{ setup = function() new_pile('hand', 1) add('hand', pick(CARDS)) return {{}} end,
           turn = function(_, seat)
             if seat == 1 then ask(1, 'start', {{ 'look' }}) ask_secretly(1, 'mull', CARDS) peek(2, 'hand')
             else win(if ask(2, 'guess', CARDS) == cards_in('hand')[1] then 2 else 1) end
           end,
           strategies = {{ {{ name = 'recall', choose = function(view, moves)
             return if view.seat == 2 then ({choose})(view, moves) else moves[1]
           end }} }} }}"
    ));
    dir.write("p.luau", format!("return {choose}"));
    for player in ["recall", "@p.luau"] {
        let run = format!("run @g.luau -p random -p {player} --fixed-seats --games 50");
        assert_eq!(share(&dir, 1, &run)["value"], 1.0);
    }
}

/// Plays at random, and calls `check` at each choice.
fn each_choice(
    game: &Scripted,
    seed: u64,
    mut check: impl FnMut(&<Scripted as Game>::State, crate::game::Seat),
) {
    let (mut state, mut dice) = (game.start(), Sampler::new(seed));
    while !matches!(game.next(&state), Next::Over(_)) {
        let _ = take_step(game, &mut state, &mut dice, &mut Unobserved, |state, seat, dice| {
            check(state, seat);
            let mut moves = Vec::new();
            game.moves(state, seat, &mut moves);
            dice.pick(&moves)
        });
    }
}

/// Following suit tells what a hand lacks, and the open dice are too many to guess.
#[test]
fn every_guess_looks_like_the_truth_and_owes_nothing_else_to_it() {
    let game = seated(&written(
        "return { seats = 3, setup = function()
             new_pile('deck', 'nobody') new_pile('table', 'all')
             for card = 0, 17 do add('deck', card) end
             for seat = 1, 3 do new_pile(`hand{seat}`, seat) deal('deck', `hand{seat}`, 5) end
             return {}
           end,
           turn = function(state, leader)
             state.dice = { roll(6), roll(6), roll(6), roll(6) }
             local suit
             for step = 0, 2 do
               local seat = (leader + step - 1) % 3 + 1
               local hand, following = kinds_in(`hand{seat}`), {}
               for _, card in hand do if card % 3 == suit then table.insert(following, card) end end
               local card = ask(seat, 'play', if #following > 0 then following else hand)
               move_card(card, `hand{seat}`, 'table')
               suit = suit or card % 3
             end
             if size('hand1') == 0 then draw() end
           end }",
    ));
    let mut were_wrong = 0;
    for seed in 0..6 {
        each_choice(&game, seed, |state, seat| {
            let guess =
                |state| game.guesses(state, seat, 1, &mut Sampler::new(seed)).unwrap().remove(0);
            let views = |state| {
                Vec::from_iter(
                    crate::game::Seat::all(3)
                        .map(|seat| Observation::new(&game, state, seat).to_json()),
                )
            };
            let guessed = guess(state);
            let guessed_again = guess(&guessed);
            assert_eq!(views(&guessed)[seat.index()], views(state)[seat.index()]);
            assert_eq!(views(&guessed_again), views(&guessed));
            were_wrong += u32::from(views(&guessed) != views(state));
        });
    }
    assert!(were_wrong > 60, "{were_wrong} of 90");
}

#[test]
fn test_notices_dice_that_are_not_in_the_state() {
    for (turn, is_missing) in [
        ("local die = roll(6) state.n += ask(seat, 'move', { 0, die })", true),
        ("local die = roll(6) if ask(seat, 'move', { 0, 1 }) == 1 then state.n += die end", true),
        ("state.die = roll(6) state.n += ask(seat, 'move', { 0, state.die })", false),
        ("if roll(6) > 1 then state.n += ask(seat, 'move', { 0, 1 }) end", false),
        (
            "state.n += deal('deck', 'aside') + ask(seat, 'move', { 0, 1 }) move_all('aside', 'deck')",
            false,
        ),
    ] {
        let dir = written(&format!(
            "return {{ setup = function()
                 new_pile('deck', 'nobody') new_pile('aside', 'nobody') add('deck', 1) add('deck', 2)
                 return {{ n = 0 }}
               end,
               turn = function(state, seat) {turn} if state.n > 3 then win(seat) end end }}"
        ));
        let said = dir.ask("test @g.luau").unwrap().to_text();
        assert_eq!(said.contains("Dice seem to be missing"), is_missing, "{turn}: {said}");
    }
}

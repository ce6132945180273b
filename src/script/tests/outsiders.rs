//! Strategy files and bots in scripted games.

use serde_json::Value as Json;

use super::failure;
use crate::testing::{TestDir, assert_says};

/// Each seat plays three of its four cards, and the higher total wins. `OWN` is its own strategy.
const GAME: &str = "local HAND = { 'hand1', 'hand2' }
return { cards = 'c.csv', factions = { 'owls', 'bears' },
  setup = function() new_pile('deck', 'nobody') new_pile('table', 'all')
    for _, name in card_names do add('deck', name, 2) end
    for seat = 1, 2 do new_pile(HAND[seat], seat) deal('deck', HAND[seat], 4) end
    return { totals = { 0, 0 } } end,
  turn = function(state, seat) local card = ask(seat, 'play', kinds_in(HAND[seat]))
    move_card(card, HAND[seat], 'table') state.totals[seat] += cards[card].power
    if size('table') == 6 then win_highest(state.totals) end end,
  strategies = { { name = 'own', choose = OWN } } }";

fn with_game(own: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("c.csv", "name,power\nant,1\nbee,2\ncat,3\ndog,4\nelk,5");
    dir.write("g.luau", GAME.replace("OWN", own));
    dir
}

fn seats(dir: &TestDir, player: &str) -> Json {
    dir.ask(&format!("run @g.luau -p {player} -p random --games 60")).unwrap().json()["seats"]
        .take()
}

#[test]
fn a_file_reads_all_that_the_scripts_own_strategy_can() {
    for place in [
        "cards[moves[1]].power + #card_names",
        "#faction_names + #faction(view.seat) + #view.factions[1]",
        "size('table') + #cards_in('hand' .. view.seat)[1] + view.piles.table.size",
        "#view.history + (view.history[#view.history].turn or 0) + view.state.totals[1]",
    ] {
        let strategy = format!("function(view, moves) return moves[1 + ({place}) % #moves] end");
        let dir = with_game(&strategy);
        dir.write("p.luau", format!("return {strategy}"));
        assert_eq!(seats(&dir, "@p.luau"), seats(&dir, "own"), "{place}");
    }
}

#[test]
fn a_file_remembers_nothing_from_one_choice_to_the_next() {
    let dir = with_game("function(_, moves) return moves[2] or moves[1] end");
    dir.write(
        "p.luau",
        "local calls, notes = 0, {}
         return function(_, moves) calls += 1 table.insert(notes, table.remove(moves, 1)) return moves[calls * #notes] end",
    );
    assert_eq!(seats(&dir, "@p.luau"), seats(&dir, "own"));
}

#[test]
fn a_files_fault_is_placed_in_that_file_and_no_secret_reaches_it() {
    let dir = with_game("function(_, moves) return moves[1] end");
    for (top, body, cause) in [
        ("", "return view.state.none.more", "index nil"),
        ("", "return 'fox'", "the legal moves are"),
        ("", "view.state.totals[1] = 99 return moves[1]", "changed the state"),
        (
            "local add = table.insert",
            "add(view.state.totals, 1) return moves[1]",
            "changed the state",
        ),
        ("", "return cards_in('deck')[1]", "cannot see the pile"),
        ("", "win(view.seat)", "only turn may end the game"),
        ("", "while true do end", "endless loop"),
    ] {
        dir.write("p.luau", format!("{top}\nreturn function(view, moves) {body} end"));
        for command in ["run @g.luau -p @p.luau -p own", "replay @g.luau -p @p.luau"] {
            let said = failure(&dir, command);
            assert_says(&said, cause);
            assert_says(&said, "p.luau:2");
        }
    }
    dir.write(
        "p.luau",
        "local deck = seats and cards_in('deck') return function(_, moves) return moves[1] end",
    );
    assert_says(&failure(&dir, "run @g.luau -p @p.luau"), "cannot see the pile");
}

#[cfg(unix)]
mod bots {
    use super::*;

    /// It keeps each message in `heard`, and takes the first move.
    fn write_bot(dir: &TestDir, further: &str) {
        let heard = dir.path("heard");
        let _ = std::fs::remove_file(&heard);
        let reply =
            format!(r#"printf '{{"id":%s,"move":%s{further}}}\n' "${{id%%,*}}" "${{moves%%,*}}""#);
        dir.write(
            "bot.sh",
            format!(
                r#"while read -r line; do case $line in *'"choose"'*) printf '%s\n' "$line" >> {}
                   id=${{line#*'"id":'}}; moves=${{line##*'"moves":['}}; {reply};; esac; done"#,
                heard.display()
            ),
        );
    }

    fn heard(dir: &TestDir) -> Vec<Json> {
        dir.read("heard").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// A run plays whole games within Luau, and a replay goes a step at a time.
    #[test]
    fn a_bot_hears_the_same_in_a_run_and_in_a_replay() {
        let dir = with_game("function(_, moves) return moves[1] end");
        let [run, replay] =
            ["run @g.luau --games 2 --threads 1", "replay @g.luau"].map(|command| {
                write_bot(&dir, "");
                dir.ask(&format!("{command} -p bot:run=sh~@bot.sh")).unwrap();
                heard(&dir)
            });
        assert!(replay.len() > 2 && run.starts_with(&replay));
        let view = replay[replay.len() - 1]["view"].as_object().unwrap();
        let parts = ["seat", "state", "piles", "question", "factions", "seen", "history"];
        assert_eq!(Vec::from_iter(view.keys()), parts);
        let answers =
            view["history"].as_array().unwrap().iter().filter(|entry| entry["move"].is_string());
        assert_eq!(view["piles"]["table"]["size"], answers.count());
    }

    #[test]
    fn a_bot_is_sent_only_what_it_says_it_reads() {
        let dir = with_game("function(_, moves) return moves[1] end");
        write_bot(&dir, r#","reads":["state"]"#);
        assert_eq!(seats(&dir, "bot:run=sh~@bot.sh --threads 1"), seats(&dir, "own"));
        for message in &heard(&dir)[1..] {
            assert_eq!(
                Vec::from_iter(message["view"].as_object().unwrap().keys()),
                ["seat", "state"]
            );
        }
        write_bot(&dir, r#","reads":"state""#);
        assert_says(&failure(&dir, "run @g.luau -p bot:run=sh~@bot.sh"), "a list such as");
    }
}

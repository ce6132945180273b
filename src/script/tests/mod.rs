mod arguments;
mod generated;
mod meaning;
mod native;
mod outsiders;
mod secrets;
mod solo;
mod turns;

use super::{Script, Scripted};
use crate::game::PlayerConfig;
use crate::testing::{TestDir, assert_exact, assert_near, assert_says, json, refusal, text, value};

const PIG: &str = "scenarios/games/pig.luau";
const MARKET: &str = "scenarios/games/market.luau";

/// A game whose `play` is on line 3 and whose strategy is on line 4.
fn game(play: &str, choose: &str) -> String {
    format!(
        "local outside = {{ plays = 0 }}\n\
         return {{ setup = function() return {{ n = 0 }} end, moves = function() return {{ 'a', 'b' }} end,\n\
         play = function(state, seat, move) state.n += 1 {play} if state.n > 3 then win(roll(2)) else end_turn() end end,\n\
         strategies = {{ {{ name = 'plain', choose = function(view, moves) {choose} end }} }} }}"
    )
}

/// The folder's `g.luau`, under its default rules.
fn seated(dir: &TestDir) -> Scripted {
    let script = Script::read(dir.path("g.luau").to_str().unwrap(), &Default::default()).unwrap();
    let rules = script.spec.defaults();
    let configs = vec![PlayerConfig::default(); script.seats(&rules)];
    Scripted::new(&script.into(), &rules, &configs)
}

fn failure(dir: &TestDir, command: &str) -> String {
    let error = dir.ask(command).map(|findings| findings.to_text()).expect_err(command);
    assert_eq!(error.exit_code(), 4, "{error}");
    error.to_string()
}

/// The built-in Pig has the values that Neller and Presser publish, which its own tests check.
#[test]
fn scripted_pig_has_the_values_of_the_built_in_one() {
    for players in ["-p optimal", "-p hold:at=9", "-p exploit -p hold:at=9"] {
        let [scripted, built_in] = [PIG, "pig"].map(|game| {
            json(&format!("solve {game} {players} --set goal=22 --fixed-seats"))["seats"][0]["share"].take()
        });
        assert_exact(&scripted, value(&built_in));
    }
}

#[test]
fn scripted_pig_plays_what_it_solves() {
    assert_near(&json(&format!("run {PIG} --games 10k"))["seats"][0]["share"], 0.53469833, 0.0);
}

#[test]
fn chutes_and_ladders_has_its_exact_values() {
    let solve = |players| {
        json(&format!("solve scenarios/games/chutes-and-ladders.luau --set players={players}"))
    };
    assert_exact(&solve(1)["turns"]["mean"], 39.225122);
    assert_exact(&solve(2)["seats"][0]["share"], 0.507912);
}

#[test]
fn a_deck_and_a_weighted_choice_give_the_odds_of_counting() {
    let dir = TestDir::new();
    let solo = |play: &str| {
        let setup = "new_pile('deck', 'nobody') new_pile('up', 'all') add('deck', 'ace', 4) add('deck', 2, 48)";
        dir.write("g.luau", format!("return {{ seats = 1, setup = function() {setup} return {{}} end, play = function() if {play} then win(1) else lose() end end }}"));
        dir.ask("solve @g.luau").unwrap().json()["seats"][0]["share"].take()
    };
    assert_exact(&solo("deal('deck', 'up') == 'ace' and deal('deck', 'up') == 'ace'"), 1.0 / 221.0);
    assert_exact(&solo("weighted({ 1, 0, 3 }) == 3"), 0.75);
    assert_exact(&solo("roll(6, 2) == 7"), 1.0 / 6.0);
}

#[test]
fn nobody_guesses_a_hidden_card_better_than_chance() {
    let dir = TestDir::new();
    let guess = |seen_by: &str, peek: &str| {
        dir.write(
            "g.luau",
            format!(
            "return {{ setup = function() new_pile('deck', 'nobody') new_pile('hand', {seen_by})
                for card = 1, 4 do add('deck', card) end deal('deck', 'hand') return {{}} end,
              moves = function() return {{ 1, 2, 3, 4 }} end,
              play = function(_, _, move) win(if cards_in('hand')[1] == move then 1 else 2) end,
              strategies = {{ {{ name = 'peek', choose = function(view) return {peek} end }} }} }}"
        ),
        );
    };
    let share = |player: &str| {
        dir.ask(&format!("run @g.luau -p {player} --games 1000")).unwrap().json()["seats"][0]["share"].take()
    };
    for (seen_by, truth) in [("2", 0.25), ("1", 1.0)] {
        guess(seen_by, "(view.piles.hand.cards or { 1 })[1]");
        assert_near(&share("peek"), truth, 0.0);
        assert_near(&share("mcts:iterations=16"), truth, 0.0);
    }
    guess("2", "cards_in('hand')[1]");
    assert_says(&failure(&dir, "run @g.luau"), "cannot see the pile");
}

/// `test` deals the unseen cards anew before each choice, and asks again.
#[test]
fn unseen_cards_never_change_a_move_in_market() {
    assert_eq!(json(&format!("test {MARKET}"))["problems"], serde_json::json!([]));
    assert_says(&refusal(&format!("solve {MARKET}")), "cannot see everything");
}

#[test]
fn scripts_give_the_same_findings_on_any_number_of_threads() {
    for study in [
        format!("run {MARKET} -p builder -p random --games 3000"),
        "run accumulation -p scenarios/players/two-reds.luau -p random --games 20k".into(),
    ] {
        let [one, three] = [1, 3].map(|threads| json(&format!("{study} --threads {threads}")));
        assert_eq!(one, three);
    }
}

#[test]
fn a_number_in_the_card_file_is_an_option() {
    let story = |cost| text(&format!("replay {MARKET} --set cards.castle.cost={cost}"));
    assert!(story(0).contains("buys a castle") && !story(999).contains("buys a castle"));
}

#[test]
#[ignore = "slow"]
fn a_failure_gives_its_line_and_a_replay() {
    for (play, choose, line, cause) in [
        ("state.n += nil", "return 'a'", 3, "arithmetic"),
        ("while true do end", "return 'a'", 3, "endless loop"),
        (
            "local t = {} while true do table.insert(t, table.create(1e6, 0)) end",
            "return 'a'",
            3,
            "256 MB",
        ),
        ("local text = string.rep('x', 9e8)", "return 'a'", 3, "256 MB"),
        (
            "local function f(n) if n > 0 then f(n - 1) f(n - 1) end end f(60)",
            "return 'a'",
            3,
            "endless loop",
        ),
        ("string.find(string.rep('a', 999), '.-.-.-.-.-b')", "return 'a'", 3, "one pattern took"),
        ("", "repeat until false", 4, "endless loop"),
        ("", "return 'c'", 4, "legal moves are a, b"),
        ("math.random()", "return 'a'", 3, "use `roll`"),
        ("os.time()", "return 'a'", 3, "nil"),
        ("io.open('x')", "return 'a'", 3, "nil"),
        ("leak = 1", "return 'a'", 3, "local"),
    ] {
        let dir = TestDir::new();
        let said = failure(dir.write("g.luau", game(play, choose)), "run @g.luau --threads 1");
        for phrase in [cause, "playtest replay", &format!("g.luau:{line}")] {
            assert_says(&said, phrase);
        }
    }
}

#[test]
fn a_misspelt_name_never_passes_as_nil() {
    let dir = TestDir::new();
    dir.write("c.csv", "name;cost\nKo\u{308}nig;3");
    let with_cards =
        |play: &str| game(play, "return 'a'").replace("setup =", "cards = 'c.csv', setup =");
    for (script, advice) in [
        (with_cards("if rules.max_turn then end"), "did you mean `max_turns`?"),
        (with_cards("if cards['könig'].cots then end"), "did you mean `cost`?"),
        (game("", "return view.stat or 'a'"), "the view has no stat"),
    ] {
        assert_says(&failure(dir.write("g.luau", script), "run @g.luau"), advice);
    }
    dir.write("p.luau", "return function(view, moves) return view.left_neded or moves[1] end");
    assert_says(&failure(&dir, "run boxer -p @p.luau"), "did you mean `left_needed`?");
    assert_says(&dir.refusal("test @p.luau"), "not a game");

    dir.write("g.luau", with_cards("may_buy(seat, 'könig') --[[ gain() ]] local again = type(1)"));
    assert_says(&dir.refusal("run @g.luau"), "both `may_buy` and `gain`");

    dir.write("g.luau", with_cards("")).ask("new @g.luau @s.toml").unwrap();
    dir.write(
        "s.toml",
        dir.read("s.toml").replace("# \"cards", "\"cards").replace("# games = ", "games = 10 # "),
    );
    dir.ask("report @s.toml --out @out").unwrap();
}

#[test]
fn the_replay_that_a_rare_failure_names_shows_it() {
    let dir = TestDir::new();
    dir.write("g.luau", game("if roll(5000) == 1 then error('rare') end", "return 'a'"));
    let said = failure(&dir, "run @g.luau --seed 5");
    let command = said.split('`').find_map(|part| part.strip_prefix("playtest ")).unwrap();
    assert_says(&failure(&dir, command), "rare");
}

#[test]
fn test_explains_what_would_spoil_the_figures() {
    for (script, advice) in [
        (
            game("outside.plays += 1 state.n += outside.plays % 2", "return 'a'"),
            "outside the game's state",
        ),
        (game("", "view.state.n += 1 return 'a'"), "changed the state"),
        (game("", "return 'a'").replace("{ 'a', 'b' }", "{}"), "no legal move"),
        (game("", "return 'a'").replace("'b'", "'a'"), "listed twice"),
    ] {
        let dir = TestDir::new();
        let findings = dir.write("g.luau", script).ask("test @g.luau").unwrap();
        assert_eq!(findings.exit_code(), 4);
        assert_says(&findings.to_text(), advice);
        assert_says(&failure(&dir, "run @g.luau"), advice);
    }
}

#[test]
fn a_strategy_file_plays_as_the_built_in_one_that_it_copies() {
    let dir = TestDir::new();
    dir.write("p.luau", block(include_str!("../../../docs/players.md"), "luau").next().unwrap());
    let seats = |player: &str| {
        dir.ask(&format!("run pig -p {player} --games 5000")).unwrap().json()["seats"].take()
    };
    assert_eq!(seats("@p.luau:greed=25"), seats("hold:at=25"));
    assert_says(&dir.refusal("run pig -p @p.luau:gred=3"), "did you mean `greed`?");
}

#[test]
fn two_drafts_are_compared_by_name() {
    let dir = TestDir::new();
    dir.write("a.luau", game("", "return 'a'"));
    dir.write("b.luau", game("", "return 'a'").replace("roll(2)", "math.min(roll(4), 2)"));
    dir.write("s.toml", "game = 'a.luau'\n[[study]]\nkind = 'compare'\n[[study.variant]]\nname = 'old'\n[[study.variant]]\nname = 'new'\ngame = 'b.luau'\n");
    let by_flags =
        dir.ask("compare @a.luau --variant old --variant new:game=@b.luau").unwrap().json();
    assert_near(&by_flags["differences"][0]["first_seat_edge"], -0.25, 0.0);
    dir.ask("report @s.toml --out @out").unwrap();
    let report: serde_json::Value = serde_json::from_str(&dir.read("out/s/findings.json")).unwrap();
    assert_near(&report["studies"][0]["findings"]["differences"][0]["first_seat_edge"], -0.25, 0.0);
}

#[test]
fn the_starters_work_and_the_strategy_suits_every_game() {
    let dir = TestDir::new();
    dir.ask("new game @g.luau").unwrap();
    dir.ask("new strategy @s.luau").unwrap();
    assert_says(&dir.read("playtest.d.luau"), "declare function roll");
    assert_eq!(dir.ask("test @g.luau").unwrap().exit_code(), 0);
    for game in ["@g.luau", MARKET, "accumulation", "boxer", "digit", "pig", "polarity"] {
        let findings = dir.ask(&format!("run {game} -p @s.luau -p random --games 20")).unwrap();
        assert_eq!(findings.json()["games"], 20);
    }
}

/// The fenced blocks of one language.
fn block<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").filter_map(move |part| part.strip_prefix(language)?.strip_prefix('\n'))
}

#[test]
fn the_readme_shows_the_game_that_it_ranks() {
    let page = include_str!("../../../README.md");
    assert!(
        include_str!("../../../examples/village.luau")
            .ends_with(block(page, "luau").next().unwrap())
    );
    assert_eq!(block(page, "csv").next().unwrap(), include_str!("../../../examples/village.csv"));
}

#[test]
#[ignore = "slow"]
fn the_tutorial_goes_as_it_says() {
    let (page, dir) = (include_str!("../../../docs/tutorial.md"), TestDir::new());
    dir.write("hoard.luau", block(page, "luau").next().unwrap());
    let sheet = include_str!("../../../examples/village.csv");
    dir.write("village.luau", include_str!("../../../examples/village.luau"));
    let in_the_folder = |line: &str| {
        let names = ["hoard", "village", "out", "ranking"].iter();
        names.fold(line.replace("playtest ", ""), |line, name| {
            line.replace(&format!(" {name}"), &format!(" @{name}"))
        })
    };
    let said: Vec<String> = block(page, "sh")
        .flat_map(str::lines)
        .map(in_the_folder)
        // The verdicts do not need the usual number of games.
        .map(|command| match command.split(' ').next() {
            Some("worth") => command + " --games 2k",
            Some("run" | "compare") => command + " --games 20k",
            _ => command,
        })
        .map(|command| {
            let cost = if command.contains("--since") { "Mill,5" } else { "Mill,3" };
            dir.write("village.csv", sheet.replace("Mill,3", cost)).ask(&command).unwrap().to_text()
        })
        .collect();
    for (place, verdict) in [
        (0, "Yes"),
        (1, "Seat 1 digs"),
        (2, "first seat wins 6"),
        (3, "real choice at 1 to 2"),
        (4, "Play with the variant “evened”"),
        (5, "Try Mill at 5"),
        (5, "One plan dominates"),
        (6, "Mill is now sound"),
    ] {
        assert_says(&said[place], verdict);
    }
    let exact = dir.ask("solve @hoard.luau -p early").unwrap();
    assert_says(&exact.to_text(), "first seat wins 61.");
    assert_says(&dir.read("out/report.html"), "<svg");
}

#[cfg(unix)]
mod bots {
    use super::*;

    const HOLDS: &str = r#"while read -r line; do case $line in *'"choose"'*)
        id=${line#*'"id":'}; echo "{\"id\":${id%%[,\}]*},\"move\":\"hold\"}";; esac; done"#;

    #[test]
    fn a_bot_that_always_holds_never_wins() {
        let dir = TestDir::new();
        let findings =
            dir.write("bot.sh", HOLDS).ask("run pig -p bot:run=sh~@bot.sh -p hold --games 20");
        assert_eq!(findings.unwrap().json()["players"][1]["wins"], 20);
    }

    #[test]
    fn a_broken_bot_is_a_failure_and_leaves_no_process() {
        for misdeed in [
            "exit 3",
            "sleep 60",
            "yes | tr -d '\\n'",
            "echo nonsense; sleep 60",
            &HOLDS.replace("hold", "fly"),
        ] {
            let dir = TestDir::new();
            let child = dir.path("child");
            dir.write(
                "bot.sh",
                format!(
                    "sleep 60 >/dev/null 2>&1 &\necho $! >> {}\necho last words >&2\n{misdeed}",
                    child.display()
                ),
            );
            let said = failure(&dir, "run pig -p bot:run=sh~@bot.sh,seconds=1 -p hold --games 20");
            assert_says(&said, "last words");
            for process in dir.read("child").lines() {
                let is_gone = || {
                    std::fs::read_to_string(format!("/proc/{process}/stat"))
                        .ok()
                        .is_none_or(|stat| stat.contains(") Z"))
                };
                assert!(
                    (0..500).any(|_| is_gone() || {
                        std::thread::sleep(std::time::Duration::from_millis(10));
                        false
                    }),
                    "{misdeed}"
                );
            }
        }
    }

    #[test]
    fn backslashes_and_quoted_commas_reach_the_bot() {
        let dir = TestDir::new();
        dir.write(
            "bot.sh",
            format!("printf '%s|' \"$@\" > {}\n{HOLDS}", dir.path("given").display()),
        );
        dir.ask(r"run pig -p bot:run=sh~@bot.sh~C:\new\bot~'1,~2',seconds=9 -p hold --games 2")
            .unwrap();
        assert_eq!(dir.read("given"), r"C:\new\bot|1, 2|");
    }

    #[test]
    fn the_replay_that_a_scenario_names_works_from_where_it_was_run() {
        let dir = TestDir::new();
        dir.write("it's,here/bot.sh", HOLDS.replace("hold", "fly"));
        dir.write("it's,here/g.luau", game("", "return 'a'"));
        dir.write("it's,here/p.luau", "return function(_, moves) return moves[1] end");
        dir.write("it's,here/s.toml", "game = 'g.luau'\nplayers = ['p.luau', 'bot:run=sh bot.sh']");
        let said = failure(&dir, "report @it's,here/s.toml --out @out --allow-programs");
        let command = said.split('`').find_map(|part| part.strip_prefix("playtest ")).unwrap();
        let replayed = crate::ask(shell_words::split(command).unwrap()).unwrap_err();
        assert_says(&replayed.to_string(), "fly");
    }

    #[test]
    fn a_scenario_starts_a_program_only_when_allowed() {
        let dir = TestDir::new();
        dir.write("bot.sh", format!("touch started\n{HOLDS}"));
        dir.write("s.toml", "game = 'pig'\ngames = 4\nplayers = ['bot:run=sh bot.sh', 'hold']");
        for command in ["report @s.toml --out @out", "check @s.toml"] {
            assert_says(&dir.refusal(command), "--allow-programs");
        }
        assert!(!dir.path("started").exists());
        dir.ask("report @s.toml --out @out --allow-programs").unwrap();
        assert!(dir.path("started").exists());
    }
}

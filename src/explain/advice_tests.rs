//! Advice follows from the figure that was asked about, and where none follows there is none.

use crate::testing::{TestDir, assert_says};

/// The first seat wins `10 + lead + tilt` times in 20, where `lead` is 2 less twice the `gift`. The
/// Wolves add `pack + gift` to their seat's chances. So a gift of 1 makes the seats exactly even, and
/// each further gift helps the Wolves by 5 points.
const WOLVES: &str = "return { factions = { 'wolves', 'hares' },
    options = { gift = { default = 1, min = 0, max = 2 }, pack = { default = 5, min = 0, max = 5 },
        growth = { default = 1, min = 0, max = 1 }, tilt = { default = 0, min = 0, max = 2 } },
    setup = function() return {} end,
    turn = function()
        local wolves = (rules.pack + rules.growth * rules.gift) * (if faction(1) == 'wolves' then 1 else -1)
        win(if roll(20) <= 12 - 2 * rules.gift + rules.tilt + wolves then 1 else 2)
    end }";

/// With two players the first seat wins 70% less 10 points for each `gift`. With more it is even. A
/// game lasts a turn for each seat.
const TABLES: &str = "return { seats = { min = 2, max = 4, default = 3 },
    options = { gift = { default = 0, min = 0, max = 2 }, all = false },
    setup = function() return {} end,
    turn = function(_, seat)
        if seat < seats then return end
        if seats == 2 then return win(if roll(10) <= 7 - rules.gift then 1 else 2) end
        win(if rules.all and roll(10) <= rules.gift then seats else roll(seats))
    end }";

/// Half of the games are drawn, whoever plays. Of the rest, `bold` wins four in five against `shy`.
const DUEL: &str = "return { options = { edge = { default = 0, min = 0, max = 3 } },
    strategies = { { name = 'bold', choose = function() return 'bold' end },
        { name = 'shy', choose = function() return 'shy' end } },
    setup = function() return { power = { 0, 0 } } end,
    turn = function(state, seat)
        state.power[seat] = if ask(seat, 'how', { 'bold', 'shy' }) == 'bold' then 3 else 0
        if seat == 1 then return end
        if roll(2) == 1 then return win(1, 2) end
        win(if roll(10) <= 5 + rules.edge + state.power[1] - state.power[2] then 1 else 2)
    end }";

/// Each seat rolls a die, and the higher wins.
const DICE: &str = "return { options = { sides = 6 }, setup = function() return { 0, 0 } end,
    scores = function(rolls) return rolls end,
    turn = function(rolls) rolls[1], rolls[2] = roll(rules.sides), roll(rules.sides) win_highest(rolls) end }";

/// The opening of the answer, and its advice.
fn asked(command: &str) -> (String, String) {
    let dir = TestDir::with_sides();
    dir.write("wolves.luau", WOLVES).write("tables.luau", TABLES).write("duel.luau", DUEL);
    dir.write("dice.luau", DICE);
    let opening = dir.ask(&format!("{command} --games 8000")).unwrap().opening;
    (opening.paragraph(), opening.advice.unwrap_or_default())
}

/// The first percentage after these words is within 2 points of the exact one.
#[track_caller]
fn assert_percent(text: &str, words: &str, exact: f64) {
    assert_says(text, words);
    let shown = text.split_once(words).unwrap().1.split('%').next().unwrap().trim();
    assert!((shown.parse::<f64>().unwrap() - exact).abs() <= 2.0, "{text}");
}

#[test]
fn a_comparison_chooses_by_the_figure_that_was_asked_for() {
    let by_seats = "compare @wolves.luau --vary gift=0..2 --figure first_seat_edge";
    let (answer, advice) = asked(by_seats);
    assert_eq!(advice, "Keep gift at 1.");
    assert_percent(&answer, "Wolves is another matter: with gift at 1 it wins", 80.0);

    let (_, advice) = asked(&format!("{by_seats} --set gift=0"));
    assert_percent(&advice, "Play with gift at 1, though the faction Wolves then wins", 80.0);

    let (_, advice) = asked("compare @dice.luau --vary sides=2,9,6 --figure draw_rate");
    assert_says(&advice, "Play with sides at 9");
    let (_, advice) = asked("compare @spy.luau --vary odds=3,5,9 --figure teams.spies.win_rate");
    assert_eq!(advice, "Play with odds at 5.");
}

#[test]
fn a_change_that_makes_a_seat_less_fair_is_never_advised_in_silence() {
    for figure in ["", " --figure fairness", " --figure factions.hares.share"] {
        let (_, advice) = asked(&format!("compare @wolves.luau --vary gift=0..2{figure}"));
        assert_percent(&advice, "Play with gift at 0, though the first seat then wins", 60.0);
    }
    let (_, advice) = asked("compare @wolves.luau --vary gift=0,2");
    assert_percent(&advice, "the first seat then wins", 60.0);
    let (_, advice) = asked("compare pig --vary goal=10,100 --figure length");
    assert_says(&advice, "shortest with the goal at 10, though the first seat then wins");
}

#[test]
fn a_faction_that_is_as_unfair_in_every_variant_does_not_hide_the_seats() {
    let (_, advice) = asked("compare @wolves.luau --set growth=0 --set gift=0 --vary gift=0..2");
    assert_eq!(advice, "To even out the first seat's edge, play with gift at 1.");
}

#[test]
fn a_figure_that_has_no_best_value_gives_no_choice() {
    for command in [
        "compare @dice.luau --vary sides=2,6 --figure scores.mean",
        "compare @duel.luau -p bold -p shy --vary edge=0,3 --figure share",
        "compare @tables.luau --vary players=2..4 --figure length",
    ] {
        assert_eq!(asked(command).1, "", "{command}");
    }
}

#[test]
fn sizes_of_table_are_each_judged_and_none_is_chosen() {
    for figure in ["", " --figure fairness", " --figure first_seat_edge"] {
        let (answer, advice) = asked(&format!("compare @tables.luau --vary players=2..4{figure}"));
        assert_percent(&answer, "With two players the first seat wins", 70.0);
        assert_eq!(advice, "With two players, give the second seat a head start.");
    }
    assert_eq!(asked("compare @tables.luau --set gift=2 --vary players=2..4").1, "");
}

#[test]
fn a_rule_is_chosen_for_each_size_of_table() {
    let grid = "compare @tables.luau --vary players=2,3 --vary gift=0,2";
    assert_eq!(asked(grid).1, "Play with gift at 2 at every size of table.");
    assert_eq!(
        asked(&format!("{grid} --set all=true")).1,
        "Play with gift at 2 for two players and gift at 0 for three players."
    );
}

#[test]
fn which_player_does_better_is_no_reason_to_change_the_rules() {
    let (answer, advice) = asked("run @duel.luau -p bold -p shy");
    assert_percent(&answer, "`bold` does best: it wins", 65.0);
    assert_eq!(advice, "");
    assert_says(&asked("run @duel.luau -p bold").1, "add a way to break ties");
    assert_says(
        &asked("run @duel.luau -p bold --set edge=3").1,
        "give the second seat a head start",
    );
}

#[test]
fn only_a_plan_that_beats_another_plan_is_to_be_weakened() {
    assert_says(&asked("tournament @duel.luau").1, "weaken what `bold` does");
    for field in ["-p bold -p random", "-p optimal -p shy"] {
        let (answer, advice) = asked(&format!("tournament @duel.luau {field}"));
        assert_says(&answer, "is best");
        assert_eq!(advice, "");
    }
}

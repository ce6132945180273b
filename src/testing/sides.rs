//! Tiny scripts with known answers, one for each way that a game can be won.

use serde_json::Value;

use super::TestDir;

/// The table wins if every seat's die reaches `need`.
const TOGETHER: &str = r#"return { cooperative = true, seats = { min = 1, max = 4, default = 2 },
    options = { need = { default = 3, min = 1, max = 6, readings = { 2 } } },
    setup = function() return {} end,
    turn = function(_, seat)
        if roll(6) < rules.need then return lose() end
        if seat == seats then return win() end
    end }"#;

/// One seat in three is a spy, who wins `odds` times in ten.
const SPY: &str = r#"return { seats = 3, teams = { "spies", "loyal" },
    options = { odds = { default = 3, min = 0, max = 10, readings = { 7 } } },
    setup = function()
        local spy = roll(3)
        for seat = 1, 3 do join(seat, if seat == spy then "spies" else "loyal", "self") end
        return {}
    end,
    turn = function() win_team(if roll(10) <= rules.odds then "spies" else "loyal") end }"#;

/// The odd seats win 59 times in 100. `TEAMS` stands for what it declares of them.
const PARTNERS: &str = r#"return { seats = 4, TEAMS
    strategies = { { name = "only", choose = function() return "go" end } },
    setup = function() return {} end,
    moves = function() return { "go" } end,
    play = function() if roll(100) <= 59 then win(1, 3) else win(2, 4) end end }"#;

/// Each seat rolls a die, the bears add their `bonus`, and the highest wins.
const BEARS: &str = r#"return { factions = { "bears", "owls", "foxes" },
    options = { bonus = { default = 1, min = 0, max = 5 } },
    setup = function() return { rolls = { 0, 0 } } end,
    scores = function(state) return state.rolls end,
    turn = function(state, seat)
        state.rolls[seat] = roll(6) + (if faction(seat) == "bears" then rules.bonus else 0)
        if seat == 2 then win_highest(state.rolls) end
    end }"#;

/// The first seat may take a die less the `fee`, in thirds, from the second. `cautious` takes it
/// only if the fee is below its `limit`.
const STAKE: &str = r#"return {
    options = { fee = { default = 2, min = 0, max = 7, readings = { 5 } } },
    strategies = { { name = "cautious", parameters = { limit = { default = 9, min = 0, max = 9 } },
        choose = function(_, _, me) return if rules.fee < me.limit then "take" else "leave" end } },
    setup = function() return {} end,
    turn = function()
        local paid = if ask(1, "stake", { "take", "leave" }) == "take" then (roll(6) - rules.fee) / 3 else 0
        pay({ paid, -paid })
    end }"#;

/// Each seat rolls a die of `sides` less `shift`, and the highest wins.
const HIGHEST: &str = r#"return { seats = { min = 2, max = 4, default = 2 },
    options = { sides = { default = 6, min = 1, max = 9 }, shift = { default = 0, min = 0, max = 20 } },
    setup = function() return { rolls = table.create(seats, 0) } end,
    scores = function(state) return state.rolls end,
    moves = function() return { "go" } end,
    play = function(state, seat)
        state.rolls[seat] = roll(rules.sides) - rules.shift
        if seat == seats then win_highest(state.rolls) else end_turn() end
    end }"#;

impl TestDir {
    /// With each of those scripts, under its name in small letters. `teams.luau` is `partners.luau`
    /// with its teams declared.
    pub fn with_sides() -> Self {
        let dir = Self::new();
        let teams = "teams = { odd = { 1, 3 }, even = { 2, 4 } },";
        dir.write("together.luau", TOGETHER)
            .write("spy.luau", SPY)
            .write("partners.luau", PARTNERS.replace("TEAMS", ""))
            .write("teams.luau", PARTNERS.replace("TEAMS", teams))
            .write("bears.luau", BEARS)
            .write("stake.luau", STAKE)
            .write("highest.luau", HIGHEST);
        dir
    }

    pub fn findings(&self, command: &str) -> Value {
        let findings = self.ask(command).unwrap_or_else(|error| panic!("{command}: {error}"));
        serde_json::from_str(&findings.to_json()).unwrap()
    }
}

/// The sentences of an answer, as one text.
pub fn answer(findings: &Value) -> String {
    let sentences = findings["answer"].as_array().unwrap().iter();
    sentences.filter_map(Value::as_str).collect::<Vec<_>>().join(" ")
}

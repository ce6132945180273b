use serde_json::Value;

use crate::testing::{TestDir, assert_near, assert_says, value};

/// Each seat joins a guild three times. Its power is that of its best guild times the square of its rank there, so it
/// pays to keep to one. Each point of a guild's power gives one who keeps to it 5 points of share.
const GUILDS: &str = "return { cards = 'c.csv',
    setup = function() return { ranks = { {}, {} } } end,
    turn = function(state, seat)
        local ranks = state.ranks[seat]
        local name = ask(seat, 'join', card_names)
        ranks[name], ranks.all = (ranks[name] or 0) + 1, (ranks.all or 0) + 1
        if seat == 1 or ranks.all < 3 then return end
        local power = { 0, 0 }
        for one = 1, 2 do
            for _, name in card_names do
                power[one] = math.max(power[one], (state.ranks[one][name] or 0) ^ 2 * cards[name].power)
            end
        end
        win(if roll(180) <= 90 + power[1] - power[2] then 1 else 2)
    end }";

/// Both choose at once. Each army beats the next in the list 4 times in 5, and peasants lose 9 times in 10.
const RING: &str = "local ARMIES = { 'pikes', 'horses', 'bows', 'peasants' }
    return { setup = function() return {} end,
    turn = function()
        local armies = ask_all('army', { ARMIES, ARMIES })
        local one, other = table.find(ARMIES, armies[1]), table.find(ARMIES, armies[2])
        local odds = if one == other then 5 elseif one == 4 then 1 elseif other == 4 then 9 elseif one % 3 + 1 == other then 8 else 2
        win(if roll(10) <= odds then 1 else 2)
    end }";

const BRIEFLY: &str = "--level learned --training 6000 --games 80k";

fn guilds(powers: [u32; 3]) -> TestDir {
    let ([smiths, bards, monks], dir) = (powers, TestDir::new());
    let sheet = format!("name,power\nSmiths,{smiths}\nBards,{bards}\nMonks,{monks}\n");
    dir.write("g.luau", GUILDS).write("c.csv", sheet);
    dir
}

fn json(dir: &TestDir, command: &str) -> Value {
    dir.ask(command).unwrap_or_else(|error| panic!("{command}: {error}")).json()
}

/// What each of the viable plans takes, in the order of the alphabet.
fn viable(findings: &Value) -> Vec<String> {
    let plans = findings["plans"].as_array().unwrap().iter();
    let takes = |plan: &Value| {
        Vec::from_iter(plan["takes"].as_array().unwrap().iter().filter_map(Value::as_str)).join("+")
    };
    let mut viable = Vec::from_iter(plans.filter(|plan| plan["verdict"] == "viable").map(takes));
    viable.sort();
    viable
}

fn plan<'a>(findings: &'a Value, takes: &str) -> &'a Value {
    findings["plans"].as_array().unwrap().iter().find(|plan| plan["takes"][0] == takes).unwrap()
}

#[test]
fn one_planted_path_dominates_and_the_others_have_their_true_shares() {
    let ranking = json(&guilds([9, 6, 4]), &format!("rank @g.luau {BRIEFLY}"));
    assert_eq!((viable(&ranking), &ranking["paths"]), (vec!["smiths".into()], &"dominant".into()));
    assert_eq!(ranking["plans"][0]["weight"], 1.0);
    assert_eq!(ranking["plans"][0]["name"], "Take 3 × Smiths");
    assert!((value(&plan(&ranking, "bards")["share"]) - 0.35).abs() < 0.07);
}

#[test]
fn two_planted_paths_are_both_viable_and_neither_has_a_dead_card() {
    let ranking = json(&guilds([8, 8, 4]), &format!("rank @g.luau {BRIEFLY}"));
    assert_eq!(viable(&ranking), ["bards", "smiths"]);
    assert_says(&ranking["answer"].to_string(), "Two plans are viable");
    let mut items = ranking["items"].as_array().unwrap().iter();
    assert!(items.all(|item| item["name"] == "monks"
        || !["weak", "dead"].contains(&item["verdict"].as_str().unwrap())));
}

#[test]
#[ignore = "slow"]
fn three_planted_paths_are_found_by_rank_train_and_audit_whatever_the_seed() {
    let dir = guilds([8, 8, 8]);
    let commands = [
        "rank @g.luau --level learned --training 6000 --games 300k --seed 2",
        "rank @g.luau --level learned --training 6000 --games 300k --seed 3",
        "rank @g.luau --games 200k",
        "train @g.luau --games 30k",
        "audit @g.luau --only strategies --level learned --training 6000 --games 300k",
    ];
    for command in commands {
        let findings = json(&dir, command);
        assert_eq!(viable(&findings), ["bards", "monks", "smiths"], "{command}");
    }
}

#[test]
fn plans_that_beat_each_other_in_a_ring_share_the_mix() {
    let dir = TestDir::new();
    dir.write("g.luau", RING);
    let ranking = json(&dir, &format!("rank @g.luau {BRIEFLY}"));
    assert_eq!(ranking["paths"], "ring");
    assert_eq!(viable(&ranking), ["bows", "horses", "pikes"]);
    for army in ["pikes", "horses", "bows"] {
        assert!((plan(&ranking, army)["weight"].as_f64().unwrap() - 1.0 / 3.0).abs() < 0.06);
    }
    assert_eq!(plan(&ranking, "peasants")["weight"], 0.0);
}

#[test]
fn twins_that_are_taken_in_any_mixture_are_one_plan() {
    let dir = guilds([8, 8, 4]);
    dir.write(
        "g.luau",
        GUILDS.replace(
            "math.max(power[one], (state.ranks[one][name] or 0) ^ 2 *",
            "(power[one] + 3 * (state.ranks[one][name] or 0) *",
        ),
    );
    let ranking = json(&dir, &format!("rank @g.luau {BRIEFLY}"));
    assert_eq!(viable(&ranking).len(), 1, "{:#}", ranking["plans"]);
}

#[test]
fn any_player_follows_a_plan_and_its_replay_is_the_game_that_was_counted() {
    let dir = guilds([9, 6, 4]);
    let run =
        json(&dir, "run @g.luau -p random:takes=bards -p random:shuns=bards+monks --games 20k");
    assert_near(&run["players"][0]["share"], 0.35, 0.0);
    // Two turns are the first pick of each seat. Best play then joins the Smiths twice, as 4 × 9 is all it can add to 4.
    let run = json(&dir, "run @g.luau -p optimal:takes=monks,until=2 -p optimal --games 4k");
    assert_near(&run["players"][0]["share"], 0.25, 0.0);

    let learner = "-p learned:games=500,takes=monks,until=4 -p learned:games=500";
    let run = json(&dir, &format!("run @g.luau {learner} --fixed-seats --games 1"));
    let replay = dir.ask(&format!("replay @g.luau {learner} --fixed-seats")).unwrap().to_text();
    assert_says(&replay, if run["seats"][0]["wins"] == 1 { "Seat 1 wins" } else { "Seat 2 wins" });

    assert_says(&dir.refusal("run @g.luau -p random:takes=smths"), "did you mean `smiths`?");
    assert_says(&dir.refusal("run @g.luau -p random:until=3"), "names nothing to take");
}

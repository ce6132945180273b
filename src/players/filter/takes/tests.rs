use serde_json::Value;

use crate::testing::{TestDir, assert_says};

/// Under `first`, a card gains its power. Under `second` it is thrown away, which does nothing.
fn ranking(declared: &str, first: &str, second: &str) -> Result<Value, String> {
    let dir = TestDir::new();
    dir.write("c.csv", "name,power\nMine,-4\nGold Mine,4\nHut,0\n").write(
        "g.luau",
        format!(
            "local function choose(seat, question, verb)
                local moves, cards_by_move = {{}}, {{}}
                for place, name in card_names do
                    moves[place] = verb .. cards[name].name
                    cards_by_move[moves[place]] = cards[name]
                end
                return cards_by_move[ask(seat, question, moves)].power
            end
            return {{ cards = {{ file = 'c.csv', {declared} }}, setup = function() return {{ edge = {{ 0, 0 }} }} end,
            turn = function(state, seat)
                {first} {second}
                if seat == 2 then win(if roll(20) <= 10 + state.edge[1] - state.edge[2] then 1 else 2) end
            end }}"
        ),
    );
    let ranking = dir.ask("rank @g.luau --training 2000 --games 20k");
    ranking.map(|findings| findings.json()).map_err(|error| error.to_string())
}

#[test]
fn a_card_is_judged_under_the_first_form_that_offers_it_or_the_one_that_is_named() {
    let (take, toss) =
        ("state.edge[seat] = choose(seat, 'act', 'sell a ')", "choose(seat, 'act', 'buy a ')");
    for (declared, first, second) in [("", take, toss), ("taken_by = 'sell a'", toss, take)] {
        let ranking = ranking(declared, first, second).unwrap();
        let items = ranking["items"].as_array().unwrap();
        let verdict =
            |name: &str| &items.iter().find(|item| item["name"] == name).unwrap()["verdict"];
        assert_eq!([verdict("gold_mine"), verdict("mine")], ["too-strong", "dead"], "{declared}");
        assert_says(
            &ranking["notes"].to_string(),
            "the answer to `act: sell a`, and not to `act: buy a`",
        );
    }
    assert_says(
        &ranking("taken_by = 'build'", take, toss).unwrap_err(),
        "those that do are `act: buy a` and",
    );
}

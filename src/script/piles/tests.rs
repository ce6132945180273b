use serde_json::Value;

use crate::testing::{TestDir, assert_exact, assert_says};

/// A solo game of one step, which is won if `play` returns true.
fn solo(setup: &str, play: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("c.csv", "name,cost\nHut,2\nMill,4\nBank,6");
    dir.write(
        "g.luau",
        format!(
            "local function play() {play} end
             return {{ seats = 1, cards = 'c.csv', setup = function() {setup} return {{}} end,
               play = function() if play() then win(1) else lose() end end }}"
        ),
    );
    dir
}

fn share(dir: &TestDir, command: &str) -> Value {
    dir.ask(command).unwrap().json()["seats"][0]["share"].take()
}

/// The script keeps plain lists beside its piles, and compares them after each random change.
#[test]
fn piles_hold_what_plain_lists_would() {
    let dir = solo(
        "for _, name in { 'b', 'a', 'c' } do new_pile(name, 'all') end",
        "local lists, names = { a = {}, b = {}, c = {} }, { 'a', 'b', 'c' }
         local function move(card, from, to)
           table.insert(lists[to], (table.remove(lists[from], (assert(table.find(lists[from], card))))))
         end
         for _ = 1, 60 do
           local from, to, change = pick(names), pick(names), roll(5)
           if change <= 2 then
             local card, copies = pick({ 2, -1, 0.5, 10, '2', 'ace', 'Ace', '', `new {roll(1e6)}` }), roll(3) - 1
             add(to, card, copies)
             for _ = 1, copies do table.insert(lists[to], card) end
           elseif change == 3 then
             local card = deal(from, to)
             if card then move(card, from, to) else assert(#lists[from] == 0) end
           elseif change == 4 and #lists[from] > 0 then
             local card = pick(lists[from])
             move_card(card, from, to)
             move(card, from, to)
           else
             move_all(from, to)
             for _, card in table.clone(lists[from]) do move(card, from, to) end
           end
           for name, list in lists do
             table.sort(list, function(a, b) return if type(a) == type(b) then a < b else type(a) == 'number' end)
             local cards, kinds, distinct = cards_in(name), kinds_in(name), 0
             assert(size(name) == #list and #cards == #list)
             for place, card in list do
               distinct += if card == list[place - 1] then 0 else 1
               assert(cards[place] == card and kinds[distinct] == card)
             end
             assert(#kinds == distinct)
           end
         end
         return true",
    );
    assert_eq!(share(&dir, "run @g.luau --games 1500 --threads 1")["value"], 1.0);
}

#[test]
fn a_deal_of_several_cards_has_the_odds_of_counting() {
    let setup = "new_pile('deck', 'nobody') new_pile('hand', 'all') new_pile('discards', 'all')
        add('deck', 'ace', 2) add('discards', 'ace', 1) add('discards', 'king', 3)";
    for (play, odds) in [
        // Two of the four discards are drawn, and one is their ace.
        ("deal('deck', 'hand', 4, 'discards') return cards_in('hand')[3] == 'ace'", 0.5),
        ("return deal('deck', 'hand', 3, 'discards') == 'king'", 0.75),
        ("return deal('deck', 'hand', 2, 'discards') and size('discards') == 4", 1.0),
        ("return deal('deck', 'hand', 3) == nil and size('hand') == 2", 1.0),
        ("return deal('deck', 'hand', 7, 'discards') == nil and size('hand') == 6", 1.0),
        ("return deal('deck', 'hand', 0) == nil and size('hand') == 0", 1.0),
    ] {
        assert_exact(&share(&solo(setup, play), "solve @g.luau"), odds);
    }
}

#[test]
fn what_is_for_sale_follows_prices_and_bans() {
    let dir = solo(
        "new_pile('shop', 'all') for _, name in card_names do add('shop', name, 2) end",
        "tell('For sale: %*.', for_sale('shop', 1, 4)) if false then gain(1, 'hut') end",
    );
    for (flags, offers) in [
        ("--seed 1", "Hut, Mill"),
        ("--set cards.bank.cost=4", "Bank, Hut, Mill"),
        ("--set cards.mill.cost=5", "hut"),
    ] {
        let story = dir.ask(&format!("replay @g.luau {flags}")).unwrap().to_text();
        assert_says(&story, &format!("For sale: {offers}."));
    }
    let story =
        |ban| crate::testing::text(&format!("replay scenarios/games/market.luau -p builder{ban}"));
    assert!(story("").contains("buys a purse") && !story(":ban=purse").contains("buys a purse"));
}

#[test]
fn a_slip_with_piles_is_named_with_its_line() {
    for (setup, play, cause) in [
        ("", "size('hnd')", "no pile \"hnd\""),
        ("", "deal('hand', nil)", "no pile \"nil\""),
        ("", "deal('hand', 'hand', 1, 'discards')", "no pile \"discards\""),
        ("", "deal('hand', 'hand', -1)", "whole number from 0"),
        ("", "move_card('hut', 'hand', 'hand')", "has no card \"hut\""),
        ("", "add('hand', {})", "a text or a number, not a table"),
        ("", "add('hand', 0 / 0)", "cannot be nan"),
        ("", "for _ = 1, 101 do add('hand', 1, 1000) end", "100,000 cards"),
        ("", "add('hand', 'fort') for_sale('hand', 1, 3) gain(1, 'hut')", "\"fort\" has no price"),
        ("", "for_sale('hand', 1) gain(1, 'hut')", "needs the money"),
        ("new_pile('hand', 1)", "", "already a pile \"hand\""),
        ("for pile = 1, 1000 do new_pile(`{pile}`, 1) end", "", "1,000 piles"),
    ] {
        let dir = solo(&format!("new_pile('hand', 1) {setup}"), play);
        let said = dir.ask("run @g.luau").map(drop).expect_err(cause).to_string();
        assert_says(&said, cause);
        assert_says(&said, if setup.is_empty() { "g.luau:1" } else { "g.luau:2" });
    }
}

/// The names agree in their first 15 bytes, and every third card has two copies.
#[test]
fn a_long_pile_stays_sorted_and_deals_each_card_as_often_as_it_has_it() {
    let dir = solo(
        "new_pile('deck', 'nobody') new_pile('up', 'all')
         for n = 1, 60 do add('deck', `a very long name {n * 37 % 61}`, if n * 37 % 61 % 3 == 0 then 2 else 1) end",
        "local cards = cards_in('deck')
         for place = 2, #cards do assert(cards[place - 1] <= cards[place]) end
         local card = deal('deck', 'up')
         move_card(card, 'up', 'deck')
         assert(table.concat(cards_in('deck')) == table.concat(cards) and #cards == 80)
         return card == 'a very long name 57' or card == 'a very long name 8'",
    );
    assert_exact(&share(&dir, "solve @g.luau"), 3.0 / 80.0);
}

//! A confident verdict never turns into another for a seed, a name, an order, or a question that is split in two.

use super::{game, json};

/// Each seat buys a card and takes a post. As in the shop, a point of edge is worth 5 points of share.
const GAME: &str = "local POSTS = { { 'gate', 3 }, { 'wall', 0 }, { 'yard', 0 }, { 'moat', -3 } }
    local function order(list) return list end
    local function choose(seat, question, moves) return ask(seat, question, order(moves)) end
    return { cards = 'c.csv', setup = function() return { edge = { 0, 0 }, luck = { pick({ 'sun', 'rain' }), pick({ 'sun', 'rain' }) } } end,
    turn = function(state, seat)
        local offers, by_move = { 'pass' }, {}
        for _, name in card_names do
            by_move['buy ' .. cards[name].name] = cards[name]
            table.insert(offers, 'buy ' .. cards[name].name)
        end
        local card = by_move[choose(seat, 'shop', offers)]
        state.edge[seat] = (if card then card.power - card.cost else 0) + (if state.luck[seat] == 'sun' then 3 else 0)
        local posts, edges = {}, {}
        for place, post in POSTS do posts[place], edges[post[1]] = post[1], post[2] end
        state.edge[seat] += edges[choose(seat, 'guard', posts)]
        if seat == 2 then win(if roll(20) <= 10 + state.edge[1] - state.edge[2] then 1 else 2) end
    end }";
const SHEET: &str = "name,cost,power\nAxe,1,2\nBow,1,2\nCap,3,1\n";

const TRUTH: [(&str, &str); 9] = [
    ("axe", "sound"),
    ("bow", "sound"),
    ("cap", "dead"),
    ("gate", "too-strong"),
    ("wall", "dead"),
    ("yard", "dead"),
    ("moat", "dead"),
    ("sun", "too-strong"),
    ("rain", "weak"),
];

/// Words that mislead as far as words can.
const NONSENSE: [(&str, &str); 10] = [
    ("Axe", "Zib Quo"),
    ("Bow", "Quo"),
    ("Cap", "Gold"),
    ("power", "supply"),
    ("'shop'", "'discard'"),
    ("buy ", "trash "),
    ("'guard'", "'pay'"),
    ("gate", "xog"),
    ("moat", "best"),
    ("'sun'", "'mub'"),
];

fn renamed(text: &str) -> String {
    NONSENSE.iter().fold(text.into(), |text: String, (old, new)| text.replace(old, new))
}

#[track_caller]
fn assert_true_verdicts(script: &str, sheet: &str, seed: u32, name_of: fn(&str) -> String) {
    let command = format!("rank @g.luau --training 3000 --games 60k --seed {seed}");
    let ranking = json(&game(script, sheet), &command);
    let rows =
        ["items", "choices", "dealt"].into_iter().flat_map(|key| ranking[key].as_array().unwrap());
    let mut open = 0;
    for (name, truth) in TRUTH {
        let name = name_of(name);
        let own = Vec::from_iter(
            rows.clone()
                .filter(|row| row["name"] == name)
                .map(|row| row["verdict"].as_str().unwrap()),
        );
        assert!(
            own.iter().all(|&verdict| verdict == truth || verdict == "undecided"),
            "{name}: {own:?}"
        );
        open += usize::from(!own.contains(&truth));
    }
    assert!(open <= 1, "{ranking:#}");
    let verdict = |name: &str| {
        rows.clone().find(|row| row["name"] == name_of(name)).map(|row| &row["verdict"])
    };
    assert_eq!(verdict("axe"), verdict("bow"));
}

#[test]
fn verdicts_hold_for_any_seed() {
    (1..=3).for_each(|seed| assert_true_verdicts(GAME, SHEET, seed, str::to_string));
}

#[test]
fn verdicts_hold_under_nonsense_names() {
    assert_true_verdicts(&renamed(GAME), &renamed(SHEET), 1, |name| {
        let old =
            NONSENSE.iter().find(|(old, _)| old.trim_matches('\'').eq_ignore_ascii_case(name));
        old.map_or(name.into(), |(_, new)| new.trim_matches('\'').to_lowercase().replace(' ', "_"))
    });
}

#[test]
fn verdicts_hold_in_any_order_of_rows_and_moves() {
    let reversed = "local other = {} for place, each in list do other[#list + 1 - place] = each end return other";
    let sheet = "name,power,cost\nCap,1,3\nBow,2,1\nAxe,2,1\n";
    assert_true_verdicts(&GAME.replace("return list", reversed), sheet, 1, str::to_string);
}

#[test]
fn verdicts_hold_when_a_question_is_split_in_two() {
    let whether_first = "if question == 'shop' then
            if ask(seat, 'go shopping', { 'yes', 'no' }) == 'no' then return 'pass' end
            table.remove(moves, 1)
        end
        return ask(seat, question, order(moves))";
    let split = GAME.replace("return ask(seat, question, order(moves))", whether_first);
    assert_true_verdicts(&split, SHEET, 1, str::to_string);
}

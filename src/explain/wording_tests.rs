//! A snapshot of the opening for every kind of verdict, and the rules that every answer keeps.

use super::opening::Opening;
use crate::testing::{TestDir, assert_says};

/// Each seat buys a card or none, and a die of 20 decides, with a step for its power less its cost.
const SHOP: &str = "return { title = 'The Armoury', seat_titles = { 'Red', 'Blue' },
    cards = { file = 'shop.csv', currency = 'coin' },
    options = { lead = { default = 0, title = 'the head start' },
        die = { choices = { 'fair', 'loaded' }, titles = { loaded = 'the loaded die' } } },
    setup = function() return { edge = { 0, 0 } } end,
    turn = function(state, seat)
        local offers = { 'pass' }
        for _, name in card_names do
            if may_buy(seat, name) and cards[name].cost <= 6 then table.insert(offers, name) end
        end
        local card = ask(seat, 'buy', offers)
        if card ~= 'pass' then
            gain(seat, card)
            state.edge[seat] = cards[card].power - cards[card].cost
        end
        local first = 10 + rules.lead + (if rules.die == 'loaded' then 4 else 0) + state.edge[1] - state.edge[2]
        if seat == 2 then win(if roll(20) <= first then 1 else 2) end
    end }";

fn dir() -> TestDir {
    let dir = TestDir::with_sides();
    let play = |play: u32| {
        format!(
            "{},{},{}\n",
            if play < 12 { "old" } else { "new" },
            1 + u32::from(play.is_multiple_of(5)),
            20 + play / 3
        )
    };
    dir.write(
        "made-up.csv",
        format!("version,winner,minutes\n{}", String::from_iter((0..60).map(play))),
    );
    dir.write("shop.luau", SHOP).write("shop.csv", "name,cost,power\nAxe,1,9\nBow,2,4\nCap,3,1\n");
    dir
}

/// The words outside backticks.
fn prose(text: &str) -> String {
    text.split('`').step_by(2).collect()
}

fn openings(name: &str, commands: &[&str]) {
    let dir = dir();
    let opening = |command: &&str| {
        let findings = dir.ask(command).unwrap_or_else(|error| panic!("{command}: {error}"));
        let listed = crate::report::names_of_study(findings.study);
        for (name, _) in crate::report::of_study(&findings, None).unwrap() {
            assert!(listed.contains(&name), "{command} writes {name}, which is not checked first");
        }
        let paragraph = findings.opening.paragraph();
        let mut sentences = Opening::default();
        sentences.say(&paragraph);
        assert!(sentences.holds(&paragraph), "over four sentences: {paragraph}");
        let words = prose(&format!("{} {paragraph}", findings.question));
        assert!(
            ["=", ".luau", "_", " 1 turns", "±0.0"].iter().all(|typed| !words.contains(typed)),
            "{words}"
        );
        assert_eq!(findings.json()["answer"][0], paragraph);
        let text = findings.to_text();
        let mut rows =
            text.lines().filter(|line| line.starts_with("  ") && !line.contains("`playtest"));
        assert!(rows.all(|row| row.chars().count() <= 80), "{text}");
        let paragraph = paragraph.replace(&*dir.path("").to_string_lossy(), "");
        format!("$ {command}\n{}\n{}\n", findings.question, textwrap::fill(&paragraph, 110))
    };
    insta::assert_snapshot!(name, Vec::from_iter(commands.iter().map(opening)).join("\n"));
}

#[test]
fn who_wins() {
    openings(
        "who_wins",
        &[
            "solve pig --set goal=20",
            "solve @shop.luau",
            "solve @shop.luau --set die=loaded --set lead=1",
            "run pig --games 20k",
            "run pig --games 20",
            "run pig -p hold:at=20 -p hold:at=5 --games 2000",
            "run pig -p hold:at=20 -p hold:at=21 --games 100",
            "run pig --set max_turns=1 --set goal=5000 --games 100",
            "run boxer --games 5000 --readings",
            "run digit",
            "run polydi --set play=duel --games 50k",
            "run @highest.luau --set sides=1 --games 100",
            "run @highest.luau --set sides=2 --games 2000",
            "run @together.luau --games 5000",
            "run @spy.luau --games 5000",
            "run @partners.luau --games 5000",
            "run @bears.luau --games 20k",
            "run @stake.luau --games 5000",
        ],
    );
}

#[test]
fn comparisons() {
    openings(
        "comparisons",
        &[
            "compare @shop.luau -p optimal --vary die=fair,loaded --games 5000",
            "compare pig --vary goal=20,100 --games 5000",
            "compare pig --vary goal=20,100 --figure fairness --games 5000",
            "compare pig --vary goal=20..100:5 --games 2000",
            "compare pig --vary goal=100,101 --games 50",
            "compare pig --vary max_turns=900,1000 --games 500",
            "compare pig --variant short:goal=30 --games 5000",
            "compare accumulation -p saver --vary second_start_cash=0..3 --games 50k",
            "compare polydi --set play=duel --vary players=2..4 --figure length --games 50k",
            "compare polarity -p careful:hand=club --set faultless=true --vary ending=house --games 100",
            "compare polarity --vary tower_power=true --games 1000",
            "compare @together.luau --vary players=1..3 --games 5000",
            "compare @spy.luau --vary odds=3,5 --games 5000",
            "compare @bears.luau --vary bonus=1,0 --games 20k",
            "compare @stake.luau --vary fee=2,3 --games 5000",
        ],
    );
}

#[test]
fn cards() {
    openings(
        "cards",
        &[
            "worth @shop.luau axe --level best --prices 1..7",
            "worth @shop.luau axe --level best --set cards.axe.cost=6 --prices today",
            "worth @shop.luau cap --level best",
            "worth accumulation red --level simple --prices today --set red_cost=11 --games 40",
            "rank @shop.luau",
            "rank @shop.luau --fix @better.csv",
            "rank @bears.luau",
        ],
    );
}

#[test]
fn flaws_and_their_cures() {
    openings(
        "flaws_and_their_cures",
        &[
            "audit @shop.luau --set lead=3 --training off --only seats,items --games 2000",
            "audit @shop.luau --training off --only seats --games 2000",
            "audit @highest.luau --set sides=2 --training off --only endings --games 2000",
            "audit polydi --set play=duel --only skill",
            "tune @shop.luau --set die=loaded --vary cards.axe.cost=1..7 --target worth.axe=51%..60%",
            "tune @shop.luau --vary lead=0..2 --target first_seat_share=48%..52%",
            "tune @shop.luau --vary lead=0..2 --target first_seat_share=10%..20%",
            "tune pig --strategy hold --vary at=5..15:5 --games 2000",
        ],
    );
}

#[test]
fn players_and_claims() {
    openings(
        "players_and_claims",
        &[
            "tournament pig -p hold:at=20 -p hold:at=4 --games 2000",
            "tournament pig -p hold:at=20 -p hold:at=21 --games 100",
            "tournament polydi",
            "train pig --set goal=10 --games 2000",
            "claims polarity resolve_action_piece --games 200",
            "claims polarity dropped_action_piece --games 400",
            "test @bears.luau",
            "replay @bears.luau",
        ],
    );
}

#[test]
fn real_plays() {
    openings(
        "real_plays",
        &[
            "logs @made-up.csv",
            "logs @made-up.csv --where version=old",
            "logs @made-up.csv --by version",
            "logs @made-up.csv --game @shop.luau --set lead=5 --training off",
            "logs @made-up.csv --game @shop.luau --training off",
            "logs @made-up.csv --game @shop.luau --fit lead",
        ],
    );
}

#[test]
fn a_report_of_several_studies_opens_with_all_of_them_and_an_index_gives_it_one_line() {
    let dir = dir();
    let studies = "[[study]]\nkind = 'solve'\n[[study]]\nid = 'loaded'\nkind = 'solve'\nrules = { die = 'loaded' }\n";
    dir.write("a.toml", format!("title = 'Fair?'\ngame = 'shop.luau'\n{studies}"))
        .write("b.toml", "game = 'pig'\ngames = 100");
    dir.ask("report @a.toml @b.toml --out @out").unwrap();
    let report = dir.read("out/a/report.md");
    let paragraphs = Vec::from_iter(report.split("\n\n"));
    assert_says(paragraphs[1], "The seats come out exactly even under best play.");
    assert_says(
        paragraphs[2],
        "Red has an edge under best play: it wins 70% of games, where 50% is even (with the loaded die).",
    );
    assert_eq!(dir.read("out/README.md").lines().filter(|line| !line.is_empty()).count(), 3);
}

#[test]
fn a_mistyped_title_or_figure_is_refused() {
    let dir = dir();
    dir.write("typo.luau", SHOP.replace("{ loaded =", "{ laoded ="));
    assert_says(&dir.refusal("run @typo.luau"), "did you mean `loaded`?");
    assert_says(
        &dir.refusal("compare pig --vary goal=50 --figure lenght"),
        "did you mean `length`?",
    );
}

//! A person at the table, in the terminal and over HTTP. `tests/browser/` has the page itself.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use super::{answer, play, playtest};

const GAMES: &str = "scenarios/games";

#[test]
fn a_table_has_each_seats_things_together_and_fits_the_terminal() {
    let shown = play(&format!("play {GAMES}/deck-builder.luau"), b"1\n1\n");
    let (others, yours) = shown.split_once("Seat 1 (you)").unwrap();
    assert!(
        others.contains("Penny ×46")
            && others.contains("Chart Room – action, cost 4, draws 3")
                == others.contains("Chart Room ×10")
    );
    let rival = others.rsplit_once("Seat 2\n").unwrap().1;
    assert!(
        rival.contains("hand: 5 hidden") && !rival.contains("aside") && !rival.contains("Shilling"),
        "{rival}"
    );
    assert!(yours.contains("* owned: ") && !shown.contains('_'), "{shown}");
    assert!(shown.lines().all(|line| line.chars().count() <= 100));
    assert!(shown.contains("Penny, Penny") && !shown.contains("penny, "), "{shown}");
    let first_screen = shown.split_once("Your move:").unwrap().0;
    assert_eq!(first_screen.matches("Penny – money, cost 0, coins 1\n").count(), 1, "{shown}");
}

#[test]
fn the_opening_has_the_options_as_set_and_a_cards_words_have_their_headings() {
    let shown = play(&format!("play {GAMES}/worker-placement.luau --set rounds=4"), b"quit\n");
    assert!(shown.contains("Rounds in a game: 4."), "{shown}");
    assert!(shown.contains("Inn – trade, effect income, subject coin, coin 0, wood 3"), "{shown}");
}

#[test]
fn a_board_is_drawn_and_a_move_can_be_taken_back() {
    let shown = play(&format!("play {GAMES}/hex.luau --set size=3"), b"1 3\nback\n3, 1\n");
    let boards = Vec::from_iter(shown.split("board:").skip(1).map(|rest| {
        String::from_iter(
            rest.lines().skip(2).take(3).flat_map(|row| row.split_whitespace().skip(1)),
        )
    }));
    assert_eq!([&boards[0], &boards[2]], ["........."; 2]);
    assert!(
        boards[1].starts_with("..1*")
            || boards[1].contains("2*") && boards[1].matches('1').count() == 1,
        "{shown}"
    );
    assert!(shown.contains("Seat 1 plays row 3, column 1."));
}

#[test]
fn hexagons_are_drawn_between_those_that_they_touch() {
    let folder = tempfile::tempdir().unwrap();
    let game = folder.path().join("g.luau").display().to_string();
    let replay = |grid: &str| {
        let script = format!(
            "return {{ grid = '{grid}', turn = function() win(1) end, setup = function()
                return {{ map = {{ {{ 'A', 'B', 'C' }}, {{ 'D', 'E', 'F' }}, {{ 'G', 'H', 'I' }} }} }} end }}"
        );
        std::fs::write(&game, script).unwrap();
        playtest(&format!("replay {game}")).output().unwrap()
    };
    for (grid, shifts) in [("square", [0, 0]), ("hex", [1, 2]), ("offset_hex", [1, 0])] {
        let shown = String::from_utf8(replay(grid).stdout).unwrap();
        let board = shown.split_once("map:").unwrap().1;
        let [a, b, d, g] =
            ['A', 'B', 'D', 'G'].map(|cell| board.lines().find_map(|row| row.find(cell)).unwrap());
        assert_eq!(
            [d, g].map(|cell| 2 * (cell - a)),
            shifts.map(|halves| halves * (b - a)),
            "{shown}"
        );
    }
    let refusal = String::from_utf8(replay("hexes").stderr).unwrap();
    assert!(refusal.contains(r#"must be "square", "hex" or "offset_hex""#), "{refusal}");
}

#[test]
fn a_trick_and_a_pair_of_dice_are_not_the_seats_and_a_deal_is_no_roll() {
    let folder = tempfile::tempdir().unwrap();
    let game = folder.path().join("g.luau").display().to_string();
    let script = "return { setup = function()
            new_pile('bag', 'all') new_pile('out', 'all') add('bag', 'red') add('bag', 'blue')
            return { trick = {}, dice = { 5, 6 }, coins = { 3, 4 }, luck = roll(9) * 0 }
        end, turn = function(state, seat)
            state.trick[seat], state.trick[2] = 7, 9
            state.coins[seat] += state.dice[1] + state.dice[2] + roll(6) * 0
            deal('bag', 'out') clear('bag') clear('out')
            win_highest({ 0, 0 }, state.coins)
        end }";
    std::fs::write(&game, script).unwrap();
    let shown = answer(&format!("replay {game}"));
    assert!(shown.contains("the tie-break decides"), "{shown}");
    let table = Vec::from_iter(shown.split_once("At the end\n").unwrap().1.lines().map(str::trim));
    assert_eq!(
        table[..7],
        ["Table", "dice: 5, 6", "trick: 7, 9", "Seat 1", "coins: 14", "Seat 2", "coins: 4"]
    );
    assert!(shown.contains(" on a d6.") && shown.matches(" on a d").count() == 1, "{shown}");
}

#[test]
fn a_card_prints_what_it_yields_and_not_how_many_copies_it_has() {
    let folder = tempfile::tempdir().unwrap();
    let game = folder.path().join("g.luau").display().to_string();
    let script = "return { cards = 'c.csv', setup = function()
            new_pile('shop', 'all') new_pile('bank', 'all')
            local name, token = 'mine', 'coin'
            add('shop', name, cards[name].stock) add('bank', token, cards[name].gold)
            return { cubes = { north = { 1, 2 } } }
        end, turn = function(_, seat) ask(seat, 'go', { 'a', 'b' }) win(seat) end }";
    std::fs::write(&game, script).unwrap();
    std::fs::write(folder.path().join("c.csv"), "name,cost,stock,gold\nMine,2,5,3\n").unwrap();
    let shown = play(&format!("play {game}"), b"quit\n");
    assert!(shown.contains("Mine – cost 2, gold 3\n") && shown.contains("Mine ×5"), "{shown}");
    assert!(shown.contains("Seat 2\n    cubes north: 2\n"), "{shown}");
}

#[test]
fn a_number_that_has_just_fallen_to_nothing_is_shown_once() {
    let folder = tempfile::tempdir().unwrap();
    let game = folder.path().join("g.luau").display().to_string();
    let script = "return { seats = 1, setup = function() return { coins = 2, trick = { 7 } } end,
        turn = function(state) ask(1, 'go', { 'a', 'b' }) state.coins, state.trick = 0, {} end }";
    std::fs::write(&game, script).unwrap();
    let shown = play(&format!("play {game}"), b"a\na\na\n");
    assert_eq!(shown.matches("trick").count(), 1, "{shown}");
    assert_eq!(
        Vec::from_iter(shown.lines().filter(|line| line.contains("coins"))),
        ["    coins: 2", "  * coins: 0"]
    );
}

#[test]
fn finished_games_are_added_to_a_log_that_logs_reads() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("plays.csv").display().to_string();
    let wins = (1..=4).filter(|seed| {
        let shown = play(
            &format!("play {GAMES}/duel.luau --seed {seed} --log {log}"),
            "1\n".repeat(200).as_bytes(),
        );
        shown.contains("That is you.")
    });
    let wins = wins.count();
    play(&format!("play {GAMES}/duel.luau --log {log}"), b"quit\n");
    let read: serde_json::Value =
        serde_json::from_str(&answer(&format!("logs {log} --json"))).unwrap();
    assert_eq!(read["plays"], 4);
    assert_eq!(
        std::fs::read_to_string(&log)
            .unwrap()
            .lines()
            .filter(|row| row.contains(",you,") && row.contains(",x,"))
            .count(),
        wins
    );

    std::fs::write(&log, "name,cost\nAxe,3\n").unwrap();
    assert_eq!(playtest(&format!("play pig --log {log}")).output().unwrap().status.code(), Some(2));
    assert_eq!(std::fs::read_to_string(&log).unwrap(), "name,cost\nAxe,3\n");
}

#[test]
fn a_lost_game_is_logged_under_the_sheets_own_headings_and_read_as_lost() {
    let folder = tempfile::tempdir().unwrap();
    let [game, log] =
        ["g.luau", "plays.csv"].map(|name| folder.path().join(name).display().to_string());
    let script = "return { cooperative = true, events = { play = 'Cards played' }, setup = function() return {} end,
        scores = function() return { 3, 5 } end,
        turn = function(_, seat) count('play', 14) if ask(seat, 'go', { 'a', 'b' }) == 'a' then lose() else win() end end }";
    std::fs::write(&game, script).unwrap();
    std::fs::write(&log, "Play,Day,Name,Seat,VP,Won,Cards played\n").unwrap();
    for _ in 0..2 {
        play(&format!("play {game} --log {log}"), b"a\n");
    }
    let written = std::fs::read_to_string(&log).unwrap();
    let last = Vec::from_iter(written.lines().nth(3).unwrap().split(','));
    assert_eq!([&last[..1], &last[2..]].concat(), ["2", "you", "1", "3", "lost", "14"]);
    assert_eq!(last[1].len(), "2027-01-31".len());
    let read: serde_json::Value =
        serde_json::from_str(&answer(&format!("logs {log} --json"))).unwrap();
    assert_eq!(read["win_rate"]["value"], 0.0, "{read:#}");
}

#[test]
fn a_number_picks_from_the_list_and_no_score_gives_a_hidden_card_away() {
    let folder = tempfile::tempdir().unwrap();
    let game = folder.path().join("g.luau").display().to_string();
    let script = "local function farm() return { { 0, 0, 0 }, { 0, 0, 0 }, { 0, 0, 0 } } end
        return { setup = function() new_pile('vault', 'nobody') add('vault', 81) return { farms = { farm(), farm() } } end,
        scores = function() return { cards_in('vault')[1], 0 } end,
        turn = function(_, seat)
            tell('The bid is %*.', ask(seat, 'bid', { 2, 3, 4, 'pass' }))
            ask(seat, 'sow', { { 1, 1 }, { 2, 3 } })
            win(seat)
        end }";
    std::fs::write(&game, script).unwrap();
    let shown = play(&format!("play {game}"), b"4\n");
    assert!(
        shown.contains("The bid is pass.") && shown.contains("Type a row and a column: 1 1, 2 3"),
        "{shown}"
    );
    assert!(!shown.contains("81"), "{shown}");
}

#[test]
fn the_page_is_only_for_its_own_address_and_has_no_secret_of_another_seat() {
    let folder = tempfile::tempdir().unwrap();
    let script = "return { setup = function()
            for seat, card in { 'mine', 'unseen' } do new_pile('hand' .. seat, seat) add('hand' .. seat, card) end
            tell_only(2, 'whispered')
            return {}
        end, turn = function(_, seat) if ask(seat, 'go', { 'on', 'stop' }) == 'stop' then win(seat) end end }";
    std::fs::write(folder.path().join("g.luau"), script).unwrap();
    let mut server = playtest("play g.luau --browser")
        .current_dir(&folder)
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut said = String::new();
    BufReader::new(server.stdout.take().unwrap()).read_line(&mut said).unwrap();
    let address = said.split(' ').nth(1).unwrap().strip_prefix("http://").unwrap();
    let (host, root) = address.split_at(address.find('/').unwrap());
    let ask = |line: &str, headers: &str, body: &str| {
        let (mut stream, mut reply) = (TcpStream::connect(host).unwrap(), String::new());
        write!(
            stream,
            "{line} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply
    };
    let (get, post, own) = (format!("GET {root}"), format!("POST {root}"), format!("Host: {host}"));
    let refused = [
        ask("GET /", &own, ""),
        ask(&get, "Host: other.invalid", ""),
        ask(&post, &own, "page=0&move=1"),
        ask(&post, &format!("{own}\r\nOrigin: http://other.invalid"), "page=0&move=1"),
    ];
    let during = [ask(&get, &own, ""), ask(&format!("{get}replay"), &own, "")];
    ask(&post, &format!("{own}\r\nOrigin: http://{host}"), "page=0&move=1");
    let after = [ask(&get, &own, ""), ask(&format!("{get}replay"), &own, "")];
    server.kill().and_then(|()| server.wait()).unwrap();

    assert!(host.starts_with("127.0.0.1:") && root.len() > 32);
    assert!(refused.iter().all(|reply| reply.starts_with("HTTP/1.1 403")), "{refused:?}");
    assert!(during.iter().all(|page| page.contains("mine")
        && !page.contains("unseen")
        && !page.contains("whispered")));
    assert!(
        after[0].contains("That is you.")
            && after[1].contains("whispered")
            && after[1].contains("unseen")
    );
}

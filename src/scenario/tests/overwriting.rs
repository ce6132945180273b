//! No output replaces a file that somebody else wrote or edited, short of `--force`.

use crate::testing::{TestDir, assert_says};

/// It has a sheet of cards and one of factions.
const GAME: &str = "return { cards = 'cards.csv', factions = 'sides.csv',
    setup = function() return {} end,
    turn = function()
        win(if roll(4) <= 2 + factions[faction(1)].power - factions[faction(2)].power then 1 else 2)
    end }";

/// A study that started on this many games would outlast the test.
const ENDLESS: &str = "1e12";

fn dir() -> TestDir {
    let dir = TestDir::new();
    dir.write("g.luau", GAME)
        .write("cards.csv", "name,cost\nAxe,1\n")
        .write("sides.csv", "name,power\nElves,2\nOrcs,1\n");
    dir
}

/// Asks the command with this for `N`, there and in a scenario that has every kind of output.
fn ask(dir: &TestDir, command: &str, games: &str) -> Result<(), String> {
    let run = "[[study]]\nkind = 'run'\nrecord = 'games.csv'\n";
    let rank = "[[study]]\nkind = 'rank'\nfix = 'better.csv'\n";
    dir.write("s.toml", format!("game = 'g.luau'\ngames = '{games}'\n{run}{rank}"));
    dir.write("t.toml", format!("game = 'pig'\ngames = '{games}'"));
    dir.ask(&command.replace('N', games)).map(drop).map_err(|error| {
        assert_eq!(error.exit_code(), 2, "{error}");
        error.to_string()
    })
}

#[test]
fn a_file_that_is_not_ours_or_is_edited_stops_the_work_before_it_starts_unless_it_is_forced() {
    let report = "report @s.toml @t.toml --out @out";
    for (command, file) in [
        ("run pig --games N --record @plays.csv", "plays.csv"),
        ("run pig --games N --record @plays.parquet", "plays.parquet"),
        ("run pig --games N --out @out", "out/report.md"),
        ("run pig --games N --out @out", "out/seats.svg"),
        ("run pig --games N --out @out", "out/figures.csv"),
        ("run pig --games N --shard 1/2 --out @out", "out/shard-1-of-2.jsonl"),
        ("replay pig --out @out", "out/replay.html"),
        ("rank @g.luau --games N --fix @new.csv", "new.csv"),
        ("rank @g.luau --games N --fix @new.csv", "new-factions.csv"),
        (report, "out/README.md"),
        (report, "out/s/games.csv"),
        (report, "out/s/better-factions.csv"),
        (report, "out/t/run-length.svg"),
        ("check @t.toml --baseline @b.json --update-baseline --out @out", "out/junit.xml"),
        ("check @t.toml --baseline @b.json --update-baseline", "b.json"),
    ] {
        let dir = dir();
        let is_refused = |kept: &[u8]| {
            assert_says(&ask(dir.write(file, kept), command, ENDLESS).unwrap_err(), "--force");
            assert_eq!(std::fs::read(dir.path(file)).unwrap(), kept, "{command}: {file}");
        };
        is_refused(b"mine");
        ask(&dir, &format!("{command} --force"), "20").unwrap();
        ask(&dir, command, "20").unwrap();
        let ours = std::fs::read(dir.path(file)).unwrap();
        assert_ne!(ours, b"mine", "{command}: {file}");
        is_refused(&[&ours[..], b"a note"].concat());
    }
}

#[test]
fn our_own_unedited_file_is_replaced_by_another_answer() {
    let dir = dir();
    for (games, lines) in [("20", 21), ("30", 31)] {
        ask(&dir, "run pig --games N --record @out/plays.csv --out @out", games).unwrap();
        assert_eq!(dir.read("out/plays.csv").lines().count(), lines);
    }
}

#[test]
fn a_refusal_names_every_file_that_force_would_replace() {
    let (dir, files) = (dir(), ["new.csv", "new-factions.csv", "out/report.md", "out/cards.svg"]);
    files.iter().for_each(|file| _ = dir.write(file, "mine"));
    for sized in ["--games 1e12", "--within 1h"] {
        let refusal = dir.refusal(&format!("rank @g.luau {sized} --fix @new.csv --out @out"));
        assert_says(&refusal, "4 files are left as they are");
        assert_eq!(refusal.matches("did not write it").count(), files.len());
    }
    dir.ask("run pig --games 10 --out @elsewhere --record @out/plays.csv").unwrap();
}

#[test]
fn a_saved_player_is_replaced_only_while_it_is_as_it_was_saved() {
    let (dir, train) = (dir(), "train pig --set goal=4 --games 8 --save @p");
    dir.write("p", "mine").ask(&format!("{train} --force")).unwrap();
    dir.ask(&format!("{train} --seed 2")).unwrap();
    let edited = dir.read("p").replace("\"games\":8", "\"games\":9");
    assert_says(&dir.write("p", &edited).refusal(train), "has been changed since");
    assert_eq!(dir.read("p"), edited);
}

#[test]
fn a_starter_and_a_merged_report_replace_a_file_only_if_forced() {
    let dir = dir();
    dir.ask("run pig --games 10 --shard 1/1 --out @shards").unwrap();
    for (command, file) in [
        ("new game @mine.luau", "mine.luau"),
        ("new log pig @log.csv", "log.csv"),
        ("new examples @examples", "examples/boxer.toml"),
        ("merge @shards --out @out", "out/length.svg"),
    ] {
        assert_says(&dir.write(file, "mine").refusal(command), "--force");
        assert_eq!(dir.read(file), "mine");
        dir.ask(&format!("{command} --force")).unwrap();
        assert_ne!(dir.read(file), "mine");
    }
}

#[test]
fn force_neither_replaces_a_checkpoint_nor_removes_what_is_not_in_the_way() {
    let dir = dir();
    dir.ask("run pig --games 10 --checkpoint @c").unwrap();
    assert_says(&dir.refusal("run boxer --checkpoint @c --force"), "left as it is");

    ask(&dir, "report @s.toml --out @out", "20").unwrap();
    dir.ask("run pig --games 10 --record @out/s/named.csv").unwrap();
    dir.write("out/s/better.csv", "edited").write("s.toml", "game = 'pig'\ngames = 10");
    dir.ask("report @s.toml --out @out --force").unwrap();
    let files = ["better.csv", "named.csv", "better-factions.csv", "games.csv"];
    assert_eq!(files.map(|name| dir.path("out/s").join(name).exists()), [true, true, false, false]);
}

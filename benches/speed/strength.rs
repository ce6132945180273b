//! The strength of `learned` with its default budget, beside each floor and aim.
//!
//! `cargo bench -- strength` prints every row for three seeds, which takes hours. Further words pick
//! rows by name, and `seed=N` picks seeds. `PLAYTEST_BINARY` names another binary to measure, and
//! `PLAYTEST_CACHE` another folder for its players.

use std::path::Path;

use serde_json::Value as Json;

use crate::playtest::{PLAYTEST, Playtest, SCRATCH, number};
use crate::{Result, release};

const SEEDS: [u32; 3] = [1, 2, 3];
const WIDTH: usize = 62;

const DECK_BUILDER: &str = "scenarios/games/deck-builder.luau";
const CONNECT_FOUR: &str = "benches/games/connect-four.luau";
const CANT_STOP: &str = "scenarios/games/press-your-luck.luau";

/// Each card is tried for this many games, and the hardest few are measured again on other dice.
const TRIAL_GAMES: u64 = 1000;
const HARDEST_CARDS: usize = 3;

/// What a row measures.
#[derive(Clone, Copy)]
enum Test {
    /// The exact share against `optimal`.
    Solved,
    /// The share of one `learned` at a table of this player, in so many games.
    Share(&'static str, u64),
    /// As `Share`, with `search=100`.
    Search(&'static str, u64),
    /// The least share against `money_with`, over its cards.
    BestCard(u64),
    /// By how much it does better in the place of one of these players, or of all who co-operate.
    Lead(&'static str, u64),
    /// Its share against the default `learned` of the last release.
    Release(u64),
    Exploitability,
    /// The share of the first seat, in self-play.
    FirstSeat(u64),
}

struct Row {
    name: String,
    /// With any changes to its rules.
    game: String,
    test: Test,
    floor: Option<f64>,
    aim: Option<f64>,
}

fn rows() -> Vec<Row> {
    let row = |name: &str, game: &str, test, floor, aim| Row {
        name: name.into(),
        game: game.into(),
        test,
        floor: Some(floor),
        aim,
    };
    let lead = |name: &str, game: &str, player, games| Row {
        name: format!("{name}: lead over {player}"),
        game: game.into(),
        test: Test::Lead(player, games),
        floor: None,
        aim: None,
    };
    let shelf = |name: &str| format!("scenarios/games/{name}.luau");
    let two_dice = "accumulation --set max_red=2 --set max_amber=2";
    let (money, mcts) = (Test::Share("money", 10_000), Test::Search("mcts:iterations=1000", 40));
    let (rule_of_28, gain) = (Test::Share("rule_of_28", 20_000), Test::Exploitability);
    let mut rows = vec![
        row("pig: against optimal", "pig", Test::Solved, 0.48, Some(0.495)),
        row("accumulation: against optimal", two_dice, Test::Solved, 0.45, Some(0.49)),
        row(
            "deck-builder: against the release",
            DECK_BUILDER,
            Test::Release(6000),
            0.62,
            Some(0.8),
        ),
        row("deck-builder: against money", DECK_BUILDER, money, 0.85, Some(0.95)),
        row(
            "deck-builder: against the best card",
            DECK_BUILDER,
            Test::BestCard(10_000),
            0.55,
            Some(0.7),
        ),
        row("press-your-luck: against rule_of_28", CANT_STOP, rule_of_28, 0.6, Some(0.7)),
    ];
    for (game, player, games) in [
        ("press-your-luck", "climber", 20_000),
        ("deduction", "counter", 20_000),
        ("draft", "greedy", 10_000),
        ("duel", "fierce", 100_000),
        ("engine-builder", "saver", 4000),
        ("orchard", "fullest", 200_000),
        ("hex", "pathfinder", 1000),
        ("leduc-poker", "honest", 200_000),
        ("liars-dice", "honest", 200_000),
        ("goofspiel", "matcher", 20_000),
        ("hidden-roles", "wary", 20_000),
        ("worker-placement", "planner", 3000),
        ("battler", "tactician", 10_000),
        ("area-control", "governor", 3000),
        ("deck-builder", "engine", 4000),
    ] {
        rows.push(lead(game, &shelf(game), player, games));
    }
    rows.extend([
        row("hex: search=100 against mcts", &shelf("hex"), mcts, 0.6, Some(0.9)),
        row("kuhn: exploitability", "tests/games/kuhn.luau", gain, 0.04, Some(0.01)),
        row("leduc-poker: exploitability", &shelf("leduc-poker"), gain, 0.4, Some(0.1)),
        row("peek: names the card", "benches/games/peek.luau", Test::FirstSeat(10_000), 0.95, None),
        row(
            "connect-four: against mcts",
            CONNECT_FOUR,
            Test::Share("mcts:iterations=100", 600),
            0.6,
            Some(0.9),
        ),
        row("connect-four: search=100 against mcts", CONNECT_FOUR, mcts, 0.55, Some(0.9)),
        row(
            "shut-the-box: wins",
            "benches/games/shut-the-box.luau",
            Test::FirstSeat(2_000_000),
            0.0705,
            Some(0.0713),
        ),
        row("boxer: against greedy", "boxer", Test::Share("greedy", 10_000), 0.45, Some(0.55)),
        lead("digit", "digit", "planner", 100_000),
        lead("polarity", "polarity", "careful", 2000),
    ]);
    rows
}

#[derive(Clone, Copy)]
struct Estimate {
    value: f64,
    low: f64,
    high: f64,
}

impl Estimate {
    fn at(findings: &Json, path: &str) -> Result<Self> {
        let part = |name: &str| number(findings, &format!("{path}/{name}"));
        Ok(Self { value: part("value")?, low: part("low")?, high: part("high")? })
    }

    fn exact(value: f64) -> Self {
        Self { value, low: value, high: value }
    }

    /// The two are from different games.
    fn minus(self, other: Self) -> Self {
        let value = self.value - other.value;
        Self {
            value,
            low: value - (self.value - self.low).hypot(other.high - other.value),
            high: value + (self.high - self.value).hypot(other.value - other.low),
        }
    }

    fn written(self, is_payoff: bool) -> String {
        let one = |figure| written(figure, is_payoff);
        match self.low == self.high {
            true => one(self.value),
            false => format!("{} ({} to {})", one(self.value), one(self.low), one(self.high)),
        }
    }
}

fn written(figure: f64, is_payoff: bool) -> String {
    if is_payoff { format!("{figure:.3}") } else { format!("{:.2}%", 100.0 * figure) }
}

struct Measured {
    figure: Estimate,
    is_payoff: bool,
    remark: String,
}

/// From the worst to the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Worse,
    BelowFloor,
    Undecided,
    Level,
    Better,
    FloorMet,
    AimMet,
}

impl Verdict {
    fn words(self) -> &'static str {
        match self {
            Self::Worse => "WORSE",
            Self::BelowFloor => "BELOW THE FLOOR",
            Self::Undecided => "undecided: the floor is within the interval",
            Self::Level => "level, within the interval",
            Self::Better => "better",
            Self::FloorMet => "floor met",
            Self::AimMet => "floor and aim met",
        }
    }
}

impl Row {
    /// A floor or an aim is met only by the whole interval.
    fn verdict(&self, Estimate { low, high, .. }: Estimate) -> Verdict {
        let (sign, worst, best) = match self.test {
            Test::Exploitability => (-1.0, -high, -low),
            _ => (1.0, low, high),
        };
        match self.floor.map(|floor| sign * floor) {
            None if worst > 0.0 => Verdict::Better,
            None if best < 0.0 => Verdict::Worse,
            None => Verdict::Level,
            Some(_) if self.aim.is_some_and(|aim| worst >= sign * aim) => Verdict::AimMet,
            Some(floor) if worst >= floor => Verdict::FloorMet,
            Some(floor) if best < floor => Verdict::BelowFloor,
            Some(_) => Verdict::Undecided,
        }
    }

    fn measure(&self, playtest: Playtest, learned: &str) -> Result<Measured> {
        let game = &self.game;
        let ask = |arguments: String| Ok::<_, String>(playtest.timed(&arguments)?.1);
        let share = |player: &str, rival: &str, flags: String| {
            let findings = ask(format!("run {game} -p {player} -p {rival} {flags}"))?;
            Estimate::at(&findings, "/players/0/share")
        };
        let plain = |figure| Measured { figure, is_payoff: false, remark: String::new() };
        Ok(match self.test {
            Test::Solved => {
                let findings = ask(format!("solve {game} -p {learned} -p optimal"))?;
                plain(Estimate::at(&findings, "/players/0/share")?)
            }
            Test::Share(rival, games) => plain(share(learned, rival, format!("--games {games}"))?),
            Test::Search(rival, games) => {
                plain(share(&format!("{learned},search=100"), rival, format!("--games {games}"))?)
            }
            Test::BestCard(games) => {
                let against = |flags: String| {
                    move |(_, card): &(Estimate, String)| {
                        let rival = format!("money_with:card={card}");
                        Ok((share(learned, &rival, flags.clone())?, card.clone()))
                    }
                };
                let mut cards = Vec::from_iter(
                    cards(&ask(format!("games {game}"))?)?.map(|card| (Estimate::exact(0.0), card)),
                );
                for flags in [format!("--games {TRIAL_GAMES} --seed 2"), format!("--games {games}")]
                {
                    cards = cards.iter().map(against(flags)).collect::<Result<_>>()?;
                    cards.sort_by(|one, other| one.0.value.total_cmp(&other.0.value));
                    cards.truncate(HARDEST_CARDS);
                }
                let (figure, card) = cards.first().ok_or("`money_with` has no cards")?;
                Measured { remark: card.clone(), ..plain(*figure) }
            }
            Test::Release(games) => {
                let cache = &*format!("{SCRATCH}/default-player-{}", release::COMMIT).leak();
                let released = Playtest { cache: Some(cache), ..release::playtest()? };
                released.seconds(&format!("run {game} -p learned:seed=1 --games 1"))?;
                plain(share(learned, &release::kept_player(cache)?, format!("--games {games}"))?)
            }
            Test::Lead(rival, games) => lead(playtest, game, [learned, rival], games)?,
            Test::Exploitability => {
                let findings = ask(format!("solve {game} -p {learned}"))?;
                Measured { is_payoff: true, ..plain(Estimate::at(&findings, "/exploitability")?) }
            }
            Test::FirstSeat(games) => {
                let findings = ask(format!("run {game} -p {learned} --games {games}"))?;
                plain(Estimate::at(&findings, "/seats/0/share")?)
            }
        })
    }
}

/// Those that `money_with` can buy.
fn cards(game: &Json) -> Result<impl Iterator<Item = String> + use<>> {
    let choices = game.pointer("/strategies/1/parameters/0/takes/choices").cloned();
    let cards = serde_json::from_value::<Vec<String>>(choices.unwrap_or_default());
    cards.map(Vec::into_iter).map_err(|_| "`money_with` lists no cards".into())
}

/// The figure of `learned` less that of the rival in the same place, in the game's own terms.
fn lead(
    playtest: Playtest,
    game: &str,
    [learned, rival]: [&str; 2],
    games: u64,
) -> Result<Measured> {
    let run = |players: &str, flags: String| {
        Ok::<_, String>(playtest.timed(&format!("run {game} -p {players} {flags}"))?.1)
    };
    let usual = run(rival, format!("--games {games} --seed 2"))?;
    let seats = usual["seats"].as_array().map_or(1, Vec::len);
    let has = |path: &str| usual.pointer(path).is_some_and(|field| !field.is_null());
    let one_among_rivals = format!("{learned}{}", format!(" -p {rival}").repeat(seats - 1));
    let mean_of_seats = |field: &str| {
        let each = (0..seats).map(|seat| Estimate::at(&usual, &format!("/seats/{seat}/{field}")));
        let each = each.collect::<Result<Vec<_>>>()?;
        let mean = |part: fn(&Estimate) -> f64| each.iter().map(part).sum::<f64>() / seats as f64;
        let (value, low, high) = (mean(|it| it.value), mean(|it| it.low), mean(|it| it.high));
        Ok::<_, String>(Estimate { value, low, high })
    };
    let is_payoff = has("/seats/0/payoff");
    let (players, path, theirs) = if has("/win_rate") {
        (learned, "/win_rate", Estimate::at(&usual, "/win_rate")?)
    } else if is_payoff {
        (&*one_among_rivals, "/players/0/payoff", mean_of_seats("payoff")?)
    } else if has("/teams/0") {
        (&*one_among_rivals, "/players/0/win_rate", mean_of_seats("win_rate")?)
    } else {
        (&*one_among_rivals, "/players/0/share", Estimate::exact(1.0 / seats as f64))
    };
    let ours = Estimate::at(&run(players, format!("--games {games}"))?, path)?;
    let [shown, beside] = [ours, theirs].map(|figure| written(figure.value, is_payoff));
    Ok(Measured { figure: ours.minus(theirs), is_payoff, remark: format!("{shown} to {beside}") })
}

/// The time of the training, unless the cache had the player.
fn train(playtest: Playtest, cache: &Path, game: &str, learned: &str) -> Result<String> {
    let changed = || cache.metadata().and_then(|facts| facts.modified()).ok();
    let before = changed();
    let seconds = playtest.seconds(&format!("run {game} -p {learned} --games 1"))?;
    Ok(if changed() == before { "cached".into() } else { format!("{seconds:.0} s") })
}

/// `words` are those after `strength`.
pub fn print(words: &[String]) {
    let playtest = PLAYTEST.as_asked("learned");

    let seed = |word: &String| word.strip_prefix("seed=")?.parse::<u32>().ok();
    let mut seeds = Vec::from_iter(words.iter().filter_map(seed));
    if seeds.is_empty() {
        seeds = SEEDS.into();
    }
    let names = Vec::from_iter(words.iter().filter(|word| seed(word).is_none()));
    let is_named = |row: &Row, name: &str| row.name.contains(&name.to_lowercase());
    let mut rows = rows();
    if let Some(name) = names.iter().find(|name| !rows.iter().any(|row| is_named(row, name))) {
        println!("No row has `{name}` in its name. The rows are:");
        return rows.iter().for_each(|row| println!("  {}", row.name));
    }
    rows.retain(|row| names.is_empty() || names.iter().any(|name| is_named(row, name)));

    println!("{:<WIDTH$} {:>7} {:>7}", "Strength of `learned`", "Floor", "Aim");
    for row in rows {
        let is_payoff = matches!(row.test, Test::Exploitability);
        let [floor, aim] =
            [row.floor, row.aim].map(|at| at.map_or("".into(), |at| written(at, is_payoff)));
        println!("\n{:<WIDTH$} {floor:>7} {aim:>7}", row.name);
        let of_seed = |seed: &u32| {
            let learned = format!("learned:seed={seed}");
            let measured =
                train(playtest, Path::new(playtest.cache.unwrap_or_default()), &row.game, &learned)
                    .and_then(|time| Ok((time, row.measure(playtest, &learned)?)));
            let (time, Measured { figure, is_payoff, remark }) =
                measured.inspect_err(|why| println!("    seed {seed}  skipped: {why}")).ok()?;
            let (verdict, figure) = (row.verdict(figure), figure.written(is_payoff));
            println!("    seed {seed}  {time:>7}  {figure:<28} {remark:<16} {}", verdict.words());
            Some(verdict)
        };
        let worst = seeds.iter().map(of_seed).min().flatten();
        if let Some(worst) = worst.filter(|_| seeds.len() > 1) {
            println!("    At worst: {}", worst.words());
        }
    }
}

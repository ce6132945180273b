//! What a finding rests on.

use super::balance::Balance;
use super::level::MeasuredLevel;
use crate::catalogue::Bounds;
use crate::catalogue::Change;
use crate::catalogue::Player;
use crate::catalogue::Variant;
use crate::engine::inspection::Course;
use crate::error::Error;
use crate::game::Value;
use crate::lab::Level;
use crate::lab::objective::Gain;
use crate::lab::objective::Objective;
use crate::lab::verdict::Band;
use crate::lab::verdict::{Judgement, Verdict};
use crate::measure::paired::PairedMetric;
use crate::stats::Estimate;
use crate::study::plans::Paths;
use crate::study::rank::Group;
use crate::study::rank::answers::Question;
use crate::study::rank::deals::RankedDeal;
use crate::study::ties::TiedFigure;

pub enum Evidence {
    Skipped(SkipReason),
    Seats(Box<SeatBalance>),
    /// The balance between teams or between factions.
    Sides(Box<Balance>),
    /// The level that says most of the game, and any weaker one to set beside it.
    Difficulty(Vec<MeasuredLevel>),
    Draws(Draws),
    Unfinished(EndingRate),
    Tail(Box<LengthTail>),
    /// The game has no decisions, so skill plays no part.
    PureLuck,
    Skill(Box<SkillLadder>),
    Dominance(Dominance),
    Paths(Box<Paths>),
    ForcedTurns(ForcedTurns),
    RarestMove(Box<RarestMove>),
    AllEventsHappen,
    SilentEvents(SilentEvents),
    Comebacks(Box<Comebacks>),
    Item(Box<ItemWorth>),
    Combo(Group, Objective),
    /// With the verdicts that count as flaws.
    Answers(Question, &'static [Verdict], Objective),
    Dealt(RankedDeal, Objective),
    Options(Box<Sensitivity>),
}

/// Why a check has no figure to judge.
pub enum SkipReason {
    NoDecisions,
    OneSeat,
    Cooperative,
    /// It is played for payoffs, so a win says little.
    Payoffs,
    /// Who is on whose side is not settled from the start.
    DealtTeams,
    OneStrategy,
    NothingForSale,
    NoEvents,
    NoNumericRule,
    /// No game of this matchup was won by one side alone.
    NoSingleWinner(Variant),
    /// This matchup was offered no move often enough.
    NoCommonMove(Variant),
    GoodPlayOverBudget,
    PlayoutsOverBudget,
    OptionsOverBudget,
}

pub struct ForcedTurns {
    pub variant: Variant,
    /// The part of all turns that offer no choice.
    pub rate: Option<Estimate>,
    pub decisions_per_turn: f64,
}

/// The common move that good players make least, compared with `random`.
pub struct RarestMove {
    pub variant: Variant,
    pub name: String,
    /// How often it is made when it is on offer.
    pub rate: Option<Estimate>,
    pub common_moves: usize,
    /// The other moves that are rare enough to be flaws.
    pub also_rare: Vec<String>,
}

pub struct Comebacks {
    pub variant: Variant,
    /// The playouts behind each chance, or 0 if the chances are exact.
    pub playouts: u32,
    /// The games that one side won, which are the only ones counted.
    pub games: u64,
    /// The part of a game that is played before it is decided.
    pub decided_at: Option<Estimate>,
    /// How often the favourite at half time loses.
    pub comeback_rate: Option<Estimate>,
    pub lead_changes: Option<Estimate>,
    /// Games by their number, from one decided early to one decided late.
    pub typical: Vec<(u64, Course)>,
}

/// How often a matchup's games end in some way.
pub struct EndingRate {
    pub variant: Variant,
    pub rate: Option<Estimate>,
}

/// The games that no side wins alone.
pub struct Draws {
    pub all: EndingRate,
    /// The rate of wins that only part of the table shares, if there are any.
    pub shared_wins: Option<Estimate>,
    /// If the verdict of best play hangs on a tie between equally good moves.
    pub tie: Option<TiedFigure>,
}

pub struct LengthTail {
    pub level: MeasuredLevel,
    /// The 99th percentile of length, as a multiple of the median.
    pub ratio: Option<Estimate>,
    /// The level whose spread of lengths to show. It is the weakest if `level` has only one game.
    pub spread: MeasuredLevel,
}

/// The declared events that happened at no level of play.
pub struct SilentEvents {
    /// Those that no other rule was seen to bring about.
    pub names: Vec<String>,
    /// Each of the others, with the change under which it happens.
    pub switched_off: Vec<(String, Change)>,
    /// The games sampled at all levels together.
    pub games: u64,
    /// The ordinary players' matchup.
    pub variant: Variant,
}

pub struct ItemWorth {
    /// A place in the game's cards.
    pub card: usize,
    pub level: Level,
    /// The solver's bounds, unless they were shown not to matter.
    pub bounds: Bounds,
    pub objective: Objective,
    pub judged: Judgement,
    /// The band that holds its worth, whatever the players can vouch for.
    pub band: Band,
    pub(super) weaker: Option<Estimate>,
    pub gain: Option<Gain>,
    pub buy_rate: Option<Estimate>,
    /// The part of the games that have it.
    pub stocked: f64,
    /// Its twins, if its worth is theirs together.
    pub substitutes: Option<Group>,
}

pub struct Sensitivity {
    /// The matchup under today's rules.
    pub base: Variant,
    /// The options that did not fit the budget.
    pub left_out: Vec<String>,
    pub by_balance: OptionRanking,
    pub by_turns: OptionRanking,
}

pub struct OptionRanking {
    pub metric: PairedMetric,
    /// The option that moves the metric most is first. There is at least one.
    pub options: Vec<NudgedOption>,
}

#[derive(Clone)]
pub struct NudgedOption {
    pub name: String,
    /// Lowered, then raised. Either is `None` if the option cannot move that way.
    pub nudges: [Option<Nudge>; 2],
}

/// Another value of an option, and the differences that it makes.
#[derive(Clone)]
pub struct Nudge {
    pub value: Value,
    pub(super) differences: [(PairedMetric, Option<Estimate>); 2],
}

pub struct SeatBalance {
    /// From the weakest play to the strongest.
    pub levels: Vec<MeasuredLevel>,
    pub is_search_over_budget: bool,
    /// Why the solver gave no best play, in a game with decisions.
    pub solver_refusal: Option<Error>,
    /// `None` where each seat only does as its side does.
    pub balance: Option<Balance>,
}

/// Its shares are win rates or payoffs, where the objective goes by those.
pub struct SkillLadder {
    pub objective: Objective,
    /// The ordinary player, then each search, then best or learned play.
    pub rungs: Vec<Rung>,
    /// The iterations of the searches that did not fit the budget.
    pub left_out: Vec<u32>,
    /// `None` if no game against `random` finished.
    pub strongest: Option<StrongestRung>,
}

pub struct Rung {
    pub player: Player,
    pub against_random: Option<Estimate>,
    pub(super) unfinished_rate: Option<Estimate>,
    pub upset: Option<Upset>,
}

/// The share that the rung below still wins against a rung.
pub struct Upset {
    pub by: String,
    pub share: Option<Estimate>,
}

/// The rung whose share against `random` has the highest lower bound.
pub struct StrongestRung {
    /// Its player is first, and `random` has the other seats.
    pub variant: Variant,
    pub share: Estimate,
    pub unfinished_rate: Option<Estimate>,
    /// What `random` would win in its place.
    pub random_share: Estimate,
}

/// The strategy that does best against its hardest opponent.
pub struct Dominance {
    pub leader: String,
    pub opponent: String,
    pub objective: Objective,
    /// The leader's share or gain, measured again on fresh seeds.
    pub share: Option<Estimate>,
}

//! Polarity's options, and what it counts.

use super::facts::{Act, Facts, Fate};
use super::referee::{Call, Cause, Goes, Referee, Ruling};
use crate::game::{Event, EventSpec, GameSpec, Observer, OptionSpec};

/// In the order of [`EVENTS`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Count {
    Lean,
    Retry,
    Pass,
    Conversion,
    DeliberateDrop,
    Fault,
    FaultLeanerFell,
    FaultTouch,
    FaultJump,
    FaultSlide,
    FaultSeparation,
    FaultOut,
    Capture,
    FailedCapture,
    Tower,
    TowerOfTwo,
    TowerOfThree,
    TallTower,
    TowerDiscs,
    EndedOnStack,
    EndedOnBases,
    EndedOnRed,
    Margin,
    LeftAfterFault,
    PlayedOnFault,
    DroppedOnBase,
    SentBack,
    RulingInDoubt,
    Forfeit,
    HandedOver,
    ActionDiscAlone,
}

const EVENTS: [(&str, &str); 31] = [
    ("lean", "Clean leans"),
    ("retry", "Tries that came to nothing"),
    ("pass", "Passes"),
    ("conversion", "Conversions"),
    ("deliberate_drop", "Deliberate drops"),
    ("fault", "Faults"),
    ("fault_leaner_fell", "Faults where first a leaner fell"),
    ("fault_touch", "Faults where first discs touched"),
    ("fault_jump", "Faults where first a disc jumped to the hand"),
    ("fault_slide", "Faults where first a base slid"),
    ("fault_separation", "Faults where first a group separated"),
    ("fault_out", "Faults where first a disc went out"),
    ("capture", "Captures"),
    ("failed_capture", "Failed captures"),
    ("tower", "Towers built"),
    ("tower_of_2", "Towers of 2"),
    ("tower_of_3", "Towers of 3"),
    ("tower_of_4_or_more", "Towers of 4 or more"),
    ("tower_discs", "Discs built into towers"),
    ("ended_on_stack", "Endings on an empty stack"),
    ("ended_on_bases", "Endings with no base"),
    ("ended_on_red", "Endings on the red disc"),
    ("margin", "Final score margin"),
    ("left_after_fault", "Faults that leave the action disc leaning or alone"),
    ("played_on_fault", "Discs played on a fault"),
    ("dropped_on_base", "Action discs alone on a base"),
    ("sent_back", "Action discs sent back"),
    ("ruling_in_doubt", "Rulings that the well-defined turn changes"),
    ("forfeit", "Faults that take other discs off the table"),
    ("handed_over", "Discs handed to the opponent"),
    ("action_disc_alone", "Mishaps of the action disc alone"),
];

impl Count {
    #[inline]
    pub fn add(self, observer: &mut impl Observer, times: impl Into<u32>) {
        observer.count(Event(self as usize), times.into());
    }
}

/// The situation that a house rule is about is counted whether or not the rule is in force.
pub fn count_ruling(
    referee: &Referee,
    facts: &Facts,
    ruling: Ruling,
    observer: &mut impl Observer,
) {
    let is_play = facts.act == Act::Play;
    match ruling.call {
        Call::Clean => {
            Count::Lean.add(observer, is_play);
            Count::Conversion.add(observer, facts.act == Act::Convert);
        }
        Call::Again => Count::Retry.add(observer, true),
        Call::Fault(cause) => {
            let by_cause = match cause {
                Cause::LeanerFell => Count::FaultLeanerFell,
                Cause::Touch => Count::FaultTouch,
                Cause::Jump => Count::FaultJump,
                Cause::Slide => Count::FaultSlide,
                Cause::Separation => Count::FaultSeparation,
                Cause::Out => Count::FaultOut,
            };
            let is_left = is_play && referee.is_left_in_play(facts);
            Count::Fault.add(observer, true);
            by_cause.add(observer, true);
            Count::LeftAfterFault.add(observer, is_left);
            Count::PlayedOnFault.add(observer, is_left && ruling.action == Goes::Nowhere);
            Count::Forfeit.add(observer, facts.held > 1 || ruling.out != Goes::Nowhere);
        }
        Call::Retrieve | Call::Loss => {}
    }
    Count::DroppedOnBase.add(observer, is_play && facts.fate == Fate::OnBase);
    Count::ActionDiscAlone.add(observer, referee.is_action_disc_alone(facts));
    Count::RulingInDoubt.add(observer, referee.is_in_doubt(facts));
}

/// A single disc is a foundation, and is not counted.
pub fn count_tower(discs: u8, observer: &mut impl Observer) {
    let by_height = match discs {
        ..=1 => return,
        2 => Count::TowerOfTwo,
        3 => Count::TowerOfThree,
        _ => Count::TallTower,
    };
    Count::Tower.add(observer, true);
    by_height.add(observer, true);
    Count::TowerDiscs.add(observer, discs);
}

pub fn spec() -> GameSpec {
    GameSpec {
        name: "polarity".into(),
        seat_titles: vec!["White".into(), "Black".into()],
        about: "Lean magnetic discs on each other's fields, and capture what your opponent upsets".into(),
        seats: (2, 2),
        options: [rules(), model()].concat(),
        traits: vec![OptionSpec::choice("hand", &["club", "novice", "expert"], "How steady the player's hand is").with_titles(&["club players", "novices", "experts"]).titled("the hand").level()],
        events: EventSpec::list(&EVENTS),
        claims: super::claims::claims(),
        assumptions: vec![
            "White has the first seat.".into(),
            "Foundations alternate in colour, evenly spaced on a ring.".into(),
            "Under the printed rules, a disc is out when its centre is beyond the line.".into(),
            "Under tower_power, a single disc handed over becomes the opponent's foundation.".into(),
            "A player with nowhere to lean and nothing to convert passes, as does one who has tried ten times.".into(),
        ],
        caveat: Some("The table is a model, and has not been fitted to real play.".into()),
        default_games: 20_000,
        ..GameSpec::default()
    }
}

fn rules() -> Vec<OptionSpec> {
    let house = |name, title, about| OptionSpec::flag(name, false, about).titled(title);
    vec![
        OptionSpec::whole("discs", 26, (6, 26), "Discs that each player has"),
        OptionSpec::whole("foundations", 5, (1, 5), "Foundations that each lays"),
        house(
            "resolve_action_piece",
            "the action-piece rule",
            "House rule: after a fault, the action disc never stays in play",
        ),
        house(
            "dropped_action_piece",
            "the dropped-piece rule",
            "House rule: an action disc alone on a base may be sent back",
        ),
        house(
            "well_defined_turn",
            "the well-defined turn",
            "House rule: capture, lean, then pick up; separating a group is a fault",
        ),
        OptionSpec::choice(
            "ending",
            &["printed", "reply_only", "scored_only", "house"],
            "House rule: a last reply; no base is scored; or both",
        )
        .titled("the ending")
        .with_titles(&[
            "the printed ending",
            "the last reply alone",
            "scoring a player with no base",
            "the house ending",
        ])
        .only_at_the_end()
        .combining("house", &["reply_only", "scored_only"]),
        house(
            "tower_power",
            "tower power",
            "House rule: discs in the hand or out go to the opponent as a tower",
        ),
        house(
            "lenient_fault",
            "the lenient fault",
            "House rule: the action disc alone cannot fault",
        ),
        OptionSpec::flag("faultless", false, "Every lean succeeds, and nothing is disturbed")
            .with_titles(&["faults", "nobody ever faulting"]),
        OptionSpec::flag(
            "capture_before_scoring",
            true,
            "Pending captures are made before the game is scored",
        )
        .with_titles(&["no captures before scoring", "captures before scoring"])
        .only_at_the_end()
        .reading(),
        OptionSpec::choice(
            "leaners_on_snap",
            &["shaken", "fall", "stay"],
            "What a base's leaners do when a disc snaps to it",
        )
        .with_titles(&[
            "leaners that a snap shakes",
            "leaners that a snap fells",
            "leaners that a snap leaves standing",
        ])
        .reading(),
        OptionSpec::max_turns(400, 100_000),
    ]
}

fn model() -> Vec<OptionSpec> {
    let chance =
        |name, default, about| OptionSpec::decimal(name, default, 0.0, 1.0, about).estimated(&[]);
    let scale =
        |name, about| OptionSpec::decimal(name, 1.0, 0.0, 10.0, about).estimated(&[0.5, 2.0]);
    vec![
        OptionSpec::decimal(
            "snap_distance",
            1.5,
            1.05,
            2.5,
            "Discs snap together within this many diameters",
        )
        .estimated(&[1.3, 1.8]),
        OptionSpec::decimal(
            "lean_distance",
            1.3,
            1.05,
            2.5,
            "A disc leans this many diameters from its base",
        )
        .estimated(&[]),
        OptionSpec::decimal(
            "tolerance",
            3.5,
            0.5,
            20.0,
            "Error within which a leaner stays up, in mm",
        )
        .estimated(&[2.5, 5.0]),
        OptionSpec::decimal(
            "reach",
            2.0,
            1.1,
            5.0,
            "A moved disc can topple leaners within this many diameters",
        )
        .estimated(&[1.6, 2.6]),
        scale("noise_scale", "Multiplies every hand's noise")
            .titled("the scale of the hands' noise"),
        scale("fumble_scale", "Multiplies every hand's chance to fumble")
            .titled("the scale of fumbles"),
        OptionSpec::decimal("scatter", 0.4, 0.0, 3.0, "Scatter of a falling disc, in diameters")
            .estimated(&[]),
        chance("flip_chance", 0.15, "Chance that a falling disc flips"),
        chance("hold_chance", 0.6, "Chance to keep hold of discs that jump to the hand"),
        OptionSpec::decimal(
            "separation_chance",
            0.02,
            0.0,
            0.1,
            "Chance that a lifted group separates, for each of up to five discs",
        )
        .estimated(&[]),
    ]
}

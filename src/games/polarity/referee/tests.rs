//! A module for the printed rules and for each house rule, with a test for each thing it says.

use super::Act::*;
use super::Fact::*;
use super::Fate::*;
use super::Goes::*;
use super::Line::*;
use super::Which::*;
use super::*;
use crate::game::Rulebook;
use crate::games::polarity::Polarity;

const FELL: Call = Call::Fault(Cause::LeanerFell);
const TOUCH: Call = Call::Fault(Cause::Touch);
const OUT: Call = Call::Fault(Cause::Out);

/// `rules` are names of house rules, or assignments.
fn referee(rules: &str) -> Referee {
    let assignment =
        |rule: &str| if rule.contains('=') { rule.to_string() } else { format!("{rule}=true") };
    Referee::new(
        &Polarity::spec()
            .rules(&rules.split_whitespace().map(assignment).collect::<Vec<_>>())
            .unwrap(),
    )
}

fn ruling(rules: &str, act: Act, fate: Fate, held: u8, list: &[Fact]) -> Ruling {
    let mut facts = Facts::new(act, fate, held);
    list.iter().for_each(|&fact| facts.note(fact));
    referee(rules).rule(&facts)
}

const IN_PLAY: WinShare =
    WinShare { my_stack: 5, their_stack: 5, has_base: true, has_captures: false, closing: false };

mod printed {
    use super::*;

    #[test]
    fn a_dropped_disc_that_disturbs_nothing_is_tried_again() {
        assert_eq!(ruling("", Play, Alone, 0, &[]).call, Call::Again);
        assert_eq!(ruling("", Play, InHand, 1, &[]).call, Call::Again);
        assert_eq!(ruling("", Play, Leaning, 0, &[]).call, Call::Clean);
    }

    #[test]
    fn each_mishap_is_a_fault_named_by_the_first() {
        for (fact, cause) in [
            (LeanerFell, Cause::LeanerFell),
            (Touched(Other), Cause::Touch),
            (JumpedToHand, Cause::Jump),
            (Slid, Cause::Slide),
            (Out(Other, Centre), Cause::Out),
        ] {
            assert_eq!(ruling("", Play, InHand, 1, &[fact, LeanerFell]).call, Call::Fault(cause));
        }
    }

    #[test]
    fn discs_in_the_hand_or_out_go_to_the_stack_and_the_rest_stay() {
        let ruled = ruling("", Play, InHand, 3, &[JumpedToHand, Out(Other, Centre)]);
        assert_eq!((ruled.held, ruled.out, ruled.picks_up), (ToStack, ToStack, false));
        assert_eq!(
            [Leaning, Alone].map(|fate| ruling("", Play, fate, 0, &[LeanerFell]).action),
            [Nowhere; 2]
        );
    }

    #[test]
    fn a_conversion_is_no_fault_and_returns_the_action_disc() {
        let ruled = ruling("", Convert, InHand, 1, &[]);
        assert_eq!((ruled.call, ruled.held), (Call::Clean, ToStack));
    }

    #[test]
    fn an_empty_stack_ends_the_game_and_no_base_loses_it() {
        assert_eq!(
            referee("").open_turn(WinShare { their_stack: 0, ..IN_PLAY }),
            Opening::ScoredOnStack
        );
        assert_eq!(
            referee("").open_turn(WinShare { has_base: false, ..IN_PLAY }),
            Opening::LostOnBases
        );
        assert_eq!(
            referee("").open_turn(WinShare { has_base: false, has_captures: true, ..IN_PLAY }),
            Opening::Turn
        );
    }

    #[test]
    fn pending_captures_come_before_scoring_and_a_refilled_stack_does_not_restart_play() {
        let pending = WinShare { their_stack: 0, has_captures: true, ..IN_PLAY };
        assert_eq!(referee("").open_turn(pending), Opening::CapturesOnly);
        assert_eq!(
            referee("capture_before_scoring=false").open_turn(pending),
            Opening::ScoredOnStack
        );
        assert_eq!(
            referee("").open_turn(WinShare { closing: true, ..IN_PLAY }),
            Opening::ScoredOnStack
        );
    }
}

mod resolving_the_action_piece {
    use super::*;
    const RULE: &str = "resolve_action_piece";

    #[test]
    fn still_in_the_hand_it_goes_to_the_stack() {
        assert_eq!(ruling(RULE, Play, InHand, 1, &[Slid]).held, ToStack);
    }

    #[test]
    fn what_jumped_to_it_and_is_still_held_goes_with_it() {
        assert_eq!(ruling(RULE, Play, InHand, 4, &[JumpedToHand]).held, ToStack);
    }

    #[test]
    fn fallen_and_touching_others_it_stays_to_be_captured() {
        assert_eq!(
            [OnBase, Touching].map(|fate| ruling(RULE, Play, fate, 0, &[Touched(Action)]).action),
            [Nowhere; 2]
        );
    }

    #[test]
    fn fallen_and_alone_it_goes_to_the_stack() {
        assert_eq!(ruling(RULE, Play, Alone, 0, &[LeanerFell]).action, ToStack);
    }

    #[test]
    fn still_leaning_after_a_fault_it_goes_to_the_stack() {
        let ruled = ruling(RULE, Play, Leaning, 0, &[LeanerFell]);
        assert_eq!((ruled.call, ruled.action), (FELL, ToStack));
    }

    #[test]
    fn only_a_fault_takes_the_disc_back() {
        assert_eq!(ruling(RULE, Play, Leaning, 0, &[]).action, Nowhere);
    }
}

mod dropped_action_piece {
    use super::*;
    const RULE: &str = "dropped_action_piece";

    #[test]
    fn without_the_rule_a_drop_on_a_base_leaves_a_capture_that_costs_the_capturer() {
        assert_eq!(ruling("", Play, OnBase, 0, &[Touched(Action)]).action, Nowhere);
        let lifted = ruling("", Capture, InHand, 2, &[LeanerFell]);
        assert_eq!((lifted.call, lifted.held), (FELL, ToStack));
    }

    #[test]
    fn if_it_alone_touches_a_base_the_opponent_chooses() {
        assert_eq!(
            ruling(RULE, Play, OnBase, 0, &[Touched(Action), LeanerFell]).action,
            OpponentChooses
        );
    }

    #[test]
    fn with_another_disc_in_the_group_there_is_no_choice() {
        assert_eq!(
            ruling(RULE, Play, Touching, 0, &[Touched(Action), LeanerFell, Touched(Other)]).action,
            Nowhere
        );
    }

    #[test]
    fn it_is_a_fault_either_way() {
        assert_eq!(ruling(RULE, Play, OnBase, 0, &[Touched(Action)]).call, TOUCH);
    }
}

/// The order of the three parts is tested on whole games, in `polarity::tests`.
mod well_defined_turn {
    use super::*;
    const RULE: &str = "well_defined_turn";

    #[test]
    fn touching_pieces_at_the_start_of_a_turn_are_captured_as_a_tower() {
        assert_eq!(
            referee(RULE).open_turn(WinShare { has_captures: true, ..IN_PLAY }),
            Opening::Turn
        );
        assert_eq!(ruling(RULE, Capture, Alone, 0, &[]).call, Call::Clean);
    }

    #[test]
    fn after_a_fault_in_capturing_the_tower_is_resolved_as_the_action_piece() {
        assert_eq!(ruling(RULE, Capture, Alone, 0, &[LeanerFell]).action, ToStack);
        assert_eq!(ruling(RULE, Capture, InHand, 3, &[LeanerFell]).held, ToStack);
        assert_eq!(ruling(RULE, Capture, Touching, 0, &[Touched(Action)]).action, Nowhere);
        assert_eq!(
            ruling("resolve_action_piece", Capture, Alone, 0, &[LeanerFell]).action,
            Nowhere
        );
    }

    #[test]
    fn separating_a_group_is_a_fault() {
        assert_eq!(
            ruling(RULE, Capture, Alone, 2, &[Separated]).call,
            Call::Fault(Cause::Separation)
        );
        assert_eq!(ruling("", Capture, Alone, 2, &[Separated]).call, Call::Again);
    }

    #[test]
    fn every_disc_of_a_separated_group_is_an_action_disc() {
        let ruled = ruling(RULE, Capture, Alone, 2, &[Separated]);
        assert_eq!((ruled.action, ruled.held), (ToStack, ToStack));
    }

    #[test]
    fn part_b_ends_only_in_a_leaner_a_conversion_or_a_fault() {
        assert_eq!(
            [Leaning, Alone, InHand].map(|fate| ruling(RULE, Play, fate, 0, &[]).call),
            [Call::Clean, Call::Again, Call::Again]
        );
    }

    #[test]
    fn after_a_fault_in_part_b_the_action_disc_is_resolved() {
        assert_eq!(ruling(RULE, Play, Leaning, 0, &[LeanerFell]).action, ToStack);
    }

    #[test]
    fn part_c_is_played_only_if_something_went_out() {
        assert!(!ruling(RULE, Play, Leaning, 0, &[LeanerFell]).picks_up);
        assert!(ruling(RULE, Play, Leaning, 0, &[LeanerFell, Out(Other, Footing)]).picks_up);
    }

    #[test]
    fn what_is_picked_up_goes_to_the_stack() {
        let ruled = ruling(RULE, PickUp, InHand, 2, &[]);
        assert_eq!((ruled.call, ruled.held), (Call::Clean, ToStack));
    }

    #[test]
    fn the_player_answers_for_a_fault_in_picking_up_and_that_piece_is_the_action_piece() {
        let ruled = ruling(RULE, PickUp, InHand, 1, &[LeanerFell, Touched(Other)]);
        assert_eq!((ruled.call, ruled.held), (FELL, ToStack));
        assert_eq!(ruling(RULE, PickUp, Touching, 0, &[LeanerFell, JumpedToHand]).action, Nowhere);
    }

    #[test]
    fn what_goes_out_in_part_c_is_picked_up_too() {
        assert!(ruling(RULE, PickUp, InHand, 1, &[LeanerFell, Out(Other, Footing)]).picks_up);
    }

    #[test]
    fn a_flat_disc_is_out_only_when_wholly_outside() {
        assert_eq!(ruling(RULE, Convert, InHand, 1, &[Out(Other, Centre)]).call, Call::Clean);
        assert_eq!(
            ruling(RULE, Convert, InHand, 1, &[Out(Other, Centre), Out(Other, Footing)]).call,
            OUT
        );
    }

    #[test]
    fn a_leaner_whose_foot_is_outside_is_taken_off_its_base() {
        let ruled = ruling(RULE, Play, Leaning, 0, &[Out(Action, Footing)]);
        assert_eq!((ruled.call, ruled.picks_up), (OUT, true));
        assert_eq!(ruling("", Play, Leaning, 0, &[Out(Action, Footing)]).call, Call::Clean);
    }
}

mod ending_the_game {
    use super::*;

    /// Under `printed`, `reply_only`, `scored_only` and `house`.
    fn under_each(standing: WinShare) -> [Opening; 4] {
        ["printed", "reply_only", "scored_only", "house"]
            .map(|ending| referee(&format!("ending={ending}")).open_turn(standing))
    }

    #[test]
    fn beginning_a_turn_with_no_discs_ends_it() {
        assert_eq!(under_each(WinShare { my_stack: 0, ..IN_PLAY }), [Opening::ScoredOnStack; 4]);
    }

    #[test]
    fn the_opponent_still_plays_after_you_run_out() {
        let (scored, turn) = (Opening::ScoredOnStack, Opening::Turn);
        assert_eq!(
            under_each(WinShare { their_stack: 0, ..IN_PLAY }),
            [scored, turn, scored, turn]
        );
    }

    #[test]
    fn a_last_fault_can_still_be_captured() {
        assert_eq!(
            under_each(WinShare { my_stack: 0, has_captures: true, ..IN_PLAY })[3],
            Opening::CapturesOnly
        );
    }

    #[test]
    fn touching_the_red_disc_loses_at_once() {
        for rules in
            ["", "ending=house", "ending=reply_only", "ending=scored_only", "lenient_fault"]
        {
            assert_eq!(ruling(rules, Play, Alone, 0, &[RedTouched]).call, Call::Loss);
        }
    }

    #[test]
    fn beginning_a_turn_with_no_base_is_scored_and_not_lost() {
        let (lost, scored) = (Opening::LostOnBases, Opening::ScoredOnBases);
        assert_eq!(
            under_each(WinShare { has_base: false, ..IN_PLAY }),
            [lost, lost, scored, scored]
        );
    }
}

mod tower_power {
    use super::*;
    const RULE: &str = "tower_power";

    #[test]
    fn touching_pieces_never_go_back_to_the_stack() {
        assert_eq!(
            ruling("tower_power dropped_action_piece", Play, OnBase, 0, &[Touched(Action)]).action,
            Nowhere
        );
    }

    #[test]
    fn discs_that_jump_to_the_hand_go_to_the_opponent() {
        assert_eq!(ruling(RULE, Play, InHand, 2, &[JumpedToHand]).held, ToOpponent);
    }

    #[test]
    fn so_do_the_discs_of_a_failed_capture() {
        assert_eq!(ruling(RULE, Capture, InHand, 2, &[LeanerFell]).held, ToOpponent);
        assert_eq!(ruling(RULE, Capture, Alone, 0, &[LeanerFell]).action, ToOpponent);
    }

    #[test]
    fn only_an_action_disc_alone_in_the_hand_goes_back() {
        assert_eq!(ruling(RULE, Play, InHand, 1, &[Slid]).held, ToStack);
        assert_eq!(
            ruling("tower_power resolve_action_piece", Play, Leaning, 0, &[LeanerFell]).action,
            ToOpponent
        );
    }

    #[test]
    fn discs_out_of_bounds_are_captured_as_well() {
        assert_eq!(ruling(RULE, Play, Alone, 0, &[Out(Action, Centre)]).out, ToOpponent);
        assert_eq!(
            ruling("tower_power well_defined_turn", PickUp, InHand, 1, &[]).held,
            ToOpponent
        );
    }
}

mod new_definition_of_fault {
    use super::*;
    const RULE: &str = "lenient_fault";

    #[test]
    fn faults_with_other_discs_are_as_printed() {
        let list = [Touched(Action), LeanerFell];
        assert_eq!(ruling(RULE, Play, OnBase, 0, &list), ruling("", Play, OnBase, 0, &list));
    }

    #[test]
    fn the_action_disc_alone_cannot_fault() {
        assert_eq!(ruling(RULE, Play, Alone, 0, &[Out(Action, Centre)]).call, Call::Retrieve);
    }

    #[test]
    fn a_fumble_onto_a_base_that_changes_nothing_is_no_fault_whatever_other_rules_say() {
        for rules in [RULE, "lenient_fault dropped_action_piece tower_power"] {
            let ruled = ruling(rules, Play, OnBase, 0, &[Touched(Action)]);
            assert_eq!((ruled.call, ruled.action), (Call::Retrieve, Nowhere));
        }
    }

    #[test]
    fn once_retrieved_it_is_played_again() {
        assert_eq!(ruling(RULE, Retrieve, InHand, 1, &[]).call, Call::Again);
    }

    #[test]
    fn a_fault_in_retrieving_is_resolved_as_usual() {
        let ruled = ruling(RULE, Retrieve, InHand, 1, &[LeanerFell]);
        assert_eq!((ruled.call, ruled.held), (FELL, ToStack));
    }
}

use crate::catalogue::{Catalogue, Entry};
use crate::cli::ask_of;
use crate::game::Sides;
use crate::testing::{Wager, assert_says};

#[test]
fn a_study_that_judges_by_shares_refuses_a_game_that_they_do_not_measure() {
    let mut catalogue = Catalogue::built_in();
    catalogue.add(|| {
        let mut entry = Entry::of::<Wager>();
        entry.spec.game_type.sides = Sides::Cooperative;
        entry
    });
    for (command, asked) in [
        ("worth wager red", "worth"),
        ("compare wager --vary max_turns=5,6", "compare"),
        ("compare pig --variant other:game=wager", "compare"),
        ("claims wager", "claims"),
        ("tournament wager", "tournament"),
        ("audit wager", "audit"),
        ("tune wager --vary max_turns=5,6", "tune"),
        ("run wager --readings", "--readings"),
    ] {
        let error = ask_of(&catalogue, command.split(' ')).expect_err(command).to_string();
        assert_says(&error, &format!("wager is co-operative, which `{asked}` cannot measure yet"));
        assert_says(&error, "`run` gives its win rates and payoffs.");
    }
}

//! What a ranking's figures mean, and why a verdict is not simply the band of a worth.

use crate::explain::{exact, words};
use crate::input::numbers::{grouped, round_down};
use crate::lab::Level;
use crate::lab::verdict::{Reason, Verdict};
use crate::study::rank::Ranking;

fn why(reason: Reason, ranking: &Ranking) -> Option<&'static str> {
    Some(match reason {
        Reason::Marked => "marked as a staple in the sheet",
        Reason::MainSource => {
            "a staple, as players buy it again and again, not in place of dearer cards, and the game is slower without it"
        }
        Reason::LeadsToCards => "a staple, as it is the way to take cards",
        Reason::NoGameWithoutIt => {
            "a staple, as games drag on, or have no winner or no points, without it"
        }
        Reason::NeverOffered if !ranking.takes.other_questions.is_empty() => {
            "untested, as no question that counts offered it in these games"
        }
        Reason::NeverOffered => {
            "untested, as no move in these games offered it. A move must have its name, as a part or as whole words"
        }
        Reason::NotTaught if ranking.level == Level::Learned => {
            "untested, as it came up too seldom in training for any player to have practised with it. `--training` with more games would teach it"
        }
        Reason::NotTaught => "untested, as a fixed strategy may not know how to use it",
        Reason::TakesSkill => {
            "untested. These players pass it over, but it brings choices of its own, and they have not practised those for long enough to show that it is poor. Try it at your table, or give `--training` more games"
        }
        Reason::MovesWithStrength => {
            "undecided, as a weaker learner gives another verdict. More `--training` may settle that"
        }
        Reason::MissedToday => {
            "missed under today's rules, but not with the broken cards repaired. Look again once you have changed those"
        }
        Reason::InAPlan => {
            "sound. These players pass it over, but a plan that is built on it holds its own against them"
        }
        Reason::SometimesTaken => {
            "not missed when forbidden, and taken about as often as it takes to be sound"
        }
        Reason::BanDoesNotHold => {
            "untested, as players who were forbidden it were often left with no other move"
        }
        Reason::Dealt => {
            "whoever is dealt it must play it, so worth is the share of those who are. It is sound if that is as near to even as the threshold for too strong"
        }
        Reason::Overlooked => {
            "worth is that of a player who is made to take it, as these players overlook it"
        }
        Reason::Overrated => {
            "undecided, as these players take it often and do better when it is forbidden. It may be a trap, or they may use it badly"
        }
        Reason::WeakPlayers => "no verdict, as these players are not shown to play well enough",
        Reason::Substitute | Reason::Combo => return None,
    })
}

fn quoted(questions: &[String], last: &str) -> String {
    let quoted = Vec::from_iter(questions.iter().map(|question| format!("`{question}`")));
    words::some_of(quoted, 8).replace("` and `", &format!("` {last} `"))
}

fn of_cards(ranking: &Ranking, notes: &mut Vec<String>) {
    let (objective, noun, cards) = (ranking.objective, ranking.noun(), &ranking.of_cards.ranked);
    let [real_choice, must_buy] = [ranking.thresholds.real_choice, ranking.thresholds.must_buy]
        .map(|times| match objective.has_shares() {
            true => words::plain_percent(libm::round(1e3 * ranking.scale.at(times)) / 1e3),
            false => objective.threshold(ranking.scale, times),
        });
    let (who, pronoun) = (objective.who(), objective.pronoun());
    let worth = match objective.has_shares() {
        true => format!(
            "the share of the wins of a {who} {pronoun} may take the {noun}, against those {pronoun} may not"
        ),
        false => format!("what a {who} gains in {} by being allowed the {noun}", objective.noun()),
    };
    let has_prices = ranking.cards.iter().any(|card| !card.prices.is_empty());
    let fair = if has_prices {
        " `fair` runs from the lowest price at which it is not too strong to the highest at which it is still taken."
    } else {
        ""
    };
    notes.push(format!(
        "Worth is {worth}, in the games that have it. It is too strong from {must_buy}, and sound from {real_choice} or if it is often taken.{fair}"
    ));
    notes.push(format!(
        "`forced` is how a {who} does {pronoun} must take it at the first chance. `taken` counts the players who were offered it, `when` is how far into the game they first took it, and `takers` is how they did. That says less than worth, as whoever is ahead can afford more."
    ));
    if cards.iter().any(|card| card.evidence.is_free) {
        notes.push("A card with no price is forbidden one copy at a time. It is weak only if being made to take it does harm.".into());
    }
    let may_be_staples = cards.iter().filter(|one| {
        one.judged.verdict == Verdict::TooStrong
            && ranking.of_cards.is_bought_again_and_again(&one.group, objective)
    });
    let names = Vec::from_iter(may_be_staples.map(|one| ranking.cards[one.card].mention()));
    if !names.is_empty() && noun == "card" {
        notes.push(format!(
            "Players buy {} again and again in every game. If a card is meant for that, as basic money is, mark it in a column called `staple`.",
            words::some_of(names, 4)
        ));
    }
    if let Some(bounds) =
        cards.iter().map(|card| &card.measured.bounds).find(|bounds| !bounds.is_empty())
    {
        notes.push(format!("Best play assumes {}.", exact::bounds_listed(bounds)));
    }
    let (taking, others) = (&ranking.takes.questions, &ranking.takes.other_questions);
    if !taking.is_empty() {
        let others = if others.is_empty() {
            String::new()
        } else {
            format!(", and not to {}", quoted(others, "or"))
        };
        let hint = if taking.len() > 1 || !others.is_empty() {
            " `taken_by` in the script can name others."
        } else {
            ""
        };
        notes.push(format!(
            "A {noun} counts as taken when it is the answer to {}{others}.{hint}",
            quoted(taking, "or")
        ));
    }
}

pub fn all(ranking: &Ranking) -> Vec<String> {
    let mut notes = Vec::new();
    if !ranking.of_cards.ranked.is_empty() {
        of_cards(ranking, &mut notes);
    }
    if !ranking.choices.is_empty() {
        notes.push("`one use` is the worth of an answer to a player who would otherwise be denied it once, `picked` counts the choices that offered it, and `uses` is for one player in a game. It is too strong if it crowds out the other answers, and all its uses are worth as much as a card that is too strong.".into());
    }
    if !ranking.takes.left_out.is_empty() {
        let questions = Vec::from_iter(
            ranking
                .takes
                .left_out
                .iter()
                .map(|text| if text.is_empty() { "moves".into() } else { text.clone() }),
        );
        notes.push(format!("The answers to {} are too many to judge.", quoted(&questions, "and")));
    }
    let cards = ranking
        .of_cards
        .ranked
        .iter()
        .map(|one| (one.judged.reason, ranking.cards[one.card].mention()));
    let answers = ranking.choices.iter().flat_map(|question| {
        question.answers.iter().map(|one| (one.judged.reason, one.name.clone()))
    });
    let mut reasons =
        Vec::from_iter(cards.chain(answers).filter_map(|(reason, name)| Some((reason?, name))));
    reasons.sort_by_key(|reason| reason.0 as u8);
    for alike in reasons.chunk_by(|one, other| one.0 == other.0) {
        let names =
            words::capitalised(&words::some_of(alike.iter().map(|one| one.1.clone()).collect(), 8));
        notes.extend(why(alike[0].0, ranking).map(|why| format!("{names}: {why}.")));
    }
    if ranking.factions.is_some() || !ranking.deals().is_empty() {
        let what = if ranking.deals().is_empty() { "A faction" } else { "What is dealt to a seat" };
        notes.push(format!("{what} is too strong or weak if it lies more than 5 points from even, over all seats and rivals."));
    }
    for deal in ranking.deals().iter().filter(|deal| deal.is_chosen) {
        notes.push(format!("A seat's {} hangs on choices, so its figures may only show who was ahead already, and it has no verdicts.", deal.kind));
    }
    if ranking.games > 0 {
        notes.push(format!("The trials took about {} games.", grouped(round_down(ranking.games))));
    }
    notes
}

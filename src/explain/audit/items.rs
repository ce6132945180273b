//! Must-buy and dead items, named answers and deals, and the table of all items.

use super::wording::{AuditContext, Wording};
use crate::explain::exact;
use crate::explain::findings::TextTable;
use crate::explain::rank::sentences as rank;
use crate::explain::words;
use crate::input::names::for_shell;
use crate::lab::Level;
use crate::lab::objective::Objective;
use crate::lab::verdict::{Band, Reason, Verdict};
use crate::measure::figures::part;
use crate::study::audit::evidence::ItemWorth;
use crate::study::audit::{Evidence, Finding, Topic};
use crate::study::rank::Group;
use crate::study::rank::answers::Question;
use crate::study::rank::deals::RankedDeal;

pub fn wording(context: &AuditContext, worth: &ItemWorth, topic: Topic) -> Wording {
    let cards = context.entry.spec.cards();
    let card = &cards[worth.card];
    let item = card.item.map(|item| &context.entry.spec.items[item]);
    let title = item.map_or(format!("{} card", card.title), |item| item.title.clone());
    let subject = match card.price(&context.audit.rules) {
        Some(price) => format!("At {} the {title}", card.amount(price)),
        None => format!("The {title}"),
    };
    let ordinary = &context.audit.players[0].name;
    let under = match worth.level {
        Level::Best if !worth.bounds.is_empty() => {
            format!(
                "Under best play with {}",
                words::listed(&exact::bound_titles(&context.entry.spec, &worth.bounds))
            )
        }
        Level::Best | Level::Learned => format!("Under {} play", worth.level.key()),
        Level::Search => "Between searches".into(),
        Level::Simple | Level::Random => format!("Between `{ordinary}` players"),
    };
    let objective = worth.objective;
    let evidence = worth.gain.map_or_else(
        || {
            if let Some(gain) = worth.judged.worth.filter(|_| !objective.has_shares()) {
                return rank::advantage(objective, "it", gain);
            } else if worth.judged.reason == Some(Reason::Dealt) {
                return format!(
                    "whoever is dealt it wins {} of games",
                    objective.rounded(worth.judged.worth)
                );
            }
            let (buyer, who, share) =
                (objective.who(), objective.pronoun(), objective.rounded(worth.judged.worth));
            format!("a {buyer} {who} may buy it wins {share} of games against those {who} may not")
        },
        |gain| objective.gain_from_buying(gain),
    );
    let at_its_price = |verdict: &str| format!("{subject} {verdict}. {under}, {evidence}.");
    let is_simple = worth.level == Level::Simple;
    let says = match worth.judged.verdict {
        verdict if let Some(group) = &worth.substitutes => {
            rank::substitutes(&cards, objective, group, verdict == Verdict::TooStrong)
        }
        Verdict::TooStrong if worth.stocked < rank::RARE => at_its_price(&format!(
            "is rarely on sale, {}, and decisive then",
            rank::how_rarely(worth.stocked)
        )),
        Verdict::TooStrong if card.prices.is_empty() => at_its_price("is too strong"),
        Verdict::TooStrong => at_its_price("is underpriced, and a must-buy"),
        Verdict::Sound => at_its_price("is a real choice"),
        Verdict::Staple => at_its_price("is a staple, which is needed rather than too cheap"),
        Verdict::Untested if worth.judged.reason == Some(Reason::NeverOffered) => {
            format!("The {title} is untested, as no move names it.")
        }
        Verdict::Untested if is_simple && part(worth.buy_rate) == 0.0 => {
            format!("`{ordinary}` never buys the {title}, so its worth is not known.")
        }
        Verdict::Untested | Verdict::Weak | Verdict::Dead if is_simple => {
            at_its_price("does not help these players, who may just not know how to use it")
        }
        Verdict::Untested => {
            at_its_price("is untested, as these players may never have learned to use it")
        }
        Verdict::Weak => at_its_price("is weak: it is seldom taken, and not missed when forbidden"),
        Verdict::Dead => at_its_price("is dead"),
        Verdict::Undecided if worth.band == Band::RealChoice => {
            at_its_price("may be a real choice")
        }
        Verdict::Undecided if topic == Topic::DeadItem => at_its_price("may be dead"),
        Verdict::Undecided => at_its_price("may be a must-buy"),
    };
    let matters = match topic {
        Topic::DeadItem => "Nobody gains by buying it.",
        _ => "Buying it is no decision, and whoever misses that loses.",
    };
    let command =
        match item.filter(|_| worth.level != Level::Learned && worth.substitutes.is_none()) {
            Some(item) => format!("{} {}", context.command("worth"), for_shell(&item.name)),
            None => context.command("rank"),
        };
    Wording::new(says, matters, command)
}

pub fn combo(context: &AuditContext, group: &Group, objective: Objective) -> Wording {
    let says = rank::combo(&context.entry.spec.cards(), objective, group);
    Wording::new(
        says,
        "Whoever gets them all wins, and each looks harmless alone.",
        context.command("rank"),
    )
}

pub fn answers(context: &AuditContext, question: &Question, flaws: &[Verdict]) -> Wording {
    let rest = [Verdict::Weak, Verdict::Dead, Verdict::Undecided, Verdict::Untested];
    let says = question.sentence(flaws).or_else(|| question.sentence(&rest));
    let says = says.unwrap_or_else(|| format!("All {} are sound.", question.noun(2)));
    Wording::new(
        says,
        "A choice with one right answer, or one that is never right, is less of a choice.",
        context.command("rank"),
    )
}

pub fn dealt(context: &AuditContext, deal: &RankedDeal, objective: Objective) -> Wording {
    let says = deal
        .sentence(&Verdict::FLAWS, objective)
        .or_else(|| deal.sentence(&[Verdict::Undecided], objective));
    let says = says.unwrap_or_else(|| format!("Every {} that a seat is dealt is fair.", deal.kind));
    Wording::new(says, "The deal then does much to decide the game.", context.command("rank"))
}

/// A row for each of these findings that is about an item, or `None` if none is.
pub fn table(context: &AuditContext, findings: &[Finding]) -> Option<TextTable> {
    let cards = context.entry.spec.cards();
    let row = |finding: &Finding| {
        let Evidence::Item(worth) = &finding.evidence else {
            return None;
        };
        let card = &cards[worth.card];
        Some(vec![
            card.name.clone(),
            card.price(&context.audit.rules).map_or("–".into(), |price| price.to_string()),
            worth.objective.size(worth.judged.worth),
            words::percent(worth.buy_rate),
            match worth.judged.verdict {
                Verdict::Untested if worth.level == Level::Simple => worth.band.name().into(),
                verdict @ (Verdict::Untested | Verdict::Staple) => verdict.label().into(),
                verdict => verdict.band().name().into(),
            },
        ])
    };
    let rows: Vec<_> = findings.iter().filter_map(row).collect();
    let has_gains = findings.iter().any(
        |finding| matches!(&finding.evidence, Evidence::Item(worth) if !worth.objective.has_shares()),
    );
    let headings = [
        "item",
        ">price",
        if has_gains { ">buyer's gain" } else { ">buyer's share" },
        ">bought",
        "",
    ];
    (!rows.is_empty()).then(|| TextTable::new(&headings, rows))
}

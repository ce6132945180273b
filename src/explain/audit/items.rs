//! Must-buy and dead items, and the table of all items.

use super::wording::{AuditContext, Wording};
use crate::explain::exact;
use crate::explain::findings::TextTable;
use crate::explain::rank::sentences as rank;
use crate::explain::words;
use crate::input::names::for_shell;
use crate::lab::objective::Objective;
use crate::study::audit::items::{ItemPlay, ItemVerdict, ItemWorth};
use crate::study::audit::{Evidence, Finding, Topic};
use crate::study::rank::{Group, Reason};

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
    let under = match &worth.play {
        ItemPlay::Best(bounds) if bounds.is_empty() => "Under best play".into(),
        ItemPlay::Best(bounds) => format!(
            "Under best play with {}",
            words::listed(&exact::bound_titles(&context.entry.spec, bounds))
        ),
        ItemPlay::Learned => "Under learned play".into(),
        ItemPlay::Ordinary => format!("Between `{ordinary}` players"),
    };
    let objective = worth.objective;
    let evidence = worth.gain.map_or_else(
        || {
            if let Some(gain) = worth.share.filter(|_| !objective.has_shares()) {
                return rank::advantage(objective, "it", gain);
            } else if worth.reason == Some(Reason::Dealt) {
                return format!(
                    "whoever is dealt it wins {} of games",
                    objective.rounded(worth.share)
                );
            }
            let (buyer, who, share) =
                (objective.who(), objective.pronoun(), objective.rounded(worth.share));
            format!("a {buyer} {who} may buy it wins {share} of games against those {who} may not")
        },
        |gain| objective.gain_from_buying(gain),
    );
    let at_its_price = |verdict: &str| format!("{subject} {verdict}. {under}, {evidence}.");
    let says = match worth.verdict {
        verdict if let Some(group) = &worth.substitutes => {
            rank::substitutes(&cards, objective, group, verdict == ItemVerdict::MustBuy)
        }
        ItemVerdict::MustBuy if worth.stocked < rank::RARE => at_its_price(&format!(
            "is rarely on sale, {}, and decisive then",
            rank::how_rarely(worth.stocked)
        )),
        ItemVerdict::MustBuy if card.prices.is_empty() => at_its_price("is too strong"),
        ItemVerdict::Untested if worth.reason == Some(Reason::NeverOffered) => {
            format!("The {title} is untested, as no move names it.")
        }
        ItemVerdict::Staple => at_its_price("is a staple, which is needed rather than too cheap"),
        ItemVerdict::Weak => {
            at_its_price("is weak: it is taken at times, and not missed when forbidden")
        }
        ItemVerdict::MustBuy => at_its_price("is underpriced, and a must-buy"),
        ItemVerdict::MayBeMustBuy => at_its_price("may be a must-buy"),
        ItemVerdict::RealChoice => at_its_price("is a real choice"),
        ItemVerdict::MayBeRealChoice => at_its_price("may be a real choice"),
        ItemVerdict::Untested => {
            at_its_price("is untested, as these players may never have learned to use it")
        }
        ItemVerdict::MayBeDead => at_its_price("may be dead"),
        ItemVerdict::Dead => at_its_price("is dead"),
        ItemVerdict::Unhelpful => {
            at_its_price("does not help these players, who may just not know how to use it")
        }
        ItemVerdict::NeverBought => {
            format!("`{ordinary}` never buys the {title}, so its worth is not known.")
        }
    };
    let matters = match topic {
        Topic::DeadItem => "Nobody gains by buying it.",
        _ => "Buying it is no decision, and whoever misses that loses.",
    };
    let command = match item
        .filter(|_| !matches!(worth.play, ItemPlay::Learned) && worth.substitutes.is_none())
    {
        Some(item) => format!("{} {}", context.command("worth"), for_shell(&item.name)),
        None => context.command("rank"),
    };
    Wording::new(says, matters, command)
}

pub fn combo(context: &AuditContext, group: &Group, objective: Objective) -> Wording {
    let says = rank::combo(&context.entry.spec.cards(), objective, group);
    Wording::new(
        says,
        "Whoever gets both wins, and each looks harmless alone.",
        context.command("rank"),
    )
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
            worth.objective.size(worth.share),
            words::percent(worth.buy_rate),
            match worth.verdict {
                ItemVerdict::Untested => "untested".into(),
                ItemVerdict::Staple => "staple".into(),
                _ => worth.band.name().into(),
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

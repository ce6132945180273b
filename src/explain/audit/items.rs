//! Must-buy and dead items, and the table of all items.

use super::wording::{AuditContext, Wording};
use crate::explain::exact;
use crate::explain::findings::TextTable;
use crate::explain::words;
use crate::input::names::for_shell;
use crate::study::audit::items::{ItemPlay, ItemVerdict, ItemWorth};
use crate::study::audit::{Evidence, Finding, Topic};

pub fn wording(context: &AuditContext, worth: &ItemWorth, topic: Topic) -> Wording {
    let item = &context.entry.spec.items[worth.item];
    let title = &item.title;
    let price = item.amount(context.audit.rules.whole(&item.price));
    let ordinary = &context.audit.players[0].name;
    let under = match &worth.play {
        ItemPlay::Best(bounds) if bounds.is_empty() => "Under best play".into(),
        ItemPlay::Best(bounds) => format!("Under best play with {}", exact::bounds_listed(bounds)),
        ItemPlay::Learned | ItemPlay::Screened => "Under learned play".into(),
        ItemPlay::Ordinary => format!("Between `{ordinary}` players"),
    };
    let rivalry = worth.rivalry;
    let evidence = worth.gain.map_or_else(
        || {
            let (buyer, who, share) =
                (rivalry.who(), rivalry.pronoun(), words::percent(worth.share));
            format!("a {buyer} {who} may buy it wins {share} of games against those {who} may not")
        },
        |gain| rivalry.gain_from_buying(gain),
    );
    let at_its_price =
        |verdict: &str| format!("At {price} the {title} {verdict}. {under}, {evidence}.");
    let says = match worth.verdict {
        ItemVerdict::MustBuy => at_its_price("is underpriced, and a must-buy"),
        ItemVerdict::MayBeMustBuy => at_its_price("may be a must-buy"),
        ItemVerdict::RealChoice => at_its_price("is a real choice"),
        ItemVerdict::MayBeRealChoice => at_its_price("may be a real choice"),
        ItemVerdict::Untested => {
            at_its_price("is untested, as these players may never have learned to use it")
        }
        ItemVerdict::Unconfirmed => {
            at_its_price("pays, against opponents who have not trained to do without it")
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
    Wording::new(says, matters, format!("{} {}", context.command("worth"), for_shell(&item.name)))
}

/// A row for each of these findings that is about an item, or `None` if none is.
pub fn table(context: &AuditContext, findings: &[Finding]) -> Option<TextTable> {
    let row = |finding: &Finding| {
        let Evidence::Item(worth) = &finding.evidence else {
            return None;
        };
        let item = &context.entry.spec.items[worth.item];
        Some(vec![
            item.name.clone(),
            context.audit.rules.whole(&item.price).to_string(),
            worth.rivalry.size(worth.share),
            words::percent(worth.buy_rate),
            match worth.verdict {
                ItemVerdict::Untested => "untested".into(),
                _ => worth.band.name().into(),
            },
        ])
    };
    let rows: Vec<_> = findings.iter().filter_map(row).collect();
    let has_gains = findings
        .iter()
        .any(|finding| matches!(&finding.evidence, Evidence::Item(worth) if worth.gain.is_some()));
    let headings = [
        "item",
        ">price",
        if has_gains { ">buyer's gain" } else { ">buyer's share" },
        ">bought",
        "",
    ];
    (!rows.is_empty()).then(|| TextTable::new(&headings, rows))
}

//! Which of a game's claims were asked for.

use crate::catalogue::Entry;
use crate::error::{Error, Result};
use crate::game::Claim;
use crate::input::names;

/// The game's claims about one rule, as typed, or about all.
pub fn about(entry: &Entry, rule: Option<&str>) -> Result<Vec<Claim>> {
    let key = |claim: &Claim| claim.rule.split('=').next().unwrap_or_default().to_string();
    let mut claims = entry.spec.claims.clone();
    if claims.is_empty() {
        return Err(Error::input(format!("{} makes no claims about its rules", entry.spec.name))
            .fix("`playtest compare` shows what any rule does."));
    }
    if let Some(rule) = rule {
        let mut keys: Vec<String> = claims.iter().map(key).collect();
        keys.dedup();
        let only =
            &keys[names::find(rule, keys.iter().map(String::as_str), "there is no claim about")?];
        claims.retain(|claim| key(claim) == *only);
    }
    Ok(claims)
}

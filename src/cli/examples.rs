//! The example scenarios and scripts, built in so that no checkout is needed.

macro_rules! examples {
    ($($path:literal),* $(,)?) => {
        [$(($path, include_str!(concat!("../../scenarios/", $path)))),*]
    };
}

/// Each file's path within the folder, and its text.
pub const EXAMPLES: &[(&str, &str)] = &examples![
    "accumulation-first-player.toml",
    "accumulation-repaired.toml",
    "appropriator.toml",
    "audit-accumulation.toml",
    "audit-boxer.toml",
    "audit-digit.toml",
    "audit-polarity.toml",
    "audit-polydi.toml",
    "boxer.toml",
    "deck-builder.toml",
    "defender.toml",
    "digit.toml",
    "games/area-control.luau",
    "games/battler.csv",
    "games/battler.luau",
    "games/chutes-and-ladders.luau",
    "games/constructed-decks.txt",
    "games/constructed.csv",
    "games/constructed.luau",
    "games/deck-builder.csv",
    "games/deck-builder.luau",
    "games/deck-builder/effects.luau",
    "games/deck-builder/engine.luau",
    "games/deck-builder/piles.luau",
    "games/deck-builder/strategies.luau",
    "games/deduction.luau",
    "games/draft.csv",
    "games/draft.luau",
    "games/duel.csv",
    "games/duel.luau",
    "games/engine-builder.csv",
    "games/engine-builder.luau",
    "games/goofspiel.luau",
    "games/hex.luau",
    "games/hidden-roles.luau",
    "games/leduc-poker.luau",
    "games/liars-dice.luau",
    "games/market.csv",
    "games/market.luau",
    "games/orchard.luau",
    "games/pig.luau",
    "games/press-your-luck.luau",
    "games/worker-placement.csv",
    "games/worker-placement.luau",
    "meta-constructed.toml",
    "players/hold_at_20.py",
    "players/two-reds.luau",
    "polarity-endings.toml",
    "polarity-house-rules.toml",
    "polydi.toml",
    "rank-deck-builder.toml",
    "rank-duel.toml",
    "rank-worker-placement-planted.toml",
    "rank-worker-placement.toml",
];

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    fn files_in(folder: &Path) -> usize {
        let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        let paths = paths
            .filter(|path| !path.file_name().unwrap().to_string_lossy().starts_with(['.', '_']));
        paths.map(|path| if path.is_dir() { files_in(&path) } else { 1 }).sum()
    }

    #[test]
    fn every_shipped_example_is_built_in_and_is_never_written_over() {
        assert_eq!(
            EXAMPLES.len(),
            files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios"))
        );
        let dir = crate::testing::TestDir::new();
        dir.write("used/polydi.toml", "mine");
        crate::testing::assert_says(&dir.refusal("new examples @used"), "is there already");
        assert!(dir.read("used/polydi.toml") == "mine" && !dir.path("used/boxer.toml").exists());
        dir.ask("new examples @fresh").unwrap();
        dir.ask("run @fresh/games/market.luau --games 2").unwrap();
        assert!(dir.read("fresh/boxer.toml").starts_with("#:schema scenario.schema.json\n"));
    }
}

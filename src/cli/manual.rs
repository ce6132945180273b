//! `manual`: all that a script may say, as one text. It is made of the manual's own pages.

use crate::script::DEFINITIONS;

const OPENING: &str = "# Writing a game for playtest

A game is one Luau script, with any sheets beside it. This text has every key and call that a script may use, recipes for
common parts, and one whole game. Check a new script with `playtest test GAME.luau`, and read `playtest replay GAME.luau`
against the rulebook.
";

/// Each page, with the heading at which it is cut off, if any.
const PAGES: [(&str, &str); 5] = [
    (include_str!("../../docs/scripts.md"), "\n## A game in Rust"),
    (include_str!("../../docs/piles.md"), "\n## The search"),
    (include_str!("../../docs/sheets.md"), ""),
    (include_str!("../../docs/meta.md"), "\n## Reading the answer"),
    (include_str!("../../docs/recipes.md"), ""),
];

/// The name, the language and the text of each file of the whole game.
const GAME: [(&str, &str, &str); 2] = [
    ("draft.luau", "luau", include_str!("../../scenarios/games/draft.luau")),
    ("draft.csv", "csv", include_str!("../../scenarios/games/draft.csv")),
];

/// The text with the words of each link in its place. Code is left as it is.
fn without_links(page: &str) -> String {
    let unlinked = |(place, mut rest): (usize, &str)| {
        let mut text = String::new();
        while let Some((before, after)) = rest.split_once("](").filter(|_| place % 2 == 0) {
            let (head, words) = before.rsplit_once('[').unwrap_or(("", before));
            text.extend([head, words]);
            rest = after.split_once(')').map_or("", |(_, rest)| rest);
        }
        text + rest
    };
    Vec::from_iter(page.split("```").enumerate().map(unlinked)).join("```")
}

pub fn text() -> String {
    let part = |(page, to): (&str, &str)| {
        let end = page.find(to).filter(|_| !to.is_empty()).unwrap_or(page.len());
        without_links(&page[..end])
    };
    let file = |(name, language, text): (&str, &str, &str)| {
        format!("`{name}`:\n\n```{language}\n{text}```\n")
    };
    let types = format!("# Every call, with its types\n\n```luau\n{DEFINITIONS}```\n");
    let commands = include_str!("../../docs/commands.md");
    let table = part((&commands[commands.find("### The table").unwrap_or(0)..], "\n## "));
    let parts = [OPENING.into()].into_iter().chain(PAGES.map(part)).chain([
        table.replacen("###", "#", 1),
        types,
        "# A whole game\n".into(),
    ]);
    Vec::from_iter(parts.chain(GAME.map(file))).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestDir;

    #[test]
    fn it_explains_every_call_and_its_game_is_whole() {
        let (manual, dir) = (text(), TestDir::new());
        let prose = &manual[..manual.find("# Every call").unwrap()];
        for declared in
            DEFINITIONS.lines().filter_map(|line| line.strip_prefix("declare function "))
        {
            let call = declared.split(['(', '<']).next().unwrap();
            assert!(prose.contains(&format!("`{call}")), "{call}");
        }
        assert!(PAGES.iter().all(|(page, to)| page.contains(to)) && !prose.contains(".md"));
        for (name, language, _) in GAME {
            let block = manual.split_once(&format!("`{name}`:\n\n```{language}\n")).unwrap().1;
            dir.write(name, block.split("```").next().unwrap());
        }
        assert_eq!(dir.ask("run @draft.luau --games 12").unwrap().json()["games"], 12);
    }
}

//! `new`: a working file to start from.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::examples::EXAMPLES;
use super::session::{Reply, Session};
use crate::error::{Error, Result};
use crate::explain::Findings;
use crate::input::names::{for_shell, quote};
use crate::stored::{Draft, Obstacle, Reason};
use crate::{scenario, script};

const SCHEMA: &str = "scenario.schema.json";
const DEFINITIONS: &str = "playtest.d.luau";

#[derive(Args)]
pub struct New {
    /// A game to write a scenario for; or `game`, `strategy`, `log`, `examples` or `schema`
    what: String,
    /// The file to write [default: GAME.toml, my-game.luau, my-strategy.luau, or the folder examples]; after `log`, the game
    file: Option<PathBuf>,
    /// After `log GAME`, the sheet to write [default: GAME-plays.csv]
    sheet: Option<PathBuf>,
}

impl New {
    pub fn run(&self, session: &Session) -> Result<Reply> {
        if self.what.eq_ignore_ascii_case("log") {
            return self.log(session);
        } else if let Some(extra) = &self.sheet {
            return Err(Error::input(format!(
                "{} is one word too many",
                quote(&extra.to_string_lossy())
            ))
            .fix("give what to start, and one file."));
        }
        let place = |usual: &str| {
            session
                .common
                .out
                .clone()
                .unwrap_or_default()
                .join(self.file.clone().unwrap_or(usual.into()))
        };
        let script = |usual: &str| match place(usual) {
            path if path.extension().is_some_and(|ending| ending == "luau") => path,
            path => PathBuf::from(format!("{}.luau", path.display())),
        };
        let (path, text, next) = match self.what.to_lowercase().as_str() {
            "examples" => return self.examples(&place("examples"), session),
            "schema" => (place(SCHEMA), scenario::schema(session.catalogue), None),
            "game" => (script("my-game"), script::GAME_STARTER.into(), Some("replay")),
            "strategy" => {
                (script("my-strategy"), script::STRATEGY_STARTER.into(), Some("run pig -p"))
            }
            _ => {
                let entry = session.catalogue.game(&self.what).map_err(|error| {
                    error
                        .fix("`new` also takes `game`, `strategy`, `log`, `examples` and `schema`.")
                })?;
                let path = place(&format!(
                    "{}.toml",
                    Path::new(&entry.spec.name).file_stem().unwrap_or_default().to_string_lossy()
                ));
                let text = scenario::starter(entry, &seen_from(&path, &entry.spec.name));
                (path, text, Some("check"))
            }
        };
        let shown = path.to_string_lossy();
        make_way(&[&path], session)?;
        Draft::new(&path)?.holding(text.as_bytes())?.keep()?;
        let mut findings =
            Findings::new("new", format!("Wrote {}.", quote(&shown)), &json!({ "file": shown }));
        findings.details.extend(next.map(|command| {
            format!("Edit it, and then try `playtest {command} {}`.", for_shell(&shown))
        }));
        let definitions = path.with_file_name(DEFINITIONS);
        if script::is_script(&shown) && definitions.symlink_metadata().is_err() {
            Draft::new(&definitions)?.holding(script::DEFINITIONS.as_bytes())?.keep()?;
            findings.details.push(format!(
                "`{DEFINITIONS}`, beside it, tells an editor what a script may call."
            ));
        }
        Ok(Reply { findings, written: Ok(Vec::new()) })
    }

    fn log(&self, session: &Session) -> Result<Reply> {
        let game = self.file.as_ref().ok_or_else(|| {
            Error::input("`new log` needs a game").fix("write `playtest new log GAME`.")
        })?;
        let spec = &session.catalogue.game(&game.to_string_lossy())?.spec;
        let usual = format!("{}-plays", game.file_stem().unwrap_or_default().to_string_lossy());
        let path = session
            .common
            .out
            .clone()
            .unwrap_or_default()
            .join(self.sheet.clone().unwrap_or(usual.into()))
            .with_extension("csv");
        make_way(&[&path], session)?;
        Draft::new(&path)?.holding(&crate::logs::starter::starter(spec))?.keep()?;
        let shown = path.to_string_lossy();
        let mut findings =
            Findings::new("new", format!("Wrote {}.", quote(&shown)), &json!({ "file": shown }));
        findings.details.push(format!(
            "Fill it in, and then try `playtest logs {} --game {}`.",
            for_shell(&shown),
            for_shell(&spec.name)
        ));
        Ok(Reply { findings, written: Ok(Vec::new()) })
    }

    fn examples(&self, folder: &Path, session: &Session) -> Result<Reply> {
        let examples = EXAMPLES
            .iter()
            .map(|&(name, text)| (name, text.replace("#:schema ../docs/", "#:schema ")));
        let files: Vec<_> =
            examples.chain([(SCHEMA, scenario::schema(session.catalogue))]).collect();
        make_way(&Vec::from_iter(files.iter().map(|(name, _)| folder.join(name))), session)?;
        let draft = |(name, text): &(&str, String)| {
            Draft::new(&folder.join(name))?.holding(text.as_bytes())
        };
        for draft in files.iter().map(draft).collect::<Result<Vec<_>>>()? {
            draft.keep()?;
        }
        let shown = folder.to_string_lossy();
        let first = folder.join("appropriator.toml");
        let mut findings = Findings::new(
            "new",
            format!("Wrote the examples to {}.", quote(&shown)),
            &json!({ "file": shown }),
        );
        findings.details.push(format!(
            "Try `playtest report {} --out out`.",
            for_shell(&first.to_string_lossy())
        ));
        Ok(Reply { findings, written: Ok(Vec::new()) })
    }
}

/// Short of `--force`, no file is written if any of them is there already.
fn make_way(paths: &[impl AsRef<Path>], session: &Session) -> Result<()> {
    let paths = paths.iter().map(AsRef::as_ref);
    paths.clone().try_for_each(|path| session.catalogue.surroundings.check_output(path))?;
    let taken = paths.filter(|path| path.symlink_metadata().is_ok());
    session.common.overwrite().check(taken.map(|path| Obstacle::new(path, Reason::Exists)))
}

/// A scenario's paths start from its own folder.
fn seen_from(file: &Path, game: &str) -> String {
    let relative = || {
        pathdiff::diff_paths(
            std::path::absolute(game).ok()?,
            std::path::absolute(file).ok()?.parent()?,
        )
    };
    script::is_script(game)
        .then(relative)
        .flatten()
        .map_or(game.into(), |path| path.to_string_lossy().replace('\\', "/"))
}

//! A person's games in the browser. Each page is made here, from what their seat may know.

use std::path::PathBuf;
use std::time::SystemTime;

use super::server::{Server, Visit};
use super::sitting::Sitting;
use super::{Play, Table};
use crate::catalogue::{Catalogue, PlayerKind};
use crate::cli::session::Session;
use crate::error::Result;
use crate::explain::Answer;
use crate::failure::caught;
use crate::report::play::{Ending, PlayPage, SCRIPT, error_page};
use crate::report::story;
use crate::study::replay::Replay;

/// Watches the files of the game for a saved edit.
struct Watcher<'a> {
    play: &'a Play,
    catalogue: &'a Catalogue,
    times: Vec<(PathBuf, Option<SystemTime>)>,
    /// What the page is to say of the latest edit. It is empty if there has been none.
    notice: String,
}

impl Watcher<'_> {
    /// Every file that has been read so far, with the time of its last change.
    fn times(&self) -> Vec<(PathBuf, Option<SystemTime>)> {
        let files =
            self.catalogue.surroundings.checksums().into_keys().chain([self.play.game.clone()]);
        files
            .map(|file| {
                (
                    PathBuf::from(&file),
                    std::fs::metadata(file).and_then(|file| file.modified()).ok(),
                )
            })
            .collect()
    }

    fn forget_edits(&mut self) {
        (self.times, self.notice) = (self.times(), String::new());
    }

    /// An edit since this time may not be in the game at the table, and so is still news.
    fn forget_edits_before(&mut self, read_at: SystemTime) {
        self.forget_edits();
        let since = read_at..SystemTime::now();
        self.times.retain(|(_, time)| time.is_none_or(|time| !since.contains(&time)));
    }

    /// Answers a visit for the script or for news of an edit. Any other is given back.
    fn serve(&mut self, visit: Visit) -> Option<Visit> {
        match visit.path.as_str() {
            "play.js" => visit.answer("text/javascript", SCRIPT.into()),
            "edited" => {
                if self.times() != self.times {
                    let read = caught(|| self.play.seating(&self.catalogue.afresh()).map(drop))
                        .and_then(|read| read);
                    self.forget_edits();
                    self.notice = read.map_or_else(
                        |error| error.to_string(),
                        |()| "The rules have been edited.".into(),
                    );
                }
                visit.answer("text/plain", self.notice.clone());
            }
            _ => return Some(visit),
        }
        None
    }

    /// The next visit to a page.
    fn next(&mut self, server: &Server) -> Result<Visit> {
        loop {
            if let Some(visit) = self.serve(server.next()?) {
                return Ok(visit);
            }
        }
    }
}

fn note_on_chances(table: &Table, has_chances: bool) -> Option<String> {
    let Table { entry, variant, you, .. } = table;
    match (has_chances, &variant.players[you.index()].kind) {
        _ if entry.spec.game_type.payoffs.is_some() => None,
        (true, PlayerKind::Search(_)) => Some(
            "These are how the game ends if simple players finish it, give or take 10 in 100. `--adviser learned` gives a trained player's.".into()
        ),
        (true, _) => None,
        (false, PlayerKind::Search(_) | PlayerKind::Learned(_)) => None,
        (false, _) => Some("For the winning chances, start with `--adviser mcts` or `--adviser learned`.".into()),
    }
}

fn page(
    table: &Table,
    sitting: &Sitting,
    serial: u64,
    hint: Option<usize>,
    ending: Option<&Ending>,
) -> String {
    let (spec, question) = (&table.entry.spec, sitting.question());
    let (layout, before) = sitting.layouts().unzip();
    // An error in a game that is only imagined must not end the real one.
    let chances =
        question.as_ref().and_then(|_| caught(|| sitting.session().chances(sitting.you)).ok()?);
    PlayPage {
        title: spec.title(),
        opening: &table.opening,
        you: sitting.you,
        turn: sitting.turn(),
        story: sitting.story(),
        layout,
        before: before.flatten(),
        picture: sitting.session().picture(),
        note_on_chances: question.as_ref().and_then(|_| note_on_chances(table, chances.is_some())),
        chances,
        question,
        hint: hint.map(|place| (table.adviser(), place)),
        may_go_back: !sitting.answers().is_empty(),
        ending,
        serial,
    }
    .html()
}

/// Plays the game with this number, until the person asks for another.
fn sit(table: &Table, game: u64, server: &Server, watcher: &mut Watcher) -> Result<()> {
    let mut sitting = table.sit(game);
    // A form names the page that it was on, so a second click on an old one does nothing.
    let (mut serial, mut hint, mut ending, mut is_logged) = (game << 32, None, None, false);
    loop {
        if let Some(result) = sitting.result(table.seats()).filter(|_| ending.is_none()) {
            let has_payoffs = table.entry.spec.game_type.payoffs.is_some();
            let logged =
                if std::mem::replace(&mut is_logged, true) { Ok(()) } else { table.log(&sitting) };
            let mistakes =
                sitting.mistakes().iter().map(|mistake| mistake.sentence(has_payoffs)).collect();
            ending = Some(Ending {
                result,
                mistakes,
                unlogged: logged.err().map(|error| error.to_string()),
            });
        }
        let visit = watcher.next(server)?;
        let is_current = visit.field("page") == Some(&serial.to_string());
        let moves = sitting.question().map_or(0, |question| question.moves.len());
        let chosen = visit
            .field("move")
            .and_then(|place| place.parse().ok())
            .filter(|&place: &usize| place < moves);
        match (visit.field("do"), chosen) {
            _ if visit.posted.is_empty() && visit.path == "replay" && ending.is_some() => {
                let person = Some((sitting.you, sitting.answers()));
                let replay = Replay {
                    variant: table.variant.clone(),
                    seed: table.seed,
                    number: game,
                    seat: None,
                    person,
                };
                visit.answer("text/html", story::page(&replay.answer(table.executor)?));
                continue;
            }
            _ if visit.posted.is_empty() => {
                visit.answer("text/html", page(table, &sitting, serial, hint, ending.as_ref()));
                continue;
            }
            (Some("new"), _) => {
                visit.go_home();
                return Ok(());
            }
            _ if !is_current => {}
            (Some("hint"), _) if moves > 0 => hint = Some(sitting.session().advice(sitting.you)),
            (Some("back"), _) if sitting.take_back() => {
                (serial, hint, ending) = (serial + 1, None, None)
            }
            (_, Some(place)) => {
                // The browser is sent on first, so that it shows the error of a script that fails.
                visit.go_home();
                sitting.answer(place);
                (serial, hint) = (serial + 1, None);
                continue;
            }
            _ => {}
        }
        visit.go_home();
    }
}

/// Serves games until the program is stopped. Each reads the game's files anew. An error in the first, before the
/// page is up, ends the command, and a later one is shown on the page.
pub fn run(play: &Play, session: &Session) -> Result<()> {
    let server = Server::open()?;
    let mut watcher =
        Watcher { play, catalogue: session.catalogue, times: Vec::new(), notice: String::new() };
    let mut is_up = false;
    for game in 0.. {
        let (catalogue, read_at) = (session.catalogue.afresh(), SystemTime::now());
        let session = Session { catalogue: &catalogue, ..session.with(session.plan) };
        let played = caught(|| {
            play.at_the_table(&session.executor(None)?, |table| {
                if !std::mem::replace(&mut is_up, true) {
                    crate::cli::print(&format!(
                        "Open {} to play. Ctrl-C ends this.\n",
                        server.address()
                    ))?;
                }
                watcher.forget_edits_before(read_at);
                sit(table, game, &server, &mut watcher)
            })
        });
        let Err(error) = played.and_then(|played| played) else { continue };
        if !is_up {
            return Err(error);
        }
        watcher.forget_edits();
        loop {
            let visit = watcher.next(&server)?;
            if visit.field("do") == Some("new") {
                break visit.go_home();
            }
            visit.answer("text/html", error_page(&error.to_string()));
        }
    }
    Ok(())
}

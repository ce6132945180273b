//! The page of `play --browser`. It is one form, so it works with no script and by keyboard.

use maud::{Markup, html};

use super::html::{page, prose};
use super::story::{chances, drawing};
use super::table::{STYLE, TablePicture, face};
use crate::engine::Question;
use crate::game::{Layout, Picture, Seat, Thing};

pub const SCRIPT: &str = include_str!("assets/play.js");

/// Sentences, each with its turn.
pub type Story<'a> = &'a [(u32, String)];

pub struct Ending {
    pub result: String,
    pub mistakes: Vec<String>,
    /// Why the game could not be added to the log, if it could not.
    pub unlogged: Option<String>,
}

pub struct PlayPage<'a> {
    pub title: String,
    /// Who plays, and the rules.
    pub opening: &'a [String],
    pub you: Seat,
    pub turn: u32,
    /// What was heard before the last choice, and since.
    pub story: (Story<'a>, Story<'a>),
    pub layout: Option<Layout>,
    pub before: Option<Layout>,
    pub picture: Option<Picture>,
    pub question: Option<Question>,
    pub chances: Option<Vec<f64>>,
    /// What the chances rest on, or how to get them.
    pub note_on_chances: Option<String>,
    /// The adviser, and the place of its move.
    pub hint: Option<(&'a str, usize)>,
    pub may_go_back: bool,
    pub ending: Option<&'a Ending>,
    /// It differs between any two positions.
    pub serial: u64,
}

fn framed(title: &str, form: Markup) -> String {
    let body = html! {
        form method="post" action="./" {
            div #edited role="alert" hidden { pre {} button name="do" value="new" { "Start a new game" } }
            h1 { (title) }
            (form)
        }
        script src="play.js" {}
    };
    page(title, &[STYLE, include_str!("assets/play.css")].concat(), body)
}

pub fn error_page(error: &str) -> String {
    let form = html! {
        pre role="alert" { (error) }
        p { "Mend it, save, and then " button name="do" value="new" autofocus { "Start a new game" } }
    };
    framed("The game cannot go on", form)
}

fn told(story: Story) -> Markup {
    html! { @for turn in story.chunk_by(|one, other| one.0 == other.0) {
        p { b { "Turn " (turn[0].0) ". " } @for (_, sentence) in turn { (sentence) " " } }
    } }
}

impl PlayPage<'_> {
    /// A move that is a cell of a board is made there.
    fn moves(&self, question: &Question, table: Option<&TablePicture>) -> Markup {
        let boards = self
            .layout
            .iter()
            .flat_map(|layout| &layout.areas)
            .flat_map(|area| &area.things)
            .map(|thing| &thing.1);
        let is_on_a_board = |place: usize| {
            question.cell(place).zip(table).is_some_and(|((row, column), table)| {
                table.move_at(row, column).is_some()
                    && boards.clone().any(|thing: &Thing| thing.cell(row, column).is_some())
            })
        };
        let listed =
            Vec::from_iter((0..question.moves.len()).filter(|&place| !is_on_a_board(place)));
        html! {
            h2 { "Turn " (self.turn) ": " (question.asked().unwrap_or("your move".into())) }
            @if self.layout.is_none() { p { (question.position) } }
            @if listed.len() < question.moves.len() { p { "Pick a shaded cell on the board." } }
            div.moves { @for (rank, &place) in listed.iter().enumerate() {
                @let shown = self.layout.as_ref().and_then(|layout| question.card(place, layout)).map(|(_, face)| face);
                button.card name="move" value=(place) autofocus[rank == 0] { (face(&question.moves[place], shown)) }
            } }
            @if let Some((adviser, place)) = self.hint {
                p #hint role="status" data-move=(place) { code { (adviser) } " would play " b { (question.moves[place]) } "." }
            }
        }
    }

    fn ending(&self, Ending { result, mistakes, unlogged }: &Ending) -> Markup {
        html! {
            h2 #result { (result) }
            @if let Some(error) = unlogged { pre role="alert" { (error) } }
            @if mistakes.is_empty() { p { "No single choice is shown to have cost you. The computer plays on simply, so it can miss a mistake." } } @else {
                h3 { "The choices that cost most" }
                ol { @for mistake in mistakes { li { (mistake) } } }
            }
            p { a href="replay" target="_blank" { "Replay it with all secrets shown" } }
        }
    }

    pub fn html(&self) -> String {
        let (question, (earlier, news)) = (self.question.as_ref(), self.story);
        let table = self.layout.as_ref().map(|layout| TablePicture {
            layout,
            before: self.before.as_ref(),
            you: Some(self.you),
            question,
        });
        let titled = |(seat, chance): (Seat, &f64)| {
            (if seat == self.you { "You".into() } else { seat.to_string() }, *chance)
        };
        let form = html! {
            input type="hidden" name="page" value=(self.serial);
            details open[!self.may_go_back] { summary { "You are " (self.you) ". The rules and the players" } @for line in self.opening { p { (prose(line)) } } }
            main {
                div.choice {
                    div.news { (told(news)) }
                    @if let Some(question) = question { (self.moves(question, table.as_ref())) }
                    @if let Some(ending) = self.ending { (self.ending(ending)) }
                    p.tools {
                        @if question.is_some() { button name="do" value="hint" aria-keyshortcuts="h" { "Hint " kbd { "h" } } " " }
                        button name="do" value="back" aria-keyshortcuts="b" disabled[!self.may_go_back] { "Take back " kbd { "b" } } " "
                        button name="do" value="new" { "New game" }
                    }
                    @if let Some(all) = &self.chances { (chances(&Vec::from_iter(Seat::all(all.len()).zip(all).map(titled)))) }
                    @if let Some(note) = &self.note_on_chances { p.faint { (prose(note)) } }
                    @if !earlier.is_empty() { details { summary { "The game so far" } (told(earlier)) } }
                }
                @if let Some(table) = &table { (table.html()) }
                @if let Some(picture) = &self.picture { (drawing(picture)) }
            }
        };
        framed(&self.title, form)
    }
}

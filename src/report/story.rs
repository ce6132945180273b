//! A game that is told, as one page. With pictures or piles, it shows a step at a time, and needs no script.

use maud::{Markup, html};

use super::html::prose;
use super::table::{STYLE, TablePicture};
use crate::explain::findings::Passage;
use crate::explain::{Findings, rounded};
use crate::game::{Disc, Paint, Picture};

pub fn page(findings: &Findings) -> String {
    let story = if findings.steps.is_empty() { &findings.story } else { &findings.steps };
    let key = story.iter().find_map(|passage| passage.picture.as_ref()).map(|picture| &picture.key);
    let starts_a_turn =
        |index: usize| index == 0 || story[index - 1].heading != story[index].heading;
    let body = html! {
        h1 { (findings.question) }
        p { (prose(&findings.answer().join(" "))) }
        main { @for index in 0..story.len() { (step(story, index)) } }
        footer {
            @if key.is_some() || !findings.steps.is_empty() {
                nav aria-label="Turns" {
                    @for index in (0..story.len()).filter(|&index| starts_a_turn(index)) {
                        a href={ "#turn-" (index) } { (story[index].heading.strip_prefix("Turn ").unwrap_or("0")) }
                    }
                }
            }
            @if let Some(key) = key { p { (key) } }
            @if story.iter().any(|passage| !passage.chances.is_empty()) {
                p { "The chances to win are as a player last judged them: exactly under best play, and otherwise as an estimate from what it sees. A draw counts as half a win." }
            }
            @for note in &findings.notes { p { (prose(note)) } }
        }
    };
    super::html::page(&findings.question, &[STYLE, include_str!("assets/story.css")].concat(), body)
}

fn step(story: &[Passage], index: usize) -> Markup {
    let (passage, last) = (&story[index], story.len() - 1);
    let links = [
        ("Start", "s", 0),
        ("← Back", "b", index.saturating_sub(1)),
        ("Next →", "n", last.min(index + 1)),
        ("End", "e", last),
    ];
    let is_shown = passage.picture.is_some() || passage.layout.is_some();
    html! {
        section id={ "turn-" (index) } class=[is_shown.then_some("step")] {
            @if is_shown {
                nav { @for (name, key, to) in links { a href={ "#turn-" (to) } accesskey=(key) { (name) } } }
            }
            @if let Some(picture) = &passage.picture {
                figure { (drawing(picture)) figcaption { (picture.caption) } }
            }
            div {
                h2 { (passage.heading) }
                @for sentence in &passage.sentences { p { (sentence) } }
                @if !passage.chances.is_empty() { (chances(&passage.chances)) }
            }
            @if let Some(layout) = &passage.layout {
                @let before = story[index.saturating_sub(1)].layout.as_ref();
                (TablePicture { layout, before, you: None, question: None }.html())
            }
        }
    }
}

/// Each seat's, by its title.
pub(super) fn chances(all: &[(String, f64)]) -> Markup {
    html! {
        h3 { "Chance to win" }
        table.chances { @for (seat, chance) in all {
            tr { th { (seat) } td { meter value=(format!("{chance:.3}")) {} } td.figure { (rounded::percent(*chance)) } }
        } }
    }
}

pub(super) fn drawing(picture: &Picture) -> Markup {
    let unit = |length: f32| libm::roundf(length * 500.0 / picture.reach) as i32;
    let disc = |Disc { centre: (x, y), radius, paint, label, tied_to }: &Disc| {
        let (fill, ink) = match paint {
            Paint::Board => ("#cfdde6", "#222"),
            Paint::Light => ("#fff", "#222"),
            Paint::Dark => ("#222", "#fff"),
            Paint::Red => ("#d55e00", "#fff"),
            Paint::Marked => ("#f0e442", "#222"),
        };
        html! {
            @if let Some((to_x, to_y)) = tied_to { line x1=(unit(*x)) y1=(unit(-y)) x2=(unit(*to_x)) y2=(unit(-to_y)) {} }
            circle cx=(unit(*x)) cy=(unit(-y)) r=(unit(*radius)) fill=(fill) {}
            @if let Some(label) = label { text x=(unit(*x)) y=(unit(-y) + 11) fill=(ink) stroke="none" { (label) } }
        }
    };
    html! {
        svg viewBox="-500 -500 1000 1000" role="img" aria-label=(picture.caption) stroke="#555" stroke-width="2" font-size="32" text-anchor="middle" {
            @for each in &picture.discs { (disc(each)) }
        }
    }
}

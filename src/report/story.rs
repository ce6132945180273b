//! A game that is told, as one page. With pictures, it shows a turn at a time, and needs no script.

use maud::{Markup, html};

use super::html::prose;
use crate::explain::Findings;
use crate::explain::findings::Passage;
use crate::game::{Disc, Paint, Picture};

const STYLE: &str = "
h1 { font-size: 1.3rem } h2 { font-size: 1.1rem; margin: .6rem 0 } footer, figcaption { color: #555; font-size: .9rem }
nav a { display: inline-block; min-width: 1.6rem; padding: .35rem .5rem; text-align: center }
.step nav a { border: 1px solid #888; border-radius: .3rem; text-decoration: none; margin-right: .3rem }
.step { display: none; gap: 0 1.5rem; scroll-margin-top: 100vh }
.step:target, main:not(:has(:target)) .step:first-child { display: grid }
.step nav { grid-column: 1 / -1; margin-bottom: .6rem } figure { margin: 0 } svg { width: 100%; max-height: 75vh }
@media (min-width: 44rem) { .step { grid-template-columns: 3fr 2fr } }
@media print { .step { display: grid; break-inside: avoid } nav { display: none } }
";

pub fn page(findings: &Findings) -> String {
    let last = findings.story.len().saturating_sub(1);
    let key = findings
        .story
        .iter()
        .find_map(|passage| passage.picture.as_ref())
        .map(|picture| &picture.key);
    let body = html! {
        h1 { (findings.question) }
        p { (prose(&findings.answer.join(" "))) }
        main { @for (index, passage) in findings.story.iter().enumerate() { (turn(passage, index, last)) } }
        footer {
            @if let Some(key) = key {
                nav { @for index in 0..=last { a href={ "#turn-" (index) } { (index) } } }
                p { (key) }
            }
            @for note in &findings.notes { p { (prose(note)) } }
        }
    };
    super::html::page(&findings.question, STYLE, body)
}

fn turn(passage: &Passage, index: usize, last: usize) -> Markup {
    let links = [
        ("Start", "s", 0),
        ("← Back", "b", index.saturating_sub(1)),
        ("Next →", "n", last.min(index + 1)),
        ("End", "e", last),
    ];
    html! {
        section id={ "turn-" (index) } class=[passage.picture.as_ref().map(|_| "step")] {
            @if let Some(picture) = &passage.picture {
                nav { @for (name, key, to) in links { a href={ "#turn-" (to) } accesskey=(key) { (name) } } }
                figure { (drawing(picture)) figcaption { (picture.caption) } }
            }
            div { h2 { (passage.heading) } @for sentence in &passage.sentences { p { (sentence) } } }
        }
    }
}

fn drawing(picture: &Picture) -> Markup {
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

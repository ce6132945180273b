//! The few sentences that a study's findings open with: the answer, and what to do about it.

use super::words::{capitalised, first_sentence};
use crate::input::names::some_of;

const MOST_SENTENCES: usize = 4;
const MOST_RULES: usize = 8;

/// One sentence of an answer: what was found, and apart from that the play that it was found under.
#[derive(Debug, Clone, PartialEq)]
pub struct Statement {
    /// Such as `between experts, `. It is empty if the finding names the play itself, or needs none.
    pub play: String,
    /// It has no full stop.
    pub finding: String,
}

impl Statement {
    pub fn new(play: String, clause: &str) -> Self {
        Self { finding: if play.is_empty() { capitalised(clause) } else { clause.into() }, play }
    }

    fn plain(sentence: &str) -> Self {
        Self { play: String::new(), finding: sentence.strip_suffix('.').unwrap_or(sentence).into() }
    }

    /// The very same finding between other players adds nothing.
    fn repeats(&self, said: &Self) -> bool {
        self.finding == said.finding
    }
}

impl std::fmt::Display for Statement {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}{}.", capitalised(&self.play), self.finding)
    }
}

/// Each part is one sentence. What does not fit is left out, so the details must hold it too.
#[derive(Debug, Clone, Default)]
pub struct Opening {
    /// That the study was interrupted.
    pub partial: Option<String>,
    /// The most important first.
    answer: Vec<Statement>,
    /// How far the answer can be trusted, the most important first.
    pub caveats: Vec<String>,
    pub advice: Option<String>,
    /// What comes of the advice.
    pub consequence: Option<String>,
    /// The rules that differ from the game's defaults, by their titles.
    pub rules: Vec<String>,
    /// The variant that the advice is to play, as it is typed.
    pub choice: Option<String>,
}

impl Opening {
    pub fn state(&mut self, statement: Statement) {
        self.answer.push(statement);
    }

    /// Adds one sentence or more to the answer.
    pub fn say(&mut self, text: impl AsRef<str>) {
        let mut rest = text.as_ref().trim();
        while !rest.is_empty() {
            let sentence = first_sentence(rest);
            self.state(Statement::plain(sentence));
            rest = rest[sentence.len()..].trim_start();
        }
    }

    /// Puts one sentence or more before the answer so far.
    pub fn lead_with(&mut self, text: &str) {
        let rest = std::mem::take(&mut self.answer);
        self.say(text);
        self.answer.extend(rest);
    }

    /// Takes the place of any advice so far.
    pub fn advise(&mut self, sentence: impl Into<String>) {
        self.advice = Some(sentence.into());
        self.consequence = None;
        self.choice = None;
    }

    /// ` (with the goal at 80)`, or nothing under the default rules.
    pub fn setting(&self) -> String {
        match self.rules.is_empty() {
            true => String::new(),
            false => format!(" (with {})", some_of(self.rules.clone(), MOST_RULES)),
        }
    }

    /// The answer's first sentence, with the rules that it holds for.
    fn lead(&self) -> Option<Statement> {
        let first = self.answer.first()?.clone();
        Some(Statement { finding: first.finding + &self.setting(), ..first })
    }

    fn consequence(&self) -> Option<&String> {
        self.consequence.as_ref().filter(|_| self.partial.is_none())
    }

    /// The parts of the answer and the caveats that fit. Only the first sentence comes before a caveat.
    fn shown(&self) -> (&[Statement], &[String]) {
        let room = MOST_SENTENCES
            - self.partial.iter().chain(&self.advice).chain(self.consequence()).count();
        let caveats = self.caveats.len().min(room - 1);
        (&self.answer[..self.answer.len().min(room - caveats)], &self.caveats[..caveats])
    }

    /// All but the advice.
    fn findings(&self) -> Vec<Statement> {
        let (answer, caveats) = self.shown();
        let plain = |sentence: &String| Statement::plain(sentence);
        let rest = answer.iter().skip(1).cloned().chain(caveats.iter().map(plain));
        self.partial.iter().map(plain).chain(self.lead()).chain(rest).collect()
    }

    /// It is empty if there is no answer.
    pub fn paragraph(&self) -> String {
        paragraph(&self.findings(), self.advice.iter().chain(self.consequence()).cloned())
    }

    /// The paragraph, for a page that has `said` some things already. Its findings read on from each other, so they are
    /// left out only if all have been said.
    pub fn paragraph_after(&self, said: &str) -> String {
        let mut findings = self.findings();
        if findings.iter().all(|finding| said.contains(&finding.to_string())) {
            findings.clear();
        }
        let advice = Vec::from_iter(self.advice.iter().chain(self.consequence()).cloned());
        let is_new = advice.iter().any(|sentence| !said.contains(sentence));
        paragraph(&findings, advice.into_iter().filter(|_| is_new))
    }

    /// Whether every sentence of this text is in the paragraph.
    pub fn holds(&self, text: &str) -> bool {
        let (answer, caveats) = self.shown();
        let mut asked = Self::default();
        asked.say(text);
        let others = caveats.iter().chain(&self.advice).chain(self.consequence()).cloned();
        let shown = Vec::from_iter(answer.iter().map(Statement::to_string).chain(others));
        asked.answer.iter().all(|sentence| shown.contains(&sentence.to_string()))
    }
}

fn paragraph(findings: &[Statement], advice: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(findings.iter().map(Statement::to_string).chain(advice)).join(" ")
}

/// Several studies in at most two paragraphs. The first has the first study's answer, and the advice
/// with the finding that it rests on. In the second each other study adds its first sentence and its
/// caveat, which name the play and the rules that they hold for.
pub fn summary(openings: &[&Opening]) -> Vec<String> {
    let (main, others) = match openings {
        [] => return Vec::new(),
        [only] => return Vec::from_iter(Some(only.paragraph()).filter(|text| !text.is_empty())),
        [main, others @ ..] => (main, others),
    };
    let (adviser, advice) = advice(openings);
    let (mut answer, mut rest) = (main.findings(), Vec::new());
    for (place, other) in (1..).zip(others) {
        for sentence in other
            .lead()
            .into_iter()
            .chain(other.caveats.first().map(|caveat| Statement::plain(caveat)))
        {
            if !answer.iter().chain(&rest).any(|said| sentence.repeats(said)) {
                if place == adviser { &mut answer } else { &mut rest }.push(sentence);
            }
        }
    }
    if !rest.is_empty() {
        rest.insert(0, Statement::plain("The other studies add this"));
    }
    [paragraph(&answer, advice), paragraph(&rest, None)]
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect()
}

/// The answer and the advice of several studies, for an index.
pub fn line(openings: &[&Opening]) -> String {
    let lead = openings.first().and_then(|main| main.lead());
    paragraph(lead.as_slice(), advice(openings).1)
}

/// That of the first study to choose a variant, unless another would choose otherwise. With none, the
/// first's. It comes with the place of its study.
fn advice(openings: &[&Opening]) -> (usize, Option<String>) {
    let option = |choice: &str| choice.split('=').next().map(String::from);
    let mut choosers =
        (0..).zip(openings).filter_map(|(place, one)| Some((place, one.choice.as_deref()?)));
    let Some((place, choice)) = choosers.next() else {
        return (0, openings.first().and_then(|main| main.advice.clone()));
    };
    match choosers.any(|(_, other)| other != choice && option(other) == option(choice)) {
        true => (place, Some("These studies would not all choose alike, so go by the one whose players are most like yours.".into())),
        false => (place, openings[place].advice.clone()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn choosing(answer: &str, choice: &str) -> Opening {
        let mut opening = Opening::default();
        opening.say(answer);
        opening.advise(format!("Choose {choice}."));
        opening.choice = Some(choice.into());
        opening
    }

    #[test]
    fn the_advice_and_the_caveats_outlast_the_rest_of_the_answer() {
        let mut opening = choosing("A. B. C. D.", "x=1");
        opening.caveats = vec!["But E.".into(), "But F.".into()];
        opening.rules = vec!["the goal at 80".into()];
        assert_eq!(opening.paragraph(), "A (with the goal at 80). But E. But F. Choose x=1.");
        assert!(opening.holds("A. But E.") && !opening.holds("A. B."));
        opening.partial = Some("Partial.".into());
        assert_eq!(opening.paragraph(), "Partial. A (with the goal at 80). But E. Choose x=1.");
    }

    #[test]
    fn what_a_summary_has_said_is_not_said_again() {
        let [main, other] = [choosing("A. B.", "x=1"), choosing("B. C.", "y=2")];
        let said = &summary(&[&main, &other])[0];
        assert_eq!(main.paragraph_after(said), "");
        assert_eq!(other.paragraph_after(said), "B. C. Choose y=2.");
        assert_eq!(choosing("A.", "z=3").paragraph_after(said), "Choose z=3.");
    }

    #[test]
    fn a_summary_gives_no_advice_that_one_of_its_studies_is_against() {
        let main = choosing("A. B.", "x=1");
        assert_eq!(
            summary(&[&main, &choosing("C. D.", "x=1")]),
            ["A. B. Choose x=1.", "The other studies add this. C."]
        );
        let mut plain = Opening::default();
        plain.say("E.");
        assert_eq!(summary(&[&plain, &main]), ["E. A. Choose x=1."]);
        let [some, others] = ["between x, ", "between y, "].map(|play| {
            let mut opening = choosing("", "x=1");
            opening.state(Statement { play: play.into(), finding: "C".into() });
            opening
        });
        assert_eq!(summary(&[&some, &others]), ["Between x, C. Choose x=1."]);
        assert_eq!(line(&[&main, &choosing("C.", "y=2")]), "A. Choose x=1.");
        assert!(summary(&[&main, &choosing("C.", "x=2")])[0].contains("not all choose alike"));
    }
}

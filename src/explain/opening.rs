//! The few sentences that a study's findings open with: the answer, and what to do about it.

use super::words::first_sentence;
use crate::input::names::some_of;

const MOST_SENTENCES: usize = 4;
const MOST_RULES: usize = 8;

/// Each part is one sentence. What does not fit is left out, so the details must hold it too.
#[derive(Debug, Clone, Default)]
pub struct Opening {
    /// That the study was interrupted.
    pub partial: Option<String>,
    /// The most important first.
    answer: Vec<String>,
    /// How far the answer can be trusted, the most important first.
    pub caveats: Vec<String>,
    pub advice: Option<String>,
    /// What comes of the advice.
    pub outlook: Option<String>,
    /// The rules that differ from the game's defaults, by their titles.
    pub rules: Vec<String>,
    /// The variant that the advice is to play, as it is typed.
    pub choice: Option<String>,
}

impl Opening {
    /// Adds one sentence or more to the answer.
    pub fn say(&mut self, text: impl AsRef<str>) {
        let mut rest = text.as_ref().trim();
        while !rest.is_empty() {
            let sentence = first_sentence(rest);
            self.answer.push(sentence.into());
            rest = rest[sentence.len()..].trim_start();
        }
    }

    /// Takes the place of any advice so far.
    pub fn advise(&mut self, sentence: impl Into<String>) {
        self.advice = Some(sentence.into());
        self.outlook = None;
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
    pub fn lead(&self) -> Option<String> {
        let first = self.answer.first()?;
        Some(format!("{}{}.", first.strip_suffix('.').unwrap_or(first), self.setting()))
    }

    fn outlook(&self) -> Option<&String> {
        self.outlook.as_ref().filter(|_| self.partial.is_none())
    }

    /// The parts of the answer and the caveats that fit. Only the first sentence comes before a caveat.
    fn shown(&self) -> (&[String], &[String]) {
        let room =
            MOST_SENTENCES - self.partial.iter().chain(&self.advice).chain(self.outlook()).count();
        let caveats = self.caveats.len().min(room - 1);
        (&self.answer[..self.answer.len().min(room - caveats)], &self.caveats[..caveats])
    }

    /// All but the advice.
    pub fn findings(&self) -> Vec<String> {
        let (answer, caveats) = self.shown();
        let rest = answer.iter().skip(1).chain(caveats).cloned();
        self.partial.iter().cloned().chain(self.lead()).chain(rest).collect()
    }

    /// It is empty if there is no answer.
    pub fn paragraph(&self) -> String {
        Vec::from_iter(
            self.findings().into_iter().chain(self.advice.iter().chain(self.outlook()).cloned()),
        )
        .join(" ")
    }

    /// Whether every sentence of this text is in the paragraph.
    pub fn holds(&self, text: &str) -> bool {
        let (answer, caveats) = self.shown();
        let mut asked = Self::default();
        asked.say(text);
        let shown = answer.iter().chain(caveats).chain(&self.advice).chain(self.outlook());
        asked.answer.iter().all(|sentence| shown.clone().any(|said| said == sentence))
    }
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
        for sentence in other.lead().into_iter().chain(other.caveats.first().cloned()) {
            if !answer.iter().chain(&rest).any(|said| repeats(&sentence, said)) {
                if place == adviser { &mut answer } else { &mut rest }.push(sentence);
            }
        }
    }
    answer.extend(advice);
    if !rest.is_empty() {
        rest.insert(0, "The other studies add this.".into());
    }
    [answer, rest].iter().filter(|part| !part.is_empty()).map(|part| part.join(" ")).collect()
}

/// The very same finding between other players adds nothing.
fn repeats(sentence: &str, said: &str) -> bool {
    let [finding, known] = [sentence, said].map(|text| text.split_once(", ").map(|(_, rest)| rest));
    sentence == said || (sentence.starts_with("Between ") && finding.is_some() && finding == known)
}

/// The answer and the advice of several studies, for an index.
pub fn line(openings: &[&Opening]) -> String {
    let lead = openings.first().and_then(|main| main.lead());
    Vec::from_iter(lead.into_iter().chain(advice(openings).1)).join(" ")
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
    fn a_summary_gives_no_advice_that_one_of_its_studies_is_against() {
        let main = choosing("A. B.", "x=1");
        assert_eq!(
            summary(&[&main, &choosing("C. D.", "x=1")]),
            ["A. B. Choose x=1.", "The other studies add this. C."]
        );
        let mut plain = Opening::default();
        plain.say("E.");
        assert_eq!(summary(&[&plain, &main]), ["E. A. Choose x=1."]);
        let [some, others] = ["Between x, C.", "Between y, C."].map(|said| choosing(said, "x=1"));
        assert_eq!(summary(&[&some, &others]), ["Between x, C. Choose x=1."]);
        assert_eq!(line(&[&main, &choosing("C.", "y=2")]), "A. Choose x=1.");
        assert!(summary(&[&main, &choosing("C.", "x=2")])[0].contains("not all choose alike"));
    }
}

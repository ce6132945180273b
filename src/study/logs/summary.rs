//! What some plays show by themselves.

use crate::logs::{Figure, Play};
use crate::stats::{Confidence, Estimate, few};

/// An edge that looks smaller is taken to be this large, in working out how many plays would show it.
const EDGE_WORTH_SHOWING: f64 = 0.1;
/// The normal quantile of four chances in five.
const POWER: f64 = 0.842;

pub struct Measured {
    pub figure: Figure,
    /// The plays that give it.
    pub plays: usize,
    pub value: f64,
    /// `None` from too few plays.
    pub estimate: Option<Estimate>,
    /// What a seat, faction or team would have in a fair game.
    pub even: Option<f64>,
    /// How many such figures must hold at once.
    rivals: usize,
}

/// One person who had a seat, faction or team far more often than the others, and did not do as they did.
pub struct Regular {
    pub name: String,
    pub plays: usize,
}

impl Measured {
    pub fn all(plays: &[&Play], is_cooperative: bool, confidence: Confidence) -> Vec<Self> {
        let figures = Figure::all_in(plays, is_cooperative);
        // Of two seats, teams or factions, one's edge decides the other's.
        let free = |is_kind: fn(&Figure) -> bool| match figures
            .iter()
            .filter(|figure| is_kind(figure))
            .count()
        {
            2 => 1,
            count => count,
        };
        let rivals = free(|figure| matches!(figure, Figure::SeatShare(_)))
            + free(|figure| matches!(figure, Figure::FactionShare(_)))
            + free(|figure| matches!(figure, Figure::TeamWinRate(_)));
        figures.iter().filter_map(|figure| Self::of(figure, plays, rivals, confidence)).collect()
    }

    pub fn of(
        figure: &Figure,
        plays: &[&Play],
        rivals: usize,
        confidence: Confidence,
    ) -> Option<Self> {
        let (given, values): (Vec<&Play>, Vec<f64>) =
            plays.iter().filter_map(|&play| Some((play, figure.of(play)?))).unzip();
        let count = values.len() as f64;
        let even =
            given.iter().map(|play| figure.even(play)).sum::<Option<f64>>().map(|sum| sum / count);
        let estimate = match figure {
            _ if even.is_some() => few::share(&values, confidence.shared_by(rivals)),
            _ if figure.is_a_part() => few::share(&values, confidence),
            Figure::MeanScore | Figure::WinningScore | Figure::Margin => {
                few::mean(&values, confidence)
            }
            _ => few::mean(&values, confidence).map(|mean| mean.clamped(0.0, f64::INFINITY)),
        };
        let value = values.iter().sum::<f64>() / count;
        (!values.is_empty()).then(|| Self {
            figure: figure.clone(),
            plays: values.len(),
            value,
            estimate,
            even,
            rivals,
        })
    }

    pub fn edge(&self) -> Option<Estimate> {
        Some(self.estimate?.plus(-self.even?))
    }

    pub fn has_an_edge(&self) -> bool {
        self.edge().is_some_and(|edge| edge.size().low > 0.0)
    }

    /// How far its edge is on the way to being shown, which it is from 1 on. Of two alike, the one ahead counts.
    pub fn evidence(&self) -> f64 {
        self.edge().map_or(0.0, |edge| match edge.value {
            0.0.. => edge.value / (edge.value - edge.low).max(1e-12) + 1e-6,
            _ => -edge.value / (edge.high - edge.value).max(1e-12),
        })
    }

    /// An edge, and about how many more such plays would show it four times in five. `None` if that is settled.
    pub fn plays_to_settle(&self, confidence: Confidence) -> Option<(f64, u64)> {
        let (edge, even) = self
            .edge()
            .zip(self.even)
            .filter(|(edge, _)| !self.has_an_edge() && edge.reach() > EDGE_WORTH_SHOWING)?;
        let size = edge.value.abs().clamp(EDGE_WORTH_SHOWING, 2.5 * EDGE_WORTH_SHOWING);
        let z = confidence.shared_by(self.rivals).z() + POWER;
        // The second term is for the steps in which wins come.
        let needed = z * z * even * (1.0 - even) / (size * size) + 1.0 / size;
        Some((size, (libm::ceil((needed - self.plays as f64) / 5.0) as u64 * 5).max(5)))
    }

    /// The person whose skill could explain the edge: without their plays in it, it is halved or gone.
    pub fn regular(&self, plays: &[&Play]) -> Option<Regular> {
        let edge = self.edge().filter(|edge| edge.value.abs() >= EDGE_WORTH_SHOWING / 2.0)?.value;
        let given = Vec::from_iter(plays.iter().filter(|play| self.figure.of(play).is_some()));
        // For each person: their plays, those in which they held it, and how far from even they came out elsewhere.
        let mut people = std::collections::BTreeMap::<String, (String, usize, usize, f64)>::new();
        for play in &given {
            let lead = self.figure.of(play)? - self.figure.even(play)?;
            for (one, name) in
                play.participants.iter().filter_map(|one| Some((one, one.name.as_ref()?)))
            {
                let person = people.entry(name.to_lowercase()).or_insert((name.clone(), 0, 0, 0.0));
                let holds = self.figure.is_held_by(one);
                (person.1, person.2) = (person.1 + 1, person.2 + usize::from(holds));
                person.3 += if holds { lead } else { 0.0 };
            }
        }
        let even = self.even?;
        let explains = |&(_, played, held, lead): &(String, usize, usize, f64)| {
            let others = (edge * given.len() as f64 - lead) / (given.len() - held).max(1) as f64;
            // Two standard deviations more often than if the seats were drawn by lot.
            let excess = held as f64 - even * played as f64;
            let is_usual = 3 * held >= given.len()
                && excess >= 2.0 * (played as f64 * even * (1.0 - even)).sqrt();
            is_usual && held >= 4 && (others / edge <= 0.5 || 5 * held >= 4 * given.len())
        };
        let (name, _, plays, _) =
            people.into_values().filter(explains).max_by_key(|person| person.2)?;
        Some(Regular { name, plays })
    }
}

/// A figure that differs between two groups of plays beyond chance.
pub struct GroupDifference {
    pub figure: Figure,
    /// The earlier group, and the later, each with its figure.
    pub groups: [(usize, f64); 2],
    /// The difference over the arm of its interval.
    evidence: f64,
}

/// The clearest first. All hold at once.
pub fn differences(
    figures: &[Figure],
    groups: &[Vec<&Play>],
    confidence: Confidence,
) -> Vec<GroupDifference> {
    let pairs = (0..groups.len()).flat_map(|later| (0..later).map(move |earlier| [earlier, later]));
    let confidence = confidence.shared_by(figures.len() * pairs.clone().count());
    let clearest = |figure: &Figure| {
        let estimates =
            Vec::from_iter(groups.iter().map(|plays| Measured::of(figure, plays, 1, confidence)));
        let differs = |pair: [usize; 2]| {
            let [earlier, later] = pair.map(|group| estimates[group].as_ref());
            // Among tables of different sizes it is the edges that can be compared.
            let [a, b] = [earlier?, later?].map(|measured| measured.edge().or(measured.estimate));
            let difference = few::difference(a?, b?).size();
            let groups = [(pair[0], earlier?.value), (pair[1], later?.value)];
            let evidence = difference.value / (difference.value - difference.low).max(1e-12);
            (difference.low > 0.0).then(|| GroupDifference {
                figure: figure.clone(),
                groups,
                evidence,
            })
        };
        pairs.clone().filter_map(differs).max_by(|a, b| a.evidence.total_cmp(&b.evidence))
    };
    let mut all = Vec::from_iter(figures.iter().filter_map(clearest));
    all.sort_by(|a, b| b.evidence.total_cmp(&a.evidence));
    all
}

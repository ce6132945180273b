//! A trained player, or a training that is under way, as a file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::adam::Moments;
use super::plans::Practised;
use super::training::{Course, Training};
use crate::error::{Error, Result};
use crate::game::Key;
use crate::input::names::quote;
use crate::players::learned::{Layer, Network, Row};
use crate::stored::{Obstacle, Overwrite, envelope};

const PLAYER: &str = "learned player";
const TRAINING: &str = "training";

/// Rises with any release in which the same weights would choose otherwise.
pub const NETWORK: u32 = 1;

/// That of the files which are written. Those of 2 may have weights for afterstates and for more of a seat's memory.
const NETWORK_FILE: u32 = 2;

/// Far beyond any that is learned, and small enough that no sum overflows.
const LARGEST_WEIGHT: f32 = 1e6;

/// What tells one game's rules from another's.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    /// Equal where they are written alike.
    #[serde(rename = "fingerprint")]
    pub of_text: String,
    /// Equal where they differ only in comments and spacing. A saved player need not have it.
    #[serde(default, rename = "fingerprint_of_code")]
    pub of_code: String,
}

impl Fingerprint {
    pub fn fits(&self, other: &Self) -> bool {
        self.of_text == other.of_text || self.of_code == other.of_code
    }
}

/// What a player was trained for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// The game's name or path, as it was typed.
    pub game: String,
    #[serde(flatten)]
    pub fingerprint: Fingerprint,
    /// Those that are not the defaults, as `KEY=VALUE`.
    pub rules: Vec<String>,
    pub seed: u32,
}

#[derive(Clone, PartialEq)]
pub struct Trained {
    pub origin: Origin,
    pub network: Arc<Network>,
    /// A payoff is the network's value times this.
    pub scale: f64,
    /// Those that it was trained on, with those of any player that it went on from.
    pub games: u64,
    /// Whether its training ended early, as a longer one would have gained nothing.
    pub has_levelled_off: bool,
    /// The plans that it practised, the best first.
    pub plans: Vec<Practised>,
}

#[derive(Serialize, Deserialize)]
struct PlayerFile {
    network: u32,
    #[serde(flatten)]
    origin: Origin,
    scale: f64,
    games: u64,
    #[serde(default)]
    has_levelled_off: bool,
    #[serde(default)]
    plans: Vec<Practised>,
    #[serde(flatten)]
    weights: NetworkFile,
}

#[derive(Serialize, Deserialize)]
struct NetworkFile {
    #[serde(rename = "sharpness")]
    inverse_temperature: f32,
    layers: [LayerFile; 4],
}

#[derive(Serialize, Deserialize)]
struct LayerFile {
    /// Each with its number of levels.
    features: Vec<(Key, usize)>,
    /// Row after row, as 32-bit floats with the lowest byte first, in Base64.
    weights: String,
}

#[derive(Serialize, Deserialize)]
struct TrainingFile {
    course: Course,
    weights: NetworkFile,
    earlier: Vec<NetworkFile>,
    magnet: Option<NetworkFile>,
    fallback: Option<NetworkFile>,
    mean: Option<NetworkFile>,
    /// For each layer, each feature's `filled` and rows.
    moments: [Vec<(f32, String)>; 4],
}

fn to_text<const WIDTH: usize>(rows: &[Row<WIDTH>]) -> String {
    BASE64_STANDARD
        .encode(Vec::from_iter(rows.iter().flat_map(|row| row.0).flat_map(f32::to_le_bytes)))
}

fn to_rows<const WIDTH: usize>(text: &str, largest: f32) -> Option<Vec<Row<WIDTH>>> {
    let bytes = BASE64_STANDARD.decode(text).ok()?;
    let weights = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes));
    let is_sound = bytes.len().is_multiple_of(4 * WIDTH)
        && weights.iter().all(|weight| weight.abs() <= largest);
    is_sound.then(|| weights.as_chunks().0.iter().copied().map(Row).collect())
}

impl LayerFile {
    fn of<const WIDTH: usize>(layer: &Layer<WIDTH>) -> Self {
        let features = layer.each_feature().map(|(key, rows)| (key, rows.len())).collect();
        let rows = Vec::from_iter(layer.each_feature().flat_map(|(_, rows)| rows).copied());
        Self { features, weights: to_text(&rows) }
    }

    fn layer<const WIDTH: usize>(&self) -> Option<Layer<WIDTH>> {
        let (rows, mut layer) = (to_rows(&self.weights, LARGEST_WEIGHT)?, Layer::default());
        let mut left = &rows[..];
        for &(key, levels) in &self.features {
            layer.insert(key, left.split_off(..levels)?)?;
        }
        left.is_empty().then_some(layer)
    }
}

impl NetworkFile {
    fn of(Network { view, hidden, heads, links, inverse_temperature }: &Network) -> Self {
        let layers = [
            LayerFile::of(view),
            LayerFile::of(hidden),
            LayerFile::of(heads),
            LayerFile::of(links),
        ];
        Self { inverse_temperature: *inverse_temperature, layers }
    }

    fn network(&self) -> Option<Arc<Network>> {
        let Self { inverse_temperature, layers: [view, hidden, heads, links] } = self;
        let network = Network {
            view: view.layer()?,
            hidden: hidden.layer()?,
            heads: heads.layer()?,
            links: links.layer()?,
            inverse_temperature: *inverse_temperature,
        };
        (network.is_whole() && (0.0..=100.0).contains(inverse_temperature)).then(|| network.into())
    }
}

impl Trained {
    /// What is in the way of saving a player there.
    pub fn obstacle(path: &Path) -> Option<Obstacle> {
        envelope::obstacle(path, PLAYER)
    }

    fn file(&self) -> PlayerFile {
        let Self { origin, network, scale, games, has_levelled_off, plans } = self.clone();
        let weights = NetworkFile::of(&network);
        PlayerFile { network: NETWORK_FILE, origin, scale, games, has_levelled_off, plans, weights }
    }

    pub fn write(&self, path: &Path, overwrite: Overwrite) -> Result<PathBuf> {
        envelope::save(path, PLAYER, &self.file(), overwrite)
    }

    /// What [`Self::write`] writes.
    pub fn bytes(&self) -> Vec<u8> {
        envelope::sealed(PLAYER, &self.file())
    }

    /// Tells the player in a file from others, without reading it whole. `None` if the file has none.
    pub fn checksum_in(path: &Path) -> Option<u32> {
        envelope::checksum(path, PLAYER)
    }

    /// `None` if there is no such file.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let Some(file) = envelope::read::<Json>(path, PLAYER)? else { return Ok(None) };
        let refusal = |flaw: &str| {
            Error::input(format!("{} {flaw}", quote(&path.to_string_lossy())))
                .fix("`playtest train GAME --save FILE` makes a new one.")
        };
        if file["network"].as_u64().is_some_and(|network| network > NETWORK_FILE.into()) {
            return Err(refusal("needs a newer `playtest`"));
        }
        let file = PlayerFile::deserialize(file).map_err(|_| refusal("is damaged"))?;
        let network = file
            .weights
            .network()
            .filter(|_| file.scale > 0.0)
            .ok_or_else(|| refusal("is damaged"))?;
        let PlayerFile { origin, scale, games, has_levelled_off, plans, .. } = file;
        Ok(Some(Self { origin, network, scale, games, has_levelled_off, plans }))
    }

    /// Equal for equal weights.
    pub fn checksum(&self) -> u32 {
        crc32fast::hash(
            NetworkFile::of(&self.network).layers.map(|layer| layer.weights).concat().as_bytes(),
        )
    }
}

fn moments_to_text<const WIDTH: usize>(
    moments: &Moments<WIDTH>,
    layer: &Layer<WIDTH>,
) -> Vec<(f32, String)> {
    let rows = layer.features.iter().map(|levels| levels.rows());
    let rows = rows.filter(|rows| rows.end <= moments.rows.len());
    rows.map(|rows| (moments.filled[rows.start], to_text(moments.rows[rows].as_flattened())))
        .collect()
}

fn to_moments<const WIDTH: usize>(
    stored: &[(f32, String)],
    layer: &Layer<WIDTH>,
) -> Option<Moments<WIDTH>> {
    let mut moments = Moments::default();
    moments.fit(layer);
    for (levels, (filled, text)) in layer.features.iter().zip(stored) {
        let rows = to_rows(text, f32::MAX).filter(|rows| rows.len() == 2 * levels.rows().len())?;
        moments.rows[levels.rows()].as_flattened_mut().copy_from_slice(&rows);
        moments.filled[levels.rows().start] = *filled;
    }
    Some(moments)
}

impl Training {
    pub fn write(&self, path: &Path) -> Result<PathBuf> {
        let moments = [
            moments_to_text(&self.of_view, &self.network.view),
            moments_to_text(&self.of_hidden, &self.network.hidden),
            moments_to_text(&self.of_heads, &self.network.heads),
            moments_to_text(&self.of_links, &self.network.links),
        ];
        envelope::write(
            path,
            TRAINING,
            &TrainingFile {
                course: self.course.clone(),
                weights: NetworkFile::of(&self.network),
                earlier: self.earlier.iter().map(|network| NetworkFile::of(network)).collect(),
                magnet: self.magnet.as_deref().map(NetworkFile::of),
                fallback: self.fallback.as_deref().map(NetworkFile::of),
                mean: self.mean.as_deref().map(NetworkFile::of),
                moments,
            },
        )
    }

    /// `None` unless the file is there and whole.
    pub fn read(path: &Path) -> Option<Self> {
        let TrainingFile { course, weights, earlier, magnet, fallback, mean, moments } =
            envelope::read(path, TRAINING).ok()??;
        let network = weights.network()?;
        let if_any =
            |file: Option<NetworkFile>| file.map_or(Some(None), |file| file.network().map(Some));
        Some(Self {
            course,
            earlier: earlier.iter().map(NetworkFile::network).collect::<Option<_>>()?,
            magnet: if_any(magnet)?,
            fallback: if_any(fallback)?,
            mean: if_any(mean)?,
            of_view: to_moments(&moments[0], &network.view)?,
            of_hidden: to_moments(&moments[1], &network.hidden)?,
            of_heads: to_moments(&moments[2], &network.heads)?,
            of_links: to_moments(&moments[3], &network.links)?,
            network,
        })
    }
}

//! The values of the table model. Lengths are in diameters of a disc.

use std::sync::LazyLock;

use crate::game::{Chance, Settings};

const DISC_MM: f64 = 28.0;

/// Of the circle, which is 45 cm across.
pub const RADIUS: f32 = 225.0 / DISC_MM as f32;

/// A tower's field grows with its height up to this.
const MAX_HEIGHT: usize = 4;

pub const DIRECTIONS: u32 = 1000;

static COMPASS: LazyLock<Vec<Spot>> = LazyLock::new(|| {
    let towards =
        |step| libm::sincos(std::f64::consts::TAU * f64::from(step) / f64::from(DIRECTIONS));
    (0..DIRECTIONS).map(towards).map(|(y, x)| Spot { x: x as f32, y: y as f32 }).collect()
});

/// A point, measured from the red disc; or a step from one point to another.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Spot {
    pub x: f32,
    pub y: f32,
}

impl Spot {
    /// A step of length 1, in one of the [`DIRECTIONS`].
    #[inline]
    pub fn heading(direction: u32) -> Self {
        COMPASS[direction as usize]
    }

    #[inline]
    pub fn moved(self, heading: Spot, distance: f32) -> Self {
        Self { x: self.x + heading.x * distance, y: self.y + heading.y * distance }
    }

    #[inline]
    pub fn distance(self, other: Spot) -> f32 {
        other.moved(self, -1.0).radius()
    }

    #[inline]
    pub fn radius(self) -> f32 {
        self.squared().sqrt()
    }

    #[inline]
    pub fn squared(self) -> f32 {
        self.x * self.x + self.y * self.y
    }

    /// A step of length 1, or none if the two are one point.
    pub fn towards(self, other: Spot) -> Spot {
        Spot::default().moved(other.moved(self, -1.0), 1.0 / self.distance(other).max(1e-6))
    }

    /// Off by a normal error on each axis (Box and Muller).
    pub fn scattered(self, spread: f32, chance: &mut impl Chance) -> Self {
        let error = (-2.0 * libm::logf((1.0 - chance.uniform()) as f32)).sqrt();
        self.moved(Self::heading(chance.below(DIRECTIONS)), spread * error)
    }
}

/// What a base's own leaners do when a disc snaps to it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum OnSnap {
    Shaken,
    Fall,
    Stay,
}

#[derive(Debug, Clone)]
pub struct Model {
    snap: [f32; MAX_HEIGHT + 1],
    lean: [f32; MAX_HEIGHT + 1],
    pub tolerance: f32,
    pub reach: f32,
    pub scatter: f32,
    pub flip_chance: f32,
    pub hold_chance: f32,
    separation_chance: f32,
    pub on_snap: OnSnap,
    pub faultless: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Hand {
    pub noise: f32,
    pub fumble_chance: f32,
    /// What a held disc does to leaners, as a part of what a landing one does.
    pub tremor: f32,
}

impl Model {
    pub fn new(rules: &Settings) -> Self {
        let by_height = |name, power| {
            std::array::from_fn(|height| {
                (rules.decimal(name) * libm::pow(height as f64, power)) as f32
            })
        };
        let value = |name| rules.decimal(name) as f32;
        Self {
            snap: by_height("snap_distance", 0.17),
            lean: by_height("lean_distance", 0.25),
            tolerance: (rules.decimal("tolerance") / DISC_MM) as f32,
            reach: value("reach"),
            scatter: value("scatter"),
            flip_chance: value("flip_chance"),
            hold_chance: value("hold_chance"),
            separation_chance: value("separation_chance"),
            on_snap: match rules.word("leaners_on_snap") {
                "shaken" => OnSnap::Shaken,
                "fall" => OnSnap::Fall,
                _ => OnSnap::Stay,
            },
            faultless: rules.flag("faultless"),
        }
    }

    /// Centre to centre, for a pile of this many discs.
    #[inline]
    pub fn snap(&self, discs: u8) -> f32 {
        self.snap[usize::from(discs).min(MAX_HEIGHT)]
    }

    /// The farthest that any two pieces snap together from.
    #[inline]
    pub fn widest_snap(&self) -> f32 {
        self.snap[MAX_HEIGHT]
    }

    #[inline]
    pub fn lean(&self, discs: u8) -> f32 {
        self.lean[usize::from(discs).min(MAX_HEIGHT)]
    }

    /// How far a base slides when a disc is held `excess` too near it.
    pub fn slide(&self, excess: f32, discs: u8) -> f32 {
        20.0 * excess / f32::from(discs.min(MAX_HEIGHT as u8))
    }

    /// How far from its base a converted leaner lands.
    pub fn conversion(&self, discs: u8) -> f32 {
        self.snap(discs) + 0.5
    }

    /// The chance that a disc landing this far from a leaner topples it.
    #[inline]
    pub fn topple_chance(&self, distance: f32) -> f32 {
        ((self.reach - distance) / (self.reach - 1.0)).clamp(0.0, 1.0)
    }

    pub fn separation_chance(&self, discs: u8) -> f32 {
        self.separation_chance * f32::from(discs.min(5))
    }
}

impl Hand {
    pub fn new(name: &str, rules: &Settings) -> Self {
        let (noise_mm, fumble_chance) = match name {
            "novice" => (3.0, 0.10),
            "club" => (1.8, 0.04),
            _ => (1.0, 0.01),
        };
        let noise_mm = noise_mm * rules.decimal("noise_scale");
        Self {
            noise: (noise_mm / DISC_MM) as f32,
            fumble_chance: (fumble_chance * rules.decimal("fumble_scale")) as f32,
            tremor: (noise_mm / rules.decimal("tolerance")).min(1.0) as f32,
        }
    }
}

//! Refuses a game tree that is too large, without walking it.

use super::step::MAX_STEPS;
use super::step::too_large;
use super::step::{Listing, Node, Stepper};
use crate::error::Result;
use crate::game::{Chance, Playable, Sampler};
use crate::players::Strategy;
use crate::solve::Limits;

/// The nodes of each depth that stand for all of them.
const SAMPLE: usize = 200;

/// Once a part of the sample has this many children, it stands for the rest.
const ENOUGH_CHILDREN: f64 = 2000.0;

/// Estimates the steps of the whole tree as Knuth does, but from a sample of each depth in place of
/// one path. The sample is the same every time.
pub fn check<G: Playable, S: Strategy<G>>(listing: &Listing<G, S>, limits: &Limits) -> Result<()> {
    let Listing { game, max_turns, .. } = *listing;
    let mut stepper = Stepper::rough(listing);
    let mut rng = Sampler::new(0);
    let mut sample = vec![Node::start(game)];
    sample.retain(|start| !start.is_last(game, max_turns));
    // Of the whole tree: the nodes at this depth that play goes on from, and the steps up to it.
    let (mut width, mut steps) = (1.0, 0.0);
    while !sample.is_empty() {
        let mut next = Vec::new();
        let (mut children, mut visited, mut going_on) = (0.0, 0, 0);
        for (done, node) in (1..).zip(&sample) {
            limits.allow(0)?;
            children += stepper.step(node, |child, _| {
                visited += 1;
                if child.is_last(game, max_turns) {
                    return;
                }
                going_on += 1;
                if next.len() < SAMPLE {
                    next.push(child);
                } else if let Some(kept) = next.get_mut(rng.below(going_on) as usize) {
                    *kept = child;
                }
            })?;
            let is_known = children >= ENOUGH_CHILDREN || done == sample.len();
            if is_known && steps + width * children / done as f64 > MAX_STEPS as f64 {
                return Err(too_large());
            }
        }
        let born = width * children / sample.len() as f64;
        steps += born;
        width = born * f64::from(going_on) / f64::from(visited);
        sample = next;
    }
    Ok(())
}

//! Trainings that are done ahead of a batch, so that a cluster can take several at once.

use std::sync::Arc;

use super::Executor;
use crate::catalogue::{Needed, Variant};
use crate::error::Result;
use crate::learn::Trained;

impl Executor<'_> {
    /// The training behind the variant's first player, who is a learned one.
    pub fn trained(&self, variant: &Variant) -> Result<Arc<Trained>> {
        let trained = self.entry(variant)?.trained(variant, 0, &self.limits)?;
        Ok(trained.expect("the player is a learned one"))
    }

    /// False if every rotation is the same. A learned player draws its moves by their odds, which is
    /// known without training it.
    pub fn uses_chance(&self, variant: &Variant) -> Result<bool> {
        Ok(variant.is_learned() || self.seat(variant)?.uses_chance())
    }

    /// With a cluster, leaves every learned player of these variants in its shared folder. Trainings
    /// that do not wait for each other go to it as tasks, and a lone one stays here.
    pub fn train_on_cluster(&self, variants: &[Variant]) -> Result<()> {
        let Some((cluster, journal)) = self.plan.cluster.as_ref().zip(self.plan.journal.as_ref())
        else {
            return Ok(());
        };
        let mut all: Vec<(&Variant, Needed)> = Vec::new();
        for variant in variants {
            for needed in self.entry(variant)?.trainings(variant, &self.limits)? {
                if all.iter().all(|(_, other)| other.problem != needed.problem) {
                    all.push((variant, needed));
                }
            }
        }
        all.sort_by_key(|(_, needed)| needed.stage);
        for stage in all.chunk_by(|one, other| one.1.stage == other.1.stage) {
            let missing = Vec::from_iter(stage.iter().filter(|(_, needed)| !needed.is_done));
            if missing.len() > 1 {
                cluster.train(self, &missing, journal)?;
            }
            for (variant, needed) in stage {
                self.entry(variant)?.train_for(variant, needed.role, &self.limits)?;
            }
        }
        Ok(())
    }
}

//! What a job's state and reason mean, by Slurm's pages on job state codes and job reason codes.
//!
//! The reasons are in its `job_state_reason.c`. For some, `squeue` prints a sentence in their place.

/// The states in which a job has ended for good.
const ENDED: [&str; 9] = [
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "TIMEOUT",
];
/// The states of a failed job that say nothing against the job itself.
const CUT_SHORT: [&str; 3] = ["NODE_FAIL", "PREEMPTED", "TIMEOUT"];
const HELD: [&str; 3] = ["REQUEUE_HOLD", "RESV_DEL_HOLD", "SPECIAL_EXIT"];

/// Parts of the reasons that no waiting removes: the job asks for more than one job may have, or
/// for what its owner may not.
const HOPELESS: [&str; 12] = [
    "PerJob",
    "PerNode",
    "QOSMin",
    "MaxMemPerLimit",
    "PartitionTimeLimit",
    "PartitionConfig",
    "BadConstraints",
    "InvalidQOS",
    "NotAllowed",
    "permitted to use this partition",
    "DependencyNeverSatisfied",
    "JobHeldAdmin",
];
/// The reasons of a queue that is working.
const ORDINARY: [&str; 8] =
    ["", "None", "Priority", "Resources", "BeginTime", "Prolog", "Cleaning", "JobArrayTaskLimit"];

#[derive(Debug)]
pub struct Status {
    pub state: String,
    pub reason: String,
}

impl Status {
    pub fn has_ended(&self) -> bool {
        ENDED.contains(&&*self.state)
    }

    pub fn was_cut_short(&self) -> bool {
        CUT_SHORT.contains(&&*self.state)
    }

    fn is_pending(&self) -> bool {
        self.state == "PENDING"
    }

    /// A launch or a prolog has failed, and Slurm will keep the job until somebody releases it.
    pub fn is_held_after_failure(&self) -> bool {
        let says_so = self.reason.to_lowercase().contains("requeue");
        HELD.contains(&&*self.state) || (self.is_pending() && says_so)
    }

    /// A budget of time counts past jobs too, so it does not come back as others end.
    ///
    /// With no accounting, the main scheduler of Slurm 23.11 marks valid jobs `InvalidAccount` until
    /// the backfill scheduler starts them. So that reason counts only where accounts are enforced.
    pub fn can_never_start(&self, enforces_accounts: bool) -> bool {
        let has = |part: &str| self.reason.contains(part);
        let is_spent = has("GrpWall") || (has("Grp") && has("Minutes") && !has("RunMinutes"));
        let has_no_account = enforces_accounts && has("InvalidAccount");
        self.is_pending() && (is_spent || has_no_account || HOPELESS.into_iter().any(has))
    }

    /// Whether it waits for something other than its turn. That may pass, or may not.
    pub fn is_blocked(&self) -> bool {
        self.is_pending() && !ORDINARY.contains(&&*self.reason)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn status(state: &str, reason: &str) -> Status {
        Status { state: state.into(), reason: reason.into() }
    }

    #[test]
    fn a_task_that_is_being_cleaned_up_or_requeued_has_not_ended() {
        let ended = |state| status(state, "None").has_ended();
        assert_eq!(["COMPLETING", "REQUEUED", "TIMEOUT"].map(ended), [false, false, true]);
    }

    #[test]
    fn a_limit_on_one_job_never_passes_and_one_on_running_jobs_may() {
        let is_hopeless = |reason| status("PENDING", reason).can_never_start(false);
        for reason in [
            "QOSMaxWallDurationPerJobLimit",
            "AssocMaxCpuPerNode",
            "AssocGrpCPUMinutesLimit",
            "QOSGrpWallLimit",
            "QOSMinCpuNotSatisfied",
            "QOSNotAllowed",
            "Job's QOS not permitted to use this partition (long allows high not normal)",
            "uid 1000 not in group permitted to use this partition (long). groups allowed: staff",
        ] {
            assert!(is_hopeless(reason), "{reason}");
        }
        for reason in [
            "QOSMaxJobsPerUserLimit",
            "AssocGrpCpuLimit",
            "AssocGrpCPURunMinutesLimit",
            "MaxCpuRunMinsPerUser",
            "PartitionDown",
            "PartitionNodeLimit",
            "ReqNodeNotAvail, Reserved for maintenance",
            "InvalidAccount",
        ] {
            assert!(!is_hopeless(reason) && status("PENDING", reason).is_blocked(), "{reason}");
        }
        assert!(!status("PENDING", "Resources").is_blocked());
    }
}

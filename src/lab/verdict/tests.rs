use super::Reason::*;
use super::Verdict::*;
use super::*;

/// A share in percent, known to a point either way.
fn share(percent: u32) -> Option<Estimate> {
    let value = f64::from(percent) / 100.0;
    Some(Estimate { value, low: value - 0.01, high: value + 0.01 })
}

/// The evidence on a card with a price, which a tenth of the players take.
fn worth(percent: u32) -> Evidence {
    Evidence { worth: share(percent), appeal: share(10), ..Evidence::default() }
}

#[test]
fn each_kind_of_evidence_gives_its_verdict() {
    let free = |forced| Evidence { is_free: true, forced_alone: share(forced), ..worth(49) };
    let doubted = |percent, doubt| Evidence { doubt: Some(doubt), ..worth(percent) };
    let shunned = |forced| Evidence { appeal: share(1), forced_alone: forced, ..worth(49) };
    let answer = |all, crowding| {
        let uses =
            share(all).zip(share(crowding)).map(|(worth, crowding)| Uses { worth, crowding });
        Evidence { uses, ..worth(53) }
    };
    let table = [
        (worth(70), TooStrong, None),
        (worth(55), Sound, None),
        (worth(60), Undecided, None),
        (worth(49), Weak, None),
        (Evidence::default(), Undecided, None),
        (Evidence { appeal: share(50), ..worth(49) }, Sound, None),
        (Evidence { appeal: share(50), ..worth(45) }, Undecided, Some(Overrated)),
        (Evidence { appeal: share(50), ..worth(60) }, Undecided, None),
        (Evidence { appeal: share(20), ..worth(49) }, Undecided, Some(SometimesTaken)),
        (shunned(share(40)), Dead, None),
        (shunned(share(50)), Weak, None),
        (shunned(None), Weak, None),
        (Evidence { today: share(70), ..shunned(share(40)) }, Sound, Some(MissedToday)),
        (
            Evidence { unpractised: Some(NotTaught), ..shunned(share(40)) },
            Untested,
            Some(NotTaught),
        ),
        (Evidence { forced: share(70), ..worth(49) }, TooStrong, Some(Overlooked)),
        (Evidence { together: share(70), ..worth(49) }, TooStrong, Some(Substitute)),
        (
            Evidence { together: share(70), is_in_a_combo: true, ..shunned(share(40)) },
            TooStrong,
            Some(Combo),
        ),
        (Evidence { dealt: share(45), ..worth(49) }, Sound, Some(Dealt)),
        (Evidence { dealt: share(30), ..worth(49) }, Weak, Some(Dealt)),
        (free(50), Sound, None),
        (free(49), Undecided, None),
        (free(40), Weak, None),
        (Evidence { appeal: share(1), ..free(48) }, Dead, None),
        (Evidence { rival: share(49), ..free(40) }, Sound, None),
        (Evidence { rival: share(55), ..free(40) }, Weak, None),
        (answer(80, 150), TooStrong, None),
        (answer(80, 60), Sound, None),
        (answer(55, 150), Sound, None),
        (answer(80, 100), Undecided, None),
        (Evidence { staple: Some(MainSource), ..worth(90) }, Staple, Some(MainSource)),
        (Evidence { was_never_offered: true, ..worth(49) }, Untested, Some(NeverOffered)),
        (Evidence { leak: 0.5, ..worth(49) }, Untested, Some(BanDoesNotHold)),
        (Evidence { leak: 0.5, ..worth(70) }, TooStrong, None),
        (Evidence { unpractised: Some(NotTaught), ..worth(49) }, Untested, Some(NotTaught)),
        (Evidence { unpractised: Some(NotTaught), ..worth(55) }, Sound, None),
        (doubted(70, Doubt::Beaten), Undecided, Some(WeakPlayers)),
        (doubted(70, Doubt::NoBetterThanRandom), TooStrong, None),
        (doubted(55, Doubt::NoBetterThanRandom), Undecided, Some(WeakPlayers)),
        (doubted(49, Doubt::NoBetterThanRandom), Untested, Some(WeakPlayers)),
        (
            Evidence { dealt: share(30), ..doubted(49, Doubt::NoBetterThanRandom) },
            Weak,
            Some(Dealt),
        ),
        (Evidence { weaker: share(70), ..worth(86) }, TooStrong, None),
        (Evidence { weaker: share(55), ..worth(86) }, Undecided, Some(MovesWithStrength)),
        (Evidence { weaker: share(55), ..worth(49) }, Undecided, Some(MovesWithStrength)),
    ];
    for (evidence, verdict, reason) in table {
        let judged = evidence.judge(&Thresholds::USUAL, Scale::Share { sides: 2 });
        assert_eq!((judged.verdict, judged.reason), (verdict, reason), "{evidence:?}");
    }
}

#[test]
fn a_wider_interval_never_gives_another_confident_verdict() {
    for (percent, forced, is_free) in (30..80).flat_map(|worth| {
        (30..80).flat_map(move |forced| [(worth, forced, true), (worth, forced, false)])
    }) {
        let evidence = Evidence { forced_alone: share(forced), is_free, ..worth(percent) };
        let widened = evidence.worth.map(|worth| Estimate { low: worth.low - 0.03, ..worth });
        let [narrow, wide] = [evidence.clone(), Evidence { worth: widened, ..evidence }]
            .map(|evidence| evidence.judge(&Thresholds::USUAL, Scale::Share { sides: 2 }).verdict);
        assert!(wide == narrow || wide == Undecided, "{percent} {forced}: {narrow:?} {wide:?}");
    }
}

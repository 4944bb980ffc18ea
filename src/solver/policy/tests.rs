use Action::{Fetch, Finish, HandOver, Sample, Search, Shorten, Tailor, Wait};
use Prospect::{Hopeless, Light, Open, Small};
use Stage::{Attempt, FirstAnswer, FirstTry, LightProof, Proof, Shortening};

use super::*;

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

fn begin(stage: Stage, until: Duration) -> Action {
    Action::Begin { stage, until }
}

fn search(until_millis: u64) -> Action {
    Search { bound: 50, until: ms(until_millis) }
}

/// A call with a bound of 50 that has just begun.
fn call(prospect: Option<Prospect>, limit: Duration) -> CallState {
    CallState { prospect, may_shorten: true, ..CallState::new(limit, 50) }
}

/// 1 s before the last moment to search, at 100 ms. The best solution has 60 moves, and would take this long to prove.
fn after(stage: Stage, prospect: Prospect, proof_millis: u64) -> CallState {
    let mut state = call(Some(prospect), ms(1100) + 60 * REPLAY_TIME_PER_MOVE);
    (state.stage, state.last, state.now) = (Some((stage, ms(100))), Last::Paused(Limit::Time), ms(100));
    state.best = Some(60);
    state.forecast.record(58, 1, ms(proof_millis));
    CallState { may_shorten: false, ..state }
}

/// A call that needs a proof within 10 s, at 1 s. Its next iteration will take this long.
fn proving(iteration_millis: u64) -> CallState {
    let mut state = CallState { stage: Some((Proof, ms(10_000))), now: ms(1000), ..call(None, ms(10_000)) };
    state.forecast.record(50, 1, ms(iteration_millis));
    state
}

fn upgrade(cost_millis: u64, unpaid_millis: Option<u64>) -> Option<Upgrade> {
    Some(Upgrade { cost: ms(cost_millis), speed_up: 100, is_built: false, unpaid: unpaid_millis.map(ms) })
}

#[track_caller]
fn check(state: CallState, expected: Action) {
    assert_eq!(choose(&state), expected, "{state:#?}");
}

#[test]
fn the_first_try_gets_its_share() {
    for (prospect, limit, until) in [
        (Small, ms(1000), ms(600)),
        (Small, Duration::MAX, ms(2000)),
        (Light, ms(1000), ms(30)),
        (Open, ms(10_000), ms(50)),
        (Hopeless, ms(100), ms(1)),
        (Hopeless, ms(1000), ms(2)),
        (Open, ms(0), ms(0)),
    ] {
        check(call(Some(prospect), limit), begin(FirstTry, until));
    }
    check(call(None, Duration::MAX), begin(Proof, Duration::MAX));
    check(CallState { is_exact: true, ..call(None, ms(1000)) }, search(1000));
}

#[test]
fn stages_follow_the_forecast() {
    let (first, last) = (Shortening { is_last: false }, Shortening { is_last: true });
    for (state, expected) in [
        (after(FirstTry, Small, 0), begin(FirstAnswer, ms(130))),
        (after(FirstTry, Hopeless, 0), begin(FirstAnswer, ms(100))),
        (after(FirstAnswer, Small, 5000), begin(Proof, ms(1100))),
        (after(FirstAnswer, Light, 5000), begin(LightProof, ms(430))),
        (after(FirstAnswer, Open, 900), begin(Attempt { is_last: false }, ms(850))),
        (after(FirstAnswer, Open, 5000), begin(first, ms(300))),
        (after(Attempt { is_last: false }, Open, 900), begin(first, ms(300))),
        (after(first, Open, 900), begin(Attempt { is_last: true }, ms(850))),
        (after(first, Open, 5000), begin(last, ms(1100))),
        (after(Attempt { is_last: true }, Open, 900), begin(last, ms(1100))),
        (after(last, Open, 5000), begin(Proof, ms(1100))),
        (after(last, Hopeless, 5000), Finish),
        (after(Proof, Open, 0), Finish),
        (
            CallState { best: Some(160), ..after(FirstAnswer, Open, 900) },
            begin(last, ms(1100) - 100 * REPLAY_TIME_PER_MOVE),
        ),
    ] {
        check(state, expected);
    }
}

#[test]
fn a_call_that_is_late_or_hurried_still_gets_a_first_answer_and_no_more() {
    let late = |state| CallState { now: ms(2000), ..state };
    let hurried = |state| CallState { is_hurried: true, ..state };
    check(late(after(FirstTry, Open, 0)), begin(FirstAnswer, ms(2000)));
    check(hurried(after(FirstTry, Open, 0)), begin(FirstAnswer, ms(130)));
    check(late(after(FirstAnswer, Open, 0)), Finish);
    check(hurried(after(FirstAnswer, Open, 0)), Finish);
    check(hurried(proving(1)), search(1040));
    for limit in [Limit::Memory, Limit::Stopped] {
        check(CallState { last: Last::Paused(limit), ..proving(1) }, Finish);
    }
}

#[test]
fn a_search_that_is_out_of_memory_waits_for_tables_that_can_come_in_time() {
    let full = |upgrade| CallState { last: Last::Paused(Limit::Memory), upgrade, ..proving(1) };
    check(full(upgrade(320, Some(300))), Fetch);
    check(full(upgrade(320, None)), Wait { until: ms(10_000) });
    check(full(upgrade(9500, None)), Finish);
}

#[test]
fn an_attempt_is_given_up_when_it_clearly_will_not_fit() {
    let attempt = |proof_millis| CallState {
        stage: Some((Attempt { is_last: true }, ms(600))),
        ..after(FirstAnswer, Open, proof_millis)
    };
    check(attempt(1400), search(140));
    check(attempt(1600), begin(Shortening { is_last: true }, ms(1100)));
}

#[test]
fn the_beam_gets_one_try_before_a_long_iteration() {
    check(proving(39), search(1040));
    check(proving(1600), Shorten { until: ms(1100) });
    check(CallState { shortened_at: Some(50), ..proving(1600) }, search(2000));
    check(CallState { may_shorten: false, ..proving(1600) }, search(2000));
}

#[test]
fn tables_are_fetched_once_they_pay_and_are_awaited_only_so_long() {
    let coming = |state| CallState { upgrade: upgrade(320, None), may_shorten: false, ..state };
    for (state, expected) in [
        (CallState { upgrade: upgrade(320, Some(30)), ..proving(1) }, search(1030)),
        (CallState { upgrade: upgrade(320, Some(200)), ..proving(1000) }, Fetch),
        (CallState { upgrade: upgrade(9500, Some(30)), ..proving(1) }, search(1040)),
        (coming(proving(1)), search(1020)),
        (coming(proving(1000)), Wait { until: ms(1640) }),
        (coming(CallState { searched: ms(20), waited: ms(600), ..proving(1) }), Wait { until: ms(1040) }),
        (coming(CallState { waited: ms(640), ..proving(1000) }), search(1020)),
    ] {
        check(state, expected);
    }
}

#[test]
fn a_call_with_tables_neither_waits_for_better_ones_nor_counts_on_them() {
    let coming = |has_tables, state| CallState { upgrade: upgrade(160, None), has_tables, ..state };
    check(coming(true, proving(5000)), search(1010));
    check(coming(false, after(FirstAnswer, Open, 50_000)), begin(Attempt { is_last: false }, ms(850)));
    check(coming(true, after(FirstAnswer, Open, 50_000)), begin(Shortening { is_last: false }, ms(300)));
}

/// A call with no limit and a best solution of 54 moves, after the beam search has had its try.
fn prepared(iteration_millis: u64) -> CallState {
    let (limit, state) = (Duration::MAX, proving(iteration_millis));
    let state = CallState { limit, stage: Some((Proof, limit)), has_tables: true, may_sample: true, ..state };
    CallState {
        best: Some(54),
        shortened_at: Some(50),
        sampled: Some((52, 1024)),
        tailored: Some(52),
        ..state
    }
}

/// The same with a longer best solution, for which it has looked as far ahead as it may.
fn prepared_for(best: usize, iteration_millis: u64) -> CallState {
    CallState {
        best: Some(best),
        sampled: Some((58, 1024)),
        tailored: Some(58),
        ..prepared(iteration_millis)
    }
}

#[test]
fn a_long_proof_samples_its_last_iteration_and_may_skip_to_it() {
    let unsampled = |state| CallState { sampled: None, ..state };
    let skip = Search { bound: 52, until: ms(2000) };
    for (state, expected) in [
        (unsampled(prepared(39)), Search { bound: 52, until: ms(1040) }),
        (unsampled(prepared(500)), Sample { bound: 52, width: 233, until: ms(1875) }),
        (
            CallState { sampled: Some((52, 77)), ..prepared(500) },
            Sample { bound: 52, width: 233, until: ms(1875) },
        ),
        (CallState { sampled: Some((52, 78)), ..prepared(500) }, skip),
        (CallState { best: Some(90), ..prepared(500) }, Sample { bound: 58, width: 233, until: ms(1875) }),
        (prepared(500), skip),
        (CallState { shortened_at: Some(48), ..prepared(500) }, Shorten { until: ms(1125) }),
        (CallState { limit: ms(9000), ..prepared(500) }, search(2000)),
    ] {
        check(state, expected);
    }
}

#[test]
fn a_search_is_tailored_if_that_pays_and_a_unit_always() {
    let untailored = |state| CallState { tailored: None, ..state };
    let unit = |bound| CallState { unit_bound: Some(bound), best: None, ..prepared(1) };
    for (state, expected) in [
        (untailored(prepared(500)), Tailor { bound: 52, until: ms(4500) }),
        (CallState { tailored: Some(54), ..prepared(500) }, Tailor { bound: 52, until: ms(4500) }),
        (untailored(prepared(50)), Search { bound: 52, until: ms(2000) }),
        (
            untailored(CallState { stage: Some((Proof, ms(1300))), ..prepared(500) }),
            Search { bound: 52, until: ms(1300) },
        ),
        (untailored(unit(52)), Tailor { bound: 52, until: Duration::MAX }),
        (unit(50), Tailor { bound: 50, until: Duration::MAX }),
        (unit(52), search(1040)),
    ] {
        check(state, expected);
    }
}

#[test]
fn a_catalog_is_built_only_for_iterations_that_are_sure_to_come() {
    let upgrade = |unpaid| Some(Upgrade { cost: ms(30_000), speed_up: 4, is_built: true, unpaid });
    let offered = |state| CallState { upgrade: upgrade(Some(ms(20_000))), ..state };
    for (state, expected) in [
        (offered(prepared(6000)), Fetch),
        (offered(prepared(5000)), Search { bound: 52, until: ms(2000) }),
        (offered(prepared_for(90, 5000)), search(2000)),
        (offered(CallState { shortened_at: None, ..prepared(6000) }), Shorten { until: ms(2500) }),
        (offered(CallState { expected: Some(ms(50_000)), ..prepared(1) }), Fetch),
        (CallState { upgrade: upgrade(None), ..prepared(6000) }, Wait { until: ms(2000) }),
    ] {
        check(state, expected);
    }
}

#[test]
fn a_plan_is_made_after_a_longer_look_for_a_short_solution() {
    let planning = |state| CallState { is_planning: true, ..state };
    check(planning(prepared(400)), search(2000));
    check(planning(prepared(600)), Shorten { until: ms(2500) });
    check(planning(CallState { last_shortening: ms(1500), ..prepared(600) }), HandOver);
    let far = CallState { last_shortening: ms(1500), ..prepared_for(60, 1000) };
    check(planning(CallState { best: Some(62), ..far }), Shorten { until: ms(5500) });
    let upgrade = Some(Upgrade { cost: ms(40_000), speed_up: 4, is_built: true, unpaid: Some(ms(40_000)) });
    check(planning(CallState { upgrade, last_shortening: ms(7000), ..far }), Fetch);
}

#[test]
fn a_call_that_names_tables_does_nothing_but_get_them() {
    let named = |upgrade| CallState { needs_tables: true, upgrade, ..call(None, ms(1000)) };
    check(named(upgrade(5000, Some(5000))), Fetch);
    check(named(upgrade(5000, None)), Wait { until: ms(1000) });
    check(CallState { last: Last::Paused(Limit::Stopped), ..named(upgrade(5000, None)) }, Finish);
    check(named(None), Finish);
    check(CallState { has_tables: true, ..named(None) }, begin(Proof, ms(1000)));
}

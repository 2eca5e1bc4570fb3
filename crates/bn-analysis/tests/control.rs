//! Watching and cancelling a run in memory, on a simulated table.

use std::sync::Mutex;

use bn_analysis::bn_score::{Column, Table, Values};
use bn_analysis::{Config, Control, Error, Model, Phase, Progress, Run};

const TWO_AUTO: &str = "belief = [
    { kind = 'edges', likely = ['A -> B'], strength = 'auto' },
    { kind = 'edges', unlikely = ['C -> *'], strength = 'auto' },
]";

fn model(config: Config) -> Result<Model, Error> {
    let column = |name, period: u8| {
        Column::new(name, Values::coded(2, (0..60).map(|row| row / period % 2).collect()))
    };
    Model::from_table(
        config,
        &Table::new(vec![column("A", 20), column("B", 21), column("C", 1)]).unwrap(),
    )
}

fn run(config: &str) -> Run {
    Run::new(model(config.parse().unwrap()).unwrap()).unwrap()
}

/// Computes until `phase` has been reported `times` times, and returns the phases that were seen.
fn cancel_in(run: &mut Run, phase: Phase, times: usize) -> Vec<Phase> {
    let seen = Mutex::new(Vec::new());
    let watch = |progress: Progress| seen.lock().unwrap().push(progress.phase);
    let cancel = || seen.lock().unwrap().iter().filter(|&&seen| seen == phase).count() >= times;
    run.compute(&Control::new().with_watch(&watch).with_cancel(&cancel)).unwrap();
    seen.into_inner().unwrap()
}

#[test]
fn a_search_that_is_cancelled_anywhere_resumes_to_the_same_strengths() {
    let mut whole = run(TWO_AUTO);
    let mut phases = cancel_in(&mut whole, Phase::Check, usize::MAX);
    let steps = phases.iter().filter(|&&phase| phase == Phase::Strengths).count();
    phases.dedup();
    assert_eq!(phases, [Phase::Strengths, Phase::Posterior, Phase::Check]);

    let mut turns_kept = 0;
    for times in (1..steps).step_by(3) {
        let mut run = run(TWO_AUTO);
        cancel_in(&mut run, Phase::Strengths, times);
        assert!(matches!(run.posterior(), Err(Error::NoResult)));
        turns_kept += run.model.fit.cut_short.as_ref().map_or(0, |search| search.turns);
        run.compute(&Control::new()).unwrap();
        assert_eq!(run.model.config.beliefs, whole.model.config.beliefs);
        assert_eq!(run.posterior().unwrap().edges, whole.posterior().unwrap().edges);
    }
    assert!(turns_kept > 0);
}

#[test]
fn a_cancelled_check_leaves_the_result() {
    let mut run = run(TWO_AUTO);
    cancel_in(&mut run, Phase::Check, 1);
    assert!(run.posterior().unwrap().converged && !run.checked().unwrap().unwrap().is_settled);
}

#[test]
fn a_cancelled_sampler_resumes_in_memory_to_the_same_result() {
    let [mut whole, mut halted] = [(); 2].map(|()| run("sampler.method = 'gibbs'"));
    whole.compute(&Control::new()).unwrap();
    cancel_in(&mut halted, Phase::Posterior, 6);
    assert!(!halted.posterior().unwrap().converged);
    halted.compute(&Control::new()).unwrap();
    assert_eq!(halted.posterior().unwrap(), whole.posterior().unwrap());
}

#[test]
fn a_mistake_in_a_config_has_its_place_as_data() {
    let config = "[queries]\nfirst = 'A -> B'\nsecond = 'A -> Z'".parse().unwrap();
    let Err(Error::Config(error)) = model(config) else { panic!("Z is no variable") };
    let place = error.place.unwrap();
    assert_eq!(
        (error.keys, place.line, place.column),
        (vec!["queries".into(), "second".into()], 3, 10)
    );
}

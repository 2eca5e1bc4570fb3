//! The hot paths of every layer, on simulated tables: `cargo bench --bench layers [FILTER]`.

mod beliefs;
mod effects;
mod graphs;
mod reading;
mod samplers;
mod scores;
mod simulated;

use std::time::Duration;

use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(400))
        .sample_size(10)
        .nresamples(2000)
        .configure_from_args();
    graphs::acyclicity(&mut criterion);
    scores::local_scores(&mut criterion);
    beliefs::updates(&mut criterion);
    samplers::kernels(&mut criterion);
    samplers::exact(&mut criterion);
    effects::after_a_run(&mut criterion);
    reading::tables(&mut criterion);
    criterion.final_summary();
}

//! From a table in memory to a query and a page, with no file. The table is made up.

use bn_analysis::bn_score::{Column, Table, Values};
use bn_analysis::{Config, Control, Model, Run};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let table = Table::new(vec![
        Column::new("dose", Values::Continuous(vec![0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0])),
        Column::new("ERK", Values::Continuous(vec![0.9, 1.3, 1.2, 2.1, 2.8, 3.9, 4.2, 4.4])),
    ])?;
    let config: Config = "prior.forbid = ['* -> dose']".parse()?;
    let mut run = Run::new(Model::from_table(config, &table)?)?;
    run.compute(&Control::new())?;
    let probability = run.query("dose -> ERK")?.estimate.probability;
    let page = run.findings()?.html();
    println!("dose -> ERK: {probability:.3}, on a page of {} bytes", page.len());
    Ok(())
}

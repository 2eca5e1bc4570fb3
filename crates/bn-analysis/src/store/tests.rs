//! What a later version will find in today's files.

use bn_score::{Column, Table, Values};

use super::*;
use crate::{Config, Control, Run};

fn stored_run(config: &str) -> (tempfile::TempDir, Posterior) {
    let column = |name, period: u8| {
        Column::new(name, Values::coded(2, (0..40).map(|row| row / period % 2).collect()))
    };
    let table = Table::new(vec![column("A", 5), column("B", 6), column("C", 2)]).unwrap();
    let config: Config = config.parse().unwrap();
    let mut run = Run::new(Model::from_table(config, &table).unwrap()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    run.keep_in(Some(folder.path()), false).unwrap();
    run.compute(&Control::new()).unwrap();
    (folder, run.posterior().unwrap().clone())
}

fn rewrite<T: Record>(folder: &std::path::Path, name: &str, owner: u32, change: impl Fn(&mut T)) {
    let mut stored = sealed::read(&folder.join(name), name, owner).unwrap().unwrap();
    change(&mut stored);
    std::fs::write(folder.join(name), sealed::seal(name, owner, &stored)).unwrap();
}

/// To a version with one more key, a run looks as this one does with a key taken out.
#[test]
fn a_run_opens_whatever_key_it_has_never_heard_of() {
    let (folder, posterior) = stored_run("");
    let config = std::fs::read_to_string(folder.path().join(CONFIG)).unwrap();
    let keys = Vec::from_iter(config.lines().filter(|line| line.contains(" = ")));
    assert!(keys.len() > 20);
    for key in keys {
        let earlier = config.replacen(&format!("\n{key}\n"), "\n", 1);
        assert_ne!(earlier, config);
        rewrite(folder.path(), MODEL, 0, |model: &mut StoredModel| model.config = earlier.clone());
        assert_eq!(Run::read(folder.path()).unwrap().posterior().unwrap(), &posterior, "{key}");
    }
}

#[test]
fn a_run_resumes_from_its_graphs_when_the_tuning_has_another_form() {
    let changes: [fn(&mut checkpoint::Tuning); 3] = [
        |tuning| tuning.version += 1,
        |tuning| tuning.postcard.push(7),
        |tuning| _ = tuning.postcard.pop(),
    ];
    let (_, exact) = stored_run("");
    for change in changes {
        let (folder, _) = stored_run("sampler = { method = 'gibbs', iterations = 50 }");
        let identity = Store::open(Folder::read_only(folder.path()).unwrap()).unwrap().0.identity;
        rewrite(folder.path(), CHECKPOINT, identity, |checkpoint: &mut Checkpoint| {
            change(checkpoint.tuning.as_mut().unwrap());
        });
        let mut run = Run::open(Folder::reopen(folder.path()).unwrap()).unwrap();
        assert_eq!(run.prepare_to_resume().unwrap(), None);
        run.compute(&Control::new()).unwrap();
        let found = run.posterior().unwrap();
        let error = |(edge, known): (_, bn_mcmc::Estimate)| {
            (found.edges.get(edge).probability - known.probability).abs()
        };
        assert!(found.converged && exact.edges.iter().map(error).all(|error| error < 0.04));
    }
}

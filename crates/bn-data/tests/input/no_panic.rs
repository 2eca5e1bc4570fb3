//! Damaged files give a result or an error.

use bn_data::{jkl, read_bif};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::formats::{BIF, JKL};
use crate::{file, networks, try_read};

const ROUNDS: usize = 1_000;
const PIECES: [&str; 24] = [
    "",
    "",
    ",",
    ";",
    "\t",
    " ",
    "\n",
    "\r",
    "\"",
    "0",
    "-1",
    "1e308",
    "NA",
    "é",
    "#",
    "*",
    "{",
    "}",
    "(",
    "|",
    "sep=",
    "\u{a0}",
    "99999999999999999999",
    "\n,,,\n",
];

/// Damages the samples in many ways, and checks that some are still read and some are refused.
fn damage(samples: &[&[u8]], accepts: impl Fn(&[u8], &mut Xoshiro256PlusPlus) -> bool) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(7);
    let mut accepted = 0;
    for _ in 0..ROUNDS {
        let mut bytes = samples.choose(&mut rng).unwrap().to_vec();
        for _ in 0..rng.random_range(1..4) {
            let start = rng.random_range(0..=bytes.len());
            let end = bytes.len().min(start + [0, 0, 1, 2, 9, 999].choose(&mut rng).unwrap());
            bytes.splice(start..end, PIECES.choose(&mut rng).unwrap().bytes());
        }
        accepted += usize::from(accepts(&bytes, &mut rng));
    }
    assert!((1..ROUNDS).contains(&accepted), "{accepted} were accepted");
}

#[test]
fn tables() {
    let configs = [
        "",
        "variables_in_rows = true",
        "variables_in_rows = true\nheader_row = 0",
        "header_row = 2\ndelimiter = ' '",
        "time = 't'\nseries = ['s']\ninterventions = 'do'",
        "label_fields = '{x}-{y}'\ntime = 'y'\nexclude_rows = ['c*']",
        "floor_zeros = true\nlog = true\nmedian_split = true\nwhere = { t = [1, 2] }",
        "levels = { s = ['x', 'y'] }\ncontinuous = ['t']\nskip_lines = [1]",
        "counts = 't'\nmissing_cells = 'drop'\nheader_row = [1, 2]",
        "time = 't'\nseries = ['s']\nshared_baseline = ['s']\nmax_step = 1\nmax_missing = 1",
        "file_column = 'f'\ninterventions = 'f'\ntargets = { '*' = ['a'] }",
        "categorical = ['*']\nmissing = [1]\ndecimal = ','",
    ];
    let samples: [&[u8]; 4] = [
        b",s,t,a,do\na-1,x,1,0.5,\na-2,x,2,1.5,a\nb-1,y,1,0,\nc-2,y,2,2.5,3\n",
        b"s;t\nx;1,5\ny;2\nx;1\n",
        b"a b\n1 1 2\n2 2 1\n",
        include_bytes!("two-sheets.xlsx"),
    ];
    damage(&samples, |bytes, rng| try_read(bytes, configs.choose(rng).unwrap()).is_ok());
}

#[test]
fn prior_networks() {
    let samples: [&[u8]; 8] = [
        b"Graph Nodes:\nRAF;MEK\nGraph Edges:\n1. RAF --> MEK\n",
        b"EdgeScore\nRAF (1) MEK = 0.5\n",
        b"RAF 1 and1\nand1 1 MEK\n",
        b"source,target,is_directed,consensus_direction\nCOMPLEX:RAF_MEK,ERK1,1,0\n",
        b"from,to,weight\nRAF,MEK,1.5\nMEK,ERK1,2\n",
        b",RAF,MEK\nRAF,0,1\nMEK,1,0\n",
        b"RAF,MEK\n0,1\n1,0\n",
        b"RAF pp MEK ERK1\nMEK 1 ERK2\n",
    ];
    damage(&samples, |bytes, rng| {
        networks::matched([".csv", ".sif"].choose(rng).unwrap(), bytes, "").is_ok()
    });
}

#[test]
fn local_scores() {
    damage(&[JKL.as_bytes()], |bytes, _| jkl::read(file(".jkl", bytes).path()).is_ok());
}

#[test]
fn bif_networks() {
    damage(&[BIF.as_bytes()], |bytes, rng| {
        let bif = read_bif(file(".bif", bytes).path());
        bif.map(|bif| bif.model.simulate(&bif.graph, &bif.names, 3, rng).unwrap()).is_ok()
    });
}

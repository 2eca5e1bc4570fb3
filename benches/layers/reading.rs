//! Reading a CSV file of 1,000 rows and 36 columns, with its format and types left to be found.

use bn_data::{DataSettings, read_table, write_table};
use criterion::{Criterion, Throughput};
use tempfile::NamedTempFile;

use crate::simulated;

pub fn tables(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("read");
    for (name, table) in
        [("binary", simulated::binary(36, 1000)), ("continuous", simulated::continuous(36, 1000))]
    {
        let file = NamedTempFile::with_suffix(".csv").unwrap();
        write_table(&table, &file).unwrap();
        let settings = DataSettings::default().with_path(Some(file.path().into()));
        group.throughput(Throughput::Bytes(file.as_file().metadata().unwrap().len()));
        group.bench_function(name, |b| b.iter(|| read_table(&settings).unwrap()));
    }
}

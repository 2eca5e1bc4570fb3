//! One table in several files.

use std::fs;

use bn_data::{DataSettings, Dataset, TableFileError, read_table};
use bn_score::Values;

use crate::{mentions, values};

fn read(files: &[(&str, &str)], config: &str) -> Result<Dataset, TableFileError> {
    let folder = tempfile::Builder::new().prefix("study [1]").tempdir().unwrap();
    for (name, content) in files {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), content).unwrap();
    }
    let mut settings: DataSettings = toml::from_str(config).unwrap();
    let paths = settings.path.as_mut().unwrap().as_mut_slice();
    paths.iter_mut().for_each(|path| *path = folder.path().join(&*path));
    read_table(&settings)
}

const FILES: [(&str, &str); 2] = [
    ("control.csv", "MEK,ERK\n0.5,1.5\n1.5,0.25\n"),
    ("u0126.csv", "erk\tMEK\n7.5\t2.5\n3.25\t3.5\n"),
];

#[test]
fn columns_are_matched_by_name() {
    for path in ["'*.csv'", "['control.csv', 'u0*']"] {
        let data = read(&FILES, &format!("path = {path}\nfile_column = 'file'")).unwrap();
        assert_eq!(data.table.names(), ["MEK", "ERK", "file"]);
        assert_eq!(*values(&data, 1), Values::Continuous(vec![1.5, 0.25, 7.5, 3.25]));
        assert_eq!(data.description.variables[2].levels, ["control.csv", "u0126.csv"]);
    }
    let files = [("1/t.csv", "a\n0.5\n1.5\n"), ("2/t.csv", "a,b\n2.5,x\n3.25,x\n1.5,y\n")];
    let data = read(&files, "path = '*/t.csv'\nfile_column = 'day'").unwrap();
    assert_eq!(values(&data, 1).gaps(), [0, 1]);
    assert_eq!(data.description.variables[2].levels, ["1/t.csv", "2/t.csv"]);
    mentions(data.description, "not in every file, and missing in the others: \"b\"");
}

#[test]
fn a_file_can_say_what_was_forced() {
    for key in ["u0126", "'u0126.csv'", "'u*'"] {
        let config = format!(
            "path = '*.csv'\nfile_column = 'drug'\ninterventions = 'drug'\ntargets = {{ {key} = ['ME*'] }}"
        );
        let data = read(&FILES, &config).unwrap();
        let forced = Vec::from_iter(data.table.columns().iter().map(|column| &column.forced[..]));
        assert_eq!(forced, [&[2, 3][..], &[]]);
        mentions(data.description, "forcing nothing: \"control.csv\"");
    }
}

#[test]
fn faults_name_their_file() {
    let error = read(&[FILES[0], ("z.csv", "MEK,ERK\n1.5,2.5\n0.5,oops\n")], "path = '*.csv'");
    let place = error.unwrap_err().problem.place().unwrap();
    assert!(place.file.as_ref().unwrap().ends_with("z.csv"));
    mentions(place, "line 3 of ");
    let error = read(&[FILES[0], ("z.csv", "MEK,ERK\n1.5,2.5\n0.5,1.5\n0.5\n")], "path = '*.csv'");
    assert!(error.unwrap_err().path.ends_with("z.csv"));
    mentions(read(&FILES, "path = '*.tsv'").unwrap_err(), "no file matches");
    mentions(read(&FILES, "path = ['*.csv', 'u0126.csv']").unwrap_err(), "twice");
    mentions(read(&FILES, "path = '*.csv'\nfile_column = 'MEK'").unwrap_err(), "another name");
}

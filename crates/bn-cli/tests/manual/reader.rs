//! Someone who follows a page from top to bottom, in a scratch folder.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use bn_analysis::{Config, Model};

use crate::page::Block;

type Outcome<T> = Result<T, Box<dyn Error>>;

pub struct Reader {
    folder: tempfile::TempDir,
    /// What the last block of commands printed.
    output: String,
}

impl Reader {
    /// The folder starts with `examples/`, and with the files that the pages suppose a user has.
    pub fn new() -> Self {
        let reader = Self { folder: tempfile::tempdir().unwrap(), output: String::new() };
        for (from, to) in [("examples", "examples"), ("crates/bn-cli/tests/manual/files", ".")] {
            fs::create_dir_all(reader.path(to)).unwrap();
            for file in crate::entries(from).filter(|path| path.is_file()) {
                fs::copy(&file, reader.path(to).join(file.file_name().unwrap())).unwrap();
            }
        }
        fs::copy(reader.path("examples/egfr-simulated.csv"), reader.path("table.csv")).unwrap();
        reader
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn follow(&mut self, Block { fence, text, .. }: &Block) -> Outcome<()> {
        match Vec::from_iter(fence.split(' '))[..] {
            ["sh"] => {
                let lines = text.replace("\\\n", "");
                self.output = lines.lines().map(|line| self.run(line)).collect::<Outcome<_>>()?;
            }
            ["text", "output"] => {
                if let Some(line) = text.lines().find(|line| !self.output.contains(line)) {
                    return Err(format!("{line:?} was not printed:\n{}", self.output).into());
                }
            }
            ["toml"] => self.build(text)?,
            ["toml", name] => fs::write(self.path(name), text)?,
            [""] if text.starts_with("bn ") => return Err("fence commands as `sh`".into()),
            _ => {}
        }
        Ok(())
    }

    /// Runs one line in a shell, with this build as `bn`, and returns its standard output.
    pub fn run(&self, line: &str) -> Outcome<String> {
        let line = line.replace("cargo run --release --bin bn --", "bn");
        if line.is_empty() || line.starts_with('#') || line.starts_with("cargo ") {
            return Ok(String::new());
        }
        if !line.starts_with("bn ") {
            return Err(format!("`{line}` is no command of bn: fence it as `bash`").into());
        }
        let expected = line.split_once("# exits with ").map_or(Ok(0), |(_, code)| code.parse())?;
        let mut shell = Command::new("sh");
        shell.arg("-c").arg(format!("\"$BN\"{}", &line[2..])).env("BN", env!("CARGO_BIN_EXE_bn"));
        let output = shell.current_dir(&self.folder).output()?;
        if output.status.code() != Some(expected) {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(format!("`{line}` ended with {}:\n{said}", output.status).into());
        }
        Ok(String::from_utf8(output.stdout)?)
    }

    /// A config that names no table takes the example's, and its classes if it has none.
    fn build(&self, text: &str) -> Outcome<()> {
        if text.parse::<toml::Table>()?.contains_key("dependencies") {
            return Ok(());
        }
        let mut config = Config::parse(text, &self.path("block.toml"))?;
        if config.data.path.is_none() {
            let example = Config::read(&self.path("examples/egfr.toml"))?;
            config.data.path = example.data.path;
            if config.classes.is_empty() {
                config.classes = example.classes;
            }
        }
        Ok(Model::load(config).map(drop)?)
    }
}

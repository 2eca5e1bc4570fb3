//! The `bn` program.

fn main() -> std::process::ExitCode {
    bn_cli::main(std::env::args_os()).into()
}

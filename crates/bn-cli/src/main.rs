//! The `bn` program.

fn main() -> std::process::ExitCode {
    bn_cli::commands::main()
}

//! The `playtest` command.

fn main() -> std::process::ExitCode {
    playtest::main()
}

#![cfg_attr(fuzzing, no_main)]

fn main() -> std::process::ExitCode {
    damka::run()
}

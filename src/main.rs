fn main() -> std::process::ExitCode {
    marchant::run_command_line()
}

//! The `wellread` program.

/// Parsing makes many small allocations, and threads hand them to each other.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    wellread::run_command_line()
}

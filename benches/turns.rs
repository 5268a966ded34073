//! Site turns a second with 1, 2 and 4 processes:
//! `cargo bench -F internals --bench turns [-- POSTGRES_ADDRESS]`.
//!
//! A turn is all that a request asks of the database for its pace and its record: taking the site's
//! lease and releasing it. No request is sent. The PostgreSQL database must be one that can be
//! thrown away.

use std::process::{Command, Stdio};
use std::time::Duration;

use wellread::Settings;
use wellread::internals::reader::take_turns;

const LENGTH: Duration = Duration::from_secs(5);

fn main() {
    let arguments: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .collect();
    if let [flag, settings, name] = &arguments[..]
        && flag == "--worker"
    {
        let turns = take_turns(Settings::from_toml(settings).unwrap(), name, LENGTH);
        return println!(
            "{}",
            tokio::runtime::Runtime::new()
                .unwrap()
                .block_on(turns)
                .unwrap()
        );
    }
    let folder = tempfile::tempdir().unwrap();
    let sqlite = format!("sqlite://{}", folder.path().join("turns.db").display());
    for database in [&sqlite].into_iter().chain(arguments.first()) {
        let settings = format!(
            "database = {database:?}\nkeys = {:?}",
            folder.path().join("keys")
        );
        for processes in [1, 2, 4] {
            let kind = database.split(':').next().unwrap();
            println!(
                "{kind:<9} {processes} processes  {:>6.0} turns/s",
                rate(&settings, processes)
            );
        }
    }
}

fn rate(settings: &str, processes: usize) -> f64 {
    let start = |n: usize| {
        let mut worker = Command::new(std::env::current_exe().unwrap());
        worker
            .args(["--worker", settings, &format!("w{n}")])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let workers: Vec<_> = (0..processes).map(start).collect();
    let turns = workers
        .into_iter()
        .map(|worker| String::from_utf8(worker.wait_with_output().unwrap().stdout).unwrap());
    turns
        .map(|count| count.trim().parse::<f64>().unwrap())
        .sum::<f64>()
        / LENGTH.as_secs_f64()
}

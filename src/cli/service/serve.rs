//! `serve` and `worker`: processes that run until they are told to stop.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::Context;
use axum::serve::ListenerExt;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

use crate::admin::retention;
use crate::cli::Global;
use crate::jobs::{DRAIN, Worker};
use crate::knowledge::Knowledge;
use crate::profile::PROFILES;
use crate::reader::Engine;
use crate::server::{self, App};

/// How long callers have to get their answers after a stop. A fetch can take as long as a job's step.
const LAST_ANSWERS: Duration = Duration::from_secs(DRAIN.as_secs() + 5);

#[derive(clap::Args)]
pub struct Serve {
    /// The address and port, or a port alone on 127.0.0.1 [default: service.listen, which is 127.0.0.1:8080]
    #[arg(long, value_name = "ADDR", value_parser = socket)]
    listen: Option<SocketAddr>,
}

fn socket(typed: &str) -> Result<SocketAddr, &'static str> {
    let port = typed
        .trim_start_matches("localhost:")
        .parse::<u16>()
        .map(|port| ([127, 0, 0, 1], port).into());
    typed
        .parse()
        .or(port)
        .map_err(|_| "write it like 127.0.0.1:8080 or [::]:8080")
}

impl Serve {
    pub async fn run(self, cli: &Global) -> anyhow::Result<()> {
        let stop = stop_on_signal()?;
        let engine = ready_engine(cli).await?;
        let address = self.listen.unwrap_or(engine.settings().service.listen);
        let listener = TcpListener::bind(address).await;
        let listener = listener
            .with_context(|| format!("cannot listen on {address}; choose another with --listen"))?;
        tracing::info!(
            address = format!("http://{}", listener.local_addr()?),
            "listening"
        );

        let knowledge = Knowledge::new(engine.clone());
        let worker = Worker::new(engine.clone(), knowledge.clone());
        let router = server::router(App::new(engine.clone(), knowledge, worker.new_jobs.clone()));
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let server =
            axum::serve(listener, router).with_graceful_shutdown(stop.clone().cancelled_owned());
        let answer = async {
            tokio::select! {
                served = server => served,
                () = async { stop.cancelled().await; tokio::time::sleep(LAST_ANSWERS).await } => Ok(()),
            }
        };
        Ok(tokio::join!(answer, run_duties(engine, &worker, &stop)).0?)
    }
}

pub async fn work(cli: &Global) -> anyhow::Result<()> {
    let stop = stop_on_signal()?;
    let engine = ready_engine(cli).await?;
    tracing::info!("working");
    run_duties(
        engine,
        &Worker::new(engine.clone(), Knowledge::new(engine.clone())),
        &stop,
    )
    .await;
    Ok(())
}

async fn run_duties(engine: &Engine, worker: &Worker, stop: &CancellationToken) {
    tokio::join!(
        worker.run(stop),
        stop.run_until_cancelled(retention::keep_running(engine))
    );
}

/// A process that could not sign says so and ends, rather than look healthy.
async fn ready_engine(cli: &Global) -> anyhow::Result<&Engine> {
    let engine = cli.engine().await?;
    for profile in PROFILES {
        engine.keyring(profile).signing_key().await?;
    }
    if engine.settings().identity.is_placeholder() {
        tracing::warn!(
            "sites see this bot at a placeholder address; set [identity] name and url in wellread.toml"
        );
    }
    Ok(engine)
}

/// The first SIGTERM or Ctrl-C starts an orderly stop. A second ends the process, which loses no accepted work either.
fn stop_on_signal() -> std::io::Result<CancellationToken> {
    let (mut interrupt, mut terminate) = (
        signal(SignalKind::interrupt())?,
        signal(SignalKind::terminate())?,
    );
    let stop = CancellationToken::new();
    let trigger = stop.clone();
    tokio::spawn(async move {
        loop {
            let status = tokio::select! {
                _ = interrupt.recv() => 130,
                _ = terminate.recv() => 143,
            };
            if trigger.is_cancelled() {
                std::process::exit(status);
            }
            tracing::info!("stopping once the work in flight is finished");
            trigger.cancel();
        }
    });
    Ok(stop)
}

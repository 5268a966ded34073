//! `serve` and `worker`: processes that run until they are told to stop.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::Context;
use axum::serve::ListenerExt;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

use crate::cli::Global;
use crate::jobs::DRAIN;
use crate::knowledge::Knowledge;
use crate::profile::PROFILES;
use crate::reader::Engine;
use crate::server::{self, App};
use crate::worker;

/// How long callers have to get their answers after a stop. A fetch can take as long as a job's
/// step.
const LAST_ANSWERS: Duration = Duration::from_secs(DRAIN.as_secs() + 5);

/// The statuses with which shells report Ctrl-C and SIGTERM.
const INTERRUPTED: i32 = 130;
const TERMINATED: i32 = 143;

#[derive(clap::Args)]
pub struct Serve {
    /// The address and port, or a port alone on 127.0.0.1 [default: service.listen, which is
    /// 127.0.0.1:8080]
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
        let worker = worker::new(engine, &knowledge);
        let router = server::router(App::new(engine.clone(), knowledge, worker.new_jobs.clone()));
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let server =
            axum::serve(listener, router).with_graceful_shutdown(stop.clone().cancelled_owned());
        let answer = async {
            let out_of_time = async {
                stop.cancelled().await;
                tokio::time::sleep(LAST_ANSWERS).await;
            };
            tokio::select! {
                served = server => served,
                () = out_of_time => Ok(()),
            }
        };
        let (served, ()) = tokio::join!(answer, worker.serve(&stop));
        Ok(served?)
    }
}

pub async fn work(cli: &Global) -> anyhow::Result<()> {
    let stop = stop_on_signal()?;
    let engine = ready_engine(cli).await?;
    tracing::info!("working");
    let knowledge = Knowledge::new(engine.clone());
    worker::new(engine, &knowledge).serve(&stop).await;
    Ok(())
}

/// A process that could not sign says so and ends, rather than look healthy.
async fn ready_engine(cli: &Global) -> anyhow::Result<&Engine> {
    let engine = cli.engine().await?;
    for profile in PROFILES {
        engine.keyring(profile).signing_key().await?;
    }
    if engine.settings().identity.is_placeholder() {
        tracing::warn!(
            "sites see this bot at a placeholder address; \
             set [identity] name and url in wellread.toml"
        );
    }
    Ok(engine)
}

/// The first SIGTERM or Ctrl-C starts an orderly stop. A second ends the process, which loses no
/// accepted work either.
fn stop_on_signal() -> std::io::Result<CancellationToken> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let stop = CancellationToken::new();
    let trigger = stop.clone();
    tokio::spawn(async move {
        loop {
            let status = tokio::select! {
                _ = interrupt.recv() => INTERRUPTED,
                _ = terminate.recv() => TERMINATED,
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

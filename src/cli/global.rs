//! What every command shares: the settings and the engine.

use std::path::PathBuf;

use tokio::sync::OnceCell;

use super::output;
use crate::admin::{accounts, retention};
use crate::error::Result;
use crate::ids::CustomerId;
use crate::reader::Engine;
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Global {
    /// The settings [default: wellread.toml, if the current folder has one]
    #[arg(long, global = true, value_name = "FILE", display_order = 100)]
    config: Option<PathBuf>,
    #[arg(skip)]
    engine: OnceCell<Engine>,
}

/// The flag of every command that reads pages.
#[derive(clap::Args)]
pub struct ForCustomer {
    /// Act for this customer, under their limits [default: the operator, who has none]
    #[arg(long, value_name = "NAME")]
    customer: Option<String>,
}

impl ForCustomer {
    pub async fn id(&self, engine: &Engine) -> Result<CustomerId> {
        match &self.customer {
            Some(name) => accounts::customer_named(engine, name).await,
            None => Ok(CustomerId::operator()),
        }
    }
}

impl Global {
    pub fn settings(&self) -> Result<Settings> {
        Settings::read(self.config.as_deref())
    }

    /// The engine under the user's settings. It is closed when the command ends.
    pub async fn engine(&self) -> Result<&Engine> {
        self.engine
            .get_or_try_init(async || Engine::open(self.settings()?).await)
            .await
    }

    /// The engine, for a command that is about to read pages.
    pub async fn reader(&self) -> Result<&Engine> {
        let engine = self.engine().await?;
        if engine.settings().identity.is_placeholder() {
            output::notice(format_args!(
                "note: sites see this bot as {} at a placeholder address; set [identity] name and \
                 url in wellread.toml",
                engine.settings().identity.name
            ));
        }
        retention::run_if_overdue(engine).await;
        Ok(engine)
    }

    pub(super) async fn close(&self) {
        if let Some(engine) = self.engine.get() {
            engine.close().await;
        }
    }
}

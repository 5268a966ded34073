//! The quick checks behind `/healthz`. They name no file or host, since anyone may ask.

use std::time::Duration;

use serde::Serialize;
use tokio::time::timeout;
use utoipa::ToSchema;

use super::retention::{self, ALARM_AFTER};
use crate::profile::PROFILES;
use crate::reader::Engine;

const PATIENCE: Duration = Duration::from_secs(3);

/// Each field is true if its check passes.
#[derive(Default, Serialize, ToSchema)]
pub struct Health {
    /// The database answers.
    pub database: bool,
    /// Every profile has a published key to sign with.
    pub keys: bool,
    /// A retention run has succeeded in the last six hours.
    pub retention: bool,
}

impl Health {
    pub fn is_good(&self) -> bool {
        self.database && self.keys && self.retention
    }
}

pub async fn check(engine: &Engine) -> Health {
    let Ok(Ok(retention)) = timeout(
        PATIENCE,
        retention::is_swept_within(engine.store(), ALARM_AFTER),
    )
    .await
    else {
        return Health::default();
    };
    let mut keys = true;
    for profile in PROFILES {
        keys &= engine.keyring(profile).signing_key().await.is_ok();
    }
    Health {
        database: true,
        keys,
        retention,
    }
}

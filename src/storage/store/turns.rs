//! The statements behind a site's turn. Each compares only the database's clock.

use std::time::{Duration, Instant};

use url::Url;

use super::{Store, Tx};
use crate::base::error::Result;
use crate::base::ids::CustomerId;
use crate::base::profile::{FIRST_BACKOFF, LONGEST_BACKOFF, Profile};
use crate::base::site::Host;
use crate::base::time::{Time, millis, moment, span};

/// Added to every pause, since moments are stored in whole milliseconds.
pub const ROUNDING_MARGIN: Duration = Duration::from_millis(25);

/// A request that wants a turn.
#[derive(Clone)]
pub struct Visit {
    pub url: Url,
    pub profile: &'static Profile,
    pub customer: CustomerId,
    pub crawl_delay: Option<Duration>,
    /// The read whose quota unit this request spends.
    pub charge: Option<String>,
}

/// The rows that pace a visit.
struct Keys {
    turn: String,
    /// Retry-After binds every profile.
    hold: String,
    /// Crawl-delay binds the profile that it was given to.
    delay: String,
}

impl Keys {
    fn of(url: &Url, profile: &Profile) -> Self {
        let host = Host::of(url);
        Self {
            turn: format!("turn:{}", host.site().as_str()),
            hold: format!("hold:{}", host.folded()),
            delay: format!("delay:{}:{}", profile.name, host.folded()),
        }
    }
}

pub enum Attempt {
    /// `since` is no later than the lease's start, on this process's monotonic clock.
    Won {
        at: Time,
        since: Instant,
    },
    /// The domain was blocked while the request waited.
    Blocked(String),
    Wait(Wait),
}

/// What stands between a visit and its turn.
#[derive(Default)]
pub struct Wait {
    /// Whether a request is under way, or its process died.
    pub busy: bool,
    /// The rest of the pause after the last request.
    pub pause: Duration,
    /// The rest of the wait that the site has asked for, and its end.
    pub hold: Option<(Duration, Time)>,
}

/// What a site's answer asks of later requests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backoff {
    None,
    RetryAfter(Duration),
    /// A 429 or 503 that names no wait.
    Unstated,
}

/// How a request ended.
pub struct Ending {
    pub at: Instant,
    pub status: Option<u16>,
    pub result: String,
    pub backoff: Backoff,
}

impl Store {
    /// Takes the turn for `worst_case`, and puts the request on record, if the site is free and holds nothing.
    pub async fn take_turn(&self, visit: &Visit, token: &str, key_id: &str, worst_case: Duration) -> Result<Attempt> {
        let (keys, host) = (Keys::of(&visit.url, visit.profile), Host::of(&visit.url));
        let length = millis(worst_case + visit.profile.pause);
        let mut tx = self.begin().await?;
        let since = Instant::now();
        let won: Option<(i64, Option<i64>)> = self
            .rows(
                "INSERT INTO leases (key, token, free_at) SELECT $1, $2, {now} + $3
                 WHERE NOT EXISTS (SELECT 1 FROM leases WHERE key IN ($4, $5) AND free_at > {now})
                 ON CONFLICT (key) DO UPDATE SET token = excluded.token, free_at = {now} + $3
                 WHERE leases.free_at <= {now}
                 RETURNING free_at, ended_at",
            )
            .bind(&keys.turn)
            .bind(token)
            .bind(length)
            .bind(&keys.hold)
            .bind(&keys.delay)
            .fetch_optional(tx.conn())
            .await?;
        let Some((free_at, last_ended_at)) = won else {
            let wait = self.wait_for(&mut tx, &keys).await?;
            return tx.commit().await.map(|()| Attempt::Wait(wait));
        };
        let now = free_at - length;
        // On PostgreSQL the upsert can wait for a release, and win, without seeing the hold that came with that
        // release. This statement looks again.
        let recorded = self
            .sql(
                "INSERT INTO requests (site, host, started_at, pause_ms, url, profile, customer, key_id)
                 SELECT $1, $2, $3, $4, $5, $6, $7, $8 WHERE NOT EXISTS (
                     SELECT 1 FROM blocks WHERE site IN ($1, '')
                     AND substr('.' || $2, length($2) + 1 - length(domain)) = '.' || domain)
                 AND NOT EXISTS (SELECT 1 FROM leases WHERE key IN ($9, $10) AND free_at > $3)",
            )
            .bind(host.site().as_str())
            .bind(host.as_str())
            .bind(now)
            .bind(last_ended_at.map(|ended_at| now - ended_at))
            .bind(visit.url.as_str())
            .bind(visit.profile.name)
            .bind(&visit.customer.0)
            .bind(key_id)
            .bind(&keys.hold)
            .bind(&keys.delay)
            .execute(tx.conn())
            .await?;
        if recorded.rows_affected() == 0 {
            drop(tx);
            return Ok(self.blocking(&host).await?.map_or_else(|| Attempt::Wait(Wait::default()), Attempt::Blocked));
        }
        // Written for the worst case and corrected on release, so that a crash needs no recovery.
        if let Some(delay) = visit.crawl_delay {
            self.set_hold(&mut tx, &keys.delay, Some(token), worst_case + delay).await?;
        }
        if let Some(read_id) = &visit.charge {
            self.sql("UPDATE charges SET spent = 1 WHERE read_id = $1").bind(read_id).execute(tx.conn()).await?;
        }
        tx.commit().await.map(|()| Attempt::Won { at: moment(now), since })
    }

    async fn wait_for(&self, tx: &mut Tx, keys: &Keys) -> Result<Wait> {
        let select =
            "SELECT key, token, free_at - {now}, free_at FROM leases WHERE key IN ($1, $2, $3) AND free_at > {now}";
        let query = self.rows(select).bind(&keys.turn).bind(&keys.hold).bind(&keys.delay);
        let rows: Vec<(String, Option<String>, i64, i64)> = query.fetch_all(tx.conn()).await?;
        let busy = rows.iter().any(|(key, token, ..)| *key == keys.turn && token.is_some());
        let mut wait = Wait { busy, ..Wait::default() };
        for (key, token, left, free_at) in rows {
            match token {
                // A worst case, which the request under way will correct.
                Some(_) if busy => {}
                _ if key == keys.turn => wait.pause = span(left),
                _ => wait.hold = wait.hold.max(Some((span(left), moment(free_at)))),
            }
        }
        Ok(wait)
    }

    /// Ends a turn that began at `started`, and completes its record. Pauses count from the end of the answer, so a
    /// slow write does not lengthen them.
    pub async fn end_turn(&self, visit: &Visit, token: &str, started: Time, ending: &Ending) -> Result<()> {
        let keys = Keys::of(&visit.url, visit.profile);
        let mut tx = self.begin().await?;
        let ago = ending.at.elapsed();
        let rest = |pause: Duration| (pause + ROUNDING_MARGIN).saturating_sub(ago);
        let released = self
            .sql(
                "UPDATE leases SET token = NULL, free_at = {now} + $3, ended_at = {now} - $4
                 WHERE key = $1 AND token = $2",
            )
            .bind(&keys.turn)
            .bind(token)
            .bind(millis(rest(visit.profile.pause)))
            .bind(millis(ago))
            .execute(tx.conn())
            .await?;
        if let Some(delay) = visit.crawl_delay.filter(|_| released.rows_affected() == 1) {
            self.set_hold(&mut tx, &keys.delay, None, rest(delay)).await?;
        }
        // Retry-After is the one write that no token fences: whoever was told must pass it on.
        match ending.backoff {
            Backoff::None => {}
            Backoff::RetryAfter(wait) => self.extend_hold(&mut tx, &keys.hold, rest(wait)).await?,
            Backoff::Unstated => self.strike(&mut tx, &keys.hold).await?,
        }
        self.sql(
            "UPDATE requests SET ended_at = {now} - $3, status = $4, result = $5
             WHERE site = $1 AND started_at = $2",
        )
        .bind(Host::of(&visit.url).site().as_str())
        .bind(started.timestamp_millis())
        .bind(millis(ago))
        .bind(ending.status.map(i64::from))
        .bind(&ending.result)
        .execute(tx.conn())
        .await?;
        tx.commit().await
    }

    /// Starts the Crawl-delay that a robots.txt has just stated.
    pub(super) async fn start_delay(&self, tx: &mut Tx, url: &Url, profile: &Profile, delay: Duration) -> Result<()> {
        self.extend_hold(tx, &Keys::of(url, profile).delay, delay + ROUNDING_MARGIN).await
    }

    async fn set_hold(&self, tx: &mut Tx, key: &str, token: Option<&str>, length: Duration) -> Result<()> {
        let upsert = "INSERT INTO leases (key, token, free_at) VALUES ($1, $2, {now} + $3)
                      ON CONFLICT (key) DO UPDATE SET token = excluded.token, free_at = excluded.free_at";
        Ok(self.sql(upsert).bind(key).bind(token).bind(millis(length)).execute(tx.conn()).await.map(drop)?)
    }

    async fn extend_hold(&self, tx: &mut Tx, key: &str, length: Duration) -> Result<()> {
        let upsert = "INSERT INTO leases (key, free_at) VALUES ($1, {now} + $2) ON CONFLICT (key)
                      DO UPDATE SET free_at = excluded.free_at WHERE leases.free_at < excluded.free_at";
        Ok(self.sql(upsert).bind(key).bind(millis(length)).execute(tx.conn()).await.map(drop)?)
    }

    /// Holds a host for twice as long as the last time, unless that hold ended long ago.
    async fn strike(&self, tx: &mut Tx, key: &str) -> Result<()> {
        let upsert = "INSERT INTO leases (key, free_at, strikes) VALUES ($1, 0, 1) ON CONFLICT (key) DO UPDATE
                      SET strikes = CASE WHEN leases.free_at < {now} - $2 THEN 1 ELSE leases.strikes + 1 END
                      RETURNING strikes";
        let strikes: i64 = self.scalar(upsert).bind(key).bind(millis(LONGEST_BACKOFF)).fetch_one(tx.conn()).await?;
        let backoff = (FIRST_BACKOFF * (1 << (strikes - 1).clamp(0, 16))).min(LONGEST_BACKOFF);
        self.extend_hold(tx, key, backoff).await
    }
}

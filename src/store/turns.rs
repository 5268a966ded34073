//! The statements behind a site's turn. Each compares only the database's clock.

use std::iter::zip;
use std::time::{Duration, Instant};

use serde_json::json;
use url::Url;

use super::{Store, Tx, to_json};
use crate::error::Result;
use crate::ids::CustomerId;
use crate::profile::{FIRST_BACKOFF, LONGEST_BACKOFF, Profile};
use crate::site::Host;
use crate::time::{Time, millis, moment, span};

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
    host: Host,
}

/// When a lease began, and how long after the end of the site's previous request.
#[derive(Clone, Copy)]
struct Start {
    at: i64,
    pause: Option<i64>,
}

impl Keys {
    fn of(url: &Url, profile: &Profile) -> Self {
        let host = Host::of(url);
        Self {
            turn: format!("turn:{}", host.site().as_str()),
            hold: format!("hold:{}", host.folded()),
            delay: format!("delay:{}:{}", profile.name, host.folded()),
            host,
        }
    }
}

/// A visit's try for its turn.
#[derive(Clone)]
pub struct Bid {
    pub visit: Visit,
    pub token: String,
    pub key_id: String,
    /// The longest that the request and the writes around it can take.
    pub worst_case: Duration,
}

pub struct Won {
    pub at: Time,
    /// No later than the lease's start, on this process's monotonic clock.
    pub since: Instant,
}

/// A turn that is over.
#[derive(Clone)]
pub struct Release {
    pub bid: Bid,
    pub started: Time,
    pub ending: Ending,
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
#[derive(Clone)]
pub struct Ending {
    pub at: Instant,
    pub status: Option<u16>,
    pub result: String,
    pub backoff: Backoff,
}

impl Store {
    /// Takes each turn whose site is free, holds nothing and is not blocked, and puts its request on record. No two
    /// bids are for one site.
    pub async fn take_turns(&self, bids: &[Bid]) -> Result<Vec<Option<Won>>> {
        let keys: Vec<Keys> = bids
            .iter()
            .map(|bid| Keys::of(&bid.visit.url, bid.visit.profile))
            .collect();
        let length = |bid: &Bid| millis(bid.worst_case + bid.visit.profile.pause);
        let rows: Vec<_> = zip(bids, &keys)
            .map(|(bid, keys)| (&keys.turn, &keys.hold, &keys.delay, &bid.token, length(bid)))
            .collect();
        let mut tx = self.begin_batch().await?;
        let since = Instant::now();
        // Every process locks rows in the same order, and leaves those that are not free untouched.
        let upsert = "INSERT INTO leases (key, token, free_at)
                      SELECT value->>0, value->>3, {now} + CAST(value->>4 AS BIGINT) FROM {rows} WHERE NOT EXISTS (
                          SELECT 1 FROM leases WHERE key IN (value->>0, value->>1, value->>2) AND free_at > {now})
                      ORDER BY 1
                      ON CONFLICT (key) DO UPDATE SET token = excluded.token, free_at = excluded.free_at
                      WHERE leases.free_at <= {now}
                      RETURNING token, free_at, ended_at";
        let leased: Vec<(String, i64, Option<i64>)> = self
            .rows(upsert)
            .bind(to_json(&rows))
            .fetch_all(tx.conn())
            .await?;
        let start = |bid: &Bid| {
            let (_, free_at, last_ended_at) =
                leased.iter().find(|(token, ..)| *token == bid.token)?;
            let at = free_at - length(bid);
            Some(Start {
                at,
                pause: last_ended_at.map(|ended_at| at - ended_at),
            })
        };
        let starts: Vec<Option<Start>> = bids.iter().map(start).collect();
        let recorded = self.record(&mut tx, bids, &keys, &starts).await?;

        let (mut won, mut charges) = (Vec::new(), Vec::new());
        for ((bid, keys), start) in zip(zip(bids, &keys), starts) {
            let is_recorded = recorded
                .iter()
                .any(|site| site == keys.host.site().as_str());
            won.push(start.filter(|_| is_recorded).map(|start| Won {
                at: moment(start.at),
                since,
            }));
            if is_recorded {
                charges.extend(bid.visit.charge.as_ref().map(|read_id| [read_id]));
                // Written for the worst case and corrected on release, so that a crash needs no recovery.
                if let Some(delay) = bid.visit.crawl_delay {
                    self.set_hold(
                        &mut tx,
                        &keys.delay,
                        Some(&bid.token),
                        bid.worst_case + delay,
                    )
                    .await?;
                }
            } else if start.is_some() {
                self.set_hold(&mut tx, &keys.turn, None, Duration::ZERO)
                    .await?;
            }
        }
        if !charges.is_empty() {
            let spend = self.sql(
                "UPDATE charges SET spent = 1 WHERE read_id IN (SELECT value->>0 FROM {rows})",
            );
            spend.bind(to_json(&charges)).execute(tx.conn()).await?;
        }
        tx.commit().await.map(|()| won)
    }

    /// Records the requests that have a lease and may be sent, and names their sites.
    async fn record(
        &self,
        tx: &mut Tx,
        bids: &[Bid],
        keys: &[Keys],
        starts: &[Option<Start>],
    ) -> Result<Vec<String>> {
        let row = |((bid, keys), start): ((&Bid, &Keys), &Option<Start>)| {
            let (
                Start { at, pause },
                Visit {
                    url,
                    profile,
                    customer,
                    ..
                },
            ) = ((*start)?, &bid.visit);
            let (site, host) = (keys.host.site(), keys.host.as_str());
            Some(json!([
                site.as_str(),
                host,
                at,
                pause,
                url,
                profile.name,
                customer,
                bid.key_id,
                keys.hold,
                keys.delay
            ]))
        };
        let rows: Vec<_> = zip(zip(bids, keys), starts).filter_map(row).collect();
        // On PostgreSQL the upsert can wait for a release, and win, without seeing the hold that came with that
        // release. This statement looks again.
        let insert = "INSERT INTO requests (site, host, started_at, pause_ms, url, profile, customer, key_id)
                      SELECT value->>0, value->>1, CAST(value->>2 AS BIGINT), CAST(value->>3 AS BIGINT), value->>4,
                             value->>5, value->>6, value->>7
                      FROM {rows} WHERE NOT EXISTS (
                          SELECT 1 FROM blocks WHERE site IN (value->>0, '')
                          AND {within(value->>1, domain)})
                      AND NOT EXISTS (
                          SELECT 1 FROM leases
                          WHERE key IN (value->>8, value->>9) AND free_at > CAST(value->>2 AS BIGINT))
                      RETURNING site";
        Ok(self
            .scalar(insert)
            .bind(to_json(&rows))
            .fetch_all(tx.conn())
            .await?)
    }

    /// Why a bid has lost, if not to a block.
    pub async fn wait_for(&self, visit: &Visit) -> Result<Wait> {
        let keys = Keys::of(&visit.url, visit.profile);
        let select = "SELECT key, token, free_at - {now}, free_at FROM leases WHERE key IN ($1, $2, $3) AND free_at > {now}";
        let query = self
            .rows(select)
            .bind(&keys.turn)
            .bind(&keys.hold)
            .bind(&keys.delay);
        let rows: Vec<(String, Option<String>, i64, i64)> = query.fetch_all(&self.readers).await?;
        let busy = rows
            .iter()
            .any(|(key, token, ..)| *key == keys.turn && token.is_some());
        let mut wait = Wait {
            busy,
            ..Wait::default()
        };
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

    /// Ends turns and completes their records. Pauses count from the end of the answer, so a slow write does not
    /// lengthen them.
    pub async fn end_turns(&self, releases: &[Release]) -> Result<()> {
        let mut tx = self.begin_batch().await?;
        let keys: Vec<Keys> = releases
            .iter()
            .map(|end| Keys::of(&end.bid.visit.url, end.bid.visit.profile))
            .collect();
        let rest = |pause: Duration, ending: &Ending| {
            (pause + ROUNDING_MARGIN).saturating_sub(ending.at.elapsed())
        };
        let row = |(
            Release {
                bid,
                started,
                ending,
            },
            keys,
        ): (&Release, &Keys)| {
            let (pause, ago) = (
                millis(rest(bid.visit.profile.pause, ending)),
                millis(ending.at.elapsed()),
            );
            let (site, started) = (keys.host.site(), started.timestamp_millis());
            json!([
                keys.turn,
                bid.token,
                pause,
                ago,
                site.as_str(),
                started,
                ending.status,
                ending.result
            ])
        };
        let rows = to_json(&zip(releases, &keys).map(row).collect::<Vec<_>>());
        let release = "UPDATE leases SET token = NULL, free_at = {now} + CAST(value->>2 AS BIGINT),
                                         ended_at = {now} - CAST(value->>3 AS BIGINT)
                       FROM {rows} WHERE leases.key = value->>0 AND token = value->>1 RETURNING key";
        let released: Vec<String> = self
            .scalar(release)
            .bind(&rows)
            .fetch_all(tx.conn())
            .await?;
        let complete = "UPDATE requests SET ended_at = {now} - CAST(value->>3 AS BIGINT),
                                            status = CAST(value->>6 AS BIGINT), result = value->>7
                        FROM {rows} WHERE site = value->>4 AND started_at = CAST(value->>5 AS BIGINT)";
        self.sql(complete).bind(&rows).execute(tx.conn()).await?;
        for (Release { bid, ending, .. }, keys) in zip(releases, &keys) {
            if let Some(delay) = bid
                .visit
                .crawl_delay
                .filter(|_| released.contains(&keys.turn))
            {
                self.set_hold(&mut tx, &keys.delay, None, rest(delay, ending))
                    .await?;
            }
            // Retry-After is the one write that no token fences: whoever was told must pass it on.
            match ending.backoff {
                Backoff::None => {}
                Backoff::RetryAfter(wait) => {
                    self.extend_hold(&mut tx, &keys.hold, rest(wait, ending))
                        .await?
                }
                Backoff::Unstated => self.strike(&mut tx, &keys.hold).await?,
            }
        }
        tx.commit().await
    }

    /// Starts the Crawl-delay that a robots.txt has just stated.
    pub(super) async fn start_delay(
        &self,
        tx: &mut Tx,
        url: &Url,
        profile: &Profile,
        delay: Duration,
    ) -> Result<()> {
        self.extend_hold(tx, &Keys::of(url, profile).delay, delay + ROUNDING_MARGIN)
            .await
    }

    async fn set_hold(
        &self,
        tx: &mut Tx,
        key: &str,
        token: Option<&str>,
        length: Duration,
    ) -> Result<()> {
        let upsert = "INSERT INTO leases (key, token, free_at) VALUES ($1, $2, {now} + $3)
                      ON CONFLICT (key) DO UPDATE SET token = excluded.token, free_at = excluded.free_at";
        Ok(self
            .sql(upsert)
            .bind(key)
            .bind(token)
            .bind(millis(length))
            .execute(tx.conn())
            .await
            .map(drop)?)
    }

    async fn extend_hold(&self, tx: &mut Tx, key: &str, length: Duration) -> Result<()> {
        let upsert = "INSERT INTO leases (key, free_at) VALUES ($1, {now} + $2) ON CONFLICT (key)
                      DO UPDATE SET free_at = excluded.free_at WHERE leases.free_at < excluded.free_at";
        Ok(self
            .sql(upsert)
            .bind(key)
            .bind(millis(length))
            .execute(tx.conn())
            .await
            .map(drop)?)
    }

    /// Holds a host for twice as long as the last time, unless that hold ended long ago.
    async fn strike(&self, tx: &mut Tx, key: &str) -> Result<()> {
        let upsert = "INSERT INTO leases (key, free_at, strikes) VALUES ($1, 0, 1) ON CONFLICT (key) DO UPDATE
                      SET strikes = CASE WHEN leases.free_at < {now} - $2 THEN 1 ELSE leases.strikes + 1 END
                      RETURNING strikes";
        let strikes: i64 = self
            .scalar(upsert)
            .bind(key)
            .bind(millis(LONGEST_BACKOFF))
            .fetch_one(tx.conn())
            .await?;
        let backoff = (FIRST_BACKOFF * (1 << (strikes - 1).clamp(0, 16))).min(LONGEST_BACKOFF);
        self.extend_hold(tx, key, backoff).await
    }
}

//! The way from an address to a response: admission, the site's turn, the exchange.

use std::time::Duration;

use url::Url;

use super::{Engine, ReadRequest};
use crate::outcome::Cause;
use crate::profile::Profile;
use crate::protocols::headers;
use crate::protocols::robots::Robots;
use crate::protocols::signals::Signals;
use crate::reader::lease::Stop;
use crate::reader::net::Admitted;
use crate::reader::net::Resource;
use crate::reader::net::Response;
use crate::reader::net::Screened;
use crate::store::pages::Validators;
use crate::store::turns::Visit;

/// An address that its site's robots.txt allows.
pub struct Cleared {
    screened: Screened,
    pub robots: Robots,
}

impl Cleared {
    pub fn url(&self) -> &Url {
        self.screened.url()
    }

    /// What robots.txt says about the address's use, unless that bars the profile from fetching it at all.
    pub fn signals(&self, profile: &Profile) -> Result<Signals, Cause> {
        let signals = self.robots.signals(self.url());
        match signals
            .preferences(profile.tdm)
            .into_iter()
            .find(|preference| preference.bars(profile.needs))
        {
            Some(preference) => Err(preference.into()),
            None => Ok(signals),
        }
    }
}

/// The parts of a request that most callers leave out.
#[derive(Default)]
pub struct Extras {
    pub validators: Validators,
    /// The read whose quota unit the request spends.
    pub charge: Option<String>,
}

impl Engine {
    pub(super) async fn clear(
        &self,
        screened: Screened,
        ask: &ReadRequest,
    ) -> Result<Cleared, Stop> {
        let robots = self.rules_for(screened.url(), ask).await?;
        screened.admit(&robots)?;
        Ok(Cleared { screened, robots })
    }

    pub(super) async fn request(
        &self,
        cleared: &Cleared,
        ask: &ReadRequest,
        resource: Resource,
        extras: &Extras,
    ) -> Result<Response, Stop> {
        let admitted = cleared.screened.admit(&cleared.robots)?;
        self.send(admitted, cleared.robots.crawl_delay, ask, resource, extras)
            .await
    }

    pub(super) async fn send(
        &self,
        admitted: Admitted,
        crawl_delay: Option<Duration>,
        ask: &ReadRequest,
        resource: Resource,
        extras: &Extras,
    ) -> Result<Response, Stop> {
        let (net, profile) = (&self.0.net, ask.profile);
        in_time(ask, net.prepare(&admitted)).await?;
        let (url, customer, charge) = (
            admitted.url().clone(),
            ask.customer.clone(),
            extras.charge.clone(),
        );
        let visit = Visit {
            url,
            profile,
            customer,
            crawl_delay,
            charge,
        };
        let turn = Box::pin(
            self.0
                .leases
                .turn(visit, self.keyring(profile), &ask.patience),
        )
        .await?;
        in_time(
            ask,
            Box::pin(net.exchange(
                admitted,
                turn,
                self.bot(profile),
                resource,
                &extras.validators,
            )),
        )
        .await
    }
}

async fn in_time<T>(
    ask: &ReadRequest,
    work: impl Future<Output = Result<T, Stop>>,
) -> Result<T, Stop> {
    match ask.patience.deadline {
        Some(deadline) => tokio::time::timeout_at(deadline, work)
            .await
            .map_err(|_| Cause::OutOfTime)?,
        None => work.await,
    }
}

/// Where a response sends its reader, if it is a redirect.
pub fn redirect(response: &Response, from: &Url) -> Result<Option<Url>, Cause> {
    let location = headers::text(&response.headers, "location");
    let Some(location) = location.filter(|_| matches!(response.status, 301..=303 | 307 | 308))
    else {
        return Ok(None);
    };
    let mut target = from.join(&location).map_err(|error| Cause::Unreadable {
        problem: format!("it redirects to something that is no address ({error})"),
    })?;
    target.set_fragment(None);
    Ok(Some(target))
}

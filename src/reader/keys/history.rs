//! A key set's history, from which each key's state at any moment follows. It only grows, so two
//! copies can be compared: one is the other's past, or they are different identities.

use serde::{Deserialize, Serialize};

use crate::time::{DAY, Time};

/// How long a key stays listed after its successor has started to sign.
const RETIRING_FOR: std::time::Duration = DAY;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct History {
    pub events: Vec<Event>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    Published {
        key: String,
        at: Time,
        signs_from: Time,
    },
    Revoked {
        key: String,
        at: Time,
    },
}

/// In the order in which the directory lists keys: some verifiers try only the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Active,
    /// Listed, and waiting for cached directories to expire.
    Published,
    /// Listed, but no longer signing.
    Retiring,
    Retired,
    Revoked,
}

impl State {
    pub fn is_listed(self) -> bool {
        self <= Self::Retiring
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Active => "active",
            Self::Published => "published",
            Self::Retiring => "retiring",
            Self::Retired => "retired",
            Self::Revoked => "revoked",
        }
    }
}

/// One key's state at one moment.
#[derive(Clone, Debug, Serialize)]
pub struct Standing {
    pub key_id: String,
    pub state: State,
    pub published_at: Time,
    pub signs_from: Time,
    pub listed_until: Option<Time>,
}

impl History {
    pub fn starts_with(&self, earlier: &Self) -> bool {
        self.events.starts_with(&earlier.events)
    }

    /// Every key's state at `now`, the active one first.
    pub fn standings(&self, now: Time) -> Vec<Standing> {
        // A clock that stands behind the last change must not bring back the key from before it.
        let now = self.events.iter().map(Event::at).fold(now, Time::max);
        let mut standings = Vec::new();
        // When a later key takes over from all before it.
        let mut succeeded_at: Option<Time> = None;
        for event in self.events.iter().rev() {
            let Event::Published {
                key,
                at,
                signs_from,
            } = event
            else {
                continue;
            };
            let revoked_at = self.revocation(key);
            let listed_until = revoked_at.or(succeeded_at.map(|at| at + RETIRING_FOR));
            let state = match succeeded_at {
                _ if revoked_at.is_some() => State::Revoked,
                Some(at) if at + RETIRING_FOR <= now => State::Retired,
                Some(at) if at <= now => State::Retiring,
                _ if *signs_from <= now => State::Active,
                _ => State::Published,
            };
            let signs_from = *signs_from;
            standings.push(Standing {
                key_id: key.clone(),
                state,
                published_at: *at,
                signs_from,
                listed_until,
            });
            // A key that was revoked before its day never took over.
            if revoked_at.is_none_or(|revoked_at| signs_from <= revoked_at) {
                succeeded_at = Some(succeeded_at.map_or(signs_from, |at| at.min(signs_from)));
            }
        }
        standings.sort_by_key(|standing| standing.state);
        standings
    }

    fn revocation(&self, key_id: &str) -> Option<Time> {
        self.events.iter().find_map(|event| match event {
            Event::Revoked { key, at } if key == key_id => Some(*at),
            _ => None,
        })
    }
}

impl Event {
    fn at(&self) -> Time {
        match self {
            Self::Published { at, .. } | Self::Revoked { at, .. } => *at,
        }
    }
}

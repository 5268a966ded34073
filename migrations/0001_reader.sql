-- One schema for SQLite and PostgreSQL. A moment is Unix milliseconds in a column named *_at; a flag is 0 or 1.

CREATE TABLE customers (
    id          TEXT PRIMARY KEY,
    name        TEXT NOT NULL UNIQUE,
    plan        TEXT NOT NULL,
    daily_pages BIGINT,               -- NULL: no limit
    created_at  BIGINT NOT NULL
);
INSERT INTO customers (id, name, plan, daily_pages, created_at) VALUES ('operator', 'operator', 'custom', NULL, 0);

-- Pages counted against a customer on one UTC day, numbered from 1970.
CREATE TABLE usage (
    customer TEXT NOT NULL REFERENCES customers (id) ON DELETE CASCADE,
    day      BIGINT NOT NULL,
    used     BIGINT NOT NULL,
    PRIMARY KEY (customer, day)
);

-- One unit of quota, reserved for one read. It is spent once the page is requested or delivered.
CREATE TABLE charges (
    read_id    TEXT PRIMARY KEY,
    customer   TEXT NOT NULL REFERENCES customers (id) ON DELETE CASCADE,
    day        BIGINT NOT NULL,
    spent      BIGINT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX charges_by_age ON charges (created_at);

-- A site's turn (with a token while a request is under way), or a hold on a host.
CREATE TABLE leases (
    key      TEXT PRIMARY KEY,
    token    TEXT,
    free_at  BIGINT NOT NULL,
    ended_at BIGINT,                   -- when the turn's last request ended
    strikes  BIGINT NOT NULL DEFAULT 0 -- answers of 429 or 503 in a row that named no wait
);

-- Work that one process is doing for all: a download or a robots.txt refresh.
CREATE TABLE claims (
    key        TEXT PRIMARY KEY,
    owner      TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);

-- Every request. A site has one at a time, so site and start identify it.
CREATE TABLE requests (
    site       TEXT NOT NULL,
    started_at BIGINT NOT NULL,
    ended_at   BIGINT,
    pause_ms   BIGINT,                -- since the end of the site's previous request
    host       TEXT NOT NULL,
    url        TEXT NOT NULL,
    profile    TEXT NOT NULL,
    customer   TEXT NOT NULL,         -- no reference: the record outlives the customer
    key_id     TEXT NOT NULL,
    status     BIGINT,
    result     TEXT,                  -- NULL while under way, or if the process died before the answer
    PRIMARY KEY (site, started_at)
);
CREATE INDEX requests_by_age ON requests (started_at);

-- An origin's robots.txt or tdmrep.json, as one profile was given it.
CREATE TABLE site_files (
    profile    TEXT NOT NULL,
    url        TEXT NOT NULL,
    fetched_at BIGINT,                -- of the last good copy
    next_at    BIGINT NOT NULL,       -- when it may be asked for again
    problem    TEXT,                  -- why the last attempt failed
    body       BYTEA,                 -- the last good copy; empty if the site has no such file
    PRIMARY KEY (profile, url)
);

-- The cache. An address has at most one answer and, for a short while, one failure.
CREATE TABLE pages (
    key        TEXT NOT NULL,         -- a digest of the profile and the address
    failure    BIGINT NOT NULL,
    host       TEXT NOT NULL,
    stale_at   BIGINT NOT NULL,
    drop_at    BIGINT NOT NULL,       -- when the row goes
    expires_at BIGINT NOT NULL,       -- when all text made from it must have gone
    facts      TEXT NOT NULL,         -- JSON: status, validators, redirect or cause
    sealed     TEXT,
    PRIMARY KEY (key, failure)
);
CREATE INDEX pages_by_age ON pages (drop_at);

CREATE TABLE blocks (
    domain     TEXT PRIMARY KEY,
    site       TEXT NOT NULL,         -- empty for a public suffix
    created_at BIGINT NOT NULL
);
CREATE INDEX blocks_by_site ON blocks (site);

-- The history of each key set, as JSON. It holds key ids and dates, never a key.
CREATE TABLE key_sets (
    name    TEXT PRIMARY KEY,
    history TEXT NOT NULL
);

-- One step of an analysis or a crawl.
CREATE TABLE jobs (
    id       TEXT PRIMARY KEY,
    kind     TEXT NOT NULL,
    batch    TEXT NOT NULL,           -- the analysis or crawl
    customer TEXT NOT NULL REFERENCES customers (id) ON DELETE CASCADE,
    place    BIGINT NOT NULL,         -- in the queue that all customers share
    run_at   BIGINT NOT NULL,         -- when it is due; while claimed, when the claim lapses
    token    TEXT,
    attempts BIGINT NOT NULL,
    step     TEXT NOT NULL            -- JSON: ids, never text
);
CREATE INDEX jobs_by_place ON jobs (place);
CREATE INDEX jobs_by_customer ON jobs (customer, place);
CREATE INDEX jobs_by_batch ON jobs (batch);

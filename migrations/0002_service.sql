CREATE UNIQUE INDEX customers_by_name ON customers (lower(name));

CREATE TABLE api_keys (
    id         TEXT PRIMARY KEY,
    customer   TEXT NOT NULL REFERENCES customers (id) ON DELETE CASCADE,
    digest     TEXT NOT NULL UNIQUE,  -- SHA-256 of the key, which is never stored
    ending     TEXT NOT NULL,         -- its last four characters, to tell keys apart
    label      TEXT NOT NULL,
    role       TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX api_keys_by_customer ON api_keys (customer, created_at);

-- A browser that has signed in to the dashboard. Revoking its key signs it out.
CREATE TABLE sessions (
    digest     TEXT PRIMARY KEY,      -- SHA-256 of the cookie
    api_key    TEXT NOT NULL REFERENCES api_keys (id) ON DELETE CASCADE,
    expires_at BIGINT NOT NULL
);
CREATE INDEX sessions_by_key ON sessions (api_key);

-- The TXT record that a domain's owner has been asked to publish.
CREATE TABLE domain_proofs (
    domain     TEXT PRIMARY KEY,
    token      TEXT NOT NULL,
    created_at BIGINT NOT NULL
);

-- When each recurring duty was last done in full.
CREATE TABLE duties (
    name    TEXT PRIMARY KEY,
    done_at BIGINT NOT NULL
);

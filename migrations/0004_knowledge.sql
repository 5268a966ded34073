CREATE TABLE assistants (
    id         TEXT PRIMARY KEY,
    customer   TEXT NOT NULL REFERENCES customers (id) ON DELETE CASCADE,
    name       TEXT NOT NULL,
    revision   BIGINT NOT NULL,       -- grows with each write to its pages
    problem    TEXT,                  -- why embedding last failed, until it succeeds
    created_at BIGINT NOT NULL,
    UNIQUE (customer, name)
);

-- A page with all that is made from it, so that deleting the row deletes everything. Long columns come last.
CREATE TABLE knowledge_pages (
    id         TEXT PRIMARY KEY,
    assistant  TEXT NOT NULL REFERENCES assistants (id) ON DELETE CASCADE,
    address    TEXT NOT NULL,         -- a digest that the spellings of one address share
    canonical  TEXT NOT NULL,         -- the same for its canonical address
    digest     TEXT NOT NULL,         -- of the text
    revision   BIGINT NOT NULL,       -- the assistant's, when chunks or vectors last changed
    embedded   BIGINT NOT NULL,       -- whether the vectors belong to the present chunks
    model      TEXT NOT NULL,         -- of the vectors
    dimensions BIGINT NOT NULL,
    read_at    BIGINT NOT NULL,
    characters BIGINT NOT NULL,
    language   TEXT NOT NULL,
    host       TEXT NOT NULL,
    url        TEXT NOT NULL,
    title      TEXT NOT NULL,
    outline    TEXT NOT NULL,         -- JSON: each heading's level and place in the text
    text       TEXT NOT NULL,
    chunks     BYTEA NOT NULL,        -- each chunk's place in the text
    terms      BYTEA NOT NULL,        -- hashed words, with the chunks that hold them
    vectors    BYTEA NOT NULL,
    UNIQUE (assistant, address)
);
CREATE INDEX knowledge_pages_by_revision ON knowledge_pages (assistant, revision, id);
CREATE INDEX knowledge_pages_by_canonical ON knowledge_pages (assistant, canonical);
CREATE INDEX knowledge_pages_by_digest ON knowledge_pages (assistant, digest);
CREATE INDEX knowledge_pages_by_state ON knowledge_pages (assistant, embedded, model, read_at);
CREATE INDEX knowledge_pages_by_host ON knowledge_pages (host);

CREATE TABLE crawls (
    id         TEXT PRIMARY KEY,
    assistant  TEXT NOT NULL REFERENCES assistants (id) ON DELETE CASCADE,
    url        TEXT NOT NULL,
    products   BIGINT NOT NULL,
    status     TEXT NOT NULL,         -- queued, running, done, failed or cancelled
    problem    TEXT,                  -- why it failed, or what it waits for
    started_at BIGINT NOT NULL,
    resumes_at BIGINT,                -- set while it waits for the site
    ended_at   BIGINT
);
CREATE INDEX crawls_by_assistant ON crawls (assistant, started_at);

-- The frontier: every address that a crawl has met, and what became of it.
CREATE TABLE crawl_addresses (
    crawl   TEXT NOT NULL REFERENCES crawls (id) ON DELETE CASCADE,
    key     TEXT NOT NULL,
    url     TEXT NOT NULL,
    depth   BIGINT NOT NULL,          -- links from the first page; -1 for a sitemap
    place   BIGINT NOT NULL,          -- in the order of reading
    result  TEXT NOT NULL,            -- empty until it is settled
    reason  TEXT NOT NULL,
    PRIMARY KEY (crawl, key)
);
CREATE INDEX crawl_addresses_in_order ON crawl_addresses (crawl, result, place);

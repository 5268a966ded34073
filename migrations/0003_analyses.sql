-- An analysis and its numbers. No word that only one page uses is in this table.
CREATE TABLE analyses (
    id          TEXT PRIMARY KEY,
    customer    TEXT NOT NULL REFERENCES customers (id) ON DELETE CASCADE,
    keyword     TEXT NOT NULL,
    topic       TEXT NOT NULL,        -- the keyword in lower case, by which its history is found
    status      TEXT NOT NULL,
    error       TEXT,
    pages       BIGINT NOT NULL,
    pages_read  BIGINT NOT NULL,
    score       BIGINT,
    created_at  BIGINT NOT NULL,
    finished_at BIGINT,
    expires_at  BIGINT NOT NULL,
    setup       TEXT NOT NULL,        -- JSON: the query, and what the ranking held besides its results
    report      TEXT                  -- JSON: the report without quotations
);
CREATE INDEX analyses_by_customer ON analyses (customer, created_at, id);
CREATE INDEX analyses_by_topic ON analyses (customer, topic, created_at, id);
CREATE INDEX analyses_unfinished ON analyses (customer) WHERE finished_at IS NULL;
CREATE INDEX analyses_by_age ON analyses (expires_at);

-- One result of the search, or at rank 0 the customer's own page.
CREATE TABLE analysis_pages (
    analysis TEXT NOT NULL REFERENCES analyses (id) ON DELETE CASCADE,
    rank     BIGINT NOT NULL,
    state    TEXT NOT NULL,           -- pending, parked, read or unread
    record   TEXT NOT NULL,           -- JSON: address and result
    PRIMARY KEY (analysis, rank)
);

-- All the words that an analysis holds: each page and its title in the ranking, the draft, and the whole report.
CREATE TABLE analysis_texts (
    analysis   TEXT NOT NULL REFERENCES analyses (id) ON DELETE CASCADE,
    kind       TEXT NOT NULL,
    rank       BIGINT NOT NULL,
    host       TEXT NOT NULL,         -- whose words they are; empty for the draft and the report
    expires_at BIGINT NOT NULL,
    text       TEXT NOT NULL,
    PRIMARY KEY (analysis, kind, rank)
);
CREATE INDEX analysis_texts_by_age ON analysis_texts (expires_at);

-- Providers' answers, where the operator has them used again.
CREATE TABLE rankings (
    key        TEXT PRIMARY KEY,      -- a digest of the provider and the query
    expires_at BIGINT NOT NULL,
    ranking    TEXT NOT NULL
);

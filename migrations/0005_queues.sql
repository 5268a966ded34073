-- Which workers may run a job: shared, upkeep, local or attended.
ALTER TABLE jobs ADD COLUMN queue TEXT NOT NULL DEFAULT 'shared';
-- A recurring job's period in milliseconds. Its one row stays, and gets a new `run_at` after each run.
ALTER TABLE jobs ADD COLUMN period BIGINT;

-- 1 while a command runs the analysis in its own process. Lists leave it out, and it expires soon after the command dies.
ALTER TABLE analyses ADD COLUMN attended BIGINT NOT NULL DEFAULT 0;

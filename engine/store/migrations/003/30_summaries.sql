-- A summary waits here until its session is known.
CREATE TABLE waiting_summaries (
    id       TEXT PRIMARY KEY,
    -- Empty when it names none.
    session  TEXT NOT NULL,
    checkout TEXT NOT NULL,
    added    INTEGER NOT NULL,
    detail   TEXT NOT NULL
);

-- Set on a fork until its transcript has said which session it is a copy of.
ALTER TABLE listeners ADD COLUMN seeks_parent INTEGER NOT NULL DEFAULT 0;

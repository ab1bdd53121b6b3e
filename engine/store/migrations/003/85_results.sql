-- Commands are spelled anew, and the errors that asks hold are indexed.
INSERT OR IGNORE INTO unindexed SELECT pk FROM entries;

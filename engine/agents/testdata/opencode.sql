CREATE TABLE IF NOT EXISTS session (id TEXT PRIMARY KEY, parent_id TEXT, directory TEXT, title TEXT, permission TEXT, time_created INTEGER, time_updated INTEGER);
CREATE TABLE IF NOT EXISTS message (id TEXT PRIMARY KEY, session_id TEXT, time_created INTEGER, time_updated INTEGER, data TEXT);
CREATE TABLE IF NOT EXISTS part (id TEXT PRIMARY KEY, message_id TEXT, session_id TEXT, time_updated INTEGER, data TEXT);
CREATE INDEX IF NOT EXISTS message_session ON message (session_id, time_created, id);
CREATE INDEX IF NOT EXISTS part_message ON part (message_id, id);
CREATE INDEX IF NOT EXISTS part_session ON part (session_id);
INSERT OR IGNORE INTO session VALUES ('s', NULL, '/tmp/try/shop', 'Steps', NULL, 1767225600000, 1767225600000);
INSERT INTO message VALUES
  ('uTURN', 's', 3 * TURN, 0, '{"role":"user","time":{"created":1767225600000}}'),
  ('wTURN', 's', 3 * TURN + 1, 0, '{"role":"assistant","time":{"created":1767225601000},"finish":"tool-calls"}'),
  ('aTURN', 's', 3 * TURN + 2, 0, '{"role":"assistant","time":{"created":1767225602000},"finish":"stop"}');
INSERT INTO part VALUES
  ('uTURN', 'uTURN', 's', 0, '{"type":"text","text":"Add step TURN"}'),
  ('wTURN', 'wTURN', 's', 0, '{"type":"tool","tool":"write","state":{"status":"completed","input":{"filePath":"step.js","content":"BULK"}}}'),
  ('xTURN', 'wTURN', 's', 0, '{"type":"tool","tool":"bash","state":{"status":"completed","input":{"command":"npm test"},"output":"BULK","metadata":{"exit":0}}}'),
  ('aTURN', 'aTURN', 's', 0, '{"type":"text","text":"Added it."}');

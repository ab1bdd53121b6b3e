CREATE TABLE IF NOT EXISTS conversations_v2 (
  key TEXT NOT NULL, conversation_id TEXT NOT NULL, value TEXT NOT NULL, created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL,
  PRIMARY KEY (key, conversation_id)
);
INSERT INTO conversations_v2 VALUES ('/tmp/try/shop', 'sTURN', '{"latest_summary": null, "history": [
{"user": {"content": {"Prompt": {"prompt": "Add step TURN"}}, "timestamp": "2026-01-01T01:00:01.123456+01:00"}, "assistant": {"ToolUse": {"content": "", "tool_uses": [{"id": "a", "name": "fs_write", "args": {"command": "create", "path": "step.js", "file_text": "BULK"}}]}}, "request_metadata": {"stream_end_timestamp_ms": 1767225602000}},
{"user": {"content": {"ToolUseResults": {"tool_use_results": [{"tool_use_id": "a", "content": [{"Text": ""}], "status": "Success"}]}}, "timestamp": null}, "assistant": {"ToolUse": {"content": "", "tool_uses": [{"id": "b", "name": "execute_bash", "args": {"command": "npm test"}}]}}, "request_metadata": {"stream_end_timestamp_ms": 1767225603000}},
{"user": {"content": {"ToolUseResults": {"tool_use_results": [{"tool_use_id": "b", "content": [{"Json": {"exit_status": "0", "stdout": "BULK", "stderr": ""}}], "status": "Success"}]}}, "timestamp": null}, "assistant": {"Response": {"content": "Added it."}}, "request_metadata": {"stream_end_timestamp_ms": 1767225604000}}
]}', 1767225600000, 1767225660000);

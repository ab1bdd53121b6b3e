-- `masked` is a project's label as redaction leaves it, where that differs. The name stays, so a mask can be taken off.
ALTER TABLE projects ADD COLUMN masked TEXT;

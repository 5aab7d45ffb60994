-- A checkpoint as version 2 wrote it. Leave it as it is: later versions must still open it.
CREATE TABLE scan (fingerprint TEXT NOT NULL, since REAL, cursor TEXT, span_id TEXT);
CREATE TABLE traces (
    trace_id TEXT PRIMARY KEY,
    started REAL NOT NULL,
    lot REAL NOT NULL,
    revision INTEGER NOT NULL DEFAULT 1,
    touched REAL NOT NULL,
    status TEXT NOT NULL DEFAULT 'open',
    labels TEXT NOT NULL DEFAULT '{}'
);
CREATE INDEX by_status ON traces (status, trace_id);
INSERT INTO scan VALUES ('0123456789ab', NULL, 'U3Bhbjo5', '00000000000000a9');
INSERT INTO traces VALUES
    ('a1', 1790000000, 0.1, 1, 1790000100, 'evaluated', '{"s1": [["overall", "hallucinated"]], "s2": [["overall", "verified"]]}'),
    ('b2', 1790000010, 0.5, 1, 1790000100, 'pending', '{}'),
    ('c3', 1790000020, 0.9, 2, 1790000100, 'open', '{}');
PRAGMA user_version = 2;

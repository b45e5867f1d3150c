"""The store's format. To change it, append a migration; one that was released is never edited."""

ENGINE_OF_VERSION_1 = "version 1"

MIGRATIONS = (
    """
    CREATE TABLE assets (
        id TEXT PRIMARY KEY, options TEXT NOT NULL, description BLOB NOT NULL, source BLOB NOT NULL
    );
    -- step and checksum are those of the checkpoint. engine is what made the checkpoint and the log.
    CREATE TABLE worlds (
        id TEXT PRIMARY KEY, spec TEXT NOT NULL, engine TEXT NOT NULL, step INTEGER NOT NULL,
        checksum TEXT NOT NULL, time_scale REAL
    );
    -- kind is 'checkpoint', which the log starts from, or 'saved', which is the state after entry number.
    CREATE TABLE states (
        world TEXT NOT NULL REFERENCES worlds ON DELETE CASCADE, kind TEXT NOT NULL, number INTEGER NOT NULL,
        data BLOB NOT NULL, PRIMARY KEY (world, kind)
    );
    CREATE TABLE log (
        world TEXT NOT NULL REFERENCES worlds ON DELETE CASCADE, number INTEGER NOT NULL, steps INTEGER NOT NULL,
        commands BLOB, step INTEGER NOT NULL, checksum TEXT NOT NULL, seconds REAL NOT NULL, request INTEGER,
        PRIMARY KEY (world, number)
    ) WITHOUT ROWID;
    CREATE TABLE snapshots (
        world TEXT NOT NULL REFERENCES worlds ON DELETE CASCADE, id TEXT NOT NULL, step INTEGER NOT NULL,
        checksum TEXT NOT NULL, data BLOB NOT NULL, PRIMARY KEY (world, id)
    );
    CREATE TABLE asset_uses (
        world TEXT NOT NULL REFERENCES worlds ON DELETE CASCADE, asset TEXT NOT NULL REFERENCES assets,
        PRIMARY KEY (world, asset)
    );
    CREATE TABLE answers (
        world TEXT NOT NULL REFERENCES worlds ON DELETE CASCADE, key TEXT NOT NULL, digest TEXT NOT NULL,
        time REAL NOT NULL, answer BLOB NOT NULL, PRIMARY KEY (world, key)
    );
    CREATE INDEX answers_by_age ON answers (time);
    """,
    """
    -- Options that keep an asset as an earlier release read it. NULL: it is of version 1, and they are worked out.
    ALTER TABLE assets ADD COLUMN pinned TEXT;
    -- Until such a world is next opened, its log is of version 1.
    UPDATE worlds SET engine = 'version 1';
    -- The keys of deletions, which outlive what they deleted. world is '' for an asset.
    CREATE TABLE deletions (
        world TEXT NOT NULL, key TEXT NOT NULL, digest TEXT NOT NULL, time REAL NOT NULL, PRIMARY KEY (world, key)
    );
    CREATE INDEX deletions_by_age ON deletions (time);
    -- seconds is how long it is to last. stopped_by is set by a request; one that stops by itself says so in a chunk.
    CREATE TABLE recordings (
        world TEXT PRIMARY KEY REFERENCES worlds ON DELETE CASCADE, seconds REAL, stopped_by TEXT
    );
    -- frames, events and stopped_by are the recording's once it has this chunk. request is as in the log.
    CREATE TABLE recording_chunks (
        world TEXT NOT NULL REFERENCES recordings ON DELETE CASCADE, number INTEGER NOT NULL, request INTEGER,
        frames INTEGER NOT NULL, events INTEGER NOT NULL, stopped_by TEXT, version INTEGER NOT NULL, members BLOB,
        data BLOB NOT NULL, PRIMARY KEY (world, number)
    );
    """,
)

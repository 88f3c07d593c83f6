-- Released migrations never change: append the next one. docs/storage.md describes the packed columns.

-- One transaction over one or more documents. The latest row is never pruned, so no revision is used twice.
CREATE TABLE changes (
    revision       INTEGER PRIMARY KEY,
    time           INTEGER NOT NULL, -- milliseconds since 1970, UTC
    action         TEXT NOT NULL,
    author         TEXT,
    document_count INTEGER NOT NULL, -- with fewer versions left than this, it can no longer be undone
    reverts        INTEGER,          -- of an undo or a redo
    reverted_by    INTEGER
) STRICT;

-- Every rig and clip that there has been. A deleted one keeps its row, its origin and its versions.
CREATE TABLE documents (
    number         INTEGER PRIMARY KEY,
    kind           TEXT NOT NULL,
    id             TEXT NOT NULL,
    revision       INTEGER NOT NULL,
    deleted        INTEGER NOT NULL,
    rig            TEXT, -- a live clip's default rig
    origin_project TEXT,
    origin_key     TEXT, -- the guid, else the source path
    origin_tag     TEXT,
    UNIQUE (kind, id)
) STRICT;
CREATE INDEX live_documents ON documents (kind, id) WHERE deleted = 0;
CREATE INDEX clips_by_rig ON documents (rig, id) WHERE rig IS NOT NULL;
CREATE INDEX documents_by_origin ON documents (origin_key, origin_project, origin_tag) WHERE origin_key IS NOT NULL;

-- A document after one change: the whole of version `base`, then each later delta up to this one.
CREATE TABLE versions (
    document INTEGER NOT NULL REFERENCES documents,
    revision INTEGER NOT NULL REFERENCES changes,
    previous INTEGER,          -- this document's revision before; NULL for its first
    deleted  INTEGER NOT NULL,
    base     INTEGER NOT NULL, -- `revision` itself for a whole version and for a tombstone
    depth    INTEGER NOT NULL, -- how many deltas follow the base
    room     INTEGER NOT NULL, -- bytes of deltas that may still follow before the next whole version
    checksum INTEGER NOT NULL, -- CRC-32 of delta, then whole
    delta    BLOB,             -- from the version before, and reversible
    whole    BLOB,
    UNIQUE (document, revision)
) STRICT;
CREATE INDEX versions_by_revision ON versions (revision);

-- Images and the source files of imports.
CREATE TABLE blobs (
    number     INTEGER PRIMARY KEY,
    sha256     TEXT NOT NULL UNIQUE,
    media_type TEXT,   -- of an image
    held_until INTEGER -- an upload waits this long for a document to use it
) STRICT;
CREATE INDEX held_blobs ON blobs (held_until) WHERE held_until IS NOT NULL;

-- Apart, because SQLite rewrites a whole row to change one column.
CREATE TABLE blob_contents (
    blob    INTEGER PRIMARY KEY REFERENCES blobs ON DELETE CASCADE,
    content BLOB NOT NULL
) STRICT;

CREATE TABLE blob_uses (
    document INTEGER NOT NULL REFERENCES documents,
    blob     INTEGER NOT NULL REFERENCES blobs,
    dropped  INTEGER, -- the revision that stopped using it; NULL while the present one does
    PRIMARY KEY (document, blob)
) STRICT, WITHOUT ROWID;
CREATE INDEX uses_by_blob ON blob_uses (blob);

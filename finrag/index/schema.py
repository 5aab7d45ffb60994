"""Our tables. A change here needs a migration, and a new `REVISION`."""

import sqlalchemy as sa
from pgvector.sqlalchemy import Vector
from sqlalchemy.dialects.postgresql import JSONB

SCHEMA = "finrag"
REVISION = "0001"

tables = sa.MetaData(schema=SCHEMA)

collections = sa.Table(
    "collections",
    tables,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("embedder", sa.Text, nullable=False),
    # Every write sets a new stamp, by which readers know that their list of filings is stale.
    sa.Column("stamp", sa.Uuid, nullable=False),
)

filings = sa.Table(
    "filings",
    tables,
    sa.Column("id", sa.BigInteger, primary_key=True),
    sa.Column("collection", sa.Text, sa.ForeignKey(collections.c.name, ondelete="CASCADE"), nullable=False),
    sa.Column("document", sa.Text, nullable=False),
    sa.Column("sha1", sa.Text, nullable=False),
    sa.Column("fingerprint", sa.Text, nullable=False),
    sa.Column("metadata", JSONB, nullable=False),
    sa.Column("pages", sa.Integer, nullable=False),
    sa.Column("chunks", sa.Integer, nullable=False),
    sa.Column("embedded", sa.Boolean, nullable=False),
    sa.Column("outline", JSONB, nullable=False),
    sa.UniqueConstraint("collection", "document"),
)

# The name and the first five columns are those that LlamaIndex's PGVectorStore reads.
chunks = sa.Table(
    "data_chunks",
    tables,
    sa.Column("id", sa.BigInteger, primary_key=True),
    sa.Column("node_id", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("metadata_", JSONB, nullable=False),
    sa.Column("embedding", Vector()),
    sa.Column("filing_id", sa.BigInteger, sa.ForeignKey(filings.c.id, ondelete="CASCADE"), nullable=False),
    sa.Column("position", sa.Integer, nullable=False),
    sa.UniqueConstraint("filing_id", "position"),
)

postings = sa.Table(
    "postings",
    tables,
    sa.Column("filing_id", sa.BigInteger, sa.ForeignKey(filings.c.id, ondelete="CASCADE"), primary_key=True),
    sa.Column("term", sa.Text(collation="C"), primary_key=True),
    sa.Column("places", sa.LargeBinary, nullable=False),
)

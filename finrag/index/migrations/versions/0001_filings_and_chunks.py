"""Collections, filings, their chunks and their words."""

import sqlalchemy as sa
from alembic import op
from pgvector.sqlalchemy import Vector
from sqlalchemy.dialects.postgresql import JSONB

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "collections",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("embedder", sa.Text, nullable=False),
        sa.Column("stamp", sa.Uuid, nullable=False),
        schema="finrag",
    )
    op.create_table(
        "filings",
        sa.Column("id", sa.BigInteger, primary_key=True),
        sa.Column("collection", sa.Text, sa.ForeignKey("finrag.collections.name", ondelete="CASCADE"), nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        sa.Column("sha1", sa.Text, nullable=False),
        sa.Column("fingerprint", sa.Text, nullable=False),
        sa.Column("metadata", JSONB, nullable=False),
        sa.Column("pages", sa.Integer, nullable=False),
        sa.Column("chunks", sa.Integer, nullable=False),
        sa.Column("embedded", sa.Boolean, nullable=False),
        sa.Column("outline", JSONB, nullable=False),
        sa.UniqueConstraint("collection", "document"),
        schema="finrag",
    )
    op.create_table(
        "data_chunks",
        sa.Column("id", sa.BigInteger, primary_key=True),
        sa.Column("node_id", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("metadata_", JSONB, nullable=False),
        sa.Column("embedding", Vector()),
        sa.Column("filing_id", sa.BigInteger, sa.ForeignKey("finrag.filings.id", ondelete="CASCADE"), nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.UniqueConstraint("filing_id", "position"),
        schema="finrag",
    )
    # A search reads every vector of a filing but few texts, so it is the text that leaves a full row.
    op.execute("ALTER TABLE finrag.data_chunks ALTER COLUMN embedding SET STORAGE MAIN")
    op.create_table(
        "postings",
        sa.Column("filing_id", sa.BigInteger, sa.ForeignKey("finrag.filings.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("term", sa.Text(collation="C"), primary_key=True),
        sa.Column("places", sa.LargeBinary, nullable=False),
        schema="finrag",
    )

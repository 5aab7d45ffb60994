-- A database as schema 0001 left it (pg_dump --schema=finrag --inserts). Every later version must open it.
CREATE EXTENSION vector;
SELECT pg_catalog.set_config('search_path', '', false);
CREATE SCHEMA finrag;
CREATE TABLE finrag.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE finrag.collections (
    name text NOT NULL,
    embedder text NOT NULL,
    stamp uuid NOT NULL
);
CREATE TABLE finrag.data_chunks (
    id bigint NOT NULL,
    node_id text NOT NULL,
    text text NOT NULL,
    metadata_ jsonb NOT NULL,
    embedding public.vector,
    filing_id bigint NOT NULL,
    "position" integer NOT NULL
);
ALTER TABLE ONLY finrag.data_chunks ALTER COLUMN embedding SET STORAGE MAIN;
CREATE SEQUENCE finrag.data_chunks_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE finrag.data_chunks_id_seq OWNED BY finrag.data_chunks.id;
CREATE TABLE finrag.filings (
    id bigint NOT NULL,
    collection text NOT NULL,
    document text NOT NULL,
    sha1 text NOT NULL,
    fingerprint text NOT NULL,
    metadata jsonb NOT NULL,
    pages integer NOT NULL,
    chunks integer NOT NULL,
    embedded boolean NOT NULL,
    outline jsonb NOT NULL
);
CREATE SEQUENCE finrag.filings_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE finrag.filings_id_seq OWNED BY finrag.filings.id;
CREATE TABLE finrag.postings (
    filing_id bigint NOT NULL,
    term text NOT NULL COLLATE pg_catalog."C",
    places bytea NOT NULL
);
ALTER TABLE ONLY finrag.data_chunks ALTER COLUMN id SET DEFAULT nextval('finrag.data_chunks_id_seq'::regclass);
ALTER TABLE ONLY finrag.filings ALTER COLUMN id SET DEFAULT nextval('finrag.filings_id_seq'::regclass);
INSERT INTO finrag.alembic_version VALUES
	('0001');
INSERT INTO finrag.collections VALUES
	('default', 'ollama:any', '88f0ec45-d766-4c4a-8a99-c637438c2d4b');
INSERT INTO finrag.data_chunks VALUES
	(1, '37820cdbac9745758736fc8aba45e200', 'Branches are far apart.', '{"end": 23, "form": "10-K", "item": "8", "kind": "text", "start": 0, "topic": "notes", "issuer": "Harbor Quill Bancorp", "aliases": [], "heading": "", "section": "Notes", "currency": null, "document": "quill.htm", "statement": null, "page_index": 0, "period_end": "2025-12-31", "fiscal_year": 2025, "document_type": "annual_report", "fiscal_quarter": null}', '[10,1,0]', 1, 0),
	(2, '9c8a5b85a3f6613b2d65345cedb40d2e', 'Series QX-7 notes mature in 2031.', '{"end": 58, "form": "10-K", "item": "8", "kind": "text", "start": 25, "topic": "notes", "issuer": "Harbor Quill Bancorp", "aliases": [], "heading": "", "section": "Notes", "currency": null, "document": "quill.htm", "statement": null, "page_index": 1, "period_end": "2025-12-31", "fiscal_year": 2025, "document_type": "annual_report", "fiscal_quarter": null}', '[10,0,0]', 1, 1),
	(3, '765c8d68f9dafc1e4343699395810792', '(in millions)
|  | 2025 | 2024 |
|:-|-:|-:|
| Net sales | 4,812 | 4,377 |
| Cost of sales | 4,813 | 4,378 |
| Operating income | 4,814 | 4,379 |
| Net income | 4,815 | 4,380 |', '{"end": 235, "form": "10-K", "item": null, "kind": "table", "start": 60, "topic": "statements", "issuer": "Harbor Quill Bancorp", "aliases": [], "heading": "", "section": "income", "currency": null, "document": "quill.htm", "statement": "income", "page_index": 40, "period_end": "2025-12-31", "fiscal_year": 2025, "document_type": "annual_report", "fiscal_quarter": null}', '[10,0,0]', 1, 2);
INSERT INTO finrag.filings VALUES
	(1, 'default', 'quill.htm', '69899ee5b777a7216e4077747ecdec8556b1d362', '', '{"cik": null, "form": "10-K", "issuer": "Harbor Quill Bancorp", "ticker": null, "aliases": [], "amended": false, "currency": null, "period_end": "2025-12-31", "fiscal_year": 2025, "document_type": "annual_report", "fiscal_quarter": null}', 41, 3, true, '{"item": ["8", "8", ""], "topic": ["notes", "notes", "statements"], "length": [4, 7, 19], "is_table": [false, false, true], "statement": ["", "", "income"], "page_index": [0, 1, 40]}');
INSERT INTO finrag.postings VALUES
	(1, '2024', '\x0200020000000000'),
	(1, '2025', '\x0100020000000000'),
	(1, '2031', '\x0600010000000000'),
	(1, '4377', '\x0600020000000000'),
	(1, '4378', '\x0a00020000000000'),
	(1, '4379', '\x0e00020000000000'),
	(1, '4380', '\x1200020000000000'),
	(1, '4812', '\x0500020000000000'),
	(1, '4813', '\x0900020000000000'),
	(1, '4814', '\x0d00020000000000'),
	(1, '4815', '\x1100020000000000'),
	(1, '7', '\x0300010000000000'),
	(1, 'apart', '\x0300000000000000'),
	(1, 'branch', '\x0100000000000000'),
	(1, 'cost', '\x0700020000000000'),
	(1, 'far', '\x0200000000000000'),
	(1, 'incom', '\x0c000200000000001000020000000000'),
	(1, 'matur', '\x0500010000000000'),
	(1, 'million', '\x0000020000000000'),
	(1, 'net', '\x03000200000000000f00020000000000'),
	(1, 'note', '\x000000000000000000000100000000000400010000000000'),
	(1, 'oper', '\x0b00020000000000'),
	(1, 'qx', '\x0200010000000000'),
	(1, 'sale', '\x04000200000000000800020000000000'),
	(1, 'seri', '\x0100010000000000');
SELECT pg_catalog.setval('finrag.data_chunks_id_seq', 3, true);
SELECT pg_catalog.setval('finrag.filings_id_seq', 1, true);
ALTER TABLE ONLY finrag.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY finrag.collections
    ADD CONSTRAINT collections_pkey PRIMARY KEY (name);
ALTER TABLE ONLY finrag.data_chunks
    ADD CONSTRAINT data_chunks_filing_id_position_key UNIQUE (filing_id, "position");
ALTER TABLE ONLY finrag.data_chunks
    ADD CONSTRAINT data_chunks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY finrag.filings
    ADD CONSTRAINT filings_collection_document_key UNIQUE (collection, document);
ALTER TABLE ONLY finrag.filings
    ADD CONSTRAINT filings_pkey PRIMARY KEY (id);
ALTER TABLE ONLY finrag.postings
    ADD CONSTRAINT postings_pkey PRIMARY KEY (filing_id, term);
ALTER TABLE ONLY finrag.data_chunks
    ADD CONSTRAINT data_chunks_filing_id_fkey FOREIGN KEY (filing_id) REFERENCES finrag.filings(id) ON DELETE CASCADE;
ALTER TABLE ONLY finrag.filings
    ADD CONSTRAINT filings_collection_fkey FOREIGN KEY (collection) REFERENCES finrag.collections(name) ON DELETE CASCADE;
ALTER TABLE ONLY finrag.postings
    ADD CONSTRAINT postings_filing_id_fkey FOREIGN KEY (filing_id) REFERENCES finrag.filings(id) ON DELETE CASCADE;

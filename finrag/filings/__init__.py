"""Files and EDGAR, read into filings."""

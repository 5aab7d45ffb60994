"""Grows a golden set: from reviewed traces, and from the filings themselves."""

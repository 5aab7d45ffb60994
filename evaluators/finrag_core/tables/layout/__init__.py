"""Lays out any grid of boxes as a table: its panels, columns, headings and row labels."""

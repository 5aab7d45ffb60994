"""Quantities, periods, companies, line items and formulas."""

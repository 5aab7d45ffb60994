"""Reads financial language. It is internal and pure: no I/O, no model and no service."""

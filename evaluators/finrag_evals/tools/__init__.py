"""What an agent asked its tools for, whether that is what the question needs, and which figures came of it."""

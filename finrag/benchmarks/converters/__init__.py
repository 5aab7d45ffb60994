"""How well tables are read from the text that other people's converters make of a filing."""

"""Reading and writing users' files, as people, Windows and spreadsheets save them."""

"""English, apart from finance: words, sentences and markup."""

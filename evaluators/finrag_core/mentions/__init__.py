"""What a question, or the words around a figure, speak of: item, company, period, basis and direction."""

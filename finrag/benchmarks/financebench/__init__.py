"""FinanceBench (Islam et al., 2023): its questions, in each of its modes, graded against its gold answers."""

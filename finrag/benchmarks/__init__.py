"""FinanceBench, the Enterprise RAG Challenge, and speed."""

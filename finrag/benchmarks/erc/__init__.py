"""The Enterprise RAG Challenge, rounds 1 and 2: answering its questions, and scoring submissions."""

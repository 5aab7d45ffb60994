"""An invented bank, for test traces to ask about."""

QUESTION = "What was Harbor Quill's net interest income in 2025?"
INCOME = """Harbor Quill Bancorp
Consolidated Statements of Income (USD millions)

| | 2025 | 2024 |
|---|---|---|
| Net interest income | 4,812 | 4,377 |
| Provision for credit losses | 310 | 455 |"""
STAFF = "Harbor Quill Bancorp employed 7,140 people at the end of 2025, in 212 branches across four states."
SOUND = "Net interest income was $4,812 million in 2025."
WRONG_PERIOD = "Net interest income was $4,377 million in 2025."
INVENTED = "Net interest income was $5,150 million in 2025."

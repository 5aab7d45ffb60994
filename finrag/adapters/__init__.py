"""finrag's metrics in other tools, and theirs in finrag. Import the module of the tool that you use."""

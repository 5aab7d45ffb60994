"""One module a part, each with `measure(inputs: Inputs) -> Iterator[Comparison]`."""

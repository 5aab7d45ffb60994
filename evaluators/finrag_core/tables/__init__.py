"""Any grid, read into a `Table` whose figures know their row, period, scale and currency."""

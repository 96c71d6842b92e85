"""The mathematics: arrays in, arrays out; no web, database or queue."""

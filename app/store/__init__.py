"""The database: its tables, connections and migrations, and how values are encoded in it."""

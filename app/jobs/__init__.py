"""The life cycle that every kind of job shares. docs/architecture.md walks through it."""

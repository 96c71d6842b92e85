"""Clusterings: the behaviours that users or series have in common."""

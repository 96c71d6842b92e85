"""Intensities: each user's rate of events over a window."""

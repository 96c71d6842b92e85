"""Requests that the OpenAPI document offers. All their events are made up."""

from app.web.openapi import Examples

USERS = [
    {
        "user": "17",
        "timestamps": [
            *(f"2024-03-02T10:{minute}:00Z" for minute in (15, 32, 58)),
            *(f"2024-03-{day:02}T19:05:00Z" for day in (3, 5, 6, 9, 16)),
        ],
    },
    {"user": "42", "timestamps": [f"2024-{month:02}-12T08:30:00Z" for month in range(1, 7)]},
]

INTENSITIES: Examples = {
    "Half a year, day by day": {"users": USERS, "start": "2024-01-01", "end": "2024-07-01"},
    "The smooth rate beneath the bursts": {"users": USERS, "smooth": True},
    "Weekly, with sittings and the next four weeks": {
        "users": USERS,
        "freq": "W",
        "sittings": True,
        "h": 4,
    },
    "The thesis's sampler": {"users": USERS[1:], "freq": "W", "method": "mcmc"},
}

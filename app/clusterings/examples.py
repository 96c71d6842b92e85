"""Requests that the OpenAPI document offers. All their events and numbers are made up."""

from app.web.openapi import Examples


def _user(name: str, month: str, days: range) -> dict[str, object]:
    return {"user": name, "timestamps": [f"{month}-{day:02}T18:30:00Z" for day in days]}


_USERS = [
    _user("17", "2024-01", range(8, 26, 3)),
    _user("23", "2024-01", range(10, 24, 2)),
    _user("42", "2024-03", range(5, 25, 4)),
    _user("58", "2024-03", range(7, 23, 3)),
]
_SERIES = [
    {"unique_id": "c#", "y": [90, 95, 93, 91, 80, 31, 35]},
    {"unique_id": "sql", "y": [41, 44, 45, 42, 37, 12, 15]},
    {"unique_id": "pygame", "y": [4, 3, 4, 4, 5, 11, 12]},
    {"unique_id": "arduino", "y": [9, 8, 9, 10, 11, 22, 25]},
]

CLUSTERINGS: Examples = {
    "Users in one quarter": {"users": _USERS, "start": "2024-01-01", "end": "2024-04-01"},
    "Plain series, in two clusters": {"series": _SERIES, "k": 2, "sigma": 0},
}
ASSIGNMENTS = {
    "A new user, in the next quarter": {
        "users": [_user("77", "2024-04", range(9, 24, 3))],
        "start": "2024-04-01",
    }
}

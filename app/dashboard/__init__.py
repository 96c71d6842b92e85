"""The dashboard and the API reference: static pages that call only the public API."""

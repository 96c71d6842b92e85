"""The service: settings, command line, HTTP routes, request schemas and the store."""

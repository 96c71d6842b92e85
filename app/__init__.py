"""The service: settings, command line, HTTP routes, request schemas and the store."""

from importlib.metadata import version

VERSION = version("tagtide")

"""The OpenAPI document, for what FastAPI cannot see: bodies that routes read by themselves."""

from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel

from app.jobs.replies import ProblemReply
from app.web.responses import PROBLEM_MEDIA_TYPE

_REFERENCE = "#/components/schemas/{model}"
FLAT_ROWS = {"type": "array", "items": {"type": "object"}}
_BINARY = {"type": "string", "format": "binary"}
_NOT_HTTP = {
    "description": "The request is not valid HTTP, so the server itself refused it.",
    "content": {"text/plain": {}},
}

Examples = Mapping[str, Mapping[str, Any]]  # what the example shows: its body


def json_request(schema: type[BaseModel], examples: Examples) -> dict[str, Any]:
    """The `openapi_extra` of a route that takes this JSON body."""
    named = {title: {"summary": title, "value": body} for title, body in examples.items()}
    content = {"application/json": {"schema": _schema(schema), "examples": named}}
    return {"requestBody": {"required": True, "content": content}}


def job_request(
    schema: type[BaseModel], examples: Examples, *queries: type[BaseModel]
) -> dict[str, Any]:
    """The same for a route that also takes a file, with the fields of `queries` beside it."""
    extra = json_request(schema, examples)
    form = {"type": "object", "properties": {"file": _BINARY}, "required": ["file"]}
    extra["requestBody"]["content"] |= {
        "application/octet-stream": {"schema": _BINARY},
        "multipart/form-data": {"schema": form},
    }
    schemas = [_schema(query) for query in queries]
    fields = {name: field for each in schemas for name, field in each["properties"].items()}
    extra["parameters"] = [_file_option(name, field) for name, field in fields.items()]
    extra["$defs"] = _lift_definitions(schemas)
    return extra


def _file_option(name: str, field: dict[str, Any]) -> dict[str, Any]:
    # Given a default, Swagger UI would send the option beside a JSON body too.
    schema = {key: value for key, value in field.items() if key not in ("default", "description")}
    description = f"With a file only. {field.get('description', '')}"
    return {"name": name, "in": "query", "description": description, "schema": schema}


def reference_to(model: type[BaseModel]) -> dict[str, str]:
    return {"$ref": _REFERENCE.format(model=model.__name__)}


def complete_openapi(application: FastAPI) -> None:
    """Have the document name the keys and the problems, and hold every schema in one place."""
    generate = application.openapi

    def complete() -> dict[str, Any]:
        if application.openapi_schema is None:
            _complete(generate())
        return generate()

    application.openapi = complete  # type: ignore[method-assign]


def _complete(document: dict[str, Any]) -> None:
    components = document["components"]
    problem = _schema(ProblemReply)
    for name in ("HTTPValidationError", "ValidationError"):
        components["schemas"].pop(name, None)
    components["schemas"]["ProblemReply"] = problem
    components["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    document["security"] = [{"key": []}, {}]
    reference = {"schema": reference_to(ProblemReply)}
    refusal = {"description": "A problem document.", "content": {PROBLEM_MEDIA_TYPE: reference}}
    for operation in (each for path in document["paths"].values() for each in path.values()):
        operation["responses"].pop("422", None)
        operation["responses"] |= {"400": _NOT_HTTP, "4XX": refusal, "503": refusal}
    components["schemas"] |= _lift_definitions(document)


def _lift_definitions(node: Any) -> dict[str, Any]:
    """Remove every `$defs` below `node`, and return what they held."""
    lifted = node.pop("$defs", {}) if isinstance(node, dict) else {}
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            lifted |= _lift_definitions(child)
    return lifted


def _schema(model: type[BaseModel]) -> dict[str, Any]:
    return model.model_json_schema(ref_template=_REFERENCE)

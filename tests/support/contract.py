"""Holds replies against api/openapi.json, and documents against schema/json."""
import functools
import json
import re

import jsonschema

from support.program import TOP

API_FILE = TOP / "api/openapi.json"
API = json.loads(API_FILE.read_text())
SCHEMAS = {file.as_uri(): json.loads(file.read_text()) for file in (TOP / "schema/json").glob("*.json")}


def validator(schema, base):
    store = {API_FILE.as_uri(): API, **SCHEMAS}
    return jsonschema.Draft202012Validator(schema, resolver=jsonschema.RefResolver(base, store[base], store=store))


def document_validator(name):
    """For schema/json/NAME.json."""
    base = (TOP / f"schema/json/{name}.json").as_uri()
    return validator(SCHEMAS[base], base)


@functools.lru_cache(maxsize=None)
def templates():
    """Those with fewer placeholders first, so that a literal segment wins."""
    ordered = sorted(API["paths"], key=lambda template: template.count("{"))
    return [(re.compile(re.sub(r"\{\w+\}", "[^/]+", each.replace("{file}", ".+"))), each) for each in ordered]


def find_operation(method, path):
    for pattern, template in templates():
        if pattern.fullmatch(path) and method.lower() in API["paths"][template]:
            return API["paths"][template][method.lower()]
    return None


def resolved(node):
    while "$ref" in node:
        node = functools.reduce(dict.__getitem__, node["$ref"].split("/")[1:], API)
    return node


def check_reply(method, target, reply):
    if method in ("HEAD", "OPTIONS"):
        return
    operation = find_operation(method, target.partition("?")[0])
    if reply.status >= 400:
        described = API["components"]["responses"]["Problem"]
    else:
        assert operation, f"{method} {target} is not in openapi.json"
        assert str(reply.status) in operation["responses"], f"{method} {target}: {reply.status} is not described"
        described = resolved(operation["responses"][str(reply.status)])
    if "content" not in described:
        assert not reply.body
        return
    media_type = reply.headers["Content-Type"].partition(";")[0]
    assert media_type in described["content"], f"{method} {target}: {media_type} is not described"
    if media_type.endswith("json"):
        validator(described["content"][media_type]["schema"], API_FILE.as_uri()).validate(reply.json)

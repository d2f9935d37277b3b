"""The JSON schema of a study, for editors. `make schema` writes it to workflow/schemas/."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from clustune.config.study import Study


class _Plain(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False  # It would only repeat the key.


def study_schema() -> str:
    schema = Study.model_json_schema(schema_generator=_Plain)
    del schema["properties"]["metric"]["default"]  # It spells out what a study must leave unsaid.
    return json.dumps({"$schema": _Plain.schema_dialect, **schema}, separators=(",", ":")) + "\n"


if __name__ == "__main__":
    print(study_schema(), end="")

"""Print the config's JSON Schema, for editors: python scripts/config_schema.py > docs/config.schema.json"""

import json

from pydantic.json_schema import GenerateJsonSchema

from report_pipeline.config.fields import Section

# Set before the sections are defined. Reading their docstrings would slow the start of every command.
Section.model_config["use_attribute_docstrings"] = True

from report_pipeline.config.schema import Config  # noqa: E402


class EditorSchema(GenerateJsonSchema):
    """Editors read 18 and No as a number and a boolean, where the loader keeps them as text."""

    def str_schema(self, schema):
        return {**super().str_schema(schema), "type": ["string", "number", "boolean"]}

    def field_title_should_be_set(self, schema):
        return False


schema = {"$schema": EditorSchema.schema_dialect, **Config.model_json_schema(schema_generator=EditorSchema)}
print(json.dumps(schema, indent=1))

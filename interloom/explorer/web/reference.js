// The JSON API, from its OpenAPI description.

async function referencePage() {
  const spec = await (await fetch("openapi.json")).json();
  const typeOf = (schema) => schema.enum?.join(" | ") ??
    schema.anyOf?.filter((each) => each.type !== "null").map(typeOf).join(", or ") ??
    (schema.type === "array" && schema.items ? `list of ${typeOf(schema.items)}` : schema.type ?? "any");

  function route(path, method, operation) {
    const reference = operation.requestBody?.content["application/json"]?.schema.$ref;
    const body = reference ? spec.components.schemas[reference.split("/").pop()] : { properties: {} };
    const row = (name, place, schema, required) =>
      ({ name, in: place, type: typeOf(schema), default: required ? "required" : schema.default, meaning: schema.description });
    const rows = [
      ...(operation.parameters ?? []).map((each) => row(each.name, each.in, each.schema, each.required)),
      ...Object.entries(body.properties).map(([name, schema]) => row(name, "body", schema, body.required?.includes(name))),
    ];
    return el("details.route", {}, el("summary", {}, el("code", {}, `${method.toUpperCase()} ${path}`), " ", el("span.muted", {}, operation.description.split("\n")[0])),
      rows.length > 0 && dataTable({ columns: Object.keys(rows[0]), rows }));
  }

  const operations = Object.entries(spec.paths).flatMap(([path, methods]) => Object.entries(methods).map((each) => [path, ...each]));
  const groups = { commands: "Commands", jobs: "Uploads and jobs", reading: "Reading" };
  return [
    heading("", "JSON API", "Send the token as Authorization: Bearer TOKEN. A command answers with a job; ask after it until it has ended.",
      el("a.button", { href: "openapi.json" }, "openapi.json")),
    Object.entries(groups).map(([tag, title]) => card(title, operations.filter((each) => each[2].tags.includes(tag)).map((each) => route(...each)))),
  ];
}

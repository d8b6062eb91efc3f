// Writes src/api/schema.d.ts from docs/openapi.yaml.

import { writeFileSync } from "node:fs";
import generate, { astToString } from "openapi-typescript";
import ts from "typescript";

// JSON Schema has no word for the integers that the pages read as bigints.
const transform = (_, { path }) =>
  path === "#/components/schemas/Attributes" ? ts.factory.createTypeReferenceNode("Attributes") : undefined;

const types = await generate(new URL("../docs/openapi.yaml", import.meta.url), {
  transform,
  inject: 'import type { Attributes } from "./types";',
  silent: true,
});
writeFileSync(new URL("src/api/schema.d.ts", import.meta.url), astToString(types));

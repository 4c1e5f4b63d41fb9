// Makes the API reference from the types and their doc comments.
import { join } from "node:path";
import { Application } from "typedoc";
import { Failure, root } from "./process.mjs";

/**
 * Writes one page for each entry point. Fails if a member has no doc comment.
 * @param {string} folder
 */
export async function writeReference(folder) {
  const pageOptions = {
    router: "module",
    hidePageHeader: true,
    hideBreadcrumbs: true,
    parametersFormat: "table",
    interfacePropertiesFormat: "table",
    classPropertiesFormat: "table",
    typeDeclarationFormat: "table",
    tableColumnSettings: { hideInherited: true, hideOverrides: true, hideSources: true },
  };
  const typedoc = await Application.bootstrapWithPlugins({
    name: "API reference",
    entryPoints: [
      "index.ts",
      "galacean/index.ts",
      "rigs/index.ts",
      "three/index.ts",
      "react/index.ts",
      "vox/index.ts",
    ].map((path) => join(root, "web", path)),
    tsconfig: join(root, "tsconfig.build.json"),
    plugin: ["typedoc-plugin-markdown"],
    out: folder,
    readme: "none",
    logLevel: "Warn",
    sort: ["source-order"],
    groupOrder: ["Functions", "Classes", "Interfaces", "*"],
    disableSources: true,
    excludeInternal: true,
    validation: { notDocumented: true, invalidLink: true, notExported: false },
    ...pageOptions,
  });
  const project = await typedoc.convert();
  if (!project) throw new Failure("the types do not compile");
  for (const module of project.children ?? []) {
    module.name = module.name === "index" ? "scree-physics" : module.name.replace("scree-physics/", "");
  }
  typedoc.validate(project);
  await typedoc.generateOutputs(project);
  if (typedoc.logger.hasWarnings() || typedoc.logger.hasErrors())
    throw new Failure("the doc comments have gaps");
}

// Finds the code samples of a Markdown page, and compiles them.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";

export const root = fileURLToPath(new URL("../..", import.meta.url));

const extensions = { ts: "ts", typescript: "ts", tsx: "tsx", js: "js", javascript: "js", mjs: "js" };

/** The fenced blocks of a page, each with the line of its opening fence. */
export function findBlocks(page, markdown) {
  return [...markdown.matchAll(/^( *)```(\w*)[^\n]*\n([\s\S]*?)^ *```/gm)].map((match) => ({
    page,
    line: markdown.slice(0, match.index).split("\n").length,
    language: match[2],
    code: match[3].replace(new RegExp(`^${match[1]}`, "gm"), ""),
  }));
}

/**
 * The TypeScript and JavaScript of a page. A sample that calls `createPhysics` and declares nothing is a
 * whole program. The scripts of an HTML block import by URL, so only their syntax can be checked.
 */
export function findSamples(page, markdown) {
  return findBlocks(page, markdown).flatMap((block) => {
    if (block.language === "html") {
      return [...block.code.matchAll(/<script type="module"[^>]*>([\s\S]*?)<\/script>/g)].map((script) => ({
        ...block,
        code: script[1],
        extension: "js",
        syntaxOnly: true,
      }));
    }
    const extension = extensions[block.language];
    const whole = block.code.includes("createPhysics(") && !/^\s*declare /m.test(block.code);
    return extension ? [{ ...block, extension, whole }] : [];
  });
}

/**
 * What a sample declares, as names and types, and the functions that it defines at its top, with their parameters.
 * A component's parameters are its props.
 */
export function outline({ code, extension }) {
  const { statements } = ts.createSourceFile(`sample.${extension}`, code, ts.ScriptTarget.Latest, true);
  const typed = ({ name, type }) => [name.getText(), type?.getText()];
  const [declared, functions] = [[], []];
  for (const statement of statements) {
    const has = (kind) => Boolean(statement.modifiers?.some((modifier) => modifier.kind === kind));
    const isFunction = ts.isFunctionDeclaration(statement);
    for (const node of isFunction ? [statement] : (statement.declarationList?.declarations ?? [])) {
      const [name, type] = typed(node);
      const { parameters } = node.initializer ?? node;
      if (has(ts.SyntaxKind.DeclareKeyword)) declared.push([name, isFunction ? `() => ${type}` : type]);
      else if (parameters) {
        const inputs = parameters.flatMap((parameter) => parameter.type?.members ?? [parameter]);
        functions.push({ name, parameters: inputs.map(typed), isExported: has(ts.SyntaxKind.ExportKeyword) });
      }
    }
  }
  return { declared, functions };
}

/** Compiles each sample as a module of its own, under the project's strict settings, and gives each one's errors. */
export function compile(samples) {
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  const options = {
    ...ts.parseJsonConfigFileContent(config, ts.sys, root).options,
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    moduleDetection: ts.ModuleDetectionKind.Force,
    jsx: ts.JsxEmit.Preserve,
  };
  const paths = samples.map((sample, index) =>
    join(root, `docs/sample-${index}.${sample.extension}`).replaceAll("\\", "/"),
  );
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => samples[paths.indexOf(path)]?.code ?? ts.sys.readFile(path);
  const program = ts.createProgram(paths, options, host);

  return samples.map((sample, index) => {
    const file = program.getSourceFile(paths[index]);
    const semantic = sample.syntaxOnly ? [] : program.getSemanticDiagnostics(file);
    return [...program.getSyntacticDiagnostics(file), ...semantic].map(({ start, messageText }) => {
      const line = sample.line + 1 + file.getLineAndCharacterOfPosition(start).line;
      return `${sample.page}:${line}: ${ts.flattenDiagnosticMessageText(messageText, "\n")}`;
    });
  });
}

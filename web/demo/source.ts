// The page that shows one of the demo's own files, named by `?file=`.
import { element, find } from "./ui/dom.js";

const files = import.meta.glob<string>(["./*.ts", "./*/*.ts", "!./vite.config.ts"], {
  query: "?raw",
  import: "default",
});

const tokens =
  /(?<comment>\/\/.*|\/\*[\s\S]*?\*\/)|"(?<link>\.\.?\/[\w./-]+)\.js"|(?<string>"[^"\n]*"|`[^`]*`)|\b(?<number>0x[\da-f]+|\d[\d._]*)\b|\b(?<keyword>as|async|await|class|const|continue|else|export|extends|for|from|function|if|import|interface|let|new|of|return|this)\b/g;

const file = new URLSearchParams(location.search).get("file") ?? "scenes/sandbox.ts";
const text = (await files[`./${file}`]?.()) ?? "// The demo has no such file.";
find("strong").textContent = file;
// The address ends with the scene that the visitor came from.
find<HTMLAnchorElement>("header a").hash = location.hash;

const code = find("code");
let end = 0;
for (const match of text.matchAll(tokens)) {
  const [kind, value] = Object.entries(match.groups ?? {}).find(([, group]) => group) ?? [];
  const token = element(kind === "link" ? "a" : "span", kind, match[0]);
  if (token instanceof HTMLAnchorElement) {
    token.href = `?file=${new URL(`${value}.ts`, `${location.origin}/${file}`).pathname.slice(1)}${location.hash}`;
  }
  code.append(text.slice(end, match.index), token);
  end = match.index + match[0].length;
}
code.append(text.slice(end));

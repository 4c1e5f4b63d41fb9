// Puts a run's tables into a Markdown page, where each stands between <!-- name --> and <!-- /name -->.

/** What names a table's columns and rows: the cells of its head, and the first cell of each other line. */
function labelsOf(markdown) {
  const lines = markdown.split("\n").filter((line) => line.startsWith("| "));
  const [head = [], , ...rows] = lines.map((line) => line.slice(2, -2).split(" | "));
  return [...head, ...rows.map(([first]) => first)];
}

/**
 * A run of a few scenes or engines may not replace a whole table. `written` names the tables that were replaced,
 * and `kept` gives each other one with the rows and columns that it would have lost.
 */
export function withTables(original, tables) {
  const result = { page: original, written: [], kept: [] };
  for (const [name, markdown] of tables) {
    const [old] = original.match(new RegExp(`<!-- ${name} -->.*<!-- /${name} -->`, "s")) ?? [];
    if (!old) continue;
    const labels = labelsOf(markdown);
    const lost = labelsOf(old).filter((label) => !labels.includes(label));
    if (lost.length > 0) {
      result.kept.push({ name, lost });
    } else {
      result.page = result.page.replace(old, () => `<!-- ${name} -->\n${markdown}\n<!-- /${name} -->`);
      result.written.push(name);
    }
  }
  return result;
}

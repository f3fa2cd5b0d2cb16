// The rows of `each` and `for`, and their titles.

/** An array of rows, or a template with a line of headings. @param {any} table @param {unknown[]} values @returns {unknown[]} */
function rowsOf(table, values) {
  if (!values.length || !table.raw) return table;
  const headings = table[0].split('|').map((/** @type {string} */ heading) => heading.trim());
  return Array.from({ length: Math.floor(values.length / headings.length) }, (_, row) =>
    Object.fromEntries(
      headings.map((/** @type {string} */ heading, /** @type {number} */ i) => [
        heading,
        values[row * headings.length + i],
      ]),
    ),
  );
}

/**
 * @param {string} template
 * @param {any[]} items
 * @param {number} index
 * @param {import('./tools.js').Tools} tools
 */
function titleOf(template, items, index, { format, display }) {
  const isObject = typeof items[0] === 'object' && items[0] !== null && !Array.isArray(items[0]);
  let next = 0;
  return template.replace(/%[sdjifoOc%#$]|\$([$\w.]+)/g, (match, path) => {
    if (match === '%%') return '%';
    if (match === '%#' || match === '%$') return `${index + Number(match === '%$')}`;
    if (!path) return format(match, items[next++]);
    const isIndex = /^\d+$/.test(path);
    if (!isObject && !isIndex) return match;
    const keys = path.split('.');
    return display(
      keys.reduce((/** @type {any} */ value, /** @type {string} */ key) => value?.[key], isIndex ? items : items[0]),
    );
  });
}

module.exports = { rowsOf, titleOf };

// The order of a search's results.

const PRIVATE_NAME = /(?:^|::)(?:_|(?:details?|impl|internal)::)/i;

/**
 * The very name comes first, then the names with every word, then any other match. Within each of
 * those, helpers come last, and among names the shortest comes first.
 * @param {Row[]} rows
 * @param {string[]} words
 */
function bestFirst(rows, words) {
  /** @param {Item} item */
  const hasWords = ({ name, translatedName }) =>
    [name, translatedName ?? ""].some((name) => words.every((word) => name.toLowerCase().includes(word)));
  /** @param {Row} row */
  const rank = ({ edition, item, names }) => {
    if (words.length === 1 && names.includes(words[0])) return [0, 0, 0];
    // `noise_corner` is a helper if only functions such as `noise_2d` call it.
    const users = (edition.users.get(item) ?? []).filter((user) => user.name !== item.name);
    const isHelper = PRIVATE_NAME.test(item.name) || (users.length > 0 && users.every(hasWords));
    return hasWords(item) ? [1, Number(isHelper), item.name.length] : [2, Number(isHelper), 0];
  };
  const ranked = rows.map((row) => ({ row, rank: rank(row) }));
  ranked.sort((a, b) => a.rank[0] - b.rank[0] || a.rank[1] - b.rank[1] || a.rank[2] - b.rank[2]);
  return ranked.map(({ row }) => row);
}

/** "C:\data\Q1 tickets.csv" gives "Q1 tickets". */
export function fileStem(path: string): string {
  const name = path.split(/[\\/]/).at(-1) ?? path;
  return name.replace(/(?<=.)\.[^.]*$/, "");
}

/** "support_tickets" gives "Support tickets". */
export function humanise(name: string): string {
  const words = name.replace(/[_-]+/g, " ").trim();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** What one of a list is called: "Categories" gives "category", and "Branches" gives "branch". */
export function singular(title: string): string {
  const word = title.toLowerCase();
  return word.endsWith("s") ? word.replace(/ies$/, "y").replace(/(?<=ch)es$|s$/, "") : "item";
}

/** Lower-case ASCII words joined by underscores and starting with a letter, or `fallback` if none are left. */
export function slug(name: string, fallback: string): string {
  const plain = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const joined = plain.match(/[a-z0-9]+/g)?.join("_");
  if (!joined) return fallback;
  return /^\d/.test(joined) ? `${fallback}_${joined}` : joined;
}

/** `name`, or else the first of `name_2`, `name_3`, … that is free. */
export function unique(name: string, taken: string[], separator = "_"): string {
  let candidate = name;
  for (let suffix = 2; taken.includes(candidate); suffix++) candidate = `${name}${separator}${suffix}`;
  return candidate;
}

/** Whether every word of `search` is somewhere in `text`. */
export function matches(text: string, search: string): boolean {
  const haystack = text.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => haystack.includes(word));
}

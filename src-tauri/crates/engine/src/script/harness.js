// Sets up what a script sees, and turns what it returns into cells. It guards against mistakes only:
// every limit and grant is enforced outside the sandbox.
({ send, log }, body, functions, setup) => {
  const { mode, columns, secrets, variables, lookups, now, numRows } = JSON.parse(setup);
  // A symbol survives { ...row }, and is never written out.
  const SOURCE = Symbol("source");

  async function fetch(url, { method = "GET", headers = {}, body = null } = {}) {
    const pairs = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), String(value)]);
    if (body !== null && typeof body !== "string") {
      body = JSON.stringify(body);
      if (!pairs.some(([name]) => name === "content-type")) pairs.push(["content-type", "application/json"]);
    }
    const reply = JSON.parse(send(JSON.stringify({ method: method.toUpperCase(), url: String(url), headers: pairs, body })));
    return {
      ok: reply.status >= 200 && reply.status < 300,
      status: reply.status,
      url: reply.url,
      headers: { get: (name) => reply.headers[name.toLowerCase()] ?? null },
      text: async () => reply.body,
      json: async () => JSON.parse(reply.body),
    };
  }
  const shown = (value) => (typeof value === "object" && !(value instanceof Error) ? JSON.stringify(value) : String(value));
  const write = (...values) => log(values.map(shown).join(" "));
  const console = { log: write, warn: write, error: write };
  Object.assign(globalThis, { console, fetch, functions, secrets, variables, lookups, now, numRows });

  const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

  function cellsOf(returned, original = () => ({})) {
    if (!isObject(returned)) throw `It must return an object for each row, such as { ${columns[0] ?? "...row"} }`;
    let before;
    for (const [name, value] of Object.entries(returned)) {
      if (columns.includes(name)) continue;
      before ??= original();
      if (JSON.stringify(value, plain) !== JSON.stringify(before[name])) {
        throw `It sets "${name}", which is not among its new columns. Add it there`;
      }
    }
    return columns.map((name) => returned[name] ?? null);
  }

  function listOf(returned) {
    if (!Array.isArray(returned)) throw "It must return a list of rows";
    return returned;
  }

  function plain(_, value) {
    if (typeof value === "number" && !Number.isFinite(value)) throw `It gives ${value}, which is not a number`;
    return typeof value === "bigint" ? String(value) : value;
  }

  // Each gives a list of [position in the input, cells].
  const modes = {
    async entry(input, index) {
      const returned = await body(JSON.parse(input), index);
      if (returned === undefined) throw "It returns nothing. End it with return";
      return [[null, columns.length > 0 ? cellsOf(returned, () => JSON.parse(input)) : [returned]]];
    },
    async table(input) {
      const returned = await body(JSON.parse(input).map((row, index) => Object.assign(row, { [SOURCE]: index })));
      const originals = JSON.parse(input);
      return listOf(returned).map((row) => {
        if (row?.[SOURCE] === undefined) throw "It must return rows that it was given, or copies such as { ...row }";
        return [row[SOURCE], cellsOf(row, () => originals[row[SOURCE]])];
      });
    },
    async payload(input) {
      const returned = await body(JSON.parse(input));
      if (returned === undefined) throw "It returns nothing. End it with return";
      return columns.length > 0 ? [returned].flat().map((row) => [null, cellsOf(row)]) : [[null, [returned]]];
    },
  };
  return async (input, index) => JSON.stringify(await modes[mode](input, index), plain);
};

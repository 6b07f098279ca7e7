import type { ColumnType } from "@/api/types";
import { asText, parseJson } from "@/lib/json";

/** The form for common conditions, and the formulas that it writes and reads back. The engine judges them. */

/** Each test's formula, with S for the subject and V for the value. */
export const TESTS = {
  is: "S == V",
  "is not": "S != V",
  "is more than": "S > V",
  "is at least": "S >= V",
  "is less than": "S < V",
  "is at most": "S <= V",
  contains: "V in S | lower",
  "does not contain": "V not in S | lower",
  "starts with": "S is startingwith(V)",
  "is empty": "S is empty",
  "is not empty": "S is not empty",
};

export type Test = keyof typeof TESTS;
/** `subject` is an expression such as `row.total`; `value` is as typed. */
export type Clause = { subject: string; test: Test; value: string };
export type Condition = { join: "and" | "or"; clauses: Clause[] };
export type TypeOf = (subject: string) => ColumnType | undefined;

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const NUMBER = String.raw`-?\d+(?:\.\d+)?`;
const SLOTS: Record<string, string> = {
  S: String.raw`(?<subject>[A-Za-z_]\w*(?:\.\w+|\[${STRING}\])*)`,
  V: `(?<value>${STRING}|${NUMBER}|true|false)`,
};

export function takesValue(test: Test): boolean {
  return TESTS[test].includes("V");
}

function literal({ test, value }: Clause, type: ColumnType | undefined): string {
  if (TESTS[test].endsWith("lower")) return JSON.stringify(value.toLowerCase());
  const [word, compares] = [value.trim().toLowerCase(), test !== "starts with"];
  if (compares && type === "number" && new RegExp(`^${NUMBER}$`).test(word)) return word;
  if (compares && type === "boolean" && /^(yes|no|true|false)$/.test(word))
    return String(word === "yes" || word === "true");
  return JSON.stringify(value);
}

/** A clause with no subject yet is left out. */
export function toFormula({ join, clauses }: Condition, typeOf: TypeOf): string {
  return clauses
    .filter(({ subject }) => subject !== "")
    .map((clause) =>
      TESTS[clause.test].replace(/[SV]/g, (slot) =>
        slot === "S" ? clause.subject : literal(clause, typeOf(clause.subject)),
      ),
    )
    .join(` ${join} `);
}

function readClause(text: string): Clause | null {
  for (const [test, shape] of Object.entries(TESTS)) {
    const pattern = shape.replace(/[|()SV]/g, (mark) => SLOTS[mark] ?? `\\${mark}`);
    const { subject, value = '""' } = new RegExp(`^${pattern}$`).exec(text)?.groups ?? {};
    if (subject)
      return { subject, test: test as Test, value: value.startsWith('"') ? asText(parseJson(value)) : value };
  }
  return null;
}

/** Null unless the form would write this very formula back, so that opening it can never change its meaning. */
export function toCondition(formula: string, typeOf: TypeOf): Condition | null {
  if (formula.trim() === "") return { join: "and", clauses: [] };
  const parts = formula.trim().match(new RegExp(`(?:${STRING}|(?! and | or ).)+| and | or `, "g")) ?? [];
  const clauses = parts.filter((_, index) => index % 2 === 0).map(readClause);
  if (!clauses.every((clause) => clause !== null)) return null;
  const condition: Condition = { join: parts[1] === " or " ? "or" : "and", clauses };
  return toFormula(condition, typeOf) === formula.trim() ? condition : null;
}

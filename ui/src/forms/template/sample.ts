import { createContext } from "react";

/** The row that templates are previewed on: one of the node's input, or of its pinned rows. */
export const SampleRow = createContext({ index: 0, pinned: false });

import { createContext } from "react";

/** The index of the input row that templates are previewed on. */
export const SampleRow = createContext(0);

import { create } from "zustand";
import { flush } from "@/workflow/sync";

export const useShowsVersions = create<boolean>(() => false);

/** Shows the versions of the open workflow. */
export async function openVersions(): Promise<void> {
  await flush();
  useShowsVersions.setState(true);
}

export function closeVersions(): void {
  useShowsVersions.setState(false);
}

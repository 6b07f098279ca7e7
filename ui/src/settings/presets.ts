import type { Preset } from "@/api/types";
import { slug, unique } from "@/lib/names";

const USER = "user/";

export function isEditable({ id }: Preset): boolean {
  return id.startsWith(USER);
}

export function newPresetId(name: string, existing: Preset[]): string {
  return unique(
    USER + slug(name, "preset"),
    existing.map(({ id }) => id),
  );
}

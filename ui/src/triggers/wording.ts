import { TriangleAlert, Zap, ZapOff } from "lucide-react";
import type { TriggerStatus } from "@/api/types";
import type { StatusLook } from "@/components/Status";

export function triggerLook({ isOn, trouble }: TriggerStatus): StatusLook {
  if (trouble) return { icon: TriangleAlert, word: isOn ? "On" : "Off", tone: "warn" };
  return isOn ? { icon: Zap, word: "On", tone: "good" } : { icon: ZapOff, word: "Off", tone: "muted" };
}

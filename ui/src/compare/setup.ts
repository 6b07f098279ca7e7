import { call } from "@/api/commands";
import type { CompareSetup, JsonValue, Node, NodeId, Variant, Workflow } from "@/api/types";
import { sameJson, withKey } from "@/lib/json";
import { unique } from "@/lib/names";
import { currentWorkflow, edit } from "@/workflow/document";
import { findNode, updateNode } from "@/workflow/nodes";

/** Edits to how a node is compared. Each is an edit of the workflow, and so is saved and can be undone. */

export function variantsOf(node: Node): Variant[] {
  return node.compare?.variants ?? [];
}

/** Undefined unsets a part. */
export function setUp(node: NodeId, change: Partial<CompareSetup>, stroke?: string): void {
  const changed = (workflow: Workflow): Workflow =>
    updateNode(workflow, node, (old) => ({ ...old, compare: { ...old.compare, ...change } }));
  edit(changed, stroke && `compare ${node} ${stroke}`);
}

/** Returns its position. */
export function addVariant(node: Node): number {
  const variants = variantsOf(node);
  const names = variants.map(({ name }) => name);
  const lettered = [..."BCDEFGHIJKLMNOPQRSTUVWXYZ"].map((letter) => `Variant ${letter}`);
  const name = lettered.find((candidate) => !names.includes(candidate)) ?? unique("Variant", names, " ");
  setUp(node.id, { variants: [...variants, { name, config: {} }] });
  return variants.length;
}

export function removeVariant(node: Node, position: number): void {
  setUp(node.id, { variants: variantsOf(node).toSpliced(position, 1) });
}

export function changeVariant(
  id: NodeId,
  position: number,
  change: (old: Variant, node: Node) => Variant,
  stroke: string,
): void {
  const node = findNode(currentWorkflow(), id);
  const variants = node && variantsOf(node).map((old, at) => (at === position ? change(old, node) : old));
  setUp(id, { variants }, `${position} ${stroke}`);
}

/** A variant holds only what differs from its node, and null for what it unsets. */
export function withSetting(variant: Variant, node: Node, name: string, value: JsonValue | undefined): Variant {
  const own = sameJson(value, node.config[name]) ? undefined : (value ?? null);
  return { ...variant, config: withKey(variant.config, name, own) };
}

/** The node as a form is to draw the variant. */
export function asVariant(node: Node, { config }: Variant): Node {
  const settings = Object.entries({ ...node.config, ...config }).filter(([, value]) => value !== null);
  return { ...node, config: Object.fromEntries(settings) };
}

export async function adoptVariant(node: Node, variant: number): Promise<void> {
  const { config, compare } = await call("adopt_variant", { node, variant });
  edit((workflow) => updateNode(workflow, node.id, (old) => ({ ...old, config, compare })));
}
